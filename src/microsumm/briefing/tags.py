"""Hashtags and handles: those that are words of a sentence stay as words, and the others go."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import regex

from microsumm.text.clean import LINK, MENTION

_WORD = re.compile(r"[#@]?[^\W_][\w'’]*")
_LINK = re.compile(LINK)
# The library `re` would end a tag at the first vowel sign of an Indian script.
TAG = regex.compile(rf"(?<![\w&/])(?:#(?=\w*\p{{L}})\w+|{MENTION})")
_BETWEEN_CAPITALIZED = regex.compile(r"(?<=\p{Ll}{2})(?=\p{Lu}\p{Ll})")
# Among so many posts, far more than this share have three dots.
_MANY_POSTS, _LEAST_DOTTED = 200, 0.01
_DECIMAL = re.compile(r"\d[.,]\d$")
_SAYS = ("says", "said", "confirms", "reports", "warns", "dice", "confirma", "informa")
_PUNCTUATION = ".,:;!?()[]\"“”'’،؛؟"


class Usage:
    """How the posts write: their words and pairs of words without a # or an @, and their dots."""

    def __init__(self, texts: Sequence[str]) -> None:
        dotted = sum("..." in text for text in texts)
        self.many = len(texts) >= _MANY_POSTS
        self.lost_ellipses = self.many and dotted < _LEAST_DOTTED * len(texts)
        """Whether a collector may have stripped the dots that mark a cut."""
        self.words: set[str] = set()
        self.pairs: set[tuple[str, str]] = set()
        for text in texts:
            self.words.update(_WORD.findall(lower := _LINK.sub(".", text).lower()))
            # A word keeps the mark after it, so no pair reaches across one.
            tokens = lower.split()
            self.pairs.update((a, b.rstrip(_PUNCTUATION)) for a, b in pairwise(tokens))

    def joins(self, before: str, after: str) -> bool:
        last, first = spelled(before).split()[-1], spelled(after).split()[0]
        return (last.lower(), first.lower().rstrip(_PUNCTUATION)) in self.pairs

    def knows(self, tag: str) -> bool:
        return self.words.issuperset(spelled(tag).lower().split())


@dataclass(frozen=True)
class Untagged:
    text: str
    dropped: tuple[str, ...] = ()
    """The hashtags that went, as words."""
    odd: int = 0
    """How many of those that stay read as no words do, such as yycflood or a handle."""
    headless: bool = False
    """It follows a handle, which may be its subject or only the person that it answers."""


def spelled(text: str) -> str:
    """#PuertoRico as Puerto Rico. A handle is a name, and loses only its sign."""

    def words(found: regex.Match[str]) -> str:
        if found[0][0] == "@":
            return found[0][1:].replace("@", " at ")
        return _BETWEEN_CAPITALIZED.sub(" ", found[0][1:]).replace("_", " ").strip() or found[0]

    return TAG.sub(words, text) if "#" in text or "@" in text else text


def untagged(sentence: str, usage: Usage, open_words: frozenset[str]) -> Untagged:
    if "#" not in sentence and "@" not in sentence:
        return Untagged(sentence)
    tokens = sentence.split()
    plain = [place for place, token in enumerate(tokens) if not _is_tag(token)]
    if not any(any(map(str.isalnum, tokens[place])) for place in plain):
        return Untagged("", _hashtags(tokens))
    start, end = plain[0], plain[-1] + 1

    def leads_on(before: str, after: str) -> bool:
        return spelled(before).lower() in open_words or usage.joins(before, after)

    # A sentence that would start in lower case, or with a verb, has the tag as its subject.
    first = tokens[start]
    follows_on = start > 0 and (first[0].islower() or first in open_words)
    headless = follows_on and tokens[start - 1][0] == "@" and first not in _SAYS
    if follows_on or (start and tokens[start - 1][-1] == ":"):
        start -= 1
    while start and usage.joins(tokens[start - 1], tokens[start]):
        start -= 1
    # "To aid #Haiti" and "survivors of 7.8 #quake" lack their last word.
    before = tokens[end - 2].lower() if end > 1 and tokens[end - 1][-1].isalnum() else ""
    magnitude = before in open_words and _DECIMAL.match(tokens[end - 1])
    if end < len(tokens) and (before == "to" or magnitude):
        end += 1
    while end < len(tokens) and (
        leads_on(tokens[end - 1], tokens[end])
        or (end > plain[-1] + 1 and tokens[end - 1][-1] == ",")
    ):
        end += 1
    kept = " ".join(tokens[start:end])
    odd = sum(tag[0] == "@" or not usage.knows(tag) for tag in TAG.findall(kept))
    return Untagged(
        spelled(kept).lstrip("."), _hashtags(tokens[:start] + tokens[end:]), odd, headless
    )


def _is_tag(token: str) -> bool:
    return token.lstrip(".(")[:1] in ("#", "@") and not TAG.sub("", token).strip(_PUNCTUATION + "#")


def _hashtags(tokens: list[str]) -> tuple[str, ...]:
    return tuple(spelled(tag) for tag in TAG.findall(" ".join(tokens)) if tag[0] == "#")
