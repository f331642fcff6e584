"""Which numbers are figures, and of what.

The forms are tried from left to right, and a token serves only once. So the labels lead in
"killed 4, injured 100", and follow in "4 killed, 100 injured".
"""

import re

import numpy as np
import polars as pl

from microsumm.figures.patterns import (
    ASIDE,
    CODES,
    COUNTED,
    FINISHED,
    ROUGHLY,
    UPPER_END,
    after,
    before,
    compiled,
    search,
)
from microsumm.figures.tokens import Tokens

REACH = 24
"""How many tokens on each side of a number bear on it."""

# The number that a form gives is its one capturing group.
_VALUE = "(<number>)"
_MOVES = "<rise revise fall exceed>"
_LINK = f"""(?: {_MOVES} <be>? (?:<from> <number>)? <to at : of>? | <be> <to at of :>?
  | (?:<from> <number>)? <to at : ->)"""
_COUNT_OF = "<count> <of the official be people homes disaster>* <outcome>"
_TOLL = f"(?: <toll bare_toll> | {_COUNT_OF} | <outcome> <people of>* <count>)"
_OBJECT = f"{UPPER_END} <about further of>* (?: <word>? <noun> | {FINISHED} | <verb> | <outcome>)"
# In "killed 4 injured 100" and "toll rises to 4 dead", a word for an outcome may follow.
_NOT_LABELLED = f"(?! <noun>? <outcome> (?! <: ->? {ROUGHLY} <number>))"
_INSERTED = """(?: <and ,> <homes customers>
  | <,>? <part> <number word unit noun and least>{1,8} <,>?
  | <in> <the>? <name common>{1,3} (?= <be>)
  | (?<= <people>) <be> <onward> <the of word hazard disaster>{1,4})?"""
_LABELS = """<outcome verb force toll bare_toll bodies lives implied magnitude category wind
  contained>"""
_FORMS = {
    # Death toll from the blast rises to 14.
    "toll": f"""{_TOLL} (?: (?:{ASIDE} | <number> <magnitude hazard>){{0,14}}? {_LINK}
        | <official of>*) {ROUGHLY} {_VALUE}
        (?! <percent homes label speed area bodies hazard magnitude>)""",
    # Injuries from the blast now at 183.
    "total": f"""<state participle> {ASIDE}{{0,6}}? (?: <be> <to at>
        | <rise fall revise>{{1,2}} <to at> | (?<= <state>) <be>)
        {ROUGHLY} {_VALUE} (?= <people>? (?:{FINISHED} | <outcome>))""",
    # Dead: 14, injured: 200.
    "listed": f"""<outcome> <people>? <:> {ROUGHLY} {_VALUE}
        (?= <about people>? (?: <stop , - onward> | <outcome> <:>))
        | <state> {_VALUE} (?= <,> <outcome> <number>)
        | (?<= <outcome> <number> <,>) <state> {_VALUE} (?= <stop>)""",
    # Kills at least 14.
    "verb": f"""<verb participle> <be count people>{{0,2}} {ROUGHLY} {_VALUE} (?= {_OBJECT})
        {_NOT_LABELLED}""",
    # Forces 75,000 from their homes.
    "forced": f"""<force be> {ROUGHLY} {_VALUE} <about>? <people>?
        (?: <from> <the name>* <homes> | <to> <participle>)""",
    # Claims 14 lives.
    "lives": f"<claim> {ROUGHLY} {_VALUE} <about>? <lives>",
    # Sube a 14 el número de muertos.
    "inverted": f"""<rise revise fall exceed be> <to of>? {ROUGHLY} {_VALUE} <people>?
        (?: <the> | <the>? <count> <of>) <people>? <outcome>""",
    # Magnitude 7.8; a 7.8 earthquake; a quake of 7.8.
    "magnitude": f"""<magnitude> <of be : revise to>{{0,3}} {_VALUE}
        | {_VALUE} (?: <of>? <magnitude> | (?= <common>? <hazard>))
        | (?<= <hazard>) <of word revise to>{{1,2}} {_VALUE} (?= <magnitude stop , in rise>)""",
    "category": f"<category> {_VALUE}",
    # Winds of 130 mph; 130 mph winds.
    "wind": f"""<wind> <^stop , number lesser>{{0,5}} {_VALUE} <about>? <speed>
        | {_VALUE} <about>? <speed> <common>{{0,2}} <wind>""",
    "burned": f"{_VALUE} {UPPER_END} <about of>? <area>",
    "contained": f"""{_VALUE} <percent> <contained>
        | <contained> <^stop , number>{{0,4}} {_VALUE} <percent>""",
    # 14 people are confirmed dead.
    "state": f"""{_VALUE} {COUNTED} {_INSERTED} (?:<be official guess severe which> <to>?){{0,5}}
        <outcome bodies> (?! {ROUGHLY} <number> <noun> (?! <be>* <outcome>))""",
    # 12 died, not 60.
    "corrected": f"(?<= <outcome number>) <, -> <negation> {_VALUE} (?= <stop , - then>)",
    # Nobody is missing.
    "implied": "(<implied>)",
}
MEASURES = ("magnitude", "category", "wind", "burned", "contained")
# Places are numbered with small numbers.
_SMALL, _SMALL_AFTER_NAME = 100, 1000
_WIDEST_RANGE = 100
# What the scales allow; for wind, from a gale in knots to the strongest storms in km/h.
_RANGES = {"magnitude": (1, 9.9), "category": (1, 5), "wind": (30, 400), "contained": (0, 100)}


_GRAMMAR = "|".join(_FORMS.values())
_FORM_OF_GROUP = [name for name, form in _FORMS.items() for _ in range(form.count("(<"))]


def read_figures(tokens: Tokens) -> pl.DataFrame:
    """The token of each number that is a figure, with its `form`, `label` and `unit`, and the
    letters of its post `before` and `after` it."""
    text, end = tokens.letters, chr(CODES["end"])
    labelling, units = compiled(_LABELS), compiled("<speed area>")
    # Only sentences with a number are searched, each with the token that ends it.
    sentences = tokens.have(".", "?", "end").cumsum()
    numbered = np.bincount(sentences, tokens.have("number", "year", "implied"))[sentences] > 0
    label: re.Match[str] | None = None
    rows, last_end = [], 0
    for match in search(_GRAMMAR, text, numbered | np.roll(numbered, 1)):
        group = match.lastindex or 0
        at = match.start(group)
        # A correction has the label of what it follows.
        carried = label if match.start() == last_end else None
        label, last_end = labelling.search(text, *match.span()) or carried, match.end()
        unit = units.search(text, at, last_end)
        rows.append(
            (
                _FORM_OF_GROUP[group - 1],
                end + text[max(at - REACH, 0) : at].rpartition(end)[2],
                text[at + 1 : at + REACH + 1].partition(end)[0] + end,
                at,
                label.start() if label else -1,
                unit.start() if unit else -1,
            )
        )
    schema = dict.fromkeys(("form", "before", "after"), pl.String)
    found = pl.DataFrame(
        rows, schema | dict.fromkeys(("at", "label", "unit"), pl.Int64), orient="row"
    )
    # Position -1 is an `end`, which has no meaning.
    at, labels, unit = (
        found[name].to_numpy() % len(text or end) for name in ("at", "label", "unit")
    )
    return (
        tokens.at(at)
        .with_columns(found.select("form", "before", "after"))
        .with_columns(
            label=pl.when(pl.col("form").is_in(MEASURES))
            .then("form")
            .otherwise(tokens.at(labels)["meaning"]),
            unit=tokens.at(unit)["meaning"],
            upper_end=tokens.at(at + 2)["value"],
        )
        .filter(_is_figure())
        .drop("spelling", "word", "code", "meaning", "upper_end")
    )


def _is_figure() -> pl.Expr:
    label, form, value = pl.col("label"), pl.col("form"), pl.col("value")
    # In "10-12 thousand" the scale belongs to both ends, and "555-0142" is no range.
    broken_range = (
        after("<range> <^number>")
        | (after("<range to or> <number>") & (pl.col("upper_end") > value * _WIDEST_RANGE))
        | (after("<range> <number>") & (pl.col("upper_end") < value))
        | before("<range>")
    )
    year = (pl.col("code") == CODES["year"]) & ~(
        before("<least about rise exceed verb , :> <to>?") | after("<about noun area>")
    )
    plausible = pl.coalesce(
        *(pl.when(label == kind).then(value.is_between(*ends)) for kind, ends in _RANGES.items()),
        (value > 0) | (form == "implied"),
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
    return (
        label.is_not_null()
        & plausible
        & whole
        & ~broken_range
        & ~year
        & (label.is_in(MEASURES) | _is_count())
    )


def _is_count() -> pl.Expr:
    label, form, value = pl.col("label"), pl.col("form"), pl.col("value")
    of_homes = after(f"{UPPER_END} <about further of>* <word>? <homes customers>") | before(
        f"<count> <of> <homes> .* | <homes> <participle> {ROUGHLY}"
    )
    right_noun = (label == "without power") | (of_homes == (label == "homes destroyed"))
    # "The toll rises as floods hit 3 states."
    other_things = (form == "toll") & after("<word group>") & ~before(f"{_MOVES} <to at> {ROUGHLY}")
    bare = (form == "state") & ~after(f"{UPPER_END} <about further>* <word>? <noun>")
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
    faults = other_things | pronoun | names_a_place | two_outcomes
    return right_noun & ~faults & ~after("<about>? <state> <unit> (?:<^unit>)")
