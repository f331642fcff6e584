"""The default method."""

from typing import Annotated, ClassVar, Literal

import numpy as np

from microsumm.corpus import Corpus
from microsumm.digest.draft import Draft
from microsumm.digest.evidence import evidence_for
from microsumm.digest.kinds import is_disaster
from microsumm.digest.model import Model, Weights, bundled_model
from microsumm.digest.reasons import reasons, sections
from microsumm.digest.shortlist import shortlist
from microsumm.methods.base import Method, option
from microsumm.methods.budget import Budget
from microsumm.types import Ints, Selection


class Digest(Method, frozen=True):
    """The most information with the least repetition, and room for what one can act on."""

    with_figures: ClassVar[bool] = True

    goal: Annotated[
        Literal["reader", "rouge"],
        option("Serve a reader, or aim at ROUGE alone and allow repeats and cut-off posts."),
    ] = "reader"
    topic: Annotated[
        Literal["auto", "disaster", "general"],
        option("Whether to apply what was learned on disasters; auto tells from the posts."),
    ] = "auto"

    def select(self, corpus: Corpus, budget: Budget, rng: np.random.Generator) -> Selection:
        model = self._model()
        evidence = evidence_for(corpus, model, self._is_disaster(corpus))
        draft = Draft(
            evidence, model.weights[self.goal] if evidence.disaster else Weights(), budget
        )
        rows = draft.for_reader() if self.goal == "reader" else draft.for_rouge()
        return Selection(rows, sections(evidence, draft), reasons(evidence, draft))

    def limit(self) -> int:
        return 20_000

    def shortlist(self, corpus: Corpus, size: int) -> Ints:
        return shortlist(corpus, size, self._model(), self._is_disaster(corpus))

    def unseen(self, event: str) -> "Digest":
        """This method without what it learned from the reference summaries of `event`."""
        return self.with_model(self._model().without(event))

    def with_model(self, model: Model) -> "Digest":
        return _Retrained(self.goal, self.topic, model=model)

    def _model(self) -> Model:
        return bundled_model()

    def _is_disaster(self, corpus: Corpus) -> bool:
        return is_disaster(corpus) if self.topic == "auto" else self.topic == "disaster"


class _Retrained(Digest, frozen=True, kw_only=True):
    model: Model

    def _model(self) -> Model:
        return self.model
