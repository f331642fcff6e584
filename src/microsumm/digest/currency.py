"""Show the latest state of things, and mark an earlier one."""

from collections.abc import Callable, Sequence

import numpy as np

from microsumm.corpus.repeats import edits, similar_pairs
from microsumm.corpus.wording import Wording
from microsumm.digest.evidence import Evidence
from microsumm.types import Floats, Ints, Mask

# A later wording of a line replaces it unless it reads this much worse, as when it is cut off.
_MIN_SCORE_SHARE = 0.6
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
        usable = np.flatnonzero(toll.current & available)
        if toll.superseded[current] and len(usable) and not toll.current[shown].any():
            current = _best(usable, scores())
            break
    for _ in range(_MAX_CHANGES):
        later = evidence.superseding(current)
        if np.isin(later, shown).any() or not available[later].any():
            break
        current = _best(later[available[later]], scores())
    return current


def _best(rows: Ints, scores: Floats | Ints) -> int:
    return int(rows[np.argmax(scores[rows])])


def _last_wording(evidence: Evidence, row: int, available: Mask) -> int:
    """A later post that changes a word or two may be a reversal that no list knows."""
    corpus, time = evidence.corpus, evidence.corpus.derived(Wording).time
    rows, _ = similar_pairs(corpus, np.array([row]))
    reads_well = evidence.text_scores[rows] >= _MIN_SCORE_SHARE * evidence.text_scores[row]
    original = ~corpus.posts["repost"].to_numpy()[rows]
    rows = rows[available[rows] & reads_well & original & (time[rows] > time[row])]
    rows = rows[edits(corpus, rows, np.full(len(rows), row))]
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
