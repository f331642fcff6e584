"""Find the files that a user means."""

import glob
import os
import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import IO

from microsumm.errors import InputError

STANDARD_INPUT = Path("-")


def expand(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """Files in the order given, each once; those of a folder or a pattern are sorted."""
    files = (file for path in paths for file in _files_of(Path(path)))
    return list({os.path.realpath(file): file for file in files}.values())


def _files_of(path: Path) -> Iterator[Path]:
    # Unlike Path.exists, these answer no for a post that was passed in place of a path.
    if os.path.isdir(path):  # noqa: PTH112
        found = [file for file in path.rglob("*") if not is_hidden(file.relative_to(path))]
        if not (files := sorted(filter(Path.is_file, found))):
            raise InputError(f"The folder {path} holds no files.")
        yield from files
    elif path == STANDARD_INPUT or os.path.exists(path):  # noqa: PTH110
        yield path
    elif matches := glob.glob(os.path.expanduser(path), recursive=True):  # noqa: PTH111, PTH207
        for match in sorted(matches):
            yield from _files_of(Path(match))
    else:
        raise InputError(f"{str(path)[:200]}: no such file or folder.")


@contextmanager
def open_input(path: Path) -> Iterator[IO[bytes]]:
    """A file or standard input, in such a way that Ctrl-C ends a wait for a pipe."""
    if hasattr(signal, "siginterrupt"):
        # Importing polars makes the system resume interrupted reads, unlike Python's default.
        signal.siginterrupt(signal.SIGINT, True)
    if path != STANDARD_INPUT:
        with path.open("rb") as file:
            yield file
    elif sys.stdin is None:
        raise InputError("Standard input is closed.")
    else:
        yield sys.stdin.buffer


def is_hidden(path: PurePath) -> bool:
    """Left by an operating system, an editor or a database, not by the user."""
    beside_a_store = path.name.endswith(("-wal", "-shm", "-lock", "-journal"))
    return beside_a_store or any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)
