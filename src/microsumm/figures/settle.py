"""Settle claims into figures: a current value, and the values it followed or conflicts with."""

from collections.abc import Iterable, Sequence

import polars as pl

from microsumm.figures.claims import condense
from microsumm.figures.credence import weighed
from microsumm.figures.history import figure_of
from microsumm.figures.model import Model, shipped_model
from microsumm.figures.order import in_order, numbered
from microsumm.figures.questions import Question, questions
from microsumm.figures.scope import attributed
from microsumm.figures.subject import subject_of
from microsumm.figures.tally import STEP, Tally
from microsumm.types import Figure

Answer = tuple[Question, float]


def key_figures(claims: pl.DataFrame, texts: pl.Series) -> tuple[Figure, ...]:
    """The figures that the claims bear out: those of the whole event, then those of its places.

    `texts`, all of the input's or a fair sample, tell which event the figures should be about.
    """
    return settled(judged(claims, texts), texts) if len(claims) else ()


def judged(claims: pl.DataFrame, texts: pl.Series) -> pl.DataFrame:
    """The first claim of each wording, oldest first, with what it counts and its credence."""
    subject = subject_of(texts)
    ordered = in_order(attributed(condense(claims), subject))
    return numbered(weighed(ordered, subject))


def settled(judgements: pl.DataFrame, texts: pl.Series) -> tuple[Figure, ...]:
    """The `key_figures` of claims that are `judged`."""
    tallies = map(Tally.of, questions(judgements, subject_of(texts)))
    return tuple(figure_of(*answer) for answer in answers(tallies, shipped_model()))


def answers(tallies: Iterable[Tally], model: Model) -> list[Answer]:
    """The values to show: the whole event's, unless a place has as many, then its places'."""
    found = [(t.question, value) for t in tallies if (value := model.current(t)) is not None]
    totals = {whole.kind: total for whole, total in found if not whole.place}
    parts = [(q, n) for q, n in found if q.place and not _left_behind(q, n, totals.get(q.kind))]
    wholes = [
        (whole, total)
        for whole, total in found
        if not whole.place and all(total > n for part, n in parts if part.kind == whole.kind)
    ]
    return wholes + parts


def _left_behind(part: Question, count: float, total: float | None) -> bool:
    """Whether a place's count only repeats the total, or the total has since grown by a step."""
    last = part.reports.filter(value=count)["turn"].max()
    then = part.rest.filter(pl.col("turn") <= last, stance="stated")["value"].to_numpy()
    grown = total is not None and len(then) > 0 and total >= STEP * max(then.max(), count)
    return grown or (count == total and not part.divided)


def scoped(claims: pl.DataFrame, judgements: pl.DataFrame) -> pl.DataFrame:
    """The claims, each with the `area` and `stance` that its wording is `judged` to have, and
    whether that is far `elsewhere`."""
    wording = ["label", "value", "as_read", "wording"]
    found = judgements.select(*wording, "area", "stance", "elsewhere")
    return claims.rename({"stance": "as_read"}).join(found, wording, maintain_order="left")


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
    return list(questions(judged(claims, texts), subject_of(texts))) if len(claims) else []
