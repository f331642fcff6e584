"""Whole briefs: their title, what they leave out, and the ways in and out."""

import io
import json
import shutil

import docx
import pytest

import microsumm
from microsumm.errors import InputError, OptionError
from microsumm.render.brief_sheet import Sheet


@pytest.mark.parametrize(
    ("posts", "title"),
    [
        (
            [
                "Strong earthquake hits Bohol, Philippines",
                "Churches in Bohol collapsed in the earthquake",
                "Quake damage reported across the Philippines",
                "Rescuers reach Bohol after the quake, roads are closed",
            ],
            "Earthquake in Bohol, Philippines",
        ),
        (
            [
                "Hurricane Odalys makes landfall in Jamaica",
                "Hurricane Odalys leaves homes damaged in Jamaica",
                "Shelters open in Jamaica as Hurricane Odalys nears",
            ],
            "Hurricane Odalys in Jamaica",
        ),
        (
            [
                "Train crash in Belgium leaves many injured",
                "Line closed after the train crash in Belgium",
                "Rescuers at the scene of a train crash in Belgium",
            ],
            "Train crash in Belgium",
        ),
        (
            [f"The battery life is {how}" for how in "good poor short long great fine".split()],
            "Posts on battery life",
        ),
    ],
)
def test_the_title_says_what_and_where(posts, title):
    assert microsumm.brief(posts).title == title


@pytest.mark.parametrize(
    ("place", "named"),
    [
        ("the Turks and Caicos Islands", "the Turks and Caicos Islands"),
        ("The Hague", "The Hague, Netherlands"),
        ("the Netherlands", "the Netherlands"),
    ],
)
def test_a_title_gives_each_name_its_own_article(place, named):
    forms = "Floods close roads in {}", "Flood damage in {}", "Homes evacuated in {} after floods"
    assert microsumm.brief([form.format(place) for form in forms]).title == f"Floods in {named}"


def test_the_sample_has_what_one_can_act_on(sample_brief):
    page = "\n".join(sample_brief.texts)
    assert sample_brief.title == "Floods in Harbury"
    assert all(fact in page for fact in ("555-0142", "Boil tap water", "Shelters are open"))
    assert "6.2 m" in page and "and rising" not in page
    assert all(1 <= len(line.sources) <= line.support for line in sample_brief.lines)


@pytest.mark.parametrize("words", [10, 60, 250])
def test_words_bound_the_lines(sample, words):
    texts = microsumm.brief(sample, words).texts
    assert 0 < sum(len(text.split()) for text in texts) <= words


def test_a_few_posts_lose_only_their_chatter_pleas_and_lifted_orders():
    reports = [
        "Wildfire near Alby has burned 300 acres",
        "Shelter open at Alby High School",
        "Evacuation order for Ridge Road has been lifted",
    ]
    others = [
        "Evacuation ordered for Ridge Road",
        "omg the smoke lol",
        "My mom Jane Smithers is trapped at 14 Ridge Road, please call 555-201-3344",
        "If someone can bring donations to Alby, please call Saranka 0713580000",
        "QUESTON FAMILY MISSING 5 DAYS IN ALBY. PLEASE HELP FIND THEM",
    ]
    brief = microsumm.brief([*others, *reports])
    assert sorted(brief.texts) == sorted(reports)
    assert brief.withheld == (2, 3, 4)


def test_pin_and_drop(sample, sample_brief, sample_rows):
    chatter = next(i for i, row in enumerate(sample_rows) if "garden is a lake" in row["text"])
    first = sample_brief.lines[0]
    brief = microsumm.brief(sample, pin=[chatter], drop=[first.sources[0].index])
    assert [line.sources[0].index for line in brief.lines if line.pinned] == [chatter]
    assert first.sources[0].text not in [post.text for line in brief.lines for post in line.sources]
    with pytest.raises(OptionError, match="pinned"):
        microsumm.brief(sample, 3, pin=[chatter])


def test_since_brief_marks_only_what_is_new_or_changed(sample, sample_brief, tmp_path):
    earlier = microsumm.brief(sample, until="2026-03-10T22:00")
    (old := tmp_path / "old.json").write_text(earlier.render("json"), "utf-8")
    brief = microsumm.brief(sample, since_brief=old)
    assert brief.figure_changes["dead"].was == "2" and "injured" not in brief.figure_changes
    for line in brief.lines:
        if line.text in earlier.texts:
            assert line.change is None
        elif "peaked" in line.text or "210 homes" in line.text:
            assert line.change
    assert "CHANGED: Dead: 5" in brief.render("text")
    same = microsumm.brief(sample, since_brief=sample_brief)
    assert not same.figure_changes and not any(line.change for line in same.lines)
    with pytest.raises(InputError, match="not a brief"):
        microsumm.brief(sample, since_brief=sample)


def test_times_are_shown_with_their_offset(sample):
    brief = microsumm.brief(sample, timezone="Asia/Manila", title="Ours")
    assert Sheet(brief).headline[0] == "As of 11 Mar 2026 14:00 UTC+08:00"
    data = json.loads(brief.render("json"))
    assert (data["title"], data["as_of"]) == ("Ours", "2026-03-11T14:00:00+08:00")


def test_word_has_every_line_and_starts_its_sources_on_a_new_page(sample_brief):
    paragraphs = docx.Document(io.BytesIO(sample_brief.docx())).paragraphs
    (turn,) = [i for i, p in enumerate(paragraphs) if p.paragraph_format.page_break_before]
    page = "\n".join(paragraph.text for paragraph in paragraphs[:turn])
    assert all(text in page for text in sample_brief.texts)
    assert paragraphs[turn].text == "Sources"


def test_a_saved_brief_is_not_read_back_as_posts(sample, sample_brief, tmp_path):
    shutil.copy(sample, tmp_path)
    for name, ending in {"text": "txt", "json": "json", "markdown": "md", "html": "html"}.items():
        (tmp_path / f"report.{ending}").write_text(sample_brief.render(name), "utf-8")
    (tmp_path / "report.docx").write_bytes(sample_brief.docx())
    brief = microsumm.brief(tmp_path)
    assert (brief.input, brief.texts) == (sample_brief.input, sample_brief.texts)


def test_a_store_gives_the_brief_of_its_posts(sample, sample_brief, tmp_path, cli):
    store = tmp_path / "event.db"
    cli("watch", sample, "--store", store, "--once")
    assert microsumm.brief(store).texts == sample_brief.texts


@pytest.mark.parametrize(
    ("text", "section"),
    [
        ("Investigators blame a faulty valve for the Alby explosion", "what happened"),
        ("All trains through Alby are suspended after the explosion", "current state"),
        ("Three workers are still missing after the Alby explosion", "people affected"),
        ("The Alby explosion destroyed 14 houses and a school", "damage"),
        ("Residents of Alby are advised to stay indoors and shut windows", "warnings and advice"),
        ("Families in Alby can call the police on 01632 960123", "help and needs"),
        ("Rumours of a second explosion in Alby are false, police say", "disputed"),
    ],
)
def test_a_line_goes_under_its_heading(text, section):
    lines = microsumm.brief(["Explosion at a chemical plant in Alby kills two", text]).lines
    assert {line.text: line.section for line in lines}[text] == section


def test_the_page_has_no_advice_on_options_and_the_json_keeps_it(tmp_path):
    (path := tmp_path / "posts.csv").write_bytes(
        "text\nВ Албе наводнение разрушило мост, жители эвакуированы\n".encode("cp1251")
    )
    brief = microsumm.brief(path)
    assert "--encoding" in brief.render("json")
    assert "read as" in brief.render("markdown") and "encoding" not in brief.render("text")


def test_the_sample_opens_with_the_event_and_not_with_a_side_effect(sample_brief):
    assert "flood" in sample_brief.texts[0].lower() and "power" not in sample_brief.texts[0]


def test_a_count_is_one_number_in_digits_or_in_words():
    texts = (
        "Eight people were injured in the Alby flood",
        "The flood in Alby has injured 8 people",
        "Flood water has closed the Alby bridge",
    )
    (line,) = (line for line in microsumm.brief(texts).lines if "injured" in line.text)
    assert line.support == 2


@pytest.mark.parametrize(
    ("posts", "title"),
    [
        (
            [
                "An explosion has destroyed a house in Brenmoor",
                "There are unconfirmed reports of a bomb",
                "Rumours of a bomb in Brenmoor are false, police say",
                "Three people were hurt in the explosion in Brenmoor",
            ],
            "Explosion in Brenmoor",
        ),
        (
            [
                "A blackout has hit 40,000 homes in Kelbury",
                "Fire crews are freeing people from lifts in Kelbury",
                "The blackout has closed all schools",
            ],
            "Power cut in Kelbury",
        ),
    ],
)
def test_the_title_of_a_few_posts_follows_no_rumour_or_passing_word(posts, title):
    assert microsumm.brief(posts).title == title


def test_a_count_of_the_dead_does_not_hide_that_of_the_injured():
    texts = [
        "Four people were killed in the Alby flood",
        "Two people were injured in the Alby flood",
    ]
    assert sorted(microsumm.brief(texts).texts) == texts


@pytest.mark.parametrize(
    "rumour",
    [
        "Alby dam has burst? No word from police yet",
        "No survivors in the Alby bus crash? Police are at the scene",
        "Has the Alby dam burst? Call 555-0142 for help",
        "Police have a suspect, it's Karim Haddad from Norlane, share this",
    ],
)
def test_a_rumour_as_a_question_or_an_accusation_gets_no_line(rumour):
    texts = ["An explosion has flooded homes in Alby", "Two people are injured in Alby", rumour]
    assert not any(rumour[:15] in text for text in microsumm.brief(texts).texts)


def test_one_passing_word_does_not_take_the_title():
    texts = ["An explosion has destroyed a house in Brenmoor", "Do not drink the tap water"]
    assert microsumm.brief(texts).title.startswith("Explosion")


def test_a_database_s_empty_date_is_no_time():
    rows = [
        {"text": "A flood has closed the A61 in Alby", "time": "2026-05-01T10:00:00Z"},
        {"text": "Three people are injured in the Alby flood", "time": "9999-12-31T23:59:59Z"},
    ]
    brief = microsumm.brief(rows, timezone="Asia/Tokyo")
    assert "As of 1 May 2026 19:00" in brief.render("text")


def test_the_head_of_a_place_s_brief_says_whose_the_figures_are(sample):
    head = microsumm.brief(sample, place="Eastfield").render("text").splitlines()[1]
    assert "drawn from 58 posts" in head and "key figures for the whole event" in head


def test_a_title_in_another_encoding_is_refused(sample):
    with pytest.raises(OptionError, match="encoding"):
        microsumm.brief(sample, title="Inondaci\udcf3n")
