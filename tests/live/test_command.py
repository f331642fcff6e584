"""With real processes."""

import json
import random
import signal
import subprocess
import time

import pytest

from benchmarks.loopback.jetstream import Jetstream
from microsumm.store import watch_status

resource = pytest.importorskip("resource", reason="needs POSIX signals and limits")

WARNING = "Flood warning: residents of Mill Lane must evacuate now"


def test_a_watcher_prints_shares_its_store_and_ends_cleanly(process, cli, store, stored):
    with Jetstream() as server:
        arguments = "bluesky", "--url", server.url, "--match", "flood", "--interval", "0.1"
        with process(*arguments, "--format", "json") as watcher:
            watcher.until(lambda: server.queries)
            server.publish("create", 1, WARNING)
            watcher.until(lambda: watcher.output)
            with process(*arguments) as second:
                assert second.wait() == 1
                assert second.messages.startswith("microsumm: Another watcher is using")
            assert WARNING in cli("summarize", store).stdout
            server.publish("create", 2, f"RT @tess: {WARNING}")
            watcher.until(lambda: len(stored()) == 2)
            watcher.send_signal(signal.SIGTERM)
            assert watcher.wait() == 0
            (line,) = watcher.output.splitlines()
    assert [post["text"] for post in json.loads(line)["posts"]] == [WARNING]


def test_kills_lose_and_double_nothing(process, watching, store, stored):
    rng, texts = random.Random(0), []
    with Jetstream() as server:

        def publish(count):
            for _ in range(count):
                texts.append(f"flood report {len(texts)}")
                server.publish("create", len(texts), texts[-1])

        for life in range(2):
            with process("bluesky", "--url", server.url, "--match", "flood") as watcher:
                watcher.until(lambda life=life: len(server.queries) > life)
                publish(1)
                watcher.until(stored)
                publish(3_000)
                time.sleep(rng.uniform(0.05, 0.3))
        assert not watch_status(store).heartbeat.closed
        with watching("bluesky", url=server.url, match="flood", method="longest") as watcher:
            watcher.holds(*texts)


def test_a_full_disk_is_a_clear_error_and_loses_nothing(tmp_path, process, watching, stored):
    texts = [f"flood report {number} " + "water " * 60 for number in range(4_000)]
    texts = [text.strip() for text in texts]
    (path := tmp_path / "posts.txt").write_text("".join(f"{text}\n" for text in texts))

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, 2**20))

    with process(path, preexec_fn=limit) as watcher:
        assert watcher.wait() == 1
        (message,) = watcher.messages.splitlines()
    assert "make room" in message
    assert 0 < len(stored()) < len(texts)
    with watching(path, method="longest") as watcher:
        watcher.holds(*texts)


def test_standard_input_ends_with_a_last_update(process):
    with process("-", stdin=subprocess.PIPE) as watcher:
        watcher.communicate(WARNING.encode())
        assert watcher.returncode == 0
        assert WARNING in watcher.output
