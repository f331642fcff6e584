"""Share files out into partitions, and read each on a worker."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np
import polars as pl

from microsumm.distributed.sizes import register_sizes
from microsumm.errors import MicrosummError, OptionError
from microsumm.read import edits
from microsumm.read.options import ReadOptions
from microsumm.read.parts import numbered, without_earlier_output
from microsumm.read.records import Part
from microsumm.read.sources import read_parts

# Workers import this module before they hold anything.
register_sizes()

# Small files go together, since the tasks of an exchange grow faster than the partitions.
_PARTITIONS = 64
_PACKED_BYTES = 32 * 2**20


def partition(files: Sequence[Path]) -> list[list[Path]]:
    """Runs of neighbouring files. They do not depend on the cluster, so neither does the result."""
    if not all(file.is_file() for file in files):
        raise OptionError("A cluster reads files. It cannot read standard input or a pipe.")
    sizes = np.array([file.stat().st_size for file in files])
    runs = (np.cumsum(sizes) - sizes) // np.clip(sizes.sum() // _PARTITIONS, 1, _PACKED_BYTES)
    grouped = groupby(zip(runs, files, strict=True), key=lambda pair: pair[0])
    return [[file.absolute() for _, file in run] for _, run in grouped]


def hash_sample() -> int:
    return pl.Series(["microsumm"]).hash()[0]


def read(files: list[Path], options: ReadOptions, expected_hash: int) -> list[Part]:
    if hash_sample() != expected_hash:
        raise MicrosummError(
            "A worker hashes text differently, so its counts would not add up with the others'. "
            "Install the same version of polars on every machine."
        )
    return without_earlier_output(read_parts(files, options, among_others=True), always=True)


def receipt(parts: list[Part]) -> tuple[list[Part], pl.DataFrame]:
    """What was read, with one record of each part at most, and what was withdrawn."""
    withdrawn = edits.withdrawals(numbered(parts, without=()))
    return [replace(part, records=part.records.head(1)) for part in parts], withdrawn


def records(
    parts: list[Part], start: int, withdrawn: pl.DataFrame, without: set[str]
) -> pl.DataFrame:
    return edits.without_withdrawn(numbered(parts, without, start), withdrawn)


def fingerprints(records: pl.DataFrame) -> pl.DataFrame:
    """What `edits.verdicts` needs, as hashes."""
    hashes = {
        name: pl.when(pl.col(name).is_not_null()).then(pl.col(name).hash())
        for name in ("id", "text")
    }
    hashed = records.select("index", "version", "deleted", **hashes)
    return hashed.with_columns(key=pl.coalesce("id", pl.col("index").hash())).drop("index")
