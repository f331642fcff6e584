import json
import textwrap

import pytest

import microsumm
from microsumm.read.documents import read_documents
from microsumm.read.options import ReadOptions
from microsumm.registry import BUILT_IN

SENTENCES = [
    "Dr. Okafor of the U.S. Geological Survey said that the river had risen 3.4 m since Monday.",
    "Crews from North Quay worked through the night to pump out the underpass by the station.",
    "The school on Alder Road is open as a shelter.",
    "Is the water safe to drink?",
]
FIRST, SECOND = " ".join(SENTENCES[:2]), " ".join(SENTENCES[2:])
WRAPPED = f"{textwrap.fill(FIRST, 60)}\n\n{textwrap.fill(SECOND, 60)}\n"
FORMS = {
    "paragraphs": f"{FIRST}\n{SECOND}".encode(),
    "a sentence a line": "\n".join(SENTENCES).encode(),
    "wrapped": WRAPPED.encode(),
    "windows": WRAPPED.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": WRAPPED.encode("utf-16"),
    "titled": f"1. Flood Report\n\n{WRAPPED}".encode(),
    "underlined": f"The flood\n=========\n{WRAPPED}\n* * *\n".encode(),
    "markdown": (
        f"---\ntitle: x\n---\n# The flood\n{FIRST}\n```\nrun this\n```\n"
        f"- {SENTENCES[2]}\n- {SENTENCES[3]}\n"
    ).encode(),
    "html": (
        f"<!DOCTYPE html><title>x</title><nav>Home</nav><h1>The flood</h1><p>{WRAPPED[:-1]}</p>"
        "<script>let a</script>"
    ).encode(),
}


def sentences(source):
    return read_documents(source).frame["text"].to_list()


@pytest.mark.parametrize("form", FORMS)
def test_a_document_gives_the_same_sentences_however_it_was_saved(tmp_path, form):
    (tmp_path / "report").write_bytes(FORMS[form])
    assert sentences(tmp_path / "report") == SENTENCES


@pytest.mark.parametrize("line", ["LEAVE NOW!", "Flood Kills 14", "Roads Closed.", "- Boil Water"])
def test_a_short_line_that_says_something_is_no_heading(line):
    assert sentences([f"{line}\n\n{FIRST}"])[0] == line.removeprefix("- ")


def test_headings_that_are_left_out_are_counted():
    assert read_documents([f"# Flood\n{FIRST}"]).notices == ("Short headings left out: 1.",)


def test_splits_other_scripts():
    assert len(sentences(["道路被淹没。桥断了。", "पानी बढ़ रहा है। सड़क बंद है।"])) == 4


@pytest.mark.parametrize("method", BUILT_IN)
def test_every_method_says_where_each_sentence_came_from(method):
    documents = {"first": FIRST, "second": SECOND}
    summary = microsumm.summarize(documents, method=method, words=35, documents=True)
    assert 0 < len(" ".join(summary.texts).split()) <= 35
    for post in summary.posts:
        assert post.text in documents[post.source]
        assert post.id == f"{post.source}#{SENTENCES.index(post.text) % 2 + 1}"


def test_the_command_reads_a_folder_and_counts_what_it_leaves_out(cli, tmp_path):
    for name, text in {
        "a.txt": FIRST,
        "b.md": SECOND,
        "c.pdf": "%PDF",
        "d.txt": "",
        "e.bin": "\0" * 9,
    }.items():
        (tmp_path / name).write_text(text)
    options = "--words", 200, "--method", "mootweetsumm", "--format", "json"
    result = cli("summarize", "--documents", tmp_path, *options)
    summary = json.loads(result.stdout)
    assert [post["source"][-4:] for post in summary["posts"]] == [".txt", ".txt", "b.md", "b.md"]
    assert list(summary["front"][0]["objectives"]) == ["anti-redundancy", "coverage"]
    assert ".pdf files" in result.stderr and "not text" in result.stderr
    assert tmp_path.name not in result.stdout


@pytest.mark.parametrize(("source", "message"), [(["", "1."], "no sentences"), ([3], "texts")])
def test_refuses_what_holds_no_prose(source, message):
    with pytest.raises(microsumm.InputError, match=message):
        read_documents(source)


def test_a_document_is_read_in_the_encoding_that_is_given(tmp_path):
    (tmp_path / "report.txt").write_text("Мост закрыт до вечера.", "cp1251")
    table = read_documents(tmp_path, ReadOptions(encoding="cp1251"))
    assert table.frame["text"].to_list() == ["Мост закрыт до вечера."]


def test_a_table_is_no_document(tmp_path):
    (tmp_path / "posts.csv").write_text("id,text\n1,The ferry has stopped.\n")
    with pytest.raises(microsumm.InputError, match="without --documents"):
        read_documents(tmp_path)
