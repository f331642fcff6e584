"""Why a post was chosen, in words."""

from collections.abc import Sequence

import numpy as np

from microsumm.corpus import Corpus
from microsumm.digest.draft import Line
from microsumm.digest.tolls import Toll

_WORDS_NAMED = 4


def reason(line: Line, corpus: Corpus, tolls: Sequence[Toll]) -> str:
    row = line.row
    parts = [f"Kept for {line.need.what}."] if line.need else []
    if line.leads:
        parts.append("The main story.")
    if line.contradicts:
        parts.append("May contradict another line.")
    if line.repeats:
        parts.append("Close to another line, but little else was left.")
    if words := _telling_words(line, corpus):
        parts.append(f"Adds: {', '.join(words)}.")
    parts += [
        f"The best-supported figure is {toll.value:,} {toll.label}."
        for toll in tolls
        if toll.superseded[row]
    ]
    return " ".join(parts)


def _telling_words(line: Line, corpus: Corpus) -> list[str]:
    """Of the line's new terms, those that recur without being everywhere, as it spells them."""
    terms = line.new_terms
    weights = np.log1p(corpus.terms.distinct[terms]) * corpus.idf[terms]
    telling = set(terms[np.argsort(-weights, kind="stable")[:_WORDS_NAMED]].tolist())
    spellings = dict(
        zip(corpus.stems.of(line.row).tolist(), corpus.words.of(line.row).tolist(), strict=True)
    )
    return [corpus.words.vocabulary[word] for term, word in spellings.items() if term in telling]
