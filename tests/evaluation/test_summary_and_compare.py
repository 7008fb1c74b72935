from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import dirlink_core as dl
from dirlink_core.evaluation.comparison import holm

LEVELS = {"worm": 0.5, "web": 0.8, "blogs": 0.65}
GAINS = {"katz": 0.0, "mine": 0.02, "other": 0.004}


@pytest.fixture
def results():
    """Splits differ far more than methods do, and networks more than splits."""
    rng = np.random.default_rng(0)
    rows = []
    for network, repeat in product(LEVELS, range(6)):
        luck = rng.normal(LEVELS[network], 0.04)
        for method, gain in GAINS.items():
            auc = rng.normal(luck + gain, 0.005)
            rows.append((network, method, 0.1, repeat, auc, 1 - auc))
    columns = ["network", "method", "fraction", "repeat", "auc", "matched_auc"]
    return pd.DataFrame(rows, columns=columns)


def test_the_summary_has_students_interval_for_each_network(results):
    table = dl.summarize(results).set_index(["network", "method"])
    assert len(table) == 9 and set(table["repeats"]) == {6}
    for key, rows in results.groupby(["network", "method"]):
        expected = stats.ttest_1samp(rows["auc"], 0).confidence_interval()
        found = table.loc[key, ["auc_low", "auc_high"]].tolist()
        assert found == pytest.approx(list(expected))


def test_the_summary_leads_with_the_matched_auc_unless_told_otherwise(results):
    table = dl.summarize(results)
    assert table.columns[4] == "matched_auc"
    assert table["network"].unique().tolist() == list(LEVELS)
    assert table["method"][2::3].tolist() == ["mine"] * 3
    assert dl.summarize(results, "auc")["method"][::3].tolist() == ["mine"] * 3


def test_compare_equals_scipys_paired_test_whatever_the_row_order(results):
    shuffled = results.sample(frac=1, random_state=0)
    table = dl.compare(shuffled, "katz", "auc").set_index(["network", "method"])
    wide = results.pivot(index=["network", "repeat"], columns="method", values="auc")
    samples = {network: wide.loc[network] for network in LEVELS}
    samples["all networks"] = wide.groupby("network").mean()
    assert len(table) == 8
    for (network, method), row in table.iterrows():
        ours, theirs = samples[network][method], samples[network]["katz"]
        test = stats.ttest_rel(ours, theirs)
        expected = [len(ours), sum(ours > theirs), np.mean(ours - theirs)]
        expected += [*test.confidence_interval(), test.pvalue]
        found = row[["n", "wins", "difference", "low", "high", "p"]].tolist()
        assert found == pytest.approx(expected)


def test_holm_corrects_each_measure_and_the_two_kinds_of_row_apart(results):
    table = dl.compare(results, "katz")
    families = table.groupby(["measure", table["network"] == "all networks"])
    assert families.size().tolist() == [6, 2, 6, 2]
    for _, rows in families:
        assert rows["p_holm"].tolist() == pytest.approx(holm(rows["p"]))


@pytest.mark.parametrize("seed", range(5))
def test_holm_equals_closed_testing_with_bonferroni(seed):
    p = np.random.default_rng(seed).choice([0.001, 0.01, 0.02, 0.04, 0.3, 0.9], 5)
    subsets = [np.array(mask) for mask in product([False, True], repeat=5)]
    expected = [
        max(min(1, mask.sum() * p[mask].min()) for mask in subsets if mask[k])
        for k in range(5)
    ]
    assert holm([np.nan, *p]) == pytest.approx([np.nan, *expected], nan_ok=True)


@pytest.mark.filterwarnings("error")
def test_one_split_has_no_test_but_several_networks_do(results):
    once = results[results["repeat"] == 0].assign(fraction=np.nan)
    table = dl.compare(once, "katz", "auc")
    assert table["difference"].notna().all()
    for column in ("low", "p", "p_holm"):
        assert table[column].notna().tolist() == [False] * 6 + [True] * 2


def test_equal_methods_do_not_differ(results):
    katz = results.query("method == 'katz' and network == 'web'").drop(
        columns="network"
    )
    table = dl.compare(pd.concat([katz, katz.assign(method="twin")]), "katz", "auc")
    assert table[["difference", "low", "high", "p"]].values.tolist() == [[0, 0, 0, 1]]


def test_bad_requests_are_named(results):
    for table, arguments, message in (
        (results, ["Katz"], "choose from katz, mine"),
        (results, ["katz", "f1"], "no measure 'f1'"),
        (results.drop(columns="network"), ["katz"], "add a column 'network'"),
        (results[results["method"] == "katz"], ["katz"], "at least two"),
        (dl.summarize(results), ["katz"], "evaluate's table"),
        ([1, 2], ["katz"], "the table that evaluate returned"),
    ):
        with pytest.raises(ValueError, match=message):
            dl.compare(table, *arguments)
