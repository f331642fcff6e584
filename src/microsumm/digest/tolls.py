"""Which posts give the current value of a key figure, and which a value that is out of date."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.figures import find_claims, key_figures
from microsumm.types import Mask


@dataclass(frozen=True)
class Toll:
    label: str
    value: int
    current: Mask
    """The posts that give this value and no other."""
    superseded: Mask


def tolls_of(corpus: Corpus) -> list[Toll]:
    """By the figures that the summary prints, where the whole input has settled them."""
    claims = _claims(corpus)
    whole = corpus.whole if isinstance(corpus.whole, Corpus) else corpus
    tolls = []
    for figure in whole.shared("figures", lambda: key_figures(_claims(whole))):
        own = claims.filter(label=figure.label)
        agrees = pl.col("value") == figure.current.value
        current, other = (_rows(corpus, own.filter(side)) for side in (agrees, ~agrees))
        tolls.append(Toll(figure.label, figure.current.value, current & ~other, other))
    return tolls


def _claims(corpus: Corpus) -> pl.DataFrame:
    return corpus.shared("digest claims", lambda: find_claims(corpus.posts))


def _rows(corpus: Corpus, claims: pl.DataFrame) -> Mask:
    return np.isin(corpus.posts["index"].to_numpy(), claims["index"].to_numpy())
