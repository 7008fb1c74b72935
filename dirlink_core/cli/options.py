"""The commands and their options, under the names of the Python functions' own."""

from argparse import Action, ArgumentTypeError, BooleanOptionalAction
from typing import Any, NamedTuple


def name_or_position(text: str) -> str | int:
    """A column or a sheet. Digits count from 0, and anything else is a name."""
    return int(text) if text.isdecimal() else text


def count_or_all(text: str) -> int | None:
    """The value of ``--top``, with None for all."""
    if text == "all":
        return None
    if not text.isdecimal():
        raise ArgumentTypeError(f"give a whole number or 'all', not {text!r}")
    return int(text)


class ValueOrTrue(Action):
    """An option that may stand bare, and so may take the network for its value."""

    def __call__(self, parser: Any, given: Any, value: Any, flag: Any = None) -> None:
        setattr(given, self.dest, value)
        if value is not True and not hasattr(given, "NETWORK"):
            parser.hint = f" ({flag} took {value!r}; put a bare {flag} last)"


FLAG: dict[str, Any] = dict(action="store_true")
YES_OR_NO: dict[str, Any] = dict(action=BooleanOptionalAction)
MANY: dict[str, Any] = dict(nargs="+", action="extend")
MAY_BE_BARE: dict[str, Any] = dict(nargs="?", const=True, action=ValueOrTrue)
NUMBER: dict[str, Any] = dict(metavar="N", type=int)
FILE: dict[str, Any] = dict(metavar="FILE")
COLUMN: dict[str, Any] = dict(metavar="COLUMN", type=name_or_position)

# Each table below maps an option to its keywords for argparse.
Options = dict[str, dict[str, Any]]

# How a file is laid out. A dataset needs none of these.
LAYOUT: Options = {
    "--source": dict(COLUMN, help="the column of sources, by name or position from 0"),
    "--target": dict(COLUMN, help="the column of targets, likewise"),
    "--header": dict(YES_OR_NO, help="whether the first row names the columns"),
    "--encoding": dict(metavar="NAME", help="the text encoding, such as shift_jis"),
    "--format": dict(
        metavar="NAME",
        help="overrides the guess: edges, matrix, adjacency, pajek, gml, graphml, "
        "gexf, json, mtx or sif",
    ),
    "--sheet": dict(
        metavar="SHEET",
        type=name_or_position,
        help="the sheet, zipped file or network to read, by name or position from 0",
    ),
    "--dayfirst": dict(YES_OR_NO, help="whether 01/02/2024 is in February"),
}
# What to make of a file or a dataset.
CONTENT: Options = {
    "--weight": dict(
        COLUMN | MAY_BE_BARE,
        help="the column of strengths; if bare, the format's own, or a count of rows",
    ),
    "--time": dict(COLUMN, help="the column of times, as numbers or dates"),
    "--nodes": dict(
        FILE | MAY_BE_BARE,
        help="a table of labels and their traits; if bare, the network's own traits",
    ),
    "--reverse": dict(FLAG, help="turn every arc round"),
    "--mutual": dict(FLAG, help="read each undirected link as two mutual arcs"),
}
READING = LAYOUT | CONTENT

NETWORK: Options = {
    "NETWORK": dict(nargs=1, help="a file, or a dataset's name such as serengeti"),
}
SEED: Options = {
    "--seed": dict(NUMBER, help="fixes every random choice (default 0)"),
}
METHOD: Options = {
    "--method": dict(
        metavar="NAME",
        help="a predictor (auto, bifan, ...) or a ranking (recursive, acyclic, ...); "
        "its settings are options too, such as --alpha A, --sweeps N or --chains N",
    ),
    **SEED,
}
TOP: Options = {
    "--top": dict(
        metavar="N", type=count_or_all, help="how many to list, or 'all' (default 20)"
    ),
}
LISTS: Options = {
    "--per-source": dict(FLAG, help="give each source a list of its own"),
    "--per-target": dict(FLAG, help="give each target a list of its own"),
    "--no-replies": dict(
        action="store_false",
        dest="replies",
        help="leave out the reverses of one-way arcs",
    ),
}
ENDS: Options = {
    "--sources": dict(MANY, metavar="LABEL", help="only arcs from these nodes"),
    "--targets": dict(MANY, metavar="LABEL", help="only arcs to these nodes"),
    "--sources-file": dict(FILE, help="as --sources, with a label on each line"),
    "--targets-file": dict(FILE, help="as --targets, likewise"),
}
PAIRS: Options = {
    "--pairs": dict(FILE, help="a table with a pair of labels in each row"),
    "--pairs-source": dict(COLUMN, help="its column of sources"),
    "--pairs-target": dict(COLUMN, help="its column of targets"),
    "--pairs-header": dict(YES_OR_NO, help="whether its first row names the columns"),
}
PLOT: Options = {
    "--plot": dict(FILE, help="also draw the answer in a .png, .svg or .pdf file"),
}
RUNS: Options = {
    "--repeats": dict(NUMBER, help="random splits for each fraction"),
    "--n-jobs": dict(NUMBER, help="worker processes (default: one for each core)"),
}
EXPLAIN: Options = {
    **NETWORK,
    "FROM": dict(nargs=1, help="the label of the node that the arc would leave"),
    "TO": dict(nargs=1, help="the label of the node that it would reach"),
}
EVALUATE: Options = {
    "NETWORK": dict(nargs="+", help="files, or datasets' names such as celegans"),
    "--task": dict(help="missing (default), spurious or direction"),
    "--methods": dict(
        MANY, metavar="NAME", help="the methods to measure (default: all that suit)"
    ),
    "--hide": dict(
        metavar="WHAT",
        help="arcs, pairs, nodes or latest (default: latest with --time, or else arcs)",
    ),
    "--against": dict(
        MANY, metavar="LATER", help="a later release of each network, as the answers"
    ),
    "--fractions": dict(
        MANY, metavar="F", type=float, help="shares to hide or add (default 0.1)"
    ),
    "--measures": dict(MANY, metavar="NAME", help="only these, such as auc or mrr"),
    "--compare": dict(
        metavar="BASELINE", help="give each method's paired difference from this one"
    ),
    "--raw": dict(FLAG, help="give a row for each split, not means and intervals"),
}
REPRODUCE: Options = {
    "--out": dict(
        metavar="FOLDER", default="results", help="where to write (default: results)"
    ),
    "--paper": dict(
        NUMBER, help="1 for missing and spurious arcs, 2 for directions (default: both)"
    ),
    "--network": dict(
        MANY, metavar="NAME", dest="networks", help="only these datasets"
    ),
    "--figures": dict(FLAG, help="also draw the figures"),
}


class Command(NamedTuple):
    """A command's Python function, its line in the help, and its own options."""

    function: str
    purpose: str
    options: Options


COMMANDS = {
    "describe": Command(
        "describe",
        "give the size, degrees, clustering and distances",
        NETWORK,
    ),
    "missing": Command(
        "missing_links",
        "list the likeliest missing arcs",
        NETWORK | TOP | LISTS | ENDS | METHOD,
    ),
    "spurious": Command(
        "spurious_links",
        "list the least believable arcs",
        NETWORK | TOP | METHOD,
    ),
    "score": Command(
        "score",
        "score the pairs in a file",
        NETWORK | PAIRS | METHOD,
    ),
    "orient": Command(
        "orient",
        "point the unoriented links, or the pairs in a file",
        NETWORK | PAIRS | METHOD,
    ),
    "rank": Command(
        "rank",
        "order the nodes so that most arcs point towards rank 1",
        NETWORK | METHOD,
    ),
    "acyclic": Command(
        "feedback_arcs",
        "list arcs whose removal leaves no cycle",
        NETWORK | METHOD,
    ),
    "explain": Command(
        "explain",
        "list the paths and bi-fans behind a pair",
        EXPLAIN | PLOT,
    ),
    "evaluate": Command(
        "evaluate",
        "compare methods on these networks, with 95% intervals",
        EVALUATE | ENDS | RUNS | SEED | PLOT,
    ),
    "reproduce": Command(
        "reproduce",
        "run the two papers' experiments",
        REPRODUCE | RUNS,
    ),
}


def take(given: dict[str, Any], options: Options) -> dict[str, Any]:
    """Remove these options from those that were given, and return them by keyword."""
    keywords = [flag.removeprefix("--").replace("-", "_") for flag in options]
    return {keyword: given.pop(keyword) for keyword in keywords if keyword in given}


def flag_of(keyword: str) -> str:
    """How a Python keyword is typed as an option."""
    return "--" + keyword.replace("_", "-")
