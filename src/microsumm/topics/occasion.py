"""What a running story is, and whose: "Calder Metro strike"."""

import calendar
import tomllib
from collections import Counter
from functools import cache
from importlib.resources import files

import polars as pl

from microsumm.text.clean import HASHTAG, LINK, MENTION
from microsumm.text.tagger import ordinary_words

# So many of the posts have to tell of the occasion, and give the name.
_OCCASION_SHARE, _NAME_SHARE, _LEAST_POSTS = 0.14, 0.1, 3
_NAME = r"\p{Lu}\p{Ll}{2}[\p{L}-]*(?: \p{Lu}[\p{L}\d-]*){0,2}"
# A name counts so many times more where it stands just before the occasion.
_BEFORE, _MOST_NAMES = 4, 20
_CALENDAR = {name.lower() for name in (*calendar.day_name, *calendar.month_name)}


def named_occasion(sample: pl.Series) -> str | None:
    uses = {name: sample.str.contains(pattern).sum() for name, pattern in _occasions().items()}
    occasion = max(uses, key=uses.__getitem__)
    if uses[occasion] < max(_OCCASION_SHARE * len(sample), _LEAST_POSTS):
        return None
    texts = sample.str.replace_all(f"{LINK}|{MENTION}|{HASHTAG}", ",")
    names, pattern = _names(texts), _occasions()[occasion]

    def weight(name: str) -> float:
        given = int(texts.str.contains(name).sum())
        before = int(texts.str.contains(rf"{name}(?:'s)? (?:\w+ )?{pattern}").sum())
        return (given + _BEFORE * before) * (given >= max(_NAME_SHARE * len(texts), _LEAST_POSTS))

    name = max(names, key=weight, default=None)
    if name is None or not weight(name):
        return None
    whole = max((n for n in names if f" {name} " in f" {n} "), key=lambda n: names[n] * len(n))
    return whole if pl.Series([whole]).str.contains(pattern)[0] else f"{whole} {occasion}"


def _names(texts: pl.Series) -> dict[str, int]:
    """The commonest, with the number of posts that have each. One ordinary word is none."""
    found = Counter(sorted(texts.str.extract_all(_NAME).list.unique().explode().drop_nulls()))
    plain = set(texts.str.extract_all(r"\b\p{Ll}+").explode()) | _CALENDAR
    within = set(texts.str.extract_all(r"[\p{Ll},] \p{Lu}\w+").explode().str.slice(2))
    ordinary = ordinary_words([name.split()[0] for name in found])

    def is_name(name: str) -> bool:
        first, *others = name.split()
        stands = first not in ordinary or (first in within and bool(others))
        return stands and not plain.issuperset(name.lower().split())

    named = [(name, count) for name, count in found.most_common() if count > 1 and is_name(name)]
    return dict(named[:_MOST_NAMES])


@cache
def _occasions() -> dict[str, str]:
    listed = files("microsumm").joinpath("data", "occasions.toml").read_text("utf-8")
    signs = str.maketrans({" ": "|", "*": "[a-z]*", "_": " "})
    return {
        name: rf"(?i:\b(?:{words.translate(signs)})\b)"
        for name, words in tomllib.loads(listed).items()
    }
