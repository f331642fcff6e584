"""Statements that are plainly out of date, whatever the model makes of them."""

from datetime import timedelta

import numpy as np
import polars as pl

from microsumm.briefing.candidates import Candidates
from microsumm.briefing.corrections import is_taken_back
from microsumm.briefing.numerals import tokens_of
from microsumm.corpus.profiles import profiles
from microsumm.figures.tally import ESTABLISHED, FLUCTUATING, NEAR
from microsumm.figures.validity import MEASURES
from microsumm.figures.vocabulary import KINDS
from microsumm.types import Mask

OLD_HOURS = 36
"""Nobody should act on an older warning."""
_DAY_HOURS = 18
# A time that ends its clause, and so has no weekday or date.
_UNTIL = r"(?i)(?:until|till) [0-9][0-9:.]* ?[ap]\.?m\.?(?: tonight| today| tomorrow)?(?:$|[,.;])"
_SETTLING_VOICES = 10
# A smaller count, or a round one, could be of anything.
_TELLING, _RETOLD_FOR = 21, timedelta(hours=12)


def is_stale(candidates: Candidates) -> Mask:
    """It doubts what many now report, or gives a size, a trend or a number that is left behind."""
    settled = candidates.unsure & (candidates.echoes > _SETTLING_VOICES)
    overtaken = _outgrown(candidates) | _has_former_count(candidates)
    return settled | _other_size(candidates) | overtaken | is_taken_back(candidates)


def has_run_out(candidates: Candidates) -> Mask:
    """Its "today", "tomorrow" or "until 6 pm" is past, in whatever time zone it was written."""
    marks, until = candidates.marks, candidates.statements.texts.str.contains(_UNTIL).to_numpy()
    days = [marks.has("tomorrow") & ~until, marks.has("tomorrow", "today") | until]
    return candidates.age > np.select(days, [OLD_HOURS, _DAY_HOURS], np.inf)


def _other_size(candidates: Candidates) -> Mask:
    """Than a key figure's."""
    counts, cues = candidates.counts, candidates.cues
    tolls = [toll.superseded[candidates.posts] for toll in candidates.evidence.tolls]
    superseded = np.any([np.zeros(len(cues), dtype=bool), *tolls], axis=0)
    # A denial may name the false count, but not the one that was right at the time.
    refutes = candidates.denies & (candidates.numbers.sum(axis=1) <= 1)
    # A short number to call looks like a count.
    calls = (cues["phone"] | (cues["contact"] & cues["hotline"])).to_numpy()
    differs = (counts.differs & ~_may_update(candidates)).any(axis=1)
    return differs & ~refutes & (superseded | ~(counts.part | calls))


def _has_former_count(candidates: Candidates) -> Mask:
    """In whatever words: "two Canadians among 233 victims", posted while the toll was 233."""
    findings, tokens = candidates.evidence.findings, candidates.statements.derived(tokens_of)
    totals = {f.kind: float(f.current.value) for f in findings.figures if not f.place}
    value, total = pl.col("value"), pl.col("label").replace_strict(totals, default=0.0)
    former = findings.claims.filter(
        ~pl.col("label").is_in([*FLUCTUATING, *MEASURES]),
        pl.col("stance") == "stated",
        value.is_between(_TELLING, total / NEAR),
        value % 10 > 0,
        ~value.is_in([float(figure.current.value) for figure in findings.figures]),
    )
    hours = former.select("value", pl.col("time").dt.truncate("1h")).unique()
    given = tokens.of("number").join(hours, "value")
    posted = candidates.statements.posts["first_time"].gather(given["row"])
    then = ((posted - given["time"]).abs() <= _RETOLD_FOR).fill_null(True)
    return np.isin(np.arange(len(candidates.posts)), given["row"].filter(then)) & ~candidates.denies


def _may_update(candidates: Candidates) -> Mask:
    """For each of `KINDS`: it gives a higher count than a figure that few have given, and later."""
    values, times = candidates.counts.values, candidates.statements.posts["first_time"]
    updates = np.zeros(values.shape, dtype=bool)
    for figure in candidates.evidence.findings.figures:
        if figure.current.support < ESTABLISHED and figure.current.time:
            kind, later = KINDS.index(figure.kind), times > figure.current.time
            higher = values[:, kind] > figure.current.value
            updates[:, kind] |= later.fill_null(False).to_numpy() & higher
    return updates & ~candidates.unsure[:, None]


def _outgrown(candidates: Candidates) -> Mask:
    """It says of a river, say, that it is rising, and a later one that it has peaked."""
    names = candidates.statements.derived(profiles).names
    turns = candidates.lateness * candidates.marks.has("turned")
    last_turn = np.zeros(names.shape[1])
    np.maximum.at(last_turn, names.indices, np.repeat(turns, np.diff(names.indptr)))
    turned = np.zeros(len(turns))
    np.maximum.at(turned, names.tocoo().row, last_turn[names.indices])
    return candidates.marks.has("rising") & (turned > candidates.lateness)
