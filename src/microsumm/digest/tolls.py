"""Which posts give the current value of a key figure, and which a value that is out of date."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.figures import claims_on, key_figures
from microsumm.findings import Findings
from microsumm.types import Figure, Mask


@dataclass(frozen=True)
class Toll:
    label: str
    value: float
    current: Mask
    """The posts that give this value and no other."""
    superseded: Mask


def tolls_of(corpus: Corpus, findings: Findings) -> list[Toll]:
    claims = findings.claims.filter(pl.col("index").is_in(corpus.posts["index"].implode()))
    figures = findings.figures
    if corpus is not findings.corpus and _ends_before(corpus, figures):
        figures = key_figures(claims, corpus.texts)
    indexes, tolls = corpus.posts["index"].to_numpy(), []
    for figure, own in zip(figures, claims_on(figures, claims, corpus.texts), strict=True):
        claimants, values = own["index"].to_numpy(), own["value"].to_numpy()
        value = figure.current.value
        same, other = (np.isin(indexes, claimants[(values == value) == x]) for x in (True, False))
        tolls.append(Toll(figure.label, value, same & ~other, other))
    return tolls


def _ends_before(corpus: Corpus, figures: tuple[Figure, ...]) -> bool:
    """An early period of a timeline goes by the figures of its own time."""
    end = corpus.posts.select(pl.col("time").max()).item()
    return bool(end) and any((figure.current.time or end) > end for figure in figures)
