"""How often key figures are right, and how long they take: python -m benchmarks.figures TASK

score      the development events and the written cases, by whichever microsumm is on the path
set-aside  the same for the events set aside, which is only for a finished design
fit        fit the model to the development events and the invented plots, and write it
cross      score each development event by a model that was fitted without it
time       finding and settling, on synthetic posts and on posts that are nothing but counts
"""

import json
import sys
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from importlib import import_module
from importlib.util import find_spec

import polars as pl

from benchmarks.events import events
from benchmarks.figure_labels import (
    SCORE_HEADER,
    Case,
    Shown,
    Verdict,
    event_cases,
    score_row,
    verdicts,
)
from benchmarks.figure_stories import posts_of, stories, written_cases
from benchmarks.harness import print_table, seconds
from microsumm.figures import find_claims, key_figures
from microsumm.types import POST_SCHEMA

_STORY_VERSIONS, _FOLDS = 20, 5


def _posts(source: object) -> pl.DataFrame:
    """The first release can be scored too, and has its reader elsewhere."""
    package, module = ("read", "sources") if find_spec("microsumm.read") else ("io", "read")
    options = import_module(f"microsumm.{package}.options").ReadOptions()
    table = import_module(f"microsumm.{package}.{module}").read_posts(source, options)
    return table.frame.select(*POST_SCHEMA)


def _event_cases(*, set_aside: bool) -> list[Case]:
    found = events(set_aside=set_aside)
    return [case for event in found for case in event_cases(event, _posts(event.path))]


def shown_for(case: Case) -> list[Shown]:
    """Figures of the first release have no kind, place or unit."""
    return [
        Shown(
            getattr(figure, "kind", figure.label),
            getattr(figure, "place", None) or "",
            (getattr(figure, "unit", None) or "").strip("%"),
            figure.current.value,
        )
        for figure in key_figures(find_claims(case.posts), case.posts["text"])
    ]


def _judged(cases: Iterable[Case]) -> Iterator[Verdict]:
    return (verdict for case in cases for verdict in verdicts(case, shown_for(case)))


def _print_scores(groups: dict[str, Iterable[Verdict]]) -> None:
    rows = ([name, *score_row(judged)] for name, judged in groups.items())
    print_table(["cases", *SCORE_HEADER], rows)


def score(*, set_aside: bool = False) -> None:
    cases = _event_cases(set_aside=set_aside)
    groups = {
        "all cut-offs": _judged(cases),
        "all posts": _judged(case for case in cases if case.name.endswith("100%")),
    }
    _print_scores(groups if set_aside else groups | {"written cases": _judged(written_cases())})


def fit() -> None:
    from benchmarks import figure_fit
    from microsumm.figures.evidence import MODEL_FILE

    cases = [*_event_cases(set_aside=False), *stories(_STORY_VERSIONS)]
    model = figure_fit.fit(list(map(figure_fit.prepare, cases)))
    MODEL_FILE.write_text(json.dumps(asdict(model), indent=2) + "\n", "utf-8")


def cross() -> None:
    from benchmarks.figure_fit import fit, judged, prepare

    invented = list(map(prepare, stories(_STORY_VERSIONS)))
    real = list(map(prepare, _event_cases(set_aside=False)))
    # An event that is in two collections is one event.
    twins = [prepared.case.event.removeprefix("T6_").lower() for prepared in real]
    folds = [sorted(set(twins)).index(name) % _FOLDS for name in twins]
    by_event: dict[str, list[Verdict]] = {}
    for fold in range(_FOLDS):
        model = fit([p for p, of in zip(real, folds, strict=True) if of != fold] + invented)
        for prepared in (p for p, of in zip(real, folds, strict=True) if of == fold):
            by_event.setdefault(prepared.case.event, []).extend(judged(prepared, model))
    everything = [verdict for judged in by_event.values() for verdict in judged]
    _print_scores({**dict(sorted(by_event.items())), "all events": everything})


def _timing_row(name: str, posts: pl.DataFrame) -> list[str]:
    claims = find_claims(posts)
    finding = seconds(lambda: find_claims(posts))
    settling = seconds(lambda: key_figures(claims, posts["text"]))
    return [name, f"{len(claims):,}", f"{finding:.3f}", f"{settling:.3f}"]


def time() -> None:
    from benchmarks.synthetic import synthetic_files

    inputs = {f"{n:,} posts": _posts(synthetic_files(n)) for n in (2_000, 100_000, 1_000_000)}
    for counts in (3_000, 30_000):
        text = ", ".join(f"{n} dead in Harbury" for n in range(2, counts))
        texts = [f"{opening} {text}" for opening in ("Flood:", "Latest:", "Police say")]
        inputs[f"3 posts of {counts:,} counts"] = posts_of(texts, timed=True)
    header = ["input", "claims", "finding (s)", "settling (s)"]
    print_table(header, (_timing_row(*named) for named in inputs.items()))


if __name__ == "__main__":
    tasks = {"set-aside": lambda: score(set_aside=True)}
    tasks |= {task.__name__: task for task in (score, fit, cross, time)}
    tasks[sys.argv[1] if sys.argv[1:] else "score"]()
