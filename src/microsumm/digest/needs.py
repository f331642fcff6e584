"""What a duty officer needs a line on, however few posts have it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from microsumm.digest.kinds import informative
from microsumm.digest.model import KINDS
from microsumm.digest.tolls import Toll
from microsumm.types import Floats, Ints, Mask

# The probability of informing that a post needs. Directions are seldom worded like news, so they
# need less of the model's confidence.
_MIN_INFORMATIVE, _MIN_INFORMATIVE_DIRECTION = 0.7, 0.45
# The probability of a fitting kind that a common cue needs, and a rare and specific one.
_MIN_KIND, _MIN_KIND_RARE_CUE = 0.3, 0.1
# "Residents must" and "open ... cots" direct, where one such word alone may only report.
DIRECTION_WORDS = 2


@dataclass(frozen=True, eq=False)
class Need:
    what: str
    scores: Floats
    """How well each post meets it; 0 for those that do not."""
    popularity: float = 0.2
    """The power of coverage in the choice. A post that is sent once never has much of it."""

    directs: Mask | None = None
    """Where the need is a place's own, the posts that give a direction and no mere mention."""

    def is_met_by(self, rows: Sequence[int] | Ints) -> bool:
        return bool(self.scores[list(rows)].any())


def actions(cues: pl.DataFrame, kinds: Floats) -> Iterator[Need]:
    """A number to call, then the rest by urgency. A cue counts only in posts of a fitting kind."""
    cue = {name: cues[name].to_numpy() for name in cues.columns}
    damage, advice, aid = (kinds[:, KINDS.index(name)] for name in ("damage", "advice", "help"))
    sure = (informative(kinds) >= _MIN_INFORMATIVE) & ~cue["personal"]
    plausible = informative(kinds) >= _MIN_INFORMATIVE_DIRECTION
    directs = np.where(cue["direction"], 2.0 ** cue["direction words"] * plausible, sure)
    orders = cue["direction words"] >= DIRECTION_WORDS
    invites = cue["hotline"] | np.where(cue["contact"], plausible, sure)
    official = 1.0 + cue["contact"] + 2 * cue["hotline words"]
    asks = 2 * cue["needs"] * (aid >= _MIN_KIND_RARE_CUE) * np.sqrt(aid)

    def likely(kind: Floats, least: float = _MIN_KIND) -> Floats:
        return kind * (kind >= least)

    yield Need("a number to call", cue["phone"] * invites * official)
    yield Need("an evacuation", cue["evacuation"] * directs * (1 + 2 * advice), directs=orders)
    yield Need("a shelter", cue["shelter"] * directs * (1 + 2 * (advice + aid)), directs=orders)
    yield Need("a health warning", cue["health"] * directs * likely(advice, _MIN_KIND_RARE_CUE))
    yield Need("a warning", cue["warning"] * directs * likely(advice))
    yield Need("what is needed", sure * (asks + cue["giving"] * likely(aid)))
    yield Need("damage", (1 + cue["damage"]) * sure * likely(damage), popularity=1)
    yield Need("a closure", cue["closure"] * directs * likely(damage + advice))


def needs_of(cues: pl.DataFrame, kinds: Floats, tolls: Sequence[Toll]) -> list[Need]:
    deaths = [
        Need(f"the figure of {toll.value:,} dead", toll.current * 1.0, popularity=1)
        for toll in tolls
        if toll.label == "dead"
    ] or [casualties(cues, kinds)]
    return [need for need in (*deaths, *actions(cues, kinds)) if need.scores.any()]


def casualties(cues: pl.DataFrame, kinds: Floats) -> Need:
    counted = (cues["casualties"] & cues["number"]).to_numpy()
    return Need(
        "a count of casualties",
        counted * (informative(kinds) >= _MIN_INFORMATIVE) * 1.0,
        popularity=1,
    )
