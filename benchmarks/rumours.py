"""Rumours and their denials: python -m benchmarks.rumours [fit] [score]

fit     fit the model of `microsumm.briefing.rumours`, and write it
score   how many rumours and true reports of the groups that are set aside get a line
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression

import microsumm
from benchmarks.feeds import Feed, feeds
from benchmarks.figure_labels import LABELS
from benchmarks.harness import print_table, run_named
from benchmarks.regression import coefficients, linear, word_classifier
from benchmarks.statement_labels import WORTH
from microsumm.briefing.features import wording_features
from microsumm.briefing.model import Features, Linear, save
from microsumm.briefing.pairs import Pairs
from microsumm.briefing.rumours import ROLES, RumourModel, may_deny, pair_features
from microsumm.corpus import Corpus
from microsumm.network import softmax

_FOLDS, _C = 3, 3
_AROUND = 12  # Reports of another event, among which a group's words have their usual weights.
_COLUMNS = ("role", "story", "text")


class _Event(NamedTuple):
    labels: pl.DataFrame
    statements: Corpus
    features: Features


def _of_feed(feed: Feed) -> pl.DataFrame:
    story, outdated, worth = pl.col("story"), pl.col("outdated"), pl.col("grade") >= WORTH
    disputed = pl.col("aspect") == "rumour"
    role = (
        pl.when(disputed & (outdated | ~worth))
        .then(pl.lit("rumour"))
        .when(disputed & (pl.len().over(story) > 1))
        .then(pl.lit("denial"))
        .when(~disputed & worth)
        .then(pl.lit("report"))
    )
    return feed.labels.with_columns(role=role).drop_nulls("role").select(_COLUMNS)


def groups(name: str) -> list[pl.DataFrame]:
    """Each after some reports from a feed."""
    table = pl.read_csv(LABELS / "rumours" / f"{name}.csv").with_columns(story=pl.lit(-1, int))
    reports = [_of_feed(feed).filter(role="report") for feed in feeds(set_aside=name != "fitted")]
    around = [own.head(_AROUND) for own in reports if len(own) >= _AROUND]
    return [
        pl.concat([around[n % len(around)], group.select(_COLUMNS)])
        for n, group in enumerate(table.partition_by("group"))
    ]


def _event(labels: pl.DataFrame) -> _Event:
    statements = Corpus.from_texts(labels["text"].to_list(), keep_copies=True)
    return _Event(labels, statements, wording_features(statements))


def _roles(found: Sequence[_Event]) -> Linear:
    truth = pl.concat(own.labels["role"] for own in found)
    return word_classifier([own.features for own in found], truth, ROLES)


def _pairs(own: _Event, model: Linear) -> pl.DataFrame:
    roles, rows = softmax(model.logits(own.features)), np.arange(len(own.labels))
    denials = may_deny(roles)
    features = pair_features(own.statements, roles, Pairs(rows, denials), denials > rows[:, None])
    role, story = (own.labels[name].to_numpy() for name in ("role", "story"))
    refuted = np.outer(role == "rumour", role[denials] == "denial")
    refuted &= story[:, None] == story[denials]
    others = denials != rows[:, None]
    return pl.DataFrame(
        {name: of[others] for name, of in (features | {"refuted": refuted}).items()}
    )


def fitted() -> RumourModel:
    """Pairs are learned from the roles that a model gives to events that it was not fitted to."""
    found = list(map(_event, filter(len, [*groups("fitted"), *map(_of_feed, feeds())])))
    parts = []
    for fold in range(_FOLDS):
        model = _roles([own for n, own in enumerate(found) if n % _FOLDS != fold])
        parts += [_pairs(own, model) for own in found[fold::_FOLDS]]
    pairs = pl.concat(parts)
    regression = LogisticRegression(C=_C, solver="newton-cholesky")
    regression.fit(pairs.drop("refuted"), pairs["refuted"])
    return RumourModel(_roles(found), linear(pairs.columns[:-1], coefficients(regression)))


def fit() -> None:
    save("rumours", fitted()._asdict(), "Invented rumours")


def score() -> None:
    posts, lines = Counter[str](), Counter[str]()
    for labels in groups("set-aside"):
        shown = {line.sources[0].index for line in microsumm.brief(labels["text"].to_list()).lines}
        own = labels.with_row_index().filter(story=-1)
        posts.update(own["role"])
        lines.update(own.filter(pl.col("index").is_in(shown))["role"])
    print_table(["role", "posts", "lines"], ([r, str(posts[r]), str(lines[r])] for r in ROLES))


if __name__ == "__main__":
    run_named(fit, score, default="score")
