"""What a brief tells as an event goes on: what stands, what has ended, and what has changed."""

import re
from datetime import UTC, datetime, timedelta

import polars as pl
import pytest

import microsumm

START = datetime(2026, 5, 1, tzinfo=UTC)


def timed(*posts):
    """From pairs of an hour and a text."""
    return pl.DataFrame(
        {
            "time": [START + timedelta(hours=hour) for hour, _ in posts],
            "text": [text for _, text in posts],
        }
    )


def test_no_line_gives_a_size_that_a_key_figure_has_overtaken():
    brief = microsumm.brief(
        timed(
            (0, "No deaths reported after the Alby flood, council says"),
            (1, "Dozens feared dead in the Alby flood"),
            (2, "Toll in the Alby flood is above 4"),
            (8, "Police confirm 12 dead in the Alby flood"),
            (9, "Alby flood death toll rises to 12"),
            (10, "12 people were killed by the flood in Alby, the mayor says"),
            (10, "Quay bridge in Alby is closed after flood damage"),
        )
    )
    assert [(figure.label, figure.current.value) for figure in brief.figures] == [("dead", 12)]
    on_people = [text for text in brief.texts if "bridge" not in text]
    assert len(on_people) == 1 and "12" in on_people[0]


def test_an_old_warning_is_not_shown_as_one_to_act_on():
    warning = (0, "Flood warning issued for Mill Lane in Alby")
    damage = "The flood has damaged the town hall in Alby"
    for hour, section in ((3, "warnings and advice"), (200, "what happened")):
        lines = microsumm.brief(timed(warning, (hour, damage))).lines
        assert {line.text: line.section for line in lines}[warning[1]] == section


def test_a_reversal_is_marked_as_changed():
    posts = timed(
        (0, "Quay bridge in Alby is closed because of the flood"),
        (0, "The flood has damaged 40 homes in Alby"),
        (5, "Quay bridge in Alby has reopened after the flood"),
    )
    brief = microsumm.brief(posts, since_brief=microsumm.brief(posts.head(2)))
    changes = {line.text: line.change for line in brief.lines}
    assert changes[posts["text"][2]].was == posts["text"][0]
    assert posts["text"][0] not in changes


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("All trains through Alby are cancelled", "Rail services resume at Alby"),
        ("Alby residents must boil tap water", "Alby tap water is fine again, no need to boil"),
        ("Alby airport is closed until further notice", "Flights have resumed at Alby"),
        ("Volcano alert raised to level 4 in Alby", "Volcano alert lowered to level 3 in Alby"),
    ],
)
def test_among_few_posts_a_state_goes_when_one_in_other_words_ends_it(earlier, later):
    event, other = "A flood has hit the town of Alby", "Quay bridge is closed to traffic"
    brief = microsumm.brief(timed((0, event), (1, earlier), (2, other), (9, later)))
    assert set(brief.texts) == {event, other, later}


def test_a_warning_stands_though_it_is_repeated_and_a_forecast_follows():
    posts = timed(
        (0, "Magnitude 7.8 earthquake off the coast of Alby"),
        (1, "Tsunami warning: people near the coast at Alby must move to high ground immediately"),
        (2, "Tsunami warning for Alby after 7.8 quake, get to high ground"),
        (3, "Waves of up to 3 metres could hit Alby by 2.15am, officials warn"),
    )
    assert any("high ground" in text for text in microsumm.brief(posts).texts)


def test_another_count_in_words_is_no_support():
    posts = timed(
        (0, "Two people dead in Alby floods, police say"),
        (3, "Police now say one dead in Alby floods"),
    )
    assert [line.support for line in microsumm.brief(posts).lines] == [1]


def test_the_event_leads_and_a_toll_is_told_once():
    brief = microsumm.brief(
        timed(
            (0, "A passenger ferry has capsized off the coast of Alby"),
            (5, "Death toll in the Alby ferry disaster rises to 12"),
            (6, "Twelve people died when the Alby ferry sank, the coastguard confirms"),
            (7, "Police: 12 dead in Alby ferry capsize"),
            (8, "Alby harbour has reopened after the ferry disaster"),
        )
    )
    assert brief.texts[0] == "A passenger ferry has capsized off the coast of Alby"
    assert sum("12" in text or "Twelve" in text for text in brief.texts) == 1


def test_a_rumour_that_is_long_over_is_not_shown_as_disputed():
    rumours = [(0, "70 feared dead in the Alby flood"), (1, "Up to 70 may be dead in Alby flood")]
    tolls = ["Police confirm 12 dead in the Alby flood", "Alby flood death toll stands at 12"]
    tolls += ["12 people were killed by the flood in Alby, the mayor says"]
    for hour, shown in ((5, True), (100, False)):
        brief = microsumm.brief(timed(*rumours, *((hour, toll) for toll in tolls)))
        assert ("70 is also reported" in brief.render("text")) == shown
        assert ("disputed: 70" in brief.render("html")) == shown


def test_of_counts_that_no_figure_settles_the_latest_is_told():
    brief = microsumm.brief(
        timed(
            (0, "The river has burst its banks and flooded Alby"),
            (1, "Officials say 200 people are stranded by the flood in Alby"),
            (9, "Rescuers: 900 people are stranded in flooded Alby"),
        )
    )
    assert not brief.figures and any("900" in text for text in brief.texts)
    assert not any("200" in text for text in brief.texts)


_TOLL = [
    (30, "Police confirm 12 dead in the Harbury flood"),
    (31, "Harbury flood death toll rises to 12"),
    (32, "12 people were killed by the flood in Harbury, the mayor says"),
]


def test_a_denial_is_left_out_once_the_toll_that_it_gives_is_overtaken():
    denial = "Police say reports of 500 dead in the Harbury flood are false"
    assert denial in microsumm.brief(timed(*_TOLL, (29, denial))).texts
    dated = microsumm.brief(timed(*_TOLL, (29, f"{denial}, and the toll is 3")))
    assert not any("toll is 3" in text for text in dated.texts)


def test_a_newer_count_is_not_hidden_by_a_figure_that_two_posts_give():
    newer = "Prosecutor says 13 bodies have now been recovered, including the driver's"
    posts = timed(
        (0, "At least 4 dead after a landslide hits a bus near Alby"),
        (1, "Four killed as Alby landslide buries bus"),
        (2, newer),
    )
    brief = microsumm.brief(posts)
    assert [figure.current.value for figure in brief.figures] == [4] and newer in brief.texts


def test_an_order_stands_until_there_is_word_of_a_change():
    order = "Mandatory evacuation ordered for Pine Hollow. Leave now via Highway 299"
    posts = [
        (0, "A wildfire has burned 800 acres near Alby"),
        (1, order),
        (5, "Sheriff: 7,500 residents have been evacuated because of the wildfire"),
        (6, "Evacuations now cover 7,500 people in Alby County"),
    ]
    assert order in microsumm.brief(timed(*posts)).texts
    lifted = (9, "The evacuation order for Pine Hollow has been lifted")
    assert order not in microsumm.brief(timed(*posts, lifted)).texts


def test_the_only_toll_stays_though_the_rest_of_its_post_is_overtaken():
    posts = timed(
        (0, "The river has flooded the town of Alby"),
        (5, "The death toll in the Alby flood has risen to 4. Three people are still missing"),
        (9, "All three missing people have been found safe in Alby, police say"),
    )
    page = " ".join(microsumm.brief(posts).texts)
    assert "risen to 4" in page and "found safe" in page and "still missing" not in page


def test_a_corrected_number_is_known_in_any_spacing_and_hides_no_other():
    wrong, other = "Need a shelter? Ring 0800-422-932", "Call the fire service on 0800 422 9321"
    posts = [(0, "An earthquake has damaged homes in Alby"), (1, wrong), (2, other)]
    assert wrong in microsumm.brief(timed(*posts)).texts
    correction = (4, "Correction: the helpline is 0800 422 923, not 0800 422 932")
    texts = microsumm.brief(timed(*posts, correction)).texts
    assert wrong not in texts and other in texts


def test_an_old_toll_does_not_stay_for_the_sake_of_its_injured():
    posts = timed(
        (0, "A wildfire is burning north of Alby"),
        (2, "2 people dead and 7 injured in the Alby fire, sheriff says"),
        (9, "Death toll in the Alby fire rises to 4, sheriff says"),
    )
    assert [text for text in microsumm.brief(posts).texts if "sheriff" in text] == [
        posts["text"][2]
    ]


@pytest.mark.parametrize("step", [1, -1])
def test_a_few_posts_without_times_may_run_either_way(step):
    texts = [
        "A flood has hit the town of Alby",
        "The flood in Alby has injured 3 people",
        "The flood in Alby has now injured 9 people",
    ]
    assert [text for text in microsumm.brief(texts[::step]).texts if "injured" in text] == texts[2:]


def _under(brief, section):
    return [line.text for line in brief.lines if line.section == section]


def test_an_all_clear_ends_only_the_notice_of_its_own_place():
    posts = timed(
        (0, "Boil water notice for Ashby"),
        (1, "Boil water notice for Denton"),
        (9, "Ashby's water is safe to drink again"),
    )
    brief = microsumm.brief(posts)
    assert sorted(brief.texts) == sorted(posts["text"][1:])
    assert "Boil water notice for Denton" in _under(brief, "warnings and advice")


def test_an_order_for_two_places_stays_beside_its_lifting_for_one():
    posts = timed(
        (0, "Evacuation ordered for Oakdale and Riverton"),
        (5, "Evacuation order lifted for Oakdale"),
    )
    assert sorted(microsumm.brief(posts).texts) == sorted(posts["text"])


def test_another_place_s_order_is_new_and_no_change():
    posts = [
        (0, "A wildfire has burned 800 acres near Alby"),
        (1, "Evacuation order issued for Stirling"),
        (8, "Evacuation order for Concow has been lifted"),
    ]
    old = microsumm.brief(timed(*posts[:2]))
    new = microsumm.brief(timed(posts[0], posts[2]), since_brief=old)
    assert [line.change.kind for line in new.lines if "Concow" in line.text] == ["new"]


def test_the_standing_order_of_the_sample_is_a_warning(sample_brief):
    assert any("must evacuate" in text for text in _under(sample_brief, "warnings and advice"))


def test_a_lower_toll_for_another_place_replaces_none():
    posts = timed(
        (0, "Hurricane Delia has made landfall in Florida"),
        (4, "3 dead in Lee County after Hurricane Delia"),
        (6, "1 dead in Collier County after Hurricane Delia"),
    )
    assert sorted(microsumm.brief(posts).texts) == sorted(posts["text"])


_BLAST = (0, "An explosion has destroyed a warehouse in Garston")


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        (
            "Death toll in the Garston blast stands at 14",
            "Correction: four people died in the Garston explosion, not 14 as stated earlier",
        ),
        (
            "Relatives can call the Garston casualty hotline on 0800 555 0127",
            "Correction: the right number for the Garston hotline is 0800 555 0172",
        ),
        (
            "Toxic smoke warning in effect for Garston. Stay indoors now",
            "All clear for Garston. The threat has passed",
        ),
    ],
)
def test_a_correction_or_an_all_clear_takes_the_place_of_what_it_ends(earlier, later):
    assert earlier in microsumm.brief(timed(_BLAST, (1, earlier))).texts
    brief = microsumm.brief(timed(_BLAST, (1, earlier), (3, later)))
    assert earlier not in brief.texts and later in brief.texts
    assert not _under(brief, "disputed")


def test_old_news_that_is_passed_on_with_a_remark_ends_no_newer_order():
    lifted = "The evacuation order for Tarn Lake has been lifted"
    order = "A new evacuation order is in effect for Tarn Lake. Leave now by Highway 3"
    posts = timed(
        (0, "A wildfire has burned 1,500 hectares near Tarn Lake"),
        (1, lifted),
        (6, order),
        (7, f"Great news! RT @TarnEM: {lifted}"),
    )
    texts = microsumm.brief(posts).texts
    assert order in texts and lifted not in texts


@pytest.mark.parametrize(("hour", "section"), [(2, "warnings and advice"), (22, "what happened")])
def test_a_warning_runs_out(hour, section):
    warning = "A tornado warning is in effect for Torville until 7:15 PM"
    posts = timed(
        (0, "A tornado has destroyed 25 homes in Torville"),
        (1, warning),
        (hour, "Crews are removing debris from Main Street in Torville"),
    )
    assert warning in _under(microsumm.brief(posts), section)


def test_a_figure_that_gains_its_place_is_the_same_figure():
    tolls = [text.replace("Harbury", "Malawi") for _, text in _TOLL]
    other = ["Flood kills 5 in Zambia", "Zambia flood toll at 5", "5 dead in Zambia floods"]
    old = microsumm.brief(timed(*enumerate(tolls)))
    new = microsumm.brief(timed(*enumerate(tolls + other)), since_brief=old)
    assert [figure.label for figure in old.figures] == ["dead"]
    assert [figure.label for figure in new.figures] == ["dead in Malawi", "dead in Zambia"]
    assert list(new.figure_changes) == ["dead in Zambia"]


@pytest.mark.parametrize(
    "later",
    [
        "Reports that the Alby evacuation order has been lifted are false",
        "Alby residents will be able to return home on Friday at the earliest",
        "Wait for the all clear before you go home to Alby",
        "Rumours that the Alby fire has reached the school are untrue",
    ],
)
def test_an_order_stands_while_its_end_is_only_awaited_or_denied(later):
    order = "Evacuation order issued for Alby. Leave now"
    posts = timed((0, "A wildfire has burned 900 hectares near Alby"), (1, order), (2, later))
    assert order in _under(microsumm.brief(posts), "warnings and advice")


QUAKE = [(0, "Magnitude 6.8 earthquake strikes Bohol"), (0, "Buildings collapse in Bohol quake")]


@pytest.mark.parametrize(
    ("told", "correction"),
    [
        ("Loboc bridge is closed", "Correction: Loay bridge is closed, not Loboc bridge"),
        ("Donate to quake victims at https://bohol-aid.xyz", "The site bohol-aid.xyz is a scam"),
    ],
)
def test_a_name_or_a_site_that_is_taken_back_gets_no_line(told, correction):
    assert told in microsumm.brief(timed(*QUAKE, (1, told))).texts
    assert told not in microsumm.brief(timed(*QUAKE, (1, told), (2, correction))).texts


def test_a_warning_of_scams_leaves_the_site_that_it_recommends():
    appeal = "Donate to Bohol quake victims at https://redcross.example"
    warning = "redcross.ex is a scam. Beware of fake appeals and give only through redcross.example"
    texts = microsumm.brief(timed(*QUAKE, (1, appeal), (2, warning))).texts
    assert any("https://redcross.example" in text for text in texts)


def test_a_former_toll_gets_no_line_in_other_words():
    brief = microsumm.brief(
        timed(
            *QUAKE,
            (1, "Bohol earthquake death toll rises to 233"),
            (2, "Two Canadians among 233 in Bohol earthquake, embassy says"),
            (20, "Bohol earthquake death toll rises to 413"),
            (21, "413 people have died in the Bohol quake, officials confirm"),
            (22, "Police confirm 413 dead in Bohol"),
        )
    )
    assert any("413" in text for text in brief.texts)
    assert not any("233" in text for text in brief.texts)


def test_spare_words_go_to_the_link_that_a_line_leads_on_to():
    post = "12,000 homes are without power in Loon. Report outages at https://boheco.example/cuts"
    assert post in microsumm.brief(timed(*QUAKE, (1, post))).texts


def test_a_senders_number_is_in_no_format():
    posts = timed(*QUAKE, (1, "We have no water in Maribojoc since the quake"))
    brief = microsumm.brief(posts.with_columns(author=pl.Series(["ap", "afp", "+639175550000"])))
    assert any("Maribojoc" in text for text in brief.texts)
    for name in ("text", "markdown", "html", "json"):
        assert "9175550000" not in brief.render(name)


def test_an_earlier_brief_from_the_year_1_is_refused(tmp_path):
    old = tmp_path / "old.json"
    old.write_text('{"as_of": "0001-01-01T00:00:00+05:00", "figures": [], "lines": []}')
    with pytest.raises(microsumm.InputError, match="not a brief"):
        microsumm.brief(timed(*QUAKE), since_brief=old)


@pytest.mark.parametrize(
    ("words", "shown"),
    [(("Over", "More than"), "600 or more"), (("About", "Nearly"), "600 or so"), (("", ""), "600")],
)
def test_a_key_figure_is_no_surer_than_its_posts(words, shown):
    first, second = words
    posts = timed(
        *QUAKE,
        (1, f"{first} 600 people injured in the Bohol earthquake"),
        (2, f"Officials: {second} 600 were hurt in Bohol"),
        (3, f"Bohol quake leaves {first} 600 injured"),
    )
    assert f"Injured: {shown} (" in microsumm.brief(posts).render("text")
    assert re.search(rf"Injured: {shown}(?! or)", microsumm.summarize(posts).render("text"))


def test_the_title_says_near_where_the_posts_do():
    places = ("Plant explosion near Waco, Texas", "Dozens hurt in explosion near Waco")
    posts = [*places, "Homes burn after the explosion near Waco"]
    assert " near Waco" in microsumm.brief(posts).title
