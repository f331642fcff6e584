"""Plots for reports. Each draws on the matplotlib `Axes` that it is given."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np

from microsumm.types import Floats

# A dollar sign in a method's label starts no formula.
_LABELS = {"parse_math": False, "fontsize": 8}


def _rows(axes: Any, labels: Sequence[str], axis: str, signature: str) -> None:
    axes.figure.set_figheight(1.5 + 0.22 * len(labels))
    axes.set_yticks(range(len(labels)), labels, **_LABELS)
    axes.set(xlabel=axis, ylim=(len(labels) - 0.5, -0.5))
    axes.set_xlim(left=0)
    axes.grid(alpha=0.3)
    axes.figure.supxlabel(signature, fontsize=6)


def dots(
    axes: Any, labels: Sequence[str], series: Mapping[str, Any], axis: str, signature: str = ""
) -> None:
    for (name, values), marker in zip(series.items(), cycle("ox+")):
        axes.plot(np.array(values, dtype=float), range(len(labels)), marker, label=name)
    if len(series) > 1:
        axes.legend()
    _rows(axes, labels, axis, signature)


def intervals(axes: Any, rows: Sequence[Mapping[str, Any]], axis: str, signature: str) -> None:
    axes.hlines(range(len(rows)), [row["low"] for row in rows], [row["high"] for row in rows])
    means = {axis: [row["mean"] for row in rows]}
    dots(axes, [row["method"] for row in rows], means, f"{axis}, with 95% interval", signature)


def heat_map(axes: Any, labels: Sequence[str], counts: Floats) -> None:
    between = np.ma.masked_array(counts, np.eye(len(labels), dtype=bool))
    axes.figure.set_figheight(7)
    # The scale's dark half stays unused, so that black figures can be read on every cell.
    axes.imshow(between, cmap="Blues", vmin=0, vmax=2 * max(between.filled(0).max(), 1))
    axes.set_xticks(range(len(labels)), labels, rotation=45, ha="right", **_LABELS)
    axes.set_yticks(range(len(labels)), labels, **_LABELS)
    axes.set_title("Posts that two summaries share")
    for (row, column), count in np.ma.ndenumerate(between):
        axes.text(column, row, f"{count:.0f}", ha="center", va="center", fontsize=8)
