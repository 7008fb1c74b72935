"""However small or odd a network is, auto answers with probabilities, and quietly."""

import numpy as np
import pandas as pd
import pytest

import dirlink_core as dl

pytestmark = pytest.mark.filterwarnings("error")

SHAPES = {
    "one arc": [(0, 1)],
    "one mutual pair": [(0, 1), (1, 0)],
    "two arcs apart": [(0, 1), (2, 3)],
    "cycle": [(0, 1), (1, 2), (2, 0)],
    "chain": [(k, k + 1) for k in range(10)],
    "star out": [(0, k) for k in range(1, 8)],
    "star in": [(k, 0) for k in range(1, 8)],
    "complete": np.argwhere(1 - np.eye(5)),
    "nearly complete": np.argwhere(1 - np.eye(7))[1:],
    "tournament": np.argwhere(np.tri(9, k=-1)),
    "two cliques": np.argwhere(np.kron(np.eye(2), 1 - np.eye(6))),
}


def odd_weights(count, rng):
    choices = [
        np.zeros(count),
        np.full(count, 0.1),
        rng.integers(2, size=count),
        10.0 ** rng.integers(-30, 30, count),
    ]
    return choices[rng.integers(len(choices))]


def odd_times(count, rng):
    choices = [
        np.zeros(count),
        rng.integers(2, size=count),
        -rng.random(count),
        np.arange(count) // (count - 1 or 1),
        np.datetime64("2020-01-01") + rng.integers(5, size=count),
    ]
    return choices[rng.integers(len(choices))]


def odd_traits(n, rng):
    half = np.arange(n) < 6  # which tells the two cliques apart
    columns = {
        "blank": np.nan,
        "constant": 1.0,
        "name": [f"node {k}" for k in range(n)],
        "kind": np.where(half, "a", None),
        "known or not": np.where(half, 2.0, np.nan),
        "size": half * 1e30,
        "unbounded": np.where(half, np.inf, rng.random(n)),
    }
    return pd.DataFrame(columns).sample(3, axis=1, random_state=rng)


def odd_network(seed):
    """A shape or a few random arcs, with any of the extras that a network can have."""
    rng = np.random.default_rng(seed)
    if rng.random() < 0.5:
        arcs = np.array(list(SHAPES.values())[rng.integers(len(SHAPES))])
    else:
        pairs = np.argwhere(1 - np.eye(rng.integers(2, 8)))
        arcs = rng.choice(pairs, rng.integers(1, 11))
    n = arcs.max() + 1 + rng.integers(3)
    weighted, timed, with_traits = rng.random(3) < 0.5
    return dl.Network.from_positions(
        range(n),
        arcs,
        unoriented=rng.integers(n, size=(rng.choice([0, 0, 1, 6]), 2)),
        weights=odd_weights(len(arcs), rng) if weighted else None,
        times=odd_times(len(arcs), rng) if timed else None,
        traits=odd_traits(n, rng) if with_traits else None,
    )


def check_answers(net):
    model = dl.fit(net)
    missing = model.missing_links(top=None)
    spurious = model.spurious_links(top=None)
    assert (len(missing), len(spurious)) == (net.n_non_arcs, net.n_arcs)

    scores = model.score(np.argwhere(1 - np.eye(net.n_nodes)))
    for values in (missing["score"], spurious["score"], scores):
        assert ((values >= 0) & (values <= 1)).all()

    # Orienting a pair takes its arcs away, and auto needs one to be left.
    pair = np.array([[0, net.n_nodes - 1]])
    if net.unorient(pair).n_arcs:
        assert dl.orient(net, pair)["confidence"].between(0.5, 1).all()


@pytest.mark.parametrize("shape", SHAPES)
def test_a_plain_shape_gets_probabilities(shape):
    arcs = SHAPES[shape]
    check_answers(dl.Network.from_positions(range(np.max(arcs) + 1), arcs))


@pytest.mark.parametrize("seed", range(8))
def test_an_odd_network_gets_probabilities(seed):
    check_answers(odd_network(seed))
