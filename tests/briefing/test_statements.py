"""Cutting never changes what a post says."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from microsumm.briefing.statements import statements_of
from microsumm.corpus import Corpus


def cut(text, language="en", places=None):
    corpus = Corpus.from_texts([text, "The flood in Harbury has closed the road to Eastfield"])
    corpus = Corpus(
        corpus.posts.with_columns(
            language=corpus.texts.replace_strict({text: language}, default="en")
        )
    )
    found = statements_of(corpus, places or {}, reports_only=True).posts
    return found.filter(post=0)["text"].to_list()


def test_an_order_that_is_lifted_keeps_what_remains_of_it():
    post = "Evacuation order lifted for Alby. Quay Road remains under an evacuation order"
    assert post in cut(post)
    assert "Evacuation order lifted for Alby" not in cut(post)


@pytest.mark.parametrize(
    "post",
    [
        "Alby dam: BREAKING APART, residents told to leave",
        "Police say there is no UPDATE - crews are still searching Alby",
        "The Alby flood has killed 4 and injured many MORE",
        "Alby residents must evacuate again as the hillside is moving",
    ],
)
def test_a_word_that_may_be_a_label_or_a_loose_end_stays_where_it_tells_something(post):
    assert post.lower() in map(str.lower, cut(post))


@pytest.mark.parametrize(
    ("post", "lines"),
    [
        ("Tap water in Alby is safe to use (1/2)", []),
        ("for flushing toilets in Alby only. (2/2)", []),
        ("1/3 The Alby bridge is closed.", ["The Alby bridge is closed"]),
        ("1/2 of Alby is under water", ["1/2 of Alby is under water"]),
    ],
)
def test_half_a_sentence_of_a_thread_is_no_line(post, lines):
    assert cut(post) == lines


def test_a_second_quotation_keeps_its_marks():
    post = '"The Alby mill knew about the dust," a former worker alleges. "They ignored it."'
    assert all(line.count('"') == 4 for line in cut(post) if "ignored" in line) and cut(post)


def test_a_word_of_another_language_is_no_english_curse():
    post = "Se necesitan frazadas y agua para los damnificados de Alby"
    assert cut(post, "es") == [post]


@pytest.mark.parametrize(
    ("post", "line"),
    [
        ("+++ BREAKING +++ Quay bridge in Alby is closed", "Quay bridge in Alby is closed"),
        (
            "RT @news: BREAKING: Dam fails near Alby http://t.co/x1 #flood #alby",
            "Dam fails near Alby",
        ),
        ("UPDATE - Ferry to Alby suspended 🚨🚨 via @news", "Ferry to Alby suspended"),
        ("ALBY, N.Y. (AP) — Ferry to Alby suspended", "Ferry to Alby suspended"),
        ("(Reuters) - Ferry to Alby suspended", "Ferry to Alby suspended"),
        ("Retweeted Coast News (@coast): Ferry to Alby suspended", "Ferry to Alby suspended"),
        ("Pls RT Ferry to Alby suspended", "Ferry to Alby suspended"),
        ("Storm: BREAKING Ferry to Alby suspended", "Storm: Ferry to Alby suspended"),
        ("Roads UPDATE: Quay bridge in Alby is closed", "Roads: Quay bridge in Alby is closed"),
        ("Ferry to Alby suspended - Coastline - Coastline", "Ferry to Alby suspended"),
        ("Ferry to Alby suspended; for more: http://t.co/x1", "Ferry to Alby suspended"),
        (
            "Farms and ranches escape the worst of the flood: HARBURY - The water has fall...",
            "Farms and ranches escape the worst of the flood",
        ),
        (
            "Flood toll rises to twelve in the north: NDRRMC - The water has fall...",
            "Flood toll rises to twelve in the north: NDRRMC",
        ),
        (
            "For a claim, call 555-0142 or visit http://t.co/x1",
            "For a claim, call 555-0142 or visit http://t.co/x1",
        ),
        ("UPDATE 8-Ferry to Alby suspended", "Ferry to Alby suspended"),
        ("[VIDEO] River bursts its banks at Alby", "River bursts its banks at Alby"),
        ("#flood #wx Power is out across Alby #pray", "Power is out across Alby"),
        (
            "Two dead after landslide in #PortAlby #landslide #news",
            "Two dead after landslide in Port Alby",
        ),
        ("#Alby is cut off by the flood", "Alby is cut off by the flood"),
        ("Flash flood hits #Alby #weather", "Flash flood hits Alby"),
        (".@AlbyPolice says the bridge is not safe", "AlbyPolice says the bridge is not safe"),
        (
            "The bridge is not safe, according to @AlbyPolice",
            "The bridge is not safe, according to AlbyPolice",
        ),
        ("@AlbyPolice: Quay bridge is closed", "AlbyPolice: Quay bridge is closed"),
        ("Police: no one is missing in Alby", "Police: no one is missing in Alby"),
        (
            "Dozens feared dead in the Alby flood - mayor",
            "Dozens feared dead in the Alby flood - mayor",
        ),
        ("Unconfirmed: 20 dead in the Alby flood", "Unconfirmed: 20 dead in the Alby flood"),
        ("Gov. Reed closes Hwy. 9 at Sta. Ana", "Gov. Reed closes Hwy. 9 at Sta. Ana"),
        ("Roads &amp; bridges shut in Alby", "Roads & bridges shut in Alby"),
        (
            "Flood closes all schools in Alby: The council said on Mon... http://t.co/x",
            "Flood closes all schools in Alby",
        ),
        (
            "Roads closed in Alby:\nQuay Road\nMill Lane",
            "Roads closed in Alby: Quay Road, Mill Lane",
        ),
        (
            "Register for flood aid at https://example.org/aid.",
            "Register for flood aid at https://example.org/aid",
        ),
        (
            "Firm will donate $1m to flood victims https://example.org/a",
            "Firm will donate $1m to flood victims",
        ),
        (
            "Isn't it awful? Call the helpline on 555-0142",
            "Call the helpline on 555-0142",
        ),
        (
            "RT @AlbyAid: We need blankets at the Corn Hall",
            "AlbyAid: We need blankets at the Corn Hall",
        ),
        ("Quay bridge in Alby is closed please RT", "Quay bridge in Alby is closed"),
        (
            "Earthquake damage in upper Alby: 50 dead and houses destroyed, no aid yet",
            "Earthquake damage in upper Alby: 50 dead and houses destroyed, no aid yet",
        ),
        ("NEWS || Dam fails near Alby", "Dam fails near Alby"),
        ("City 8pm Update: Dam fails near Alby", "Dam fails near Alby"),
        ("@BBCBreaking: Dam fails near Alby", "Dam fails near Alby"),
        ("Sky News - Dam fails near Alby | Alby Herald https://x.org/a", "Dam fails near Alby"),
        ("Dam fails near Alby: mayor - Yahoo! News https://x.org/a", "Dam fails near Alby: mayor"),
        ("Praise report. Quay bridge in Alby has reopened", "Quay bridge in Alby has reopened"),
        ("'Like a war zone': Flood wrecks 30 homes in Alby", "Flood wrecks 30 homes in Alby"),
        ("RT @a: Quay bridge in Alby is closed http:/…", "Quay bridge in Alby is closed"),
        ("RT @a: Quay bridge in Alby is closed #flood #wea…", "Quay bridge in Alby is closed"),
        ("Alby flood helpline 555-0142 RT @sam @kim", "Alby flood helpline 555-0142"),
        ("Prayers for Alby. Helpline numbers: 555-0142. Pls RT", "Helpline numbers: 555-0142"),
        ("DO NOT CROSS THE ROAD TO EASTFIELD", "Do not cross the road to Eastfield"),
        ("EVACUATE ZONES A AND B, US NAVY WARNS", "Evacuate zones A and B, US navy warns"),
        ("Dam fails near Alby (Alby Herald)", "Dam fails near Alby"),
        ("So sad RT @news: Dam fails near Alby", "Dam fails near Alby"),
    ],
)
def test_a_line_is_clean_and_keeps_its_hedge_speaker_and_link(post, line):
    assert cut(post) == [line]


@pytest.mark.parametrize(
    "post",
    [
        "Is the dam at Alby failing?",
        "Praying for everyone in Alby tonight",
        "The Alby flood is a disgrace",
        "Swimming to work in Alby lol",
        "I think my street in Alby is flooding",
        "He is now in custody, police say",
        "It has reopened to all traffic",
        "They have been found safe in Alby",
        "This is the main street of Alby",
        "Photos of the flood in Alby http://t.co/x",
        "Why the dam at Alby failed http://t.co/x",
        "Alby dam has collapsed #fakenews",
        "Alby dam has collapsed #exercise",
        "Both were pulled alive from the rubble in Alby",
        "RT @council: The water in Alby is safe to drink unl…",
        "RT @council: The water in Alby is safe for washing, not for htt",
        "Flood victims in Alby can get help at",
        "@sam bridge is closed in Alby",
        "FALSE RT @news: Dam has failed near Alby",
        "No it hasn't RT @news: Dam has failed near Alby",
        "Really? RT @news: Dam has failed near Alby",
        "Dam has failed near Alby #fake",
        "Dam has failed near Alby #unconfirmed",
        "Dam has failed near Alby. Can anyone confirm?",
        "Dam has failed near Alby. This is only a drill",
        "Tap water in Alby is safe. Yet!",
        "Tap water in Alby is safe 🙄",
        "Tap water in Alby is safe. Yeah right",
        "Evacuation order for east Alby #lifted",
        "The toll in Alby is 40. *14",
        "The toll in Alby is 40. Sorry, 14",
        "RT @council: For sandbags in Alby visit http…",
        "RT @TheOnion: Dam has failed near Alby",
        "On this day in 1953 the dam failed near Alby",
    ],
)
def test_these_get_no_line(post):
    assert cut(post) == []


@pytest.mark.parametrize(
    ("post", "needed"),
    [
        ("Dam has failed near Alby. Not true.", "Not true"),
        (
            "Dam has failed near Alby. The council calls that report false and asks for calm",
            "false",
        ),
        ("20 people are dead in Alby. Unconfirmed so far", "Unconfirmed"),
        ("20 people are dead in Alby. Police say", "Police say"),
        ("Tap water is safe in Alby. But not north of the river", "not north"),
        ("Tap water is safe in Alby; except on Quay Road and the streets around it", "except"),
        ("Mayor Reed says the levee is holding. The flood will miss Alby", "says"),
        ("Witness: the wall is gone. The flood has reached Alby", "Witness"),
        ("“The levee is gone. The flood has reached Alby,” a resident wrote", "resident"),
        ("Quay bridge in Alby is closed. Northbound only", "Northbound"),
        ("Quay bridge in Alby is open. For pedestrians", "pedestrians"),
        ("East Alby will flood by dawn. Assuming the levee fails", "Assuming"),
        ("Evacuate Alby Beach now. This applies to homes east of the esplanade", "homes east"),
        ("The hospital in Alby has fallen down. At least that is what a driver told me", "driver"),
        ("The bridge at Alby is out. Big mess. That was in the March storm", "March"),
        ("Alby is under water. The pictures are from 2017.", "2017"),
        ("The shelter at Alby Church is full. Go to the fairground instead", "fairground"),
        ("A shelter is open at Alby College. No pets. Ring 555-0142 before you come", "555-0142"),
        ("Here is the worst that the modellers ran. All of Alby floods", "modellers"),
        ("A signal failed at Alby; the Eastfield train ran on, investigators believe", "believe"),
        ("Alby School shelter is full. Go to Eastfield Leisure Centre instead", "full"),
        ("Tomorrow. All schools in Alby are closed", "Tomorrow"),
        ("For a boat in Alby, call the coast guard. 555-0142", "555-0142"),
        ("Tsunami watch is in effect for Alby - Pacific Tsunami Warning Center", "Center"),
        ("A freight train derailed near Alby station, killing 3, police say", "police"),
        ("After the old dam failed near Alby, 20 dead and dozens hurt", "20 dead"),
        ("Castle Bridge is closed. Use the ring road at Alby", "Castle Bridge"),
        ("Explosion at a plant in Lagos. Three people are dead", "Lagos"),
        ("If the levee at Alby fails tonight: all of Quay Road is under water by dawn", "by dawn"),
        (
            "Things that did not happen today: the dam at Alby failed and flooded the town",
            "did not",
        ),
        (
            "The claim that the Alby dam has failed - a post that is going round - has no basis",
            "no basis",
        ),
    ],
)
def test_no_part_is_cut_from_what_it_depends_on(post, needed):
    assert all(needed in line for line in cut(post))


@pytest.mark.parametrize(
    "post",
    [
        "Twelve are dead in the Alby flood, officials said",
        "Power in Alby is back on",
        "The motorway is closed both ways at Alby",
        "Please follow the officers on Quay Road",
        "There is no tsunami danger from this earthquake",
        "The story about two girls in a tree is not true",
        "Two men were found in a submerged ute",
        "Two crew members remain unaccounted for",
        "It is not safe to heat your home with a grill",
        "Ambulance service: we have taken 14 patients to hospital",
        "Need a tarp? Call 555-0142",
        "Need drinking water? Tankers are at Alby Park until 8 pm",
        "Live west of Quay Road? Do not drink the tap water",
        "Is the tap water safe in Alby? Not yet. Boil it until further notice",
        "Evacuation ordered for Alby. This does not apply to Eastfield",
        "Check whether your address is in the zone https://example.org/zone",
        "Donations can be made at https://example.org/give",
        "Drop-off points in Alby: DLSZ, UP, UST, LSGH and the town hall",
        "US sends two ships to Alby",
        "Fake news: Dam has failed near Alby",
        "Mail deliveries are suspended in Alby - Canada Post",
        "Apply for flood aid at https://example.org/aid?a=1 or call 555-0142",
    ],
)
def test_these_are_lines_as_they_stand(post):
    assert cut(post) == [post]


@pytest.mark.parametrize(
    "rest",
    [
        "Stay safe everyone!",
        "This is crazy.",
        "Praying for them all.",
        "Kwtx",
        "More to come",
        "Source: @AlbyNews",
    ],
)
def test_an_idle_sentence_is_left_out(rest):
    assert cut(f"Quay bridge in Alby is closed. {rest}") == ["Quay bridge in Alby is closed"]


def test_a_lasting_fact_is_also_offered_without_its_toll():
    post = "A freight train derailed near Alby station, killing 3"
    assert cut(post) == [post, "A freight train derailed near Alby station"]


@pytest.mark.parametrize(
    ("post", "line", "odd"),
    [
        ("State pledges $1m for #abflood recovery", "State pledges $1m for AB flood recovery", 0),
        ("Town hall is shut by #FloodAB damage", "Town hall is shut by flood damage", 0),
        ("Army reaches #highriver by boat", "Army reaches High River by boat", 0),
        ("Cots are sent by @RedCrossAB today", "Cots are sent by Red Cross AB today", 0),
        ("Cots are sent by @xq77 today", "Cots are sent by xq77 today", 1),
        ("Bow bridge is shut #abflood The road is too", "Bow bridge is shut. The road is too", 0),
    ],
)
def test_a_tag_is_read_as_the_other_posts_write(post, line, odd):
    others = [f"the flood in High River has the Red Cross on day {n} #abflood" for n in range(4)]
    found = statements_of(Corpus.from_texts([post, *others]), {}, reports_only=True).posts
    assert found.filter(post=0)["text", "odd_tags"].row(0) == (line, odd)


def test_a_place_that_is_only_in_a_tag_stays():
    assert cut("Evacuation order lifted #Alby", places={"alby": "Alby"}) == [
        "Evacuation order lifted (Alby)"
    ]


@pytest.mark.parametrize(
    ("language", "post", "lines"),
    [
        (
            "es",
            "RT @diario: ÚLTIMA HORA: No hay heridos en #Nicoya #sismo",
            ["No hay heridos en Nicoya"],
        ),
        (
            "es",
            "Hay 20 muertos en Nicoya. Es un rumor sin confirmar",
            ["Hay 20 muertos en Nicoya. Es un rumor sin confirmar"],
        ),
        # English words that mean something else there.
        ("de", "Die Fähren bleiben im Hafen", ["Die Fähren bleiben im Hafen"]),
        ("it", "Salgono a 12 i feriti", ["Salgono a 12 i feriti"]),
        ("fr", "Six blessés selon les pompiers", ["Six blessés selon les pompiers"]),
        ("es", "¿Se cayó el puente de Nicoya?", []),
        ("es", "Ella fue rescatada en Nicoya", []),
        (
            "ar",
            "عاجل | إغلاق الطريق السريع في #حفر_الباطن #أمطار",
            ["إغلاق الطريق السريع في حفر الباطن"],
        ),
        (
            "ar",
            "#الدفاع_المدني : لا توجد إصابات حتى الآن",
            ["الدفاع المدني: لا توجد إصابات حتى الآن"],
        ),
        ("ar", "اللهم احفظ أهل المدينة من السيول", []),
        # Without word lists, a post is whole or absent.
        ("tr", "Köprü çöktü. Bu haber doğru değil", ["Köprü çöktü. Bu haber doğru değil"]),
        ("tr", "Köprü trafiğe kapatıldı. Valilik açıklamasına göre bu…", []),
        (
            "ja",
            "橋は通行止めです。避難所は開いていません。",
            ["橋は通行止めです。避難所は開いていません"],
        ),
    ],
)
def test_other_languages(language, post, lines):
    assert cut(post, language) == lines


PIECES = [
    *"the dam has failed in Alby not 20 dead police say unconfirmed RT BREAKING: via".split(),
    *'@a @b: #Alby #_ # @ http://t.co/x . ... … ? ! : - ; " “ ”'.split(),
    *"( ) | 🚨 \u202e \x00 في 橋。".split(),
    "\n",
]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=14), min_size=10, max_size=30)
)
def test_any_post_gives_lines_of_its_own_words_with_its_doubt(posts):
    corpus = Corpus.from_texts([" ".join(pieces) for pieces in posts], keep_copies=True)
    for row, line in statements_of(corpus, {}, reports_only=True).posts["post", "text"].rows():
        post = corpus.texts[row]
        assert set(re.findall(r"\w+", line.lower())) <= set(re.findall(r"\w+", post.lower()))
        assert ("unconfirmed" in line.lower()) == ("unconfirmed" in post)
        assert not re.search(r"[@#]\w\w|[?…\x00\u202e]", line)


@pytest.mark.parametrize(
    ("post", "scrap"),
    [
        (
            "Emergency numbers for the flood: Alby: 0532771546 Brill: 0592002000 call if you...",
            "Brill",
        ),
        (
            "In Alby, churches and other relief groups - along with the army - hand out food",
            "groups",
        ),
        ("Rescuers are at work in Alby after 6.2 #AlbyQuake", "6.2"),
        ("The council declares an emergency to aid #Eastfield", "aid"),
        ("Police in Alby arrested t", " t"),
    ],
)
def test_no_line_ends_in_the_middle(post, scrap):
    assert not [line for line in cut(post) if line.endswith(scrap)]


def test_a_language_whose_stop_words_have_a_full_stop():
    assert cut("پل بسته شده است و جاده زیر آب رفته", "fa")


def test_a_number_is_not_cut_from_the_need_that_it_is_for():
    post = "Blood of group A is needed. Alby General Hospital in Eastfield. Call 01632 960123"
    assert not [text for text in cut(post) if "960123" in text and "needed" not in text]
    assert any("960123" in text for text in cut(post.removeprefix("Blood of group A is needed. ")))


@pytest.mark.parametrize(
    "line",
    ["Residents of Alby can go home at noon, council says", "Alby hall has tea and room to sit"],
)
def test_a_closing_tag_is_no_word_of_a_finished_sentence(line):
    assert cut(f"{line} #Harbury") == [line]


def test_a_name_that_only_signs_headlines_is_an_outlet():
    headlines = ["Dam fails near Alby", "Ferry to Eastfield suspended until the river falls"]

    def lines(*others):
        texts = [*(f"{line} - Valley Beacon https://x.org/a" for line in headlines), *others]
        return statements_of(Corpus.from_texts(texts), {}, reports_only=True).texts.to_list()

    assert lines() == headlines
    assert lines("The road to Valley Beacon is closed")[0] == f"{headlines[0]} - Valley Beacon"


@pytest.mark.parametrize(
    ("post", "line"),
    [
        ("We need blankets at the Corn Hall", "“We need blankets at the Corn Hall”"),
        ("Alby bridge has collapsed - @AlbyPolice", "Alby bridge has collapsed - AlbyPolice"),
        ("Blood needed in Alby, contact @redcross", "Blood needed in Alby, contact redcross"),
        ("Crews respond to the growing #Alby #fire", "Crews respond to the growing Alby"),
        ("@feedbot Alby police detain two builders", "Alby police detain two builders"),
        ("Texas Dept. of Public Safety: Quay Road in Alby is closed", None),
        ("The Alby shelter is open. Now full, go to the Brill gym", None),
    ],
)
def test_a_line_keeps_its_speaker_and_whatever_completes_it(post, line):
    assert cut(post) == [line or post]


def test_a_count_without_its_noun_starts_no_line():
    lines = cut("Floods have killed 14 in Kent. 6 were in other parts of Monroe County")
    assert lines and all(line.startswith("Floods") for line in lines)


@pytest.mark.parametrize(
    ("post", "lines"),
    [
        (
            "🔴 EVACUATION ORDER\nZones 1 and 2\n\nEVACUATION WARNING - be ready\nZone 3 in Alby",
            ["Evacuation order: Zones 1 and 2", "Evacuation warning - be ready: Zone 3 in Alby"],
        ),
        (
            "Roads closed:\n• Quay Road\n• Mill Lane\n\nRoads open:\n• High Street\n• Elm Close",
            ["Roads closed: Quay Road, Mill Lane", "Roads open: High Street, Elm Close"],
        ),
        (
            "UPDATE 18:00\n\nThe Alby shelter has closed.\n\nhttps://example.org/x #flood",
            ["The Alby shelter has closed"],
        ),
        (
            "🟢 LIFTED: order for Alby\n🔴 STILL IN FORCE: order for Brill",
            ["Lifted: order for Alby. Still in force: order for Brill"],
        ),
        (
            "Alby flood update\n🏠 1,200 homes flooded\n🚑 3 injured",
            ["Alby flood update: 1,200 homes flooded; 3 injured"],
        ),
    ],
)
def test_a_list_stays_with_the_heading_above_it(post, lines):
    assert list(map(str.lower, cut(post))) == list(map(str.lower, lines))


@pytest.mark.parametrize("limit", ["Only for ambulances.", "But not for lorries or buses yet."])
def test_a_paragraph_that_limits_the_one_before_stays_with_it(limit):
    lines = cut(f"Quay bridge in Alby is open.\n\n{limit}")
    assert lines and all(limit[:-1] in line for line in lines)
