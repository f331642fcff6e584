"""Patterns and expressions for the parts of a post that are not its words."""

from __future__ import annotations

import html
from collections.abc import Callable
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

ALREADY_NORMAL = (
    r"\x00-\x7f¡-§«°·»¿-ıĴ-ľŁ-ňŊ-žΑ-ΡΣ-ώЀ-џא-ת،؟ء-ي٠-٩–—‘“”•←-⇿☀-➿、-』ぁ-ゖァ-ー一-鿿가-힣"
    r"\u200b-\u200f\ufe0f\U0001f1e6-\U0001f1ff\U0001f300-\U0001faff"
)
"""Common characters that NFKC, which is slow, leaves as they are, whatever stands beside them."""

_COMMON_FORMS = {"…": "...", "’": "'", "\xa0": " "}
_ENTITY = r"&#?[A-Za-z0-9]{2,8};"


def unescape(texts: pl.Series) -> pl.Series:
    """Replace HTML entities, looking each distinct one up once."""
    entities = texts.str.extract_all(_ENTITY).explode().drop_nulls().unique().to_list()
    if not entities:
        return texts
    return texts.str.replace_many({entity: html.unescape(entity) for entity in entities})


def fold(texts: pl.Series) -> pl.Series:
    """One spelling for text that reads the same: entities, width, ligatures, case, apostrophes."""
    texts = where_found(texts, "&", unescape)
    texts = where_found(texts, "[…’\xa0]", lambda found: found.str.replace_many(_COMMON_FORMS))
    return where_found(texts, f"[^{ALREADY_NORMAL}]", _normalized).str.to_lowercase()


def _normalized(texts: pl.Series) -> pl.Series:
    return texts.str.normalize("NFKC").str.replace_all("’", "'")


def where_found(
    texts: pl.Series, pattern: str, change: Callable[[pl.Series], pl.Series]
) -> pl.Series:
    """Change only the texts with the pattern, since looking is much quicker than replacing."""
    rows = texts.str.contains(pattern).arg_true()
    return texts.clone().scatter(rows, change(texts.gather(rows))) if len(rows) else texts


def word_counts(texts: pl.Series) -> pl.Series:
    """Lengths as a word processor counts them; a Chinese or Japanese character is one word."""
    ideographs = r"\p{Han}\p{Hiragana}\p{Katakana}"
    return texts.str.count_matches(rf"[{ideographs}]|[^\s\x1c-\x1f{ideographs}]+")
