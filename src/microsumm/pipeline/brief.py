"""Write the brief of a view."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from microsumm.brief_report import Brief
from microsumm.briefing.candidates import Candidates
from microsumm.briefing.changes import with_changes
from microsumm.briefing.gather import candidates_of
from microsumm.briefing.key_figures import checkable
from microsumm.briefing.lines import lines_of
from microsumm.briefing.model import bundled_model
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
    view.findings.figures_beside(lambda: view.corpus.derived(_private, view.findings))
    private, pleas = view.corpus.derived(_private, view.findings)
    is_pinned = np.isin(np.arange(len(private)), pinned)
    withheld = view.corpus.posts["index"].filter(pleas & matching & ~is_pinned).to_list()
    figures = view.corpus.lately(
        (checkable, view.findings),
        lambda: checkable(view.findings, view.posts["index"].filter(private[view.rows])),
    )
    lines, places = [], []
    quotable, disaster = matching & ~private, view.corpus.derived(is_disaster)
    if disaster and quotable.any():
        places = list(counted_places(view.side(quotable)).values())
    if (usable := quotable | is_pinned).any():
        candidates = _candidates(view.side(usable), request, is_pinned[usable], private[usable])
        lines = lines_of(candidates, asked.model or bundled_model(), request.budget.size)
    notices = [*view.notices, *_withheld_notice(withheld), *view.notices_on(figures)]
    if more := len(view.findings.figures) - len(figures):
        notices.append(f"The page has no room for {count_of(more, 'more key figure')}.")
    if not lines:
        notices.append(f"No post has a statement to pass on in {request.budget.size:,} words.")
    brief = Brief(
        lines,
        figures,
        tuple(places) if tells_where(places, view.corpus.count(quotable)) else (),
        tuple(withheld),
        asked.timezone,
        input=view.input,
        scope=titled(view),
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


def _candidates(view: View, request: Request, pinned: Mask, private: Mask) -> Candidates:
    digest = request.summarizer
    assert isinstance(digest, Digest)
    asked = view.findings, digest, pinned.tobytes()
    return view.corpus.lately(asked, lambda: candidates_of(view.findings, digest, pinned, private))


def _withheld_notice(indexes: list[int]) -> list[str]:
    named = ", ".join(map(str, indexes[:_PLEAS_NAMED])) + ", …" * (len(indexes) > _PLEAS_NAMED)
    notice = (
        f"Left out for their private details: {count_of(len(indexes))} that may ask for help "
        f"(index {named})."
    )
    return [notice] if indexes else []
