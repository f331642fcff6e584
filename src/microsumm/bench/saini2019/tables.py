"""Tables I to IV, each on both yardsticks, and Welch's t-test."""

from collections.abc import Iterator, Sequence
from statistics import fmean

import numpy as np

from microsumm.bench.dutta2018.published import RECALLS
from microsumm.bench.report import Cell, Table
from microsumm.bench.saini2019 import published
from microsumm.bench.saini2019.experiment import (
    EXACT_LENGTH,
    LARGEST,
    MEASURES,
    NO_REPEATS,
    OTHER_COPIES,
    Label,
    Results,
)
from microsumm.bench.saini2019.published import BEST, RIVALS, SIZES, VARIANTS, Scores
from microsumm.metrics.rouge import signature
from microsumm.metrics.significance import welch_p
from microsumm.types import Floats

_SIGNATURES = {"saini": signature("saini", [1]), "standard": signature("standard", [3])}
_SBEST = "SBest chooses by ROUGE-1 against annotator 3, so no user can run it."

_Line = tuple[dict[str, Cell], Label, Sequence[str], Scores | None]
"""A row's first cells, what was run and on which events, and the paper's scores."""


def tables(results: Results) -> list[Table]:
    events = list(SIZES)
    first: list[_Line] = [
        ({"variant": str(variant)}, ("SBest", variant), events, paper)
        for variant, paper in zip(VARIANTS, published.TABLE_I, strict=True)
    ]
    second: list[_Line] = [
        ({"event": event, "variant": str(variant)}, ("SBest", variant), [event], paper)
        for event, scores in published.TABLE_II.items()
        for variant, paper in zip(VARIANTS, scores, strict=True)
    ]
    third: list[_Line] = [
        ({"variant": str(v), "event": e}, ("UBest", v), [e] if e in SIZES else events, paper)
        for v, scores in published.TABLE_III.items()
        for e, paper in scores.items()
    ]
    fourth: list[_Line] = [
        ({"method": f"{choice}, {variant}"}, (choice, variant), events, paper)
        for (choice, variant), paper in published.TABLE_IV.items()
    ]
    fourth += [({"method": EXACT_LENGTH}, EXACT_LENGTH, events, None)]
    fourth += [({"method": name}, name, events, (None, *RECALLS[name])) for name in RIVALS]
    borrowed = "The paper took the other methods' figures from Dutta 2018, on the other yardstick."
    return [
        *_on_both(results, "Table I. SBest, mean of the events", first, _SBEST),
        *_on_both(results, "Table II. SBest by event", second, _SBEST),
        *_on_both(results, "Table III. UBest by event", third, ""),
        *_on_both(results, "Table IV. Beside other methods", fourth, f"{_SBEST} {borrowed}"),
        *(_welch(results, yardstick) for yardstick in _SIGNATURES),
        _gap(results),
    ]


def _grid(
    results: Results, label: Label, events: Sequence[str], yardstick: str, measure: str,
    statistic: str = "recall",
) -> Floats:  # fmt: skip
    """A row for each event and a column for each seed."""
    runs = (results.outcomes[label, event] for event in events)
    return np.array([[run.scores[yardstick][measure][statistic] for run in own] for own in runs])


def _on_both(results: Results, title: str, lines: list[_Line], note: str) -> Iterator[Table]:
    runs = len(next(iter(results.outcomes.values())))
    copies = "kept" if results.keep_copies else "merged"
    note = f"Recall unless it says f1; mean of {runs} seeds; copies {copies}. {note}".strip()
    for yardstick, signed in _SIGNATURES.items():
        rows = [_row(results, yardstick, *line) for line in lines]
        widest = max(rows, key=len)
        rows = [dict.fromkeys(widest) | row for row in rows]
        yield Table(f"{title} ({yardstick} yardstick)", rows, note, signed)


def _row(
    results: Results, yardstick: str, cells: dict[str, Cell], label: Label, events: Sequence[str],
    paper: Scores | None,
) -> dict[str, Cell]:  # fmt: skip
    row = dict(cells)
    # A figure of the paper's stands only beside ours on the same yardstick.
    comparable = (label in RIVALS) == (yardstick == "standard")
    for place, measure in enumerate(MEASURES):
        row[measure] = float(_grid(results, label, events, yardstick, measure).mean())
        if paper and comparable and paper[place] is not None:
            row[f"paper {measure}"] = paper[place]
    row["rouge-2 f1"] = float(_grid(results, label, events, yardstick, "rouge-2", "f1").mean())
    runs = [run for event in events for run in results.outcomes[label, event]]
    return row | {
        "posts": round(fmean(run.posts for run in runs)),
        "words": round(fmean(run.words for run in runs)),
    }


def _welch(results: Results, yardstick: str) -> Table:
    rows: list[dict[str, Cell]] = []
    for measure, paper in published.P_VALUES.items():
        grids = {name: _grid(results, name, list(SIZES), yardstick, measure) for name in RIVALS}
        rival, theirs = max(grids.items(), key=lambda item: item[1].mean())
        for choice in ("SBest", "UBest"):
            ours = _grid(results, (choice, BEST), list(SIZES), yardstick, measure)
            rows.append(
                {
                    "measure": measure,
                    "choice": choice,
                    "best other": rival,
                    "difference": float(ours.mean() - theirs.mean()),
                    "p, seeds": welch_p(ours.mean(axis=0), theirs.mean(axis=0)),
                    "p, events": welch_p(ours.mean(axis=1), theirs.mean(axis=1)),
                    "paper p": paper if (choice, yardstick) == ("SBest", "saini") else None,
                }
            )
    note = (
        f"Recall of the variant {BEST}. Over seeds, p says whether the difference on these four "
        "events is luck; over events, whether to expect it on others."
    )
    title = f"Welch's t-test ({yardstick} yardstick)"
    return Table(title, rows, note, _SIGNATURES[yardstick], digits=5)


def _gap(results: Results) -> Table:
    def recalls(label: Label) -> Floats:
        return _grid(results, label, list(SIZES), "saini", "rouge-2")

    copies = "copies merged" if results.keep_copies else "copies kept"
    changes = {copies: OTHER_COPIES, LARGEST: LARGEST, NO_REPEATS: NO_REPEATS}
    columns = {
        choice: {
            "the paper": published.TABLE_IV[choice, BEST][1],
            "ours": float(recalls((choice, BEST)).mean()),
            "each event's worst seed": float(recalls((choice, BEST)).min(axis=1).mean()),
            "each event's best seed": float(recalls((choice, BEST)).max(axis=1).mean()),
            **{name: float(recalls(f"{choice}, {key}").mean()) for name, key in changes.items()},
        }
        for choice in ("UBest", "SBest")
    }
    rows: list[dict[str, Cell]] = [
        {"run": name, **{choice: column[name] for choice, column in columns.items()}}
        for name in columns["UBest"]
    ]
    note = f"ROUGE-2 recall of the variant {BEST}, with one change at a time. {_SBEST}"
    return Table("What moves the score (saini yardstick)", rows, note, _SIGNATURES["saini"])
