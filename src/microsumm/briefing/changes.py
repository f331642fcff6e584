"""Mark what is new or has changed since an earlier brief."""

import os
from collections.abc import Container, Sequence
from dataclasses import replace
from datetime import MAXYEAR, MINYEAR, datetime
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from microsumm.brief_report import Brief, Change, Line
from microsumm.briefing.counts import CASUALTIES, Counts
from microsumm.briefing.features import wording_features
from microsumm.briefing.marks import Marks
from microsumm.briefing.numerals import numbers_of
from microsumm.briefing.pairs import Pairs
from microsumm.briefing.reach import beyond
from microsumm.briefing.threads import bundled_thread_model
from microsumm.corpus import Corpus
from microsumm.corpus.profiles import profiles
from microsumm.corpus.repeats import compare
from microsumm.errors import InputError
from microsumm.geo import find_places
from microsumm.read.encoding import read_text
from microsumm.types import Figure, amount_of

_OVERTAKES = 0.3
_SAME_WORDS = 0.55  # A cosine.
_BACKWARDS = "The brief that this one is marked against is the later of the two."


class _Source(msgspec.Struct):
    text: str = ""


class _Line(msgspec.Struct):
    text: str
    sources: list[_Source] = []


class _Scope(msgspec.Struct, frozen=True):
    private: bool = False


class _Reading(msgspec.Struct):
    value: int | float


class _Figure(msgspec.Struct):
    label: str
    current: _Reading
    unit: str | None = None


class Earlier(msgspec.Struct):
    """What is needed of a brief's JSON."""

    as_of: Annotated[datetime, msgspec.Meta(tz=True)] | None
    figures: list[_Figure]
    lines: list[_Line]
    scope: _Scope = _Scope()

    def without(self, posts: Container[str]) -> "Earlier":
        """Without the lines that were cut from these texts."""
        kept = [own for own in self.lines if not (own.sources and own.sources[0].text in posts)]
        return msgspec.structs.replace(self, lines=kept)


def read_earlier(source: Brief | str | os.PathLike[str]) -> Earlier:
    text = source.render("json") if isinstance(source, Brief) else read_text(Path(source), None)
    try:
        earlier = msgspec.json.decode(text, type=Earlier)
        if earlier.as_of and not MINYEAR < earlier.as_of.year < MAXYEAR:
            raise msgspec.ValidationError  # No other time zone could show it.
    except (msgspec.DecodeError, RecursionError):
        raise InputError(
            f"{source} is not a brief in JSON. Save one with `microsumm brief -o old.json`."
        ) from None
    return earlier


def with_changes(brief: Brief, earlier: Earlier) -> Brief:
    amounts = _former_amounts(brief.figures, earlier)
    figures = {
        figure.label: Change("new") if was is None else Change("changed", was)
        for figure in brief.figures
        if (was := amounts.get(figure.label)) != amount_of(figure.current.value, figure.unit)
    }
    changes = _changes(earlier, brief.lines)
    if earlier.scope.private and not brief.scope.private:
        # Any of its lines may be from a private post.
        changes = [change and Change(change.kind) for change in changes]
    backwards = bool(earlier.as_of and brief.as_of and earlier.as_of > brief.as_of)
    return replace(
        brief,
        lines=[replace(line, change=c) for line, c in zip(brief.lines, changes, strict=True)],
        figure_changes=figures,
        compared=True,
        previous_as_of=earlier.as_of,
        notices=(*brief.notices, *[_BACKWARDS] * backwards),
    )


def _former_amounts(figures: Sequence[Figure], earlier: Earlier) -> dict[str, str]:
    """By label. A count gains its place once another place has one, and stays the same figure."""
    amounts = {old.label: amount_of(old.current.value, old.unit) for old in earlier.figures}
    for figure in figures:
        if figure.kind in amounts and all(own.label != figure.kind for own in figures):
            amounts.setdefault(figure.label, amounts.pop(figure.kind))
    return amounts


def _changes(earlier: Earlier, lines: Sequence[Line]) -> list[Change | None]:
    """A line has changed if it came after one that has gone, and overtakes it beyond doubt."""
    old, new = [line.text for line in earlier.lines], [line.text for line in lines]
    if not (old and new):
        return [Change("new")] * len(new)
    both = Corpus.from_texts([*old, *new], keep_copies=True)
    later = np.array(
        [not (own.time and earlier.as_of) or own.time > earlier.as_of for own in lines]
    )
    compared = compare(both, range(len(old)))
    said, pairs = both.derived(profiles), Pairs(np.arange(len(old), len(both)), np.arange(len(old)))
    # "The curfew is lifted" is news, though it has much in common with another lifting.
    close = (pairs.shared(said.tfidf) > _SAME_WORDS) | ~later[:, None]
    same = (compared.repeats[len(old) :] & close) | np.equal.outer(new, old)
    # What gives an old line's numbers in like words is no news, unless it turns that round.
    given = numbers_of(both)
    numbers = pairs.shared(given)
    retells = pairs.outer(np.equal, said.stance) & (numbers == given.sum(axis=1)[len(old) :, None])
    same |= compared.similar[len(old) :] & (numbers > 0) & (~later[:, None] | (retells & close))
    changes = [None if known else Change("new") for known in same.sum(axis=1)]
    gone = np.flatnonzero(~same.any(axis=0))
    fresh = np.flatnonzero(
        ~same.any(axis=1) & later & ~both.derived(Marks).has("doubt")[len(old) :]
    )
    if len(gone) and len(fresh):
        model = bundled_thread_model()
        overtaken = model.overtaken(both, wording_features(both), gone, len(old) + fresh)
        counts = Counts(both, (), None).values
        was, now = counts[gone, None], counts[len(old) + fresh]
        # A count of one thing does not replace that of another.
        overtaken *= ~(was.any(axis=2) & now.any(axis=1)) | (was * now > 0).any(axis=2)
        # A lower count of casualties is mostly one place's.
        overtaken += ((was != now) & (was * now > 0) & ~(CASUALTIES & (now < was))).any(axis=2)
        reach = beyond(both.texts, find_places(both.texts))
        overtaken *= ~(reach & reach.T)[np.ix_(gone, len(old) + fresh)]
        for row, own in zip(fresh, overtaken.T, strict=True):
            if own.max() > _OVERTAKES:
                changes[row] = Change("changed", old[gone[own.argmax()]])
    return changes
