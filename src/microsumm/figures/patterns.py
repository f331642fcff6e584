"""Patterns over roles. A post is a string with one letter for each token, whatever its language.

`<a b>` is a token of either role and `<^a b>` one of neither. The rest is a regular expression,
in which white space is ignored.
"""

import re
from collections.abc import Iterator
from functools import cache

import numpy as np
import polars as pl

from microsumm.types import Mask

_ROLES = """
end word name number year numeral fraction scale multiplier ordinal implied hazard storm speed area
state participle verb force toll bare_toll bodies lives magnitude category wind contained
people group homes customers be official revise fall only rise exceed claim count least about guess
suppose negation denial report part severe further daily elsewhen lately unreal opinion plea mine
site unit percent label lesser a to at or and between from of the in there since onward which then
after common disaster person victim attribute found last search moved_on all nobody accounted
above nears instead up_to
, : - range ? .
""".split()
CODES = {role: code for code, role in enumerate(_ROLES, 0x10)}
"""The ASCII code of each role's letter."""
REACH = 24
"""How many tokens on each side of a number bear on it."""
_MOST_REPEATS = 6
# Roles that stand for several.
_FAMILIES = {
    "word": "word name common opinion plea site a ordinal attribute last search nobody accounted",
    "about": "about above",
    "exceed": "exceed nears",
    "guess": "guess up_to",
    "hazard": "hazard storm",
    "number": "number year",
    "outcome": "state participle",
    "noun": "people group homes customers person victim",
    "person": "person victim",
    "be": "be found all",
    "then": "then after",
    "stop": ". ? end",
    "onward": "onward in there since which mine lately",
}

ROUGHLY = "<least about guess further official between only>*"
UPPER_END = "(?:<to or range and> <about guess>? <number>)?"
COUNTED = (
    f"{UPPER_END} <about further of>* (?:<name hazard>? <attribute>)?"
    "(?:<noun>{1,2} | <word> <group person homes customers> | <name> <people>)?"
    "<of about further least>*"
)
MOVES = "<rise revise fall exceed>"
LINKING = "(?:<be official guess severe which> <to>?){0,5}"
# "A third person, a man of 70, has died."
DIES = f"(?:<,> <^stop , outcome verb>{{1,6}} <,>)? {LINKING} <to>? <outcome>"
AGE = "(?:<,> <number> <,>)?"
DESCRIBED = "<name common attribute hazard official>{0,3}"
ASIDE = "<^stop number outcome verb>"
IN_PHRASE = "<^stop then , : - number>"
IN_CLAUSE = "<^stop then>"
FINISHED = (
    "<stop , : - range and onward then to at from part be official least guess hazard number report"
    " rise fall exceed revise daily moved_on>"
)


def roles_in(pattern: str) -> list[str]:
    """Those that some `<a b>` name, with their families."""
    named = re.sub("[<>]", " ", pattern).split()
    return " ".join(_FAMILIES.get(role, role) for role in named).split()


@cache
def letters(pattern: str) -> str:
    def either(match: re.Match[str]) -> str:
        roles = roles_in(match[2])
        return "[" + match[1] + "".join(rf"\x{CODES[role]:x}" for role in roles) + "]"

    return "".join(re.sub(r"(?<!\(\?)<(\^?)([^>]+)>", either, pattern).split())


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """Repeats are bounded, so that a search is linear in the text however it backtracks."""
    return re.compile(letters(pattern).replace("*", f"{{0,{_MOST_REPEATS}}}"))


def search(pattern: str, tokens: str, near: Mask) -> Iterator[re.Match[str]]:
    """The matches within each stretch of tokens where `near` holds."""
    edges = np.flatnonzero(np.diff(near, prepend=False, append=False)).tolist()
    finditer = compiled(pattern).finditer
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        yield from finditer(tokens, start, end)


@cache
def _for_polars(pattern: str) -> str:
    """Letters are ASCII. Saying so makes a pattern much quicker to compile."""
    ascii_only = letters(pattern).replace(".", r"[^\n]")
    return ascii_only.replace("[^", r"[^\x80-\U0010ffff")


def before(pattern: str) -> pl.Expr:
    """Whether the tokens up to a number end in the pattern."""
    return pl.col("before").str.contains(_for_polars(f"(?:{pattern})$"))


def after(pattern: str) -> pl.Expr:
    return pl.col("after").str.contains(_for_polars(f"^(?:{pattern})"))


def anywhere(pattern: str) -> pl.Expr:
    return (pl.col("before") + pl.col("after")).str.contains(_for_polars(pattern))
