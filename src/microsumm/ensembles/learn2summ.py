"""Learn2Summ: learn to rank posts as the weighted vote of the base methods does."""

from collections.abc import Sequence
from typing import Annotated, Literal

import msgspec
import numpy as np

from microsumm.corpus import Corpus
from microsumm.ensembles.ballot import Ballot
from microsumm.ensembles.features import standardized, text_features
from microsumm.ensembles.model import Model
from microsumm.ensembles.rankers import RANKERS
from microsumm.ensembles.supervised import Supervised
from microsumm.ensembles.trees import predict
from microsumm.errors import OptionError
from microsumm.methods import option
from microsumm.types import Floats


class Learn2Summ(Supervised, frozen=True):
    """The base methods' picks, ranked by a model of what the good methods choose."""

    name = "learn2summ"
    treatment_of_unknown = "their votes only break ties"

    ranker: Annotated[
        Literal["rankboost", "forest", "mart"], option("the learning-to-rank algorithm")
    ] = "forest"
    features: Annotated[
        Literal["text", "base"], option("twelve features of a post's text, or its voters")
    ] = "text"

    def bundled_name(self) -> str:
        return f"{self.name}-{self.ranker}-{self.features}"

    def load(self) -> Model:
        model = super().load()
        for name in ("ranker", "features"):
            asked, learned = getattr(self, name), getattr(model, name)
            if asked not in (learned, self.options()[name].default):
                raise OptionError(f"{self.model} was trained with {name}={learned}, not {asked}.")
        return model

    def refine(self, model: Model, polls: Sequence[tuple[Corpus, Ballot]], seed: int) -> Model:
        model = msgspec.structs.replace(model, ranker=self.ranker, features=self.features)
        features = [_features(model, corpus, ballot) for corpus, ballot in polls]
        goodness = [ballot.votes @ model.weights_of(ballot.base) for _, ballot in polls]
        trees = RANKERS[self.ranker](features, goodness, seed % 2**32)
        return msgspec.structs.replace(model, trees=tuple(trees))

    def scores(self, model: Model, corpus: Corpus, ballot: Ballot) -> Floats:
        return predict(model.trees, _features(model, corpus, ballot))


def _features(model: Model, corpus: Corpus, ballot: Ballot) -> Floats:
    if model.features == "text":
        return standardized(text_features(corpus, ballot.rows))
    # In the model's order, whichever base methods voted this time.
    return ballot.votes @ np.equal.outer(ballot.base, model.base).astype(float)
