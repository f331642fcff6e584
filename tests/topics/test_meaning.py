from dataclasses import dataclass

import microsumm
from microsumm.embed import meaning
from microsumm.pipeline.request import Request

POSTS = [
    "Zentrol makes me drowsy",
    "So sleepy on Zentrol today",
    "Tengo mucho sueño con Allervia",
    "The pharmacy has run out",
    "The price has doubled",
    "Delivery took a week",
]


@dataclass
class Sleep:
    calls: int = 0

    def encode(self, texts):
        self.calls += 1
        sleepy = [any(word in text for word in ("drows", "sleep", "sueño")) for text in texts]
        return [[is_sleepy, not is_sleepy] for is_sleepy in sleepy]


def test_a_query_matches_by_meaning_but_phrases_and_exclusions_hold():
    prepared, encoder = microsumm.prepare(POSTS), Sleep()
    assert prepared.summarize(query="drowsy").texts == POSTS[:1]
    assert prepared.summarize(query="drowsy", encoder=encoder).texts == POSTS[:3]
    assert prepared.summarize(query="drowsy -allervia", encoder=encoder).texts == POSTS[:2]
    assert prepared.summarize(query='drowsy "on zentrol"', encoder=encoder).texts == POSTS[1:2]
    assert encoder.calls == 1 + 3


def test_a_large_input_is_encoded_in_part_and_searched_whole_by_words(monkeypatch):
    monkeypatch.setattr(meaning, "MOST_ENCODED", 4)
    posts = POSTS + POSTS[2:]
    found = microsumm.summarize(posts, query="drowsy", encoder=Sleep())
    assert found.texts == [POSTS[0], POSTS[2]]


def test_a_method_with_an_encoder_option_of_its_own_gets_it():
    asked = {"method": "mootweetsumm", "encoder": "a/b", "options": {"distance": "sentence"}}
    assert Request.of(asked).summarizer.encoder == "a/b"


def test_an_encoder_that_nothing_would_use_is_not_passed_over_in_silence():
    assert "only with a query" in microsumm.summarize(POSTS, 2, encoder=Sleep()).notices[0]
