"""Forecasts: times help, promises are kept, and the future stays unseen."""

import re

import numpy as np
import pandas as pd
import pytest

import dirlink_core as dl
from dirlink_core import splits
from dirlink_core.learned import practice

N = 90


def timed(rows, times, weights=None):
    return dl.Network.from_positions(range(N), rows, weights=weights, times=times)


def forecast(seen, later):
    """Every non-arc's score, best first, and whether it came true."""
    table = dl.missing_links(seen, top=None)
    pairs = table[["source", "target"]].to_numpy()
    return table.assign(came=seen.with_arcs(later).has_arc(pairs))


@pytest.fixture(scope="module")
def forecasts(stream):
    """For two streams, forecasts from true times, shuffled times and none."""
    tables = {"true": [], "shuffled": [], "none": []}
    for seed in range(2):
        rows = stream(seed)
        seen, later = splits.hide_latest(timed(rows, np.arange(len(rows))), 0.1)
        rows, times = seen.arcs[seen.events.arc], seen.events.time
        shuffled = np.random.default_rng(seed).permutation(times)
        for name, given in zip(tables, (times, shuffled, None), strict=True):
            tables[name].append(forecast(timed(rows, given), later))
    return {name: pd.concat(parts) for name, parts in tables.items()}


def test_true_times_help_and_shuffled_ones_do_not(forecasts, auc):
    skill = {
        name: auc(table["score"][table["came"]], table["score"][~table["came"]])
        for name, table in forecasts.items()
    }
    assert skill["true"] > skill["none"] + 0.1
    assert skill["shuffled"] < skill["none"] + 0.05


@pytest.mark.parametrize("top", [400, None])
def test_a_forecast_promises_about_as_many_hits_as_come(forecasts, top):
    table = forecasts["true"].sort_values("score", ascending=False)[:top]
    assert 0.5 < table["score"].sum() / table["came"].sum() < 2


def test_a_practice_gap_holds_the_whole_past_and_none_of_the_future(stream):
    rows = stream(0)
    weights = np.random.default_rng(0).random(len(rows))
    times = np.arange(len(rows)) // 7
    net = timed(rows, times, weights)
    gaps = list(practice.earlier_gaps(net))
    assert len(gaps) == practice.CUT_OFFS
    for gap in gaps:
        cut_off = gap.seen.events.time.max()
        assert net.first_times[net.arc_numbers(gap.hidden)].min() > cut_off
        early = times <= cut_off
        past = timed(rows[early], times[early], weights[early])
        pd.testing.assert_frame_equal(gap.seen.to_pandas(), past.to_pandas())
        np.testing.assert_allclose(gap.seen.weights, past.weights)


def test_nothing_after_a_cut_off_reaches_a_forecast(stream):
    rows = stream(0, count=200)
    times = np.arange(len(rows))
    weights = 1.0 + times % 3
    cut = timed(rows, times, weights).before(120)
    never_more = timed(rows[:120], times[:120], weights[:120])
    lists = [dl.missing_links(net, top=None) for net in (cut, never_more)]
    pd.testing.assert_frame_equal(*lists, check_exact=True)


@pytest.fixture(scope="module")
def arcs():
    """180 distinct arcs, so that the horizon is 20 more."""
    pairs = np.argwhere(1 - np.eye(25))
    return np.random.default_rng(0).permutation(pairs)[:180]


def released(arcs, times):
    return dl.Network.from_positions(range(25), arcs, times=times)


STEPS = np.arange(180)
START = np.datetime64("2020-01-01")


@pytest.mark.parametrize(
    ("times", "length"),
    [(3 * STEPS, "60 units"), (START + 2 * STEPS, "40 days")],
    ids=["numbers", "dates"],
)
def test_the_horizon_is_a_ninth_more_arcs_at_the_recent_rate(arcs, times, length):
    model = dl.fit(released(arcs, times), dl.Auto(("degrees",)))
    assert "20 new arcs" in model.horizon
    assert length in model.horizon
    assert model.missing_links().attrs["horizon"] == model.horizon


@pytest.mark.parametrize("sizes", [(120, 60), (100, 40, 40)], ids=["two", "three"])
def test_dated_releases_are_times_too(arcs, sizes):
    dates = START + 360 * np.repeat(range(len(sizes)), sizes)
    model = dl.fit(released(arcs, dates))
    assert "20 new arcs" in model.horizon
    promised = model.missing_links(top=None)["score"].sum()
    assert promised == pytest.approx(20, rel=0.4)


@pytest.mark.parametrize("sizes", [(120, 60), (100, 40, 40)], ids=["two", "three"])
def test_releases_give_the_horizon_a_length(arcs, sizes):
    dates = START + 360 * np.repeat(range(len(sizes)), sizes)
    model = dl.fit(released(arcs, dates), dl.Auto(("degrees",)))
    days = re.search(r"(\d+) days", model.horizon)
    assert int(days.group(1)) == pytest.approx(360 * 20 / sizes[-1], rel=0.1)


def test_times_may_be_months(arcs):
    months = np.datetime64("2000-01") + STEPS // 10
    assert "days" in dl.fit(released(arcs, months), dl.Auto(("degrees",))).horizon


def test_arcs_that_all_came_at_once_give_no_forecast(arcs):
    assert dl.fit(released(arcs, 0 * STEPS)).horizon is None
