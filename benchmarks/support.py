"""Whether a line's other sources say what it says: python -m benchmarks.support [fit] [score]

fit     fit the model of `microsumm.briefing.support` to the development events, and write it
score   on the public events set aside
"""

from collections.abc import Sequence

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression

from benchmarks.brief_fit import CREDIT, candidates
from benchmarks.events import Event, events, invented_events
from benchmarks.harness import print_table, run_named
from benchmarks.regression import coefficients, linear
from benchmarks.statement_labels import keyed, of_event
from microsumm.briefing.model import save

_ALL, _MAIN_POINT = 2, 1
_C = 3
_PAIR = ["line", "source"]


def _labels(event: Event) -> pl.DataFrame:
    """How much of each `line` a `source` `says`. Both are rows of the event's statements."""
    posts = candidates(event).statements.posts
    rows = keyed(posts["index"].to_list(), posts["text"].to_list()).with_row_index("row")
    rows = rows.cast(pl.Int64).unique(["post", "key"], keep="first")
    return (
        of_event("support", event.name)
        .join(rows.rename({"row": "line"}), ["post", "key"])
        .join(rows.select(source="row", other="post", other_key="key"), ["other", "other_key"])
        .select(*_PAIR, "says")
    )


def _pairs(rows: Sequence[np.ndarray]) -> pl.DataFrame:
    return pl.DataFrame(list(rows), _PAIR, orient="col").cast(pl.Int64)


def fit() -> None:
    def examples(event: Event) -> pl.DataFrame:
        rows, features = candidates(event).support.comparable()
        return _pairs(rows).with_columns(**features).join(_labels(event), _PAIR).drop(_PAIR)

    table = pl.concat(map(examples, (*events(), *invented_events())))
    features = table.drop("says")
    fitted = LogisticRegression(C=_C, solver="newton-cholesky").fit(features, table["says"] == _ALL)
    save("support", {"says": linear(features.columns, coefficients(fitted))}, CREDIT)


def score() -> None:
    def judged(event: Event) -> pl.DataFrame:
        counted = _pairs(candidates(event).support.agreeing.nonzero()).with_columns(counted=True)
        table = _labels(event).join(counted, _PAIR, "left").fill_null(False)
        return table.with_columns(event=pl.lit(event.name))

    pairs = pl.concat(map(judged, events(set_aside=True)))
    lines = pairs.group_by("event", "line").agg(pl.max("says", "counted"))
    says = pl.col("says")
    shares = {
        "sources counted that say all of their line": pairs.filter("counted")["says"] == _ALL,
        "the same, or its main point": pairs.filter("counted")["says"] >= _MAIN_POINT,
        "true sources that are counted": pairs.filter(says == _ALL)["counted"],
        "lines with a true source that have one counted": lines.filter(says == _ALL)["counted"],
    }
    rows = ([name, f"{of.sum()} of {len(of)} ({of.mean():.0%})"] for name, of in shares.items())
    print_table(["labelled pairs", "share"], rows)


if __name__ == "__main__":
    run_named(fit, score, default="score")
