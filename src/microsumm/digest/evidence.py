"""Everything about a corpus's posts that does not depend on the budget, worked out once."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from propcache import cached_property

from microsumm.corpus import Corpus
from microsumm.corpus.corpus import FEW_POSTS
from microsumm.corpus.profiles import profiles
from microsumm.corpus.repeats import compare
from microsumm.digest.cues import cues_of
from microsumm.digest.facts import Facts, term_weights
from microsumm.digest.grams import Grams
from microsumm.digest.kinds import informative, kind_probabilities
from microsumm.digest.model import Model
from microsumm.digest.needs import Need, actions, needs_of
from microsumm.digest.relevance import Relevance, relevance
from microsumm.digest.salience import brevity, disaster_salience, general_salience
from microsumm.digest.sections import section_shares
from microsumm.digest.states import States
from microsumm.digest.themed import ThemeSections
from microsumm.digest.tolls import Toll, tolls_of
from microsumm.findings import Findings
from microsumm.types import SECTIONS, Floats, Ints, Mask

MAX_POSTS = 20_000
"""The most distinct posts that are examined closely."""
CUT_OFF = 0.4
"""What is left of a cut-off post's score. With it, 1.4 lines in 20 are cut off."""
# A post's score by its probability of informing, with straight lines between.
_PROBABILITIES, _SCORES = (0, 0.4, 0.6, 0.8, 1), (0, 0.1, 0.3, 0.85, 1)
# A warning missed is worse than a weak line, so a post is worth reading from this probability on.
_MIN_INFORMATIVE = 0.4
# People borrow grave words for their own affairs ("I failed my test"), and spam borrows the tags.
_MIN_ASIDE = 0.7
# Below this centrality, a post has little in common with the reports but its tags.
_OFF_CENTRE = 0.25
# To miss a reversal is worse still.
_MIN_TO_SUPERSEDE = 0.2
# On other topics, from this score on.
_MIN_SCORE = 0.1
# What is left of that probability if a post is likely about another event.
_FOREIGN = 0.15
# What is left of the score of a post whose figure is out of date.
_STALE = 0.4
# "The dam has failed" is too short for the classifier, which has learned that short is chatty.
_TERSE_WORDS, _TERSE_REPORT = 10, 0.65
# A reply is half of a talk that the reader has not heard.
_REPLY = 0.7
# More tags than this are spam, whose every word would count as new.
_MAX_TAGS = 4
# In a rare language an old report seems all new words. This adds a point of informativeness.
_LANGUAGE_POWER, _RAREST_LANGUAGE = 0.6, 0.1


@dataclass(frozen=True, eq=False)
class Evidence:
    corpus: Corpus
    findings: Findings
    model: Model
    disaster: bool

    @cached_property
    def _whole(self) -> "Evidence":
        """A period or a query's posts are judged among all posts, unless those are too many."""
        whole = self.findings.corpus
        if self.corpus is whole or len(whole) > MAX_POSTS:
            return self
        return whole.derived(Evidence, self.findings, self.model, self.disaster)

    @cached_property
    def _rows(self) -> Ints:
        return self.corpus.rows_in(self._whole.corpus)

    @cached_property
    def cues(self) -> pl.DataFrame:
        return self._whole.corpus.derived(cues_of)[self._rows]

    @cached_property
    def kinds(self) -> Floats:
        if self._whole is not self:
            return self._whole.kinds[self._rows]
        return kind_probabilities(self.corpus, self.cues, self.model.classifier)

    @cached_property
    def sections(self) -> Floats:
        if self._whole is not self:
            return self._whole.sections[self._rows]
        return section_shares(self.cues, self.kinds)

    def sections_of(self, rows: list[int]) -> dict[int, str]:
        """By the post alone, so that a line stays where it is when it is pinned."""
        if not self.disaster:
            return {}
        return {row: SECTIONS[self.sections[row].argmax()] for row in rows}

    @cached_property
    def centrality(self) -> Floats:
        """How close each post is to the mean of the informative ones; 1 for the median post."""
        if self._whole is not self:
            return self._whole.centrality[self._rows]
        weights = informative(self.kinds) ** 2 if self.disaster else np.ones(len(self.corpus))
        closeness = self.corpus.tfidf @ (self.corpus.tfidf.T @ weights) + 1e-9
        return closeness / np.median(closeness)

    @cached_property
    def relevance(self) -> Relevance:
        if self._whole is not self:
            whole = self._whole.relevance
            return Relevance(whole.detached[self._rows], whole.foreign[self._rows])
        if len(self.corpus) < FEW_POSTS and len(self.findings.corpus) > MAX_POSTS:
            # A few lines of a large input cannot tell what its event is called.
            return Relevance(*np.zeros((2, len(self.corpus)), dtype=bool))
        needs = actions(self.cues, self.kinds)
        urgent = [int(n.scores.argmax()) for n in needs if n.directs is not None and n.scores.any()]
        return relevance(self.corpus, informative(self.kinds), self.model.classifier, urgent)

    @cached_property
    def informative(self) -> Floats:
        """Each post's probability of telling a reader something about this event."""
        is_grave = pl.any_horizontal("damage", "evacuation", "closure", "health")
        is_chatty = pl.any_horizontal("personal", "sympathy", "question")
        grave, chatty = (column.to_numpy() for column in self.cues.select(is_grave, is_chatty))
        stated = self.corpus.derived(profiles).states > 0
        terse = (grave | stated) & ~chatty & (self.corpus.words.lengths <= _TERSE_WORDS)
        least = _TERSE_REPORT * terse
        foreign = np.any([self.relevance.foreign, *(toll.foreign for toll in self.tolls)], axis=0)
        return np.maximum(informative(self.kinds), least) * _FOREIGN**foreign

    @cached_property
    def worth_reading(self) -> Mask:
        """The posts that are better than an empty line."""
        if self._whole is not self:
            return self._whole.worth_reading[self._rows]
        if self.disaster:
            tagged = self.cues["hashtags"].to_numpy() > 0
            aside = self.cues["personal"].to_numpy() | (tagged & (self.centrality < _OFF_CENTRE))
            least = np.where(aside, _MIN_ASIDE, _MIN_INFORMATIVE)
            found = self.informative >= least
        else:
            found = self.scores > _MIN_SCORE
        if len(self.corpus) < FEW_POSTS:  # So is whatever may reverse one of them.
            found |= compare(self.corpus, np.flatnonzero(found)).reverses.any(axis=1)
        return found

    def superseding(self, row: int) -> Ints:
        """The rows, other than chatter, that put this one out of date or deny it."""
        rows = self._own_rows(self._states.superseding(self._rows[row]))
        return rows[self.informative[rows] >= _MIN_TO_SUPERSEDE] if self.disaster else rows

    def superseded_by(self, row: int) -> Ints:
        """The earlier rows that this one puts out of date or denies."""
        return self._own_rows(self._states.superseded_by(self._rows[row]))

    @property
    def _states(self) -> States:
        whole = self._whole.corpus
        notices = len(whole) < FEW_POSTS and whole.posts["time"].is_not_null().any()
        return whole.derived(States, self.disaster or notices)

    def _own_rows(self, rows_of_whole: Ints) -> Ints:
        places = self._places[rows_of_whole]
        return places[places >= 0]

    @cached_property
    def _places(self) -> Ints:
        places = np.full(len(self._whole.corpus), -1)
        places[self._rows] = np.arange(len(self.corpus))
        return places

    @cached_property
    def tolls(self) -> list[Toll]:
        if not self.disaster:
            return []
        own = ~self.relevance.foreign
        return [
            replace(t, superseded=t.superseded & own) for t in tolls_of(self.corpus, self.findings)
        ]

    @cached_property
    def themes(self) -> ThemeSections | None:
        return None if self.disaster else ThemeSections.of(self.corpus, self.findings)

    @cached_property
    def grams(self) -> Grams:
        return Grams.of(self.corpus, disaster=self.disaster)

    @cached_property
    def facts(self) -> Facts:
        weights = self._whole.corpus.derived(term_weights)
        return Facts(self.corpus, self.informative, self.centrality, weights)

    @cached_property
    def needs(self) -> list[Need]:
        if not self.disaster:
            return []
        needs = needs_of(self.cues, self.kinds, self.tolls)
        on_event = ~self.relevance.foreign
        return [replace(need, scores=need.scores * on_event) for need in needs]

    @cached_property
    def text_scores(self) -> Floats:
        """From 0 to 1, how well each post reads, whatever it says."""
        speakers = self.corpus.languages.to_frame("language").select(pl.len().over("language"))
        share = speakers.to_series().to_numpy() / speakers.max().item()
        language = np.maximum(share**_LANGUAGE_POWER, _RAREST_LANGUAGE)
        spam = _MAX_TAGS / np.expm1(self.cues["hashtags"].to_numpy()).clip(min=_MAX_TAGS)
        cut_off = CUT_OFF ** self.cues["cut_off"].to_numpy()
        return (
            cut_off
            * brevity(self.corpus) ** 2
            * language
            * spam
            * _REPLY ** self.cues["reply"].to_numpy()
        )

    @cached_property
    def scores(self) -> Floats:
        """From 0 to 1, how good a line each post makes, whatever else is shown."""
        if not self.disaster:
            return self.text_scores * self.centrality.clip(max=1)
        stale = np.any([toll.superseded for toll in self.tolls], axis=0)
        content = np.interp(self.informative, _PROBABILITIES, _SCORES) * _STALE**stale
        return self.text_scores * content

    @cached_property
    def salience(self) -> Floats:
        if self.disaster:
            return disaster_salience(self.corpus, informative(self.kinds), self.model.weights)
        return general_salience(self.corpus)
