"""Trains the tagger.

Nine in ten of IDRISI's names are countries, states and cities, in inputs of a thousand posts.
So that the tagger also knows villages, streets, short inputs and other languages, it learns from
altered copies of each event as well.
"""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from microsumm.geo.features import WORD_COLUMNS, describe
from microsumm.geo.gazetteer import DISTRICT, TOWN, gazetteer
from microsumm.geo.rebuild.idrisi import Annotated
from microsumm.geo.roles import listed_roles
from microsumm.geo.spans import candidates
from microsumm.geo.tagger import MODEL_FILE, Tagger
from microsumm.geo.words import split
from microsumm.network import is_number

CREDIT = "Learned from IDRISI (Suwaileh, Elsayed and Imran, 2023; CC BY 4.0)."
_COPIES = 2
_PART_SIZES = (2, 3, 4, 5, 5, 8, 8, 12, 20, 20, 40, 40, 100, 200)
"""Each copy of an event is cut into inputs of these many posts."""
_RENAMED_BY_SIZE = (20, 100), (0.65, 0.15)
"""In a few posts, context is all there is. In many, most unknown names are no places."""
# The shares below only have to make each form of name common enough to be learned.
_REAL_SHARE = 0.3
_SITE_SHARE, _TWO_WORD_SHARE, _SITE_LAST_SHARE, _LONG_SITE_SHARE = 0.25, 0.25, 0.8, 0.2
_FIRST_WORDS = "New Old Little Great Upper Lower North South East West Fort St San Santa".split()
_FOREIGN_SHARE, _UNCASED_SHARE = 0.25, 0.1
_EVENTS_PER_WORD, _ARABIC_EVENTS_PER_WORD, _USES_PER_WORD = 3, 2, 8
"""A word that fewer events have is theirs alone, and says nothing of the next event."""
_NETWORKS, _HIDDEN, _EPOCHS, _PENALTY = 3, 20, 5, 0.003
"""Small enough to judge 2,000 posts in a few hundredths of a second. They were not tuned."""


def _town_name(rng: random.Random, arabic: bool) -> str:
    """Any town's name, or more often one made of the start of one name and the end of another."""
    first, second = (rng.choice(_town_names(arabic)) for _ in range(2))
    invented = first[: rng.randint(2, len(first))] + second[-rng.randint(2, 4) :]
    return first if rng.random() < _REAL_SHARE else invented


@cache
def _town_names(arabic: bool) -> list[str]:
    world = gazetteer()
    if arabic:
        return world.index["key"].filter(world.index["key"].str.contains("^[ء-ي]{5,9}$")).to_list()
    return world.names.filter(world.names.str.contains("^[A-Z][a-z]{4,9}$")).to_list()


def _site_name(rng: random.Random, nouns: Sequence[str]) -> str:
    """As "Castle Bridge", "River Wend" or "New Carvel"."""
    if rng.random() < _TWO_WORD_SHARE:
        return f"{rng.choice(_FIRST_WORDS)} {_town_name(rng, False)}"
    site = rng.choice(listed_roles().filter(language="en", role="site")["key"]).title()
    stem = rng.choice(nouns).title() if nouns and rng.random() < 0.5 else _town_name(rng, False)
    if nouns and rng.random() < _LONG_SITE_SHARE:
        stem += f" {rng.choice(nouns).title()}"
    return f"{stem} {site}" if rng.random() < _SITE_LAST_SHARE else f"{site} {stem}"


def _renamed(part: Annotated, rng: random.Random) -> Annotated:
    """The posts with unknown names for some of their places, and for people and things too."""
    words = split(pl.Series(part.texts), pl.Series([part.language] * len(part.texts)))
    nouns = words.filter(role="plain", speech="noun")["key"].to_list()
    # A word that the gazetteer has, or that follows "in", may be a place that was not marked.
    others = words.filter(
        pl.col("speech").is_in(["unknown", "name"]),
        ~pl.col("key").is_in(gazetteer().look_up(words["key"])["key"].implode())
        | pl.col("role").shift().is_in(["storm", "person"]).any().over("key"),
        pl.col("role").shift().ne_missing("at"),
        role="plain",
        shape="title",
    )
    marked = part.spans()
    place_words = {word for row, a, b in marked for word in part.texts[row][a:b].lower().split()}
    spans = [(*span, True) for span in marked] + [
        (row, start, end, False)
        for row, start, end, key in others.select("row", "start", "end", "key").rows()
        if key not in place_words
    ]
    swaps: dict[str, str | None] = {}
    texts, done = [""] * len(part.texts), [0] * len(part.texts)
    places: list[Any] = [None if listed is None else [] for listed in part.places]
    for row, start, end, is_place in sorted(spans, key=lambda s: (s[0], s[1], not s[3])):
        if start < done[row]:
            continue
        texts[row] += part.texts[row][done[row] : start]
        name = old = part.texts[row][start:end]
        key = re.sub(r"[ _]", "", old.lower())
        if key not in swaps:
            swapped = rng.random() < np.interp(len(texts), *_RENAMED_BY_SIZE)
            swaps[key] = _town_name(rng, part.language == "ar") if swapped else None
        if swap := swaps[key]:
            name = swap.lower() if old.islower() else swap
            free = is_place and part.language == "en" and not texts[row].endswith("#")
            if free and rng.random() < _SITE_SHARE:
                name = _site_name(rng, nouns)
        if is_place:
            places[row].append({"start": len(texts[row]), "end": len(texts[row]) + len(name)})
        texts[row], done[row] = texts[row] + name, end
    texts = [new + old[end:] for new, old, end in zip(texts, part.texts, done, strict=True)]
    return replace(part, texts=texts, places=places)


def _versions(event: Annotated, rng: random.Random) -> Iterator[Annotated]:
    yield event
    for copy in range(_COPIES):
        rows = rng.sample(range(len(event.texts)), len(event.texts))
        while rows:
            size = rng.choice(_PART_SIZES)
            taken, rows = rows[:size], rows[size:]
            texts, places = [event.texts[r] for r in taken], [event.places[r] for r in taken]
            part = replace(event, texts=texts, places=places)
            yield _renamed(part, rng) if copy or event.language == "en" else part


def _labelled(version: Annotated) -> pl.DataFrame | None:
    texts = pl.Series(version.texts)
    words = split(texts, pl.Series([version.language] * len(texts)))
    spans = candidates(words)
    if spans.is_empty():
        return None
    first, last = words[spans["first"]], words[spans["last"]]
    found = list(zip(first["row"], first["start"], last["end"], strict=True))
    marked = version.spans()
    taken = {(row, at) for row, start, end in marked for at in range(start, end)}
    table = describe(words, spans).with_columns(
        key=spans["key"],
        is_place=pl.Series([span in marked for span in found]),
        overlapped=pl.Series([(row, a) in taken or (row, b - 1) in taken for row, a, b in found]),
    )
    annotated = pl.Series([places is not None for places in version.places])
    return table.filter(annotated.gather(first["row"]))


def _overlooked() -> pl.Expr:
    """IDRISI misses many towns and streets. An unmarked span that looks so teaches nothing."""
    title, after_at = pl.col("shape first") == "title", pl.col("often at") > 0
    town_of_the_region = (
        (pl.col("suits") > 0)
        & pl.col("kind").is_in([str(DISTRICT), str(TOWN)])
        & (pl.col("shape first") != "lower")
        & (pl.col("is_place").any().over("key") | after_at)
    )
    whole_name = title & (pl.col("headline") < 0.5) & (pl.col("often name after") == 0)
    unknown_town = (
        pl.col("role before").is_in(["at", "toward"])
        & after_at
        & (pl.col("title_speech first") == "unknown")
        & (pl.col("often storm") + pl.col("often person") == 0)
    )
    site = (
        (pl.col("role last") == "site")
        & (pl.col("shape last") == "title")
        & (pl.col("words") != "0")
    )
    return pl.any_horizontal(
        town_of_the_region, whole_name & (unknown_town | site & (pl.col("often name before") == 0))
    ).fill_null(False)


def examples(event: Annotated) -> pl.DataFrame:
    """Features of candidates, with `is_place`, and the `event` that they come from."""
    tables = (_labelled(version) for version in _versions(event, random.Random(event.name)))
    table = pl.concat((table for table in tables if table is not None), how="vertical_relaxed")
    table = table.filter(pl.col("is_place") | pl.col("overlapped") | ~_overlooked())
    return table.drop("key", "overlapped").with_columns(event=pl.lit(event.name))


def _as_foreign(table: pl.DataFrame, rng: np.random.Generator) -> pl.DataFrame:
    """Some examples as they would look in another language, or in a script without capitals."""
    draw = pl.lit(pl.Series(rng.random(len(table))))
    foreign, uncased = draw < _FOREIGN_SHARE, (draw < _UNCASED_SHARE) & pl.col("listed")
    speech, shape = pl.col("^.*speech.*$"), pl.col("^shape .*$")
    of_case = pl.col("^(capitalized .*|lowered .*|headline|often lower|often name .*)$")
    return table.with_columns(
        pl.when(~foreign).then(pl.col(WORD_COLUMNS)),
        pl.when(~foreign | speech.is_null()).then(speech).otherwise(pl.lit("foreign")).name.keep(),
        pl.when(~uncased | shape.is_null() | (shape == "other"))
        .then(shape)
        .otherwise(pl.lit("uncased"))
        .name.keep(),
        of_case * ~uncased,
    )


def _values(table: pl.DataFrame, name: str) -> pl.Series:
    counts = table.group_by(value=pl.col(name).cast(pl.String)).agg(
        pl.len(), pl.col("event").n_unique()
    )
    if name in WORD_COLUMNS:
        arabic = pl.col("value").str.contains(r"\p{Arabic}")
        needed = pl.when(arabic).then(_ARABIC_EVENTS_PER_WORD).otherwise(_EVENTS_PER_WORD)
        counts = counts.filter(pl.col("len") >= _USES_PER_WORD, pl.col("event") >= needed)
    return counts["value"].drop_nulls().sort()


def fit(events: Sequence[pl.DataFrame]) -> Tagger:
    table = _as_foreign(pl.concat(events, how="vertical_relaxed"), np.random.default_rng(0))
    features = table.drop("event", "is_place")
    return Tagger.fit(
        features,
        table["is_place"],
        {column.name: _values(table, column.name) for column in features if not is_number(column)},
        seeds=_NETWORKS,
        hidden_layer_sizes=(_HIDDEN,),
        alpha=_PENALTY,
        batch_size=512,
        learning_rate_init=0.003,
        max_iter=_EPOCHS,
    )


def rebuild_tagger(events: Sequence[Annotated]) -> None:
    tagger = fit([examples(event) for event in events])
    tagger.weights.write_parquet(MODEL_FILE, compression_level=19, metadata={"credit": CREDIT})
