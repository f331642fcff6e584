"""The paper's two baselines: each base method votes for the posts of its summary."""

import numpy as np

from microsumm.corpus import Corpus
from microsumm.ensembles.ballot import Ballot, Ensemble, poll
from microsumm.ensembles.model import Model
from microsumm.ensembles.supervised import Supervised
from microsumm.methods import Budget, Picks
from microsumm.types import Floats, Selection


class Voting(Ensemble, frozen=True):
    """The posts that the most base methods chose."""

    def select(self, corpus: Corpus, budget: Budget, rng: np.random.Generator) -> Selection:
        ballot = poll(self.base, corpus, budget, rng)
        return ballot.elect(ballot.votes.sum(axis=1), Picks(corpus, budget), rng)


class WeightedVoting(Supervised, frozen=True):
    """Voting in which each base method counts as much as its ROUGE on training events."""

    name = "weighted-voting"
    treatment_of_unknown = "their votes have the mean weight"

    def scores(self, model: Model, corpus: Corpus, ballot: Ballot) -> Floats:
        return ballot.votes @ model.weights_of(ballot.base)
