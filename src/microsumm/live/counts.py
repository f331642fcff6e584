"""Running counts of words and of claims, in bounded room."""

from collections import Counter
from dataclasses import dataclass, field, replace

import polars as pl

from microsumm.corpus import Corpus
from microsumm.corpus.bag import COUNT_COLUMNS
from microsumm.corpus.tally import Tally
from microsumm.figures import find_claims, key_figures
from microsumm.types import POST_SCHEMA, Figure, Mask

_MOST_FEATURES = 200_000
_MOST_CLAIMS = 40_000
# Further copies of a wording add nothing to its weight.
_COUNTED_COPIES = 8
_FIRST_REPORTS = 5

_NO_COUNTS = pl.DataFrame(schema={"key": pl.UInt64} | dict.fromkeys(COUNT_COLUMNS, pl.Int64))
NO_POSTS = Tally(0, 0, _NO_COUNTS, _NO_COUNTS)


def recount(tally: Tally, posts: Corpus, distinct: Mask, sign: int) -> Tally:
    """Add (1) or take out (-1) posts. Those that are not `distinct` count as copies alone."""
    parts = [tally]
    for is_distinct in (True, False):
        if len(rows := (distinct == is_distinct).nonzero()[0]):
            own = Tally.of(posts.take(rows))
            factors = dict.fromkeys(COUNT_COLUMNS, sign) | {"distinct": sign * is_distinct}
            scaled = [pl.col(name).cast(pl.Int64) * factor for name, factor in factors.items()]
            counts = (frame.with_columns(scaled) for frame in (own.terms, own.pairs))
            parts.append(Tally(sign * own.total, factors["distinct"] * len(rows), *counts))
    total = Tally.sum(parts)
    return replace(total, terms=_commonest(total.terms), pairs=_commonest(total.pairs))


def _commonest(counts: pl.DataFrame) -> pl.DataFrame:
    counts = counts.filter(pl.col("posts") > 0)
    if len(counts) <= _MOST_FEATURES:
        return counts
    # Half the room is freed, so that new wording has the time to catch on.
    return counts.top_k(_MOST_FEATURES // 2, by=["posts", "key"])


@dataclass
class Claims:
    """All claims while they are few; then fewer copies; then the first, the latest and a sample."""

    rows: pl.DataFrame = field(default_factory=lambda: find_claims(POST_SCHEMA.to_frame()))
    thinned: Counter[str] = field(default_factory=Counter)
    """For each label and value, the reports that are no longer in `rows`."""

    def add(self, posts: pl.DataFrame) -> None:
        if (found := find_claims(posts)).is_empty():
            return
        self.rows = pl.concat([self.rows, found])
        if len(self.rows) > _MOST_CLAIMS:
            index = pl.col("index")
            first = index.rank("dense").over("label", "value") <= _FIRST_REPORTS
            latest = index.rank("dense", descending=True) <= _MOST_CLAIMS // 4
            spare = index.rank("dense").over("label", "value", "wording") > _COUNTED_COPIES
            order = self.rows.sort(spare, ~latest, ~first, index.hash())["index"]
            kept = index.is_in(order.head(3 * _MOST_CLAIMS // 4).implode())
            self.thinned.update(_reports(self.rows.filter(~kept)))
            self.rows = self.rows.filter(kept)

    def remove(self, posts: pl.DataFrame) -> None:
        if (found := find_claims(posts)).is_empty():
            return
        self.thinned -= Counter(_reports(found.join(self.rows, on="index", how="anti")))
        self.rows = self.rows.join(found, on="index", how="anti", maintain_order="left")

    def figures(self, texts: pl.Series) -> tuple[Figure, ...]:
        return tuple(map(self._with_full_support, key_figures(self.rows, texts)))

    def _with_full_support(self, figure: Figure) -> Figure:
        current, *history = (
            replace(read, support=read.support + self.thinned[f"{figure.label} {read.value}"])
            for read in (figure.current, *figure.history)
        )
        return replace(figure, current=current, history=tuple(history))


def _reports(claims: pl.DataFrame) -> pl.Series:
    affirmed = claims.filter(pl.col("stance") != "denied")
    return affirmed.select(pl.format("{} {}", "label", "value")).to_series()
