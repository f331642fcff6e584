"""Run every variant, and every rival of Table IV, on each event with each seed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from microsumm.bench.dataset import Event, read_dataset
from microsumm.bench.saini2019.published import BEST, RIVALS, SIZES, VARIANTS, Variant
from microsumm.bench.trials import try_method
from microsumm.corpus import Corpus
from microsumm.errors import InputError
from microsumm.evolve.mootweetsumm import MooTweetSumm, sbest_first
from microsumm.evolve.search import Generation
from microsumm.methods import Budget, Method
from microsumm.metrics.rouge import Scorer
from microsumm.progress import track
from microsumm.registry import create_method

MEASURES = ("rouge-1", "rouge-2", "rouge-l")
EXACT_LENGTH = "mootweetsumm, default options"
OTHER_COPIES = "other copies"
LARGEST = "always the most posts allowed"
NO_REPEATS = "skip_repeats"

Label = str | tuple[str, Variant]
"""A method's name, or UBest or SBest with a variant."""


@dataclass(frozen=True)
class Outcome:
    scores: dict[str, dict[str, Any]]
    """By yardstick."""
    posts: int
    words: int


class Arena:
    """An event, prepared once for all runs on it, which therefore share their distances."""

    def __init__(self, event: Event, *, keep_copies: bool) -> None:
        self.name, self.length = event.name, event.length
        self.corpus = Corpus.from_posts(event.posts.frame, keep_copies=keep_copies)
        self.scorers = {
            "saini": Scorer(event.references[2:3], "saini"),
            "standard": Scorer(event.references, "standard"),
        }

    def judge(self, rows: Sequence[int], yardsticks: Iterable[str] = ()) -> Outcome:
        texts = self.corpus.posts[list(rows)].sort("index")["text"].to_list()
        scores = {y: self.scorers[y].score(texts, MEASURES) for y in yardsticks or self.scorers}
        return Outcome(scores, len(rows), int(self.corpus.word_counts[list(rows)].sum()))

    def evolve(self, method: MooTweetSumm, seed: int) -> list[Generation]:
        budget = Budget(SIZES[self.name][1])
        return list(method.evolve(self.corpus, budget, np.random.default_rng(seed)))

    def method(self, variant: Variant, **options: Any) -> MooTweetSumm:
        """As the paper has it, but for `options`."""
        paper: dict[str, Any] = {"min_posts": SIZES[self.name][0], "skip_repeats": False}
        return MooTweetSumm(objectives=variant.objectives, som=variant.som, **paper | options)

    def chosen(self, method: MooTweetSumm, last: Generation) -> dict[str, Outcome]:
        front = method.ubest_first(self.corpus, last)
        seen = sbest_first(self.corpus, front, self.scorers["saini"])
        return {"UBest": self.judge(front[0].rows), "SBest": self.judge(seen[0].rows)}


_lists: Any = partial(defaultdict, list)


@dataclass(frozen=True)
class Results:
    """Keys end in an event's name, and lists have an entry for each seed."""

    keep_copies: bool
    outcomes: dict[tuple[Label, str], list[Outcome]] = field(default_factory=_lists)
    histories: dict[tuple[Variant, str], list[list[Generation]]] = field(default_factory=_lists)
    fronts: dict[tuple[Variant, str], list[list[Outcome]]] = field(default_factory=_lists)


def read_arenas(folder: Path, *, keep_copies: bool) -> list[Arena]:
    events = {event.name: event for event in read_dataset(folder)}
    if events.keys() != SIZES.keys() or any(len(e.references) != 3 for e in events.values()):
        raise InputError(
            f"{folder} is not the paper's data set: {', '.join(SIZES)}, with three references each."
        )
    return [Arena(events[name], keep_copies=keep_copies) for name in SIZES]


def run_experiment(folder: Path, seeds: range, *, keep_copies: bool) -> Results:
    arenas, results = read_arenas(folder, keep_copies=keep_copies), Results(keep_copies)
    others = read_arenas(folder, keep_copies=not keep_copies)
    rivals = {label: _rival(label) for label in RIVALS} | {EXACT_LENGTH: MooTweetSumm()}
    steps = list(product(zip(arenas, others, strict=True), seeds))
    for (arena, other), seed in track(steps, "Reproducing Saini 2019"):
        for label, rival in rivals.items():
            trial = try_method(rival, arena.corpus, Budget(arena.length), seed)
            results.outcomes[label, arena.name].append(arena.judge(trial.rows))
        for variant in VARIANTS:
            _run_variant(results, arena, variant, seed)
        for change, place, method in (
            (OTHER_COPIES, other, other.method(BEST)),
            (LARGEST, arena, arena.method(BEST, min_posts=0)),
            (NO_REPEATS, arena, arena.method(BEST, skip_repeats=True)),
        ):
            for choice, outcome in place.chosen(method, place.evolve(method, seed)[-1]).items():
                results.outcomes[f"{choice}, {change}", arena.name].append(outcome)
    return results


def _run_variant(results: Results, arena: Arena, variant: Variant, seed: int) -> None:
    method = arena.method(variant)
    history = arena.evolve(method, seed)
    last = history[-1]
    for choice, outcome in arena.chosen(method, last).items():
        results.outcomes[(choice, variant), arena.name].append(outcome)
    if variant.label == BEST.label:
        results.histories[variant, arena.name].append(history)
        front = [arena.judge(last.rows(solution), ["saini"]) for solution in last.front]
        results.fronts[variant, arena.name].append(front)


def _rival(label: str) -> Method:
    name, *values = label.split()
    options = zip(("similarity", "grouping", "representative"), values, strict=False)
    return create_method(name, dict(options))
