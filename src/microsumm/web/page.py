"""The routes for people: the page, its files, and the report that it shows."""

from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import PurePath

import jinja2
from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import HTMLResponse

from microsumm.errors import MicrosummError
from microsumm.pipeline.request import DEFAULT_POSTS
from microsumm.registry import DEFAULT_METHOD
from microsumm.render import html
from microsumm.summary import FrontSummary, Summary
from microsumm.web import limits
from microsumm.web.bodies import Reading, View
from microsumm.web.context import NamedSource, Run, Sources
from microsumm.web.methods import offered
from microsumm.web.sources import SERVED, Snapshot

router = APIRouter(include_in_schema=False)

_templates = html.templates.overlay(
    loader=jinja2.ChoiceLoader(
        [jinja2.PackageLoader("microsumm.web"), jinja2.PackageLoader("microsumm.render")]
    )
)
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
# Read once, so that a request picks from these and never names a file.
_STATIC = {
    file.name: file.read_bytes()
    for file in (
        *(files("microsumm.web") / "static").iterdir(),
        files("microsumm.render") / "templates" / "report.css",
    )
}


@dataclass(frozen=True)
class _Column:
    method: str
    summary: Summary | None = None
    error: str = ""
    indexes: set[int] = field(default_factory=set)


@router.get("/")
def page(library: Sources) -> HTMLResponse:
    return HTMLResponse(
        _templates.get_template("page.html").render(
            served=SERVED if SERVED in library.permanent else "",
            methods=offered(),
            default_method=DEFAULT_METHOD,
            default_posts=DEFAULT_POSTS,
            reading=Reading.model_fields,
            limits=limits,
        )
    )


@router.get("/static/{name}")
async def static(name: str) -> Response:
    if name not in _STATIC:
        raise HTTPException(404)
    return Response(_STATIC[name], media_type=_MEDIA_TYPES[PurePath(name).suffix])


@router.post("/view/{id}")
async def view(body: View, source: NamedSource, run: Run) -> HTMLResponse:
    return await run(lambda: HTMLResponse(_view(body, source.snapshot(body.revision))))


def _view(body: View, snapshot: Snapshot) -> str:
    summary = body.picked(snapshot.answer(body.request(explain=True)))
    first = _column(summary)
    columns = [first]
    for method in dict.fromkeys(body.compare):
        if method == summary.method:
            continue
        try:
            request = body.request(method=method, options={}, explain=True)
            columns.append(_column(snapshot.answer(request)))
        except MicrosummError as error:
            columns.append(_Column(method, error=str(error)))
    on_front = (n for n, other in enumerate(summary.front) if _indexes(other) == first.indexes)
    return _templates.get_template("view.html").render(
        summary=summary,
        scope="",
        columns=columns,
        settings=body,
        picked=next(on_front, None) if body.pick is None else body.pick,
        revision=snapshot.revision,
    )


def _column(summary: Summary) -> _Column:
    return _Column(summary.method, summary, indexes=_indexes(summary))


def _indexes(summary: Summary | FrontSummary) -> set[int]:
    return {post.index for post in summary.posts}
