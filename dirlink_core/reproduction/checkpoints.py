"""Where finished cells are kept, under names that change with all they depend on."""

import hashlib
import os
from importlib.metadata import version
from pathlib import Path

PACKAGE = Path(__file__).parents[1]

# No result depends on this code, except through the arcs that the readers give.
BYSTANDERS = {"cli", "datasets", "figures", "io", "plots", "tasks"}
LIBRARIES = ("numba", "numpy", "scipy")


def checkpoint_folder() -> Path:
    """The folder that ``DIRLINK_CHECKPOINTS`` names, or one in the user's cache."""
    import pooch

    named = os.environ.get("DIRLINK_CHECKPOINTS")
    return Path(named or pooch.os_cache("dirlink") / "checkpoints").expanduser()


def code_digest() -> str:
    """A digest of the code that computes the results, and of its libraries."""
    sources = [
        file.read_bytes()
        for file in sorted(PACKAGE.rglob("*.py"))
        if BYSTANDERS.isdisjoint(file.relative_to(PACKAGE).with_suffix("").parts)
    ]
    versions = [version(library) for library in LIBRARIES]
    return digest(sources, versions)


def digest(*parts: object) -> str:
    """Twenty hexadecimal digits, which change if the ``repr`` of any part does."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]
