import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

import microsumm
from microsumm.errors import InputError, MicrosummError
from microsumm.live.writer import open_store
from microsumm.store import WatchStatus, is_store, read_store, store_revision, watch_status

# What the first release wrote. It must open in every later one: never edit this.
VERSION_1 = """
PRAGMA journal_mode = WAL;
PRAGMA application_id = 1297306957;
PRAGMA user_version = 1;
CREATE TABLE posts (
    number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT, text TEXT NOT NULL, time INTEGER,
    author TEXT, url TEXT, language TEXT, source TEXT, version INTEGER,
    fingerprint BLOB NOT NULL UNIQUE
);
CREATE INDEX posts_by_id ON posts (id) WHERE id IS NOT NULL;
CREATE TABLE deleted (fingerprint BLOB PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE aliases (
    feed TEXT NOT NULL, alias TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (feed, alias)
) WITHOUT ROWID;
CREATE INDEX aliases_by_id ON aliases (id);
CREATE TABLE shown (number INTEGER PRIMARY KEY);
CREATE TABLE state (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO posts VALUES
    (1, 'a', 'Flood on Mill Lane', 1773165600000000, 'tess', 'https://example.org/a', 'en',
     'notes', NULL, x'385355f34fb73eaa884e1c70'),
    (3, NULL, '洪水警報', NULL, NULL, NULL, NULL, NULL, NULL, x'03');
INSERT INTO deleted VALUES (x'78c75aee12eacf55ab4b0120');
INSERT INTO shown VALUES (1), (3);
INSERT INTO state VALUES
    ('identity', '"00FF00FF00FF00FF"'), ('revision', '3'), ('reported revision', '3'),
    ('reported', '3'), ('reported figures', '{}'), ('gaps', '[]'),
    ('cursor bluesky', '{"host": "example.org", "seq": 7, "time_us": 1780000010000000}');
"""


def write(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(sql)


def test_a_store_of_format_1_opens_whole(store):
    write(store, VERSION_1)
    time = datetime(2026, 3, 10, 18, tzinfo=UTC)
    assert read_store(store).frame.rows() == [
        (0, "a", "Flood on Mill Lane", time, "tess", "https://example.org/a", "en", "notes"),
        (2, None, "洪水警報", None, None, None, None, None),
    ]
    assert microsumm.summarize(store).texts == ["Flood on Mill Lane", "洪水警報"]


def test_a_store_of_format_1_knows_its_posts_and_deletions(store, feed, stored):
    write(store, VERSION_1)
    assert feed({"id": "a", "text": "Flood on Mill Lane"}, {"id": "b", "text": "Gone"}) is None
    assert feed({"id": "c", "text": "Quay Road is shut"}).digest.input.used == 3
    assert stored() == ["Flood on Mill Lane", "洪水警報", "Quay Road is shut"]


def test_a_store_that_the_first_release_wrote_resumes_its_file(tmp_path, store, feed, stored):
    written, path = Path(__file__).with_name("format_1"), tmp_path.resolve() / "feed.jsonl"
    path.write_bytes((written / "feed.jsonl").read_text().encode())
    write(store, (written / "store.sql").read_text().replace("FEED", str(path)))
    texts, revision = stored(), store_revision(store)
    assert len(texts) == 4
    assert feed() is None
    assert (stored(), store_revision(store)) == (texts, revision)
    deleted_before = {
        "id_str": "1900000000000000004",
        "text": "Gone",
        "user": {"screen_name": "al"},
    }
    update = feed(
        "Ferry stopped", deleted_before, {"delete": {"status": {"id_str": "1900000000000000001"}}}
    )
    assert stored() == [*texts[2:], "Ferry stopped"]
    assert (update.withdrawn, update.gaps) == ((0,), ())


def test_a_store_of_format_1_resumes_at_its_cursor(store, jetstream, watching):
    write(store, VERSION_1)
    with watching("bluesky", url=jetstream.url, match="flood") as watcher:
        watcher.until(lambda: jetstream.queries)
    assert jetstream.queries[0]["cursor"] == ["1780000005000000"]


@pytest.mark.parametrize(
    ("sql", "problem"),
    [
        (VERSION_1 + "PRAGMA user_version = 3;", "Upgrade microsumm"),
        ("CREATE TABLE posts (text)", "not a store"),
        (VERSION_1 + "DROP TABLE posts; CREATE VIEW posts AS SELECT 1;", "altered"),
        (VERSION_1 + "ALTER TABLE posts ADD more AS (1);", "altered"),
    ],
    ids=["later format", "another program's", "view", "computed column"],
)
def test_other_databases_are_refused_untouched(store, feed, sql, problem):
    write(store, sql)
    before = store.read_bytes()
    for use in (lambda: feed("A post"), lambda: microsumm.summarize(store)):
        with pytest.raises(InputError, match=problem):
            use()
    assert store.read_bytes() == before


def test_a_text_file_is_not_overwritten(store, feed):
    store.write_text("my notes\n" * 100)
    assert not is_store(store)
    with pytest.raises(InputError, match="not a database"):
        feed("A post")
    assert store.read_text() == "my notes\n" * 100


def test_a_damaged_store_is_named(store, feed):
    feed(*(f"Report number {number}" for number in range(300)))
    store.write_bytes(store.read_bytes()[:9_000])
    with pytest.raises(InputError, match="Cannot read the store"):
        microsumm.summarize(store)


def test_one_writer_at_a_time_by_any_name(store):
    link = store.with_name("link.db")
    link.symlink_to(store)
    with open_store(store), pytest.raises(MicrosummError, match="Another"), open_store(link):
        pass
    with open_store(link):
        assert is_store(store)


def test_summarizing_in_the_watchers_process_keeps_its_log(store, feed):
    feed("A post")
    visit = (
        "import sqlite3, sys; c = sqlite3.connect(sys.argv[1]); c.execute(sys.argv[2]); c.close()"
    )
    with open_store(store):
        microsumm.summarize(store)
        # The last connection to close deletes the log, and only locks show who is last.
        subprocess.run([sys.executable, "-c", visit, store, "SELECT * FROM posts"], check=True)
        assert store.with_name("event.db-wal").exists()


def test_the_revision_changes_with_the_posts_alone(store, feed):
    feed({"id": "a", "text": "A post"})
    first = store_revision(store)
    feed({"id": "a", "text": "A post"})
    assert store_revision(store) == first
    feed({"id": "b", "text": "Another"})
    assert store_revision(store) != first


def test_a_store_of_the_first_release_has_no_heartbeat(store):
    write(store, VERSION_1)
    assert watch_status(store) == WatchStatus(None, datetime(2026, 3, 10, 18, tzinfo=UTC))


def test_a_quiet_feed_has_a_heartbeat_and_no_new_revision(tmp_path, store, watching):
    (path := tmp_path / "posts.csv").write_text("time,text\n2026-03-10 18:00,Quay Road is shut\n")
    with watching(path, interval=0.05) as watcher:
        watcher.holds("Quay Road is shut")
        revision, first = store_revision(store), watch_status(store)
        watcher.until(lambda: watch_status(store).heartbeat.checked > first.heartbeat.checked)
    assert first.last_post == datetime(2026, 3, 10, 18, tzinfo=UTC)
    assert (first.heartbeat.interval, first.heartbeat.closed) == (timedelta(seconds=0.05), False)
    assert watch_status(store).heartbeat.closed
    assert store_revision(store) == revision


def test_a_refused_source_leaves_no_new_store_and_keeps_an_old_one(tmp_path, store, feed, stored):
    (path := tmp_path / "picture.csv").write_bytes(bytes(range(256)) * 50)
    with pytest.raises(InputError, match="not text"):
        next(microsumm.watch(path, store))
    assert list(tmp_path.iterdir()) == [path]
    feed("A post")
    with pytest.raises(InputError, match="not text"):
        next(microsumm.watch(path, store))
    assert stored() == ["A post"]
