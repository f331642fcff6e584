"""MOOTweetSumm's ROUGE with each distance, and on Opinosis beside sumy. Downloads two models."""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

import microsumm
from benchmarks.harness import DATA, DUTTA, print_table
from benchmarks.peers import SUMY, sumy_summary
from microsumm.bench.dataset import read_dataset
from microsumm.bench.saini2019.experiment import Arena, read_arenas
from microsumm.bench.saini2019.published import BEST
from microsumm.metrics.rouge import Scorer
from microsumm.metrics.significance import paired_p
from microsumm.types import Floats

DISTANCES = {
    "wmd, vectors=input": {},
    "wmd, vectors=word2vec": {"vectors": "word2vec"},
    "wmd, vectors=hub": {"vectors": "hub"},
    "bm25": {"distance": "bm25"},
    "sentence": {"distance": "sentence"},
}
SEEDS = range(5)
WORDS = 25


def _event_scores(arena: Arena, options: dict[str, str]) -> Floats:
    method = arena.method(BEST, **options)
    runs = (arena.chosen(method, arena.evolve(method, seed)[-1]) for seed in SEEDS)
    columns = (
        ("SBest", "saini", "recall"),
        ("UBest", "saini", "recall"),
        ("UBest", "standard", "recall"),
        ("UBest", "standard", "f1"),
    )
    return np.mean([[run[c].scores[y]["rouge-2"][s] for c, y, s in columns] for run in runs], 0)


def _against_first(results: Iterator[tuple[str, Floats]], tested: int) -> Iterator[list[str]]:
    """Means over events, and a paired test of one column against the first row's."""
    first = None
    for name, scores in results:
        p = "-" if first is None else f"{paired_p((scores - first)[:, tested]):.3f}"
        first = scores if first is None else first
        yield [name, *(f"{mean:.3f}" if mean < 1 else f"{mean:.1f}" for mean in scores.mean(0)), p]


def distances() -> None:
    arenas = read_arenas(DUTTA, keep_copies=False)
    results = (
        (name, np.array([_event_scores(arena, options) for arena in arenas]))
        for name, options in DISTANCES.items()
    )
    header = ["distance", "SBest, saini", "UBest, saini", "UBest, standard", "its F1", "p"]
    print_table(header, _against_first(results, 1))


def _that_fit(ranked: Sequence[Any]) -> list[Any]:
    """sumy takes this in place of a number of sentences; it fills the budget as ours do."""
    chosen, left = [], WORDS
    for item in ranked:
        if (cost := len(str(item.sentence).split())) <= left:
            chosen.append(item)
            left -= cost
    return chosen


def _ours(topic: microsumm.Prepared, **options: str) -> list[str]:
    return topic.summarize(words=WORDS, **options).texts


def _sumy(topic: microsumm.Prepared, method: str) -> list[str]:
    return sumy_summary(method, topic.table.frame["text"].to_list(), _that_fit)


def opinosis() -> None:
    folder = DATA / "opinosis"
    topics = [
        (microsumm.prepare(folder / "topics" / f"{e.name}.txt.data", documents=True), e.references)
        for e in read_dataset(folder)
    ]

    def scores(summarize: Callable[..., list[str]]) -> Iterator[list[float]]:
        for topic, references in topics:
            texts = summarize(topic)
            score = Scorer(references).score(texts, ["rouge-1", "rouge-2"])
            values = [score[m][s] for m in ("rouge-1", "rouge-2") for s in ("recall", "f1")]
            yield [*values, len(" ".join(texts).split())]

    entrants = {
        f"mootweetsumm, {name}": partial(_ours, method="mootweetsumm", **options)
        for name, options in DISTANCES.items()
    }
    entrants |= {f"sumy {name}": partial(_sumy, method=name) for name in SUMY}
    entrants |= {name: partial(_ours, method=name) for name in ("digest", "random")}
    results = ((name, np.array(list(scores(entrant)))) for name, entrant in entrants.items())
    header = ["method", "ROUGE-1 recall", "F1", "ROUGE-2 recall", "F1", "words", "p"]
    print_table(header, _against_first(results, 3))


def main() -> None:
    for name, table in (("distances", distances), ("opinosis", opinosis)):
        if name in sys.argv[1:] or not sys.argv[1:]:
            table()


if __name__ == "__main__":
    main()
