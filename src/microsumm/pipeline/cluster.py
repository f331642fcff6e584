"""Prepare files on a cluster: workers survey and shortlist them, and the rest runs here."""

import os
from functools import partial
from typing import Any

import polars as pl

from microsumm.distributed.cluster import connected
from microsumm.distributed.job import Job
from microsumm.distributed.plan import reduce_files
from microsumm.errors import InputError, OptionError
from microsumm.findings import Survey
from microsumm.pipeline.filters import left_out
from microsumm.pipeline.prepared import Prepared
from microsumm.pipeline.present import volume
from microsumm.pipeline.request import Request
from microsumm.pipeline.shortlist import shortlist
from microsumm.read.options import ReadOptions
from microsumm.read.sources import input_files
from microsumm.types import PostTable

# A method without a limit is linear, and takes this many posts in about a second.
_ROOM_WITHOUT_LIMIT = 50_000


def prepare_on_cluster(
    source: Any, scheduler: Any, request: Request, reading: ReadOptions, *, keep_copies: bool
) -> Prepared:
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
    steps = request.filters.apply, partial(shortlist, request)
    with connected(scheduler) as cluster:
        reduced = reduce_files(
            cluster, files, Job(reading, keep_copies, method.with_figures, room, *steps)
        )
    parts = reduced.surveys
    survey = Survey(
        used=sum(part.used for part in parts),
        counts=reduced.corpus.whole,
        claims=pl.concat(part.claims for part in parts),
        sample=pl.concat(part.sample for part in parts),
        volume=volume(*pl.concat(part.minutes for part in parts)),
    )
    outside = sum(part.outside for part in parts)
    notices = reduced.notices + left_out(outside, kept=survey.used)
    if request.explain and survey.counts:
        notices += (
            "What each post stands for, and places, are counted within the workers' shortlists.",
        )
    table = PostTable(reduced.corpus.posts, reduced.skipped + outside, notices, reduced.private)
    return Prepared(table, keep_copies=keep_copies, survey=survey)
