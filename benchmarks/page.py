"""The page: a change of a control against the whole command, and twenty requests at once."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

import httpx

import microsumm
from benchmarks.harness import command, print_table
from benchmarks.synthetic import synthetic_event

POSTS = 10_000
AT_ONCE = 20

# Each value is new to the server, so no answer comes from its memory of recent summaries.
_CHANGES: dict[str, list[dict[str, Any]]] = {
    "length": [{"k": k} for k in (15, 18, 21, 22, 25)],
    "method": [{"method": m} for m in ("lsa", "lexrank", "sumbasic", "luhn", "mead")],
    "heavy method": [{"method": m} for m in ("cowts", "dsdr", "voting", "mootweetsumm")],
    "query": [{"query": q} for q in ("flood", "shelter", "fire", "help", "earthquake damage")],
    "time range": [{"since": f"2026-05-01T{hour:02}:00"} for hour in (2, 6, 10, 14, 18)],
    "pin": [{"pin": [index]} for index in range(5)],
    "drop": [{"drop": [index]} for index in range(5)],
}


@contextmanager
def serving(file: Path) -> Iterator[httpx.Client]:
    line = [sys.executable, "-m", "microsumm", "serve", str(file), "--port", "0"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            url = server.stdout.readline().decode().strip()
            with httpx.Client(base_url=url, timeout=300, trust_env=False) as client:
                yield client
        finally:
            server.terminate()


def _view(client: httpx.Client, settings: dict[str, Any]) -> float:
    """Seconds for the request that the page makes."""
    response = client.post("/view/served", json=settings, headers={"X-Job": "benchmark"})
    return response.raise_for_status().elapsed.total_seconds()


def _flags(settings: dict[str, Any]) -> list[Any]:
    ((name, value),) = settings.items()
    return ["-k" if name == "k" else f"--{name}", value[0] if isinstance(value, list) else value]


def _controls(client: httpx.Client, file: Path) -> Iterator[list[str]]:
    for control, changes in _CHANGES.items():
        pairs = [
            (_view(client, change), command("summarize", file, "--format=html", *_flags(change))[0])
            for change in changes
        ]
        page, whole = map(median, zip(*pairs, strict=True))
        yield [control, f"{page * 1000:.0f} ms", f"{whole:.2f} s", f"{whole / page:.1f}x"]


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
    event = synthetic_event(POSTS)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "event.csv"
        event.write_csv(file)
        with serving(file) as client:
            client.get("/")
            _view(client, {})
            print_table(
                [
                    f"control, {POSTS:,} posts (median)",
                    "page",
                    "command",
                    "ratio (target 10x)",
                ],
                _controls(client, file),
            )
            print_table(
                ["requests at once", "right", "all done in", "slowest page load", "slowest change"],
                [_at_once(client, event["text"].to_list())],
            )


if __name__ == "__main__":
    main()
