"""The statements that a brief can choose from, and all that is known of each."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from propcache import cached_property
from scipy.sparse import csr_array

from microsumm.briefing.counts import Counts
from microsumm.briefing.details import names_someone
from microsumm.briefing.marks import Marks
from microsumm.briefing.numerals import numbers_of, worded_stems
from microsumm.briefing.period import without_strays
from microsumm.briefing.subjects import NAMES, subjects_of
from microsumm.briefing.support import Support
from microsumm.corpus import Corpus
from microsumm.corpus.bag import unit_rows, with_values
from microsumm.corpus.profiles import profiles
from microsumm.corpus.tokens import STOP
from microsumm.corpus.wording import Wording
from microsumm.digest.cues import cues_of
from microsumm.digest.evidence import Evidence
from microsumm.digest.facts import Facts, term_weights
from microsumm.figures import hazard_of
from microsumm.figures.tally import ESTABLISHED
from microsumm.types import Floats, Ints, Mask

_STRAGGLERS_AFTER = 0.97  # Of the posts.
_FEW_STATEMENTS = 80
_NAMING_SHARE, _NAMING_USES = 0.08, 10


@dataclass(frozen=True, eq=False)
class Candidates:
    """Each array has a row for each statement."""

    statements: Corpus
    evidence: Evidence
    """Of the posts that they were cut from."""
    quoted: pl.DataFrame
    """Those posts, as they may be shown."""
    pinned: Mask
    asked: Mask
    """The others get no line, and only tell what has changed."""
    retellings: Ints
    """The posts that only pass on what others said before."""

    @cached_property
    def posts(self) -> Ints:
        return self.statements.posts["post"].to_numpy()

    @property
    def fewness(self) -> float:
        """From 1 for a handful of statements to nearly 0 for hundreds."""
        return 1 / (1 + (len(self.statements) / _FEW_STATEMENTS) ** 2)

    @property
    def marks(self) -> Marks:
        return self.statements.derived(Marks)

    @cached_property
    def support(self) -> Support:
        return Support(
            self.statements, self.counts.gives, self.age, one_event=self.evidence.disaster
        )

    @cached_property
    def voices(self) -> Floats:
        return self.support.voices()

    @property
    def echoes(self) -> Floats:
        return self.support.echoes

    @cached_property
    def recurring(self) -> Floats:
        return self.support.recurring()

    @property
    def cues(self) -> pl.DataFrame:
        return self.statements.derived(cues_of)

    @property
    def subjects(self) -> Mask:
        return self.statements.derived(subjects_of)

    def on(self, *subjects: str) -> Mask:
        return self.subjects @ np.isin(NAMES, subjects)

    def facts(self, worth: Floats) -> Facts:
        """The names, numbers and actions in them, weighed by the worth of those that have each."""
        weights = self.statements.derived(term_weights)
        return Facts(self.statements, worth, self.evidence.centrality[self.posts], weights)

    def term_voices(self, worth: Floats) -> Floats:
        """For each term that is neither weak nor a tag, the worth of the voices that use it."""
        voices = self.statements.posts["voice"].to_numpy()
        terms = self.statements.derived(profiles).tfidf.sign()
        is_full = self.statements.derived(term_weights) == 1
        return terms.T @ (worth / np.bincount(voices)[voices]) * is_full

    @cached_property
    def gist(self) -> csr_array:
        """Its tf-idf without numbers, in which a series of readings is one report."""
        tfidf = self.statements.derived(profiles).tfidf
        worded = worded_stems(self.statements)
        return unit_rows(with_values(tfidf, tfidf.data * worded[tfidf.indices]))

    @cached_property
    def details(self) -> csr_array:
        """Its terms, other than those that the whole event is told in."""
        wording = self.statements.derived(Wording)
        rare = wording.stating & wording.rare & (wording.terms != STOP)
        return self.statements.words.presence(rare, wording.terms, len(wording.idf))

    @property
    def numbers(self) -> csr_array:
        return self.statements.derived(numbers_of)

    @cached_property
    def rare_numbers(self) -> csr_array:
        """Without such as a magnitude, which names the event."""
        voices = self.statements.posts["voice"].n_unique()
        return self.numbers[
            :, self.numbers.sum(axis=0) <= max(_NAMING_SHARE * voices, _NAMING_USES)
        ]

    @cached_property
    def has_verb(self) -> Mask:
        """Taken to be so in other languages than English."""
        statements = self.statements
        verbs = statements.tags.str.contains("^(?:VB[DZPNG]|MD)$").to_numpy()[statements.words.ids]
        return self.marks.having(verbs) | (statements.languages != "en").to_numpy()

    @cached_property
    def placed(self) -> Mask:
        """It names a place."""
        places = self.evidence.findings.geography.places
        names = [name for place in places for name in (place.name, *place.spellings) if name[2:]]
        return self.statements.texts.str.contains_any([*names, "\0"]).to_numpy()

    @cached_property
    def hazard(self) -> str | None:
        """The event's."""
        findings = self.evidence.findings
        return hazard_of((findings.event or findings).sample)

    @cached_property
    def counts(self) -> Counts:
        return Counts(self.statements, self.evidence.findings.figures, self.hazard)

    @cached_property
    def denies(self) -> Mask:
        return self.marks.having(self.statements.derived(Wording).lexicon.tokens("denial"))

    @cached_property
    def unsure(self) -> Mask:
        """It doubts what it tells, without denying it."""
        return self.marks.has("doubt") & ~self.denies

    def superseding(self, row: int) -> Ints:
        """The posts that end the state that it gives. To pass on old words ends nothing, and it
        takes more than a bare claim to undo a denial."""
        later = np.setdiff1d(self.evidence.superseding(self.posts[row]), self.retellings)
        return np.setdiff1d(later, self.posts[self.bare]) if self.denies[row] else later

    @cached_property
    def bare(self) -> Mask:
        """Few tell it, and it says neither who does nor that it is confirmed."""
        return (self.voices < ESTABLISHED) & ~self.marks.has("saying", "confirms") & ~self.denies

    @cached_property
    def accuses(self) -> Mask:
        """It alone names a suspect, who is not said to be held or charged."""
        alone = self.on("suspect") & (self.voices == 1) & ~self.on("charged", "ended")
        places = self.evidence.findings.geography.places
        names = {name for place in places for name in place.spellings}
        alone[alone] = names_someone(self.statements.texts.filter(alone), names)
        return alone

    @cached_property
    def elsewhere(self) -> Mask:
        """Its post names a place far from the event, and none near it but their common country; or
        all that it counts is another place's."""
        findings = self.evidence.findings
        geography, away = findings.geography, findings.geography.elsewhere.copy()
        if geography.region and all(area.kind != "country" for area in geography.region):
            rows, places = (geography.mentions[name].to_numpy() for name in ("row", "place"))
            exact = np.array([p.kind not in (None, "country") for p in geography.places])[places]
            is_far = geography.far[places]
            away[np.setdiff1d(rows[exact & is_far], rows[exact & ~is_far])] = True
        counted = findings.scoped_claims.group_by("index").agg(
            (pl.col("elsewhere") & (pl.col("stance") == "foreign")).all()
        )
        far = pl.concat(
            [findings.posts["index"].filter(away), counted.filter("elsewhere")["index"]]
        )
        return self.statements.posts["index"].is_in(far.implode()).to_numpy()

    @cached_property
    def lateness(self) -> Floats:
        """From 0 for the first posted to 1 for the last. Without times, a few are taken to be in
        order, as notes are, or backwards if their tolls say so. Each of many gets a half."""
        posts = self.statements.posts
        in_order = not self.dated and len(posts) < _FEW_STATEMENTS
        turns = posts["index" if in_order else "first_time"]
        backwards = in_order and self.counts.trend(turns.to_numpy()) < 0
        return (turns.rank(descending=backwards) / len(turns)).fill_null(0.5).to_numpy()

    @cached_property
    def recounted(self) -> Floats:
        """Of a count that no key figure settles: the share of such counts that came later."""
        counted = self.counts.unsettled & self.counts.tolls
        order = np.argsort(-self.lateness, kind="stable")
        later = np.zeros(counted.shape)
        later[order] = counted[order].cumsum(axis=0) - 1
        return (later * counted / counted.sum(axis=0).clip(min=1)).max(axis=1) * (
            np.ptp(self.lateness) > 0
        )

    @property
    def dated(self) -> bool:
        return self.statements.posts["first_time"].is_not_null().any()

    @cached_property
    def age(self) -> Floats:
        """In hours before the latest posts, stragglers aside; 0 without times."""
        if not self.dated:
            return np.zeros(len(self.posts))
        now = without_strays(self.evidence.findings.posts["time"]).quantile(_STRAGGLERS_AFTER)
        hours = (now - self.statements.posts["first_time"]).dt.total_minutes() / 60
        return hours.fill_null(0).clip(0).to_numpy()

    @cached_property
    def language_share(self) -> Floats:
        """How common its language is; 1 for the commonest."""
        speakers = self.statements.languages.to_frame("language").select(pl.len().over("language"))
        return speakers.to_series().to_numpy() / speakers.max().item()


def closeness(terms: csr_array, members: Floats) -> Floats:
    """For each group, how close its members are to what sets it apart; 1 for the closest.

    `members` has a column of weights for each group.
    """
    centres = terms.T @ members / members.sum(axis=0).clip(min=1e-12)
    distinctive = (centres - terms.mean(axis=0)[:, None]).clip(min=1e-6)
    close = (terms @ np.sqrt(distinctive)) * (members > 0)
    return close / close.max(axis=0).clip(min=1e-9)
