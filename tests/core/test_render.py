import csv
import io
import json
import re

import pytest
from markdown_it import MarkdownIt

from microsumm.result import InputCounts
from microsumm.summary import Summary
from microsumm.types import Figure, Post, Reading

TEXTS = [
    '=HYPERLINK("x") left',
    "@all <img src=x onerror=y> &amp; `code` ~~gone~~",
    "[red]Open[/] | ![map](http://example.org/m.png) *now* _here_ \\",
    "1. not a list\n# nor a heading",
    "- nor this",
    "Rising \x1b[2J\x9b1m\x07 fast\u202e",
]


@pytest.fixture
def summary():
    posts = [Post(i, text, author=text, url="javascript:x") for i, text in enumerate(TEXTS)]
    reading = Reading(14, None, 3, "current", (posts[1],))
    return Summary("lsa", posts, (Figure("dead", reading, (reading,)),), input=InputCounts(6, 6, 0))


@pytest.mark.parametrize("format", ["text", "json", "csv", "markdown"])
def test_no_control_character_reaches_a_terminal(summary, format):
    assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", summary.render(format))


def test_json_keeps_the_text_as_written(summary):
    assert [post["text"] for post in json.loads(summary.render("json"))["posts"]] == TEXTS


def test_no_csv_cell_is_a_formula(summary):
    rows = list(csv.DictReader(io.StringIO(summary.render("csv"))))
    assert [row["text"] for row in rows if not row["figure"]][:2] == [f"'{t}" for t in TEXTS[:2]]
    assert not [cell for row in rows for cell in row.values() if cell.startswith(tuple("=+-@"))]
    assert (rows[-1]["figure"], rows[-1]["value"]) == ("dead", "14")


def test_markdown_shows_the_text_as_typed(summary):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    tokens = parser.parse(summary.render("markdown").split("\n\n")[-1])
    inline = [token.children for token in tokens if token.children]
    assert {child.type for children in inline for child in children} == {"text", "hardbreak"}
    assert [children[0].content for children in inline][:5] == [
        text.replace("\n", " ") for text in TEXTS[:5]
    ]
