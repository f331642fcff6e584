"""Write the brief of a view."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from microsumm.brief_report import Brief
from microsumm.briefing.candidates import Candidates
from microsumm.briefing.changes import with_changes
from microsumm.briefing.context import about_place, context_of
from microsumm.briefing.gather import candidates_of
from microsumm.briefing.key_figures import checkable
from microsumm.briefing.lines import lines_of
from microsumm.briefing.period import without_strays
from microsumm.briefing.private import private_posts
from microsumm.briefing.title import title_of
from microsumm.corpus import Corpus
from microsumm.digest.method import Digest
from microsumm.digest.topic import is_disaster
from microsumm.findings import Findings
from microsumm.pipeline.brief_request import BriefRequest
from microsumm.pipeline.places import counted_places
from microsumm.pipeline.request import Request
from microsumm.pipeline.view import View
from microsumm.progress import report
from microsumm.render.maps import tells_where
from microsumm.render.outline import count_of
from microsumm.result import Scope
from microsumm.topics.title import topic_title
from microsumm.types import Mask

_PLEAS_NAMED = 10


def brief_of(view: View, request: Request, asked: BriefRequest, pinned: Sequence[int]) -> Brief:
    report("Writing the brief")
    view, matching = view.searched(request.query, request.encoder)
    event = view.event or view
    own = view.corpus.rows_in(event.corpus)
    view.findings.figures_beside(lambda: event.corpus.derived(_private, event.findings))
    private, pleas = event.corpus.derived(_private, event.findings)
    is_pinned, matching = (
        np.isin(np.arange(len(private)), own[rows]) for rows in (list(pinned), matching)
    )
    withheld = event.corpus.posts["index"].filter(pleas & matching & ~is_pinned).to_list()
    figures = event.corpus.lately(
        (checkable, event.findings),
        lambda: checkable(event.findings, event.posts["index"].filter(private[event.rows])),
    )
    lines, places = [], []
    quotable = matching & ~private
    if view.corpus.derived(is_disaster) and quotable.any():
        places = list(counted_places(event.side(quotable)).values())
    if (quotable | is_pinned).any():
        candidates = _candidates(event, request, quotable | is_pinned, is_pinned, private)
        if view.asked.place:
            candidates = about_place(candidates, view.asked.place)
        lines = lines_of(candidates, asked.model, request.budget.size)
    scope, strays = _with_period(titled(view), event.posts["time"])
    notices = [*view.notices, *strays, *_withheld_notice(withheld), *view.notices_on(figures)]
    if more := len(view.findings.figures) - len(figures):
        notices.append(f"The page has no room for {count_of(more, 'more key figure')}.")
    if not lines:
        words = count_of(request.budget.size, "word")
        notices.append(f"No post has a statement to pass on in {words}.")
    brief = Brief(
        lines,
        figures,
        tuple(places) if tells_where(places, event.corpus.count(quotable)) else (),
        tuple(withheld),
        asked.timezone,
        input=view.input,
        scope=scope,
        notices=tuple(notices),
    )
    report("Writing the brief", 1, 1)
    if asked.earlier:
        brief = with_changes(brief, asked.earlier)
    if asked.writer:
        from microsumm.briefing.writer import with_prose

        brief = with_prose(brief, asked.writer)
    return brief


def titled(view: View) -> Scope:
    """With a title that the posts suggest, unless the user has given one."""
    title = view.title or view.corpus.derived(_title, view.findings)
    return replace(view.scope, title=title or view.scope.title)


def _title(corpus: Corpus, findings: Findings) -> str | None:
    if corpus.derived(is_disaster):
        return title_of(findings)
    public = np.flatnonzero(~corpus.derived(_private, findings)[0])
    return topic_title(corpus.take(public)) if len(public) else None


def _private(corpus: Corpus, findings: Findings) -> tuple[Mask, Mask]:
    return private_posts(corpus, findings.geography.places)


def _candidates(
    event: View, request: Request, asked: Mask, pinned: Mask, private: Mask
) -> Candidates:
    digest, used = request.summarizer, asked.copy()
    assert isinstance(digest, Digest)
    used[context_of(event.corpus, asked, ~private)] = True
    view, masks = event.side(used), (pinned[used], private[used], asked[used])
    key = view.findings, digest, *(mask.tobytes() for mask in masks)
    return view.corpus.lately(key, lambda: candidates_of(view.findings, digest, *masks))


def _with_period(scope: Scope, times: pl.Series) -> tuple[Scope, list[str]]:
    """That of the whole event, as the key figures are; and word of any posts outside it."""
    usual = without_strays(times)
    if not (strays := times.count() - len(usual)):
        return replace(scope, last=usual[-1] if len(usual) else None), []
    notice = f"Not counted in the period, for a date far from all others: {count_of(strays)}."
    return replace(scope, first=usual[0], last=usual[-1]), [notice]


def _withheld_notice(indexes: list[int]) -> list[str]:
    named = ", ".join(map(str, indexes[:_PLEAS_NAMED])) + ", …" * (len(indexes) > _PLEAS_NAMED)
    notice = (
        f"Left out for their private details: {count_of(len(indexes))} that may ask for help "
        f"(index {named})."
    )
    return [notice] if indexes else []
