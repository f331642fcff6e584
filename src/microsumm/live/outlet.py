"""Sources run in threads of their own and hand their batches over here."""

import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from queue import Empty, Full, Queue
from typing import Any, Literal

from microsumm.live.batch import Batch
from microsumm.read.incremental import Changes

TICK_SECONDS = 0.1  # Every wait looks this often whether to stop, so that Ctrl-C feels prompt.
_WAITING_BATCHES = 4  # Enough to read while the store writes, in a few MB.


class Closed(BaseException):
    """Ends a source's thread once nobody listens."""


Message = Batch | Exception | Literal["caught up", "ended"]
Source = Callable[["Outlet", Mapping[str, Any]], None]
"""Sends batches, starting at the stored cursors, until it ends."""


class Outlet:
    """A short queue: a source that outruns the store waits, so memory stays flat."""

    def __init__(self, source: Source, cursors: Mapping[str, Any]) -> None:
        self._messages: Queue[Message] = Queue(_WAITING_BATCHES)
        self._closed = threading.Event()
        self.in_touch = True
        """False while the source cannot be reached."""

        def follow() -> None:
            source(self, cursors)
            self.send("ended")

        self.start(follow)

    def start(self, work: Callable[[], None]) -> None:
        def guarded() -> None:
            with suppress(Closed):
                try:
                    work()
                except Exception as error:
                    self.send(error)

        threading.Thread(target=guarded, name="microsumm source", daemon=True).start()

    def send(self, message: Message) -> None:
        while True:
            self.sleep(0)
            with suppress(Full):
                return self._messages.put(message, timeout=TICK_SECONDS)

    def say(self, text: str, *, gap: bool = False) -> None:
        self.send(Batch(Changes(notices=(text,)), gap=gap))

    def sleep(self, seconds: float) -> None:
        if self._closed.wait(seconds):
            raise Closed

    def receive(self) -> list[Message]:
        """What has been handed over, after a short wait if there is nothing."""
        with suppress(Empty):
            first = self._messages.get(timeout=TICK_SECONDS)
            return [first, *(self._messages.get() for _ in range(self._messages.qsize()))]
        return []

    def close(self) -> list[Message]:
        """Stop the sources. Returns what they had handed over, which a pipe will not repeat."""
        if self._closed.is_set():
            return []
        self._closed.set()
        return [left for part in iter(self.receive, []) for left in part if isinstance(left, Batch)]
