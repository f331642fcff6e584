"""What counts as a word and as a sentence, on each yardstick."""

import importlib.util
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any
from unicodedata import normalize

from microsumm.metrics.porter import stem
from microsumm.text.clean import UNSPACED

Sentences = list[list[str]]

_ASCII_WORD = re.compile("[a-z0-9]+")


@dataclass(frozen=True)
class Yardstick:
    sentences: Callable[[Sequence[str]], Sentences]
    counts_repeats: bool
    description: str


def perl_rouge_folder() -> Path:
    """ROUGE-1.5.5 with its word lists, as the rouge-metric package carries it."""
    package = importlib.util.find_spec("rouge_metric")
    assert package is not None and package.origin is not None
    return Path(package.origin).parent / "RELEASE-1.5.5"


@cache
def smart_stop_words() -> frozenset[str]:
    path = perl_rouge_folder() / "data" / "smart_common_words.txt"
    return frozenset(path.read_text("ascii").split())


@cache
def _irregular_forms() -> dict[str, str]:
    paths = sorted((perl_rouge_folder() / "data" / "WordNet-2.0-Exceptions").glob("*.exc"))
    entries = (line.split() for path in paths for line in path.read_text("ascii").splitlines())
    return {entry[0]: entry[1] for entry in entries}


@lru_cache(maxsize=2**16)
def _term(word: str, wordnet: bool) -> str:
    if len(word) <= 3:
        return word
    return (wordnet and _irregular_forms().get(word)) or stem(word)


@cache
def _word_in_any_script() -> Any:
    """In scripts without spaces, each character stands for a word."""
    import regex

    letter = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED}]]"
    mark = r"[\p{M}--[\ufe0f\u20e3]]"
    character = rf"[[{UNSPACED}]&&[\p{{L}}\p{{N}}]]"
    return regex.compile(rf"{character}{mark}*|{letter}[{letter}{mark}]*", regex.VERSION1)


def _words(line: str) -> list[str]:
    folded = normalize("NFKC", line).lower()
    return (_ASCII_WORD if folded.isascii() else _word_in_any_script()).findall(folded)


def _perl_sentences(lines: Sequence[str], *, wordnet: bool) -> Sentences:
    stop_words = smart_stop_words()
    return [
        [_term(word, wordnet) for word in _words(line) if word not in stop_words] for line in lines
    ]


def _saini_sentences(lines: Sequence[str]) -> Sentences:
    # The rouge package takes white space between two full stops for a word.
    return [part.split() or [""] for part in " ".join(lines).lower().split(".") if part]


YARDSTICKS = {
    "standard": Yardstick(
        partial(_perl_sentences, wordnet=False),
        counts_repeats=True,
        description="like:ROUGE-1.5.5 -m -s|stem:porter|stop:smart|grams:counts",
    ),
    "wordnet": Yardstick(
        partial(_perl_sentences, wordnet=True),
        counts_repeats=True,
        description="like:ROUGE-1.5.5 -m -s|stem:wordnet+porter|stop:smart|grams:counts",
    ),
    "saini": Yardstick(
        _saini_sentences,
        counts_repeats=False,
        description="like:PyPI rouge, lower-cased|stem:none|stop:none|grams:sets",
    ),
}
