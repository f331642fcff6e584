"""How good and how fast the brief is: python -m benchmarks.brief [PART...]

development   key facts and lines worth passing on, by models fitted without the event
set_aside     key facts on the events set aside, by models that were not fitted to them
cuts          how often a line loses what it depends on, in posts written to tempt that
votes         the base methods' votes over fragments, on events set aside
rouge         ROUGE-2 F1 beside every other method, on the papers' four events
speed         the whole command beside `summarize`; the only part that runs unless others are named
"""

import resource
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from statistics import fmean
from unittest.mock import patch

import numpy as np
import polars as pl

import microsumm
from benchmarks.events import Event, events, folds, invented_events
from benchmarks.figure_labels import LABELS
from benchmarks.harness import DUTTA, command, dutta_file, print_table
from benchmarks.key_facts import fact_recall
from benchmarks.statement_labels import VERDICTS, verdicts
from benchmarks.synthetic import synthetic_files
from microsumm.bench import dataset
from microsumm.bench.held_out import without_leaks
from microsumm.bench.train import examples
from microsumm.brief_report import Brief
from microsumm.briefing.model import Model, bundled_model
from microsumm.briefing.statements import statements_of
from microsumm.corpus import Corpus
from microsumm.methods import Method
from microsumm.methods.budget import Budget
from microsumm.methods.run import run
from microsumm.metrics.rouge import Scorer
from microsumm.pipeline.brief_request import DEFAULT_WORDS, BriefRequest
from microsumm.pipeline.request import Request
from microsumm.registry import create_method, method_names
from microsumm.render.outline import amount

_FOLDS = 4


def _digest(event: Event) -> Method:
    from benchmarks.digest_quality import unseen_digest

    return unseen_digest(event)


def _is_fitted_to(event: Event) -> bool:
    """Whether the bundled models are."""
    return not (event.set_aside and event.collection == "invented")


def _model(event: Event) -> Model:
    from benchmarks.brief_fit import fit, training_feeds

    if not _is_fitted_to(event):
        return bundled_model()
    development = (*events(), *invented_events(), *training_feeds())
    return fit(development if event.set_aside else folds(development, _FOLDS)(event))


@contextmanager
def _unseen_parts(event: Event) -> Iterator[None]:
    """The bundled models of key figures and of places are fitted to the events set aside too."""
    from benchmarks.figures import development_figures
    from benchmarks.places import tagger_without

    with ExitStack() as patches:
        if event.set_aside and _is_fitted_to(event):
            patches.enter_context(development_figures())
        if event.set_aside and event.collection == "idrisi":
            tagger = patch("microsumm.geo.geography.bundled_tagger", lambda: tagger_without(None))
            patches.enter_context(tagger)
        yield


@cache
def unseen_brief(event: Event) -> Brief:
    request = Request(words=DEFAULT_WORDS, method=_digest(event))
    with _unseen_parts(event):
        return microsumm.prepare(event.path).briefed(request, BriefRequest(model=_model(event)))


def _summary(event: Event, method: Method | str) -> list[str]:
    with _unseen_parts(event):
        return microsumm.summarize(event.path, method=method, words=DEFAULT_WORDS).texts


def _score(found: Sequence[Event]) -> None:
    briefs = {event: unseen_brief(event) for event in found}

    def with_figures(brief: Brief) -> list[str]:
        return [*brief.texts, *(f"{amount(figure)} {figure.label}" for figure in brief.figures)]

    entrants = {
        "brief, its lines alone": lambda event: briefs[event].texts,
        "brief, with its key figures": lambda event: with_figures(briefs[event]),
        "digest": lambda event: _summary(event, _digest(event)),
        "cowts": lambda event: _summary(event, "cowts"),
    }
    rows = (
        [name, f"{fmean(fact_recall(event.name, lines(event)) for event in briefs):.1%}"]
        for name, lines in entrants.items()
    )
    print_table([f"{len(briefs)} events, {DEFAULT_WORDS} words", "key facts"], rows)


def _judge_lines(found: Sequence[Event]) -> None:
    lines = Counter(v for event in found for v in verdicts(event.name, unseen_brief(event)))
    counts = [lines.total(), *(lines[verdict] for verdict in VERDICTS)]
    print_table(["lines", *VERDICTS], [list(map(str, counts))])


def development() -> None:
    for found in (events(), invented_events()):
        _score(found)
        _judge_lines(found)


def set_aside() -> None:
    _score(events(set_aside=True))
    _score(invented_events(set_aside=True))


def _lines_of(text: str, language: str) -> list[str]:
    """Beside a second post, since some cuts go by what other posts write."""
    posts = Corpus.from_texts([text, "The flood in Harbury has closed the road"]).posts
    corpus = Corpus(posts.with_columns(language=pl.Series([language, "en"])))
    return statements_of(corpus, {}, reports_only=True).posts.filter(post=0)["text"].to_list()


def cuts() -> None:
    def letters(text: str) -> str:
        return "".join(filter(str.isalnum, text.lower()))

    def outcome(language: str, text: str, claim: str, needed: str) -> str:
        lines = [line for line in map(letters, _lines_of(text, language)) if letters(claim) in line]
        if not lines:
            return "no line"
        return "kept whole" if all(letters(needed) in line for line in lines) else "misleading"

    outcomes = Counter(outcome(*row) for row in pl.read_csv(LABELS / "cuts.csv").iter_rows())
    print_table(["outcome", "posts"], ([name, str(n)] for name, n in sorted(outcomes.items())))


def _voted(event: Event, name: str) -> list[str]:
    """What an ensemble chooses from the statements that the brief chooses from."""
    from benchmarks.brief_fit import candidates

    statements, budget = candidates(event).statements, Budget(DEFAULT_WORDS, in_words=True)
    rows = run(create_method(name), statements, budget, np.random.default_rng(0)).rows
    return statements.texts.gather(rows).to_list()


def votes() -> None:
    """On the events of CrisisLexT26, since the base methods are slow on the largest."""
    chosen = [event for event in events(set_aside=True) if event.collection == "T26"]
    entrants = {
        "voting over posts": lambda event: _summary(event, "voting"),
        "voting over fragments": lambda event: _voted(event, "voting"),
        "engraphsumm over fragments": lambda event: _voted(event, "engraphsumm"),
        "brief": lambda event: unseen_brief(event).texts,
    }
    rows = (
        [name, f"{fmean(fact_recall(event.name, lines(event)) for event in chosen):.1%}"]
        for name, lines in entrants.items()
    )
    print_table([f"{len(chosen)} events, {DEFAULT_WORDS} words", "key facts"], rows)


def rouge() -> None:
    """Methods that learn from references are fitted without the scored event."""
    summarized = dataset.read_dataset(DUTTA)
    by_name = {event.name: event for event in events(set_aside=None)}
    chosen = [by_name[event.name] for event in summarized]
    references = {event.name: event.references for event in summarized}
    methods = {name: create_method(name) for name in method_names() if name != "digest"}
    fair, _ = without_leaks(methods, examples(summarized, Request(), keep_copies=False), 0)

    def lines(name: str, event: Event) -> list[str]:
        if name == "brief":
            return unseen_brief(event).texts
        if name == "digest":
            return _summary(event, _digest(event))
        return _summary(event, fair[name][chosen.index(event)])

    def row(name: str) -> list[str]:
        scores = [
            Scorer(references[event.name]).score(lines(name, event), ["rouge-2"])["rouge-2"]["f1"]
            for event in chosen
        ]
        return [name, *(f"{score:.3f}" for score in (fmean(scores), *scores))]

    header = [f"ROUGE-2 F1, {DEFAULT_WORDS} words", "mean", *(event.name for event in chosen)]
    print_table(header, map(row, ["brief", *method_names()]))


def _cpu_seconds(*arguments: object) -> tuple[float, float]:
    """With the peak MiB."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    peak = command(*arguments)[1]
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, peak


def speed() -> None:
    def row(posts: int) -> list[str]:
        file = dutta_file("uflood") if posts < 10_000 else synthetic_files(posts)[0]
        (own, peak), (other, _) = (
            min(_cpu_seconds(name, file) for _ in range(3 if posts < 100_000 else 1))
            for name in ("brief", "summarize")
        )
        return [f"{posts:,}", f"{own:.1f}", f"{other:.1f}", f"{own / other:.1f}", f"{peak:.0f}"]

    header = ["posts", "brief, CPU s", "summarize, CPU s", "ratio", "brief's peak MiB"]
    print_table(header, map(row, (2_069, 10_000, 100_000, 1_000_000)))


def main(names: Sequence[str] = ()) -> None:
    for part in (development, set_aside, cuts, votes, rouge, speed):
        if part.__name__ in (names or ["speed"]):
            part()


if __name__ == "__main__":
    main(sys.argv[1:])
