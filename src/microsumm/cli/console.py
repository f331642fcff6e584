"""Results go to standard output; notices and progress go to standard error."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from microsumm.errors import OptionError
from microsumm.output import write_whole
from microsumm.progress import listening
from microsumm.render.inert import one_line
from microsumm.result import Result

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_QUIET_SECONDS = 1.5
_LOG_EVERY_SECONDS = 5


def notify(message: str) -> None:
    print(f"microsumm: {one_line(message)}", file=sys.stderr)


def emit(result: str, output: Path | None = None) -> None:
    """Always UTF-8, whatever the locale."""
    if output is None or output == Path("-"):
        if sys.stdout is None:
            raise OptionError("Standard output is closed. Give --output a file.")
        sys.stdout.buffer.write(result.encode())
        sys.stdout.buffer.flush()
    else:
        write_whole(output, result.encode())


def deliver(result: Result, format: str, output: Path | None) -> None:
    # Every format holds the notices, so on one screen they would show twice.
    if output or not (sys.stdout and sys.stdout.isatty()):
        for notice in result.notices:
            notify(notice)
    emit(result.render(format), output)


class _Display:
    """Silent at first; then bars on a terminal, or a line now and then in a log."""

    def __init__(self) -> None:
        self._next = time.monotonic() + (
            _QUIET_SECONDS if sys.stderr.isatty() else _LOG_EVERY_SECONDS
        )
        self._bars: Progress | None = None
        self._logged: set[str] = set()
        self._tasks: dict[str, TaskID] = {}

    def __call__(self, label: str, done: int, total: int | None) -> None:
        if done == total and label in self._logged:
            self._logged.remove(label)
            notify(f"{label}: done")
        if time.monotonic() < self._next:
            return
        if sys.stderr.isatty():
            self._draw(one_line(label), done, total)
        elif done != total:
            notify(f"{label}: {done / total:.0%}" if total else f"{label}...")
            self._logged.add(label)
            self._next = time.monotonic() + _LOG_EVERY_SECONDS

    def _draw(self, label: str, done: int, total: int | None) -> None:
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        if self._bars is None:
            self._bars = Progress(
                console=Console(stderr=True), transient=True, redirect_stdout=False
            )
            self._bars.start()
        if label not in self._tasks:
            self._tasks[label] = self._bars.add_task(escape(label), total=total)
        self._bars.update(self._tasks[label], completed=done, total=total, visible=done != total)

    def close(self) -> None:
        if self._bars is not None:
            self._bars.stop()


@contextmanager
def showing_progress() -> Iterator[None]:
    display = _Display()
    try:
        with listening(display):
            yield
    finally:
        display.close()
