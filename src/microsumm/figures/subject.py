"""What a set of posts is about: its hazard, its names and its main place, from a sample."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import polars as pl

from microsumm.figures.areas import listed_part
from microsumm.figures.hazards import main_hazard
from microsumm.figures.mentions import STEM, hazards_in, names_in
from microsumm.figures.patterns import CODES
from microsumm.figures.tokens import folded, normalized, tokenize
from microsumm.text.sample import even_sample

# Enough to find any name or hazard that one post in fifty has, in the start of each post.
_SAMPLE, _CHARACTERS = 400, 600
# A post with a count has less say in what the event is, as it may be news from elsewhere.
_COUNTING_VOTE = 0.25
# In a smaller share of posts, a hazard or a count is a passing mention.
_HAZARD_SHARE = 0.08
# A name that follows "hurricane" this often is a storm's, though it also stands as places do.
_STORM_SHARE = 0.25
# A name that is used this much, beside the most used storm or place, is the event's own as well.
_OWN_SHARE = 0.7
# A storm that is named less than this, beside the main place, is an older one.
_OWN_STORM_SHARE = 0.3
_FAMILIAR = 4  # Posts of the sample.


@dataclass(frozen=True)
class Subject:
    posts: int
    """How many were looked at. It tells a handful of posts from a collection."""
    hazard: str | None
    in_passing: bool
    """Hardly any post names a hazard or counts people, as in those on an election."""
    own: tuple[str, ...]
    """The keys of the names that the event itself goes by."""
    familiar: frozenset[str]
    """The keys of the names that come up often, also where nobody is counted."""
    frequent: frozenset[str]
    """The same, in any position: "stay safe, Fiji" as well as "in Fiji"."""
    storms: frozenset[str]
    """The keys of the names of storms."""
    home: str | None
    """The key of the most named place."""
    home_name: str | None
    ordinary: frozenset[str]
    """Words that are mostly in lower case, and so no names, whatever a headline makes of them."""


def hazard_of(texts: pl.Series) -> str | None:
    """The kind of disaster that the posts are about, such as "earthquake", if any."""
    return subject_of(texts).hazard


def subject_of(texts: pl.Series) -> Subject:
    sample = even_sample(texts, _SAMPLE, _CHARACTERS)
    return _subject(tuple(sample))


def name_keys(names: pl.Series, ordinary: frozenset[str]) -> pl.DataFrame:
    """Each distinct name as `written`, the `name` in it, and its `key`: the stems of its words."""
    written = names.drop_nulls().unique()
    # Without capitals, only the gazetteer tells a name from a word.
    caseless = (written == written.str.to_lowercase()).arg_true()
    name = written.clone()
    if len(caseless):
        name.scatter(caseless, listed_part(written.gather(caseless)))
    word = pl.element()
    words = pl.lit(name).str.split(" ").list.eval(word.filter(~folded(word).is_in(list(ordinary))))
    return pl.select(
        written=written,
        name=words.list.join(" "),
        key=words.list.eval(folded(word).str.head(STEM)).list.join(" "),
    ).filter(pl.col("key") != "")


# The digest, the figures and the title all ask about the same posts.
@lru_cache(maxsize=2)
def _subject(sample: tuple[str, ...]) -> Subject:
    tokens = tokenize(normalized(pl.Series(sample, dtype=pl.String)))
    labelled = tokens.have("state", "participle", "verb", "toll", "bare_toll", "lives")
    numbers, labels = (
        np.bincount(tokens.rows, has, len(sample))
        for has in (tokens.have("number", "year"), labelled)
    )
    votes = dict(enumerate(np.where(numbers * labels, _COUNTING_VOTE, 1.0).tolist()))

    hazards: dict[str, float] = defaultdict(float)
    named = hazards_in(tokens).select("row", "hazard").unique()
    for row, hazard in named.iter_rows():
        hazards[hazard] += votes[row]
    is_disaster = named["row"].n_unique() > _HAZARD_SHARE * len(sample)

    capitals = (pl.col("code") == CODES["name"]).mean()
    cases = tokens.of("name", "word").group_by("word").agg(capitals=capitals)
    ordinary = frozenset(cases.filter(pl.col("capitals") < 0.5)["word"])
    names = names_in(tokens, np.ones(len(tokens.codes), dtype=bool)).rename({"name": "written"})
    named = (
        names.join(name_keys(names["written"], ordinary), on="written", maintain_order="left")
        .unique(["row", "key"], keep="first", maintain_order=True)
        .group_by("key")
        .agg(
            use=pl.col("row").replace_strict(votes, default=0.0).sum(),
            posts=pl.len(),
            storm=(pl.col("role") == "storm").mean() > _STORM_SHARE,
            name=pl.col("name").mode().sort().last(),
        )
        .sort("use", "key", descending=True)
    )
    # The most used of the storms and of the places, and any that are used nearly as much.
    use = pl.col("use")
    own = named.filter(
        pl.col("posts") > 1,
        use >= _OWN_SHARE * use.max().over("storm"),
        ~pl.col("storm") | (use >= _OWN_STORM_SHARE * use.max()),
    )
    said = (
        tokens.of("name")
        .select("row", stem=pl.col("word").str.head(STEM))
        .unique()
        .group_by("stem")
        .agg(use=pl.col("row").replace_strict(votes, default=0.0).sum())
    )
    often = said.filter(use >= _FAMILIAR)["stem"].implode()
    home, home_name = next(own.filter(~pl.col("storm"))["key", "name"].iter_rows(), (None, None))
    return Subject(
        posts=len(sample),
        hazard=main_hazard(hazards) if is_disaster else None,
        in_passing=not is_disaster
        and int(np.count_nonzero(numbers * labels)) < _HAZARD_SHARE * len(sample),
        own=tuple(own["key"]),
        familiar=frozenset(named.filter(use >= _FAMILIAR)["key"]),
        frequent=frozenset(
            named.filter(pl.col("key").str.split(" ").list.last().is_in(often))["key"]
        ),
        storms=frozenset(named.filter("storm")["key"]),
        home=home,
        home_name=home_name,
        ordinary=ordinary,
    )
