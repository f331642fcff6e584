"""The posts of a very large input that deserve a closer look."""

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.digest.appeal import brevity, copies
from microsumm.digest.cues import word_cues
from microsumm.digest.grams import extras
from microsumm.digest.kinds import informative, kind_scores, softmax
from microsumm.digest.merit import CUT_OFF
from microsumm.digest.model import Model
from microsumm.digest.needs import actions
from microsumm.types import Floats, Ints, Mask

_PICKS = 40
_NEEDS_SHARE, _COPIED_SHARE = 0.15, 0.05


def shortlist(corpus: Corpus, size: int, model: Model, disaster: bool) -> Ints:
    """What one can act on, the most copied posts, and those that would add most to a digest."""
    chosen, wordings = np.zeros(len(corpus), dtype=bool), _wordings(corpus)
    terms = np.diff(corpus.terms.matrix.indptr) * brevity(corpus)
    if not disaster:
        worth = _worth(corpus, terms * copies(corpus))
    else:
        cues = word_cues(corpus).with_columns(phone=pl.Series(_with_long_number(corpus)))
        kinds = softmax(kind_scores(corpus, cues, model))
        chance = informative(kinds)
        appeal = (terms + extras(corpus)) ** 3 * _novelty(corpus) * copies(corpus) * np.sqrt(chance)
        worth = _worth(corpus, appeal) * np.sqrt(chance)
        fits = [need.fit.astype(np.float32) for need in actions(cues, kinds)]
        fits.append((cues["casualties"] & cues["number"]).to_numpy() * worth)
        for fit in fits:
            _add_best(chosen, fit, wordings, int(size * _NEEDS_SHARE / len(fits)))
    _add_best(chosen, corpus.support - 1, wordings, int(size * _COPIED_SHARE))
    _add_best(chosen, worth + 1e-12, wordings, size - int(chosen.sum()))
    return np.flatnonzero(chosen)


def _worth(corpus: Corpus, appeal: Floats) -> Floats:
    """Roughly, what each post would add to an empty digest."""
    chance = appeal * (_PICKS / max(appeal.sum(), 1e-9))
    pairs = corpus.pairs
    # Common wording is covered by the first few lines, so it counts for less than it would then.
    rate = (pairs.matrix.T @ chance) / np.sqrt(np.maximum(pairs.distinct, 1))
    return pairs.matrix @ -np.expm1(-rate) * CUT_OFF ** corpus.posts["cut_off"].to_numpy()


def _novelty(corpus: Corpus) -> Floats:
    """Stands in for the trait of echoes, which would need the pairs of all posts sorted by time."""
    pairs = corpus.pairs
    firstness = pairs.matrix @ (2 / (1 + pairs.distinct))
    return (firstness + 0.05) / (np.diff(pairs.matrix.indptr) + 0.05)


def _with_long_number(corpus: Corpus) -> Mask:
    ends = corpus.stems.vocabulary.str.contains("^[0-9]{5,13}$|^[0-9./-]*[0-9]{3}[./-][0-9]{3,}$")
    return corpus.terms.matrix @ ends.to_numpy() > 0


def _wordings(corpus: Corpus) -> Ints:
    """A min-hash of each post's recurring pairs: posts that share many tend to have the same."""
    pairs, recurring = corpus.pairs.matrix, corpus.pairs.distinct > 1
    # The columns are in the order of their hashes. Pairs that are in one post only come last.
    places = np.arange(len(recurring), dtype=np.int32) + len(recurring) * ~recurring
    wordings, worded = np.full(len(corpus), -1), np.diff(pairs.indptr) > 0
    wordings[worded] = np.minimum.reduceat(places[pairs.indices], pairs.indptr[:-1][worded])
    return wordings


def _add_best(chosen: Mask, scores: Floats, wordings: Ints, count: int) -> None:
    """The n-th post of one wording has 1/n of its score, so no template can fill the list."""
    rows = np.flatnonzero((scores > 0) & ~chosen)
    best = (
        pl.DataFrame({"row": rows, "score": scores[rows], "wording": wordings[rows]})
        .sort("score", descending=True, maintain_order=True)
        .sort(
            pl.col("score") / -pl.col("row").cum_count().over("wording").cast(pl.Int64),
            maintain_order=True,
        )
    )
    chosen[best["row"].head(count).to_numpy()] = True
