"""Scaling log odds until they can be taken at their word."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from .ensemble import Examples

PRIOR_SPREAD = 3  # of a factor, around zero; it matters only in a tiny network
DECIMALS = 4  # coarser than the optimiser's noise, which differs between processors


class Calibration(NamedTuple):
    """A factor for each term, and the log likelihood that they gain over zeros."""

    factors: np.ndarray
    gain: float


def calibrate(
    terms: np.ndarray, examples: Examples, least: list[float | None], repeats: float
) -> Calibration:
    """Find factors for some terms whose sum is to be the examples' log odds.

    This is a logistic regression on what the learner said of examples that it had
    not seen. Where there was nothing to learn, the factor comes out near zero.

    Args:
        terms: A row for each example, and a column for each term.
        examples: Their labels and offsets.
        least: The lowest that each factor may be, or None.
        repeats: How often the same arc is among the examples, on average.
    """
    signs = np.where(examples.labels, 1, -1)

    def loss_and_slope(factors: np.ndarray) -> tuple[float, np.ndarray]:
        margins = signs * (terms @ factors + examples.offsets)
        loss = np.logaddexp(0, -margins).sum() / repeats
        slope = -(signs * expit(-margins)) @ terms / repeats
        pull = factors / PRIOR_SPREAD**2
        return loss + pull @ factors / 2, slope + pull

    zeros, bounds = np.zeros(len(least)), [(low, None) for low in least]
    best = minimize(loss_and_slope, zeros + 1, jac=True, bounds=bounds, tol=1e-10)
    gain = loss_and_slope(zeros)[0] - best.fun
    return Calibration(best.x.round(DECIMALS), round(gain, DECIMALS))
