"""Run a method on an event."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np

from microsumm.corpus import Corpus
from microsumm.methods import Budget, Method, run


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
