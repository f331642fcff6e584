"""The order of the steps, on one machine and on many.

Shares send marks. From those it is settled which posts stand and which are read closely, and only
these are fetched.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from microsumm.corpus.copies import copy_groups, with_copy_keys
from microsumm.distributed import copies
from microsumm.distributed.marks import OPTIONAL, Marker, Marks
from microsumm.distributed.partitions import Share
from microsumm.distributed.sample import chances
from microsumm.progress import report
from microsumm.read import edits
from microsumm.read.options import ReadOptions
from microsumm.read.parts import (
    account,
    columns_dropped,
    settled,
    with_other_columns,
    without_earlier_output,
)
from microsumm.read.records import RECORD_SCHEMA, Part
from microsumm.types import PostTable


class Steps:
    """Runs steps on the shares, here and at once."""

    def map(self, step: Callable[..., Any], *inputs: Sequence[Any], **common: Any) -> list[Any]:
        return [step(*arguments, **common) for arguments in zip(*inputs, strict=True)]

    def wait(self, results: list[Any], label: str) -> list[Any]:
        return results


@dataclass(frozen=True)
class Job:
    reading: ReadOptions
    marker: Marker
    in_time: Callable[[pl.DataFrame], pl.DataFrame]
    whole: int
    """Up to this many posts, all are handed over."""
    size: int
    """How many distinct posts are drawn from more, besides those of the strata."""
    named: tuple[int, ...]
    """The indexes of posts that have to be at hand."""
    seed: int
    keep_copies: bool


@dataclass(frozen=True)
class Reduced:
    table: PostTable
    outside: int = 0
    """Posts that are not wanted, and not in the table."""
    times: pl.Series | None = None
    """Of all posts that are wanted, if the table is a sample of them."""


def reduce(steps: Steps, sources: Sequence[Any], job: Job, unread: Sequence[Part] = ()) -> Reduced:
    """Each source becomes one share. `unread` tells of files that were left out of them."""
    reading = {"options": job.reading, "whole": job.whole, "among_others": len(sources) > 1}
    shares = steps.map(Share.read, sources, marker=job.marker, **reading)
    found, intact = zip(*steps.wait(steps.map(Share.receipt, shares), "Reading files"), strict=True)
    is_small = all(intact) and sum(part.read for part in chain(*found)) <= job.whole
    if is_small or all(part.refusal for part in chain(*found)):
        parts = steps.wait(steps.map(Share.whole, shares), "Fetching posts")
        return Reduced(settled([*chain(*parts), *unread]))
    shares = steps.map(Share.finished, shares, marker=job.marker)
    parts = without_earlier_output(list(chain(*found)))
    marks, sizes = _marks(steps, shares)
    report("Drawing posts")
    posts, dropped = _standing(marks.records, _starts(parts, found), sizes)
    skipped, notices = account([*parts, *unread], dropped, len(posts))
    wanted = job.in_time(posts).filter("wanted")
    is_named = pl.col("index").is_in(job.named)
    named = posts.filter(is_named)
    strays = named.join(wanted.filter(is_named), "index", how="anti")
    rows, drawn = wanted, None
    if len(wanted) > job.whole:
        rows, drawn = _drawn(wanted, marks, named, job)
    rows = pl.concat([rows, strays], how="diagonal").sort("share", "row")
    report("Drawing posts", 1, 1)
    frame = _fetched(steps, shares, rows, columns_dropped(parts))
    if drawn is not None:
        frame = _weighted(frame, rows, drawn, len(wanted), keep_copies=job.keep_copies)
    return Reduced(
        PostTable(frame, skipped, notices, any(part.private for part in parts)),
        len(posts) - len(wanted) - len(strays),
        None if drawn is None else wanted["time"],
    )


def _marks(steps: Steps, shares: list[Any]) -> tuple[Marks, list[int]]:
    """With deletions carried from each partition to the others; and each share's length."""
    found, deleted = zip(
        *steps.wait(steps.map(Share.marks, shares), "Screening posts"), strict=True
    )
    marks, label = Marks.joined(list(chain(*found))), "Settling deletions"
    absent = {n: pl.lit(None, kind) for n, kind in OPTIONAL.items() if n not in marks.records}
    records = marks.records.with_columns(**absent)
    if records["deleted"].any():
        names = steps.wait(steps.map(Share.withdrawals, shares, deleted=pl.concat(deleted)), label)
        withdrawn = pl.concat(chain(*names), how="diagonal")
        changed = steps.wait(steps.map(Share.identities, shares, withdrawn=withdrawn), label)
        records = records.with_columns(pl.concat(chain(*changed)))
    return replace(marks, records=records), [sum(len(m.records) for m in own) for own in found]


def _starts(parts: list[Part], by_share: Sequence[list[Part]]) -> pl.DataFrame:
    """The index at which each `table` of each `share` starts."""
    return pl.DataFrame(
        {
            "share": [share for share, own in enumerate(by_share) for _ in own],
            "table": [part.table for part in parts],
            "start": np.cumsum([0, *(part.read for part in parts[:-1])]),
        },
        dict.fromkeys(("share", "table", "start"), pl.UInt32),
    )


def _standing(
    records: pl.DataFrame, starts: pl.DataFrame, sizes: list[int]
) -> tuple[pl.DataFrame, Counter[str]]:
    """The marks of the posts that stand, each with its `share` and its `row` there."""
    records = records.with_columns(
        share=np.repeat(np.arange(len(sizes), dtype=np.uint32), sizes),
        row=np.concatenate([np.arange(size, dtype=np.uint32) for size in sizes]),
    )
    start = records.select("share", "table").join(
        starts, ["share", "table"], how="left", maintain_order="left"
    )["start"]
    records = records.with_columns(pl.col("index") + start)
    if start.has_nulls():  # A file may turn out to be no input only when it has been read.
        records = records.filter(start.is_not_null())
    verdict = edits.verdicts(records)
    posts = records.drop("id", "text", "version", "deleted", "account", "table")
    return edits.standing(posts, verdict, records["account"])


def _drawn(
    posts: pl.DataFrame, marks: Marks, named: pl.DataFrame, job: Job
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The marks of the posts to fetch, and the chances of their keys."""
    groups = posts.group_by("key").agg(
        pl.min("time", "index"), pl.all("cut_off"), support=pl.len().cast(pl.Int32)
    )
    # The first and the last post tell what time is covered.
    ends = [row for row in (posts["time"].arg_min(), posts["time"].arg_max()) if row is not None]
    certain = pl.concat([named["key"], posts["key"].gather(ends)])
    groups = chances(groups, marks.strata, certain, job.size, job.seed)
    keys = pl.concat([groups.filter("drawn")["key"], certain])
    if not job.keep_copies:
        keys = copies.related(keys, groups.select("key", "cut_off", "support"), marks.beginnings)
    at_hand = pl.col("key").is_in(keys.implode())
    return (
        copies.thinned(posts.filter(at_hand), named=named["index"]),
        groups.select("key", "chance", "drawn").filter(at_hand),
    )


def _fetched(
    steps: Steps, shares: list[Any], rows: pl.DataFrame, without: set[str]
) -> pl.DataFrame:
    own = [rows.filter(share=share)["row"].to_numpy() for share in range(len(shares))]
    packed = chain(*steps.wait(steps.map(Share.fetch, shares, own), "Fetching posts"))
    frame = pl.concat([RECORD_SCHEMA.to_frame(), *map(pl.read_ipc, packed)], how="diagonal_relaxed")
    frame = frame.with_columns(rows["index"].cast(pl.Int64)).drop("table", strict=False)
    return with_other_columns(frame, without).drop(edits.SETTLED)


def _weighted(
    frame: pl.DataFrame, rows: pl.DataFrame, drawn: pl.DataFrame, total: int, *, keep_copies: bool
) -> pl.DataFrame:
    """The posts that were drawn and their copies, each with its `support` and `chance`."""
    # Posts that are not wanted, but named, count for nothing.
    support, chance = rows["support"].fill_null(0), pl.col("chance")
    odds = rows.select("key").join(drawn, "key", how="left", maintain_order="left")
    frame = with_copy_keys(frame).with_columns(support)
    odds = odds.with_columns(
        chance.fill_null(0),
        pl.col("drawn").fill_null(False) | (support == 0),
        group=odds["key"] if keep_copies else copy_groups(frame),
    )
    # A post is at hand if any of its forms was drawn.
    missed = pl.when(pl.col("key").is_first_distinct()).then(1 - chance).otherwise(1)
    odds = odds.select(
        chance=1 - missed.product().over("group"), drawn=pl.col("drawn").any().over("group")
    )
    frame = frame.with_columns(odds["chance"]).filter(odds["drawn"])
    # The estimates are to add up to the posts that there are.
    sure, weight = (chance == 1) | (pl.col("support") == 0), pl.col("support") / chance
    excess = weight.filter(~sure).sum() / (total - pl.col("support").filter(sure).sum())
    frame = frame.with_columns(chance=pl.when(sure).then(1).otherwise(chance * excess))
    if keep_copies:
        return frame.with_columns(chance=1 / weight, support=pl.lit(1, pl.Int64))
    return frame
