"""Data sets: folders of events, each with its posts and the summaries that people made of them."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path

from microsumm.errors import InputError
from microsumm.io.decode import read_text
from microsumm.io.options import ReadOptions
from microsumm.io.read import read_posts
from microsumm.types import PostTable

_FAIRSUMM_SEPARATOR = "<||>"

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
        return max(len(reference) for reference in self.references)


def split_lines(text: str) -> list[str]:
    """Not `str.splitlines`, which also splits at characters that occur inside posts."""
    return [line for line in re.split(r"\r\n?|\n", text) if line.strip()]


def is_dataset(folder: Path) -> bool:
    # Unlike Path.is_dir, os.path.isdir takes a post that is too long for a name.
    return os.path.isdir(folder) and any(next(layout(folder), None) for layout in _LAYOUTS)  # noqa: PTH112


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
    references = {path: split_lines(read_text(path)) for path in reference_files}
    if not references:
        raise InputError(f"The event {name} has no reference summary.")
    for path, lines in references.items():
        if not lines:
            raise InputError(f"The reference summary {path} is empty.")
    source: list[str] | list[Path] = [posts]
    if posts.name == "input.txt":
        source = [line.split(_FAIRSUMM_SEPARATOR, 2)[-1] for line in split_lines(read_text(posts))]
    elif posts.name.endswith(("_input_data.txt", ".txt.data")):
        source = split_lines(read_text(posts))
    return Event(name, read_posts(source, options), tuple(references.values()))


def _entries(folder: Path, pattern: str = "*") -> list[Path]:
    """Without the hidden and backup files that editors and file managers leave behind."""
    return sorted(
        path
        for path in folder.glob(pattern)
        if not path.name.lower().startswith((".", "~$", "thumbs.db", "desktop.ini"))
        and not path.name.endswith("~")
    )


def _own_layout(folder: Path) -> _Found:
    events = {
        event: posts
        for event in (folder, *_entries(folder))
        if event.is_dir() and (posts := _named(event, "posts"))
    }
    # Folders of posts with no references at all are an ordinary input.
    if not any(_named(event, "references") for event in events):
        return
    for event, posts in events.items():
        if len(posts) > 1:
            raise InputError(f"{event} has both {posts[0].name} and {posts[1].name}; keep one.")
        references = (path for place in _named(event, "references") for path in _entries(place))
        yield event.resolve().name, posts[0], references


def _named(folder: Path, stem: str) -> list[Path]:
    return [path for path in _entries(folder) if path.name.lower().partition(".")[0] == stem]


def _dutta_layout(folder: Path) -> _Found:
    for posts in _entries(folder, "input_datasets/*_input_data.txt"):
        name = posts.name.removesuffix("_input_data.txt")
        yield name, posts, _entries(folder, f"gold-standard-summaries/*/*-{name}-summary.txt")


def _fairsumm_layout(folder: Path) -> _Found:
    for summaries in _entries(folder, "Test_Summaries") + _entries(folder, "*/Test_Summaries"):
        yield summaries.resolve().parent.name, summaries.with_name("input.txt"), _entries(summaries)


def _opinosis_layout(folder: Path) -> _Found:
    for posts in _entries(folder, "topics/*.txt.data"):
        name = posts.name.removesuffix(".txt.data")
        yield name, posts, _entries(folder / "summaries-gold" / name)


_LAYOUTS = (_dutta_layout, _fairsumm_layout, _opinosis_layout, _own_layout)
