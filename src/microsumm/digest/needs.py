"""What a duty officer needs a line on, however few posts have it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.digest.model import INFORMATIVE, KINDS
from microsumm.digest.tolls import Toll
from microsumm.types import SECTIONS, Floats

AFFECTED, DAMAGE, ADVICE, HELP, OTHER = SECTIONS
_SURE, _LIKELY = 0.7, 0.3


@dataclass(frozen=True, eq=False)
class Need:
    what: str
    section: str
    fit: Floats
    """How well each post meets it; 0 for those that do not."""


def actions(corpus: Corpus, cues: pl.DataFrame, kinds: Floats) -> Iterator[Need]:
    """The most urgent first. A cue word counts only in a post of a kind that suits it."""
    cue = {name: cues[name].to_numpy() for name in cues.columns}
    damage, advice, aid = (kinds[:, KINDS.index(name)] for name in ("damage", "advice", "help"))
    informative = kinds[:, INFORMATIVE].sum(axis=1)
    sure = informative >= _SURE

    def likely(chance: Floats) -> Floats:
        return sure * chance * (chance >= _LIKELY)

    # A number to ring is seldom worded like news, so it needs less of the model's confidence.
    invites = (cue["contact"] | cue["hotline"]) & (informative >= _SURE / 2)
    official = (1 + cue["contact"] + 2 * cue["hotline"]) * np.log1p(_number_mentions(corpus))
    yield Need("a number to call", HELP, cue["phone"] * (sure | invites) * official)
    yield Need("an evacuation", ADVICE, cue["evacuation"] * sure * (1 + advice))
    yield Need("a warning", ADVICE, cue["warning"] * likely(advice))
    yield Need("a shelter", HELP, cue["shelter"] * sure * (1 + advice + aid))
    yield Need("what is needed", HELP, cue["needs"] * likely(aid))
    yield Need("damage", DAMAGE, (1 + cue["damage"]) * likely(damage))
    yield Need("a closure", DAMAGE, cue["closure"] * likely(damage + advice))


def _number_mentions(corpus: Corpus) -> Floats:
    """How many posts give the same long number as each one does."""
    long = corpus.stems.vocabulary.str.contains(r"^[0-9][0-9.-]{5,}$").to_numpy()
    presence, most = corpus.terms.presence, np.ones(len(corpus))
    cells = np.flatnonzero(long[presence.indices])
    rows = np.searchsorted(presence.indptr, cells, side="right") - 1
    np.maximum.at(most, rows, corpus.terms.posts[presence.indices[cells]])
    return most


def needs_of(
    corpus: Corpus, cues: pl.DataFrame, kinds: Floats, tolls: Sequence[Toll]
) -> list[Need]:
    deaths = [toll_need(toll) for toll in tolls if toll.label == "dead"]
    return [need for need in (*deaths, *actions(corpus, cues, kinds)) if need.fit.any()]


def toll_need(toll: Toll) -> Need:
    what = f"the current figure, {toll.value:,} {toll.label}"
    return Need(what, AFFECTED, toll.current.astype(float))


def section_of(kinds: Floats) -> str:
    """For one post. News is the largest kind by far, so it has to win clearly."""
    odds = kinds[INFORMATIVE] * (1, 1, 1, 1, 0.6)
    return SECTIONS[int(np.argmax(odds))] if odds.max() >= 0.15 else OTHER
