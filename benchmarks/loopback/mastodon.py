"""A Mastodon server's hashtag timeline, statuses and event stream, as documented."""

import html
import json
import re
import threading
import time
from collections import deque
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Empty, Queue
from typing import Any, Self
from urllib.parse import parse_qsl, unquote, urlsplit

_START = datetime(2026, 5, 1, tzinfo=UTC)
# Ids soon gain a digit, which a client that compares them as plain strings would trip over.
_FIRST_ID = 900
_HEARTBEAT_SECONDS = 0.1


class Mastodon(ThreadingHTTPServer):
    def __init__(self, token: str | None = None) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.token = f"http://127.0.0.1:{self.server_port}", token
        self.statuses: dict[int, dict[str, Any]] = {}
        self.requests: list[tuple[str, str | None]] = []
        """The path and the Authorization header of each."""
        self.answers: deque[tuple[int, dict[str, str], str]] = deque()
        """The status, headers and body for each of the next requests but the stream's."""
        self.stream_answer: tuple[int, dict[str, str], str] | None = None
        self.streams: list[tuple[str, Queue[str]]] = []
        self.needs_token = False
        self.is_user_token = True
        """An application's token reads open timelines, but no stream and no closed timeline."""
        self.allowance, self.window_seconds = 100_000, 300.0
        self.over_limit = 0
        self._window_ends, self._used, self._last_id = 0.0, 0, _FIRST_ID

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.fail("drop")
        self.shutdown()
        self.server_close()

    def post(self, text: str, *, id: int | None = None, streamed: bool = True) -> int:
        """Pass an old `id` for a post that reaches the server late."""
        if id is None:
            id = self._last_id = self._last_id + 10
        self.statuses[id] = {
            "id": str(id),
            "uri": f"https://example.org/users/invented/statuses/{id}",
            "url": f"https://example.org/@invented/{id}",
            "created_at": (_START + timedelta(seconds=id)).isoformat(),
            "edited_at": None,
            "account": {"id": "1", "username": "invented", "acct": "invented@example.org"},
            "visibility": "public",
            "reblog": None,
            "language": "en",
            "spoiler_text": "",
            **_content(text),
        }
        if streamed:
            self._announce("update", self.statuses[id])
        return id

    def edit(self, id: int, text: str) -> None:
        edited_at = datetime.now(UTC).isoformat(timespec="milliseconds")
        self.statuses[id] = self.statuses[id] | _content(text) | {"edited_at": edited_at}
        self._announce("status.update", self.statuses[id])

    def delete(self, id: int) -> None:
        self._announce("delete", self.statuses.pop(id))

    def fail(self, fault: str) -> None:
        """Make the open streams `drop` or go `silent`."""
        while self.streams:
            self.streams.pop()[1].put(fault)

    def _announce(self, event: str, status: dict[str, Any]) -> None:
        data = status["id"] if event == "delete" else json.dumps(status, ensure_ascii=False)
        for tag, stream in list(self.streams):
            if {"name": tag} in status["tags"]:
                stream.put(f"event: {event}\ndata: {data}\n\n")

    def timeline(self, tag: str, query: dict[str, str]) -> list[dict[str, Any]]:
        """Newest first. `min_id` gives the page right after that id; otherwise, the last page."""
        low, high = int(query.get("min_id", -1)), int(query.get("max_id", 2**63))
        statuses = sorted(self.statuses.copy().items())
        found = [s for id, s in statuses if low < id < high and {"name": tag} in s["tags"]]
        limit = min(int(query.get("limit", 20)), 40)
        return (found[:limit] if "min_id" in query else found[-limit:])[::-1]

    def charge(self) -> tuple[bool, dict[str, str]]:
        """Whether one more request is allowed, and the headers that tell of the limit."""
        if time.time() >= self._window_ends:
            self._window_ends, self._used = time.time() + self.window_seconds, 0
        self._used += 1
        self.over_limit += self._used > self.allowance
        return self._used <= self.allowance, {
            "X-RateLimit-Limit": str(self.allowance),
            "X-RateLimit-Remaining": str(max(self.allowance - self._used, 0)),
            "X-RateLimit-Reset": datetime.fromtimestamp(self._window_ends, UTC).isoformat(),
        }


def _content(text: str) -> dict[str, Any]:
    tags = [{"name": name.lower()} for name in re.findall(r"#(\w+)", text)]
    return {"content": f"<p>{html.escape(text)}</p>", "tags": tags}


class _Handler(BaseHTTPRequestHandler):
    server: Mastodon
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_: Any) -> None:
        pass

    def do_GET(self) -> None:
        server, url, given = self.server, urlsplit(self.path), self.headers["Authorization"]
        server.requests.append((self.path, given))
        route, _, name = unquote(url.path).removeprefix("/api/v1/").rpartition("/")
        query, known = dict(parse_qsl(url.query)), given == f"Bearer {server.token}"
        if route == "streaming" and server.stream_answer:
            return self._answer(*server.stream_answer)
        if route != "streaming" and server.answers:
            return self._answer(*server.answers.popleft())
        user = known and server.is_user_token
        if (given and not known) or (route == "streaming" and not user):
            return self._answer(401, {}, json.dumps({"error": f"Invalid access token: {given}"}))
        if not user and server.needs_token:
            return self._answer(422, {}, '{"error": "This method requires an authenticated user"}')
        if route == "streaming":
            return self._stream(query["tag"])
        allowed, limits = server.charge()
        if not allowed:
            return self._answer(429, limits, '{"error": "Too many requests"}')
        if route == "timelines/tag":
            return self._answer(200, limits, json.dumps(server.timeline(name, query)))
        if route == "statuses" and (status := server.statuses.get(int(name))):
            return self._answer(200, limits, json.dumps(status))
        return self._answer(404, limits, '{"error": "Record not found"}')

    def _answer(self, status: int, headers: dict[str, str], body: str) -> None:
        self._head(status, {"Content-Length": str(len(body.encode())), **headers})
        self.wfile.write(body.encode())

    def _head(self, status: int, headers: dict[str, str]) -> None:
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def _stream(self, tag: str) -> None:
        events: Queue[str] = Queue()
        self.server.streams.append((tag, events))
        self._head(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
        self.close_connection, event = True, ":)\n"
        while event not in ("drop", "silent"):
            self.wfile.write(b"%x\r\n%b\r\n" % (len(event.encode()), event.encode()))
            try:
                event = events.get(timeout=_HEARTBEAT_SECONDS)
            except Empty:
                event = ":thump\n"
        if event == "silent":
            self.rfile.read(1)
