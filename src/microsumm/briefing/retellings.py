"""Statements that only pass on an earlier post's words, under another label, tag or remark."""

import polars as pl

from microsumm.corpus.copies import copy_keys


def originals(statements: pl.DataFrame, post_keys: pl.Series, outside: pl.Series) -> pl.DataFrame:
    """Each in its first telling, with the later ones as its `support`. An author who says a thing
    again confirms it, so that stays too. `post_keys` are the copy keys of their posts, and those
    `outside` of what was asked for stand for no other."""
    brevity, relayed = post_keys.str.len_bytes(), pl.col("quoted").is_not_null()
    author, words = pl.col("author"), pl.col("words")
    told = (
        statements.with_columns(words=copy_keys(statements["words"])["key"], post_key=post_keys)
        .with_row_index("row")
        .sort(outside, "maybe_cut", "first_time", relayed, brevity, "row", nulls_last=True)
    )
    teller = pl.coalesce(author, "post_key")
    # A pinned post has no words here, and is its own.
    kept = (teller == teller.first().over(words)) | (words == "")
    first = words.is_first_distinct() & (words != "")
    return (
        told.with_columns(
            support=pl.col("support") + first * (pl.col("support") * ~kept).sum().over(words),
            first_time=pl.when(first)
            .then(pl.min("first_time").over(words))
            .otherwise("first_time"),
        )
        .filter(kept)
        .sort("row")
        .drop("row", "words", "post_key")
    )
