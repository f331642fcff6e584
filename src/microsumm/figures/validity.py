"""Which matches of the grammar are figures, by their values and the words around them."""

from functools import cache

import polars as pl

from microsumm.figures.numbers import LARGEST
from microsumm.figures.patterns import (
    AGE,
    CODES,
    COUNTED,
    DESCRIBED,
    DIES,
    FINISHED,
    MOVES,
    ROUGHLY,
    UPPER_END,
    after,
    anywhere,
    before,
)

MEASURES = ("magnitude", "category", "wind", "burned", "contained")
# Places are numbered with small numbers.
_SMALL, _SMALL_AFTER_NAME = 100, 1000
_WIDEST_RANGE = 100
# "Two gunmen dead" has the roles of "two flood deaths".
_OF_ATTACKERS = pl.col("following").is_in(["shooting", "bombing"]).fill_null(False)
# Of these, the people of one country or town are as good as all: "3 million Texans without power".
_IN_MASSES = ("evacuated", "displaced", "sheltered", "affected", "without power")
# What the scales allow; for wind, from a gale in knots to the strongest storms in km/h.
_RANGES = {"magnitude": (1, 9.9), "category": (1, 5), "wind": (30, 400), "contained": (0, 100)}
# "Two power outages" are times, not customers.
_RANGES["without power"] = (10, LARGEST)


@cache
def is_figure() -> pl.Expr:
    """Of a match of the grammar."""
    label, form = pl.col("label"), pl.col("form")
    year = (pl.col("code") == CODES["year"]) & ~(
        before("<least about rise exceed verb , :> <to>?") | after("<about noun area>")
    )
    return (
        is_possible()
        & ~year
        & pl.when(form == "ordinal")
        .then(_is_nth_death())
        .when(form == "single")
        .then(_is_single_death())
        .when(form == "found")
        .then(_is_search_over())
        .when(form == "none")
        .then(_is_none())
        .when(label.is_in(MEASURES))
        .then(~form.is_in(["placed", "summed"]))
        .otherwise(_is_count())
    )


@cache
def is_possible() -> pl.Expr:
    """Whether a figure of its kind can have that value, written in that way."""
    label, form, value = pl.col("label"), pl.col("form"), pl.col("value")
    # In "10-12 thousand" the scale belongs to both ends, and "555-0142" is no range.
    broken_range = (
        after("<range> <^number>")
        | (after("<range to or> <number>") & (pl.col("upper_end") > value * _WIDEST_RANGE))
        | (after("<range> <number>") & (pl.col("upper_end") < value))
        | before("<range>")
    )
    plausible = pl.coalesce(
        *(pl.when(label == kind).then(value.is_between(*ends)) for kind, ends in _RANGES.items()),
        (value > 0) | form.is_in(["found", "none"]),
    )
    whole = (
        pl.when(label == "magnitude")
        .then(
            pl.col("spelling").str.contains("^[0-9][.,][0-9]$")
            | before("<magnitude>")
            | after("<magnitude>")
        )
        .otherwise(value == value.floor())
    )
    has_unit = pl.col("unit").is_not_null() == label.is_in(["wind", "burned"])
    plausible |= form == "implied"
    return label.is_not_null() & plausible & whole & has_unit & ~broken_range


def _is_nth_death() -> pl.Expr:
    """Not so "fourth victim named", who may be any of forty, or "the first people killed"."""
    dies = after(f"{DESCRIBED} <state bodies> (?:{FINISHED} | <attribute>)") & ~_OF_ATTACKERS
    dies |= after(f"(?:{DESCRIBED} <person> | <people>) {DIES}")
    taken = before("<claim bodies> <of>? <the a name>?")
    several = (pl.col("value") == 1) & after("<people>")
    # "On the 4th, deaths rose."
    date = before("<label guess> | <in at> <the>?")
    return (pl.col("label") == "dead") & (dies | taken) & ~several & ~date


def _is_single_death() -> pl.Expr:
    """Not so "a man and a woman died", "the man who died" or "man killed his neighbour"."""
    described = "<a>? <word official>{0,2}"
    opens = before(f"<stop :> <word>? <,> {described}")
    joined = before(f"<and , of number further the noun negation> {described}") & ~opens
    joined |= after("<,>? <and> <a the>? <word>? <noun word number>")
    ends = after(f"{AGE} <be official>* (?:<state> | <participle>? {FINISHED})")
    ends |= before("<verb participle> <a>? <attribute>?") & after("<outcome verb name>")
    return (pl.col("label") == "dead") & ends & ~joined & anywhere("<hazard disaster>")


def _is_none() -> pl.Expr:
    """Of the missing or the dead. Not so "no further deaths", or "she is not missing"."""
    label, code = pl.col("label"), pl.col("code")
    of_somebody = (code == CODES["negation"]) & before("<^there stop , :> <be> | <number> <noun>?")
    no_deaths = (label == "dead") & (code != CODES["all"]) & ~after("<further>")
    return ((label == "missing") | no_deaths) & ~of_somebody


def _is_search_over() -> pl.Expr:
    """The missing person is found, and is not just one of the missing."""
    only_one = after(f"{DESCRIBED} <person>") & ~before(
        "<number further ordinal> | <number> <of> <the>?"
    )
    return (pl.col("label") == "missing") & (only_one | before("<last>"))


def _counts_the_right_thing() -> pl.Expr:
    label, stated = pl.col("label"), pl.col("form") == "state"
    of_homes = after(f"{UPPER_END} <about further of>* <word>? <homes>")
    of_homes &= pl.col("form") != "listed"
    of_homes |= before(f"<count> <of> <homes> .* | <homes> <participle> <: ->? {ROUGHLY}")
    return (
        pl.when(label == "without power")
        .then(True)
        .when(after(f"{UPPER_END} <about further of>* <word>? <customers>"))
        .then(False)
        .when(stated & after("<hazard> <state>"))
        .then((label == "dead") & ~_OF_ATTACKERS)
        .when(stated & after("<name> <be>* <outcome>"))
        .then(label.is_in(_IN_MASSES) & (pl.col("value") >= _SMALL_AFTER_NAME))
        .otherwise(of_homes == (label == "homes destroyed"))
    )


def _is_count() -> pl.Expr:
    label, form, value = pl.col("label"), pl.col("form"), pl.col("value")
    # "The toll rises as floods hit 3 states."
    its_own_verb = "<toll bare_toll> <^stop then which , : - rise>* <rise exceed be at> <the>?"
    linked = before(f"(?:{MOVES} <to at> | {its_own_verb}) {ROUGHLY}")
    other_things = (form == "toll") & after("<word group>") & ~linked
    bare = (form == "state") & ~after(f"{UPPER_END} <about further>* <word hazard>{{0,2}} <noun>")
    # "No one died", "a loved one is missing".
    pronoun = (
        bare
        & (value == 1)
        & before("<word the further onward then of negation>")
        & (~before("<name>"))
    )
    # In "Pavilion 3 evacuated" a place is evacuated. A place is not killed or injured.
    numbered = (value < _SMALL) & before("<word>")
    numbered |= (value < _SMALL_AFTER_NAME) & before("<name common site>")
    names_a_place = bare & numbered & ~label.is_in(["dead", "injured", "missing"])
    # "90 dead or missing", "500 stranded people rescued".
    two_outcomes = after(
        f"{COUNTED} <be>* <outcome> (?:<or and> <outcome> <^number least about>"
        "| <people group> <be>* <outcome> | <or> <word>)"
    )
    # "One in 10 killed."
    ratio = ((value == 1) & after("<in> <number>")) | (before("<number> <in>") & (value < _SMALL))
    faults = other_things | pronoun | names_a_place | two_outcomes | ratio
    return _counts_the_right_thing() & ~faults & ~after("<about>? <state> <unit> (?:<^unit>)")
