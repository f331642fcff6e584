"""The labels of the brief's statements, and the verdicts on a brief that follow from them."""

import zlib
from collections.abc import Iterator, Sequence
from functools import cache

import polars as pl

from benchmarks.figure_labels import LABELS
from microsumm.brief_report import Brief

WORTH, ESSENTIAL = 2, 3
"""The least grades."""
EARLY_SHARE = 0.25
"""Of an event's posts: `outdated_early` is as of the time of the last of them."""
VERDICTS = ("good", "unusable", "weak", "outdated", "repeat", "unlabelled")
_FLAGS = {"outdated": pl.Int8, "outdated_early": pl.Int8}


def key(text: str) -> int:
    """What a label knows its statement by, since it may not hold the text."""
    return zlib.crc32("".join(filter(str.isalnum, text.split(" http")[0].lower())).encode())


@cache
def _table(name: str) -> pl.DataFrame:
    return pl.read_csv(LABELS / f"{name}.csv")


def of_event(name: str, event: str) -> pl.DataFrame:
    return _table(name).filter(event=event).drop("event")


def keyed(posts: Sequence[int], texts: Sequence[str]) -> pl.DataFrame:
    """The `post` and `key` of each statement."""
    return pl.DataFrame({"post": posts, "key": map(key, texts)}, {"post": int, "key": int})


def _joined(statements: pl.DataFrame, labels: pl.DataFrame) -> pl.DataFrame:
    """A statement has the labels of its own post, or else those of another with its words."""
    return (
        statements.with_row_index("own")
        .join(labels, "key", "left")
        .sort("own", pl.col("post") != pl.col("post_right"), "post_right")
        .filter(pl.col("own").is_first_distinct())
        .drop("own", "post_right")
    )


def readings_of(event: str, posts: list[int], texts: list[str], *, early: bool) -> pl.DataFrame:
    """A row for each statement: its `verdict` and `section` as a line of a brief, or else nulls."""
    readings = of_event("readings", event).filter(early=int(early))
    return _joined(keyed(posts, texts), readings)


def labels_of(event: str, posts: list[int], texts: list[str]) -> pl.DataFrame:
    """A row for each statement: its labels, or else nulls. One with no `story` is only graded."""
    labels = pl.read_csv(
        LABELS / "statements" / f"{event}.csv", schema_overrides=_FLAGS
    ).with_row_index()
    # A story with no number is one that no other statement tells.
    labels = labels.with_columns(pl.col("story").fill_null(-1 - pl.col("index").cast(pl.Int64)))
    labels = pl.concat([labels, of_event("grades", event)], how="diagonal")
    found = _joined(keyed(posts, texts), labels)
    return found.join(
        of_event("openings", event), "key", "left", maintain_order="left"
    ).with_columns(pl.col("outdated", "outdated_early") == 1)


def verdicts(event: str, brief: Brief) -> Iterator[str]:
    """One of `VERDICTS` for each line."""
    told = set()
    posts = [line.sources[0].index for line in brief.lines]
    for label in labels_of(event, posts, brief.texts).iter_rows(named=True):
        if label["grade"] is None:
            yield "unlabelled"
        elif label["grade"] < WORTH:
            yield "weak" if label["grade"] else "unusable"
        elif label["story"] is None:
            yield "unlabelled"
        elif label["outdated"]:
            yield "outdated"
        else:
            yield "repeat" if label["story"] in told else "good"
            told.add(label["story"])
