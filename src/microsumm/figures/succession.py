"""Which value of a figure is current: replay the values as they caught on."""

from math import sqrt

from microsumm.figures.tally import Tally

SUPPORTED = 2.0
"""The weight of two plain reports."""
NEAR = 1.4
LEAP = 3.0
# Stale values are repeated, so a new one needs only this share of what the old one gets since.
_TO_RISE, _TO_FALL = 0.25, 0.6
SHRINKING = ("missing", "stranded", "without power")
"""Counts that fall in the ordinary course of an event."""


def current_value(label: str, values: list[Tally], least: float) -> Tally | None:
    """Each value with a backing of `least` replaces the one before, if it can."""
    credible = [tally for tally in values if tally.credible]
    current = None
    for tally in sorted(credible, key=lambda tally: tally.onset):
        backing = _backing(tally, credible)
        if backing >= least and (current is None or _replaces(label, tally, backing, current)):
            current = tally
    return current


def had_its_run(old: Tally, new: Tally) -> bool:
    return old.since(new.onset) <= 0.75 * old.weight


def _backing(tally: Tally, values: list[Tally]) -> float:
    """A value's weight, with that of the slightly higher ones after it, which bear it out."""
    return tally.stated + sum(
        other.stated
        for other in values
        if tally.value < other.value <= NEAR * tally.value and other.turns[0] > tally.turns[0]
    )


def _adds_nothing(new: Tally, old: Tally) -> bool:
    if new.value > old.value:
        # "Nearly 350" does not improve on 346.
        return new.rough and new.value < 1.1 * old.value and new.stated < old.stated
    # Neither "over 200" nor "12 tourists" contradicts 232.
    bound = new.rough and old.value <= 2 * new.value and not new.revised
    return bound or (new.partial and not old.partial)


def _replaces(label: str, new: Tally, backing: float, old: Tally) -> bool:
    rises = new.value > old.value
    if _adds_nothing(new, old) or (not rises and new.stated < SUPPORTED):
        return False
    expected = new.revised or (rises and new.value <= LEAP * old.value)
    if not expected and not _convinces(label, new, backing, old):
        return False
    # Among hundreds of reports of a value, a few slips of the finger are to be expected.
    if not new.revised and backing < sqrt(old.stated) / (4 if new.official else 2):
        return False
    share = _TO_RISE if expected else _TO_FALL
    # A rumour does not displace a value that officials go on giving.
    upheld = old.since(new.onset, official=True)
    if upheld > SUPPORTED and new.since(0, official=True) < share * upheld:
        return False
    if not had_its_run(old, new):
        return new.stated > old.stated
    rival = old.since(new.onset) * min(old.stated / old.weight, 1)
    return (backing if rises else new.stated) >= share * rival


def _convinces(label: str, new: Tally, backing: float, old: Tally) -> bool:
    """A fall or a leap may be a local count or a hoax: the better known the old value, the more
    it takes."""
    if len(new.turns) == 1 and not new.official and backing == new.stated:
        return False
    if new.local and not old.local:
        return False
    if new.value < old.value:
        if new.turns[0] < old.turns[0] and not new.official:
            return False  # The old news, told again.
        if not new.dated and new.authority <= 1.5 * old.authority and new.stated <= old.stated:
            return False  # Without times, it may as well be the earlier value.
        if label in SHRINKING and new.turns[0] > old.turns[0]:
            return True
    needed = max(2 * SUPPORTED, sqrt(old.stated) * (1 if new.official else 2))
    # An old value that was barely known gives way sooner, but not to a tenth of itself.
    if new.official >= old.official and 10 * new.value > old.value:
        needed = min(needed, 0.75 * old.stated)
    return backing >= needed
