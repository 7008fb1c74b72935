import _thread
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import numba
import numpy as np
import pytest
import scipy.linalg  # noqa: F401
from threadpoolctl import threadpool_info, threadpool_limits

import dirlink_core as dl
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


def run_python(code, **environment):
    """Run code in a new process that imports the package under test."""
    environment["PYTHONPATH"] = str(Path(compute.__file__).parents[1])
    done = subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done


def test_other_peoples_functions_still_compile():
    made = {}
    exec("def double(x): return 2 * x", made)
    assert numba.njit(made["double"])(21) == 42


def test_kernels_run_where_no_folder_can_be_written():
    done = run_python(
        """
import logging, tempfile

def refuse(*args, **keywords):
    raise PermissionError

tempfile.TemporaryFile = refuse  # how numba tries a folder
logging.basicConfig(level="INFO")
import dirlink_core as dl
print(dl.Recursive().order(dl.Network.from_positions(["a", "b"], [(0, 1)])))
"""
    )
    assert done.stdout == "[1 0]\n"
    assert "NUMBA_CACHE_DIR" in done.stderr


def test_the_thread_count_follows_numba_and_the_quota():
    done = run_python(
        """
import numba
from dirlink_core import compute
compute._cpu_quota = lambda: 3
print(compute.thread_count())
for wanted in (1, 2, 8):
    numba.set_num_threads(wanted)
    print(compute.thread_count())
""",
        NUMBA_NUM_THREADS="8",
    )
    assert done.stdout.split() == ["3", "1", "2", "3"]


@pytest.mark.parametrize(
    ("texts", "cores"),
    [
        (["150000 100000\n"], 2),
        (["max 100000\n"], None),
        (["50000\n", "100000\n"], 1),
        (["-1\n", "100000\n"], None),
    ],
)
def test_a_containers_quota_is_read(tmp_path, monkeypatch, texts, cores):
    files = [tmp_path / str(k) for k in range(len(texts))]
    for file, text in zip(files, texts, strict=True):
        file.write_text(text)
    monkeypatch.setattr(compute, "QUOTA_FILES", [[tmp_path / "absent"], files])
    assert compute._cpu_quota.__wrapped__() == cores


@pytest.mark.parametrize("ending", [KeyboardInterrupt, ZeroDivisionError])
def test_running_work_stops_and_waiting_work_is_dropped(monkeypatch, ending):
    monkeypatch.setattr(compute, "thread_count", lambda: 2)
    begun, finished, both_running = [], [], threading.Barrier(2)

    def work(item):
        begun.append(item)
        if item < 2:
            both_running.wait()
        if item == 0:
            if ending is ZeroDivisionError:
                raise ending
            _thread.interrupt_main()
        for _ in range(3000):
            compute.check_interrupt()
            time.sleep(0.01)
        finished.append(item)

    with pytest.raises(ending):
        compute.in_threads(work, range(10))
    assert len(begun) <= 3 and not finished
    assert compute.in_threads(abs, [-1, -2]) == [1, 2]


def test_a_worker_stops_when_its_event_is_set():
    stop = threading.Event()
    with compute.one_thread(stop):
        compute.check_interrupt()
        stop.set()
        with pytest.raises(KeyboardInterrupt):
            compute.in_threads(abs, [1])


@compute.kernel
def wait_and_return_arrays(flags):
    flags[0] = 1
    while flags[1] == 0:
        flags[2 + np.random.randint(2)] += 1  # noqa: NPY002
    return np.zeros(1), np.zeros(2)


def test_an_interrupted_kernel_raises_keyboard_interrupt():
    wait_and_return_arrays(np.ones(4))
    flags = np.zeros(4)

    def interrupt():
        while not flags[0]:
            time.sleep(0.001)
        _thread.interrupt_main()
        flags[1] = 1

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        wait_and_return_arrays(flags)


@pytest.mark.parametrize(
    "method",
    [dl.BlockModel(2, 10**6), dl.Acyclic(10**6, 2), dl.PageRank(1 - 1e-12)],
    ids=lambda method: type(method).__name__,
)
def test_long_work_hears_an_interrupt(method):
    # A ring with a tail, round which PageRank's walk circles without settling.
    ring = [(k, (k + 1) % 2000) for k in range(2000)]
    net = dl.Network.from_positions(range(2001), [*ring, (2000, 0)])
    run = method.fit if hasattr(method, "fit") else method.order
    dl.BlockModel(1, 1).fit(net), dl.Acyclic(1).order(net)  # compile first
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        run(net)
