"""Student's interval for a mean, which every table and figure uses."""

from typing import Any

from scipy.special import stdtrit

CONFIDENCE = 0.95


def margin(std: Any, count: Any) -> Any:
    r"""Half the width of Student's 95% interval for a mean.

    .. math:: t_{0.975,\, n - 1} \; s / \sqrt{n}

    Args:
        std: The sample standard deviation, as a number, an array or a Series.
        count: How many values the mean has, likewise.

    Returns:
        What to add to the mean and take from it. A single value gives NaN.

    Examples:
        >>> from dirlink_core.evaluation.intervals import margin
        >>> print(margin(std=0.02, count=10).round(4))
        0.0143
    """
    quantile = stdtrit(count - 1, (1 + CONFIDENCE) / 2)
    return std / count**0.5 * quantile
