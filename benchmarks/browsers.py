"""The system's own browsers, under Playwright. It drives stock Firefox by WebDriver BiDi."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

BROWSERS = {
    "chromium": shutil.which("chromium"),
    "firefox": shutil.which("firefox-esr") or shutil.which("firefox"),
}
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
# Firefox's panel of downloads would take the focus from the page.
_NO_PANEL = {"browser.download.alwaysOpenPanel": False, "browser.download.panel.shown": True}
_OPTIONS = {
    "chromium": {"args": _OFFLINE},
    "firefox": {"channel": "moz-firefox", "firefox_user_prefs": _NO_PANEL},
}


@contextmanager
def launched(name: str, **options: Any) -> Iterator[Any]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        launch = getattr(playwright, name).launch
        with closing(
            launch(executable_path=BROWSERS[name], **_OPTIONS[name], **options)
        ) as browser:
            yield browser
