"""The command as a process: its start, its streams, and its ways of being stopped."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import psutil
import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX system")

DIRLINK = str(Path(sys.executable).with_name("dirlink"))
EVALUATE = "evaluate celegans --methods block_model --repeats 9999 --n-jobs 2 -o t.csv"
REPRODUCE = "reproduce --network celegans --repeats 9999 --n-jobs 2"
PATIENCE = 60  # seconds, so that a fault fails the test instead of hanging it


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def shell(line, stdin=None):
    command = ["sh", "-c", f'"$0" {line}', DIRLINK]
    return subprocess.run(command, input=stdin, capture_output=True, text=True)


@contextmanager
def started(line):
    """The running command, in a process group of its own that ends with the block."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [DIRLINK, *line.split()]
    # If the tests run in a shell's background, the command would inherit deafness.
    hear_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, start_new_session=True, preexec_fn=hear_ctrl_c, **pipes
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def workers(process):
    children = psutil.Process(process.pid).children()
    return [child for child in children if "LokyProcess" in str(child.cmdline())]


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("line", "text"),
    [("--help", "95% intervals"), ("rank --help", "--alpha"), ("--version", "dirlink")],
)
def test_help_loads_no_heavy_library(line, text):
    command = [sys.executable, "-X", "importtime", DIRLINK, *line.split()]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0 and text in result.stdout
    assert "numpy" not in result.stderr


def test_pairs_may_come_through_a_pipe():
    line = "score celegans --method bifan --pairs /dev/stdin"
    result = shell(line, stdin="target,source\n2,1\n")
    assert result.stdout.startswith("source,target,score\n1,2,")


def test_a_closed_pipe_ends_quietly():
    with started("missing celegans --method bifan --top all") as process:
        assert process.stdout.readline() == "source,target,score\n"
        process.stdout.close()
        for line in process.stderr:
            assert line.startswith(("celegans:", "Compiling"))
        assert process.wait() == 141


@pytest.mark.parametrize("redirection", ["2>&-", "<&- 2>&-", "2>/dev/full"])
def test_without_stderr_the_table_stands_alone(redirection):
    line = "evaluate serengeti --methods bifan --repeats 2 --n-jobs 2 --raw"
    result = shell(f"{line} {redirection}")
    assert result.returncode == 0
    first_cells = [row.split(",")[0] for row in result.stdout.splitlines()]
    assert first_cells == ["method", "bifan", "bifan"]


def test_without_stderr_an_error_shows_in_the_status_alone():
    result = shell("rank absent.csv 2>&-")
    assert (result.returncode, result.stdout) == (2, "")


def test_without_stdout_the_table_needs_a_file():
    result = shell("rank serengeti >&-")
    assert result.returncode == 2
    assert result.stderr.startswith("dirlink: Standard output is closed")
    assert shell("rank serengeti -o ranks.csv >&- 2>&-").returncode == 0
    assert len(Path("ranks.csv").read_text().splitlines()) == 1 + 161


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_gets_one_sentence():
    result = shell("describe serengeti >/dev/full")
    assert result.returncode == 2
    assert result.stderr.endswith("No space left on device\n")
    assert "Exception" not in result.stderr


@pytest.mark.parametrize("line", [EVALUATE, REPRODUCE], ids=["evaluate", "reproduce"])
@pytest.mark.parametrize("delay", [0, 3], ids=["as the workers start", "at work"])
def test_ctrl_c_ends_quietly_and_leaves_no_draft(line, delay):
    with started(line) as process:
        wait_until(lambda: workers(process))
        time.sleep(delay)
        os.killpg(process.pid, signal.SIGINT)  # A terminal signals the workers too.
        out, err = process.communicate(timeout=PATIENCE)
    assert (process.returncode, out) == (130, "")
    assert all(note.startswith(("celegans:", "Compiling")) for note in err.splitlines())
    files = [path for path in Path().rglob("*") if path.name != "results"]
    assert all(path.match("results/paper*.csv") for path in files)


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_a_killed_reproduce(how):
    with started(REPRODUCE) as process:
        wait_until(lambda: len(workers(process)) == 2)
        time.sleep(3)
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(how)
        assert process.wait() == -how
        wait_until(lambda: all(map(has_ended, children)))
