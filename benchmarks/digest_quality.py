"""How good the digest is. No event is scored by a model that was fitted to it."""

import re
import sys
from collections.abc import Iterator, Sequence
from itertools import combinations
from statistics import fmean
from typing import Any

import msgspec
import numpy as np
import polars as pl

import microsumm
from benchmarks.harness import DATA, DUTTA, DUTTA_LENGTHS, print_table
from microsumm.bench.dataset import Event, read_dataset
from microsumm.bench.train_digest.crisislex import (
    INFORMATIVE_LABEL,
    SYMPATHY_LABEL,
    LabelledEvent,
    fit_classifier,
    read_events,
)
from microsumm.bench.trials import try_method
from microsumm.corpus import Corpus
from microsumm.digest.kinds import is_disaster
from microsumm.digest.method import Digest
from microsumm.digest.model import bundled_model
from microsumm.methods import Budget, Method
from microsumm.metrics.rouge import Scorer
from microsumm.registry import BUILT_IN, create_method

LINES = 20
NO_TYPE = {SYMPATHY_LABEL, "Not labeled", "Not applicable"}
SCORES = ["ROUGE-2 recall", "ROUGE-2 F1", "ROUGE-1 F1", "words a post"]


def rouge(method: Method, event: Event) -> list[float]:
    size = DUTTA_LENGTHS.get(event.name, event.length)
    trial = try_method(method, Corpus.from_posts(event.posts.frame), Budget(size), seed=0)
    scores = Scorer(event.references).score(trial.texts, ["rouge-1", "rouge-2"])
    pairs = scores["rouge-2"]
    return [pairs["recall"], pairs["f1"], scores["rouge-1"]["f1"], trial.words / size]


def cells(scores: Sequence[float]) -> list[str]:
    return [*(f"{score:.3f}" for score in scores[:-1]), f"{scores[-1]:.1f}"]


def papers_events() -> None:
    events = read_dataset(DUTTA)
    entrants = {
        "digest": Digest().unseen,
        "digest, goal=rouge": Digest(goal="rouge").unseen,
        "digest, topic=general": lambda _: Digest(topic="general"),
        "lsa": lambda _: create_method("lsa"),
        "longest": lambda _: create_method("longest"),
    }
    rows = []
    for name, without in entrants.items():
        scores = np.array([rouge(without(event.name), event) for event in events])
        rows.append([name, *cells(scores.mean(axis=0)), *(f"{r:.3f}" for r in scores[:, 0])])
    print_table(["method", *SCORES, *(f"{event.name} recall" for event in events)], rows)


def election() -> None:
    (event,) = read_dataset(DATA / "fairsumm")
    rows = ([name, *cells(rouge(create_method(name), event))] for name in BUILT_IN)
    print_table(["US-Election", *SCORES], rows)


def without_event(events: Sequence[LabelledEvent], event: LabelledEvent) -> Digest:
    kinds = fit_classifier([other for other in events if other is not event])
    return Digest().with_model(msgspec.structs.replace(bundled_model(), classifier=kinds))


def label_counts(event: LabelledEvent, method: Method) -> list[float]:
    rows = try_method(method, event.corpus, Budget(LINES), seed=0).rows
    labels = event.labels[event.corpus.posts["index"][rows]]
    return [
        100 * fmean(labels["informativeness"] == INFORMATIVE_LABEL),
        (labels["type"] == SYMPATHY_LABEL).sum(),
        len(set(labels["type"]) - NO_TYPE),
        event.corpus.posts["cut_off"][rows].sum(),
    ]


def crisislex() -> None:
    events = read_events(DATA / "crisislex" / "T26")
    methods = {event.name: without_event(events, event) for event in events}
    counts = {event.name: label_counts(event, methods[event.name]) for event in events}
    counts["mean"] = np.mean(list(counts.values()), axis=0).tolist()
    for name in ("lsa", "lexrank", "sumbasic"):
        others = [label_counts(event, create_method(name)) for event in events]
        counts[f"mean of {name}"] = np.mean(others, axis=0).tolist()
    rows = ([name, *(f"{count:.3g}" for count in row)] for name, row in counts.items())
    print_table(["CrisisLexT26", "informative %", "sympathy", "types", "cut off"], rows)
    texas = next(event for event in events if "West_Texas" in event.name)
    print_table(["West Texas", "found"], west_texas(texas, methods[texas.name]))


def west_texas(event: LabelledEvent, method: Digest) -> Iterator[list[Any]]:
    summary = microsumm.summarize(event.path, k=LINES, method=method)
    dead = next(figure for figure in summary.figures if figure.label == "dead")
    yield ["dead", ", ".join(f"{reading.value} {reading.status}" for reading in dead.history)]
    for name, pattern in {
        "hotline": "202-1100",
        "evacuation": "evacuat",
        "toll": "to 14|14 (dead|killed|bodies)",
    }.items():
        yield [name, next((t for t in summary.texts if re.search(pattern, t, re.I)), "missing")]
    terms = [set(words) for words in Corpus.from_texts(summary.texts).content.to_lists()]
    overlap = max(len(a & b) / len(a | b) for a, b in combinations(terms, 2))
    yield ["most terms that two lines share (Jaccard)", f"{overlap:.2f}"]


def topics() -> None:
    """CrisisLexT6 is half off-topic, and two of its events are not in T26."""
    rows, everyday = [], []
    for path in sorted((DATA / "crisislex" / "T6").glob("*.csv")):
        table = pl.read_csv(path, infer_schema=False, new_columns=["id", "text", "label"])
        everyday.append(Corpus.from_texts(table.filter(label="off-topic")["text"].to_list()))
        if "Sandy" in path.name or "Oklahoma" in path.name:
            chosen = [post.index for post in microsumm.summarize(path, k=LINES).posts]
            rows.append([path.name.partition("-")[0], (table["label"][chosen] == "on-topic").sum()])
    print_table(["CrisisLexT6", f"on topic, of {LINES}"], rows)
    sets = {
        name: [Corpus.from_posts(event.posts.frame) for event in read_dataset(DATA / name)]
        for name in (DUTTA.name, "fairsumm", "opinosis")
    }
    sets["CrisisLexT26"] = [event.corpus for event in read_events(DATA / "crisislex" / "T26")]
    sets["CrisisLexT6, off-topic posts"] = everyday
    rows = [[name, len(corpora), sum(map(is_disaster, corpora))] for name, corpora in sets.items()]
    print_table(["data", "events", "taken for a disaster"], rows)


def main(names: Sequence[str] = ()) -> None:
    for part in (papers_events, election, crisislex, topics):
        if not names or part.__name__ in names:
            part()


if __name__ == "__main__":
    main(sys.argv[1:])
