"""Hashtags on a Mastodon server.

The timeline is always polled, and alone moves the cursor: the stream replays nothing, so
whatever it drops is found there. The stream adds speed, and word of edits and deletions.
"""

import math
import re
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec

from microsumm.errors import InputError, OptionError
from microsumm.live.batch import Batch
from microsumm.live.mastodon_api import TOKEN_VARIABLE, Refused, Server, token_from_environment
from microsumm.live.network import Backoff, Interrupted
from microsumm.live.outlet import TICK_SECONDS, Outlet
from microsumm.read.incremental import changes
from microsumm.store import reading

Status = dict[str, Any]

_FASTEST_POLL_SECONDS = 1
_SLOWEST_POLL_SECONDS = 15
_PAGE = 40
_FIRST_PAGES = 10
_TURN_REQUESTS = 3
_OLDER_PAGES = 4
_STEADY_SECONDS = 10
_ID_WIDTH = 32
_BEYOND_IDS = "~"


@dataclass
class _Tag:
    name: str
    feed: str
    newest: str | None
    """The cursor: the timeline has been read up to this id."""
    rechecked: str | None = None
    """How far back the present pass over the stored posts has come."""
    streaming: bool = False


class Mastodon:
    def __init__(
        self,
        url: str | None,
        streaming_url: str | None,
        tags: Sequence[str],
        store: Path,
        interval: float,
        idle_seconds: float,
    ) -> None:
        self._names = list(dict.fromkeys(tag.strip().removeprefix("#").lower() for tag in tags))
        if not url or not self._names:
            raise OptionError("Mastodon needs a server and a hashtag: --url SERVER --tag flood.")
        for name in self._names:
            if not name or re.search(r"[\s#,./?]", name):
                raise OptionError(f"{name!r} is no hashtag. Give one word to each --tag.")
        token = token_from_environment()
        if streaming_url and not token:
            raise OptionError(f"Streaming needs a token: set {TOKEN_VARIABLE}.")
        self._server = Server(url, token, idle_seconds)
        self._streams = Server(streaming_url or url, token, idle_seconds) if token else None
        self._store = store
        self._pause = min(max(interval / 2, _FASTEST_POLL_SECONDS), _SLOWEST_POLL_SECONDS)
        self._stream_changed = threading.Event()

    def run(self, outlet: Outlet, cursors: Mapping[str, Any]) -> None:
        feeds = {name: f"mastodon {self._server.host} #{name}" for name in self._names}
        tags = [_Tag(name, feed, cursors.get(feed)) for name, feed in feeds.items()]
        try:
            for tag in tags if self._streams else ():
                outlet.start(partial(self._stream, outlet, tag))
            self._poll(outlet, tags)
        except Refused as refusal:
            raise InputError(f"{refusal}.") from None
        finally:
            for server in filter(None, (self._server, self._streams)):
                server.close()

    def _poll(self, outlet: Outlet, tags: list[_Tag]) -> None:
        backoff = Backoff(outlet, self._server.host)
        first = True
        while True:
            self._stream_changed.clear()
            pause = _SLOWEST_POLL_SECONDS if all(tag.streaming for tag in tags) else self._pause
            try:
                for tag in tags:
                    self._catch_up(outlet, tag)
                if first:
                    outlet.send("caught up")
                first = False
                for tag in tags:
                    self._look_back(outlet, tag, pause / len(tags))
            except Interrupted as fault:
                backoff.wait(fault)
                continue
            backoff.succeeded()
            end = time.monotonic() + max(pause, _TURN_REQUESTS * len(tags) * self._server.pace)
            while time.monotonic() < end and not self._stream_changed.is_set():
                outlet.sleep(TICK_SECONDS)

    def _page(self, outlet: Outlet, tag: _Tag, **bounds: str | None) -> list[Status]:
        """Oldest first."""
        path, query = f"timelines/tag/{quote(tag.name)}", {k: v for k, v in bounds.items() if v}
        page = self._server.get(outlet, path, list, limit=_PAGE, **query)
        return sorted(filter(_has_id, page), key=lambda status: _alias(status["id"]))

    def _catch_up(self, outlet: Outlet, tag: _Tag) -> None:
        if tag.newest is None:
            recent: list[Status] = []
            for _ in range(_FIRST_PAGES):
                page = self._page(outlet, tag, max_id=recent[0]["id"] if recent else None)
                if not page or page[0] in recent[:1]:
                    break
                recent = page + recent
            tag.newest = recent[-1]["id"] if recent else "0"
            outlet.send(replace(_batch(tag, recent), cursor=tag.newest))
        # A short page is not the last: the server filters a page after cutting it.
        while page := self._page(outlet, tag, min_id=tag.newest):
            if _alias(page[-1]["id"]) <= _alias(tag.newest):
                break
            tag.newest = page[-1]["id"]
            outlet.send(replace(_batch(tag, page), cursor=tag.newest))

    def _look_back(self, outlet: Outlet, tag: _Tag, seconds: float) -> None:
        """The latest page, since young posts change most; then as many as the allowance spares."""
        after_latest = self._recheck(outlet, tag, None)
        tag.rechecked = tag.rechecked or after_latest
        for pages in range(_OLDER_PAGES):
            if not tag.rechecked or (
                pages and (_TURN_REQUESTS + pages) * self._server.pace > seconds
            ):
                break
            tag.rechecked = self._recheck(outlet, tag, tag.rechecked)

    def _recheck(self, outlet: Outlet, tag: _Tag, before: str | None) -> str | None:
        """Read a page again, for edits, deletions and posts that reached the server late.

        Returns where the next older page starts, or None at the oldest stored post.
        """
        page = self._page(outlet, tag, max_id=before)
        low = _alias(page[0]["id"]) if page else ""
        high = _alias(before) if before else _BEYOND_IDS
        with reading(self._store) as store:
            query = "SELECT alias FROM aliases WHERE feed = ? AND alias >= ? AND alias < ? LIMIT ?"
            stored = {alias for (alias,) in store.execute(query, (tag.feed, low, high, 2 * _PAGE))}
            query = "SELECT min(alias) FROM aliases WHERE feed = ?"
            (oldest,) = store.execute(query, (tag.feed,)).fetchone()
        outlet.send(_batch(tag, page))
        # A post can leave a timeline and live on, so only its own address can tell.
        for alias in sorted(stored - {_alias(status["id"]) for status in page}):
            try:
                status = self._server.get(outlet, f"statuses/{quote(alias.lstrip())}", dict)
                outlet.send(_batch(tag, [status]))
            except Refused as refusal:
                if refusal.status in (404, 410):
                    outlet.send(Batch(feed=tag.feed, deleted_aliases=[alias]))
        return page[0]["id"] if page and oldest and oldest < low else None

    def _stream(self, outlet: Outlet, tag: _Tag) -> None:
        assert self._streams is not None
        name = f"{self._streams.host} stream of #{tag.name}"
        backoff = Backoff(outlet, name)
        while True:
            opened = math.inf
            try:
                with self._streams.stream(tag.name) as events:
                    opened, tag.streaming = time.monotonic(), True
                    self._stream_changed.set()
                    for event, data in events:
                        outlet.send(_event(tag, event, data))
                raise Interrupted("the server closed it")
            except Interrupted as fault:
                if tag.streaming:
                    tag.streaming = False
                    self._stream_changed.set()
                if time.monotonic() - opened > _STEADY_SECONDS:
                    backoff = Backoff(outlet, name)
                backoff.wait(fault)
            except Refused as refusal:
                hint = " To stream from there, name it with --streaming-url."
                moved = hint if refusal.status < 400 else ""
                outlet.say(f"Polling #{tag.name}, not streaming: {refusal}.{moved}")
                return


def _has_id(status: Any) -> bool:
    return isinstance(status, dict) and isinstance(status.get("id"), str)


def _alias(id: str) -> str:
    """Ids are strings that sort by length first."""
    return id.rjust(_ID_WIDTH)


def _batch(tag: _Tag, statuses: list[Status]) -> Batch:
    found = changes(statuses)
    aliases = {str(status.get("uri")): _alias(status["id"]) for status in filter(_has_id, statuses)}
    # A post that is edited down to its picture has no text left to keep.
    edited = {str(status.get("uri")) for status in statuses if status.get("edited_at")}
    emptied = list(edited - set(found.posts["id"]))
    return Batch(found.posts, emptied, feed=tag.feed, aliases=aliases)


def _event(tag: _Tag, name: str, data: str) -> Batch:
    if name == "delete":
        return Batch(feed=tag.feed, deleted_aliases=[_alias(data.strip('" '))])
    if name not in ("update", "status.update"):
        return Batch()
    try:
        return _batch(tag, [msgspec.json.decode(data, type=dict)])
    except ValueError:
        return Batch(skipped=1)
