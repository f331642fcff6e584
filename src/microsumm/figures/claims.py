"""Find the figures that posts claim. Each post is read on its own."""

from datetime import timedelta

import polars as pl

from microsumm.corpus.retold import OWN_LETTERS, letters_of, quoted_words, without_frame
from microsumm.figures.links import LINKED, with_certainty
from microsumm.figures.mentions import with_context
from microsumm.figures.screen import may_have_figures
from microsumm.figures.tokens import normalized, tokenize
from microsumm.types import POST_SCHEMA

# Tokens take far more memory than their texts, so only so many posts are tokens at a time.
_BATCH = 25_000
# An event of late December is still news in January.
_RECENT = timedelta(days=14)
# A post may list a few places. More values of one figure are a table, or noise.
_MOST_VALUES = 8
# Below this, no other post could show a linked number to be a figure.
_LEAST_CERTAINTY = 0.05
# A repost may be cut off, but not before this many letters.
_WORDING_LENGTH = 40
# What people put before a copied headline: "BREAKING:", "So sad."
_OPENING = r"^(?:[^0-9.!:|]{0,16}[.!:|]+ )+"
_REPOST = r"(?-u:\b)[RMQ]T ?@"


def find_claims(frame: pl.DataFrame) -> pl.DataFrame:
    """A row for each figure in each post: the post's columns, a `label`, a `value` and its manner.

    One that is `linked` is in no form of the grammar, and counts only if `credence` bears it out.
    The claims of the parts of a table, concatenated, are the claims of the whole. A post counts
    `support` times if the table has that column.
    """
    support = pl.col("support") if "support" in frame.columns else pl.lit(1)
    posts = frame.filter(may_have_figures(frame["text"]))
    posts = posts.select(*POST_SCHEMA, support=support.cast(pl.Int64))
    texts = posts["text"].unique(maintain_order=True)
    starts = range(0, max(len(texts), 1), _BATCH)
    read = pl.concat(_read(texts.slice(start, _BATCH)) for start in starts)
    # A count that is dated to an earlier year is another event's.
    year = pl.col("year")
    recent = year.is_null() | (year >= (pl.col("time") - _RECENT).dt.year())
    return (
        posts.join(read, on="text", maintain_order="left_right")
        .with_columns(
            stance=pl.when(recent).then("stance").otherwise(pl.lit("foreign")),
            originals=pl.col("support") * ~pl.col("text").str.contains(_REPOST),
            last_index="index",
            many_authors=pl.col("author").is_null(),
        )
        .drop("year")
    )


def condense(claims: pl.DataFrame) -> pl.DataFrame:
    """The first claim of each wording, with its copies as `support`. The figures stay the same.

    Condensed tables can be concatenated and condensed again.
    """
    merged = {
        "support": pl.sum("support"),
        "originals": pl.sum("originals"),
        "last_index": pl.max("last_index"),
        "many_authors": pl.col("many_authors").any() | (pl.n_unique("author") > 1),
    }
    key = ["label", "value", "stance", "wording"]
    return (
        claims.sort("time", "index", "label", "value")
        .group_by(key, maintain_order=True)
        .agg(pl.exclude(*key, *merged).first(), **merged)
        .select(claims.columns)
    )


def wordings(texts: pl.Series) -> pl.Series:
    """What texts have in common with their reposts: whole, cut off, labelled or tagged."""
    quoted = quoted_words(texts)
    whole, rest = (
        letters_of(text).str.head(_WORDING_LENGTH)
        for text in (quoted, without_frame(quoted, _OPENING))
    )
    return rest.zip_with(rest.str.len_chars() >= OWN_LETTERS, whole)


def _read(texts: pl.Series) -> pl.DataFrame:
    tokens = tokenize(normalized(texts))
    placed, linked = pl.col("form") == "placed", pl.col("linked")
    # News of one death is no toll beside a count of them.
    of_one = pl.col("form").is_in(["single", "ordinal"])
    # The later counts of a list are told as its first one is.
    stance = pl.when(~placed).then("stance").forward_fill().over("row", "label", linked)
    read_too = (~linked).any().over("row", "label", "value")
    worth_weighing = (pl.col("certainty") > _LEAST_CERTAINTY) & (pl.col("stance") == "stated")
    worth_weighing &= ~read_too
    figures = (
        with_certainty(tokens)
        .with_columns(linked=pl.col("form") == LINKED)
        .filter(~linked | worth_weighing)
        .with_columns(stance=stance)
        .drop_nulls("stance")
        .filter(~of_one | of_one.all().over("row", "label", linked))
        .filter((pl.col("form") != "single") | (pl.len().over("row", "label", linked) == 1))
        .unique(["row", "label", "value"], keep="first", maintain_order=True)
        .filter(pl.int_range(pl.len()).over("row", "label") < _MOST_VALUES)
    )
    # The grammar has found no other count of its kind in the post.
    rows, alone = figures["row"], (~linked).sum().over("row", "label") == ~linked
    # Of a list of counts, none is the whole.
    listed = ((~placed & ~linked).sum().over("row", "label") > 2) & (pl.col("stance") == "stated")
    listed &= pl.col("place").is_null() & ~pl.col("official")
    return (
        with_context(figures.with_columns(alone=alone), tokens)
        .with_columns(stance=pl.when(listed).then(pl.lit("part")).otherwise("stance"))
        .with_columns(text=texts.gather(rows), wording=wordings(texts.gather(rows)))
        .drop("row", "position", "form", "before", "after", "clause", "phrase", "cue")
    )
