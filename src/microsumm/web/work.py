"""Run summarizing off the event loop, with progress, and stop it when nobody waits for it."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from fastapi import HTTPException, Request

from microsumm.progress import listening
from microsumm.web import limits

T = TypeVar("T")

_CHECK_SECONDS = 0.1


@dataclass(frozen=True)
class Progress:
    label: str
    done: int = 0
    total: int | None = None


class _Job:
    def __init__(self) -> None:
        self.progress = Progress("Waiting for other work to finish")
        self.cancelled = False
        self._deadline = 0.0

    def run(self, work: Callable[[], T]) -> T:
        self._deadline = time.monotonic() + limits.SECONDS
        self._listen("Working", 0, None)
        with listening(self._listen):
            return work()

    def _listen(self, label: str, done: int, total: int | None) -> None:
        if self.cancelled:
            raise HTTPException(499, "Cancelled.")
        if time.monotonic() > self._deadline:
            raise HTTPException(
                504,
                f"Stopped after {limits.SECONDS / 60:g} minutes. "
                "Ask for less, or use the command, which has no time limit.",
            )
        self.progress = Progress("Working") if done == total else Progress(label, done, total)


class _Lane:
    def __init__(self) -> None:
        self.threads = ThreadPoolExecutor(limits.WORKERS, "microsumm-work")
        self.in_hand = 0


class Workers:
    """Requests that name a job have a person watching, and do not queue behind the others."""

    def __init__(self) -> None:
        self._watched, self._unwatched = _Lane(), _Lane()
        self._jobs: dict[str, _Job] = {}
        self.stopping: Callable[[], bool] = lambda: False

    def progress(self, name: str) -> Progress | None:
        return job.progress if (job := self._jobs.get(name)) else None

    async def run(self, request: Request, name: str | None, work: Callable[[], T]) -> T:
        lane, job = self._watched if name else self._unwatched, _Job()
        if lane.in_hand >= limits.REQUESTS_IN_HAND:
            raise HTTPException(503, "The server has too much in hand. Try again in a moment.")
        lane.in_hand += 1
        if name:
            self._jobs[name] = job
        result = asyncio.wrap_future(lane.threads.submit(job.run, work))
        try:
            while not (await asyncio.wait([result], timeout=_CHECK_SECONDS))[0]:
                if self.stopping():
                    raise HTTPException(503, "The server is stopping.")
                job.cancelled = job.cancelled or await request.is_disconnected()
            return result.result()
        finally:
            job.cancelled = True
            result.cancel()
            lane.in_hand -= 1
            self._jobs.pop(name or "", None)
