"""Compiled kernels, and the threads that run them.

Python hears Ctrl-C only between calls of compiled code, and only on its main thread.
So long work is a Python loop of short kernel calls, and ``in_threads`` passes an
interrupt on to its workers.
"""

import logging
import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, wraps
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event, Lock, Thread
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core import event
from numba.extending import register_jitable

T = TypeVar("T")

# On Windows, Ctrl-C cannot end a wait, so the main thread wakes this often (seconds).
LONGEST_WAIT = 0.2

# Where Linux gives a container's CPU quota and its period, in cgroups 2 and 1.
QUOTA_FILES = [
    ["/sys/fs/cgroup/cpu.max"],
    ["/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "/sys/fs/cgroup/cpu/cpu.cfs_period_us"],
]

# No fastmath, so that every processor gives the same numbers. A wrapper for callers
# in C would only add to the time that compiling takes.
_OPTIONS: dict[str, Any] = dict(nogil=True, error_model="numpy", no_cfunc_wrapper=True)

# A worker holds the event that tells it to stop. Anyone else holds None.
_stop: ContextVar[Event | None] = ContextVar("stop", default=None)
_blas_limits: list[Any] = []
_blas_lock = Lock()


def kernel(function: Callable) -> Any:
    """Compile a function with numba on first use, and keep the result on disk.

    A kernel releases the GIL, so threads run it side by side. It does no checking
    of its arguments: a position out of range reads or writes other memory.

    Args:
        function: A function in the part of Python that numba compiles.

    Returns:
        A function that Python and other kernels can call.
    """
    compiled: Any = numba.njit(function, **_OPTIONS)
    try:
        compiled.enable_caching()
        _notice.advice[compiled] = "once"
    except RuntimeError:  # numba found no folder that it may write to
        _notice.advice[compiled] = "each time until NUMBA_CACHE_DIR names a folder"

    @wraps(function)
    def call(*args: Any, **keywords: Any) -> Any:
        check_interrupt()
        try:
            return compiled(*args, **keywords)
        except SystemError as error:
            # numba garbles a Ctrl-C that it meets while it hands back an array.
            cause: BaseException | None = error
            while isinstance(cause, SystemError):
                cause = cause.__cause__
            if isinstance(cause, KeyboardInterrupt):
                raise cause from None
            raise

    # Other kernels call the compiled code directly.
    call._numba_type_ = numba.typeof(compiled)  # type: ignore[attr-defined]
    return call


def inner_kernel(function: Callable) -> Any:
    """Mark a function that only kernels call, which compiles sooner than a kernel.

    It is merged into its callers. Called from Python, it runs as plain Python.
    """
    return register_jitable(forceinline=True, **_OPTIONS)(function)


def check_interrupt() -> None:
    """On a worker thread, stop if the work has been interrupted or has failed.

    Every call of a kernel does this. A long loop that calls none should do it itself.
    """
    stop = _stop.get()
    if stop is not None and stop.is_set():
        raise KeyboardInterrupt


def is_worker() -> bool:
    """Whether the caller is inside ``in_threads`` or ``one_thread``."""
    return _stop.get() is not None


@contextmanager
def one_thread(stop: Event | None = None) -> Iterator[None]:
    """Start no threads in this block, since the caller is one of several workers.

    Args:
        stop: Once this is set, the block ends at its next ``check_interrupt``.
    """
    token = _stop.set(stop or _stop.get() or Event())
    try:
        yield
    finally:
        _stop.reset(token)


def thread_count() -> int:
    """The most threads to use: numba's setting, within any container's CPU quota."""
    if is_worker():
        return 1
    try:
        numba.threading_layer()
    except ValueError:
        # set_num_threads was never called, and asking would start numba's own pool.
        wanted = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]
    else:
        wanted = numba.get_num_threads()
    return min(wanted, _cpu_quota() or wanted)


@cache
def _cpu_quota() -> int | None:
    """The cores' worth of time that a container allows, if it sets a limit."""
    # joblib knows this too, but importing it would slow every short command.
    for files in QUOTA_FILES:
        with suppress(OSError, ValueError):  # no such file, or a quota of "max"
            text = " ".join(Path(file).read_text() for file in files)
            quota, period = map(int, text.split())
            if quota > 0:
                return math.ceil(quota / period)
    return None


def in_threads(function: Callable[[Any], T], items: Iterable) -> list[T]:
    """Apply a function to each item, on as many threads as are allowed.

    After an error or a Ctrl-C, the items that are waiting are dropped, and those
    that are running stop at their next ``check_interrupt``.

    Args:
        function: Takes one item. It starts no threads of its own.
        items: The pieces of work.

    Returns:
        The results, in the order of the items.

    Examples:
        >>> in_threads(abs, [-1, 2, -3])
        [1, 2, 3]
    """
    items = list(items)
    results: list[Any] = [None] * len(items)
    waiting = enumerate(items)  # shared, so each item goes to the first free thread

    def work() -> None:
        for place, item in waiting:
            check_interrupt()
            results[place] = function(item)

    n_threads = min(thread_count(), len(items))
    if n_threads > 1:
        _run_on_threads(work, n_threads)
    else:
        work()
    return results


def _run_on_threads(work: Callable[[], None], n_threads: int) -> None:
    """Call a function on each of several workers, and raise the first error."""
    # Not a ThreadPoolExecutor: a Ctrl-C can leave its locks held, and then it hangs.
    stop = Event()
    endings: SimpleQueue[BaseException | None] = SimpleQueue()

    def worker() -> None:
        _stop.set(stop)
        try:
            work()
        except BaseException as error:
            endings.put(error)
        else:
            endings.put(None)

    threads = [Thread(target=worker, daemon=True) for _ in range(n_threads)]
    try:
        for thread in threads:
            thread.start()
        for _ in threads:
            error = _next_in(endings)
            if error is not None:
                raise error
    finally:
        stop.set()
        for thread in filter(Thread.is_alive, threads):
            thread.join()


def _next_in(queue: SimpleQueue[T]) -> T:
    while True:
        with suppress(Empty):
            return queue.get(timeout=LONGEST_WAIT)


def in_blocks(
    function: Callable[[np.ndarray], np.ndarray], items: np.ndarray, size: int = 30_000
) -> np.ndarray:
    """Apply a function to an array a block at a time, in threads.

    Args:
        function: Takes some rows of the array, and returns an array.
        items: The array.
        size: The rows in a block.

    Returns:
        The blocks' results, joined in order.

    Examples:
        >>> in_blocks(np.square, np.arange(5), size=2)
        array([ 0,  1,  4,  9, 16])
    """
    blocks = np.split(items, range(size, len(items), size))
    return np.concatenate(in_threads(function, blocks))


@contextmanager
def plain_blas() -> Iterator[None]:
    """Keep linear algebra on one thread in this block.

    Its threads would compete with ours, and their number would change the rounding.
    """
    # The limit is the whole process's, so limits are lifted last in, first out,
    # whichever thread ends first.
    with _blas_lock:
        _blas_limits.append(_thread_pools().limit(limits=1))
    try:
        yield
    finally:
        with _blas_lock:
            _blas_limits.pop().restore_original_limits()


@cache
def _thread_pools() -> Any:
    import scipy.linalg  # noqa: F401  (its BLAS must be loaded to be found)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


class _CompileNotice(event.Listener):
    """Explains the pause on first use, at a level that only the command line shows."""

    def __init__(self) -> None:
        # numba reports on everybody's functions. Ours are the keys here.
        self.advice: dict[Any, str] = {}
        self.told = False

    def on_start(self, compiling: Any) -> None:
        advice = self.advice.get(compiling.data["dispatcher"])
        if advice and not self.told:
            self.told = True
            logging.getLogger("dirlink").info(
                f"Compiling for first use; this takes a few seconds, {advice}."
            )

    def on_end(self, compiling: Any) -> None:
        pass


_notice = _CompileNotice()
event.register("numba:compile", _notice)
