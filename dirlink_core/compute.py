"""Compiled kernels, and the threads that run them."""

import logging
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from threading import Lock
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core import event

T = TypeVar("T")

# No fastmath, so that every processor gives the same numbers.
kernel: Any = numba.njit(cache=True, nogil=True, error_model="numpy")

_alone: ContextVar[bool] = ContextVar("alone", default=False)
_blas_limits: list[Any] = []
_blas_lock = Lock()


@contextmanager
def one_thread() -> Iterator[None]:
    """Start no threads in this block, because the caller is already one of several workers."""
    token = _alone.set(True)
    try:
        yield
    finally:
        _alone.reset(token)


def in_threads(function: Callable[[Any], T], items: Iterable) -> list[T]:
    """Map on as many threads as ``NUMBA_NUM_THREADS`` allows; the results keep their order."""
    items = list(items)
    threads = 1 if _alone.get() else min(numba.config.NUMBA_NUM_THREADS, len(items))  # type: ignore[attr-defined]
    if threads <= 1:
        return [function(item) for item in items]
    with ThreadPoolExecutor(threads, initializer=_alone.set, initargs=(True,)) as pool:
        return list(pool.map(function, items))


def in_blocks(
    function: Callable[[np.ndarray], np.ndarray], items: np.ndarray, size: int = 30_000
) -> np.ndarray:
    """Apply a function to an array a block at a time, in threads, and join the results."""
    return np.concatenate(
        in_threads(function, np.split(items, np.arange(size, len(items), size)))
    )


@contextmanager
def plain_blas() -> Iterator[None]:
    """Keep linear algebra on one thread, so that it neither competes with ours nor rounds differently."""
    # The limit is the whole process's, so limits are lifted last in, first out, whichever thread ends first.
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
    """Explain the pause on first use. Only the command line shows this level by default."""

    told = False

    def on_start(self, compiling: Any) -> None:
        if not self.told and compiling.data["dispatcher"].py_func.__module__.startswith(
            __package__
        ):
            self.told = True
            logging.getLogger("dirlink").info(
                "Compiling for first use; this takes a few seconds, once."
            )

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
