"""Rankings, which order the nodes so that arcs point up, towards rank 1.

``recursive.py`` is paper 2's ranking, and ``baselines.py`` holds its rivals.
``acyclic.py`` looks for the order that the fewest arcs contradict, by the moves in
``annealing.py``. ``base.py`` lets any method point a link.

Every ranking here uses the network's weights, if it has any.
"""
