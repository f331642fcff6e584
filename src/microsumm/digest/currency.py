"""Show the latest state of things, and mark an earlier one."""

from collections.abc import Callable, Sequence

import numpy as np

from microsumm.corpus.profiles import profiles
from microsumm.corpus.repeats import compare
from microsumm.digest.evidence import Evidence
from microsumm.types import Floats, Ints, Mask

# A later wording of a line replaces it unless it reads this much worse: cut off, or a reply.
_MIN_SCORE_SHARE = 0.75
# No state changes more often than this in earnest, and opposed posts can lead round in a circle.
_MAX_CHANGES = 6


def current_version(
    evidence: Evidence,
    row: int,
    shown: Sequence[int],
    available: Mask,
    scores: Callable[[], Floats],
    *,
    known: bool = False,
) -> int:
    """The post itself, or the one that has the last word on its subject if no line has yet."""
    current = row
    # A second step finds a notice that came back word for word.
    if not known and (current := _last_wording(evidence, row, available)) != row:
        current = _last_wording(evidence, current, available)
    for toll in evidence.tolls:
        if (
            toll.superseded[current]
            and not toll.current[shown].any()
            and (usable := toll.current & available).any()
        ):
            current = _best(np.flatnonzero(usable), scores())
            break
    for _ in range(_MAX_CHANGES):
        later = evidence.superseding(current)
        if not available[later].any() or np.isin(later, shown).any():
            break
        current = _best(later[available[later]], scores())
    return current


def _best(rows: Ints, scores: Floats | Ints) -> int:
    return int(rows[np.argmax(scores[rows])])


def _last_wording(evidence: Evidence, row: int, available: Mask) -> int:
    """A later post that changes a word or two may be a reversal that no list knows."""
    corpus, time = evidence.corpus, evidence.corpus.derived(profiles).time
    reads_well = evidence.text_scores >= _MIN_SCORE_SHARE * evidence.text_scores[row]
    usable = available & reads_well & ~corpus.posts["repost"].to_numpy() & (time > time[row])
    rows = np.flatnonzero(usable & compare(corpus, [row]).edits[:, 0] if usable.any() else usable)
    return _best(rows, time) if len(rows) else row


def superseded(evidence: Evidence, shown: Sequence[int]) -> dict[int, int]:
    """For each line that is out of date, the post that has made it so: a line, if there is one."""
    found, is_shown = {}, np.isin(np.arange(len(evidence.corpus)), shown)
    for row in shown:
        later = evidence.superseding(row)
        counts = [np.flatnonzero(t.current & is_shown) for t in evidence.tolls if t.superseded[row]]
        if len(rows := np.concatenate([later[is_shown[later]], *counts, later[-1:]])):
            found[row] = int(rows[0])
    return found
