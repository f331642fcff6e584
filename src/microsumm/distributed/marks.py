"""The few numbers that stand for a post until it is chosen to be read closely."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from microsumm.corpus.copies import copy_keys
from microsumm.corpus.strata import Quota, Strata
from microsumm.distributed.copies import beginnings
from microsumm.errors import MicrosummError
from microsumm.read import edits
from microsumm.read.records import RECORD_SCHEMA

OPTIONAL = {name: RECORD_SCHEMA[name] for name in ("time", "version")} | {"id": pl.UInt64()}
"""The marks that are left out where no record has them."""


@dataclass(frozen=True)
class Marks:
    records: pl.DataFrame
    """A row for each: what `edits.verdicts` needs, its `table`, `index` and `time`, whether it is
    `wanted`, and its copy keys. Strings are hashed."""
    beginnings: pl.DataFrame
    """A row for each `key`, to find cut-off copies by."""
    strata: dict[Quota, pl.DataFrame]
    """Each `key` with each `stratum` that it belongs to."""

    @classmethod
    def joined(cls, parts: Sequence["Marks"]) -> "Marks":
        quotas = dict.fromkeys(quota for part in parts for quota in part.strata)
        return cls(
            pl.concat((part.records for part in parts), how="diagonal"),
            pl.concat(part.beginnings for part in parts),
            {q: pl.concat(part.strata[q] for part in parts if q in part.strata) for q in quotas},
        )


def _hash_sample() -> int:
    return pl.Series(["microsumm"]).hash()[0]


@dataclass(frozen=True)
class Marker:
    narrow: Callable[[pl.DataFrame], pl.DataFrame]
    """Keeps the posts that are wanted, as far as that takes their texts to tell."""
    screen: Callable[[pl.DataFrame], Strata]
    """Is given distinct posts, with their copy keys."""

    known_hash: int = field(default_factory=_hash_sample)

    def marks(self, records: pl.DataFrame) -> Marks:
        if _hash_sample() != self.known_hash:
            raise MicrosummError(
                "A worker hashes text differently, so its copies would not match the others'. "
                "Install the same version of polars on every machine."
            )
        records = records.with_columns(pl.col("text").fill_null(""))
        hashes = records["text"].hash().to_numpy()
        _, firsts, copies = np.unique(hashes, return_index=True, return_inverse=True)
        keys = copy_keys(records["text"].gather(firsts))
        hashed = keys.with_columns(pl.col("key").hash())
        wanted = self.narrow(records.with_row_index("row"))["row"]
        marks = records.select(
            *("table", pl.col("index").cast(pl.UInt32), "time", "version"),
            *identities(records),
            *hashed[copies],
            text=hashes.astype(np.uint32),
            wanted=np.isin(np.arange(len(records)), wanted, kind="table"),
        )
        originals = hashed.with_row_index("row").sort("repost").unique("key", keep="first")
        rows = originals["row"].sort()
        posts = records[firsts[rows]].with_columns(*keys[rows], support=1, first_time="time")
        key = hashed["key"].gather(rows)
        strata = {quota: _hashed(table, key) for quota, table in self.screen(posts).items()}
        marks = marks.drop(name for name in OPTIONAL if not marks[name].count())
        return Marks(marks, beginnings(posts["key"]).with_columns(key), strata)


def identities(records: pl.DataFrame) -> pl.DataFrame:
    """The marks that a deletion in another partition can change."""
    id = pl.when(pl.col("id").is_not_null()).then(pl.col("id").hash())
    return records.select(id, "deleted", account=edits.is_account(records["id"]))


def _hashed(members: pl.DataFrame, keys: pl.Series) -> pl.DataFrame:
    stratum = members.with_columns(row=0).hash_rows().to_numpy().astype(np.uint32)
    return pl.DataFrame({"key": keys.gather(members["row"]), "stratum": stratum}).unique()
