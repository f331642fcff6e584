"""Timing, data and tables for every benchmark."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

DATA = Path(os.environ.get("MICROSUMM_DATA", Path(__file__).parents[2] / "shared" / "data"))
DUTTA = DATA / "ensemble-summarization-intellisys-2018-dataset"
DUTTA_LENGTHS = {"sandyhook": 37, "uflood": 34, "hagupit": 41, "hblast": 33}


def dutta_file(event: str) -> Path:
    return DUTTA / "input_datasets" / f"{event}_input_data.txt"


def dutta_posts(event: str) -> list[str]:
    return [line for line in dutta_file(event).read_text("utf-8").split("\n") if line.strip()]


def seconds(work: Callable[[], Any], repeats: int = 3) -> float:
    """The best of a few runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def command(*arguments: Any) -> tuple[float, float, str]:
    """Seconds, peak MiB and the output of one whole `microsumm` command."""
    start = time.perf_counter()
    line = [sys.executable, "-m", "benchmarks.measured", *map(str, arguments)]
    result = subprocess.run(line, capture_output=True, encoding="utf-8")
    if result.returncode:
        raise RuntimeError(result.stderr)
    return time.perf_counter() - start, float(result.stderr.split()[-1]), result.stdout


def run_named(*tasks: Callable[[], None], default: str) -> None:
    """Those that the command line names."""
    by_name = {task.__name__.replace("_", "-"): task for task in tasks}
    for name in sys.argv[1:] or [default]:
        by_name[name]()


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Markdown, a row at a time as they are measured."""
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
