"""How well place names are found and located, and how fast.

python -m benchmarks.places [accuracy] [set-aside] [bert] [speed]

Each development event is scored by a tagger trained on the others. Those set aside are scored by
one trained on all development events. `bert` needs torch and transformers.
"""

import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from statistics import mean

import polars as pl

from benchmarks.events import events
from benchmarks.harness import dutta_file, print_table
from benchmarks.synthetic import synthetic_files
from microsumm.geo import Geography, find_places
from microsumm.geo.gazetteer import distance_km, gazetteer
from microsumm.geo.keys import name_keys
from microsumm.geo.rebuild.idrisi import Annotated
from microsumm.geo.rebuild.tagger import examples, fit
from microsumm.geo.tagger import Tagger

Span = tuple[int, int, int]
CLOSE_KM = 161
BERT = "dslim/bert-base-NER"
_BERT_EVERY = 8  # It is slow, so both are scored on every eighth post.


@cache
def annotated(*, set_aside: bool) -> list[Annotated]:
    found = events(set_aside=set_aside)
    return [Annotated.read(event.path) for event in found if event.collection == "idrisi"]


@cache
def _examples() -> dict[str, pl.DataFrame]:
    return {event.name: examples(event) for event in annotated(set_aside=False)}


@cache
def tagger_without(event: str | None) -> Tagger:
    return fit([table for name, table in _examples().items() if name != event])


def f1(event: Annotated, found: set[Span]) -> float:
    """Of exact spans, in the posts that were annotated."""
    found, right = {span for span in found if event.places[span[0]] is not None}, event.spans()
    return 2 * len(found & right) / (len(found) + len(right))


def spans_of(geography: Geography) -> set[Span]:
    return set(geography.mentions.select("row", "start", "end").rows())


def town_errors(event: Annotated, geography: Geography) -> Iterator[tuple[str, float | None]]:
    """For each marked town or smaller place with a point: kilometres from ours, if we have one."""
    ours = geography.mentions.rows_by_key("row")
    for row, places in enumerate(event.places):
        for town in (place for place in places or () if place.get("town") and "lat" in place):
            overlapping = (
                geography.places[place]
                for start, end, place in ours.get(row, ())
                if start < town["end"] and town["start"] < end
            )
            found = next((place for place in overlapping if place.lat is not None), None)
            point = town["lat"], town["lon"]
            yield town["text"], found and float(distance_km(found.lat, found.lon, *point))


def listed_towns(event: Annotated) -> int:
    """How many of those the gazetteer has near their point, by name: about what can be located."""
    world = gazetteer()
    towns = [p for places in event.places for p in places or () if p.get("town") and "lat" in p]
    table = pl.DataFrame(towns).with_row_index("mention")
    table = table.with_columns(key=name_keys(table["text"]))
    found = table.join(world.look_up(table["key"]), "key")
    entries, point = found["entry"].to_numpy(), found.select("lat", "lon").to_numpy().T
    close = distance_km(world.lat[entries], world.lon[entries], *point) <= CLOSE_KM
    return found["mention"].filter(close & world.placed[entries]).n_unique()


def _located(errors: Sequence[float | None]) -> list[str]:
    known = [error for error in errors if error is not None]
    close = sum(error <= CLOSE_KM for error in known)
    return [
        f"{len(known)} of {len(errors)} ({len(known) / max(len(errors), 1):.1%})",
        f"{close / max(len(known), 1):.1%}",
    ]


def _accuracy_rows(*, set_aside: bool) -> Iterator[list[str]]:
    for language in ("en", "ar"):
        scores, errors, listed = [], [], []
        for event in (e for e in annotated(set_aside=set_aside) if e.language == language):
            tagger = tagger_without(None if set_aside else event.name)
            geography = find_places(pl.Series(event.texts), tagger)
            own = [error for _, error in town_errors(event, geography)]
            scores.append(f1(event, spans_of(geography)))
            errors += own
            listed.append(listed_towns(event))
            yield [event.name, f"{scores[-1]:.3f}", *_located(own), str(listed[-1])]
        yield [f"**{language}**", f"{mean(scores):.3f}", *_located(errors), str(sum(listed))]


def _bert_rows(*, set_aside: bool) -> Iterator[list[str]]:
    from transformers import pipeline

    bert = pipeline("ner", model=BERT, aggregation_strategy="first")
    results = []
    for event in (e for e in annotated(set_aside=set_aside) if e.language == "en"):
        tagger = tagger_without(None if set_aside else event.name)
        # Texts of like length in one batch waste no work on padding.
        rows = sorted(
            range(0, len(event.texts), _BERT_EVERY), key=lambda row: len(event.texts[row])
        )
        start = time.process_time()
        entities = bert([event.texts[row] for row in rows], batch_size=16)
        middle = time.process_time()
        ours = spans_of(find_places(pl.Series(event.texts), tagger))
        ms = (
            1000 * (time.process_time() - middle) / len(event.texts),
            1000 * (middle - start) / len(rows),
        )
        read = replace(
            event,
            places=[p if row % _BERT_EVERY == 0 else None for row, p in enumerate(event.places)],
        )
        theirs = {
            (row, entity["start"], entity["end"])
            for row, found in zip(rows, entities, strict=True)
            for entity in found
            if entity["entity_group"] == "LOC"
        }
        results.append((f1(read, ours), f1(read, theirs), *ms))
        yield [event.name, *(f"{value:.3f}" for value in results[-1])]
    yield ["**mean**", *(f"{mean(column):.3f}" for column in zip(*results, strict=True))]


def _cpu_seconds(*arguments: object) -> float:
    before = os.times()
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )


def _speed_rows() -> Iterator[list[str]]:
    inputs = {"2,069": (dutta_file("uflood"), 5), "1,000,000": (synthetic_files(1_000_000)[0], 1)}
    commands = [("summarize",), ("summarize", "--format", "html"), ("places",)]
    runs = [("-m", "microsumm", *command) for command in commands]
    for size, (file, repeats) in inputs.items():
        times = [[_cpu_seconds(*run, file) for run in runs] for _ in range(repeats)]
        yield [size, *(f"{min(column):.2f}" for column in zip(*times, strict=True))]


def main(parts: Sequence[str]) -> None:
    set_aside = "set-aside" in parts
    if "accuracy" in parts:
        header = ["event", "F1", "town mentions located", f"within {CLOSE_KM} km", "listed"]
        print_table(header, _accuracy_rows(set_aside=set_aside))
    if "bert" in parts:
        header = ["event", "F1", "BERT's F1", "CPU ms a post", "BERT's"]
        print_table(header, _bert_rows(set_aside=set_aside))
    if "speed" in parts:
        header = ["posts", "summarize, CPU s", "as HTML, with the map", "places"]
        print_table(header, _speed_rows())


if __name__ == "__main__":
    main(sys.argv[1:] or ["speed"])
