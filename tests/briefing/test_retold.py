"""Words that others pass on, rumours, and briefs of a part of an event."""

from datetime import UTC, datetime, timedelta
from io import BytesIO

import docx
import polars as pl
import pytest

import microsumm
from microsumm.briefing.period import without_strays
from microsumm.errors import OptionError

START = datetime(2026, 3, 1, 8, tzinfo=UTC)
QUAKE = [
    "Magnitude 6.8 earthquake hits Bohol, Philippines",
    "12 dead after Bohol earthquake, police say",
    "Tagbilaran airport is closed after the earthquake",
]
FLOOD = [
    "Severe flooding in Carlisle after the River Eden burst its banks",
    "About 400 homes flooded in Carlisle, council says",
]
BRIDGE = "The Abatan bridge has collapsed in the earthquake"


def posts(*texts):
    return [
        {"text": text, "author": f"user{n}", "time": START + timedelta(minutes=20 * n)}
        for n, text in enumerate(texts)
    ]


def line_with(brief, words):
    (line,) = (line for line in brief.lines if words in line.text)
    return line


RETOLD = [
    f"URGENT: {BRIDGE} #Bohol #quake",
    f"{BRIDGE} via @user3 https://example.org/1",
    f"Crying. QT @user3: {BRIDGE}",
]


@pytest.mark.parametrize(
    "again", [*RETOLD, f"Wow. {BRIDGE}", "MT @user3: Abatan bridge has collapsed in the earthquake"]
)
def test_words_passed_on_are_one_source(again):
    assert line_with(microsumm.brief(posts(*QUAKE, BRIDGE, again)), "Abatan").support == 1


def test_a_line_has_the_speaker_and_time_of_its_first_telling():
    notice = "We have opened a shelter at Loon High School for earthquake victims"
    brief = microsumm.brief(posts(*QUAKE, notice, f"ICYMI: {notice} #quake"))
    line = line_with(brief, "Loon")
    assert (line.text, line.time) == (f"user3: {notice}", START + timedelta(hours=1))


def test_a_retold_count_is_no_further_post():
    toll = "An estimated 650 homes were destroyed"
    told = posts(*QUAKE, toll, "Quake destroyed 650 homes, city says", f"Wow. {toll} #quake")
    (figure,) = (f for f in microsumm.brief(told).figures if f.kind == "homes destroyed")
    assert figure.current.support == 2


def test_a_figure_quotes_the_post_that_last_confirmed_it(sample):
    for figure in microsumm.brief(sample).figures:
        assert figure.current.last_confirmed in {post.time for post in figure.current.posts}


def test_a_dropped_post_does_not_come_back_under_another_label():
    denial = f"False: {BRIDGE}"
    summary = microsumm.summarize(posts(*QUAKE, BRIDGE, *RETOLD, denial), k=9, drop=[3])
    assert [post.text for post in summary.posts if "Abatan" in post.text] == [denial]


@pytest.mark.parametrize("turn", [1, -1])
@pytest.mark.parametrize(
    ("rumour", "denial"),
    [
        (
            "Malinao dam has burst after the earthquake",
            "Reports that Malinao dam has burst are false, the governor says",
        ),
        (
            "A bigger quake will hit Bohol at 8pm tonight, get out now",
            "PHIVOLCS denies rumours that a bigger quake will hit at 8pm",
        ),
    ],
)
def test_a_rumour_gets_no_line_before_or_after_its_denial(rumour, denial, turn):
    brief = microsumm.brief(posts(*QUAKE, *[rumour, denial][::turn]))
    assert set(brief.texts) == {*QUAKE, denial}
    assert line_with(brief, denial).section == "disputed"


def test_a_rumour_goes_though_it_is_denied_in_other_words():
    rumour = "The roof has come off the Heatley shelter with 800 people inside"
    denial = "Council says reports of a collapse at the Heatley shelter are false"
    assert set(microsumm.brief(posts(*QUAKE, rumour, denial)).texts) == {*QUAKE, denial}


def test_what_was_denied_can_still_be_confirmed():
    confirmed = "Officials now confirm that Malinao dam has burst"
    told = posts(*QUAKE, "Reports that Malinao dam has burst are false", confirmed)
    assert confirmed in microsumm.brief(told).texts


@pytest.mark.parametrize(
    "correction",
    [
        "Correction: the flood helpline is 0800 111 333",
        "Correction: the flood helpline is 0800 111 333. Sorry for the error.",
        "The flood helpline is 0800 111 333 and not 0800 111 222",
    ],
)
def test_a_corrected_number_goes(correction):
    brief = microsumm.brief(posts(*FLOOD, "Flood helpline: call 0800 111 222", correction))
    assert "333" in line_with(brief, "helpline").text


def test_a_correction_leaves_a_like_number_of_another_service():
    police = "Police casualty bureau: call 0800 111 999 about missing relatives"
    told = "Flood helpline: call 0800 111 222", police, "Correction: the helpline is 0800 111 333"
    assert police in microsumm.brief(posts(*FLOOD, *told)).texts


def test_two_notices_that_end_on_one_number_are_two_lines():
    notices = [
        "Residents of Botcherby must evacuate now. Call 01228 555 010 for transport",
        "Boil all tap water in Stanwix before drinking. Call 01228 555 010 for bottled water",
    ]
    assert set(notices) <= set(microsumm.brief(posts(*FLOOD, *notices)).texts)


def test_one_bridge_is_no_source_for_another():
    closed = [f"{name} Bridge is closed because of flooding" for name in ("Sheepmount", "Caldew")]
    brief = microsumm.brief(posts(*FLOOD, *closed))
    assert [line_with(brief, text).support for text in closed] == [1, 1]


NOTICES = posts(
    "Residents of Eastfield must evacuate now as the Harbury flood rises",
    "Boil tap water before drinking in Eastfield after the flood entered the treatment works",
    "Castle Bridge is closed to all traffic because of the flood",
    "Mill Road is closed because of the flood",
    "All evacuation orders have been lifted and residents can return home",
    "Castle Bridge has reopened to all traffic",
)


@pytest.mark.parametrize(("asked", "kept"), [({"place": "Eastfield"}, 1), ({"query": "closed"}, 3)])
def test_a_part_of_an_event_is_judged_against_all_of_it(asked, kept):
    brief = microsumm.brief(NOTICES, **asked)
    assert brief.texts == [NOTICES[kept]["text"]]
    assert brief.as_of == NOTICES[-1]["time"]


def test_a_mistyped_year_sets_no_as_of_time():
    told = posts(*QUAKE, *(f"Praying for Bohol tonight, day {n}" for n in range(9)))
    brief = microsumm.brief([*told, {"text": "So sad", "time": START.replace(year=2062)}])
    assert brief.as_of == told[-1]["time"]
    assert "far from all others: 1 post" in brief.render()


def test_sparse_posts_have_no_strays():
    times = pl.Series([START.replace(year=2000 + n) for n in range(20)])
    assert without_strays(times).equals(times)


def test_was_quotes_no_dropped_or_private_post(tmp_path):
    closed, opened = "Castle Bridge is closed by the flood", "Castle Bridge has reopened"
    told, old = posts(*FLOOD, closed, opened), tmp_path / "old.json"
    old.write_text(microsumm.brief(told[:3]).render("json"))
    assert closed in microsumm.brief(told, since_brief=old).render()
    assert closed not in microsumm.brief(told, since_brief=old, drop=[2]).render()
    old.write_text(old.read_text().replace('"private": false', '"private": true'))
    assert closed not in microsumm.brief(told, since_brief=old).render()


def test_a_lifting_is_marked_though_another_was_told_before():
    told = posts(
        "Strong earthquake hits Port Selva",
        "Tsunami warning lifted after Port Selva quake",
        "A curfew is in force in Port Selva until further notice",
        "The curfew in Port Selva is lifted from tonight",
    )
    assert line_with(microsumm.brief(told, since_brief=microsumm.brief(told[:3])), "curfew").change


def test_a_later_brief_to_compare_with_is_remarked_on():
    later = microsumm.brief(posts(*QUAKE))
    assert "later of the two" in microsumm.brief(posts(*QUAKE[:2]), since_brief=later).render()


def test_a_zone_may_be_in_lower_case_and_a_city_gets_a_hint():
    assert "UTC+08:00" in microsumm.brief(posts(*QUAKE), timezone="asia/manila").render()
    with pytest.raises(OptionError, match="Did you mean Asia/Manila"):
        microsumm.brief(posts(*QUAKE), timezone="Manila")


def test_word_links_each_line_to_its_source_and_that_to_its_post():
    told = [post | {"url": f"https://example.org/{n}"} for n, post in enumerate(posts(*QUAKE))]
    document = docx.Document(BytesIO(microsumm.brief(told).docx()))
    links = [link for paragraph in document.paragraphs for link in paragraph.hyperlinks]
    assert {link.address for link in links if link.address} == {post["url"] for post in told}
    bookmarks = set(document.element.xpath("//w:bookmarkStart/@w:name"))
    assert {link.fragment for link in links if link.fragment} == bookmarks
    assert len(bookmarks) == 3


def test_many_prayers_do_not_hide_a_disaster():
    prayers = [f"Thinking of everyone affected by the Bohol earthquake {n}" for n in range(120)]
    assert set(microsumm.brief(posts(*QUAKE, *prayers)).texts) == set(QUAKE)


@pytest.mark.parametrize(
    "hotline", ["Red Cross hotline: 0917 555 0143", "Call the Red Cross on 0917 555 0143"]
)
def test_a_named_service_keeps_its_number(hotline):
    assert hotline in microsumm.brief(posts(*QUAKE, hotline)).texts


def test_a_marked_arabic_line_runs_from_the_right_in_word():
    told = posts("زلزال قوي يضرب مدينة درنة", "إغلاق مطار درنة بعد الزلزال")
    brief = microsumm.brief(told, since_brief=microsumm.brief(told[:1]))
    paragraphs = docx.Document(BytesIO(brief.docx())).paragraphs
    (marked,) = (paragraph for paragraph in paragraphs if paragraph.text.startswith("NEW"))
    assert marked._p.xpath("w:pPr/w:bidi")
