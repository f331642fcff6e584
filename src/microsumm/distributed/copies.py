"""Copies, when only hashes are at hand: those that are cut off, and those of a viral post."""

from itertools import pairwise

import numpy as np
import polars as pl

# Keys are hashed up to these lengths. No shorter key is cut off, and most cut ones have 80 to 120.
_LENGTHS = (20, 50, 80, 100)
_BEGINNINGS = [f"first {length}" for length in _LENGTHS]
# Of the posts that begin alike, so many of the most copied are tried as a cut-off post's source.
_SOURCES = 3
# Enough to tell a post that several people wrote from one that was only reposted.
_ALL_COPIES = 4


def beginnings(keys: pl.Series) -> pl.DataFrame:
    """Null where a key is shorter."""
    key, lengths = pl.col(keys.name), keys.str.len_chars()
    return keys.to_frame().select(
        pl.when(lengths >= length)
        .then(key.str.head(length).hash().cast(pl.UInt32, wrap_numerical=True))
        .alias(name)
        for length, name in zip(_LENGTHS, _BEGINNINGS, strict=True)
    )


def related(chosen: pl.Series, groups: pl.DataFrame, begun: pl.DataFrame) -> pl.Series:
    """The chosen keys, and those that may be a fuller or a cut-off form of one of them.

    `groups` has the `support` of each `key` and whether it is `cut_off`; `begun` its beginnings.
    """
    key = pl.col("key")
    cut = begun.join(groups.filter("cut_off"), "key", how="semi").unique("key")
    # A cut-off key is known by the longest of its beginnings.
    cut = cut.with_columns(
        pl.when(pl.col(longer).is_null()).then(name).name.keep()
        for name, longer in pairwise(_BEGINNINGS)
    )

    def beginning_like(table: pl.DataFrame, others: pl.DataFrame, name: str) -> pl.DataFrame:
        return table.select(key, name).filter(pl.col(name).is_in(others[name].implode()))

    def with_sources(keys: pl.Series) -> pl.Series:
        own = cut.filter(key.is_in(keys.implode()))
        alike = pl.concat(
            beginning_like(begun, own, name).select(key, length=pl.lit(name), hash=name)
            for name in _BEGINNINGS
        )
        ranked = groups.join(alike.unique(), "key").sort("cut_off", -pl.col("support"), "key")
        sources = ranked.filter(pl.int_range(pl.len()).over("length", "hash") < _SOURCES)
        return pl.concat([keys, sources["key"]]).unique()

    whole = begun.filter(key.is_in(with_sources(chosen).implode()))
    cuts = [beginning_like(cut, whole, name)["key"] for name in _BEGINNINGS]
    return with_sources(pl.concat([whole["key"], *cuts]))


def thinned(marks: pl.DataFrame, *, named: pl.Series) -> pl.DataFrame:
    """About the square root of each post's copies, evenly from the first to the last, and those
    whose index is `named`. The `support` of each counts the copies since the one before it."""
    wording = ("key", "cut_off", "repost")
    marks = marks.sort(*wording, "time", "index", nulls_last=True)
    runs = marks.select(pl.struct(wording).rle_id()).to_series().to_numpy()
    sizes = np.bincount(runs)[runs]
    turns = np.arange(len(runs)) - np.searchsorted(runs, runs)
    steps = np.where(sizes > _ALL_COPIES, np.sqrt(sizes), 1).astype(np.int64)
    is_named = marks["index"].is_in(named.implode()).to_numpy()
    kept = np.flatnonzero((turns % steps == 0) | (turns == sizes - 1) | is_named)
    return marks[kept].with_columns(support=np.diff(kept, prepend=-1))
