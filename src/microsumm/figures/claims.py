"""Find the counts that posts claim. Each post is read on its own."""

from functools import cache

import polars as pl

from microsumm.figures.grammar import read_counts
from microsumm.figures.tokens import contexts, plain, tokenize
from microsumm.figures.vocabulary import ENTRIES, LABELS, meanings
from microsumm.types import POST_SCHEMA

# Tokens take far more memory than their texts, so only so many posts are tokens at a time.
_BATCH = 50_000
_WORDING_LENGTH = 60


def find_claims(frame: pl.DataFrame) -> pl.DataFrame:
    """A row for each count in each post: the post's columns, a `label`, a `value` and its manner.

    The claims of the parts of a table, concatenated, are the claims of the whole.
    """
    mentions = pl.col("text").str.contains_any(_keywords(), ascii_case_insensitive=True)
    posts = frame.select(*POST_SCHEMA).filter(mentions)
    texts = posts["text"].unique(maintain_order=True)
    starts = range(0, max(len(texts), 1), _BATCH)
    counts = pl.concat(_counts(texts.slice(start, _BATCH)) for start in starts)
    claims = posts.join(counts, on="text", maintain_order="left_right")
    # A post that names another year than its own is about another event.
    this_year = pl.col("year").is_null() | (pl.col("year") == pl.col("time").dt.year())
    return claims.filter(this_year).drop("year")


@cache
def _keywords() -> list[str]:
    labelling = ENTRIES.filter(pl.col("meaning").is_in(LABELS))
    accented = [word for word in labelling["spelling"] if not word.isascii()]
    return [*labelling["word"], *accented, *map(str.upper, accented)]


def _counts(texts: pl.Series) -> pl.DataFrame:
    words = plain(texts)
    tokens = tokenize(words)
    numbers = contexts(tokens)
    counts = read_counts(numbers, tokens["meaning"])
    years = numbers.filter("year").join(counts, on="position", how="anti")
    hazards = tokens.with_row_index("position").filter(pl.col("meaning").is_in(_HAZARDS))
    hazards = hazards.select("row", pl.col("position").cast(pl.Int64), hazard="meaning")
    rows = counts["row"]
    wording = (
        words.gather(rows).str.replace_all("(?-u:\\b)rt |[^a-z0-9]+", "").str.head(_WORDING_LENGTH)
    )
    return (
        counts.with_columns(text=texts.gather(rows), wording=wording)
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


_HAZARDS = sorted(set(meanings("hazard").values()))
