"""Counts in wordings that the grammar lacks. None of these posts is among those learned from."""

import random

import numpy as np
import polars as pl
import pytest

from microsumm.figures import find_claims, judged
from microsumm.figures.cues import nearest_cues
from microsumm.figures.tokens import normalized, tokenize

CHATTER = [f"The flood in Harbury has closed the {what}" for what in ("bridge", "school", "port")]
KNOWN = [
    "Harbury flood: 31 dead, 80 injured and 140 rescued",
    "Police confirm 31 people killed in the Harbury flood, with 80 hurt",
    "Crews have rescued 140 people from the flood in Harbury",
]


@pytest.fixture
def believed(table):
    def of(text, known=KNOWN):
        posts = table([*CHATTER, *known, text])
        claims = judged(find_claims(posts), posts["text"])
        return claims.filter(text=text, stance="stated").select("label", "value").rows()

    return of


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("Harbury mourns the 31 victims of the flood", ("dead", 31)),
        ("Death toll keeps rising in Harbury. Now at 34", ("dead", 34)),
        ("Harbury flood: 80 people were taken to hospital", ("injured", 80)),
        ("Boats have brought 140 survivors to safety in Harbury", ("rescued", 140)),
    ],
)
def test_a_count_in_other_words_is_read_beside_those_that_it_fits(believed, text, claim):
    assert believed(text) == [claim]
    assert believed(text, known=[]) == []


@pytest.mark.parametrize(
    "text",
    [
        "Harbury hospital has 200 beds free for the injured",
        "Fund for flood victims passes 90,000 dollars",
        "600 volunteers join the search for survivors in Harbury",
        "Pavilion 4 evacuated at Harbury hospital",
    ],
)
def test_another_number_near_such_a_word_is_no_count(believed, text):
    assert believed(text) == []


def test_each_number_has_the_nearest_cue_of_its_own_post():
    rng = random.Random(0)
    words = {"dead": "dead", "hurt": "injured", "victims": "dead", "blue": None, "17": None}
    posts = [rng.choices(list(words), k=rng.randint(1, 9)) for _ in range(300)]
    posts = [[part for word in post for part in (word, "big")] for post in posts]
    tokens = tokenize(normalized(pl.Series([" ".join(post) for post in posts])))
    found = nearest_cues(tokens, np.flatnonzero(tokens.have("number")))
    expected, start = {}, 0
    for post in posts:
        for at, cue in ((a, c) for a in range(len(post)) for c in range(len(post))):
            if post[at] == "17" and (label := words.get(post[cue])):
                key = start + at, label
                expected[key] = min(expected.get(key, len(post)), abs(cue - at))
        start += len(post) + 1
    assert len(expected) > 100
    assert {(at, label): abs(cue - at) for at, label, cue in found.iter_rows()} == expected
