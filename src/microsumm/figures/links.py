"""How likely a number is to be the count so far of what a word near it names.

The grammar knows the usual forms. A small network, which `python -m benchmarks.figures fit`
writes, has learned the others from the roles and words around the two.
"""

from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from microsumm.figures.cues import nearest_cues
from microsumm.figures.grammar import matches, surroundings
from microsumm.figures.manner import is_asserted, manners
from microsumm.figures.patterns import CODES, after, before
from microsumm.figures.tokens import Tokens
from microsumm.figures.validity import is_figure, is_possible
from microsumm.network import Network
from microsumm.types import Ints

MODEL_FILE = Path(__file__).parents[1] / "data" / "figures-links.parquet"
LINKED = "linked"
"""The `form` of a figure that the grammar did not find."""
_ROLES = pl.Series(list(CODES), dtype=pl.Enum(list(CODES)))
_BETWEEN = {
    "stops": (".", "?"),
    "pauses": (",", ":", "-"),
    "clauses": ("then", "after", "part", "which"),
    "numbers": ("number", "year"),
    "labels": ("state", "participle", "verb", "toll", "bodies"),
    "nouns": ("people", "group", "person", "homes", "customers", "unit"),
    "words": ("word",),
    "moves": ("rise", "fall", "revise", "exceed", "nears"),
    "negations": ("negation",),
}
_FARTHEST = 12  # Tokens.


def possible_figures(tokens: Tokens) -> pl.DataFrame:
    """Those of the grammar, and each other number with each label that it may have; with their
    `manners` and the position of their `cue`."""
    read = matches(tokens)
    numbers = np.flatnonzero(tokens.have("number", "year"))
    pairs = nearest_cues(tokens, numbers)
    # A number that the grammar knows to be no figure is not left to the network.
    unread = pairs.filter(~pl.col("position").is_in(read["position"].implode()))
    at = unread["position"].to_numpy()
    linked = surroundings(tokens, at).with_columns(
        unread.select("label", "cue"),
        form=pl.lit(LINKED),
        unit=pl.when(pl.Series(tokens.have("speed", "area")[at + 1])).then("following"),
    )
    # Beside another it may be the end of a range, and in another script a piece of a number.
    piece = before("<number> <and to or>?") | after("<and>? <number>")
    piece |= ~pl.col("spelling").str.contains("^[ -~]")
    read = read.filter(is_figure()).join(pairs, ["position", "label"], "left")
    return (
        pl.concat([read, linked.filter(is_possible(), ~piece).select(read.columns)])
        .drop("spelling", "word", "code", "meaning", "following", "upper_end")
        .sort("position", "label")
        .filter(is_asserted())
        .with_columns(pl.col("cue").fill_null(pl.col("position")), **manners())
    )


def features_of(figures: pl.DataFrame, tokens: Tokens) -> pl.DataFrame:
    at, cue = figures["position"].to_numpy(), figures["cue"].to_numpy()
    last = len(tokens.codes) - 1

    def within(origin: Ints, offset: int) -> Ints:
        """Beyond the post stands its `end`."""
        places = (origin + offset).clip(-1, last) % (last + 1)
        return np.where(tokens.rows[places] == tokens.rows[origin], places, last)

    def roles(origin: Ints, offset: int) -> pl.Series:
        return _ROLES.gather(tokens.codes[within(origin, offset)] - min(CODES.values()))

    def between(*names: str) -> Ints:
        places = np.flatnonzero(tokens.have(*names))
        start, end = np.minimum(at, cue) + 1, np.maximum(at, cue)
        return (np.searchsorted(places, end) - np.searchsorted(places, start)).clip(0, 2)

    label, by_grammar = pl.col("label"), pl.col("form") != LINKED
    distance = pl.col("cue") - pl.col("position")
    side = pl.when(distance > 0).then(pl.lit(" after")).otherwise(pl.lit(" before"))
    around = {
        **{f"word {n}": tokens.words(within(at, n)) for n in (-3, -2, -1, 1, 2, 3)},
        **{f"role {n}": roles(at, n) for n in range(-5, 6)},
        **{f"cue word {n}": tokens.words(within(cue, n)) for n in (-1, 0, 1)},
        **{f"cue role {n}": roles(cue, n) for n in (-3, -2, -1, 1, 2, 3)},
        **{f"{name} between": pl.Series(between(*names)) for name, names in _BETWEEN.items()},
    }
    return figures.select(
        *("form", "stance", "official", "rising", "rough", "partial", "at_one_site", "opinion"),
        label,
        **around,
        cue=pl.lit(roles(cue, 0).cast(pl.String)) + side,
        distance=distance.clip(-_FARTHEST, _FARTHEST).cast(pl.String),
        counted=label + " " + roles(at, 1).cast(pl.String),
        size=label + " " + (pl.col("value") + 1).log10().floor().cast(pl.String),
        cue_is_taken=by_grammar.sum().over("cue", "label") > by_grammar,
        label_is_taken=by_grammar.sum().over("row", "label") > by_grammar,
        nearest_cue=distance.abs() == distance.abs().min().over("position"),
        nearest_number=distance.abs() == distance.abs().min().over("cue"),
    )


def with_certainty(tokens: Tokens) -> pl.DataFrame:
    """The `possible_figures`, each with its `certainty`. A number keeps its likeliest label."""
    figures = possible_figures(tokens)
    certainty = shipped_network().probabilities(features_of(figures, tokens))
    # Rounded, since the last digits depend on how many rows are multiplied at once.
    return figures.with_columns(certainty=certainty.round(3)).filter(
        pl.col("certainty").rank("ordinal", descending=True).over("position") == 1
    )


@cache
def shipped_network() -> Network:
    return Network(pl.read_parquet(MODEL_FILE))
