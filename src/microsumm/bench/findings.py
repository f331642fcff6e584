"""The tables of a comparison."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from statistics import fmean
from typing import Any

import numpy as np

from microsumm.bench import plots
from microsumm.bench.report import Cell, Plot, Report, Table
from microsumm.bench.trials import Trial, mean_score
from microsumm.ensembles.supervised import Example
from microsumm.metrics.rouge import MEASURES
from microsumm.metrics.significance import holm, interval, paired_p, ratio_units
from microsumm.types import Floats

Trials = Mapping[str, Sequence[Trial]]
"""Each method's trial on each event."""

_STATISTICS = ("recall", "f1")
_COSTS_NOTE = "Means for an event. Seconds leave out reading and tokenizing, but not imports."


def overlaps(trials: Trials) -> Floats:
    """How many posts each two methods' summaries share, averaged over the events."""

    def shared(ours: Sequence[Trial], theirs: Sequence[Trial]) -> float:
        return fmean(len({*a.rows} & {*b.rows}) for a, b in zip(ours, theirs, strict=True))

    return np.array([[shared(a, b) for b in trials.values()] for a in trials.values()])


def unscored(trials: Trials, notices: Sequence[str]) -> Report:
    labels, shared = list(trials), overlaps(trials)
    costs: list[dict[str, Cell]] = [
        {
            "method": label,
            "posts": round(fmean(len(trial.rows) for trial in own)),
            "words": round(fmean(trial.words for trial in own)),
            "seconds": fmean(trial.seconds for trial in own),
        }
        for label, own in trials.items()
    ]
    numbers = [str(number) for number in range(1, len(labels) + 1)]
    overlap: list[dict[str, Cell]] = [
        {"number": int(number), "method": label, **dict(zip(numbers, counts, strict=True))}
        for number, label, counts in zip(
            numbers, labels, shared.round().astype(int).tolist(), strict=True
        )
    ]
    said = (f"{label}: {n}" for label, own in trials.items() for t in own for n in t.notices)
    seconds = {"seconds": [row["seconds"] for row in costs]}
    return Report(
        [
            Table("Summaries", costs, _COSTS_NOTE),
            Table("Overlap", overlap, "Posts that two methods' summaries of an event share."),
        ],
        {
            "overlap": partial(plots.heat_map, labels=labels, counts=shared),
            "times": partial(plots.dots, labels=labels, series=seconds, axis="seconds"),
        },
        tuple(dict.fromkeys((*notices, *said))),
    )


def scored(
    trials: Trials, examples: Sequence[Example], signature: str, notices: Sequence[str]
) -> Report:
    rest = unscored(trials, notices)
    scores = {
        label: [e.scorer.score(trial.texts) for e, trial in zip(examples, own, strict=True)]
        for label, own in trials.items()
    }
    means = [
        {"method": label, **_means(own, _STATISTICS), "words": cost["words"]}
        for (label, own), cost in zip(scores.items(), rest.tables[0].rows, strict=True)
    ]
    tables = [Table("Scores", means, signature=signature)]
    units = {label: _units(trials[label], scores[label], examples) for label in trials}
    drawn: dict[str, Plot] = {}
    if (count := len(next(iter(units.values()))["recall"])) > 1:
        note = (
            f"95% intervals and paired t-tests over {count} "
            f"{'events' if len(examples) > 1 else 'reference posts'}, against {next(iter(units))}; "
            "p has Holm's correction."
        )
        for name in _STATISTICS:
            rows = list(_tests({label: own[name] for label, own in units.items()}))
            tables.append(Table(f"Significance of ROUGE-2 {name}", rows, note, signature))
            drawn[f"rouge-2-{name}"] = partial(
                plots.intervals, rows=rows, axis=f"ROUGE-2 {name}", signature=signature
            )
    each: list[dict[str, Cell]] = [
        {
            "method": label,
            "event": example.name,
            "words": trial.words,
            **_means([score], ("recall", "precision", "f1")),
        }
        for label in trials
        for example, trial, score in zip(examples, trials[label], scores[label], strict=True)
    ]
    by_event = Table("Each event", each, signature=signature, for_people=False)
    return Report([*tables, *rest.tables, by_event], {**drawn, **rest.plots}, rest.notices)


def _means(scores: Sequence[dict[str, Any]], statistics: Sequence[str]) -> dict[str, Cell]:
    return {f"{m} {s}": mean_score(scores, m, s) for m in MEASURES for s in statistics}


def _units(
    trials: Sequence[Trial], scores: Sequence[dict[str, Any]], examples: Sequence[Example]
) -> dict[str, Floats]:
    """ROUGE-2 for each event or, if there is only one, for each of its references' posts."""
    if len(examples) > 1:
        return {name: np.array([s["rouge-2"][name] for s in scores]) for name in _STATISTICS}
    hits, wanted, given = np.reshape(examples[0].scorer.by_sentence(trials[0].texts), (-1, 3)).T
    return {"recall": ratio_units(hits, wanted), "f1": ratio_units(2 * hits, wanted + given)}


def _tests(units: Mapping[str, Floats]) -> Iterator[dict[str, Cell]]:
    first, *others = units
    differences = {label: units[label] - units[first] for label in others}
    p_values = dict(zip(others, holm([*map(paired_p, differences.values())]), strict=True))
    for label, own in units.items():
        low, high = interval(own)
        yield {
            "method": label,
            "mean": float(own.mean()),
            "low": max(low, 0.0),
            "high": min(high, 1.0),
            "difference": float(differences[label].mean()) if label in differences else None,
            "p": p_values.get(label),
        }
