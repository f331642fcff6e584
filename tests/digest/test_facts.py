"""One line a fact, on the event and under the right heading, on invented posts."""

import pytest

import microsumm
from microsumm.corpus import Corpus
from microsumm.digest.cues import cues_of
from microsumm.digest.method import Digest
from microsumm.types import SECTIONS

RETOLD = {
    "arrest": [
        "Police have arrested a suspect over the Harbury explosion",
        "Harbury blast: suspect detained, police say",
        "BREAKING: suspect in custody after explosion in Harbury",
        "Officers confirm that the Harbury explosion suspect was captured",
    ],
    "toll": [
        "12 dead in Harbury explosion",
        "Harbury blast kills 12, officials say",
        "Death toll from the Harbury explosion is 12",
    ],
    "bridge": [
        "Castle Bridge is closed after the Harbury blast",
        "Harbury explosion shuts Castle Bridge",
    ],
    "blood": ["Blood donors needed at the Harbury hospital"],
}
CHATTER = ["Praying for everyone in Harbury, so sad", "omg I can't believe it, my heart hurts"]
FLOOD = [
    "Harbury floods kill 14 as the river bursts its banks",
    "Two hundred homes destroyed in the Harbury floods",
    "Harbury floods wash away the railway line",
    "Blankets and food needed after the Harbury floods",
]


def test_without_a_length_there_is_one_line_a_fact_and_no_more():
    posts = [*(text for texts in RETOLD.values() for text in texts), *CHATTER]
    summary = microsumm.summarize(posts)
    assert [len(set(texts) & set(summary.texts)) for texts in RETOLD.values()] == [1] * len(RETOLD)
    assert len(summary.posts) == len(RETOLD)
    assert not summary.notices
    assert len(microsumm.summarize(posts, k=10).posts) == 10


def test_the_same_order_for_another_place_is_another_fact():
    places = ["Eastfield", "Westfield", "Pinder Heights"]
    orders = [
        f"Mandatory evacuation ordered for residents of {place} in Harbury" for place in places
    ]
    assert set(orders) <= set(microsumm.summarize([*FLOOD, *orders]).texts)


@pytest.mark.parametrize(
    "stray",
    [
        "Boil water notice in effect for Linden Court until further notice",
        "Mandatory evacuation ordered for residents of Cedar Gulch, call 555-0199",
        "Earthquake kills 300 and destroys thousands of homes in Nepal",
        "Senator Blake is a disaster for this country, vote him out",
    ],
)
def test_a_post_about_something_else_comes_last(stray):
    assert microsumm.summarize([*FLOOD, stray], k=4).texts == FLOOD


@pytest.mark.parametrize(
    ("town", "stray"),
    [
        ("Harbury", "Earthquake kills 300 and destroys thousands of homes in Nepal"),
        ("Houston", "Mandatory evacuation ordered for residents of Sacramento, California"),
    ],
)
def test_another_event_gets_no_line(town, stray):
    posts = [text.replace("Harbury", town) for text in FLOOD]
    posts += [f"Water is {n} feet deep in parts of {town} as floods rise" for n in range(2, 9)]
    assert stray not in microsumm.summarize([*posts, stray]).texts


@pytest.mark.parametrize(
    ("text", "section"),
    [
        ("I-95 closed in both directions after the Harbury floods", "damage"),
        (
            "Rip current warning for all Harbury beaches, stay out of the water",
            "warnings and advice",
        ),
        (
            "Tents and medicine urgently needed for victims of the Harbury bridge collapse",
            "help and needs",
        ),
        ("Rescuers pull six injured from the rubble in Harbury", "people affected"),
        ("The shop that sold the Harbury gunman his rifle has shut its doors for good", "other"),
        ("Harbury mayor to face an inquiry over planning decisions", "other"),
    ],
)
def test_sections(text, section):
    evidence = Digest(topic="disaster").evidence(Corpus.from_texts([*FLOOD, text]))
    assert SECTIONS[evidence.sections[-1].argmax()] == section
    assert section == "other" or evidence.informative[-1] > 0.5


def test_a_road_is_nobody_and_a_current_no_condolence():
    cues = cues_of(Corpus.from_texts(["I-95 closed", "rip current warning", "I pray for you"]))
    assert cues["personal"].to_list() == cues["sympathy"].to_list() == [False, False, True]


def test_an_arabic_disaster_gets_sections():
    posts = {
        "مصرع 7 أشخاص وإصابة 11 آخرين بسبب السيول في المدينة": "people affected",
        "انهيار جسر وأضرار كبيرة في المنازل بعد السيول": "damage",
        "الأرصاد تحذر من أمطار غزيرة ورياح شديدة غدا": "warnings and advice",
    }
    assert {post.text: post.section for post in microsumm.summarize(list(posts)).posts} == posts


def test_superseding_rows_are_given_for_any_corpus():
    corpus = Corpus.from_texts(
        ["Castle Bridge is closed", "Ferry late", "Castle Bridge has reopened"]
    )
    evidence = Digest(topic="disaster").evidence(corpus)
    assert [evidence.superseding(row).tolist() for row in range(3)] == [[2], [], []]


def test_the_shared_faults(shared):
    folder = shared / "faults" / "digest"
    assert "unsafe" in microsumm.summarize(folder / "unsafe.csv", every="6h").texts[-1]
    assert microsumm.summarize(folder / "at-large.csv", k=2).posts[-1].index in (2, 3)
    assert all(
        "Harbury" in text for text in microsumm.summarize(folder / "elsewhere.txt", k=3).texts
    )
    sections = [post.section for post in microsumm.summarize(folder / "sections.txt").posts]
    assert sections == ["people affected", "help and needs", "other"]
