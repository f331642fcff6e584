"""The default method."""

from typing import Annotated, ClassVar, Literal

import numpy as np

from microsumm.corpus import Corpus
from microsumm.digest.draft import Draft
from microsumm.digest.evidence import MOST_POSTS, evidence_for
from microsumm.digest.kinds import is_disaster
from microsumm.digest.merit import FIT_TO_SHOW
from microsumm.digest.model import GENERAL, Model, bundled_model
from microsumm.digest.reasons import reason
from microsumm.digest.sections import sections_of
from microsumm.digest.shortlist import shortlist
from microsumm.methods.base import Method, option
from microsumm.methods.budget import Budget
from microsumm.types import Ints, Mask, Selection


class Digest(Method, frozen=True):
    """The most information with the least repetition, and room for what one can act on."""

    with_figures: ClassVar[bool] = True

    goal: Annotated[
        Literal["reader", "rouge"],
        option("Serve a reader, or aim at ROUGE and allow cut-off, stale and chatty posts."),
    ] = "reader"
    topic: Annotated[
        Literal["auto", "disaster", "general"],
        option("Whether to apply what was learned on disasters; auto tells from the posts."),
    ] = "auto"

    def select(self, corpus: Corpus, budget: Budget, rng: np.random.Generator) -> Selection:
        model = self.model()
        evidence = evidence_for(corpus, model, self._is_disaster(corpus))
        weights = model.weights if evidence.disaster else GENERAL
        lines = Draft(evidence, weights, budget, for_reader=self.goal == "reader").write()
        rows = [line.row for line in lines]
        sections = sections_of(evidence, [*budget.known, *rows]) if evidence.disaster else {}
        reasons = {line.row: reason(line, corpus, evidence.tolls) for line in lines}
        return Selection(rows, sections, reasons)

    def worth_reading(self, corpus: Corpus) -> Mask:
        """The posts that are better than an empty line, where a summary need not be filled."""
        evidence = evidence_for(corpus, self.model(), self._is_disaster(corpus))
        return evidence.lasting_merit > FIT_TO_SHOW

    def limit(self) -> int:
        return MOST_POSTS

    def shortlist(self, corpus: Corpus, size: int) -> Ints:
        return shortlist(corpus, size, self.model(), self._is_disaster(corpus))

    def unseen(self, event: str) -> "Digest":
        """This method without what it learned from the reference summaries of `event`."""
        return self.with_model(self.model().without(event))

    def with_model(self, model: Model) -> "Digest":
        return _Retrained(self.goal, self.topic, learned=model)

    def model(self) -> Model:
        return bundled_model()

    def _is_disaster(self, corpus: Corpus) -> bool:
        return is_disaster(corpus) if self.topic == "auto" else self.topic == "disaster"


class _Retrained(Digest, frozen=True, kw_only=True):
    learned: Model

    def model(self) -> Model:
        return self.learned
