import json
import threading
from contextlib import suppress

import pytest

import microsumm
from benchmarks.loopback.jetstream import Jetstream
from benchmarks.loopback.mastodon import Mastodon
from benchmarks.loopback.process import Process, until
from microsumm.errors import InputError
from microsumm.store import read_store


@pytest.fixture(autouse=True)
def _impatient(monkeypatch):
    for name in (
        "network._FIRST_RETRY_SECONDS",
        "jetstream._BATCH_SECONDS",
        "mastodon._SLOWEST_POLL_SECONDS",
        "outlet.TICK_SECONDS",
        "growing_file.TICK_SECONDS",
        "growing_file._LAST_LINE_SECONDS",
    ):
        monkeypatch.setattr(f"microsumm.live.{name}", 0.02)
    monkeypatch.delenv("MASTODON_TOKEN", raising=False)


@pytest.fixture
def store(tmp_path):
    return tmp_path / "event.db"


@pytest.fixture
def stored(store):
    def texts():
        with suppress(InputError):
            return read_store(store).frame["text"].to_list()
        return []

    return texts


@pytest.fixture(params=[1, 2], ids=["v1", "v2"])
def jetstream(request):
    with Jetstream(request.param) as server:
        yield server


@pytest.fixture
def mastodon():
    with Mastodon(token="invented-Token-5551212") as server:
        yield server


class Background:
    """`microsumm.watch` in a thread, for the length of a `with` block."""

    def __init__(self, source, store, stored, **keywords):
        assert source not in ("bluesky", "mastodon") or "//127.0.0.1:" in keywords["url"]
        assert "//127.0.0.1:" in keywords.get("profiles_url", "//127.0.0.1:")
        self.updates, self.notices, self._errors, self._stored = [], [], [], stored
        self._stop = threading.Event()
        keywords = {
            "interval": "1h",
            "closing_digest": False,
            "on_notice": self.notices.append,
            **keywords,
        }
        self._iterator = microsumm.watch(source, store, stop=self._stop, **keywords)
        self._thread = threading.Thread(target=self._run, daemon=True)

    def _run(self):
        try:
            for update in self._iterator:
                self.updates.append(update)
        except Exception as error:
            self._errors.append(error)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._stop.set()
        self._thread.join()
        if self._errors:
            raise self._errors[0]

    def until(self, condition):
        until(lambda: self._errors or condition(), 30)

    def holds(self, *texts):
        with suppress(TimeoutError):
            self.until(lambda: sorted(self._stored()) == sorted(texts))
        assert sorted(self._stored()) == sorted(texts)

    def says(self, words):
        self.until(lambda: any(words in notice for notice in self.notices))

    @property
    def gaps(self):
        return [gap for update in self.updates for gap in update.gaps]


@pytest.fixture
def watching(store, stored):
    return lambda source, **keywords: Background(source, store, stored, **keywords)


@pytest.fixture
def process(store):
    """The command in a process of its own."""
    return lambda *arguments, **keywords: Process(*arguments, "--store", store, **keywords)


@pytest.fixture
def feed(tmp_path, store):
    """Append records to a file, watch it to its end, and return the last update, if any."""
    path = tmp_path / "feed.jsonl"

    def append(*records, **keywords):
        with path.open("a", encoding="utf-8") as file:
            for record in records:
                print(
                    json.dumps({"text": record} if isinstance(record, str) else record), file=file
                )
        updates = list(microsumm.watch(path, store, once=True, **keywords))
        return updates[-1] if updates else None

    return append
