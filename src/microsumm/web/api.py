"""The routes for programs. The page uses them too."""

from typing import Annotated, Any

from fastapi import APIRouter, File, Request, Response

from microsumm.pipeline.api import prepare
from microsumm.summary import Summary
from microsumm.web.bodies import OfSource, Output, Summarize, Upload
from microsumm.web.context import NamedSource, Run, SourceId, Sources
from microsumm.web.methods import OfferedMethod, offered
from microsumm.web.sources import SourceInfo
from microsumm.web.uploads import read_upload
from microsumm.web.work import Progress

router = APIRouter(prefix="/api")

_MEDIA_TYPES = {
    "json": "application/json",
    "html": "text/html",
    "markdown": "text/markdown",
    "csv": "text/csv",
    "text": "text/plain",
}
_A_SUMMARY: dict[int | str, dict[str, Any]] = {
    200: {
        "description": "What `microsumm summarize` writes in that format.",
        "content": {media_type: {} for media_type in _MEDIA_TYPES.values()},
    }
}


def _written(summary: Summary, body: Output) -> Response:
    return Response(body.picked(summary).render(body.format), media_type=_MEDIA_TYPES[body.format])


@router.post("/summarize", responses=_A_SUMMARY)
async def summarize(body: Summarize, run: Run) -> Response:
    """Summarize the posts in the request. Nothing is kept."""

    def work() -> Response:
        request = body.request(explain=body.explained)
        return _written(prepare(body.posts, **body.reading()).answer(request), body)

    return await run(work)


@router.get("/methods")
def methods() -> list[OfferedMethod]:
    """The methods, with the options that a request may set."""
    return offered()


@router.post("/sources", status_code=201)
async def upload(body: Annotated[Upload, File()], library: Sources, run: Run) -> SourceInfo:
    """Read files, remove them, and keep their posts in memory to summarize many times."""
    source = await run(lambda: read_upload(body))
    return source.describe(library.add(source))


@router.get("/sources/{id}")
async def describe(id: SourceId, source: NamedSource, run: Run) -> SourceInfo:
    """How many posts there are, and from when."""
    return await run(lambda: source.describe(id))


@router.delete("/sources/{id}", status_code=204)
async def forget(id: SourceId, library: Sources) -> None:
    """Forget an upload's posts."""
    library.forget(id)


@router.get("/sources/{id}/revision")
def revision(source: NamedSource) -> str:
    """A value that changes whenever a store's posts do."""
    return source.revision()


@router.post("/sources/{id}/summary", responses=_A_SUMMARY)
async def summarize_source(body: OfSource, source: NamedSource, run: Run) -> Response:
    """Summarize kept posts."""

    def work() -> Response:
        request = body.request(explain=body.explained)
        summary = source.snapshot(body.revision).answer(request)
        return _written(summary, body)

    return await run(work)


@router.get("/progress/{job}")
async def progress(job: str, request: Request) -> Progress | None:
    """How far the request with this `X-Job` header is. To cancel it, close its connection."""
    return request.app.state.workers.progress(job)
