"""Which numbers are counts of what, and how firmly they are stated.

Patterns are written over the roles of vocabulary.toml; see `tokens.letters`.
"""

import polars as pl

from microsumm.figures.tokens import letters

_BEFORE, _AFTER = pl.col("before"), pl.col("after")
_OUTCOME = "<state participle>"
_ROUGHLY = "<least about guess further official>*"
_LOWER_END = f"(?:<between>? {_ROUGHLY})"
_UPPER_END = "(?:<to or - and> <about guess>? <number>)?"
_COUNTED = "<about>? <further>? <of>? <people homes customers>? <further>?"
_ALSO_COUNTED = "(?:<and ,> <homes customers>)?"
_LINKING = "(?:<be official guess> <to>?)*"
_IN_CLAUSE = "<^. , : ? end>"
_IN_SENTENCE = "<^. ? end>"
_ASIDE = "<^. ? end number state participle verb>"
_FINISHED = (
    "<. , : - ? end and onward to from part be official least about guess hazard negation number>"
)
_TOLL = f"(?:<toll bare_toll> | <count> <of>? <the>? <official be>? <people homes>? <be official>? {_OUTCOME})"


def _before(pattern: str) -> pl.Expr:
    return _BEFORE.str.contains(letters(f"(?:{pattern})$"))


def _after(pattern: str) -> pl.Expr:
    return _AFTER.str.contains(letters(f"^(?:{pattern})"))


def _reach_after(pattern: str) -> pl.Expr:
    """How far after the number the pattern's last token is."""
    return _AFTER.str.extract(letters(f"^(?:{pattern})"), 0).str.len_bytes().cast(pl.Int64)


def _reach_before(lead: str, rest: str) -> pl.Expr:
    """How far before the number the last token of `lead` is, as a negative offset."""
    found = _BEFORE.str.extract(letters(f"(?:{lead})({rest})$"))
    return -1 - found.str.len_bytes().cast(pl.Int64)


def _forms() -> dict[str, pl.Expr]:
    """For each way of reporting a count, the offset of the word that labels it. First match wins."""
    # In "killed 4, injured 100" the labels lead; in "4 killed, 100 injured" they follow.
    opening = "<^number people homes customers be official guess further about> <be official>?"
    earlier = f"(?:<verb participle> {_ROUGHLY} <number> <people>? <, and>?)*"
    verb = _reach_before(
        f"<verb> | (?:<^number people homes customers be official guess further> | <word hazard> <be>) {earlier} <participle>",
        _LOWER_END,
    )
    listed = _reach_before(
        f"{opening} (?:{_OUTCOME} <: -> <number> <,>?)* {_OUTCOME}", f"<: -> {_ROUGHLY}"
    )
    changes = f"{_ASIDE}{{0,12}} <rise revise exceed> <be word>? (?:<from> <number>)? <to>?"
    stands = f"{_ASIDE}{{0,6}} <be> <to>? | <be official>* <to : - of>? | {_ASIDE}{{0,4}} <to>"
    return {
        "verb": pl.when(
            _after(
                f"{_UPPER_END} {_COUNTED} <people homes customers verb> | {_UPPER_END} <about further>? (?:{_FINISHED}|<participle> {_ROUGHLY} <number word>)"
            )
        ).then(verb),
        "listed": pl.when(_after(f"<about>? (?:<. , end> | {_OUTCOME} <: ->)")).then(listed),
        "state": _reach_after(
            f"{_UPPER_END} {_COUNTED} {_ALSO_COUNTED} {_LINKING} <state participle bodies>"
        ),
        "lives": pl.when(_before(f"<claim> {_ROUGHLY}")).then(_reach_after("<about>? <lives>")),
        "inverted": pl.when(_before(f"<rise revise exceed be> <to>? {_ROUGHLY}")).then(
            _reach_after(f"<the>? (?:<count be> <of>)? <people>? {_OUTCOME}")
        ),
        "toll": pl.when(~_after("<unit homes name of bodies>")).then(
            _reach_before(_TOLL, f"(?:{changes}|{stands}) {_LOWER_END}")
        ),
    }


def read_counts(numbers: pl.DataFrame, meanings: pl.Series) -> pl.DataFrame:
    """The numbers that count something, with their `label` and how they are stated.

    `stance` is "stated", "guessed" or "denied". A `clear` count can only be read one way, an
    `official` one is given as a toll or as confirmed, and a `rough` one as over or about so many.
    """
    forms = _forms()
    form = pl.coalesce(pl.when(pl.col(name).is_not_null()).then(pl.lit(name)) for name in forms)
    found = (
        numbers.filter(_BEFORE.str.contains(_ANY_LABEL) | _AFTER.str.contains(_ANY_LABEL))
        .with_columns(**forms)
        .select(*numbers.columns, form=form, offset=pl.coalesce(*forms))
        .drop_nulls("offset")
    )
    found = found.with_columns(label=meanings.gather(found["position"] + found["offset"]))
    return found.filter(_is_count()).select("row", "position", "label", "value", **_manner())


_ANY_LABEL = letters("<state participle verb toll bare_toll bodies lives>")


def _is_count() -> pl.Expr:
    label, form = pl.col("label"), pl.col("form")
    homes = _after(f"{_UPPER_END} <about further of>* <homes>") | _before(
        f"<count> <of> <homes> {_ASIDE}* {_OUTCOME} {_ASIDE}*"
    )
    customers = _after(f"{_UPPER_END} <about further of>* <customers>")
    right_noun = (label == "without power") | ((homes == (label == "homes destroyed")) & ~customers)
    # "5 more dead" is a step; in "5 dead and 40 others injured", 40 is the whole count.
    further = _before("<further> <least about>?") | _after("<people homes>? <further>")
    step = further & ((label == "dead") | ~_before(f"<state participle verb> {_IN_SENTENCE}*"))
    upper_end = _before("<number> <to or -> <about guess>? | <between> <number> <and>") & ~_before(
        "<from> <number> <to>"
    )
    not_a_count = _before(
        "<name> | <part> <the least about>* | <from> | <word unit> <negation> | <hazard> <word>? <year> <word>"
    )
    year = pl.col("year") & ~(
        _before("<least about rise exceed verb> <to>?") | _after("<about people homes customers>")
    )
    # "No one died", "a loved one is missing".
    pronoun = (
        (pl.col("value") == 1)
        & (form == "state")
        & _before("<word the negation further onward of>")
        & ~_after("<people homes>")
    )
    asked = _after(f"{_IN_SENTENCE}* <?>") | _before(f"<suppose> {_IN_CLAUSE}*")
    elsewhen = _before(f"<elsewhen> {_IN_SENTENCE}* | <unreal> .*") | _after(
        f"{_IN_SENTENCE}* <elsewhen> | .* <unreal>"
    )
    animals = (form == "state") & _after(f"<about>? <state> <unit>")
    return right_noun & ~(
        step | upper_end | not_a_count | year | pronoun | asked | elsewhen | animals
    )


def _manner() -> dict[str, pl.Expr]:
    form = pl.col("form")
    denied = _before(
        f"<denial> <:>? {_IN_CLAUSE}* | <negation> <be the official least about rise to>*"
    ) | _after(f"<^. , : ? end number>* <,>? <denial>")
    guessed = _before(f"<guess> <:>? <^. , : ? end number and>{{0,5}}") | _after(
        f"{_UPPER_END} {_COUNTED} <be official>* <guess>"
    )
    ranged = _after("<to or -> <about guess>? <number>") | _before("<between>")
    # "2 dead batteries", "the bridge toll rises to 5" and "17 bodies found" may be no death toll.
    open_ended = (form == "state") & ~_after(
        f"{_UPPER_END} <about>? <people homes customers be official> | <^state participle>* {_OUTCOME} {_FINISHED}"
    )
    bodies = _after(f"{_COUNTED} <bodies>")
    hazard = _before("<hazard> .*") | _after(".* <hazard>")
    setting = (
        hazard
        | _before(
            "<toll official least> .* | <count> <of> .* | <number> <people>? <state participle> .*"
        )
        | _after(
            f"{_COUNTED} <people homes customers lives> | .* <official toll> | .* <number> .* <state participle> | <the>? <count>"
        )
    )
    bare_toll = (form == "toll") & _before(f"<bare_toll> {_ASIDE}*") & ~hazard
    return {
        "stance": pl.when(denied)
        .then(pl.lit("denied"))
        .when(guessed)
        .then(pl.lit("guessed"))
        .otherwise(pl.lit("stated")),
        "clear": setting & ~(open_ended | bodies | bare_toll | ranged),
        "official": form.is_in(["toll", "inverted"])
        | _before(f"<official> {_IN_SENTENCE}*")
        | _after(f"{_IN_SENTENCE}* <official>"),
        "revised": _before(f"<revise> {_ASIDE}{{0,6}} (?:<number> <to>)?"),
        "rough": _before("<about exceed>") | _after("<about>"),
    }
