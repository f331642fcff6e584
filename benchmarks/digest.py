"""How fast the digest is: against sumy's LexRank, on a second request, and on a million posts."""

from collections.abc import Iterator
from itertools import count

import microsumm
from benchmarks.harness import command, dutta_file, dutta_posts, print_table, seconds
from benchmarks.peers import sumy_summary
from benchmarks.synthetic import PLANTED_POSTS, synthetic_files
from microsumm.pipeline.prepared import Prepared
from microsumm.pipeline.request import Request
from microsumm.read.options import ReadOptions
from microsumm.read.sources import read_posts

EVENT, LINES = "uflood", 20


def against_sumy() -> None:
    posts = dutta_posts(EVENT)
    own = seconds(lambda: microsumm.summarize(posts, k=LINES))
    peer = seconds(lambda: sumy_summary("lexrank", posts, LINES), repeats=1)
    whole, peak, _ = min(command("summarize", dutta_file(EVENT)) for _ in range(3))
    print_table(
        ["posts", "digest, s", "sumy's LexRank, s", "ratio", "whole command, s", "peak MiB"],
        [
            [
                len(posts),
                f"{own:.3f}",
                f"{peer:.1f}",
                f"{peer / own:.0f}x",
                f"{whole:.2f}",
                f"{peak:.0f}",
            ]
        ],
    )


def beyond_the_corpus(size: int) -> Iterator[str]:
    """The words and the key figures are the corpus's, and every method or format shares them."""
    prepared = Prepared(read_posts(synthetic_files(size)[0], ReadOptions()))
    view, sizes = prepared.view(Request()), count(LINES)
    yield f"{size:,}"
    yield f"{seconds(lambda: (view.corpus.terms, view.findings.figures), repeats=1):.2f}"
    yield f"{seconds(lambda: prepared.summarize(next(sizes)), repeats=1):.2f}"
    yield f"{1000 * seconds(lambda: prepared.summarize(next(sizes))):.0f}"
    shown = set(prepared.summarize(LINES).texts) & set(PLANTED_POSTS)
    yield f"{len(shown)} of {len(PLANTED_POSTS)}"


def main() -> None:
    against_sumy()
    print_table(
        ["posts", "words and figures, s", "digest, s", "another k, ms", "rare posts shown"],
        (list(beyond_the_corpus(size)) for size in (10_000, 100_000, 1_000_000)),
    )


if __name__ == "__main__":
    main()
