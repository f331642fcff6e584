"""Which records stand: a repeat counts once, the last edit wins, a deleted post is gone.

This is the one rule for files, the cluster and the watcher's store.
"""

from collections import Counter

import numpy as np
import polars as pl

from microsumm.read.records import Skip

_FINAL = 2**63 - 1


def verdicts(records: pl.DataFrame) -> pl.DataFrame:
    """`gone` and `repeated` for each row, from its `id`, `text`, `version` and `deleted`.

    Ids and texts may be hashes. Rows without versions that share an id but differ in text all
    stand, since nothing says that one replaces another.
    """
    verdict = records.select(gone="deleted", repeated=pl.repeat(False, pl.len()))
    ids = records["id"]
    if ids.count() == 0 or np.diff(np.sort(ids.drop_nulls().hash().to_numpy())).all():
        return verdict
    rows = (ids.is_duplicated() & ids.is_not_null()).arg_true()
    rank = pl.coalesce("version", pl.when("deleted").then(_FINAL).otherwise(-1))
    latest = pl.col("rank") == pl.col("rank").max().over("id")
    versioned = pl.col("version").is_not_null()
    shared = (
        records.select("id", "text", "version", "deleted")[rows]
        .with_columns(rank=rank)
        .with_columns(latest=latest)
        .with_columns(
            ended=(pl.col("deleted") & pl.col("latest")).any().over("id"),
            winner=pl.col("text").filter("latest").last().over("id"),
        )
        .with_columns(
            stands=pl.col("latest") & (~versioned | pl.col("text").eq_missing(pl.col("winner")))
        )
        .with_columns(first=pl.struct("id", "text", "stands").is_first_distinct())
        .with_columns(
            gone=pl.col("deleted")
            | pl.col("ended")
            | (~pl.col("stands") & pl.col("text").ne_missing(pl.col("winner")))
        )
        .select("gone", repeated=~pl.col("gone") & ~(pl.col("stands") & pl.col("first")))
    )
    return pl.DataFrame([column.clone().scatter(rows, shared[column.name]) for column in verdict])


def standing(records: pl.DataFrame, verdict: pl.DataFrame) -> tuple[pl.DataFrame, Counter[str]]:
    """The posts that stand, and how many records were dropped for each reason."""
    gone, repeated = verdict["gone"], verdict["repeated"]
    counted = records["index"].is_not_null()
    dropped = Counter[str](
        {Skip.DELETED: int((gone & counted).sum()), Skip.REPEATED: int(repeated.sum())}
    )
    posts = records.drop("version", "deleted")
    return posts.filter(~(gone | repeated)) if gone.any() or repeated.any() else posts, dropped


def closed_accounts(records: pl.DataFrame) -> pl.Series:
    """Bluesky accounts that were deleted, each as `at://DID/`."""
    deleted = records["id"].filter(records["deleted"])
    return deleted.filter(deleted.str.contains(r"^at://[^/]+/$")) if len(deleted) else deleted


def with_closed_accounts(records: pl.DataFrame, closed: pl.Series) -> pl.DataFrame:
    """Mark the posts of these accounts as deleted."""
    if closed.is_empty():
        return records
    theirs = records["id"].str.extract(r"^(at://[^/]+/)").is_in(closed.implode()).fill_null(False)
    return records.with_columns(pl.col("deleted") | theirs)
