"""Store what a source sends, and yield an update at each interval."""

import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import msgspec

from microsumm.live import reposts
from microsumm.live.batch import Batch
from microsumm.live.commit import commit
from microsumm.live.match import Keywords
from microsumm.live.outlet import Message, Outlet, Source
from microsumm.live.reporter import Reporter
from microsumm.live.update import Update
from microsumm.live.writer import Writer, open_store
from microsumm.pipeline.request import Request
from microsumm.store import Heartbeat

Updates = Generator[Update, None, None]


@dataclass(frozen=True)
class Loop:
    source: Source
    request: Request
    keywords: Keywords | None
    interval: float
    stop: threading.Event
    on_notice: Callable[[str], object]

    def updates(self, path: Path, *, closing_digest: bool) -> Updates:
        with open_store(path) as store, closing(Outlet(self.source, store.cursors())) as outlet:
            reposts.note_earlier(store)
            reporter, ended, busy = Reporter(store, self.request), False, 0.0
            while not ended:
                self._beat(store, outlet, closed=False)
                ended = self._store_until_due(outlet, reporter, busy)
                start, last = time.monotonic(), ended and closing_digest
                store.scrub()
                update = reporter.update(closing=last)
                busy = time.monotonic() - start
                if update is not None:
                    try:
                        if update or last:
                            yield update
                    except GeneratorExit:
                        ended = True
                    # Only now, so that a crash repeats an update and never swallows one.
                    reporter.delivered(update)
            self._take(outlet.close(), reporter)
            self._beat(store, outlet, closed=True)
            store.scrub()

    def _beat(self, store: Writer, outlet: Outlet, *, closed: bool) -> None:
        now = datetime.now(UTC)
        checked = now if outlet.in_touch else store.get("heartbeat", {}).get("checked", now)
        with store.connection:
            beat = Heartbeat(checked, timedelta(seconds=self.interval), closed)
            store.put({"heartbeat": msgspec.to_builtins(beat)})

    def _store_until_due(self, outlet: Outlet, reporter: Reporter, busy: float) -> bool:
        """Returns whether the watch has ended. `busy` is how long the last update took."""
        start = time.monotonic()
        while True:
            messages = outlet.receive()
            if ended := "ended" in messages or self.stop.is_set():
                messages += outlet.close()
            self._take(messages, reporter)
            # While posts keep coming, updates get at most half of the time.
            due = start + max(self.interval, busy if messages else 0)
            if ended or "caught up" in messages or time.monotonic() >= due:
                return ended

    def _take(self, messages: list[Message], reporter: Reporter) -> None:
        for message in messages:
            if isinstance(message, Exception):
                raise message
            if isinstance(message, Batch):
                commit(reporter.store, message, self.keywords)
                reporter.skipped += message.changes.skipped
                for notice in message.changes.notices:
                    self.on_notice(notice)
        # Between updates, so that none of them has much to do.
        reporter.window.advance()
