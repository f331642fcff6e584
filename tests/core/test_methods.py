"""Each fast method against a plain, dense reading of its paper, or against sumy."""

import itertools
import random

import networkx as nx
import numpy as np
import pytest
from scipy.optimize import minimize

from benchmarks.peers import sumy_summary
from microsumm.corpus import Corpus
from microsumm.corpus.bag import unit_rows
from microsumm.methods import Budget, Ranker, run
from microsumm.methods.cowts import content_words
from microsumm.registry import create_method

NOUNS = (
    "river bridge flood road shelter school power rain police water boat town train depot quay "
    "storm levee pump ferry clinic tunnel farm barn dam"
).split()


@pytest.fixture(params=range(3))
def texts(request):
    rng = random.Random(request.param)
    weights = [1 / rank for rank in range(1, len(NOUNS) + 1)]
    drawn = (" ".join(rng.choices(NOUNS, weights, k=rng.randint(3, 12))) for _ in range(24))
    return list(dict.fromkeys(drawn))


def choose(name, corpus, k, **options):
    return run(create_method(name, options), corpus, Budget(k), np.random.default_rng(0)).rows


@pytest.mark.parametrize("threshold", [0, 0.2])
def test_lexrank_is_pagerank_on_the_full_graph_of_copies(texts, threshold):
    texts += texts[:3] * 2
    vectors = Corpus.from_texts(texts, keep_copies=True).tfidf.toarray()
    cosines = vectors @ vectors.T
    graph = nx.from_numpy_array(1.0 * (cosines > threshold) if threshold else cosines)
    expected = list(nx.pagerank(graph, tol=1e-12, max_iter=500).values())
    scores = create_method("lexrank", {"threshold": threshold}).scores(Corpus.from_texts(texts))
    assert np.allclose(scores, expected[: len(scores)])


@pytest.mark.parametrize(("name", "options"), [("lsa", {}), ("luhn", {"gap": 3})])
def test_sumy_picks_posts_that_score_as_high(texts, name, options):
    corpus = Corpus.from_texts(texts)
    scores = create_method(name, options).scores(corpus)
    theirs = [texts.index(text) for text in sumy_summary(name, texts, 6)]
    assert np.allclose(np.sort(scores[theirs]), np.sort(scores)[-6:])


def test_lsa_in_main_topics_matches_a_dense_svd(texts):
    corpus = Corpus.from_texts(texts)
    counts = corpus.terms.matrix.toarray()
    left, values, _ = np.linalg.svd((counts > 0) * (0.4 + 0.6 * counts / counts.max(1)[:, None]))
    expected = np.linalg.norm(left[:, :3] * values[:3], axis=1)
    assert np.allclose(create_method("lsa", {"topics": 3}).scores(corpus), expected)


def test_luhn_breaks_a_run_at_a_long_gap():
    texts = ["river of the flood", "river as it is of the flood", "the of"]
    assert create_method("luhn").scores(Corpus.from_texts(texts)).tolist() == [1, 1, 0]
    assert create_method("luhn", {"gap": 5}).scores(Corpus.from_texts(texts))[1] == 4 / 7


def test_freqsum_cuts_the_rarest_and_commonest_words():
    texts = [f"flood x{i}" for i in range(16)] + [f"flood road y{i}" for i in range(4)]
    assert (
        create_method("freqsum").scores(Corpus.from_texts(texts)).tolist() == [0] * 16 + [0.2] * 4
    )


def test_sumbasic_follows_the_papers_steps(texts):
    posts = [text.split() for text in texts]
    everything = list(itertools.chain(*posts))
    chance = {word: everything.count(word) / len(everything) for word in everything}
    expected = []
    for _ in range(6):
        left = [i for i in range(len(posts)) if i not in expected]
        top = max((w for w in chance if any(w in posts[i] for i in left)), key=chance.get)
        holders = [i for i in left if top in posts[i]]
        expected.append(max(holders, key=lambda i: np.mean([chance[w] for w in posts[i]])))
        chance |= {word: chance[word] ** 2 for word in posts[expected[-1]]}
    assert choose("sumbasic", Corpus.from_texts(texts), 6) == expected


def test_linear_dsdr_greedily_minimizes_the_reconstruction_error(texts):
    texts += texts[:2] * 3
    everything = unit_rows(Corpus.from_texts(texts, keep_copies=True).terms.matrix).toarray()
    corpus = Corpus.from_texts(texts)

    def error(rows):
        basis = everything[rows]
        ridge = np.linalg.inv(basis.T @ basis + np.eye(basis.shape[1]))
        return np.trace(everything @ ridge @ everything.T)

    expected = []
    for _ in range(6):
        left = set(range(len(corpus))) - set(expected)
        expected.append(min(left, key=lambda row: error([*expected, row])))
    assert choose("dsdr", corpus, 6) == expected


def test_nonnegative_dsdr_prefers_what_a_general_optimizer_does(texts):
    corpus = Corpus.from_texts(texts[:10])
    vectors = unit_rows(corpus.terms.matrix).toarray()

    def use(flat):
        return np.sqrt((flat.reshape(10, 10) ** 2).sum(axis=1) + 1e-12)

    def loss(flat):
        return ((vectors - flat.reshape(10, 10).T @ vectors) ** 2).sum() + 2 * use(flat).sum()

    best = use(minimize(loss, np.full(100, 0.1), bounds=[(0, None)] * 100).x)
    assert best[choose("dsdr", corpus, 1, form="nonnegative", penalty=10)[0]] >= 0.9 * best.max()


def test_cowts_finds_the_optimum_that_brute_force_does(texts):
    corpus = Corpus.from_texts(texts[:14])
    words = content_words(corpus).toarray()
    value = (1 + np.log(corpus.terms.occurrences)) * corpus.idf

    def covered(rows):
        return value[words[list(rows)].any(axis=0)].sum()

    best = max(map(covered, itertools.combinations(range(14), 3)))
    assert covered(choose("cowts", corpus, 3, candidates=14)) >= 0.98 * best


def test_cowts_counts_nouns_verbs_and_numerals_only():
    corpus = Corpus.from_texts(["Police quickly closed 3 dangerous roads"])
    terms = corpus.stems.vocabulary.gather(content_words(corpus).indices)
    assert terms.to_list() == ["polic", "close", "3", "road"]


def test_mead_passes_over_a_near_repeat():
    texts = ["river flood town bridge road", "river flood town bridge roads now", "ferry clinic"]
    assert choose("mead", Corpus.from_texts(texts), 2) == [0, 2]


def test_clusterrank_joins_only_neighbours():
    texts = ["river flood town", "river flood town road", "ferry clinic", "river flood town dam"]
    texts += [f"x{i}" for i in range(20)]
    cluster, _ = create_method("clusterrank")._segment(Corpus.from_texts(texts))
    assert cluster[:4].tolist() == [0, 0, 1, 2]


@pytest.mark.parametrize("name", ["cowts", "dsdr", "mead", "sumbasic", "luhn", "lsa", "random"])
def test_copies_weigh_as_many_as_they_are(name):
    texts = ["ferry clinic tunnel", "levee pump barn", *["storm quay depot"] * 3]
    texts += ["storm quay depot"] * (200 if name == "random" else 0)
    options = {"position": 0, "first": 0} if name == "mead" else {}
    corpus = Corpus.from_texts(texts + [f"x{i}" for i in range(30)])
    assert choose(name, corpus, 1, **options) == [2]


def test_a_method_past_its_limit_runs_on_a_shortlist_and_says_so(texts):
    class Last(Ranker):
        def limit(self):
            return 5

        def scores(self, corpus):
            assert len(corpus) == 5
            assert corpus.total == len(texts)
            return np.arange(5.0)

    corpus = Corpus.from_texts(texts)
    selection = run(Last(), corpus, Budget(2), np.random.default_rng(0))
    assert selection.rows == Last().shortlist(corpus, 5)[::-1][:2].tolist()
    assert selection.shortlist == 5
