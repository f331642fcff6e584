"""Bluesky's Jetstream, versions 1 and 2."""

import time
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qs, urlencode

import msgspec

from microsumm.errors import InputError, require
from microsumm.hosts import is_loopback
from microsumm.live import network
from microsumm.live.jetstream_events import FEED, Cursor, Event, batch_of, cursor_at, decoded
from microsumm.live.match import Keywords
from microsumm.live.network import Backoff, Interrupted
from microsumm.live.outlet import Outlet
from microsumm.render.outline import when

if TYPE_CHECKING:
    from websockets.http11 import Response
    from websockets.sync.client import ClientConnection

V1_PATH = "/subscribe"
V2_PATH = "/xrpc/network.bsky.jetstream.subscribeEvents"
DEFAULT_URL = f"wss://jetstream.us-east.bsky.network{V2_PATH}"

_POSTS = "app.bsky.feed.post"
_BATCH_SECONDS = 0.3
_BATCH_EVENTS = 2_000
_LARGEST_FRAME = 2**24
# Clocks differ between hosts, so a cursor that is a time starts a little early.
_OVERLAP_MICROSECONDS = 5_000_000
_CANNOT_RESUME = {"OutdatedCursor", "FutureCursor"}


class Jetstream:
    def __init__(self, url: str | None, keywords: Keywords, idle_seconds: float) -> None:
        require("websockets", "watch")
        self._url = network.address(url or DEFAULT_URL, "ws")
        self._path = self._url.path or V2_PATH
        self._host = network.host_of(self._url)
        self._keywords, self._idle_seconds = keywords, idle_seconds
        self._cursor = Cursor()

    def run(self, outlet: Outlet, cursors: Mapping[str, Any]) -> None:
        from websockets.exceptions import InvalidStatus, WebSocketException

        self._cursor = msgspec.convert(cursors.get(FEED, {}), Cursor)
        backoff = Backoff(outlet, self._host)
        while True:
            try:
                self._follow(outlet, backoff)
            except InvalidStatus as refusal:
                if fault := self._refused(refusal.response, outlet):
                    backoff.wait(fault)
            except Interrupted as fault:
                backoff.wait(fault)
            except (WebSocketException, OSError, EOFError) as error:
                reason = getattr(error, "strerror", None) or "the connection was lost"
                backoff.wait(Interrupted(reason))

    @property
    def _is_version_2(self) -> bool:
        return "/xrpc/" in self._path

    def _subscription(self) -> tuple[str, bool]:
        """The URL to connect to, and whether it resumes by time."""
        version_2, cursor = self._is_version_2, self._cursor
        query: dict[str, Any] = parse_qs(self._url.query)
        query["collections" if version_2 else "wantedCollections"] = _POSTS
        by_seq = version_2 and cursor.seq is not None and cursor.host == self._host
        if by_seq:
            query["cursor"] = cursor.seq
        elif cursor.time_us:
            query["cursor"] = max(cursor.time_us - _OVERLAP_MICROSECONDS, 0)
        url = self._url._replace(path=self._path, query=urlencode(query, doseq=True))
        return url.geturl(), not by_seq

    def _refused(self, response: "Response", outlet: Outlet) -> Interrupted | None:
        status, body = response.status_code, bytes(response.body)
        if status == 400 and b"CursorTooOld" in body and self._cursor != Cursor():
            self._gap(outlet)
            # A time, unlike a sequence number, is moved up to the oldest event that is left.
            by_time = self._subscription()[1]
            self._cursor = Cursor() if by_time else Cursor(time_us=self._cursor.time_us)
            return Interrupted("the cursor is too old")
        if status == 404 and self._path != V1_PATH and not self._url.path:
            self._path = V1_PATH
            return None
        if network.is_passing(status):
            return Interrupted(f"HTTP {status}", network.seconds_asked(response.headers))
        raise InputError(f"{self._host} refused the subscription with HTTP {status}. Check --url.")

    def _follow(self, outlet: Outlet, backoff: Backoff) -> None:
        from websockets.sync.client import connect
        from websockets.typing import Subprotocol

        url, by_time = self._subscription()
        with connect(
            url,
            proxy=None if is_loopback(self._url.hostname) else True,
            open_timeout=self._idle_seconds,
            close_timeout=1,
            subprotocols=[Subprotocol("xrpc.v1.json")] if self._is_version_2 else None,
            # Pongs wait in line behind a backlog; silence is the better sign of a dead link.
            ping_interval=None,
            max_size=_LARGEST_FRAME,
            max_queue=256,
        ) as connection:
            self._read(connection, outlet, backoff, by_time=by_time)

    def _read(
        self, connection: "ClientConnection", outlet: Outlet, backoff: Backoff, *, by_time: bool
    ) -> None:
        start, held, first = self._cursor, [], True
        for frames in self._frames(connection, outlet):
            events = list(decoded(frames))
            notices = {str(event.get("name")) for event in events}
            if "FutureCursor" in notices and not by_time:
                self._cursor = Cursor(time_us=start.time_us)
                raise Interrupted("the server has numbered its events anew")
            placed = [event for event in events if cursor_at(event, self._host)]
            if first and (notices & _CANNOT_RESUME or (by_time and self._starts_late(placed))):
                self._gap(outlet)
                first = False
            held += placed
            if placed and (cursor := cursor_at(placed[-1], self._host)):
                first = False
                # The overlap is stored in one go, or it would revive deleted posts for a moment.
                if not (by_time and start.time_us and cursor.time_us < start.time_us):
                    outlet.send(batch_of(held, self._keywords, cursor, len(frames) - len(events)))
                    self._cursor, held = cursor, []
            if self._cursor != start:
                backoff.succeeded()
            if any(event.get("$type") == "error" for event in events):
                raise Interrupted("the server ended the stream with an error")

    def _frames(self, connection: "ClientConnection", outlet: Outlet) -> Iterator[list[Any]]:
        """What arrives, in batches. The first frame goes alone, to store a cursor at once."""
        from websockets.exceptions import ConnectionClosed

        size, heard = 1, time.monotonic()
        while time.monotonic() - heard < self._idle_seconds:
            outlet.sleep(0)
            frames: list[Any] = []
            end = time.monotonic() + _BATCH_SECONDS
            try:
                while len(frames) < size and (left := end - time.monotonic()) > 0:
                    frames.append(connection.recv(left, decode=False))
            except TimeoutError:
                pass
            except ConnectionClosed:
                yield frames
                raise
            if frames:
                yield frames
                size, heard = _BATCH_EVENTS, time.monotonic()
        raise Interrupted(f"silent for {self._idle_seconds:g} s")

    def _starts_late(self, events: list[Event]) -> bool:
        """Version 1 does not say when it cannot start at the cursor."""
        stored = self._cursor
        if not (stored.time_us and events and (first := cursor_at(events[0], self._host))):
            return False
        slack = 0 if stored.host == self._host else _OVERLAP_MICROSECONDS
        return first.time_us > stored.time_us + slack

    def _gap(self, outlet: Outlet) -> None:
        seen = self._cursor.time_us
        since = f" after {when(datetime.fromtimestamp(seen / 1e6, UTC))}" if seen else ""
        outlet.say(
            f"Gap: {self._host} no longer has all that was posted or deleted{since}. "
            "Going on with what it has.",
            gap=True,
        )
