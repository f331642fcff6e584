"""The watcher: throughput, the cost of an update, memory, kills, and the quality of a replay."""

import random
import sqlite3
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import polars as pl

import microsumm
from benchmarks.harness import DATA, DUTTA, DUTTA_LENGTHS, print_table
from benchmarks.loopback.jetstream import Jetstream
from benchmarks.loopback.process import Process
from benchmarks.synthetic import synthetic_event
from microsumm.bench.dataset import read_dataset
from microsumm.errors import InputError
from microsumm.store import read_store, reading
from microsumm.summary import Summary

EVENTS = 1_000_000
STORED = 100_000
KILLS = 20


def _position(store: Path) -> int:
    """How many events the watcher has committed."""
    with suppress(InputError, sqlite3.Error), reading(store) as connection:
        query = "SELECT json_extract(value, '$.seq') FROM state WHERE name = 'cursor bluesky'"
        return max((seq for (seq,) in connection.execute(query)), default=0)
    return 0


def _following(server: Jetstream, store: Path, interval: str) -> Process:
    arguments = "--url", server.url, "--match", "hurricane", "--interval", interval
    return Process("bluesky", *arguments, "--store", store)


def firehose(folder: Path, texts: Sequence[str]) -> Iterator[Sequence[Any]]:
    """One event in twenty deletes an earlier post. Server and watcher share this machine."""
    store, rng, part = folder / "firehose.db", random.Random(0), EVENTS // 5
    with Jetstream(step_us=100) as server, _following(server, store, "10s") as watcher:
        watcher.until(lambda: server.queries)
        start = time.perf_counter()
        for number in range(EVENTS):
            if number % 20 == 19:
                server.publish("delete", rng.randrange(number))
            else:
                server.publish("create", number, f"{texts[number % len(texts)]} n{number}")
        for end in range(part, EVENTS + 1, part):
            watcher.until(lambda end=end: _position(store) >= end, 600)
            done, seconds = _position(store), time.perf_counter() - start
            figures = done / seconds, done / watcher.cpu_seconds(), watcher.mebibytes()
            yield f"{done:,}", f"{len(read_store(store).frame):,}", *(f"{n:,.0f}" for n in figures)


def _append(path: Path, posts: pl.DataFrame) -> None:
    with path.open("ab") as file:
        posts.write_ndjson(file)


def update_times(folder: Path, posts: pl.DataFrame) -> Iterator[Sequence[Any]]:
    """From the moment that 200 posts are appended to a file until the update is in hand."""
    path, store, written = folder / "posts.jsonl", folder / "updates.db", 0
    for size in (STORED // 10, STORED):
        _append(path, posts[written:size])
        written = size
        list(microsumm.watch(path, store, once=True, closing_digest=False))
        updates, times, cpu = microsumm.watch(path, store, interval=0.01), [], []
        for _ in range(6):
            # A post that is sure to be news, since nothing is yielded without any.
            name = "".join(random.Random(written).choices("bdklmnrstaeiou", k=9))
            news = f"Shelter open for evacuees at {name} {name[::-1]} school, call 555-{written}"
            marker = posts[written].with_columns(text=pl.lit(news))
            start, used = time.perf_counter(), time.process_time()
            _append(path, pl.concat([posts[written + 1 : written + 200], marker]))
            written += 200
            next(update for update in updates if update.digest.input.used == written)
            times.append(time.perf_counter() - start)
            cpu.append(time.process_time() - used)
        updates.close()
        start = time.perf_counter()
        microsumm.summarize(store)
        whole = time.perf_counter() - start
        figures = statistics.median(times[1:]), max(times[1:]), max(cpu[1:]), times[0], whole
        yield f"{size:,}", *(f"{seconds:.2f}" for seconds in figures)


def kills(folder: Path, texts: Sequence[str]) -> Sequence[Any]:
    """Posts, edits and deletions keep coming while the watcher is killed and started again."""
    store, rng = folder / "kills.db", random.Random(0)
    expected: dict[int, str] = {}
    with Jetstream(step_us=1_000) as server:

        def publish(count: int) -> None:
            for _ in range(count):
                number, chance = len(server.events), rng.random()
                earlier, text = rng.randrange(number + 1), f"hurricane {number} {rng.choice(texts)}"
                if chance < 0.05 and expected.pop(earlier, None):
                    server.publish("delete", earlier)
                else:
                    key = earlier if chance < 0.1 and earlier in expected else number
                    expected[key] = text
                    server.publish("create" if key == number else "update", key, text)

        for life in range(KILLS + 1):
            with _following(server, store, "0.1s") as watcher:
                watcher.until(lambda life=life: len(server.queries) > life)
                publish(1)
                watcher.until(lambda: _position(store))
                for _ in range(rng.randrange(1, 60)):
                    publish(30)
                    time.sleep(0.01)
                if life == KILLS:
                    watcher.until(lambda: _position(store) == len(server.events))
    rows = read_store(store).frame.select("id", "text").rows()
    found = Counter((int(id.rpartition("/")[2]), text.split()[1]) for id, text in rows)
    wanted = Counter((key, text.split()[1]) for key, text in expected.items())
    return KILLS, f"{len(server.events):,}", (wanted - found).total(), (found - wanted).total()


def replay(folder: Path, posts: pl.DataFrame, k: int) -> tuple[Summary, Summary]:
    """In three parts, with a restart after each: the running digest, and the closing one."""
    with tempfile.TemporaryDirectory(dir=folder) as own:
        path, store = Path(own, "posts.jsonl"), Path(own, "replay.db")
        for part in posts.head(-1).iter_slices(len(posts) // 3 + 1):
            _append(path, part)
            *_, running = microsumm.watch(path, store, once=True, k=k, closing_digest=False)
        _append(path, posts.tail(1))
        *_, closing = microsumm.watch(path, store, once=True, k=k)
    return running.digest, closing.digest


def _events() -> Iterator[tuple[str, pl.DataFrame, int, Sequence[list[str]]]]:
    for event in read_dataset(DUTTA):
        posts = event.posts.frame.select("text")
        yield event.name, posts, DUTTA_LENGTHS[event.name], event.references
    # No large event has reference summaries. Posts that people labelled informative stand in.
    (large,) = DATA.glob("crisislex/T6/*West_Texas*.csv")
    (labelled,) = DATA.glob("crisislex/T26/*West_Texas*.csv")
    labels = pl.read_csv(labelled, infer_schema=False)
    informative = labels.filter(labels[:, -1] == "Related and informative")[:, 1]
    posts = microsumm.prepare(large).table.frame.sort("time").select("id", "time", "text")
    yield "West Texas", posts, 30, [informative.sample(40, seed=n).to_list() for n in range(8)]


def replays(folder: Path) -> Iterator[Sequence[Any]]:
    for name, posts, k, references in _events():
        summaries = microsumm.summarize(posts, k), *replay(folder, posts, k)
        scores = [microsumm.evaluate(s, references)["rouge-2"]["f1"] for s in summaries]
        yield name, f"{len(posts):,}", *(f"{score:.3f}" for score in scores)


def main() -> None:
    posts = synthetic_event(STORED + 2_000)
    texts = posts["text"].to_list()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        header = "Jetstream events", "posts kept", "events/s so far", "per CPU second", "MiB"
        print_table(header, firehose(folder, texts))
        header = (
            "posts stored",
            "update, median s",
            "worst s",
            "worst CPU s",
            "restart s",
            "summarize s",
        )
        print_table(header, update_times(folder, posts))
        print_table(("kills", "events", "lost", "doubled or stale"), [kills(folder, texts)])
        header = "event", "posts", "ROUGE-2 F1 at once", "running digest", "closing digest"
        print_table(header, replays(folder))


if __name__ == "__main__":
    main()
