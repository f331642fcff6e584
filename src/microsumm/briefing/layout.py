"""Agencies lay a notice out in paragraphs, headings and lists. A list belongs to the heading above
it, and becomes one sentence with it."""

import re
from collections.abc import Iterator
from itertools import takewhile

import regex

from microsumm.briefing.labels import is_flag
from microsumm.text.clean import HASHTAG, LINK, MENTION

HARD_SPACE = "\ue001"
"""No sentence is parted at one. No visible text has this character."""
PICTURE = r"[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}\ufe0f►▸→]"
_HEADING_WORDS = 8
_BULLET = regex.compile(rf"(?:\d\ufe0f?\u20e3|{PICTURE}|[•·▪]|[-–*] |[1-9][.)] | )+")
_CLOSING_PICTURES = regex.compile(rf"(?r)(?:{PICTURE}| )+$")
_BLANK_LINE = re.compile(r"\n\s*\n")
_WORDLESS = re.compile(rf"{LINK}|{HASHTAG}|{MENTION}")
_JOINT = re.compile(r"(?<=[:;]) | (?=[-–—]+ )")
_GOES_ON = re.compile(r"[^\W\d]{3}[.!?] \S|\?$")
_TITLE = regex.compile(r"^\p{Lu}{4}|\b(?i:update|bulletin)\b")


def paragraphs(text: str) -> list[str]:
    """With each list on the line of its heading."""
    if "\n" not in text:
        return [text]
    found: list[list[str]] = []
    for paragraph in _BLANK_LINE.split(text):
        lines = [line.strip() for line in paragraph.split("\n") if line.strip()]
        if len(lines) == 1 and is_flag(_bare(lines[0])):
            continue
        # Links and tags belong to what stands above them.
        if found and (_leads_on(found[-1]) or not _has_words(paragraph)):
            found[-1] += lines
        elif lines:
            found.append(lines)
    return ["\n".join(_with_lists_joined(lines)) for lines in found]


def _leads_on(lines: list[str]) -> bool:
    """Whether a paragraph ends on a colon, or is only a title."""
    return _bare(lines[-1]).endswith(":") or (len(lines) == 1 and _is_title(_bare(lines[0])))


def _is_title(words: str) -> bool:
    return _is_short(words) and bool(_TITLE.search(words))


def _is_short(words: str) -> bool:
    return len(words.split()) <= _HEADING_WORDS and words[-1:] not in ".!?,"


def _with_lists_joined(lines: list[str]) -> Iterator[str]:
    start = 0
    while start < len(lines):
        heads = _is_heading(lines[start : start + 2], opens=start == 0)
        items = _items(lines[start + heads :], headed=heads)
        heading = _bare(lines[start]).rstrip(": ").replace(" | ", ", ") + ": " if heads else ""
        if len(items) > (not heads):
            joint = "; " if any("," in item for item in items) else ", "
            yield _JOINT.sub(HARD_SPACE, heading + joint.join(items)) + "."
            start += heads + len(items)
        elif heads:
            lines[start + 1] = _JOINT.sub(HARD_SPACE, heading) + _bare(lines[start + 1])
            start += 1
        else:
            yield lines[start]
            start += 1


def _is_heading(pair: list[str], *, opens: bool) -> bool:
    """Whether the first of two lines heads the second."""
    if len(pair) < 2 or not all(map(_has_words, pair)):
        return False
    first, second = pair
    words = _bare(first)
    if words.endswith(":"):
        return True
    stands_out = _is_item(first) != _is_item(second) and (opens or _is_item(second))
    if ": " in words:  # "LIFTED: Oak Hill" is an item like the next.
        return opens and _is_title(words) and not _is_item(first) and not _is_title(_bare(second))
    return (opens and _is_title(words)) or (stands_out and _is_short(words))


def _items(lines: list[str], *, headed: bool) -> list[str]:
    """The first lines, as far as they are alike and none has several sentences."""

    def is_alike(line: str) -> bool:
        words, bulleted = _bare(line), _is_item(line)
        if bulleted != _is_item(lines[0]) or words.endswith(":") or _GOES_ON.search(words):
            return False
        # Without a heading, "Closed: Quay Road" is a statement of its own.
        listed = (bulleted or not words.endswith(".")) if headed else bulleted and ": " not in words
        return listed and _has_words(line)

    return [_bare(line).rstrip(".,;") for line in takewhile(is_alike, lines)]


def _is_item(line: str) -> bool:
    return bool(_BULLET.match(line))


def _bare(line: str) -> str:
    bullet = _BULLET.match(line)
    return _CLOSING_PICTURES.sub("", line[bullet.end() if bullet else 0 :])


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, _WORDLESS.sub("", text)))
