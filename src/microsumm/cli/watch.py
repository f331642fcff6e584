import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import microsumm
from microsumm.cli import options
from microsumm.cli.console import emit, notify
from microsumm.registry import DEFAULT_METHOD


@options.with_read_options
def command(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE", help="bluesky, mastodon, a growing file, or - for a pipe."
        ),
    ],
    store: Annotated[
        Path, typer.Option(help="The SQLite file for the posts; resumed if it exists.")
    ],
    match: Annotated[
        list[str] | None, typer.Option(help="Keep posts with any of these, as in flood,dam.")
    ] = None,
    tag: Annotated[list[str] | None, typer.Option(help="A Mastodon hashtag. Repeatable.")] = None,
    place: options.Place = None,
    url: Annotated[str | None, typer.Option(help="The Jetstream or Mastodon server.")] = None,
    streaming_url: Annotated[
        str | None, typer.Option(help="Mastodon's streaming server, if it is another host.")
    ] = None,
    profiles_url: Annotated[
        str | None, typer.Option(help="The Bluesky server to ask which authors opted out.")
    ] = None,
    interval: Annotated[str, typer.Option(help="Time between updates, as in 30s or 5m.")] = "1m",
    idle_timeout: Annotated[str, typer.Option(help="Reconnect after this much silence.")] = "45s",
    once: Annotated[bool, typer.Option("--once", help="Stop at the end of the file.")] = False,
    format: Annotated[
        Literal["text", "json"],
        typer.Option(help="json is a line an update.", case_sensitive=False),
    ] = "text",
    k: options.Posts = None,
    words: options.Words = None,
    method: options.MethodName = DEFAULT_METHOD,
    settings: options.Settings = None,
    seed: options.Seed = 0,
    *,
    reading: dict[str, Any],
) -> None:
    """Follow a live event and print what is new.

    Mastodon is streamed if MASTODON_TOKEN holds a user's token, and polled otherwise.
    """
    stop = threading.Event()
    updates = microsumm.watch(
        source,
        store,
        match=match or (),
        tag=tag or (),
        place=place,
        url=url,
        streaming_url=streaming_url,
        profiles_url=profiles_url,
        interval=interval,
        idle_timeout=idle_timeout,
        once=once,
        k=k,
        words=words,
        method=method,
        seed=seed,
        closing_digest=False,
        stop=stop,
        on_notice=notify,
        options=options.parse_settings(settings),
        **reading,
    )
    with _signals_setting(stop):
        for update in updates:
            try:
                emit(update.render(format))
            except OSError as error:
                # An update that could not be written must not be remembered as shown.
                updates.throw(error)


@contextmanager
def _signals_setting(stop: threading.Event) -> Iterator[None]:
    """The first Ctrl-C or `kill` asks for a last update; the second acts as usual."""
    usual = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def restore() -> None:
        for number, handler in usual.items():
            signal.signal(number, handler)

    def ask_to_stop(*_: object) -> None:
        stop.set()
        restore()

    for number in usual:
        signal.signal(number, ask_to_stop)
    try:
        yield
    finally:
        restore()
