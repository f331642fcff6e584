"""Draw distinct posts so that each stratum has its quota, and each post's chance is known.

This is priority sampling (Duffield, Lund and Thorup, 2007). A post has one random number for all
its strata, made from its key, so the sample does not depend on how the input is split.
"""

from collections.abc import Mapping

import numpy as np
import polars as pl

from microsumm.corpus.strata import Quota

_QUOTAS_ARE_FOR = 1_000_000


def chances(
    groups: pl.DataFrame,
    strata: Mapping[Quota, pl.DataFrame],
    certain: pl.Series,
    size: int,
    seed: int,
) -> pl.DataFrame:
    """`groups` with the `chance` that each `key` had, and whether it was `drawn`.

    They have their `support`, and the `time` and `index` of their first copy. `size` of them are
    drawn whatever their strata.
    """
    # Names and numbers grow with the square root of the posts, as all words do (Heaps' law).
    growth = max(int(groups["support"].sum()) / _QUOTAS_ARE_FOR, 1) ** 0.5
    priority = groups.select(pl.col("key").hash(seed) / 2.0**64 / pl.col("support")).to_series()
    groups = groups.with_columns(priority=priority)
    size = round(size * growth)
    bars = np.full(len(groups), np.partition(priority, size)[size] if size < len(groups) else 1.0)
    bars[groups["key"].is_in(certain.implode()).to_numpy()] = 1
    for quota, members in strata.items():
        members = groups.with_row_index("row").join(members.unique(), "key")
        if quota.period:
            members = members.with_columns(stratum=pl.col("time").dt.truncate(quota.period))
        total = round(quota.total * growth)
        kept = members["stratum"].unique().sort().head(total)
        members = members.filter(pl.col("stratum").is_in(kept.implode(), nulls_equal=True))
        if quota.latest:
            latest = pl.col("row").top_k_by(["time", "index"], quota.latest)
            bars[members.group_by("stratum").agg(latest)["row"].explode().drop_nulls()] = 1
        if quota.drawn and len(members):
            found = _bars(members, round(quota.drawn * growth), total)
            np.maximum.at(bars, found["row"].to_numpy(), found["bar"].to_numpy())
    chance = np.minimum(bars * groups["support"].to_numpy(), 1)
    return groups.with_columns(
        chance=chance, drawn=(priority < pl.Series(bars)) | pl.Series(chance == 1)
    )


def _bars(members: pl.DataFrame, each: int, total: int) -> pl.DataFrame:
    """For each `row`, the priority of the first post that its stratum has no room for."""
    sizes = np.minimum(members["stratum"].unique_counts().to_numpy(), each)
    # The small strata are taken whole, and the others share what is left.
    taken = np.cumsum(len(sizes) - np.cumsum(np.bincount(sizes))[:-1])
    room = max(int((taken <= total).sum()), 1)
    lowest = pl.col("priority").bottom_k(room + 1).max()
    bars = members.group_by("stratum").agg(bar=pl.when(pl.len() > room).then(lowest).otherwise(1.0))
    return members.select("row", "stratum").join(bars, "stratum", nulls_equal=True)
