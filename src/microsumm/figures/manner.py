"""How a count is stated: as a fact, a guess or a denial, and how firmly."""

import polars as pl

from microsumm.figures.patterns import (
    ASIDE,
    COUNTED,
    FINISHED,
    NOUN,
    OUTCOME,
    ROUGHLY,
    UPPER_END,
    after,
    anywhere,
    before,
)


def manners() -> dict[str, pl.Expr]:
    """Columns for a table of counts that have a `form`."""
    is_toll = pl.col("form").is_in(["toll", "inverted", "total"])
    from_to = f"{ASIDE}* (?:<number> <to>)?"
    corrects = after(f"{COUNTED} <be official>* {OUTCOME}? <, -> <negation> <number>")
    return {
        "stance": _stance(),
        "clear": _is_clear(),
        "grounded": _is_grounded(),
        # Given as a toll, or as confirmed.
        "official": is_toll | anywhere("<official>"),
        "revised": before(f"<revise> {from_to}")
        | (is_toll & before(f"<fall> {from_to}"))
        | corrects,
        "rising": is_toll & before(f"<rise exceed> (?:<from> <number>)? <to of>? {ROUGHLY}"),
        # Of a group, such as miners, who may not be all the victims.
        "partial": after(f"{UPPER_END} <about further of>* <group>"),
        # Over or about so many, or the lower end of a range.
        "rough": before("<about exceed between>") | after("<about> | <to or -> <number>"),
    }


def _stance() -> pl.Expr:
    denied = before(
        "<denial> <:>? (?:<the>? <report guess claim> <^. , : - ? end number and only>*"
        "| <onward then be the of least about hazard toll rise to verb>*)"
        "| <negation> <be the official least about rise to participle verb>*"
    ) | after(
        # In "3 dead, reports of 200 are false" the denial belongs to the later number.
        "<^. , : ? end number and>* (?:<be> <word>? | <, : - .> <word onward then be>*)? <denial>"
        "<report guess>? <. , : - and official onward then end>"
    )
    guessed = before("<guess> <:>? <^. , : ? end number and then>*") | after(
        f"{COUNTED} <be official>* <guess> | <^. , : ? end number>* <guess> <. end>"
    )
    doubted = pl.when(denied).then(pl.lit("denied")).when(guessed).then(pl.lit("guessed"))
    return doubted.otherwise(pl.lit("stated"))


def _is_clear() -> pl.Expr:
    """Not so "2 dead pixels", "the bridge toll rises to 5" or "9 bodies", which may be a part."""
    form = pl.col("form")
    closed = after(
        f"{UPPER_END} <about>? (?:{NOUN} | <be official> | {OUTCOME} (?:{FINISHED} | <about>))"
    )
    bodies = after(f"{COUNTED} <bodies>")
    bare_toll = (form == "toll") & before(f"<bare_toll> {ASIDE}*")
    of_people = anywhere("<hazard official state participle>")
    return (closed | (form != "state")) & ~bodies & (of_people | ~bare_toll)


def _is_grounded() -> pl.Expr:
    """The post itself shows that harm is meant, as "2 died in a week" does not."""
    return anywhere(
        f"<hazard toll official least lives> | {NOUN} | <count> <of>"
        f"| <state participle verb> .* <number> .* {OUTCOME} | <number> {OUTCOME} .* {OUTCOME}"
    )
