"""Statements whose claim, count, number to call, name or site another post calls wrong."""

from operator import ne

import numpy as np
import polars as pl

from microsumm.briefing.candidates import Candidates
from microsumm.corpus.repeats import products
from microsumm.figures.vocabulary import KINDS
from microsumm.types import Mask

_SLIPPED = 0.35  # Of the digits.
_NUMBER = r"[0-9](?:[ -]?[0-9]){6,14}"
_RATHER_THAN = "(?:(?:[,(;–—] ?| - )(?i:not)| and not|instead of|rather than) "
_NOT_THIS_NUMBER = rf"{_RATHER_THAN}\+?({_NUMBER})"
_NOT_THIS_COUNT = rf"{_RATHER_THAN}([0-9]{{1,4}})(?:$|[ .)])"
_NOT_THIS_NAME = rf"{_RATHER_THAN}(?:the |in |at )?(\p{{Lu}}\w+)"
_MOST_CORRECTIONS, _SAME_WORDS = 50, 0.3
_FRAUD = "(?:scam|fake|fraud|phishing|bogus)"
_SITE = r"((?:[a-z0-9-]+\.)+[a-z]{2,}(?:/[\w/-]+)?)"
_FRAUDULENT = (
    rf"{_SITE}/? (?:\w+ )?(?:is|are) (?:an? )?{_FRAUD}",
    rf"{_FRAUD}\w* (?:\w+ )?(?:site|website|link|page):? (?:https?://)?{_SITE}",
)


def is_taken_back(candidates: Candidates) -> Mask:
    checks = _miscounted, _misdialled, _misnamed, _leads_to_fraud, _denied_before
    return np.any([check(candidates) for check in checks], axis=0)


def _denied_before(candidates: Candidates) -> Mask:
    """A rumour goes on being told after its denial."""
    denials = candidates.posts[candidates.denies][:_MOST_CORRECTIONS].tolist()
    again = [post for denial in denials for post in candidates.evidence.superseding(denial)]
    return np.isin(candidates.posts, again) & candidates.bare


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
    given = numbers.to_list()
    for row in np.flatnonzero(corrects)[:_MOST_CORRECTIONS].tolist():
        # A town's numbers are all much alike, so it is the one in the likest words.
        alike = products(candidates.gist, np.array([row]))[:, 0]
        slips = [
            (alike[other], number)
            for right in set(given[row]) - wrong
            for other in np.flatnonzero(~corrects).tolist()
            for number in given[other]
            if _is_slip(number, right)
        ]
        wrong.update([max(slips)[1]] if slips and not wrong.intersection(given[row]) else [])
    gives = numbers.list.eval(pl.element().is_in(pl.Series(list(wrong), dtype=pl.String).implode()))
    return gives.list.any().to_numpy() & ~corrects


def _is_slip(number: str, right: str) -> bool:
    return len(number) == len(right) and 0 < sum(map(ne, number, right)) <= _SLIPPED * len(right)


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
    """It gives a site that a post calls a scam, even one that is not quoted. A scam's name is often
    a part of the true one, so only whole names count."""
    findings = candidates.evidence.findings
    posts = (findings.event or findings).posts["text"]
    posts = posts.filter(posts.str.contains(f"(?i){_FRAUD}")).str.to_lowercase()
    named = pl.concat(posts.str.extract(pattern) for pattern in _FRAUDULENT).drop_nulls()
    scams, site = named.str.strip_prefix("www.").implode(), pl.element().str.strip_prefix("www.")
    is_scam = site.is_in(scams) | site.str.replace("/.*", "").is_in(scams)
    sites = candidates.statements.texts.str.to_lowercase().str.extract_all(_SITE)
    return sites.list.eval(is_scam).list.any().to_numpy() & ~candidates.on("disputed")
