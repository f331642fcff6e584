"""The hazards and the names of places in posts, told by capitals and position. No gazetteer."""

import polars as pl

from microsumm.figures.vocabulary import ENTRIES, NAMES, meanings, unaccented
from microsumm.text.clean import LINK, MENTION

# Names are compared by their first letters: Italy, Italia and #ItalyQuake are one.
_STEM = 4
_WORD = "#?(?:[A-Z]?[a-z]{2,}|[A-Z]{2,})|[.,:;!?]"
_HAZARDS = meanings("hazard")
_COMMON = [*ENTRIES["word"], *NAMES["common"], *NAMES["introduce"]]


def words_of(texts: pl.Series) -> pl.DataFrame:
    """A row for each word, with its `post` and the kind of `hazard` that it names, if any."""
    return (
        unaccented(texts.str.replace_all(f"{LINK}|{MENTION}", ""))
        .str.extract_all(_WORD)
        .to_frame("spelling")
        .with_row_index("post")
        .explode("spelling")
        .drop_nulls()
        .with_columns(word=pl.col("spelling").str.strip_prefix("#").str.to_lowercase())
        .with_columns(hazard=pl.col("word").replace_strict(_HAZARDS, default=None))
    )


def names_in(words: pl.DataFrame) -> pl.DataFrame:
    """A row for each hashtag or `place` of each post, in order, with its `stem`.

    A place is a capitalised word that often stands as in "in Nepal" or "Nepal quake".
    """
    spelling, word, post = pl.col("spelling"), pl.col("word"), pl.col("post")
    introduced = word.is_in(NAMES["introduce"]).shift(1) & (post.shift(1) == post)
    has_hazard = pl.col("hazard").is_not_null().shift(-1) & (post.shift(-1) == post)
    as_place = spelling.str.contains("^#?[A-Z][a-z]") & (introduced | has_hazard).fill_null(False)
    return (
        words.with_columns(as_place=as_place, stem=word.str.head(_STEM))
        .filter(word.str.len_bytes() > 2, ~word.is_in(_COMMON))
        .with_columns(
            place=pl.mean("as_place").over("stem") >= 0.15,
            # A word that is mostly in lower case is no name, whatever a headline makes of it.
            name=((pl.col("as_place") | spelling.str.starts_with("#")).any().over("stem"))
            & ((spelling != word).mean().over("stem") > 0.5),
        )
        .filter("name")
        .unique(["post", "stem"], keep="first", maintain_order=True)
    )
