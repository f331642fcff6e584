"""Answer a question about rows that belong together but lie in different partitions."""

from collections.abc import Callable, Sequence
from math import ceil, sqrt
from operator import getitem

import polars as pl
from distributed import Future

from microsumm.distributed.cluster import Steps

Answer = Callable[[pl.DataFrame], pl.DataFrame]
"""Gets all rows of some keys, in input order, and gives a row for each."""


def exchange(steps: Steps, tables: Sequence[Future], answer: Answer) -> list[Future]:
    """For each table, the answers to its rows. Rows with the same hash in `key` are answered
    together, and no worker holds more than one bucket of keys at a time."""
    buckets = ceil(sqrt(len(tables)))
    asked = _transpose(steps, steps.map(_split, tables, buckets=buckets), buckets)
    answered = _transpose(steps, steps.map(_answer, asked, answer=answer), len(tables))
    return steps.map(_reassemble, answered)


def _transpose(steps: Steps, lists: list[Future], length: int) -> list[list[Future]]:
    # Each piece is a task of its own, so that it travels without the rest of its list.
    return [steps.map(getitem, lists, [place] * len(lists)) for place in range(length)]


def _split(table: pl.DataFrame, buckets: int) -> list[pl.DataFrame]:
    table = table.with_row_index("row")
    return [table.filter(pl.col("key") % buckets == bucket) for bucket in range(buckets)]


def _answer(pieces: list[pl.DataFrame], answer: Answer) -> list[pl.DataFrame]:
    asked = pl.concat(pieces)
    answers, start, answered = answer(asked).with_columns(asked["row"]), 0, []
    for piece in pieces:
        answered.append(answers.slice(start, len(piece)))
        start += len(piece)
    return answered


def _reassemble(pieces: list[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(pieces).sort("row").drop("row")
