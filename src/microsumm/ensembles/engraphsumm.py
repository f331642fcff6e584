"""EnGraphSumm: group the base methods' picks by similarity, and take one from each group."""

from typing import Annotated, Literal

import numpy as np

from microsumm.corpus import Corpus
from microsumm.ensembles import groups, similarity
from microsumm.ensembles.ballot import Ensemble, draw_seed, poll
from microsumm.ensembles.features import log_tfidf_sums
from microsumm.errors import OptionError, require
from microsumm.methods import Budget, Picks, option
from microsumm.types import Floats, Ints, Mask, Selection

MOST_CANDIDATES = 10_000
_LIBRARIES = {"embedding": "gensim", "community": "networkx"}


class EnGraphSumm(Ensemble, frozen=True):
    """One post from each group of similar posts that the base methods chose."""

    similarity: Annotated[
        Literal["text", "vector", "embedding"],
        option("shared words, shared voters, or word2vec trained on the input"),
    ] = "vector"
    grouping: Annotated[
        Literal["components", "community", "cluster"],
        option("connected components, Louvain communities, or average-linkage clusters"),
    ] = "components"
    representative: Annotated[
        Literal["length", "degree", "tfidf", "bm25"], option("what a group's post has most of")
    ] = "length"

    def limit(self) -> int:
        # The paper's word2vec passes over the posts 500 times.
        return 10_000 if self.similarity == "embedding" else super().limit()

    def select(self, corpus: Corpus, budget: Budget, rng: np.random.Generator) -> Selection:
        # A missing extra shows now, not after the base methods have run.
        for choice in _LIBRARIES.keys() & {self.similarity, self.grouping}:
            require(_LIBRARIES[choice], "ensembles")
        ballot = poll(self.base, corpus, budget, rng)
        rows, picks = ballot.rows, Picks(corpus, budget)
        if len(rows) > MOST_CANDIDATES:
            raise OptionError(
                f"engraphsumm compares up to {MOST_CANDIDATES:,} picks of its base methods, and "
                f"they made {len(rows):,}. Ask for a shorter summary, or use voting."
            )
        seed = draw_seed(rng)
        alike, thresholds = similarity.MEASURES[self.similarity](corpus, ballot, seed)
        lengths = corpus.characters[rows]
        ungrouped = np.ones(len(rows), dtype=bool)
        for threshold in thresholds:
            left = np.flatnonzero(ungrouped)
            if len(left) < 2 or not picks.open:
                break
            among_left = alike[np.ix_(left, left)]
            merit = self._merit(corpus, rows[left], among_left >= threshold)
            for group in groups.largest_first(self.grouping, among_left, threshold, seed):
                ranked = rows[left[group[np.lexsort((-lengths[left[group]], -merit[group]))]]]
                picks.extend(ranked[picks.available[ranked]][:1])
                ungrouped[left[group]] = False
        # Groups can use up the candidates. Their other members then come after the ungrouped.
        return ballot.selection(picks.extend(rows[np.lexsort((-lengths, ~ungrouped))]))

    def _merit(self, corpus: Corpus, rows: Ints, edges: Mask) -> Floats | Ints:
        match self.representative:
            case "length":
                return corpus.characters[rows]
            case "degree":
                return edges.sum(axis=1) - edges.diagonal()
            case "tfidf":
                return log_tfidf_sums(corpus, rows)
            case "bm25":
                return corpus.bm25[rows].sum(axis=1)
