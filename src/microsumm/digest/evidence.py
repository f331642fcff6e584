"""Everything about a corpus's posts that does not depend on the budget, worked out once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.corpus.bag import with_values
from microsumm.digest.cues import cues_of
from microsumm.digest.grams import Grams
from microsumm.digest.kinds import kind_probabilities, softmax
from microsumm.digest.model import INFORMATIVE, Model, Weights
from microsumm.digest.needs import Need, needs_of
from microsumm.digest.repetition import Likeness
from microsumm.digest.tolls import Toll, tolls_of
from microsumm.types import Floats

_CUT_OFF, _SUPERSEDED, _BANTER = 0.6, 0.5, 0.5
_MOST_TAGS = 4
P = dict(cap=2, bp=1, lang=0.2, typ=0.5, knee=0.9, pow=3, sup=0.5)


@dataclass(frozen=True, eq=False)
class Evidence:
    corpus: Corpus
    model: Model
    disaster: bool

    @cached_property
    def cues(self) -> pl.DataFrame:
        return cues_of(self.corpus)

    @cached_property
    def grams(self) -> Grams:
        return Grams.of(self.corpus)

    @cached_property
    def likeness(self) -> Likeness:
        return Likeness.of(self.corpus)

    @cached_property
    def kinds(self) -> Floats:
        return kind_probabilities(self.corpus, self.cues, self.model)

    @cached_property
    def informative(self) -> Floats:
        return self.kinds[:, INFORMATIVE].sum(axis=1)

    @cached_property
    def tolls(self) -> list[Toll]:
        return tolls_of(self.corpus) if self.disaster else []

    @cached_property
    def needs(self) -> list[Need]:
        return needs_of(self.corpus, self.cues, self.kinds, self.tolls) if self.disaster else []

    @cached_property
    def traits(self) -> dict[str, Floats]:
        """What may make a person pick a post, each on a scale that suits a logarithm."""
        corpus = self.corpus
        terms = np.maximum(np.diff(corpus.terms.matrix.indptr), 1)
        traits = {"length": np.log(terms * self.brevity), "copies": np.log(corpus.support)}
        if not self.disaster:
            return traits
        cues = ("repost", "link", "hashtags", "colon", "number", "hazard", "casualties", "cut_off")
        return {
            **traits,
            **{name: self.cues[name].cast(pl.Float64).to_numpy() for name in cues},
            **_echoes(corpus),
            "informative": np.log(self.informative + 1e-9),
            "stuffing": np.log(np.maximum(corpus.content.lengths / terms, 1)),
            "actionable": sum((need.fit > 0 for need in self.needs), np.zeros(len(corpus))).clip(
                max=1
            ),
        }

    @cached_property
    def brevity(self) -> Floats:
        """Below 1 for a post with far more terms than is usual here, so that bulk earns nothing.

        Scripts without spaces also make several terms of each word.
        """
        lengths = self.corpus.content.lengths
        usual = max(P["cap"] * np.median(lengths), 1)
        return (usual / np.maximum(lengths, usual)) ** P["bp"]

    @cached_property
    def typicality(self) -> Floats:
        corpus = self.corpus
        centre = corpus.tfidf.T @ (self.informative**2 if self.disaster else np.ones(len(corpus)))
        closeness = corpus.tfidf @ centre
        usual = np.median(closeness)
        return np.clip((closeness + 1e-9) / (usual + 1e-9), 0, 1)

    def appeal(self, weights: Weights) -> Floats:
        """Each post's chance of being the one that a person picks."""
        scores = (weights.traits.get(name, 0) * values for name, values in self.traits.items())
        return softmax(sum(scores, np.zeros(len(self.corpus))))

    @cached_property
    def merit(self) -> Floats:
        """From 0 to 1, how good a line each post makes, whatever else is shown."""
        cues = self.cues
        tags = np.expm1(cues["hashtags"].to_numpy()) + np.expm1(cues["mentions"].to_numpy())
        merit = _CUT_OFF ** cues["cut_off"].to_numpy() * _MOST_TAGS / np.maximum(tags, _MOST_TAGS)
        share = (
            self.corpus.languages.to_frame("l").select(pl.len().over("l")).to_series().to_numpy()
        )
        merit *= self.brevity * (share / share.max()) ** P["lang"] * self.typicality ** P["typ"]
        if not self.disaster:
            return merit * _BANTER ** cues["banter"].to_numpy()
        for toll in self.tolls:
            merit *= P["sup"] ** toll.superseded
        return merit * np.minimum(self.informative / P["knee"], 1) ** P["pow"]


def _echoes(corpus: Corpus) -> dict[str, Floats]:
    """About how many posts are worded like each one, in all and up to its own time.

    Harmonic means over its pairs of terms give both without comparing any two posts.
    """
    pairs, order = corpus.pairs, corpus.stream_order
    sizes = np.diff(pairs.presence.indptr)
    holders = pairs.presence[order].T.tocsr()
    held = np.diff(holders.indptr)
    earlier = np.arange(holders.nnz) - np.repeat(holders.indptr[:-1], held)
    places = 1 + earlier * np.repeat(pairs.distinct / np.maximum(held, 1), held)
    firstness = np.empty(len(corpus))
    firstness[order] = with_values(holders, 1 / places).sum(axis=0)
    rarity = pairs.presence @ (1 / np.maximum(pairs.distinct, 1))
    return {
        name: np.log((sizes + 0.05) / (total + 0.05))
        for name, total in {"echoes": rarity, "earlier_echoes": firstness}.items()
    }


def evidence_for(corpus: Corpus, model: Model, disaster: bool) -> Evidence:
    key = "digest", model.with_terms, disaster
    return corpus.shared(key, lambda: Evidence(corpus, model, disaster))
