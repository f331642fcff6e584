"""Which numbers are counts of what, and how firmly they are stated.

Patterns are written over the roles of vocabulary.toml; see `tokens.letters`.
"""

import polars as pl

from microsumm.figures.tokens import letters

_OUTCOME = "<state participle>"
_ROUGHLY = "<least about guess further official between only>*"
_UPPER_END = "(?:<to or - and> <about guess>? <number>)?"
_COUNTED = f"{_UPPER_END} <about further of>* <people group homes customers>? <further>?"
_INSERTED = (
    "(?:<and ,> <homes customers> | <,>? <part> <number word unit people group and least>+ <,>?)?"
)
_IN_CLAUSE = "<^. , : ? end>"
_IN_SENTENCE = "<^. ? end>"
_ASIDE = "<^. ? end number state participle verb>"
_FINISHED = "<. , : - ? end and onward to from part be official least guess hazard number>"
_MOVES = "<rise revise fall exceed>"
_TOLL = f"<toll bare_toll> | <count> <of the official be people homes>* {_OUTCOME}"


def _before(pattern: str) -> pl.Expr:
    return pl.col("before").str.contains(letters(f"(?:{pattern})$"))


def _after(pattern: str) -> pl.Expr:
    return pl.col("after").str.contains(letters(f"^(?:{pattern})"))


def _anywhere(pattern: str) -> pl.Expr:
    return (pl.col("before") + pl.col("after")).str.contains(letters(pattern))


def _offset_after(pattern: str) -> pl.Expr:
    """How far after the number the pattern's last token is."""
    found = pl.col("after").str.extract(letters(f"^({pattern})"))
    return found.str.len_bytes().cast(pl.Int64)


def _offset_before(lead: str, rest: str) -> pl.Expr:
    """How far before the number the last token of `lead` is, as a negative offset."""
    found = pl.col("before").str.extract(letters(f"(?:{lead})({rest})$"))
    return -1 - found.str.len_bytes().cast(pl.Int64)


def _forms() -> dict[str, pl.Expr]:
    """For each way to report a count, the offset of the word that labels it. The first wins."""
    # In "killed 4, injured 100" the labels lead; in "4 killed, 100 injured" they follow.
    no_count = "<^number people group homes customers be official guess further about> <be official guess>*"
    verbs = f"(?:<verb participle> {_ROUGHLY} <number> <people>? <, and>?)*"
    verb = _offset_before(f"<verb> | {no_count} {verbs} <participle>", _ROUGHLY)
    verb_object = _after(
        f"{_UPPER_END} <about further of>* <people group homes customers>"
        f"| {_UPPER_END} <about further>? (?:{_FINISHED} | <verb> | <participle> {_ROUGHLY} <number>)"
    )
    items = f"(?:{_OUTCOME} <: -> <number> <,>?)*"
    listed = _offset_before(f"{no_count} {items} {_OUTCOME}", f"<: -> {_ROUGHLY}")
    changes = f"{_ASIDE}* {_MOVES} <be>? (?:<from> <number>)? <to>?"
    stands = f"{_ASIDE}* <be> <to of>? | <be official and>* <to : - of>? | <word from of onward hazard>* (?:<from> <number>)? <to>"
    inverted = _offset_after(f"<people>? (?:<the> | <the>? <count> <of>) <people>? {_OUTCOME}")
    # The toll rises as floods hit 3 states.
    counts_other_things = _after("<unit homes name of bodies>") | (
        _after("<word group>") & ~_before(f"(?:{_MOVES} <to> | <toll> {_MOVES}) {_ROUGHLY}")
    )
    return {
        # Kills at least 14.
        "verb": pl.when(verb_object).then(verb),
        # Dead: 14, injured: 200.
        "listed": pl.when(_after(f"<about>? (?:<. , end> | {_OUTCOME} <: ->)")).then(listed),
        # 14 people are confirmed dead.
        "state": _offset_after(
            f"{_COUNTED} {_INSERTED} (?:<be official guess> <to>?)* <state participle bodies>"
        ),
        # Forces 75,000 from their homes.
        "forced": pl.when(
            _after("<about>? <people>? (?:<from> <word>* <homes> | <to> <participle>)")
        ).then(_offset_before("<force>", _ROUGHLY)),
        # Claims 14 lives.
        "lives": pl.when(_before(f"<claim> {_ROUGHLY}")).then(_offset_after("<about>? <lives>")),
        # Sube a 14 el número de muertos.
        "inverted": pl.when(_before(f"<rise revise fall exceed be> <to of>? {_ROUGHLY}")).then(
            inverted
        ),
        # Death toll from the blast rises to 14.
        "toll": pl.when(~counts_other_things).then(
            _offset_before(_TOLL, f"(?:{changes} | {stands}) {_ROUGHLY}")
        ),
    }


def _is_count() -> pl.Expr:
    label, form = pl.col("label"), pl.col("form")
    of_homes = _after(f"{_UPPER_END} <about further of>* <homes customers>") | (
        (form == "toll") & _before("<count> <of> <homes> .*")
    )
    right_noun = (label == "without power") | (of_homes == (label == "homes destroyed"))
    # "5 more dead" is a step; in "5 dead and 40 others injured", 40 is the whole count.
    further = _before("<further> <least about>?") | _after("<people homes>? <further>")
    step = further & ((label == "dead") | ~_before(f"<state participle verb> {_IN_SENTENCE}*"))
    upper_end = _before("<^from> <number> <to or -> <about guess>? | <between> <number> <and>")
    year = pl.col("year") & ~(
        _before("<least about rise exceed verb> <to>?") | _after("<about people homes customers>")
    )
    # "No one died", "a loved one is missing".
    pronoun = (
        (pl.col("value") == 1)
        & (form == "state")
        & _before("<word the further onward of negation>")
    )
    beside_the_point = _before(
        f"<name from> | <part> <the least about>* | <suppose> {_IN_CLAUSE}*"
        f"| <elsewhen> {_IN_SENTENCE}* | <unreal> .*"
    ) | _after(f"{_IN_SENTENCE}* <? elsewhen> | .* <unreal> | <about>? <state> <unit>")
    # "90 dead or missing", "500 stranded people rescued".
    two_outcomes = _after(
        f"{_COUNTED} <be>* {_OUTCOME} (?:<or and> {_OUTCOME} <^number least about>"
        "| <people group> <be>* <participle>)"
    )
    # "All accounted for" is mostly said of one family or one office.
    nobody = (pl.col("value") == 0) & ~((label == "missing") & _anywhere("<official>"))
    faults = step | upper_end | year | pronoun | beside_the_point | two_outcomes | nobody
    return right_noun & ~faults


def _stance() -> pl.Expr:
    denied = _before(
        "<denial> <:>? (?:<the>? <report guess claim> <^. , : - ? end number and only>*"
        "| <onward be the of least about hazard toll rise to verb>*)"
        "| <negation> <be the official least about rise to participle verb>*"
    ) | _after(
        # In "3 dead, reports of 200 are false" the denial belongs to the later number.
        "<^. , : ? end number and>* (?:<be> <word>? | <, : - .> <word onward be>*)? <denial>"
        "<report guess>? <. , : - and official onward end>"
    )
    guessed = _before("<guess> <:>? <^. , : ? end number and>*") | _after(
        f"{_COUNTED} <be official>* <guess> | <^. , : ? end number>* <guess> <. end>"
    )
    return (pl.when(denied).then(pl.lit("denied")).when(guessed).then(pl.lit("guessed"))).otherwise(
        pl.lit("stated")
    )


def _is_clear() -> pl.Expr:
    """ "2 dead pixels", "1 died in a week", "bridge toll rises to 5" and "9 bodies" are not."""
    form, hazard = pl.col("form"), _anywhere("<hazard>")
    setting = hazard | _anywhere(
        "<toll official least people group homes customers lives> | <count> <of>"
        "| <state participle verb> .* <number> .* <state participle> | <number> <state participle> .* <state participle>"
    )
    closed = _after(
        f"{_UPPER_END} <about>? (?:<people group homes customers be official> | {_OUTCOME} (?:{_FINISHED} | <about>))"
    )
    bodies = _after(f"{_COUNTED} <bodies>")
    bare_toll = (form == "toll") & _before(f"<bare_toll> {_ASIDE}*") & ~hazard
    return setting & (closed | (form != "state")) & ~(bodies | bare_toll)


def read_counts(numbers: pl.DataFrame, meanings: pl.Series) -> pl.DataFrame:
    """The numbers that count something, with their `label` and how they are stated.

    `stance` is "stated", "guessed" or "denied". A `clear` count can be read only one way, an
    `official` one is given as a toll or as confirmed, a `revised` one as a correction, a `rising`
    one as a toll that has grown, a `partial` one as the count of a group such as miners, and a
    `rough` one as over or about so many, or as the lower end of a range.
    """
    forms = _forms()
    form = pl.coalesce(pl.when(pl.col(name).is_not_null()).then(pl.lit(name)) for name in forms)
    found = (
        numbers.with_columns(**forms)
        .select(*numbers.columns, form=form, offset=pl.coalesce(*forms))
        .drop_nulls("offset")
    )
    found = found.with_columns(label=meanings.gather(found["position"] + found["offset"]))
    is_toll = pl.col("form").is_in(["toll", "inverted"])
    return found.filter(_is_count()).select(
        "row",
        "position",
        "label",
        "value",
        stance=_stance(),
        clear=_is_clear(),
        official=is_toll | _anywhere("<official>"),
        revised=_before(f"<revise> {_ASIDE}* (?:<number> <to>)?")
        | (is_toll & _before(f"<fall> {_ASIDE}* (?:<number> <to>)?")),
        rising=is_toll & _before(f"<rise exceed> (?:<from> <number>)? <to of>? {_ROUGHLY}"),
        partial=_after(f"{_UPPER_END} <about further of>* <group>"),
        rough=_before("<about exceed between>") | _after("<about> | <to or -> <number>"),
    )
