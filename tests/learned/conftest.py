"""Generated networks whose truth is known, for the tests of auto."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import mannwhitneyu

import dirlink_core as dl


@pytest.fixture(scope="session")
def celegans():
    return dl.datasets.load("celegans")


@pytest.fixture(scope="session")
def auc():
    """The chance that one of the first scores exceeds one of the second."""

    def chance(higher, lower):
        return mannwhitneyu(higher, lower).statistic / len(higher) / len(lower)

    return chance


@pytest.fixture(scope="session")
def guilds():
    """Makes a network whose arcs follow a kind and a size, both with some blanks."""

    def make(seed, n=80):
        rng = np.random.default_rng(seed)
        kind, size = rng.integers(4, size=n), rng.normal(size=n)
        suits = (kind[:, None] + 1) % 4 == kind
        is_near = abs(size[:, None] - size) < 1
        linked = rng.random((n, n)) < 0.005 + suits * (0.1 + 0.6 * is_near)
        traits = pd.DataFrame({"kind": np.array(list("abcd"))[kind], "size": size})
        traits = traits.mask(rng.random(traits.shape) < 0.05)
        return dl.Network.from_positions(range(n), np.argwhere(linked), traits=traits)

    return make


@pytest.fixture(scope="session")
def stream():
    """Makes rows of messages, in time order, among nodes that are busy in spells."""

    def make(seed, n=90, count=1_200):
        rng = np.random.default_rng(seed)
        rows = []
        busy = rng.choice(n, n // 4, replace=False)
        for step in range(count):
            if step % 10 == 0:
                busy[rng.integers(len(busy))] = rng.choice(np.setdiff1d(range(n), busy))
            rows.append(rng.choice(busy if rng.random() < 0.85 else n, 2, False))
        return np.array(rows)

    return make
