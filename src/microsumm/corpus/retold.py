"""What is left of a post that passes on another's words with a remark, a label or tags."""

import polars as pl

from microsumm.text.clean import LINK, MENTION, fold

_REMARK = rf"(?s)^.{{0,80}}(?:(?-u:\b)[rmq]t ?{MENTION}|//@[^ :]+):? *"
_CLOSING_TAGS = r"(?:\s+(?:#[^ ]+|via))+[\s.]*$"
OWN_LETTERS = 26
"""Two may well come to fewer letters than this by themselves: "Police: 5 dead in the flood"."""


def quoted_words(texts: pl.Series) -> pl.Series:
    """Folded, and without links, handles and the remark before a quoted post."""
    return fold(texts).str.replace(_REMARK, "").str.replace_all(f"{LINK}|{MENTION}", " ")


def without_frame(quoted: pl.Series, opening: str) -> pl.Series:
    """Without closing tags, and what the pattern finds at their start."""
    return quoted.str.replace(opening, "").str.replace(_CLOSING_TAGS, "")


def letters_of(texts: pl.Series) -> pl.Series:
    return texts.str.replace_all(r"[\x00-/:-@\[-`{-\x7f“”‘’]+", "")
