"""The hazards, names and years that posts mention, and which of them a figure belongs to."""

import numpy as np
import polars as pl

from microsumm.figures.patterns import search
from microsumm.figures.tokens import Tokens
from microsumm.text.clean import UNSPACED
from microsumm.types import Ints, Mask

# Names are compared by their first letters, so that Philippine and Philippines are one.
STEM = 5
_MOST_STEMS = 40  # More than a sentence has.
_NAME = "(<name>{1,3})"
# Capitals alone make no name: it must stand where a place or a culprit does.
_POSITIONS = (
    ("storm", "<storm> (<name>)"),
    ("places", "<in> <the common>? (<name>{1,3}) (?:<,> <name>{1,3})* <,>? <and> <name>{1,3}"),
    ("place", f"<in at> <the>? <word>?? {_NAME}"),
    ("place", f"(?<= <hazard>) (?:<rise word of> <the common>?)?? {_NAME}"),
    (
        "place",
        f"{_NAME} (?= <common site>? <hazard disaster toll bare_toll count official there :>)",
    ),
    ("place", "(?<= <, :> <number>) (<name>{1,2}) (?= <stop , and> | $)"),
    ("place", "(?<= <, : .>) (<name>{1,2}) (?= <number> (?: <stop , and> | $))"),
    ("culprit", f"{_NAME} (?= <,>? <which>? <be>* <verb participle claim>)"),
    ("culprit", f"<from> {_NAME} (?! <name>* <common site>? <hazard>)"),
)
# "12 dead in Malawi" is surer than "Malawi flood kills 12", and that than a later phrase.
_SEARCHES = [
    ("phrase", "forward"),
    ("clause", "backward"),
    ("clause", "forward"),
    ("row", "backward"),
    ("row", "forward"),
]


def hazards_in(tokens: Tokens) -> pl.DataFrame:
    return tokens.of("hazard", "storm").rename({"meaning": "hazard"})


def names_in(tokens: Tokens, within: Mask) -> pl.DataFrame:
    """Each `name` that stands as that of a place, a storm or a culprit, with that `role`."""
    # Each has a name within a few tokens, and testing that first lets the search pass over most.
    positions = "|".join(position for _, position in _POSITIONS)
    pattern = f"(?= <^name>{{0,3}}+ <name>) (?: {positions})"
    spans = [
        (*match.span(match.lastindex), _POSITIONS[match.lastindex - 1][0])
        for match in search(pattern, tokens.letters, within)
        if match.lastindex
    ]
    # Chinese and Japanese have no names but the places of their word lists.
    if not {"zh", "ja"}.isdisjoint(tokens.languages):
        names = np.flatnonzero(tokens.have("name") & within)
        at = names[tokens.spellings(names).str.contains(f"^[{UNSPACED}]").to_numpy()]
        listed = set(at.tolist())
        others = [span for span in spans if span[0] not in listed]
        spans = sorted([*others, *((n, n + 1, "place") for n in listed)])
    found = pl.DataFrame(
        spans, {"start": pl.Int64, "end": pl.Int64, "role": pl.String}, orient="row"
    )
    start, end = found["start"].to_numpy(), found["end"].to_numpy()
    words = [
        pl.when(pl.Series(start + n < end)).then(tokens.spellings(start + n)) for n in range(3)
    ]
    name = pl.concat_str(words, separator=" ", ignore_nulls=True)
    return tokens.at(start).with_columns(found["role"], name=name)


def with_context(figures: pl.DataFrame, tokens: Tokens) -> pl.DataFrame:
    """Adds the `hazard`, `place`, `culprit` and `year` of each figure, and its clause's `stems`."""
    clauses, role = figures["clause"].to_numpy(), pl.col("role")
    counting = np.isin(tokens.clauses, clauses)
    names = names_in(tokens, counting)
    culprits = names.filter(role.is_in(["storm", "culprit"]))
    # In "318 dead, 180 in Puebla" the place belongs to the bare number.
    counted = set(figures["position"])
    strays = search("<number> <noun>? <in> <the common>?", tokens.letters, counting)
    taken = [match.end() for match in strays if match.start() not in counted]
    places = names.filter(role.is_in(["place", "places"]), ~pl.col("position").is_in(taken))
    # A count for several places is not that of any one.
    places = places.with_columns(name=pl.when(role == "place").then("name").otherwise(pl.lit("")))
    # "The worst since 1953" does not date a count.
    dating = tokens.have("year") & ~np.roll(tokens.have("since"), 1)
    dating[figures["position"].to_numpy()] = False
    # In "toll rises to 29: 15 in Arkansas" the place is the second count's.
    following = pl.col("position").shift(-1, fill_value=len(dating)).over("row", "label")
    next_count = figures.select(following).to_series().to_numpy()
    return figures.with_columns(
        hazard=_nearest(figures, hazards_in(tokens), "hazard", "row"),
        # Of two counts of the dead, each has only the place in its own phrase.
        place=pl.when("alone")
        .then(_nearest(figures, places, "name", "clause"))
        .otherwise(_nearest(figures, places, "name", "phrase", next_count))
        .replace("", None),
        culprit=_nearest(figures, culprits, "name", "clause"),
        year=_nearest(figures, tokens.at(np.flatnonzero(dating)), "value", "clause"),
    ).join(_stems(tokens, clauses), on="clause", how="left", maintain_order="left")


def _stems(tokens: Tokens, clauses: Ints) -> pl.DataFrame:
    """The `stems` of the names in some clauses, each with any "after" clause behind it."""
    causes = np.intersect1d(tokens.clauses[tokens.have("after")], clauses + 1)
    wanted = tokens.have("name", "word") & np.isin(tokens.clauses, np.append(clauses, causes))
    words = tokens.at(np.flatnonzero(wanted)).select("clause", pl.col("word").str.split(" "))
    words = words.explode("word")
    carried = words.filter(pl.col("clause").is_in(causes)).with_columns(pl.col("clause") - 1)
    stems = pl.col("word").str.head(STEM)
    by_clause = pl.concat([words, carried]).with_columns(stems).group_by("clause").agg("word")
    return by_clause.select("clause", stems=pl.col("word").list.head(_MOST_STEMS).list.join(" "))


def _nearest(
    figures: pl.DataFrame, mentions: pl.DataFrame, column: str, reach: str, ends: Ints | None = None
) -> pl.Series:
    """The mention that is first in the order of `_SEARCHES`, within a phrase, clause or row, and
    before each figure's position in `ends`."""
    searches = _SEARCHES[: _SEARCHES.index((reach, "forward")) + 1]
    searches = [*searches, (reach, "backward")]
    at, found = figures["position"].to_numpy(), np.full(len(figures), -1)
    positions = mentions["position"].to_numpy()
    following = np.searchsorted(positions, at)
    limit = len(positions) if ends is None else np.searchsorted(positions, ends)
    for scope, side in reversed(searches):
        candidates = following - (side == "backward")
        scopes = np.append(mentions[scope].to_numpy().astype(np.int64), -1)
        within = (scopes[candidates] == figures[scope].to_numpy()) & (candidates < limit)
        found = np.where(within, candidates, found)
    return mentions[column].extend_constant(None, 1).gather(found)
