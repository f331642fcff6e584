import json

import pandas as pd
import polars as pl
import pytest

import microsumm
from microsumm.corpus import Corpus
from microsumm.read.options import ReadOptions
from microsumm.read.sources import read_posts
from microsumm.types import OWN_COLUMNS, POST_SCHEMA, Post

ROWS = [
    {"text": "Ferry stopped", "likes": 3, "label": "travel", "zip": "01234"},
    {"text": "Clinic reopens", "likes": 12, "label": "health", "zip": "56789"},
]
FRAME = pl.DataFrame(ROWS)


def others(table):
    return table.frame.drop(*POST_SCHEMA)


def test_every_kind_of_table_gives_the_same_columns(read):
    tables = [read(FRAME.write_csv()), read(FRAME.write_ndjson()), read(ROWS)]
    tables += [read_posts(source, ReadOptions()) for source in (ROWS, FRAME, pd.DataFrame(ROWS))]
    assert all(others(table).equals(FRAME.drop("text")) for table in tables)


def test_a_platforms_counts_and_added_labels_go_along(read):
    post = {"id": "1", "text": "Ferry stopped", "edit_history_tweet_ids": ["1"], "label": "a"}
    table = read([post | {"public_metrics": {"like_count": 4}, "geo": {"place_id": "x"}}])
    assert others(table).to_dicts() == [{"label": "a", "public_metrics.like_count": 4}]


@pytest.mark.parametrize("format", ["text", "json", "csv", "markdown", "html"])
def test_no_name_collides_and_no_output_shows_them(format):
    corpus = Corpus.from_texts(["Ferry stopped"])
    assert {*corpus.posts.columns, *Post.__dataclass_fields__} <= OWN_COLUMNS
    names = OWN_COLUMNS - {"text", "id", "time", "author", "url", "language"}
    marked = FRAME.with_columns(**dict.fromkeys(names | {"label"}, pl.lit("hidden value")))
    posts = Corpus.from_posts(read_posts(marked, ReadOptions()).frame).posts
    assert posts.select("support", "file_support").row(0) == (1, "hidden value")
    plain, shown = (microsumm.summarize(f, 2).render(format) for f in (FRAME["text"], marked))
    assert shown == plain


def test_a_large_input_gives_up_its_heaviest_columns_in_all_files(tmp_path, monkeypatch):
    monkeypatch.setattr("microsumm.read.other_columns._FREE_BYTES", 3000)
    for name in "abc":
        rows = [row | {"raw": json.dumps(ROWS), "source": name * 200} for row in ROWS * 3]
        pl.DataFrame(rows).write_csv(tmp_path / f"{name}.csv")
    assert others(read_posts(tmp_path, ReadOptions())).columns == ["likes", "label", "zip"]
    kept = others(read_posts(tmp_path, ReadOptions(keep_columns="Source")))
    assert kept["file_source"].count() == 18
