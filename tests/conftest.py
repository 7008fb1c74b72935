"""Fixtures that many tests share. No test downloads anything."""

import os
import tempfile
from pathlib import Path

import matplotlib
import pytest

matplotlib.use("Agg")

# So that neither a test nor an example leaves checkpoints in the user's cache.
CHECKPOINTS = tempfile.TemporaryDirectory()
os.environ["DIRLINK_CHECKPOINTS"] = CHECKPOINTS.name


@pytest.fixture(scope="session")
def test_data():
    """The folder that holds ``formats/`` and ``networks/``."""
    folder = os.environ.get("DIRLINK_TEST_DATA", "")
    if not folder or not Path(folder).is_dir():
        pytest.skip("DIRLINK_TEST_DATA does not name a folder of sample files")
    return Path(folder)


@pytest.fixture(scope="session")
def dataset():
    """``datasets.load``, which skips the test where it would have to download."""
    from dirlink_core import datasets

    def load(name):
        if not datasets.is_local(name):
            pytest.skip(f"{name} is not in the folder that DIRLINK_DATA names")
        return datasets.load(name)

    return load


@pytest.fixture(scope="session")
def random_network():
    """Makes a network with a sink, a source, a lone node, a hub and mutual pairs."""
    import numpy as np

    from dirlink_core import Network

    def make(seed, n=14, density=0.25, unoriented=0):
        rng = np.random.default_rng(seed)
        linked = rng.random((n, n)) < density
        linked[:, 3] = linked[4, 5] = linked[5, 4] = True
        linked[0] = linked[:, 1] = linked[2] = linked[:, 2] = False
        shuffle = rng.permutation(n)
        return Network.from_positions(
            range(n),
            shuffle[np.argwhere(linked)],
            rng.integers(n, size=(unoriented, 2)),
        )

    return make
