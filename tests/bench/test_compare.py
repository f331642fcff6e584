import csv
import io
import json
import shutil
from statistics import fmean

import pytest
from scipy import stats

import microsumm
from microsumm.bench.dataset import read_dataset
from microsumm.digest.method import Digest
from microsumm.errors import OptionError

PLUGIN = '''
from microsumm.methods import Ranker

class Shortest(Ranker, frozen=True):
    """The shortest posts."""

    def scores(self, corpus):
        return -corpus.characters
'''


def recalls(report, method):
    rows = report.table("Each event").rows
    return {row["event"]: row["rouge-2 recall"] for row in rows if row["method"] == method}


def recall(event, method, **options):
    summary = microsumm.summarize(event.texts, event.length, method, **options)
    return microsumm.evaluate(summary, event.references)["rouge-2"]["recall"]


def test_scores_are_those_of_summarize_and_evaluate(dataset):
    methods = ["lsa", "digest", "engraphsumm", "random"]
    report = microsumm.compare(dataset, methods, seed=4)
    for method, row in zip(methods, report.table("Scores").rows, strict=True):
        expected = {event.name: recall(event, method, seed=4) for event in read_dataset(dataset)}
        assert recalls(report, method) == expected
        assert row["rouge-2 recall"] == pytest.approx(fmean(expected.values()))


def test_intervals_and_tests_are_students(dataset):
    report = microsumm.compare(dataset, "lsa,sumbasic")
    first, second = (list(recalls(report, name).values()) for name in ("lsa", "sumbasic"))
    row = report.table("Significance of ROUGE-2 recall").rows[1]
    assert row["p"] == pytest.approx(stats.ttest_rel(first, second).pvalue)
    assert row["high"] == pytest.approx(stats.ttest_1samp(second, 0).confidence_interval().high)


def test_one_event_is_tested_over_its_reference_posts(dataset):
    event = dataset / "fire"
    report = microsumm.compare(event / "posts.txt", "lsa,luhn", references=event / "references")
    for name in ("recall", "f1"):
        table = report.table(f"Significance of ROUGE-2 {name}")
        assert "9 reference posts" in table.note
        for row, scores in zip(table.rows, report.table("Scores").rows, strict=True):
            assert row["low"] < row["mean"] == pytest.approx(scores[f"rouge-2 {name}"])


def test_without_references_there_are_words_times_and_overlaps(dataset):
    posts = dataset / "fire" / "posts.txt"
    report = microsumm.compare(posts, ["lsa", "mead:position=0"], k=9)
    lsa = microsumm.summarize(posts, 9, "lsa").texts
    mead = microsumm.summarize(posts, 9, "mead", position=0).texts
    assert [table.title for table in report.tables] == ["Summaries", "Overlap"]
    assert report.table("Summaries").rows[0]["words"] == len(" ".join(lsa).split())
    assert report.table("Overlap").rows[0]["2"] == len({*lsa} & {*mead})


@pytest.mark.parametrize("given", ["name", "file", "object"])
def test_a_supervised_method_is_trained_without_the_event(dataset, tmp_path, given):
    settings = {"base": "lsa,lexrank,mead", "ranker": "rankboost"}
    trained = microsumm.train(dataset, output=tmp_path / "model.json", **settings)
    options = {"name": settings, "file": {"model": tmp_path / "model.json"}, "object": {}}[given]
    report = microsumm.compare(dataset, trained if given == "object" else "learn2summ", **options)
    assert "leave-one-event-out" in report.notices[0]
    for event in read_dataset(dataset):
        rest = shutil.copytree(
            dataset, tmp_path / event.name, ignore=shutil.ignore_patterns(event.name)
        )
        fair = microsumm.train(rest, **settings)
        assert recalls(report, "learn2summ")[event.name] == recall(event, fair)


def test_a_model_is_not_scored_on_its_own_posts_under_another_name(dataset):
    trained = microsumm.train(dataset, "weighted-voting", base="lsa,luhn")
    event = read_dataset(dataset)[0]
    posts = [f"{text.upper()} https://example.org/1" for text in event.texts[10:]]
    report = microsumm.compare(posts, ["lsa", trained], references=event.references)
    assert [row["method"] for row in report.table("Scores").rows] == ["lsa"]
    assert "weighted-voting is left out" in report.notices[0]
    with pytest.raises(OptionError, match="left out"):
        microsumm.compare(posts, trained, references=event.references)


def test_a_model_of_other_events_is_scored_as_it_is(dataset, tmp_path):
    trained = microsumm.train(shutil.move(dataset / "fire", tmp_path), base="lsa,luhn")
    report = microsumm.compare(dataset, trained)
    assert not report.notices
    assert recalls(report, "learn2summ") == {
        e.name: recall(e, trained) for e in read_dataset(dataset)
    }


def test_the_digest_forgets_a_papers_event_even_as_a_base_method(dutta, monkeypatch):
    forgotten = []
    monkeypatch.setattr(
        Digest, "unseen", lambda self, event: forgotten.append(event) or Digest(goal="rouge")
    )
    event = read_dataset(dutta)[1]
    methods = ["digest", "voting:base=digest"]
    report = microsumm.compare(event.texts, methods, references=event.references)
    assert forgotten == ["hblast", "hblast"]
    expected = {"input": recall(event, "digest", goal="rouge")}
    assert [recalls(report, method) for method in methods] == [expected, expected]


def test_a_method_from_an_entry_point_is_compared_and_votes(cli, dataset, tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(PLUGIN)
    (info := tmp_path / "mine-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: mine\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[microsumm.methods]\nshortest = mine:Shortest\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    methods = "lsa,shortest,weighted-voting:base=shortest,lsa"
    result = cli("compare", dataset, "--method", methods, "--format", "json")
    lsa, shortest, voted = json.loads(result.stdout)["tables"][0]["rows"]
    assert shortest["words"] < lsa["words"] == voted["words"]


def test_every_format_carries_the_scores_and_their_signature(dataset, tmp_path):
    report = microsumm.compare(dataset, {"=mine": "lsa", "$other$": "luhn"})
    scores = report.table("Scores")
    value = scores.rows[0]["rouge-2 recall"]
    for format in ("text", "markdown"):
        assert f"{value:.3f}" in report.render(format)
        assert "yardstick:standard" in report.render(format)
    row = next(csv.DictReader(io.StringIO(report.render("csv"))))
    assert (row["method"], float(row["rouge-2 recall"])) == ("'=mine", value)
    assert row["signature"] == json.loads(report.render("json"))["tables"][0]["signature"]
    images = [path.read_bytes()[:4] for path in report.save_plots(tmp_path / "plots")]
    assert images == [b"\x89PNG"] * 4


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"methods": "lsa,nope"}, "Unknown method"),
        ({"methods": "lsa", "damping": 0.5}, "None of the methods"),
        ({"methods": "lsa:topics=2,voting:base=luhn"}, "^lsa:topics.*--method of its own"),
        ({"methods": []}, "no method"),
        ({"references": ["a reference"]}, "its own references"),
        ({"k": 0}, "from 1 up"),
    ],
)
def test_refusals(dataset, keywords, message):
    with pytest.raises(OptionError, match=message):
        microsumm.compare(dataset, **keywords)


def test_an_empty_list_of_references_is_refused():
    with pytest.raises(microsumm.InputError, match="at least one reference"):
        microsumm.compare(["Ferry stopped"], "lsa", references=[])


def test_references_that_are_not_found_are_never_taken_for_posts(tmp_path):
    (tmp_path / "tweets.txt").write_text("Ferry stopped\nMill road flooded\nClinic reopens")
    assert "no references" in microsumm.compare(tmp_path, "lsa", k=1).notices[0]
    (tmp_path / "gold_1.txt").write_text("Ferry stopped")
    with pytest.raises(ValueError, match=r"gold_1\.txt is named like"):
        microsumm.compare(tmp_path, "lsa", k=1)
