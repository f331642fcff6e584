"""The current state of things, on invented posts."""

import csv
import io
import json
from datetime import UTC, datetime, timedelta

import pytest

import microsumm

START = datetime(2026, 3, 10, tzinfo=UTC)
BACKGROUND = ["Harbury flood: 3 dead, 40 injured", "Volunteers needed to fill sandbags in Harbury"]
CHANGES = [
    (
        "Castle Bridge closed by the Harbury flood",
        "Good news for drivers: Castle Bridge has reopened",
    ),
    ("Route 9 is shut in both directions near Harbury", "Route 9 is open again near Harbury"),
    ("Harbury airport has suspended all flights", "Flights resume at Harbury airport"),
    ("Mandatory evacuation ordered for Eastfield", "The evacuation order for Eastfield is lifted"),
    ("Residents of Eastfield must evacuate now", "Eastfield residents can return home, says mayor"),
    ("Tsunami warning issued for the Harbury coast", "Tsunami warning cancelled"),
    ("Boil water notice in effect for Eastfield", "Eastfield boil water advisory has been lifted"),
    ("Harbury campus is on lockdown, stay indoors", "Lockdown lifted at the Harbury campus"),
    ("Tap water in Eastfield is safe to drink", "Council: Eastfield tap water is no longer safe"),
    ("Tap water in Eastfield is contaminated", "Tests show that tap water in Eastfield is safe"),
    ("Gunman still on the run, lock your doors", "Police have arrested the suspect near Mill Road"),
    ("Manhunt under way after the Harbury bombing", "Man detained over the Harbury bombing"),
    ("Missing boy Tom Reed was last seen by the weir", "Tom Reed found alive and well"),
    ("Thousands without power in Eastfield", "Power restored in Eastfield"),
    ("The Millbrook fire is burning out of control", "The Millbrook fire is now under control"),
    ("The Millbrook dam has burst", "Reports that the Millbrook dam has burst are false"),
    ("The Millbrook dam has collapsed", "The Millbrook dam has not collapsed, say engineers"),
    (
        "Third device reported at Kelmouth library",
        "There was no device at Kelmouth library, it was a fire",
    ),
    ("El puente de Valdemora está cerrado por la crecida", "Reabierto el puente de Valdemora"),
    ("Die Brücke in Lindenau ist gesperrt", "Die Brücke in Lindenau ist wieder freigegeben"),
    ("Le tireur est toujours en fuite à Montclair", "Le tireur a été interpellé à Montclair"),
    (
        "Kırdalı'da musluk suyu içmek için güvenli",
        "Kırdalı'da musluk suyu içmek için güvenli değil",
    ),
    ("مياه الشرب في الحي الشرقي صالحة للاستخدام", "مياه الشرب في الحي الشرقي غير صالحة للاستخدام"),
    ("东区的洪水警报已经发布", "东区的洪水警报已经解除"),
]
NO_CHANGES = [
    ("Castle Bridge closed by the Harbury flood", "Mill Bridge reopened after the Harbury flood"),
    ("Route 9 is closed near Harbury", "Route 12 is open near Harbury"),
    ("The school in Eastfield is closed", "The shelter in Eastfield is open"),
    ("Eastfield school closed by the flood", "Westfield school reopened after the flood"),
    ("Evacuation ordered for Eastfield and Westfield", "Evacuation lifted for Eastfield"),
    ("Evacuation ordered for Eastfield", "Curfew lifted in Eastfield"),
    ("Tornado warning for Harbury county", "Flood warning for Harbury county lifted"),
    ("Castle Bridge is closed", "Castle Bridge will reopen on Monday"),
    ("Castle Bridge is closed", "Is Castle Bridge open?"),
    ("Castle Bridge is closed", "Castle Bridge has not reopened"),
    ("Evacuation ordered for Eastfield", "Eastfield evacuation order has not been lifted"),
    ("A second gunman is at large", "The gunman is in custody"),
    ("The suspect is at large in Harbury", "Two looters arrested in Harbury"),
    ("One suspect dead, second suspect at large", "The suspect remains on the loose"),
    ("40 people missing in Harbury", "Body found in Harbury"),
    ("Eastfield water is unsafe", "Stay safe, Eastfield, the water is rising"),
]
# No list has these words.
UNLISTED = [
    ("The old levee in the Eastfield district of Harbury is {}", "holding", "crumbling"),
    ("Maji ya bomba katika mtaa wa Kilima {} salama kwa kunywa", "ni", "si"),
    ("Itäkylän vanha silta on nyt {} kaikelta liikenteeltä", "suljettu", "avattu"),
    ("A csapvíz a keleti kerületben a tanács szerint {}", "iható", "ihatatlan"),
    ("Το νερό της βρύσης στην ανατολική συνοικία είναι {}", "κατάλληλο", "ακατάλληλο"),
    ("น้ำประปาในเขตตะวันออกของเมือง{}สำหรับดื่ม", "ปลอดภัย", "ไม่ปลอดภัย"),
]


def timed(*texts):
    return [{"text": text, "time": START + timedelta(hours=7 * n)} for n, text in enumerate(texts)]


def marks(summary):
    return {p.index: p.superseded_by for p in summary.posts if p.superseded_by is not None}


@pytest.mark.parametrize("pair", CHANGES)
def test_the_latest_state_is_shown_and_an_earlier_one_only_as_superseded(pair):
    posts = microsumm.prepare(timed(*BACKGROUND, *pair))
    assert marks(posts.summarize(4)) == {2: 3}
    for summary in (posts.summarize(), posts.summarize(every="6h")):
        assert pair[1] in summary.texts
        assert marks(summary) == ({2: 3} if pair[0] in summary.texts else {})
    assert microsumm.summarize(timed(*pair), k=1).texts == [pair[1]]


@pytest.mark.parametrize("pair", NO_CHANGES)
def test_another_subject_or_a_mere_prospect_supersedes_nothing(pair):
    assert not marks(microsumm.summarize(timed(*BACKGROUND, *pair), k=4))


@pytest.mark.parametrize("case", UNLISTED)
def test_a_reversal_in_unlisted_words_is_kept(case):
    template, *states = case
    first, second = map(template.format, states)
    assert microsumm.summarize(timed(first, first, second), k=1).texts == [second]
    assert second in microsumm.summarize(timed(first, first, second)).texts
    assert microsumm.summarize(timed(first, second), every="6h").texts == [first, second]


@pytest.mark.parametrize(
    "case", [("Eastfield tap water is {} to drink", "safe", "unsafe"), *UNLISTED[1:]]
)
def test_a_notice_that_comes_back_word_for_word_is_news(case):
    template, *states = case
    first, second = map(template.format, states)
    posts = microsumm.prepare(timed(first, second, first))
    assert posts.summarize(every="6h").texts == [first, second, first]
    assert [post.index for post in posts.summarize(1).posts] == [2]


def test_a_long_timeline_remembers_its_first_lines(monkeypatch):
    closed, reopened = CHANGES[0]
    order = "Residents of Eastfield must evacuate now"
    others = [f"Harbury flood: {n} homes damaged in ward {n + 100}" for n in range(10, 40)]
    posts = microsumm.prepare(timed(closed, order, *others, f"{order}, must evacuate", reopened))
    exact = posts.summarize(every="6h")
    assert exact.texts[:2] == [closed, order]
    assert (len(exact.texts) > 20, exact.texts[-2:]) == (True, [others[-1], reopened])
    monkeypatch.setattr("microsumm.pipeline.select._ALL_LINES", 0)
    assert posts.summarize(every="6h") == exact


def test_a_notice_comes_back_after_its_author_reversed_it_in_other_words():
    unsafe = "Eastfield tap water is not safe to drink"
    safe = "Good news after the latest tests: Eastfield tap water is safe to drink"
    posts = [post | {"author": "water"} for post in timed(*BACKGROUND, unsafe, safe, unsafe)]
    summary = microsumm.summarize(posts)
    assert [p.index for p in summary.posts if p.index > 1 and p.superseded_by is None] == [4]


def test_only_a_stale_count_is_marked_and_another_events_is_left_out():
    stale, aside = "Harbury flood kills 2, police say", "85 dead in Pellam and nothing was learned"
    current = [
        "Death toll in the Harbury flood rises to 4 after two bodies were found",
        "4 dead in the Harbury flood, police confirm",
        "Harbury flood has killed four people",
        "Reports of 30 dead in the Harbury flood are false",
    ]
    posts = microsumm.prepare(timed(stale, aside, *current))
    assert set(marks(posts.summarize(6))) == {0}
    assert aside not in posts.summarize().texts


def test_a_timeline_tells_a_count_once_and_a_newer_one_at_once():
    told = ["4 dead in the Harbury flood, police confirm", "Harbury flood has killed four people"]
    newer = "Harbury flood death toll rises to 9"
    posts = timed(*BACKGROUND[1:], *told, "Four dead in Harbury flood", newer)
    summary = microsumm.summarize(posts, k=5, every="6h")
    assert summary.texts == [BACKGROUND[1], told[0], newer]
    assert 4 not in marks(summary)


def test_a_repost_of_an_old_state_does_not_bring_it_back():
    closed, reopened = CHANGES[0]
    posts = timed(*BACKGROUND, closed, reopened, reopened, f"RT @ann: {closed}, take care")
    assert marks(microsumm.summarize(posts, k=5)) == {2: 3, 5: 3}


def test_a_late_word_of_the_manhunt_does_not_undo_the_arrest():
    arrests = [f"{who}: Harbury bombing suspect in custody" for who in ("Mayor", "Sheriff")]
    posts = timed("Harbury bombing suspect at large", *arrests, "The bomber is on the run!")
    assert microsumm.summarize(posts, k=1).texts[0] in arrests


def test_a_pinned_state_is_marked_and_brings_its_update():
    summary = microsumm.summarize(timed(*BACKGROUND, *CHANGES[0]), k=2, pin=[2])
    assert [post.index for post in summary.posts] == [2, 3]
    assert marks(summary) == {2: 3}


def test_every_format_shows_the_mark():
    summary = microsumm.summarize(timed(*BACKGROUND, *CHANGES[0]), k=4)
    assert json.loads(summary.render("json"))["posts"][2]["superseded_by"] == 3
    rows = csv.DictReader(io.StringIO(summary.render("csv")))
    assert [row["superseded_by"] for row in rows if row["superseded_by"]] == ["3"]
    for format in ("text", "markdown", "html"):
        assert summary.render(format).count("SUPERSEDED") == 1


@pytest.mark.parametrize("case", [("Eastfield tap water is {}", "safe", "unsafe"), UNLISTED[1]])
def test_a_watcher_tells_of_each_change(case, tmp_path):
    template, *states = case
    first, second = map(template.format, states)
    feed, told = tmp_path / "feed.jsonl", []
    for post in timed(first, second, first):
        with feed.open("a", encoding="utf-8") as file:
            print(json.dumps(post, default=str), file=file)
        updates = microsumm.watch(feed, store=tmp_path / "store.db", once=True)
        told += [post.text for update in updates for post in update.posts]
    assert told == [first, second, first]
