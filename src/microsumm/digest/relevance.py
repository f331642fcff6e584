"""Whether a post is about this event: a report of another earthquake reads just as well."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.corpus.lexicon import Lexicon
from microsumm.corpus.wording import Wording
from microsumm.digest.cues import CUE_FILE
from microsumm.digest.model import Classifier
from microsumm.text.clean import UNSPACED
from microsumm.types import Floats, Mask

# A name in a quarter as many reports as the commonest is also the event's own.
_OWN_NAME_SHARE = 0.25
# So is any word in this share of them, such as a name that only ever opens a sentence.
_UBIQUITOUS = 0.6
# Unless its own names are in this share of the reports, an event goes by none.
_MIN_NAMED_SHARE = 0.4
# Shorter names turn up inside tags by chance.
_MIN_LETTERS_IN_TAG = 4
# A further name is tied to the event if this share of the posts that have it name the event too.
_MIN_TIE = 0.25
# The say that a machine has in what the event is called.
_MACHINE_VOTE = 0.01
# Loading the map adds a third to a small run, so it waits until this share of reports is in doubt.
_MIN_DOUBTFUL_SHARE = 0.1
# Posts that are looked up on the map: those in doubt, and others to tell where the event is.
_MAX_DOUBTFUL, _REGION_SAMPLE = 1_000, 300


@dataclass(frozen=True)
class Relevance:
    detached: Mask
    """The posts with names of their own that nothing ties to the event."""
    foreign: Mask
    """The posts that are likely about another event."""


def relevance(
    corpus: Corpus, informative: Floats, classifier: Classifier, urgent: Sequence[int]
) -> Relevance:
    """`urgent` are rows that would get a line for certain, and so are worth a look at the map."""
    votes, hazard = informative**2, corpus.derived(Lexicon, CUE_FILE).tokens("hazard")
    # Only machines give the time to the second, and they report every quake in the world.
    stamped = corpus.texts.str.contains(r"[0-9]:[0-9]{2}:[0-9]{2}").to_numpy()
    named, detached = _ties(corpus, votes * np.where(stamped, _MACHINE_VOTE, 1), classifier, hazard)
    hazards = corpus.words.presence(
        hazard, corpus.derived(Wording).terms.clip(min=0), len(corpus.stems.vocabulary) + 1
    )
    has_hazard, has_own_hazard = (
        hazards.sum(axis=1) > 0,
        hazards @ (hazards.T @ named >= _MIN_TIE * hazards.sum(axis=0)) > 0,
    )
    foreign = has_hazard & ((stamped & ~named) | (detached & ~has_own_hazard))
    doubtful = np.average(foreign | (detached & has_hazard), weights=votes)
    if detached[list(urgent)].any() or doubtful >= _MIN_DOUBTFUL_SHARE:
        near, far = _on_the_map(corpus, named, votes)
        detached, foreign = (detached & ~near) | far, (foreign & ~near) | far
    return Relevance(detached, foreign)


def _ties(corpus: Corpus, votes: Floats, classifier: Classifier, hazard: Mask) -> tuple[Mask, Mask]:
    """Which posts name the event, and which have only names that no post ties to it."""
    presence, terms = corpus.terms.presence, corpus.stems
    vocabulary, holders = terms.vocabulary, presence.sum(axis=0)

    def among(tokens: Mask) -> Mask:
        return np.isin(np.arange(len(vocabulary)), terms.ids[tokens])

    # The terms that other disasters did not have are this one's places and tags.
    unknown = ~vocabulary.is_in(list(classifier.terms)) & ~vocabulary.str.contains(r"^\d")
    capitals = among(corpus.derived(Wording).names)
    names = (unknown.to_numpy() | capitals) & ~among(hazard)
    shares = presence.T @ votes / votes.sum()
    fame = shares * (names | (shares > _UBIQUITOUS)) * (holders > 1) * ~among(hazard)
    own = vocabulary.filter(fame > _OWN_NAME_SHARE * fame.max(initial=0))
    # The stem of Harbury is "harburi", and its tag is #harburyflood.
    in_tags = own.filter(own.str.len_chars() >= _MIN_LETTERS_IN_TAG).str.strip_suffix("i").to_list()
    is_own = vocabulary.is_in(own.implode()) | vocabulary.str.contains_any([*in_tags, " "])
    named = presence @ is_own.to_numpy() > 0
    if np.average(named, weights=votes) < _MIN_NAMED_SHARE:
        return np.ones_like(named), np.zeros_like(named)
    tied = names & (presence.T @ named >= _MIN_TIE * holders)
    caseless = corpus.texts.str.contains(f"[{UNSPACED}]").to_numpy() & (presence @ names > 0)
    return named, ~named & (caseless | (presence @ capitals > 0)) & (presence @ tied == 0)


def _on_the_map(corpus: Corpus, named: Mask, votes: Floats) -> tuple[Mask, Mask]:
    """Of the posts that do not name the event: those with a place near it, and those far away."""
    from microsumm.geo import find_places

    best_first = np.argsort(-votes, kind="stable")
    doubtful = best_first[~named[best_first]][:_MAX_DOUBTFUL]
    sample = np.flatnonzero(named)
    sample = sample[:: len(sample) // _REGION_SAMPLE + 1]
    geography = find_places(corpus.texts.gather(np.r_[doubtful, sample]))
    located = np.array([place.kind is not None for place in geography.places], dtype=bool)
    close = pl.Series(np.flatnonzero(located & ~geography.far & bool(geography.region)))
    with_close = geography.mentions.filter(pl.col("place").is_in(close.implode()))["row"]
    near, far = np.zeros((2, len(corpus)), dtype=bool)
    near[doubtful] = np.isin(np.arange(len(doubtful)), with_close)
    far[doubtful] = geography.elsewhere[: len(doubtful)]
    return near, far
