"""What the model makes of each statement: alone, beside the others, and as its story went on."""

from dataclasses import dataclass

import numpy as np
from propcache import cached_property

from microsumm.briefing.aspects import ASPECTS, among
from microsumm.briefing.candidates import Candidates
from microsumm.briefing.features import as_features, features_of
from microsumm.briefing.model import Features, Model
from microsumm.briefing.stories import same_story
from microsumm.network import probability, softmax
from microsumm.types import Floats, Ints, Mask

ALONE = ("worth", "key fact", "passing")
"""Whether it is worth passing on; gives a key fact; and is of a kind that goes out of date."""
IN_CONTEXT = ("outdated", "essential", "good")
"""A good one is worth passing on and not outdated."""
# All pairs of so many take a twentieth of a second.
_MOST_COMPARED = 600
# Among the others of its story, a statement has this much say in their mean.
_OWN_SAY = 0.3
_KEY_FACT_POWER = 0.3
_OF_THE_MOMENT = ("passing", "remains")


@dataclass(frozen=True, eq=False)
class Judgement:
    candidates: Candidates
    model: Model

    @cached_property
    def features(self) -> Features:
        return features_of(self.candidates)

    @cached_property
    def aspects(self) -> Floats:
        """For each statement, the probability of each of `ASPECTS`."""
        return softmax(self.model.aspects.logits(self.features))

    @cached_property
    def alone(self) -> dict[str, Floats]:
        """For each statement, the logit of each of `ALONE`."""
        return dict(zip(ALONE, self.model.alone.logits(self.features).T, strict=True))

    @cached_property
    def worth(self) -> Floats:
        return probability(self.alone["worth"])

    @cached_property
    def rows(self) -> Ints:
        """The likeliest and the pinned. Only they are compared, and all that follows is of them."""
        promise = self.worth * probability(self.alone["key fact"]) ** _KEY_FACT_POWER
        best = np.argsort(-promise, kind="stable")[:_MOST_COMPARED]
        return np.union1d(best, np.flatnonzero(self.candidates.pinned))

    @cached_property
    def same_story(self) -> Floats:
        return same_story(self.candidates, self.rows, self.aspects, self.model.stories)

    @cached_property
    def later(self) -> Mask:
        """Whether each column's statement came after each row's."""
        lateness = self.candidates.lateness[self.rows]
        return lateness > lateness[:, None]

    @cached_property
    def retold(self) -> Floats:
        """As `same_story`, where each other voice counts once and a statement's own not at all."""
        voices = self.candidates.statements.posts["voice"].to_numpy()[self.rows]
        shares = 1 / np.bincount(voices)[voices].astype(np.float32)
        return self.same_story * (voices != voices[:, None]) * shares

    @cached_property
    def _in_story(self) -> Floats:
        """For each statement, the weights of a mean over its story."""
        weights = self.retold**2
        np.fill_diagonal(weights, _OWN_SAY)
        return weights / weights.sum(axis=1, keepdims=True)

    def aspects_in_story(self, row: int) -> Floats:
        """Of one of `rows`, by its own words and by its story's other wordings."""
        retellings = self._in_story[np.searchsorted(self.rows, row)] @ self.aspects[self.rows]
        return (self.aspects[row] + retellings) / 2

    @cached_property
    def in_context(self) -> dict[str, Floats]:
        """The logit of each of `IN_CONTEXT`."""
        return dict(zip(IN_CONTEXT, self.model.in_context.logits(self.context).T, strict=True))

    @cached_property
    def context(self) -> Features:
        candidates, rows, retold = self.candidates, self.rows, self.retold
        alone = {name: logits[rows] for name, logits in self.alone.items()}
        lateness, counts, aspects = candidates.lateness[rows], candidates.counts, self.aspects[rows]
        later = retold * self.later
        same_numbers, other_numbers = self._numbers()
        ends = np.maximum(aspects @ among("ended"), candidates.on("ended", "easing")[rows])
        age, passing = np.log1p(candidates.age[rows]), probability(alone["passing"])
        in_story = {f"story's {k}": self._in_story @ probability(of) for k, of in alone.items()}
        fading = dict(zip(ASPECTS, aspects.T, strict=True))
        fading |= {f"word {name}": candidates.marks.has(name)[rows] for name in _OF_THE_MOMENT}
        subject_later, subject_ended = self._later_on_subject(ends)
        return as_features(
            {
                **alone,
                **in_story,
                **dict(zip(ASPECTS, aspects.T, strict=True)),
                "tellers": np.log1p(retold.sum(axis=1)),
                "told later": later.sum(axis=1) / (retold.sum(axis=1) + _OWN_SAY),
                "surely told later": later.max(axis=1),
                "same numbers": np.log1p((retold * same_numbers).sum(axis=1)),
                "same numbers later": np.log1p((later * same_numbers).sum(axis=1)),
                "other numbers": np.log1p((retold * other_numbers).sum(axis=1)),
                "other numbers later": np.log1p((later * other_numbers) @ self.worth[rows]),
                "surely other numbers later": (later * other_numbers).max(axis=1),
                "ended later": (later * ends).max(axis=1),
                "ends": ends,
                "lateness": lateness,
                "story's lateness": self._in_story @ lateness,
                "age": age,
                "passing and late": passing * lateness,
                "passing and aged": passing * age,
                "passing and undated": passing * (not candidates.dated),
                **{f"{name} and aged": of * age / 2 for name, of in fading.items()},
                "subject told later": subject_later,
                "subject told later and passing": subject_later * passing,
                "subject ended later": subject_ended,
                "subject ended later and passing": subject_ended * passing,
                "recounted": candidates.recounted[rows],
                "stale": candidates.stale[rows],
                "gives a figure": counts.gives[rows].any(axis=1),
                "unsettled count": counts.unsettled[rows].any(axis=1),
                "unsettled and late": counts.unsettled[rows].any(axis=1) * lateness,
            }
        )

    def _later_on_subject(self, ends: Floats) -> tuple[Floats, Floats]:
        """Of what shares a subject with each, whatever its story: the share that came later, and
        how much of that tells of an end."""
        subjects = self.candidates.subjects[self.rows].astype(np.float32)
        alike = np.minimum(subjects @ subjects.T, 1) * self.worth[self.rows]
        later = alike * self.later
        return later.sum(axis=1) / (alike.sum(axis=1) + 1), np.log1p(later @ ends)

    def _numbers(self) -> tuple[np.ndarray, np.ndarray]:
        """For each pair: whether the second has all of the first's numbers, or others instead."""
        numbers = self.candidates.numbers[self.rows]
        shared = (numbers @ numbers.T).toarray()
        own = shared.diagonal()
        return (shared == own[:, None]) & (own > 0)[:, None], (shared < own[:, None]) & (own > 0)
