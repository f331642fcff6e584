import json
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

import numpy as np
import pytest

import microsumm
from microsumm.corpus import Corpus
from microsumm.evolve.mootweetsumm import SBEST_NOTICE, MooTweetSumm
from microsumm.methods import Budget
from microsumm.metrics.rouge import Scorer


def invented_posts(count):
    rng = random.Random(0)
    words = [a + b + c for a in "bdgklmprz" for b in "aiou" for c in ("lk", "mp", "nt", "sk")]
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    return [" ".join(rng.choices(words, weights, k=rng.randint(3, 14))) for _ in range(count)]


POSTS = invented_posts(200)


def summarize(posts=POSTS, **options):
    return microsumm.summarize(posts, method="mootweetsumm", **{"k": 6, "generations": 6} | options)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"som": True, "objectives": "anti-redundancy,tfidf,length"},
        {"objectives": "anti-redundancy,coverage", "distance": "bm25"},
        {"objectives": ["length", "anti-redundancy"], "vectors": "word2vec"},
    ],
    ids=str,
)
def test_the_front_holds_distinct_summaries_of_k_posts_that_none_dominates(options):
    summary = summarize(**options)
    assert len({tuple(other.posts) for other in summary.front}) == len(summary.front) > 1
    assert {len(other.posts) for other in summary.front} == {6}
    values = [np.array(list(other.objectives.values())) for other in summary.front]
    assert not any(all(a >= b) and any(a > b) for a, b in permutations(values, 2))
    assert summary.posts == summary.front[0].posts
    assert summary.pick(1).posts == summary.front[1].posts


def test_no_generation_loses_the_best_and_few_pairs_are_measured():
    corpus, method = Corpus.from_texts(POSTS), MooTweetSumm()
    history = method.evolve(corpus, Budget(6), np.random.default_rng(0))
    best = np.array([generation.values.max(axis=0) for generation in history])
    assert len(best) == 26
    assert (np.diff(best, axis=0) >= 0).all() and best[-1, 1] > best[0, 1]
    assert 0 < method.distances(corpus).computed < 200 * 199 / 2 / 10


def test_anti_redundancy_alone_is_raised_by_evolving():
    first, last = (summarize(objectives="anti-redundancy", generations=n) for n in (0, 10))
    assert (
        last.front[0].objectives["anti-redundancy"] > first.front[0].objectives["anti-redundancy"]
    )


def test_the_defaults_are_the_papers():
    m = MooTweetSumm()
    assert (m.population, m.generations, m.mating_pool, m.beta) == (25, 25, 5, 0.8)
    assert (m.crossover, m.bandwidth, m.scale) == (0.8, 6, 0.8)


def test_a_size_range_gives_summaries_of_several_sizes():
    summary = summarize(k=8, min_posts=3, objectives="anti-redundancy,length")
    sizes = {len(other.posts) for other in summary.front}
    assert len(sizes) > 1 and sizes <= set(range(3, 9))


@pytest.mark.parametrize(("weights", "name"), [("1,0", "anti-redundancy"), ((0, 1), "tfidf")])
def test_weights_choose_from_the_front(weights, name):
    values = [other.objectives[name] for other in summarize(weights=weights).front]
    assert values[0] == max(values) > min(values)


def test_sbest_is_the_closest_to_the_reference_and_says_that_it_saw_it(tmp_path):
    reference = summarize().pick(1).texts
    (tmp_path / "reference.txt").write_text("\n".join(reference))
    summary = summarize(choose="sbest", reference=tmp_path / "reference.txt")
    assert Scorer([reference], "saini").score(summary.texts)["rouge-1"]["recall"] == 1
    assert SBEST_NOTICE in summary.notices
    (tmp_path / "reference.txt").write_text("\n")
    with pytest.raises(microsumm.InputError, match="holds no posts"):
        summarize(choose="sbest", reference=tmp_path / "reference.txt")


def test_a_users_objective_is_maximized():
    def early(posts):
        return -sum(post.index for post in posts)

    summary = summarize(objectives=["tfidf", early], weights=[0, 1], generations=25)
    assert summary.front[0].objectives["early"] == early(summary.posts) > -100


def test_a_near_copy_is_passed_over_unless_the_papers_way_is_asked_for():
    long = " ".join(f"{a}{b}x" for a in "qwv" for b in "abcdefghij")
    posts = [*POSTS, f"{long} today", f"Wow {long} today"]
    for skip, copies in ((True, 1), (False, 2)):
        texts = summarize(posts, weights=(0, 1), skip_repeats=skip).texts
        assert sum(long in text for text in texts) == copies


def test_requests_at_once_get_what_they_would_alone():
    def ask(prepared, seed):
        return prepared.summarize(5, method="mootweetsumm", generations=2, population=8, seed=seed)

    shared = microsumm.prepare(POSTS)
    with ThreadPoolExecutor(20) as pool:
        together = list(pool.map(ask, [shared] * 20, [*range(5)] * 4))
    assert together == [ask(microsumm.prepare(POSTS), seed) for seed in range(5)] * 4


def test_the_front_of_a_shortlist_names_the_inputs_posts(monkeypatch):
    monkeypatch.setattr(MooTweetSumm, "limit", lambda self: 40)
    summary = summarize()
    assert any("shortlist of 40" in notice for notice in summary.notices)
    assert all(POSTS[post.index] == post.text for other in summary.front for post in other.posts)


def test_options_that_reach_files_or_the_network_are_local():
    local = {name for name, info in MooTweetSumm.options().items() if info.local}
    assert local == {"reference", "distance", "vectors", "encoder"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"objectives": "variety"}, "Choose from"),
        ({"objectives": [lambda posts: float("nan")]}, "finite number"),
        ({"weights": "1,2,3"}, "2 weights"),
        ({"weights": "0,0"}, "not all 0"),
        ({"weights": "nan,1"}, "from 0 up"),
        ({"min_posts": 7}, "min_posts"),
        ({"min_posts": 2, "k": None, "words": 50}, "not in words"),
        ({"choose": "sbest"}, "go together"),
        ({"distance": "bm25", "vectors": "hub"}, "no word vectors"),
        ({"population": 3}, "population"),
    ],
)
def test_refuses_wrong_options(options, message):
    with pytest.raises(microsumm.OptionError, match=message):
        summarize(**options)


def test_pick_lists_and_prints_a_saved_front(cli, tmp_path):
    summary, saved = summarize(), tmp_path / "saved.json"
    saved.write_text(summary.render("json"))
    rows = json.loads(cli("pick", saved, "--format", "json").stdout)["tables"][0]["rows"]
    assert [row["tfidf"] for row in rows] == [other.objectives["tfidf"] for other in summary.front]
    assert cli("pick", saved, 1).stdout == summary.pick(1).render()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: "text\n", "no summary saved"),
        (lambda: microsumm.summarize(POSTS, method="longest").render("json"), "no Pareto front"),
    ],
)
def test_pick_refuses_other_files(cli, tmp_path, content, message):
    (tmp_path / "other.json").write_text(content())
    result = cli("pick", tmp_path / "other.json")
    assert result.returncode == 1 and message in result.stderr
