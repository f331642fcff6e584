"""Statements that are plainly out of date, whatever the model makes of them."""

from datetime import timedelta
from operator import ne

import numpy as np
import polars as pl

from microsumm.briefing.candidates import Candidates
from microsumm.briefing.numerals import tokens_of
from microsumm.corpus.profiles import profiles
from microsumm.corpus.repeats import products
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
_SLIPPED_DIGITS = 2
_NUMBER = r"[0-9](?:[ -]?[0-9]){6,14}"
_RATHER_THAN = "(?:[,(] ?(?:and )?not|instead of) "
_NOT_THIS_NUMBER = rf"{_RATHER_THAN}\+?({_NUMBER})"
_NOT_THIS_COUNT = rf"{_RATHER_THAN}([0-9]{{1,4}})(?:$|[ .)])"
_NOT_THIS_NAME = rf"{_RATHER_THAN}(?:the |in |at )?(\p{{Lu}}\w+)"
_MOST_CORRECTIONS, _SAME_WORDS = 50, 0.3
_FRAUD = "(?:scam|fake|fraud|phishing|bogus)"
_SITE = r"((?:[a-z0-9-]+\.)+[a-z]{2,}(?:/[\w/-]+)?)"
_FRAUDULENT = (
    rf"(?i){_SITE}/? (?:\w+ )?(?:is|are) (?:an? )?{_FRAUD}",
    rf"(?i){_FRAUD}\w* (?:\w+ )?(?:site|website|link|page):? (?:https?://)?{_SITE}",
)
# A smaller count, or a round one, could be of anything.
_TELLING, _RETOLD_FOR = 21, timedelta(hours=12)


def is_stale(candidates: Candidates) -> Mask:
    """It doubts what many now report, or gives a size, a trend or a number that is left behind."""
    settled = candidates.unsure & (candidates.echoes > _SETTLING_VOICES)
    outsized = _other_size(candidates)
    corrected = _miscounted(candidates) | _misdialled(candidates) | _misnamed(candidates)
    overtaken = _outgrown(candidates) | _has_former_count(candidates)
    return settled | outsized | corrected | overtaken | _leads_to_fraud(candidates)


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
    given = tokens.of("number").join(former.select("value", "time").unique(), "value")
    posted = candidates.statements.posts["first_time"].gather(given["row"])
    then = ((posted - given["time"]).abs() <= _RETOLD_FOR).fill_null(True)
    return np.isin(np.arange(len(candidates.posts)), given["row"].filter(then)) & ~candidates.denies


def _misnamed(candidates: Candidates) -> Mask:
    """It has the name that a later correction of the same words takes back: "Loay, not Loboc"."""
    texts = candidates.statements.texts
    taken_back = texts.str.extract(_NOT_THIS_NAME)
    corrects = candidates.marks.has("correction", "amends") & taken_back.is_not_null().to_numpy()
    wrong = np.zeros(len(texts), dtype=bool)
    for row in np.flatnonzero(corrects)[:_MOST_CORRECTIONS].tolist():
        alike = products(candidates.gist, np.array([row]))[:, 0] > _SAME_WORDS
        named = texts.str.contains(taken_back[row], literal=True).to_numpy()
        wrong |= alike & named & (candidates.lateness < candidates.lateness[row])
    return wrong & ~corrects


def _leads_to_fraud(candidates: Candidates) -> Mask:
    """It gives a site that a post calls a scam, even one that is not quoted."""
    findings = candidates.evidence.findings
    posts = (findings.event or findings).posts["text"]
    posts = posts.filter(posts.str.contains(f"(?i){_FRAUD}"))
    sites = pl.concat(posts.str.extract(pattern) for pattern in _FRAUDULENT).drop_nulls().unique()
    gives = candidates.statements.texts.str.contains_any(
        [*sites, "\0"], ascii_case_insensitive=True
    )
    return gives.to_numpy() & ~candidates.on("disputed")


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


def _miscounted(candidates: Candidates) -> Mask:
    """It gives a count that a later post corrects or denies, and no key figure bears out."""
    counts, posts = candidates.counts, candidates.statements.posts
    replaced = pl.col("text").str.extract(_NOT_THIS_COUNT).cast(pl.Float64)
    value = pl.when(stance="denied").then("value").otherwise(replaced)
    turn = "time" if candidates.dated else "index"
    denials = candidates.evidence.findings.claims.group_by("label", value).agg(pl.max(turn))
    own = posts["first_time" if candidates.dated else "index"]
    wrong = np.zeros(len(posts), dtype=bool)
    for kind, count, last in denials.drop_nulls().iter_rows():
        earlier = (own < last).fill_null(False).to_numpy()
        wrong |= (counts.values[:, KINDS.index(kind)] == count) & earlier & (count > 0)
    return wrong & ~(candidates.denies | candidates.marks.has("correction") | counts.gives.any(1))


def _misdialled(candidates: Candidates) -> Mask:
    """It gives a number to call that a post calls wrong, even one that is not quoted, or that a
    correction gives with other digits."""
    findings, texts = candidates.evidence.findings, candidates.statements.texts
    named = (findings.event or findings).posts["text"].str.extract(_NOT_THIS_NUMBER).drop_nulls()
    numbers = texts.str.extract_all(_NUMBER).list.eval(pl.element().str.replace_all("[ -]", ""))
    corrects = candidates.marks.has("correction") | texts.str.contains(_NOT_THIS_NUMBER).to_numpy()
    wrong = set(named.str.replace_all("[ -]", ""))
    right = set(numbers.filter(corrects).explode().drop_nulls()) - wrong
    for number in set(numbers.explode().drop_nulls()) - right:
        if any(_is_slip(number, other) for other in right):
            wrong.add(number)
    gives = numbers.list.eval(pl.element().is_in(pl.Series(list(wrong), dtype=pl.String).implode()))
    return gives.list.any().to_numpy() & ~corrects


def _is_slip(number: str, right: str) -> bool:
    return len(number) == len(right) and sum(map(ne, number, right)) <= _SLIPPED_DIGITS
