"""Run the base methods on one corpus, and note which of them chose each post."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Self

import msgspec
import numpy as np

from microsumm.corpus import Corpus
from microsumm.corpus.repeats import repeats
from microsumm.ensembles.voters import named, voter
from microsumm.errors import OptionError
from microsumm.methods import Budget, Method, Picks, option, run
from microsumm.progress import track
from microsumm.registry import BASE_METHODS
from microsumm.types import Floats, Ints, Mask, Selection


@dataclass(frozen=True)
class Ballot:
    base: tuple[str, ...]
    rows: Ints
    """The candidates: rows that at least one base method chose."""
    votes: Mask
    """Whether each candidate (row) was chosen by each base method (column)."""

    def selection(self, rows: list[int]) -> Selection:
        """`rows`, each with its voters as the reason."""
        voters = dict(zip(self.rows.tolist(), self.votes, strict=True))
        names = np.array(self.base)
        return Selection(
            rows, reasons={r: f"Chosen by {', '.join(names[voters[r]])}." for r in rows}
        )

    def elect(self, scores: Floats, picks: Picks, rng: np.random.Generator) -> Selection:
        """The best candidates. Ties go to the most votes and then, as in the paper, to chance."""
        # Rounded, so that the order of a sum's terms decides nothing.
        keys = rng.random(len(scores)), -self.votes.sum(axis=1), -scores.round(9)
        return self.selection(picks.extend(self.rows[np.lexsort(keys)]))


def draw_seed(rng: np.random.Generator) -> int:
    """A seed for work that is cached, so that `rng` moves on equally whether it is redone."""
    return int(rng.integers(2**31))


def _base_summary(corpus: Corpus, method: Method, budget: Budget, seed: int) -> list[int]:
    return run(method, corpus, budget, np.random.default_rng(seed)).rows


def poll(base: Sequence[str], corpus: Corpus, budget: Budget, rng: np.random.Generator) -> Ballot:
    seed = draw_seed(rng)
    summaries = [
        corpus.derived(_base_summary, voter(name), budget, seed)
        for name in track(base, "Running base methods")
    ]
    rows = np.unique(np.concatenate(summaries)).astype(np.int64)
    rows = rows[~repeats(corpus, budget.known)[rows]]
    return Ballot(tuple(base), rows, np.column_stack([np.isin(rows, own) for own in summaries]))


def joint_shortlist(base: Sequence[str], corpus: Corpus, size: int) -> Ints:
    """An equal share for each kind of shortlist that the base methods have."""
    kinds = {type(method).shortlist: method for method in map(voter, base)}.values()
    shares = [method.shortlist(corpus, size // len(kinds)) for method in kinds]
    return np.unique(np.concatenate(shares))


class Ensemble(Method, frozen=True):
    source = "Dutta et al. 2018, Ensemble algorithms for microblog summarization"

    base: Annotated[tuple[str, ...], option("the methods to combine")] = tuple(BASE_METHODS)

    def __post_init__(self) -> None:
        msgspec.structs.force_setattr(self, "base", named(self.base))
        for name in self.base:
            voter(name)
        if len(set(self.base)) < len(self.base):
            raise OptionError("Option base names a method twice.")
        if not self.base and self.options()["base"].default:
            raise OptionError("Option base needs at least one method.")

    @classmethod
    def configure(cls, options: Mapping[str, Any]) -> Self:
        base = options.get("base")
        if not isinstance(base, list | tuple) or not any(isinstance(b, Method) for b in base):
            return super().configure(options)
        others = super().configure({name: options[name] for name in options.keys() - {"base"}})
        values: dict[str, Any] = msgspec.structs.asdict(others) | {"base": base}
        return cls(**values)

    def limit(self) -> int:
        return 50_000

    def voters(self) -> tuple[str, ...]:
        return self.base

    def shortlist(self, corpus: Corpus, size: int) -> Ints:
        return joint_shortlist(self.voters(), corpus, size)
