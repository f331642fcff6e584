"""Select from a view, and present the selection as a `Summary`."""

from collections.abc import Sequence
from dataclasses import replace

from microsumm.corpus import Corpus
from microsumm.corpus.profiles import profiles
from microsumm.digest.evidence import MAX_POSTS
from microsumm.digest.topic import is_disaster
from microsumm.geo.gazetteer import gazetteer
from microsumm.methods import Budget
from microsumm.pipeline.places import counted_places
from microsumm.pipeline.present import present
from microsumm.pipeline.request import Request
from microsumm.pipeline.select import Selector
from microsumm.pipeline.view import View
from microsumm.progress import report
from microsumm.render.outline import count_of
from microsumm.summary import FrontSummary, Summary
from microsumm.topics.title import topic_title
from microsumm.types import Figure, Mask, Post, Selection


def summary_of(view: View, request: Request, pinned: Sequence[int]) -> Summary:
    corpus, selector = view.corpus, Selector(view.findings, request)
    figures: tuple[Figure, ...] = ()
    if request.summarizer.with_figures:
        figures = view.findings.figures_beside(lambda: _read_ahead(corpus))
    report("Choosing posts")
    view, allowed = view.searched(request.query, request.encoder)
    if request.period:
        selections = selector.timeline(allowed, request.period, pinned)
    else:
        selections = {None: selector.best(allowed, pinned)}
    superseded = selector.superseded([row for part in selections.values() for row in part.rows])
    posts = [
        replace(post, period=start)
        for start, selection in selections.items()
        for post in present(
            view.findings,
            selection,
            explain=request.explain,
            by_first_copy=bool(start),
            superseded=superseded,
        )
    ]
    notices = [notice for selection in selections.values() for notice in selection.notices]
    notices += _shortlist_notice(corpus, list(selections.values()))
    front: tuple[FrontSummary, ...] = ()
    if request.encoder is not None and not request.query:
        notices.append("The encoder was not used: a summary uses it only with a query.")
    if request.summarizer.with_figures:
        notices += view.notices_on(figures)
    if request.period:
        notices += _left_out_of_timeline(corpus, allowed, len(posts), request.query)
    else:
        notices += _shortfall(posts, request.budget, int(allowed.sum()), request.query)
        front = tuple(
            FrontSummary(
                a.objectives, present(view.findings, Selection([*a.rows]), explain=request.explain)
            )
            for a in selections[None].front
        )
    scope, mapped = view.scope, request.explain and request.mapped
    if mapped:  # The event's name takes the places, which only this report has time to find.
        from microsumm.pipeline.brief import titled

        scope = titled(view)
    elif request.summarizer.with_figures and not view.title:
        scope = replace(scope, title=corpus.derived(topic_title) or scope.title)
    report("Choosing posts", 1, 1)
    return Summary(
        method=request.method_name,
        posts=posts,
        input=view.input,
        scope=scope,
        figures=figures,
        section_order=() if request.period else selections[None].section_order,
        front=front,
        notices=tuple(dict.fromkeys((*view.notices, *notices))),
        volume=view.volume if request.explain else (),
        places=tuple(counted_places(view.side(allowed)).values()) if mapped else (),
    )


def _read_ahead(corpus: Corpus) -> object:
    """What the key figures will need last, and what the digest will need first."""
    places = corpus.derived(is_disaster) and gazetteer()
    return places, corpus.pairs, len(corpus) <= MAX_POSTS and corpus.derived(profiles)


def _shortlist_notice(corpus: Corpus, selections: list[Selection]) -> list[str]:
    size = max((chosen.shortlist for chosen in selections), default=0) or len(corpus)
    total = corpus.total_distinct
    notice = f"Chosen from a shortlist of {size:,} of the {total:,} distinct posts."
    # A sample has a notice of its own.
    return [notice] if size < total and not corpus.is_sample else []


def _left_out_of_timeline(
    corpus: Corpus, allowed: Mask, shown: int, query: str | None
) -> list[str]:
    notices = []
    if untimed := corpus.count_distinct(allowed & corpus.posts["first_time"].is_null().to_numpy()):
        notices.append(
            f"Without a time, and so in no period: {count_of(untimed, 'distinct post')}."
        )
    if query and (hidden := corpus.count_distinct(allowed) - shown) > 0:
        found = count_of(hidden, "distinct post")
        notices.append(f"Matching but not shown, as repeats or for lack of room: {found}.")
    return notices


def _shortfall(posts: list[Post], budget: Budget, available: int, query: str | None) -> list[str]:
    if budget.in_words:
        return [] if posts else [f"No post is short enough for {budget.size:,} words."]
    if available >= budget.size or not budget.exact:
        return []
    found = count_of(available, "distinct post") + (" for the query" if query else "")
    return [f"Asked for {budget.size:,} posts, but found only {found}."]
