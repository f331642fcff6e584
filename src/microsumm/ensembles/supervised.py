"""What weighted voting and Learn2Summ share: training on events, and using a model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Annotated, ClassVar

import msgspec
import numpy as np
from propcache import cached_property

from microsumm.corpus import Corpus
from microsumm.ensembles.ballot import Ballot, Ensemble, joint_shortlist, poll
from microsumm.ensembles.model import FORMAT, VERSION, Model, read_model
from microsumm.errors import InputError, OptionError
from microsumm.methods import Budget, Method, Picks, option
from microsumm.methods.training import TrainingEvent
from microsumm.metrics.rouge import Scorer
from microsumm.output import write_whole
from microsumm.progress import track
from microsumm.registry import BASE_METHODS
from microsumm.types import Floats, Ints, Selection

_BUNDLED = Path(__file__).parents[1] / "data" / "ensembles"


@dataclass(frozen=True)
class Example:
    """An event that is ready to be summarized and scored."""

    name: str
    corpus: Corpus
    budget: Budget
    scorer: Scorer

    @cached_property
    def marked(self) -> TrainingEvent:
        return TrainingEvent.of(self.name, self.corpus)

    def rouge_2_recall(self, rows: list[int]) -> float:
        # Leaving each event out in turn asks for the same scores again and again.
        return self.corpus.derived(_rouge_2_recall, self.scorer, tuple(rows))


def _rouge_2_recall(corpus: Corpus, scorer: Scorer, rows: tuple[int, ...]) -> float:
    return scorer.score(corpus.texts.gather([*rows]).to_list(), ["rouge-2"])["rouge-2"]["recall"]


class Supervised(Ensemble, frozen=True):
    name: ClassVar[str]
    treatment_of_unknown: ClassVar[str]
    """What becomes of base methods that the model was not trained with."""

    base: Annotated[
        tuple[str, ...], option("the methods to combine; those of the model unless given")
    ] = ()
    model: Annotated[
        str, option("a file from `microsumm train`; a bundled one unless given", local=True)
    ] = ""

    def scores(self, model: Model, corpus: Corpus, ballot: Ballot) -> Floats:
        raise NotImplementedError

    def refine(self, model: Model, polls: Sequence[tuple[Corpus, Ballot]], seed: int) -> Model:
        """Learn what is needed besides the base methods' weights."""
        return model

    def bundled_name(self) -> str:
        return self.name

    def bundled_path(self) -> Path:
        return _BUNDLED / f"{self.bundled_name()}.json"

    def load(self) -> Model:
        model = read_model(Path(self.model).expanduser() if self.model else self.bundled_path())
        if model.method != self.name:
            raise OptionError(f"{self.model} is a model for {model.method}, not for {self.name}.")
        return model

    def voters(self) -> tuple[str, ...]:
        return self.base or self.load().base

    def select(self, corpus: Corpus, budget: Budget, rng: np.random.Generator) -> Selection:
        return Trained(self, self.load()).select(corpus, budget, rng)

    def fit(self, examples: Sequence[Example], seed: int) -> "Trained":
        base = self.base or tuple(BASE_METHODS)
        polls, recalls = [], []
        for example in track(examples, "Reading training events"):
            ballot = poll(base, example.corpus, example.budget, np.random.default_rng(seed))
            if not len(ballot.rows):
                raise InputError(f"No post of {example.name} fits in a summary of that length.")
            polls.append((example.corpus, ballot))
            recalls.append(
                [example.rouge_2_recall(ballot.rows[v].tolist()) for v in ballot.votes.T]
            )
        weights = np.mean(recalls, axis=0).round(5)
        if not weights.any():
            raise InputError(
                "There is nothing to learn: no base method's summary shares a pair of words with "
                "the references. Do they belong to these posts?"
            )
        events = tuple(example.marked for example in examples)
        names = tuple(map(str, base))
        model = Model(FORMAT, VERSION, self.name, names, tuple(weights.tolist()), events)
        return Trained(self, self.refine(model, polls, seed))


class Trained(Method, frozen=True):
    """A supervised ensemble together with what it has learned."""

    method: Supervised
    model: Model

    @property
    def name(self) -> str:
        return self.method.name

    @property
    def base(self) -> tuple[str, ...]:
        return self.method.base or self.model.base

    def save(self, path: str | PathLike[str]) -> None:
        write_whole(Path(path), self.model.encode())

    def untrained(self) -> Supervised:
        """The method with the settings that this model was trained with."""
        model = self.model
        learned = {"ranker": model.ranker, "features": model.features} if model.ranker else {}
        return msgspec.structs.replace(self.method, base=self.base, model="", **learned)

    def limit(self) -> int:
        return self.method.limit()

    def shortlist(self, corpus: Corpus, size: int) -> Ints:
        return joint_shortlist(self.base, corpus, size)

    def select(self, corpus: Corpus, budget: Budget, rng: np.random.Generator) -> Selection:
        ballot = poll(self.base, corpus, budget, rng)
        if not len(ballot.rows):
            return Selection([])
        scores = self.method.scores(self.model, corpus, ballot)
        selection = ballot.elect(scores, Picks(corpus, budget), rng)
        unknown = [name for name in ballot.base if name not in self.model.base]
        if not unknown or self.model.features == "text":
            return selection
        notice = (
            f"The model was trained without {', '.join(unknown)}, so "
            f"{self.method.treatment_of_unknown}. `microsumm train` makes one that fits."
        )
        return replace(selection, notices=(notice,))
