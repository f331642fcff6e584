"""A first look at a very large input, for the posts that may give a rare or a new figure."""

from functools import cache

import polars as pl

from microsumm.corpus.copies import copy_keys
from microsumm.corpus.lexicon import spaced_entries
from microsumm.corpus.strata import Quota, Strata
from microsumm.figures.tokens import folded
from microsumm.figures.vocabulary import KINDS, LANGUAGES, entries

# The latest reports decide a figure, so those are all read, as they are in a smaller input.
_BY_KIND = Quota("kinds of figure", total=6_000, drawn=400, latest=300)
# A value that few posts give may be a place's own, or the last step of a count that fell silent.
_BY_VALUE = Quota("values of figures", total=4_000, drawn=3)
# Each word for a kind is replaced by one of Unicode's private characters, which no key has.
_SIGNS = {kind: chr(0xE000 + at) for at, kind in enumerate(KINDS)}
_SIGN, _NUMBER = "[\ue000-\ue0ff]", r"\d[\d·]*"
# As far apart as in "death toll from the floods rises to 14".
_BETWEEN = "[^\\d\ue000-\ue0ff]{0,40}"


def figure_strata(spaced: pl.Series) -> Strata:
    """For `spaced_words`: each number that stands near a word for what is counted."""
    keywords, numerals = _replacements()
    signed = spaced.str.replace_many(keywords, leftmost=True)
    rows = signed.str.contains(_SIGN).arg_true()
    signed = signed.gather(rows).str.replace_many(numerals, leftmost=True)
    near = pl.concat(
        pl.DataFrame({"row": rows, "near": signed.str.extract_all(pattern)})
        for pattern in (_NUMBER + _BETWEEN + _SIGN, _SIGN + _BETWEEN + _NUMBER)
    )
    found = near.explode("near").drop_nulls()
    kind, value = (found["near"].str.extract(pattern, 0) for pattern in (_SIGN, _NUMBER))
    found = found.select("row", kind=kind, value=value)
    return {_BY_KIND: found.drop("value"), _BY_VALUE: found}


@cache
def _replacements() -> tuple[dict[str, str], ...]:
    """A sign for each word for a kind, and digits for each numeral; the longest words first."""
    known = pl.concat(map(entries, LANGUAGES))
    known = pl.concat([known, known.with_columns(folded(pl.col("entry")))])
    known = known.with_columns(entry=copy_keys(known["entry"])["key"])
    known = known.with_columns(entry=spaced_entries(" " + pl.col("entry") + " "))
    known = known.sort(pl.col("entry").str.len_bytes(), "entry", "role", descending=True)
    kind = pl.when(role="area").then(pl.lit("burned")).otherwise("meaning")
    digits = pl.col("value").cast(pl.Int64).cast(pl.String)
    sign = kind.replace_strict(_SIGNS, default=None) + " " + digits.fill_null("")
    return tuple(
        dict(known.select("entry", by=" " + by + " ").drop_nulls().iter_rows())
        for by in (sign, pl.when(pl.col("role").is_in(["numeral", "scale"])).then(digits))
    )
