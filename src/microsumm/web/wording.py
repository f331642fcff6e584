"""Messages in the page's words. The command's name its flags, and the API's its fields."""

import re
from dataclasses import replace
from typing import TypeVar

from microsumm.result import Result

R = TypeVar("R", bound=Result)

_LABELS = {
    "k": "Length",
    "words": "Length",
    "n": "Number of themes",
    "by": "Compare by",
    "every": "Timeline",
    "pin": "Pinned",
    "drop": "Dropped",
    "timezone": "Time zone",
    "input_timezone": "Time zone of the file",
}
_PHRASES = {
    " dmy or --date-order mdy": "",
    "add --include-private": "tick --include-private",
    "add --encoding utf-16-le": "set --encoding to utf-16-le",
    "since and until": "--since and --until",
    "; `microsumm inspect` names them": "",
    "greater than or equal to": "at least",
    "less than or equal to": "at most",
    "a valid integer, unable to parse string as an integer": "a whole number",
    "Expected `float`, got `str`": "It should be a number",
    "Expected `int`, got `str`": "It should be a whole number",
}
_FLAG = re.compile(r"(?<= )--([a-z][a-z-]+)")
_INDEXES = re.compile(r" \(index [^)]*\)")


def label(name: str) -> str:
    """Of the page's field for a keyword."""
    return _LABELS.get(name, name.replace("_", " ").capitalize())


def quoted(name: str) -> str:
    return f"“{label(name)}”"


def reworded(sentence: str) -> str:
    for phrase, other in _PHRASES.items():
        sentence = sentence.replace(phrase, other)
    return _FLAG.sub(lambda flag: quoted(flag[1].replace("-", "_")), sentence)


def with_page_words(result: R) -> R:
    """The page shows no indexes. Notices on reading keep the flags that `serve` takes, unless the
    page has uploaded the file."""
    return replace(result, notices=tuple(_INDEXES.sub("", notice) for notice in result.notices))
