"""Which posts give the current value of a key figure, and which a value that is out of date."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.figures import find_claims, key_figures
from microsumm.types import Figure, Mask


@dataclass(frozen=True)
class Toll:
    label: str
    value: int
    current: Mask
    """The posts that give this value and no other."""
    superseded: Mask


def tolls_of(corpus: Corpus, claims: pl.DataFrame) -> list[Toll]:
    indexes, tolls = corpus.posts["index"].to_numpy(), []
    for figure in _figures(corpus, claims):
        own = claims.filter(label=figure.label)
        claimants, agrees = own["index"].to_numpy(), own["value"].to_numpy() == figure.current.value
        current, other = np.isin(indexes, claimants[agrees]), np.isin(indexes, claimants[~agrees])
        tolls.append(Toll(figure.label, figure.current.value, current & ~other, other))
    return tolls


def _figures(corpus: Corpus, claims: pl.DataFrame) -> tuple[Figure, ...]:
    """Those that the summary prints; for an early period of a timeline, those of its time."""
    if corpus.origin is None:
        return corpus.shared("figures", lambda: key_figures(claims, corpus.texts))
    whole = corpus.origin[0]
    final = whole.shared("figures", lambda: key_figures(find_claims(whole.posts), whole.texts))
    end = corpus.posts.select(pl.col("time").max()).item()
    if end and any(figure.current.time and figure.current.time > end for figure in final):
        return key_figures(claims, corpus.texts)
    return final
