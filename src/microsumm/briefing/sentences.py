"""Split a post into sentences, without the marks of its platform. No word is moved."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import regex
import sentencex

from microsumm.briefing.datelines import without_datelines
from microsumm.briefing.labels import (
    PLEA,
    is_relay,
    is_speaker,
    listed,
    uncredited,
    unlabelled,
    word_lists,
)
from microsumm.briefing.layout import HARD_SPACE, PICTURE, paragraphs
from microsumm.briefing.tags import ATTRIBUTED, parted, untagged
from microsumm.briefing.usage import Usage
from microsumm.text.clean import LINK, MENTION, UNSPACED
from microsumm.text.language import stop_words

# Fewer words before a colon or a dash are a label or a speaker. As few after it are a speaker.
_HEADLINE_WORDS, _SPEAKER_WORDS = 5, 3
_ABBREVIATION_LETTERS = 4
# Some collectors strip the dots of a post that was cut to fit 140 characters.
_FULL_LENGTH = range(130, 146)

_QUOTING = re.compile(
    rf"[\"“]?\b[PM]?(?:[RMQ]T|rt|Rt)\b\s*:?\s*[\"“]?({MENTION})\s*:?|[\"“]\s*({MENTION}) ?:"
)
# Weibo closes a tag with a second sign, writes a face as [心], and quotes a post after two slashes.
_WEIBO_TAG = regex.compile(r"#([^#\s]{0,30}\p{Han}[^#\s]{0,30})#")
_WEIBO_FACE = regex.compile(r"\[\p{Han}{1,4}\]")
_WEIBO_QUOTING = re.compile(r"// ?(@[^\s:：]{1,30})[:：]")
_RETWEETED = re.compile(rf"^Retweeted [^():]{{1,40}}\(({MENTION})\):")
_RELAYED = re.compile(rf"({MENTION}) ?: ")
_CREDIT = re.compile(
    rf"[(\[]?\b(?:v[ií]a|cc|h/t|ht|source(?=:))\b:? ?(?:{MENTION} ?)+[)\]]?", re.IGNORECASE
)
_LINK = re.compile(rf"\(?({LINK})")
# A post that is cut in its link, or in a tag after other tags or a full stop, has lost no word.
_CUT_LINK = re.compile(r"\s(?:ht|htt|https?:?/?/?)\s*(?:…|\.+)?\s*$")
_CUT_TAG = re.compile(r"(#\w+|[a-z]{4}[.!]) +[#@]\w* ?(?:…|\.{3})\.?$")
_STUB = re.compile(r"(?<!\d)\sh\s*(?:…|\.+)?\s*$|\s*\(cont\)")
# The last characters of a post, in which those are looked for.
_END = 60
# A link within a sentence is set aside as this character, which no visible text has.
INNER_LINK = "\ue000"
_GOES_ON = re.compile(r",? (?:or|and|for|to|o|ou|oder) [\w(+]")
_ELLIPSIS = re.compile(r"\s*(?:…|\.{3,})[.…]*")
_PAUSE = re.compile(r"(?<=[^.\s]) ?\.\. ?(?=[^.\s])")
_UNSEEN = regex.compile(r"[\p{Cc}\p{Cf}\p{Co}\p{Cn}\p{Cs}\ufffd--[\n\u200c]]", regex.V1)
_PICTURES = regex.compile(
    rf"(?:{PICTURE}|\u20e3"
    r"|(?<!\S)(?:[:;]'?-?[()DP/3]+|</?3|[-=]*>{2,}|[-=]+>|\*+)(?!\S))+ *"
)
_SIGNS = re.compile(r"[^ -~]|[;<>*]")
# Two spaces may be a lost line break, or a slip before a name.
_GAP = r"  (?=(?:The|An?|This|It|We|They|He|She|Many|More|Please|If|For|To) [a-z])"
_BREAK = re.compile(rf"(?:\n|\s[|•]+\s|(?<!\S)\.\s|{_GAP})[\s|•.]*")
_INNER_STOP = re.compile(r"[.!?].|[^ -ɏ‘-”–—]")
_BREAK_SIGNS = re.compile(r"[\n|•]")
_JOINT = re.compile(r"(; |؛ |: | [-–—]+ )")
_UNNAMED_SOURCE = re.compile(r"(?i)(?:an? )?(?:official|source)s? (?:with|close|familiar) ")
_SIGNATURE = re.compile(r"\s[-^][A-Z]{2,3}\.?$|\s*[(\[](?i:videos?|photos?|pics?)[)\]]")
# "1/2 of the town" and "1/2 mile" are no places in a thread.
_PART = re.compile(r" ?[(\[][1-9]/[2-9][)\]]|^(?:1/[2-9]:? (?=[A-Z])|[2-9]/[2-9]:? (?!of ))")
_NUMBER = re.compile(r"[+(]?\d[\d ()/.-]{6}")
_ENQUOTED = re.compile(r"""["“]([^"“”]+?)\.?["”]|['‘]([^'‘’]+?)\.?['’]""")
_INITIALS = re.compile(r"(?<!\w)(?:\w\.)+[^\W\d]$")
_LONE_LETTER = re.compile(r"[a-z,] [b-z]$")
_SURE_STOP = re.compile(r"\w{4}[.!]$")
_LAUGHING = re.compile("[😂🤣😆😜😝😹🙃🙄🤡🤪😏]|(?<!\\S)/s(?!\\S)")
_NO_SPACES = regex.compile(f"[{UNSPACED}]")
_EDGES = " \t,;:|-–—~*•◎،؛/\\#@"
_AFTER_LINK = ".,;:!?)]\"'"
_STOPS = ".!。！।"


@dataclass(slots=True)
class Sentence:
    text: str
    end: str = "."
    """The mark that joins it to the next."""
    speaker: str | None = None
    handle: str | None = None
    """The account that it is quoted from, as words and as written."""
    opens: bool = False
    """It is the first of the post, or of a post that is quoted in it."""
    set_off: bool = False
    """It starts a later paragraph, or it is a list under its heading."""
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
    starred: bool = False
    """It starts with a star, as a correction does."""
    announces: bool = False
    """It ends on a colon before a link."""
    link: str | None = None
    inner_links: tuple[str, ...] = ()
    """One for each `INNER_LINK` in its text."""
    odd_tags: int = 0


def is_cuttable(language: str) -> bool:
    return language in word_lists()["open"]


def split_post(text: str, language: str, usage: Usage) -> tuple[list[Sentence], list[str]]:
    """The sentences of an unescaped post, and the hashtags that are part of none, as words."""
    full = len(text) in _FULL_LENGTH
    text = text if text.isascii() and text.isprintable() else _visible(text)
    text, part = _unnumbered(usage.unsigned(text, is_speaker))
    open_words = word_lists()["open"].get(language) or stop_words(language)
    sentences: list[Sentence] = []
    # A laughing face marks a post as the tag #lol does.
    tags = ["lol"] if (" /s" in text or not text.isascii()) and _LAUGHING.search(text) else []
    for handle, passage in _passages(text):
        start, speaker = len(sentences), handle and usage.read(handle)[0]
        if handle and handle[1:].lower() in listed("satirists"):
            tags.append("satire")
        passage = parted(without_datelines(passage, usage), usage, open_words)
        for sentence in _in_paragraphs(passage, language, open_words, usage):
            bare = untagged(unlabelled(sentence.text, tags), usage, open_words)
            tags += bare.dropped
            sentence.starred = bare.text[:1] == "*" and bare.text[1:2].isdigit()
            words = bare.text.strip(_EDGES)
            # After other words, the marks tell a quotation from a report.
            words = words if len(sentences) > start else _unenquoted(words)
            sentence.text = words if words == sentence.text else unlabelled(words, tags)
            if any(map(str.isalnum, sentence.text)):
                sentence.unfinished = is_cuttable(language) and _leads_on(sentence.text, open_words)
                sentence.speaker, sentence.handle = speaker, handle
                sentence.opens = len(sentences) == start
                sentence.odd_tags, sentence.cut = bare.odd, sentence.cut or bare.headless
                sentences.append(sentence)
            elif len(sentences) > start:
                sentences[-1].link = sentences[-1].link or sentence.link
        # "RT @a @b" at the end of a post quotes nothing.
        for earlier in sentences[:start] if len(sentences) > start else ():
            earlier.aside = True
    if sentences:
        sentences[-1].false_stop = usage.many
    # A sentence can go on from one post of a thread to the next.
    if sentences and part:
        sentences[0].cut |= part[0] > 1 and text[0].islower()
        sentences[-1].cut |= part[0] < part[1] and not sentences[-1].stopped
    if sentences and usage.lost_ellipses and not text.rsplit(None, 1)[-1].startswith("#"):
        last = sentences[-1]
        last.cut |= full and bool(last.speaker or last.link)
        last.maybe_cut = len(sentences) > 1 and not last.stopped
    return sentences, tags


def _unnumbered(text: str) -> tuple[str, tuple[int, int] | None]:
    """Without its place in a thread, such as 1/2, and that place."""
    found = _PART.search(text) if "/" in text else None
    place, parts = map(int, found[0].strip(" ()[]:.").split("/")) if found else (1, 0)
    if not found or place > parts:
        return text, None
    return (text[: found.start()] + text[found.end() :]).strip(), (place, parts)


def _passages(text: str) -> Iterator[tuple[str | None, str]]:
    """The writer's own words and those of each post that it quotes, with its handle."""
    if "@" in text:
        lower = text.lower()
        if (
            "ia @" in lower
            or "ía @" in lower
            or "cc" in lower
            or "t @" in lower[3:]
            or ": @" in lower
        ):
            text = _CREDIT.sub(" ", text)
        text = _RETWEETED.sub(r"RT \1:", text)
        if (found := _RELAYED.match(text)) and is_relay(found[1], text[found.end() :]):
            text = f"RT {text}"
    end = text[-_END:]
    end = _CUT_LINK.sub(" http://…", end) if "ht" in end[-16:] else end
    end = _CUT_TAG.sub(r"\1", end) if end.endswith(("…", "….", "...")) else end
    text = text[:-_END] + end
    text = _STUB.sub("…", text) if "(cont)" in text or " h" in end[-8:] else text
    if "@" in text and len(parts := _WEIBO_QUOTING.split(text)) > 1:
        yield from zip([None, *parts[1::2]], parts[::2], strict=True)
        return
    parts = _QUOTING.split(text) if "@" in text else [text]
    yield None, parts[0]
    for first, second, passage in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        yield first or second, _unquoted(passage)


def _leads_on(text: str, open_words: frozenset[str]) -> bool:
    """Whether it ends on a word that needs another, unlike "…, police said" and "is back on"."""
    last = text.lower().rsplit(None, 2)[-2:]
    if _LONE_LETTER.search(text[-_END:]):
        return True
    if last[-1] not in open_words or ATTRIBUTED.search(text):
        return False
    return listed("closing").isdisjoint([last[-1], "_".join(last)])


def _unenquoted(text: str) -> str:
    found = _ENQUOTED.fullmatch(text)
    return found[1] or found[2] if found else text


def _visible(text: str) -> str:
    text = _UNSEEN.sub("", re.sub(r"[^\S\n]", " ", text))
    return _WEIBO_TAG.sub(_weibo_tag, _WEIBO_FACE.sub(" ", text))


def _weibo_tag(found: regex.Match[str]) -> str:
    """It is a heading, words of a sentence, or a closing tag."""
    if found.end() < len(found.string) and found.string[found.end()] not in " \n#":
        return found[1] if found.start() else f"【{found[1]}】"
    return f" #{found[1]} "


def _unquoted(passage: str) -> str:
    """Without the mark that closes a quoted post."""
    if passage.count("”") > passage.count("“") or passage.count('"') % 2:
        return re.sub(r'["”](?=[^"”]*$)', "\n", passage)
    return passage


def _in_paragraphs(
    passage: str, language: str, open_words: frozenset[str], usage: Usage
) -> Iterator[Sentence]:
    for number, paragraph in enumerate(paragraphs(passage)):
        found = _split(paragraph, language, open_words, lost_links=usage.lost_links)
        for place, sentence in enumerate(found):
            sentence.set_off = (number > 0 and place == 0) or HARD_SPACE in sentence.text
            sentence.text = sentence.text.replace(HARD_SPACE, " ")
            yield sentence


def _split(
    passage: str, language: str, open_words: frozenset[str], *, lost_links: bool
) -> Iterator[Sentence]:
    stretches, inner = _stretches(passage, open_words)
    for place in range(0, len(stretches), 2):
        if not (stretch := stretches[place].strip()):
            continue
        link = stretches[place + 1] if place + 1 < len(stretches) else None
        pieces = _pieces(
            _trimmed(stretch, linked=bool(link) or lost_links), linked=len(stretches) > 1
        )
        found: list[Sentence] = []
        for number, piece in enumerate(pieces, 1):
            texts = [s for line in _lines(piece, open_words) for s in _segmented(line, language)]
            cut = number < len(pieces) and not _SURE_STOP.search(piece)
            for order, text in enumerate(texts, 1):
                found += _clauses(text, cut=cut and order == len(texts))
        # A feed may put its story after the headline's credit.
        for sentence in found[:-1]:
            sentence.text = uncredited(sentence.text, linked=sentence.end == ":")
        if found and link and not (link.endswith("...") or _ELLIPSIS.match(stretches[place + 2])):
            found[-1].link = link.rstrip(_AFTER_LINK)
        elif found and link:
            found[-1].cut |= found[-1].text.rpartition(" ")[2].lower() in listed("before_link")
        if found and link:
            found[-1].announces = stretch.endswith(":") and len(found) > 1
        if found and place and stretch[0].islower():
            found[0].cut = True
        for sentence in found if inner else ():
            count = sentence.text.count(INNER_LINK)
            sentence.inner_links, inner = tuple(inner[:count]), inner[count:]
        yield from found


def _stretches(passage: str, open_words: frozenset[str]) -> tuple[list[str], list[str]]:
    """Text and links by turns, and the links within a sentence: "Apply at … or call 555-0142"."""
    first, *rest = _LINK.split(passage) if "/" in passage or "ww." in passage.lower() else [passage]
    stretches, inner = [first], []
    for link, after in zip(rest[::2], rest[1::2], strict=True):
        last = stretches[-1].rstrip().rpartition(" ")[2].lower() if _GOES_ON.match(after) else ""
        leads = last in open_words or last in listed("before_link") or last.endswith(":")
        if leads and link[-1] not in ".!?":
            inner.append(link.rstrip(_AFTER_LINK))
            stretches[-1] += INNER_LINK + "," * link.endswith(",") + after
        else:
            stretches += [link, after]
    return stretches, inner


def _trimmed(stretch: str, *, linked: bool) -> str:
    if " -" in stretch or "^" in stretch or "(" in stretch or "[" in stretch:
        stretch = _SIGNATURE.sub("", stretch)
    lower = stretch.lower()
    if "RT" in stretch or " rt" in lower or "share" in lower or "retweet" in lower:
        stretch = PLEA.sub("\n", stretch)
    return uncredited(stretch, linked=linked)


def _pieces(stretch: str, *, linked: bool) -> list[str]:
    """Dots within a post are a pause, unless a feed has cut a headline to make room for a link."""
    if ".." not in stretch and "…" not in stretch:
        return [stretch]
    pieces = _ELLIPSIS.split(_PAUSE.sub(" – ", stretch))
    if linked or len(pieces) == 1:
        return pieces
    paused = " – ".join(filter(None, (piece.strip(_EDGES) for piece in pieces)))
    return [paused] if _has_words(pieces[-1]) else [paused, ""]


def _has_words(text: str) -> bool:
    return any(token[0].isalnum() for token in text.split())


def _lines(text: str, open_words: frozenset[str]) -> list[str]:
    """A break or a picture parts two sentences, unless the first leads on to the second."""

    def gap(found: regex.Match[str]) -> str:
        return "\n" if text[found.end() : found.end() + 1].isupper() else " "

    lines: list[str] = []
    if _SIGNS.search(text) or " :" in text or text[:1] == ":":
        text = _PICTURES.sub(gap, text)
    may_break = "  " in text or " ." in text or _BREAK_SIGNS.search(text) or text[:1] == "."
    for line in filter(str.strip, _BREAK.split(text) if may_break else [text]):
        line = " ".join(line.split()).removeprefix("- ").replace(" : ", ": ").replace(" , ", ", ")
        last = lines[-1].rsplit(None, 1)[-1] if lines else "."
        goes_on = last[-1] not in _STOPS + "?؟" and line[0].islower()
        if lines and (goes_on or last[-1] in ":,،" or last.lower() in open_words):
            lines[-1] += f" {line}"
        else:
            lines.append(line)
    return lines


def _segmented(line: str, language: str) -> list[str]:
    if not _INNER_STOP.search(line):
        return [line]
    sentences: list[str] = []
    for text in sentencex.segment(language, line):
        if sentences and _is_abbreviation(sentences[-1].rsplit(None, 1)[-1], text):
            sentences[-1] += text
        elif text.strip():
            sentences.append(text)
    return [text.strip() for text in sentences]


def _is_abbreviation(word: str, following: str) -> bool:
    stem = word.removesuffix(".").rpartition("-")[2]
    short = len(stem) == 1 or (len(stem) <= _ABBREVIATION_LETTERS and following[:1].islower())
    return (
        word.endswith(".") and stem.isalpha() and (short or stem.lower() in listed("abbreviations"))
    )


def _clauses(text: str, *, cut: bool) -> list[Sentence]:
    """A headline is parted from what follows it, but no statement from its speaker."""
    bare = text.rstrip(_STOPS + " ")
    abbreviated = bare != text and _INITIALS.search(bare[-_END:])
    first, *rest = _JOINT.split(bare + "." * bool(abbreviated))
    clauses = [Sentence(first)]
    for joint, clause in zip(rest[::2], rest[1::2], strict=True):
        before = clauses[-1]
        says_more = _length(clause) > _SPEAKER_WORDS or (cut and clause is rest[-1])
        # A headline's capitals make any words look like a name.
        says_more &= cut or before.text.istitle() or not is_speaker(clause)
        says_more &= joint != ": " or not _names_speaker(unlabelled(before.text))
        # A number belongs to its label, and a dash before lower case interrupts a sentence.
        interrupts = joint[0] == " " and clause[:1].islower()
        goes_on = interrupts or (joint == ": " and _NUMBER.match(clause))
        if says_more and not goes_on and _length(unlabelled(before.text)) >= _HEADLINE_WORDS:
            before.end = joint.rstrip()
            clauses.append(Sentence(clause))
        else:
            before.text += joint + clause
    clauses[-1].cut, clauses[-1].stopped = cut, bare != text
    clauses[-1].end = _full_stop(text)
    return clauses


def _names_speaker(text: str) -> bool:
    """As "Texas Dept. of Public Safety" and "Official with knowledge of the case" do."""
    last = text.rpartition(": ")[2]
    in_headline = last.istitle() and _length(last) > _SPEAKER_WORDS
    return (is_speaker(last) and not in_headline) or bool(_UNNAMED_SOURCE.match(last))


def _full_stop(text: str) -> str:
    if text.isascii():
        return "."
    last = text.rstrip(_STOPS + " ")[-1:]
    return "。" if _NO_SPACES.match(last) else "।" if text.endswith("।") else "."


def _length(text: str) -> int:
    return sum(token[0].isalnum() for token in text.split())
