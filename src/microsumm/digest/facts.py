"""How much each post would add that a reader writes down: names, numbers, actions and states.

A term counts by how many informative posts have it, and counts once. Unlike coverage, this gives
nothing for saying a common thing again.
"""

import numpy as np
from propcache import cached_property
from scipy.sparse import csr_array, hstack

from microsumm.corpus import Corpus
from microsumm.corpus.bag import columns_of, dense_row
from microsumm.corpus.profiles import profiles
from microsumm.corpus.wording import Wording
from microsumm.digest.grams import weak_terms
from microsumm.types import Floats

# These were set by a search for key facts, repeats and ROUGE on the development events.
# Only posts that very likely inform have a say in what matters.
_CONFIDENCE_POWER = 4
# Against a term's 1. A tag says what a post is about, and seldom anything of it.
_PAIR_WEIGHT, _TAG_WEIGHT = 0.5, 0.3
# A post's own use of a term is nearly no sign that the term matters.
_OWN_USE = 0.9
# Asides and spam have new words too, but are far from the centre.
_CENTRALITY_POWER = 0.5
# Two posts tell one story, from not at all to fully, between these cosines.
_STORY_COSINES = (0.25, 0.45)
# Stories are found among this many posts, which bounds the pairs compared.
_STORY_POSTS = 1_500
# What a story counts for that no other post tells.
_LONE_STORY = 0.2
# Counting stories adds 4 key facts in 100.
_STORY_POWER = 0.5


def term_weights(corpus: Corpus) -> Floats:
    """For each column of a profile's tf-idf."""
    terms, words = corpus.derived(Wording).terms, corpus.words
    tags = corpus.texts.str.to_lowercase().str.extract_all(r"#\w+").explode().str.slice(1)
    uses = words.vocabulary.replace_strict(*tags.drop_nulls().value_counts(), default=0)
    tagged = 2 * uses.to_numpy()[words.ids] > np.bincount(words.ids)[words.ids]
    weights = np.r_[~weak_terms(corpus), 0.0]
    weights[terms[tagged]] = _TAG_WEIGHT
    return weights


class Facts:
    """What does not depend on the lines chosen."""

    def __init__(
        self, corpus: Corpus, informative: Floats, centrality: Floats, term_weights: Floats
    ) -> None:
        tfidf = corpus.derived(profiles).tfidf
        votes = informative**_CONFIDENCE_POWER * np.sqrt(1 + np.log2(corpus.support))
        self.presence = hstack([tfidf.sign(), corpus.pairs.presence], format="csr")
        holders = self.presence.sum(axis=0).clip(min=1)
        shares = self.presence.T @ votes * (1 - _OWN_USE / holders) / votes.sum()
        kinds = np.r_[term_weights, np.full(corpus.pairs.matrix.shape[1], _PAIR_WEIGHT)]
        self.weights = np.sqrt(shares) * kinds

        self.on_topic = centrality.clip(max=1) ** _CENTRALITY_POWER
        self.tellers = np.argsort(-votes, kind="stable")[:_STORY_POSTS]
        self.tellings = (informative**_CONFIDENCE_POWER * np.sqrt(corpus.support))[self.tellers]
        self._tfidf = tfidf

    @cached_property
    def stories(self) -> csr_array:
        """For each pair of `tellers`, how far they tell one story."""
        vectors = self._tfidf[self.tellers]
        stories = vectors @ vectors.T
        stories.data = np.interp(stories.data, _STORY_COSINES, (0, 1))
        stories.setdiag(0)
        stories.eliminate_zeros()
        return stories


class Untold:
    """What is left of the facts, given the lines so far."""

    def __init__(self, facts: Facts) -> None:
        self._facts, self._weights, self._tellings = facts, facts.weights.copy(), facts.tellings

    def gains(self) -> Floats:
        """More where many posts tell the same story, and no line has yet."""
        facts = self._facts
        story_sizes = np.full(facts.presence.shape[0], _LONE_STORY)
        story_sizes[facts.tellers] += facts.stories @ self._tellings
        return facts.presence @ self._weights * story_sizes**_STORY_POWER * facts.on_topic

    def add(self, row: int) -> None:
        facts = self._facts
        self._weights[columns_of(facts.presence, row)] = 0
        for place in np.flatnonzero(facts.tellers == row).tolist():
            self._tellings = self._tellings * (1 - dense_row(facts.stories, place))
