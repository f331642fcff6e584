"""Find the counts that posts claim. Each post is read on its own."""

from datetime import timedelta
from functools import cache

import polars as pl

from microsumm.figures.grammar import read_counts
from microsumm.figures.tokens import contexts, plain, tokenize, wordings
from microsumm.figures.vocabulary import ENTRIES, LABELS, meanings
from microsumm.types import POST_SCHEMA

# Tokens take far more memory than their texts, so only so many posts are tokens at a time.
_BATCH = 25_000
_HAZARDS = sorted(set(meanings("hazard").values()))
# An event of late December is still news in January.
_RECENT = timedelta(days=14)


def find_claims(frame: pl.DataFrame) -> pl.DataFrame:
    """A row for each count in each post: the post's columns, a `label`, a `value` and its manner.

    The claims of the parts of a table, concatenated, are the claims of the whole. A post counts
    `support` times if the table has that column.
    """
    mentions = pl.col("text").str.contains_any(_keywords(), ascii_case_insensitive=True)
    support = pl.col("support") if "support" in frame.columns else pl.lit(1)
    posts = frame.filter(mentions).select(*POST_SCHEMA, support=support.cast(pl.Int64))
    texts = posts["text"].unique(maintain_order=True)
    starts = range(0, max(len(texts), 1), _BATCH)
    counts = pl.concat(_counts(texts.slice(start, _BATCH)) for start in starts)
    claims = posts.join(counts, on="text", maintain_order="left_right")
    # A post that names an earlier year is about another event.
    year = pl.col("year")
    recent = year.is_null() | (year >= (pl.col("time") - _RECENT).dt.year())
    return (
        claims.filter(recent)
        .drop("year")
        .with_columns(last_index="index", many_authors=pl.col("author").is_null())
    )


def condense(claims: pl.DataFrame) -> pl.DataFrame:
    """The first claim of each wording, with its copies as `support`. The figures stay the same.

    Condensed tables can be concatenated and condensed again.
    """
    merged = {
        "support": pl.sum("support"),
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


@cache
def _keywords() -> list[str]:
    labelling = ENTRIES.filter(pl.col("meaning").is_in(LABELS))
    accented = [word for word in labelling["spelling"] if not word.isascii()]
    all_found = ["accounted for", "found safe", "found alive"]
    return [*labelling["word"], *accented, *map(str.upper, accented), *all_found]


def _counts(texts: pl.Series) -> pl.DataFrame:
    words = plain(texts)
    tokens = tokenize(words)
    numbers = contexts(tokens)
    counts = read_counts(numbers, tokens["meaning"])
    years = numbers.filter("year").join(counts, on="position", how="anti")
    hazards = tokens.with_row_index("position").filter(pl.col("meaning").is_in(_HAZARDS))
    hazards = hazards.select("row", pl.col("position").cast(pl.Int64), hazard="meaning")
    rows = counts["row"]
    return (
        counts.with_columns(text=texts.gather(rows), wording=wordings(words.gather(rows)))
        .join_asof(hazards, on="position", by="row", strategy="nearest", check_sortedness=False)
        .join(
            years.group_by("row").agg(year=pl.col("value").min()),
            on="row",
            how="left",
            maintain_order="left",
        )
        .unique(["row", "label", "value"], keep="first", maintain_order=True)
        .drop("row", "position")
    )
