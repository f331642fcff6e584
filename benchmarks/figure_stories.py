"""Invented events of a few posts each, made from plots and wordings, with the right figures.

The public events are large and few. These teach the model what a handful of posts can bear out.
"""

import math
import random
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import polars as pl

from benchmarks.figure_labels import LABELS, Case, Truth
from microsumm.types import POST_SCHEMA

_START = datetime(2026, 3, 10, tzinfo=UTC)
_TOWNS = ("Harbury", "Selm", "Valbrena", "Ostwick", "Kirdali", "Dunmarrow")
_HAZARDS = ("flood", "earthquake", "wildfire", "shooting", "bombing", "crash", "fire", "storm")
# {n} is the count, {town} and {hazard} the event's, {state} and {verb} the figure's.
_WORDINGS = {
    "plain": (
        "{n} {state} in {town} {hazard}",
        "{town} {hazard}: {n} people {state}",
        "So sad, {n} people {state} after the {hazard}",
        "The {hazard} leaves {n} {state} in {town}",
        "At least {n} {state} as {hazard} hits {town}",
        "Awful news from {town}, {n} people {state}",
        "{n} {state} so far in {town}",
        "Breaking: {n} reported {state} following {town} {hazard}",
        "Thinking of {town} tonight. {n} {state}.",
        "Local radio says {n} people are {state} in the {hazard}",
        "Latest on the {hazard}: {n} {state}",
        "I can't believe it, {n} {state} in the {town} {hazard}",
        "Crews work on in {town} with {n} {state}",
        "Morning bulletin: {hazard} leaves {n} people {state}",
        "What we know about the {town} {hazard}: {n} {state}",
        "Flags lowered as {town} counts {n} {state}",
    ),
    "official": (
        "Police confirm {n} {state} in {town} {hazard}",
        "Officials: {n} people {state} in the {hazard}",
        "Mayor of {town} says {n} are {state}",
        "{n} confirmed {state} after {town} {hazard}",
        "Number of {state} in {town} now stands at {n}",
        "Authorities report {n} {state} in {town}",
    ),
    "risen": (
        "{town} {hazard}: number of {state} rises to {n}",
        "The number of {state} has climbed to {n}, say police",
        "Number of {state} after the {hazard} reaches {n}",
        "Update from {town}: count of {state} jumps to {n}",
    ),
    "revised": (
        "Number of {state} in {town} revised down to {n} after double counting",
        "Officials say the number of {state} was lowered to {n}",
        "Correction from police: number of {state} in the {hazard} revised to {n}",
    ),
    "feared": (
        "{n} feared {state} in {town} {hazard}",
        "Up to {n} may be {state} after the {hazard}",
        "Hearing {n} {state} in {town}, unconfirmed",
        "Rumours of {n} {state} are going round {town}",
        "As many as {n} {state} in the {hazard}",
        "Red Cross fears {n} people are {state} in {town}",
        "{town} {hazard}: {n} believed {state}",
        "The number of {state} could reach {n}",
        "Possibly {n} {state} after the {hazard}, aid group says",
    ),
    "denied": (
        "Police deny that {n} people are {state} in {town}",
        "Reports of {n} {state} are false, mayor says",
        "There are not {n} {state} in the {hazard}",
    ),
    "aside": (
        "Sure, and {n} people {state} is a great success",
        "He left {n} people {state} and went golfing",
        "You want to talk about a {hazard}? Your guy had {n} {state}",
        "Never forget the {n} {state}. Vote them out",
        "Why does the media ignore {n} {state}",
        "This clown thinks {n} {state} is nothing",
        "He botched the last {hazard} with {n} people {state} and you trust him on {town}",
        "Remember he called a {hazard} with {n} {state} a success",
        "The president had {n} {state} on his watch. What a disgrace",
        "Good luck {town}, you saw how he handled a {hazard}: {n} {state}",
    ),
    "unexplained": (
        "Police confirm {n} {state} in {town}",
        "At least {n} people are {state} in {town} tonight",
        "Officials in {town}: {n} {state}",
    ),
    "review": (
        "Bought ten and {n} were {state}",
        "{n} {state} within a week",
        "Mine had {n} {state}",
    ),
    "bare": ("{n} {state}", "Terrible. {n} people {state}", "That makes {n} {state} now"),
    "older": (
        "The 1953 {hazard} left {n} people {state}",
        "Last year a {hazard} left {n} {state} here",
        "Ten years ago, {n} people were {state} in {town}",
    ),
    "elsewhere": (
        "Meanwhile {n} {state} in Lagos {hazard}",
        "Lagos {hazard}: {n} people {state}",
        "Nobody mentions the {n} {state} in Lagos",
        "Officials in Lagos confirm {n} {state}",
    ),
    "group": (
        "{n} workers {state} in {town} {hazard}",
        "Police confirm {n} workers {state}",
        "{town} {hazard} leaves {n} workers {state}",
        "Union says {n} workers are {state} after the {hazard}",
    ),
    "accounted": (
        "Police say everyone is now accounted for after the {hazard}",
        "Mayor of {town}: no one is missing",
        "Officials say all are accounted for in {town}",
    ),
    "found": (
        "Body of missing man found after {town} {hazard}",
        "Police recover the body of the missing woman in {town}",
        "Officials: man missing since the {hazard} has been found alive",
    ),
    "east": (
        "{town} {hazard}: {n} {state} in Eastwold",
        "Police confirm {n} people {state} in Eastwold by the {town} {hazard}",
        "{town} {hazard} leaves {n} {state} in Eastwold",
    ),
    "west": (
        "{n} {state} in Pellam after the {town} {hazard}",
        "Officials report {n} {state} in Pellam from the {town} {hazard}",
        "{town} {hazard} update: {n} people {state} in Pellam",
    ),
    "magnitude": (
        "Magnitude {n} earthquake hits {town}",
        "A {n} quake just shook {town}",
        "{town} earthquake measured {n} on the Richter scale",
        "M{n} earthquake near {town}",
        "Strong {n}-magnitude quake felt across {town}",
        "Buildings sway in {n} earthquake",
    ),
    "measure": (
        "{town} {hazard} update: {n} {state}",
        "Latest on the {hazard}, {n} {state}",
        "Officials: {n} {state} as the {hazard} nears {town}",
        "Evening bulletin from {town}: {n} {state}",
        "The {hazard} is still a threat, with {n} {state}",
    ),
    "new magnitude": (
        "{town} quake magnitude revised to {n}",
        "Agency says the earthquake's magnitude was downgraded to {n}",
    ),
}
# For each measure: its hazard, the words that follow its number, and its highest value.
_MEASURES = {
    "wind": ("storm", "mph winds", 160),
    "burned": ("wildfire", "acres burned", 20_000),
    "contained": ("wildfire", "percent contained", 100),
}
_CHATTER = (
    "Praying for everyone in {town} tonight",
    "The {hazard} has closed the bridge in {town}",
    "So sad to see the {hazard} in {town}",
    "Volunteers needed in {town} from 8am",
    "Stay away from the centre, {town} {hazard} response under way",
    "Is everyone safe after the {hazard}?",
)


@dataclass(frozen=True)
class Plot:
    steps: str
    """Each step is a wording, a value and how many posts: "plain:a*2-4". `+` mixes steps."""
    right: str | None
    """The value to show, if any."""
    needs_order: bool = False
    kinds: tuple[str, ...] = ("dead", "dead", "injured", "evacuated")
    other_topic: int | None = None
    """If no post names a hazard: how many are on something else."""
    places: tuple[tuple[str, str], ...] = ()
    """Those with a count of their own, and its value."""
    small: bool = False
    """It holds only among a handful of posts, where one voice is not a sample of many."""


_FALLING = ("missing", "stranded")
_ANY = ("dead", "dead", "injured", "missing")
# a < b < c are steps of a count, z is far above them and p is below a.
_PLOTS = {
    "two reports": Plot("plain:a*2-2", "a", kinds=_ANY),
    "some reports": Plot("plain:a*1-5+official:a*1-2", "a", kinds=_ANY),
    "one report": Plot("plain:a*1-1", None, kinds=_ANY),
    "one official report": Plot("official:a*1-1", None, kinds=_ANY),
    "one report that others copy": Plot("plain:a*1-1 copy:a*2-5", "a", small=True),
    "one viral post": Plot("plain:a*1-1 repost:a*5-20", None),
    "two that disagree": Plot("plain:a*1-1 plain:z*1-1", None, kinds=_ANY),
    "rising": Plot("plain:a*2-6 risen:b*2-3", "b"),
    "rising twice": Plot("plain:a*1-4 official:b*1-3 risen:c*1-2+plain:c*1-3", "c"),
    "rising plainly": Plot("plain:a*2-4 plain:b*3-5", "b"),
    "rising fast": Plot("official:a*2-3 risen:z*2-3+plain:z*1-4", "z"),
    "stale reposts": Plot("plain:a*2-4 risen:b*2-3 repost:a*5-15", "b"),
    "stale news reworded": Plot("plain:a*2-4 risen:b*2-3+official:b*0-2 plain:a*1-3", "b"),
    "revised down": Plot("plain:b*3-6 revised:a*2-3 repost:b*0-8", "a", kinds=_ANY),
    "rumour, then officials": Plot("plain:z*2-3+feared:z*1-3 official:a*3-5", "a"),
    "too high at first": Plot("plain:b*2-3 official:a*3-5+plain:a*1-3", "a", needs_order=True),
    "a slip": Plot("plain:a*2-3+official:a*1-2 plain:b*2-2 plain:a*2-4", "a", needs_order=True),
    "two against fifteen": Plot("plain:a*12-12+official:a*3-3 plain:z*2-2", "a", kinds=_ANY),
    "two far above several": Plot("plain:a*3-7+official:a*1-2 plain:z*2-2", "a"),
    "two far below several": Plot("plain:z*3-5+official:z*1-1 plain:a*2-2", "z"),
    "two among fifteen": Plot("plain:a*7-7 plain:b*2-2 plain:a*5-5+official:a*3-3", "a"),
    "two above fifteen": Plot("plain:a*12-16+official:a*3-6 plain:c*2-2", "a"),
    "two below fifteen": Plot("plain:b*12-12+official:b*3-3 plain:p*2-2", "b"),
    "one late leap": Plot("plain:a*3-6 risen:z*1-1", "a", small=True),
    "one late step": Plot("plain:a*3-6 plain:b*1-1", "a", kinds=_ANY, small=True),
    "one late rise": Plot("plain:a*3-6 risen:b*1-1", "a", small=True),
    "one late fall": Plot(
        "plain:c*2-4+official:c*1-2 plain:a*1-1", "c", kinds=_FALLING, small=True
    ),
    "viral hoax": Plot("plain:a*3-5 plain:z*1-1 repost:z*8-20", "a"),
    "a copied hoax": Plot("official:a*2-3+plain:a*1-2 plain:z*1-1 copy:z*3-8", "a"),
    "rumour denied": Plot("official:a*2-3 plain:z*2-7 denied:z*2-3", "a", kinds=_ANY),
    "only a denied rumour": Plot("plain:z*2-3 denied:z*2-3", None, kinds=_ANY),
    "denied once": Plot("plain:z*2-2 denied:z*1-1", None),
    "rumour ignored": Plot("official:a*2-2 plain:z*2-5 official:a*2-3", "a"),
    "fears": Plot("official:a*2-3 feared:z*2-4+plain:z*0-1", "a"),
    "a fear that one states": Plot("official:a*2-3 feared:z*3-4 plain:z*1-1", "a"),
    "a toll that fears have left behind": Plot("official:a*2-2 feared:z*7-9", None, True),
    "a rumour, then two officials": Plot("plain:z*2-2 official:a*2-2", "a"),
    "only fears": Plot("feared:z*3-4+plain:z*0-1", None),
    "fears come true": Plot("feared:b*2-3 risen:b*2-3+official:b*1-2", "b"),
    "asides": Plot("plain:a*2-5 aside:z*2-5", "a", kinds=("dead",)),
    "asides first": Plot("aside:z*2-5 plain:a*2-5", "a", kinds=("dead",)),
    "asides among a rise": Plot("plain:a*2-3+aside:z*1-3 risen:b*2-3+aside:z*1-3", "b"),
    "only asides": Plot("aside:z*2-5", None, kinds=("dead",)),
    "an older disaster": Plot("plain:a*2-4+older:z*2-3+aside:z*0-2", "a"),
    "news from elsewhere": Plot("plain:a*7-9 elsewhere:c*2-3", "a"),
    "an older toll, undated": Plot("plain:a*3-5 older:c*2-3+plain:c*2-2", "a"),
    "a fear, repeated as fact": Plot("official:a*2-4 feared:b*4-4+plain:b*2-2", "a"),
    "terse reports": Plot("plain:a*2-2+bare:a*0-3", "a"),
    "a group among them": Plot("plain:b*2-4 group:a*2-4", "b"),
    "two places and a total": Plot(
        "east:a*2-3 west:p*2-3 official:c*1-2+risen:c*1-2",
        "c",
        kinds=("dead", "injured"),
        places=(("Eastwold", "a"), ("Pellam", "p")),
    ),
    "a group, then fewer": Plot("group:c*4-4 plain:p*2-2", "c", small=True),
    "a correction by officials": Plot(
        "plain:c*3-5+official:c*1-2 official:a*2-3+denied:c*0-1 plain:c*0-1", "a", True
    ),
    "only a group": Plot("group:a*2-2", None),
    "a group is all": Plot("group:b*3-4+plain:p*0-2", "b"),
    "no hazard is named": Plot("unexplained:a*2-3", "a", other_topic=2),
    "a passing mention": Plot("unexplained:a*2-2", None, other_topic=100),
    "reviews": Plot("review:a*2-3", None, kinds=("dead", "missing"), other_topic=3),
    "falling": Plot("plain:c*2-5 official:a*1-2+plain:a*2-3", "a", True, _FALLING),
    "all are found": Plot("plain:a*2-8 accounted:none*2-3", "none", True, ("missing",)),
    "the one is found": Plot("plain:one*2-8 found:none*2-3", "none", True, ("missing",)),
    "growing": Plot("plain:a*2-5 risen:c*2-3", "c", kinds=_FALLING),
    "a measure": Plot("measure:a*2-4", "a", kinds=tuple(_MEASURES)),
    "a measure that grows": Plot("measure:a*1-3 measure:b*2-3", "b", True, tuple(_MEASURES)),
    "a magnitude": Plot("magnitude:a*2-6+magnitude:b*0-1", "a", kinds=("magnitude",)),
    "two reports of a magnitude": Plot("magnitude:a*2-2", "a", kinds=("magnitude",)),
    "one magnitude": Plot("magnitude:a*1-1", None, kinds=("magnitude",)),
    "a revised magnitude": Plot(
        "magnitude:b*2-4 new_magnitude:a*2-2+magnitude:a*0-2", "a", kinds=("magnitude",)
    ),
}


def stories(versions: int, seed: int = 0) -> Iterator[Case]:
    """So many versions of each plot, with and without times and other posts."""
    rng = random.Random(seed)
    for name, plot in _PLOTS.items():
        for version in range(versions):
            yield _story(name, plot, version, rng)
    for version in range(versions * len(_PLOTS) // 2):
        yield _story("a mixed plot", _mixed_plot(rng), version, rng)


def _mixed_plot(rng: random.Random) -> Plot:
    """A count that is told or rises, with any of the things that come before and after one."""
    *earlier, last = rng.choice(("a", "ab", "ab", "bc", "abc"))
    opening = ("", "", "plain:z*1-5", "feared:z*1-4", "aside:z*1-3", "plain:z*2-4+feared:z*1-2")
    steps = [rng.choice(opening)]
    steps += [f"{rng.choice(('plain', 'plain', 'official'))}:{step}*1-5" for step in earlier]
    manner = "risen" if earlier and rng.random() < 0.7 else "official"
    # It takes a little more to get past a rumour.
    more = 1 if steps[0].startswith("plain") and not earlier else 0
    steps += [f"{manner}:{last}*2-3+plain:{last}*{more}-{rng.choice((1, 1, 5))}"]
    endings = ["", "", "feared:z*1-3", "aside:z*1-3", "plain:z*1-1", "group:p*1-3", "older:z*1-2"]
    if manner == "risen":
        endings += [f"{stale}:{earlier[0]}*1-4" for stale in ("plain", "plain", "repost")]
    return Plot(" ".join([*steps, rng.choice(endings)]), last, needs_order=manner != "risen")


def _story(name: str, plot: Plot, version: int, rng: random.Random) -> Case:
    kind = rng.choice(plot.kinds)
    a = round(3 * 100 ** (rng.random() ** 2))
    b = math.ceil(a * rng.uniform(1.15, 2.5))
    values: dict[str, float] = {"p": a // 2 + 1, "a": a, "b": b, "c": round(b * 1.4)}
    values |= {"z": round(b * rng.choice((5, 8, 15, 40)), -1), "one": 1, "none": 0}
    hazard = "flood" if plot.places else rng.choice(_HAZARDS)
    if kind == "magnitude":
        hazard, values = "earthquake", {"a": 6.4, "b": rng.choice((6.6, 6.9, 7.2))}
    state = kind
    if kind in _MEASURES:
        hazard, state, most = _MEASURES[kind]
        values = {"a": most * rng.randint(2, 4) // 10, "b": most * rng.randint(5, 9) // 10}
    words = {"town": rng.choice(_TOWNS), "hazard": hazard, "state": state}
    texts = [form.format(**words) for form in rng.sample(_CHATTER, rng.choice((0, 3, 6)))]
    texts *= rng.choice((1, 1, 3) if plot.small else (1, 1, 3, 15, 70))
    if plot.other_topic:
        texts = ["The debate is on tonight, and the polls are close"] * plot.other_topic
    unused = {manner: rng.sample(forms, len(forms)) for manner, forms in _WORDINGS.items()}
    first: dict[str, str] = {}
    for step in plot.steps.split():
        mixed = []
        for part in step.split("+"):
            manner, letter, least, most = part.translate(str.maketrans(":*-", "   ")).split()
            manner = manner.replace("_", " ")
            for _ in range(rng.randint(int(least), int(most))):
                if manner == "repost":
                    mixed.append(f"RT @user{len(mixed)}: {first[letter]}")
                elif manner == "copy":
                    mixed.append(first[letter])
                else:
                    unused[manner] = forms = [*unused[manner][1:], unused[manner][0]]
                    mixed.append(forms[0].format(n=values[letter], **words))
                    first.setdefault(letter, mixed[-1])
        texts += rng.sample(mixed, len(mixed))
    timed = plot.needs_order or version % 2 == 0
    right = [("", plot.right), *plot.places] if plot.right else []
    truths = [Truth(kind, place, "", [[values[letter]] * 2], True) for place, letter in right]
    return Case(name, f"{name} {version}", posts_of(texts, timed=timed), truths)


def written_cases(group: str) -> Iterator[Case]:
    """Those of one file in labels/figure-cases."""
    text = (LABELS / "figure-cases" / f"{group}.toml").read_text("utf-8")
    for name, case in tomllib.loads(text).items():
        truths = [
            Truth(*_kind_and_place(label), "", [[value, value]], label in case["right"])
            for label, value in (case["right"] | case.get("also", {})).items()
        ]
        for timed in (True,) if case.get("needs_times") else (True, False):
            posts = posts_of(case["posts"].strip().split("\n"), timed=timed)
            yield Case(name, f"{name}, {'with' if timed else 'without'} times", posts, truths)


def _kind_and_place(label: str) -> tuple[str, str]:
    kind, _, place = label.partition(" in ")
    return kind, place


def posts_of(texts: list[str], *, timed: bool) -> pl.DataFrame:
    """Posts an hour apart, or without times."""
    rows = [
        {"index": index, "text": text, "time": _START + timedelta(hours=index) if timed else None}
        for index, text in enumerate(texts)
    ]
    return pl.DataFrame(rows, schema=POST_SCHEMA)
