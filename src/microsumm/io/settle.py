"""Which records stand: a repeat counts once, the last edit wins, a deleted post is gone."""

import polars as pl

_FINAL = 2**63 - 1


def verdicts(records: pl.DataFrame) -> pl.DataFrame:
    """`gone` and `repeated` for each row, from its `id`, `text`, `version` and `deleted`.

    Ids and texts may be hashes. Rows without versions that share an id but differ in text all
    stand, since nothing says that one replaces another.
    """
    verdict = records.select(gone="deleted", repeated=pl.repeat(False, pl.len()))
    ids = records["id"]
    if ids.count() == 0 or ids.drop_nulls().hash().n_unique() == ids.count():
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
            outdated=~pl.col("latest") | (versioned & pl.col("text").ne_missing(pl.col("winner")))
        )
        .select(
            gone=pl.col("deleted") | pl.col("ended") | pl.col("outdated"),
            repeated=~pl.struct("id", "text", "outdated").is_first_distinct(),
        )
    )
    return pl.DataFrame([column.clone().scatter(rows, shared[column.name]) for column in verdict])


def keep_mask(records: pl.DataFrame) -> pl.Series:
    """True for the rows that stand; see `verdicts`."""
    verdict = verdicts(records)
    return ~(verdict["gone"] | verdict["repeated"])


def with_closed_accounts(records: pl.DataFrame) -> pl.DataFrame:
    """Mark the posts of Bluesky accounts whose deletion, `at://DID/`, is among the records."""
    ids = records["id"]
    closed = ids.filter(records["deleted"])
    closed = closed.filter(closed.str.contains(r"^at://[^/]+/$"))
    if closed.is_empty():
        return records
    theirs = ids.str.extract(r"^(at://[^/]+/)").is_in(closed.implode()).fill_null(False)
    return records.with_columns(pl.col("deleted") | theirs)
