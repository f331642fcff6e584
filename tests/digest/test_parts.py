"""The parts of the method, against plain references."""

import random
from importlib.resources import files

import numpy as np
import polars as pl
import pytest
from scipy.stats import poisson

from microsumm.corpus import Corpus
from microsumm.digest.coverage import Coverage
from microsumm.digest.cues import cues_of
from microsumm.digest.grams import Grams
from microsumm.digest.kinds import among_neighbours
from microsumm.digest.method import Digest
from microsumm.digest.topic import is_disaster
from microsumm.methods import Budget, run

SAMPLE = pl.read_csv((files("microsumm") / "data" / "invented-flood.csv").read_bytes())["text"]
WORDS = "river bridge flood road water town boat rain levee damaged destroyed injured"
RARE = [
    "Families can call the emergency hotline 555-301-7788",
    "Shelter now open at Larkfield School with cots and food",
    "Mandatory evacuation ordered for residents of Pinder Heights",
]


def random_posts(count, seed):
    rng = random.Random(seed)
    return [" ".join(rng.choices(WORDS.split(), k=rng.randint(3, 14))) for _ in range(count)]


@pytest.mark.parametrize("seed", range(3))
def test_gains_are_the_growth_in_expected_hits(seed):
    grams, rng = (
        Grams.of(Corpus.from_texts(random_posts(30, seed)), disaster=True),
        np.random.default_rng(seed),
    )
    presence = grams.presence.toarray()
    salience, counts = rng.dirichlet(np.ones(len(presence))), np.arange(60)[:, None]
    chances = poisson.pmf(counts, presence.T @ salience * 5)

    def expected_hits(rows):
        hits = (chances * np.minimum(counts, presence[rows].sum(axis=0))).sum(axis=0)
        return hits @ grams.weights

    coverage = Coverage(grams, salience, 5, disaster=False)
    for row in range(4):
        coverage.add(row)
    growth = [expected_hits([0, 1, 2, 3, row]) for row in range(len(presence))]
    assert coverage.gains() == pytest.approx(np.array(growth) - expected_hits([0, 1, 2, 3]))


def test_neighbours_are_the_other_posts_weighted_by_shared_rare_terms():
    corpus = Corpus.from_texts(random_posts(20, 0))
    presence = corpus.terms.presence.toarray()
    values = np.random.default_rng(0).normal(size=(len(corpus), 2))
    shared = presence / (presence.sum(axis=0) + 3) @ presence.T
    np.fill_diagonal(shared, 0)
    expected = (shared @ values + values.mean(axis=0)) / (shared.sum(axis=1, keepdims=True) + 1)
    assert among_neighbours(corpus, values) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "phone"),
    [
        ("Call 254-202-1100.", True),
        ("ring (0268)2511799", True),
        ("Tel. +91 9391351543", True),
        ("appelez le 04 72 00 11 22", True),
        ("1-800-RED-CROSS", True),
        ("On 2013-04-18 at 10:30", False),
        ("1,200,000 people, $25000000 in damage", False),
        ("at 39.1012345, -17.2512345", False),
        ("see https://example.org/12345678", False),
    ],
)
def test_tells_phone_numbers_from_other_numbers(text, phone):
    assert cues_of(Corpus.from_texts([text]))["phone"].item() == phone


@pytest.mark.parametrize(
    ("posts", "disaster"),
    [
        (["Flood closes the bridge", "Two injured as river rises", "Stay strong"], True),
        (["地震で建物が倒壊しました", "地震のため避難してください", "電車が止まった"], True),
        (["The app crashes on start", "Another crash after the update", "New icons"], False),
        (
            ["Saka fires it in", "Their defence has collapsed", *(f"Goal {n}" for n in range(8))],
            False,
        ),
        (["Mill Road is closed", "Boil your water", "Blankets needed", "Avoid the quay"], True),
        (["A crack has been found in the levee", "Residents should leave Low Farm"], True),
        (["Ammonia is leaking from the cold store", "Stay indoors, police say"], True),
        (["The dragon's fire killed the king", "Best episode of the season"], False),
        (["She is on fire tonight", "Great shooting from the corner", "What a game"], False),
    ],
)
def test_tells_a_disaster_from_talk_that_borrows_its_words(posts, disaster):
    assert is_disaster(Corpus.from_texts(posts)) == disaster


def test_a_terse_report_counts_as_informative():
    corpus = Corpus.from_texts([*SAMPLE, "The dam has failed", "omg I failed my test"])
    assert Digest().worth_reading(corpus)[-2:].tolist() == [True, False]


class Narrow(Digest, frozen=True):
    def limit(self):
        return 200


def test_what_one_can_act_on_survives_a_shortlist():
    corpus = Corpus.from_texts([*random_posts(3000, 0), *RARE])
    selection = run(Narrow(), corpus, Budget(10), np.random.default_rng(0))
    assert selection.shortlist == 200
    assert set(RARE) <= set(corpus.texts.gather(selection.rows))


def test_a_rare_order_for_another_place_survives_a_shortlist():
    order = "Mandatory evacuation ordered for residents of {}, leave now ({})"
    common = [order.format("Eastfield", f"notice {n}") for n in range(1500)]
    rare = order.format("Pinder Heights", "notice 700")
    corpus = Corpus.from_texts([*random_posts(1500, 0), *common[:700], rare, *common[700:]])
    selection = run(Narrow(), corpus, Budget(20), np.random.default_rng(0))
    assert rare in corpus.texts.gather(selection.rows)


def test_one_template_cannot_fill_a_shortlist():
    template = "Gauge reading from the automatic upstream monitoring station at the old weir is {}"
    corpus = Corpus.from_texts([*map(template.format, range(2000)), *random_posts(300, 1)])
    rows = Digest(topic="general").shortlist(corpus, 200)
    assert len(rows) == 200
    assert corpus.texts.gather(rows).str.contains("Gauge").sum() < 100
