"""The command ``evaluate``, which also stands for ``summarize`` and ``compare``."""

from typing import Any

import pandas as pd

import dirlink_core as dl


def check(options: dict[str, Any]) -> None:
    """Refuse options that do not go together, before the long work and not after."""
    from ..evaluation.summary import MEASURES

    names = options["NETWORK"]
    if len(set(names)) < len(names):
        raise ValueError("A network is named twice; name each once.")
    if len(options.get("against", names)) != len(names):
        raise ValueError(
            "The networks and the later releases do not pair up; "
            "give --against one release for each network, in the same order."
        )
    if "raw" in options and options.keys() & {"compare", "measures"}:
        raise ValueError(
            "--raw gives every result; leave out --compare and --measures."
        )

    measures = [name for name in MEASURES if name != "conformity"]
    if options.get("task") == "direction":
        measures = ["conformity"]
    for name in options.get("measures", []):
        if name not in measures:
            choices = ", ".join(measures)
            raise ValueError(
                f"This task has no measure {name!r}; choose from {choices}."
            )


def evaluate(
    net: Any,
    raw: bool = False,
    compare: str | None = None,
    measures: list[str] | None = None,
    **arguments: Any,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The results of every split, and the table to write."""
    if compare is not None:
        arguments["methods"] = _with_baseline(compare, net, arguments)
    results = dl.evaluate(net, **arguments)
    if raw:
        return results, results
    if compare is not None:
        return results, dl.compare(results, compare, measures)
    return results, dl.summarize(results, measures)


def _with_baseline(baseline: str, net: Any, arguments: dict[str, Any]) -> list[str]:
    """The methods to evaluate, with the baseline among them."""
    from ..evaluation.experiments import default_methods

    nets = net if isinstance(net, dict) else {None: net}
    task = arguments.get("task", "missing")
    methods = arguments.get("methods") or default_methods(nets, task)
    others = [name for name in methods if name != baseline]
    if not others:
        raise ValueError(f"There is only {baseline} to compare; add to --methods.")
    return [*others, baseline]


def narrow(summary: pd.DataFrame) -> pd.DataFrame:
    """A table that fits a terminal, with each mean and its interval in one cell."""
    table = summary.copy()
    for name in summary:
        if f"{name}_low" not in summary:
            continue
        mean = table[name]
        below = mean - table.pop(f"{name}_low")
        above = table.pop(f"{name}_high") - mean
        margin = above.clip(lower=below)  # One side may have been cut off at 0 or 1.
        table[name] = _as_text(mean, "{:.3f}") + _as_text(margin, " ±{:.3f}")
    return table


def _as_text(numbers: pd.Series, form: str) -> pd.Series:
    return numbers.map(lambda number: "" if pd.isna(number) else form.format(number))
