import threading

import scipy.linalg  # noqa: F401
from threadpoolctl import threadpool_info, threadpool_limits

from dirlink_core import compute


def blas_threads():
    return {
        pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"
    }


def test_overlapping_limits_hold_until_the_last_ends():
    with threadpool_limits(2):
        before, first, second = (
            blas_threads(),
            compute.plain_blas(),
            compute.plain_blas(),
        )
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert blas_threads() == {1}
        second.__exit__(None, None, None)
        assert blas_threads() == before


def test_threads_start_no_threads_of_their_own():
    def is_inline(_):
        return set(compute.in_threads(lambda _: threading.get_ident(), range(4))) == {
            threading.get_ident()
        }

    assert all(compute.in_threads(is_inline, range(4)))
    with compute.one_thread():
        assert is_inline(None)
