"""Pass over the posts that cannot hold a figure, which are nine in ten, before reading any."""

from functools import cache

import polars as pl

from microsumm.figures.tokens import folded, lexicon
from microsumm.figures.vocabulary import KINDS, hints, languages_for
from microsumm.text.clean import LINK, MENTION

# Shorter keywords are found within other words: "die" in "soldier".
_SHORT = 5
_MAGNITUDE = r"(?:^|[^0-9.,])[1-9][.,][0-9](?:$|[^0-9])"
_DIGIT = "[0-9０-９٠-٩۰-۹०-९]"
# Each search is built anew, in time that grows with its letters. A phrase's end will do.
_ENOUGH_WORDS = 3
_NUMBER_ROLES = ["numeral", "scale", "multiplier", "implied", "ordinal", "person", "last"]
_NUMBER_ROLES += ["all", "nobody", "negation"]


def may_have_figures(texts: pl.Series) -> pl.Series:
    """Whether each has a number and a word for what is counted or measured, or has a magnitude."""
    long, short, numbers = _patterns(languages_for(texts))
    found = texts.str.contains_any(long, ascii_case_insensitive=True) | texts.str.contains(short)
    rows = found.arg_true()
    words = texts.gather(rows).str.replace_all(f"{LINK}|{MENTION}", "")
    numbered = words.str.contains(_DIGIT)
    rest = (~numbered).arg_true()
    spaced = " " + words.gather(rest).str.replace_all(r"[ -@\n…“”]+", " ") + " "
    numbered.scatter(rest, spaced.str.contains_any(numbers, ascii_case_insensitive=True))
    return found.scatter(rows, numbered)


@cache
def _patterns(languages: tuple[str, ...]) -> tuple[list[str], str, list[str]]:
    known = lexicon(languages)
    labels = known.filter(pl.col("meaning").is_in(KINDS) | pl.col("role").is_in(["area", "speed"]))
    keywords = _spellings(pl.concat([labels.select("entry"), hints(languages).select("entry")]))
    short = [word for word in keywords if word.isascii() and len(word) < _SHORT]
    # A phrase is found anyway if one of its words is a keyword.
    single = {word for word in keywords if " " not in word}
    long = [word for word in keywords if word not in short]
    long = [word for word in long if word in single or single.isdisjoint(word.split())]
    numbers = _spellings(known.filter(pl.col("role").is_in(_NUMBER_ROLES)))
    numbers = sorted({" ".join(phrase.split()[-_ENOUGH_WORDS:]) for phrase in numbers})
    return (
        long,
        rf"(?:^|[^A-Za-z])(?i-u:{'|'.join(short)})(?:$|[^a-z])|{_MAGNITUDE}",
        [f" {word} " if word.isascii() else word for word in numbers],
    )


def _spellings(entries: pl.DataFrame) -> list[str]:
    """With and without accents, and in the cases that ASCII folding does not cover."""
    # An entry has a space after an elision, as in "d' eau", and a post has none.
    entry = pl.col("entry").str.replace(".*' ", "")
    accented = entry.filter(entry.str.len_bytes() > entry.str.len_chars())
    opening = accented.str.head(1).str.to_uppercase() + accented.str.slice(1)
    cases = [accented.str.to_uppercase(), accented.str.to_titlecase(), opening]
    forms = [entry, folded(accented), *cases]
    return sorted({word for form in forms for word in entries.select(form).to_series()})
