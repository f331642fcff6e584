import subprocess
import sys
from pathlib import Path

import pytest

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of public data beside the checkout. Tests that need it skip without it."""
    if not SHARED.is_dir():
        pytest.skip("needs ../shared")
    return SHARED


@pytest.fixture(scope="session")
def dutta(shared):
    return shared / "data" / "ensemble-summarization-intellisys-2018-dataset"


@pytest.fixture(scope="session")
def cli():
    """Run the command in a process of its own."""

    def run(*arguments, stdin=None):
        command = [sys.executable, "-m", "microsumm", *map(str, arguments)]
        return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8")

    return run
