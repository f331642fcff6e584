"""Select from a view, and present the selection as a `Summary`."""

from collections.abc import Sequence
from dataclasses import replace

from microsumm.corpus import Corpus
from microsumm.methods import Budget
from microsumm.pipeline.present import present
from microsumm.pipeline.request import Request
from microsumm.pipeline.select import Selector, candidates
from microsumm.pipeline.view import View
from microsumm.progress import report
from microsumm.render.outline import count_of
from microsumm.summary import FrontSummary, Summary
from microsumm.types import Post, Selection


def summary_of(view: View, request: Request, pinned: Sequence[int]) -> Summary:
    corpus, selector = view.corpus, Selector(view.findings, request)
    figures = view.findings.figures if request.summarizer.with_figures else ()
    report("Choosing posts")
    allowed = candidates(corpus, request)
    if request.period:
        selections = selector.timeline(allowed, request.period)
    else:
        selections = {None: selector.best(allowed, pinned)}
    posts = [
        replace(post, period=start)
        for start, selection in selections.items()
        for post in present(corpus, selection, explain=request.explain)
    ]
    notices = [notice for selection in selections.values() for notice in selection.notices]
    notices += _shortlist_notice(corpus, list(selections.values()))
    front: tuple[FrontSummary, ...] = ()
    if not request.period:
        notices += _shortfall(posts, request.budget, int(allowed.sum()), request.query)
        front = tuple(
            FrontSummary(
                a.objectives, present(corpus, Selection([*a.rows]), explain=request.explain)
            )
            for a in selections[None].front
        )
    report("Choosing posts", 1, 1)
    return Summary(
        method=request.method_name,
        posts=posts,
        input=view.input,
        scope=replace(view.scope, query=request.query),
        figures=figures,
        front=front,
        notices=tuple(dict.fromkeys((*view.notices, *notices))),
        volume=view.volume if request.explain else (),
    )


def _shortlist_notice(corpus: Corpus, selections: list[Selection]) -> list[str]:
    size = max((chosen.shortlist for chosen in selections), default=0) or len(corpus)
    total = corpus.total_distinct
    notice = f"Chosen from a shortlist of {size:,} of the {total:,} distinct posts."
    return [notice] if size < total else []


def _shortfall(posts: list[Post], budget: Budget, available: int, query: str | None) -> list[str]:
    if budget.in_words:
        return [] if posts else [f"No post is short enough for {budget.size:,} words."]
    if available >= budget.size:
        return []
    found = count_of(available, "distinct post") + (" for the query" if query else "")
    return [f"Asked for {budget.size:,} posts, but found only {found}."]
