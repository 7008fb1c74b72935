"""Choosing the traits that have something to do with the arcs."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import scipy.sparse as sp

from ..network import Network

MOST_TRAITS = 8  # the most relevant; each adds several features to every pair
SHUFFLES = 40
LEAST_RELEVANCE = 2.5  # standard deviations above the shuffles; luck rarely gets there
BINS = 4  # a quantity is tested by its quartiles
ENOUGH_ARCS = 50_000  # for the test; a larger network is sampled
FARTHEST = 4  # standard deviations, so that one wild value does not set the scale
ID_HEADING = re.compile(r"(.*[\s_.])?(id|index)", re.IGNORECASE)


def with_useful_traits(net: Network) -> Network:
    """The network with only the traits that beat shuffled copies of themselves.

    A useless trait is dropped whole, so it changes no answer. The rest come most
    relevant first, with each quantity standardised.
    """
    if net.traits is None:
        return net
    arcs, nodes = _sample(net)
    relevant = []
    for _, column in net.traits.items():
        column = column.mask(column.isin([-np.inf, np.inf]))
        if column.nunique() > 1 and not _names_nodes(column):
            relevance = _relevance(arcs, _groups(column.iloc[nodes]))
            if relevance > LEAST_RELEVANCE:
                relevant.append((relevance, column))
    if not relevant:
        return replace(net, traits=None)
    relevant.sort(key=lambda entry: -entry[0])
    columns = [_standardised(column) for _, column in relevant[:MOST_TRAITS]]
    return replace(net, traits=pd.concat(columns, axis=1))


def is_category(column: pd.Series) -> bool:
    """Whether a trait is a category, and not a quantity."""
    return isinstance(column.dtype, pd.CategoricalDtype)


def codes_of(column: pd.Series) -> np.ndarray:
    """A number from zero up for each category. The blanks share one of their own."""
    return pd.factorize(column, use_na_sentinel=False)[0]


def membership(codes: np.ndarray) -> sp.csr_array:
    """A matrix of nodes by categories, with a one where a node belongs."""
    return sp.csr_array((np.ones(len(codes)), codes, np.arange(len(codes) + 1)))


def _names_nodes(column: pd.Series) -> bool:
    """Names and serial numbers say nothing of a new node, however they were dealt."""
    known = column.dropna()
    if not known.is_unique:
        return False
    if is_category(column) or ID_HEADING.fullmatch(str(column.name)):
        return True
    return bool((known % 1 == 0).all() and np.ptp(known) == len(known) - 1)


def _sample(net: Network) -> tuple[sp.csr_array, np.ndarray]:
    """Lists of successors and of predecessors, as rows; and the nodes in them."""
    both = sp.vstack([net.adjacency, net.adjacency.T], format="csr")
    if net.n_arcs > ENOUGH_ARCS:
        chosen = np.random.default_rng(0).random(both.shape[0])
        both = both[chosen < ENOUGH_ARCS / net.n_arcs]
    listings = both.sum(axis=0)
    nodes = np.flatnonzero(listings)
    # A hub is in many lists, and would otherwise decide the test alone.
    return both[:, nodes] @ sp.diags_array(listings[nodes] ** -0.5), nodes


def _groups(column: pd.Series) -> np.ndarray:
    if is_category(column):
        return codes_of(column)
    return codes_of(np.ceil(BINS * column.rank(pct=True)))


def _relevance(lists: sp.csr_array, groups: np.ndarray) -> float:
    """A permutation test: do a node's neighbours come from the same few groups?"""
    per_list = 1 / np.maximum(lists.sum(axis=1), 1)
    per_group = np.bincount(groups) ** -0.5

    def concentration(groups: np.ndarray) -> float:
        counts = lists @ membership(groups)
        return per_list @ (counts.power(2) @ per_group)

    rng = np.random.default_rng(0)
    by_chance = [concentration(rng.permutation(groups)) for _ in range(SHUFFLES)]
    excess = concentration(groups) - np.mean(by_chance)
    return excess / (np.std(by_chance) + 1e-9)


def _standardised(column: pd.Series) -> pd.Series:
    """A quantity with mean 0 and variance 1, after a logarithm if it is skewed."""
    if is_category(column):
        return column
    if column.min() >= 0:
        logarithm = np.log(column.clip(lower=column[column > 0].min() / 2))
        if abs(logarithm.skew()) < abs(column.skew()) / 2:
            column = logarithm
    return ((column - column.mean()) / column.std()).clip(-FARTHEST, FARTHEST)
