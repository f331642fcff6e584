"""The posts of a very large input that deserve a closer look."""

from dataclasses import replace

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.corpus.bag import with_values
from microsumm.corpus.wording import name_tokens
from microsumm.digest.cues import word_cues
from microsumm.digest.evidence import CUT_OFF
from microsumm.digest.kinds import informative, logits
from microsumm.digest.model import Model
from microsumm.digest.needs import actions, casualties
from microsumm.digest.salience import disaster_salience, general_salience
from microsumm.network import softmax
from microsumm.types import Floats, Ints, Mask

# The length of a long digest.
_PICKS = 40
# Of the shortlist. These need only a few good posts each, and coverage takes the rest.
_NEEDS_SHARE, _COPIED_SHARE = 0.15, 0.05


def shortlist(corpus: Corpus, size: int, model: Model, disaster: bool) -> Ints:
    """What one can act on, the most copied posts, and those that would add most to a digest."""
    chosen, wordings = np.zeros(len(corpus), dtype=bool), _wordings(corpus)
    if not disaster:
        gains = _gains(corpus, general_salience(corpus))
    else:
        cues = word_cues(corpus).with_columns(phone=pl.Series(_with_long_number(corpus)))
        kinds = softmax(logits(corpus, cues, model.classifier))
        salience = disaster_salience(corpus, informative(kinds), model.weights)
        gains = _gains(corpus, salience) * np.sqrt(informative(kinds))
        counts = casualties(cues, kinds)
        needs = [*actions(cues, kinds), replace(counts, scores=counts.scores * gains)]
        for need in needs:
            groups = wordings if need.directs is None else _places(corpus, need.scores > 0)
            _add_best(chosen, need.scores, groups, int(size * _NEEDS_SHARE / len(needs)))
    _add_best(chosen, corpus.support - 1, wordings, int(size * _COPIED_SHARE))
    _add_best(chosen, gains + 1e-12, wordings, size - int(chosen.sum()))
    return np.flatnonzero(chosen)


def _gains(corpus: Corpus, salience: Floats) -> Floats:
    """Roughly, what each post would add to an empty digest."""
    pairs = corpus.pairs
    # Common wording is covered by the first few lines, so it counts for less than it would then.
    rate = (pairs.matrix.T @ salience * _PICKS) / np.sqrt(np.maximum(pairs.distinct, 1))
    return pairs.matrix @ -np.expm1(-rate) * CUT_OFF ** corpus.posts["cut_off"].to_numpy()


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


def _places(corpus: Corpus, among: Mask) -> Ints:
    """For each of some posts, the name in it that the fewest of them have; -1 for none."""
    places = np.full(len(corpus), -1)
    if among.any():
        part = corpus.take(np.flatnonzero(among))
        names = part.words.presence(name_tokens(part), part.words.ids, len(part.words.vocabulary))
        rarity = with_values(names, 1 / names.sum(axis=0)[names.indices])
        places[among] = np.where(np.diff(names.indptr) > 0, rarity.argmax(axis=1), -1)
    return places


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
