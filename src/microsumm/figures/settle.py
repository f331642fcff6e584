"""Settle claims into figures: a current value, and the values it followed or conflicts with."""

from collections.abc import Sequence

import polars as pl

from microsumm.figures.claims import condense
from microsumm.figures.evidence import NEAR, evidence_of, likeliest, shipped_model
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


def standings(claims: pl.DataFrame, figures: Sequence[Figure], texts: pl.Series) -> pl.DataFrame:
    """Each claim's `index`, `label`, `value` and `standing` beside the figures.

    A claim is "current" if it gives or rounds a figure's value, "stale" if it gives another value
    for that figure, and "foreign" if it counts another event. Otherwise its standing is null: it
    counts a part, denies a value, or is of a kind that has no figure.
    """
    key = ["label", "value", "stance", "wording"]
    worded = condense(claims)
    label, value, stance = pl.col("label"), pl.col("value"), pl.col("attributed")
    current = stale = pl.lit(False)
    for figure in figures:
        now = figure.current.value
        rounded = pl.col("rough") & value.is_between(now / NEAR, now * NEAR)
        current |= (label == figure.kind) & ((value == now) | rounded)
        for_it = (pl.col("area") == figure.place) if figure.place else ~pl.col("local")
        stale |= (label == figure.kind) & for_it
    standing = (
        pl.when(stance == "foreign")
        .then(stance)
        .when(stance.is_in(["part", "denied"]))
        .then(None)
        .when(current)
        .then(pl.lit("current"))
        .when(stale)
        .then(pl.lit("stale"))
    )
    judged = attributed(worded, subject_of(texts)).with_columns(
        attributed="stance", stance=worded["stance"]
    )
    return claims.join(judged.select(*key, standing=standing), key, maintain_order="left").select(
        "index", "label", "value", "standing"
    )


def open_questions(claims: pl.DataFrame, texts: pl.Series) -> list[Question]:
    if claims.is_empty():
        return []
    subject = subject_of(texts)
    ordered = in_order(attributed(condense(claims), subject))
    return list(questions(ordered, widespread=is_widespread(subject.hazard)))
