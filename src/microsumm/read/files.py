"""Find the files that a user means, and tell posts from what lies beside them."""

import glob
import os
import re
import signal
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import IO, TypeVar

from microsumm.errors import InputError

P = TypeVar("P", bound=PurePath)

STANDARD_INPUT = Path("-")

_NAMES_SHOWN = 20
_NOTE = re.compile(
    r"(?i)(?:readme|licen[cs]e|copying|changelog)(?:\.\w+)?|thumbs\.db|desktop\.ini|.*(?:~|\.bak)"
)
# For each kind of export: the files that show its root, and what under that root is no post.
_EXPORTS = {
    r"data/(?:manifest|account|tweets?)\.js": (
        r"data/(?!(?:tweets?|community-tweet)(?:-part\d+)?\.js)[^/]+\.js"
        r"|data/\w+_media/.*|assets/.*|Your archive\.html"
    ),
    r"(?:actor|outbox)\.json": (
        r"(?:actor|likes|bookmarks)\.json|media_attachments/.*|(?:avatar|header)\.\w+"
    ),
    r"[^/]+/\d{4}-\d\d-\d\d\.json": (
        r"(?:(?:org_)?users|channels|groups|dms|mpims|integration_logs|canvases|content_flags"
        r"|lists|file_conversations|huddle_transcripts)\.json"
    ),
    r"result\.json": (
        r"(?:chats|photos|files|video_files|voice_messages|stickers|contacts|lists"
        r"|profile_pictures|round_video_messages)/(?!.*result\.json$).*"
    ),
}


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


def is_note(path: PurePath) -> bool:
    """A read-me or licence file, or what an editor or a file manager left beside the data."""
    return bool(_NOTE.fullmatch(path.name))


def holding_posts(paths: Iterable[P]) -> list[P]:
    """Without notes, and without an export's messages, likes, media and settings."""
    names = {path: path.as_posix() for path in paths if not is_note(path)}
    for mark, rest in _EXPORTS.items():
        marked = (re.fullmatch(rf"(.*/|){mark}", name) for name in names.values())
        if roots := {re.escape(found[1]) for found in marked if found}:
            other = re.compile(rf"(?:{'|'.join(roots)})(?:{rest})")
            names = {path: name for path, name in names.items() if not other.fullmatch(name)}
    return list(names)


def left_out(paths: Sequence[PurePath]) -> str:
    shown = ", ".join(path.name for path in paths[:_NAMES_SHOWN])
    more = f" and {len(paths) - _NAMES_SHOWN:,} more" * (len(paths) > _NAMES_SHOWN)
    return f"Read-me files, backups and an export's other files hold no posts: {shown}{more}."
