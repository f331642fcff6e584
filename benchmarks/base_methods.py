"""The nine base methods: time and ROUGE beside sumy on the papers' events, then 50,000 posts."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from statistics import mean

import microsumm
from benchmarks.harness import DATA, DUTTA, command, dutta_file, print_table, seconds
from benchmarks.peers import SUMY, sumy_summary
from microsumm.bench.dataset import Event, read_dataset
from microsumm.bench.dutta2018.published import RECALLS
from microsumm.metrics.rouge import Scorer
from microsumm.registry import BASE_METHODS

Summarizer = Callable[[Event], list[str]]


def _ours(method: str, event: Event, *, keep_copies: bool = False) -> list[str]:
    return microsumm.summarize(event.texts, event.length, method, keep_copies=keep_copies).texts


def _sumy(method: str, event: Event) -> list[str]:
    return sumy_summary(method, event.texts, event.length)


def _all_nine(event: Event) -> list[str]:
    prepared = microsumm.prepare(event.texts)
    return [t for m in BASE_METHODS for t in prepared.summarize(event.length, method=m).texts]


def _measure(summarize: Summarizer, events: Sequence[Event], repeats: int) -> tuple[float, float]:
    """Seconds and ROUGE-2 recall, as means over the events."""
    summaries: dict[Event, list[str]] = {}
    took = seconds(lambda: summaries.update({e: summarize(e) for e in events}), repeats)
    scores = (Scorer(e.references).score(summaries[e])["rouge-2"]["recall"] for e in events)
    return took / len(events), mean(scores)


def _beside_sumy(events: Sequence[Event]) -> Iterator[list[str]]:
    peers = {method: _measure(partial(_sumy, method), events, 1) for method in SUMY}
    for method in BASE_METHODS:
        took, merged = _measure(partial(_ours, method), events, 3)
        _, kept = _measure(partial(_ours, method, keep_copies=True), events, 1)
        speed, recall = ["", ""], ""
        if peer := peers.get(method):
            speed, recall = [f"{peer[0] * 1000:,.0f}", f"{peer[0] / took:.0f}x"], f"{peer[1]:.3f}"
        recalls = (f"{value:.3f}" for value in (merged, kept, RECALLS[method][0]))
        yield [method, f"{took * 1000:.0f}", *speed, *recalls, recall]
    took, lexrank = _measure(_all_nine, events, 2)[0], peers["lexrank"][0]
    speed = [f"{took * 1000:.0f}", f"{lexrank * 1000:,.0f}", f"{lexrank / took:.0f}x"]
    yield ["all nine, beside LexRank", *speed, "", "", "", ""]


def _commands() -> Iterator[list[str]]:
    for method in BASE_METHODS:
        small = min(command("summarize", dutta_file("uflood"), "--method", method) for _ in "ab")
        large = command("summarize", DATA / "crisislex" / "T6", "--method", method)
        yield [method, f"{small[0]:.2f}", f"{large[0]:.1f}", f"{large[1]:.0f}"]


def main() -> None:
    recalls = ["ROUGE-2 recall", "copies kept", "paper", "sumy"]
    print_table(["method", "ms", "sumy ms", "ratio", *recalls], _beside_sumy(read_dataset(DUTTA)))
    print_table(["command", "2,069 posts, s", "CrisisLexT6, s", "peak MiB"], _commands())
    print(f"`--help`: {min(command('--help')[0] for _ in range(3)):.2f} s\n")


if __name__ == "__main__":
    main()
