"""The routes for people: the page, its files, and what it asks for."""

from importlib.resources import files
from pathlib import PurePath
from typing import Annotated

from fastapi import APIRouter, File, HTTPException, Response
from fastapi.responses import HTMLResponse

from microsumm.pipeline.brief_request import DEFAULT_WORDS
from microsumm.pipeline.request import DEFAULT_POSTS
from microsumm.registry import DEFAULT_METHOD
from microsumm.web import limits
from microsumm.web.bodies import Reading, Upload
from microsumm.web.context import NamedSource, Run, Sources
from microsumm.web.formats import for_excel, written
from microsumm.web.methods import offered
from microsumm.web.questions import Text
from microsumm.web.sources import SERVED, SourceInfo
from microsumm.web.uploads import read_upload
from microsumm.web.views import Shown, View, shown, templates
from microsumm.web.wording import label, reworded, with_page_words

router = APIRouter(include_in_schema=False)

_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
# Read once, so that a request picks from these and never names a file.
_STATIC = {
    file.name: file.read_bytes()
    for folder in (files("microsumm.web") / "static", files("microsumm.render") / "templates")
    for file in folder.iterdir()
    if PurePath(file.name).suffix in _MEDIA_TYPES
}


class Download(View):
    format: Text
    decimal_comma: bool = False


@router.get("/")
def page(library: Sources) -> HTMLResponse:
    return HTMLResponse(
        templates.get_template("page.html").render(
            served=SERVED in library.permanent,
            methods=offered(),
            default_method=DEFAULT_METHOD,
            default_posts=DEFAULT_POSTS,
            default_words=DEFAULT_WORDS,
            reading=Reading.model_fields,
            label=label,
            limits=limits,
        )
    )


@router.get("/static/{name}")
async def static(name: str) -> Response:
    if name not in _STATIC:
        raise HTTPException(404)
    return Response(_STATIC[name], media_type=_MEDIA_TYPES[PurePath(name).suffix])


@router.post("/page/upload")
async def upload(body: Annotated[Upload, File()], library: Sources, run: Run) -> SourceInfo:
    source = await run(lambda: read_upload(body, reworded))
    return source.describe(library.add(source, expires=True))


@router.post("/page/{id}/view")
async def view(body: View, source: NamedSource, run: Run) -> Shown:
    return await run(lambda: shown(body, source.snapshot(body.revision, hold=body.hold)))


@router.post("/page/{id}/download")
async def download(body: Download, source: NamedSource, run: Run) -> Response:
    def work() -> Response:
        snapshot = source.snapshot(body.revision)
        question = body.question(snapshot, body.marks(snapshot), body.format)
        result = with_page_words(question.answer(snapshot))
        if body.format == "csv":
            return for_excel(result, decimal_comma=body.decimal_comma)
        return written(result, body.format)

    return await run(work)
