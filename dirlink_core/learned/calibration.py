"""Scaling log odds until they can be taken at their word."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from .ensemble import Examples

DECIMALS = 4  # coarser than the optimiser's noise, which differs between processors


def calibrate(
    terms: np.ndarray, examples: Examples, least: list[float | None], repeats: float
) -> np.ndarray:
    """Factors for some terms whose sum is to be the examples' log odds.

    This is a logistic regression on what the learner said of examples that it had
    not seen. Each factor has a standard normal prior around one, which answers for
    a tiny network. Where there was nothing to learn, the factor comes out near zero.

    Args:
        terms: A row for each example, and a column for each term.
        examples: Their labels and offsets.
        least: The lowest that each factor may be, or None.
        repeats: How often the same arc is among the examples, on average.

    Returns:
        A factor for each term.
    """
    signs = np.where(examples.labels, 1, -1)

    def loss_and_slope(factors: np.ndarray) -> tuple[float, np.ndarray]:
        margins = signs * (terms @ factors + examples.offsets)
        loss = np.logaddexp(0, -margins).sum() / repeats
        slope = -(signs * expit(-margins)) @ terms / repeats
        from_prior = factors - 1
        return loss + from_prior @ from_prior / 2, slope + from_prior

    start, bounds = np.ones(len(least)), [(low, None) for low in least]
    best = minimize(loss_and_slope, start, jac=True, bounds=bounds, tol=1e-10)
    return best.x.round(DECIMALS)
