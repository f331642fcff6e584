"""Whether a written sentence says what its lines say, and no more.

A sentence that fails is replaced by its lines, so nothing is lost by being strict.
"""

import re
from dataclasses import dataclass

import numpy as np

from microsumm.briefing.marks import Marks
from microsumm.corpus import Corpus
from microsumm.corpus.tokens import STOP
from microsumm.corpus.wording import Wording
from microsumm.text.clean import LINK, MENTION

# Of each line's terms. A sentence with fewer has left out what the line is there for.
_MIN_KEPT = 0.7
# The words that a writer may add. Other grammar words, such as "over" or "may", change a statement.
_JOINING = frozenset(
    "a an the is are was were has have been being and also while that of in at with there".split()
) | frozenset("el la los las un una y es son está están ha han de en que".split())
# These bound a count or a time, and are stop words, which no other test would miss.
_BOUNDS = frozenset(
    "over under about around up least most only more than nearly almost some without".split()
)
_VERBATIM = re.compile(rf"{LINK}|{MENTION}|[^\w\s.,;:'’\"“”()–—،-]")


@dataclass(frozen=True)
class _Said:
    words: list[str]
    terms: list[int]
    """Of its content words, in order."""
    new_words: dict[str, int]
    qualifiers: frozenset[str]
    bound: frozenset[tuple[str, int]]
    """Each number and negation, with the term that it is said of."""


def is_faithful(sentence: str, lines: list[str]) -> bool:
    """It has their numbers, links, negations, hedges and speakers, each of the same thing, and no
    name or other word of its own."""
    if _verbatim([sentence]) != _verbatim(lines):
        return False
    written, *cited = _read([sentence, *lines])
    words, terms = {w for line in cited for w in line.words}, {t for c in cited for t in c.terms}
    if any(w not in words | _JOINING and t not in terms for w, t in written.new_words.items()):
        return False
    if written.qualifiers != frozenset().union(*(line.qualifiers for line in cited)):
        return False
    if written.bound != frozenset().union(*(line.bound for line in cited)):
        return False
    own = [set(line.terms) for line in cited]
    kept = all(len(line.intersection(written.terms)) >= _MIN_KEPT * len(line) for line in own)
    return (
        kept
        and _stretches(written.terms, own) <= len(lines)
        and all(_in_order(written.terms, line.terms) for line in cited)
    )


def _verbatim(texts: list[str]) -> set[str]:
    return {found.rstrip(".,;") for text in texts for found in _VERBATIM.findall(text)} - {"&", "!"}


def _read(texts: list[str]) -> list[_Said]:
    corpus = Corpus.from_texts(texts, keep_copies=True)
    corpus = Corpus(
        corpus.posts.with_columns(
            language=corpus.languages.tail(1)[0]
            and corpus.languages.gather([len(texts) - 1] * len(texts))
        )
    )
    wording, marks, words = corpus.derived(Wording), corpus.derived(Marks), corpus.words
    binding = words.matching(r"\d") | wording.lexicon.tokens("negation", "negation_after", "denial")
    speaking = marks.tokens("saying")
    hedging = marks.tokens("doubt") | wording.lexicon.tokens("hedge") | speaking
    found = []
    for row in range(len(corpus)):
        own = slice(*words.offsets[row : row + 2])
        spelled, terms = words.vocabulary.gather(words.ids[own]).to_list(), wording.terms[own]
        content = np.flatnonzero((terms != STOP) & ~binding[own] & ~speaking[own])
        after = np.searchsorted(content, np.flatnonzero(binding[own]))
        heads = np.r_[terms[content], STOP][after].tolist()
        hedges = zip(spelled, terms.tolist(), hedging[own], strict=True)
        found.append(
            _Said(
                spelled,
                terms[content].tolist(),
                dict(zip(spelled, terms.tolist(), strict=True)),
                frozenset(
                    w if t == STOP else str(t)
                    for w, t, is_hedge in hedges
                    if is_hedge or w in _BOUNDS
                ),
                frozenset(
                    zip(np.array(spelled, dtype=str)[binding[own]].tolist(), heads, strict=True)
                ),
            )
        )
    return found


def _stretches(terms: list[int], lines: list[set[int]]) -> int:
    """How often the sentence starts on a line. If more often than it has lines, it mixes them."""
    count = 0
    possible: list[set[int]] = []
    for term in terms:
        if not (possible := [line for line in possible if term in line]):
            count, possible = count + 1, [line for line in lines if term in line]
    return count


def _in_order(terms: list[int], line: list[int]) -> bool:
    """The line's terms come in its own order, or "from Alby to Brill" could be turned round."""
    remaining = iter(terms)
    return all(term in remaining for term in line if term in terms)
