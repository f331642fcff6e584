"""Reading files, beside twarc-csv and pandas: python -m benchmarks.reading"""

import json
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import polars as pl

from benchmarks.harness import DATA, command, print_table
from benchmarks.synthetic import synthetic_event
from microsumm.read.options import ReadOptions
from microsumm.read.sources import read_posts

POSTS = 500_000
PAGES = 30
_TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"


def _write_pages(path: Path, count: int, *, as_array: bool = False) -> Path:
    """One real page of 100 posts, again and again with other ids."""
    page = json.loads((DATA / "formats" / "x-v2" / "brexit.jsonl").read_bytes())
    with path.open("w", encoding="utf-8") as file:
        for number in range(count):
            for post in page["data"]:
                post["id"] = str(int(post["id"]) + 1)
            before = ("," if number else "[") if as_array else ""
            file.write(f"{before}{json.dumps(page)}\n")
        file.write("]" * as_array)
    return path


def _twarc_csv(path: Path) -> None:
    from twarc_csv import CSVConverter

    # twarc-csv still uses the name that pandas 3 dropped.
    pd.DataFrame.applymap = pd.DataFrame.map
    with (
        path.open(encoding="utf-8") as pages,
        tempfile.TemporaryFile("w+", encoding="utf-8") as output,
    ):
        CSVConverter(pages, output, hide_progress=True).process()


def _seconds(work: Callable[[], Any], repeats: int) -> tuple[float, float]:
    """The best wall time, and the best CPU time of all threads."""
    runs = []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        runs.append((time.perf_counter() - wall, time.process_time() - cpu))
    return min(wall for wall, _ in runs), min(cpu for _, cpu in runs)


def _compared(
    label: str, path: Path, name: str, peer: Callable[[Path], Any], repeats: int = 3
) -> list[str]:
    ours = _seconds(lambda: read_posts(path, ReadOptions()), 3)
    theirs = _seconds(lambda: peer(path), repeats)
    ratios = (f"{other / own:.1f}x" for own, other in zip(ours, theirs, strict=True))
    return [label, _mebibytes(path), f"{ours[0]:.2f}", name, f"{theirs[0]:.2f}", *ratios]


def _mebibytes(path: Path) -> str:
    return f"{path.stat().st_size / 2**20:.0f}"


def _speeds(folder: Path) -> Iterator[list[str]]:
    event, csv, lines = synthetic_event(POSTS), folder / "posts.csv", folder / "posts.jsonl"
    event = event.with_columns(event["time"].dt.strftime(_TIME_FORMAT))
    event.write_csv(csv)
    event.write_ndjson(lines)
    yield _compared(f"CSV, {POSTS:,} posts", csv, "pandas, times left as text", pd.read_csv)
    with_times = partial(pd.read_csv, parse_dates=["time"])
    yield _compared("The same", csv, "pandas, times parsed as here", with_times)
    wide = event.head(POSTS // 5).with_columns(
        pl.col("text").str.head(length).alias(f"field {length}") for length in range(1, 41)
    )
    wide.write_csv(folder / "wide.csv")
    yield _compared(
        f"CSV, {len(wide):,} posts and 40 other columns", folder / "wide.csv", "pandas", pd.read_csv
    )
    yield _compared(
        f"JSON Lines, {POSTS:,} posts",
        lines,
        "pandas",
        lambda path: pd.read_json(path, lines=True),
        2,
    )
    pages = _write_pages(folder / "pages.jsonl", PAGES)
    yield _compared(f"X v2 pages, {PAGES * 100:,} posts", pages, "twarc-csv", _twarc_csv, 1)


def _memory(folder: Path) -> Iterator[list[str]]:
    files = {f"CSV, {POSTS:,} posts": folder / "posts.csv"}
    for count in (100, 500):
        files[f"X v2 pages, {count * 100:,} posts"] = _write_pages(folder / f"{count}.jsonl", count)
    files["The same as one JSON array"] = _write_pages(folder / "array.json", 500, as_array=True)
    for label, path in files.items():
        seconds, peak, _ = command("inspect", path)
        yield [label, _mebibytes(path), f"{seconds:.1f}", f"{peak:.0f}"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        header = ["File", "MiB", "microsumm, s", "Peer", "Peer, s", "Faster", "Faster in CPU time"]
        print_table(header, _speeds(Path(folder)))
        print_table(["microsumm inspect", "MiB", "Seconds", "Peak MiB"], _memory(Path(folder)))


if __name__ == "__main__":
    main()
