"""Every command and snippet in the README.

Blocks marked ``python`` or ``pycon`` run as code or doctests, and each line of a
``sh``, ``bash`` or ``console`` block runs in a shell. Set-up lines, which would start
these tests again, are checked against the project instead.
"""

import doctest
import os
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import dirlink_core as dl

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text("utf-8")
BLOCKS = re.findall(r"^ *```(\w*)\n(.*?)^ *```", README, re.MULTILINE | re.DOTALL)
BIN = Path(sys.executable).parent
SET_UP = re.compile(
    r"(\.venv/bin/)?"
    r"(make|git clone|cd|source|\.|pip|python3? -m|jupyter\S*|pytest|ruff|mypy)( |$)"
)
COMMANDS = [
    line.removeprefix("$ ")
    for language, text in BLOCKS
    if language in ("sh", "bash", "console")
    for line in map(str.strip, text.replace("\\\n", " ").splitlines())
    if (
        line.startswith("$ ")
        if language == "console"
        else line and not line.startswith("#")
    )
]


@pytest.fixture
def readers_folder(tmp_path, monkeypatch):
    """A folder with web.csv, which the README takes for the reader's own file."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")
    Path(".venv").symlink_to(BIN.parent)
    dl.datasets.load("serengeti").to_pandas().to_csv(
        "web.csv", header=["prey", "predator"], index=False
    )


def test_every_block_says_what_it_is():
    assert COMMANDS and {language for language, _ in BLOCKS} <= {
        "sh",
        "bash",
        "console",
        "python",
        "pycon",
        "text",
    }


def test_python_snippets(readers_folder):
    names = {}
    for text in (text for language, text in BLOCKS if language in ("python", "pycon")):
        if text.startswith(">>>"):
            example = doctest.DocTestParser().get_doctest(
                text, names, "README.md", None, 0
            )
            runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
            assert runner.run(example, clear_globs=False).failed == 0
            names = example.globs
        else:
            exec(text, names)
    assert names, "the README shows no Python"


def test_commands(readers_folder):
    for command in (command for command in COMMANDS if not SET_UP.match(command)):
        result = subprocess.run(["bash", "-c", command], capture_output=True, text=True)
        assert result.returncode == 0 and "Traceback" not in result.stderr, (
            f"{command}\n{result.stderr}"
        )


def test_set_up_lines_name_things_that_exist():
    makefile = (ROOT / "Makefile").read_text("utf-8")
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"][
        "optional-dependencies"
    ]
    quoted = re.findall(r"`(make [^`]+)`", README)
    for command in (
        part.strip()
        for line in COMMANDS + quoted
        if SET_UP.match(line)
        for part in line.split("&&")
    ):
        program, *words = shlex.split(command.removeprefix(".venv/bin/"), comments=True)
        if program == "make":
            assert all(f"\n{word}:" in makefile for word in words if "=" not in word), (
                command
            )
        elif "pip" in (program, *words):
            assert all(
                (ROOT / word).is_file() for word in words if word.endswith(".txt")
            ), command
            assert set(
                re.findall(r"\w+", " ".join(re.findall(r"\[(.*?)\]", command)))
            ) <= set(extras), command
        elif program.startswith(("jupyter", "pytest", "ruff", "mypy")):
            # The same tool and options as in the Makefile, which runs this test.
            recipes = re.findall(rf"\$\(BIN\)/{program}\b.*", makefile)
            assert any(
                all(word in recipe for word in words if word[0] == "-")
                for recipe in recipes
            ), command


def test_links_and_pictures_exist():
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", README):
        assert (ROOT / target).exists(), target
