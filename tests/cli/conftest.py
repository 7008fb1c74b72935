from pathlib import Path
from typing import NamedTuple

import pytest

from dirlink_core.cli import main

WEB = """\
predator,prey
hare,grass
vole,grass
hare,clover
fox,hare
fox,vole
owl,vole
"""


class Outcome(NamedTuple):
    status: int
    out: str
    notes: list[str]


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs a command in this process, in a new folder that holds web.csv."""
    monkeypatch.chdir(tmp_path)
    Path("web.csv").write_text(WEB)

    def run(command):
        capsys.readouterr()
        try:
            status = main(command.split() if isinstance(command, str) else command)
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        notes = [line for line in err.splitlines() if not line.startswith("Compiling")]
        return Outcome(status, out, notes)

    return run
