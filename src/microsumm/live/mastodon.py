"""Hashtags on a Mastodon server.

The timeline is always polled, and alone moves the cursor: the stream replays nothing, so
whatever it drops is found there. The stream adds speed, and word of edits and deletions.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec

from microsumm.errors import OptionError
from microsumm.live.batch import Batch
from microsumm.live.mastodon_api import TOKEN_VARIABLE, Missing, Refused, Server
from microsumm.live.network import Backoff, Interrupted
from microsumm.live.outlet import Outlet
from microsumm.read.incremental import Changes, changes
from microsumm.read.options import ReadOptions
from microsumm.store import reading

Status = dict[str, Any]

_PAGE = 40  # The most that the API gives.
_FASTEST_POLL_SECONDS = 1  # A server allows 300 requests in 5 minutes.
_SLOWEST_POLL_SECONDS = 15  # So that an update is never much behind.
_FIRST_PAGES = 10  # Enough for a first digest, and little of the allowance.
_OLDER_PAGES = 4  # Read again in one turn: few, so that new posts do not wait for old ones.
_TURN_REQUESTS = _OLDER_PAGES + 2  # For each tag, with the new posts and the latest page.
_ID_WIDTH = 32  # Longer than any server's ids. Part of the store's format.
_BEYOND_IDS = "~"


@dataclass
class _Tag:
    name: str
    feed: str
    newest: str | None
    """The cursor: the timeline has been read up to this id."""
    rechecked: str | None = None
    """How far back the present pass over the stored posts has come."""


class Mastodon:
    def __init__(
        self,
        url: str | None,
        streaming_url: str | None,
        tags: Sequence[str],
        store: Path,
        options: ReadOptions,
        interval: float,
        idle_seconds: float,
    ) -> None:
        self._names = list(dict.fromkeys(tag.strip().removeprefix("#").lower() for tag in tags))
        if not url or not self._names:
            raise OptionError("Mastodon needs a server and a hashtag: --url SERVER --tag flood.")
        for name in self._names:
            if not name or re.search(r"[\s#,./?]", name):
                raise OptionError(f"{name!r} is no hashtag. Give one word to each --tag.")
        self._server = Server(url, idle_seconds)
        self._streams = Server(streaming_url or url, idle_seconds)
        if streaming_url and not self._server.has_token:
            raise OptionError(f"Streaming needs a user's token: set {TOKEN_VARIABLE}.")
        self._store, self._options = store, options
        self._pause = min(max(interval / 2, _FASTEST_POLL_SECONDS), _SLOWEST_POLL_SECONDS)

    def run(self, outlet: Outlet, cursors: Mapping[str, Any]) -> None:
        feeds = {name: f"mastodon {self._server.host} #{name}" for name in self._names}
        tags = [_Tag(name, feed, cursors.get(feed)) for name, feed in feeds.items()]
        with closing(self._server), closing(self._streams):
            for tag in tags if self._server.has_token else ():
                outlet.start(partial(self._stream, outlet, tag))
            self._poll(outlet, tags)

    def _poll(self, outlet: Outlet, tags: list[_Tag]) -> None:
        backoff, first = Backoff(outlet, self._server.host), True
        while True:
            try:
                for tag in tags:
                    self._catch_up(outlet, tag)
                if first:
                    outlet.send("caught up")
                first = False
                for tag in tags:
                    self._look_back(outlet, tag)
                backoff.succeeded()
                outlet.sleep(max(self._pause, _TURN_REQUESTS * len(tags) * self._server.pace))
            except Interrupted as fault:
                backoff.wait(*fault.args)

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
            outlet.send(replace(self._batch(tag, recent), cursor=tag.newest))
        # A short page is not the last: the server filters a page after cutting it.
        while page := self._page(outlet, tag, min_id=tag.newest):
            if _alias(page[-1]["id"]) <= _alias(tag.newest):
                break
            tag.newest = page[-1]["id"]
            outlet.send(replace(self._batch(tag, page), cursor=tag.newest))

    def _look_back(self, outlet: Outlet, tag: _Tag) -> None:
        """The latest page, since young posts change most, and the next few older ones."""
        after_latest = self._recheck(outlet, tag, None)
        tag.rechecked = tag.rechecked or after_latest
        for _ in range(_OLDER_PAGES):
            tag.rechecked = tag.rechecked and self._recheck(outlet, tag, tag.rechecked)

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
        outlet.send(self._batch(tag, page))
        # A post can leave a timeline and live on, so only its own address can tell.
        for alias in sorted(stored - {_alias(status["id"]) for status in page}):
            try:
                status = self._server.get(outlet, f"statuses/{quote(alias.lstrip())}", dict)
                outlet.send(self._batch(tag, [status]))
            except Missing:
                outlet.send(Batch(feed=tag.feed, deleted_aliases=[alias]))
            except Refused:
                continue
        return page[0]["id"] if page and oldest and oldest < low else None

    def _stream(self, outlet: Outlet, tag: _Tag) -> None:
        backoff = Backoff(outlet, f"{self._streams.host} stream of #{tag.name}", essential=False)
        while True:
            try:
                for event, data in self._streams.stream(tag.name):
                    backoff.succeeded()
                    if event in ("update", "status.update", "delete"):
                        outlet.send(self._event(tag, event, data))
                raise Interrupted("the server closed it")
            except Interrupted as fault:
                backoff.wait(*fault.args)
            except Refused as refusal:
                hint = "A stream on another host has to be named with --streaming-url."
                outlet.say(f"Polling #{tag.name}, not streaming: {refusal} {hint}")
                return

    def _batch(self, tag: _Tag, statuses: list[Status]) -> Batch:
        found = changes(statuses, include_private=self._options.include_private)
        aliases = {
            str(status.get("uri")): _alias(status["id"]) for status in filter(_has_id, statuses)
        }
        # A post that is edited down to its picture has no text left to keep.
        edited = {str(status.get("uri")) for status in statuses if status.get("edited_at")}
        emptied = list(edited - set(found.posts["id"]))
        return Batch(
            replace(found, deleted=[*found.deleted, *emptied], skipped=0, notices=()),
            tag.feed,
            aliases=aliases,
        )

    def _event(self, tag: _Tag, name: str, data: str) -> Batch:
        if name == "delete":
            return Batch(feed=tag.feed, deleted_aliases=[_alias(data.strip('" '))])
        with suppress(ValueError):
            return self._batch(tag, [msgspec.json.decode(data, type=dict)])
        return Batch(Changes(skipped=1))


def _has_id(status: Any) -> bool:
    return isinstance(status, dict) and isinstance(status.get("id"), str)


def _alias(id: str) -> str:
    """Ids are strings that sort by length first."""
    return id.rjust(_ID_WIDTH)
