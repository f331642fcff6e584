"""ROUGE against the Perl script, EnGraphSumm against sumy's LexRank, and the reproduction."""

from collections.abc import Iterator
from functools import partial

import microsumm
from benchmarks.harness import DUTTA, command, dutta_posts, print_table, seconds
from benchmarks.peers import sumy_summary
from benchmarks.perl_rouge import perl_scores
from microsumm.bench.dataset import read_dataset
from microsumm.bench.summaries import read_summary
from microsumm.metrics import yardsticks


def _evaluate_afresh(summary: list[str], references: tuple[list[str], ...]) -> None:
    yardsticks._term.cache_clear()
    microsumm.evaluate(summary, references)


def _rouge() -> Iterator[list[str]]:
    for event in read_dataset(DUTTA):
        summary = microsumm.summarize(event.texts, event.length, "lsa").texts
        perl = seconds(partial(perl_scores, [(summary, event.references)]), 2)
        ours = seconds(partial(_evaluate_afresh, summary, event.references), 10)
        yield [event.name, f"{perl:.2f} s", f"{1000 * ours:.1f} ms", f"{perl / ours:.0f}x"]


def _rouge_command() -> Iterator[list[str]]:
    files = sorted(DUTTA.glob("gold-standard-summaries/*/*-hagupit-*"))
    summary, *references = map(read_summary, [files[0], *files])
    perl = seconds(partial(perl_scores, [(summary, references)]), 2)
    ours = min(command("evaluate", files[0], "--reference", *files)[0] for _ in range(3))
    yield ["hagupit", f"{perl:.2f} s", f"{ours:.2f} s", f"{perl / ours:.1f}x"]


def _ensembles() -> Iterator[list[str]]:
    # The smallest event, which is the best case for a quadratic peer.
    posts = dutta_posts("hblast")
    sumy = seconds(partial(sumy_summary, "lexrank", posts, 33), 1)
    for method in ("voting", "weighted-voting", "engraphsumm", "learn2summ"):
        ours = seconds(partial(microsumm.summarize, posts, 33, method, keep_copies=True))
        yield [method, f"{ours:.2f} s", f"{sumy:.1f} s", f"{sumy / ours:.0f}x"]


def main() -> None:
    print("Four ROUGE measures of one summary against three references, no stem remembered:\n")
    print_table(["event", "ROUGE-1.5.5", "microsumm", "faster (target 50x)"], _rouge())
    print("The same as a whole command, start-up included:\n")
    print_table(["event", "ROUGE-1.5.5", "microsumm evaluate", "faster"], _rouge_command())
    print("33 of hblast's 1,413 posts, from raw text, the nine base methods included:\n")
    print_table(["method", "microsumm", "sumy's LexRank", "faster (target 5x)"], _ensembles())
    took, memory, _ = command("reproduce", "dutta2018", DUTTA)
    row = ["microsumm reproduce dutta2018", f"{took:.0f} s", f"{memory:.0f} MiB"]
    print_table(["command", "time (target 300 s)", "peak memory"], [row])


if __name__ == "__main__":
    main()
