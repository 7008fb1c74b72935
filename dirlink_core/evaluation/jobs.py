"""Running jobs through joblib, on whichever backend the user has chosen."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import closing
from numbers import Integral
from typing import Any, TypeVar

from tqdm import tqdm

from ..compute import one_thread

T = TypeVar("T")

WATCH_SECONDS = 0.5  # how long a worker may outlive its parent
ROUND = 4  # jobs for each worker between two steps of the bar, if results cannot stream


def in_workers(
    function: Callable[..., T],
    jobs: Iterable[tuple],
    n_jobs: int = -1,
    unit: str = "split",
) -> list[T]:
    """Call a function on each tuple of arguments, with a progress bar.

    Args:
        function: What to call. Each call keeps to one thread.
        jobs: The arguments of each call.
        n_jobs: Workers, as in joblib; -1 uses every core.
        unit: What the bar calls a job.

    Returns:
        The results, in the order of the jobs.

    Examples:
        >>> from dirlink_core.evaluation.jobs import in_workers
        >>> in_workers(pow, [(2, 3), (3, 2)], n_jobs=1)
        [8, 9]
    """
    if n_jobs == 0 or not isinstance(n_jobs, Integral | None):
        raise ValueError(
            f"n_jobs cannot be {n_jobs!r}; give a number of workers, "
            "or -1 for one on each core."
        )
    jobs = list(jobs)
    if len(jobs) == 1 and n_jobs != 1:
        # A lone job is quicker here, where it can use the cores for its threads.
        return [function(*jobs[0])]
    with closing(_results(function, jobs, n_jobs)) as results:
        return list(
            tqdm(results, total=len(jobs), unit=unit, leave=False, disable=None)
        )


def _results(function: Callable, jobs: list[tuple], n_jobs: int) -> Any:
    """Yield the results as they come, so that the bar is drawn by this thread."""
    from joblib import Parallel, delayed, effective_n_jobs
    from joblib.parallel import get_active_backend

    calls = [delayed(_alone)(function, job) for job in jobs]
    backend, _ = get_active_backend()
    # Only the processes that joblib starts itself run an initializer. A user's stays.
    initializer = backend.backend_kwargs.get("initializer", _follow_parent)
    if backend.supports_return_generator:
        yield from Parallel(n_jobs, return_as="generator", initializer=initializer)(
            calls
        )
        return
    # The multiprocessing backend answers only when all is done, so it works in rounds.
    size = ROUND * effective_n_jobs(n_jobs)
    with Parallel(n_jobs, initializer=initializer) as parallel:
        for start in range(0, len(calls), size):
            yield from parallel(calls[start : start + size])


def _alone(function: Callable[..., T], job: tuple) -> T:
    with one_thread():
        return function(*job)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, which stops its workers, and end if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent: Any = multiprocessing.parent_process()
    if parent.sentinel is None:
        # loky gives no sentinel on Unix, where an orphan gets a new parent.
        while os.getppid() == parent.pid:
            time.sleep(WATCH_SECONDS)
    else:
        parent.join()
    os._exit(1)
