"""On a cluster, workers hand over a random sample, from which sizes are estimated."""

import numpy as np

from microsumm.corpus import Corpus
from microsumm.methods import Method
from microsumm.pipeline.view import View
from microsumm.types import Floats, Ints


class RandomSample(Method, frozen=True):
    """Shortlists each post with a chance in proportion to its copies, and so every viral one."""

    seed: int = 0

    def shortlist(self, corpus: Corpus, size: int) -> Ints:
        chances = corpus.support * size / len(corpus)
        return np.flatnonzero(np.random.default_rng(self.seed).random(len(corpus)) < chances)


def sample_weights(view: View) -> Floats:
    """How many input posts each of `view.posts` stands for."""
    support = view.posts["support"].to_numpy().astype(float)
    if view.findings.survey is None:
        return support
    drawn = (view.findings.event or view.findings).posts["support"].to_numpy().astype(float)
    # A post that was drawn by chance stands for the same number as any other (Horvitz and
    # Thompson). That number is the one with which all add up to the input.
    ordered = np.sort(drawn)
    totals = ordered * np.arange(len(ordered)) + ordered[::-1].cumsum()[::-1]
    used = view.findings.survey.used
    return np.maximum(support, np.interp(used, totals, ordered, right=used / len(drawn)))


def sample_notice(view: View) -> str:
    corpus = (view.findings.event or view.findings).corpus
    drawn, total = len(corpus), corpus.total_distinct
    sampled = f"Sizes are estimated from a random {drawn:,} of the {total:,} distinct posts. "
    return (sampled if drawn < total else "") + (
        "On a cluster, copies count with the time and author of one of them, "
        "and only that one is listed."
    )
