"""A Jetstream server of version 1 or 2, after the project's lexicon and its cursor resolver."""

import bisect
import logging
import socket
import threading
from collections import deque
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple, Self
from urllib.parse import parse_qs, urlsplit

import msgspec
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response
from websockets.sync.server import ServerConnection, serve
from websockets.typing import Subprotocol

NSID = "network.bsky.jetstream.subscribeEvents"
PATHS = {1: "/subscribe", 2: f"/xrpc/{NSID}"}
POSTS = "app.bsky.feed.post"
AUTHOR = "did:plc:invented"

_START_US = 1_780_000_000_000_000
_SMALLEST_TIME_CURSOR = 10**15
_PROTOCOL = Subprotocol("xrpc.v1.json")
_PROFILES, _MOST_PROFILES = "/xrpc/app.bsky.actor.getProfiles", 25
_TID_DIGITS = "234567abcdefghijklmnopqrstuvwxyz"
_QUIET = logging.Logger("loopback", logging.CRITICAL)


class Event(NamedTuple):
    time_us: int
    did: str
    operation: str
    """create, update or delete; account, whose status is in `text` unless it is active; sync; or
    raw, a whole frame."""
    rkey: str
    text: str
    written: datetime | None
    """The post's own date, if it is not that of the event."""


class Jetstream:
    """Holds every event that was published. A client without a cursor starts at the live tip."""

    def __init__(self, version: int = 2, *, step_us: int = 1_000_000, first_seq: int = 1) -> None:
        self.version, self.first_seq, self._step_us = version, first_seq, step_us
        self.events: list[Event] = []
        self.forgotten = 0
        """So many of the oldest events can no longer be replayed."""
        self.replays = True
        """A server without a lookback takes a cursor, and starts at the live tip all the same."""
        self.refusals: deque[tuple[int, dict[str, str]]] = deque()
        """The status and headers for each of the next handshakes."""
        self.opted_out: set[str] = set()
        """Authors who asked to stay out of public view. This server answers for profiles too."""
        self.profile_refusals: deque[int] = deque()
        self.queries: list[dict[str, list[str]]] = []
        """One for each subscription that was accepted."""
        self._faults: dict[ServerConnection, str | None] = {}
        self._changed = threading.Condition()
        self._server = serve(
            self._serve,
            "127.0.0.1",
            0,
            process_request=self._admit,
            select_subprotocol=lambda _, offered: next(iter({_PROTOCOL} & {*offered}), None),
            compression=None,
            ping_interval=None,
            close_timeout=0.1,
            logger=_QUIET,
        )
        self.origin = f"ws://127.0.0.1:{self._server.socket.getsockname()[1]}"
        self.url = self.origin + PATHS[version]

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.fail("drop")
        self._server.shutdown()

    def publish(
        self,
        operation: str,
        rkey: object = "",
        text: str = "",
        did: str = AUTHOR,
        written: datetime | None = None,
    ) -> None:
        with self._changed:
            time_us = _START_US + len(self.events) * self._step_us
            self.events.append(Event(time_us, did, operation, str(rkey), text, written))
            self._changed.notify_all()

    def fail(self, fault: str) -> None:
        """Make the open connections `drop`, `close`, end with an `error` frame, or go `silent`."""
        with self._changed:
            self._faults = dict.fromkeys(self._faults, fault)
            self._changed.notify_all()

    def _admit(self, connection: ServerConnection, request: Request) -> Response | None:
        url = urlsplit(request.path)
        if url.path == _PROFILES:
            return self._profiles(connection, parse_qs(url.query)["actors"])
        if self.refusals:
            status, headers = self.refusals.popleft()
            response = connection.respond(status, "Not now.")
            response.headers.update(headers)
            return response
        if url.path != PATHS[self.version]:
            return connection.respond(404, "Not found.")
        cursor = int(parse_qs(url.query).get("cursor", [_SMALLEST_TIME_CURSOR])[0])
        floor = self.first_seq + self.forgotten
        if self.version == 2 and cursor < floor:
            message = f"cursor {cursor} below lookback floor {floor}"
            return connection.respond(400, _json({"error": "CursorTooOld", "message": message}))
        return None

    def _profiles(self, connection: ServerConnection, authors: list[str]) -> Response:
        if self.profile_refusals or len(authors) > _MOST_PROFILES:
            return connection.respond(
                self.profile_refusals.popleft() if self.profile_refusals else 400, "No."
            )
        profiles = [
            {
                "did": did,
                "handle": "invented.example",
                "labels": [{"src": did, "val": "!no-unauthenticated"}] * (did in self.opted_out),
            }
            for did in authors
        ]
        return connection.respond(200, _json({"profiles": profiles}))

    def _start(self, query: dict[str, list[str]]) -> tuple[int, str | None]:
        """The first event to send, and the name of the notice that version 2 sends before it."""
        if "cursor" not in query or not self.replays:
            return len(self.events), None
        cursor = int(query["cursor"][0])
        if self.version == 2 and cursor < _SMALLEST_TIME_CURSOR:
            start = cursor - self.first_seq
        else:
            start = bisect.bisect_left(self.events, (cursor,))
        if start >= len(self.events):
            # A cursor from the future gets the live tip, without a word.
            return len(self.events), None
        return max(start, self.forgotten), "OutdatedCursor" if start < self.forgotten else None

    def _serve(self, connection: ServerConnection) -> None:
        assert connection.request is not None
        query = parse_qs(urlsplit(connection.request.path).query)
        with self._changed:
            place, notice = self._start(query)
            self._faults[connection] = None
            self.queries.append(query)
        with suppress(ConnectionClosed, OSError):
            if notice and self.version == 2:
                connection.send(_message("info", {"name": notice}))
            while not (fault := self._faults[connection]):
                if place < len(self.events):
                    if self.version == 2 or self.events[place].operation != "sync":
                        connection.send(self._frame(place))
                    place += 1
                    continue
                with self._changed:
                    if place == len(self.events) and not self._faults[connection]:
                        self._changed.wait()
            if fault == "drop":
                connection.socket.shutdown(socket.SHUT_RDWR)
            elif fault == "error":
                connection.send(_json({"$type": "error", "error": "ConsumerTooSlow"}))
            elif fault == "silent":
                connection.recv()

    def _frame(self, place: int) -> str:
        time_us, did, operation, rkey, text, written = self.events[place]
        if operation == "raw":
            return text
        time = datetime.fromtimestamp(time_us / 1e6, UTC)
        rev = "".join(_TID_DIGITS[time_us << 10 >> shift & 31] for shift in range(60, -1, -5))
        # These two wrap the relay's event, whose number is not Jetstream's.
        relayed = {"did": did, "seq": 7 * place, "time": time}
        if operation == "account":
            kind, body = (
                "account",
                relayed | {"active": not text} | ({"status": text} if text else {}),
            )
        elif operation == "sync":
            kind, body = "sync", relayed | {"rev": rev}
        else:
            kind = "commit"
            body = {"rev": rev, "operation": operation, "collection": POSTS, "rkey": rkey}
            if operation != "delete":
                record = {
                    "$type": POSTS,
                    "createdAt": written or time,
                    "langs": ["en"],
                    "text": text,
                }
                body |= {"record": record, "cid": f"bafyrei{rev * 4}"}
        if self.version == 1:
            return _json({"did": did, "time_us": time_us, "kind": kind, kind: body})
        own = body if kind == "commit" else {kind: body}
        return _message(kind, {"seq": self.first_seq + place, "did": did, "time": time, **own})


def _message(kind: str, fields: dict[str, Any]) -> str:
    return _json({"$type": "message", "payload": {"$type": f"{NSID}#{kind}", **fields}})


def _json(data: Any) -> str:
    return msgspec.json.encode(data).decode()
