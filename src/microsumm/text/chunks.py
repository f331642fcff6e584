"""Work through many texts a chunk at a time, on all cores."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import polars as pl

from microsumm.progress import track

T = TypeVar("T")
CHUNK = 10_000


def in_chunks(work: Callable[[pl.Series], T], texts: pl.Series, label: str) -> list[T]:
    """Threads are enough, since polars and the language detector release the interpreter's lock."""
    if len(texts) <= CHUNK:
        return [work(texts)]
    chunks = [texts.slice(start, CHUNK) for start in range(0, len(texts), CHUNK)]
    pool = ThreadPoolExecutor(pl.thread_pool_size())
    try:
        return list(track(pool.map(work, chunks), label, len(chunks)))
    finally:
        pool.shutdown(cancel_futures=True)
