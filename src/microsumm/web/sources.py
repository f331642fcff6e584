"""Posts that are kept prepared between requests, so that changing a control is quick."""

import asyncio
import gc
import secrets
import threading
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from importlib.resources import as_file, files
from pathlib import Path
from typing import TypeVar

from fastapi import HTTPException

from microsumm.pipeline.api import prepare
from microsumm.pipeline.prepared import Prepared
from microsumm.store import read_store, store_revision, watch_status
from microsumm.web import limits
from microsumm.web.snapshot import Snapshot
from microsumm.web.watching import Status, status_of

SAMPLE, SERVED = "sample", "served"

_INVENTED = "This is a sample: the flood, the town, the people and all the posts are invented."

T = TypeVar("T")


@dataclass(frozen=True)
class SourceInfo:
    id: str
    name: str
    posts: int
    first: datetime | None
    last: datetime | None
    live: bool
    """Whether it is a store, whose posts may change."""
    fingerprint: str
    """The same whenever this file or store is opened, also after posts were added."""


class Source:
    def __init__(self, name: str, load: Callable[[], Snapshot]) -> None:
        self.name = name
        self._load = load
        self._recent: dict[str, Snapshot] = {}
        self._held: dict[str, Snapshot] = {}
        self._loading = threading.Lock()

    def revision(self) -> str:
        return ""

    def snapshot(self, revision: str | None = None, *, hold: bool = False) -> Snapshot:
        """The posts as they are now, unless those of `revision` are still at hand.

        Those that a paused page asks to `hold` stay at hand however often other pages update.
        """
        kept = self._recent | self._held
        snapshot = kept[revision] if revision in kept else self._latest()
        if hold:
            self._held = _with_latest(self._held, snapshot.revision, snapshot, limits.HELD, len)
        return snapshot

    def _latest(self) -> Snapshot:
        with self._loading:
            if (snapshot := self._recent.get(self.revision())) is None:
                gc.collect()  # Posts that were let go are held in cycles until then.
                snapshot = self._load()
                self._recent = _with_latest(
                    self._recent, snapshot.revision, snapshot, limits.RECENT, len
                )
            return snapshot

    def describe(self, id: str) -> SourceInfo:
        posts = self.snapshot().prepared.table.frame
        times = posts["time"]
        first, last = times.drop_nulls().sort().gather([0, -1]) if times.count() else (None, None)
        # A store's revision starts with its identity.
        identity = self.revision().partition("-")[0] or repr([self.name, *posts["text"].head(1)])
        fingerprint = f"{zlib.crc32(identity.encode()):08x}"
        live = isinstance(self, Store)
        return SourceInfo(id, self.name, len(times), first, last, live, fingerprint)


class Store(Source):
    def __init__(self, path: Path, *, keep_copies: bool = False) -> None:
        def load() -> Snapshot:
            # The revision comes first, so that a post that arrives between the two is noticed.
            revision = self.revision()
            return Snapshot(Prepared(read_store(path), keep_copies=keep_copies), revision)

        super().__init__(path.name, load)
        self._path = path

    def revision(self) -> str:
        return store_revision(self._path)

    def status(self) -> Status:
        return status_of(self.revision(), watch_status(self._path), datetime.now(UTC))


def fixed(name: str, prepared: Prepared) -> Source:
    return Source(name, lambda: Snapshot(prepared))


def _sample() -> Snapshot:
    with as_file(files("microsumm") / "data" / "invented-flood.csv") as path:
        table = prepare(path).table
    table = replace(table, notices=(_INVENTED, *table.notices))
    return Snapshot(Prepared(table), remark="invented sample")


def _with_latest(
    kept: dict[str, T], name: str, latest: T, most: int, posts: Callable[[T], int]
) -> dict[str, T]:
    """A copy that ends in `latest`, without those used longest ago if they take too much room."""
    items = [*(item for item in kept.items() if item[0] != name), (name, latest)][-most:]
    while items[1:] and sum(posts(value) for _, value in items) > limits.KEPT_POSTS:
        del items[0]
    return dict(items)


class Library:
    """Used from the event loop only."""

    def __init__(self, served: Source | None) -> None:
        self.permanent = {SAMPLE: Source("Invented flood (sample)", _sample)}
        if served:
            self.permanent[SERVED] = served
        self._uploads: dict[str, Source] = {}
        self._expiries: dict[str, asyncio.TimerHandle] = {}

    def add(self, source: Source, *, expires: bool = False) -> str:
        """A page's upload `expires`, since nobody can tell a closed page from one that reloads."""
        id = secrets.token_urlsafe(16)
        self._use(id, source, expires=expires)
        return id

    def get(self, id: str) -> Source:
        if id in self.permanent:
            return self.permanent[id]
        if id not in self._uploads:
            raise HTTPException(404, "Those posts are no longer on the server. Send them again.")
        self._use(id, self._uploads[id], expires=id in self._expiries)
        return self._uploads[id]

    def forget(self, id: str) -> None:
        self._uploads.pop(id, None)
        self._expiries.pop(id, None)

    def _use(self, id: str, source: Source, *, expires: bool) -> None:
        self._uploads = _with_latest(
            self._uploads, id, source, limits.KEPT_UPLOADS, lambda kept: len(kept.snapshot())
        )
        if earlier := self._expiries.get(id):
            earlier.cancel()
        if expires:
            loop = asyncio.get_running_loop()
            self._expiries[id] = loop.call_later(limits.UNUSED_SECONDS, self.forget, id)
