"""What shortlists and partitions cost in ROUGE-2 recall, on the papers' four events.

These events are small enough to take whole, so a shortlist of a fifth of the posts is forced.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from distributed import Client

import microsumm
from benchmarks.harness import DUTTA, print_table
from benchmarks.limited import Limited
from microsumm.bench.dataset import Event, read_dataset
from microsumm.digest.method import Digest
from microsumm.distributed.cluster import local_cluster
from microsumm.metrics.rouge import Scorer
from microsumm.registry import create_method

_METHODS = ("digest", "cowts", "lsa", "dsdr", "voting", "engraphsumm", "mootweetsumm")
_FILES = 8
_SHARE = 5


def _split(event: Event, folder: Path) -> Path:
    folder.mkdir()
    frame = event.posts.frame.select("text")
    for number, part in enumerate(frame.iter_slices(len(frame) // _FILES + 1)):
        part.write_parquet(folder / f"{number}.parquet")
    return folder


def _recalls(name: str, event: Event, folder: Path, client: Client) -> Iterator[float]:
    method = create_method(name)
    if isinstance(method, Digest):
        method = method.unseen(event.name)
    limited = Limited(method, len(event.texts) // _SHARE)
    for entrant, scheduler in (
        (method, None),
        (method, client),
        (limited, None),
        (limited, client),
    ):
        summary = microsumm.summarize(folder, event.length, entrant, scheduler=scheduler)
        yield Scorer(event.references).score(summary.texts)["rouge-2"]["recall"]


def _rows(client: Client, root: Path) -> Iterator[list[str]]:
    folders = {event: _split(event, root / event.name) for event in read_dataset(DUTTA)}
    for name in _METHODS:
        scores = [_recalls(name, event, folder, client) for event, folder in folders.items()]
        yield [name, *(f"{mean(column):.3f}" for column in zip(*scores, strict=True))]


def main() -> None:
    with (
        local_cluster() as cluster,
        Client(cluster) as client,
        tempfile.TemporaryDirectory() as root,
    ):
        header = ["method", "exact", f"in {_FILES} partitions", "shortlisted", "both"]
        print_table(header, _rows(client, Path(root)))


if __name__ == "__main__":
    main()
