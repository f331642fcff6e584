"""Account archives, and the other things that lie beside posts in a folder or a zip."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import PurePath
from typing import Any, TypeVar

from microsumm.read.platforms import x
from microsumm.read.platforms.record import dig, objects

P = TypeVar("P", bound=PurePath)

X_FILE = re.compile(rb"\s*(?:window\.YTD\.|Grailbird\.data\.)(\w+?)(?:\.part\d+|_\d+_\d+)\s*=")
X_POST_FILES = ("tweet", "tweets", "community_tweet")

_X_POSTS = re.compile(r"(?:tweets?|community-tweet)(?:-part\d+)?\.js")
# For each kind of export: the files that show its root, and what under that root is no post.
_EXPORTS = {
    r"data/(?:manifest|account|tweets?)\.js": (
        r"data/[^/]+\.js|data/\w+_media/.*|assets/.*|Your archive\.html"
    ),
    r"(?:actor|outbox)\.json": (
        r"(?:actor|likes|bookmarks)\.json|media_attachments/.*|(?:avatar|header)\.\w+"
    ),
    r"result\.json": (
        r"(?:chats|photos|files|video_files|voice_messages|stickers|contacts|lists"
        r"|profile_pictures|round_video_messages)/(?!.*result\.json$).*"
    ),
}
_ABOUT = re.compile(
    r"(?i)(?:readme|licen[cs]e|copying|changelog)(?:\.\w+)?|thumbs\.db|desktop\.ini"
)


def holding_posts(paths: Iterable[P]) -> list[P]:
    """Without read-me files, and without an export's messages, likes, media and settings."""
    names = {path: path.as_posix() for path in paths if not _ABOUT.fullmatch(path.name)}
    for mark, rest in _EXPORTS.items():
        marked = (re.fullmatch(rf"(.*/|){mark}", name) for name in names.values())
        if roots := {re.escape(found[1]) for found in marked if found}:
            other = re.compile(rf"(?:{'|'.join(roots)})(?:{rest})")
            names = {
                path: name
                for path, name in names.items()
                if not other.fullmatch(name) or _X_POSTS.fullmatch(path.name)
            }
    return list(names)


def left_out(paths: Sequence[PurePath]) -> str:
    more = f" and {len(paths) - 1:,} more" if len(paths) > 1 else ""
    return f"Left out {paths[0]}{more}: read-me files and an export's other files hold no posts."


def x_archive_filler(sibling: Callable[[str], bytes]) -> Callable[[Any], Any]:
    """Gives an archive's post its author and its whole text, which are in other files."""

    def entries(name: str) -> list[dict[str, Any]]:
        try:
            return objects(json.loads(sibling(name).partition(b"=")[2]))
        except (json.JSONDecodeError, UnicodeError, RecursionError):
            return []

    handle = next((dig(entry, "account", "username") for entry in entries("account.js")), None)
    notes = (dig(entry, "noteTweet", "core", "text") for entry in entries("note-tweet.js"))
    long_posts = [note for note in notes if isinstance(note, str)]

    def fill(entry: Any) -> Any:
        post = dig(entry, "tweet") or entry
        if not isinstance(text := dig(post, "full_text"), str):
            return post
        return post | {"full_text": x.uncut(text, long_posts), "username": handle, "from_x": True}

    return fill
