"""Which records stand: a repeat counts once, the last edit wins, a deleted post is gone.

This is the one rule for files, the cluster and the watcher's store.
"""

from collections import Counter

import numpy as np
import polars as pl

from microsumm.read.platforms.bluesky import ACCOUNT, REOPENED
from microsumm.read.records import Skip

_FINAL = 2**63 - 1
_REPOST = r"^RT @(\w+):? "
_TEXT_COMPARED = 60
"""Characters. A cut-off repost keeps more than these."""
_LONGEST_ROW_NUMBER = 8


SETTLED = ("version", "deleted", "original")
"""The columns that only records have, and posts no longer."""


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


def standing(
    posts: pl.DataFrame, verdict: pl.DataFrame, accounts: pl.Series
) -> tuple[pl.DataFrame, Counter[str]]:
    """The rows that stand, and how many records were dropped for each reason."""
    gone, repeated, dropped = verdict["gone"], verdict["repeated"], Counter[str]()
    if not (gone.any() or repeated.any()):
        return posts, dropped
    counted = accounts.filter(gone & posts["index"].is_not_null())
    dropped.update({Skip.DELETED: int((~counted).sum()), Skip.NOT_A_POST: int(counted.sum())})
    dropped[Skip.REPEATED] = int(repeated.sum())
    return posts.filter(~(gone | repeated)), dropped


def deleted_ids(records: pl.DataFrame) -> pl.Series:
    return records["id"].filter(records["deleted"]).drop_nulls()


def within_table(records: pl.DataFrame, deleted: pl.Series) -> pl.DataFrame:
    """Another table may number its rows alike, so there a deleted row goes only with its text.

    `deleted` are the ids of the whole table, of which the records may be a part.
    """
    if deleted.is_empty():
        return records
    id = pl.col("id")
    short = deleted.filter(deleted.str.len_bytes() <= _LONGEST_ROW_NUMBER)
    gone = id.is_in(short.implode()).fill_null(False)
    renamed = pl.when(gone).then(pl.coalesce(_id_and_text(), id)).otherwise(id)
    return records.with_columns(id=renamed, deleted=gone | pl.col("deleted"))


def withdrawals(records: pl.DataFrame, deleted: pl.Series) -> pl.DataFrame:
    """The `name`s by which deleted and private posts take others with them, and their `version`.

    `deleted` are the ids of the whole input, of which the records may be a part.
    """
    marks = records.filter("deleted")
    if marks.is_empty() and deleted.is_empty():
        return pl.DataFrame(schema={"name": pl.String, "version": pl.Int64})
    gone = records.filter(pl.col("deleted") | pl.col("id").is_in(deleted.implode()))
    by_text = gone.select(name=repost_name(pl.col("author"), pl.col("text")))
    named = [marks.select("version", name=column) for column in ("id", "original")]
    return pl.concat([by_text, *named], how="diagonal").drop_nulls("name")


def is_account(names: pl.Series) -> pl.Series:
    return names.str.contains(rf"{ACCOUNT}(?:{REOPENED})?$").fill_null(False)


def account_states(withdrawn: pl.DataFrame) -> pl.DataFrame:
    """For each Bluesky `account`, whether it is `active` by its latest event, and its `version`."""
    events = withdrawn.filter(is_account(withdrawn["name"])).sort("version", maintain_order=True)
    name = pl.col("name")
    states = events.select(
        name.str.strip_suffix(REOPENED).alias("account"),
        name.str.ends_with(REOPENED).alias("active"),
        "version",
    )
    return states.unique("account", keep="last")


def without_withdrawn(records: pl.DataFrame, withdrawn: pl.DataFrame) -> pl.DataFrame:
    """Mark as deleted the reposts of deleted and private posts, and a closed account's posts."""
    if withdrawn.is_empty():
        return records
    names = withdrawn["name"].implode()
    closed = account_states(withdrawn).filter(active=False)["account"]
    gone = [name.is_in(names) for name in (*originals(), _id_and_text())]
    gone += [pl.col("id").str.extract(f"({ACCOUNT})").is_in(closed.implode())] * bool(len(closed))
    taken = records.select(
        pl.any_horizontal(gone).fill_null(False) & ~pl.col("deleted")
    ).to_series()
    # Without their ids, they take no row of another table with them.
    return records.with_columns(pl.col("deleted") | taken, pl.when(~taken).then("id"))


def originals() -> list[pl.Expr]:
    """The names that a repost's original may be withdrawn under: its id, or else its text."""
    unlinked = pl.when(pl.col("original").is_null() & pl.col("text").str.starts_with("RT @"))
    text = unlinked.then("text")
    body = text.str.replace(_REPOST, "")
    by_author = repost_name(text.str.extract(_REPOST), body)
    return [pl.coalesce("original", by_author), repost_name(pl.lit(None, pl.String), body)]


def repost_name(author: pl.Expr, text: pl.Expr) -> pl.Expr:
    handle = author.fill_null("").str.strip_prefix("@").str.to_lowercase()
    return "RT @" + handle + ": " + text.str.head(_TEXT_COMPARED)


def _id_and_text() -> pl.Expr:
    return pl.col("id") + " " + pl.col("text").str.head(_TEXT_COMPARED)
