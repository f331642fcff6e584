"""The order of the steps, and what passes between partitions.

Workers exchange hashes and counts. The texts that leave a worker are its shortlist, the reports
of key figures and a small sample. Every step is a pure function of the files, so Dask can redo
the work of a worker that dies.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import itemgetter, methodcaller
from pathlib import Path

import polars as pl
from distributed import Future

from microsumm.corpus import Corpus
from microsumm.corpus.copies import merge_copies
from microsumm.distributed import copies, counts, partitions
from microsumm.distributed.cluster import Steps
from microsumm.distributed.exchange import exchange
from microsumm.distributed.job import Job, PartSurvey
from microsumm.read import edits
from microsumm.read.parts import account, columns_dropped
from microsumm.read.records import Part


@dataclass(frozen=True)
class Reduced:
    corpus: Corpus
    """The shortlists, with the counts of the whole input unless they are the whole input."""
    surveys: list[PartSurvey]
    skipped: int
    notices: tuple[str, ...]
    private: bool


def reduce_files(steps: Steps, files: Sequence[Path], job: Job) -> Reduced:
    found, settled = _settled(steps, files, job)
    surveys: list[PartSurvey] = steps.wait(steps.map(itemgetter(1), settled), "Merging copies")
    dropped = sum((survey.dropped for survey in surveys), Counter[str]())
    skipped, notices = account(found, dropped, sum(s.used + s.outside for s in surveys))
    posts = steps.map(itemgetter(0), settled)
    del settled
    if not job.keep_copies:
        owners = exchange(steps, steps.map(copies.fingerprints, posts), copies.find_owners)
        posts = steps.map(copies.owned, posts, owners)
    corpora, distinct = _with_whole_counts(steps, posts)
    del posts
    corpus = _shortlists(steps, corpora, distinct, job)
    return Reduced(corpus, surveys, skipped, notices, any(part.private for part in found))


def _settled(steps: Steps, files: Sequence[Path], job: Job) -> tuple[list[Part], list[Future]]:
    runs, sample = partitions.partition(files), partitions.hash_sample()
    read = steps.map(partitions.read, runs, options=job.reading, expected_hash=sample)
    receipts = steps.wait(steps.map(partitions.receipt, read), "Reading files")
    sizes = [sum(part.read for part in parts) for parts, _ in receipts]
    withdrawn = pl.concat(withdrawn for _, withdrawn in receipts)
    found = [part for parts, _ in receipts for part in parts]
    starts, without = [0, *accumulate(sizes[:-1])], columns_dropped(found)
    records = steps.map(partitions.records, read, starts, withdrawn=withdrawn, without=without)
    verdicts = exchange(steps, steps.map(partitions.fingerprints, records), edits.verdicts)
    return found, steps.map(job.settle, records, verdicts)


def _with_whole_counts(steps: Steps, posts: list[Future]) -> tuple[list[Future], int]:
    corpora = steps.map(counts.counted, posts)
    sizes = steps.wait(steps.map(counts.size, corpora), "Counting words")
    total, distinct = map(sum, zip(*sizes, strict=True))
    terms, pairs = (
        exchange(steps, steps.map(methodcaller("counts", feature), corpora), counts.add_up)
        for feature in ("terms", "pairs")
    )
    whole = steps.map(counts.within_whole, corpora, terms, pairs, totals=(total, distinct))
    return whole, distinct


def _shortlists(steps: Steps, corpora: list[Future], distinct: int, job: Job) -> Corpus:
    proposed = steps.map(pl.concat, [steps.map(job.propose, corpora)])[0]
    parts = steps.wait(steps.map(job.hand_over, corpora, proposed=proposed), "Shortlisting")
    posts = pl.concat((posts for posts, _ in parts), how="diagonal_relaxed")
    posts = posts.sort("first_index").drop("first_index")
    whole = None if len(posts) == distinct else counts.union([tally for _, tally in parts])
    return Corpus(posts if job.keep_copies else merge_copies(posts)[0], whole)
