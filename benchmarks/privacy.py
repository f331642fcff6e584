"""How well the brief tells private posts: python -m benchmarks.privacy [fit] [score]

fit     fit the regression to the invented posts and the development events, and write it
score   the invented posts that are set aside
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression

import microsumm
from benchmarks.brief_fit import CREDIT
from benchmarks.events import events, invented_events
from benchmarks.feeds import feeds
from benchmarks.figure_labels import LABELS
from benchmarks.harness import print_table, run_named
from benchmarks.regression import coefficients, common_names, linear, stacked, used_names
from benchmarks.statement_labels import WORTH
from benchmarks.storylines import tables
from microsumm.briefing.details import details_of
from microsumm.briefing.model import Features, Linear, save
from microsumm.briefing.private import features_of, private_posts
from microsumm.corpus import Corpus
from microsumm.pipeline.request import Request

_FOLDER = LABELS / "private"
# Invented posts are read so many at a time, as if they were one input.
_AT_A_TIME = 100
# Of an event's posts, besides those that were read. All of them are taken to be public.
_UNREAD = 1_500
_WEIGHT_UNREAD, _WEIGHT_PRIVATE, _C = 0.5, 4, 3


class Examples(NamedTuple):
    features: Features
    private: np.ndarray
    weights: np.ndarray


def _invented(table: pl.DataFrame) -> Iterator[tuple[Corpus, np.ndarray]]:
    for part in table.iter_slices(_AT_A_TIME):
        corpus = Corpus.from_texts(part["text"].to_list(), keep_copies=True)
        yield corpus, part["private"].to_numpy() > 0


def _examples(table: pl.DataFrame, weight: float = 1) -> Iterator[Examples]:
    for corpus, private in _invented(table):
        features = features_of(corpus, details_of(corpus, ()))
        yield Examples(features, private, np.full(len(private), weight))


def written_examples() -> list[Examples]:
    files = sorted((_FOLDER / "written").glob("*.csv"))
    return [own for path in files for own in _examples(pl.read_csv(path))]


def event_examples() -> Iterator[Examples]:
    labels, rng = pl.read_csv(_FOLDER / "events.csv"), np.random.default_rng(0)
    for event in (*events(), *invented_events()):
        view = microsumm.prepare(event.path).view(Request())
        corpus, own = view.corpus, labels.filter(event=event.name)
        matrix, names = features_of(corpus, details_of(corpus, view.findings.geography.places))
        read, private = (
            corpus.posts["index"].is_in(posts["post"].implode()).to_numpy()
            for posts in (own, own.filter(private=1))
        )
        rows = np.union1d(np.flatnonzero(read), rng.permutation(len(corpus))[:_UNREAD])
        weights = np.select([private, read], [_WEIGHT_PRIVATE, 1], _WEIGHT_UNREAD)
        yield Examples(Features(matrix[rows], names), private[rows], weights[rows])


def fitted(written: list[Examples], others: list[Examples]) -> Linear:
    """Only the words of the invented posts count, so that no event's own name vouches for one."""
    names = common_names((used_names(own.features) for own in written), 2)
    features, private, weights = zip(*written, *others, strict=True)
    fit = LogisticRegression(C=_C, max_iter=500)
    fit.fit(stacked(features, names), np.concatenate(private), np.concatenate(weights))
    return linear(names, coefficients(fit))


def notices() -> list[Examples]:
    texts = pl.concat(table["text"] for table in tables(set_aside=False))
    return list(_examples(pl.DataFrame({"text": texts, "private": 0}), _WEIGHT_UNREAD))


def feed_examples() -> Iterator[Examples]:
    """Their many public numbers and plain reports come in small inputs, as a user's may. Chatter
    among neighbours is often private, and has no such label."""
    for feed in (*feeds(), *feeds("topics")):
        if feed.family != "group-chats":
            public = feed.labels.filter(pl.col("grade") >= WORTH * (feed.topic == "general"))
            yield from _examples(public.select("text", private=0))


def fit() -> None:
    model = fitted(written_examples(), [*event_examples(), *notices(), *feed_examples()])
    save("private", {"private": model}, CREDIT)


def score() -> None:
    for path in sorted(_FOLDER.glob("set-aside*.csv")):
        parts = list(_invented(pl.read_csv(path)))
        found = np.concatenate([private_posts(corpus)[0] for corpus, _ in parts])
        private = np.concatenate([truth for _, truth in parts])
        rows = (
            [name, str(among.sum()), str((found & among).sum())]
            for name, among in {"private": private, "public look-alikes": ~private}.items()
        )
        print_table([path.stem, "all", "withheld"], rows)


if __name__ == "__main__":
    run_named(fit, score, default="score")
