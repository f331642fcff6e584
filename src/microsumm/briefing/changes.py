"""Mark what is new or has changed since an earlier brief."""

import os
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import msgspec
import numpy as np

from microsumm.brief_report import Brief, Change
from microsumm.corpus import Corpus
from microsumm.corpus.repeats import compare
from microsumm.errors import InputError
from microsumm.read.encoding import read_text
from microsumm.types import amount_of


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

    as_of: datetime | None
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
    changes = _changes([line.text for line in earlier.lines], brief.texts)
    return replace(
        brief,
        lines=[replace(line, change=c) for line, c in zip(brief.lines, changes, strict=True)],
        figure_changes=figures,
        compared=True,
        previous_as_of=earlier.as_of,
    )


def _changes(old: list[str], new: list[str]) -> list[Change | None]:
    """A line has changed if it is like one that has gone, and is no repeat of it."""
    if not (old and new):
        return [Change("new")] * len(new)
    both = Corpus.from_texts([*old, *new], keep_copies=True)
    compared = compare(both, range(len(old)))
    repeats, similar = compared.repeats[len(old) :], compared.similar[len(old) :]
    same = repeats | np.equal.outer(new, old)
    cosines = (both.tfidf[len(old) :] @ both.tfidf[: len(old)].T).toarray()
    replaced = cosines * (similar & ~same.any(axis=0))
    return [
        None if known else Change("changed", old[near.argmax()]) if near.any() else Change("new")
        for known, near in zip(same.sum(axis=1), replaced, strict=True)
    ]
