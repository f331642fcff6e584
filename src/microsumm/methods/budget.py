"""How long a summary may be, and a summary under construction that keeps to it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from microsumm.corpus import Corpus
from microsumm.types import Floats, Ints


@dataclass(frozen=True)
class Budget:
    size: int
    in_words: bool = False
    """Whether `size` counts words rather than posts."""
    known: tuple[int, ...] = ()
    """Rows that the reader already has. They cost nothing and are never chosen, and a method
    that avoids repetition should not repeat them."""
    exact: bool = True
    """Whether the size was asked for. If not, a method may stop when nothing new is left."""

    def costs(self, corpus: Corpus) -> Ints:
        return corpus.word_counts if self.in_words else np.ones(len(corpus), dtype=np.int64)

    def expected_posts(self, corpus: Corpus) -> int:
        """About how many posts fit."""
        return int(np.clip(round(self.size / max(self.costs(corpus).mean(), 1)), 1, len(corpus)))


class Picks:
    def __init__(self, corpus: Corpus, budget: Budget) -> None:
        self.rows: list[int] = []
        self._costs = budget.costs(corpus)
        self._dearest = self._costs.max(initial=0)
        self._left = budget.size
        self.available = self._costs <= self._left
        """Which rows could still be added."""
        self.available[list(budget.known)] = False

    @property
    def open(self) -> bool:
        return bool(self.available.any())

    def add(self, row: int) -> None:
        self.rows.append(int(row))
        self.available[row] = False
        self._left -= self._costs[row]
        if self._left < self._dearest:
            self.available &= self._costs <= self._left

    def add_best(self, scores: Floats) -> int:
        """Add the available row with the highest score; the earliest wins a tie."""
        rows = np.flatnonzero(self.available)
        row = int(rows[np.argmax(scores[rows])])
        self.add(row)
        return row

    def extend(self, rows: Iterable[int]) -> list[int]:
        """Add, in order, those of `rows` that fit."""
        for row in rows:
            if self._left <= 0:
                break
            if self.available[row]:
                self.add(row)
        return self.rows

    def fill(self, scores: Floats | Ints) -> list[int]:
        """Use up the budget on the highest scores."""
        return self.extend(np.argsort(-scores, kind="stable")) if self.open else self.rows
