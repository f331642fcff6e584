"""The page in Chromium: each control, from the click or key until the new report is painted."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

import httpx
import polars as pl
import psutil

import microsumm
from benchmarks.browsers import launched
from benchmarks.harness import command, print_table
from benchmarks.synthetic import synthetic_files

POSTS = 10_000
AT_ONCE = 20
TARGET_MS = 300

_VIEWS = {"Brief": "brief", "Posts": "summarize", "Themes": "themes", "Places": "places"}
# Each value is new to the server, so no answer comes from its memory of recent results.
_LENGTHS = {"Brief": (150, 200, 300), "Posts": (15, 18, 25), "Themes": (8, 10, 12)}
_QUERIES = ("flood", "shelter", "earthquake damage")
_DAYS = ("2026-05-02", "2026-05-03", "2026-05-04")
_TRIES = range(3)

_STOPWATCH = """() => {
  let start;
  for (const type of ["click", "change"]) {
    document.addEventListener(type, (event) => (start ??= event.timeStamp), true);
  }
  const view = document.getElementById("view");
  window.answered = new Promise((resolve) => new MutationObserver(() => {
    if (view.ariaBusy === "true") return;
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
  }).observe(view, { attributeFilter: ["aria-busy"] }));
}"""


@contextmanager
def serving(file: Path) -> Iterator[httpx.Client]:
    line = [sys.executable, "-m", "microsumm", "serve", str(file), "--port", "0"]
    with psutil.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            url = server.stdout.readline().decode().strip()
            with httpx.Client(base_url=url, timeout=300, trust_env=False) as client:
                client.process = server
                yield client
        finally:
            server.terminate()


class _Reader:
    def __init__(self, page: Any, server: psutil.Process) -> None:
        self._page, self._server = page, server

    def timed(self, act: Callable[..., None], *arguments: Any) -> tuple[float, float]:
        """Milliseconds on the clock, and of the server's processor time."""
        self._page.evaluate(_STOPWATCH)
        before = sum(self._server.cpu_times()[:2])
        act(*arguments)
        took = self._page.evaluate("answered")
        if refusal := self._page.locator("#error").inner_text():
            raise RuntimeError(refusal)
        return took, 1000 * (sum(self._server.cpu_times()[:2]) - before)

    def each(self, act: Callable[[Any], None], values: Any) -> list[tuple[float, float]]:
        """Every try starts from the view as it opens."""
        times = []
        for value in values:
            times.append(self.timed(act, value))
            self.timed(self._page.evaluate, "history.back()")
        return times

    def open(self, view: str) -> None:
        self._page.locator("#bar nav").get_by_text(view).click()

    def typing(self, name: str) -> Callable[[Any], None]:
        def act(value: Any) -> None:
            field = self._page.locator(f"#settings [name={name}]")
            field.fill(str(value))
            field.blur()

        return act

    def clicking(self, action: str) -> Callable[[int], None]:
        return lambda n: self._page.locator(f"#view button[data-do={action}]").nth(n).click()


def _controls(reader: _Reader, view: str) -> dict[str, list[tuple[float, float]]]:
    times = {} if view == "Brief" else {"open": [reader.timed(reader.open, view)]}
    if view in _LENGTHS:
        field = {"Brief": "words", "Posts": "length", "Themes": "n"}[view]
        times["length"] = reader.each(reader.typing(field), _LENGTHS[view])
    clicks = {"Themes": ["theme"], "Places": ["place"]}.get(view, ["pin", "drop"])
    times |= {action: reader.each(reader.clicking(action), _TRIES) for action in clicks}
    times["query"] = reader.each(reader.typing("query"), _QUERIES)
    times["time range"] = reader.each(reader.typing("since"), _DAYS)
    return times


def _rows(client: httpx.Client, file: Path) -> Iterator[list[str]]:
    with launched("chromium") as browser:
        page = browser.new_page()
        page.set_default_timeout(300_000)
        # While the reader is at the brief, the page has the other views worked out.
        with page.expect_response(lambda response: response.url.endswith("ahead=places")):
            page.goto(str(client.base_url))
        reader = _Reader(page, client.process)
        for view, name in _VIEWS.items():
            whole = 1000 * command(name, file, "--format=html")[0]
            for control, times in _controls(reader, view).items():
                took, work = map(median, zip(*times, strict=True))
                met = "yes" if took <= TARGET_MS else "no"
                yield [view, control, f"{took:.0f}", f"{work:.0f}", f"{whole / took:.1f}x", met]


def _view(client: httpx.Client, settings: dict[str, Any]) -> float:
    """Seconds for the request that the page makes."""
    body, job = {"view": "posts", "settings": settings}, {"X-Job": "benchmark"}
    response = client.post("/page/served/view", json=body, headers=job)
    return response.raise_for_status().elapsed.total_seconds()


def _at_once(client: httpx.Client, texts: list[str]) -> list[str]:
    size = len(texts) // AT_ONCE
    bodies = [{"posts": texts[n * size : (n + 1) * size], "k": n + 1} for n in range(AT_ONCE)]
    start = time.perf_counter()
    with ThreadPoolExecutor(AT_ONCE) as pool:
        requests = [pool.submit(client.post, "/api/summarize", json=body) for body in bodies]
        loads, changes = [], []
        while not loads or not all(request.done() for request in requests):
            loads.append(client.get("/").elapsed.total_seconds())
            changes.append(_view(client, {"seed": len(loads)}))
    took = time.perf_counter() - start
    right = sum(
        request.result().text == microsumm.summarize(**body).render("json")
        for request, body in zip(requests, bodies, strict=True)
    )
    slowest = [f"{max(times) * 1000:.0f} ms" for times in (loads, changes)]
    return [f"{AT_ONCE} of {size} posts", f"{right} of {AT_ONCE}", f"{took:.1f} s", *slowest]


def main() -> None:
    (file,) = synthetic_files(POSTS)
    with serving(file) as client:
        print_table(
            ["view", "control", "ms", "server's CPU, ms", "against the command", "in 300 ms"],
            _rows(client, file),
        )
        print_table(
            ["requests at once", "right", "all done in", "slowest page load", "slowest change"],
            [_at_once(client, pl.read_csv(file)["text"].to_list())],
        )
    print(f"Medians on {POSTS:,} posts. Load {psutil.getloadavg()[0]:.1f}, {os.cpu_count()} cores.")


if __name__ == "__main__":
    main()
