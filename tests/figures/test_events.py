"""Small invented events, as a user would bring them."""

import random

import polars as pl
import pytest

from microsumm.figures import condense, find_claims, key_figures

CHATTER = [
    "Praying for everyone in Harbury tonight",
    "The flood has closed Castle Bridge in Harbury",
    "Shelters are open at Northgate School #HarburyFlood",
    "Harbury flood: boil tap water before drinking",
    "So sad to see the flood in Harbury",
    "Volunteers needed in Harbury from 8am",
] * 3


def plain(value, count=3):
    forms = [
        "{} dead in Harbury flood",
        "Harbury flood kills {} people",
        "So sad, {} people have died in the flood",
        "Flooding leaves {} dead in Harbury",
        "At least {} killed as water sweeps through Harbury",
        "Awful news from Harbury, {} people dead",
    ]
    return [form.format(value) for form in forms[:count]]


def confirmed(value):
    return [
        f"Police confirm {value} dead in Harbury flood",
        f"Officials: {value} people killed in the flood",
    ]


def risen(value):
    return [
        f"Harbury death toll rises to {value}",
        f"Flood death toll climbs to {value}, say police",
    ]


def reposts(text, count):
    return [f"RT @user{n}: {text}" for n in range(count)]


@pytest.fixture
def figures(table):
    def settle(texts, chatter=CHATTER, **options):
        posts = table([*chatter, *texts], **options)
        return {f.label: f for f in key_figures(find_claims(posts), posts["text"])}

    return settle


def statuses(figure):
    return {reading.value: reading.status for reading in figure.history}


REVISED = [
    "Harbury death toll revised down to 9 after double counting",
    "Officials lower the flood death toll to 9",
]
DENIALS = [
    "Police deny that 200 people died in Harbury",
    "Reports of 200 dead are false, mayor says",
]
NEPAL = ["Nepal quake kills 900 people", "900 dead in Nepal earthquake", "Quake toll rises to 900"]
LAGOS = ["Lagos flood kills 12 people", "12 dead in Lagos", "Death toll in Lagos rises to 12"]
FEARS = ["200 feared dead in flood", "Up to 200 may have died", "Death toll could reach 200"]
TOLLS = {
    "rising": (plain(2) + risen(5) + risen(8), 8),
    "rising fast": (confirmed(3) + risen(40) + plain(40) + risen(300) + plain(300), 300),
    "stale reposts": (plain(5) + risen(8) + reposts(plain(5)[0], 40), 8),
    "stale news reworded": (plain(5, 6)[:3] + risen(8) + plain(5, 6)[3:], 8),
    "revised down": (plain(14, 6) + risen(14) + REVISED + reposts(plain(14)[0], 20), 9),
    "rumour, then officials": (plain(60, 5) + confirmed(12) + risen(14), 14),
    "corrected": ([*plain(60), "Police say 12 died, not 60", "The death toll is 12, not 60"], 12),
    "slips among many reports": (
        [f"Day {n}: 14 dead in Harbury flood" for n in range(1, 90)] + plain(41, 2),
        14,
    ),
    "terse": (["14 dead in Harbury", "Harbury: 14 dead"], 14),
    "rumour denied": (confirmed(3) + plain(200, 6) + DENIALS, 3),
    "rumour that officials ignore": (confirmed(3) + plain(200, 5) + risen(3), 3),
    "one viral hoax": (plain(5) + reposts("500 dead in Harbury flood!!", 300), 5),
    "one late post": (plain(5) + risen(500)[:1], 5),
    "fears": (confirmed(3) + FEARS * 3 + plain(200, 1), 3),
    "fears come true": (FEARS + risen(200) + confirmed(200), 200),
    "another hazard": (confirmed(5) + NEPAL * 2, 5),
    "the same hazard elsewhere": (confirmed(5) + LAGOS, 5),
    "an older disaster": (
        [*confirmed(5), "The 1953 flood killed 307 people", "307 died in Harbury in 1953"],
        5,
    ),
    "a part of the dead": (
        [*plain(26), "20 children killed in the flood", "Police confirm 20 children dead"] * 2,
        26,
    ),
    "a group among the dead": (
        [*plain(26), "8 tourists killed in the flood", "Police confirm 8 tourists dead"],
        26,
    ),
    "a group that is all the dead": (
        ["12 miners killed in flood", "Flood kills 12 miners", "Police: 12 miners found dead"],
        12,
    ),
    "a rounded toll": (confirmed(232) + plain("more than 200", 4), 232),
    "in Spanish": (
        [
            "Al menos 15 muertos por las inundaciones en Harbury",
            "Inundación deja quince muertos",
            "Sube a 29 el número de muertos",
            "Autoridades confirman 29 fallecidos",
        ],
        29,
    ),
}


@pytest.mark.parametrize("timed", [True, False])
@pytest.mark.parametrize("story", TOLLS)
def test_current_toll(figures, story, timed):
    texts, toll = TOLLS[story]
    assert figures(texts, timed=timed)["dead"].current.value == toll


@pytest.mark.parametrize("story", ["rising", "stale reposts", "revised down", "rumour denied"])
def test_without_times_the_order_of_the_file_does_not_matter(figures, story):
    texts, toll = TOLLS[story]
    shuffles = [random.Random(seed).sample(texts, len(texts)) for seed in range(4)]
    for order in [texts[::-1], *shuffles]:
        assert figures(order, timed=False)["dead"].current.value == toll


NOTHING = {
    "one post": confirmed(5)[:1],
    "only fears": FEARS * 5,
    "only a denied rumour": plain(200) + DENIALS,
    "only another hazard": NEPAL,
    "only another place": LAGOS,
    "only parts": ["20 children killed in the flood", "Police confirm 20 children dead"],
    "two posts that disagree": plain(5, 1) + plain(50, 1),
}


@pytest.mark.parametrize("story", NOTHING)
def test_nothing_without_support(figures, story):
    assert figures(NOTHING[story]) == {}


def test_reviews_have_no_toll(figures):
    reviews = ["My screen has 2 dead pixels", "2 died in a week", "Bought 6 and 2 are dead"]
    assert figures(reviews * 2, chatter=[]) == {}


def test_one_account_is_one_voice(figures):
    assert figures(plain(5), chatter=[], authors=["a", "a", "a"]) == {}
    assert figures(plain(5), chatter=[], authors=["a", "b", "c"])["dead"].current.value == 5


def test_passing_mentions_among_posts_on_another_subject(figures):
    election = [f"Vote for candidate {n} on Tuesday" for n in range(300)]
    assert figures(["Five people killed downtown", "Police say 5 dead downtown"], election) == {}


def test_history_dates_counts_and_quotes_each_value(figures, table):
    texts = plain(5) + risen(8) + reposts(plain(5)[0], 4)
    dead = figures(texts, chatter=[])["dead"]
    times = table(texts)["time"]
    assert [(r.value, r.status, r.support, r.time) for r in dead.history] == [
        (5, "earlier", 7, times[0]),
        (8, "current", 2, times[3]),
    ]
    assert [post.text for post in dead.current.posts] == risen(8)


def test_conflicts_are_shown(figures):
    five, seven = plain(5, 6), plain(7, 2)
    both = [*five[:2], *seven, *five[2:]]
    assert set(statuses(figures(both)["dead"]).values()) == {"current", "disputed"}
    assert statuses(figures(TOLLS["rumour denied"][0])["dead"]) == {3: "current", 200: "disputed"}


def test_a_lone_newer_toll_is_shown_but_not_taken(figures):
    dead = figures(plain(5) + risen(7)[:1])["dead"]
    assert statuses(dead) == {5: "current", 7: "unconfirmed"}


def test_the_missing_are_found(figures):
    texts = [f"{form} {n} people missing" for n in (60, 8) for form in ("Flood:", "Police say")]
    assert figures(texts)["missing"].current.value == 8
    found = ["Police say everyone is accounted for", "Mayor: no one is missing"]
    assert statuses(figures(texts + found)["missing"])[0] == "current"


def test_reposts_are_one_voice_and_echoes_two(figures):
    text = plain(5)[0]
    assert figures([text, *reposts(text, 50)]) == {}
    assert figures([text] * 3)["dead"].current.support == 3


def test_last_confirmation_is_not_a_repost(figures, table):
    texts = plain(5) + reposts(plain(5)[0], 4)
    current, times = figures(texts, chatter=[])["dead"].current, table(texts)["time"]
    assert (current.time, current.last_confirmed) == (times[0], times[2])


@pytest.mark.parametrize("rival", [2, 20, 41, 3000])
def test_two_posts_do_not_outweigh_fifteen(figures, rival):
    many = [f"Day {n}: 14 dead in Harbury flood" for n in range(1, 16)]
    assert figures(many + plain(rival, 2))["dead"].current.value == 14


def test_a_lone_lower_count_of_the_missing_is_shown_as_unconfirmed(figures):
    earlier = ["Police confirm 11 missing in Harbury flood", "Harbury flood: 11 people missing"]
    earlier += ["Officials say 11 people are missing after the flood", "Flood leaves 11 missing"]
    missing = figures([*earlier, "3 people remain missing"])["missing"]
    assert [(r.value, r.status) for r in missing.history] == [(11, "current"), (3, "unconfirmed")]


def test_work_is_linear_in_a_posts_counts(table):
    text = ", ".join(f"{n} dead in Harbury" for n in range(2, 3000))
    claims = find_claims(table([text]))
    assert 0 < len(claims) < 10
    assert claims.drop("text").estimated_size() < len(text)


def test_rows_may_come_in_any_order(table):
    posts = table(TOLLS["revised down"][0])
    claims = find_claims(posts)
    shuffled = claims.sample(fraction=1, shuffle=True, seed=1)
    assert key_figures(shuffled, posts["text"]) == key_figures(claims, posts["text"]) != ()


@pytest.mark.parametrize("timed", [True, False])
@pytest.mark.parametrize("story", ["stale reposts", "revised down", "one viral hoax"])
def test_condensed_parts_give_the_figures_of_the_whole(table, story, timed):
    texts = CHATTER + TOLLS[story][0]
    posts = table(texts, timed=timed, authors=[f"user{n % 23}" for n in range(len(texts))])
    claims = find_claims(posts)
    parts = pl.concat(condense(part) for part in claims.iter_slices(7))
    assert len(condense(parts)) < len(claims) / 2
    assert key_figures(parts, posts["text"]) == key_figures(claims, posts["text"])


def test_a_lower_toll_that_is_told_late_is_no_dispute(figures):
    three = plain(3, 6)
    assert statuses(figures([*three[:3], *plain(2, 2), *three[3:]])["dead"]) == {3: "current"}


def test_the_one_who_was_missing_is_found(figures):
    missing = ["One person is missing in the Harbury flood", "Police: 1 missing after the flood"]
    found = [
        "Body of missing man found after Harbury flood",
        "Police recover the body of the missing man swept away by the flood",
    ]
    assert figures(missing + found)["missing"].current.value == 0


def test_a_rise_is_the_events_own_whatever_it_is_called(figures):
    later = ["Toll from Northern floods rises to 24", "Flood outbreak death toll climbs to 24"]
    assert figures(plain(18) + later)["dead"].current.value == 24


def test_a_building_that_many_name_is_part_of_the_event(figures):
    chatter = ["Explosion in Derby", "Derby explosion: roads closed", "Crews are in Derby"] * 4
    chatter += [f"Crews still working at Calloway House, hour {n}" for n in range(5)]
    tolls = ["Two dead at Calloway House", "Police confirm 2 killed at Calloway House"]
    assert figures(tolls, chatter)["dead"].current.value == 2


def test_a_region_around_the_main_place_is_the_whole_event(figures):
    chatter = ["Flooding in Nebraska goes on", "Nebraska floods close roads"] * 5
    tolls = ["Floods kill 4 in the Midwest", "4 dead in the Midwest as floods spread"]
    tolls += ["2 dead in Iowa after the flood", "Flood kills two in Iowa"]
    assert figures(tolls, chatter)["dead"].current.value == 4


def test_an_upgraded_magnitude_replaces_the_first_that_more_posts_gave(figures):
    towns = "Alby Selm Ostwick Kirdali Dunmarrow Valbrena Pellam Eastfield Corn Wend".split()
    first = [f"{town} felt the magnitude 7.5 earthquake in Harbury" for town in towns]
    later = [
        "Harbury earthquake upgraded from magnitude 7.5 to magnitude 7.8",
        "Aid arrives in Harbury after the 7.8 earthquake",
        "Harbury counts the cost of its magnitude 7.8 quake",
        "Roads are still shut after the M7.8 earthquake in Harbury",
    ]
    assert figures(first + later, chatter=[])["magnitude"].current.value == 7.8
    second = [text.replace("7.5", "5.9").replace("7.8", "6.2") for text in later]
    shown = figures(first + second, chatter=[]).get("magnitude")
    assert shown is None or shown.current.value == 7.5


def test_a_country_is_not_foreign_to_a_main_place_that_is_off_the_map(figures):
    chatter = [f"Cyclone damage in Ostwickdale: {what} is gone" for what in "abcdefghijkl"]
    chatter += [f"Stay safe Fiji, the cyclone is {how}" for how in "near here bad big loud".split()]
    tolls = ["Five dead in Fiji", "Police confirm 5 dead in Fiji", "Death toll in Fiji rises to 5"]
    assert [figure.current.value for figure in figures(tolls, chatter=chatter).values()] == [5]


def test_an_exact_count_replaces_a_close_one_that_is_no_longer_told(figures):
    found = figures(plain(42, 4) + confirmed(41) + plain(41, 2))
    assert found["dead"].current.value == 41


def test_a_typhoon_is_one_event_under_both_its_names(figures):
    chatter = [f"Typhoon Odile is over Samar, hour {n}" for n in range(70)]
    chatter += [f"Typhoon Bertil has closed road {n}" for n in range(25)]
    tolls = ["Typhoon Bertil kills 40", "Typhoon Bertil death toll rises to 40"]
    tolls += ["Police say 40 are dead from Typhoon Bertil"]
    assert figures(tolls, chatter=chatter)["dead"].current.value == 40
    assert figures(tolls, chatter=chatter[:70]) == {}
