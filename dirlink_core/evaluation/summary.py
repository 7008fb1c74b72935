"""The means of an experiment's table."""

from typing import Any

import pandas as pd

from .intervals import margin

# Those that cannot be won by knowing which nodes are busy come first.
MEASURES = ("matched_auc", "mrr", "average_precision", "precision", "auc", "conformity")
# Rows that differ in one of these are different experiments, and are never pooled.
# ``evaluate`` writes only the last, but a user who joins tables may add the others.
SETTINGS = ("task", "hide", "network")


def summarize(results: pd.DataFrame, measures: Any = None) -> pd.DataFrame:
    """The mean of each measure over the splits, with its 95% interval.

    An interval is Student's. It covers the choice of split in one network, and says
    nothing of other networks. A single split has none.

    Args:
        results: A table from ``evaluate``.
        measures: A measure, or a list of them. By default all, led by ``matched_auc``.

    Returns:
        A row for each network, method and fraction, best first by the first measure.
        Each measure has its bounds beside it, such as ``auc_low`` and ``auc_high``.

    Examples:
        >>> import dirlink_core as dl
        >>> web = dl.datasets.load("serengeti")
        >>> results = dl.evaluate(web, methods=["jaccard", "bifan"], n_jobs=1)
        >>> dl.summarize(results, "auc").round(2)
            method  fraction  repeats   auc  auc_low  auc_high
        0    bifan       0.1       10  0.94     0.93      0.96
        1  jaccard       0.1       10  0.51     0.50      0.51
    """
    measures = measures_in(results, measures)
    settings = settings_in(results)
    keys = [*settings, "method", "fraction"]
    groups = results.groupby(keys, sort=False, dropna=False)
    values = groups[measures]
    means = values.mean()
    margins = margin(values.std(), values.count())
    lows, highs = (means - margins).clip(0, 1), (means + margins).clip(0, 1)

    columns = {"repeats": groups.size()}
    for name in measures:
        columns[name] = means[name]
        columns[f"{name}_low"] = lows[name]
        columns[f"{name}_high"] = highs[name]
    table = pd.DataFrame(columns).reset_index()

    order = pd.DataFrame({name: pd.factorize(table[name])[0] for name in settings})
    order["fraction"] = table["fraction"]
    order[measures] = -table[measures]
    return table.loc[order.sort_values(list(order)).index].reset_index(drop=True)


def settings_in(results: pd.DataFrame) -> list[str]:
    """The columns that tell one experiment of a table from another."""
    return [name for name in SETTINGS if name in results]


def measures_in(results: pd.DataFrame, measures: Any = None) -> list[str]:
    """The measures that were asked for, or else all that the table has."""
    columns = getattr(results, "columns", ())
    present = [name for name in MEASURES if name in columns]
    if not present or "method" not in columns or "fraction" not in columns:
        raise ValueError(
            "The results need the columns method and fraction, and a measure such as "
            "auc; pass the table that evaluate returned."
        )
    if measures is None:
        return present
    asked = [measures] if isinstance(measures, str) else list(dict.fromkeys(measures))
    for name in asked or [None]:
        if name not in columns:
            raise ValueError(
                f"The results have no measure {name!r}; "
                f"choose from {', '.join(present)}."
            )
    return asked
