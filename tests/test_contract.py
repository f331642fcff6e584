"""What is true of every method. A new method joins by being registered."""

import random

import pytest

import microsumm
from microsumm.registry import BUILT_IN

VARIANTS = [
    ("lexrank", {"threshold": 0.1}),
    ("lsa", {"topics": 3}),
    ("dsdr", {"form": "nonnegative"}),
]
CASES = [(name, {}) for name in BUILT_IN] + VARIANTS
WORDS = (
    "river bridge flood road closed shelter school power rain police water boat town rescue "
    "volunteers hospital train warning north quay depot 14 6.2 #flood @someone the of and"
).split()


@pytest.fixture(params=CASES, ids=lambda case: "-".join([case[0], *case[1]]))
def summarize(request):
    name, options = request.param
    return lambda posts, **keywords: microsumm.summarize(posts, method=name, **options, **keywords)


def invented_posts(count, seed=0):
    rng = random.Random(seed)
    return [f"{' '.join(rng.choices(WORDS, k=rng.randint(2, 16)))} n{i}" for i in range(count)]


@pytest.mark.parametrize("k", [1, 7, 59])
def test_gives_exactly_k_posts_as_written_in_input_order(summarize, k):
    posts = invented_posts(60, seed=k)
    chosen = summarize(posts, k=k).posts
    indexes = [post.index for post in chosen]
    assert len(set(indexes)) == k
    assert indexes == sorted(indexes)
    assert [post.text for post in chosen] == [posts[index] for index in indexes]


def test_gives_all_posts_with_a_notice_when_there_are_too_few(summarize):
    summary = summarize(["Ferry stopped", "Cash needed today", "Clinic reopens"], k=5)
    assert len(summary.posts) == 3
    assert any("only 3" in notice for notice in summary.notices)


@pytest.mark.parametrize("words", [2, 25, 120])
def test_never_exceeds_the_words(summarize, words):
    summary = summarize(invented_posts(60), words=words)
    assert words - 17 < sum(len(text.split()) for text in summary.texts) <= words
    assert summary.posts or summary.notices


def test_same_input_and_seed_give_the_same_summary(summarize):
    posts = invented_posts(80)
    assert summarize(posts, k=6, seed=3) == summarize(posts, k=6, seed=3)


@pytest.mark.parametrize(
    "posts",
    [
        ["One post alone"],
        ["https://example.org/x", "😢😢", "@nobody", "of the", "?!"],
        ["https://example.org/x", "Levee holds", "😢😢"],
        ["LEAVE NOW", "CALL 555-0199", "LEVEL 3.4 M"],
        ["Road is open", "Road is not open", "9 hurt at the mill", "90 hurt at the mill"],
        ["पानी बढ़ रहा है", "道路被淹没", "الطريق مغلق", "Дорога закрыта", "ถนนปิดแล้ว"],
    ],
    ids=["single", "no-words", "few-words", "capitals", "look-alikes", "scripts"],
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_takes_awkward_posts(summarize, posts):
    assert summarize(posts, k=len(posts)).texts == posts
    assert len(summarize(posts, k=1).posts) == 1


def test_merges_copies_unless_told_not_to(summarize):
    whole = "Crews will pump out the underpass overnight and reopen it before the morning rush"
    posts = [f"RT @roads: {whole[:60]}…", whole, f"{whole} https://example.org/1", "Ferry stopped"]
    merged = summarize(posts, k=4).posts
    assert [(post.text, post.support) for post in merged] == [(whole, 3), ("Ferry stopped", 1)]
    assert summarize(posts, k=4, keep_copies=True).texts == posts


def test_keeps_pinned_posts_and_never_chooses_dropped_ones(summarize):
    posts = invented_posts(50)
    first = [post.index for post in summarize(posts, k=5).posts]
    pinned = min(set(range(50)) - set(first))
    second = {post.index for post in summarize(posts, k=5, pin=[pinned], drop=first[:2]).posts}
    assert len(second) == 5
    assert pinned in second
    assert not second & set(first[:2])


@pytest.mark.parametrize(
    ("name", "k", "supports"),
    [
        ("no-shared-words.txt", 2, [1, 1]),
        ("no-shared-words.txt", 9, [1] * 4),
        ("no-content.txt", 3, [1] * 3),
        ("capitals.txt", 3, [1] * 3),
        ("look-alikes.txt", 4, [1] * 4),
        ("copies.txt", 5, [4, 1]),
        ("repeated-ids.csv", 5, [2, 1, 1]),
        ("spreadsheet.csv", 5, [1] * 3),
        ("scripts.txt", 5, [1] * 5),
        ("markup.txt", 4, [1] * 4),
        ("unknown-words.txt", 3, [1] * 3),
    ],
)
def test_awkward_files(summarize, shared, name, k, supports):
    summary = summarize(shared / "awkward" / name, k=k)
    assert [post.support for post in summary.posts] == supports
