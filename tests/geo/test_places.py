"""The `places` command and function, and `--place`."""

import csv
import io
import json
from collections import Counter
from importlib.resources import files

import polars as pl
import pytest

import microsumm
from microsumm.findings import Findings
from microsumm.types import Reading


def sizes(result):
    return {place.name: place.size for place in result.places}


def test_json_lists_every_place_with_spans_into_every_copy(result, reports):
    places = {place["name"]: place for place in json.loads(result.render("json"))["places"]}
    assert next(iter(places)) == "Paradise"
    assert [mention["index"] for mention in places["Paradise"]["mentions"]] == [0, 1, 4]
    assert places["Paradise"]["country"] == "United States"
    assert places["Tarnwick Bridge"]["lat"] is None
    assert [name for name, place in places.items() if place["far"]] == ["Bangladesh"]
    for name, place in places.items():
        indexes = {mention["index"] for mention in place["mentions"]}
        assert {reports[m["index"]][m["start"] : m["end"]] for m in place["mentions"]} == {name}
        assert place["size"] == len(indexes) == sum(place["kinds"].values())
        assert {post["index"] for post in place["posts"]} <= indexes
        assert place["posts"]


def test_kinds_are_the_sections_of_the_digest(prepared, result):
    sections = {post.index: post.section for post in prepared.summarize().posts}
    places = {place.name: place for place in result.places}
    assert places["Magalia"].kinds == {sections[3]: 1}
    assert places["Paradise"].kinds == Counter([sections[0], sections[0], sections[4]])


def test_the_figures_of_an_event_in_one_town_are_that_towns():
    found = microsumm.places(str(files("microsumm") / "data" / "invented-flood.csv"))
    town, *streets = found.places
    assert town.name == "Harbury"
    assert {figure.label: figure.current.value for figure in town.figures}["dead"] == 5
    assert not any(figure.label == "dead" for street in streets for figure in street.figures)


def test_a_figure_for_a_place_goes_to_that_place_alone(reports, result, monkeypatch):
    reading = Reading(23, None, 1, "current", result.places[0].posts)
    figures = tuple(
        microsumm.Figure(label, reading, (reading,), place)
        for label, place in [("dead", None), ("dead in Malibu", "Malibu")]
    )
    monkeypatch.setattr(Findings, "figures", figures)
    found = microsumm.places(reports)
    assert {place.name: place.figures for place in found.places if place.figures} == {
        "Malibu": figures[1:]
    }


def test_geojson_has_longitude_first_and_no_geometry_for_the_unlocated(result):
    data = json.loads(result.render("geojson"))
    shapes = {feature["properties"]["name"]: feature["geometry"] for feature in data["features"]}
    assert data["type"] == "FeatureCollection"
    assert shapes["Chico"]["coordinates"] == pytest.approx([-121.84, 39.73], abs=0.02)
    assert shapes["Tarnwick Bridge"] is None


def test_csv_has_a_row_for_each_place_and_runs_no_formula(result):
    rows = {row["name"]: row for row in csv.DictReader(io.StringIO(result.render("csv")))}
    assert {name: int(row["size"]) for name, row in rows.items()} == sizes(result)
    assert float(rows["Oroville"]["lon"]) < -121
    assert rows["Oroville"]["best_post_text"].startswith("'=")


@pytest.mark.parametrize("format", microsumm.Places.renderers)
def test_no_format_shows_where_an_author_is_or_lets_text_act(result, format):
    written = result.render(format)
    assert "Oroville" in written
    assert "GeoNames" in written
    assert not any(leak in written for leak in ("Timbuktu", "12.345", "54.321", "\x1b"))
    assert format not in ("html", "markdown") or "<script>" not in written


@pytest.mark.parametrize("format", microsumm.Places.renderers)
def test_posts_that_name_no_place_say_so(format):
    written = microsumm.places(["the battery is great"]).render(format)
    assert len(written.splitlines()) == 1 if format == "csv" else "Found no place" in written


def test_results_saved_beside_the_input_are_not_read_as_posts(result, reports, tmp_path):
    pl.DataFrame({"text": reports}).write_csv(tmp_path / "posts.csv")
    for format in result.renderers:
        (tmp_path / f"places.{format}").write_text(result.render(format), "utf-8")
    assert microsumm.places(tmp_path).input.read == len(reports)


def test_filters_narrow_the_places(prepared):
    assert set(sizes(prepared.places(query="evacuated homes"))) == {"Malibu"}
    assert "Paradise" not in sizes(prepared.places(since="2026-03-10T05:00"))
    assert sizes(prepared.places(drop=[0]))["Paradise"] == 1
    assert "Malibu" not in sizes(prepared.places(place="Butte County"))
    assert {len(place.posts) for place in prepared.places(1).places} == {1}


def test_place_narrows_a_summary_and_themes(prepared):
    summary = prepared.summarize(place="paradise", method="lexrank")
    assert {post.index for post in summary.posts} == {0, 4, 8}
    assert "only about paradise" in summary.render()
    assert prepared.themes(place="Butte County").frame["index"].to_list() == [0, 1, 2, 3, 4, 8, 9]


def test_a_place_that_no_post_names_is_refused_with_a_suggestion(prepared):
    with pytest.raises(microsumm.OptionError, match="Did you mean Magalia"):
        prepared.summarize(place="Magallia")


def test_the_report_of_a_summary_has_the_map_or_else_the_list(prepared):
    assert 'class="map"' in prepared.summarize(explain=True).render("html")
    invented = ["Homes are flooded in Harbury", "A shelter is open in Harbury", "Rain in Tokyo"]
    report = microsumm.summarize(invented * 2, explain=True).render("html")
    assert 'class="where"' in report
    assert 'class="map"' not in report


def test_the_command_takes_its_format_from_the_file_name(cli, reports, result, tmp_path):
    pl.DataFrame({"text": reports}).write_csv(tmp_path / "posts.csv")
    done = cli("places", tmp_path / "posts.csv", "--place", "Chico", "-o", tmp_path / "a.geojson")
    assert done.returncode == 0, done.stderr
    (feature,) = json.loads((tmp_path / "a.geojson").read_text("utf-8"))["features"]
    assert feature["properties"]["name"] == "Chico"


@pytest.mark.parametrize(("place", "told"), [("Malibu", [6]), ("Ohio", [])])
def test_a_watcher_tells_of_one_place_and_stores_all(place, told, reports, result, tmp_path):
    posts, store = tmp_path / "posts.csv", tmp_path / "store.db"
    pl.DataFrame({"text": reports}).write_csv(posts)
    updates = list(microsumm.watch(posts, store, once=True, place=place))
    assert [post.index for update in updates for post in update.posts] == told
    assert sizes(microsumm.places(store)) == sizes(result)
