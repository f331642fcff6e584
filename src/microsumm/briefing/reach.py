"""Where statements apply. One town's all-clear says nothing of the next town's order."""

from functools import cache

import numpy as np
import polars as pl
import regex

from microsumm.geo import Geography
from microsumm.geo.gazetteer import NONE, gazetteer
from microsumm.geo.roles import keys_with
from microsumm.types import Floats, Ints, Mask

_WORD = r"(?:\p{Lu}[\p{L}\d]*(?:-[\p{Lu}\d]\w*)*)"
_NAME = regex.compile(
    rf"(?<![\w@/.'’-]){_WORD}(?: (?:(?:upon|de|del|la|do|da) )?{_WORD})*"
    r"(?: \d{1,3}\b(?![.,:]\d))?"
)
# A road or a zone, by a number or a letter.
_CODE = regex.compile(
    r"^(?:[A-Z]{1,3}[- ]?|(?:Route|Rte|Highway|Hwy|Interstate|Zone|Area|Sector|Ward|Line) )"
    r"(\d{1,4}|(?<=[a-z] )[A-Z])\b"
)
_BEFORE = regex.compile(r"(?r)(\w+)(?: the)? $")
_JOINT = regex.compile(r"(?:,|,? (?:and|&|or|y|e|et|und)) (?:the )?")
_NO_PLACE = ("storm", "event", "person", "body", "calendar")
_GENERIC = ("at", "toward", "link", "part", "area", "site")
_PREFIXES = frozenset("new old fort cape san santa saint la le el los las".split())
# A place in this share of the statements is the event's own, and tells no two of them apart.
_OWN_SHARE, _OWN_STATEMENTS = 0.3, 3
# Further from the event's own town, a place is no part of it.
_TOWN_KM = 8

_Name = tuple[str, bool, bool]
"""Its key, whether it stands as a place does, and whether it is in a list."""


def beyond(texts: pl.Series, geography: Geography) -> Mask:
    """Whether each row's statement is about a place that each column's, which names some, leaves
    out. Names that are alike count as one place, so this errs towards False."""
    names = list(map(_names, texts))
    entries = {
        _key(spelling): entry
        for place, entry in zip(geography.places, geography.entries.tolist(), strict=True)
        for spelling in place.spellings
    }
    placed = {key for own in names for key, as_place, _ in own if as_place or key in entries}
    keys = {key: column for column, key in enumerate(sorted(placed - {""}))}
    has, listed = np.zeros((2, len(texts), len(keys)), np.float32)
    for row, own in enumerate(names):
        for key, _, in_list in own:
            if key in keys:
                has[row, keys[key]], listed[row, keys[key]] = 1, in_list
    uses = has.sum(axis=0)
    is_own = uses >= max(_OWN_SHARE * len(texts), _OWN_STATEMENTS, uses.max(initial=0))
    has *= ~(is_own & (has @ ~is_own > 0)[:, None] & (listed == 0))
    covered = _covered(has, np.array([entries.get(key, NONE) for key in keys], int), is_own)
    named = has.any(axis=1)
    return ((has @ covered.T == 0) | (listed @ ~covered.T > 0)) & np.outer(named, named)


def _covered(has: Floats, entries: Ints, is_own: Mask) -> Mask:
    """For each statement, the places that it names, and those that may well lie within them."""
    world, located, covered = gazetteer(), entries != NONE, has > 0
    covered[:, located] |= has[:, located] @ world.within(entries[located], entries[located]).T > 0
    near = world.distances(entries[is_own], entries) < _TOWN_KM
    return covered | (has[:, is_own] @ (near | ~np.outer(located[is_own], located)) > 0)


def _names(text: str) -> list[_Name]:
    found: list[_Name] = []
    end = None
    for name in _NAME.finditer(text):
        words = name[0].lower().split()
        before = _BEFORE.search(text, endpos=name.start())
        previous = before[1].lower() if before else ""
        after = text[name.end() :].lower().split()[:1]
        if not _listed(*_NO_PLACE).isdisjoint(words) or previous in _listed("storm", "person"):
            continue
        # A warning can be "downgraded to Advice".
        as_place = previous in _listed("at", "toward") and (previous != "to" or len(words) > 1)
        as_place |= bool(_CODE.match(name[0]))
        as_place |= len(words) > 1 and not _listed("area", "site").isdisjoint(words)
        as_place |= after == ["residents"]
        joined = bool(found and found[-1][1] and _JOINT.fullmatch(text, end, name.start()))
        # "Alby, Kent" is one place, so only a word makes a list.
        if in_list := joined and text[end : name.start()] != ", ":
            found = [(key, placed, was or placed) for key, placed, was in found]
        found.append((_key(name[0]), as_place or joined, in_list))
        end = name.end()
    return found


def _key(name: str) -> str:
    """Its most telling word, so that "Hwy 70" is "Highway 70" and "Alby" is "Alby upon Wend"."""
    if code := _CODE.match(name):
        return code[1]
    words = name.lower().split()
    generic = _listed(*_GENERIC)
    telling = (word for word in words if word[2:] and word not in generic and word not in _PREFIXES)
    return next(telling, " ".join(words) * (len(words) > 1))


@cache
def _listed(*roles: str) -> frozenset[str]:
    return frozenset(keys_with(*roles))
