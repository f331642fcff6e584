"""Patterns and expressions for the parts of a post that are not its words."""

from __future__ import annotations

import html
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

LINK = r"(?i:https?://|www\.|pic\.twitter\.com/)[!-~]*"
# Bluesky and Mastodon handles carry a domain.
MENTION = r"@[A-Za-z0-9_]+(?:(?:-[a-z0-9]+)*[.@][a-z0-9_-]+)*"
HASHTAG = r"#\w+"
REPOST_PREFIX = r"^(?:[\s\x22“”]*(?i:rt|mt)\s*:?\s*@[A-Za-z0-9_.@-]+\s*:?\s*)+"
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
"""Scripts that put no spaces between words, as the inside of a character class."""

_ENTITY = r"&#?[A-Za-z0-9]{2,8};"


def unescape(texts: pl.Series) -> pl.Series:
    """Replace HTML entities, looking each distinct one up once."""
    entities = texts.str.extract_all(_ENTITY).explode().drop_nulls().unique().to_list()
    if not entities:
        return texts
    return texts.str.replace_many({entity: html.unescape(entity) for entity in entities})


def fold(texts: pl.Series) -> pl.Series:
    """One spelling for text that reads the same: entities, width, ligatures, case, apostrophes."""
    texts = unescape(texts).clone()
    # Normalizing is slow, and leaves ASCII as it is.
    beyond_ascii = (texts.str.len_bytes() > texts.str.len_chars()).arg_true()
    normal = texts.gather(beyond_ascii).str.normalize("NFKC").str.replace_all("’", "'")
    return texts.scatter(beyond_ascii, normal).str.to_lowercase()


def word_counts(texts: pl.Series) -> pl.Series:
    """Lengths as a word processor counts them; a Chinese or Japanese character is one word."""
    ideographs = r"\p{Han}\p{Hiragana}\p{Katakana}"
    return texts.str.count_matches(rf"[{ideographs}]|[^\s\x1c-\x1f{ideographs}]+")
