"""What a duty officer needs a line on, however few posts have it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from microsumm.digest.kinds import informative
from microsumm.digest.model import KINDS
from microsumm.digest.tolls import Toll
from microsumm.types import SECTIONS, Floats, Ints

AFFECTED, _, ADVICE, HELP, _ = SECTIONS
_SURE, _PLAUSIBLE, _LIKELY = 0.7, 0.45, 0.3
_PERSONAL, _CONFIRMED = 0.6, 1.5


@dataclass(frozen=True, eq=False)
class Need:
    what: str
    section: str | None
    """Where every post that meets it goes; None where that depends on what else it says."""
    fit: Floats
    """How well each post meets it; 0 for those that do not."""
    popularity: float = 0.15
    """The power of coverage in the choice. A post that is sent once never has much of it."""

    def is_met_by(self, rows: Sequence[int] | Ints) -> bool:
        return bool(self.fit[list(rows)].any())


def actions(cues: pl.DataFrame, kinds: Floats) -> Iterator[Need]:
    """A number to call, then the rest by urgency. A cue counts only in posts of a fitting kind."""
    cue = {name: cues[name].to_numpy() for name in cues.columns}
    damage, advice, aid = (kinds[:, KINDS.index(name)] for name in ("damage", "advice", "help"))
    chance = informative(kinds)
    personal = np.where(cue["personal"], _PERSONAL, 1)
    sure = (chance >= _SURE) * personal
    # Directions are seldom worded like news, so they need less of the model's confidence.
    plausible = (chance >= _PLAUSIBLE) * personal
    directs = np.where(cue["direction"], 2.0 ** cue["direction words"] * plausible, sure)
    invites = np.where(cue["hotline"], personal, np.where(cue["contact"], plausible, sure))
    official = 1 + cue["contact"] + 2 * cue["hotline words"]
    asks = 2 * cue["needs"] * (aid >= _LIKELY / 3) * np.sqrt(aid)

    def likely(kind: Floats) -> Floats:
        return kind * (kind >= _LIKELY)

    yield Need("a number to call", HELP, cue["phone"] * invites * official)
    yield Need("an evacuation", ADVICE, cue["evacuation"] * directs * (0.5 + advice))
    yield Need("a shelter", HELP, cue["shelter"] * directs * (0.5 + advice + aid))
    yield Need(
        "a health warning", ADVICE, cue["health"] * directs * advice * (advice >= _LIKELY / 3)
    )
    yield Need("a warning", None, cue["warning"] * directs * likely(advice))
    yield Need("what is needed", None, sure * (asks + cue["giving"] * likely(aid)))
    yield Need("damage", None, (1 + cue["damage"]) * sure * likely(damage), popularity=1)
    yield Need("a closure", None, cue["closure"] * directs * likely(damage + advice))


def needs_of(
    cues: pl.DataFrame, kinds: Floats, tolls: Sequence[Toll], telltales: csr_array
) -> list[Need]:
    deaths = [toll_need(toll) for toll in tolls if toll.label == "dead"]
    number, *others = actions(cues, kinds)
    # A number that several posts give is likelier to be right, and to be for everyone.
    givers = telltales.multiply(telltales.sum(axis=0)).max(axis=1).toarray()
    number = replace(number, fit=number.fit * np.where(givers > 1, _CONFIRMED, 1))
    return [need for need in (*deaths, number, *others) if need.fit.any()]


def toll_need(toll: Toll) -> Need:
    return Need(
        f"the figure of {toll.value:,} {toll.label}",
        AFFECTED,
        toll.current.astype(float),
        popularity=1,
    )
