"""Statements that are plainly out of date, whatever the model makes of them."""

from operator import ne

import numpy as np
import polars as pl

from microsumm.briefing.candidates import Candidates
from microsumm.corpus.profiles import profiles
from microsumm.figures.tally import ESTABLISHED
from microsumm.figures.vocabulary import KINDS
from microsumm.types import Mask

_SETTLING_VOICES = 10
_SLIPPED_DIGITS = 2
_NUMBER = r"[0-9](?:[ -]?[0-9]){6,14}"
_RATHER_THAN = "(?:[,(] ?(?:and )?not|instead of) "
_NOT_THIS_NUMBER = rf"{_RATHER_THAN}\+?({_NUMBER})"
_NOT_THIS_COUNT = rf"{_RATHER_THAN}([0-9]{{1,4}})(?:$|[ .)])"


def is_stale(candidates: Candidates) -> Mask:
    """It doubts what many now report, or gives a size, a trend or a number that is left behind."""
    settled = candidates.unsure & (candidates.echoes > _SETTLING_VOICES)
    outsized = _other_size(candidates) & ~_may_update(candidates)
    corrected = _miscounted(candidates) | _misdialled(candidates)
    return settled | outsized | corrected | _outgrown(candidates)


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


def _miscounted(candidates: Candidates) -> Mask:
    """It gives a count that a later post corrects or denies, and no key figure bears out."""
    counts, posts = candidates.counts, candidates.statements.posts
    replaced = pl.col("text").str.extract(_NOT_THIS_COUNT).cast(pl.Float64)
    value = pl.when(stance="denied").then("value").otherwise(replaced)
    turn = "time" if candidates.dated else "index"
    denials = candidates.evidence.findings.claims.group_by("label", value).agg(pl.max(turn))
    own = posts["first_time" if candidates.dated else "index"]
    wrong = np.zeros(len(posts), dtype=bool)
    for kind, count, last in denials.drop_nulls().iter_rows():
        earlier = (own < last).fill_null(False).to_numpy()
        wrong |= (counts.values[:, KINDS.index(kind)] == count) & earlier & (count > 0)
    return wrong & ~(candidates.denies | candidates.marks.has("correction") | counts.gives.any(1))


def _misdialled(candidates: Candidates) -> Mask:
    """It gives a number to call that a post calls wrong, even one that is not quoted, or that a
    correction gives with other digits."""
    findings, texts = candidates.evidence.findings, candidates.statements.texts
    named = (findings.event or findings).posts["text"].str.extract(_NOT_THIS_NUMBER).drop_nulls()
    numbers = texts.str.extract_all(_NUMBER).list.eval(pl.element().str.replace_all("[ -]", ""))
    corrects = candidates.marks.has("correction") | texts.str.contains(_NOT_THIS_NUMBER).to_numpy()
    wrong = set(named.str.replace_all("[ -]", ""))
    right = set(numbers.filter(corrects).explode().drop_nulls()) - wrong
    for number in set(numbers.explode().drop_nulls()) - right:
        if any(_is_slip(number, other) for other in right):
            wrong.add(number)
    gives = numbers.list.eval(pl.element().is_in(pl.Series(list(wrong), dtype=pl.String).implode()))
    return gives.list.any().to_numpy() & ~corrects


def _is_slip(number: str, right: str) -> bool:
    return len(number) == len(right) and sum(map(ne, number, right)) <= _SLIPPED_DIGITS
