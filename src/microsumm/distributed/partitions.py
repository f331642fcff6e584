"""A machine's share of the input. Once it is large, it is held compressed, in partitions.

They are in memory, so no text is ever written to disk, and a pipe need not be read twice.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

import numpy as np
import polars as pl

from microsumm.distributed.marks import Marker, Marks, identities
from microsumm.read import edits
from microsumm.read.options import ReadOptions
from microsumm.read.records import Part
from microsumm.read.sources import read_parts
from microsumm.text.chunks import in_threads, thread_count, threads
from microsumm.types import Ints

T = TypeVar("T")
# Zstandard makes half the bytes that LZ4 does, in over twice the time, so it is for what is sent.
Compression = Literal["uncompressed", "lz4", "zstd"]
# Compressing takes a tenth of the time, which a million posts on one machine can do without.
_UNCOMPRESSED_BYTES = 2**28
PARTITION = 50_000
"""Records. Marking them takes about 100 MB."""


def pack(frame: pl.DataFrame, compression: Compression) -> bytes:
    return frame.write_ipc(None, compression=compression).getvalue()


@dataclass(frozen=True)
class Partition:
    packed: bytes
    """The records, each with the number of its `table`."""
    marks: Marks
    deleted: pl.DataFrame
    """The `table`, `id` and `text` of those that delete a post."""

    @classmethod
    def of(cls, records: pl.DataFrame, marker: Marker, compression: Compression) -> "Partition":
        deleted = records.filter("deleted", pl.col("id").is_not_null())
        # A copy, since a part of a column of strings holds on to all of it.
        deleted = pl.read_ipc(pack(deleted.select("table", "id", "text", "deleted"), "lz4"))
        return cls(pack(records, compression), marker.marks(records), deleted)


class _Shelf:
    """Takes records from the readers, and has partitions made while the reading goes on."""

    def __init__(self, marker: Marker, whole: int, spare: int, pool: ThreadPoolExecutor) -> None:
        """It holds `whole` records as they are, and `spare` bytes of partitions uncompressed."""
        self._marker, self._room, self._spare, self._pool = marker, whole, spare, pool
        self._tables = self._held = 0
        self.waiting: list[tuple[int, pl.DataFrame]] = []
        self.partitions: list[Future[Partition]] = []

    def is_full(self, more: int) -> bool:
        return self._held + more > self._room

    def put(self, part: Part, records: pl.DataFrame) -> None:
        if part.table is None:
            part.table, self._tables = self._tables, self._tables + 1
        self.waiting.append((part.table, records))
        self._held += len(records)
        if self.is_full(0):
            waiting, self.waiting, self._held, self._room = self.waiting, [], 0, PARTITION
            for block in _blocks(waiting):
                for earlier in self.partitions[: -thread_count() - 1]:
                    earlier.result()  # The reader must not run far ahead.
                self._spare -= int(block.estimated_size())
                compression: Compression = "lz4" if self._spare < 0 else "uncompressed"
                made = self._pool.submit(Partition.of, block, self._marker, compression)
                self.partitions.append(made)


def _blocks(waiting: list[tuple[int, pl.DataFrame]]) -> Iterator[pl.DataFrame]:
    tables = [rows.with_columns(table=pl.lit(table, pl.UInt32)) for table, rows in waiting]
    if count := sum(map(len, tables)):
        size = -(-count // max(count // PARTITION, 1))
        yield from pl.concat(tables, how="diagonal_relaxed").iter_slices(size)


@dataclass(frozen=True)
class Share:
    """No step changes it, so Dask can redo the work of a worker that dies."""

    parts: list[Part]
    """What was read, without the records."""
    waiting: list[tuple[int, pl.DataFrame]]
    """The records that are in no partition, by table."""
    partitions: list[Partition]

    @classmethod
    def read(
        cls, source: Any, options: ReadOptions, marker: Marker, whole: int, *, among_others: bool
    ) -> "Share":
        """Up to `whole` records are left as they are."""
        with threads() as pool:
            shelf = _Shelf(marker, whole, 0 if among_others else _UNCOMPRESSED_BYTES, pool)
            parts = read_parts(source, options, among_others=among_others, sink=shelf)
            return cls(parts, shelf.waiting, [future.result() for future in shelf.partitions])

    def __sizeof__(self) -> int:
        """Dask goes by this to place tasks."""
        waiting = sum(rows.estimated_size() for _, rows in self.waiting)
        return int(waiting) + sum(len(partition.packed) for partition in self.partitions)

    def receipt(self) -> tuple[list[Part], bool]:
        """The parts, and whether their records are still as they were read."""
        return self.parts, not self.partitions

    def whole(self) -> list[Part]:
        """The parts with their records, unless there are partitions."""
        records: dict[int | None, pl.DataFrame] = dict(self.waiting)
        return [replace(part, records=records.get(part.table, part.records)) for part in self.parts]

    def finished(self, marker: Marker) -> "Share":
        blocks = list(_blocks(self.waiting))
        last = in_threads(
            lambda block: Partition.of(block, marker, "lz4"), blocks, "Screening posts"
        )
        return Share(self.parts, [], self.partitions + last)

    def marks(self) -> tuple[list[Marks], pl.Series]:
        """And the ids that are deleted."""
        ids = [self._within_tables(partition.deleted)["id"] for partition in self.partitions]
        return [p.marks for p in self.partitions], pl.concat([pl.Series(dtype=pl.String), *ids])

    def withdrawals(self, deleted: pl.Series) -> list[pl.DataFrame]:
        return self._each(lambda records: edits.withdrawals(records, deleted))

    def identities(self, withdrawn: pl.DataFrame) -> list[pl.DataFrame]:
        return self._each(lambda records: identities(edits.without_withdrawn(records, withdrawn)))

    def fetch(self, rows: Ints) -> list[bytes]:
        """Some records, packed, by their ascending places in the share."""
        starts = np.cumsum([0, *(len(partition.marks.records) for partition in self.partitions)])
        own = np.split(rows, np.searchsorted(rows, starts[1:-1]))

        def fetched(at: int) -> bytes:
            records = pl.read_ipc(self.partitions[at].packed)
            return pack(records[own[at] - starts[at]], "zstd")

        wanted = [at for at, places in enumerate(own) if len(places)]
        return in_threads(fetched, wanted, "Fetching posts")

    def _each(self, work: Callable[[pl.DataFrame], T]) -> list[T]:
        def unpacked(partition: Partition) -> T:
            columns = ["table", "id", "text", "author", "version", "original", "deleted"]
            return work(self._within_tables(pl.read_ipc(partition.packed, columns=columns)))

        return in_threads(unpacked, self.partitions, "Settling deletions")

    def _within_tables(self, records: pl.DataFrame) -> pl.DataFrame:
        deleted = pl.concat(partition.deleted for partition in self.partitions)
        with_ids = {part.table for part in self.parts if "id" in part.columns}
        tables = [
            edits.within_table(rows, deleted.filter(table=table)["id"])
            if table in with_ids
            else rows
            for (table,), rows in records.partition_by("table", as_dict=True).items()
        ]
        return pl.concat(tables) if tables else records
