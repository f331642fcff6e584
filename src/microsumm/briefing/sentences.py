"""Split a post into sentences, without the marks of its platform. No word is changed or moved."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import regex
import sentencex

from microsumm.briefing.tags import Usage, spelled, untagged
from microsumm.text.clean import LINK, MENTION, UNSPACED
from microsumm.text.language import stop_words

# Fewer words before a colon or a dash are a label or a speaker. As few after it are a speaker.
_HEADLINE_WORDS, _SPEAKER_WORDS = 5, 3
_ABBREVIATION_LETTERS = 4
# Some collectors strip the dots of a post that was cut to fit 140 characters.
_FULL_LENGTH = range(130, 146)

_QUOTING = re.compile(
    rf"[\"“]?\b[PM]?(?:RT|MT|rt|Rt)\b\s*:?\s*[\"“]?({MENTION})\s*:?|[\"“]\s*({MENTION}) ?:"
)
_CREDIT = re.compile(rf"[(\[]?\b(?:v[ií]a|cc|h/t|ht)\b:? ?(?:{MENTION} ?)+[)\]]?", re.IGNORECASE)
_LINK = re.compile(rf"\(?({LINK})")
_STUB = re.compile(r"\s(?:h|ht|htt|https?:?/?/?)\s*(?:…|\.+)?\s*$|\s*\(cont\)")
_ELLIPSIS = re.compile(r"\s*(?:…|\.{3,})[.…]*")
_PAUSE = re.compile(r"(?<=[^.\s]) ?\.\. ?(?=[^.\s])")
_UNSEEN = regex.compile(r"[\p{Cc}\p{Cf}\p{Co}\p{Cn}\p{Cs}\ufffd--[\n\u200c]]", regex.V1)
_PICTURES = regex.compile(
    r"(?:[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}\ufe0f\u20e3►▸→]"
    r"|(?<!\S)(?:[:;]'?-?[()DP/]+|</?3|[-=]*>{2,}|[-=]+>|\*+)(?!\S))+ *"
)
# An agency's dateline, as in "WACO, Texas (AP) -", stands between a headline and its story.
_DATELINE = r": [A-Z]{3}[A-Z .]*(?:, [\w. ]+)?\(\w+\)(?: ?[-–—]+)?"
# Two spaces may be a lost line break, or a slip before a name.
_GAP = r"  (?=(?:The|An?|This|It|We|They|He|She|Many|More|Please|If|For|To) [a-z])"
_BREAK = re.compile(rf"(?:\n|\s[|•]+\s|(?<!\S)\.\s|{_GAP}|{_DATELINE})[\s|•.]*")
_JOINT = re.compile(r"(; |؛ |: | [-–—]+ )")
_SIGNATURE = re.compile(r"\s[-^][A-Z]{2,3}\.?$|\s*[(\[](?i:videos?|photos?|pics?|\d/\d)[)\]]")
_LABEL = regex.compile(r"[\[(【]?([^:|\])】!.–—-]{2,30}?)\s*(?:[:|\])】!]+|\.{2,}|\s[-–—]+\s)\s*")
_SHOUTED = re.compile(
    r"#?(?:BREAKING(?: ?NEWS)?|(?i:breaking ?news)|RT|UPDATE|URGENTE?|JUST IN|عاجل)\b\W*+(?![a-z])"
)
_STAMP = re.compile(r"^[\d/.-]{6,10} \d\d?:\d\d:\d\d(?: [AP]M)? ")
_INNER_FLAG = re.compile(r"(?<=: )(?:BREAKING(?: NEWS)?|JUST IN|UPDATE): ")
_NUMBER = re.compile(r"[+(]?\d[\d ()/.-]{6}")
_PLEADED = re.compile(r"(?: (?i:please|pls|plz))? RT(?: RT)+$| (?i:please|pls|plz) RT$")
_ENQUOTED = re.compile(r'^["“]([^"“”]+?)\.?["”]$')
_NO_SPACES = regex.compile(f"[{UNSPACED}]")
_EDGES = " \t,;:|-–—~*•،؛/\\"
_STOPS = ".!。！।"


@dataclass
class Sentence:
    text: str
    end: str = "."
    """The mark that joins it to the next."""
    speaker: str | None = None
    """The account that it is quoted from."""
    opens: bool = False
    """It is the first of the post, or of a post that is quoted in it."""
    aside: bool = False
    """It comments on a quoted post."""
    stopped: bool = False
    """It ends with a full stop, which a cut would have taken."""
    cut: bool = False
    maybe_cut: bool = False
    false_stop: bool = False
    """Its full stop may be what a collector left of the dots of a cut."""
    unfinished: bool = False
    """It ends on a word such as "at", which only its link can complete."""
    link: str | None = None
    odd_tags: int = 0


@cache
def _lists() -> dict[str, dict[str, frozenset[str]]]:
    text = files("microsumm").joinpath("data", "brief-cutting.toml").read_text("utf-8")
    return {
        name: {language: frozenset(words.split()) for language, words in table.items()}
        for name, table in tomllib.loads(text).items()
    }


@cache
def _in_any_language(name: str) -> frozenset[str]:
    return frozenset().union(*_lists()[name].values())


def is_cuttable(language: str) -> bool:
    return language in _lists()["open"]


def split_post(text: str, language: str, usage: Usage) -> tuple[list[Sentence], list[str]]:
    """The sentences of an unescaped post, and the hashtags that are part of none, as words."""
    full = len(text) in _FULL_LENGTH
    text = _CREDIT.sub(" ", text if text.isascii() and text.isprintable() else _visible(text))
    parts = _QUOTING.split(_STUB.sub("…", text))
    speakers = [None, *((a or b)[1:] for a, b in zip(parts[1::3], parts[2::3], strict=True))]
    open_words = _lists()["open"].get(language) or stop_words(language)
    sentences: list[Sentence] = []
    tags: list[str] = []
    for speaker, passage in zip(speakers, parts[::3], strict=True):
        for earlier in sentences:
            earlier.aside = True
        start = len(sentences)
        for sentence in _split(_unquoted(passage) if speaker else passage, language, open_words):
            bare = untagged(_unlabelled(sentence.text), usage, open_words)
            tags += bare.dropped
            sentence.text = _unlabelled(
                _ENQUOTED.sub(r"\1", _PLEADED.sub("", bare.text).strip(_EDGES))
            )
            if any(map(str.isalnum, sentence.text)):
                word = sentence.text.rsplit(None, 1)[-1].lower()
                sentence.unfinished = is_cuttable(language) and word in open_words
                sentence.speaker, sentence.opens = speaker, len(sentences) == start
                sentence.odd_tags, sentence.cut = bare.odd, sentence.cut or bare.headless
                sentences.append(sentence)
            elif len(sentences) > start:
                sentences[-1].link = sentences[-1].link or sentence.link
    if sentences:
        sentences[-1].false_stop = usage.many
    if sentences and usage.lost_ellipses and not text.rsplit(None, 1)[-1].startswith("#"):
        last = sentences[-1]
        last.cut |= full and bool(speakers[-1] or last.link)
        last.maybe_cut = len(sentences) > 1 and not last.stopped
    return sentences, tags


def _visible(text: str) -> str:
    return _UNSEEN.sub("", re.sub(r"[^\S\n]", " ", text))


def _unquoted(passage: str) -> str:
    """Without the mark that closes a quoted post."""
    if passage.count("”") > passage.count("“") or passage.count('"') % 2:
        return re.sub(r'["”](?=[^"”]*$)', "\n", passage)
    return passage


def _unlabelled(text: str) -> str:
    text = _INNER_FLAG.sub("", _STAMP.sub("", text))
    while found := _LABEL.match(text):
        if not _in_any_language("flags").issuperset(spelled(found[1]).lower().split()):
            break
        text = text[found.end() :]
    found = _SHOUTED.match(text)
    return text[found.end() :] if found else text


def _split(passage: str, language: str, open_words: frozenset[str]) -> Iterator[Sentence]:
    stretches = _LINK.split(passage)
    for place in range(0, len(stretches), 2):
        link = stretches[place + 1] if place + 1 < len(stretches) else None
        if link and (link.endswith("...") or _ELLIPSIS.match(stretches[place + 2])):
            link = None
        pieces = _ELLIPSIS.split(_PAUSE.sub(" – ", _SIGNATURE.sub("", stretches[place].strip())))
        # Dots within a post are a pause, unless a feed has cut a headline to make room for a link.
        if len(stretches) == 1 and len(pieces) > 1:
            paused = " – ".join(filter(None, (piece.strip(_EDGES) for piece in pieces)))
            pieces = [paused] if _has_words(pieces[-1]) else [paused, ""]
        found: list[Sentence] = []
        for number, piece in enumerate(pieces, 1):
            texts = [s for line in _lines(piece, open_words) for s in _segmented(line, language)]
            for order, text in enumerate(texts, 1):
                found += _clauses(text, cut=number < len(pieces) and order == len(texts))
        if found and link:
            found[-1].link = link.rstrip(".,;:!?)]\"'")
        if found and place and stretches[place].lstrip()[:1].islower():
            found[0].cut = True
        yield from found


def _has_words(text: str) -> bool:
    return any(token[0].isalnum() for token in text.split())


def _lines(text: str, open_words: frozenset[str]) -> list[str]:
    """A break or a picture parts two sentences, unless the first leads on to the second."""

    def gap(found: regex.Match[str]) -> str:
        return "\n" if text[found.end() : found.end() + 1].isupper() else " "

    lines: list[str] = []
    listing = False
    for line in filter(str.strip, _BREAK.split(_PICTURES.sub(gap, text))):
        line = " ".join(line.split()).removeprefix("- ").replace(" : ", ": ").replace(" , ", ", ")
        last = lines[-1].rsplit(None, 1)[-1] if lines else "."
        if lines and (last[-1] in ":,،" or last.lower() in open_words):
            listing, lines[-1] = last[-1] == ":", f"{lines[-1]} {line}"
        elif (
            last[-1] not in _STOPS + "?؟" and line[0] not in "#@" and (listing or line[0].islower())
        ):
            lines[-1] += f", {line}" if listing else f" {line}"
        else:
            lines.append(line)
    return lines


def _segmented(line: str, language: str) -> list[str]:
    sentences: list[str] = []
    for text in sentencex.segment(language, line):
        if sentences and _is_abbreviation(sentences[-1].rsplit(None, 1)[-1], text):
            sentences[-1] += text
        elif text.strip():
            sentences.append(text)
    return [text.strip() for text in sentences]


def _is_abbreviation(word: str, following: str) -> bool:
    stem = word.removesuffix(".")
    short = len(stem) == 1 or (len(stem) <= _ABBREVIATION_LETTERS and following[:1].islower())
    return (
        stem != word
        and stem.isalpha()
        and (short or stem.lower() in _in_any_language("abbreviations"))
    )


def _clauses(text: str, *, cut: bool) -> list[Sentence]:
    """A headline is parted from what follows it, but no statement from its speaker."""
    bare = text.rstrip(_STOPS + " ")
    abbreviated = re.search(r"\b(?:\w\.)+\w$", bare) and bare != text and not bare[-1].isdigit()
    first, *rest = _JOINT.split(bare + "." * bool(abbreviated))
    clauses = [Sentence(first)]
    for joint, clause in zip(rest[::2], rest[1::2], strict=True):
        before = clauses[-1]
        says_more = _length(clause) > _SPEAKER_WORDS or (cut and clause is rest[-1])
        # A number belongs to its label, and a dash before lower case interrupts a sentence.
        interrupts = joint[0] == " " and clause[:1].islower()
        goes_on = interrupts or (joint == ": " and _NUMBER.match(clause))
        if _length(_unlabelled(before.text)) >= _HEADLINE_WORDS and says_more and not goes_on:
            before.end = joint.rstrip()
            clauses.append(Sentence(clause))
        else:
            before.text += joint + clause
    clauses[-1].cut, clauses[-1].stopped = cut, bare != text
    clauses[-1].end = "。" if _NO_SPACES.match(bare[-1:]) else "."
    return clauses


def _length(text: str) -> int:
    return sum(token[0].isalnum() for token in text.split())
