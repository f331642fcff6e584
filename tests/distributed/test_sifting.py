"""Large inputs on one machine, made small: partitions of a few records, and a small sample."""

import json
import random
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import product

import numpy as np
import polars as pl
import pytest

import microsumm
from benchmarks.limited import Limited
from microsumm.corpus.strata import Quota
from microsumm.digest.method import Digest
from microsumm.distributed.sample import chances
from microsumm.pipeline import api, sifting
from microsumm.registry import create_method

START = datetime(2026, 5, 1, tzinfo=UTC)
ORDER = "Mandatory evacuation ordered for all residents of Pinder Heights, leave now by Route 9"
VIRAL = "Engineers say the north embankment will hold through the night if the rain stops by ten"
RARE = "A zebra has been seen swimming near the pier in Malibu, California"
SUBJECTS = {"Flood water is rising in Chico, California": 2400, "Storm damage to the roofs": 1200}


@pytest.fixture
def sampled(monkeypatch):
    """More than 300 posts are sampled."""
    monkeypatch.setattr("microsumm.distributed.partitions.PARTITION", 1500)
    monkeypatch.setattr(Digest, "whole_up_to", 300)
    monkeypatch.setattr(sifting, "_SAMPLE", 500)
    monkeypatch.setattr(sifting.Sieve.__init__, "__defaults__", (300, 500, None, False))


@pytest.fixture(scope="module")
def event():
    rng = random.Random(0)
    word = partial(rng.choices, [a + b for a in "bdgklmnprst" for b in ("ala", "eno", "uri")], k=4)
    texts = [f"{subject} {' '.join(word())}" for subject, n in SUBJECTS.items() for _ in range(n)]
    texts += [VIRAL, *[f"RT @a: {VIRAL}"] * 500, *[f"RT @a: {VIRAL[:70]}…"] * 99, ORDER, RARE]
    texts += [f"{who} say 73 people are missing" for who in ("Police", "Officials", "Rescuers")]
    rng.shuffle(texts)
    times = [START + timedelta(minutes=n) for n in range(len(texts))]
    return pl.DataFrame({"text": texts, "time": times})


def index_of(event, text):
    return (event["text"] == text).arg_true()[0]


def test_rare_posts_and_figures_survive_and_copies_are_counted_exactly(sampled, event):
    summary = microsumm.summarize(event, explain=True)
    assert any(notice.startswith("Based on") for notice in summary.notices)
    assert (summary.input.used, sum(n for _, n in summary.volume)) == (len(event), len(event))
    assert (summary.scope.first, summary.scope.last) == (START, event["time"][-1])
    assert ORDER in summary.texts
    assert [(f.label, f.current.value, f.current.support) for f in summary.figures] == [
        ("missing", 73, 3)
    ]
    found = microsumm.summarize(event, query="embankment")
    assert [(post.text, post.support) for post in found.posts] == [(VIRAL, 600)]


def test_a_figure_counts_for_all_its_posts_but_a_quote_only_for_its_copies(sampled):
    texts = [
        f"{a}{b}{c}ton police say 14 dead in the flood"
        for a, b, c in product(*["bdgklmnprstvz"] * 3)
    ]
    (figure,) = microsumm.summarize(texts).figures
    assert (figure.current.value, figure.current.support) == (
        14,
        pytest.approx(len(texts), rel=0.15),
    )
    assert {post.support for post in figure.current.posts} == {1}


def test_a_query_or_a_place_is_looked_for_in_every_post(sampled, event):
    assert microsumm.summarize(event, query="zebras").texts == [RARE]
    assert microsumm.summarize(event, query="zebra unicorn").texts == [RARE]
    assert microsumm.summarize(event, place="Los Angeles County").texts == [RARE]
    assert microsumm.summarize(event, query="roofs").scope.matched == pytest.approx(1200, rel=0.1)


def test_any_post_can_be_pinned_and_any_copy_dropped(sampled, event):
    rare, copy = index_of(event, RARE), index_of(event, f"RT @a: {VIRAL[:70]}…")
    summary = microsumm.summarize(event, pin=[rare], drop=[copy, index_of(event, ORDER)])
    assert [text in summary.texts for text in (RARE, VIRAL, ORDER)] == [True, False, False]
    assert not any("index" in notice for notice in summary.notices)


@pytest.mark.parametrize("minutes", [200, 2000])
def test_a_time_range_is_counted_exactly(sampled, event, minutes):
    asked = {"until": START + timedelta(minutes=minutes), "pin": [len(event) - 1]}
    summary, exact = (
        microsumm.summarize(event, **asked),
        microsumm.prepare(event).summarize(**asked),
    )
    assert (summary.input, summary.scope.last) == (exact.input, exact.scope.last)
    assert (summary == exact) == (minutes < Digest.whole_up_to)


def test_a_timeline_has_the_periods_of_the_whole_input(sampled, event):
    asked = {"k": 1, "every": "12h"}
    summary, exact = (
        microsumm.summarize(event, **asked),
        microsumm.prepare(event).summarize(**asked),
    )
    assert summary.posts == exact.posts


def test_sizes_of_themes_and_places_are_estimated(sampled, event):
    themes = microsumm.themes(event, 3)
    assert [theme.size for theme in themes.themes] == pytest.approx([2400, 1200, 600], rel=0.12)
    assert set(event["text"].gather(themes.themes[1].members).str.head(5)) == {"Storm"}
    places = {place.name: place.size for place in microsumm.places(event).places}
    assert places["Chico"] == pytest.approx(2400, rel=0.12)


def test_a_brief_cites_posts_of_the_input(sampled, event):
    brief = microsumm.brief(event)
    cited = [post for line in brief.lines for post in line.sources]
    assert ORDER in [post.text for post in cited]
    assert all(event["text"][post.index] == post.text for post in cited)
    assert brief.input.used == len(event)


@pytest.mark.parametrize("seed", range(4))
def test_partitions_leave_the_posts_that_one_table_does(monkeypatch, tmp_path, seed):
    """Repeats, edits, deletions, private posts and their reposts, at random over three files."""
    rng = random.Random(seed)

    def row():
        n = rng.randrange(25)
        text = rng.choice([f"Post {n}", f"Post {n}", f"RT @u{n}: Post {n}", ""])
        id = n if text.startswith("Post") else rng.randrange(100, 999)
        marks = {"deleted": rng.random() < 0.1, "private": rng.random() < 0.1}
        return {"id": id, "author": f"u{id}", "text": text, **marks}

    def event(at):
        operation = rng.choice(["create", "create", "update", "delete"])
        commit = {"operation": operation, "collection": "app.bsky.feed.post"}
        commit |= {"rkey": str(rng.randrange(15)), "record": {"text": f"Version {at}"}}
        return json.dumps({"did": "did:plc:a", "time_us": at, "kind": "commit", "commit": commit})

    for name in ("1.csv", "2.csv"):
        pl.DataFrame([row() for _ in range(40)]).write_csv(tmp_path / name)
    (tmp_path / "3.jsonl").write_text("\n".join(map(event, rng.sample(range(1, 99), 40))))
    exact = microsumm.prepare(tmp_path).table
    monkeypatch.setattr("microsumm.distributed.partitions.PARTITION", 13)
    arguments = {"posts": tmp_path, "keep_copies": False, "documents": False}
    table = api.prepared_for(api.Request(), sifting.Sieve(whole=len(exact.frame)), arguments).table
    assert table.frame.equals(exact.frame)
    assert (table.skipped, table.notices) == (exact.skipped, exact.notices)
    assert "private" in exact.notices[-1]


def test_chances_are_those_with_which_posts_are_drawn():
    """So that sums over a sample are unbiased, however its strata overlap."""
    keys = pl.Series("key", range(400), dtype=pl.UInt64)
    groups = keys.to_frame().with_columns(support=1 + keys % 7 // 5 * 4, time=START, index=keys)
    strata = {
        Quota("wide", total=60, drawn=20): pl.DataFrame({"key": keys, "stratum": keys % 40 // 38}),
        Quota("small", total=60, drawn=20): pl.DataFrame({"key": keys[:5], "stratum": 0}),
    }
    estimates = []
    for seed in range(100):
        drawn = chances(groups, strata, keys[:0], 30, seed).filter("drawn")
        assert set(range(5)) <= set(drawn["key"])
        estimates.append((drawn["support"] / drawn["chance"]).sum())
    assert np.mean(estimates) == pytest.approx(groups["support"].sum(), rel=0.05)


@pytest.mark.parametrize(
    "asked",
    [
        {"query": "zebra"},
        {"place": "Malibu"},
        {"language": "en", "pin": [0]},
        {"keep_copies": True, "every": "1d"},
        {"method": Limited(create_method("lexrank"), 300, sampled=True)},
    ],
    ids=" ".join,
)
def test_a_partition_may_hold_nothing_but_deletions(sampled, event, asked, tmp_path):
    ids = pl.int_range(1000, 1000 + len(event), eager=True).cast(pl.String) + "-of-the-event"
    event.with_columns(id=ids).write_csv(tmp_path / "1.csv")
    deletions = {"id": [ids[index_of(event, ORDER)]] * 3000, "text": "", "deleted": True}
    pl.DataFrame(deletions).write_csv(tmp_path / "2.csv")
    summary = microsumm.summarize(tmp_path, **asked)
    assert summary.posts
    assert ORDER not in summary.texts
    assert summary.input.read == len(event) + 3000
    assert summary.input.used == len(event) - 1 or "language" in asked
