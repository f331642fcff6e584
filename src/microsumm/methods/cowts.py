"""COWTS: cover the most important content words, as an integer program."""

from typing import Annotated

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack

from microsumm.corpus import Corpus
from microsumm.corpus.bag import count_matrix, with_values
from microsumm.corpus.tokens import STOP, Tokens
from microsumm.methods.base import Method, option
from microsumm.methods.budget import Budget, Picks
from microsumm.types import Floats, Ints, Selection

# A cap on nodes, unlike one on seconds, gives the same answer on every machine.
_SOLVER = {"mip_rel_gap": 0.002, "node_limit": 200}


class Cowts(Method, frozen=True):
    """An integer program that covers the highest-scoring nouns, verbs and numerals."""

    source = "Rudra et al. 2015, Extracting situational information from microblogs"

    candidates: Annotated[
        int, option("runners-up given to the solver for each post of the summary", ge=1, le=1000)
    ] = 2

    def select(self, corpus: Corpus, budget: Budget, rng: np.random.Generator) -> Selection:
        words = content_words(corpus)
        value = (1 + np.log(np.maximum(corpus.terms.occurrences, 1))) * corpus.idf
        value[words[list(budget.known)].indices] = 0
        rows = self._prune(corpus, budget, words, value)
        chosen = rows[_solve(words[rows], value, budget.costs(corpus)[rows], budget.size)]
        return Selection(chosen[np.argsort(-(words[chosen] @ value), kind="stable")].tolist())

    def _prune(self, corpus: Corpus, budget: Budget, words: csr_array, value: Floats) -> Ints:
        """Each step of a greedy solution nominates its runners-up as well as its pick."""
        costs, left = np.maximum(budget.costs(corpus), 1), value.copy()
        nominated = np.zeros(len(corpus), dtype=bool)
        picks = Picks(corpus, budget)
        while picks.open:
            gain = (1 + words @ left) / costs
            fresh = np.flatnonzero(picks.available & ~nominated)
            if len(fresh) > self.candidates:
                fresh = fresh[np.argpartition(-gain[fresh], self.candidates)[: self.candidates]]
            row = picks.add_best(gain)
            nominated[fresh] = nominated[row] = True
            left[words[[row]].indices] = 0
        return np.flatnonzero(nominated)


def content_words(corpus: Corpus) -> csr_array:
    """Which nouns, verbs and numerals each post has. Outside English, every term counts."""
    tagged = corpus.tags.str.contains("^(NN|VB|CD)").to_numpy()[corpus.words.ids]
    foreign = np.repeat((corpus.languages != "en").to_numpy(), corpus.words.lengths)
    stems = corpus.stems
    ids = np.where(tagged | foreign, stems.ids, STOP)
    kept = Tokens(stems.vocabulary, ids, stems.offsets).without_stop_words()
    counts = count_matrix(kept.ids, kept.offsets, len(stems.vocabulary))
    return with_values(counts, np.ones(counts.nnz))


def _solve(words: csr_array, value: Floats, costs: Ints, size: int) -> Ints:
    """Maximize the posts chosen plus the value of the words that they cover."""
    from scipy.optimize import Bounds, LinearConstraint, milp

    holders = words.sum(axis=0)
    # A word that only one post has needs no variable: its value goes to that post.
    post_value = 1 + words @ (value * (holders == 1))
    shared = np.flatnonzero(holders > 1)
    covered_by_a_choice = hstack([-words[:, shared].T, eye_array(len(shared))])
    result = milp(
        -np.r_[post_value, value[shared]],
        integrality=np.r_[np.ones(len(costs)), np.zeros(len(shared))],
        bounds=Bounds(0, 1),
        constraints=[
            LinearConstraint(np.r_[costs, np.zeros(len(shared))], ub=size),
            LinearConstraint(covered_by_a_choice, ub=0),
        ],
        options=dict(_SOLVER),
    )
    return np.flatnonzero(result.x[: len(costs)] > 0.5)
