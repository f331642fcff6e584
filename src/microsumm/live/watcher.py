"""`microsumm.watch`."""

import logging
import os
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

from microsumm.errors import OptionError
from microsumm.live.growing_file import GrowingFile
from microsumm.live.jetstream import Jetstream
from microsumm.live.lines import follow_pipe
from microsumm.live.loop import Loop, Updates
from microsumm.live.mastodon import Mastodon
from microsumm.live.match import Keywords
from microsumm.live.outlet import Source
from microsumm.methods import Method
from microsumm.pipeline.request import Request, duration
from microsumm.read.options import ReadOptions
from microsumm.registry import DEFAULT_METHOD

Period = str | float | timedelta

_LOG = logging.getLogger("microsumm")
_ONLY_FOR = {
    "url": ("bluesky", "mastodon"),
    "tag": ("mastodon",),
    "streaming_url": ("mastodon",),
    "profiles_url": ("bluesky",),
    "once": ("a file or pipe",),
}


def watch(
    source: str | os.PathLike[str],
    store: str | os.PathLike[str],
    *,
    match: str | Iterable[str] = (),
    tag: str | Iterable[str] = (),
    place: str | None = None,
    url: str | None = None,
    streaming_url: str | None = None,
    profiles_url: str | None = None,
    interval: Period = "1m",
    idle_timeout: Period = "45s",
    once: bool = False,
    k: int | None = None,
    words: int | None = None,
    method: str | Method = DEFAULT_METHOD,
    seed: int = 0,
    closing_digest: bool = True,
    stop: threading.Event | None = None,
    on_notice: Callable[[str], object] = _LOG.warning,
    **options: Any,
) -> Updates:
    """Follow a source into a store, and yield what is new at each interval.

    Args:
        source: "bluesky", "mastodon", "-" for standard input, or the path of a growing file.
        store: the SQLite file for the posts. Given again, the watcher resumes where it was.
        match: keep posts with any of these words or phrases.
        tag: the hashtags to follow on Mastodon.
        place: tell only of posts about this place or places within it. All are stored.
        url: the Jetstream or Mastodon server.
        streaming_url: Mastodon's streaming server, where that is another host.
        profiles_url: the Bluesky server that tells which authors stay out of public view.
        interval: the time between updates, in seconds or as in "30s".
        idle_timeout: how long a connection may be silent before it is made anew.
        once: stop at the end of the file.
        k: the most posts in an update, and the length of the digest; 20 unless `words` is given.
        words: the most words, instead of `k`.
        method: a name from `microsumm methods`, or a `Method` object.
        seed: for methods that draw random numbers.
        closing_digest: end with an update whose `digest` is what `summarize` gives for the store.
        stop: set it, from any thread, to end with a last update.
        on_notice: gets word of reconnections, rate limits and gaps as they happen.
        options: the method's options, and reading options such as `text_column`.
    """
    reading = ReadOptions.popped_from(options)
    request = Request.of(locals())
    seconds, idle = _seconds(interval), _seconds(idle_timeout)
    phrases, tags, store = _listed(match), _listed(tag), Path(store)
    service = source.lower() if isinstance(source, str) else ""
    kind = service if service in ("bluesky", "mastodon") else "a file or pipe"
    given = locals() | {"tag": tags}
    for name, kinds in _ONLY_FOR.items():
        if given[name] and kind not in kinds:
            raise OptionError(f"{name} is for {' and '.join(kinds)}, not for {kind}.")
    keywords = Keywords(phrases) if phrases else None
    feed: Source
    if kind == "bluesky":
        if keywords is None:
            raise OptionError("Say what to keep of all Bluesky's posts, as in --match flood.")
        feed = Jetstream(url, profiles_url, keywords, reading, idle).run
    elif kind == "mastodon":
        feed = Mastodon(url, streaming_url, tags, store, reading, seconds, idle).run
    else:
        feed = _lines(Path(source), store, reading, once=once)
    loop = Loop(feed, request, keywords, seconds, stop or threading.Event(), on_notice)
    return loop.updates(store, closing_digest=closing_digest)


def _listed(values: str | Iterable[str]) -> list[str]:
    return [values] if isinstance(values, str) else list(values)


def _seconds(period: Period) -> float:
    with suppress(TypeError, ValueError, OverflowError):
        period = timedelta(seconds=float(period))  # type: ignore[arg-type]
    return duration(period).total_seconds()  # type: ignore[arg-type]


def _lines(path: Path, store: Path, reading: ReadOptions, *, once: bool) -> Source:
    if (piped := str(path) == "-") or path.is_fifo() or path.is_char_device():
        return partial(follow_pipe, None if piped else path, reading)
    return GrowingFile(path, store, reading, once=once).run
