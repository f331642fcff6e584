"""Tests on the words before and after a number.

Patterns are written over the roles of vocabulary.toml; see `tokens.letters`.
"""

import polars as pl

from microsumm.figures.tokens import letters

OUTCOME = "<state participle>"
NOUN = "<people group homes customers>"
ROUGHLY = "<least about guess further official between only>*"
UPPER_END = "(?:<to or - and> <about guess>? <number>)?"
COUNTED = f"{UPPER_END} <about further of>* {NOUN}? <further>?"
ASIDE = "<^. ? end number state participle verb>"
FINISHED = (
    "<. , : - ? end and onward then to from part be official least guess hazard number report>"
)


def before(pattern: str) -> pl.Expr:
    return pl.col("before").str.contains(letters(f"(?:{pattern})$"))


def after(pattern: str) -> pl.Expr:
    return pl.col("after").str.contains(letters(f"^(?:{pattern})"))


def anywhere(pattern: str) -> pl.Expr:
    return (pl.col("before") + pl.col("after")).str.contains(letters(pattern))


def offset_after(pattern: str) -> pl.Expr:
    """How far after the number the pattern's last token is."""
    found = pl.col("after").str.extract(letters(f"^({pattern})"))
    return found.str.len_bytes().cast(pl.Int64)


def offset_before(lead: str, rest: str) -> pl.Expr:
    """How far before the number the last token of `lead` is, as a negative offset."""
    found = pl.col("before").str.extract(letters(f"(?:{lead})({rest})$"))
    return -1 - found.str.len_bytes().cast(pl.Int64)
