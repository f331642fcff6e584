"""Briefs of small inputs, chatter included: python -m benchmarks.feeds

It scores the feeds that are set aside. The brief's model is fitted to the others.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from itertools import groupby
from typing import Literal

import numpy as np
import polars as pl

import microsumm
from benchmarks.figure_labels import LABELS
from benchmarks.harness import print_table
from benchmarks.statement_labels import ESSENTIAL, WORTH
from microsumm.brief_report import Line
from microsumm.corpus import Corpus

_START = datetime(2026, 3, 2, 6)
_UNTIMED = 5  # One in so many is read without its times, as a text file is.
# A shorter part of a post may lack what the post was labelled for.
_MOST_OF_POST = 0.75
_FAMILIES, _TURN = 3, pl.int_range(pl.len())
_EXCERPT_POSTS, _MIXED_FEEDS, _MIXED_POSTS, _CHANCE_OF_CHATTER = (3, 13), 3, 4, 0.5


@dataclass(frozen=True, eq=False)
class Feed:
    family: str
    """Its file."""
    labels: pl.DataFrame
    """A row for each post."""
    timed: bool
    topic: Literal["disaster", "general"] = "disaster"

    @property
    def posts(self) -> pl.DataFrame:
        time = _START + pl.duration(minutes=60 * pl.col("hour"))
        return self.labels.select(
            pl.col("^(?:text|author)$"), **{"time": time} if self.timed else {}
        )

    def labels_of(self, statements: Corpus) -> pl.DataFrame:
        """A row for each statement: the labels of its post, or else nulls."""
        length = pl.col("text").str.len_chars()
        most = statements.posts.select(length >= _MOST_OF_POST * length.max().over("index"))
        labels = self.labels.drop("event", "hour", "text")[statements.posts["index"]]
        holds = most.to_series() | (pl.col("grade") < WORTH)
        return labels.select(pl.when(holds).then(pl.all()).name.keep())


@cache
def feeds(folder: str = "feeds", *, set_aside: bool = False) -> list[Feed]:
    topic: Literal["disaster", "general"] = "disaster" if folder == "feeds" else "general"
    return [
        Feed(path.stem, labels.with_columns(pl.col("outdated") == 1), n % _UNTIMED > 0, topic)
        for path in sorted((LABELS / folder).glob("*.csv"))
        if path.stem.startswith("set-aside") == set_aside
        for n, labels in enumerate(
            pl.read_csv(path, infer_schema_length=None).partition_by("event")
        )
    ]


def excerpts(whole: Sequence[Feed]) -> Iterator[Feed]:
    """A few posts of each feed, as a user may paste them: alone, or mixed with those of others."""
    story, rng = pl.col("story"), np.random.default_rng(0)

    def excerpt(feed: Feed, size: int) -> pl.DataFrame:
        chances = feed.labels["grade"].to_numpy() + _CHANCE_OF_CHATTER
        rows = np.sort(rng.choice(len(chances), size, replace=False, p=chances / chances.sum()))
        followed = ~story.is_last_distinct() & story.is_not_null()
        return feed.labels[rows].with_columns(pl.col("outdated") & followed)

    for feed in whole:
        yield replace(feed, labels=excerpt(feed, rng.integers(*_EXCERPT_POSTS)))
        kin = [other for other in whole if other.family == feed.family]
        parts = (
            excerpt(kin[other], _MIXED_POSTS).with_columns(story + 1_000 * n)
            for n, other in enumerate(rng.choice(len(kin), _MIXED_FEEDS, replace=False))
        )
        yield replace(feed, labels=pl.concat(parts).sort("hour"))


def plain_reports(whole: Sequence[Feed]) -> Iterator[Feed]:
    """Short ones, each taken for a fact of its own, among some of the feeds' chatter. In the feeds
    most short posts are chatter."""
    chatter = pl.concat(feed.labels.filter(grade=0).select("text", "grade") for feed in whole)
    reports = pl.read_csv(LABELS / "other-topics.csv").with_columns(grade=pl.lit(WORTH, int))
    for n, own in enumerate(reports.partition_by("topic", include_key=False)):
        mixed = pl.concat([own, chatter.sample(n % len(own), seed=n)])
        labels = mixed.sample(fraction=1, shuffle=True, seed=n).with_columns(
            event=n, hour=_TURN, story=_TURN, outdated=False, opening=None
        )
        yield Feed(f"plain {n % _FAMILIES}", labels, n % 2 > 0, "general")


def verdicts(feed: Feed, lines: Iterable[Line]) -> Iterator[str]:
    """One for each line and for its heading, and one for each story that should have a line."""
    told = set()
    for line in lines:
        label = feed.labels.row(line.sources[0].index, named=True)
        if label["grade"] < WORTH:
            yield "useless"
        elif label["outdated"]:
            yield "outdated"
        else:
            yield "repeat" if label["story"] in told else "good"
            if "section" in label:
                yield "right heading" if line.section == label["section"] else "other heading"
            told.add(label["story"])
    wanted = feed.labels.filter(pl.col("grade") >= WORTH, ~pl.col("outdated"))
    for story, grade in wanted.group_by("story").agg(pl.max("grade")).iter_rows():
        kind = "key facts" if grade >= ESSENTIAL else "other facts"
        yield f"{kind} {'told' if story in told else 'untold'}"


def score() -> None:
    set_aside = *feeds(set_aside=True), *feeds("topics", set_aside=True)
    for family, found in groupby(set_aside, lambda feed: f"{feed.topic}: {feed.family}"):
        counts = Counter(v for f in found for v in verdicts(f, microsumm.brief(f.posts).lines))
        print_table([family, "count"], ([v, str(n)] for v, n in sorted(counts.items())))


if __name__ == "__main__":
    score()
