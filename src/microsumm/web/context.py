"""What routes are given: the kept posts, and a way to run long work."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, TypeVar

from fastapi import Depends, Header, Path, Request

from microsumm.web.sources import Library, Source

T = TypeVar("T")


@dataclass(frozen=True)
class _Runner:
    request: Request
    job: str | None

    async def __call__(self, work: Callable[[], T]) -> T:
        return await self.request.app.state.workers.run(self.request, self.job, work)


# These are coroutines so that they run on the event loop, not in a thread.
async def _runner(
    request: Request,
    x_job: Annotated[
        str | None, Header(description="A name of your choice, to ask /api/progress about.")
    ] = None,
) -> _Runner:
    return _Runner(request, x_job)


async def _library(request: Request) -> Library:
    return request.app.state.library


Run = Annotated[_Runner, Depends(_runner)]
Sources = Annotated[Library, Depends(_library)]
SourceId = Annotated[str, Path(description="From an upload, or `sample`, or `served`.")]


async def _source(id: SourceId, library: Sources) -> Source:
    return library.get(id)


NamedSource = Annotated[Source, Depends(_source)]
