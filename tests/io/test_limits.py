"""Input past a limit is refused, within a cap on memory."""

import gzip
import subprocess
import sys

import openpyxl
import pytest

SCRIPT = """
import resource, sys
from dirlink_core.io import ReadError, parse
for path in sys.argv[1:]:
    try:
        print(parse(path))
    except ReadError as error:
        print(error)
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the peak is in Linux's units")
def test_limits(tmp_path):
    endless = gzip.compress(b"a" * 2**24) * 256  # 4 GiB
    cases = {
        "line.gz": (endless, "a line is past the limit"),
        "late.gz": (
            gzip.compress(b"1 2\n" * 10**5) + endless,
            "a line is past the limit",
        ),
        "commas.csv": (b"," * 100_000, "past the limit"),
        "commas_and_break.csv": (b"a,b" + b"," * 100_000 + b"\n", "past the limit"),
        "late.csv": (b"a,b\n" * 50_000 + b"," * 10_000 + b"\n", "past the limit"),
        "deep.gml": (b"graph [" + b" x [" * 10**5 + b"]" * 10**5, "nested"),
        "deep.json": (b"[" * 10**5, "damaged"),
        "many.mtx": (
            b"%%MatrixMarket matrix coordinate real general\n1999999999 1999999999 0\n",
            "past the limit",
        ),
        "formulas.xlsx": (b"", "formulas have no saved values"),
    }
    for name, (content, _) in cases.items():
        (tmp_path / name).write_bytes(content)
    book = openpyxl.Workbook()
    for row in (["from", "to"], ["a", "b"], ["=B2", "c"]):
        book.active.append(row)
    book.save(tmp_path / "formulas.xlsx")

    command = [sys.executable, "-c", SCRIPT, *cases]
    run = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, check=True
    )
    *messages, peak = run.stdout.splitlines()
    for message, (_, cause) in zip(messages, cases.values(), strict=True):
        assert cause in message
    assert int(peak) < 2**20  # KiB
