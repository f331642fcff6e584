"""What each post states, in the form in which posts are compared."""

from dataclasses import dataclass, fields

import numpy as np
from scipy.sparse import csr_array

from microsumm.corpus.bag import unit_rows, with_values
from microsumm.corpus.corpus import Corpus
from microsumm.corpus.tokens import STOP
from microsumm.corpus.wording import STATES, Wording, merged_ids
from microsumm.text.clean import UNSPACED
from microsumm.types import Floats, Ints, Mask

# Scripts without spaces are split into overlapping pairs, about this many to a word and its ending.
_PIECES_A_WORD = 4
# The parts of a corpus up to this size share its profiles. Past it, each works out its own.
_MAX_SHARED = 20_000


@dataclass(frozen=True)
class Profiles:
    """Each has a row for each post. Get them by `corpus.derived(profiles)`."""

    tfidf: csr_array
    """Of terms, with one for all synonyms."""
    words: csr_array
    """All but filler, since a stop word can be a negation."""
    length: Floats
    names: csr_array
    particulars: csr_array
    """Names and numbers, other than the event's own."""
    states: Ints
    """A bit for each state that it gives. To name a warning is not yet to give one."""
    stance: Ints
    """A bit for each way in which it turns a statement round."""
    english: Mask
    order: Ints
    time: Ints
    newest_word: Ints
    """When the last of its unlisted words was first used by any post."""


def profiles(corpus: Corpus) -> Profiles:
    root = corpus.root
    if corpus is root or len(root) > _MAX_SHARED:
        return _worked_out(corpus)
    whole, rows = root.derived(profiles), corpus.rows_in(root)
    return Profiles(*(getattr(whole, field.name)[rows] for field in fields(Profiles)))


def _worked_out(corpus: Corpus) -> Profiles:
    words, root, wording = corpus.words, corpus.root, corpus.derived(Wording)
    forms = merged_ids(root.derived(_forms)[words.ids], wording.synonyms)

    def matrix(tokens: Mask) -> csr_array:
        return words.presence(tokens & wording.stating, forms, len(words.vocabulary))

    def bits(*classes: str) -> Ints:
        found = (words.count(wording.lexicon.tokens(name)) > 0 for name in classes)
        return np.sum([has << place for place, has in enumerate(found)], axis=0)

    terms = words.presence(
        wording.stating & (wording.terms != STOP), wording.terms, len(wording.idf)
    )
    pieces = words.matching(f"^[{UNSPACED}]")
    stating = matrix(~pieces) + matrix(pieces) / _PIECES_A_WORD
    unlisted, newest = wording.stating & (wording.synonyms == 0), np.zeros(len(corpus), np.int64)
    np.maximum.at(newest, words.rows[unlisted], root.derived(_first_uses)[forms[unlisted]])
    return Profiles(
        tfidf=unit_rows(with_values(terms, wording.idf[terms.indices])),
        words=stating,
        length=stating.sum(axis=1),
        names=matrix(wording.rare & wording.names),
        particulars=matrix(wording.rare & (wording.names | wording.numbers)),
        states=bits(*(state for state in STATES if state != "ordered"), *STATES.values()),
        stance=bits("negation", "negation_after", "denial", *STATES.values()),
        english=(corpus.languages == "en").to_numpy(),
        order=root.derived(_places_in_stream)[corpus.rows_in(root)],
        time=_times(corpus),
        newest_word=newest,
    )


def _times(corpus: Corpus) -> Ints:
    return corpus.posts["first_time"].to_physical().fill_null(0).to_numpy()


def _places_in_stream(corpus: Corpus) -> Ints:
    return np.argsort(corpus.stream_order)


def _forms(corpus: Corpus) -> Ints:
    """For each word, one that stands for its inflections. Other languages' stemmers cut off
    negating endings, so only English words share one."""
    words, stems = corpus.words, corpus.stems
    english = np.repeat((corpus.languages == "en").to_numpy(), words.lengths) & (stems.ids != STOP)
    forms, spellings = np.arange(len(words.vocabulary)), np.zeros(len(stems.vocabulary), dtype=int)
    spellings[stems.ids[english]] = words.ids[english]
    forms[words.ids[english]] = spellings[stems.ids[english]]
    return forms


def _first_uses(corpus: Corpus) -> Ints:
    words, forms = corpus.words, corpus.derived(_forms)
    first = np.full(len(forms), np.iinfo(np.int64).max)
    np.minimum.at(first, forms[words.ids], np.repeat(_times(corpus), words.lengths))
    return first
