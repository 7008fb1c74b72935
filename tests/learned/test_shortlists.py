"""A large network's lists come from shortlists. Here small networks use them too."""

import numpy as np
import pandas as pd
import pytest

import dirlink_core as dl
from dirlink_core import splits
from dirlink_core.learned import existence
from dirlink_core.predictors import search

ENDS = ["source", "target"]
QUESTIONS = {
    "overall": {"top": 50},
    "per source": {"top": 3, "per_source": True},
    "per target": {"top": 3, "per_target": True},
    "no replies": {"top": 50, "replies": False},
    "no replies per target": {"top": 3, "per_target": True, "replies": False},
}


@pytest.fixture(scope="module", params=["bare", "timed", "newcomers"])
def model(request, guilds, stream):
    rng = np.random.default_rng(0)
    if request.param == "timed":
        rows = stream(0)
        net = dl.Network.from_positions(range(90), rows, times=np.arange(len(rows)))
    elif request.param == "newcomers":
        net, _ = splits.hide_nodes(guilds(0), 0.1, rng)
    else:
        net = dl.Network.from_positions(range(80), guilds(0).arcs)
    return dl.fit(net.unorient(net.arcs[::50]))


def use_shortlists(monkeypatch):
    monkeypatch.setattr(existence, "ALL_PAIRS", 0)
    monkeypatch.setattr(search, "SHORTLIST", 300)
    monkeypatch.setattr(search, "SHORTLISTS_PER_SOURCE", 1_000)


@pytest.mark.parametrize("question", QUESTIONS.values(), ids=QUESTIONS)
def test_a_shortlist_offers_only_non_arcs_and_most_of_the_best(
    model, question, monkeypatch
):
    exact = model.missing_links(**question)
    use_shortlists(monkeypatch)
    short = model.missing_links(**question)
    pairs = short[ENDS].to_numpy()

    assert len(short) == len(exact)
    assert model.net.is_non_arc(pairs).all()
    assert not short.duplicated(ENDS).any()
    if not question.get("replies", True):
        assert not model.net.has_arc(pairs[:, ::-1]).any()
    np.testing.assert_allclose(short["score"], model.score(pairs), rtol=1e-7)
    assert short["score"].sum() > 0.85 * exact["score"].sum()


@pytest.mark.parametrize("model", ["newcomers"], indirect=True)
@pytest.mark.parametrize("end", ENDS)
def test_a_shortlist_serves_each_newcomer(model, end, monkeypatch):
    new = np.flatnonzero(model.net.undirected.degree == 0)
    question = {"top": 3, f"per_{end}": True, f"{end}s": new}
    exact = model.missing_links(**question)
    use_shortlists(monkeypatch)
    short = model.missing_links(**question)
    assert set(short[end]) == set(new)
    pd.testing.assert_series_equal(short["score"], exact["score"])
