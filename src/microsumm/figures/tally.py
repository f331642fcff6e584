"""A figure's reports as arrays: who gave which value, in what manner and when."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from propcache import cached_property

from microsumm.figures.questions import Question
from microsumm.types import Floats, Ints, Mask

NEAR = 1.1
"""Values within this ratio of each other agree, as 233 and "over 230" do."""
STEP = 1.5
"""A count that rises by less than this ratio bears out the one before it."""
LEAP = 3
"""A count that changes by more than this ratio leaps."""
FLUCTUATING = ("missing", "stranded", "sheltered", "without power", "category", "wind")
"""Counts that fall in the ordinary course of an event. All others but a magnitude grow."""
LATEST = 200
"""Bounds the work for one figure: so many of the latest reports, and as many of the earlier."""
ROUND = 50
"""A multiple of this is likely to have been rounded."""
RECENT = 5
"""So many reports back is still recent."""
_MANY = 15
ESTABLISHED = 3
"""Beside a value with so many voices, a lone one is a slip or an unconfirmed update."""
_ECHO = 3  # Two alike may be one person's double post.

_STANCE = pl.col("stance")
_STATED = _STANCE == "stated"
_UNGROUNDED = ~pl.col("clear") | ~(pl.col("grounded") | pl.col("with_own"))
_RISEN_TO = pl.col("value").mul(_STATED & pl.col("rising")).cum_max()
_MARKS: dict[str, pl.Expr] = {
    **{stance: _STANCE.eq(stance) for stance in ("stated", "guessed", "denied", "part", "foreign")},
    # Stated as a fact, but taken for a part, a rumour or another event's from its context.
    "set aside": ~_STATED & (pl.col("as_read") == "stated") & ~pl.col("elsewhere"),
    "ungrounded": _UNGROUNDED,
    "plain": ~(_UNGROUNDED | pl.col("opinion") | pl.col("partial")),
    "overtaken": (_RISEN_TO / pl.col("value")).is_between(NEAR, LEAP) & ~pl.col("revised"),
    # Those who post the same words as their own are a second voice, however many they are.
    "echoed": (pl.col("originals") >= _ECHO) & pl.col("many_authors"),
}
_COLUMNS = (
    *("value", "turn", "timed", "claims_since", "hours_since", "official", "rising", "revised"),
    *("rough", "opinion", "partial", "grounded", "with_own", "local", "credence"),
)


@dataclass(frozen=True)
class Tally:
    """Matrices have a row for each distinct value, and a column for each report."""

    question: Question
    reports: dict[str, Floats]
    values: Floats
    gives: Mask

    @classmethod
    def of(cls, question: Question) -> "Tally":
        # An account that repeats itself is one voice.
        first = pl.struct("value", "stance", "author").is_first_distinct()
        table = question.reports.filter(first | pl.col("author").is_null())
        table = table.select(*_COLUMNS, **_MARKS)
        turns = np.arange(len(table))
        earlier, latest = turns[:-LATEST], turns[-LATEST:]
        kept = np.append(earlier[:: len(earlier) // LATEST + 1], latest)
        reports = dict(zip(table.columns, table.to_numpy().astype(float)[kept].T, strict=True))
        values = np.unique(reports["value"])
        return cls(question, reports, values, values[:, None] == reports["value"])._doubting()

    def _doubting(self) -> "Tally":
        """One or two posts are only guessing, if several have since announced a lower count, or if
        they go against many."""
        since = np.arange(len(self.voices)) > self.span[0][:, None]
        lower = self.ratios(self.reports["value"]) < -np.log(NEAR)
        passed_over = self.count(lower & since, "rising") >= ESTABLISHED
        passed_over |= self._outweighed()
        passed_over &= self.count(self.gives) < ESTABLISHED
        doubted = (passed_over @ self.gives) * self.reports["stated"]
        stances = {
            "stated": self.reports["stated"] - doubted,
            "guessed": self.reports["guessed"] + doubted,
        }
        return replace(self, reports=self.reports | stances)

    @property
    def grows(self) -> bool:
        return self.question.kind not in (*FLUCTUATING, "magnitude")

    @cached_property
    def voices(self) -> Floats:
        """For each report: how many it speaks for in stating its value as this figure's."""
        return self.reports["stated"] * (1 + self.reports["echoed"])

    @cached_property
    def stated(self) -> Mask:
        """For each value."""
        return self.count(self.gives) > 0

    @cached_property
    def span(self) -> tuple[Ints, Ints]:
        """The first and the last report that states each value, or failing that, mentions it."""
        weights = self.gives * (1 + self.reports["stated"])
        return weights.argmax(axis=1), len(self.voices) - 1 - weights[:, ::-1].argmax(axis=1)

    def count(self, among: Mask, mark: str | None = None) -> Floats:
        """For each value, the voices of some reports, or of those of them that have a mark."""
        return among @ (self.voices * (self.reports[mark] if mark else 1))

    def ratios(self, others: Floats) -> Floats:
        """The logarithm of each other's ratio to each value. From one to none is a leap."""
        least = 1 / (LEAP + 1)
        return np.log(others.clip(least)) - np.log(self.values.clip(least))[:, None]

    def replaces(self) -> Mask:
        """For each pair of values: whether the second is an exact count that several have given,
        and only since the first was last told."""
        first, last = self.span
        exact = self.count(self.gives) - self.count(self.gives, "rough") > 1
        return (first > last[:, None]) & exact & (self.values % ROUND > 0)

    def revised_magnitude(self) -> float | None:
        """That of the last revision, if the reports since have followed it. One that is far from
        the most reported is an aftershock's."""
        if self.question.kind != "magnitude":
            return None
        revisions = self.reports["revised"] * self.reports["stated"]
        since = self.count(self.gives & (revisions.cumsum() == revisions.sum()))
        best, usual = since.argmax(), self.count(self.gives).argmax()
        followed = self.gives[best] @ revisions > 0 and since[best] >= ESTABLISHED
        near = abs(self.ratios(self.values)[best, usual]) <= np.log(NEAR)
        return float(self.values[best]) if followed and near else None

    def candidates(self) -> Mask:
        """The values that may be shown. One voice never makes a figure, but where a count climbs
        so fast that each step has only one, the steps bear each other out."""
        voices = self.count(self.gives)
        if self.question.kind == "magnitude":
            # Agencies differ, and so do aftershocks, so the last word is no better than the first.
            lately = self.count(self.gives & (2 * self.voices.cumsum() > self.voices.sum()))
            revised = self.count(self.gives, "revised") > 0
            return (voices > 1) & ((lately == lately[voices > 1].max(initial=0)) | revised)
        return (voices >= ESTABLISHED) | (self.stated & self._borne_out())

    def _borne_out(self) -> Mask:
        voices, first = self.count(self.gives), self.span[0]
        gaps, established = abs(self.ratios(self.values)), voices >= ESTABLISHED
        near, steps = gaps <= np.log(NEAR), gaps <= np.log(STEP if self.grows else NEAR)
        official = self.count(self.gives, "official")[:, None] > 0
        # The other step is a recent one, and no established value lies between the two.
        band = established.cumsum()
        beside = (band == band[:, None]) & (first >= first[:, None] - RECENT) & ~established
        fresh = np.where(self._only_retold(), voices.clip(max=1), voices)
        climbs = (beside & (near | (steps & official))) @ fresh > 1
        # The last word on a figure that has moved before, if it is a plain step on.
        last = self.span[1] == self.voices.cumsum().argmax()
        earlier = (gaps <= np.log(LEAP)) & (first < first[:, None]) & self.stated
        goes_on = last & (earlier.sum(axis=1) > 1) & (earlier @ voices >= ESTABLISHED)
        goes_on &= self.count(self.gives, "plain") > 0
        return (fresh > 1) | ((climbs | goes_on) & ~(near @ established))

    def _only_retold(self) -> Mask:
        """Whether its second voice came after a report of a higher count, and gave no sign of
        knowing better. Old news goes on being passed round, so that confirms nothing."""
        turns, ratios = np.arange(len(self.voices)), self.ratios(self.reports["value"])
        higher = (ratios > np.log(NEAR)) & (turns > self.span[0][:, None])
        higher &= (self.voices > 0) & (self.reports["opinion"] + self.reports["partial"] == 0)
        since = higher.cumsum(axis=1) > 0
        insists = self.count(self.gives & since, "official") + self.count(self.gives, "revised")
        return self.grows & (self.count(self.gives & ~since) < 2) & (insists == 0)

    def _outweighed(self) -> Mask:
        """Two posts never outweigh fifteen, unless they announce a rise or a revision."""
        first, last = self.span
        announced = self.count(self.gives, "rising") + self.count(self.gives, "revised") > 0
        rivals = (abs(self.ratios(self.values)) > np.log(NEAR)) & (last >= first[:, None] - RECENT)
        return ~announced & (rivals @ (self.count(self.gives) >= _MANY))
