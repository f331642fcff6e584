"""The runs of words that might name a place, for the tagger to judge."""

import numpy as np
import polars as pl

from microsumm.geo.gazetteer import CODE, MAIN, gazetteer
from microsumm.geo.keys import without_affixes

MAX_WORDS = 5
# "Mexicos" is Mexico, although a village is called so, since the country is far larger.
_AFFIX_DISCOUNT = 50
_SHORTEST_STEM = 3
_PEOPLE, _CITY = 1_000_000, 150_000
CAPITALIZED = ["title", "upper", "short upper"]


def _traits(words: pl.DataFrame) -> pl.DataFrame:
    role, shape, gap, speech = (pl.col(name) for name in ("role", "shape", "gap", "speech"))
    capital, uncased = shape.is_in(CAPITALIZED), shape == "uncased"
    generic = role.is_in(["area", "site", "part"])
    grammar, noise = role.is_in(["stop", "at", "toward", "link"]), role.is_in(["url", "handle"])
    # Arabic writes "hospital of #Town".
    within_tag = (gap == "hash") & uncased & generic.shift()
    unusual = speech.is_in(["unknown", "name", "foreign"]) & (role == "plain")
    return (
        words.lazy()
        .select(
            "key",
            "hashed",
            opens=~noise & (capital | ~grammar | (role == "link") & uncased),
            continues=~noise
            & (gap.is_in(["space", "joined", "dash", "dot", "apostrophe"]) | within_tag),
            closes=~noise & (capital | ~grammar),
            capital=capital,
            uncased=uncased,
            generic=generic,
            unusual=unusual,
            notable=capital | uncased | unusual | pl.col("hashed"),
            number=role == "number",
            fits=capital | generic | role.is_in(["link", "number"]) | (gap == "apostrophe"),
            no_name=role.is_in(["event", "storm", "calendar"]),
            after_at=(role.shift() == "at") & gap.is_in(["space", "hash"]),
            may_be_code=(shape == "short upper")
            | (capital & (gap == "comma") | pl.col("hashed")) & speech.is_in(["unknown", "name"]),
        )
        .collect()
    )


def _runs(words: pl.DataFrame) -> pl.DataFrame:
    """Runs of up to `MAX_WORDS` words with no punctuation inside and no grammar at their ends."""
    traits, runs = _traits(words), []
    first = np.flatnonzero(traits["opens"].to_numpy())
    keys = traits["key"].gather(first)
    flags = {column.name: column.fill_null(False).to_numpy() for column in traits.drop("key")}
    flags["continues"] = np.append(flags["continues"], False)
    for size in range(1, MAX_WORDS + 1):
        inside = first[:, None] + np.arange(size)
        last = inside[:, -1]
        uncased, after_at = flags["uncased"][first], flags["after_at"][first]
        # A number ends a name only as in "Highway 9".
        ends_well = ~flags["number"][last] | flags["generic"][last - 1]
        looks_like_name = (
            flags["fits"][inside].all(1) & flags["capital"][inside].any(1) & ends_well
            | uncased & flags["generic"][first] & (1 < size < MAX_WORDS)
            | uncased & (after_at | flags["hashed"][first]) & (size <= 2)
            | after_at & flags["unusual"][first] & (size == 1)
        ) & ~(flags["no_name"][first] | flags["no_name"][last])
        run = {
            "first": first,
            "last": last,
            "written": keys,
            "looks_like_name": looks_like_name,
            "after_at": after_at,
            "notable": flags["notable"][inside].any(1),
            "may_be_code": flags["may_be_code"][first] & (size == 1),
        }
        runs.append(pl.DataFrame(run).filter(flags["closes"][last]))
        longer = flags["continues"][last + 1]
        first, keys = first[longer], keys.filter(longer) + traits["key"].gather(last[longer] + 1)
    # Ordinary words in lower case count only if the input also has them as in "in Paradise".
    placed = pl.col("written").filter("after_at", "looks_like_name").implode()
    return pl.concat(runs).filter(pl.col("notable") | pl.col("written").is_in(placed))


def _readings(written: pl.Series) -> pl.DataFrame:
    """For keys that the gazetteer has, as they are or without an affix: the likeliest `key`."""
    key = pl.col("written")
    as_written = written.to_frame()
    stems = pl.concat(as_written.with_columns(key=stem) for stem in without_affixes(key)).filter(
        pl.col("key") != key, pl.col("key").str.len_chars() >= _SHORTEST_STEM
    )
    forms = pl.concat([as_written.with_columns(key=key), stems])
    found = forms.join(gazetteer().look_up(forms["key"]), "key")
    size = pl.Series(gazetteer().populations[found["entry"].to_numpy()])
    discount = pl.when(pl.col("key") == key).then(1).otherwise(_AFFIX_DISCOUNT)
    discount *= pl.when(pl.col("rank") == MAIN).then(1).otherwise(2)
    return (
        found.with_columns(size=size / discount, code=(pl.col("rank") == CODE).all().over("key"))
        .sort("size", "key", descending=True)
        .unique("written", keep="first")
        .select("written", "key", "code")
    )


def _demonyms(keys: pl.Series) -> pl.Series:
    """Those that name a people, as "Indians" and "Japanese" do."""
    stem = pl.col("written").str.extract(r"^([a-z]{3,}?)(?:i?an|ese|er|i)s?$")
    table = keys.to_frame("written")
    homes = pl.concat(
        table.with_columns(key=stem + end) for end in ("", "a", "ia", "e", "o", "y")
    ).drop_nulls()
    found = homes.join(gazetteer().look_up(homes["key"]).filter(rank=MAIN), "key")
    peoples = found["written"].filter(gazetteer().populations[found["entry"].to_numpy()] >= _PEOPLE)
    # Milan is a city, though it could be the people of Mila.
    towns = gazetteer().look_up(peoples).filter(rank=MAIN)
    cities = towns["key"].filter(gazetteer().populations[towns["entry"].to_numpy()] >= _CITY)
    return peoples.filter(~peoples.is_in(cities.implode()))


def candidates(words: pl.DataFrame) -> pl.DataFrame:
    """`first` and `last` word, the `written` key, the `key` of the name, and if it is `listed`.

    A run that looks like a name anywhere in the input is a candidate everywhere.
    """
    runs = _runs(words)
    runs = runs.join(_readings(runs["written"].unique()), "written", "left", maintain_order="left")
    listed = pl.col("key").is_not_null() & (~pl.col("code") | pl.col("may_be_code"))
    names = runs.filter("looks_like_name")["written"].unique()
    named = pl.col("written").is_in(names.implode())
    runs = runs.filter(~pl.col("written").is_in(_demonyms(names).implode()))
    return (
        runs.with_columns(listed=listed.fill_null(False))
        .filter(pl.col("listed") | named, pl.col("written").str.len_chars() > 1)
        .select(
            "first",
            "last",
            "written",
            "listed",
            key=pl.when("listed").then("key").otherwise("written"),
        )
    )
