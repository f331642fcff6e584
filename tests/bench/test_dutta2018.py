import shutil

import pytest

import microsumm
from microsumm.bench.dutta2018 import reproduce
from microsumm.bench.dutta2018.published import RECALLS
from microsumm.bench.dutta2018.tables import EVENTS
from microsumm.errors import InputError


def test_prints_every_row_of_the_paper_with_the_scores_of_compare(dataset):
    shutil.copytree(dataset / "fire", dataset / "storm")
    posts = dataset / "storm" / "posts.txt"
    posts.write_text(posts.read_text().replace("a", "e"))
    for event, name in zip(sorted(dataset.iterdir()), EVENTS, strict=True):
        event.rename(dataset / name)
    report = reproduce(dataset)
    rows = {row["method"]: row for table in report.tables[1:4] for row in table.rows}
    assert len(report.table("Table 1").rows) == 9
    assert len(rows) == 9 + 1 + 36 + 7
    assert {
        label: (rows[label]["paper rouge-2"], rows[label]["paper rouge-l"]) for label in RECALLS
    } == RECALLS
    methods = {
        "learn2summ forest text": "learn2summ",
        "engraphsumm vector components length": "engraphsumm",
    }
    for row in microsumm.compare(dataset, methods, keep_copies=True).table("Scores").rows:
        assert rows[row["method"]]["rouge-2"] == row["rouge-2 recall"]


def test_another_data_set_is_refused(dataset):
    with pytest.raises(InputError, match="not the paper's data set"):
        reproduce(dataset)


def test_the_ensembles_reach_the_papers_best_scores(dutta):
    methods = ["engraphsumm:grouping=community:representative=bm25", "learn2summ:ranker=rankboost"]
    graph, learned = microsumm.compare(dutta, methods, keep_copies=True).table("Scores").rows
    assert graph["rouge-2 recall"] >= RECALLS["engraphsumm vector components length"][0]
    assert learned["rouge-2 recall"] >= RECALLS["learn2summ forest text"][0]
