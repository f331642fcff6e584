import json
import random
from importlib.resources import files

import polars as pl
import pytest

import microsumm
from microsumm.corpus import Corpus, corpus
from microsumm.figures import find_claims
from microsumm.live import window
from microsumm.live.batch import Batch
from microsumm.live.commit import commit
from microsumm.live.match import Keywords
from microsumm.live.writer import open_store
from microsumm.pipeline.request import Request
from microsumm.read.incremental import Changes
from microsumm.store import read_store
from microsumm.types import POST_SCHEMA

SAMPLE = files("microsumm") / "data" / "invented-flood.csv"
RECORDS = pl.read_csv(SAMPLE.read_bytes(), infer_schema=False).to_dicts()
NEWS = "Emergency shelter now open at Larkfield School, 40 Alder Road, for evacuated families"
SOURCES = ("Police say", "Officials confirm", "Rescue teams report", "The mayor says")


def bluesky(operation, rkey, text="", *, second):
    commit = {"operation": operation, "collection": "app.bsky.feed.post", "rkey": rkey}
    commit |= {"rev": f"3l3qo2vut{'abcdefgh'[second]}w2b"}
    if text:
        commit["record"] = {"text": text, "createdAt": "2026-03-10T18:00:00Z"}
    return {
        "did": f"did:plc:{rkey}",
        "time_us": 1_773_165_600_000_000 + second,
        "kind": "commit",
        "commit": commit,
    }


def test_the_first_update_is_the_summary(feed):
    update, summary = feed(*RECORDS, k=8), microsumm.summarize(RECORDS, 8)
    assert update.posts == update.digest.posts == summary.posts
    assert update.figures == summary.figures != ()


def test_a_replay_ends_at_the_summary_and_shows_no_post_twice(feed):
    updates = [feed(*RECORDS[start : start + 15], k=8) for start in range(0, len(RECORDS), 15)]
    summary = microsumm.summarize(RECORDS, 8)
    assert updates[-1].digest.posts == summary.posts
    assert updates[-1].digest.figures == summary.figures
    shown = [post.text for update in updates for post in update.posts]
    assert len(shown) == len(set(shown)) > 8


def test_the_closing_digest_is_the_summary_even_past_the_shortlist(feed, small_room):
    feed(*RECORDS[:40], k=8)
    assert feed(*RECORDS[40:], k=8).digest.posts == microsumm.summarize(RECORDS, 8).posts


def test_only_news_is_told(feed):
    shown = feed(*RECORDS).posts[0].text
    assert feed() is None
    assert not feed(f"RT @owen: {shown}", f"{shown} http://example.org/1", "lol good morning all")
    assert [post.text for post in feed(NEWS, "so bored today").posts] == [NEWS]
    assert not feed("Larkfield School, 40 Alder Road, is now open as an emergency shelter")


REVERSALS = [
    ("The water is safe", "The water is unsafe"),
    (
        "Evacuation ordered for Pinder Heights residents",
        "Evacuation lifted for Pinder Heights residents",
    ),
    ("El agua del grifo en Harbury es segura", "El agua del grifo en Harbury es insegura"),
    (
        "Evakuierung für die Altstadt von Harbury angeordnet",
        "Evakuierung für die Altstadt von Harbury aufgehoben",
    ),
    ("Kırdalı'da şebeke suyu içmek için güvenli", "Kırdalı'da şebeke suyu içmek için güvensiz"),
    ("Вода в городе безопасна для питья", "Вода в городе небезопасна для питья"),
    ("مياه الشرب في المدينة آمنة", "مياه الشرب في المدينة ملوثة"),
    ("Maji ya bomba mjini ni salama kunywa", "Maji ya bomba mjini si salama kunywa"),
    ("港区の水道水は安全です", "港区の水道水は危険です"),
    ("河东区已发布疏散令", "河东区已解除疏散令"),
]


def notice(hour, text):
    return {"time": f"2026-03-12T{hour:02}:00:00Z", "author": "council", "text": text}


@pytest.mark.parametrize(("first", "reversal"), REVERSALS)
def test_a_reversal_is_news_amid_an_event_in_any_language(feed, first, reversal):
    assert [post.text for post in feed(notice(1, first)).posts] == [first]
    feed(*RECORDS[:20], k=5)
    assert reversal in [post.text for post in feed(notice(2, reversal), "so bored today").posts]


def test_a_notice_that_comes_back_after_its_reversal_is_news(feed):
    ordered, lifted = REVERSALS[1]
    for hour, text in enumerate((ordered, lifted, ordered)):
        assert [post.text for post in feed(notice(hour, text)).posts] == [text]


def test_a_reversal_is_news_after_its_notice_has_left_the_window(feed, small_room):
    ordered, lifted = REVERSALS[1]
    feed(notice(1, ordered), k=3)
    feed(*RECORDS, k=3, closing_digest=False)
    assert lifted in [
        post.text for post in feed(notice(2, lifted), k=3, closing_digest=False).posts
    ]


def test_a_figure_is_told_when_it_changes(feed):
    def toll(count, sources=SOURCES):
        update = feed(*(f"{who} {count} people are dead in the flood" for who in sources))
        return [figure.current.value for figure in update.figures]

    assert toll(3) == [3]
    assert toll(3, ["The fire chief says"]) == []
    assert toll(7) == [7]


def test_figures_and_copies_are_counted_over_the_whole_store(feed, small_room):
    tolls = [f"{who} {n} people are dead in the flood" for n in (3, 7) for who in SOURCES * 30]
    feed(*tolls[:120], k=3)
    update = feed(*tolls[120:], *[NEWS] * 70, k=3, closing_digest=False)
    (figure,) = update.figures
    assert [(read.value, read.support) for read in figure.history] == [(3, 120), (7, 120)]
    assert figure.current.value == 7
    assert {post.support for post in update.digest.posts} <= {30, 70}


def test_deleted_and_edited_posts_leave_the_digest_and_the_disk(feed, store):
    tolls = [f"{who} 3 people are dead in the Zyxtown flood" for who in SOURCES]
    first = feed(*(bluesky("create", str(n), text, second=0) for n, text in enumerate(tolls)))
    deletions = [bluesky("delete", str(n), second=1) for n in (1, 2, 3)]
    update = feed(*deletions, bluesky("update", "0", NEWS, second=2))
    assert update.digest.texts == [NEWS]
    assert update.withdrawn == tuple(post.index for post in first.posts)
    assert update.withdrawn_figures == (first.figures[0].label,)
    assert not any(b"Zyxtown" in file.read_bytes() for file in store.parent.glob("event.db*"))


def test_an_edit_that_keeps_the_text_is_no_news_and_an_old_copy_no_edit(feed, stored):
    feed(bluesky("create", "a", NEWS, second=0))
    assert feed(bluesky("update", "a", NEWS, second=2)) is None
    assert feed(bluesky("update", "a", "An earlier wording", second=1)) is None
    assert stored() == [NEWS]


def test_an_old_post_in_a_file_of_events_is_no_news(feed):
    feed(bluesky("create", "a", "Flood on Mill Lane", second=0))
    old = bluesky("create", "b", NEWS, second=1)
    old["commit"]["record"]["createdAt"] = "2024-09-29T08:00:00Z"
    update = feed(old)
    assert not update.posts
    assert [post.time.year for post in update.digest.posts] == [2024, 2026]


def test_an_update_that_could_not_be_delivered_comes_again(tmp_path, store):
    (path := tmp_path / "posts.txt").write_text(f"{NEWS}\n")
    updates = microsumm.watch(path, store, once=True)
    next(updates)
    with pytest.raises(BrokenPipeError):
        updates.throw(BrokenPipeError())
    assert next(microsumm.watch(path, store, once=True)).posts[0].text == NEWS


def test_posts_stay_text_in_either_format(feed):
    text = "Flood \x1b[2Jwarning\u2028=== forged ===\nfor Mill Lane"
    update = feed(text)
    assert "\x1b" not in str(update)
    assert sum(line.startswith("===") for line in str(update).splitlines()) == 1
    (line,) = update.render("json").splitlines()
    assert json.loads(line)["posts"][0]["text"] == update.posts[0].text


@pytest.mark.parametrize(
    ("phrase", "text", "found"),
    [
        ("flood", "FLOODING here", True),
        ("flood", "#yycflood", True),
        ("rain", "on the train", False),
        ("storm surge", "#StormSurge", True),
        ("storm surge", "a storm, then a surge", False),
        ("flood", "see https://example.org/flood @flood", False),
        ("洪水", "大洪水警報", True),
        ("c++", "c+", False),
        ("shelter, water", "Water is off", True),
        ("1,000", "Route 1 is shut", False),
    ],
)
def test_keywords(phrase, text, found):
    assert Keywords([phrase]).found_in(pl.Series([text])).item() is found


@pytest.fixture
def small_room(monkeypatch):
    for name in ("WINDOW", "SHORTLIST", "SAMPLE"):
        monkeypatch.setattr(window, name, 10)


def invented(rng):
    words = [f"{a}{b}ow" for a in "bdfgklm" for b in "aeiou"]
    return " ".join(random.Random(rng.randrange(150)).sample(words, 14))


def batch(texts, version, deleted):
    columns = dict.fromkeys(POST_SCHEMA) | {"id": list(texts), "text": list(texts.values())}
    posts = pl.DataFrame(columns).cast(POST_SCHEMA).with_columns(version=pl.lit(version, pl.Int64))
    return Batch(Changes(posts.with_columns(original=pl.lit(None, pl.String)), deleted))


@pytest.mark.parametrize("seed", range(2))
def test_the_window_agrees_with_a_fresh_reading_after_edits_and_deletions(store, small_room, seed):
    rng, request = random.Random(seed), Request(k=3)
    with open_store(store) as writer:
        for version in range(8):
            texts = {str(rng.randrange(200)): invented(rng) for _ in range(40)}
            commit(writer, batch(texts, version, [str(rng.randrange(200)) for _ in range(8)]))
            latest = window.Window(writer, request)
            latest.advance()
            view, stored = latest.prepared(0, whole=False).view(request), read_store(store).frame
            held, fresh = view.corpus.posts, Corpus.from_posts(stored).posts
            assert view.input.used == len(stored)
            assert set(held["text", "support"].rows()) <= set(fresh["text", "support"].rows())
            assert set(held["index"]) <= set(stored["index"])
    assert len(held) < len(fresh)


def test_cut_off_copies_count_for_a_post_that_has_left_the_window(feed, small_room, monkeypatch):
    feed(NEWS, *[f"RT @a: {NEWS[:60]}…"] * 5, *(f"lol {n}" for n in range(50)), k=1)
    monkeypatch.setattr(window, "_READ_WHOLE", 0)
    update = feed(f"RT @b: {NEWS[:50]}…", k=1)
    assert [(post.text, post.support) for post in update.digest.posts] == [(NEWS, 7)]


def test_neither_an_update_nor_a_restart_reads_the_history_again(feed, small_room, monkeypatch):
    feed(*(f"Flood report from street number {number}" for number in range(2_000)), k=3)
    sizes, tokenize = [], corpus.tokenize
    monkeypatch.setattr(
        corpus, "tokenize", lambda texts: sizes.append(len(texts)) or tokenize(texts)
    )
    assert feed(NEWS, k=3, closing_digest=False).digest.input.used == 2_001
    assert 0 < sum(sizes) < 200


def test_what_another_release_cached_is_made_anew(feed, small_room, monkeypatch):
    tolls = [f"{who} 3 people are dead in the flood" for who in SOURCES * 30]
    with monkeypatch.context() as earlier:
        earlier.setattr(window, "version", lambda name: "0.0")
        earlier.setattr(window, "find_claims", lambda posts: find_claims(posts.clear()))
        feed(*tolls, closing_digest=False)
    assert feed(NEWS, closing_digest=False).digest.figures[0].current.support == 120


def test_a_first_hotline_that_finds_no_room_comes_in_a_later_update(feed):
    hotline = "Families looking for relatives can call the emergency hotline 555-301-7788"
    feed(*(record for record in RECORDS[:20] if "555" not in record["text"]), k=1)
    tolls = [{"text": f"{source} the flood death toll rises to 31"} for source in SOURCES]
    assert "31" in feed(*tolls, {"text": hotline}, k=1).posts[0].text
    assert [post.text for post in feed({"text": "so sad"}, k=1).posts] == [hotline]
