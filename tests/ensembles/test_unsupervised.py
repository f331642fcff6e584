import math
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, product

import networkx
import numpy as np
import pytest

import microsumm
from microsumm.corpus import Corpus
from microsumm.ensembles import engraphsumm, groups, similarity
from microsumm.ensembles.ballot import Ballot, Ensemble, poll
from microsumm.errors import OptionError
from microsumm.methods import Budget
from microsumm.registry import BASE_METHODS, create_method

WORDS = "river bridge flood road shelter school power rain police water boat town depot".split()
ENSEMBLES = ("voting", "weighted-voting", "engraphsumm", "learn2summ")


def invented(count, seed=0):
    """No two are equally long, so that length settles every tie."""
    rng = random.Random(seed)
    texts = [" ".join(rng.choices(WORDS, k=rng.randint(2, 7))) for _ in range(count)]
    return [
        text.ljust(size, "!")
        for text, size in zip(texts, rng.sample(range(60, 900), count), strict=True)
    ]


def picks(posts, method, k, **options):
    summary = microsumm.summarize(posts, k, method, keep_copies=True, **options)
    return {post.index for post in summary.posts}


def test_voting_takes_the_posts_that_most_base_summaries_hold():
    posts = invented(80)
    votes = Counter(index for name in BASE_METHODS for index in picks(posts, name, 8))
    chosen = picks(posts, "voting", 8)
    assert sorted(votes[index] for index in chosen) == sorted(votes.values())[-8:]


def test_chance_breaks_the_ties_of_a_vote():
    posts = invented(80)
    assert (
        len({(*sorted(picks(posts, "voting", 4, base="lsa,lexrank", seed=n)),) for n in range(5)})
        > 1
    )


def as_in_the_paper(posts, voters, measure, representative, k):
    """EnGraphSumm with connected components, a line of code for each sentence of the paper."""
    words = {post: posts[post].strip("!").split() for post in range(len(posts))}
    holders = Counter(word for own in words.values() for word in set(own))
    mean_length = np.mean([len(own) for own in words.values()])

    def alike(a, b):
        if measure == "vector":
            return len(voters[a] & voters[b])
        return 10 * len({*words[a]} & {*words[b]}) / len({*words[a], *words[b]})

    def weight(word, post):
        count, rest = words[post].count(word), len(posts) - holders[word]
        if representative == "tfidf":
            return (1 + math.log(count)) * math.log((len(posts) + 1) / (holders[word] + 0.5))
        damping = 1.2 * (0.25 + 0.75 * len(words[post]) / mean_length)
        return math.log(1 + (rest + 0.5) / (holders[word] + 0.5)) * count * 2.2 / (count + damping)

    def merit(post):
        weights = round(sum(weight(word, post) for word in set(words[post])), 9)
        value = {"length": 0, "degree": graph.degree[post]}.get(representative, weights)
        return value, len(posts[post])

    left, summary = set(voters), []
    for threshold in range(9 if measure == "vector" else 10, 0, -1):
        graph = networkx.Graph(pair for pair in combinations(left, 2) if alike(*pair) >= threshold)
        for group in sorted(networkx.connected_components(graph), key=lambda g: (-len(g), min(g))):
            summary.append(max(group, key=merit))
            left -= group
    for rest in (left, voters.keys() - left - set(summary)):
        summary += sorted(rest, key=lambda post: -len(posts[post]))
    return set(summary[:k])


@pytest.mark.parametrize("seed", range(3))
def test_engraphsumm_equals_a_plain_reading_of_the_paper(seed):
    posts, k = invented(120, seed), 6 + 3 * seed
    summaries = {name: picks(posts, name, k) for name in BASE_METHODS}
    voters = {
        post: {name for name, own in summaries.items() if post in own}
        for post in set().union(*summaries.values())
    }
    prepared = microsumm.prepare(posts, keep_copies=True)
    for measure, best in product(("text", "vector"), ("length", "degree", "tfidf", "bm25")):
        ours = prepared.summarize(k, method="engraphsumm", similarity=measure, representative=best)
        assert {post.index for post in ours.posts} == as_in_the_paper(
            posts, voters, measure, best, k
        )


def test_every_form_of_engraphsumm_chooses_among_the_base_picks():
    posts, options = invented(50), engraphsumm.EnGraphSumm.options()
    candidates = set().union(*(picks(posts, name, 5) for name in BASE_METHODS))
    prepared = microsumm.prepare(posts, keep_copies=True)
    names = ("similarity", "grouping", "representative")
    forms = list(product(*(options[name].choices for name in names)))
    assert len(forms) == 36
    for form in forms:
        summary = prepared.summarize(5, method="engraphsumm", **dict(zip(names, form, strict=True)))
        assert len({post.index for post in summary.posts} & candidates) == 5


@pytest.mark.parametrize(
    ("grouping", "sizes"), [("components", [9]), ("community", [5, 4]), ("cluster", [5, 4])]
)
def test_only_components_follow_a_single_link_between_two_cliques(grouping, sizes):
    alike = np.eye(10)
    alike[:4, :4] = alike[4:9, 4:9] = 1
    alike[3, 4] = alike[4, 3] = 0.6
    assert [len(group) for group in groups.largest_first(grouping, alike, 0.5, 0)] == sizes


def test_embeddings_find_posts_alike_that_share_no_word():
    rng = random.Random(0)
    topics = [[f"{topic}{n}x" for n in range(40)] for topic in ("wet", "hot")]
    posts = ["wet0x wet1x wet2x", "wet3x wet4x wet5x", "hot0x hot1x hot2x"]
    posts += [" ".join(rng.sample(topics[n % 2], 6)) for n in range(150)]
    ballot = Ballot(("lsa",), np.arange(3), np.ones((3, 1), dtype=bool))
    alike, _ = similarity.embedding_cosine(Corpus.from_texts(posts), ballot, 0)
    assert alike[0, 1] > alike[0, 2] + 0.2


def test_base_methods_take_options_and_any_case():
    posts = invented(60)
    assert picks(posts, "voting", 5, base="lsa:topics=2") == picks(posts, "lsa", 5, topics=2)
    assert picks(posts, "lsa", 5) != picks(posts, "lsa", 5, topics=2)
    assert create_method("voting", {"base": "LSA, Luhn"}).base == ("lsa", "luhn")


@pytest.mark.parametrize(
    ("base", "message"),
    [
        ("lsa,nope", "Unknown method 'nope'"),
        ("lsa,LSA", "twice"),
        ("", "at least one"),
        ("lsa:topics=many", "topics"),
        ("learn2summ:model=model.json", "name a file"),
    ],
)
def test_a_wrong_base_is_refused_before_any_work(base, message):
    with pytest.raises(OptionError, match=message):
        create_method("voting", {"base": base})


def test_no_candidate_repeats_what_the_reader_has():
    posts = [
        "Quay road bridge closed by flood water",
        "Flood water has closed the Quay road bridge",
        "Ferry stopped",
    ]
    ballot = poll(
        ["longest"],
        Corpus.from_texts(posts, keep_copies=True),
        Budget(2, known=(0,)),
        np.random.default_rng(0),
    )
    assert ballot.rows.tolist() == [2]


def test_too_many_candidates_are_refused(monkeypatch):
    monkeypatch.setattr(engraphsumm, "MOST_CANDIDATES", 10)
    with pytest.raises(OptionError, match="shorter summary"):
        picks(invented(60), "engraphsumm", 9)


@pytest.mark.parametrize("method", ENSEMBLES)
def test_a_large_input_is_shortlisted(method, monkeypatch):
    monkeypatch.setattr(Ensemble, "limit", lambda self: 40)
    summary = microsumm.summarize(invented(200), 5, method, keep_copies=True, base="lsa,digest")
    assert len(summary.posts) == 5
    assert any("shortlist" in notice for notice in summary.notices)


def test_threads_that_share_a_corpus_get_what_one_thread_gets():
    posts, jobs = invented(50), list(product(ENSEMBLES, (3, 5)))
    prepared = microsumm.prepare(posts)
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(lambda job: prepared.summarize(job[1], method=job[0]), jobs))
    assert together == [microsumm.summarize(posts, k, name) for name, k in jobs]
