"""Saying how far a forecast looks."""

import numpy as np

from ..network import Network, counted
from .practice import MISSING_PER_ARC

SECONDS = {"days": 86_400, "hours": 3_600, "minutes": 60, "seconds": 1}


def horizon_of(net: Network) -> str:
    """How far a forecast looks: a number of new arcs, and how long they may take."""
    count = max(1, round(MISSING_PER_ARC * net.n_arcs))
    # The rate since the last time that is at least so many arcs ago.
    times = np.sort(net.first_times)
    start = times[-count - 1]
    if start == times[-1]:
        start = times[times < start][-1]
    span, share = times[-1] - start, count / np.sum(times > start)
    if isinstance(span, np.timedelta64):
        seconds = share * (span / np.timedelta64(1, "s"))
        unit = next(
            (name for name in SECONDS if seconds >= 2 * SECONDS[name]), "seconds"
        )
        length = f"{_rounded(seconds / SECONDS[unit])} {unit}"
    else:
        length = f"{_rounded(share * span)} units of time"
    return f"the next {counted(count, 'new arc')} (about {length} at the recent rate)"


def _rounded(number: float) -> str:
    """Two significant figures, written out in full."""
    return f"{float(f'{number:.2g}'):,.15g}"
