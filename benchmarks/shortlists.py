"""What shortlists and samples cost in ROUGE-2 recall, on the papers' four events.

These events are small enough to take whole, so a fifth of the posts is forced on each method.
"""

from collections.abc import Iterator
from statistics import mean

import microsumm
from benchmarks.harness import DUTTA, print_table
from benchmarks.limited import Limited
from microsumm.bench.dataset import Event, read_dataset
from microsumm.digest.method import Digest
from microsumm.metrics.rouge import Scorer
from microsumm.registry import create_method

_METHODS = ("digest", "cowts", "lsa", "dsdr", "voting", "engraphsumm", "mootweetsumm")
_SHARE = 5


def _recalls(name: str, event: Event) -> Iterator[float]:
    method = create_method(name)
    if isinstance(method, Digest):
        method = method.unseen(event.name)
    most = len(event.texts) // _SHARE
    for entrant in (method, Limited(method, most), Limited(method, most, sampled=True)):
        summary = microsumm.summarize(list(event.texts), event.length, entrant)
        yield Scorer(event.references).score(summary.texts)["rouge-2"]["recall"]


def _rows() -> Iterator[list[str]]:
    events = read_dataset(DUTTA)
    for name in _METHODS:
        scores = [_recalls(name, event) for event in events]
        yield [name, *(f"{mean(column):.3f}" for column in zip(*scores, strict=True))]


def main() -> None:
    print_table(["method", "exact", "shortlisted", "sampled"], _rows())


if __name__ == "__main__":
    main()
