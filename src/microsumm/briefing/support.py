"""Which independent posts say what a statement says.

`python -m benchmarks.support fit` rebuilds the model.
"""

import numpy as np
import polars as pl
from propcache import cached_property
from scipy.sparse import coo_array, csr_array, hstack

from microsumm.briefing.marks import Marks
from microsumm.briefing.model import bundled
from microsumm.briefing.numerals import numbers_of, worded_stems
from microsumm.briefing.subjects import NAMES, subjects_of
from microsumm.corpus import Corpus
from microsumm.corpus.bag import with_values
from microsumm.corpus.profiles import profiles
from microsumm.corpus.tokens import STOP
from microsumm.corpus.wording import Wording
from microsumm.network import probability
from microsumm.text.tagger import ordinary_words
from microsumm.types import Floats, Ints, Mask

# Between these shares of its terms, another goes from telling a different story to the same.
_ECHOES = (0.25, 0.6)
# One that holds less is not weighed as a source.
_LEAST_HELD, _LEAST_ON_A_TOPIC = 0.25, 0.5
_OF_CASUALTIES = ("dead", "injured", "missing", "casualties")
_LEAST_CHANCE = 0.5
# A term in more statements than this is the event's name, which all can be taken to imply.
_EVERYWHERE_SHARE, _EVERYWHERE_COUNT = 0.15, 50
# As if there were this many more statements, or among a few all that two share would weigh nothing.
_PRIOR_STATEMENTS = 20
# "Evacuees" and "evacuation" are alike in so many letters, though their stems are not.
_FIRST_LETTERS = 4
_PAIRS_AT_ONCE = 50_000


class Support:
    def __init__(self, statements: Corpus, gives: Mask, age: Floats, *, one_event: bool) -> None:
        """`gives` has a column for each key figure. Reports of one event imply its common names,
        which elsewhere are rivals."""
        self._statements, self._gives, self._age = statements, gives, age
        self._one_event = one_event
        self._voices = voices = statements.posts["voice"].to_numpy()
        self._by_voice = csr_array((np.ones(len(voices)), (np.arange(len(voices)), voices)))

    @cached_property
    def _held(self) -> coo_array:
        """The share of each row's terms and numbers, by idf, that each column's statement has."""
        statements = self._statements
        terms = statements.derived(profiles).tfidf.sign()[
            :, np.flatnonzero(worded_stems(statements))
        ]
        terms = hstack([terms, statements.derived(numbers_of)], format="csr")
        most = max(_EVERYWHERE_SHARE * len(statements), _EVERYWHERE_COUNT)
        terms = terms[:, terms.sum(axis=0) <= most]
        held = (_shares(terms) @ terms.T).tocoo()
        kept = held.data >= _LEAST_HELD
        return coo_array((held.data[kept], (held.row[kept], held.col[kept])), held.shape)

    @cached_property
    def echoes(self) -> Floats:
        """For each statement, about how many other voices tell much the same story."""
        held, voices = self._held, self._voices
        echo = np.interp(held.data, _ECHOES, (0, 1)) * (voices[held.row] != voices[held.col])
        echo /= np.bincount(voices)[voices[held.col]]
        return np.bincount(held.row, echo, len(voices)).astype(float)

    @cached_property
    def agreeing(self) -> csr_array:
        """For each statement, the probability of each that is taken to say the same."""
        (own, other), features = self.comparable()
        chances = probability(bundled("support", "says").of_measures(features))[:, 0]
        agrees = chances > _LEAST_CHANCE
        return csr_array((chances[agrees], (own[agrees], other[agrees])), shape=self._held.shape)

    def comparable(self) -> tuple[tuple[Ints, Ints], dict[str, np.ndarray]]:
        """The pairs whose second could be a source for the first, and their features."""
        statements, said = self._statements, self._statements.derived(profiles)
        own, other, held = self._held.row, self._held.col, self._held.data

        def shared(matrix: csr_array, among: csr_array | None = None) -> Floats:
            others, parts = matrix if among is None else among, len(own) // _PAIRS_AT_ONCE + 1
            pairs = zip(np.array_split(own, parts), np.array_split(other, parts), strict=True)
            return np.concatenate([matrix[a].multiply(others[b]).sum(axis=1) for a, b in pairs])

        def lacks(matrix: csr_array) -> Floats:
            return matrix.sum(axis=1)[own] - shared(matrix)

        # It has to be as sure and as positive, give every number, and put no name for another.
        doubted = statements.derived(Marks).has("doubt", "hearsay")
        kept = (said.stance[own] == said.stance[other]) & (doubted[own] >= doubted[other])
        kept &= said.states[own] & ~said.states[other] == 0
        harm = statements.derived(subjects_of) @ np.isin(NAMES, _OF_CASUALTIES)
        kept &= (harm[own] <= harm[other]) & (self._one_event | (held >= _LEAST_ON_A_TOPIC))
        own, other, held = own[kept], other[kept], held[kept]
        numbers = statements.derived(numbers_of)
        names = said.names if self._one_event else _all_names(statements)
        names = hstack([names, _opening_names(statements)], format="csr")
        lacking = lacks(names)
        more = names.sum(axis=1)[other] - names.sum(axis=1)[own] + lacking
        kept = (lacks(numbers) == 0) & ((lacking == 0) | ((more == 0) & self._one_event))
        own, other, held, lacking, more = (of[kept] for of in (own, other, held, lacking, more))

        starts, languages = (
            statements.derived(word_starts),
            statements.languages.rank("dense").to_numpy(),
        )
        return (own, other), {
            "held": held,
            "starts held": shared(starts, starts.sign()),
            "size": np.log1p(np.diff(starts.indptr))[own],
            "numbered": numbers.sum(axis=1)[own] > 0,
            "figure": (self._gives[own] & self._gives[other]).any(axis=1),
            "names lacking": np.log1p(lacking),
            "more names": more > 0,
            "subjects lacking": np.log1p(lacks(csr_array(statements.derived(subjects_of) * 1.0))),
            "hours apart": np.log1p(abs(self._age[own] - self._age[other])),
            "other language": languages[own] != languages[other],
        }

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
        author = pl.coalesce("quoted", "author").str.strip_prefix("@").str.to_lowercase()
        posts = self._statements.posts[rows].with_columns(row=rows)
        posts = posts.filter(pl.col("voice").is_first_distinct())
        return posts.filter(author.is_null() | author.is_first_distinct())["row"].to_numpy()


def _shares(terms: csr_array) -> csr_array:
    """Each row's terms by idf, to a sum of 1."""
    idf = np.log((terms.shape[0] + _PRIOR_STATEMENTS) / terms.sum(axis=0).clip(min=1))
    totals = np.repeat(terms @ idf, np.diff(terms.indptr))
    return with_values(terms, idf[terms.indices] / totals)


def _all_names(statements: Corpus) -> csr_array:
    stems, names = statements.stems, statements.derived(Wording).names
    return stems.presence(names & (stems.ids != STOP), stems.ids, len(stems.vocabulary))


def _opening_names(statements: Corpus) -> csr_array:
    """Such as that of "Eden Bridge is closed", whose capital shows nothing by itself."""
    words, names = statements.words, statements.derived(Wording).names
    opens = (statements.derived(Marks).places == 0) & np.roll(names, -1) & ~names
    opens &= (statements.languages == "en").to_numpy()[words.rows]
    ids = np.unique(words.ids[opens])
    ids = ids[~words.vocabulary[ids].is_in(list(ordinary_words(words.vocabulary[ids].to_list())))]
    return words.presence(np.isin(words.ids, ids), words.ids, len(words.vocabulary))


def word_starts(statements: Corpus) -> csr_array:
    """The first letters of each statement's terms, weighed to a sum of 1."""
    words = statements.words
    starts = words.vocabulary.str.head(_FIRST_LETTERS).rank("dense").to_numpy()
    return _shares(words.presence(statements.stems.ids != STOP, starts[words.ids], len(starts) + 1))
