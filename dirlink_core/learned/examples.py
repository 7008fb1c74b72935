import numpy as np

from ..network import Network
from .walks import Walk

UNIFORM, HARD, TURNED = 5, 1.5, 0.5
MOST = 12_000
RECENT = 0.1
FEWEST = 0


class Ends:
    def __init__(self, sources, targets):
        self.sources, self.targets = sources / sources.sum(), targets / targets.sum()

    def draw(self, count, rng):
        return np.column_stack(
            [rng.choice(len(p), count, p=p) for p in (self.sources, self.targets)]
        )

    def chance(self, pairs):
        return self.sources[pairs[:, 0]] * self.targets[pairs[:, 1]]


class Replies:
    def __init__(self, net):
        self.net = net

    def draw(self, count, rng):
        return rng.choice(self.net.arcs, count)[:, ::-1]

    def chance(self, pairs):
        return self.net.has_arc(pairs[:, ::-1]) / self.net.n_arcs


def recent(net):
    since = np.quantile(net.first_times, 1 - RECENT, method="lower")
    return net.keep(
        np.bincount(net.events.arc[net.events.time >= since], minlength=net.n_arcs) > 0
    )


def plausible(net):
    return [
        (TURNED, Replies(net)),
        (HARD, Ends(net.out_degree, net.in_degree)),
        (HARD, Walk(net, "><>")),
        (HARD, Walk(net.undirected, ">>")),
    ]


def samplers(gap, kind):
    seen = gap.seen
    degree = seen.out_degree + seen.in_degree
    if kind == "newcomers":
        known = (degree > 0) | gap.nodes
        return [
            (UNIFORM / 2, Ends(gap.nodes, known)),
            (UNIFORM / 2, Ends(known, gap.nodes)),
            (HARD, Ends(gap.nodes, seen.in_degree)),
            (HARD, Ends(seen.out_degree, gap.nodes)),
        ]
    if kind == "forecast":
        return [
            (UNIFORM, Ends(degree > 0, degree > 0)),
            *((w / 2, s) for w, s in plausible(seen)),
            *plausible(recent(seen)),
        ]
    everyone = np.ones(seen.n_nodes)
    return [(UNIFORM, Ends(everyone, everyone)), *plausible(seen)]


def examples(gap, kind, whole, rng):
    true = rng.permutation(gap.hidden)[:MOST]
    size = len(true)
    draws = [
        (int(np.ceil(share * max(size, FEWEST))), sampler)
        for share, sampler in samplers(gap, kind)
    ]
    false = np.concatenate([sampler.draw(count, rng) for count, sampler in draws])
    false = false[
        gap.seen.is_non_arc(false)
        & ~np.isin(Network.keys(false), Network.keys(gap.hidden))
    ]
    pairs = np.r_[true, false].astype(np.int32)
    expected_draws = sum(count * sampler.chance(pairs) for count, sampler in draws)
    return (
        pairs,
        np.arange(len(pairs)) < size,
        np.log(size / gap.expected / expected_draws),
    )
