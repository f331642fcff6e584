"""Statements that are plainly out of date, whatever the model makes of them."""

import numpy as np
import polars as pl

from microsumm.briefing.candidates import Candidates
from microsumm.corpus.profiles import profiles
from microsumm.figures.tally import ESTABLISHED
from microsumm.figures.vocabulary import KINDS
from microsumm.types import Mask

_SETTLING_VOICES = 10
_NUMBER = r"[0-9](?:[ -]?[0-9]){6,14}"
_NOT_THIS_NUMBER = rf"(?:[,(] ?(?:and )?not|instead of) \+?({_NUMBER})"


def is_stale(candidates: Candidates) -> Mask:
    """It doubts what many now report, or gives a size, a trend or a number that is left behind."""
    settled = candidates.unsure & (candidates.echoes > _SETTLING_VOICES)
    outsized = _other_size(candidates) & ~_may_update(candidates)
    return settled | outsized | _outgrown(candidates) | _misdialled(candidates)


def _other_size(candidates: Candidates) -> Mask:
    """Than a key figure's."""
    counts, cues = candidates.counts, candidates.cues
    tolls = [toll.superseded[candidates.posts] for toll in candidates.evidence.tolls]
    superseded = np.any([np.zeros(len(cues), dtype=bool), *tolls], axis=0)
    # A denial may name the false count, but not the one that was right at the time.
    refutes = candidates.denies & (candidates.numbers.sum(axis=1) <= 1)
    # A short number to call looks like a count.
    calls = (cues["phone"] | (cues["contact"] & cues["hotline"])).to_numpy()
    return counts.differs & ~refutes & (superseded | ~(counts.part | calls))


def _may_update(candidates: Candidates) -> Mask:
    """It gives a higher count than a key figure that few have given, and came after them."""
    updates = np.zeros(len(candidates.posts), dtype=bool)
    times = candidates.statements.posts["first_time"]
    for figure in candidates.evidence.findings.figures:
        if figure.current.support < ESTABLISHED and figure.current.time:
            higher = candidates.counts.values[:, KINDS.index(figure.kind)] > figure.current.value
            updates |= (times > figure.current.time).fill_null(False).to_numpy() & higher
    return updates & ~candidates.unsure


def _outgrown(candidates: Candidates) -> Mask:
    """It says of a river, say, that it is rising, and a later one that it has peaked."""
    names = candidates.statements.derived(profiles).names
    turns = candidates.lateness * candidates.marks.has("turned")
    last_turn = np.zeros(names.shape[1])
    np.maximum.at(last_turn, names.indices, np.repeat(turns, np.diff(names.indptr)))
    turned = np.zeros(len(turns))
    np.maximum.at(turned, names.tocoo().row, last_turn[names.indices])
    return candidates.marks.has("rising") & (turned > candidates.lateness)


def _misdialled(candidates: Candidates) -> Mask:
    """It gives a number to call that a post has corrected, even one that is not quoted."""
    findings, texts = candidates.evidence.findings, candidates.statements.texts
    wrong = (findings.event or findings).posts["text"].str.extract(_NOT_THIS_NUMBER).drop_nulls()
    digits = pl.element().str.replace_all("[ -]", "")
    is_wrong = digits.is_in(wrong.str.replace_all("[ -]", "").implode())
    gives = texts.str.extract_all(_NUMBER).list.eval(is_wrong).list.any()
    return (gives & ~texts.str.contains(_NOT_THIS_NUMBER)).to_numpy()
