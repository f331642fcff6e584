"""MOOTweetSumm: evolve summaries towards several objectives, and choose one from their front."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from microsumm.corpus import Corpus
from microsumm.corpus.repeats import repeats, repeats_within
from microsumm.embed import distances
from microsumm.errors import OptionError, unknown_name
from microsumm.evolve import objectives
from microsumm.evolve.mating import MapMating, OpenMating
from microsumm.evolve.objectives import Objective, OwnObjective
from microsumm.evolve.operators import Repair, bit_chances, cross, mutate
from microsumm.evolve.pareto import weighted_scores
from microsumm.evolve.search import Generation, generations
from microsumm.evolve.settings import Settings
from microsumm.methods import Budget, Picks
from microsumm.progress import track
from microsumm.types import Alternative, Floats, Mask, Selection

if TYPE_CHECKING:
    from microsumm.metrics.rouge import Scorer

SBEST_NOTICE = "SBest saw the reference: this summary is for experiments, not a fair result."
_FEWEST_TERMS_TO_COVER = 3
# Repair favours the top of a ranking, so posts far down it seldom meet in a summary.
_MOST_COMPARED = 1_000
_PAPER_WEIGHTS = (
    {"anti-redundancy": 0.3, "tfidf": 0.7},
    {"anti-redundancy": 0.4, "tfidf": 0.3, "length": 0.7},
)


class MooTweetSumm(Settings, frozen=True):
    """Evolves a front of summaries that trade variety against content, and chooses one."""

    source = "Saini, Saha and Bhattacharyya 2019, MOOTweetSumm"

    def limit(self) -> int:
        return 50_000

    def select(self, corpus: Corpus, budget: Budget, rng: np.random.Generator) -> Selection:
        scorer = self._scorer() if self.choose == "sbest" else None
        for generation in track(self.evolve(corpus, budget, rng), "Evolving", self.generations + 1):
            last = generation
        front = self.ubest_first(corpus, last)
        if scorer:
            front = sbest_first(corpus, front, scorer)
        return Selection(
            list(front[0].rows),
            notices=(SBEST_NOTICE,) if scorer else (),
            front=tuple(front),
            complete=True,
        )

    def evolve(
        self, corpus: Corpus, budget: Budget, rng: np.random.Generator
    ) -> Iterator[Generation]:
        """The random first population, then each generation in turn."""
        smallest = self._smallest(budget)
        goals = [self._objective(goal, corpus, budget) for goal in self._goals(corpus)]
        repair = Repair(
            corpus, budget, smallest, self._wanted(corpus, budget), self._rankings(corpus)
        )
        population = np.array([repair.random(rng) for _ in range(self.population)])
        mating = (
            MapMating(population, self.mating_pool, self.beta, rng) if self.som else OpenMating()
        )
        breed = partial(self._breed, mating, repair, rng)
        return islice(generations(population, goals, breed), self.generations + 1)

    def ubest_first(self, corpus: Corpus, generation: Generation) -> list[Alternative]:
        """The generation's front, by the weighted sum of its normalized objectives."""
        names, front = self.objective_names(corpus), generation.front
        paper = next((w for w in _PAPER_WEIGHTS if w.keys() == set(names)), {})
        weights = self.weights or [paper.get(name, 1.0) for name in names]
        scores = weighted_scores(generation.values[front], weights)
        return [
            Alternative(
                generation.rows(i), dict(zip(names, generation.values[i].tolist(), strict=True))
            )
            for i in front[np.argsort(-scores, kind="stable")]
        ]

    def objective_names(self, corpus: Corpus) -> list[str]:
        names = [str(goal) for goal in self._goals(corpus)]
        return [f"{name} {i + 1}" if name in names[:i] else name for i, name in enumerate(names)]

    def distances(self, corpus: Corpus) -> distances.Distances:
        """Kept with the corpus, so later runs on it only pay for pairs that are new."""
        return corpus.derived(_distances, self.distance, self.vectors, self.encoder)

    def _breed(
        self, mating: OpenMating, repair: Repair, rng: np.random.Generator, generation: Generation
    ) -> Mask:
        population, offspring = generation.solutions, []
        mating.learn(population, population[generation.new])
        for place, current in enumerate(population):
            parents = population[rng.choice(mating.pool(place, rng), 3, replace=False)]
            chances = bit_chances(parents, self.scale, self.bandwidth)
            trial = cross(current, mutate(chances, rng), self.crossover, rng)
            offspring.append(repair(trial, chances + current, rng))
        return np.array(offspring)

    def _goals(self, corpus: Corpus) -> Sequence[str | OwnObjective]:
        documents = corpus.posts["source"].is_not_null().any()
        return self.objectives or ("anti-redundancy", "coverage" if documents else "tfidf")

    def _objective(self, goal: str | OwnObjective, corpus: Corpus, budget: Budget) -> Objective:
        match goal:
            case OwnObjective():
                return goal.on(corpus)
            case "anti-redundancy":
                return objectives.anti_redundancy(self.distances(corpus), budget.known)
            case "tfidf":
                return objectives.mean_of(self._post_scores(goal, corpus))
            case "length" | "coverage":
                return objectives.sum_of(self._post_scores(goal, corpus))
        raise unknown_name("objective", goal, self.options()["objectives"].choices)

    def _post_scores(self, goal: str, corpus: Corpus) -> Floats:
        if goal == "coverage":
            return corpus.derived(objectives.closeness, self.distances(corpus))
        return objectives.tfidf_sums(corpus) if goal == "tfidf" else corpus.content.lengths * 1.0

    def _wanted(self, corpus: Corpus, budget: Budget) -> Mask:
        goals = self._goals(corpus)
        # Coverage is a sum, which scraps would raise at almost no cost in words.
        fewest = _FEWEST_TERMS_TO_COVER if "coverage" in goals and budget.in_words else 1
        wanted = (corpus.content.lengths >= fewest) & ~repeats(corpus, budget.known)
        # A user's objective may prefer either of two like posts.
        if self.skip_repeats and not any(isinstance(goal, OwnObjective) for goal in goals):
            # A mean over hundreds of pairs barely notices one pair of near copies, so the paper's
            # summaries hold both (its section VI-F).
            scores = self._post_scores("coverage" if "coverage" in goals else "tfidf", corpus)
            rows = np.flatnonzero(wanted & Picks(corpus, budget).available)
            best = rows[np.argsort(-scores[rows], kind="stable")][:_MOST_COMPARED]
            wanted[best[repeats_within(corpus, best)]] = False
        return wanted

    def _rankings(self, corpus: Corpus) -> list[Floats | None]:
        """The paper's repair keeps the longest or weightiest posts, which serves tfidf and length.
        Other objectives get a ranking too, or nothing that they favour would survive repair."""
        goals = self._goals(corpus)
        names = ["length", "tfidf"] if "length" in goals or "tfidf" in goals else []
        names += ["coverage"] if "coverage" in goals else []
        rankings: list[Floats | None] = [self._post_scores(name, corpus) for name in names]
        if not names or any(isinstance(goal, OwnObjective) for goal in goals):
            rankings.append(None)
        return rankings

    def _smallest(self, budget: Budget) -> int:
        if self.min_posts and budget.in_words:
            raise OptionError("min_posts needs a length in posts (k), not in words.")
        # Pinned posts have been taken off the budget.
        if self.min_posts > budget.size + len(budget.known):
            raise OptionError(f"min_posts is {self.min_posts}, more than the summary may have (k).")
        return min(self.min_posts or budget.size, budget.size)

    def _scorer(self) -> "Scorer":
        from microsumm.metrics.rouge import Scorer
        from microsumm.read.options import ReadOptions
        from microsumm.read.sources import read_posts

        reference = read_posts(Path(self.reference).expanduser(), ReadOptions())
        return Scorer([reference.frame["text"].to_list()], "saini")


def sbest_first(
    corpus: Corpus, front: Sequence[Alternative], scorer: "Scorer"
) -> list[Alternative]:
    """The front by ROUGE-1 recall of the reference, which no user has."""

    def recall(summary: Alternative) -> float:
        texts = corpus.texts.gather(list(summary.rows)).to_list()
        return scorer.score(texts, ["rouge-1"])["rouge-1"]["recall"]

    return sorted(front, key=recall, reverse=True)


def _distances(corpus: Corpus, distance: str, vectors: str, encoder: str) -> distances.Distances:
    measure = {
        "wmd": partial(distances.word_mover_measure, corpus, vectors),
        "bm25": partial(distances.bm25_measure, corpus),
        "sentence": partial(distances.sentence_measure, corpus, encoder),
    }[distance]
    return distances.Distances(measure())
