"""How a figure is stated: as a fact, a guess, a denial or a part, and how firmly."""

import polars as pl

from microsumm.figures.grammar import MEASURES
from microsumm.figures.patterns import (
    ASIDE,
    COUNTED,
    FINISHED,
    IN_CLAUSE,
    IN_PHRASE,
    ROUGHLY,
    UPPER_END,
    after,
    anywhere,
    before,
)

_IS_TOLL = pl.col("form").is_in(["toll", "inverted", "total"])
_IS_MEASURE = pl.col("label").is_in(MEASURES)
# A plea for fewer people than this is for one household or party.
_PARTY = 50


def is_asserted() -> pl.Expr:
    """Not so a question, a supposition or a game, or "all accounted for" said of one family."""
    beside_the_point = before(
        f"<suppose> <^stop , : then>* | <unreal> .* | <from> {ROUGHLY}"
    ) | after("<^stop , : - then>* <?> | .* <unreal>")
    return ~beside_the_point & ((pl.col("value") > 0) | _IS_MEASURE | anywhere("<official>"))


def manners() -> dict[str, pl.Expr]:
    """Columns for the table of `read_figures`."""
    from_to = "<^stop then number outcome verb>* (?:<number> <to>)?"
    corrects = after(f"{COUNTED} <be official>* <outcome>? <, -> <negation> <number>")
    falls = before(f"<fall> {from_to}") | after("<to>? <fall revise>")
    rises = before(f"<rise exceed> (?:<from> <number>)? <to of>? {ROUGHLY}") | after("<to>? <rise>")
    return {
        "stance": _stance(),
        # Given as a toll, or as confirmed.
        "official": _IS_TOLL | anywhere("<official>"),
        "revised": before(f"<revise> {from_to}")
        | before(f"<revise> <:> {IN_CLAUSE}*")
        | ((_IS_TOLL | _IS_MEASURE) & falls)
        | corrects,
        "rising": (_IS_TOLL | _IS_MEASURE) & rises,
        # Of a group, such as miners, who may not be all the victims.
        "partial": after(f"{UPPER_END} <about further of>* (?:<word>? <group> | <name> <people>)"),
        # Over or about so many, or the lower end of a range.
        "rough": before("<about exceed between> <to of>?")
        | after("<people>? <about> | <to or range> <number>"),
        "at_one_site": before(
            f"(?:<in at> <the word>{{0,3}} <site> | <site> <: which hazard>) {IN_CLAUSE}*"
        )
        | after("<^stop then ,>* <in at> <the word hazard number>{0,3} <site homes>"),
        # "A week after 22 were killed", "the worst since a bomb killed 101".
        "looks_back": ~rises
        & (
            before(f"<lately> {IN_CLAUSE}* | (?:<unit> <after> | <since>) {IN_PHRASE}*")
            | after(f"{IN_PHRASE}* <lately>")
        ),
        "clear": _is_clear(),
        "grounded": _is_grounded(),
        "opinion": anywhere("<opinion ?>"),
    }


def _stance() -> pl.Expr:
    label = pl.col("label")
    denied = before(
        "<denial> <:>? (?:<the>? <report guess claim which> <^stop , : - number and only>*"
        "| <onward then be the of least about hazard toll rise to verb>*)"
        "| <negation> <be the official least about rise to participle verb>*"
    ) | after(
        # In "3 dead, reports of 200 are false" the denial belongs to the later number.
        "<^stop , : number and>* (?:<be> <word>? | <, : - .> <word onward then be the>*)? <denial>"
        "<report guess>? <stop , : - and official onward then>"
    )
    # Storms blow "up to" some speed.
    guessed = before("<guess> <:>? <^stop , : number and then>*") | after(
        f"{COUNTED} <be official>* <guess> | <^stop , : number>* <guess> <stop>"
    )
    elsewhen = before("<elsewhen> <^stop number>*") | after("<^stop then>* <elsewhen>")
    # "5 more dead" is a step; in "5 dead and 40 others injured", 40 is the whole count.
    further = before("<further> <least about>?") | after("<noun>? <further> | <state> <further>")
    step = further & ((label == "dead") | ~before("<outcome verb toll implied> <^stop>*"))
    part = (
        before(f"<part> <the least about be participle>* | <mine> {IN_PHRASE}*")
        | before(f"<daily> {IN_PHRASE}* | <severe> <participle>")
        | after(f"{IN_PHRASE}* <daily mine> | <^stop then , number>* <name> <part> <stop>")
        | after(f"{COUNTED} <be>* (?:<severe> | <outcome> <be>* <severe> <^disaster hazard>)")
    )
    part |= label.is_in(["stranded", "missing"]) & (pl.col("value") < _PARTY) & anywhere("<plea>")
    lesser = before(f"<lesser> {IN_PHRASE}*") | after("<speed magnitude wind>* <lesser>")
    stances = {
        "denied": denied,
        "foreign": elsewhen,
        "part": pl.when(_IS_MEASURE).then(lesser).otherwise(step | part),
        "guessed": guessed,
    }
    cases = (pl.when(applies).then(pl.lit(stance)) for stance, applies in stances.items())
    return pl.coalesce(*cases, pl.lit("stated"))


def _is_clear() -> pl.Expr:
    """Not so "2 dead pixels", "the bridge toll rises to 5" or "9 bodies", which may be a part."""
    form = pl.col("form")
    closed = after(
        f"{UPPER_END} <about>? "
        f"(?:<word>? <noun> | <be official> | <outcome> (?:{FINISHED} | <about>))"
    )
    bodies = after(f"{COUNTED} <bodies>")
    bare_toll = (form == "toll") & before(f"<bare_toll> {ASIDE}*")
    of_people = anywhere("<hazard disaster official outcome>")
    return (closed | (form != "state")) & ~bodies & (of_people | ~bare_toll)


def _is_grounded() -> pl.Expr:
    """The sentence reads as a report of harm, as "2 died in a week" does not."""
    signs = "<hazard disaster toll official least lives>"
    return (
        _IS_TOLL
        | _IS_MEASURE
        | before(f"(?:{signs} | <outcome verb> <^stop>* <number> | <number> <outcome>) <^stop>*")
        | after(f"<^stop>* (?:{signs} | <number> <^stop>* <outcome>)")
    )
