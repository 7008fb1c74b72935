"""The files that a command names: reading its inputs, and guarding them."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from .. import datasets, io
from ..io import write
from ..io.columns import usual_ends
from ..network import Network
from .options import LAYOUT, PAIRS, READING, flag_of, take

PICTURES = (".png", ".svg", ".pdf")
OTHER_INPUTS = ("nodes", "pairs", "sources_file", "targets_file")


def check_outputs(options: dict[str, Any]) -> None:
    """Refuse an output that cannot be written, or that would replace an input."""
    in_use: list[str | Path] = [*_users_files(options)]
    for name in filter(datasets.is_name, _networks(options)):
        in_use += [datasets.path(name), datasets.DATA / f"{name}_nodes.csv"]
    if "output" in options:
        write.check(options["output"], in_use)
        in_use.append(options["output"])
    if "plot" in options:
        write.check(options["plot"], in_use, suffixes=PICTURES)


def read_inputs(options: dict[str, Any]) -> dict[str, Any]:
    """The function's arguments: these options, with every file among them read."""
    arguments = dict(options)
    names = arguments.pop("NETWORK")
    reading = take(arguments, READING)
    # A dataset has no layout, so it leaves those options to the user's files. If
    # there are none, it is given the options, and the reader refuses them.
    for_datasets = dict(reading)
    if _users_files(options):
        take(for_datasets, LAYOUT)
    how = {
        name: for_datasets if datasets.is_name(name) else reading
        for name in _networks(options)
    }

    with _naming_flags():
        nets = [io.read(name, **how[name]) for name in names]
        arguments["net"] = _one_or_all(names, nets)
        if "against" in arguments:
            releases = [_read_release(name, how[name]) for name in arguments["against"]]
            arguments["against"] = _one_or_all(names, releases)
        for ends in ("sources", "targets"):
            if f"{ends}_file" in arguments:
                path = arguments.pop(f"{ends}_file")
                labels = _read_labels(path, reading.get("encoding"))
                arguments[ends] = arguments.get(ends, []) + labels

    if "pairs" in arguments:
        name = arguments.pop("pairs")
        layout = _pairs_layout(
            take(arguments, PAIRS), reading, datasets.is_name(names[0])
        )
        with _rereadable(name) as path, _naming_flags(prefix="pairs_"):
            arguments["pairs"] = _read_pairs(path, nets[0], layout, reading)
    return arguments


def _networks(options: dict[str, Any]) -> list[str]:
    return options["NETWORK"] + options.get("against", [])


def _users_files(options: dict[str, Any]) -> list[str]:
    """Every input but the datasets."""
    networks = [name for name in _networks(options) if not datasets.is_name(name)]
    others = [options.get(keyword) for keyword in OTHER_INPUTS]
    return networks + [path for path in others if isinstance(path, str)]


def _one_or_all(names: list[str], nets: list[Network]) -> Network | dict[str, Network]:
    return nets[0] if len(nets) == 1 else dict(zip(names, nets, strict=True))


def _read_release(name: str, reading: dict[str, Any]) -> Network:
    """Read a later release as the network was read, though only its arcs count."""
    # A table of nodes would add nodes that this release does not have.
    reading = reading | {"nodes": None}
    try:
        return io.read(name, **reading)
    except io.ReadError as error:
        if not {"weight", "time"} & set(error.options):
            raise
    reading.update(weight=None, time=None)
    return io.read(name, **reading)


def _read_labels(path: str, encoding: str | None) -> list[str]:
    """The labels in a file that has one on each line."""
    lines = io.read_text(path, encoding).split("\n")
    return [line.strip() for line in lines if line.strip()]


def _pairs_layout(
    own: dict[str, Any], reading: dict[str, Any], of_dataset: bool
) -> dict[str, Any]:
    """The options for a file of pairs: its own, and any that the network leaves it."""
    shared = ["encoding", "source", "target", "header"] if of_dataset else ["encoding"]
    layout = {keyword: reading[keyword] for keyword in shared if keyword in reading}
    return layout | {keyword.removeprefix("pairs_"): own[keyword] for keyword in own}


def _read_pairs(
    path: str, net: Network, layout: dict[str, Any], reading: dict[str, Any]
) -> np.ndarray:
    """Read a file of pairs, with the help of what is known about the network."""
    # Where it has the network's column names, they mean the same.
    source, target = reading.get("source"), reading.get("target")
    has_names = isinstance(source, str) or isinstance(target, str)
    if has_names and not {"source", "target"} & set(layout):
        with suppress(ValueError):
            return io.read_pairs(path, source, target, **layout)

    # A short list gives no sure sign of a header, but a row of nodes is not one.
    if "header" not in layout:
        with suppress(ValueError):
            pairs = io.read_pairs(path, header=False, **layout)
            names_a_node = net.labels.astype(str).isin(pairs[0]).any()
            if names_a_node and not usual_ends(pairs[0]):
                return pairs
    return io.read_pairs(path, **layout)


@contextmanager
def _rereadable(path: str) -> Iterator[str]:
    """The file itself, or a copy of a pipe, which can be read only once."""
    if not Path(path).is_fifo():
        yield path
        return
    with TemporaryDirectory() as folder:
        copy = Path(folder, Path(path).name)
        copy.write_bytes(Path(path).read_bytes())
        yield str(copy)


@contextmanager
def _naming_flags(prefix: str = "") -> Iterator[None]:
    """The reader's remedies name Python keywords. Add how they are typed here."""
    try:
        yield
    except io.ReadError as error:
        flags = []
        for keyword in error.options:
            own = flag_of(prefix + keyword)
            flag = own if own in PAIRS else flag_of(keyword)
            flags.append(flag)
            if keyword in ("header", "dayfirst"):
                flags.append(flag.replace("--", "--no-"))
        if not flags:
            raise
        cause = str(error).rstrip(".")
        message = f"{cause} (on the command line: {', '.join(flags)})."
        raise ValueError(message) from error
