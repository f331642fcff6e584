"""Which numbers are figures, and of what.

The forms are tried from left to right, and a token serves only once. So the labels lead in
"killed 4, injured 100", and follow in "4 killed, 100 injured".
"""

import re

import numpy as np
import polars as pl

from microsumm.figures.numbers import LARGEST
from microsumm.figures.patterns import (
    ASIDE,
    CODES,
    COUNTED,
    FINISHED,
    ROUGHLY,
    UPPER_END,
    after,
    anywhere,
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
_LINK = f"""(?: {_MOVES} <be>? (?:<from onward> <number>)? <to at : of the>? | <be> <to at of :>?
  | (?:<from> <number>)? <to at : ->)"""
_COUNT_OF = "<count> <of the official be people homes disaster>* <outcome>"
_TOLL = f"(?: <toll bare_toll> | {_COUNT_OF} | <outcome> <people of>* <count>)"
_OBJECT = f"{UPPER_END} <about further of>* (?: <word>? <noun> | {FINISHED} | <verb outcome>)"
# In "killed 4 injured 100" and "toll rises to 4 dead", a word for an outcome may follow.
_NOT_LABELLED = f"(?! <noun>? <outcome> (?! <: ->? {ROUGHLY} <number>))"
_INSERTED = """(?: <and ,> <homes customers>
  | (?:<,> <about least>? <number word>?)? <part> <number word unit noun and least>{1,8} <,>?
  | <in> <the>? <name common>{1,3} (?= <be>)
  | (?<= <people>) <be> <onward> <the of word hazard disaster>{1,4})?"""
_LABELS = """<outcome verb force toll bare_toll bodies lives implied magnitude category wind
  contained victim>"""
_LINKING = "(?:<be official guess severe which> <to>?){0,5}"
# "A third person, a man of 70, has died."
_DIES = f"(?:<,> <^stop , outcome verb>{{1,6}} <,>)? {_LINKING} <to>? <outcome>"
_AGE = "(?:<,> <number> <,>)?"
_DESCRIBED = "<name common attribute hazard official>{0,3}"
_FORMS = {
    # Death toll from the blast rises to 14.
    "toll": f"""{_TOLL} (?: (?:{ASIDE} | <number> <magnitude hazard>){{0,14}}? {_LINK}
        | <^stop number outcome verb then which rise and , : ->* (?= <about>)
        | <official of>*) {ROUGHLY} {_VALUE}
        (?! <percent homes label speed area bodies hazard magnitude>)
        (?: <people>? <be>* <outcome> (?! <: ->? {ROUGHLY} <number> | <state>))?""",
    # Injuries from the blast now at 183.
    "total": f"""<state participle> {ASIDE}{{0,6}}? (?: <be> <to at>
        | <rise fall revise>{{1,2}} <to at> | (?<= <, and> <state>) <at>
        | (?<= <state>) <be rise exceed>{{1,2}})
        {ROUGHLY} {_VALUE} (?= <people>? (?:{FINISHED} | <outcome>))""",
    # Dead: 14, injured: 200.
    "listed": f"""<outcome> <people>? <: -> {ROUGHLY} {_VALUE}
        (?= <about people>? (?: <stop , - onward> | <outcome> <:>))
        | <state> {_VALUE} (?= <,> <outcome> <number>)
        | (?<! <^stop :>) <state> {_VALUE} (?= <outcome> <number>)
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
        (?: <the> | <the>? <count> <of>) <people>? <outcome>
        | (?<! <^stop :>) {_VALUE} <be>? <the> <state>""",
    # Magnitude 7.8; a 7.8 earthquake; a quake of 7.8.
    "magnitude": f"""<magnitude> <of be : revise to>{{0,3}} (?:<from> <number> <to>)? {_VALUE}
        | {_VALUE} (?: <of>? <magnitude> (?! <number> <hazard>)
            | (?= <common>? <hazard> (?! <attribute>? <state>)))
        | (?<= <hazard>) <of word revise to>{{1,2}} {_VALUE} (?= <magnitude stop , in rise>)""",
    "category": f"<category> {_VALUE}",
    # Winds of 130 mph; 130 mph winds.
    "wind": f"""<wind> <^stop , number lesser>{{0,5}} {_VALUE} <about>? <speed>
        | {_VALUE} <about>? <speed> <common>{{0,2}} <wind>""",
    "burned": f"{_VALUE} {UPPER_END} <about of>? <area>",
    "contained": f"""{_VALUE} <percent> <contained>
        | <contained> <^stop , number>{{0,4}} {_VALUE} <percent>""",
    # 14 people are confirmed dead.
    "state": f"""{_VALUE} (?: {COUNTED} {_INSERTED} {_LINKING} <outcome bodies>
        | <hazard> <state> | <name> <be>* <outcome>)
        (?! {ROUGHLY} <number> <noun> (?! <be>* <outcome>))""",
    # 417 dead in Mozambique, 259 in Zimbabwe.
    "placed": f"""(?<= <, : - and part>) {ROUGHLY} {_VALUE} <people>?
        (?= <in> <the>? <common>? <name>{{1,3}} <common>? <stop , - and then onward part>)""",
    # A fourth victim has died; second death confirmed.
    "ordinal": f"""(<ordinal>) {_DESCRIBED} (?: <state bodies lives>
        | <person people> {_DIES} | <victim>)""",
    # A woman has died; storm kills teenager.
    "single": f"""(<person>) {_AGE} <be official>* <outcome> (?! {ROUGHLY} <number>)
        | <verb participle> <a>? <attribute>? (<person>)""",
    # Body of missing hiker found.
    "found": f"""(<state>) {_DESCRIBED} <person people> <be>* <found>
        | <bodies> <be>? <of> <the>? <last>? (<state>) {_DESCRIBED} <person people>""",
    # 12 died, not 60.
    "corrected": f"(?<= <outcome number>) <, -> <negation> {_VALUE} (?= <stop , - then>)",
    # Nobody is missing.
    "implied": "(<implied>)",
}
MEASURES = ("magnitude", "category", "wind", "burned", "contained")
# Places are numbered with small numbers.
_SMALL, _SMALL_AFTER_NAME = 100, 1000
_WIDEST_RANGE = 100
# "Two gunmen dead" has the roles of "two flood deaths".
_OF_ATTACKERS = pl.col("following").is_in(["shooting", "bombing"]).fill_null(False)
# The values of forms that have no number.
_UNWRITTEN = {"single": 1.0, "found": 0.0}
# Of these, the people of one country or town are as good as all: "3 million Texans without power".
_IN_MASSES = ("evacuated", "displaced", "sheltered", "affected", "without power")
# What the scales allow; for wind, from a gale in knots to the strongest storms in km/h.
_RANGES = {"magnitude": (1, 9.9), "category": (1, 5), "wind": (30, 400), "contained": (0, 100)}
# "Two power outages" are times, not customers.
_RANGES["without power"] = (10, LARGEST)


# The first test lets the search pass over most tokens.
_OPENINGS = """<number ordinal person implied outcome verb force claim toll bare_toll count bodies
  magnitude category wind contained be rise revise fall exceed of to , - negation
  least about guess further official between only>"""
_GRAMMAR = f"(?= {_OPENINGS} | (?<= <hazard>)) (?: {'|'.join(_FORMS.values())})"
# What may stand between a count and the next one of its list.
_BETWEEN_PLACES = "<in the word hazard , : - and part noun be>{1,10}"
_FORM_OF_GROUP = [name for name, form in _FORMS.items() for _ in range(form.count("(<"))]


def read_figures(tokens: Tokens) -> pl.DataFrame:
    """The token of each number that is a figure, with its `form`, `label` and `unit`, and the
    letters of its post `before` and `after` it."""
    text, end = tokens.letters, chr(CODES["end"])
    labelling, units = compiled(_LABELS), compiled("<speed area>")
    listing = compiled(_BETWEEN_PLACES)
    # Only sentences with a number are searched, each with the token that ends it.
    sentences = tokens.have(".", "?", "end").cumsum()
    numbers = tokens.have("number", "year", "implied", "ordinal", "person", "last")
    numbered = np.bincount(sentences, numbers)[sentences] > 0
    label: re.Match[str] | None = None
    rows, last_end = [], 0
    for match in search(_GRAMMAR, text, numbered | np.roll(numbered, 1)):
        group = match.lastindex or 0
        at, (start, stop), form = match.start(group), match.span(), _FORM_OF_GROUP[group - 1]
        if form in ("corrected", "placed"):
            # These have the label of what they follow.
            follows = start == last_end or (
                form == "placed" and listing.fullmatch(text, last_end, start)
            )
            label = label if follows else None
        else:
            label = labelling.search(text, at, stop) or labelling.search(text, start, at)
        last_end = stop
        unit = units.search(text, at, last_end)
        rows.append(
            (
                form,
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
            value=pl.col("form").replace_strict(_UNWRITTEN, default=pl.col("value")),
            following=tokens.at(at + 1)["meaning"],
            upper_end=tokens.at(at + 2)["value"],
        )
        .filter(_is_figure())
        .drop("spelling", "word", "code", "meaning", "following", "upper_end")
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
        (value > 0) | form.is_in(["implied", "found"]),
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
        & pl.when(form == "ordinal")
        .then(_is_nth_death())
        .when(form == "single")
        .then(_is_single_death())
        .when(form == "found")
        .then(_is_search_over())
        .when(label.is_in(MEASURES))
        .then(form != "placed")
        .otherwise(_is_count())
    )


def _is_nth_death() -> pl.Expr:
    """Not so "fourth victim named", who may be any of forty, or "the first people killed"."""
    dies = after(f"{_DESCRIBED} <state bodies> (?:{FINISHED} | <attribute>)") & ~_OF_ATTACKERS
    dies |= after(f"(?:{_DESCRIBED} <person> | <people>) {_DIES}")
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
    ends = after(f"{_AGE} <be official>* (?:<state> | <participle>? {FINISHED})")
    ends |= before("<verb participle> <a>? <attribute>?") & after("<outcome verb name>")
    return (pl.col("label") == "dead") & ends & ~joined & anywhere("<hazard disaster>")


def _is_search_over() -> pl.Expr:
    """The missing person is found, and is not just one of the missing."""
    only_one = after(f"{_DESCRIBED} <person>") & ~before(
        "<number further ordinal> | <number> <of> <the>?"
    )
    return (pl.col("label") == "missing") & (only_one | before("<last>"))


def _counts_the_right_thing() -> pl.Expr:
    label, stated = pl.col("label"), pl.col("form") == "state"
    of_homes = after(f"{UPPER_END} <about further of>* <word>? <homes>") | before(
        f"<count> <of> <homes> .* | <homes> <participle> {ROUGHLY}"
    )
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
    linked = before(f"(?:{_MOVES} <to at> | {its_own_verb}) {ROUGHLY}")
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
