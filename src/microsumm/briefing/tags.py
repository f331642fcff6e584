"""Hashtags and handles: those that are words of a sentence stay as words, and the others go."""

import re
from dataclasses import dataclass
from functools import lru_cache

import regex

from microsumm.briefing.labels import is_speaker, listed
from microsumm.briefing.usage import PUNCTUATION, Usage, camel_words
from microsumm.text.clean import MENTION

# The library `re` would end a tag at the first vowel sign of an Indian script.
TAG = regex.compile(rf"(?<![\w&])(?:#(?=\w*\p{{L}})\w+|(?<!/){MENTION})")
_WITHIN = re.compile(r"(?<!\S)([^\s#@]\S*) ((?:#\w+ )+)([^\W\d_]+)")
_CHECK_IN = re.compile(r"(#\w+ #\w+) @ ")
_YEAR = re.compile(r"#20[1-3]\d")
_MODIFIER = re.compile(r"(?:flood|rain|quake|storm|fire|war)-(?:hit|stricken|\w+ed)$")
_DECIMAL = re.compile(r"\d[.,]\d$")
ATTRIBUTED = re.compile(r"""[,"”'’] (?:\S+ ){1,6}(?i:says|said)$""")
_SAYS = ("says", "said", "confirms", "reports", "warns", "dice", "confirma", "informa")
_HAZARD_LABELS = ("fire:", "fires:", "flood:", "floods:", "earthquake:", "quake:", "storm:")
_SHOUTED_VERBS = ("IS", "HAS", "WAS", "WILL", "WOULD")
# Most tags are those of many posts.
_REMEMBERED = 4_096


@dataclass(frozen=True)
class Untagged:
    text: str
    dropped: tuple[str, ...] = ()
    """The hashtags that went, as words."""
    odd: int = 0
    """How many of those that stay read as no words do, such as yycflood or a handle."""
    headless: bool = False
    """It follows a handle, which may be its subject or only the person that it answers."""


def parted(text: str, usage: Usage, open_words: frozenset[str]) -> str:
    """With a line break where the event's tags stand in for a full stop."""

    def part(found: re.Match[str]) -> str:
        before, tags, after = found[1], found[2].split(), found[3]
        ends = before[0].islower() and before not in open_words and before[-1] not in ",:"
        starts = after.istitle() and not usage.is_name(after)
        if not (ends and starts and any(map(usage.is_event_tag, tags))):
            return found[0]
        joined = usage.joins(usage.read(tags[-1])[0].rpartition(" ")[2], after)
        return found[0] if joined else f"{before} {found[2]}\n{after}"

    if " #" not in text:
        return text
    return _WITHIN.sub(part, _CHECK_IN.sub("\\1\n", text) if " @ " in text else text)


def untagged(sentence: str, usage: Usage, open_words: frozenset[str]) -> Untagged:
    if "#" not in sentence and "@" not in sentence:
        return Untagged(sentence)
    tokens = sentence.split()
    plain = [place for place, token in enumerate(tokens) if not _is_tag(token)]
    if not any(any(map(str.isalnum, tokens[place])) for place in plain):
        return Untagged("", _hashtags(tokens))
    start, end = plain[0], plain[-1] + 1

    def joins(before: str, after: str) -> bool:
        return usage.joins(_spelled(before).rpartition(" ")[2], _spelled(after).partition(" ")[0])

    def leads_on(place: int) -> bool:
        if ATTRIBUTED.search(" ".join(tokens[:place])):
            return False
        if _spelled(tokens[place - 1]).lower() in open_words or _MODIFIER.search(tokens[place - 1]):
            return True
        before = tokens[place - 1].lower().rstrip(":")
        credits = before in "-–—" and is_speaker(usage.read(tokens[place])[0])
        if tokens[place][0] == "@" and (credits or before in listed("before_handle")):
            return True
        # One that repeats a word of the sentence is only a tag.
        repeats = _spelled(tokens[place]).lower() in map(str.lower, tokens[:place])
        return joins(tokens[place - 1], tokens[place]) and not (repeats or is_label(tokens[place]))

    def is_label(token: str) -> bool:
        """As #FloodSL is, which is on every post."""
        tag = token.rstrip(PUNCTUATION)
        return usage.is_event_tag(tag) and " " not in usage.read(tag)[0]

    # A sentence that would start in lower case, or with a verb, has the tag as its subject.
    first = tokens[start]
    follows_on = start > 0 and (
        first[0].islower() or first in open_words or first in _SHOUTED_VERBS
    )
    headless = follows_on and tokens[start - 1][0] == "@" and first not in _SAYS
    if follows_on or (start and tokens[start - 1][-1] == ":"):
        start -= 1
    # As in "#Lithgow Fire: Road closed".
    start -= bool(start and tokens[start - 1][0] == "#" and first.lower() in _HAZARD_LABELS)
    while start and tokens[start - 1][0] != "@" and joins(tokens[start - 1], tokens[start]):
        start -= 1
    # "To aid #Haiti", "the growing #CampFire" and "survivors of 7.8 #quake" lack their last word.
    before = tokens[end - 2].lower() if end > 1 and tokens[end - 1][-1].isalnum() else ""
    magnitude = before in open_words and _DECIMAL.match(tokens[end - 1])
    verb = before == "to" and tokens[end - 1].lower() in listed("transitive")
    described = before in listed("articles") and tokens[end - 1].lower() in listed("describing")
    if end < len(tokens) and (magnitude or described or verb):
        end += 1
    while end < len(tokens) and (
        leads_on(end) or (end > plain[-1] + 1 and tokens[end - 1][-1] == ",")
    ):
        end += 1
    kept, odd = " ".join(tokens[start:end]), 0
    if "#" in kept or "@" in kept:
        odd = sum(not usage.read(tag)[1] for tag in TAG.findall(kept))
        kept = TAG.sub(lambda tag: usage.read(tag[0])[0], kept)
    return Untagged(kept.lstrip("."), _hashtags(tokens[:start] + tokens[end:]), odd, headless)


def _is_tag(token: str) -> bool:
    return token[0] in "#@.(" and _is_only_tags(token)


@lru_cache(_REMEMBERED)
def _is_only_tags(token: str) -> bool:
    rest = TAG.sub("", token).strip(PUNCTUATION + "#")
    return token.lstrip(".(")[:1] in ("#", "@") and (not rest or bool(_YEAR.fullmatch(token)))


@lru_cache(_REMEMBERED)
def _spelled(token: str) -> str:
    """#PuertoRico as Puerto Rico. A handle loses only its sign."""

    def words(tag: regex.Match[str]) -> str:
        return tag[0][1:] if tag[0][0] == "@" else " ".join(camel_words(tag[0][1:])) or tag[0]

    return TAG.sub(words, token) if "#" in token or "@" in token else token


def _hashtags(tokens: list[str]) -> tuple[str, ...]:
    tags = TAG.findall(" ".join(tokens)) if tokens else ()
    return tuple(_spelled(tag) for tag in tags if tag[0] == "#")
