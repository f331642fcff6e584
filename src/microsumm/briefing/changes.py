"""Mark what is new or has changed since an earlier brief."""

import os
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from microsumm.brief_report import Brief, Change, Line
from microsumm.briefing.features import wording_features
from microsumm.briefing.reach import beyond
from microsumm.briefing.threads import bundled_thread_model
from microsumm.corpus import Corpus
from microsumm.corpus.repeats import compare
from microsumm.errors import InputError
from microsumm.geo import find_places
from microsumm.read.encoding import read_text
from microsumm.types import amount_of

_OVERTAKES = 0.3


class _Line(msgspec.Struct):
    text: str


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


def read_earlier(source: Brief | str | os.PathLike[str]) -> Earlier:
    text = source.render("json") if isinstance(source, Brief) else read_text(Path(source), None)
    try:
        return msgspec.json.decode(text, type=Earlier)
    except msgspec.DecodeError:
        raise InputError(
            f"{source} is not a brief in JSON. Save one with `microsumm brief -o old.json`."
        ) from None


def with_changes(brief: Brief, earlier: Earlier) -> Brief:
    amounts = {old.label: amount_of(old.current.value, old.unit) for old in earlier.figures}
    figures = {
        figure.label: Change("new") if was is None else Change("changed", was)
        for figure in brief.figures
        if (was := amounts.get(figure.label)) != amount_of(figure.current.value, figure.unit)
    }
    changes = _changes(earlier, brief.lines)
    return replace(
        brief,
        lines=[replace(line, change=c) for line, c in zip(brief.lines, changes, strict=True)],
        figure_changes=figures,
        compared=True,
        previous_as_of=earlier.as_of,
    )


def _changes(earlier: Earlier, lines: Sequence[Line]) -> list[Change | None]:
    """A line has changed if it came after one that has gone, and overtakes it."""
    old, new = [line.text for line in earlier.lines], [line.text for line in lines]
    if not (old and new):
        return [Change("new")] * len(new)
    both = Corpus.from_texts([*old, *new], keep_copies=True)
    same = compare(both, range(len(old))).repeats[len(old) :] | np.equal.outer(new, old)
    changes = [None if known else Change("new") for known in same.sum(axis=1)]
    later = [not (line.time and earlier.as_of) or line.time > earlier.as_of for line in lines]
    gone = np.flatnonzero(~same.any(axis=0))
    fresh = np.flatnonzero(~same.any(axis=1) & np.array(later))
    if len(gone) and len(fresh):
        model = bundled_thread_model()
        overtaken = model.overtaken(both, wording_features(both), gone, len(old) + fresh)
        reach = beyond(both.texts, find_places(both.texts))
        overtaken *= ~(reach & reach.T)[np.ix_(gone, len(old) + fresh)]
        for row, own in zip(fresh, overtaken.T, strict=True):
            if own.max() > _OVERTAKES:
                changes[row] = Change("changed", old[gone[own.argmax()]])
    return changes
