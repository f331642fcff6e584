"""Finding and locating names, on invented posts."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from microsumm.geo import find_places
from microsumm.geo.acronyms import without_acronyms
from microsumm.geo.gazetteer import DATA, DISTRICT, NONE, REGION, TOWN, distance_km, gazetteer
from microsumm.geo.keys import name_keys
from microsumm.geo.locate import _settle, locate
from microsumm.geo.mentions import find_mentions
from microsumm.geo.tagger import bundled_tagger
from microsumm.geo.words import split

WILDFIRE = [
    "Wildfire in California has destroyed most of the homes in Paradise",
    "Shelters are open in Chico and Oroville for people who fled from Paradise",
    "Crews are still searching in Paradise and Magalia, says the sheriff of Butte County",
    "Smoke from the fire in Northern California closes schools in Sacramento",
    "Evacuees from Paradise, CA are camping in Chico tonight",
    "The road is closed at Tarnwick Bridge, use another way out of Magalia",
    "Flooding in Bangladesh has killed 300 people",
    "Thinking of everyone, from all of us in Japan #ParadiseFire",
]


def found(texts):
    geography = find_places(pl.Series(texts, dtype=pl.String))
    return geography, {place.name: place for place in geography.places}


def test_a_name_is_located_in_the_region_of_the_event():
    _, west = found(WILDFIRE)
    _, desert = found(["Flash floods in Las Vegas, Nevada", "Streets are flooded in Paradise"])
    assert (west["Paradise"].region, desert["Paradise"].region) == ("California", "Nevada")
    assert west["Paradise"].lat == pytest.approx(39.76, abs=0.02)
    assert west["Paradise"].lon == pytest.approx(-121.62, abs=0.02)


def test_a_site_that_the_gazetteer_lacks_has_no_coordinates():
    bridge = found(WILDFIRE)[1]["Tarnwick Bridge"]
    assert (bridge.lat, bridge.lon, bridge.country) == (None, None, None)


def test_a_small_town_is_not_located_on_its_name_alone():
    # England has a Harbury, but nothing here says that it is meant.
    geography, places = found(["Homes destroyed in Harbury", "Floods in Harbury kill 6"])
    assert places["Harbury"].lat is None
    assert geography.region == ()


def test_a_name_is_placed_by_the_one_after_it():
    _, places = found(["Tornado damage in Paris, Texas", "Roofs are gone in Paris"])
    assert places["Paris"].country == "United States"
    _, places = found(["Floods in Texas", "Help comes to Houston from Georgia, Florida and Ohio"])
    assert places["Florida"].kind == "region"


def test_what_one_post_spells_out_outweighs_a_guess_from_other_names():
    texts = ["Train derails near Stirling, Scotland", "No trains between Stirling and Perth"]
    _, places = found([*texts, "Crash in Stirling", "Buses run from Stirling to Perth"])
    assert places["Stirling"].country == "United Kingdom"
    texts = ["Tornado hits York, Nebraska", "Sirens in York", "Storms across Nebraska"]
    assert found(texts * 3)[1]["York"].country == "United States"
    texts = [
        "Thoughts from Paris, Texas",
        *["Blast in Paris", "Sirens in Paris and Versailles"] * 3,
    ]
    assert "France" in {place.country for place in find_places(pl.Series(texts)).places}


def test_a_district_with_no_known_town_gives_way_to_the_town_of_its_name():
    world = gazetteer()
    entries = world.index["entry"].to_numpy()
    index = world.index.with_columns(
        kind=world.kinds[entries],
        placed=world.placed[entries],
        around=world.enclosing(entries, REGION),
    )
    pairs = index.filter(kind=DISTRICT, placed=False).join(
        index.filter(kind=TOWN), ["key", "around"]
    )
    pairs = pairs.unique("key", keep="none").sort("key").gather_every(100)
    for key, district, town in pairs.select("key", "entry", "entry_right").rows():
        assert _settle(np.array([district, town]), np.array([0.6, 0.3])) == town, key


def test_posts_about_far_places_are_told_apart():
    geography, _ = found(WILDFIRE)
    assert [area.name for area in geography.region] == ["California"]
    assert np.flatnonzero(geography.elsewhere).tolist() == [6]


def test_spellings_and_hashtags_are_one_place():
    geography, places = found(
        [
            "No power in Puerto Rico",
            "Water is needed in #PuertoRico",
            "Roads are blocked in PUERTO RICO tonight",
            "Aid has landed in puerto rico",
            "Hospitals in Puerto Rico's north are closed",
        ]
    )
    assert list(places) == ["Puerto Rico"]
    assert geography.mentions["row"].to_list() == list(range(5))


def test_a_slip_of_one_letter_is_the_same_place():
    written = pl.Series("written", ["Connecticut"] * 3 + ["Conneticut", "Cannetibut"])
    mentions = written.to_frame().with_row_index("row")
    mentions = mentions.with_columns(
        start=0, end=10, key=name_keys(written), listed=pl.col("row") < 3
    )
    state, *_, slip, other = locate(mentions)["entry"]
    assert slip == state != other == NONE


def test_storms_and_people_named_like_towns_are_no_places():
    _, places = found(
        [
            "Hurricane Florence makes landfall near Wilmington",
            "Florence is now a tropical storm over North Carolina",
            "Storm Florence has flooded homes in New Bern",
            "Governor Jackson says that roads in North Carolina are closed",
            "Mr Lincoln was rescued from his car in Wilmington",
        ]
    )
    assert set(places) == {"Wilmington", "North Carolina", "New Bern"}


@pytest.mark.parametrize(
    ("texts", "country"),
    [
        (
            ["Fuerte sismo en Oaxaca, hay daños en Juchitán", "Casas caídas en Salina Cruz"],
            "Mexico",
        ),
        (["Forte scossa di terremoto a Modena", "Ci sono crolli a Carpi e a Mirandola"], "Italy"),
        (["Incêndio em Porto Alegre deixa feridos", "Muita fumaça também em Canoas"], "Brazil"),
        (["سيول قوية في جدة صباح اليوم", "إغلاق المدارس في الطائف بسبب الأمطار"], "Saudi Arabia"),
        (["Сильное наводнение в Оренбурге", "Жителей эвакуируют в Орске"], "Russia"),
    ],
)
def test_other_languages(texts, country):
    geography, _ = found(texts)
    located = geography.mentions.filter(
        pl.Series([place.country == country for place in geography.places]).gather(
            geography.mentions["place"]
        )
    )
    assert set(located["row"]) == {0, 1}
    assert {place.country for place in geography.places} <= {country, None}


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("magalia", [2, 5]),
        ("Paradise, California", [0, 1, 2, 4, 7]),
        ("Paradise, Nevada", []),
        ("Butte County", [0, 1, 2, 4, 5, 7]),
        ("Asia", [6, 7]),
        ("Tarnwick", [5]),
        (",", []),
    ],
)
def test_posts_about_a_place_or_places_within_it(name, rows):
    assert np.flatnonzero(found(WILDFIRE)[0].about(name)).tolist() == rows


def test_a_name_that_is_mostly_a_storms_does_not_make_a_post_about_the_town():
    texts = [
        "Floods in Florence, South Carolina",
        *(f"Hurricane Florence, day {n}" for n in range(5)),
    ]
    assert np.flatnonzero(found(texts)[0].about("Florence")).tolist() == [0]
    assert found([*WILDFIRE, "chico: roads shut"])[0].about("Chico")[-1]


def test_names_of_a_sample_are_found_in_the_rest_of_a_large_input():
    texts = [f"🔥 é {text} ({n})" for n in range(30) for text in WILDFIRE]
    texts += ["Ash is falling in Gridley now", "Chicory! @Chico https://t.co/Chico"]
    texts = pl.Series(texts)
    whole, sampled = (find_mentions(texts, bundled_tagger(), most) for most in (1000, 200))
    spans = [set(m.select("row", "start", "end").rows()) for m in (whole, sampled)]
    assert len(spans[0] & spans[1]) > 0.95 * len(spans[0] | spans[1])
    assert sampled.filter(pl.col("row") >= len(texts) - 2)["written"].to_list() == ["Gridley"]


PIECES = st.sampled_from([*WILDFIRE[:2], "in Chico", "#في_جدة", "U.S.", "e\u0301", "😀", "\n", "@"])


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.lists(PIECES | st.text(max_size=6), max_size=5).map(" ".join), max_size=4))
def test_spans_hold_their_names_whatever_the_text(texts):
    geography, _ = found(texts)
    ends = {}
    for row, start, end, place in geography.mentions.rows():
        assert ends.get(row, 0) <= start < end <= len(texts[row])
        ends[row] = end
        keys = name_keys(pl.Series([texts[row][start:end], *geography.places[place].spellings]))
        assert keys[0] in keys[1:]


def test_words_keep_their_positions():
    text = "RT @a_b: 😀 5km off St. John's, U.S. #PrayForHouston ² http://x.y/z 東京 في_جدة"
    words = split(pl.Series([text]), pl.Series(["en"]))
    expected = "RT @a_b 5 km off St John s U.S. Pray For Houston ² http://x.y/z 東 京 في جدة"
    assert [text[a:b] for a, b in words.select("start", "end").rows()] == expected.split()


def test_distances_agree_with_known_ones():
    assert distance_km(0, 0, 90, 0) == pytest.approx(10_008, abs=5)
    assert distance_km(0, 179.5, 0, -179.5) == pytest.approx(111.2, abs=0.1)


def test_every_entry_lies_in_a_continent():
    world = gazetteer()
    lineages = world.lineages(np.arange(len(world.kinds)))
    tops = lineages[np.arange(len(lineages)), (lineages != NONE).sum(1) - 1]
    assert set(world.names.gather(np.unique(tops))) == {
        "Africa",
        "Americas",
        "Asia",
        "Europe",
        "Oceania",
    }


def test_the_data_is_small_and_credited():
    assert sum(file.stat().st_size for file in DATA.iterdir()) < 10_000_000
    assert all(pl.read_parquet_metadata(file)["credit"] for file in DATA.glob("*.parquet"))


def test_a_storm_is_no_place_though_posts_use_its_name_as_one():
    texts = [f"Hurricane Ravenna nears Georgia, advisory {n}" for n in range(4)]
    texts += [f"{n} homes lost in Ravenna, says the governor of Georgia" for n in range(20)]
    names = {place.name for place in find_places(pl.Series(texts)).places}
    assert names == {"Georgia"}
    assert "Ravenna" in {place.name for place in find_places(pl.Series(texts[4:])).places}


def test_an_agency_is_no_town():
    posts = [f"Floods in Manila, PAGASA says the rain will last {n} days" for n in range(2, 8)]
    found = pl.DataFrame(
        {"row": range(6), "start": 18, "end": 24, "written": "PAGASA"},
    ).with_columns(entry=gazetteer().look_up(pl.Series(["pagasa"]))["entry"][0])
    assert without_acronyms(found, pl.Series(posts)).is_empty()
    dateline = pl.Series([post.replace("PAGASA says", "PAGASA (AP) -") for post in posts])
    assert len(without_acronyms(found, dateline)) == 6
