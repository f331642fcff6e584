from functools import partial

import numpy as np
import pytest

from microsumm import MicrosummError
from microsumm.bench.saini2019 import experiment, published, reproduce
from microsumm.evolve.mootweetsumm import MooTweetSumm
from microsumm.methods.baselines import Random


def test_the_papers_figures_are_whole_numbers_of_hits(dutta):
    """So they come from single runs. The authors' references count one bigram more than ours."""
    whole = 0
    for arena in experiment.read_arenas(dutta, keep_copies=True):
        pairs = round(sum(size for _, size, _ in arena.scorers["saini"].by_sentence([]))) + 1
        recalls = np.array([scores[1] for scores in published.TABLE_II[arena.name]])
        whole += (np.abs(recalls - np.round(recalls * pairs) / pairs) < 1e-4).sum()
    assert whole == 23


def test_comes_near_the_paper(dutta):
    runs = []
    for arena in experiment.read_arenas(dutta, keep_copies=False):
        method = arena.method(published.BEST)
        runs.append(arena.chosen(method, arena.evolve(method, 0)[-1])["SBest"])
    assert np.mean([run.scores["saini"]["rouge-2"]["recall"] for run in runs]) > 0.27


def test_gives_every_table_and_figure(tmp_path, monkeypatch):
    for event in published.SIZES:
        posts = [f"w{i} v{i % 7} u{i % 11} " + "t " * (i % 3) for i in range(12)]
        (tmp_path / event / "references").mkdir(parents=True)
        (tmp_path / event / "posts.txt").write_text("\n".join(posts))
        for number in range(3):
            (tmp_path / event / "references" / f"{number}.txt").write_text("\n".join(posts[:3]))
        monkeypatch.setitem(published.SIZES, event, (2, 4))
    monkeypatch.setattr(experiment, "_rival", lambda label: Random())
    quick = partial(MooTweetSumm, population=4, generations=2, distance="bm25")
    monkeypatch.setattr(experiment, "MooTweetSumm", quick)
    report = reproduce(tmp_path, runs=2)
    assert [len(table.rows) for table in report.tables[:6]] == [6, 6, 24, 24, 10, 10]
    saini, standard = (table.rows for table in report.tables[6:8])
    assert saini[0]["paper rouge-2"] == 0.315 and standard[0]["paper rouge-2"] is None
    assert standard[-1]["paper rouge-2"] == 0.09848 and saini[-1]["paper rouge-2"] is None
    assert all(0 <= row["p, seeds"] <= 1 for row in report.table("Welch").rows)
    assert [path.name[:8] for path in report.save_plots(tmp_path / "plots")] == [
        f"figure-{number}" for number in range(2, 7)
    ]


def test_refuses_another_data_set_and_a_single_run(shared):
    with pytest.raises(MicrosummError, match="not the paper's data set"):
        reproduce(shared / "data" / "fairsumm")
    with pytest.raises(MicrosummError, match="t-test"):
        reproduce(shared, runs=1)
