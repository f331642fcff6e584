"""Run every row of the paper's tables."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from statistics import fmean

from microsumm.bench import plots
from microsumm.bench.dataset import read_dataset
from microsumm.bench.dutta2018.published import OVERLAP, OVERLAP_EVENT, OVERLAP_POSTS, RECALLS
from microsumm.bench.findings import overlaps
from microsumm.bench.report import Cell, Plot, Report, Table
from microsumm.bench.train import examples
from microsumm.bench.trials import mean_score, try_method
from microsumm.ensembles.supervised import Example, Supervised
from microsumm.errors import InputError, require
from microsumm.methods import Budget, Method
from microsumm.metrics.rouge import signature
from microsumm.pipeline.request import Request
from microsumm.progress import track
from microsumm.registry import BASE_METHODS, create_method, method_class

EVENTS = ("hagupit", "hblast", "sandyhook", "uflood")


def _forms(name: str, *options: str) -> dict[str, Method]:
    """The method with every combination of these options' values, in the paper's order."""
    choices = (method_class(name).options()[option].choices for option in options)
    forms = {
        " ".join((name, *values)): create_method(name, dict(zip(options, values, strict=True)))
        for values in product(*choices)
    }
    return {label: forms[label] for label in RECALLS if label in forms} | forms


def supervised_forms() -> dict[str, Method]:
    return _forms("weighted-voting") | _forms("learn2summ", "ranker", "features")


def _methods() -> dict[str, dict[str, Method]]:
    return {
        "Table 2. Base methods": {name: create_method(name) for name in BASE_METHODS},
        "Table 3. Unsupervised ensembles": _forms("voting")
        | _forms("engraphsumm", "similarity", "grouping", "representative"),
        "Table 4. Supervised ensembles, leave-one-event-out": supervised_forms(),
    }


def reproduce(folder: Path, *, seed: int = 0, k: int = 0) -> Report:
    """`k` is the posts in a summary, or 0 for as many as the event's references have."""
    request = Request(k=k or None, seed=seed, method="voting")
    events = read_dataset(folder)
    if tuple(event.name for event in events) != EVENTS:
        raise InputError(
            f"{folder} is not the paper's data set, whose events are {', '.join(EVENTS)}."
        )
    # A missing extra shows now, not after a minute's work.
    for module in ("gensim", "networkx", "sklearn"):
        require(module, "ensembles")
    prepared = examples(events, request, keep_copies=True)
    methods = _methods()
    every = {label: method for table in methods.values() for label, method in table.items()}
    rows = {
        label: _row(label, method, prepared, seed)
        for label, method in track(every.items(), "Reproducing Dutta 2018")
    }
    lengths = ", ".join(f"{example.name} {example.budget.size}" for example in prepared)
    note = f"Recall, mean of the events. Copies are kept. Posts in a summary: {lengths}."
    signed = signature("standard", (len(event.references) for event in events))
    tables = [
        Table(title, [rows[label] for label in table], note, signed)
        for title, table in methods.items()
    ]
    overlap, pairs, heat_map = _overlap(prepared[EVENTS.index(OVERLAP_EVENT)], seed)
    drawn = {f"table-{number}": _beside_paper(table) for number, table in enumerate(tables, 2)}
    return Report([overlap, *tables, pairs], {"table-1": heat_map, **drawn})


def _row(label: str, method: Method, prepared: Sequence[Example], seed: int) -> Mapping[str, Cell]:
    scores, words = [], []
    for example in prepared:
        others = [other for other in prepared if other is not example]
        fair = method.fit(others, seed) if isinstance(method, Supervised) else method
        trial = try_method(fair, example.corpus, example.budget, seed)
        scores.append(example.scorer.score(trial.texts, ("rouge-2", "rouge-l")))
        words.append(trial.words)
    rouge_2, rouge_l = RECALLS.get(label, (None, None))
    ours = mean_score(scores, "rouge-2", "recall")
    return {
        "method": label,
        "rouge-2": ours,
        "paper rouge-2": rouge_2,
        "difference": None if rouge_2 is None else ours - rouge_2,
        "rouge-l": mean_score(scores, "rouge-l", "recall"),
        "paper rouge-l": rouge_l,
        "rouge-2 f1": mean_score(scores, "rouge-2", "f1"),
        "words": round(fmean(words)),
    }


def _overlap(example: Example, seed: int) -> tuple[Table, Table, Plot]:
    budget = Budget(OVERLAP_POSTS)
    trials = {n: [try_method(create_method(n), example.corpus, budget, seed)] for n in BASE_METHODS}
    counts = overlaps(trials)
    rows = []
    pairs: list[dict[str, Cell]] = []
    for name, initials, ours in zip(BASE_METHODS, OVERLAP, counts, strict=True):
        row: dict[str, Cell] = {"method": f"{initials} {name}"}
        for other, count, theirs in zip(OVERLAP, ours, OVERLAP[initials], strict=True):
            row[other] = None if theirs is None else f"{count:.0f} ({theirs})"
            pairs.append({"pair": f"{initials} {other}", "shared": round(count), "paper": theirs})
        rows.append(row)
    note = f"Posts shared by summaries of {OVERLAP_POSTS}; the paper's count is in brackets."
    table = Table(f"Table 1. Overlap of the base methods on {example.name}", rows, note)
    numbers = Table("Overlap as numbers", pairs, for_people=False)
    return table, numbers, partial(plots.heat_map, labels=list(BASE_METHODS), counts=counts)


def _beside_paper(table: Table) -> Plot:
    columns = {"microsumm": "rouge-2", "paper": "paper rouge-2"}
    return partial(
        plots.dots,
        labels=[str(row["method"]) for row in table.rows],
        series={name: [row[column] for row in table.rows] for name, column in columns.items()},
        axis="ROUGE-2 recall",
        signature=table.signature,
    )
