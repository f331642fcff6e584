"""Posts that are kept prepared between requests, so that changing a control is quick."""

import secrets
import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from importlib.resources import as_file, files
from pathlib import Path

from fastapi import HTTPException

from microsumm.errors import InputError
from microsumm.pipeline.api import prepare
from microsumm.pipeline.prepared import Prepared
from microsumm.pipeline.request import Request
from microsumm.store import read_store, store_revision
from microsumm.summary import Summary
from microsumm.web import limits

SAMPLE, SERVED = "sample", "served"

_INVENTED = "This is a sample: the flood, the town, the people and all the posts are invented."


@dataclass(frozen=True)
class SourceInfo:
    id: str
    name: str
    posts: int
    first: datetime | None
    last: datetime | None
    live: bool
    """Whether it is a store, whose posts may change."""


class Snapshot:
    """Posts at one moment, with their latest summaries for downloads and the Pareto front."""

    def __init__(self, prepared: Prepared, revision: str = "") -> None:
        self.prepared = prepared
        self.revision = revision
        self._summaries: dict[str, Summary] = {}

    def __len__(self) -> int:
        return len(self.prepared.table.frame)

    def answer(self, request: Request) -> Summary:
        if not len(self):
            raise InputError("The store has no posts yet. They will show here as they arrive.")
        key = repr(request)
        if (summary := self._summaries.get(key)) is None:
            summary = self.prepared.answer(request)
            # Replaced whole, since other threads may be reading it.
            latest = [*self._summaries.items(), (key, summary)][-limits.KEPT_SUMMARIES :]
            self._summaries = dict(latest)
        return summary


class Source:
    live = False

    def __init__(self, name: str, load: Callable[[], Snapshot]) -> None:
        self.name = name
        self._load = load
        self._snapshot: Snapshot | None = None
        self._loading = threading.Lock()

    def revision(self) -> str:
        return ""

    def snapshot(self, revision: str | None = None) -> Snapshot:
        """The posts as they are now, unless those of `revision` are still at hand."""
        with self._loading:
            kept = self._snapshot
            if kept is None or (kept.revision != revision and kept.revision != self.revision()):
                kept = self._snapshot = self._load()
            return kept

    def describe(self, id: str) -> SourceInfo:
        times = self.snapshot().prepared.table.frame["time"]
        first, last = times.drop_nulls().sort().gather([0, -1]) if times.count() else (None, None)
        return SourceInfo(id, self.name, len(times), first, last, self.live)


class Store(Source):
    live = True

    def __init__(self, path: Path, *, keep_copies: bool = False) -> None:
        def load() -> Snapshot:
            # The revision comes first, so that a post that arrives between the two is noticed.
            revision = self.revision()
            return Snapshot(Prepared(read_store(path), keep_copies=keep_copies), revision)

        super().__init__(path.name, load)
        self._path = path

    def revision(self) -> str:
        return store_revision(self._path)


def fixed(name: str, prepared: Prepared) -> Source:
    return Source(name, lambda: Snapshot(prepared))


def _sample() -> Snapshot:
    with as_file(files("microsumm") / "data" / "invented-flood.csv") as path:
        table = prepare(path).table
    return Snapshot(Prepared(replace(table, notices=(_INVENTED, *table.notices))))


class Library:
    """Used from the event loop only. Uploads that were used longest ago make room for new ones."""

    def __init__(self, served: Source | None) -> None:
        self.permanent = {SAMPLE: Source("Invented flood (sample)", _sample)}
        if served:
            self.permanent[SERVED] = served
        self._uploads: OrderedDict[str, Source] = OrderedDict()

    def add(self, source: Source) -> str:
        id = secrets.token_urlsafe(16)
        self._uploads[id] = source
        while len(self._uploads) > limits.KEPT_UPLOADS or (
            len(self._uploads) > 1
            and sum(len(kept.snapshot()) for kept in self._uploads.values()) > limits.KEPT_POSTS
        ):
            self._uploads.popitem(last=False)
        return id

    def get(self, id: str) -> Source:
        if id in self.permanent:
            return self.permanent[id]
        if id not in self._uploads:
            raise HTTPException(404, "Those posts are no longer on the server. Send them again.")
        self._uploads.move_to_end(id)
        return self._uploads[id]

    def forget(self, id: str) -> None:
        self._uploads.pop(id, None)
