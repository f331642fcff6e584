"""The default method."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, ClassVar, Literal

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.corpus.keywords import keywords
from microsumm.corpus.strata import Strata
from microsumm.digest.currency import superseded
from microsumm.digest.draft import Draft, Line
from microsumm.digest.evidence import MAX_POSTS, Evidence
from microsumm.digest.model import Model, bundled_model
from microsumm.digest.screen import screen
from microsumm.digest.shortlist import shortlist
from microsumm.digest.topic import is_disaster
from microsumm.findings import Findings
from microsumm.methods.base import Method, option
from microsumm.methods.budget import Budget
from microsumm.types import Ints, Mask, Selection


class Digest(Method, frozen=True):
    """The most information with the least repetition, and room for what one can act on."""

    with_figures: ClassVar[bool] = True
    # From here on a sample is quicker, and the shortlist is no larger in any case.
    whole_up_to: ClassVar[int] = 200_000

    goal: Annotated[
        Literal["reader", "rouge"],
        option("Serve a reader, or aim at ROUGE and allow cut-off, stale and chatty posts."),
    ] = "reader"
    topic: Annotated[
        Literal["auto", "disaster", "general"],
        option("Whether to apply what was learned on disasters; auto tells from the posts."),
    ] = "auto"

    def select(self, corpus: Corpus, budget: Budget, rng: np.random.Generator) -> Selection:
        evidence = self.evidence(corpus)
        lines = Draft(evidence, budget, for_reader=self.goal == "reader").write()
        rows = [line.row for line in lines]
        shown, reasons = [*budget.known, *rows], {ln.row: _reason(ln, evidence) for ln in lines}
        selection = Selection(rows, reasons=reasons, complete=not budget.exact)
        if themes := evidence.themes:
            return replace(selection, sections=themes.sections(shown), section_order=themes.order)
        return replace(selection, sections=evidence.sections_of(shown))

    def worth_reading(self, corpus: Corpus) -> Mask:
        return self.evidence(corpus).worth_reading

    def superseded(self, corpus: Corpus, rows: Sequence[int]) -> dict[int, int]:
        if len(corpus) <= MAX_POSTS:
            return superseded(self.evidence(corpus), rows)
        shown = self.evidence(corpus.take(np.array(rows), whole=corpus))
        return {rows[old]: rows[new] for old, new in superseded(shown, range(len(rows))).items()}

    def limit(self) -> int:
        return MAX_POSTS

    def shortlist(self, corpus: Corpus, size: int) -> Ints:
        return shortlist(corpus, size, self.model(), self._is_disaster(corpus))

    def screen(self, posts: pl.DataFrame) -> Strata:
        return screen(posts)

    def unseen(self, event: str) -> "Digest":
        """This method without what it learned from the reference summaries of `event`."""
        return self.with_model(self.model().without(event))

    def given(self, findings: Findings) -> "Digest":
        return _Bound(self.goal, self.topic, learned=self.model(), found=findings)

    def with_model(self, model: Model) -> "Digest":
        return _Bound(self.goal, self.topic, learned=model)

    def model(self) -> Model:
        return bundled_model()

    def findings(self, corpus: Corpus) -> Findings:
        return corpus.derived(Findings.of)

    def evidence(self, corpus: Corpus) -> Evidence:
        findings, disaster = self.findings(corpus), self._is_disaster(corpus)
        return corpus.derived(Evidence, findings, self.model(), disaster)

    def _is_disaster(self, corpus: Corpus) -> bool:
        """A part of the posts, such as those that match a query, is what the whole is."""
        if self.topic == "auto":
            return self.findings(corpus).corpus.derived(is_disaster)
        return self.topic == "disaster"


class _Bound(Digest, frozen=True, kw_only=True):
    """With a model and findings, which are no options."""

    learned: Model
    found: Findings | None = None

    def model(self) -> Model:
        return self.learned

    def findings(self, corpus: Corpus) -> Findings:
        return self.found or super().findings(corpus)


def _reason(line: Line, evidence: Evidence) -> str:
    parts = [line.reason]
    if words := keywords(evidence.corpus, line.row, line.new_terms):
        parts.append(f"Adds: {', '.join(words)}.")
    for toll in evidence.tolls:
        if toll.superseded[line.row]:
            parts.append(f"The best-supported figure is {toll.value:,} {toll.label}.")
    return " ".join(parts).strip()
