"""Named networks: three come with the package, and the rest are downloaded once.

Downloads are kept in the folder that ``DIRLINK_DATA`` names, or else in the user's cache.
"""

import gzip
import hashlib
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from .io import parse
from .network import Network

# A wheel carries the repository's data/ inside the package; a checkout has it alongside.
_PACKAGE = Path(__file__).parent
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"

_GITHUB = "https://raw.githubusercontent.com/"
_PAJEK = (
    _GITHUB
    + "bavla/Nets/7ec138b740b86f4455687eabfc51ba949b5346cf/data/Pajek/bio/FoodWeb/"
)
_HAWKES = (
    _GITHUB
    + "IdeasLabUT/Multivariate-Community-Hawkes/64c3e39f971c6e3649b175d2d8034f6c0a91dda2"
    "/storage/datasets/facebook_filtered/"
)
_SNAP = "https://snap.stanford.edu/data/"
_MPI = "http://socialnetworks.mpi-sws.mpg.de/data/"


@dataclass(frozen=True)
class _Source:
    file: str
    site: str = ""
    # Copies of one dataset differ in their comments and row order, so a file is checked by what it holds.
    content: str = ""
    largest_component: bool = False
    columns: tuple[int, ...] = ()


_SOURCES = {
    "celegans": _Source("celegans.csv"),
    "polblogs": _Source("polblogs.csv", largest_component=True),
    "serengeti": _Source("serengeti.csv"),
    "everglades": _Source(
        "gramwet.paj", _PAJEK, "69 nodes, 911 arcs, hash 69d2fa371b164002"
    ),
    "mangrove": _Source(
        "mangwet.paj", _PAJEK, "97 nodes, 1492 arcs, hash 86198e123ea8bd5a"
    ),
    "florida_bay": _Source(
        "baywet.paj", _PAJEK, "128 nodes, 2106 arcs, hash 23c21b20aa2f6069"
    ),
    "gnutella": _Source(
        "p2p-Gnutella09.txt.gz",
        _SNAP,
        "8104 nodes, 26008 arcs, hash 321fb7870d806637",
        True,
    ),
    "slashdot": _Source(
        "soc-sign-Slashdot090221.txt.gz",
        _SNAP,
        "82140 nodes, 549202 arcs, hash dc71d9e664729fc2",
    ),
    "facebook_sample": _Source(
        "facebook-wall-filtered.txt",
        _HAWKES,
        "1973 nodes, 15326 arcs, hash 1c1ac43f15512f69",
        True,
    ),
    # Rows are wall owner, poster, time. Only their number is published.
    "facebook": _Source(
        "facebook-wall.txt.gz", _MPI, "876993 rows", True, columns=(1, 0)
    ),
}

BUNDLED = tuple(name for name, source in _SOURCES.items() if not source.site)


def names() -> list[str]:
    """The names that ``load`` takes. Those in ``BUNDLED`` need no download."""
    return list(_SOURCES)


def path(name: str) -> Path:
    """Where the network's file is, or will be once it is downloaded."""
    source = _source(name)
    if not source.site:
        return DATA / source.file
    import pooch

    return (
        Path(os.environ.get("DIRLINK_DATA") or pooch.os_cache("dirlink")).expanduser()
        / source.file
    )


def is_local(name: str) -> bool:
    """Whether ``load`` would find this network without a download."""
    return path(name).is_file()


def load(name: str) -> Network:
    """A network by name, as the papers use it; it is downloaded first if need be.

    >>> net = load("serengeti")
    >>> net.n_nodes, net.n_arcs
    (161, 591)
    """
    source, file = _source(name), path(name)
    if source.site and not file.is_file():
        return _download(source, file)
    try:
        return _read(source, file)
    except ValueError as error:
        raise ValueError(
            f"{file} is not the {name} dataset ({_cause(error)}); delete it to get a new copy."
        ) from error


def nodes(name: str) -> pd.DataFrame:
    """What is known of a network's nodes, indexed by label in the order of ``load(name).labels``.

    ``polblogs`` has ``leaning`` (0 left, 1 right) and ``serengeti`` has ``group`` (1 to 14).
    """
    file = DATA / f"{name}_nodes.csv"
    if not file.is_file():
        raise ValueError(
            f"There is no table of nodes for {name!r}; choose polblogs or serengeti."
        )
    return (
        pd.read_csv(file, index_col="node", na_filter=False)
        .loc[load(name).labels]
        .rename_axis("node")
    )


def _source(name: str) -> _Source:
    if name not in _SOURCES:
        raise ValueError(
            f"There is no dataset {name!r}; choose from {', '.join(_SOURCES)}."
        )
    return _SOURCES[name]


def _download(source: _Source, file: Path) -> Network:
    """Fetch and check a file, and only then let it into the cache."""
    import pooch

    url = source.site + source.file
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=file.parent) as folder:
            draft = Path(folder, source.file)
            pooch.HTTPDownloader(timeout=30)(url, str(draft), None)
            net = _read(source, draft)
            draft.replace(file)
    except (OSError, ValueError) as error:
        remedy = f"try again, or save a copy as {file} (DIRLINK_DATA sets the folder)"
        raise ValueError(
            f"Could not download {url} ({_cause(error)}); {remedy}."
        ) from error
    return net


def _cause(error: Exception) -> str:
    if isinstance(error, OSError):
        # The text of a failed connection runs to several lines of internals; its class says enough.
        status = getattr(getattr(error, "response", None), "status_code", None)
        return f"HTTP {status}" if status else error.strerror or type(error).__name__
    return str(error).partition(";")[0].rstrip(".")


def _read(source: _Source, file: Path) -> Network:
    net = parse(file, *source.columns)
    if source.largest_component:
        net = _largest_component(net)
    if source.content:
        found = _rows(file) if source.content.endswith("rows") else _fingerprint(net)
        if found != source.content:
            raise ValueError(f"it should hold {source.content} but holds {found}")
    return net


def _rows(file: Path) -> str:
    with gzip.open(file) as lines:
        return f"{sum(1 for line in lines if line.strip())} rows"


def _fingerprint(net: Network) -> str:
    digest = hashlib.sha256(
        "\n".join(net.labels.tolist()).encode() + net.arcs.astype("<i4").tobytes()
    )
    return f"{net.n_nodes} nodes, {net.n_arcs} arcs, hash {digest.hexdigest()[:16]}"


def _largest_component(net: Network) -> Network:
    from scipy.sparse.csgraph import connected_components

    _, component = connected_components(net.adjacency, connection="weak")
    kept = component == np.bincount(component).argmax()
    arcs = (np.cumsum(kept) - 1)[net.arcs[kept[net.arcs[:, 0]]]]
    part = Network.from_positions(net.labels[kept], arcs)
    return Network(
        part.labels,
        part.adjacency,
        part.unoriented,
        (*net.notes, "largest weak component"),
    )
