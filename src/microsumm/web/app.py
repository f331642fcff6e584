"""Put the application together and run it."""

import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from typing import Any

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from microsumm.errors import MicrosummError
from microsumm.web import api, page, wording
from microsumm.web.guard import Guard, refusal
from microsumm.web.sources import Library, Source
from microsumm.web.work import Workers


class Problem(BaseModel):
    detail: str


def create_app(served: Source | None = None, *, token: str | None = None) -> FastAPI:
    app = FastAPI(
        title="microsumm",
        version=version("microsumm"),
        summary="Turn short posts about an event into the few dozen to read.",
        # FastAPI's own documentation pages load scripts from elsewhere.
        docs_url=None,
        redoc_url=None,
        responses={"4XX": {"model": Problem, "description": "What is wrong, in a sentence."}},
        exception_handlers=dict.fromkeys(
            (MicrosummError, RequestValidationError, HTTPException, Exception), _say
        ),
    )
    app.state.library, app.state.workers = Library(served), Workers()
    app.include_router(api.router)
    app.include_router(page.router)
    app.add_middleware(Guard, token=token)
    return app


def create_server(app: FastAPI) -> uvicorn.Server:
    # An access log would hold the token.
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, ws="none", timeout_graceful_shutdown=1
    )
    server = uvicorn.Server(config)
    app.state.workers.stopping = lambda: server.should_exit
    return server


def run(app: FastAPI, listener: socket.socket) -> None:
    # Killed outright, the server would leave behind an upload that it was reading.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        create_server(app).run([listener])


async def _say(request: Request, error: Exception) -> Response:
    for_page = request.scope["path"].startswith("/page/")
    worded, called = (wording.reworded, wording.quoted) if for_page else (str, str)
    match error:
        case MicrosummError():
            return refusal(400, worded(str(error)))
        case RequestValidationError():
            return refusal(422, worded(_mistake(error.errors()[0], called)))
        case HTTPException():
            return refusal(error.status_code, error.detail)
    return refusal(500, "Something went wrong inside microsumm. The server's log has the details.")


def _mistake(error: dict[str, Any], called: Callable[[str], str]) -> str:
    if error["type"] == "json_invalid" or len(error["loc"]) < 2:
        return "The body must be a JSON object, sent as Content-Type: application/json."
    name = error["loc"][1]
    if error["type"] == "extra_forbidden":
        return f"Unknown field {name!r}. /openapi.json lists those that a request may have."
    if error["type"] == "missing":
        return f"The request needs {name}."
    subject, _, rest = error["msg"].removeprefix("Value error, ").partition(" should ")
    name = called(name)
    return f"{name} should {rest}." if rest else f"Cannot use {name}: {subject}."
