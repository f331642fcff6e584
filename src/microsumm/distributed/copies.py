"""Copies that lie in different partitions.

Posts with equal keys are merged by their hashes, and stay with their fullest form. Cut-off copies
cannot be told from hashes, so they are fetched for the posts that are shortlisted.
"""

import numpy as np
import polars as pl

from microsumm.corpus.copies import copy_groups, merge_copies
from microsumm.types import Ints

_HASH_DIGITS = 20


def fingerprints(posts: pl.DataFrame) -> pl.DataFrame:
    return posts.select(
        pl.col("key").hash(),
        *("index", "time", "cut_off", "repost", "support", "first_time"),
    )


def find_owners(fingerprints: pl.DataFrame) -> pl.DataFrame:
    """For each post, its group's totals and first index, and whether it `stands` for the group."""
    # Keys of one length never begin one another, so only equal ones merge.
    keyed = fingerprints.with_columns(pl.col("key").cast(pl.String).str.zfill(_HASH_DIGITS))
    merged, rows = merge_copies(keyed)
    return merged[rows].select(
        "support",
        "first_time",
        stands=pl.col("index") == fingerprints["index"],
        first_index=fingerprints.select(pl.col("index").min().over("key")).to_series(),
    )


def owned(posts: pl.DataFrame, owners: pl.DataFrame) -> pl.DataFrame:
    return posts.with_columns(owners).filter("stands").drop("stands")


def related(posts: pl.DataFrame, wanted: pl.DataFrame) -> Ints:
    """Rows that are one of the `wanted` posts, complete one, or are one cut off."""
    groups = copy_groups(pl.concat([wanted, posts.select(wanted.columns)]))
    return np.flatnonzero(groups[len(wanted) :].is_in(groups[: len(wanted)].implode()))
