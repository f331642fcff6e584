"""Small inputs in which things move on: python -m benchmarks.storylines [fit] [score]

fit     fit the model of `microsumm.briefing.threads` to the storylines, and write it
score   how current and complete the briefs of those that are set aside are
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import cache
from typing import NamedTuple

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression

import microsumm
from benchmarks.figure_labels import LABELS
from benchmarks.harness import print_table, run_named
from benchmarks.regression import coefficients, linear, word_classifier
from microsumm.briefing.features import wording_features
from microsumm.briefing.model import Features, Linear, save
from microsumm.briefing.threads import MATTERS, PHASES, ThreadModel, pair_features
from microsumm.corpus import Corpus

_FOLDS, _C = 3, 3
_START, _APART = datetime(2026, 3, 2, 6), timedelta(minutes=40)


class _Storyline(NamedTuple):
    labels: pl.DataFrame
    statements: Corpus
    features: Features


@cache
def tables(*, set_aside: bool) -> list[pl.DataFrame]:
    """One for each event."""
    files = sorted((LABELS / "storylines").glob("*.csv"))
    own = (path for path in files if (path.stem == "set-aside") == set_aside)
    return [table for path in own for table in pl.read_csv(path).partition_by("event")]


def _storyline(labels: pl.DataFrame) -> _Storyline:
    statements = Corpus.from_texts(labels["text"].to_list(), keep_copies=True)
    return _Storyline(labels, statements, wording_features(statements))


def _classifiers(found: Sequence[_Storyline]) -> tuple[Linear, Linear]:
    parts, labels = [own.features for own in found], pl.concat(own.labels for own in found)
    matters = word_classifier(parts, labels["matter"], MATTERS)
    return matters, word_classifier(parts, labels["phase"], PHASES)


def _pairs(own: _Storyline, model: ThreadModel) -> pl.DataFrame:
    rows = np.arange(len(own.labels))
    features = pair_features(own.statements, model.kinds(own.features), rows, rows)
    earlier, later = np.triu_indices(len(own.labels), 1)
    thread, step = (own.labels[name].to_numpy() for name in ("thread", "step"))
    return pl.DataFrame({name: of[earlier, later] for name, of in features.items()}).with_columns(
        same=thread[earlier] == thread[later], moves_on=step[earlier] < step[later]
    )


def fitted(training: Sequence[pl.DataFrame]) -> ThreadModel:
    """Pairs are learned from what the classifiers make of events that they were not fitted to."""
    found, parts = list(map(_storyline, training)), []
    for fold in range(_FOLDS):
        others = [own for n, own in enumerate(found) if n % _FOLDS != fold]
        model = ThreadModel(*_classifiers(others), linear([], np.zeros((1, 1))))
        parts += [_pairs(own, model) for own in found[fold::_FOLDS]]
    pairs = pl.concat(parts)
    names = pairs.drop("same", "moves_on").columns

    def regression(table: pl.DataFrame, target: str) -> np.ndarray:
        fit = LogisticRegression(C=_C, solver="newton-cholesky").fit(table[names], table[target])
        return coefficients(fit)

    columns = regression(pairs, "same"), regression(pairs.filter("same"), "moves_on")
    return ThreadModel(*_classifiers(found), linear(names, *columns))


def fit() -> None:
    save("threads", fitted(tables(set_aside=False))._asdict(), "Invented storylines")


def verdicts(labels: pl.DataFrame) -> Iterator[str]:
    """One for each line of the event's brief, and one for each thread that it does not tell."""
    posts = [{"text": text, "time": _START + n * _APART} for n, text in enumerate(labels["text"])]
    latest = labels.select(pl.col("step") == pl.max("step").over("thread")).to_series()
    told = set()
    for line in microsumm.brief(posts).lines:
        post = line.sources[0].index
        thread = labels["thread"][post]
        yield "outdated" if not latest[post] else "repeat" if thread in told else "current"
        told |= {thread} if latest[post] else set()
    yield from ["untold"] * (labels["thread"].n_unique() - len(told))


def score() -> None:
    found = tables(set_aside=True)
    counts = Counter(verdict for labels in found for verdict in verdicts(labels))
    kinds = ("current", "repeat", "outdated", "untold")
    print_table(["events", *kinds], [[str(len(found)), *(str(counts[kind]) for kind in kinds)]])


if __name__ == "__main__":
    run_named(fit, score, default="score")
