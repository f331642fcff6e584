"""Bluesky's Jetstream, versions 1 and 2."""

import time
from collections.abc import Mapping
from contextlib import closing, nullcontext, suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qs, urlencode

import msgspec

from microsumm.errors import InputError, require
from microsumm.hosts import is_loopback
from microsumm.live import jetstream_events, network, profiles
from microsumm.live.batch import Batch
from microsumm.live.jetstream_events import FEED, Cursor, Event, cursor_at
from microsumm.live.match import Keywords
from microsumm.live.network import Backoff, Interrupted
from microsumm.live.outlet import TICK_SECONDS, Outlet
from microsumm.read.incremental import changes
from microsumm.read.options import ReadOptions
from microsumm.render.outline import when

if TYPE_CHECKING:
    from websockets.http11 import Response
    from websockets.sync.client import ClientConnection

V1_PATH = "/subscribe"
V2_PATH = "/xrpc/network.bsky.jetstream.subscribeEvents"
DEFAULT_URL = f"wss://jetstream.us-east.bsky.network{V2_PATH}"

_POSTS = "app.bsky.feed.post"
_BATCH_SECONDS = 0.3  # Few transactions, and no delay that a reader would notice.
_BATCH_EVENTS = 2_000  # When catching up, this spreads a transaction's cost thin.
_LARGEST_FRAME = 2**24  # A record has at most about 1 MB, and its JSON is longer.
_QUEUED_FRAMES = 256  # The socket is read on while a batch is worked through.
_OVERLAP_MICROSECONDS = 5_000_000  # Clocks differ between hosts, so a time cursor starts early.


class Jetstream:
    def __init__(
        self,
        url: str | None,
        profiles_url: str | None,
        keywords: Keywords,
        options: ReadOptions,
        idle_seconds: float,
    ) -> None:
        require("websockets", "watch")
        self._url = network.address(url or DEFAULT_URL, "ws")
        self._path = self._url.path or V2_PATH
        self._host = network.host_of(self._url)
        self._keywords, self._options, self._idle_seconds = keywords, options, idle_seconds
        # A watcher that is pointed at this machine turns to no other unasked.
        if not (profiles_url or is_loopback(self._url.hostname)):
            profiles_url = profiles.DEFAULT_URL
        self._profiles = profiles.Profiles(profiles_url, idle_seconds) if profiles_url else None
        self._cursor = Cursor()

    def run(self, outlet: Outlet, cursors: Mapping[str, Any]) -> None:
        from websockets.exceptions import InvalidStatus, WebSocketException

        self._cursor = msgspec.convert(cursors.get(FEED, {}), Cursor)
        backoff = Backoff(outlet, self._host)
        with closing(self._profiles) if self._profiles else nullcontext():
            while True:
                try:
                    with self._connect() as connection:
                        self._read(connection, outlet, backoff)
                except InvalidStatus as refusal:
                    self._refused(refusal.response, outlet, backoff)
                except Interrupted as fault:
                    backoff.wait(*fault.args)
                except TimeoutError:
                    backoff.wait(f"silent for {self._idle_seconds:g} s")
                except (WebSocketException, OSError, EOFError) as error:
                    backoff.wait(getattr(error, "strerror", None) or "the connection was lost")

    @property
    def _is_version_2(self) -> bool:
        return "/xrpc/" in self._path

    @property
    def _resumes_by_seq(self) -> bool:
        return self._is_version_2 and self._cursor.host == self._host and bool(self._cursor.seq)

    def _connect(self) -> "ClientConnection":
        from websockets.sync.client import connect
        from websockets.typing import Subprotocol

        query: dict[str, Any] = parse_qs(self._url.query)
        query["collections" if self._is_version_2 else "wantedCollections"] = _POSTS
        if self._resumes_by_seq:
            query["cursor"] = self._cursor.seq
        elif self._cursor.time_us:
            query["cursor"] = self._cursor.time_us - _OVERLAP_MICROSECONDS
        return connect(
            self._url._replace(path=self._path, query=urlencode(query, doseq=True)).geturl(),
            proxy=None if is_loopback(self._url.hostname) else True,
            open_timeout=self._idle_seconds,
            close_timeout=TICK_SECONDS,
            subprotocols=[Subprotocol("xrpc.v1.json")] if self._is_version_2 else None,
            # Pongs wait in line behind a backlog; silence is the better sign of a dead link.
            ping_interval=None,
            max_size=_LARGEST_FRAME,
            max_queue=_QUEUED_FRAMES,
        )

    def _refused(self, response: "Response", outlet: Outlet, backoff: Backoff) -> None:
        status = response.status_code
        if status == 400 and b"CursorTooOld" in response.body and self._resumes_by_seq:
            # A time, unlike a sequence number, is moved up to the oldest event that is left.
            self._cursor.seq = None
        elif status == 404 and self._path != V1_PATH and not self._url.path:
            self._path = V1_PATH
        elif network.is_passing(status):
            backoff.wait(f"HTTP {status}", network.seconds_asked(response.headers))
        else:
            raise InputError(f"{self._host} refused to subscribe (HTTP {status}). Check --url.")

    def _read(self, connection: "ClientConnection", outlet: Outlet, backoff: Backoff) -> None:
        start, by_seq = self._cursor, self._resumes_by_seq
        held: list[Event] = []
        while True:
            frames = self._next_frames(connection)
            # Ends here if the watcher has stopped meanwhile.
            outlet.sleep(0)
            events = list(jetstream_events.decoded(frames))
            placed = [event for event in events if cursor_at(event, self._host)]
            first = (
                placed and not held and self._cursor is start and cursor_at(placed[0], self._host)
            )
            if first and not self._follows_on(first):
                since = when(datetime.fromtimestamp(start.time_us / 1e6, UTC))
                lost = f"{self._host} no longer has all that was posted or deleted after {since}"
                outlet.say(f"Gap: {lost}. Going on with what it has.", gap=True)
                if by_seq and (first.seq or 0) < (start.seq or 0):
                    # It has numbered its events anew, and may have some of them by their time.
                    self._cursor.seq = None
                    return
            held += placed
            cursor = cursor_at(held[-1], self._host) if held else None
            # The overlap is stored in one go, or it would revive deleted posts for a moment.
            if cursor and (by_seq or cursor.time_us >= start.time_us):
                outlet.send(self._batch(held, cursor, len(frames) - len(events)))
                self._cursor, held = cursor, []
            if self._cursor != start:
                backoff.succeeded()

    def _batch(self, events: list[Event], cursor: Cursor, broken: int) -> Batch:
        latest = jetstream_events.last_words(events)
        wanted = jetstream_events.wanted(latest.values(), self._keywords)
        if self._profiles:
            wanted = self._profiles.with_labels(wanted)
        accounts = [event for event in events if "account" in event]
        found = changes([*wanted, *accounts], include_private=self._options.include_private)
        # Whatever gave no post replaces its post with nothing, as when only a picture is left.
        deleted = list(latest.keys() - set(found.posts["id"]))
        return Batch(
            replace(found, deleted=deleted, skipped=found.skipped + broken, notices=()),
            FEED,
            msgspec.to_builtins(cursor),
            erased=jetstream_events.erased_accounts(accounts),
            ordered=True,
        )

    def _next_frames(self, connection: "ClientConnection") -> list[Any]:
        from websockets.exceptions import ConnectionClosed

        frames = [connection.recv(self._idle_seconds, decode=False)]
        end = time.monotonic() + _BATCH_SECONDS
        # The next call tells of a closed connection, once these frames are stored.
        with suppress(TimeoutError, ConnectionClosed):
            while len(frames) < _BATCH_EVENTS and (left := end - time.monotonic()) > 0:
                frames.append(connection.recv(left, decode=False))
        return frames

    def _follows_on(self, first: Cursor) -> bool:
        """A server that cannot start at the cursor starts elsewhere, mostly without a word."""
        stored = self._cursor
        if self._resumes_by_seq and stored.seq:
            return first.seq in (stored.seq, stored.seq + 1)
        slack = 0 if stored.host == self._host else _OVERLAP_MICROSECONDS
        return not stored.time_us or first.time_us <= stored.time_us + slack
