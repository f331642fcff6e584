import json
from importlib.resources import files

import polars as pl
import pytest

import microsumm
from microsumm.bench.summaries import read_summary
from microsumm.errors import InputError

SAMPLE = files("microsumm") / "data" / "invented-flood.csv"
SUMMARY = ["Bridge closed at noon", "Shelter opens"]


def test_a_worked_example():
    scores = microsumm.evaluate(SUMMARY, ["The bridges closed early", "Shelter opening"])
    assert scores["rouge-2"] == pytest.approx({"recall": 2 / 3, "precision": 1 / 4, "f1": 4 / 11})
    assert list(scores) == ["rouge-1", "rouge-2", "rouge-l", "rouge-su4", "signature"]


@pytest.mark.parametrize("format", ["text", "json", "csv", "markdown", "html"])
@pytest.mark.parametrize("keywords", [{"explain": True}, {"every": "12h"}, {"method": "lsa"}])
def test_only_the_posts_of_a_written_summary_count(tmp_path, format, keywords):
    summary = microsumm.summarize(SAMPLE, 8, **keywords)
    (tmp_path / "summary").write_text(summary.render(format), "utf-8")
    found = read_summary(tmp_path / "summary")
    assert sorted(map(str.split, found)) == sorted(map(str.split, summary.texts))


def test_a_summary_that_a_spreadsheet_saved_again(tmp_path):
    summary = microsumm.summarize(SAMPLE, 8)
    table = pl.read_csv(summary.render("csv").encode()).rename(str.capitalize)
    text = "Flood summary;;\r\n;;\r\n" + table.write_csv(separator=";", line_terminator="\r\n")
    (tmp_path / "summary.csv").write_text(text, "utf-8-sig", newline="")
    assert read_summary(tmp_path / "summary.csv") == summary.texts


@pytest.mark.parametrize(
    "lines",
    [
        ['["Breaking"] bridge closed', "Shelter opens"],
        ["Bridge closed, text us", "Shelter opens, call us"],
        ["Roads:", "    mill road closed", "    quay road open"],
    ],
)
def test_plain_lines_that_look_like_more_stay_lines(tmp_path, lines):
    (tmp_path / "summary.txt").write_text("\n".join(lines))
    assert read_summary(tmp_path / "summary.txt") == lines


@pytest.mark.parametrize(
    ("summary", "references", "message"),
    [
        ("missing.txt", "a reference", "no such file"),
        (SUMMARY, [], "at least one"),
        (SUMMARY, [" "], "Reference 1 is empty"),
        (SUMMARY, None, "list of texts"),
        (SUMMARY, {"ann": SUMMARY}, "list of texts"),
        (pl.DataFrame({"text": SUMMARY}), "a reference", "list of texts"),
    ],
)
def test_refusals(summary, references, message):
    with pytest.raises(InputError, match=message):
        microsumm.evaluate(summary, references)


@pytest.mark.parametrize("line", ["b --reference a b c", "--reference=a b c b", "- --reference ."])
def test_the_command_tells_the_summary_from_its_references(cli, tmp_path, monkeypatch, line):
    texts = {"a": "bridge closed", "b": "bridge closed today, shelter opens", "c": "ferry stopped"}
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    result = cli("evaluate", *line.split(), "--format", "json", stdin=texts["b"])
    assert json.loads(result.stdout) == microsumm.evaluate(texts["b"], list(texts.values()))


def test_notes_and_backups_in_a_folder_are_no_references(tmp_path):
    (tmp_path / "ann.txt").write_text("\n".join(SUMMARY))
    for name in ("ann.txt~", "README.md"):
        (tmp_path / name).write_text("Ferry stopped")
    assert microsumm.evaluate(SUMMARY, tmp_path) == microsumm.evaluate(SUMMARY, [SUMMARY])
    assert microsumm.evaluate("Ferry stopped", tmp_path / "README.md")["rouge-2"]["f1"] == 1


def test_the_encoding_and_column_apply_to_the_files_that_need_them(cli, tmp_path):
    posts = ["Мост закрыт до вечера", "Река поднялась на метр"]
    summary, reference = tmp_path / "summary.csv", tmp_path / "reference.csv"
    summary.write_text("\n".join(["text", *posts]), "utf-8")
    reference.write_text("\n".join(["why,what", *(f"ясно,{post}" for post in posts)]), "cp1251")
    flags = "--encoding", "cp1251", "--text-column", "what", "--format", "json"
    result = cli("evaluate", summary, "--reference", reference, *flags)
    assert json.loads(result.stdout)["rouge-2"]["f1"] == 1
    reading = {"encoding": "cp1251", "text_column": "what"}
    report = microsumm.compare(reference, "lsa", references=reference, **reading)
    assert report.table("Scores").rows[0]["rouge-2 f1"] == 1
    with pytest.raises(InputError, match="no column 'which'"):
        microsumm.evaluate(posts, reference, text_column="which")
