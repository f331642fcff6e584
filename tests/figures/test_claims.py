"""Single invented posts, and the counts that a reader would take from them."""

import random

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from microsumm.figures import condense, find_claims, key_figures

# A count is "label value", with "?" if it is a guess and "!" if it is denied. Parts of a
# count, and counts of other occasions, are left out.
CASES = {
    # Ways to report a count
    "At least 14 dead after the blast": "dead 14",
    "DEATH TOLL RISES TO 1,127": "dead 1127",
    "Death toll from the Harbury flood has climbed to 31, officials say": "dead 31",
    "Death toll up to 80 as rescue goes on": "dead 80",
    "Flood toll rises from 12 to 14": "dead 14",
    "Officials raise the death toll from 12 to 14": "dead 14",
    "Death toll revised down to 9 from 14": "dead 9",
    "Death toll: 14": "dead 14",
    "The death toll now stands at twenty-five": "dead 25",
    "Two more bodies found, bringing the death toll to 19": "dead 19",
    "Rescuers recovered six more bodies overnight, bringing the total to 17": "dead 17",
    "Two more people have died in hospital, taking the total to 9": "dead 9",
    "Hallan tres muertos más, lo que eleva el total a 12": "dead 12",
    "Two died. New gifts bring the total to 900": "dead 2",
    "地震 3人死亡 20人けが": "dead 3, injured 20",
    "Yangın %60 oranında kontrol altında": "contained 60",
    "A dozen people were killed in the fire": "dead 12",
    "Two dozen injured in crash": "injured 24",
    "Quake kills four, injures more than 60": "dead 4, injured 60",
    "Crash killed 4, injured 100": "dead 4, injured 100",
    "4 killed, 100 injured, 3 missing": "dead 4, injured 100, missing 3",
    "Dead: 14, injured: 200": "dead 14, injured 200",
    "Three die in floods": "dead 3",
    "Storm claims 9 lives": "dead 9",
    "Flood leaves 7 dead and 40 others injured": "dead 7, injured 40",
    "The number of missing has risen to 45": "missing 45",
    "60 people still unaccounted for": "missing 60",
    "Floods force 75,000 from their homes": "evacuated 75000",
    "Fire has destroyed 346 homes": "homes destroyed 346",
    "1.5 million customers without power": "without power 1500000",
    "12 miners killed in gas explosion": "dead 12",
    "5-15 dead in explosion": "dead 5",
    "Police say all missing people have been accounted for": "missing 0",
    "14 confirmed dead &amp; 200+ injured #WestTX": "dead 14, injured 200",
    "Fire crews have rescued 46 people": "rescued 46",
    "14 people have now been confirmed dead": "dead 14",
    "Officials put the death toll at 14": "dead 14",
    "Hospital says the blast has left 14 people dead": "dead 14",
    "The death toll has risen to 14, with 200 others injured": "dead 14, injured 200",
    "Death toll on March 12 is 41": "dead 41",
    "Death toll as of 6 pm: 41": "dead 41",
    "Deaths rise to 41 in Harbury": "dead 41",
    "5,000 residents told to evacuate": "evacuated 5000",
    "14 dead in Harbury, how could this happen?": "dead 14",
    "Police fear the toll will rise after 14 killed": "dead 14",
    "Quake kills 272 along the coast": "dead 272",
    "Quake rocks the coast, killing at least 41 #Harbury #quake": "dead 41",
    "Flood fatalities hit 23": "dead 23",
    "Toll in factory collapse above 650": "dead 650",
    "Death toll has risen by 3 to 366": "dead 366",
    "Death toll crosses the 2,000 mark": "dead 2000",
    "Death toll rises: 200 injured": "injured 200",
    "Killed - 12, Injured - 40": "dead 12, injured 40",
    "13 storm-related deaths": "dead 13",
    "Seven flood deaths in Harbury": "dead 7",
    "20 people died. Another 30 are listed as missing": "dead 20, missing 30",
    "3.5 million Texans without power": "without power 3500000",
    "1800 dead, many more injured": "dead 1800",
    # One death at a time
    "A fourth victim has died in hospital": "dead 4",
    "Second flood death confirmed": "dead 2",
    "10th body recovered from the rubble": "dead 10",
    "Storm claims its third victim": "dead 3",
    "Hallan el cuarto cadáver tras el derrumbe": "dead 4",
    "Second body found, taking the toll to six": "dead 6",
    "A third person, a man in his 70s, died overnight": "dead 3",
    "Fourth victim named": "",
    "The first dead fish washed up after the flood": "",
    "Second shooter dead, police say": "",
    "Woman and her two children killed in fire": "",
    "First responders killed in the blast": "",
    "Flood survivors thank the army for a second life": "",
    "A woman has died in the floods": "dead 1",
    "Storm kills teenager": "dead 1",
    "One firefighter killed, three injured": "dead 1, injured 3",
    "مصرع طفل وإصابة 5 آخرين في السيول": "dead 1, injured 5",
    "حالتين وفاة جراء السيول": "dead 2",
    "وفاة 16 مواطن وإصابة 21 آخرين": "dead 16, injured 21",
    "A man and a woman died in the fire": "",
    "Man killed his neighbour in the storm": "",
    "Man dies at his desk": "",
    # The end of a search
    "Last missing person found alive after the flood": "missing 0",
    "Body of missing hiker recovered after avalanche": "missing 0",
    "Judge says everyone on the missing list has been accounted for, police add": "missing 0",
    "Officials: nobody else is missing": "missing 0",
    "Police say she is not missing": "",
    "No further deaths, officials say": "",
    "12 miners trapped after the collapse": "stranded 12",
    "The search is over and everyone has now been accounted for": "missing 0",
    "One of the missing has been found, police say": "",
    "Two missing hikers found safe": "",
    "Bodies of two missing workers were in the creek": "",
    # Digit groupings
    "1.127 muertos por el terremoto": "dead 1127",
    "1\u202f127 morts après le séisme": "dead 1127",
    "1'127 Tote nach Erdbeben": "dead 1127",
    "1,10,000 people evacuated": "evacuated 110000",
    "1.1 lakh people evacuated": "evacuated 110000",
    "10k displaced by floods": "displaced 10000",
    "１４ dead in fire": "dead 14",
    "Death toll rises to 2,013": "dead 2013",
    "two hundred and five people killed": "dead 205",
    # Other languages
    "Sube a 52 el número de muertos por el sismo": "dead 52",
    "Terremoto deja 1,2 millones de afectados": "affected 1200000",
    "Incêndio mata 232 pessoas e deixa 131 feridos": "dead 232, injured 131",
    "Terremoto, salgono a 17 le vittime": "dead 17",
    "Le bilan s'alourdit à 47 morts": "dead 47",
    "Zahl der Toten steigt auf 21": "dead 21",
    "Hochwasser: mindestens zwölf Menschen gestorben": "dead 12",
    "340 personnes évacuées": "evacuated 340",
    "2 millones de afectados": "affected 2000000",
    "مصرع شخصين وإصابة ١٥ آخرين": "dead 2, injured 15",
    "٧وفيات و ١١إصابة وإخلاء ١٦شخصاً": "dead 7, injured 11, evacuated 16",
    "Yaralı sayısı 41 oldu": "injured 41",
    "Selde 41 kişi öldü": "dead 41",
    "Umakyat na sa 456 ang bilang ng patay; mahigit 500 ang nawawala": "dead 456, missing 500",
    "Banjir tewaskan dua belas orang": "dead 12",
    "Число погибших выросло до 1 127": "dead 1127",
    "हादसे में १२ लोगों की मौत, 30 घायल": "dead 12, injured 30",
    "事故造成3死5伤": "dead 3, injured 5",
    "死者12人負傷者30人": "dead 12, injured 30",
    "Maltempo, 16 morti in #Sardegna": "dead 16",
    "Nove i morti per l'alluvione": "dead 9",
    "El sismo deja hasta el momento 3 muertos": "dead 3",
    # Compound numbers
    "one and a half million people evacuated": "evacuated 1500000",
    "a quarter of a million people evacuated": "evacuated 250000",
    "2 lakh 30 thousand evacuated": "evacuated 230000",
    "2 mil 500 evacuados": "evacuated 2500",
    "un millón y medio de afectados": "affected 1500000",
    "millón y medio de afectados": "affected 1500000",
    "साढ़े तीन लाख लोग प्रभावित": "affected 350000",
    "several thousand evacuated": "",
    "two three dead": "",
    # Measures
    "Magnitude 7.6 quake kills dozens": "magnitude 7.6",
    "M6.1 near the coast": "magnitude 6.1",
    "Magnitude 5.4 aftershock": "",
    "Cat 4 storm with winds of 140 mph, gusts of 170 mph, moving at 12 mph": "category 4, wind 140",
    "The 52,000-acre fire is 15% contained": "burned 52000, contained 15",
    "The fire is fully contained": "contained 100",
    "2,300 people are in shelters": "sheltered 2300",
    "Survey rates the tornado EF-4": "category 4",
    "Storm downgraded from Category 4 to Category 3": "category 3",
    "Two dead following massive 7.5M #quake": "dead 2, magnitude 7.5",
    "Damage from 7.5 magnitude earthquake": "magnitude 7.5",
    # Guesses and denials
    "Up to 70 feared dead": "dead 70?",
    "Death toll may cross 1,000": "dead 1000?",
    "Hearing 20 dead in the flood, unconfirmed": "dead 20?",
    "Police deny reports that 200 people died": "dead 200!",
    "Reports of 200 dead are false and 3 people are confirmed dead": "dead 200!, dead 3",
    "Not true: only 3 dead in the flood": "dead 3",
    "200 dead in the flood. This is false.": "dead 200!",
    "3 dead in the flood, false rumours are everywhere": "dead 3",
    "There are not 200 dead": "dead 200!",
    "Police confirm 14 dead after driver went the wrong way": "dead 14",
    "Es falso que haya 200 muertos": "dead 200!",
    "Officials now say 12 died, not 60": "dead 12, dead 60!",
    "Initial reports said 60 dead but the confirmed toll is 12": "dead 60?, dead 12",
    "There is no evidence that 300 people died": "dead 300!",
    # Parts and steps
    "3 missing hikers found dead": "",
    "26 dead, including 20 children": "dead 26",
    "26 people, including 20 children, were killed": "dead 26",
    "14 seriously injured in the crash": "",
    "I have 4 dead in my house": "",
    "22 deaths in the last 24 hours": "",
    "3 of the 14 dead were firefighters": "dead 14",
    "14 dead, 5 of them firefighters": "dead 14",
    "5 more dead in the flood": "",
    "90 dead or missing after the flood": "",
    "100 killed and injured in the blast": "",
    "200 people still waiting to be rescued": "",
    "Death toll rises by 3": "",
    "Death toll rises as floods hit 3 states": "",
    "91 people, 20 of them children, were killed": "dead 91",
    "18 children and 8 adults killed": "",
    "Five firefighters and one police officer dead in the blast": "",
    "Six of the 40 injured are critical": "injured 40",
    "Nine injured remain in hospital": "",
    "157 of 671 pilgrims rescued": "",
    "Two Canadians killed in the quake": "",
    "تسجيل 483 وفاة جديدة": "",
    # Numbers of other things
    "Two gunmen dead": "",
    "200 businesses destroyed": "",
    "Quake killed 1 in 10 villagers": "",
    "The hall can host 5,000 evacuees": "",
    "Flood damage toll hits $5 million": "",
    "Bridge toll rises to 5 dollars": "",
    "Storm toll reaches 2 billion": "",
    "Man, 62, killed in fire": "dead 1",
    "Woman aged 62 killed in fire": "",
    "62-year-old killed in fire": "",
    "A 14 year old died in the flood": "",
    "Flood kills 300 cattle": "",
    "Flight 370 missing": "",
    "Terminal 3 evacuated": "",
    "Pavilion 4 evacuated after threat": "",
    "Floods kill 10-12 thousand": "",
    "COVID-19 deaths are rising": "",
    "Call 555-0142 missing persons line": "",
    "At 10:30 dead silence": "",
    "40% affected by the flood": "",
    "Hundreds dead, thousands missing": "",
    "No one died in the fire": "",
    "My family is all accounted for": "",
    "Death toll rises to 1…": "",
    "Singer is dead at 62": "",
    # Other occasions
    "Remember when the tsunami killed 230,000 people": "",
    "In 1900 a hurricane killed 8,000 people": "",
    "The 2011 flood killed 35 people": "",
    "35 people died in the floods two years ago": "",
    "Floods kill 90 people every year": "",
    "If 50 people died we would know": "",
    "Were 50 people killed?": "",
    "Drill scenario: 30 dead, 100 injured": "",
    "Two people died of cholera as 14 new cases were reported, bringing the total to 312": "dead 2",
    "Three died and donations poured in, bringing the total to 900": "dead 3",
    "Cyclone lands with winds of up to 180 km/h": "wind 180",
    "Winds could reach up to 180 km/h": "wind 180?",
    "Typhoon has winds of 45 m/s": "wind 45",
    "Wildfire has charred 47 square miles": "burned 47",
    "It feels like a Category 4 out there": "",
}


@pytest.fixture(scope="module")
def claims(table):
    """Linked numbers are only claims among other posts."""
    return find_claims(table(CASES)).filter(linked=False)


@pytest.mark.parametrize("text", CASES)
def test_counts_in_a_post(claims, text):
    marks = {"stated": "", "guessed": "?", "denied": "!"}
    whole = claims.filter(pl.col("stance").is_in(list(marks)), text=text)
    rows = whole.select("label", "value", "stance").iter_rows()
    found = [f"{label} {value:.10g}{marks[stance]}" for label, value, stance in rows]
    assert ", ".join(found) == CASES[text]


@pytest.mark.parametrize(
    ("text", "places"),
    [
        (
            "Storm kills 417 in Varland, 259 in Pellam and 56 in Ostrey",
            ["Varland", "Pellam", "Ostrey"],
        ),
        ("Toll rises to 29: 15 in Varland and 14 in Pellam", [None, "Varland", "Pellam"]),
        ("66 dead (41 Varland, 25 Pellam)", [None, "Varland", "Pellam"]),
        ("Death toll is 117: Varland 79, Pellam 38", [None, "Varland", "Pellam"]),
        ("Quake kills 8; 300 in Pellam sleep outside", [None]),
        ("Four dead in New York", ["New York"]),
    ],
)
def test_each_count_has_its_own_place(table, text, places):
    assert find_claims(table([text])).filter(linked=False)["place"].to_list() == places


def test_a_list_is_told_as_its_first_count_is(table):
    found = find_claims(table(["Up to 40 feared dead in Varland and 12 in Pellam"]))
    assert found.select("value", "stance").rows() == [(40, "guessed"), (12, "guessed")]


def test_one_death_may_be_a_part_and_a_further_one_is_a_rise(table):
    found = find_claims(table(["Man dies in flood", "Third flood death", "Third tourist dies"]))
    assert found.select("partial", "rising").rows() == [(True, False), (False, True), (True, False)]


def test_claims_of_the_parts_are_the_claims_of_the_whole(table):
    """Half-posts put numbers at the very edges, where a neighbour's words could leak in."""
    rng = random.Random(0)
    words = [text.split() for text in CASES]
    texts = [
        " ".join(rng.choice(words)[rng.randrange(3) :][: rng.randint(1, 8)]) for _ in range(600)
    ]
    posts = table(texts)
    whole = find_claims(posts)
    assert len(whole) > 100
    assert_frame_equal(pl.concat(map(find_claims, posts.iter_slices(61))), whole)


@pytest.mark.parametrize("texts", [[], [""], ["no figures here"], ["dead"], ["\x00 dead 🙏 死者"]])
def test_no_claims_have_the_same_columns(table, claims, texts):
    assert_frame_equal(find_claims(table(texts)), claims.clear())


def test_long_posts_and_long_numbers(table):
    texts = ["word " * 20_000 + "14 dead in fire", "9" * 5000 + " dead", "one " * 5000 + "dead"]
    assert find_claims(table(texts))["value"].to_list() == [14]


def test_any_mixture_of_words_settles_alike_in_parts(table):
    """Scraps of posts in every language, as small inputs."""
    rng = random.Random(0)
    words = [word for text in CASES for word in text.split()] + ["in Harbury", "in Nepal", "\n"]
    for _ in range(25):
        texts = [" ".join(rng.choices(words, k=rng.randint(0, 9))) for _ in range(12)]
        posts = table([*texts, *rng.choices(list(CASES), k=3) * 3], timed=rng.random() < 0.5)
        parts = pl.concat(condense(find_claims(part)) for part in posts.iter_slices(8))
        assert key_figures(parts, posts["text"]) == key_figures(find_claims(posts), posts["text"])
