"""Synthetic events of up to a million posts, on one machine and on a local cluster.

`python -m benchmarks.scale TABLE ...` gives only some tables. With `--ten-million`, the default
method also runs on ten million posts.
"""

import json
import os
import pickle
import sys
import time
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from typing import Any, TypeVar

import polars as pl
from distributed import Client
from sklearn.feature_extraction.text import TfidfVectorizer

import microsumm
from benchmarks.harness import command, print_table
from benchmarks.synthetic import PLANTED_FIGURE, PLANTED_PLACE, PLANTED_POSTS, synthetic_files
from microsumm.distributed.cluster import DaskSteps, local_cluster
from microsumm.registry import BUILT_IN

T = TypeVar("T")
MILLION = 1_000_000
_PARTS = 10
_PERIODS, _POSTS_AN_HOUR = (190, 600, 1_900), 10


def _timed(work: Callable[[], T]) -> tuple[float, float, T]:
    """Seconds by the clock, CPU seconds of all threads and processes, and the result."""
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    result = work()
    return time.perf_counter() - wall, sum(os.times()[:4]) - cpu, result


def _events() -> Iterator[tuple[str, int, list[Any]]]:
    sizes = [(size, 1, newer) for newer in (False, True) for size in (MILLION // 10, MILLION)]
    for size, parts, newer in sizes + [(10 * MILLION, 20, False)] * ("--ten-million" in sys.argv):
        yield "newer" if newer else "usual", size, synthetic_files(size, parts, newer=newer)


def _summarized(*arguments: Any) -> tuple[float, float, float, dict[str, Any]]:
    wall, cpu, (_, peak, output) = _timed(
        lambda: command("summarize", *arguments, "--format", "json")
    )
    return wall, cpu, peak, json.loads(output)


def _planted(summary: dict[str, Any]) -> list[bool]:
    return [text in (post["text"] for post in summary["posts"]) for text in PLANTED_POSTS]


def _speed() -> Iterator[list[Any]]:
    for name, size, files in _events():
        wall, cpu, peak, summary = _summarized(*files)
        ratios = ["", ""]
        if size <= MILLION:
            texts = pl.read_csv(files)["text"].to_list()
            theirs = _timed(partial(TfidfVectorizer().fit_transform, texts))
            ratios = [f"{wall / theirs[0]:.2f}x", f"{cpu / theirs[1]:.2f}x"]
        figures = {(figure["label"], figure["current"]["value"]) for figure in summary["figures"]}
        costs = [f"{wall:.1f}", f"{cpu:.1f}", *ratios, f"{peak:,.0f}"]
        yield [name, f"{size:,}", *costs, *_planted(summary), PLANTED_FIGURE in figures]


def _order() -> Iterator[list[Any]]:
    """Whether the evacuation order is found by someone who asks about its place."""
    ways = [("--place", PLANTED_PLACE), ("--query", f"evacuation {PLANTED_PLACE}")]
    for name, size, files in _events():
        runs = [_summarized(*files, *way) for way in ways]
        yield [name, f"{size:,}", *(f"{_planted(r[3])[-1]}, {r[1]:.0f} CPU s" for r in runs)]


def _cluster() -> Iterator[list[Any]]:
    files, sent, wait = synthetic_files(MILLION, _PARTS), [], DaskSteps.wait

    def weighed(steps: DaskSteps, *arguments: Any) -> list[Any]:
        """Workers send nothing to each other, and nothing but these results to the client."""
        results = wait(steps, *arguments)
        sent.append(len(pickle.dumps(results)))
        return results

    plain, local = _summarized(*files), _summarized(*files, "--scheduler", "local")
    DaskSteps.wait = weighed
    with local_cluster() as cluster, Client(cluster) as client:
        microsumm.summarize(files, scheduler=client)
    DaskSteps.wait = wait
    share = sum(sent) / sum(file.stat().st_size for file in files)
    yield [
        *(f"{local[at] / plain[at]:.2f}x" for at in (0, 1)),
        local[3] == plain[3],
        f"{share:.2f}",
    ]


def _timeline() -> Iterator[list[Any]]:
    posts = pl.read_csv(synthetic_files(MILLION // 10))
    minutes = pl.int_range(pl.len()) * 60 // _POSTS_AN_HOUR
    posts = posts.with_columns(time=datetime(2026, 5, 1) + pl.duration(minutes=minutes))
    for periods in _PERIODS:
        own = posts.head(periods * _POSTS_AN_HOUR)
        wall, cpu, _ = _timed(partial(microsumm.summarize, own, every="1h"))
        yield [f"{periods:,}", f"{wall:.1f}", f"{cpu:.1f}", f"{1000 * cpu / periods:.0f}"]


def _methods() -> Iterator[list[Any]]:
    for method in BUILT_IN:
        small, large = (
            command("summarize", *synthetic_files(size), "--method", method)
            for size in (MILLION // 10, MILLION)
        )
        times = [f"{small[0]:.1f}", f"{large[0]:.1f}", f"{large[0] / small[0]:.1f}x"]
        yield [method, *times, f"{large[1]:,.0f}"]


_TABLES = {
    "speed": (
        _speed,
        "event; posts; s; CPU s; of TfidfVectorizer's time; of its CPU time; peak MiB; "
        "hotline; shelter; order; figure",
    ),
    "order": (_order, "event; posts; under its place; by a query"),
    "cluster": (_cluster, "of the plain time; of its CPU time; same output; sent, of the files"),
    "timeline": (_timeline, "periods; s; CPU s; CPU ms a period"),
    "methods": (_methods, "method; 100,000, s; 1,000,000, s; growth; peak MiB"),
}


def main() -> None:
    for name in [name for name in _TABLES if name in sys.argv] or _TABLES:
        rows, header = _TABLES[name]
        print_table(header.split("; "), rows())


if __name__ == "__main__":
    main()
