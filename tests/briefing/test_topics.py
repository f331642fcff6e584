"""Briefs on what is no disaster."""

import polars as pl
import pytest

import microsumm
from microsumm.topics.occasion import named_occasion

STRIKE = [
    "Drivers at Calder Metro will strike from Monday over pay, their union says",
    "Guess I'm walking to work then lol",
    "Talks between Calder Metro and the union resume this afternoon as the strike enters day two",
    "This strike is a disgrace, pay them already",
    "Strike over: the union and Calder Metro agree on a 7% raise over two years",
    "Calder Metro trains and buses will run again from 5 am on Thursday after the strike",
    "Read our analysis of the strike https://example.org/analysis",
]


def test_a_running_story_leads_with_its_outcome_and_has_no_chatter():
    brief = microsumm.brief(STRIKE)
    assert brief.title == "Calder Metro strike"
    assert brief.texts[0] == STRIKE[4]
    assert set(brief.texts) <= {STRIKE[4], STRIKE[5]}


def test_a_few_posts_on_separate_subjects_have_a_part_each():
    subjects = {
        "bike lane": [
            "The city council approved a new bike lane on Main Street",
            "The Main Street bike lane will cost $2 million",
            "Shop owners oppose the bike lane because it removes parking",
        ],
        "cup final": [
            "Rovers beat United 3-1 in the cup final",
            "Silva scored twice for Rovers in the cup final",
            "Rovers will hold a cup parade on Sunday",
        ],
    }
    lines = microsumm.brief([text for texts in subjects.values() for text in texts]).lines
    for words, texts in subjects.items():
        (section,) = {line.section for line in lines if line.text in texts}
        assert words in section


@pytest.mark.parametrize(
    "texts", [["Yes, they went on strike"] * 5, ["Calder Metro has new trains"] * 5]
)
def test_an_occasion_needs_a_name_and_a_name_an_occasion(texts):
    assert named_occasion(pl.Series(texts)) is None
