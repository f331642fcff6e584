"""One key for all spellings of a name: "St. John", "#SaintJohn" and "saint_john" share one."""

import polars as pl

_LETTERS = {"ı": "i", "ø": "o", "ł": "l", "đ": "d", "ß": "ss", "æ": "ae", "ة": "ه", "ى": "ي"}
_ABBREVIATIONS = {"st": "saint", "ste": "sainte", "mt": "mount", "ft": "fort"}
# Accents, Arabic vowel signs and stretching. Other scripts' marks are letters of their words.
_DECORATION = r"[\u0300-\u036f\u064b-\u065f\u0670\u0640\u02b0-\u02ff]|[^\p{L}\p{N}\p{M}]"
_RUSSIAN_CASE = r"(\p{Cyrillic}{3})[аеиоуыюяь]+$"
# A possessive that lost its apostrophe, and the particles that Arabic writes onto a word.
AFFIXES = (("s$", ""), ("^[وبلف]", ""), ("^و?لل", "ال"), ("^و[بل]", ""))


def word_keys(words: pl.Expr) -> pl.Expr:
    """The key of a name is the keys of its words, joined with nothing between them."""
    plain = words.str.normalize("NFKD").str.to_lowercase().str.replace_all(_DECORATION, "")
    return plain.str.replace_many(_LETTERS).str.replace(_RUSSIAN_CASE, "$1").replace(_ABBREVIATIONS)


def name_words(names: pl.Series) -> pl.Series:
    """For each name, the list of its words' keys."""
    return names.str.extract_all(r"[^\s_#-]+").list.eval(word_keys(pl.element()))


def name_keys(names: pl.Series) -> pl.Series:
    return name_words(names).list.join("")


def without_affixes(keys: pl.Expr) -> list[pl.Expr]:
    """What else a key may stand for."""
    return [keys.str.replace(affix, rest) for affix, rest in AFFIXES]
