"""Which posts give the current value of a key figure, and which a value that is out of date."""

from dataclasses import dataclass

import polars as pl

from microsumm.corpus import Corpus
from microsumm.figures import claims_on, key_figures
from microsumm.figures.tally import LEAP
from microsumm.findings import Findings
from microsumm.types import Figure, Mask


@dataclass(frozen=True)
class Toll:
    label: str
    value: float
    current: Mask
    """The posts that give this value and no rival."""
    superseded: Mask
    """Those that give only others, and no newer one."""
    foreign: Mask
    """Those that give only another event's, too high to be a part or a next step of this one."""


def tolls_of(corpus: Corpus, findings: Findings) -> list[Toll]:
    posts, figures = corpus.posts["index"], findings.figures
    at_hand = pl.col("index").is_in(posts.implode())
    if corpus is not findings.corpus and _ends_before(corpus, figures):
        figures = key_figures(findings.claims.filter(at_hand), corpus.texts)
    claimed = claims_on(figures, findings.scoped_claims.filter(at_hand)) if figures else []
    return [_toll(figure, own, posts) for figure, own in zip(figures, claimed, strict=True)]


def _toll(figure: Figure, claims: pl.DataFrame, posts: pl.Series) -> Toll:
    def giving(*conditions: pl.Expr) -> Mask:
        return posts.is_in(claims.filter(*conditions)["index"].implode()).to_numpy()

    value, stance, current = pl.col("value"), pl.col("stance"), figure.current.value
    own = ~stance.is_in(["foreign", "denied"])
    same, other = giving(own, value == current), giving(own, value != current)
    foreign = giving(stance == "foreign", value > LEAP * current) & ~same & ~other
    rival = giving(own, value != current, pl.col("clear"))
    # The first word of a new count is news, though one post does not make it the figure.
    newer = [float(r.value) for r in figure.history if r.status == "unconfirmed"]
    stale = other & ~same & ~giving(own, value.is_in(newer))
    return Toll(figure.label, current, same & ~rival, stale, foreign)


def _ends_before(corpus: Corpus, figures: tuple[Figure, ...]) -> bool:
    """An early period of a timeline goes by the figures of its own time."""
    end = corpus.posts.select(pl.col("time").max()).item()
    return bool(end) and any((figure.current.time or end) > end for figure in figures)
