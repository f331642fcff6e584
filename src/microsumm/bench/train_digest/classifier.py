"""Learn the kinds of post from labelled events."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack, vstack

from microsumm.bench.train_digest.labelled import LabelledEvent
from microsumm.digest.cues import cue_features, cues_of
from microsumm.digest.model import KINDS, Classifier
from microsumm.errors import require

# A term of fewer events is a name or a tag, and would teach nothing about the next event. Arabic
# has too few events to ask that of, so its terms need only be in this many posts.
_MIN_EVENTS, _MIN_ARABIC_POSTS = 3, 5
# With fewer posts, a language has too few terms to tell chatter by.
_MIN_LANGUAGE_POSTS = 500
# Smaller weights change no label, and would double the file.
_SMALLEST_WEIGHT = 0.1
# A strong penalty, since the next event is unlike these.
_INVERSE_PENALTY = 0.2


def fit_classifier(events: Sequence[LabelledEvent]) -> Classifier:
    terms, linear = _shared_terms(events), require("sklearn.linear_model", "ensembles")
    features = vstack([_features(event, terms) for event in events], format="csr")
    kinds = pl.concat(event.labels["kind"][event.corpus.posts["index"]] for event in events)
    regression = linear.LogisticRegression(C=_INVERSE_PENALTY, max_iter=500, tol=5e-4)
    regression.fit(
        features[kinds.is_not_null().to_numpy()],
        kinds.drop_nulls().cast(pl.Enum(KINDS)).to_physical(),
    )
    cues = events[0].corpus.derived(cues_of).columns
    weights = regression.coef_.T.round(2).tolist()
    by_term = zip(terms, weights[len(cues) :], strict=True)
    languages = Counter(name for e in events if not e.curated for name in e.corpus.languages)
    return Classifier(
        languages=sorted(name for name, count in languages.items() if count >= _MIN_LANGUAGE_POSTS),
        bias=regression.intercept_.round(2).tolist(),
        cues=dict(zip(cues, weights, strict=False)),
        terms={term: row for term, row in by_term if max(map(abs, row)) >= _SMALLEST_WEIGHT},
    )


def _shared_terms(events: Sequence[LabelledEvent]) -> list[str]:
    counts = Counter(term for event in events for term in event.corpus.stems.vocabulary)
    terms = {term for term, count in counts.items() if count >= _MIN_EVENTS}
    for corpus in (event.corpus for event in events):
        vocabulary = corpus.stems.vocabulary.filter(corpus.terms.distinct >= _MIN_ARABIC_POSTS)
        terms.update(vocabulary.filter(vocabulary.str.contains(r"\p{Arabic}")))
    return sorted(filter(str.isalpha, terms))


def _features(event: LabelledEvent, terms: Sequence[str]) -> csr_array:
    corpus, vocabulary = event.corpus, event.corpus.stems.vocabulary
    own = vocabulary.is_in(terms).arg_true().to_numpy()
    columns = np.searchsorted(terms, vocabulary.gather(own).to_list())
    rename = csr_array((np.ones(len(own)), (own, columns)), shape=(len(vocabulary), len(terms)))
    cues = csr_array(cue_features(corpus.derived(cues_of)))
    return hstack([cues, corpus.terms.presence @ rename])
