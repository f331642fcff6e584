"""How good the digest is. No event is scored by a model that was fitted to it.

python -m benchmarks.digest_quality [development set_aside papers_events election topics]
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from statistics import fmean

import msgspec
import numpy as np
import polars as pl

import microsumm
from benchmarks.events import Event, events
from benchmarks.harness import DATA, DUTTA, DUTTA_LENGTHS, print_table
from benchmarks.key_facts import fact_recall
from microsumm.bench import dataset
from microsumm.bench.train_digest.classifier import fit_classifier
from microsumm.bench.train_digest.labelled import LabelledEvent, read_event
from microsumm.corpus import Corpus
from microsumm.digest.method import Digest
from microsumm.digest.model import KINDS, Classifier, bundled_model
from microsumm.digest.topic import is_disaster
from microsumm.embed.hub import SENTENCE_MODEL, sentence_encoder
from microsumm.methods import Method
from microsumm.metrics.rouge import Scorer
from microsumm.types import SECTIONS, Post

LINES = 20
REPEAT_COSINE = 0.7
MEASURES = ("key facts", "repeats", "informative", "right section", "right section, Arabic")


@cache
def labelled(event: Event) -> LabelledEvent:
    return read_event(event.path)


@cache
def unseen_digest(event: Event) -> Digest:
    """Trained on the development events other than this one, under either of its names."""
    others = [e for e in events() if e.collection in ("T26", "idrisi") and e.family != event.family]
    model = bundled_model().without(event.name)
    return Digest().with_model(msgspec.structs.replace(model, classifier=_fitted(*others)))


@cache
def _fitted(*training: Event) -> Classifier:
    return fit_classifier([labelled(event) for event in training])


def repeated_lines(texts: Sequence[str]) -> int:
    vectors = sentence_encoder(SENTENCE_MODEL).encode(texts)
    return int((np.tril(vectors @ vectors.T, -1).max(axis=1) >= REPEAT_COSINE).sum())


def right_sections(label: str, kind: str) -> set[str]:
    """IDRISI has one label for the displaced and for orders to leave."""
    also = {"warnings and advice"} if label.startswith("displaced") else set()
    return {SECTIONS[KINDS.index(kind)], *also}


def measures(event: Event, posts: Sequence[Post]) -> dict[str, float]:
    texts = [post.text for post in posts]
    found = {"key facts": 100 * fact_recall(event.name, texts)}
    # The encoder is English, and takes any two Arabic posts for the same.
    if not (arabic := pl.Series(texts).str.contains(r"\p{Arabic}").mean() > 0.5):
        found["repeats"] = repeated_lines(texts)
    if event.collection in ("T26", "idrisi"):
        labels = labelled(event).labels[[post.index for post in posts]]
        if event.collection == "T26":
            found["informative"] = 100 * labels["informative"].mean()
        elif any(post.section for post in posts) and labels["kind"].is_not_null().any():
            pairs = zip(posts, labels.select("label", "kind").rows(), strict=True)
            right = [post.section in right_sections(*label) for post, label in pairs if label[1]]
            found["right section" + ", Arabic" * arabic] = 100 * fmean(right)
    return found


def means(chosen: Sequence[Event], lines: Callable[[Event], Sequence[Post]]) -> list[str]:
    columns = defaultdict(list)
    for event in chosen:
        for name, value in measures(event, lines(event)).items():
            columns[name].append(value)
    return [f"{fmean(columns[name]):.1f}" if columns[name] else "" for name in MEASURES]


def _crises(chosen: Sequence[Event]) -> None:
    def lines_of(name: str) -> Callable[[Event], Sequence[Post]]:
        return lambda event: (
            microsumm.summarize(
                event.path, LINES, unseen_digest(event) if name == "digest" else name
            ).posts
        )

    rows = ([name, *means(chosen, lines_of(name))] for name in ("digest", "cowts", "random"))
    print_table([f"{len(chosen)} events, {LINES} lines", *MEASURES], rows)


def development() -> None:
    _crises(events())


def set_aside() -> None:
    from benchmarks.figures import development_figures

    with development_figures():
        _crises(events(set_aside=True))


def rouge_2(method: Method | str, event: dataset.Event, lines: int) -> dict[str, float]:
    texts = microsumm.summarize(event.texts, lines, method).texts
    return Scorer(event.references).score(texts, ["rouge-2"])["rouge-2"]


def papers_events() -> None:
    summarized, rows = dataset.read_dataset(DUTTA), []
    entrants = {
        "digest": Digest().unseen,
        "digest, goal=rouge": Digest(goal="rouge").unseen,
        "lsa": lambda _: "lsa",
        "longest": lambda _: "longest",
    }
    for name, without in entrants.items():
        scores = [rouge_2(without(e.name), e, DUTTA_LENGTHS[e.name]) for e in summarized]
        short = fmean(rouge_2(without(e.name), e, LINES)["f1"] for e in summarized)
        cells = [fmean(score[part] for score in scores) for part in ("recall", "f1")]
        rows.append([name, *(f"{x:.3f}" for x in (*cells, short, *(s["f1"] for s in scores)))])
    header = ["ROUGE-2 recall", "F1", f"F1 at {LINES} lines", *(e.name for e in summarized)]
    print_table(["method", *header], rows)


def election() -> None:
    (event,) = dataset.read_dataset(DATA / "fairsumm")
    scores = {name: rouge_2(name, event, event.length) for name in ("digest", "learn2summ", "lsa")}
    rows = ([name, f"{s['recall']:.3f}", f"{s['f1']:.3f}"] for name, s in scores.items())
    print_table(["US-Election", "ROUGE-2 recall", "F1"], rows)


def topics() -> None:
    sets = {
        name: [Corpus.from_posts(event.posts.frame) for event in dataset.read_dataset(DATA / name)]
        for name in ("fairsumm", "opinosis")
    }
    crises = events(set_aside=None)
    sets["crises"] = [Corpus.from_posts(microsumm.prepare(e.path).table.frame) for e in crises]
    tables = (
        pl.read_csv(event.path, infer_schema=False, new_columns=["id", "text", "label"])
        for event in crises
        if event.collection == "T6"
    )
    sets["CrisisLexT6, off-topic posts"] = [
        Corpus.from_texts(table.filter(label="off-topic")["text"].to_list()) for table in tables
    ]
    rows = [[name, len(corpora), sum(map(is_disaster, corpora))] for name, corpora in sets.items()]
    print_table(["data", "sets", "taken for a disaster"], rows)


def main(names: Sequence[str] = ()) -> None:
    for part in (development, set_aside, papers_events, election, topics):
        if not names or part.__name__ in names:
            part()


if __name__ == "__main__":
    main(sys.argv[1:])
