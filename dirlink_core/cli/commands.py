"""Running a command: read its inputs, call its function, and write the answer."""

import inspect
import sys
from collections.abc import Callable
from typing import Any

import pandas as pd

import dirlink_core as dl

from ..io import write
from . import evaluation, files
from .options import COMMANDS, PAIRS, take

DPI = 150


def run(command: str, options: dict[str, Any]) -> None:
    """Run a command with the options that the parser found."""
    if command == "reproduce":
        from ..reproduction import reproduce

        reproduce(**options)
        return

    # Whatever can be refused is refused before any work is done.
    function = getattr(dl, COMMANDS[command].function)
    _check(command, options)
    files.check_outputs(options)
    output = options.pop("output", None)
    plot = options.pop("plot", None)
    if "settings" in options:
        options["method"] = _adjusted_method(function, options)
    arguments = files.read_inputs(options)

    if command == "evaluate":
        answer, table = evaluation.evaluate(**arguments)
    else:
        net = arguments.pop("net")
        pair = arguments.pop("FROM", []) + arguments.pop("TO", [])
        answer = function(net, *pair, **arguments)
        table = _as_table(command, answer, net, arguments)

    if output is not None:
        write.save(table, output)
    elif command == "evaluate" and sys.stdout.isatty():
        write.show(evaluation.narrow(table))
    else:
        write.show(table)
    if plot is not None:
        _draw(command, answer, plot)


def _check(command: str, options: dict[str, Any]) -> None:
    """Refuse options that do not go together."""
    needs_pairs = command == "score" or take(dict(options), PAIRS)
    if needs_pairs and "pairs" not in options:
        raise ValueError("No pairs were given; name a file of them with --pairs FILE.")
    if command == "evaluate":
        evaluation.check(options)
    if sys.__stdout__ is None and "output" not in options:
        raise ValueError("Standard output is closed; name a file to write with -o.")


def _adjusted_method(function: Callable, options: dict[str, Any]) -> Any:
    """The chosen method, or else the function's default, with the typed settings."""
    from .settings import with_settings

    default = inspect.signature(function).parameters["method"].default
    return with_settings(options.get("method", default), options.pop("settings"))


def _as_table(
    command: str, answer: Any, net: Any, arguments: dict[str, Any]
) -> pd.DataFrame:
    """Two functions answer with something other than a table."""
    if command == "describe":
        return answer.rename_axis("statistic").reset_index(name="value")
    if command == "score":
        pairs = net.positions(arguments["pairs"].ravel()).reshape(-1, 2)
        return net.table(pairs, score=answer)
    return answer


def _draw(command: str, answer: pd.DataFrame, path: str) -> None:
    import matplotlib

    matplotlib.use("Agg")
    dl.plots.use_style()
    plot: Any = dl.plots.evaluation if command == "evaluate" else dl.plots.explanation
    figure = plot(answer).figure
    with write.whole_file(path) as draft:
        figure.savefig(draft, dpi=DPI, bbox_inches="tight")
