"""Which independent posts say what a statement says."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from microsumm.briefing.marks import Marks
from microsumm.corpus import Corpus
from microsumm.corpus.bag import with_values
from microsumm.corpus.profiles import profiles
from microsumm.corpus.wording import Wording
from microsumm.types import Floats, Ints

# The share of a statement's terms, by idf, that another has to hold.
_MIN_HELD, _MIN_HELD_WITH_NUMBER = 0.6, 0.4
_FEW_TERMS = 3
_NUMBER_WORD = "^(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)$"
# Between these shares, another goes from telling a different story to telling the same.
_ECHOES = (0.25, 0.6)
# A term in more statements than this is the event's name, which all can be taken to imply.
_EVERYWHERE_SHARE, _EVERYWHERE_COUNT = 0.15, 50


class Support:
    def __init__(self, statements: Corpus, *, one_event: bool) -> None:
        """Reports of one event imply its common names, which elsewhere are rivals."""
        wording, said = statements.derived(Wording), statements.derived(profiles)
        words, self._statements = statements.words, statements
        terms = said.tfidf.sign()
        most = max(_EVERYWHERE_SHARE * len(statements), _EVERYWHERE_COUNT)
        weighted = with_values(terms, (wording.idf * (terms.sum(axis=0) <= most))[terms.indices])
        weighted.eliminate_zeros()
        shared = (weighted @ terms.T).tocoo()
        held = shared.data / weighted.sum(axis=1)[shared.row]
        voices = statements.posts["voice"].to_numpy()
        self._by_voice = csr_array((np.ones(len(voices)), (np.arange(len(voices)), voices)))
        echo = np.interp(held, _ECHOES, (0, 1)) * (voices[shared.row] != voices[shared.col])
        echo /= np.bincount(voices)[voices[shared.col]]
        self.echoes: Floats = np.bincount(shared.row, echo, len(voices)).astype(float)
        """For each statement, about how many other voices tell much the same story."""

        counts = words.count(wording.numbers & wording.rare) > 0
        close = held >= np.where(counts, _MIN_HELD_WITH_NUMBER, _MIN_HELD)[shared.row]
        # A longer statement can have two or three words by chance.
        sizes = np.diff(weighted.indptr)
        close &= (sizes[shared.row] > _FEW_TERMS) | (sizes[shared.col] <= 2 * sizes[shared.row] + 1)
        own, other, held = (part[close] for part in (shared.row, shared.col, held))

        # It has to give every number and uncommon name, and be as sure and as positive.
        exact = (
            wording.numbers
            | words.matching(_NUMBER_WORD)
            | (wording.names & (wording.rare | (not one_event)))
        )
        exact &= statements.stems.ids >= 0
        details = words.presence(exact, statements.stems.ids, len(statements.stems.vocabulary))
        agrees = details[own].multiply(details[other]).sum(axis=1) == details.sum(axis=1)[own]
        doubted = statements.derived(Marks).has("doubt", "hearsay")
        agrees &= (said.stance[own] == said.stance[other]) & (doubted[own] >= doubted[other])
        agrees &= said.states[own] & ~said.states[other] == 0
        shape = len(statements), len(statements)
        self.agreeing = csr_array((held[agrees], (own[agrees], other[agrees])), shape=shape)
        """For each statement, how much of it is held by each that says the same."""

    def voices(self) -> Floats:
        """For each statement, about how many posts say it in their own words."""
        return np.maximum(np.diff((self.agreeing @ self._by_voice).indptr), 1).astype(float)

    def recurring(self) -> Floats:
        """For each statement, the share of its pairs of terms that another voice has too."""
        pairs = self._statements.pairs.presence
        shared = np.diff(csr_array(pairs.T @ self._by_voice).indptr) > 1
        return pairs @ shared / pairs.sum(axis=1).clip(min=1)

    def independent(self, row: int, scores: Floats) -> Ints:
        """The statement, and then the best of each other voice and author that agrees with it."""
        agreeing = self.agreeing[[row]]
        others = agreeing.indices[
            np.argsort(-agreeing.data * scores[agreeing.indices], kind="stable")
        ]
        rows = np.r_[row, others]
        author = pl.col("author")
        posts = self._statements.posts[rows].with_columns(row=rows)
        posts = posts.filter(pl.col("voice").is_first_distinct())
        return posts.filter(author.is_null() | author.is_first_distinct())["row"].to_numpy()
