"""Read an input of any size for one request. Of a large one, only a weighted sample is kept."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.corpus.lexicon import spaced_words
from microsumm.corpus.search import clause_rows
from microsumm.corpus.strata import Quota, Strata
from microsumm.distributed.marks import Marker
from microsumm.distributed.plan import Job, Steps, reduce
from microsumm.errors import require
from microsumm.findings import Survey
from microsumm.methods import Method
from microsumm.pipeline.filters import left_out
from microsumm.pipeline.prepared import Prepared
from microsumm.pipeline.present import volume
from microsumm.pipeline.request import Request
from microsumm.read.options import ReadOptions

# Sizes of a hundredth of the posts are then right to within a tenth, nine times in ten.
_SAMPLE = 50_000
# Up to this many posts on a query or a place, all are found.
_TOPIC = 20_000
# A timeline of 2,000 periods still has a choice for each line.
_PERIODS, _EACH_PERIOD = 100_000, 2_000
_NEAR_MISSES = Quota("some words of the query", total=_TOPIC // 2, drawn=_TOPIC // 2)
_BY_PLACE = Quota("names within the place", total=_TOPIC, drawn=_TOPIC)


@dataclass(frozen=True)
class Sieve:
    """What a command needs of a large input."""

    whole: int = Method.whole_up_to
    size: int = _SAMPLE
    screen: Callable[[pl.DataFrame], Strata] | None = None
    with_figures: bool = False

    @classmethod
    def of(cls, request: Request) -> "Sieve":
        method = request.summarizer
        size = max(min(method.limit() or _SAMPLE, _SAMPLE), 2 * request.budget.size)
        return cls(method.whole_up_to, size, method.screen, method.with_figures)


def sifted(
    source: Any,
    request: Request,
    sieve: Sieve,
    reading: ReadOptions,
    *,
    scheduler: Any,
    keep_copies: bool,
) -> Prepared:
    filters, named = request.filters, (*request.pin, *request.drop)
    marker = Marker(filters.in_language, partial(_screen, sieve, *_topic(request)))
    job = Job(
        reading, marker, filters.in_time, sieve.whole, sieve.size, named, request.seed, keep_copies
    )
    if scheduler is None:
        reduced = reduce(Steps(), [source], job)
    else:
        require("distributed", "cluster")
        from microsumm.distributed.cluster import reduce_on_cluster

        reduced = reduce_on_cluster(scheduler, source, job)
    left_out(reduced.outside, kept=len(reduced.table.frame))
    times = reduced.times
    survey = None if times is None else Survey(len(times), volume=volume(times))
    return Prepared(reduced.table, keep_copies=keep_copies, survey=survey, outside=reduced.outside)


def _topic(request: Request) -> tuple[str | None, str | None, Quota | None]:
    """The query and the place, and the quota of the posts that are asked for."""
    query, place, quota = request.query, request.filters.place, None
    if request.period:
        quota = Quota("periods", total=_PERIODS, drawn=_EACH_PERIOD, period=request.period)
    elif query or place:
        quota = Quota("matches", total=_TOPIC, drawn=_TOPIC)
    return query, place, quota


def _screen(
    sieve: Sieve, query: str | None, place: str | None, asked: Quota | None, posts: pl.DataFrame
) -> Strata:
    posts = posts.with_columns(spaced=spaced_words(posts["key"]))
    strata = sieve.screen(posts) if sieve.screen else {}
    if sieve.with_figures:
        from microsumm.figures import figure_strata

        strata |= figure_strata(posts["spaced"])
    matching, rows = np.ones(len(posts), dtype=bool), posts.with_row_index("row").select("row")
    if query and (clauses := clause_rows(Corpus(posts), query)):
        # If no post has all the words, the query is loosened to those that some have.
        met = pl.DataFrame(clauses)
        strata[_NEAR_MISSES] = rows.hstack(met).filter(np.any(clauses, axis=0))
        matching = np.all(clauses, axis=0)
    if place:
        from microsumm.geo import may_be_about

        strata[_BY_PLACE] = may_be_about(posts["spaced"], place)
        matching &= np.isin(rows["row"], strata[_BY_PLACE]["row"])
    return strata | ({asked: rows.filter(matching)} if asked else {})
