"""Figures 2 to 6, each with the paper's panels and events."""

from functools import partial
from typing import Any

import numpy as np

from microsumm.bench.report import Plot
from microsumm.bench.saini2019.experiment import Results
from microsumm.bench.saini2019.published import BEST, SIZES, Variant
from microsumm.evolve.pareto import front_ranks

_WITH_SOM = BEST._replace(som=True)
_COLOURS = {_WITH_SOM: "tab:blue", BEST: "tab:red"}
_OBJECTIVES = ("Ob1, anti-redundancy", "Ob2, tf-idf")
_RANKS_NAMED = 4


def figures(results: Results) -> dict[str, Plot]:
    return {
        "figure-2-objectives": partial(_objectives, results),
        "figure-3-new-solutions": partial(_new_solutions, results),
        "figure-4-fronts-with-som": partial(_fronts, results, _WITH_SOM),
        "figure-5-fronts-without-som": partial(_fronts, results, BEST),
        "figure-6-box-plots": partial(_boxes, results),
    }


def _panels(axes: Any, title: str, rows: int, columns: int, **shared: Any) -> Any:
    """Panels in place of the one that a report hands out."""
    figure = axes.figure
    axes.remove()
    figure.set_size_inches(10, 1 + 3 * rows)
    figure.suptitle(title)
    return figure.subplots(rows, columns, **shared)


def _over_generations(panel: Any, runs: Any, **style: Any) -> None:
    """The mean of the seeds, in a band from their least to their most."""
    steps = np.arange(len(runs[0]))
    panel.plot(steps, np.mean(runs, axis=0), marker=".", **style)
    panel.fill_between(steps, np.min(runs, 0), np.max(runs, 0), color=style["color"], alpha=0.15)
    panel.grid(alpha=0.3)


def _objectives(results: Results, axes: Any) -> None:
    title = f"Best value of each objective ({BEST}): mean and range of the seeds"
    panels = _panels(axes, title, 2, 2, sharex=True)
    for column, event in zip(panels.T, ("sandyhook", "uflood"), strict=True):
        histories = results.histories[BEST, event]
        best = np.array([[g.values.max(axis=0) for g in history] for history in histories])
        for place, (panel, name) in enumerate(zip(column, _OBJECTIVES, strict=True)):
            _over_generations(panel, best[:, :, place], color=_COLOURS[BEST])
            panel.set_ylabel(name)
        column[0].set_title(event)
        column[1].set_xlabel("generation")


def _new_solutions(results: Results, axes: Any) -> None:
    title = f"New solutions that survive ({BEST.label}): mean and range of the seeds"
    panels = _panels(axes, title, 1, 2, sharey=True)
    for panel, event in zip(panels, ("sandyhook", "hblast"), strict=True):
        for variant, colour in _COLOURS.items():
            counts = [[g.new.sum() for g in run] for run in results.histories[variant, event]]
            _over_generations(panel, counts, color=colour, label=variant.mating)
        panel.set(title=event, xlabel="generation")
    panels[0].set(ylabel="new solutions", ylim=(0, None))
    panels[0].legend()


def _fronts(results: Results, variant: Variant, axes: Any) -> None:
    panels = _panels(axes, f"Fronts on hagupit ({variant}), first seed", 1, 3)
    history = results.histories[variant, "hagupit"][0]
    for panel, number in zip(panels, np.array([0, 2, 4]) * (len(history) - 1) // 5, strict=True):
        values = history[number].values
        ranks = np.minimum(front_ranks(values), _RANKS_NAMED)
        for rank in np.unique(ranks):
            points = values[ranks == rank]
            points = points[np.argsort(points[:, 0])]
            later = rank == _RANKS_NAMED
            style = {"color": "0.6", "ls": ""} if later else {"color": f"C{rank}", "lw": 0.7}
            label = "later fronts" if later else f"front {rank}"
            panel.plot(*points.T, marker="o", markersize=4, label=label, **style)
        panel.set(title=f"generation {number}", xlabel=_OBJECTIVES[0], ylabel=_OBJECTIVES[1])
        panel.locator_params(axis="x", nbins=4)
        panel.legend(fontsize=7)


def _boxes(results: Results, axes: Any) -> None:
    title = f"Recall of the summaries on the last front ({BEST.label}), all seeds, saini yardstick"
    panels = _panels(axes, title, 2, len(SIZES), sharey="row")
    for row, measure in zip(panels, ("rouge-2", "rouge-l"), strict=True):
        for panel, event in zip(row, SIZES, strict=True):
            recalls = [
                [s.scores["saini"][measure]["recall"] for f in results.fronts[v, event] for s in f]
                for v in _COLOURS
            ]
            panel.boxplot(recalls, tick_labels=[v.mating for v in _COLOURS], widths=0.6)
            panel.set_title(event)
            panel.grid(axis="y", alpha=0.3)
        row[0].set_ylabel(measure.upper())
