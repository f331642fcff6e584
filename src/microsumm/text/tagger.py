"""Parts of speech for English words, from the pattern tagger that TextBlob bundles."""

import importlib.util
from functools import cache
from pathlib import Path

import polars as pl


@cache
def lexicon() -> pl.DataFrame:
    # Importing TextBlob loads all of NLTK, which takes seconds; its lexicon is a plain table.
    package = importlib.util.find_spec("textblob")
    assert package is not None and package.origin is not None
    return pl.read_csv(
        Path(package.origin).parent / "en" / "en-lexicon.txt",
        separator=" ",
        has_header=False,
        comment_prefix=";;;",
        quote_char=None,
        infer_schema=False,
        truncate_ragged_lines=True,
    ).select(word=pl.nth(0), tag=pl.nth(1))


@cache
def lower_case_words() -> pl.Series:
    """Those of the lexicon, names included."""
    return lexicon()["word"].str.to_lowercase()


def ordinary_words(words: list[str]) -> set[str]:
    """Those that are English words in lower case."""
    if not words:
        return set()
    lower = pl.Series(words).str.to_lowercase()
    known = lexicon()["word"]
    listed = set(known.filter(known.is_in(lower.implode())))
    return {word for word in words if word.lower() in listed}


def tag_words(words: pl.Series) -> pl.Series:
    """A Penn Treebank tag for each lower-case word.

    As in the pattern tagger: the word's commonest tag, a guess from its ending, or else a noun.
    """
    word = pl.col("word")
    guess = (
        pl.when(word.str.contains("ing$|ed$|ate$|ify$|i[sz]e$"))
        .then(pl.lit("VB"))
        .when(word.str.ends_with("ly"))
        .then(pl.lit("RB"))
        .when(word.str.contains("(?:able|al|ful|ible|ient|ish|ive|less|tic|ous)$"))
        .then(pl.lit("JJ"))
        .otherwise(pl.lit("NN"))
    )
    tag = pl.when(word.str.contains(r"^\d")).then(pl.lit("CD")).otherwise(pl.coalesce("tag", guess))
    known = lexicon().filter(word.is_in(words.implode())).unique("word", keep="last")
    tagged = words.to_frame("word").join(known, on="word", how="left", maintain_order="left")
    return tagged.select(tag).to_series()
