"""Learn what people pick from their summaries."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.optimize import minimize

from microsumm.corpus import Corpus
from microsumm.corpus.bag import nearest
from microsumm.digest.draft import Draft
from microsumm.digest.kinds import softmax
from microsumm.digest.method import Digest
from microsumm.digest.model import Model, Weights
from microsumm.methods.budget import Budget
from microsumm.metrics.rouge import Scorer
from microsumm.read.dataset import Event
from microsumm.types import Floats, Ints

# References are not all verbatim: some are lower-cased, or have lost their tags.
_SAME_POST = 0.7
_PENALTY = 10
_RARITIES, _TERM_WORTHS = (0.0, 0.1, 0.2, 0.3), (0.1, 0.3, 0.6)
_LUCK = 0.01
# One length alone would reward luck.
_LENGTH_SHARES = (0.9, 1.0, 1.1)


@dataclass(frozen=True)
class Summarized:
    name: str
    corpus: Corpus
    length: int
    scorer: Scorer
    picked: Ints
    """How many lines of the references are each post."""

    @classmethod
    def of(cls, event: Event) -> "Summarized":
        corpus = Corpus.from_posts(event.posts.frame)
        lines = [line for reference in event.references for line in reference]
        both = Corpus.from_texts([*corpus.texts, *lines], keep_copies=True).tfidf
        rows, cosines = nearest(both[len(corpus) :], both[: len(corpus)])
        picked = np.bincount(rows[cosines > _SAME_POST], minlength=len(corpus))
        return cls(event.name, corpus, event.length, Scorer(event.references), picked)

    def rouge_2_f1(self, model: Model, weights: Weights) -> float:
        evidence, scores = Digest(topic="disaster").with_model(model).evidence(self.corpus), []
        for share in _LENGTH_SHARES:
            draft = Draft(evidence, weights, Budget(round(share * self.length)), for_reader=True)
            posts = self.corpus.posts[[line.row for line in draft.write()]].sort("index")
            scores.append(self.scorer.score(posts["text"].to_list(), ["rouge-2"])["rouge-2"]["f1"])
        return float(np.mean(scores))


def fit_weights(events: Sequence[Summarized], model: Model) -> Weights:
    traits, grid = _fit_traits(events, model), list(product(_RARITIES, _TERM_WORTHS))
    scores = [
        np.mean([event.rouge_2_f1(model, Weights(traits, *point)) for event in events])
        for point in grid
    ]
    # On so few events the best point is mostly luck, so all are averaged by how well they do.
    rarity, term = softmax(np.array(scores) / _LUCK) @ np.array(grid)
    return Weights(traits, round(float(rarity), 2), round(float(term), 2))


def _fit_traits(events: Sequence[Summarized], model: Model) -> dict[str, float]:
    """A conditional logit: which of its event's posts is each line of a reference?"""
    digest = Digest(topic="disaster").with_model(model)
    traits = [digest.evidence(event.corpus).traits for event in events]
    tables = [np.column_stack(list(own.values())) for own in traits]
    penalty = _PENALTY * np.mean([table.std(axis=0) for table in tables], axis=0) ** 2

    def loss_and_slope(weights: Floats) -> tuple[float, Floats]:
        loss, slope = penalty @ weights**2 / 2, penalty * weights
        for event, table in zip(events, tables, strict=True):
            chances = softmax(table @ weights)
            loss -= event.picked @ np.log(chances)
            slope -= table.T @ (event.picked - event.picked.sum() * chances)
        return loss, slope

    best = minimize(loss_and_slope, np.zeros(len(penalty)), jac=True, method="L-BFGS-B").x
    return dict(zip(traits[0], best.round(2).tolist(), strict=True))
