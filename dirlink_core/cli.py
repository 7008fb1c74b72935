"""The ``dirlink`` command. Libraries are imported after the arguments are parsed, so that ``--help`` is quick."""

import argparse
import atexit
import gc
import logging
import os
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import dirlink_core as dl

log = logging.getLogger("dirlink")

_SETTINGS = ("--alpha", "--sweeps", "--chains")
_METHOD = ("--method", *_SETTINGS, "--seed")
_ENDS = ("--sources", "--targets", "--sources-file", "--targets-file")
_PAIRS = ("--pairs", "--pairs-source", "--pairs-target", "--pairs-header")
_READING = (
    "--source",
    "--target",
    "--header",
    "--encoding",
    "--mutual",
    "--format",
    "--sheet",
)

# command: the function behind it, what it does, and its options
_COMMANDS = {
    "describe": ("describe", "give the size, degrees, clustering and distances", ()),
    "missing": (
        "missing_links",
        "list the likeliest missing arcs",
        ("--top", "--per-source", *_ENDS, *_METHOD),
    ),
    "spurious": (
        "spurious_links",
        "list the least believable arcs",
        ("--top", *_METHOD),
    ),
    "score": ("score", "score the pairs in a file", (*_PAIRS, *_METHOD)),
    "orient": (
        "orient",
        "point the unoriented links, or the pairs in a file",
        (*_PAIRS, *_METHOD),
    ),
    "rank": ("rank", "order the nodes so that most arcs point towards rank 1", _METHOD),
    "acyclic": ("feedback_arcs", "list arcs whose removal leaves no cycle", _METHOD),
    "explain": (
        "explain",
        "list the paths and bi-fans behind a pair",
        ("FROM", "TO", "--plot"),
    ),
    "evaluate": (
        "evaluate",
        "compare methods on this network, with 95%% intervals",
        (
            "--task",
            "--methods",
            "--fractions",
            "--repeats",
            "--seed",
            "--n-jobs",
            "--raw",
            "--plot",
        ),
    ),
}
_REPRODUCE = ("--out", "--paper", "--network", "--repeats", "--figures", "--n-jobs")


def _column(text: str) -> str | int:
    return int(text) if text.isdecimal() else text


def _top(text: str) -> int | None:
    if text != "all" and not text.isdecimal():
        raise argparse.ArgumentTypeError(f"give a whole number or 'all', not {text!r}")
    return None if text == "all" else int(text)


def _option(help: str, metavar: str | None = None, **details: Any) -> dict[str, Any]:
    return {
        "help": help,
        **({"metavar": metavar} if metavar else {"action": "store_true"}),
        **details,
    }


_MANY: dict[str, Any] = {"nargs": "+", "action": "extend"}
_OPTIONS = {
    "NETWORK": _option(
        "a file, or a dataset's name such as serengeti, celegans or polblogs", "NETWORK"
    ),
    "FROM": _option("the label of the node that the arc would leave", "FROM"),
    "TO": _option("the label of the node that it would reach", "TO"),
    "--method": _option(
        "a predictor (auto, bifan, ...) or a ranking (recursive, acyclic, ...)", "NAME"
    ),
    "--alpha": _option(
        "for recursive: the leaders' share of each part", "A", type=float
    ),
    "--sweeps": _option(
        "for block_model and acyclic: passes over the nodes", "N", type=int
    ),
    "--chains": _option("for block_model: independent chains", "N", type=int),
    "--seed": _option("fixes every random choice (default 0)", "N", type=int),
    "--top": _option("how many to list, or 'all' (default 20)", "N", type=_top),
    "--per-source": _option("give each source a list of its own"),
    "--sources": _option("only arcs from these nodes", "LABEL", **_MANY),
    "--targets": _option("only arcs to these nodes", "LABEL", **_MANY),
    "--sources-file": _option(
        "as --sources, from a file with a label on each line", "FILE"
    ),
    "--targets-file": _option("as --targets, likewise", "FILE"),
    "--pairs": _option("a table with a pair of labels in each row", "FILE"),
    "--pairs-source": _option("its column of sources", "COLUMN", type=_column),
    "--pairs-target": _option("its column of targets", "COLUMN", type=_column),
    "--pairs-header": _option(
        "whether its first row names the columns", action=argparse.BooleanOptionalAction
    ),
    "--task": _option("missing (default), spurious or direction", "TASK"),
    "--methods": _option(
        "the methods to compare (default: all that suit)", "NAME", **_MANY
    ),
    "--fractions": _option(
        "shares of the arcs to hide or add (default 0.1)", "F", type=float, **_MANY
    ),
    "--repeats": _option("random splits for each fraction", "N", type=int),
    "--n-jobs": _option("worker processes (default: one for each core)", "N", type=int),
    "--raw": _option("give a row for each split, instead of means and intervals"),
    "--plot": _option("also draw the answer in a .png, .svg or .pdf file", "FILE"),
    "--source": _option(
        "the column of sources: its name, or its position from 0",
        "COLUMN",
        type=_column,
    ),
    "--target": _option("the column of targets, likewise", "COLUMN", type=_column),
    "--header": _option(
        "whether the first row names the columns", action=argparse.BooleanOptionalAction
    ),
    "--encoding": _option("the text encoding, such as cp1252 (default utf-8)", "NAME"),
    "--mutual": _option("read each undirected link as two mutual arcs"),
    "--format": _option(
        "overrides the guess: edges, matrix, pajek, gml, graphml, gexf, mtx or sif",
        "NAME",
    ),
    "--sheet": _option(
        "the sheet, zipped file or network to read: its name, or its position from 0",
        "SHEET",
        type=_column,
    ),
    "--out": _option(
        "the folder to write to (default: results)", "FOLDER", default="results"
    ),
    "--paper": _option(
        "1 for missing and spurious arcs, 2 for directions (default both)",
        "N",
        type=int,
    ),
    "--network": _option("only these datasets", "NAME", dest="networks", **_MANY),
    "--figures": _option("also draw the figures"),
}


def main(argv: list[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    options = vars(_parser().parse_args(argv))
    if argv is None:
        # Imports make many objects and little garbage; searching them for it costs a fifth of a short command.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
    handler, level = _Notes(), log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        command = options.pop("command")
        if argv is None and command in ("evaluate", "reproduce"):
            _hush_workers()
        if command == "reproduce":
            from .reproduction import reproduce

            reproduce(**options)
        else:
            _answer(command, options)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # Python flushes stdout once more as it exits, and would complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ValueError, OSError, MemoryError) as error:
        log.error(
            "dirlink: %s", str(error) or "There is not enough memory; ask for less."
        )
        return 2
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
    return 0


def _hush_workers() -> None:
    """Keep stderr to ourselves: Ctrl-C reaches workers too, and one that is still starting prints a traceback.

    Their errors are not lost, since joblib raises them again here.
    """
    sys.stderr = os.fdopen(
        os.dup(2),
        "w",
        buffering=1,
        encoding=sys.stderr.encoding,
        errors="backslashreplace",
    )
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        from .io.write import printable

        print(printable(record.getMessage()), file=sys.stderr)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"dirlink: {message}; see '{self.prog} --help'.\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="dirlink",
        description=dl.__doc__,
        epilog="Try: dirlink missing serengeti --top 10",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(
        name: str, purpose: str, options: tuple[str, ...]
    ) -> argparse.ArgumentParser:
        # Options that are not given stay absent, so every default is the Python function's own.
        description = purpose.replace("%%", "%")
        command = commands.add_parser(
            name,
            help=purpose,
            description=description,
            argument_default=argparse.SUPPRESS,
        )
        for option in options:
            command.add_argument(option, **_OPTIONS[option])
        return command

    for name, (_, purpose, options) in _COMMANDS.items():
        command = add(name, purpose, ("NETWORK", *options))
        command.add_argument(
            "-o",
            "--output",
            metavar="FILE",
            help="write the table to a .csv, .tsv or .xlsx file",
        )
        reading = command.add_argument_group("reading a file")
        for option in _READING:
            reading.add_argument(option, **_OPTIONS[option])
    add("reproduce", "run the two papers' experiments", _REPRODUCE)
    return parser


def _answer(command: str, options: dict[str, Any]) -> None:
    """Check the outputs, read the inputs, call the function with the options that remain, and write its table."""
    from .io import write

    function = getattr(dl, _COMMANDS[command][0])
    name, output, plot, raw = (
        options.pop(key, None) for key in ("NETWORK", "output", "plot", "raw")
    )
    reading, settings = _take(options, _READING), _take(options, _SETTINGS)
    is_dataset = name in dl.datasets.names() and not os.path.isfile(name)
    files = [dl.datasets.path(name) if is_dataset else name]
    files += [
        options[key]
        for key in ("pairs", "sources_file", "targets_file")
        if key in options
    ]
    if plot is not None and Path(plot).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise ValueError(f"Cannot draw in {plot}; end its name in .png, .svg or .pdf.")
    for path in (path for path in (output, plot) if path is not None):
        write.check(path, files)
        files.append(path)
    if "pairs" not in options and (command == "score" or _take(options, _PAIRS)):
        raise ValueError("No pairs were given; name a file of them with --pairs FILE.")
    if settings:
        options["method"] = _with_settings(function, options.get("method"), settings)

    net = _network(name, is_dataset, reading, "pairs" in options)
    encoding = reading.get("encoding", "utf-8")
    for ends in ("sources", "targets"):
        if f"{ends}_file" in options:
            options[ends] = options.get(ends, []) + _labels(
                options.pop(f"{ends}_file"), encoding
            )
    if "pairs" in options:
        options["pairs"] = _pairs(
            options["pairs"], net, _take(options, _PAIRS[1:]), reading, is_dataset
        )

    table = answer = function(
        net, *[options.pop(end) for end in ("FROM", "TO") if end in options], **options
    )
    if command == "describe":
        table = answer.rename_axis("statistic").reset_index(name="value")
    elif command == "score":
        table = net.table(
            net.positions(options["pairs"].ravel()).reshape(-1, 2), score=answer
        )
    elif command == "evaluate" and not raw:
        table = dl.summarize(answer)
    write.show(table) if output is None else write.save(table, output)
    if plot:
        _draw(command, answer, plot)


def _take(options: dict[str, Any], flags: tuple[str, ...]) -> dict[str, Any]:
    return {
        key: options.pop(key)
        for key in (flag[2:].replace("-", "_") for flag in flags)
        if key in options
    }


def _with_settings(function: Any, name: str | None, settings: dict[str, Any]) -> Any:
    import dataclasses
    import inspect

    from .methods import orienter

    name = name or inspect.signature(function).parameters["method"].default
    method = orienter(name)
    for setting in settings:
        if not hasattr(method, setting):
            raise ValueError(
                f"The method {name} has no setting --{setting}; leave it out, or choose another --method."
            )
    return dataclasses.replace(method, **settings)  # type: ignore[type-var]


def _network(
    name: str, is_dataset: bool, reading: dict[str, Any], has_pairs: bool
) -> Any:
    if not is_dataset:
        if not os.path.exists(name):
            raise ValueError(
                f"There is no file or dataset {name!r}; the datasets are {', '.join(dl.datasets.names())}."
            )
        try:
            return dl.read(name, **reading)
        except ValueError as error:
            raise _with_flags(error, "") from error
    if reading and not has_pairs:
        raise ValueError(
            f"--{next(iter(reading))} is for reading a file, and {name} is a dataset; leave it out."
        )
    net = dl.datasets.load(name)
    log.info("%s: %s", name, net.summary())
    return net


def _labels(path: str, encoding: str) -> list[str]:
    try:
        lines = Path(path).read_text(encoding).removeprefix("\ufeff").split("\n")
    except (UnicodeError, LookupError):
        raise ValueError(
            f"{path} is not {encoding} text; name its encoding with --encoding."
        ) from None
    return [line.strip() for line in lines if line.strip()]


def _pairs(
    path: str,
    net: Any,
    columns: dict[str, Any],
    reading: dict[str, Any],
    is_dataset: bool,
) -> Any:
    """Read a file of pairs. It shares the network's column names if it has them; positions do not carry over."""
    from .io import read_pairs
    from .io.columns import usual_ends

    read = partial(read_pairs, path, encoding=reading.get("encoding", "utf-8"))
    shared = reading.get("source"), reading.get("target")
    own = columns.get("pairs_source"), columns.get("pairs_target")
    ends = shared if is_dataset and own == (None, None) else own
    if ends == (None, None) and any(isinstance(column, str) for column in shared):
        with suppress(ValueError):
            return read(*shared)
    header = columns.get("pairs_header", reading.get("header") if is_dataset else None)
    if header is None:
        # A short list gives no sure sign of whether it has a header, but the network knows its own labels.
        with suppress(ValueError):
            pairs = read(*ends, header=False)
            if net.labels.astype(str).isin(pairs[0]).any() and not usual_ends(pairs[0]):
                return pairs
    try:
        return read(*ends, header=header)
    except ValueError as error:
        raise _with_flags(error, "pairs-") from error


def _with_flags(error: ValueError, prefix: str) -> ValueError:
    """The reader names its Python options; add how they are typed here."""
    named = [flag[2:] for flag in _READING if f"{flag[2:]}=" in str(error)]
    flags = [
        f"--{prefix}{name}" if f"--{prefix}{name}" in _OPTIONS else f"--{name}"
        for name in named
    ]
    flags += [f"--no-{prefix}header"] * ("header" in named)
    return (
        ValueError(
            f"{str(error).rstrip('.')} (on the command line: {', '.join(flags)})."
        )
        if flags
        else error
    )


def _draw(command: str, table: Any, path: str) -> None:
    import matplotlib

    from .io.write import whole_file

    matplotlib.use("Agg")
    dl.plots.use_style()
    ax: Any = (
        dl.plots.evaluation(table)
        if command == "evaluate"
        else dl.plots.explanation(table)
    )
    with whole_file(path) as draft:
        ax.figure.savefig(draft, dpi=150, bbox_inches="tight")
