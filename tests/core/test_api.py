import inspect
import json
import sys
from datetime import UTC, datetime, timedelta

import pandas as pd
import polars as pl
import pytest

import microsumm
from microsumm import OptionError
from microsumm.ensembles.voting import Voting
from microsumm.methods import Ranker
from microsumm.pipeline.request import Request, duration
from microsumm.read.options import ReadOptions
from microsumm.registry import method_names

START = datetime(2026, 3, 10, tzinfo=UTC)
TIMED = [
    (30, "The ferry to the islands has stopped running"),
    (0, "Castle Bridge is closed after its north pier cracked"),
    (1, "Shelters are open at the school with beds and food"),
    (7, "Castle Bridge closed, its north pier has cracked!!"),
    (8, "El puente está cerrado por la crecida del río y no se puede pasar"),
]
POSTS = [{"text": text, "time": START + timedelta(hours=hours)} for hours, text in TIMED]


def indexes(posts=POSTS, **keywords):
    return [post.index for post in microsumm.summarize(posts, method="lsa", **keywords).posts]


@pytest.mark.parametrize("container", [list, pd.DataFrame, pl.DataFrame])
def test_posts_come_in_time_order(container):
    assert indexes(container(POSTS)) == [1, 2, 3, 4, 0]


def test_a_time_range_and_a_language_narrow_the_posts():
    assert indexes(since="2026-03-10T01:00", until="2026-03-10T08:00") == [2, 3]
    assert indexes(until="2026-03-10") == [1, 2, 3, 4]
    assert indexes(since="2026-03-10T09:00+02:00", language="en") == [3, 0]
    counts = microsumm.summarize(POSTS, method="lsa", language="es").input
    assert (counts.read, counts.used, counts.skipped) == (5, 1, 4)


def test_a_query_focuses_the_summary():
    assert indexes(query="shelter") == [2]
    assert set(indexes(query="closing bridges")) == {1, 3}


def test_a_timeline_shows_only_what_is_new():
    posts = microsumm.summarize(POSTS, method="lsa", every="6h").posts
    hours = [(post.index, (post.period - START) / timedelta(hours=1)) for post in posts]
    assert hours == [(1, 0), (2, 0), (4, 6), (0, 30)]


def test_explain_names_what_a_post_stands_for():
    summary = microsumm.summarize(POSTS, k=1, method="lsa", pin=[1], explain=True)
    [post] = summary.posts
    assert (post.reason, post.stands_for) == ("Pinned.", 2)
    assert [similar.index for similar in post.similar] == [3]
    assert sum(count for _, count in summary.volume) == 5


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"method": "lexrnk"}, "lexrank"),
        ({"method": "luhn", "gapp": 1}, "min_count, gap"),
        ({"method": "dsdr", "form": "cubic"}, "linear, nonnegative"),
        ({"method": "lexrank", "damping": "2"}, "damping"),
        ({"k": 0}, "k must be"),
        ({"k": 2, "words": 9}, "not both"),
        ({"since": "last week"}, "2013-04-18"),
        ({"since": "2030-01-01"}, "No post"),
        ({"every": "often"}, "6h"),
        ({"query": "volcano"}, "volcano"),
    ],
)
def test_wrong_options_say_what_is_right(keywords, message):
    with pytest.raises(OptionError, match=message):
        microsumm.summarize(POSTS, **keywords)


def test_another_package_adds_a_method(tmp_path, monkeypatch):
    (tmp_path / "brevity.py").write_text(
        "from microsumm.methods import Ranker\n"
        "class Shortest(Ranker):\n"
        "    def scores(self, corpus):\n"
        "        return -corpus.characters\n"
    )
    info = tmp_path / "brevity-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: brevity\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[microsumm.methods]\nshortest = brevity:Shortest\n")
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
    assert "shortest" in method_names()
    assert microsumm.summarize(POSTS, 1, "shortest").posts[0].index == 0


def test_json_has_the_documented_shape():
    data = json.loads(microsumm.summarize([{"id": 7, **POSTS[1]}], method="lsa").render("json"))
    assert data["method"] == "lsa"
    assert data["input"] == {"read": 1, "used": 1, "skipped": 0}
    assert data["posts"] == [
        {
            "index": 0,
            "id": "7",
            "text": POSTS[1]["text"],
            "time": "2026-03-10T00:00:00Z",
            "author": None,
            "url": None,
            "support": 1,
            "section": None,
        }
    ]


@pytest.mark.parametrize(
    ("written", "seconds"),
    [("90s", 90), ("30 minutes", 1_800), ("1hr", 3_600), ("1.5H", 5_400), ("2 days", 172_800)],
)
def test_periods_as_people_write_them(written, seconds):
    assert duration(written).total_seconds() == seconds


@pytest.mark.parametrize(
    "keywords",
    [{"every": "500ms"}, {"every": "1month"}, {"language": ["en"]}, {"pin": 3}, {"method": int}],
    ids=str,
)
def test_a_value_of_the_wrong_kind_is_refused_by_name(keywords):
    with pytest.raises(microsumm.OptionError, match=f"{next(iter(keywords))}|period"):
        microsumm.summarize(["Ferry stopped"], **keywords)


def test_pinning_a_post_that_is_not_there_gives_a_notice():
    assert "index 9" in microsumm.summarize(["Ferry stopped"], k=1, pin=[9]).notices[0]


@pytest.mark.parametrize("query", ["cafe", "CAFÉS", "@Roads", "🌊"])
def test_a_query_finds_what_a_person_would(query):
    posts = ["The café is under water 🌊 says @roads", "Ferry stopped", "Clinic reopens"]
    assert microsumm.summarize(posts, query=query).texts == posts[:1]


@pytest.mark.parametrize("day", ["2025-08-15", "15 Aug 2025", "15/08/2025", "August 15, 2025"])
def test_a_day_may_be_spelled_as_in_a_file(day):
    filters = Request(since=day, until=day).filters
    since, until = filters.since, filters.until
    assert (since.isoformat(), (until - since).days) == ("2025-08-15T00:00:00+00:00", 1)


@pytest.mark.parametrize("time", ["01/02/2025", "2025", "April 2025", "18:30", "yesterday"])
def test_a_time_that_could_mean_several_things_is_refused(time):
    with pytest.raises(microsumm.OptionError, match="which time"):
        Request(since=time)


def test_choices_ignore_case_and_hyphens():
    method = Request(method="DSDR", options={"form": "Non-Negative"}).summarizer
    assert method.form == "nonnegative"


def parameters(function):
    return {name: (p.default, p.kind) for name, p in inspect.signature(function).parameters.items()}


def test_every_option_is_a_named_parameter_and_prepared_posts_take_the_same():
    whole, reading = parameters(microsumm.summarize), parameters(microsumm.prepare)
    assert set(ReadOptions.__dataclass_fields__) <= reading.keys()
    set_by_the_page = {"theme", "mapped"}
    assert set(Request.__dataclass_fields__) - set_by_the_page <= whole.keys()
    asking = parameters(microsumm.prepare(POSTS).summarize)
    del whole["scheduler"]
    assert whole == reading | asking


@pytest.mark.parametrize(
    ("function", "keywords", "meant"),
    [
        (microsumm.summarize, {"qeury": "ferry"}, "query"),
        (microsumm.summarize, {"text_col": "text"}, "text_column"),
        (microsumm.summarize, {"method": "lexrank", "dampng": 0.5}, "damping"),
        (microsumm.prepare, {"keepcopies": True}, "keep_copies"),
    ],
)
def test_a_mistyped_keyword_suggests_the_right_one(function, keywords, meant):
    with pytest.raises(OptionError, match=f"Did you mean '{meant}'"):
        function(POSTS, **keywords)


def test_a_method_is_named_by_its_module_in_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "own_methods.py").write_text(
        "from microsumm.methods import Ranker\n"
        "class Shortest(Ranker):\n"
        "    sign: int = -1\n"
        "    def scores(self, corpus):\n"
        "        return self.sign * corpus.characters\n"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [folder for folder in sys.path if folder])
    assert microsumm.summarize(POSTS, 1, "own_methods:Shortest").posts[0].index == 0
    compared = microsumm.compare(POSTS, "lsa,own_methods:Shortest:sign=1", k=1).render("text")
    assert "own_methods:Shortest:sign=1" in compared
    with pytest.raises(microsumm.MicrosummError, match="no subclass"):
        microsumm.summarize(POSTS, 1, "pathlib:Path")


class Shortest(Ranker, frozen=True):
    def scores(self, corpus):
        return -corpus.characters


def test_an_ensemble_takes_method_objects():
    base = [Shortest(), Shortest(), "longest"]
    by_name = microsumm.summarize(POSTS, 1, "voting", base=base, explain=True)
    assert by_name.posts[0].reason == "Chosen by shortest, shortest 2."
    assert microsumm.summarize(POSTS, 1, Voting(base=base)).texts == by_name.texts


@pytest.mark.parametrize("keep_copies", [False, True])
def test_a_pin_or_drop_holds_for_copies_in_another_time_range(keep_copies):
    late = {"text": "RT @roads: " + POSTS[1]["text"], "time": START + timedelta(hours=40)}
    asked = {"posts": [*POSTS, late], "since": "2026-03-11", "keep_copies": keep_copies}
    assert indexes(**asked, drop=[1]) == [0]
    assert indexes(**asked, pin=[1], k=1) == [5]


@pytest.mark.parametrize("format", microsumm.Summary.renderers)
def test_a_dropped_post_is_no_evidence_and_is_quoted_nowhere(format):
    posts = [f"Flood kills 40 people in Harbury, says zzz{n}" for n in ("a", "b", "c")]
    posts += ["Flood water closes the Harbury bridge", "Flood shelter opens at the Harbury school"]
    assert microsumm.summarize(posts).figures
    summary = microsumm.summarize(posts, drop=[0, 1, 2], explain=True)
    assert not summary.figures
    assert "zzz" not in summary.render(format)
