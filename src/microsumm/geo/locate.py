"""Gives each mention an entry of the gazetteer, or none: a wrong dot is worse than no dot."""

import numpy as np
import polars as pl

from microsumm.geo.gazetteer import DISTRICT, NONE, REGION, TOWN, gazetteer
from microsumm.geo.keys import name_words, without_affixes
from microsumm.geo.roles import keys_with
from microsumm.geo.senses import CONFIDENT, Senses, weigh_senses
from microsumm.types import Ints

_SAME_SPOT_KM = 30
# A town that holds this much of the region named after it is what the name means.
_TOWN_SHARE_OF_REGION = 0.2
# In "Paris, Texas" the second name places the first. Where that reading takes a town this many
# times smaller than the usual one, the two are more likely items of a list.
_LIST_ODDS = 300
_BIG_TOWN = 100_000
_BORDERLAND_KM = 200
_FAMED = 8  # Times the people of its namesake.
_PASSING = 3  # Times the mentions of an area that is named in passing.
# Short names that differ by a letter are often different places.
_SLIP_LETTERS, _SLIP_ODDS = (7, 30), 3
_LONGEST_SEPARATOR = len(", #")


def _without_generic_words(written: pl.Series) -> pl.Series:
    """The key of the name in "northern California" or "Kalutara district"."""
    generic = "|".join(keys_with("part", "area", "link"))
    spaced = name_words(written.str.replace_all(r"(\p{Ll})(\p{Lu})", "$1 $2")).list.join(" ")
    bare = spaced.str.replace_all(f"^(?:(?:{generic}) )+|(?: (?:{generic}))+$", "")
    return bare.str.replace_all(" ", "")


def _settle(entries: Ints, beliefs: np.ndarray) -> int:
    """The entry that one name means. A town and the areas that share its name count as one."""
    if len(entries) == 1:
        return entries[0] if beliefs[0] >= CONFIDENT else NONE
    world = gazetteer()
    best = entries[[beliefs.argmax()]]
    # GeoNames often does not say which district a town is in, not even the one named after it.
    # Of an area with no known town, only the area around it is known.
    spots = np.where(world.placed[entries], entries, world.parents[entries])
    spot = spots[[beliefs.argmax()]]
    nested = world.within(spots, spot)[:, 0] | world.within(spot, spots)[0]
    same = nested | (world.distances(entries, best)[:, 0] < _SAME_SPOT_KM)
    if beliefs[same].sum() < CONFIDENT:
        return NONE
    towns = same & (world.kinds[entries] == TOWN)
    if towns.any() and world.kinds[best[0]] in (REGION, DISTRICT):
        town = entries[towns][beliefs[towns].argmax()]
        large = world.populations[town] >= _TOWN_SHARE_OF_REGION * world.populations[best[0]]
        if large or world.kinds[best[0]] == DISTRICT:
            return town
    return best[0]


class _Names:
    """The senses of an input's names, and the entry that each name usually means."""

    def __init__(self, keys: pl.Series, senses: Senses) -> None:
        edges = np.searchsorted(senses.names, np.arange(len(keys) + 1))
        self.senses = {
            key: (senses.entries[start:end], senses.beliefs[start:end])
            for key, start, end in zip(keys, edges[:-1], edges[1:], strict=True)
            if end > start
        }
        self.usual = {key: int(_settle(*found)) for key, found in self.senses.items()}

    def placed_by(self, key: str, next_key: str) -> tuple[int, int] | None:
        """The entries of a name and of the next one, if that is an area around it."""
        world = gazetteer()
        (entries, beliefs), (areas, area_beliefs) = self.senses[key], self.senses[next_key]
        inside = world.within(entries, areas) & (entries[:, None] != areas)
        if not inside.any():
            return None
        area = (inside * np.outer(beliefs, area_beliefs)).max(0).argmax()
        there = inside[:, area]
        entry = _settle(entries[there], beliefs[there] / beliefs[there].sum())
        usual = self.usual[key]
        if entry == NONE or (
            usual not in (NONE, entry)
            and (
                world.kinds[usual] <= REGION
                or world.populations[usual] > _LIST_ODDS * world.populations[entry]
            )
        ):
            return None
        return int(entry), int(areas[area])

    def is_contradicted(self, key: str, next_key: str) -> bool:
        """Whether a small town is followed by a region that it is nowhere near."""
        world = gazetteer()
        town, area = self.usual[key], self.usual[next_key]
        return (
            NONE not in (town, area)
            and world.kinds[town] == TOWN
            and world.kinds[area] <= REGION
            and world.populations[town] < _BIG_TOWN
            and not world.within(np.array([town]), np.array([area])).any()
            and world.distances(np.array([town]), np.array([area]))[0, 0]
            > world.radii[area] + _BORDERLAND_KM
        )


def _read_pairs(mentions: pl.DataFrame, names: _Names) -> pl.DataFrame:
    """Adds `stated`: the entry that a mention has from its neighbour, as in "Paradise, CA"."""
    adjacent = (pl.col("row").shift(-1) == pl.col("row")) & (
        pl.col("start").shift(-1) - pl.col("end") <= _LONGEST_SEPARATOR
    )
    mentions = mentions.with_columns(
        next_key=pl.when(adjacent, "listed", pl.col("listed").shift(-1)).then(
            pl.col("key").shift(-1)
        )
    )
    pairs = mentions.group_by("key", "next_key").len().drop_nulls()
    pairs = pairs.sort("len", "key", "next_key", descending=True)
    placed, doubted = [], set()
    uses = dict(mentions["key"].value_counts().rows())
    for key, next_key, count in pairs.iter_rows():
        if both := names.placed_by(key, next_key):
            placed.append((key, next_key, *both))
        elif 2 * count > uses[key] and names.is_contradicted(key, next_key):
            doubted.add(key)
    for key in doubted:
        names.usual[key] = NONE
    people, borne_out = gazetteer().populations, {entry for _, _, entry, _ in placed}
    for key, area_key, entry, _ in placed:
        # What a post spells out outweighs a guess, unless that is a far better known place and
        # the area is named only in passing.
        usual, in_passing = names.usual[key], _PASSING * uses[area_key] < uses[key] + _PASSING
        famed = in_passing and people[usual] / _FAMED > people[entry]
        if usual == NONE or not (usual in borne_out or famed):
            names.usual[key] = entry
    schema = {"key": pl.String, "next_key": pl.String, "town": pl.Int64, "area": pl.Int64}
    stated = pl.DataFrame(placed, schema, orient="row")
    return mentions.join(stated, ["key", "next_key"], "left", maintain_order="left").with_columns(
        stated=pl.coalesce("town", pl.col("area").shift())
    )


def _slips(spellings: pl.DataFrame) -> dict[str, int]:
    """The entries of unlocated names that are one letter off a much commoner located one."""

    def variants(key: str) -> set[str]:
        return {key, *(key[:i] + key[i + 1 :] for i in range(1, len(key)))}

    names = spellings.group_by("key").agg(pl.sum("count"), pl.max("usual"), pl.col("listed").any())
    names = names.filter(pl.col("key").str.len_chars().is_between(*_SLIP_LETTERS)).sort(
        "count", "key"
    )
    meant = {
        variant: (count, entry)
        for key, count, entry, _ in names.drop_nulls().iter_rows()
        for variant in variants(key)
    }
    slips = {}
    for key, count, *_ in names.filter(~pl.col("listed"), pl.col("usual").is_null()).iter_rows():
        commoner, entry = max(meant.get(variant, (0, NONE)) for variant in variants(key))
        if commoner >= _SLIP_ODDS * count:
            slips[key] = entry
    return slips


def locate(mentions: pl.DataFrame) -> pl.DataFrame:
    """Adds each mention's `entry`, or `NONE`. Spellings of one unlisted name get the same `key`."""
    spellings = mentions.group_by("written", "key", "listed").agg(count=pl.len())
    spellings = spellings.with_columns(bare=_without_generic_words(spellings["written"]))
    key, bare = pl.col("key"), pl.col("bare")
    in_use = key.implode()
    shorter = (
        pl.when(form != key, form.is_in(in_use)).then(form)
        for form in [bare, *without_affixes(key)]
    )
    spellings = spellings.with_columns(shortest=pl.coalesce(*shorter, key))
    counts = (
        pl.concat(
            [
                spellings.select("count", key=pl.when("listed").then(key).otherwise(pl.lit(""))),
                spellings.filter(bare != key).select("count", key=bare),
            ]
        )
        .group_by("key")
        .agg(pl.sum("count"))
        .sort("key")
    )
    names = _Names(counts["key"], weigh_senses(counts["key"], counts["count"].to_numpy() * 1.0))
    mentions = _read_pairs(mentions, names)
    located = {name: entry for name, entry in names.usual.items() if entry != NONE}

    def entry_of(keys: pl.Expr) -> pl.Expr:
        return keys.replace_strict(located, default=None, return_dtype=pl.Int64)

    spellings = spellings.with_columns(
        usual=pl.coalesce(entry_of(key), pl.when(bare != key).then(entry_of(bare)))
    )
    slip = key.replace_strict(_slips(spellings), default=None, return_dtype=pl.Int64)
    spellings = spellings.with_columns(pl.col("usual").fill_null(slip))
    return mentions.join(spellings, ["written", "key", "listed"], maintain_order="left").select(
        "row",
        "start",
        "end",
        "written",
        key="shortest",
        entry=pl.coalesce("stated", "usual", NONE),
    )
