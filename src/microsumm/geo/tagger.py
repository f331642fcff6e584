"""Finds place names: a small neural network judges each candidate, and the best ones are kept."""

from functools import cache

import numpy as np
import polars as pl

from microsumm.geo.features import describe
from microsumm.geo.gazetteer import DATA
from microsumm.geo.spans import candidates
from microsumm.geo.words import split
from microsumm.network import Network
from microsumm.types import Floats, Ints, Mask

MODEL_FILE = DATA / "tagger.parquet"
# These four gave the best F1 on development events that training left out. IDRISI leaves many
# names unmarked, so the threshold is below a half.
THRESHOLD, _LEAST = 0.35, 0.12
_FROM_OTHER_USES = 0.25
_PER_LISTED_WORD = 0.6


class Tagger(Network):
    def tag(self, texts: pl.Series, languages: pl.Series) -> pl.DataFrame:
        """Every candidate's `row`, `start`, `end`, `key`, and if it is `chosen` or `overlapped`."""
        words = split(texts, languages)
        spans = candidates(words)
        probability = self.probabilities(describe(words, spans)) if len(spans) else np.zeros(0)
        return choose(words, spans, probability)


def _keep_best(first: Ints, last: Ints, probability: Floats, priority: Floats) -> tuple[Mask, Mask]:
    """Which spans are chosen, and which overlap a chosen one."""
    length = int(last.max(initial=0)) + 2
    # Spans that disagree only on where a name ends agree that there is one.
    covered = np.cumsum(
        np.bincount(first, probability, length) - np.bincount(last + 1, probability, length)
    )
    likely = np.flatnonzero(
        (np.maximum(covered[first], covered[last]) >= THRESHOLD) & (probability >= _LEAST)
    )
    chosen, taken = np.zeros(len(first), dtype=bool), bytearray(length)
    for span in likely[np.argsort(-priority[likely], kind="stable")].tolist():
        start, stop = first[span], last[span] + 1
        if not any(taken[start:stop]):
            chosen[span], taken[start:stop] = True, b"\1" * (stop - start)
    used = np.frombuffer(taken, dtype=bool)
    return chosen, ~chosen & (used[first] | used[last])


def choose(words: pl.DataFrame, spans: pl.DataFrame, probability: Floats) -> pl.DataFrame:
    first, last = spans["first"].to_numpy(), spans["last"].to_numpy()
    # "Mexico City" is not Mexico, though IDRISI often marks it so.
    whole_name = _PER_LISTED_WORD * (last - first) * spans["listed"].to_numpy()
    _, overlapped = _keep_best(first, last, probability, probability + whole_name)
    names = spans["key"].rank("dense").to_numpy()
    usual = np.bincount(names, probability * ~overlapped) / np.bincount(names, ~overlapped).clip(1)
    probability = probability + _FROM_OTHER_USES * (usual[names] - probability) * ~overlapped
    chosen, overlapped = _keep_best(first, last, probability, probability + whole_name)
    return spans.select(
        "key",
        "listed",
        row=words["row"].gather(first),
        start=words["start"].gather(first),
        end=words["end"].gather(last),
        chosen=chosen,
        overlapped=overlapped,
    )


@cache
def bundled_tagger() -> Tagger:
    return Tagger(pl.read_parquet(MODEL_FILE))
