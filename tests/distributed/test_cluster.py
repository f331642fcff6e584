"""Real scheduler and worker processes on loopback."""

import json
import os
import random
import signal
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import polars as pl
import pytest
from distributed import Client

import microsumm
from benchmarks.limited import Limited
from microsumm.progress import listening
from microsumm.registry import create_method

WHOLE = "Engineers say the north embankment will hold through the night if the rain stops by ten"
SHORT = Limited(create_method("lsa"), 60, sampled=True)


@pytest.fixture(autouse=True)
def a_share_for_each_file(monkeypatch):
    monkeypatch.setattr("microsumm.distributed.cluster._SHARE_BYTES", 1)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, pytestconfig):
    folder = tmp_path_factory.mktemp("cluster")
    common = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
    common += ["--scheduler-file", str(folder / "scheduler.json")]
    processes = []

    def start(*arguments):
        line = [sys.executable, "-m", "dask", *arguments, *common]
        processes.append(
            subprocess.Popen(line, stderr=subprocess.DEVNULL, cwd=pytestconfig.rootpath)
        )
        return processes[-1]

    def add_worker():
        return start("worker", "--no-nanny", "--nthreads", "1")

    try:
        start("scheduler", "--port", "0")
        workers = [add_worker(), add_worker()]
        with Client(scheduler_file=folder / "scheduler.json", set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            yield client, workers, add_worker
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def client(cluster):
    return cluster[0]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Five files that share copies, cut-off copies and repeated records."""
    rng = random.Random(0)
    words = [
        "river",
        "flood",
        "bridge",
        "road",
        "water",
        "rescue",
        "school",
        "rain",
        "boat",
        "town",
        "north",
        "street",
        "dam",
    ]
    words += [f"{a}{b}ton" for a in ("ba", "ke", "lo", "mu", "si") for b in "dgklmnprst"]
    texts = [" ".join(rng.choices(words, k=rng.randint(5, 14))) for _ in range(900)]
    texts += [f"RT @a: {rng.choice(texts[:30])}" for _ in range(300)]
    texts += [f"{who} say 9 dead in the flood" for who in ("Police", "Officials", "Medics")] * 3
    texts += [WHOLE, *[f"RT @b: {WHOLE[:60]}…"] * 40]
    rng.shuffle(texts)
    start = datetime(2026, 5, 1, tzinfo=UTC)
    posts = [
        {"id": f"p{n}", "time": start + timedelta(minutes=n), "text": text}
        for n, text in enumerate(texts)
    ]
    folder = tmp_path_factory.mktemp("posts")
    for part in range(5):
        pl.DataFrame(posts[part * 250 : part * 250 + 270]).write_csv(folder / f"{part}.csv")
    return folder


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"method": "lexrank", "keep_copies": True},
        {"method": "sumbasic", "words": 60},
        {"method": "luhn", "query": "embankment", "explain": True},
        {"method": "mead", "every": "6h", "k": 2, "since": "2026-05-01T09:00"},
        {"pin": [700], "drop": [3, 99_999]},
        {"method": Limited(create_method("digest"), 60, sampled=True), "pin": [700], "drop": [3]},
    ],
    ids=lambda options: " ".join(options),
)
def test_a_cluster_gives_the_result_of_one_machine(client, folder, options):
    alone = microsumm.summarize(folder, **options)
    assert microsumm.summarize(folder, scheduler=client, **options) == alone


def test_a_cluster_gives_the_notices_of_one_machine(client, tmp_path):
    (tmp_path / "1.jsonl").write_text('{"text": "Dam holds", "time": "soon"}\n{"text": \n')
    (tmp_path / "2.csv").write_text("text,likes\nRoad closed,1\n,2\n")
    (tmp_path / "README.md").write_text("Posts about the flood")
    for method in ("lsa", Limited(create_method("lsa"), 1, sampled=True)):
        notices = microsumm.summarize(tmp_path, 1, method, scheduler=client).notices
        assert notices == microsumm.summarize(tmp_path, 1, method).notices
        for word in ("broken", "unreadable", "Left out", "Skipped"):
            assert word in " ".join(notices)


def test_a_post_is_joined_by_its_cut_off_copies_from_other_files(client, folder):
    summary = microsumm.summarize(folder, 1, SHORT, query="embankment", scheduler=client)
    assert [(post.text, post.support) for post in summary.posts] == [(WHOLE, 41)]


def test_a_deletion_or_an_edit_in_a_later_file_counts(client, tmp_path):
    def event(operation, key, time, text=None):
        commit = {"operation": operation, "collection": "app.bsky.feed.post", "rkey": key}
        if text:
            commit["record"] = {"text": text, "createdAt": "2026-05-01T00:00:00Z"}
        return json.dumps({"did": "did:plc:a", "time_us": time, "kind": "commit", "commit": commit})

    created = [event("create", key, 1, f"The {key} is closed") for key in ("dam", "road", "pier")]
    (tmp_path / "1.jsonl").write_text("\n".join(created))
    (tmp_path / "2.jsonl").write_text(event("delete", "dam", 2))
    (tmp_path / "3.jsonl").write_text(event("update", "road", 3, "The road is open"))
    summary = microsumm.summarize(tmp_path, scheduler=client)
    assert sorted(summary.texts) == ["The pier is closed", "The road is open"]
    assert summary == microsumm.summarize(tmp_path)


def test_a_worker_that_is_killed_part_way_changes_nothing(cluster, folder):
    client, workers, add_worker = cluster
    undisturbed = microsumm.summarize(folder, 5, SHORT, scheduler=client)
    killed = []

    def kill_a_worker_that_holds_results(label, done, total):
        if label == "Screening posts" and done == total and not killed:
            held = client.run(lambda dask_worker: (len(dask_worker.data), os.getpid()))
            killed.append(max(held.values()))
            os.kill(killed[0][1], signal.SIGKILL)

    with listening(kill_a_worker_that_holds_results):
        assert microsumm.summarize(folder, 5, SHORT, scheduler=client) == undisturbed
    assert killed[0][0] > 0
    assert killed[0][1] in {worker.pid for worker in workers if worker.poll() is not None}
    add_worker()


def test_the_command_takes_an_address_or_starts_a_cluster(cli, client, folder):
    alone = cli("summarize", folder, "--format", "json")
    for scheduler in (client.scheduler.address, "local"):
        shared = cli("summarize", folder / "*.csv", "--format", "json", "--scheduler", scheduler)
        assert (shared.stdout, shared.returncode) == (alone.stdout, 0)
        assert "Traceback" not in shared.stderr


def test_errors_on_workers_reach_the_user_as_they_are(client, folder):
    with pytest.raises(microsumm.MicrosummError, match="nowhere"):
        microsumm.summarize(folder, scheduler=client, text_column="nowhere")
    with pytest.raises(microsumm.OptionError, match="No post is in that time range"):
        microsumm.summarize(folder, scheduler=client, since="2030-01-01")
    with pytest.raises(microsumm.OptionError, match="reads files"):
        microsumm.summarize(["a post"], scheduler=client)


def test_places_and_the_place_filter_agree_with_one_machine(client, tmp_path):
    towns = ["Chico", "Oroville", "Malibu"]
    for part in range(2):
        texts = [
            f"Fire {part}{n} has burned homes in {towns[n % 3]}, California" for n in range(30)
        ]
        pl.DataFrame({"text": texts}).write_csv(tmp_path / f"{part}.csv")
    found = microsumm.places(tmp_path, place="Butte County", scheduler=client)
    sizes = {place.name: place.size for place in found.places}
    assert sizes == {"California": 40, "Chico": 20, "Oroville": 20}
    summary = microsumm.summarize(tmp_path, 3, SHORT, place="Malibu", scheduler=client)
    assert ["Malibu" in text for text in summary.texts] == [True] * 3
