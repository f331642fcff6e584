"""How a figure is stated: as a fact, a guess, a denial or a part, and how firmly."""

from functools import cache

import polars as pl

from microsumm.figures.patterns import (
    ASIDE,
    COUNTED,
    FINISHED,
    IN_CLAUSE,
    IN_PHRASE,
    MOVES,
    ROUGHLY,
    UPPER_END,
    after,
    anywhere,
    before,
)
from microsumm.figures.validity import MEASURES

_IS_TOLL = pl.col("form").is_in(["toll", "inverted", "total", "summed"])
_IS_ORDINAL = pl.col("form") == "ordinal"
_IS_MEASURE = pl.col("label").is_in(MEASURES)
# A plea for fewer people than this is for one household or party.
_PARTY = 50


@cache
def is_asserted() -> pl.Expr:
    """Not so a question, a supposition, or "all accounted for" said of one family."""
    beside_the_point = before("<suppose> <^stop , : then>*") | after("<^stop , : - then>* <?>")
    # "Down from 40", "from Category 4 to 3", but not "damage from a 7.5 quake".
    former = before(f"<from> <a>? {ROUGHLY} <category magnitude>?") & (
        ~_IS_MEASURE | before("<fall revise rise> <from> .{0,3}") | after("<^stop>? <to>")
    )
    # Many languages have one word for "of" and "from".
    former |= before(f"{MOVES} <of> {ROUGHLY}") & after("<people>? <to> <number>")
    of_the_event = anywhere(
        "<official search toll bare_toll> | <number> <^stop>{0,4} <outcome>"
    ) | ((pl.col("form") == "found") & anywhere("<hazard disaster>"))
    of_the_event |= _IS_MEASURE | (pl.col("label") == "without power")
    age = before("<stop :> <word>? <person> <,>?") & after("<,>? <be>* <outcome verb>")
    return ~beside_the_point & ~former & ~age & ((pl.col("value") > 0) | of_the_event)


@cache
def manners() -> dict[str, pl.Expr]:
    """Columns for the table of `read_figures`."""
    from_to = "<^stop then number outcome verb>* (?:<number> <to>)?"
    corrects = after(f"{COUNTED} <be official>* <outcome>? <, - and>{{1,2}} <negation> <number>")
    falls = before(f"<fall> {from_to}") | after("<to>? <fall revise>")
    rises = before(f"<rise exceed> (?:<from> <number>)? <to of>? {ROUGHLY}") | after("<to>? <rise>")
    rises |= _IS_TOLL & before("<^guess> <up_to>")
    # "Upgraded from magnitude 7.5 to magnitude 7.8". A quake does not grow, so that is a revision.
    measure = "<a>? <category magnitude>?"
    regraded = f"(?:<from> {measure} <number> <magnitude>?)? <to> {measure}"
    falls |= _IS_MEASURE & before(f"<fall revise> {regraded}")
    upgraded = _IS_MEASURE & before(f"<rise> {regraded}")
    # A fourth death raises the toll. A fourth body may be that of one who was already counted.
    adds_one = _IS_ORDINAL & ~_is_partial() & ~after("<word hazard official>* <bodies>")
    return {
        "stance": _stance(),
        # Given as a toll, or as confirmed.
        "official": _IS_TOLL | anywhere("<official>"),
        "revised": before(f"<revise> {from_to}")
        | before(f"<revise> <^stop number>{{0,3}} <:> {IN_CLAUSE}*")
        | after(f"{COUNTED} <outcome>? <be to onward>{{0,2}} <revise> <be>* <stop ,>")
        | ((_IS_TOLL | _IS_MEASURE) & falls)
        | (upgraded & (pl.col("label") == "magnitude"))
        | corrects,
        "rising": ((_IS_TOLL | _IS_MEASURE) & rises) | upgraded | adds_one,
        "partial": _is_partial(),
        # Over or about so many, or the lower end of a range.
        "rough": before("<about exceed between> <to of>?")
        | after("<people>? <about> | <to or range> <number>"),
        "lower_bound": (before("<above exceed between> <to of>?") & ~before("<nears> <to of>?"))
        | after("<people>? <above> | <to or range> <number>"),
        "at_one_site": _is_at_one_site(),
        "found": _is_found(),
        "by_site": before("<site> <^stop then>*") | after("<^stop then>* <site>"),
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
        "| <negation> <be the a official least about rise to participle verb category>*"
    ) | after(
        # In "3 dead, reports of 200 are false" the denial belongs to the later number.
        "<^stop , : number and>* (?:<be> <word>? | <, : - .> <word onward then be the>*)? <denial>"
        "<report guess>? <stop , : - and official onward then>"
    )
    # "Up to" gives a peak or a rise in "winds of up to 180 km/h" and "toll up to 22".
    reaches = label.is_in(["wind", "contained"]) | (_IS_MEASURE & before("<hazard> <guess>"))
    reaches |= (pl.col("form") == "toll") & before("<^guess> <up_to>")
    guessed = (before("<guess>") & ~reaches) | before(
        "<guess> <^stop , number and then> <^stop , : number and then>*"
    )
    guessed |= after(f"{COUNTED} <be official>* <guess> | <^stop , : number>* <guess> <stop>")
    # "Set to make landfall as a Category 4 with winds of 140 mph."
    forecast = before("<guess> <^stop , : ->+ | <nears> <a>? <category>") & ~before(
        "<up_to> .{0,2}"
    )
    guessed |= label.is_in(["category", "wind"]) & forecast
    # "Militants claim 137 killed", unlike "floods claim 137 lives".
    guessed |= before(f"<name word> <claim> {ROUGHLY}") & after("<word noun>? <participle>")
    # A drill or a game is another occasion, also for the posts that give its count without saying.
    elsewhen = before("<elsewhen> <^stop number>* | <unreal> .*")
    elsewhen |= after("<^stop then>* <elsewhen> | .* <unreal>")
    elsewhen |= after("<noun>? (?:<outcome> | <be>+ <outcome> <word>{1,3})? <since> <year>")
    # "The worst since 2010, when 200 died."
    elsewhen |= before(f"<since> <number> <,> <then> {ROUGHLY}")
    # "5 more dead" is a step; in "5 dead and 40 others injured", 40 is the whole count.
    further = before("<further> <least about>?") | after(
        "<noun>? <further> | <state> <further> | <participle> <further> <^outcome noun number be>"
    )
    step = further & ((label == "dead") | ~before("<outcome verb toll implied> .*"))
    part = (
        before(f"<part> <the least about be participle>* | <mine> {IN_PHRASE}*")
        | before(f"<daily> {IN_PHRASE}* | <severe> <participle>")
        | after(f"{IN_PHRASE}* <daily mine> | <^stop then , number>* <name> <part> <stop>")
        | after(f"{COUNTED} <be>* <severe>")
    )
    part |= _is_some_of_them() | _is_one_of_two_groups()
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


def _is_at_one_site() -> pl.Expr:
    """Not so "died in hospital, bringing the toll to four"."""
    earlier = before(
        f"(?:<in at> <the word>{{0,3}} <site> | <site> <: which hazard toll>) {IN_CLAUSE}*"
    )
    earlier &= ~before(f"<,> <word rise> <the> <toll bare_toll count> <to> {ROUGHLY}")
    return earlier | after(
        "<^stop then ,>* <in at> <the which word hazard number>{0,3} <site homes>"
    )


def _is_some_of_them() -> pl.Expr:
    """Those of whom more is told: "nine injured remain in hospital", "two missing men found"."""
    label = pl.col("label")
    fate = "<be>* <severe> <^disaster hazard> | <noun>? <be>* <moved_on>"
    # All 40 of "six of the 40 injured" were injured, but not all of "157 of 671 rescued" rescued.
    of_all = before("<number> <of> <the>?")
    still_there = of_all & label.is_in(["rescued", "evacuated"]) & ~before("<the>")
    told_more = ~of_all & after(f"{COUNTED} <be>* <outcome> (?:{fate})")
    return _is_found() | still_there | told_more


def _is_found() -> pl.Expr:
    """Of the missing or the trapped, unlike "one body found, two still missing"."""
    quiet = "<^stop , : - then and number outcome negation suppose guess onward found>"
    where = "(?:<in after> <the>? <name common>{0,2} <hazard disaster>)?"
    found = after(f"{COUNTED} <outcome> {where} {quiet}{{0,5}} <found accounted>")
    found |= before("<state> <be>?") & after(f"<people>? {quiet}{{0,5}} <found accounted>")
    found |= before("(?:<bodies> <of> | <found> <to>?) <the all>{0,2}") & ~before(
        "<number bodies> <noun>? <be>* <found> | <negation suppose guess to> <be>* <found> .{0,3}"
    )
    return found & pl.col("label").is_in(["missing", "stranded"]) & (pl.col("value") > 0)


def _is_one_of_two_groups() -> pl.Expr:
    """As in "18 children and 8 adults killed" and "kills 3 men and 2 women"."""
    group = "<word>? <group person homes customers>"
    joined = f"<number> (?:{group} | <name>{{1,2}}) <and ,>{{1,2}} {ROUGHLY}"
    second = after(group) & before(joined) & ~before(f"<verb participle> {ROUGHLY} {joined}")
    # "Woman and her two children killed."
    second |= after("<word>? <noun>") & before("<person> <and> <the word>?")
    return second | after(f"{group} <and> {ROUGHLY} <number a> {group} <stop , in at then onward>")


def _is_partial() -> pl.Expr:
    """Of a group, such as miners, or of one person, who may not be all the victims."""
    of_one = pl.col("value") == 1
    group = after(
        f"{UPPER_END} <about further of>* (?:<word>? <group> | <name> <people be outcome>)"
    )
    # "Firefighter death toll", "the number of pilgrims killed".
    group |= before(
        f"(?:<group person> <toll bare_toll> | <count> <of> <name>? <group>) {IN_PHRASE}*"
    )
    person = after("<word>? <person>") & ~after("<word>? <victim>") & (of_one | _IS_ORDINAL)
    return (
        pl.when(pl.col("form").is_in(["single", "found"]))
        .then(~before("<last>"))
        .otherwise(group | person | (_IS_ORDINAL & of_one))
    )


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
