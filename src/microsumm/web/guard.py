"""Decide who may ask at all, and how much they may send, before any route sees a request."""

import json
import secrets
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from microsumm.hosts import is_loopback
from microsumm.web import limits

UPLOAD_PATHS = ("/api/sources", "/page/upload")

_HEADERS = {
    # The report that the API returns as HTML carries its styles inline.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "style-src 'self' 'unsafe-inline'; img-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def refusal(status: int, sentence: str) -> Response:
    # Escaped to ASCII, since the sentence may quote text that UTF-8 cannot hold.
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return Response(json.dumps({"detail": sentence}), status, headers, "application/json")


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self.app = app
        self.token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        request = Request(scope)
        answer = self._foreign(request) or self._without_token(request) or self.app
        return await answer(scope, _limited(request, receive), send_with_headers)

    def _foreign(self, request: Request) -> Response | None:
        host = request.headers.get("host", "").lower()
        # Another site can point its own name at loopback, but it cannot know a token.
        if not self.token and not _names_loopback(host):
            return refusal(403, "This server answers only under localhost or a loopback address.")
        origin = request.headers.get("origin", f"http://{host}").lower()
        # Browsers send no Origin with an image or a link, and only a link to the page is welcome.
        elsewhere = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if origin not in (f"http://{host}", f"https://{host}") or (
            elsewhere and request.scope["path"] != "/"
        ):
            return refusal(403, "This server does not answer requests from other sites.")
        return None

    def _without_token(self, request: Request) -> Response | None:
        if not self.token:
            return None
        # Browsers share cookies between the ports of a host.
        cookie = f"microsumm-{(request.scope.get('server') or ('', 0))[1]}"
        if request.scope["path"] == "/" and self._is_token(request.query_params.get("token", "")):
            response = RedirectResponse("/", 303)
            secure = request.scope["scheme"] == "https"
            response.set_cookie(cookie, self.token, httponly=True, secure=secure)
            return response
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        if self._is_token(bearer if scheme.lower() == "bearer" else request.cookies.get(cookie)):
            return None
        return refusal(
            401,
            "This server needs its token. Open /?token=TOKEN, "
            "or send the header Authorization: Bearer TOKEN.",
        )

    def _is_token(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(), str(self.token).encode())


def _names_loopback(host: str) -> bool:
    try:
        parts = urlsplit(f"//{host}")
        _ = parts.port
    except ValueError:
        return False
    return parts.netloc == host and "@" not in host and is_loopback(parts.hostname)


def _limited(request: Request, receive: Receive) -> Receive:
    """Refuse a body that is announced as too large unread, and any other once it becomes so."""
    content_type = request.headers.get("content-type", "")
    uploads = request.scope["path"] in UPLOAD_PATHS and content_type.startswith("multipart/")
    most = limits.UPLOAD_BYTES if uploads else limits.JSON_BYTES
    announced, received = int(request.headers.get("content-length", 0)), 0
    too_large = HTTPException(
        413,
        f"That is more than the {most / limits.MB:,g} MB that can be sent at once. "
        + ("Open it with: microsumm serve FILE" if uploads else "Upload it as a file."),
    )

    async def receive_within_limit() -> Message:
        nonlocal received
        if announced > most:
            raise too_large
        message = await receive()
        received += len(message.get("body", b""))
        if received > most:
            raise too_large
        return message

    return receive_within_limit
