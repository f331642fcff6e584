"""Whether a written sentence says what its lines say, and no more.

A sentence that fails is replaced by its lines, so nothing is lost by being strict.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from microsumm.briefing.marks import Marks
from microsumm.corpus import Corpus
from microsumm.corpus.tokens import STOP
from microsumm.corpus.wording import Wording
from microsumm.text.clean import LINK, MENTION

# The words that a writer may add or drop. Others, such as "over" or "may", change a statement.
_JOINING = frozenset(
    "a an the is are was were has have been being and also while that of in at with there "
    "el la los las un una y es son está están ha han de en que".split()
)
# Like a number or a negation, each of these has to stay with the term that follows it.
_BINDING = (
    r"\d|^(?:over|under|about|around|least|most|only|more|nearly|almost|some|without|except|or"
    r"|from|to|by)$"
)
_VERBATIM = re.compile(rf"{LINK}|{MENTION}|[^\w\s.,;:!&'’\"“”()–—،-]")


@dataclass(frozen=True)
class _Said:
    words: dict[str, int]
    """Each with its term, which synonyms share."""
    terms: list[int]
    """In order, other than those below."""
    hedges: set[str | int]
    """With the words for who said it."""
    bound: set[tuple[str, int]]
    """Each number, negation and limit, with the term that it is said of."""
    names: set[str]


def is_faithful(sentence: str, lines: list[str]) -> bool:
    """It has the lines' numbers, names, links, negations, hedges and speakers, each of the same
    thing, and differs from them in no word but those that join."""
    if _verbatim([sentence]) != _verbatim(lines):
        return False
    written, *cited = _read([sentence, *lines])
    words = _JOINING.union(*(line.words for line in cited))
    terms = {term for line in cited for term in line.words.values()} - {STOP}
    return (
        all(word in words or term in terms for word, term in written.words.items())
        and written.hedges == set().union(*(line.hedges for line in cited))
        and written.bound == set().union(*(line.bound for line in cited))
        and all(_keeps(written, line) for line in cited)
        and _stretches(written.terms, [line.terms for line in cited]) <= len(lines)
    )


def _verbatim(texts: list[str]) -> set[str]:
    return {found.rstrip(".,;") for text in texts for found in _VERBATIM.findall(text)}


def _read(texts: list[str]) -> Iterator[_Said]:
    """All in the language of the last, so that a word has one term."""
    detected = Corpus.from_texts(texts, keep_copies=True)
    corpus = Corpus(detected.posts.with_columns(language=pl.lit(detected.languages[-1])))
    wording, marks, words = corpus.derived(Wording), corpus.derived(Marks), corpus.words
    listed = wording.lexicon.tokens
    binding = words.matching(_BINDING) | listed("negation", "negation_after", "denial")
    hedging = marks.tokens("doubt", "hearsay", "saying") | listed("hedge")
    for row in range(len(corpus)):
        own = slice(*words.offsets[row : row + 2])
        spelled, terms = words.vocabulary.gather(words.ids[own]).to_numpy(), wording.terms[own]
        content = np.flatnonzero((terms != STOP) & ~binding[own] & ~hedging[own])
        heads = np.r_[terms[content], STOP][np.searchsorted(content, np.flatnonzero(binding[own]))]
        hedges = zip(spelled[hedging[own]], terms[hedging[own]].tolist(), strict=True)
        yield _Said(
            words=dict(zip(spelled, terms.tolist(), strict=True)),
            terms=terms[content].tolist(),
            hedges={word if term == STOP else term for word, term in hedges},
            bound=set(zip(spelled[binding[own]], heads.tolist(), strict=True)),
            names=set(spelled[wording.names[own]]),
        )


def _keeps(written: _Said, line: _Said) -> bool:
    """One word less can turn a line round, as "lifted" does, and so can another order."""
    small = {word for word, term in line.words.items() if term == STOP} - _JOINING
    remaining = iter(written.terms)
    return (small | line.names).issubset(written.words) and all(t in remaining for t in line.terms)


def _stretches(terms: list[int], lines: list[list[int]]) -> int:
    """How often the sentence starts on a line. If more often than it has lines, it mixes them."""
    count = 0
    possible: list[list[int]] = []
    for term in terms:
        if not (possible := [line for line in possible if term in line]):
            count, possible = count + 1, [line for line in lines if term in line]
    return count
