"""Sources run in threads of their own and hand their batches over here."""

import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, Full, Queue
from typing import Any, Literal, Protocol

from microsumm.live.batch import Batch

TICK_SECONDS = 0.1
"""How long any wait lasts before it looks whether the watcher has stopped."""

_WAITING_BATCHES = 4


class Closed(BaseException):
    """Ends a source's thread once nobody listens."""


@dataclass(frozen=True)
class Notice:
    text: str
    gap: bool = False
    """Posts may be missing for good."""


Message = Batch | Notice | Exception | Literal["caught up", "ended"]


class Source(Protocol):
    def run(self, outlet: "Outlet", cursors: Mapping[str, Any]) -> None:
        """Send batches, starting at the stored cursors, until the source ends."""


class Outlet:
    """A short queue: a source that outruns the store waits, so memory stays flat."""

    def __init__(self) -> None:
        self._messages: Queue[Message] = Queue(_WAITING_BATCHES)
        self._closed = threading.Event()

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
        self.send(Notice(text, gap))

    def sleep(self, seconds: float) -> None:
        if self._closed.wait(seconds):
            raise Closed

    @property
    def waiting(self) -> bool:
        return not self._messages.empty()

    def receive(self, seconds: float) -> Message | None:
        try:
            return self._messages.get(timeout=seconds)
        except Empty:
            return None

    def close(self) -> list[Batch | Notice]:
        """Stop the sources. Returns what they had handed over, which a pipe will not repeat."""
        if self._closed.is_set():
            return []
        self._closed.set()
        waiting = iter(lambda: self.receive(TICK_SECONDS / 10), None)
        return [message for message in waiting if isinstance(message, Batch | Notice)]
