"""Which numbers are counts, and of what."""

import polars as pl

from microsumm.figures.manner import manners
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
    offset_after,
    offset_before,
)

_INSERTED = (
    "(?:<and ,> <homes customers> | <,>? <part> <number word unit people group and least>+ <,>?)?"
)
_IN_CLAUSE = "<^. , : ? end>"
_IN_SENTENCE = "<^. ? end>"
_MOVES = "<rise revise fall exceed>"
_TOLL = f"<toll bare_toll> | <count> <of the official be people homes>* {OUTCOME}"


def read_counts(numbers: pl.DataFrame, meanings: pl.Series) -> pl.DataFrame:
    """The numbers that count something, with their `label` and their manner."""
    forms = _forms()
    form = pl.coalesce(pl.when(pl.col(name).is_not_null()).then(pl.lit(name)) for name in forms)
    found = (
        numbers.with_columns(**forms)
        .select(*numbers.columns, form=form, offset=pl.coalesce(*forms))
        .drop_nulls("offset")
    )
    found = found.with_columns(label=meanings.gather(found["position"] + found["offset"]))
    return found.filter(_is_count()).select("row", "position", "label", "value", **manners())


def _forms() -> dict[str, pl.Expr]:
    """For each way to report a count, the offset of the word that labels it. The first wins."""
    # In "killed 4, injured 100" the labels lead; in "4 killed, 100 injured" they follow.
    no_count = (
        "<^number people group homes customers be official guess further about><be official guess>*"
    )
    verbs = f"(?:<verb participle> {ROUGHLY} <number> <people>? <, and>?)*"
    verb = offset_before(f"<verb> | {no_count} {verbs} <participle>", ROUGHLY)
    verb_object = after(
        f"{UPPER_END} <about further of>* {NOUN}"
        f"| {UPPER_END} <about further>? (?:{FINISHED} | <verb> | <participle> {ROUGHLY} <number>)"
    )
    items = f"(?:{OUTCOME} <: -> <number> <,>?)*"
    listed = offset_before(f"{no_count} {items} {OUTCOME}", f"<: -> {ROUGHLY}")
    changes = f"{ASIDE}* {_MOVES} <be>? (?:<from> <number>)? <to :>?"
    stands = (
        f"{ASIDE}* <be> <to of>? | <be official and>* <to : - of>?"
        "| <word from of onward then hazard>* (?:<from> <number>)? <to :>"
    )
    inverted = offset_after(f"<people>? (?:<the> | <the>? <count> <of>) <people>? {OUTCOME}")
    # The toll rises as floods hit 3 states.
    counts_other_things = after("<unit homes name of bodies>") | (
        after("<word group>") & ~before(f"(?:{_MOVES} <to> | <toll> {_MOVES}) {ROUGHLY}")
    )
    return {
        # Kills at least 14.
        "verb": pl.when(verb_object).then(verb),
        # Dead: 14, injured: 200.
        "listed": pl.when(after(f"<about>? (?:<. , end> | {OUTCOME} <: ->)")).then(listed),
        # 14 people are confirmed dead.
        "state": offset_after(
            f"{COUNTED} {_INSERTED} (?:<be official guess> <to>?)* <state participle bodies>"
        ),
        # Forces 75,000 from their homes.
        "forced": pl.when(
            after("<about>? <people>? (?:<from> <word>* <homes> | <to> <participle>)")
        ).then(offset_before("<force>", ROUGHLY)),
        # Claims 14 lives.
        "lives": pl.when(before(f"<claim> {ROUGHLY}")).then(offset_after("<about>? <lives>")),
        # Sube a 14 el número de muertos.
        "inverted": pl.when(before(f"<rise revise fall exceed be> <to of>? {ROUGHLY}")).then(
            inverted
        ),
        # 12 died, not 60.
        "corrected": offset_before(
            f"{OUTCOME} | <toll bare_toll>", f"(?:{ASIDE}* <number>)? <, -> <negation>"
        ),
        # Deaths rise to 14.
        "total": pl.when(after(FINISHED)).then(
            offset_before(
                f"{no_count} <state>", f"<be official>* <be rise fall revise> <to> {ROUGHLY}"
            )
        ),
        # Death toll from the blast rises to 14.
        "toll": pl.when(~counts_other_things).then(
            offset_before(_TOLL, f"(?:{changes} | {stands}) {ROUGHLY}")
        ),
    }


def _is_count() -> pl.Expr:
    label, form = pl.col("label"), pl.col("form")
    of_homes = after(f"{UPPER_END} <about further of>* <homes customers>") | (
        (form == "toll") & before("<count> <of> <homes> .*")
    )
    right_noun = (label == "without power") | (of_homes == (label == "homes destroyed"))
    # "5 more dead" is a step; in "5 dead and 40 others injured", 40 is the whole count.
    further = before("<further> <least about>?") | after("<people homes>? <further>")
    step = further & ((label == "dead") | ~before(f"<state participle verb toll> {_IN_SENTENCE}*"))
    upper_end = before("<^from> <number> <to or -> <about guess>? | <between> <number> <and>")
    year = pl.col("year") & ~(
        before("<least about rise exceed verb> <to>?") | after("<about people homes customers>")
    )
    # "No one died", "a loved one is missing".
    pronoun = (
        (pl.col("value") == 1)
        & (form == "state")
        & before("<word the further onward then of negation>")
    )
    beside_the_point = before(
        f"<name from> | <part> <the least about>* | <suppose> <^. , : ? end then>*"
        f"| <elsewhen> {_IN_SENTENCE}* | <unreal> .*"
    ) | after(
        f"{_IN_CLAUSE}* <?> | {_IN_SENTENCE}* <elsewhen>| .* <unreal> | <about>? <state> <unit>"
    )
    # "90 dead or missing", "500 stranded people rescued".
    two_outcomes = after(
        f"{COUNTED} <be>* {OUTCOME} (?:<or and> {OUTCOME} <^number least about>"
        f"| <people group> <be>* {OUTCOME})"
    )
    # "All accounted for" is mostly said of one family or one office.
    nobody = (pl.col("value") == 0) & ~((label == "missing") & anywhere("<official>"))
    faults = step | upper_end | year | pronoun | beside_the_point | two_outcomes | nobody
    return right_noun & ~faults
