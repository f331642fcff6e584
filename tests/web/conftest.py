import threading
import time
from contextlib import ExitStack, contextmanager
from importlib.resources import files
from types import SimpleNamespace
from typing import Annotated, Literal

import httpx
import pytest

from benchmarks.browsers import BROWSERS, launched
from microsumm import registry
from microsumm.methods import Method, option
from microsumm.progress import report, track
from microsumm.types import Selection
from microsumm.web import address, methods
from microsumm.web.app import create_app, create_server


@contextmanager
def serving(*arguments, **keywords):
    """A client of a real server on a free loopback port."""
    server = create_server(create_app(*arguments, **keywords))
    with address.listen("127.0.0.1", 0) as listener:
        url = address.url_of(listener)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
                client.server = server
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="module")
def client():
    with serving() as client:
        yield client


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda *arguments, **keywords: stack.enter_context(serving(*arguments, **keywords))


@pytest.fixture(scope="session")
def sample():
    return files("microsumm") / "data" / "invented-flood.csv"


@pytest.fixture
def plugin(monkeypatch):
    """Installs `patient`, a third party's method that works until it is released or cancelled."""
    events = SimpleNamespace(**{n: threading.Event() for n in ("started", "release", "ended")})

    class Patient(Method, frozen=True):
        """Waits."""

        rounds: int = 1
        notes: str = ""
        extras: tuple[str, ...] | None = None
        atlas: Annotated[
            Literal["bundled", "fetched", "none"], option("maps", local=("fetched",))
        ] = "none"

        def select(self, corpus, budget, rng):
            try:
                for _ in track(range(1), "Starting"):
                    while not events.release.is_set():
                        report("Being patient", 1, 4)
                        events.started.set()
                        time.sleep(0.01)
                return Selection([])
            finally:
                events.ended.set()

    monkeypatch.setattr(registry, "Patient", Patient, raising=False)
    monkeypatch.setattr(registry, "_plugins", lambda: {"patient": "microsumm.registry:Patient"})
    methods.offered.cache_clear()
    yield events
    events.release.set()
    methods.offered.cache_clear()


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module", params=BROWSERS)
def browser(request, downloads):
    if BROWSERS[request.param] is None:
        pytest.skip(f"needs {request.param} on the PATH")
    with launched(request.param, downloads_path=downloads) as browser:
        yield browser


@pytest.fixture
def page(browser):
    """Fails the test if a script fails, a dialog opens or anything is asked of another host."""
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    faults = []
    own = ("http://127.0.0.1:", "blob:", "file:", "data:", "about:")
    with browser.new_context() as context:
        context.set_default_timeout(60_000)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
        context.on("request", lambda r: r.url.startswith(own) or faults.append(r.url))
        yield context.new_page()
    assert not faults
