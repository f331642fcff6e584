"""What the model makes of each statement: alone, beside the others, and as its story went on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from propcache import cached_property

from microsumm.briefing.aspects import ASPECTS, among
from microsumm.briefing.candidates import Candidates
from microsumm.briefing.endings import leaves_standing
from microsumm.briefing.features import also_among_few, features_of
from microsumm.briefing.model import Features, Model
from microsumm.briefing.numerals import tallies_of
from microsumm.briefing.pairs import Pairs
from microsumm.briefing.reach import beyond
from microsumm.briefing.rumours import Rumours, bundled_rumour_model
from microsumm.briefing.staleness import has_run_out, is_stale
from microsumm.briefing.stories import Pairing, pair_features, same_story
from microsumm.briefing.subjects import NAMES
from microsumm.briefing.threads import PHASES, Threads, bundled_thread_model
from microsumm.figures.vocabulary import KINDS
from microsumm.network import probability, softmax
from microsumm.types import Floats, Ints, Mask

ALONE = ("worth", "key fact", "passing", "opening")
"""Whether it is worth passing on; gives a key fact; is of a kind that goes out of date; and tells
someone who knows nothing what happened."""
IN_CONTEXT = ("outdated", "essential", "useful")
"""A useful one is worth passing on, or was."""
# All pairs of so many take a twentieth of a second.
_MOST_COMPARED, _OPENINGS = 600, 20
# Among the others of its story, a statement has this much say in their mean.
_OWN_SAY = 0.3
_KEY_FACT_POWER = 0.3
_PLAINLY = 0.5
FRESH_HOURS = 12
_OF_THE_MOMENT = ("passing", "remains")
# These hold for the place that they name. A toll or a forecast moves on whatever place it names.
_LOCAL = "evacuate warning health advice transport closure utility shelter ended aid".split()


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
    def run_out(self) -> Mask:
        return has_run_out(self.candidates)

    @cached_property
    def rows(self) -> Ints:
        """The likeliest and the pinned. Only they are compared, and all that follows is of them."""
        promise = self.worth * probability(self.alone["key fact"]) ** _KEY_FACT_POWER
        best = np.argsort(-promise, kind="stable")[:_MOST_COMPARED]
        openings = np.argsort(-self.alone["opening"], kind="stable")[:_OPENINGS]
        return np.unique(np.r_[best, openings, np.flatnonzero(self.candidates.pinned)])

    @cached_property
    def same_story(self) -> Floats:
        return same_story(self.pairing(self.rows), self.model.stories)

    def pairing(self, rows: Ints) -> Pairing:
        if rows is self.rows:
            return pair_features(self.candidates, rows, self.aspects, self.threads, self.beyond)
        reach = self._beyond_among(rows)
        threads = self._threads_among(rows, reach)
        return pair_features(self.candidates, rows, self.aspects, threads, reach)

    @cached_property
    def threads(self) -> Threads:
        return self._threads_among(self.rows, self.beyond)

    def _threads_among(self, rows: Ints, reach: Mask) -> Threads:
        threads = bundled_thread_model().threads(self.candidates.statements, self.features, rows)
        return threads._replace(same=threads.same * ~(reach & reach.T))

    @cached_property
    def rumours(self) -> Rumours:
        model, statements = bundled_rumour_model(), self.candidates.statements
        return model.rumours(statements, self.features, self.rows, self.later)

    @cached_property
    def disputed(self) -> Mask:
        """It has a word of doubt or denial, or plainly denies another without one."""
        refuted, denial = self.rumours
        answers = denial * refuted.max(axis=0) > _PLAINLY
        return self.candidates.on("disputed")[self.rows] | answers

    @cached_property
    def beyond(self) -> Mask:
        """Whether each row's statement is about a place that each column's leaves out."""
        return self._beyond_among(self.rows)

    def _beyond_among(self, rows: Ints) -> Mask:
        candidates = self.candidates
        return beyond(candidates.statements.texts[rows], candidates.evidence.findings.geography)

    @cached_property
    def leaves_standing(self) -> Mask:
        return leaves_standing(self.candidates, self.rows)

    @cached_property
    def sequel(self) -> Mask:
        """Whether each column's statement is `later`, and could stand for each row's."""
        local = self.aspects[self.rows] @ among(*_LOCAL) > 0.5
        apart = self.beyond | self.leaves_standing
        return self.later & ~(apart & local[:, None])

    @cached_property
    def stale(self) -> Mask:
        return is_stale(self.candidates)[self.rows]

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

    @cached_property
    def sections(self) -> Floats:
        """The logit of each of `BRIEF_SECTIONS`."""
        return self.model.sections.logits(self.placing)

    @cached_property
    def placing(self) -> Features:
        """A closure is the current state while it is new, and later a part of what happened."""
        candidates, rows = self.candidates, self.rows
        aspects = (self.aspects[rows] + self._in_story @ self.aspects[rows]) / 2
        age = np.log1p(candidates.age[rows] / FRESH_HOURS)

        def columns(pattern: str, names: Sequence[str], matrix: np.ndarray) -> dict[str, Floats]:
            return dict(zip(map(pattern.format, names), matrix.T, strict=True))

        return also_among_few(
            candidates.fewness,
            {
                **columns("{}", ASPECTS, 2 * np.sqrt(aspects)),
                **columns("{} and aged", ASPECTS, aspects * age[:, None]),
                **columns("on {}", NAMES, candidates.subjects[rows]),
                **columns("counts {}", KINDS, candidates.counts.sized[rows]),
                "age": age,
                "passing and aged": probability(self.alone["passing"][rows]) * age,
                "lateness": candidates.lateness[rows],
                "opening": probability(self.alone["opening"][rows]),
            },
        )

    @cached_property
    def in_context(self) -> dict[str, Floats]:
        """The logit of each of `IN_CONTEXT`."""
        return dict(zip(IN_CONTEXT, self.model.in_context.logits(self.context).T, strict=True))

    @cached_property
    def good(self) -> Floats:
        """The probability that each is worth passing on now."""
        return probability(self.in_context["useful"]) * probability(-self.in_context["outdated"])

    @cached_property
    def context(self) -> Features:
        candidates, rows, retold = self.candidates, self.rows, self.retold
        alone = {name: logits[rows] for name, logits in self.alone.items()}
        lateness, counts, aspects = candidates.lateness[rows], candidates.counts, self.aspects[rows]
        later = retold * self.sequel
        same_numbers, other_numbers = self._numbers()
        outcounted = Pairs(rows, rows).outcounted(candidates.statements.derived(tallies_of))
        run_out = self.run_out[rows]
        ends = np.maximum(aspects @ among("ended"), candidates.on("ended", "easing")[rows])
        age, passing = np.log1p(candidates.age[rows]), probability(alone["passing"])
        in_story = {f"story's {k}": self._in_story @ probability(of) for k, of in alone.items()}
        fading = dict(zip(ASPECTS, aspects.T, strict=True))
        fading |= {f"word {name}": candidates.marks.has(name)[rows] for name in _OF_THE_MOMENT}
        subject_later, subject_ended = self._later_on_subject(ends)
        fading |= dict(zip(PHASES, self.threads.kinds.phases.T, strict=True))
        return also_among_few(
            candidates.fewness,
            {
                **alone,
                **in_story,
                **dict(zip(ASPECTS, aspects.T, strict=True)),
                **self._sequels(),
                **{f"phase {name}": fading[name] for name in PHASES},
                "last of its story": (retold * ~self.sequel).max(axis=1) * (1 - later.max(axis=1)),
                "tellers": np.log1p(retold.sum(axis=1)),
                "sources": np.log(candidates.voices[rows]),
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
                "outcounted": np.log1p((self.later * outcounted) @ self.worth[rows]),
                "outcounted in its story": (later * outcounted).max(axis=1),
                "run out": run_out,
                "run out and passing": run_out * passing,
                "commands and aged": candidates.marks.starts_with("commands", "advice")[rows] * age,
                "stale": self.stale,
                "gives a figure": counts.gives[rows].any(axis=1),
                "unsettled count": counts.unsettled[rows].any(axis=1),
                "unsettled and late": counts.unsettled[rows].any(axis=1) * lateness,
            },
        )

    def _sequels(self) -> dict[str, np.ndarray]:
        """How surely some later statement, worth passing on and not in doubt, does each thing."""
        candidates, rows, threads = self.candidates, self.rows, self.threads
        sure = self.sequel * (self.worth[rows] * ~candidates.unsure[rows]).astype(np.float32)
        # The true count that follows a denial bears it out.
        sure *= ~(candidates.denies & candidates.on("disputed"))[rows, None]
        in_story, overtaking = sure * self.same_story, sure * threads.same * threads.moves_on
        recounts = np.zeros(sure.shape, dtype=bool)
        for counted in candidates.counts.values[rows].T:
            own = np.flatnonzero(counted)
            recounts[np.ix_(own, own)] |= counted[own] != counted[own, None]
        sequels = {
            "retells": in_story,
            "follows": sure * threads.same,
            "overtakes": overtaking,
            "overtakes in its story": overtaking * self.same_story,
            "moves its story on": in_story * threads.moves_on,
            "turns its story": in_story * threads.turns,
            "recounts": sure * recounts,
            "recounts in its story": in_story * recounts,
        }
        best = {f"another {name}": chances.max(axis=1) for name, chances in sequels.items()}
        return best | {
            **{f"{name}, perhaps": np.sqrt(chances) for name, chances in best.items()},
            "others' turn": (self.later * ~self.sequel * threads.turns).max(axis=1),
            "denies": candidates.denies[rows],
            "unsure": candidates.unsure[rows],
            "unsure and retold": candidates.unsure[rows] * in_story.max(axis=1),
            "overtakes": overtaking.max(axis=0),
        }

    def _later_on_subject(self, ends: Floats) -> tuple[Floats, Floats]:
        """Of what shares a subject with each, whatever its story: the share that came later, and
        how much of that tells of an end."""
        subjects = self.candidates.subjects[self.rows].astype(np.float32)
        alike = np.minimum(subjects @ subjects.T, 1) * self.worth[self.rows]
        later = alike * self.sequel
        return later.sum(axis=1) / (alike.sum(axis=1) + 1), np.log1p(later @ ends)

    def _numbers(self) -> tuple[np.ndarray, np.ndarray]:
        """For each pair: whether the second has all of the first's numbers, or others instead."""
        numbers = self.candidates.numbers[self.rows]
        shared = (numbers @ numbers.T).toarray()
        own = shared.diagonal()
        return (shared == own[:, None]) & (own > 0)[:, None], (shared < own[:, None]) & (own > 0)
