"""Figures as they reach a reader."""

import json

import polars as pl
import pytest

import microsumm
from benchmarks.figure_labels import verdicts
from benchmarks.figure_stories import posts_of, written_cases
from benchmarks.figures import shown_for
from microsumm.figures import claims_on, find_claims, hazard_of, judged, key_figures, scoped

CASES = {case.name: case for case in written_cases("required")}


def summary_of(name, **options):
    posts = CASES[f"{name}, with times"].posts.select("text", "time")
    return microsumm.summarize(posts, k=2, **options)


@pytest.mark.parametrize("name", CASES)
def test_written_cases(name):
    judged = verdicts(CASES[name], shown_for(CASES[name]))
    assert [(verdict, of) for verdict, of in judged if verdict in ("wrong", "absent")] == []


def test_a_toll_that_is_only_retold_after_a_higher_one_is_not_confirmed():
    def tolls(*texts):
        posts = posts_of(texts, timed=True)
        return [figure.current.value for figure in key_figures(find_claims(posts), posts["text"])]

    first = "At least 4 dead after a landslide hits a bus near Alby"
    again = "Four killed as Alby landslide buries bus"
    assert tolls(first, again) == [4]
    assert tolls(first, "Prosecutor says 13 bodies have now been recovered", again) == []


def test_the_whole_event_keeps_its_label_and_comes_first():
    summary = summary_of("three countries and a total")
    figures = json.loads(summary.render("json"))["figures"]
    assert [(f["label"], f["place"], f["current"]["value"]) for f in figures] == [
        ("dead", None, 412),
        ("dead in Mozambique", "Mozambique", 217),
        ("dead in Zimbabwe", "Zimbabwe", 139),
    ]
    assert figures[0]["current"]["last_confirmed"] > figures[0]["current"]["time"]
    assert {figure.kind for figure in summary.figures} == {"dead"}
    assert "Dead in Zimbabwe: 139" in summary.render("text")


def test_a_places_count_is_no_rival_to_the_total():
    posts = CASES["three countries and a total, with times"].posts
    claims = find_claims(posts)
    figures = key_figures(claims, posts["text"])
    on_each = claims_on(figures, scoped(claims, judged(claims, posts["text"])))
    whole, first, second = (set(own["value"]) for own in on_each)
    assert whole & {412, 217, 139} == {412}
    assert (first, second) == ({217}, {139})


def test_a_brief_keeps_the_sources_of_a_places_figure():
    posts = CASES["three countries and a total, with times"].posts.select("text", "time")
    figures = microsumm.brief(posts).figures
    assert [figure.current.support > 1 for figure in figures] == [True] * 3


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_units_and_confirmations_are_shown(form):
    report = summary_of("a fire's own measures").render(form)
    assert all(words in report for words in ("18,500 acres", "40%", "last confirmed"))


def test_only_a_magnitude_is_a_float():
    types = {figure.label: type(figure.current.value) for figure in summary_of("Spanish").figures}
    assert types == {"dead": int, "injured": int, "magnitude": float}


@pytest.mark.parametrize(
    ("name", "hazard"),
    [
        ("a named older storm", "hurricane"),
        ("a shooting beside a wildfire", "wildfire"),
        ("headlines", "bombing"),
        ("Arabic", "explosion"),
        ("Turkish", "earthquake"),
        ("Hindi", "flood"),
        ("Japanese", "earthquake"),
        ("no disaster", None),
    ],
)
def test_hazard_of(name, hazard):
    assert hazard_of(CASES[f"{name}, with times"].posts["text"]) == hazard


def test_no_posts_have_no_hazard():
    assert hazard_of(pl.Series([], dtype=pl.String)) is None


def test_an_unread_language_is_noticed():
    polish = [
        "Powódź w mieście, zginęło czternaście osób, a ratownicy nadal szukają zaginionych",
        "Policja potwierdza, że w powodzi zginęło 14 osób i wiele domów zostało zniszczonych",
    ]
    assert any("(mostly pl)" in notice for notice in microsumm.summarize(polish, k=2).notices)
    assert not any("not read" in notice for notice in summary_of("Turkish").notices)


FAULTS = {
    "aside.txt": {"dead": 7},
    "denied.txt": {"dead": 40},
    "firefighters.txt": {"dead": 19},
    "french-personnes.txt": {"evacuated": 340},
    "household-toll.txt": {},
    "injuries-at.txt": {"injured": 183},
    "list-of-counts.txt": {"injured": 150},
    "number-and-a-half.txt": {"evacuated": 1_500_000},
    "number-in-parts.txt": {"evacuated": 230_000},
    "number-millones-de.txt": {"affected": 2_000_000},
    "number-spanish.txt": {"evacuated": 2500},
    "subset.csv": {"injured": 32},
    "terminal.txt": {},
    "two-against-five.csv": {"dead": 1},
}


@pytest.mark.parametrize("name", FAULTS)
def test_known_faults(shared, name):
    figures = microsumm.summarize(shared / "faults" / "figures" / name).figures
    assert {figure.label: figure.current.value for figure in figures} == FAULTS[name]
