"""Store what a source sends, and yield an update at each interval."""

import threading
import time
from collections.abc import Callable, Generator
from dataclasses import dataclass
from pathlib import Path

from microsumm.live.batch import Batch
from microsumm.live.match import Keywords
from microsumm.live.outlet import TICK_SECONDS, Message, Notice, Outlet, Source
from microsumm.live.reporter import Reporter
from microsumm.live.update import Update
from microsumm.live.writer import open_store
from microsumm.pipeline.request import Request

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
        with open_store(path) as store:
            reporter, outlet = Reporter(store, self.request, self.keywords), Outlet()
            cursors = store.cursors()

            def follow() -> None:
                self.source.run(outlet, cursors)
                outlet.send("ended")

            outlet.start(follow)
            try:
                ended, busy = False, 0.0
                while not ended:
                    ended = self._store_until_due(outlet, reporter, busy)
                    start = time.monotonic()
                    update = reporter.update(closing=ended and closing_digest)
                    busy = time.monotonic() - start
                    if update is None:
                        continue
                    try:
                        if update or (ended and closing_digest):
                            yield update
                    except GeneratorExit:
                        ended = True
                    # Only now, so that a crash repeats an update and never swallows one.
                    reporter.delivered(update)
                self._drain(outlet, reporter)
                reporter.close()
            finally:
                outlet.close()

    def _store_until_due(self, outlet: Outlet, reporter: Reporter, busy: float) -> bool:
        """Returns whether the watch has ended. `busy` is how long the last update took."""
        start = time.monotonic()
        while True:
            message = outlet.receive(TICK_SECONDS)
            self._take(message, reporter)
            if message == "ended" or self.stop.is_set():
                self._drain(outlet, reporter)
                return True
            reporter.keep_up()
            # While posts are waiting, updates get at most half of the time.
            due = start + max(self.interval, busy if outlet.waiting else 0)
            if message == "caught up" or time.monotonic() >= due:
                return False

    def _drain(self, outlet: Outlet, reporter: Reporter) -> None:
        for message in outlet.close():
            self._take(message, reporter)

    def _take(self, message: Message | None, reporter: Reporter) -> None:
        if isinstance(message, Batch):
            reporter.store(message)
        elif isinstance(message, Notice):
            if message.gap:
                reporter.note_gap(message.text)
            self.on_notice(message.text)
        elif isinstance(message, Exception):
            raise message
