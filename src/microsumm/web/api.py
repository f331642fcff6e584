"""The routes for programs."""

from typing import Annotated, Any

from fastapi import APIRouter, File, HTTPException, Request, Response

from microsumm.pipeline.api import prepare
from microsumm.web import bodies
from microsumm.web.context import NamedSource, Run, SourceId, Sources
from microsumm.web.formats import MEDIA_TYPES, written
from microsumm.web.methods import OfferedMethod, offered
from microsumm.web.snapshot import Snapshot
from microsumm.web.sources import Source, SourceInfo, Store
from microsumm.web.uploads import read_upload
from microsumm.web.watching import Status
from microsumm.web.work import Progress

router = APIRouter(prefix="/api")

_A_RESULT: dict[int | str, dict[str, Any]] = {
    200: {
        "description": "What the command writes in the `format` that was asked for.",
        "content": {media_type: {} for media_type in MEDIA_TYPES.values()},
    }
}


def _of_posts(body: bodies.OfPosts) -> Response:
    return written(body.answer(Snapshot(prepare(body.posts, **body.reading()))), body.format)


def _of_source(body: bodies.OfSource, source: Source) -> Response:
    return written(body.answer(source.snapshot(body.revision)), body.format)


@router.post("/summarize", responses=_A_RESULT)
async def summarize(body: bodies.Summarize, run: Run) -> Response:
    """Summarize the posts in the request. Nothing is kept."""
    return await run(lambda: _of_posts(body))


@router.post("/brief", responses=_A_RESULT)
async def brief(body: bodies.BriefOfPosts, run: Run) -> Response:
    """Write the brief of the posts in the request. Nothing is kept."""
    return await run(lambda: _of_posts(body))


@router.post("/themes", responses=_A_RESULT)
async def themes(body: bodies.ThemesOfPosts, run: Run) -> Response:
    """Find the themes of the posts in the request. Nothing is kept."""
    return await run(lambda: _of_posts(body))


@router.post("/places", responses=_A_RESULT)
async def places(body: bodies.PlacesOfPosts, run: Run) -> Response:
    """Find the places that the posts in the request name. Nothing is kept."""
    return await run(lambda: _of_posts(body))


@router.get("/methods")
def methods() -> list[OfferedMethod]:
    """The methods, with the options that a request may set."""
    return offered()


@router.post("/sources", status_code=201)
async def upload(body: Annotated[bodies.Upload, File()], library: Sources, run: Run) -> SourceInfo:
    """Read files, remove them, and keep their posts in memory to ask about many times."""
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


@router.get("/sources/{id}/status")
def status(source: NamedSource) -> Status:
    """A store's last post and its watcher's last check, with a warning if either is late."""
    if not isinstance(source, Store):
        raise HTTPException(400, "Only a store of `microsumm watch` has a status.")
    return source.status()


@router.post("/sources/{id}/summary", responses=_A_RESULT)
async def summarize_source(body: bodies.SummaryOfSource, source: NamedSource, run: Run) -> Response:
    """Summarize kept posts."""
    return await run(lambda: _of_source(body, source))


@router.post("/sources/{id}/brief", responses=_A_RESULT)
async def brief_of_source(body: bodies.BriefOfSource, source: NamedSource, run: Run) -> Response:
    """Write the brief of kept posts."""
    return await run(lambda: _of_source(body, source))


@router.post("/sources/{id}/themes", responses=_A_RESULT)
async def themes_of_source(body: bodies.ThemesOfSource, source: NamedSource, run: Run) -> Response:
    """Find the themes of kept posts."""
    return await run(lambda: _of_source(body, source))


@router.post("/sources/{id}/places", responses=_A_RESULT)
async def places_of_source(body: bodies.PlacesOfSource, source: NamedSource, run: Run) -> Response:
    """Find the places that kept posts name."""
    return await run(lambda: _of_source(body, source))


@router.get("/progress/{job}")
async def progress(job: str, request: Request) -> Progress | None:
    """How far the request with this `X-Job` header is. To cancel it, close its connection."""
    return request.app.state.workers.progress(job)
