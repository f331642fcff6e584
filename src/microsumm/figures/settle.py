"""Settle claims into figures: a current value, and the values it followed or conflicts with."""

from collections.abc import Sequence

import polars as pl

from microsumm.figures.claims import condense
from microsumm.figures.evidence import evidence_of, likeliest, shipped_model
from microsumm.figures.hazards import is_widespread
from microsumm.figures.history import figure_of
from microsumm.figures.order import in_order
from microsumm.figures.questions import Question, consistent, questions
from microsumm.figures.scope import attributed
from microsumm.figures.subject import subject_of
from microsumm.types import Figure


def key_figures(claims: pl.DataFrame, texts: pl.Series) -> tuple[Figure, ...]:
    """The figures that the claims bear out: those of the whole event, then those of its places.

    `texts`, all of the input's or a fair sample, tell which event the figures should be about.
    """
    model, answers = shipped_model(), []
    for question in open_questions(claims, texts):
        value, probability = likeliest(evidence_of(question.kind, question.reports), model)
        if probability >= model.threshold:
            answers.append((question, value))
    return tuple(figure_of(question, value) for question, value in consistent(answers))


def scoped(claims: pl.DataFrame, texts: pl.Series) -> pl.DataFrame:
    """The claims, each with its `area`, and a `stance` that tells parts and other events apart."""
    return attributed(claims, subject_of(texts))


def claims_on(figures: Sequence[Figure], claims: pl.DataFrame) -> list[pl.DataFrame]:
    """For each figure, the `scoped` claims that give its value or could be taken for it."""
    claims = claims.filter(pl.col("stance") != "part")
    places, areas = [figure for figure in figures if figure.place], claims["area"]
    value = pl.col("value")

    def bears_on(figure: Figure) -> pl.Expr:
        if figure.place:
            return (value == figure.current.value) | (areas == figure.place)
        parts = [part for part in places if part.kind == figure.kind]
        in_part = areas.is_in([part.place for part in parts]).fill_null(False)
        for_part = value.is_in([float(part.current.value) for part in parts]) | in_part
        return (value == figure.current.value) | ~for_part

    return [claims.filter(bears_on(figure), label=figure.kind) for figure in figures]


def open_questions(claims: pl.DataFrame, texts: pl.Series) -> list[Question]:
    if claims.is_empty():
        return []
    subject = subject_of(texts)
    ordered = in_order(attributed(condense(claims), subject))
    return list(questions(ordered, widespread=is_widespread(subject.hazard)))
