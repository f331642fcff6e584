"""Queries by words and by meaning, against IDRISI's kinds of post.

python -m benchmarks.queries [MODEL] [set-aside]
"""

import sys

import numpy as np
import polars as pl

import microsumm
from benchmarks.events import events
from benchmarks.harness import print_table
from microsumm.embed.hub import SENTENCE_MODEL
from microsumm.pipeline.request import Request

QUERIES = {
    "injured_or_dead_people": ("people killed or injured", "muertos o heridos"),
    "infrastructure_and_utility_damage": ("damage to buildings", "daños en edificios"),
    "displaced_people_and_evacuations": ("evacuations", "evacuaciones"),
    "rescue_volunteering_or_donation_effort": ("donations", "donaciones"),
    "caution_and_advice": ("warnings", "advertencias"),
}
FEWEST_RELEVANT = 20


def main(arguments: list[str]) -> None:
    model = next((name for name in arguments if name != "set-aside"), SENTENCE_MODEL)
    scores: dict[tuple[str, str], list[list[float]]] = {}
    for event in events(set_aside="set-aside" in arguments):
        if event.collection != "idrisi":
            continue
        view = microsumm.prepare(event.path).view(Request())
        labels = pl.read_ndjson(event.path)["label"].gather(view.corpus.posts["index"]).to_numpy()
        for kind, queries in QUERIES.items():
            if (relevant := labels == kind).sum() < FEWEST_RELEVANT:
                continue
            for language, query in zip(("English", "Spanish"), queries, strict=True):
                for by, encoder in (("words", None), ("meaning too", model)):
                    try:
                        found = view.searched(query, encoder)[1]
                    except microsumm.OptionError:
                        found = np.zeros_like(relevant)
                    counts = [(found & relevant).sum(), found.sum(), relevant.sum()]
                    scores.setdefault((language, by), []).append(counts)
    rows = []
    for key, counts in scores.items():
        hits, found, relevant = np.sum(counts, axis=0)
        rates = hits / max(found, 1), hits / relevant, 2 * hits / (found + relevant)
        rows.append([*key, len(counts), *(f"{rate:.2f}" for rate in rates)])
    print_table(["query in", "by", "queries", "precision", "recall", "F1"], rows)


if __name__ == "__main__":
    main(sys.argv[1:])
