import os
import signal
import subprocess
import sys
import threading
import time

import joblib
import pytest

from dirlink_core.compute import check_interrupt
from dirlink_core.evaluation.jobs import in_workers

BACKENDS = ["loky", "threading", "multiprocessing"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs Unix signals")

# Two workers each say that they have begun, and then sleep far longer than any test.
SLEEPERS = """
import os, sys, time
import joblib
from dirlink_core.evaluation.jobs import in_workers

def sleep():
    os.write(1, b"begun\\n")
    time.sleep(600)

try:
    with joblib.parallel_config(backend=sys.argv[1]):
        in_workers(sleep, [()] * 6, n_jobs=2)
except KeyboardInterrupt:
    sys.exit(130)
"""


@pytest.fixture
def sleepers(backend):
    with subprocess.Popen(
        [sys.executable, "-c", SLEEPERS, backend],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        # A shell's background job would otherwise pass on its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        assert [process.stdout.readline() for _ in range(2)] == [b"begun\n"] * 2
        yield process
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)


@pytest.mark.parametrize("backend", BACKENDS)
def test_every_backend_answers_in_order(backend):
    jobs = [(base, 2) for base in range(21)]
    with joblib.parallel_config(backend=backend):
        assert in_workers(pow, jobs, n_jobs=2) == [base**2 for base in range(21)]


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_jobs_error_reaches_the_caller(backend):
    with joblib.parallel_config(backend=backend), pytest.raises(ValueError, match="x"):
        in_workers(int, [("1",), ("x",)], n_jobs=2)


@posix_only
@pytest.mark.parametrize("backend", BACKENDS)
def test_ctrl_c_does_not_wait_for_the_jobs(sleepers):
    os.killpg(sleepers.pid, signal.SIGINT)  # a terminal signals the workers too
    output, errors = sleepers.communicate(timeout=60)
    assert output == b""
    assert b"Traceback" not in errors  # loky itself may warn of a lock as it exits
    assert sleepers.returncode == 130


@posix_only
@pytest.mark.parametrize("backend", ["loky", "multiprocessing"])
def test_workers_end_when_their_parent_is_killed(sleepers):
    sleepers.kill()
    # The workers share the pipe, so it closes only when they have all ended.
    output, _ = sleepers.communicate(timeout=60)
    assert output == b""


def test_threads_stop_after_another_job_has_failed():
    begun, stopped = threading.Event(), threading.Event()

    def job(fails):
        if fails:
            begun.wait(60)
            raise ValueError("failed")
        begun.set()
        try:
            for _ in range(6000):
                time.sleep(0.01)
                check_interrupt()
        except KeyboardInterrupt:
            stopped.set()

    with joblib.parallel_config(backend="threading"), pytest.raises(ValueError):
        in_workers(job, [(True,), (False,)], n_jobs=2)
    assert stopped.wait(60)
