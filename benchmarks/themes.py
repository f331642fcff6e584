"""How well and how fast themes are found: python -m benchmarks.themes [PART...]

The parts are `known`, `encoder`, `bertopic`, `stands-for` and `scale`. Add `set-aside` to score.
BERTopic needs torch, so it runs in an environment of its own, whose Python is BERTOPIC_PYTHON.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

import microsumm
from benchmarks.harness import command, print_table
from benchmarks.known_topics import NO_TOPIC, KnownTopics, known_topics
from benchmarks.synthetic import synthetic_files
from microsumm.embed.hub import SENTENCE_MODEL
from microsumm.pipeline.request import Request
from microsumm.pipeline.stands_for import NO_LINE, nearest_lines

SCORES = ["NMI", "ARI", "left out", "CPU s"]


def scores(known: KnownTopics, found: Sequence[int], left_out: int, seconds: float) -> list[float]:
    """What is left out counts as one more group, as does the true chatter."""
    measures = normalized_mutual_info_score, adjusted_rand_score
    has_topic = np.array(known.topics) != NO_TOPIC
    share = (np.array(found) == left_out)[has_topic].mean()
    return [*(measure(known.topics, found) for measure in measures), share, seconds]


def ours(known: KnownTopics, **options: Any) -> list[float]:
    start = time.process_time()
    found = microsumm.themes(known.texts, **options).frame["theme_number"].to_list()
    return scores(known, found, 0, time.process_time() - start)


def bertopic_scores(sets: Sequence[KnownTopics]) -> Iterator[list[float]]:
    """The first set is run twice, so that loading and compiling are not counted."""
    texts = "".join(json.dumps(known.texts) + "\n" for known in [sets[0], *sets])
    line = [os.environ["BERTOPIC_PYTHON"], "-P", Path(__file__).with_name("bertopic_run.py")]
    output = subprocess.run(line, input=texts, stdout=subprocess.PIPE, text=True, check=True).stdout
    for known, result in zip(sets, output.splitlines()[1:], strict=True):
        found, seconds = json.loads(result)
        yield scores(known, found, -1, seconds)


def show(title: str, sets: Sequence[KnownTopics], results: Sequence[list[float]]) -> None:
    names = [[known.name, len(known.texts), known.count] for known in sets] + [["mean", "", ""]]
    rows = (
        [*name, f"{nmi:.3f}", f"{ari:.3f}", f"{share:.1%}", f"{seconds:.2f}"]
        for name, (nmi, ari, share, seconds) in zip(
            names, [*results, np.mean(results, axis=0)], strict=True
        )
    )
    print_table([title, "posts", "topics", *SCORES], rows)


def stands_for(known: KnownTopics) -> list[str]:
    """The share of posts that 20 lines stand for, and of those that are in their line's topic."""
    prepared = microsumm.prepare(known.texts)
    view = prepared.view(Request())
    lines = np.array(view.rows_of([post.index for post in prepared.summarize(20).posts]))
    # A sentence of Opinosis can be in several topics.
    in_topic = np.zeros((len(view.corpus), known.count), dtype=bool)
    in_topic[view.rows, np.unique(known.topics, return_inverse=True)[1]] = True
    owners, _ = nearest_lines(view.findings, lines.tolist())
    counted = owners != NO_LINE
    right = (in_topic[counted] & in_topic[lines[owners[counted]]]).any(axis=1)
    return [known.name, f"{counted.mean():.0%}", f"{right.mean():.0%}"]


def scale() -> None:
    rows = []
    for size in (2_000, 100_000, 1_000_000):
        (file,) = synthetic_files(size)
        used = []
        for name in ("summarize", "themes"):
            start = sum(os.times()[2:4])
            _, peak, _ = command(name, file, "--format", "json")
            used += [sum(os.times()[2:4]) - start, peak]
        rows.append([f"{size:,}", *(f"{value:.1f}" for value in used), f"{used[2] / used[0]:.2f}"])
    print_table(["synthetic posts", "summarize CPU s", "MiB", "themes CPU s", "MiB", "ratio"], rows)


def main(parts: Sequence[str]) -> None:
    sets = list(known_topics(set_aside="set-aside" in parts))
    ours(sets[0])
    if "known" in parts:
        show("-n given", sets, [ours(known, n=known.count) for known in sets])
        show("no -n", sets, [ours(known) for known in sets])
    if "encoder" in parts:
        results = [ours(known, n=known.count, encoder=SENTENCE_MODEL) for known in sets]
        show("-n and --encoder", sets, results)
    if "bertopic" in parts:
        show("BERTopic", sets, list(bertopic_scores(sets)))
    if "stands-for" in parts:
        rows = (stands_for(known) for known in sets if known.name.startswith("reviews"))
        print_table(["stands_for", "counted", "in the line's topic"], rows)
    if "scale" in parts:
        scale()


if __name__ == "__main__":
    main(sys.argv[1:] or ["known", "scale"])
