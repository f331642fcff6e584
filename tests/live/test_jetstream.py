import re
import threading
from datetime import UTC, datetime

import pytest

import microsumm
from benchmarks.loopback.jetstream import POSTS, Jetstream
from microsumm.errors import InputError
from microsumm.store import read_store, watch_status


@pytest.fixture
def following(jetstream, watching):
    def start(server=jetstream, **keywords):
        return watching("bluesky", **{"url": server.url, "match": "flood", **keywords})

    return start


def publish(server, *numbers):
    for number in numbers:
        server.publish("create", number, f"flood report {number}")


def reports(*numbers):
    return [f"flood report {number}" for number in numbers]


def store_first(following, server, *numbers, **keywords):
    with following(**keywords) as watcher:
        watcher.until(lambda: server.queries)
        publish(server, *numbers)
        watcher.holds(*reports(*numbers))


def test_matching_posts_are_stored_edited_and_deleted(jetstream, following, store):
    with following(match=["flood", "storm surge"], closing_digest=True) as watcher:
        watcher.until(lambda: jetstream.queries)
        jetstream.publish("create", "a", "Flooding on Mill Lane")
        jetstream.publish("create", "b", "my lunch")
        for frame in ("{broken", "[1]", '{"kind": "commit", "time_us": "?", "name": []}'):
            jetstream.publish("raw", text=frame)
        jetstream.publish("create", "c", "A #StormSurge is expected")
        watcher.holds("Flooding on Mill Lane", "A #StormSurge is expected")
        jetstream.publish("update", "a", "Correction: Mill Lane is dry")
        jetstream.publish("delete", "c")
        watcher.holds("Correction: Mill Lane is dry")
        jetstream.publish("create", "d", "A flood picture")
        watcher.holds("Correction: Mill Lane is dry", "A flood picture")
        jetstream.publish("update", "d", "")
        watcher.holds("Correction: Mill Lane is dry")
    name = "collections" if jetstream.version == 2 else "wantedCollections"
    assert jetstream.queries == [{name: [POSTS]}]
    assert read_store(store).frame["id"].item() == f"at://did:plc:invented/{POSTS}/a"
    assert watcher.updates[-1].digest.texts == ["Correction: Mill Lane is dry"]


def test_what_happened_meanwhile_is_caught_up_on(jetstream, following):
    store_first(following, jetstream, 1, 2, 3, 4)
    jetstream.publish("delete", 1)
    jetstream.publish("delete", 2)
    jetstream.publish("create", 2, "flood report 22")
    jetstream.publish("create", 5, "flood of spam", did="did:plc:spammer")
    jetstream.publish("account", text="takendown", did="did:plc:spammer")
    publish(jetstream, 6)
    with following() as watcher:
        watcher.holds(*reports(22, 3, 4, 6))
        jetstream.publish("create", 1, "flood report 11")
        watcher.holds(*reports(11, 22, 3, 4, 6))
        jetstream.publish("account", text="deleted")
        watcher.holds()
    assert not watcher.gaps


def test_the_latest_state_of_an_account_decides(jetstream, following, store):
    store_first(following, jetstream, 1, 2, 3)
    with following() as watcher:
        jetstream.publish("create", 4, "flood report 4")
        jetstream.publish("account", text="deactivated")
        watcher.holds()
        jetstream.publish("delete", 1)
        jetstream.publish("update", 2, "flood report 22")
        jetstream.publish("create", 5, "flood report 5", did="did:plc:other")
        watcher.holds(*reports(5))
    jetstream.publish("account")
    with following() as watcher:
        watcher.holds(*reports(22, 3, 4, 5))
        jetstream.publish("account", text="takendown")
        watcher.holds(*reports(5))
        jetstream.publish("account", text="deleted")
        jetstream.publish("create", 6, "flood report 6", did="did:plc:other")
        watcher.holds(*reports(5, 6))
    assert not any(b"report 22" in file.read_bytes() for file in store.parent.iterdir())


@pytest.mark.parametrize("include_private", [False, True])
def test_an_author_who_opted_out_of_public_view_is_private(
    jetstream, following, store, include_private
):
    jetstream.opted_out.add("did:plc:7")
    options = {"profiles_url": jetstream.origin, "include_private": include_private}
    store_first(following, jetstream, 99, **options)
    jetstream.profile_refusals.append(503)
    for number in range(30):
        jetstream.publish("create", number, f"flood report {number}", did=f"did:plc:{number}")
    with following(**options) as watcher:
        watcher.holds(*reports(99, *(n for n in range(30) if n != 7 or include_private)))
    assert any("HTTP 503 for profiles" in notice for notice in watcher.notices)
    assert microsumm.summarize(store).scope.private is include_private


@pytest.mark.parametrize("first", [True, False], ids=["first update", "later update"])
def test_an_old_post_that_is_sent_again_keeps_its_date_and_is_no_news(
    jetstream, following, store, first
):
    old, new = (
        "Flood death toll rises to 230, evacuate Riverton now",
        "Flood warning: evacuate Mill Lane",
    )
    written = datetime(2024, 9, 29, 8, tzinfo=UTC)
    if not first:
        store_first(following, jetstream, 1)
    with following() as watcher:
        watcher.until(lambda: len(jetstream.queries) == 2 - first)
        jetstream.publish("sync")
        jetstream.publish("create", "old", old, written=written)
        jetstream.publish("create", "new", new)
        watcher.holds(old, new, *reports(*[1] * (not first)))
    assert [post.text for update in watcher.updates for post in update.posts] == [new]
    assert read_store(store).frame.filter(text=old)["time"].item() == written


def test_faults_lose_nothing_and_double_nothing(jetstream, following):
    with following(idle_timeout=0.4) as watcher:
        watcher.until(lambda: jetstream.queries)
        publish(jetstream, 0)
        watcher.holds(*reports(0))
        for number, fault in enumerate(("drop", "close", "error", "silent"), 1):
            jetstream.fail(fault)
            publish(jetstream, number)
            watcher.holds(*reports(*range(number + 1)))
        watcher.says("silent for 0.4 s")
    assert not watcher.gaps


def test_refusals_are_retried_ever_later_and_when_asked(jetstream, following):
    jetstream.refusals.extend([(503, {})] * 4 + [(429, {"Retry-After": "1"})])
    with following() as watcher:
        watcher.says("HTTP 429")
    waits = [float(re.search(r"in ([\d.]+) s", notice)[1]) for notice in watcher.notices]
    assert waits == sorted(waits)
    assert waits[0] < waits[3] < 1 < waits[4]


def test_a_gap_is_told_and_the_rest_is_read(jetstream, following):
    store_first(following, jetstream, 1)
    publish(jetstream, 2, 3, 4)
    jetstream.forgotten = 2
    with following() as watcher:
        watcher.holds(*reports(1, 3, 4))
    assert len(watcher.gaps) == 1
    assert "no longer has all" in watcher.gaps[0]


def test_another_host_is_resumed_by_time(jetstream, following):
    store_first(following, jetstream, 1, 2)
    with Jetstream(2, first_seq=70_000) as other:
        publish(other, 1, 2, 3)
        with following(other) as watcher:
            watcher.holds(*reports(1, 2, 3))
    assert not watcher.gaps


@pytest.mark.parametrize("jetstream", [2], indirect=True)
def test_a_host_that_starts_its_numbers_again_is_a_gap_and_is_resumed_by_time(jetstream, following):
    jetstream.first_seq = 70_000
    store_first(following, jetstream, 1)
    jetstream.first_seq = 1
    publish(jetstream, 2)
    with following() as watcher:
        watcher.until(lambda: len(jetstream.queries) == 2)
        publish(jetstream, 3)
        watcher.holds(*reports(1, 2, 3))
    assert len(watcher.gaps) == 1


def test_a_host_that_replays_nothing_is_a_gap(jetstream, following):
    store_first(following, jetstream, 1)
    jetstream.replays = False
    publish(jetstream, 2)
    with following() as watcher:
        watcher.until(lambda: len(jetstream.queries) == 2)
        publish(jetstream, 3)
        watcher.holds(*reports(1, 3))
    assert len(watcher.gaps) == 1


def test_the_heartbeat_stands_still_while_the_source_is_out_of_reach(jetstream, following, store):
    store_first(following, jetstream, 1)
    jetstream.refusals.extend([(503, {})] * 1_000)
    with following(interval=0.01) as watcher:
        watcher.until(lambda: len(watcher.notices) >= 4)
        lost = watch_status(store).heartbeat
        watcher.until(lambda: len(watcher.notices) >= 6)
        assert watch_status(store).heartbeat == lost
        jetstream.refusals.clear()
        publish(jetstream, 2)
        watcher.until(lambda: watch_status(store).heartbeat.checked > lost.checked)


def test_the_version_is_found_from_a_bare_address(jetstream, following):
    store_first(following, jetstream, 1, url=jetstream.origin)


def test_a_wrong_path_is_an_error_that_hides_the_query(jetstream, store):
    url = f"{jetstream.origin}/nowhere?key=secret"
    with pytest.raises(InputError, match="HTTP 404") as caught:
        next(microsumm.watch("bluesky", store, match="flood", url=url))
    assert "secret" not in str(caught.value)
    assert not list(store.parent.iterdir())


def test_leaving_the_loop_frees_the_store(jetstream, following, store):
    store_first(following, jetstream, 1)
    jetstream.publish("create", 2, "Flood warning: residents of Mill Lane must evacuate now")
    before = set(threading.enumerate())
    for update in microsumm.watch("bluesky", store, match="flood", url=jetstream.url, interval=0.1):
        assert "Mill Lane" in update.posts[0].text
        break
    with following() as watcher:
        jetstream.publish("create", 3, "my lunch")
        ours = [t for t in set(threading.enumerate()) - before if t.name == "microsumm source"]
        watcher.until(lambda: sum(thread.is_alive() for thread in ours) <= 1)
    assert not watcher.updates
