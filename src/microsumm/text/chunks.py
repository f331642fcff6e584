"""Work on all cores. Threads are enough, since polars and the language detector release the
interpreter's lock."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import polars as pl

from microsumm.progress import track

S = TypeVar("S")
T = TypeVar("T")
CHUNK = 20_000
_NAME = "microsumm-chunks"
# Each holds its work in memory, and one reader cannot keep more of them busy.
_MOST_THREADS = 8


def thread_count() -> int:
    return min(pl.thread_pool_size(), _MOST_THREADS)


@contextmanager
def threads() -> Iterator[ThreadPoolExecutor]:
    pool = ThreadPoolExecutor(thread_count(), _NAME)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def in_threads(work: Callable[[S], T], items: Sequence[S], label: str) -> list[T]:
    if len(items) < 2 or threading.current_thread().name.startswith(_NAME):
        return list(map(work, items))
    with threads() as pool:
        return list(track(pool.map(work, items), label, len(items)))


def in_chunks(work: Callable[[pl.Series], T], texts: pl.Series, label: str) -> list[T]:
    chunks = [texts.slice(start, CHUNK) for start in range(0, len(texts), CHUNK)]
    return in_threads(work, chunks or [texts], label)
