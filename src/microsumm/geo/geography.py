"""The places that a set of texts speaks of."""

import re
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from propcache import cached_property

from microsumm.geo.acronyms import without_acronyms
from microsumm.geo.gazetteer import CONTINENT, COUNTRY, KINDS, NONE, REGION, gazetteer
from microsumm.geo.keys import AFFIXES, name_keys
from microsumm.geo.locate import locate
from microsumm.geo.mentions import find_mentions
from microsumm.geo.region import event_region
from microsumm.geo.storms import without_storms
from microsumm.geo.tagger import Tagger, bundled_tagger
from microsumm.text.clean import HASHTAG
from microsumm.types import Ints, Location, Mask

# Shorter names turn up inside hashtags and other names by chance.
_SHORTEST_PART = 5
_MOSTLY_PLACE = 0.5


@dataclass(frozen=True)
class Geography:
    texts: pl.Series
    places: tuple[Location, ...]
    """The most mentioned first, copies aside."""
    mentions: pl.DataFrame
    """In order: a text's `row`, the `start` and `end` of a name in characters, and its `place`,
    which is a position in `places`."""
    region: tuple[Location, ...]
    """The countries or states where the event is, the main one first; none if that is unclear."""
    entries: Ints
    """Each place's entry in the gazetteer, or `NONE`."""
    far: Mask
    """For each place: whether it is known to be far from the event's region."""

    @cached_property
    def _hashtags(self) -> pl.DataFrame:
        """`row` and `place` for hashtags that begin or end with a place, like #boulderflood."""
        tags = self.texts.str.extract_all(HASHTAG).to_frame("tag").with_row_index("row")
        tags = tags.explode("tag").drop_nulls()
        names = self._keys.filter(pl.col("key").str.len_chars() >= _SHORTEST_PART)
        distinct = tags.select("tag").unique()
        whole, key = pl.col("whole"), pl.col("key")
        holding = (
            distinct.with_columns(whole=name_keys(distinct["tag"]))
            .with_columns(
                key=whole.str.extract_many(names["key"].unique().implode(), overlapping=True)
            )
            .explode("key")
            .filter(whole.str.starts_with(key) | whole.str.ends_with(key))
        )
        return tags.join(holding.join(names, "key"), "tag").select("row", "place")

    @cached_property
    def _keys(self) -> pl.DataFrame:
        names = [(i, name) for i, p in enumerate(self.places) for name in (p.name, *p.spellings)]
        table = pl.DataFrame(names, {"place": pl.UInt32, "key": pl.String}, orient="row")
        return table.with_columns(key=name_keys(table["key"])).unique()

    def _rows_with(self, places: Mask, *, hashtags: bool) -> Mask:
        found = np.zeros(len(self.texts), dtype=bool)
        if places.any():
            for table in (self.mentions, self._hashtags) if hashtags else (self.mentions,):
                found[table["row"].to_numpy()[places[table["place"].to_numpy()]]] = True
        return found

    @cached_property
    def elsewhere(self) -> Mask:
        """For each text: whether it names a far place, and no place in or near the region."""
        if not self.far.any():
            return np.zeros(len(self.texts), dtype=bool)
        near = ~self.far & (self.entries != NONE)
        return self._rows_with(self.far, hashtags=False) & ~self._rows_with(near, hashtags=True)

    def take(self, kept: Mask) -> "Geography":
        """For some of the texts. The places stay as all the texts showed them."""
        rows = self.mentions["row"].to_numpy()
        mentions = self.mentions.with_columns(row=(kept.cumsum() - 1)[rows]).filter(kept[rows])
        return replace(self, texts=self.texts.filter(kept), mentions=mentions)

    def called(self, name: str) -> Mask:
        """For each place: whether that is its name, however spelled."""
        return self._with_key(pl.col("key") == name_keys(pl.Series([name]))[0])

    def _with_key(self, condition: pl.Expr) -> Mask:
        return np.isin(
            np.arange(len(self.places)), self._keys.filter(condition)["place"].to_numpy()
        )

    def matching(self, name: str) -> Mask:
        """For each place: whether it is called so, or lies in an area that is.

        As on an envelope, areas may follow after commas: "Paradise, California".
        """
        world, located = gazetteer(), self.entries != NONE
        keys = [key for key in name_keys(pl.Series(name.split(","))) if key]
        matches = np.full(len(self.places), bool(keys))
        for position, key in enumerate(keys):
            called = self._with_key(pl.col("key") == key)
            if len(key) >= _SHORTEST_PART:  # "Danbury Hospital" is in Danbury.
                called |= ~located & self._with_key(pl.col("key").str.contains(f"^{key}|{key}$"))
            listed = world.look_up(pl.Series([key]))["entry"].to_numpy()
            areas = np.union1d(listed, self.entries[called & located])
            inside = located & world.within(self.entries, areas).any(1)
            matches &= inside | (~located if position else called)
        return matches

    def about(self, name: str) -> Mask:
        """For each text: whether it names that place or one within it, if only in a hashtag."""
        about = self._rows_with(self.matching(name), hashtags=True)
        # The tagger misses some uses of a name. If it passes most by, they may be a storm's, or
        # those of an ordinary word.
        words = rf"(?:^|\W){pl.escape_regex(name)}(?:\W|$)"
        written = self.texts.str.contains(f"(?i){words}").to_numpy()
        if (about & written).sum() >= _MOSTLY_PLACE * written.sum():
            return about | written
        if " " not in name.strip():
            return about
        return about | self.texts.str.contains(pl.escape_regex(name.title())).to_numpy()


def _is_uncased(name: str) -> bool:
    return name.lower() == name.upper()


def _as_listed(spellings: list[str], entry: int) -> str:
    """Readers of Arabic or Chinese know a place by its name in their script, without particles."""
    forms = [*spellings, *(re.sub(affix, rest, spellings[0]) for affix, rest in AFFIXES)]
    keys = name_keys(pl.Series(forms))
    index = gazetteer().index
    listed = keys.is_in(
        index["key"].gather(np.flatnonzero(index["entry"].to_numpy() == entry)).implode()
    )
    return forms[listed.arg_max() or 0]


def _locations(entries: Ints, spellings: list[list[str]]) -> tuple[Location, ...]:
    world = gazetteer()

    def names(rows: Ints) -> list[str | None]:
        return world.names.gather(pl.Series(rows).replace(NONE, None)).to_list()

    regions, countries = (world.enclosing(entries, kind) for kind in (REGION, COUNTRY))
    around = names(entries), names(np.where(regions == entries, NONE, regions)), names(countries)
    found = []
    for entry, written, name, region, country in zip(entries, spellings, *around, strict=True):
        if name is None:
            found.append(Location(written[0], spellings=tuple(written)))
            continue
        if written and _is_uncased(written[0]):
            name = _as_listed(written, entry)
        has_point = world.placed[entry] and world.kinds[entry] != CONTINENT
        lat, lon = (
            round(float(c[entry]), 3) if has_point else None for c in (world.lat, world.lon)
        )
        kind, radius = KINDS[world.kinds[entry]], int(world.radii[entry])
        found.append(Location(name, kind, region, country, lat, lon, radius, tuple(written)))
    return tuple(found)


def find_places(texts: pl.Series, tagger: Tagger | None = None) -> Geography:
    """Finds the place names in texts about one event, and locates them together."""
    texts = texts.fill_null("")
    # Each wording is read once, and counts once towards where the event is.
    copies = (
        texts.to_frame("text")
        .with_row_index("copy")
        .group_by("text", maintain_order=True)
        .agg("copy")
    )
    mentions = locate(find_mentions(copies["text"], tagger or bundled_tagger()))
    mentions = without_acronyms(without_storms(mentions, copies["text"]), copies["text"])
    mentions = mentions.with_columns(key=pl.when(entry=NONE).then("key").otherwise(pl.lit("")))
    identity = ["entry", "key"]
    spelling = pl.col("spelling")
    places = (
        mentions.group_by(*identity, "written")
        .len()
        .with_columns(spelling=pl.col("written").str.replace_all(r"[\s_#]+", " "))
        # The first spelling may become the name: it is a capitalized one, if there is any.
        .sort(
            spelling.str.contains(r"^\p{Ll}|\p{Ll}\p{Lu}|^\P{Ll}*\p{Lu}$"),
            "len",
            spelling,
            descending=[False, True, False],
        )
        .group_by(identity)
        .agg(spelling.unique(maintain_order=True), pl.sum("len"))
        .sort("len", *identity, descending=[True, False, False])
        .with_row_index("place")
    )
    entries = places["entry"].to_numpy()
    region, far = event_region(entries, places["len"].to_numpy())
    numbered = mentions.join(places.select("place", *identity), identity, maintain_order="left")
    numbered = numbered.with_columns(row=copies["copy"].gather(numbered["row"])).explode("row")
    return Geography(
        texts,
        _locations(entries, places["spelling"].to_list()),
        numbered.select("row", "start", "end", "place").sort("row", maintain_order=True),
        _locations(region, [[]] * len(region)),
        entries,
        far,
    )
