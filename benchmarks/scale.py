"""Synthetic events of up to a million posts, on one machine and on a local cluster.

`python -m benchmarks.scale --ten-million` also runs the default method on ten million posts.
"""

import json
import sys
import time
from collections.abc import Iterator
from typing import Any

import polars as pl
from distributed import Client
from sklearn.feature_extraction.text import TfidfVectorizer

import microsumm
from benchmarks.harness import command, print_table, seconds
from benchmarks.measured import peak_mebibytes
from benchmarks.synthetic import PLANTED_FIGURE, PLANTED_POSTS, synthetic_files
from microsumm.distributed.cluster import local_cluster
from microsumm.registry import BUILT_IN

MILLION = 1_000_000
_PARTS = 10


def _survivors(output: str) -> list[str]:
    summary = json.loads(output)
    posts = {post["text"] for post in summary["posts"]} & set(PLANTED_POSTS)
    figures = {(figure["label"], figure["current"]["value"]) for figure in summary["figures"]}
    return [f"{len(posts)} of {len(PLANTED_POSTS)}", "yes" if PLANTED_FIGURE in figures else "no"]


def _default(size: int, parts: int, *options: str) -> list[str]:
    files = synthetic_files(size, parts)
    took, peak, output = command("summarize", *files, "--format", "json", *options)
    vectorize = 0.0
    if size <= MILLION:
        texts = pl.read_csv(files)["text"].to_list()
        vectorize = seconds(lambda: TfidfVectorizer().fit_transform(texts), 1)
    return [
        f"{size:,} in {parts} files {' '.join(options)}" if parts > 1 else f"{size:,}",
        f"{took:.1f}",
        f"{took / vectorize:.1f}x ({vectorize:.1f} s)" if vectorize else "",
        "" if options else f"{peak:,.0f}",
        *_survivors(output),
    ]


def _defaults() -> Iterator[list[str]]:
    yield _default(MILLION // 10, 1)
    yield _default(MILLION, 1)
    yield _default(MILLION, _PARTS, "--scheduler", "local")
    if "--ten-million" in sys.argv:
        yield _default(10 * MILLION, 20)


def _worker_use(dask_worker: Any) -> tuple[float, float, float]:
    """CPU seconds, MiB sent, and peak MiB."""
    return time.process_time(), dask_worker.transfer_outgoing_bytes_total / 2**20, peak_mebibytes()


def _partition_costs() -> list[str]:
    files = synthetic_files(MILLION, _PARTS)
    with local_cluster() as cluster, Client(cluster) as client:
        took = seconds(lambda: microsumm.summarize(files, scheduler=client), 1)
        workers = client.run(_worker_use).values()
    totals = [
        sum(file.stat().st_size for file in files) / 2**20,
        *map(sum, zip(*workers, strict=True)),
    ]
    return [str(len(workers)), f"{took:.0f}", *(f"{total / _PARTS:.1f}" for total in totals)]


def _growth() -> Iterator[list[str]]:
    for method in BUILT_IN:
        small, large = (
            command("summarize", *synthetic_files(size), "--method", method)
            for size in (MILLION // 10, MILLION)
        )
        times = [f"{small[0]:.1f}", f"{large[0]:.1f}", f"{large[0] / small[0]:.1f}x"]
        yield [method, *times, f"{large[1]:,.0f}"]


def main() -> None:
    planted = ["planted posts", "planted figure"]
    print_table(["posts", "s", "of TfidfVectorizer's time", "peak MiB", *planted], _defaults())
    costs = ["file, MiB", "CPU, s", "sent, MiB", "memory, MiB"]
    print_table(["workers", "s", *(f"a partition: {cost}" for cost in costs)], [_partition_costs()])
    print_table(["method", "100,000, s", "1,000,000, s", "growth", "peak MiB"], _growth())


if __name__ == "__main__":
    main()
