"""Paired comparisons of methods with a baseline."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtr

from .intervals import margin
from .summary import measures_in, settings_in

ACROSS = "all networks"


def compare(results: pd.DataFrame, baseline: Any, measures: Any = None) -> pd.DataFrame:
    """Set every other method against one, split by split.

    Some splits are hard for every method, so differences on the same split are much
    steadier than the means of ``summarize``.

    A network's own rows treat that network as fixed. Its splits overlap, so they say
    how sure the mean over its splits is, and nothing about any other network. Enough
    repeats make any difference significant. The rows for ``"all networks"`` count
    each network once, by its mean difference, and so speak of networks like these.

    Args:
        results: A table from ``evaluate``.
        baseline: The name of one of its methods.
        measures: A measure, or a list of them; by default, all.

    Returns:
        A row for each network, fraction, measure and method. ``difference`` is the
        method's mean less the baseline's, with its 95% interval from ``low`` to
        ``high``. ``n`` counts the splits, or the networks, and ``wins`` those where
        the method is ahead. ``p`` is from a two-sided paired t-test. ``p_holm``
        allows for all the tests of that measure: those of single networks are one
        family, and those across networks another. Intervals are not widened.

    Examples:
        >>> import dirlink_core as dl
        >>> web = dl.datasets.load("serengeti")
        >>> results = dl.evaluate(web, methods=["jaccard", "bifan"], n_jobs=1)
        >>> table = dl.compare(results, "jaccard", "auc")
        >>> table[["method", "wins", "difference", "low", "high"]].round(2)
          method  wins  difference   low  high
        0  bifan    10        0.44  0.42  0.45
    """
    settings = [*settings_in(results), "fraction"]
    differences = _differences(results, baseline, measures_in(results, measures))
    table = _tests(differences, [*settings, "measure", "method"])
    if "network" in table and table["network"].nunique() > 1:
        across = table.assign(network=ACROSS)
        across = _tests(across, [*settings, "measure", "method"])
        table = pd.concat([table, across], ignore_index=True)
    table.insert(len(settings) + 2, "baseline", [baseline] * len(table))
    return table


def holm(p: Any) -> np.ndarray:
    r"""Raise p-values to allow for the number of tests.

    Rejecting where the result is below α makes the chance of any false rejection at
    most α, however the tests depend on one another.

    .. math:: \tilde p_{(k)} = \max_{j \le k} \min(1, (m - j + 1) \, p_{(j)})

    Args:
        p: The p-values of a family of tests. NaN is no test, and stays NaN.

    Returns:
        The corrected values, in the same order.

    Examples:
        >>> from dirlink_core.evaluation.comparison import holm
        >>> holm([0.04, 0.01, 0.03])
        array([0.06, 0.03, 0.06])

    References:
        Holm (1979), Scandinavian Journal of Statistics 6, 65–70.
    """
    p = np.asarray(p, float)
    order = np.argsort(p)  # with NaN last
    tests_left = np.count_nonzero(~np.isnan(p)) - np.arange(len(p))
    corrected = np.empty(len(p))
    corrected[order] = np.maximum.accumulate(tests_left * p[order])
    return np.minimum(corrected, 1)


def _differences(
    results: pd.DataFrame, baseline: Any, measures: list[str]
) -> pd.DataFrame:
    """A row for each split, measure and method: its value less the baseline's."""
    names = results["method"].unique().tolist()
    if baseline not in names:
        raise ValueError(
            f"The results have no method {baseline!r}; "
            f"choose from {', '.join(map(str, names))}."
        )
    split = [*settings_in(results), "fraction", "repeat"]
    if "repeat" not in results or results.duplicated([*split, "method"]).any():
        raise ValueError(
            "To pair the splits, each needs its own network, fraction and repeat; pass "
            "evaluate's table, and if you join tables, add a column 'network'."
        )
    is_baseline = results["method"].isin([baseline])
    others = results.loc[~is_baseline, [*split, "method", *measures]]
    theirs = results.loc[is_baseline, [*split, *measures]]
    paired = others.merge(theirs, on=split, suffixes=("", "_baseline"))
    if paired.empty:
        raise ValueError(
            f"No other method shares a split with {baseline!r}; evaluate at least two "
            "methods together."
        )
    for name in measures:
        paired[name] -= paired[f"{name}_baseline"]
    long = paired.melt([*split, "method"], measures, "measure", "difference")
    # Keep each experiment's rows together.
    experiment = long.groupby(split[:-1], sort=False, dropna=False).ngroup()
    return long.iloc[np.argsort(experiment, kind="stable")]


def _tests(differences: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Student's test that the mean difference is zero, for each group of rows."""
    differences = differences.assign(win=differences["difference"] > 0)
    groups = differences.groupby(keys, sort=False, dropna=False)
    values = groups["difference"]
    count, mean, std = values.count(), values.mean(), values.std()
    # Methods that agree on every split give 0 / 0, which is no sign of a difference.
    t = (mean.abs() * count**0.5 / std).mask((mean == 0) & (std == 0), 0)
    columns = {
        "n": count,
        "wins": groups["win"].sum(),
        "difference": mean,
        "low": mean - margin(std, count),
        "high": mean + margin(std, count),
        "p": 2 * stdtr(count - 1, -t),
    }
    table = pd.DataFrame(columns).reset_index()
    return table.assign(p_holm=table.groupby("measure")["p"].transform(holm))
