"""Run a method on an event and score it, but never on an event that it has learned from."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np

from microsumm.corpus import Corpus
from microsumm.ensembles.ballot import Ensemble
from microsumm.ensembles.supervised import Example, Supervised, Trained
from microsumm.ensembles.voting import WeightedVoting
from microsumm.methods import Budget, Method, run
from microsumm.registry import create_method


@dataclass(frozen=True)
class Trial:
    rows: list[int]
    """In time order, as `summarize` gives them: ROUGE's pairs run from one post into the next."""
    texts: list[str]
    words: int
    seconds: float
    notices: tuple[str, ...]


def try_method(method: Method, corpus: Corpus, budget: Budget, seed: int) -> Trial:
    start = time.perf_counter()
    selection = run(method, corpus, budget, np.random.default_rng(seed))
    seconds = time.perf_counter() - start
    posts = corpus.posts[selection.rows].with_row_index("place")
    posts = posts.sort("time", "index", nulls_last=True)
    rows = [selection.rows[place] for place in posts["place"]]
    words = int(corpus.word_counts[rows].sum())
    return Trial(rows, posts["text"].to_list(), words, seconds, selection.notices)


def mean_score(scores: Sequence[dict[str, Any]], measure: str, statistic: str) -> float:
    return fmean(score[measure][statistic] for score in scores)


def held_out(
    method: Method, example: Example, examples: Sequence[Example], seed: int
) -> Method | None:
    """The method as it is without what it learned from this event, or None if it cannot be."""
    corpus = example.corpus
    if not _has_learned_from(method, corpus):
        return method
    if hasattr(method, "unseen"):
        names = _papers_events_in(corpus)
        return method.unseen(names[0]) if len(names) == 1 else None
    if isinstance(method, Supervised) and not method.model:
        others = [other for other in examples if not other.marked.is_in(corpus)]
        if others and not _has_learned_from(retrained := method.fit(others, seed), corpus):
            return retrained
    return None


def _has_learned_from(method: Method, corpus: Corpus) -> bool:
    """Whether these posts went into a model of the method's, or of one of its base methods'."""
    if hasattr(method, "unseen"):
        return bool(_papers_events_in(corpus))
    if isinstance(method, Supervised):
        method = Trained(method, method.load())
    if isinstance(method, Trained) and any(event.is_in(corpus) for event in method.model.events):
        return True
    base = method.base if isinstance(method, Ensemble | Trained) else ()
    return any(_has_learned_from(create_method(name), corpus) for name in base)


def _papers_events_in(corpus: Corpus) -> list[str]:
    """A method with `unseen` was tuned on the same four events as the bundled models."""
    return [event.name for event in WeightedVoting().load().events if event.is_in(corpus)]
