"""Long work reports its steps here; the command draws them and the page polls them."""

from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

Listener = Callable[[str, int, int | None], None]
"""Takes a task's label, its finished steps and its total. It may raise to cancel the work."""

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report(label: str, done: int = 0, total: int | None = None) -> None:
    if listener := _listener.get():
        listener(label, done, total)


def track(steps: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    if total is None and isinstance(steps, Sized):
        total = len(steps)
    done = 0
    try:
        for step in steps:
            report(label, done, total)
            yield step
            done += 1
    except GeneratorExit:
        # The loop may have ended since the listener cancelled it, which it would now do again.
        with suppress(Exception):
            report(label, done, done)
        raise
    report(label, done, done)
