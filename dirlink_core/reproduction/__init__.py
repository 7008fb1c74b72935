"""The two papers' experiments at full size.

``grids`` says what the experiments are, ``runner`` runs them and reads their tables,
``checkpoints`` lets a run resume, and ``figures`` draws the papers' figures.
"""

from .runner import recorded, reproduce

__all__ = ["recorded", "reproduce"]
