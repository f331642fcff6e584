"""Data sets: folders of events, each with its posts and the summaries that people made of them."""

import glob
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from propcache import cached_property

from microsumm.bench.summaries import read_summary, split_lines
from microsumm.errors import InputError
from microsumm.read.encoding import read_text
from microsumm.read.files import is_hidden, is_note
from microsumm.read.options import ReadOptions
from microsumm.read.sources import input_files, read_posts
from microsumm.types import PostTable

_FAIRSUMM_SEPARATOR = "<||>"
_LIKE_A_REFERENCE = re.compile(
    r"(?i)(?<![a-z])(?:refs?(?![a-z])|reference|gold(?![a-z])|summar(?:y|ies)|ground.?truth|annotator)"
)

_Found = Iterator[tuple[str, Path, Iterable[Path]]]
"""Each event's name, its posts and its reference files."""


@dataclass(frozen=True, eq=False)
class Event:
    name: str
    posts: PostTable
    references: tuple[list[str], ...]
    """Each reference summary's posts or sentences, in the order of the files' names."""

    @cached_property
    def texts(self) -> list[str]:
        return self.posts.frame["text"].to_list()

    @property
    def length(self) -> int:
        """How many posts its longest reference has."""
        return max(map(len, self.references), default=0)


def is_dataset(folder: Path) -> bool:
    return any(next(layout(folder), None) for layout in _LAYOUTS)


def check_no_references(folder: Path) -> None:
    """Refuse to take for posts what is named like references in a layout that is not known."""
    names = (path.relative_to(folder).as_posix() for path in input_files([folder]))
    if name := next(filter(_LIKE_A_REFERENCE.search, names), None):
        raise InputError(
            f"Cannot tell which files of {folder} are references, though {name} is named like "
            "one. Put them in a folder named references beside the posts, or give the posts' "
            "files and --reference."
        )


def read_dataset(folder: str | PathLike[str], options: ReadOptions | None = None) -> list[Event]:
    """The events in the order of their names."""
    folder = Path(folder)
    if not folder.is_dir():
        raise InputError(f"{folder} is no folder, and a data set is one.")
    for layout in _LAYOUTS:
        if events := [_event(*found, options or ReadOptions()) for found in layout(folder)]:
            return events
    raise InputError(
        f"{folder} is no data set: it needs a folder for each event, "
        "with a file such as posts.csv and a folder named references."
    )


def _event(name: str, posts: Path, reference_files: Iterable[Path], options: ReadOptions) -> Event:
    references = {path: read_summary(path, options) for path in reference_files}
    if not references:
        raise InputError(f"The event {name} has no reference summary.")
    for path, reference in references.items():
        if not reference:
            raise InputError(f"The reference summary {path} is empty.")
    source: list[str] | list[Path] = [posts]
    if posts.name == "input.txt":
        lines = split_lines(read_text(posts, options.encoding))
        source = [line.split(_FAIRSUMM_SEPARATOR, 2)[-1] for line in lines]
    elif posts.name.endswith(("_input_data.txt", ".txt.data")):
        source = split_lines(read_text(posts, options.encoding))
    return Event(name, read_posts(source, options), tuple(references.values()))


def _entries(folder: Path, pattern: str = "*") -> list[Path]:
    return sorted(
        path
        for path in folder.glob(pattern)
        if not is_hidden(path.relative_to(folder)) and not is_note(path)
    )


def _own_layout(folder: Path) -> _Found:
    inner = [event for event in _entries(folder) if event.is_dir() and not _is_reference(event)]
    if any(map(_references, inner)):
        # Other folders, such as one of plots, are no events.
        events = [event for event in inner if _references(event) or _named_posts(event)]
    else:
        # Posts with no references at all are an ordinary input.
        events = [folder] if _references(folder) else []
    for event in events:
        yield event.resolve().name, _posts_of(event), _references(event)


def _is_reference(path: Path) -> bool:
    return path.name.lower().startswith("reference")


def _references(event: Path) -> list[Path]:
    places = filter(_is_reference, _entries(event))
    found = (_entries(place, "**/*") if place.is_dir() else [place] for place in places)
    return [path for paths in found for path in paths if path.is_file()]


def _named_posts(event: Path) -> list[Path]:
    return [path for path in _entries(event) if path.name.lower().partition(".")[0] == "posts"]


def _posts_of(event: Path) -> Path:
    others = [path for path in _entries(event) if not _is_reference(path)]
    found = _named_posts(event) or others
    if len(found) != 1:
        has = ", ".join(path.name for path in found[:5]) or "none"
        raise InputError(
            f"{event} needs one file or folder named posts, as in posts.csv. It has {has}."
        )
    return found[0]


def _two_folder_layout(folder: Path) -> _Found:
    """posts/ has a file for each event, and each reference has its event's name in its path."""
    files = (file for place in _named_posts(folder) for file in _entries(place))
    events = {file.name.partition(".")[0]: file for file in files}

    def event_of(reference: Path) -> str:
        words = re.sub(r"[\W_]+", " ", f" {reference.relative_to(folder)} ".lower())
        named = (name for name in events if re.sub(r"[\W_]+", " ", f" {name} ".lower()) in words)
        return max(named, key=len, default="")

    owners = {reference: event_of(reference) for reference in _references(folder)}
    if len(events) > 1 and any(owners.values()):
        if strays := [reference for reference, owner in owners.items() if not owner]:
            raise InputError(f"{strays[0]} names none of the events: {', '.join(events)}.")
        for name, posts in events.items():
            yield name, posts, [reference for reference, owner in owners.items() if owner == name]


def _dutta_layout(folder: Path) -> _Found:
    # An archive unpacks, and a repository holds it, a folder or two further down.
    homes = (
        home for above in ("", "*/", "*/*/") for home in _entries(folder, f"{above}input_datasets")
    )
    if home := next(homes, None):
        for posts in _entries(home, "*_input_data.txt"):
            name = posts.name.removesuffix("_input_data.txt")
            pattern = f"gold-standard-summaries/*/*-{glob.escape(name)}-summary.txt"
            yield name, posts, _entries(home.parent, pattern)


def _fairsumm_layout(folder: Path) -> _Found:
    for summaries in _entries(folder, "Test_Summaries") + _entries(folder, "*/Test_Summaries"):
        yield summaries.resolve().parent.name, summaries.with_name("input.txt"), _entries(summaries)


def _opinosis_layout(folder: Path) -> _Found:
    for posts in _entries(folder, "topics/*.txt.data"):
        name = posts.name.removesuffix(".txt.data")
        yield name, posts, _entries(folder / "summaries-gold" / name)


_LAYOUTS = (_dutta_layout, _fairsumm_layout, _opinosis_layout, _two_folder_layout, _own_layout)
