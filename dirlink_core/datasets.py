"""Named networks: four come with the package, and the rest are downloaded once.

Downloads go to the folder that ``DIRLINK_DATA`` names, or else to the user's cache.
"""

import gzip
import hashlib
import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .io import parse
from .io.options import Column, Options, ReadError
from .io.write import whole_file
from .network import Network

# A wheel carries the folder data/ inside the package; a checkout has it alongside.
_PACKAGE = Path(__file__).parent
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"

_PAJEK = (
    "https://raw.githubusercontent.com/bavla/Nets/"
    "7ec138b740b86f4455687eabfc51ba949b5346cf/data/Pajek/bio/FoodWeb/"
)
_HAWKES = (
    "https://raw.githubusercontent.com/IdeasLabUT/Multivariate-Community-Hawkes/"
    "64c3e39f971c6e3649b175d2d8034f6c0a91dda2/storage/datasets/facebook_filtered/"
)
_SNAP = "https://snap.stanford.edu/data/"
_MPI = "https://socialnetworks.mpi-sws.org/data/"


@dataclass(frozen=True)
class _Source:
    """Where a dataset comes from, and how it is read.

    Attributes:
        file: The name of its file.
        site: Where that is downloaded from, unless it is bundled.
        content: What a download must hold. Copies differ in their comments and row
            order, so their bytes cannot be checked.
        largest_component: Whether the papers keep only the largest weak component.
        ends: The source and target columns, if they need saying.
        weight: What ``weight=True`` stands for.
    """

    file: str
    site: str = ""
    content: str = ""
    largest_component: bool = False
    ends: tuple[Column, Column] = (None, None)
    weight: Column = True


_SOURCES = {
    "celegans": _Source("celegans.csv"),
    "polblogs": _Source("polblogs.csv", largest_component=True),
    "serengeti": _Source("serengeti.csv"),
    "us_airports": _Source("us_airports.csv", weight="passengers"),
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
        largest_component=True,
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
        largest_component=True,
    ),
    # Rows are wall owner, poster, time. Only their number is published.
    "facebook": _Source(
        "facebook-wall.txt.gz", _MPI, "876993 rows", largest_component=True, ends=(1, 0)
    ),
}

BUNDLED = tuple(name for name, source in _SOURCES.items() if not source.site)


def names() -> list[str]:
    """The names that ``load`` takes. Those in ``BUNDLED`` need no download.

    Examples:
        >>> import dirlink_core as dl
        >>> dl.datasets.names()[:4]
        ['celegans', 'polblogs', 'serengeti', 'us_airports']
    """
    return list(_SOURCES)


def is_name(x: Any) -> bool:
    """Whether ``read`` would take this for a dataset. A file of the same name wins.

    Examples:
        >>> import dirlink_core as dl
        >>> dl.datasets.is_name("serengeti"), dl.datasets.is_name("serengeti.csv")
        (True, False)
    """
    return isinstance(x, str) and x in _SOURCES and not os.path.isfile(x)


def path(name: str) -> Path:
    """Where a dataset's file is, or will be once it is downloaded.

    Examples:
        >>> import dirlink_core as dl
        >>> dl.datasets.path("serengeti").name
        'serengeti.csv'
    """
    source = _source(name)
    if not source.site:
        return DATA / source.file
    import pooch

    folder = os.environ.get("DIRLINK_DATA") or pooch.os_cache("dirlink")
    return Path(folder).expanduser() / source.file


def is_local(name: str) -> bool:
    """Whether ``load`` would find a dataset without a download.

    Examples:
        >>> import dirlink_core as dl
        >>> dl.datasets.is_local("serengeti")
        True
    """
    return path(name).is_file()


def load(
    name: str,
    *,
    weight: Column = None,
    time: Column = None,
    nodes: Any = None,
    reverse: bool = False,
) -> Network:
    """A network by name, as the papers use it. It is downloaded first if need be.

    Args:
        name: One of ``names()``.
        weight: As in ``read``. ``us_airports`` has ``"passengers"``, which True
            takes, and ``"departures"``. The downloaded food webs have flows.
        time: As in ``read``. Both Facebook networks have times in column 2.
        nodes: A table, as in ``read``, or True for the dataset's own ``nodes``.
        reverse: Turn every arc round.

    Returns:
        The network. It has no weights, times or traits unless they are asked for.

    Examples:
        >>> import dirlink_core as dl
        >>> dl.datasets.load("serengeti").n_arcs
        591
        >>> flights = dl.datasets.load("us_airports", weight="departures", nodes=True)
        >>> flights.traits.loc["BOS", "state"]
        'MA'
    """
    return load_with(
        name, Options(weight=weight, time=time, nodes=nodes, reverse=reverse)
    )


def load_with(name: str, options: Options) -> Network:
    """``load`` with the options of ``read``, which calls it for a dataset's name."""
    source, file = _source(name), path(name)
    for option in ("source", "target", "header", "encoding", "format", "sheet"):
        if getattr(options, option) is not None:
            raise ReadError(
                f"{option}= is for a file, and {name} is a dataset; leave it out.",
                option,
            )
    if source.site and not file.is_file():
        _download(source, file)
    try:
        bare = _checked(source, file)
    except ValueError as error:
        raise ValueError(
            f"{file} is not the {name} dataset ({_cause(error)}); "
            "delete it to get a new copy."
        ) from error

    asked = {key: getattr(options, key) for key in ("weight", "time", "nodes")}
    if all(value is None for value in asked.values()):
        return bare.reversed() if options.reverse else bare
    if options.weight is True:
        asked["weight"] = source.weight
    if options.nodes is True and not source.site:
        asked["nodes"] = _traits(name)
    return _read(source, file, reverse=options.reverse, **asked)


def nodes(name: str) -> pd.DataFrame:
    """What is known of a bundled network's nodes.

    Args:
        name: ``polblogs`` has ``leaning`` (0 left, 1 right), and ``serengeti`` has
            ``group`` (1 to 14). ``us_airports`` has ``city``, ``state``,
            ``latitude`` and ``longitude``.

    Returns:
        A row for each node, indexed by label in the order of ``load(name).labels``.

    Examples:
        >>> import dirlink_core as dl
        >>> dl.datasets.nodes("us_airports").loc["BOS", "city"]
        'Boston'
    """
    file = DATA / f"{name}_nodes.csv"
    if not file.is_file():
        raise ValueError(
            f"There is no table of nodes for {name!r}; "
            "choose polblogs, serengeti or us_airports."
        )
    table = pd.read_csv(file, index_col=0, keep_default_na=False, na_values=[""])
    return table.loc[load(name).labels].rename_axis("node")


def _traits(name: str) -> pd.DataFrame:
    """A dataset's nodes as traits. A leaning or a group is a code, not a quantity."""
    table = nodes(name)
    return table.astype(dict.fromkeys(table.select_dtypes("integer"), "category"))


def _source(name: str) -> _Source:
    if name not in _SOURCES:
        raise ValueError(
            f"There is no dataset {name!r}; choose from {', '.join(_SOURCES)}."
        )
    return _SOURCES[name]


def _download(source: _Source, file: Path) -> None:
    """Fetch and check a file, and only then let it into the cache."""
    import pooch

    url = source.site + source.file
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with whole_file(file) as draft:
            pooch.HTTPDownloader(timeout=30)(url, str(draft), None)
            _checked(source, draft)
    except (OSError, ValueError) as error:
        raise ValueError(
            f"Could not download {url} ({_cause(error)}); try again, "
            f"or save a copy as {file} (DIRLINK_DATA sets the folder)."
        ) from error


def _cause(error: Exception) -> str:
    """An error in a few words."""
    if not isinstance(error, OSError):
        return str(error).partition(";")[0].rstrip(".")
    # A failed connection's text runs to lines of internals; its class says enough.
    status = getattr(getattr(error, "response", None), "status_code", None)
    return f"HTTP {status}" if status else error.strerror or type(error).__name__


def _read(source: _Source, file: Path, **options: Any) -> Network:
    net = parse(file, *source.ends, **options)
    return _largest_component(net) if source.largest_component else net


def _checked(source: _Source, file: Path) -> Network:
    """The bare network in a file, if it is the one that should be there."""
    net = _read(source, file)
    if source.content:
        found = _rows(file) if source.content.endswith("rows") else _fingerprint(net)
        if found != source.content:
            raise ValueError(f"it should hold {source.content} but holds {found}")
    return net


def _rows(file: Path) -> str:
    with gzip.open(file) as lines:
        return f"{sum(1 for line in lines if line.strip())} rows"


def _fingerprint(net: Network) -> str:
    labels = "\n".join(net.labels.tolist()).encode()
    digest = hashlib.sha256(labels + net.arcs.astype("<i4").tobytes()).hexdigest()
    return f"{net.n_nodes} nodes, {net.n_arcs} arcs, hash {digest[:16]}"


def _largest_component(net: Network) -> Network:
    from scipy.sparse.csgraph import connected_components

    _, component = connected_components(net.adjacency, connection="weak")
    part = net.subgraph(component == np.bincount(component).argmax())
    return replace(part, notes=(*net.notes, "largest weak component"))
