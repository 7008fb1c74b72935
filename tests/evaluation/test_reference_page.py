import re
from pathlib import Path

import joblib
import matplotlib.pyplot as plt

from dirlink_core.evaluation import estimates

PAGE = (Path(__file__).parents[2] / "book" / "evaluation.md").read_text("utf-8")


def test_the_examples_run_as_copied(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = "\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL))
    with plt.rc_context(), joblib.parallel_config(backend="threading"):
        exec(code, {})
    plt.close("all")
    assert "serengeti" in (tmp_path / "means.tex").read_text("utf-8")
    assert (tmp_path / "means.pdf").read_bytes().startswith(b"%PDF")


def test_the_sizes_of_the_samples_are_the_codes():
    for phrase in (
        f"{estimates.SAMPLE:,} non-arcs",
        f"{estimates.SMALL_SAMPLE:,} crossed pairs",
        f"top {estimates.RANKED_DEPTH} of each of {estimates.RANKED_SOURCES:,} sources",
        f"Above {estimates.MOST_SOURCES:,} sources",
        f"{estimates.SAMPLED_SOURCES:,} random ones",
    ):
        assert phrase in PAGE
