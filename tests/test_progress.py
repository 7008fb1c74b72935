import io
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from dirlink_core import compute
from dirlink_core import progress as bars
from dirlink_core.progress import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def watch(monkeypatch):
    """Puts a screen in the place of stderr, and returns it."""

    def install(screen, delay=0.02):
        monkeypatch.setattr(sys, "stderr", screen)
        monkeypatch.setattr(bars, "DELAY", delay)
        monkeypatch.setattr(bars, "REDRAW", 0.01)
        return screen

    return install


def wait_for(text, screen):
    for _ in range(1000):
        if text in screen.getvalue():
            return
        time.sleep(0.01)
    pytest.fail(f"{text} was never drawn")


def dawdle():
    return [time.sleep(0.1) for _ in progress(range(3), unit="inner")]


def test_one_bar_is_drawn_during_each_step_and_then_wiped(watch):
    screen = watch(Terminal())
    for step in progress(range(2), unit="outer"):
        wait_for(f"{step}/2", screen)
        dawdle()
    drawn = screen.getvalue()
    assert "outer" in drawn and "inner" not in drawn and "\n" not in drawn
    assert drawn.rstrip("\r").split("\r")[-1].isspace()


def test_an_error_frees_the_bar(watch):
    screen = watch(Terminal())
    with pytest.raises(ZeroDivisionError):
        for step in progress(range(2)):
            print(1 / step)
    for _ in progress(range(1), unit="again"):
        wait_for("again", screen)


def test_quick_work_draws_nothing(watch):
    screen = watch(Terminal(), delay=60)
    assert len(dawdle()) == 3 and not screen.getvalue()


def test_workers_draw_nothing(watch):
    screen = watch(Terminal())
    with compute.one_thread():
        assert len(dawdle()) == 3 and not screen.getvalue()


def test_a_file_or_a_closed_stderr_gets_nothing(watch):
    screen = watch(io.StringIO())
    assert len(dawdle()) == 3 and not screen.getvalue()
    watch(None)
    assert len(dawdle()) == 3


SLOW_CELL = """
import time
from dirlink_core import progress
progress.DELAY = 0.1
print("before")
for _ in progress.progress(range(3), unit="split"):
    time.sleep(0.5)
print("after")
"""


@pytest.mark.parametrize("watched", [True, False])
def test_a_notebook_keeps_no_bar_and_passes_nbval(tmp_path, monkeypatch, watched):
    pytest.importorskip("nbval")
    import nbformat
    from nbclient import NotebookClient

    updates = []

    class Client(NotebookClient):
        def process_message(self, message, *where):
            if message["msg_type"] == "update_display_data":
                updates.append(message["content"]["data"].get("text/plain", ""))
            return super().process_message(message, *where)

    def allow_typing(notebook):
        client.kc.allow_stdin = watched  # as JupyterLab does

    package = str(Path(compute.__file__).parents[1])
    monkeypatch.setenv("PYTHONPATH", package, prepend=os.pathsep)
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(SLOW_CELL)])
    client = Client(notebook, on_notebook_start=allow_typing)
    client.execute()
    assert any("2/3" in line for line in updates) == watched
    outputs = notebook.cells[0].outputs
    assert "".join(out.get("text", "") for out in outputs) == "before\nafter\n"
    assert [out.data for out in outputs if "data" in out] == ([{}] if watched else [])

    if watched:
        nbformat.write(notebook, tmp_path / "slow.ipynb")
        nbval = [sys.executable, "-m", "pytest", "--nbval", "slow.ipynb"]
        done = subprocess.run(nbval, cwd=tmp_path, capture_output=True, text=True)
        assert "1 passed" in done.stdout, done.stdout
