import random
from datetime import UTC, datetime, timedelta

import pytest

import microsumm
from microsumm.corpus import Corpus
from microsumm.corpus.search import search

POSTS = [
    "Velmar side effects: a headache and a rash",
    "On the bright side, Velmar is cheap",
    "Velmar had little effect on my side of the family",
    "Velmar works better than Quorix",
    "The clinic at Norwick has run out of both @pharmacy_news",
    "Norwick is -5 tonight @pharmacy",
]


def found(query, posts=POSTS):
    return search(Corpus.from_texts(posts), query).rows.nonzero()[0].tolist()


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("side effects", [0, 2]),
        ('"side effects"', [0]),
        ("“side effect” velmar", [0]),
        ('"side of the family"', [2]),
        ('"rash on"', []),
        ("velmar -quorix", [0, 1, 2]),
        ('velmar -"side effects" -cheap', [2, 3]),
        ("-velmar", [4, 5]),
        ("the clinic in Norwick", [4]),
        ("norwick, clinics", [4]),
        ("norwick -5", [5]),
        ("@pharmacy norwick", [5]),
        ("volcano", []),
        ("quorix -velmar", []),
    ],
)
def test_queries(query, rows):
    assert found(query) == rows


@pytest.mark.parametrize(
    ("posts", "queries"),
    [
        (["Işıklı yolu kapalı", "IŞIKLI için su lazım"], ["IŞIKLI", "ışıklı", "isikli"]),
        (["İzmir yolu kapalı", "izmir için su lazım"], ["İZMİR", "izmir", "IZMIR"]),
        (["東京で大きな地震がありました", "地震のため電車が止まった"], ["地震"]),
        (["إخلاء المنازل في المدينة", "بدأ اخلاء الحي صباح اليوم"], ["إخلاء", "اخلاء"]),
    ],
)
def test_spellings_of_other_scripts(posts, queries):
    for query in queries:
        assert found(query, [*posts, "Ferry stopped"]) == [0, 1]


@pytest.mark.parametrize("seed", range(10))
def test_it_agrees_with_brute_force(seed):
    rng, words = random.Random(seed), ["ferry", "bridge", "school", "rain", "dam", "road"]
    posts = [" ".join(rng.choices(words, k=5)) + f" {n}" for n in range(80)]
    first, second, third, fourth = rng.sample(words, 4)
    expected = [
        row
        for row, post in enumerate(posts)
        if f"{first} {second}" in post and third in post and fourth not in post
    ]
    matches = search(Corpus.from_texts(posts), f'"{first} {second}" {third} -{fourth}')
    assert bool(matches.missing) == (not expected)
    assert matches.missing or matches.rows.nonzero()[0].tolist() == expected


def test_only_full_matches_are_shown_and_they_are_counted():
    summary = microsumm.summarize([*POSTS, POSTS[4]], k=3, query="norwick clinic")
    assert (summary.texts, summary.scope.matched) == ([POSTS[4]], 2)
    assert "The query matches 2 of 7 posts." in summary.notices


def test_a_loosened_query_keeps_its_rarest_word_and_says_so():
    summary = microsumm.summarize(POSTS, query="velmar clinic")
    assert (summary.texts, summary.scope.loosened) == ([POSTS[4]], True)
    assert "“velmar” had to go" in summary.notices[0]


START = datetime(2026, 3, 10, tzinfo=UTC)
TIMED = [
    {"text": "RT @roads: Mill Bridge is closed after its north pier cra...", "time": START},
    {"text": "lol the bridge", "time": START + timedelta(hours=2)},
    {
        "text": "Mill Bridge is closed after its north pier cracked in the flood",
        "time": START + timedelta(hours=9),
    },
    {"text": "Residents of Quay Road must evacuate now", "time": None},
]


def test_a_timeline_dates_by_the_first_copy_and_shows_untimed_posts():
    summary = microsumm.summarize(TIMED, every="1h", method="lsa")
    lines = [(post.index, post.period, post.time) for post in summary.posts]
    assert lines[0] == (2, START, START)
    assert lines[-1] == (3, None, None)
    assert "Without a time" in summary.render()


@pytest.mark.parametrize("asked", [{"pin": [1]}, {"query": "bridge"}])
def test_a_timeline_hides_neither_pins_nor_matches(asked):
    assert "lol the bridge" in microsumm.summarize(TIMED, every="1h", **asked).texts


@pytest.mark.parametrize("format", microsumm.Summary.renderers)
def test_every_format_says_what_it_covers(format):
    written = microsumm.summarize(TIMED, query="mill", until="2026-03-11").render(format)
    for phrase in ("mill", "2026-03-12", "The query matches 2 of 3 posts", "Left out 1 post"):
        assert phrase in written.replace("\\", "")
