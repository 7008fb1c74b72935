"""Running jobs through joblib, on whichever backend the user has chosen."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from numbers import Integral
from typing import Any, TypeVar

from ..compute import one_thread
from ..progress import progress

T = TypeVar("T")

WATCH_SECONDS = 0.5  # how long a worker may outlive its parent
# The multiprocessing backend answers only when all its jobs are done. So that the bar
# moves, it is given this many for each worker at a time.
ROUND = 4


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
        return list(progress(results, len(jobs), unit))


def _results(function: Callable, jobs: list[tuple], n_jobs: int) -> Generator:
    """Yield the results in order, as they come."""
    from joblib import Parallel, delayed, effective_n_jobs
    from joblib.parallel import get_active_backend

    backend, _ = get_active_backend()
    # joblib kills its processes after an interrupt, but its threads must be told.
    stop = threading.Event()
    shared_stop = stop if getattr(backend, "uses_threads", False) else None
    calls = [delayed(_alone)(function, job, shared_stop) for job in jobs]
    # Only the processes that joblib starts itself run an initializer. A user's stays.
    options = {"initializer": backend.backend_kwargs.get("initializer", _follow_parent)}
    try:
        if backend.supports_return_generator:
            yield from Parallel(n_jobs, return_as="generator", **options)(calls)
        else:
            size = ROUND * effective_n_jobs(n_jobs)
            with Parallel(n_jobs, **options) as parallel:
                for start in range(0, len(calls), size):
                    yield from parallel(calls[start : start + size])
    finally:
        stop.set()


def _alone(function: Callable[..., T], job: tuple, stop: threading.Event | None) -> T:
    with one_thread(stop):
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
