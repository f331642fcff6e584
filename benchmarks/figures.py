"""How often key figures are right, and how long they take: python -m benchmarks.figures TASK

score      the events that the model is fitted to, and the written cases
set-aside  the invented events that are set aside, which is only for a finished design
fit        fit the model to all other events and the invented plots, and write it
cross      score those events, each by a model that was fitted without it
time       finding and settling, on synthetic posts and on posts that are nothing but counts

The first two go by whichever microsumm is on the path.
"""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from itertools import chain
from typing import Any
from unittest.mock import patch

import polars as pl

from benchmarks.events import Event, events, invented_events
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

_STORY_VERSIONS, _FOLDS = 24, 5


def _posts(source: object) -> pl.DataFrame:
    """The first release can be scored too, and has its reader elsewhere."""
    package, module = ("read", "sources") if find_spec("microsumm.read") else ("io", "read")
    options = import_module(f"microsumm.{package}.options").ReadOptions()
    table = import_module(f"microsumm.{package}.{module}").read_posts(source, options)
    return table.frame.select(*POST_SCHEMA)


def _cases(event: Event) -> list[Case]:
    return list(event_cases(event, _posts(event.path)))


def _fitted_events() -> dict[str, list[Event]]:
    """The errors on the public events that were set aside have been read, so they are no test."""
    return {"public": events(set_aside=None), "invented": invented_events()}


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


def _judged_events(found: Iterable[Event]) -> Iterator[Verdict]:
    return _judged(case for event in found for case in _cases(event))


def score() -> None:
    groups = {name: _judged_events(found) for name, found in _fitted_events().items()}
    _print_scores(groups | {"written cases": _judged(written_cases())})


def set_aside() -> None:
    _print_scores({"invented, set aside": _judged_events(invented_events(set_aside=True))})


@cache
def _fitted(*training: Event) -> dict[str, Any]:
    from benchmarks import figure_fit

    examples = list(figure_fit.plot_examples(stories(_STORY_VERSIONS)))
    for event in training:
        examples += figure_fit.event_examples(_cases(event))
    return figure_fit.fit(examples)


def fit() -> None:
    from microsumm.figures.model import MODEL_FILE

    saved = json.dumps(_fitted(*chain(*_fitted_events().values())), separators=(",", ":"))
    MODEL_FILE.write_text(saved + "\n", "utf-8")


def development_figures() -> AbstractContextManager[object]:
    """To score a digest or a brief on the events set aside, which the shipped model has seen."""
    from microsumm.figures.model import Model

    model = Model.from_json(_fitted(*events(), *invented_events()))
    return patch("microsumm.figures.settle.shipped_model", lambda: model)


def cross() -> None:
    from benchmarks.figure_fit import asked, event_examples, fit, plot_examples, tallies_of
    from microsumm.figures.model import Model
    from microsumm.figures.settle import answers

    groups = _fitted_events()
    cases = {event: _cases(event) for event in chain(*groups.values())}
    examples = {event: list(event_examples(own)) for event, own in cases.items()}
    plots = list(plot_examples(stories(_STORY_VERSIONS)))
    # An event that is in two collections is one event.
    twins = {event: event.name.removeprefix("T6_").lower() for event in cases}
    names = sorted(set(twins.values()))
    judged: dict[Event, list[Verdict]] = {}
    for fold in range(_FOLDS):
        held = [event for event in cases if twins[event] in names[fold::_FOLDS]]
        others = (examples[event] for event in cases if event not in held)
        model = Model.from_json(fit(chain(plots, *others)))
        for event in held:
            for case in cases[event]:
                shown = [Shown(*asked(q), value) for q, value in answers(tallies_of(case), model)]
                judged.setdefault(event, []).extend(verdicts(case, shown))
    totals = {name: chain(*map(judged.__getitem__, found)) for name, found in groups.items()}
    _print_scores({event.name: judged[event] for event in cases} | totals)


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
    tasks = {"set-aside": set_aside}
    tasks |= {task.__name__: task for task in (score, fit, cross, time)}
    tasks[sys.argv[1] if sys.argv[1:] else "score"]()
