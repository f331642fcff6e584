"""Set aside claims about other events than the one that the posts are about."""

import polars as pl

from microsumm.figures.names import names_in, words_of
from microsumm.figures.tokens import plain, wordings

# How many of the input's posts, and of each value's reports, are read for names.
_SAMPLE, _REPORTS = 500, 20
# A kind of hazard or a name is the event's own if it is this common, beside the commonest.
_OWN_SHARE = 0.2
# So is one in this many posts of the sample, where a hashtag dwarfs all else.
_OWN_POSTS = 25
# A post with a count has less say in what the event is, as it may be the news from elsewhere.
_CLAIM_VOTE = 0.25
# Another place is part of the event if this share of its posts name the event too,
_NAMED_TOGETHER = 0.5
# or if this share of its counts are also given for the event.
_COUNTED_TOGETHER = 0.25
# In so small a share of posts, hazards and counts are passing mentions.
_PASSING = 0.03
_VALUE = ["label", "value"]


class Subject:
    """What a sample of the posts is about, and which condensed claims are about the same."""

    def __init__(self, claims: pl.DataFrame, texts: pl.Series) -> None:
        self._claims = claims
        sample = texts.gather_every(len(texts) // (_SAMPLE + 1) + 1)
        step = pl.len() // (_REPORTS + 1) + 1
        reports = claims.filter((pl.int_range(pl.len()) % step == 0).over(_VALUE))
        self._reports = reports.select(*_VALUE).with_row_index("post", offset=len(sample))
        counting = wordings(plain(sample)).is_in(claims["wording"].implode())
        votes = pl.DataFrame({"vote": 1 - counting * (1 - _CLAIM_VOTE)}).with_row_index("post")
        self._words = words_of(pl.concat([sample, reports["text"]])).join(
            votes, on="post", how="left", maintain_order="left"
        )
        self._hazards = self._words.drop_nulls(["vote", "hazard"]).unique(["post", "hazard"])
        passing = _PASSING * len(sample)
        self._hazardous = self._hazards["post"].n_unique() > max(passing, 2)
        self.in_passing = not self._hazardous and counting.sum() < passing
        """The posts are about something other than harm, such as an election or a product."""

    def own_claims(self) -> pl.DataFrame:
        """Without those that name another kind of hazard, or values foreign to the event.

        Values given for a lesser place that is linked to the event are marked `local`.
        """
        kinds = _commonest(self._hazards, "hazard", least=1)
        hazard, own = pl.col("hazard"), pl.col("own")
        shared = pl.mean("vouched").over("place") >= _COUNTED_TOGETHER
        values = (
            self._reports.join(self._places(), on="post", how="left")
            .with_columns(vouched=own.any().over(_VALUE))
            .with_columns(foreign=~(own | shared | pl.col("related")))
            .group_by(_VALUE)
            .agg(
                local=(~own).sum() > pl.len() / 2,
                foreign=~own.any() & (pl.sum("foreign") >= pl.len() / 2),
            )
        )
        return (
            self._claims.join(values, on=_VALUE, maintain_order="left")
            .filter(~pl.col("foreign"), hazard.is_null() | hazard.is_in(kinds) | (not kinds))
            .with_columns(clear=pl.col("clear") & (pl.col("grounded") | self._hazardous))
        )

    def _places(self) -> pl.DataFrame:
        """For each post, the first `place` that it names, and whether that is the event's `own`."""
        stem, own = pl.col("stem"), pl.col("own")
        names = names_in(self._words)
        event = _commonest(names.drop_nulls("vote"), "stem", least=3)
        return (
            names.with_columns(own=stem.is_in(event))
            .with_columns(linked=own.any().over("post"))
            .with_columns(related=pl.mean("linked").over("stem") >= _NAMED_TOGETHER)
            .filter(own | (pl.col("place") & bool(event)))
            .unique("post", keep="first")
            .select("post", "own", "related", place="stem")
        )


def _commonest(mentions: pl.DataFrame, column: str, least: int) -> list[str]:
    votes = pl.col("vote")
    common = (votes >= _OWN_SHARE * votes.max()) | (pl.col("len") >= _OWN_POSTS)
    counts = mentions.group_by(column).agg(votes.sum(), pl.len())
    return counts.filter(common, pl.col("len") >= least)[column].to_list()
