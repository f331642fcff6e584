"""Copies that lie in different partitions. Each group stays with its fullest form."""

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.corpus.copies import copy_groups, merge_copies
from microsumm.types import Ints

_HASH_DIGITS = 20


def merge_locally(frame: pl.DataFrame, keep_copies: bool) -> pl.DataFrame:
    """Distinct posts, with `first_index`: where in the input each first appeared."""
    corpus = Corpus.from_posts(frame, keep_copies=keep_copies)
    assert corpus.row_of_input is not None
    first = np.unique(corpus.row_of_input, return_index=True)[1]
    return corpus.posts.with_columns(first_index=frame["index"].gather(first))


def fingerprints(posts: pl.DataFrame) -> pl.DataFrame:
    return posts.select(
        pl.col("key").hash(),
        *("index", "time", "cut_off", "repost", "support", "first_time", "first_index"),
    )


def find_owners(fingerprints: pl.DataFrame) -> pl.DataFrame:
    """For each post, the totals of its group and whether it `stands` for the group."""
    # Keys of one length never begin one another, so only equal ones merge.
    keyed = fingerprints.with_columns(pl.col("key").cast(pl.String).str.zfill(_HASH_DIGITS))
    merged, rows = merge_copies(keyed)
    return merged[rows].select(
        "support",
        "first_time",
        stands=pl.col("index") == fingerprints["index"],
        first_index=fingerprints.select(pl.col("first_index").min().over("key")).to_series(),
    )


def owned(posts: pl.DataFrame, owners: pl.DataFrame) -> pl.DataFrame:
    return posts.with_columns(owners).filter("stands").drop("stands")


def related(posts: pl.DataFrame, wanted: pl.DataFrame) -> Ints:
    """Rows that are one of the `wanted` posts, complete one, or are one cut off."""
    groups = copy_groups(pl.concat([wanted, posts.select(wanted.columns)]))
    return np.flatnonzero(groups[len(wanted) :].is_in(groups[: len(wanted)].implode()))
