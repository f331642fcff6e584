"""Why a post was chosen, in words."""

from collections.abc import Sequence

from microsumm.corpus import Corpus
from microsumm.corpus.keywords import keywords
from microsumm.digest.draft import Line
from microsumm.digest.tolls import Toll


def reason(line: Line, corpus: Corpus, tolls: Sequence[Toll]) -> str:
    row = line.row
    parts = [f"Kept for {line.need.what}."] if line.need else []
    if line.leads:
        parts.append("The main story.")
    if line.contradicts:
        parts.append("May contradict another line.")
    if line.repeats:
        parts.append("Close to another line, but little else was left.")
    if words := keywords(corpus, row, line.new_terms):
        parts.append(f"Adds: {', '.join(words)}.")
    parts += [
        f"The best-supported figure is {toll.value:,} {toll.label}."
        for toll in tolls
        if toll.superseded[row]
    ]
    return " ".join(parts)
