"""What a set of posts is about: its hazard, its names and its main place, from a sample."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import polars as pl

from microsumm.figures.areas import as_countries, listed_part
from microsumm.figures.hazards import is_widespread, main_hazard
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
# A typhoon has a second name in the Philippines. Older storms are named far less than this.
_SECOND_NAME_SHARE, _SECOND_NAME_USES = 0.15, 20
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
    places: dict[str, float]
    """How much each name that may be one of its places is used, the most used first."""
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
    name = as_countries(written)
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
    named = hazards_in(tokens).select("row", "hazard").unique(maintain_order=True)
    for row, hazard in named.iter_rows():
        hazards[hazard] += votes[row]
    # Posts on an accident seldom name it, but many of them count people.
    naming, counting = (
        named["row"].n_unique() / max(len(sample), 1),
        np.mean(numbers * labels > 0) if sample else 0,
    )
    is_disaster = naming > _HAZARD_SHARE or (
        naming > _HAZARD_SHARE / 4 and counting > _HAZARD_SHARE
    )

    capitals = (pl.col("code") == CODES["name"]).mean()
    cases = tokens.of("name", "word").group_by("word").agg(capitals=capitals)
    ordinary = frozenset(cases.filter(pl.col("capitals") < 0.5)["word"])
    use = pl.col("use")
    names = names_in(tokens, np.ones(len(tokens.codes), dtype=bool)).rename({"name": "written"})
    # A name counts wherever it stands, as in "stay safe, Fiji", once it has stood as a place.
    said = tokens.of("name").select("row", stem=pl.col("word").str.split(" ")).explode("stem")
    said = said.with_columns(pl.col("stem").str.head(STEM)).unique()
    said = said.group_by("stem").agg(pl.col("row").replace_strict(votes, default=0.0).sum())
    of_word = pl.element().replace_strict(said["stem"], said["row"], default=0.0)
    anywhere = pl.col("key").str.split(" ").list.eval(of_word).list.min()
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
        .with_columns(anywhere=pl.max_horizontal(anywhere, use))
        .with_columns(use=(use * pl.col("anywhere")).sqrt())
        .sort("use", "key", descending=True)
    )
    # The most used of the storms and of the places, and any that are used nearly as much.
    second_name = pl.col("storm") & (use >= _SECOND_NAME_USES)
    second_name &= use >= _SECOND_NAME_SHARE * use.max().over("storm")
    own = named.filter(
        pl.col("posts") > 1,
        (use >= _OWN_SHARE * use.max().over("storm")) | second_name,
        ~pl.col("storm") | (use >= _OWN_STORM_SHARE * use.max()) | second_name,
    )
    is_own = pl.col("key").is_in(own["key"].implode())
    hazard = main_hazard(hazards) if is_disaster else None
    # An event at one spot has no places but its own.
    frequent = (pl.col("anywhere") >= _FAMILIAR) & is_widespread(hazard)
    places = named.filter(is_own | frequent, ~pl.col("storm"))
    home, home_name = next(own.filter(~pl.col("storm"))["key", "name"].iter_rows(), (None, None))
    return Subject(
        posts=len(sample),
        hazard=hazard,
        in_passing=not is_disaster and bool(counting < _HAZARD_SHARE),
        own=tuple(own["key"]),
        familiar=frozenset(named.filter(use >= _FAMILIAR)["key"]),
        places=dict(places["name", "use"].iter_rows()),
        storms=frozenset(named.filter("storm")["key"]),
        home=home,
        home_name=home_name,
        ordinary=ordinary,
    )
