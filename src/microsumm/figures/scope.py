"""Decide what each claim counts: this event, a part of it, or another event."""

from datetime import timedelta
from typing import Literal

import polars as pl

from microsumm.figures.areas import Areas, areas_of
from microsumm.figures.hazards import foreign_kinds, is_widespread, related_hazards
from microsumm.figures.subject import Subject, name_keys
from microsumm.figures.tally import ESTABLISHED, NEAR, STEP

Relation = Literal["home", "same", "inside", "beside", "unlisted", "unrelated"]
"""How a name stands to the event's main place. It is that place, or another name for the whole; a
place within it, or one that the event also struck; a spot too small to tell; or another event's."""

# A place is part of the event if this share of its counts come with one of the event's own names.
# An event at one spot has no other places, so there most must.
_LINKED = 0.2
# A value is a place's if this share of its reports name the place. The rest may leave it out.
_PLACED = 0.5
_FEARED, _REVISED = 0.3, 0.1  # Of a value's reports.
# Until then, what happened "last week" is not the event itself.
_YOUNG = timedelta(days=5)
_RISE = 2  # Times the count before. Early tolls rise faster, but so little is no coincidence.
_FAR_BELOW = 5  # Times less than the whole.
_OUT_OF_SCALE = 10  # Times the highest toll that names the storm.
# No one site has these to itself.
_OF_NO_SITE = ("magnitude", "category", "wind", "homes destroyed", "burned", "contained")
_AREAS = ("valley", "county", "district", "province", "region", "island", "coast")
_INITIALS = 5  # Letters.
_HELPED = ("rescued", "evacuated", "sheltered")
_TAKEN_IN = (*_HELPED, "injured")
_VALUE = ("label", "unit", "value")
_SURE = ~pl.col("linked") | (pl.col("certainty") > 0.7)


def attributed(claims: pl.DataFrame, subject: Subject) -> pl.DataFrame:
    """Marks the claims of other events as `foreign`, and those of one site or group as `part`.

    Adds the `area` that each is given for and its `relation`, whether that area `owns` the value,
    whether the claim is `local`, and its stance `as_read`. The rows keep their order.
    """
    claims = _with_names(claims, subject)
    claims = claims.join(_relations(claims, subject), on="key", how="left", maintain_order="left")
    stance, relation = pl.col("stance"), pl.col("relation")
    stated = (stance == "stated") & ~pl.col("foreign")
    return (
        claims.with_columns(
            vouched_for=_is_vouched_for(),
            elsewhere=relation.eq_missing("unrelated") & pl.col("listed"),
        )
        .with_columns(as_read=stance, foreign=_is_foreign(subject))
        .with_columns(foreign=pl.col("foreign") & ~_is_next_step())
        .with_columns(foreign=pl.col("foreign") | _is_recalled() | _is_out_of_scale(subject))
        .with_columns(for_everybody=(stated & _SURE & ~pl.col("partial")).sum().over(_VALUE))
        .with_columns(
            stance=pl.when(pl.col("foreign") & (stance != "denied"))
            .then(pl.lit("foreign"))
            .when(stated & _is_part(subject))
            .then(pl.lit("part"))
            .when(stated & _is_rumour())
            .then(pl.lit("guessed"))
            .otherwise(stance),
            local=~relation.is_in(["home", "same"]).fill_null(True),
        )
    )


def _is_vouched_for() -> pl.Expr:
    """Whether the value is also given with one of the event's own names."""
    related = pl.col("relation").ne_missing("unrelated")
    return (pl.col("with_own") & related & (pl.col("stance") != "part")).any().over(_VALUE)


def _is_foreign(subject: Subject) -> pl.Expr:
    unrelated, vouched_for = pl.col("relation").eq_missing("unrelated"), pl.col("vouched_for")
    # A place that is mostly given this event's counts is its own, also for the next count.
    vouched_for |= ((vouched_for.sum() > 1) & (vouched_for.mean() >= 0.5)).over("key")
    # The missing can turn up anywhere.
    vouched_for |= (pl.col("label") == "missing") & (pl.col("value") == 0) & ~pl.col("elsewhere")
    foreign = (unrelated & ~vouched_for) | pl.col("label").is_in(foreign_kinds(subject.hazard))
    if subject.hazard is None:
        return foreign
    related = pl.col("hazard").is_in(list(related_hazards(subject.hazard))).fill_null(True)
    # In "Odette kills 2 as trees crash onto homes", the crash is the storm's doing.
    return foreign | ~(related | pl.col("of_own_storm"))


def _is_next_step() -> pl.Expr:
    """Whether a count is said to have risen to a little above one of the event's own. Then an
    unknown name or a stray word for a hazard is no reason to take it for another event's."""
    value, own = pl.col("value"), (pl.col("stance") == "stated") & ~pl.col("foreign") & _SURE
    below = pl.when(own).then(value).forward_fill().over("label", "unit", order_by=[value, ~own])
    apart = pl.col("listed") & pl.col("relation").is_in(["unrelated", "beside"])
    return (pl.col("rising") & (value < _RISE * below) & ~apart.fill_null(False)).fill_null(False)


def _is_recalled() -> pl.Expr:
    """Values that most of their reports give for another occasion. The rest leave that out."""
    time = pl.col("time")
    young = (time - time.min() < _YOUNG).fill_null(True)
    stance = pl.col("stance")
    past = (stance == "foreign") | (pl.col("looks_back") & young)
    other, whole = past | pl.col("foreign"), stance != "part"
    # A date is surer than another hazard's name, which may be that of a consequence.
    mostly = (past.filter(whole).mean() >= 0.5) | (other.filter(whole).mean() > 0.5)
    return (mostly & ~(pl.col("rising") & ~other).any()).over(_VALUE).fill_null(False)


def _is_out_of_scale(subject: Subject) -> pl.Expr:
    """Tolls far above the storm's own that no post lays to it, such as an older storm's."""
    if not set(subject.own) & subject.storms:
        return pl.lit(False)
    value = pl.col("value")
    tied = pl.col("of_own_storm") & ~pl.col("opinion") & ~pl.col("looks_back")
    tied &= _SURE & (pl.col("stance") == "stated") & (pl.col("label") == "dead")
    ceiling = pl.when(tied.sum() > 1).then(value.filter(tied).max()).over("label")
    return ((value > _OUT_OF_SCALE * ceiling) & ~pl.col("rising").any().over(_VALUE)).fill_null(
        False
    )


def _is_rumour() -> pl.Expr:
    """Values that are no facts, however many posts tell them as such."""
    stance = pl.col("stance")
    stated, guessed = stance == "stated", stance == "guessed"
    official = stated & pl.col("official")
    debunked = ((stance == "denied").sum() > 1) & ~official.any()
    # Many posts drop the "feared". A fear has come true once officials give it and nobody fears it.
    feared = (guessed.sum() > 2) & (guessed.sum() >= _FEARED * (stated | guessed).sum())
    came_true = (official & (guessed.cum_sum(reverse=True) == 0)).sum() > 1
    return (debunked | (feared & ~came_true)).over(_VALUE)


def _is_part(subject: Subject) -> pl.Expr:
    value, everybody = pl.col("value"), pl.col("for_everybody")
    # Eighteen children are not the toll, once two posts give a higher one for everybody.
    group = (everybody == 0) & (value < value.filter(everybody > 1).max().over("label"))
    # One who is found is all of them, if only one was missing.
    only_one = ((value == 1) & (everybody > 1) & (everybody == everybody.max())).any().over("label")
    group &= ~((value == 0) & (pl.col("label") == "missing") & only_one)
    site = pl.col("at_one_site") & ~pl.col("label").is_in(_OF_NO_SITE)
    # A hospital's patients are only some of those whom others count without naming it.
    by_site = pl.mean("by_site").over(_VALUE) >= _PLACED
    whole = value.filter((everybody > 1) & ~by_site).max().over("label")
    shared = (*_TAKEN_IN, "dead") if is_widespread(subject.hazard) else _TAKEN_IN
    share = by_site & (STEP * value < whole) & pl.col("label").is_in(shared)
    # So are one service's rescues, as nobody is rescued any less.
    share |= (pl.col("label") == "rescued") & (_FAR_BELOW * value < whole)
    share &= ~pl.col("revised").any().over(_VALUE)
    stray = (pl.col("relation") == "beside") & pl.col("owns") & (pl.col("givers") == 1)
    stray &= pl.len().over("label", "key") == 1
    # The event's magnitude is that of its main shock.
    most = everybody.max().over("label")
    known = (everybody >= most.clip(2, ESTABLISHED)) & (4 * everybody >= most)
    aftershock = (
        (pl.col("label") == "magnitude")
        & ((pl.col("revised") & ~pl.col("rising")).mean().over(_VALUE) < _REVISED)
        & (NEAR * value < value.filter(known).max().over("label"))
    )
    # Where several fires burn, one that is contained says nothing of the others.
    named = pl.col("relation").is_in(["unlisted", "unrelated"])
    one_fire = (pl.col("label") == "contained") & named
    one_fire &= pl.col("key").filter(named).n_unique().over("label") > 1
    return (
        group | share | stray | aftershock | one_fire | (site & is_widespread(subject.hazard))
    ).fill_null(False)


def _with_names(claims: pl.DataFrame, subject: Subject) -> pl.DataFrame:
    """Adds the `name` and `key` of the place, or other culprit, that each count is given for."""
    known = name_keys(pl.concat([claims["place"], claims["culprit"]]), subject.ordinary)

    def of(column: str, what: str) -> pl.Expr:
        return pl.col(column).replace_strict(
            known["written"], known[what], default=None, return_dtype=pl.String
        )

    key, own = pl.col("key"), list(subject.own)
    own_storms = [name for name in own if name in subject.storms]
    stranger = ~of("culprit", "key").is_in(own).fill_null(True)
    # Whoever rescues people is no other disaster.
    is_storm = of("culprit", "key").is_in(list(subject.storms))
    stranger &= ~pl.col("label").is_in(_HELPED) | is_storm.fill_null(False)
    if not subject.storms:
        stranger &= ~_names_any(own)  # "Driver kills 5 in Harbury" names no other event.
    claims = claims.with_columns(
        key=pl.when(stranger).then(of("culprit", "key")).otherwise(of("place", "key")),
        name=of("place", "name"),
        is_place=~stranger & ~of("place", "key").is_in(list(subject.storms)).fill_null(True),
        with_own=_names_any(own),
        of_own_storm=pl.any_horizontal(
            of(column, "key").is_in(own_storms).fill_null(False) for column in ("culprit", "place")
        ),
        with_home=_names_any([subject.home] if subject.home else []),
        givers=pl.len().over(_VALUE),
    ).with_columns(key=pl.when(pl.col("is_place") | ~key.is_in(own)).then(key))
    if is_widespread(subject.hazard):
        claims = _with_opening_places(claims, own)
    # Dhaka is not a mere part of the event in Bangladesh while it is given the same counts.
    given, placed = pl.len().over(*_VALUE, "key"), key.count().over(_VALUE)
    mostly = key.is_not_null() & (2 * given > placed) & (given >= _PLACED * pl.col("givers"))
    return claims.with_columns(owns=mostly).with_columns(
        owns=pl.col("owns") & (pl.mean("owns").over("label", "key") >= 0.5)
    )


def _with_opening_places(claims: pl.DataFrame, own: list[str]) -> pl.DataFrame:
    """As in "Honduras mourns its 23 dead", where another post gives that count for Honduras."""
    key = pl.col("key")
    given = {
        name: pl.col(name).filter(key.is_not_null() & pl.col("is_place")).first().over(_VALUE)
        for name in ("key", "name")
    }
    named = key.is_null() & pl.col("text").str.starts_with(given["name"]) & ~given["key"].is_in(own)
    return claims.with_columns(
        pl.when(named).then(theirs).otherwise(name).alias(name) for name, theirs in given.items()
    )


def _names_any(keys: list[str]) -> pl.Expr:
    """Whether a claim's clause has one of these names."""
    if not keys:
        return pl.lit(False)
    return pl.format(" {} ", "stems").str.contains_any([f" {k} " for k in keys]).fill_null(False)


def _relations(claims: pl.DataFrame, subject: Subject) -> pl.DataFrame:
    """For each `key`, the `area` that it names and its `relation`."""
    names = (
        claims.drop_nulls("key")
        .group_by("key")
        .agg(
            name=pl.col("name").mode().sort().last(),
            is_place=pl.mean("is_place") >= 0.5,
            linked=pl.mean("with_own") > (_LINKED if is_widespread(subject.hazard) else 0.5),
            with_home=(pl.col("with_home") & pl.col("alone")).any(),
            is_source=pl.col("text").str.contains(pl.col("name") + ":", literal=True).all(),
            uses=pl.len(),
        )
        .sort("key")
    )
    home = subject.home_name or ""
    others = names.filter("is_place", pl.col("key").ne_missing(subject.home))
    uses = dict(others.select("name", "uses").iter_rows())
    areas = areas_of(uses | subject.places, list(subject.places)) if uses else Areas()
    around = name_keys(pl.Series(areas.around, dtype=pl.String), frozenset())["key"]
    widespread = is_widespread(subject.hazard)
    # Off the map, the one valley or county that is named is taken to hold the towns.
    wider = [name for name in {home, *uses} if name.rpartition(" ")[2].lower() in _AREAS]

    def relation(key: str, name: str, *facts: bool) -> Relation:
        is_place, linked, with_home, is_source = facts
        if key == subject.home:
            return "home"
        # With no main place, each of several countries has its own counts.
        if not subject.own and widespread and areas.countries > 1 and name in areas.names:
            return "beside"
        # The gazetteer lacks "Philippine", which has the key of the Philippines.
        adjective = key in around and name not in areas.names
        # Letters that no place goes by are an agency's or a newspaper's.
        initials = is_place and name.isupper() and len(name) <= _INITIALS
        # So is an unknown name that only ever stands before a colon.
        unlisted = name not in areas.names
        speaker = (initials or is_source) and (unlisted or (initials and is_source and name[2:]))
        if not subject.own or adjective or (is_place and speaker):
            return "same"
        if name in areas.names and areas.main and is_place:
            if areas.holds(name, areas.main):
                return "same"
            if areas.holds(home, name):
                return "inside"
            if name in areas.neighbours and (widespread or linked):
                return "beside" if widespread else "inside"
            # Only a storm or a wave travels far. "First Boston, now Texas" tells of two events.
            reached = any(areas.holds(place, name) for place in subject.places)
            travels = (subject.storms and (linked or reached)) or subject.hazard == "tsunami"
            return "beside" if key in subject.own or travels else "unrelated"
        # A building or a fire that many posts name is the event's, as a far city need not be.
        familiar = key in subject.familiar and name not in areas.names
        if not (is_place and (linked or familiar or key in subject.own)):
            return "unrelated"
        if areas.main or name in areas.names:
            return "same" if key in subject.own else "unlisted"
        if [name] == wider:
            return "same"
        # An event at one spot is in one place, under whatever names. And without the gazetteer,
        # "Varland floods: 7 dead in Pellam" puts one in the other.
        return "beside" if widespread and not with_home else "inside"

    rows = [
        (key, areas.names.get(name, name), relation(key, name, *facts), name in areas.names)
        for key, name, *facts in names.drop("uses").iter_rows()
    ]
    schema = {"key": pl.String, "area": pl.String, "relation": pl.String, "listed": pl.Boolean}
    return pl.DataFrame(rows, schema, orient="row")
