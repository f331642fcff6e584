"""Summarize files on a cluster: workers make shortlists, and the method runs here on them."""

import os
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.distributed.cluster import connected
from microsumm.distributed.job import Job
from microsumm.distributed.plan import Reduced, reduce_files
from microsumm.errors import InputError, OptionError
from microsumm.figures import key_figures
from microsumm.methods.run import shortlist_notice
from microsumm.pipeline.filters import left_out, narrow
from microsumm.pipeline.prepared import Prepared
from microsumm.pipeline.present import volume
from microsumm.pipeline.request import Request
from microsumm.pipeline.select import matching, periods
from microsumm.read.options import ReadOptions
from microsumm.read.read import input_files
from microsumm.summary import InputCounts, Summary
from microsumm.types import Figure, Ints, PostTable

_ROOM_WITHOUT_LIMIT = 50_000
_CHOICES_PER_POST = 5


def summarize_on_cluster(
    source: Any, scheduler: Any, request: Request, reading: ReadOptions, *, keep_copies: bool
) -> Summary:
    paths = source if isinstance(source, list | tuple) else [source]
    if not isinstance(source, str) and not all(isinstance(path, os.PathLike) for path in paths):
        raise OptionError("A cluster reads files: give a folder, a pattern or a list of Paths.")
    if request.pin or request.drop:
        raise OptionError("Posts cannot be pinned or dropped on a cluster.")
    if not (files := input_files(paths)):
        raise InputError("None of the files holds posts.")
    method = request.summarizer
    # Twice what the method takes, since a partition's share of the best posts is not known.
    room = 2 * max(method.limit() or _ROOM_WITHOUT_LIMIT, request.budget.size)
    steps = partial(narrow, request=request), partial(_shortlist, request)
    with connected(scheduler) as cluster:
        reduced = reduce_files(
            cluster, files, Job(reading, keep_copies, method.with_figures, room, *steps)
        )
    summary = _Gathered(reduced).answer(replace(request, since=None, until=None, language=None))
    if reduced.corpus.whole is None:
        return summary
    return replace(summary, notices=_with_shortlist_notice(summary, reduced.corpus, request))


def _shortlist(request: Request, corpus: Corpus, size: int) -> Ints:
    """The best of a partition, and the best of what it has on the query and in each period."""
    least = _CHOICES_PER_POST * request.budget.expected_posts(corpus)
    chosen = [request.summarizer.shortlist(corpus, max(size, least))]
    allowed = matching(corpus, request)
    topics = [np.flatnonzero(allowed)] if request.query else []
    if request.period:
        topics = [np.array(rows) for rows in periods(corpus, allowed, request.period)["rows"]]
    for rows in topics:
        if len(rows) > (share := max(size // len(topics), least)):
            rows = rows[request.summarizer.shortlist(corpus.part(rows), share)]
        chosen.append(rows)
    return np.unique(np.concatenate(chosen))


class _Gathered(Prepared):
    """Has only the shortlists to choose from, but the counts and figures of all posts."""

    def __init__(self, reduced: Reduced) -> None:
        surveys, self.corpus = reduced.surveys, reduced.corpus
        self._used, outside = sum(s.used for s in surveys), sum(s.outside for s in surveys)
        notices = reduced.notices + left_out(outside, kept=self._used)
        sample = pl.concat(survey.sample for survey in surveys).to_frame("text")
        super().__init__(PostTable(sample, reduced.skipped + outside, notices))
        self._claims = pl.concat(survey.claims for survey in surveys)
        self.volume = volume(*pl.concat(survey.minutes for survey in surveys))

    @property
    def figures(self) -> tuple[Figure, ...]:
        # Condensed claims do not say what each shortlisted post claims, so they are not shared.
        sample = self.table.frame["text"]
        return self.corpus.shared("figures", lambda: key_figures(self._claims, sample))

    @property
    def counts(self) -> InputCounts:
        return InputCounts(self._used + self.table.skipped, self._used, self.table.skipped)


def _with_shortlist_notice(summary: Summary, corpus: Corpus, request: Request) -> tuple[str, ...]:
    notices = summary.notices
    if len(corpus) <= (request.summarizer.limit() or len(corpus)):
        notices += (shortlist_notice(len(corpus), corpus.total_distinct),)
    if request.explain:
        notices += ("What each post stands for is counted within the workers' shortlists.",)
    return notices
