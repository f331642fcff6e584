"""ROUGE-1, -2, -L and -SU4 (Lin 2004), with hits pooled over several references."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain, compress, islice, pairwise
from typing import Any, TypedDict

from propcache import cached_property

from microsumm.errors import InputError, unknown_name
from microsumm.metrics.lcs import PackedSentences
from microsumm.metrics.yardsticks import YARDSTICKS, Yardstick

MEASURES = ("rouge-1", "rouge-2", "rouge-l", "rouge-su4")
MOST_WORDS = 50_000
_SKIP = 4


class Score(TypedDict):
    recall: float
    precision: float
    f1: float


def signature(yardstick: str, reference_counts: Iterable[int]) -> str:
    """How a score was computed. Scores compare only where their signatures are the same."""
    counts = sorted(set(reference_counts))
    references = f"{counts[0]}-{counts[-1]}" if len(counts) > 1 else counts[0]
    return f"yardstick:{yardstick}|{YARDSTICKS[yardstick].description}|refs:{references}|version:1"


class _Text:
    def __init__(self, lines: Sequence[str], yardstick: Yardstick) -> None:
        self.sentences = yardstick.sentences(lines)
        self.words = list(chain.from_iterable(self.sentences))
        if len(self.words) > MOST_WORDS:
            raise InputError(
                f"A summary or reference may have {MOST_WORDS:,} words that count, and this one "
                f"has {len(self.words):,}. Is it the input rather than its summary?"
            )
        self._counts_repeats = yardstick.counts_repeats
        self._grams: dict[str, Counter[Hashable]] = {}

    def grams(self, measure: str) -> Counter[Hashable]:
        """They run on from one sentence into the next, as in both reference programs."""
        if measure not in self._grams:
            words = self.words
            grams: Iterable[Hashable] = pairwise(words) if measure == "rouge-2" else words
            if measure == "rouge-su4":
                # ROUGE-1.5.5 leaves out the unigram of the last word.
                skips = (zip(words, words[gap:], strict=False) for gap in range(1, _SKIP + 2))
                grams = chain(words[:-1], *skips)
            self._grams[measure] = Counter(grams if self._counts_repeats else set(grams))
        return self._grams[measure]


class Scorer:
    """Prepares references once, to score many summaries. Each is a list of posts or sentences."""

    def __init__(self, references: Sequence[Sequence[str]], yardstick: str = "standard") -> None:
        if yardstick not in YARDSTICKS:
            raise unknown_name("yardstick", yardstick, YARDSTICKS)
        if not references:
            raise InputError("Scoring needs at least one reference summary.")
        self._yardstick = YARDSTICKS[yardstick]
        self._references = [_Text(lines, self._yardstick) for lines in references]
        self.signature = signature(yardstick, [len(references)])

    def score(self, summary: Sequence[str], measures: Iterable[str] = MEASURES) -> dict[str, Any]:
        """A `Score` under the name of each measure, and the `signature`."""
        text = _Text(summary, self._yardstick)
        scores = {measure: self._score(text, measure) for measure in measures}
        return {**scores, "signature": self.signature}

    def by_sentence(self, summary: Sequence[str]) -> list[tuple[float, float, float]]:
        """ROUGE-2 shared out over the references' sentences, to see how much it rests on a few.

        For each: its hits, its bigrams, and an equal share of the summary's bigrams.
        """
        given = _Text(summary, self._yardstick).grams("rouge-2")
        shares = []
        for reference in self._references:
            wanted, pairs = reference.grams("rouge-2"), pairwise(reference.words)
            written = Counter(pairwise(reference.words))
            for sentence in reference.sentences:
                own = list(islice(pairs, len(sentence)))
                hits = sum(min(given[pair], wanted[pair]) / written[pair] for pair in own)
                size = sum(wanted[pair] / written[pair] for pair in own)
                shares.append((hits, size, given.total() / len(reference.sentences)))
        return shares

    def _score(self, summary: _Text, measure: str) -> Score:
        if measure not in MEASURES:
            raise unknown_name("measure", measure, MEASURES)
        hits = sum(
            _shared(summary.grams(measure), own) for own in self._matchable(summary, measure)
        )
        wanted = sum(reference.grams(measure).total() for reference in self._references)
        given = summary.grams(measure).total() * len(self._references)
        if not hits:
            return Score(recall=0.0, precision=0.0, f1=0.0)
        return Score(recall=hits / wanted, precision=hits / given, f1=2 * hits / (wanted + given))

    def _matchable(self, summary: _Text, measure: str) -> Iterator[Counter[Hashable]]:
        """What each reference offers: its grams or, for ROUGE-L, its words in a subsequence."""
        if measure != "rouge-l":
            yield from (reference.grams(measure) for reference in self._references)
        elif self._yardstick.counts_repeats:
            marks = self._packed.union_lcs(summary.sentences)
            for reference in self._references:
                yield Counter(compress(reference.words, islice(marks, len(reference.words))))
        else:
            # The rouge package breaks ties the other way round, so the two sides swap.
            packed = PackedSentences(summary.sentences)
            for reference in self._references:
                yield Counter(compress(summary.words, packed.union_lcs(reference.sentences)))

    @cached_property
    def _packed(self) -> PackedSentences:
        return PackedSentences(line for text in self._references for line in text.sentences)


def _shared(given: Counter[Hashable], wanted: Counter[Hashable]) -> int:
    both = given.keys() & wanted.keys()
    return sum(map(min, map(given.__getitem__, both), map(wanted.__getitem__, both)))
