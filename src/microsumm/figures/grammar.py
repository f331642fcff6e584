"""The forms in which posts give figures.

The forms are tried from left to right, and a token serves only once. So the labels lead in
"killed 4, injured 100", and follow in "4 killed, 100 injured".
"""

import re

import numpy as np
import polars as pl

from microsumm.figures.patterns import (
    AGE,
    ASIDE,
    CODES,
    COUNTED,
    DESCRIBED,
    DIES,
    FINISHED,
    LINKING,
    MOVES,
    REACH,
    ROUGHLY,
    UPPER_END,
    compiled,
    roles_in,
    search,
)
from microsumm.figures.tokens import Tokens
from microsumm.figures.validity import MEASURES
from microsumm.types import Ints

# The number that a form gives is its one capturing group.
_VALUE = "(<number>)"
_LINK = f"""(?: {MOVES}{{1,4}} <be>? (?:<from onward of> <number>)? <to at : of the>?
  | <be> <to at of :>? | (?:<from> <number>)? <to at : - up_to>)"""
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
  contained victim accounted>"""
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
        (?= <about people>? (?: <stop , - onward> | <homes>? <outcome> <:>))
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
    "burned": f"{_VALUE} {UPPER_END} <about of>? <area> | <area> <:> {_VALUE}",
    "contained": f"""{_VALUE} <percent> <contained>
        | <contained> <^stop , number>{{0,4}} {_VALUE} <percent>""",
    # 14 people are confirmed dead.
    "state": f"""{_VALUE} (?: {COUNTED} {_INSERTED} {LINKING} <outcome bodies>
        | <hazard> <state> | <name> <be>* <outcome>)
        (?! {ROUGHLY} <number> <noun> (?! <be>* <outcome>))""",
    # 417 dead in Mozambique, 259 in Zimbabwe; 66 dead (41 Assam, Meghalaya 25).
    "placed": f"""(?<= <, : - and part>) {ROUGHLY} {_VALUE} <people>?
        (?= <in> <the>? <common>? <name>{{1,3}} <common>? <stop , - and then onward part>)
        | (?<= <, :>) {_VALUE} (?= <name>{{1,2}} <stop , and>)
        | (?<= <, :>) <name>{{1,2}} {_VALUE} (?= <stop , and>)""",
    # A fourth victim has died; second death confirmed.
    "ordinal": f"""(<ordinal>) {DESCRIBED} (?: <state bodies lives>
        | <person people> {DIES} | <victim>)""",
    # A woman has died; storm kills teenager.
    "single": f"""(<person>) {AGE} <be official>* <outcome> (?! {ROUGHLY} <number>)
        | <verb participle> <a>? <attribute>? (<person>)""",
    # Body of missing hiker found.
    "found": f"""(<state>) {DESCRIBED} <person people> <be>* <found>
        | <bodies> <be>? <of> <the>? <last>? (<state>) {DESCRIBED} <person people>""",
    # 12 died, not 60.
    "corrected": f"""(?<= <outcome number>) <, - and>{{1,2}} <negation> {_VALUE}
        (?= <stop , - then>)""",
    # Six more bodies were found, bringing the total to 17.
    "summed": f"(?<= <the word rise>) <count> <to> {ROUGHLY} {_VALUE} (?= <stop , - then onward>)",
    # Everyone on the list is now accounted for; nobody else is missing.
    "none": """(<all>) <^stop , : - then negation outcome>{0,8} (?: <accounted>
            | <state> <^stop , : - then negation number>{0,7} <found accounted>)
        | (<nobody negation>) <further people be official>* <outcome> (?! <word noun>)""",
    # Fully contained.
    "implied": "(<implied>)",
}
# The values of forms that have no number.
_UNWRITTEN = {"single": 1.0, "found": 0.0, "none": 0.0}
# The first test lets the search pass over most tokens.
_OPENINGS = """<number ordinal person implied outcome verb force claim toll bare_toll count bodies
  magnitude category wind contained be rise revise fall exceed of to , - negation
  least about guess further official between only all nobody>"""
_GRAMMAR = f"(?= {_OPENINGS} | (?<= <hazard , :>)) (?: {'|'.join(_FORMS.values())})"
# These have the label of the count that they follow, with at most this between the two.
_SEQUELS = {
    "corrected": "",
    "placed": "<in the word hazard , : - and part noun be>{0,10}",
    "summed": "<^stop number>{0,16}",
}
_FORM_OF_GROUP = [name for name, form in _FORMS.items() for _ in range(form.count("(<"))]


def matches(tokens: Tokens) -> pl.DataFrame:
    """The `surroundings` of each number in some form, with its `form`, `label` and `unit`."""
    text = tokens.letters
    labelling, units, further = map(compiled, (_LABELS, "<speed area>", "<further bodies>"))
    # Only sentences with a number and a label are searched, each with the token that ends it.
    sentences = tokens.have(".", "?", "end").cumsum()
    numbers = tokens.have(
        "number", "year", "implied", "ordinal", "person", "last", "all", "nobody", "negation"
    )
    labelled = tokens.have(*roles_in(f"{_LABELS} <area hazard>"))
    numbered = (np.bincount(sentences, numbers) * np.bincount(sentences, labelled))[sentences] > 0
    label: re.Match[str] | None = None
    rows, last_start, last_end = [], 0, 0
    for match in search(_GRAMMAR, text, numbered | np.roll(numbered, 1)):
        group = match.lastindex or 0
        at, (start, stop), form = match.start(group), match.span(), _FORM_OF_GROUP[group - 1]
        if form in _SEQUELS:
            follows = compiled(_SEQUELS[form]).fullmatch(text, last_end, start)
            if follows and form == "summed":  # Only a further count adds up to a total.
                follows = further.search(text, max(last_start - 1, 0), last_end + 1)
            label = label if follows else None
        else:
            label = labelling.search(text, at, stop) or labelling.search(text, start, at)
        last_start, last_end = start, stop
        unit = units.search(text, at, stop) or units.search(text, start, at)
        rows.append((form, at, label.start() if label else -1, unit.start() if unit else -1))
    schema = {"form": pl.String} | dict.fromkeys(("at", "label", "unit"), pl.Int64)
    found = pl.DataFrame(rows, schema, orient="row")
    # Position -1 is an `end`, which has no meaning.
    at, labels, unit = (
        found[name].to_numpy() % max(len(text), 1) for name in ("at", "label", "unit")
    )
    return (
        surroundings(tokens, at)
        .with_columns(found["form"])
        .with_columns(
            label=pl.when(pl.col("form").is_in(MEASURES))
            .then("form")
            .otherwise(tokens.meanings(labels)),
            unit=tokens.meanings(unit),
            value=pl.col("form").replace_strict(_UNWRITTEN, default=pl.col("value")),
        )
    )


def surroundings(tokens: Tokens, at: Ints) -> pl.DataFrame:
    """Some tokens, with the letters of their posts `before` and `after` them."""
    text, end, places = tokens.letters, chr(CODES["end"]), at.tolist()
    before = [end + text[max(n - REACH, 0) : n].rpartition(end)[2] for n in places]
    after = [text[n + 1 : n + REACH + 1].partition(end)[0] + end for n in places]
    return tokens.at(at).with_columns(
        before=pl.Series(before, dtype=pl.String),
        after=pl.Series(after, dtype=pl.String),
        following=tokens.meanings(at + 1),
        upper_end=pl.Series(tokens.values.take(at + 2, mode="clip"), nan_to_null=True),
    )
