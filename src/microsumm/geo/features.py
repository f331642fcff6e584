"""What the tagger sees of a candidate: its words and neighbours, the gazetteer, the input."""

from typing import Any

import numpy as np
import polars as pl

from microsumm.geo.gazetteer import MAIN, gazetteer
from microsumm.geo.senses import UNLISTED, weigh_senses
from microsumm.geo.spans import CAPITALIZED, MAX_WORDS
from microsumm.types import Floats, Mask

WORD_COLUMNS = ("first word", "last word", "word before", "word after", "second word before")
"""The columns that hold words. The others are enums and numbers."""
_MANY_POSTS = 1_000  # No event that it learns from has many more.
_DIGIT = pl.Enum(list("0123456789"))
_NEIGHBOURS = {
    "first": ("first", 0),
    "last": ("last", 0),
    "before": ("first", -1),
    "after": ("last", 1),
    "second before": ("first", -2),
    "second after": ("last", 2),
}


def _neighbours(words: pl.DataFrame, spans: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """The words at and around each span, null beyond the ends of its post."""
    rows = words["row"].to_numpy()
    own = rows[spans["first"].to_numpy()]
    around = {}
    for name, (edge, step) in _NEIGHBOURS.items():
        at = spans[edge].to_numpy().astype(np.int64) + step
        clipped = np.clip(at, 0, len(rows) - 1)
        outside = np.flatnonzero((at != clipped) | (rows[clipped] != own))
        around[name] = words.select(pl.all().gather(pl.Series(clipped).scatter(outside, None)))
    return around


def _with_usage(words: pl.DataFrame) -> pl.DataFrame:
    """Adds how the input writes each word, and how freely each post capitalizes."""
    shape = pl.col("shape")
    capital = shape.is_in(CAPITALIZED)
    cased = capital | (shape == "lower")
    words = words.with_columns(
        headline=(
            (capital & ~pl.col("hashed")).sum() / ((cased & ~pl.col("hashed")).sum() + 2)
        ).over("row"),
        position=(pl.int_range(pl.len()) / pl.len()).over("row"),
    )
    telling = (pl.col("gap") != "stop") & (pl.col("headline") < 0.5) & ~pl.col("hashed")
    return words.with_columns(
        capitalized=(capital & telling).sum().over("key").log1p(),
        lowered=((shape == "lower") & ~pl.col("hashed")).sum().over("key").log1p(),
    )


def _settings(around: dict[str, pl.DataFrame]) -> dict[str, pl.Series]:
    """Settings that tell what a name is. Each is also counted over all uses of the name."""
    first, before, after = around["first"], around["before"], around["after"]
    open_before = first["gap"].is_in(["space", "hash", "joined"])
    open_after = after["gap"].is_in(["space", "joined"])
    name_before = open_before & before["shape"].is_in(CAPITALIZED) & (before["role"] == "plain")
    name_after = open_after & after["shape"].is_in(CAPITALIZED) & (after["role"] == "plain")
    settings = {
        "at": open_before & (before["role"] == "at") & ~name_after,
        "toward": open_before & (before["role"] == "toward") & ~name_after,
        "link": open_before & (before["role"] == "link"),
        "storm": open_before & (before["role"] == "storm"),
        "person": open_before & (before["role"] == "person"),
        "part": open_before & before["role"].is_in(["part", "area"]),
        "event": open_after & (after["role"] == "event"),
        "area": open_after & after["role"].is_in(["area", "site"]),
        "body": open_after & (after["role"] == "body"),
        "name before": name_before,
        "name after": name_after,
        "comma": (first["gap"] == "comma") | (after["gap"] == "comma"),
        "hashed": first["hashed"],
        "lower": first["shape"] == "lower",
    }
    return {name: holds.fill_null(False) for name, holds in settings.items()}


def _listings(spans: pl.DataFrame, used_as_place: pl.Series) -> pl.DataFrame:
    """What the gazetteer has under each span's name, and how well that suits the other names."""
    listed = spans.with_columns(count=used_as_place).filter("listed")
    names = listed.group_by("key").agg(pl.col("count").sum()).sort("key")
    senses = weigh_senses(names["key"], names["count"].to_numpy().astype(float), rounds=1)
    world = gazetteer()
    table = pl.DataFrame(
        {
            "key": names["key"].gather(senses.names),
            "entry": pl.Series(senses.entries, dtype=pl.UInt32),
            "kind": world.kinds[senses.entries],
            "size": np.log10(world.populations[senses.entries] + 1) / 4,
            "suits": np.log10(senses.likelihoods / UNLISTED + 0.01) / 3,
        }
    ).join(world.look_up(names["key"]), ["key", "entry"], maintain_order="left")
    best = pl.col("suits").arg_max()
    known = table.group_by("key").agg(
        pl.col("suits").max(),
        pl.col("kind", "rank").get(best).cast(pl.String).cast(_DIGIT),
        size=pl.col("size").get(best),
        largest=pl.col("size").filter(pl.col("rank") == MAIN).max(),
        namesakes=pl.len().log1p() / 2,
    )
    joined = spans.select("key", "listed").join(
        known.with_columns(listed=True), ["key", "listed"], "left", maintain_order="left"
    )
    return joined.drop("key")


def _rivals(spans: pl.DataFrame, strengths: Floats, linked: Mask) -> dict[str, Floats]:
    """The strongest of the spans that hold, lie in and stand beside each one.

    `linked` marks words such as "and", across which names still stand beside each other.
    """
    first, last = (spans[edge].to_numpy() for edge in ("first", "last"))
    widths = last - first
    # By first word and width. It is padded, so that looking past either end finds nothing.
    table = np.zeros((len(linked) + 2 * MAX_WORDS, MAX_WORDS), np.float32)
    table[first, widths] = strengths
    linked = np.append(linked, False)
    previous = first - 1 - linked[first - 1]
    outer, inner, before = np.zeros((3, len(first)), np.float32)
    for width in range(MAX_WORDS):
        before = np.maximum(before, table[previous - width, width])
        for shift in range(-width, MAX_WORDS - width):
            other, overhang = table[first + shift, width], shift + width - widths
            outer = np.maximum(outer, other * ((width > widths) & (shift <= 0) & (overhang >= 0)))
            inner = np.maximum(inner, other * ((width < widths) & (shift >= 0) & (overhang <= 0)))
    after = table[last + 1 + linked[last + 1]].max(1)
    return {"outer": outer, "inner": inner, "before": before, "after": after}


def describe(words: pl.DataFrame, spans: pl.DataFrame) -> pl.DataFrame:
    """A row of features for each span."""
    words = _with_usage(words)
    around = _neighbours(words, spans)
    first = around["first"]
    settings = _settings(around)
    ordinary = first["lowered"] > first["capitalized"] + 1
    listings = _listings(spans, settings["at"] & ~ordinary & ~settings["lower"])
    uses = pl.len().over("key")
    usage = spans.select("key", **settings).select(
        uses.log1p().alias("uses") / 3,
        (uses / pl.lit(words["row"].n_unique() + 20)).sqrt().alias("share of posts"),
        *(
            (pl.col(name).sum().over("key") / (uses + 1)).sqrt().alias(f"often {name}")
            for name in settings
        ),
    )
    features: dict[str, Any] = {
        "words": (spans["last"] - spans["first"]).cast(pl.String).cast(_DIGIT),
        "letters": spans["key"].str.len_chars().clip(upper_bound=5).cast(pl.String).cast(_DIGIT),
        "posts": np.full(len(spans), np.log10(min(words["row"].n_unique(), _MANY_POSTS)) / 3),
        "affixed": spans["key"] != spans["written"],
        "hashed": first["hashed"],
        "headline": first["headline"],
        "position": first["position"],
        **{
            name: around[place]["key"]
            for name, place in zip(WORD_COLUMNS, _NEIGHBOURS, strict=False)
        },
    }
    linked = (words["role"] == "link").to_numpy()
    strengths = {"listed": (listings["suits"] + 1).fill_null(0), "at": usage["often at"]}
    for name, strength in strengths.items():
        rivals = _rivals(spans, strength.to_numpy(), linked)
        features |= {f"{name} {where}": found for where, found in rivals.items()}
    for place, word in around.items():
        features |= {f"{trait} {place}": word[trait] for trait in ("role", "shape", "gap")}
        if not place.startswith("second"):
            features |= {f"{trait} {place}": word[trait] for trait in ("speech", "title_speech")}
            features |= {
                f"{use} {place}": word[use] / 3 for use in ("capitalized", "lowered", "commonness")
            }
    features["last gap inside"] = features.pop("gap last").set(
        spans["first"] == spans["last"], None
    )
    return pl.concat([pl.DataFrame(features), listings, usage], how="horizontal")
