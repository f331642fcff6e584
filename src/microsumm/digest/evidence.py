"""Everything about a corpus's posts that does not depend on the budget, worked out once."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from propcache import cached_property

from microsumm.corpus import Corpus
from microsumm.digest.cues import cues_of
from microsumm.digest.grams import Grams
from microsumm.digest.kinds import informative, kind_probabilities
from microsumm.digest.model import Model
from microsumm.digest.needs import Need, needs_of
from microsumm.digest.salience import brevity, disaster_salience, general_salience
from microsumm.digest.themed import ThemeSections
from microsumm.digest.tolls import Toll, tolls_of
from microsumm.findings import Findings
from microsumm.types import Floats

MAX_POSTS = 20_000
"""The most distinct posts that are examined closely."""
CUT_OFF = 0.55
"""What is left of a cut-off post's score. Without it 6 lines in 20 are cut off, not 1.4."""
# A post's score by its probability of informing, with straight lines between. A plain power
# gave more repeats and less ROUGE.
_PROBABILITIES, _SCORES = (0, 0.4, 0.6, 0.8), (0, 0.1, 0.2, 1)
# Reports of other events are far from the centre. This adds about 0.005 ROUGE.
_CENTRALITY_POWER = 0.5
# "The dam has failed" is too short for the classifier, which has learned that short is chatty.
_TERSE_WORDS, _TERSE_REPORT = 8, 0.65
# More tags than this are spam, whose every word would count as new.
_MAX_TAGS = 4
# In a rare language an old report seems all new words. This adds a point of informativeness.
_LANGUAGE_POWER, _RAREST_LANGUAGE = 0.4, 0.25


@dataclass(frozen=True, eq=False)
class Evidence:
    corpus: Corpus
    findings: Findings
    model: Model
    disaster: bool

    @cached_property
    def _whole(self) -> "Evidence | None":
        """A period or a query's posts are judged among all posts, unless those are too many."""
        whole = self.findings.corpus
        if self.corpus is whole or len(whole) > MAX_POSTS:
            return None
        return whole.derived(Evidence, self.findings, self.model, self.disaster)

    @cached_property
    def cues(self) -> pl.DataFrame:
        if self._whole:
            return self._whole.cues[self.corpus.rows_in(self._whole.corpus)]
        return cues_of(self.corpus)

    @cached_property
    def kinds(self) -> Floats:
        if self._whole:
            return self._whole.kinds[self.corpus.rows_in(self._whole.corpus)]
        return kind_probabilities(self.corpus, self.cues, self.model.classifier)

    @cached_property
    def centrality(self) -> Floats:
        """How close each post is to the mean of the informative ones; 1 for the median post."""
        if self._whole:
            return self._whole.centrality[self.corpus.rows_in(self._whole.corpus)]
        weights = informative(self.kinds) ** 2 if self.disaster else np.ones(len(self.corpus))
        closeness = self.corpus.tfidf @ (self.corpus.tfidf.T @ weights) + 1e-9
        return closeness / np.median(closeness)

    @cached_property
    def informative(self) -> Floats:
        """Each post's probability of telling a reader something about this event."""
        grave = pl.any_horizontal("damage", "evacuation", "closure", "health")
        chatty = pl.any_horizontal("personal", "sympathy", "banter", "question")
        terse = self.cues.select(grave & ~chatty).to_series().to_numpy()
        least = _TERSE_REPORT * (terse & (self.corpus.words.lengths <= _TERSE_WORDS))
        on_event = self.centrality.clip(max=1) ** _CENTRALITY_POWER
        return np.maximum(informative(self.kinds) * on_event, least)

    @cached_property
    def tolls(self) -> list[Toll]:
        return tolls_of(self.corpus, self.findings) if self.disaster else []

    @cached_property
    def themes(self) -> ThemeSections | None:
        return None if self.disaster else ThemeSections.of(self.corpus, self.findings)

    @cached_property
    def grams(self) -> Grams:
        return Grams.of(self.corpus, disaster=self.disaster)

    @cached_property
    def needs(self) -> list[Need]:
        return needs_of(self.cues, self.kinds, self.tolls) if self.disaster else []

    @cached_property
    def text_scores(self) -> Floats:
        """From 0 to 1, how well each post reads, whatever it says."""
        speakers = self.corpus.languages.to_frame("language").select(pl.len().over("language"))
        share = speakers.to_series().to_numpy() / speakers.max().item()
        language = np.maximum(share**_LANGUAGE_POWER, _RAREST_LANGUAGE)
        spam = _MAX_TAGS / np.expm1(self.cues["hashtags"].to_numpy()).clip(min=_MAX_TAGS)
        cut_off = CUT_OFF ** self.cues["cut_off"].to_numpy()
        return cut_off * brevity(self.corpus) ** 2 * language * spam

    @cached_property
    def scores(self) -> Floats:
        """From 0 to 1, how good a line each post makes, whatever else is shown."""
        if self.disaster:
            return self.text_scores * np.interp(self.informative, _PROBABILITIES, _SCORES)
        return self.text_scores * self.centrality.clip(max=1)

    @cached_property
    def salience(self) -> Floats:
        if self.disaster:
            return disaster_salience(self.corpus, informative(self.kinds), self.model.weights)
        return general_salience(self.corpus)
