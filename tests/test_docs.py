"""The examples in the docs run as written, and their links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
from itertools import groupby
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SAMPLE = Path("src/microsumm/data/invented-flood.csv")


def scripts(page):
    """Neighbouring blocks of one language, as one script."""
    blocks = re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    return [
        (language, "\n".join(code for _, code in run))
        for language, run in groupby(blocks, key=lambda block: block[0])
    ]


@pytest.mark.parametrize("page", list(filter(scripts, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    shutil.copy(ROOT / SAMPLE, tmp_path / "posts.csv")
    (tmp_path / SAMPLE).parent.mkdir(parents=True)
    shutil.copy(ROOT / SAMPLE, tmp_path / SAMPLE)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for language, code in scripts(page):
        (tmp_path / "example").write_text(code, "utf-8")
        runner = ["bash", "-eo", "pipefail"] if language == "sh" else [sys.executable]
        result = subprocess.run(
            [*runner, "example"], cwd=tmp_path, env=environment, capture_output=True, timeout=300
        )
        assert result.returncode == 0, f"{code}\n{result.stderr.decode()}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_page_and_a_heading(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / (target or page.name)
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8").lower(), re.M)
            assert anchor in {re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings}
