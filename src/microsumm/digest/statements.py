"""What each clause states: which side it takes on a state or a claim, and of what subject."""

import numpy as np
from scipy.sparse import csr_array

from microsumm.corpus import Corpus
from microsumm.corpus.corpus import FEW_POSTS
from microsumm.corpus.profiles import profiles
from microsumm.corpus.tokens import STOP
from microsumm.corpus.wording import STATES, Wording, merged_ids
from microsumm.digest.clauses import Clauses
from microsumm.digest.model import bundled_model
from microsumm.types import Ints, Mask

ORDERED, AT_LARGE, MISSING = map(list(STATES).index, ("ordered", "at_large", "missing"))
_MEASURES = ("evacuation", "curfew")
# These are said of power or of a person, whatever noun stands before them.
_OWN_SUBJECT = ("outage", "restored", "missing", "found", "at_large", "in_custody")
# How many words before a state a hedge can stand: "will soon be reopened".
_HEDGE_REACH = 3
# In a small file no name is common by count, but the commonest is the event's if in half the posts.
_EVENT_NAME_SHARE, _EVENT_NAME_POSTS = 0.5, 3
_COMPARED = (
    *("subjects", "weight", "rare", "names", "listed_names", "heads", "negated", "numbers"),
    *("order", "ended", "denies", "lifts", "names_order", "suspects"),
)


class Statements:
    """Each array has a row for each clause, and each matrix a column for each term."""

    def __init__(self, corpus: Corpus) -> None:
        self._wording = wording = corpus.derived(Wording)
        listed, content = wording.lexicon.tokens, wording.terms != STOP
        orders = listed("ordered", *_MEASURES)
        verbs = listed(*STATES, *STATES.values()) & ~listed("ordered")
        self._clauses = clauses = Clauses(corpus, verbs | orders)
        self.post, self.order = clauses.post, corpus.derived(profiles).order[clauses.post]
        self.idf, self.few = wording.idf, len(corpus) < FEW_POSTS
        # Phrases count too: to be allowed home ends an evacuation.
        self._terms = merged_ids(wording.terms, listed(_MEASURES[0]) + 2 * listed(_MEASURES[1]))

        before, after, denial = listed("negation"), listed("negation_after"), listed("denial")
        grammar = before | after | denial | listed("hedge")
        subject = wording.stating & content & ~grammar & (orders | ~verbs)
        said = subject | verbs | denial
        negated = clauses.nearest(said & ~listed("adverb"), before, after=True)
        negated |= clauses.shifted(negated & orders, [1]) & orders
        negated |= clauses.nearest(verbs, after, after=False)
        hedged = clauses.shifted(listed("hedge"), range(1, _HEDGE_REACH + 1))
        asserted = ~hedged & ~clauses.asks[clauses.of_token]
        self.denies = clauses.having(denial & ~negated & asserted)
        self.again = corpus.words.count(listed("again")) > 0
        """For each post, whether it says that something has come back."""
        self.suspects = clauses.having(listed("suspect")) * (1 + clauses.having(listed("another")))
        """1 where a clause speaks of the suspect, and 2 where of a further one."""
        self.begun, self.ended = self._states(
            orders, asserted, negated ^ self.denies[clauses.of_token]
        )
        """A column for each of `STATES`."""

        # One suspect in custody and another at large is no end of the hunt.
        self.ended[:, AT_LARGE] &= ~np.isin(self.post, self.post[self.begun[:, AT_LARGE]])
        # A count of the missing is a figure, and does not end when someone is found.
        counted = clauses.having(wording.numbers)
        self.begun[counted, MISSING] = self.ended[counted, MISSING] = False
        self.lifts = clauses.having(listed("lifted", by_word=True))
        self.names_order = clauses.having(listed("ordered"))

        names = self._names(corpus) & subject & ~orders
        things = subject & ~names & ~wording.numbers
        heads = clauses.nearest(things, verbs, after=False)
        for after_verb in (False, True):
            heads |= clauses.nearest(subject, verbs & ~clauses.beside(heads), after=after_verb)
        # An order goes by its kind: "tsunami warning", "alerta de tsunami", "flood watch".
        phrases = listed("ordered") & ~listed("ordered", by_word=True)
        nouns = listed("ordered") & ~phrases
        kinds = listed(*_MEASURES) | phrases | (things & clauses.shifted(nouns, [-1]))
        kinds |= clauses.nearest(things, nouns & ~_in_english(corpus), after=True)
        heads &= ~clauses.beside(listed(*_OWN_SUBJECT))
        self.heads = self._matrix(np.where(clauses.beside(orders), kinds, heads))
        """The noun that each state is said of."""
        self.subjects, self.names = self._matrix(subject), self._matrix(names)
        self.weight = (self.subjects @ self.idf).clip(min=1e-9)
        self.rare = self._matrix(subject & wording.rare)
        times = corpus.words.matching(":") | clauses.shifted(corpus.words.matching("^[ap]m$"), [-1])
        self.numbers = self._matrix(wording.numbers & ~times)
        self.listed_names = self._matrix(names & clauses.shifted(listed("and"), [-1, 1]))
        claims = subject & asserted & wording.rare & ~wording.numbers & ~clauses.beside(verbs)
        self.negated = self._matrix(claims & (negated | self.denies[clauses.of_token]))
        self.affirmed = self._matrix(claims & ~clauses.beside(before | after | denial))

    def only(self, clauses: Ints) -> "Statements":
        """With what is needed to compare the subjects of these clauses, in this order."""
        part = Statements.__new__(Statements)
        part.idf, part.few = self.idf, self.few
        vars(part).update({name: getattr(self, name)[clauses] for name in _COMPARED})
        return part

    def _matrix(self, tokens: Mask) -> csr_array:
        terms = self._terms
        return self._clauses.tokens.presence(
            tokens & (terms != STOP), terms, len(self._wording.idf)
        )

    def _states(self, orders: Mask, asserted: Mask, negated: Mask) -> tuple[Mask, Mask]:
        listed, having = self._wording.lexicon.tokens, self._clauses.having
        begun, ended = [], []
        for state, end in STATES.items():
            begins = (orders if state == "ordered" else listed(state)) & asserted
            ends = listed(end) & asserted
            if state == "ordered":  # Flights are cancelled too, and a count "is over 100".
                ends &= self._clauses.beside(orders)
                ends &= ~(
                    listed("filler", by_word=True)
                    & self._clauses.shifted(self._wording.numbers, [-2])
                )
            if state == "at_large":  # Rescuers search too.
                begins &= self._clauses.beside(listed("suspect"))
            called_off = begins & negated & (listed(state) | (state != "ordered"))
            goes_on = having(ends & negated)
            ended.append(~goes_on & (having(ends) | having(called_off)))
            begun.append(goes_on | (having(begins) & ~ended[-1]))
        return np.column_stack(begun), np.column_stack(ended)

    def _names(self, corpus: Corpus) -> Mask:
        """Other than the event's own, and with the number of "Route 9"."""
        wording, clauses, stems = self._wording, self._clauses, corpus.stems
        # A capital tells nothing of a first word: it is a name if it is uncommon, or begins one.
        common = stems.vocabulary.is_in(list(bundled_model().classifier.terms)).to_numpy()
        uncommon = _in_english(corpus) & ~np.r_[common, True][stems.ids]
        first = np.diff(np.r_[-1, clauses.of_token]) > 0
        names = wording.names | (first & (uncommon | clauses.shifted(wording.names, [-1])))
        labels = names | corpus.words.matching("^(?:i|a|m|route|highway|hwy|zone|line)$")
        names |= wording.numbers & clauses.shifted(labels, [1])
        holders = np.r_[corpus.terms.distinct, 0][stems.ids] * names
        least = max(holders.max(initial=0), _EVENT_NAME_SHARE * len(corpus), _EVENT_NAME_POSTS)
        return names & wording.rare & (holders < least)


def _in_english(corpus: Corpus) -> Mask:
    return np.repeat((corpus.languages == "en").to_numpy(), corpus.words.lengths)
