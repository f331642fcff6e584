"""MOOTweetSumm's options, with the paper's values as defaults."""

import math
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

import msgspec

from microsumm.embed.hub import SENTENCE_MODEL
from microsumm.embed.vectors import check_source
from microsumm.errors import OptionError
from microsumm.evolve.objectives import OwnObjective
from microsumm.methods import Method, option

ObjectiveName = Literal["anti-redundancy", "tfidf", "length", "coverage"]


class Settings(Method, frozen=True):
    objectives: Annotated[
        tuple[ObjectiveName, ...],
        option("what to maximize; by default anti-redundancy with tfidf, or coverage in documents"),
    ] = ()
    weights: Annotated[
        tuple[float, ...],
        option("one for each objective, to choose from the front; by default the paper's"),
    ] = ()
    min_posts: Annotated[int, option("allow this many posts up to k; 0 is exactly k", ge=0)] = 0
    skip_repeats: Annotated[
        bool, option("pass over posts that repeat a better one, which the paper does not")
    ] = True
    choose: Annotated[
        Literal["ubest", "sbest"],
        option("ubest weighs the objectives; sbest sees the reference, for experiments only"),
    ] = "ubest"
    reference: Annotated[str, option("file of the summary that sbest sees", local=True)] = ""
    distance: Annotated[
        Literal["wmd", "bm25", "sentence"],
        option("between posts; sentence downloads a sentence transformer", local=("sentence",)),
    ] = "wmd"
    vectors: Annotated[
        str, option("for wmd: input, word2vec, hub, hub:OWNER/MODEL or a path", local=True)
    ] = "input"
    encoder: Annotated[
        str, option("for sentence: an ONNX model's name on the hub, or its folder", local=True)
    ] = SENTENCE_MODEL
    population: Annotated[int, option("solutions in a generation", ge=4, le=1_000)] = 25
    generations: Annotated[int, option("rounds of breeding", ge=0, le=10_000)] = 25
    crossover: Annotated[float, option("CR, chance of a mutant's bit", ge=0, le=1)] = 0.8
    scale: Annotated[float, option("F, weight of the parents' difference", ge=0, le=10)] = 0.8
    bandwidth: Annotated[float, option("b; higher mutates less", gt=0, le=100)] = 6.0
    som: Annotated[bool, option("mate neighbours on a self-organizing map")] = False
    mating_pool: Annotated[int, option("with som: neighbours to choose parents from", ge=3)] = 5
    beta: Annotated[float, option("with som: chance of mating neighbours", ge=0, le=1)] = 0.8

    @classmethod
    def configure(cls, options: Mapping[str, Any]) -> Self:
        """From Python, `objectives` may hold functions beside names."""
        given = options.get("objectives")
        given = [given] if callable(given) else given
        if not isinstance(given, list | tuple):
            return super().configure(options)
        names = ["length" if callable(objective) else objective for objective in given]
        checked = super().configure({**options, "objectives": names})
        fields: dict[str, Any] = msgspec.structs.asdict(checked) | {"objectives": given}
        return cls(**fields)

    def __post_init__(self) -> None:
        objectives = tuple(OwnObjective(o) if callable(o) else o for o in self.objectives)
        msgspec.structs.force_setattr(self, "objectives", objectives)
        msgspec.structs.force_setattr(self, "weights", tuple(self.weights))
        if self.weights and len(self.weights) != (wanted := len(objectives) or 2):
            raise OptionError(f"Give {wanted} weights, one for each objective, in their order.")
        if self.weights and not (min(self.weights) >= 0 and 0 < sum(self.weights) < math.inf):
            raise OptionError("Weights must be numbers from 0 up, and not all 0.")
        if (self.choose == "sbest") != bool(self.reference):
            raise OptionError("choose=sbest and reference=FILE go together.")
        if self.vectors != "input" and self.distance != "wmd":
            raise OptionError(f"distance={self.distance} uses no word vectors.")
        if self.encoder != SENTENCE_MODEL and self.distance != "sentence":
            raise OptionError("An encoder needs distance=sentence.")
        check_source(self.vectors)
