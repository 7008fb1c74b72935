"""Traits and newcomers: what is useful helps, and what is useless changes nothing."""

import numpy as np
import pandas as pd
import pytest

import dirlink_core as dl
from dirlink_core import splits
from dirlink_core.learned.traits import with_useful_traits


def with_traits(net, traits):
    return dl.Network.from_positions(net.labels, net.arcs, traits=traits)


def useless_traits(n):
    rng = np.random.default_rng(0)
    columns = {
        "noise": rng.normal(size=n),
        "colour": rng.choice(["red", "green", "blue"], n),
        "name": [f"node {k}" for k in range(n)],
        "number": rng.permutation(n),
        "constant": 1.0,
        "blank": np.nan,
    }
    return pd.DataFrame(columns)


def test_traits_that_follow_the_arcs_are_kept_despite_blanks(guilds):
    net = guilds(0)
    assert net.traits.isna().any().all()
    mixed = with_traits(net, useless_traits(net.n_nodes).join(net.traits))
    assert set(with_useful_traits(mixed).traits) == {"kind", "size"}


def test_ids_are_no_traits_even_if_they_follow_the_arcs(guilds):
    net = guilds(0)
    place = net.traits["kind"].cat.codes.rank(method="first")
    ids = {"serial": place, "species_id": place**2, "name": place.astype(str)}
    traits = pd.DataFrame(ids | {"mass": place**2})
    assert list(with_useful_traits(with_traits(net, traits)).traits) == ["mass"]


def test_shuffled_traits_are_seldom_kept(guilds):
    net = guilds(0)
    shuffles = [net.traits.sample(frac=1, random_state=seed) for seed in range(20)]
    kept = [with_useful_traits(with_traits(net, each)).traits for each in shuffles]
    assert sum(each is not None for each in kept) <= 3


@pytest.mark.filterwarnings("error")
def test_an_infinite_quantity_counts_as_a_blank(guilds):
    net = guilds(0)
    depth = np.where(net.traits["kind"] == "a", np.inf, 0)
    traits = with_useful_traits(with_traits(net, pd.DataFrame({"depth": depth}))).traits
    assert traits is None or not np.isinf(traits["depth"]).any()


def test_useless_traits_change_no_answer(guilds):
    # About one random column in a hundred passes for useful; none of these does.
    seen, _ = splits.hide_nodes(guilds(0, n=30), 0.1, np.random.default_rng(0))
    nets = with_traits(seen, None), with_traits(seen, useless_traits(30))
    pairs = np.argwhere(1 - np.eye(30))
    np.testing.assert_array_equal(*(dl.score(net, pairs) for net in nets))
    pd.testing.assert_frame_equal(*(dl.orient(net, seen.arcs[:5]) for net in nets))


def test_newcomers_beat_popularity_by_their_own_traits_alone(guilds, auc):
    whole, rng = guilds(0), np.random.default_rng(0)
    seen, _ = splits.hide_nodes(whole, 0.15, rng)
    is_new = seen.degree == 0
    pairs = np.argwhere(np.not_equal.outer(is_new, is_new))
    is_arc = whole.has_arc(pairs)

    def skill(scores):
        return auc(scores[is_arc], scores[~is_arc])

    popular = skill(seen.out_degree[pairs[:, 0]] + seen.in_degree[pairs[:, 1]])
    shuffled = with_traits(seen, seen.traits.sample(frac=1, random_state=rng))
    scores = dl.score(seen, pairs)
    assert skill(scores) > popular + 0.2
    assert skill(dl.score(shuffled, pairs)) < popular + 0.05
    assert 0.5 < scores.sum() / is_arc.sum() < 2


def test_a_wolf_in_the_serengeti_is_offered_the_popular_foods():
    web = dl.datasets.load("serengeti")
    net = dl.Network.from_positions([*web.labels, "wolf"], web.arcs)
    foods = dl.missing_links(net, top=10, targets=["wolf"])["source"]
    eaters = net.out_degree[net.positions(foods)]
    # The chance that a species eats a food is in proportion to the food's eaters.
    assert eaters.sum() > 0.75 * np.sort(net.out_degree)[-10:].sum()
