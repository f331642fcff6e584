"""Learn the kinds of post from CrisisLexT26."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from propcache import cached_property
from scipy.sparse import csr_array, hstack, vstack

from microsumm.corpus import Corpus
from microsumm.digest.cues import cues_of
from microsumm.digest.model import KINDS, Classifier
from microsumm.errors import InputError, require
from microsumm.read.options import ReadOptions
from microsumm.read.sources import read_posts
from microsumm.types import Ints

INFORMATIVE_LABEL, SYMPATHY_LABEL = "Related and informative", "Sympathy and support"
_TYPES = {
    "Affected individuals": "affected",
    "Infrastructure and utilities": "damage",
    "Caution and advice": "advice",
    "Donations and volunteering": "help",
}
# A term of fewer events is a name or a tag, and would teach nothing about the next event.
_FEWEST_EVENTS = 3
# Smaller weights change no label, and would double the file.
_SMALLEST_WEIGHT = 0.1
# A strong penalty, since the next event is unlike these.
_INVERSE_PENALTY = 0.2


@dataclass(frozen=True, eq=False)
class LabelledEvent:
    name: str
    path: Path
    corpus: Corpus
    labels: pl.DataFrame
    """The `type` and `informativeness` of each record of the file."""

    @cached_property
    def cues(self) -> pl.DataFrame:
        return cues_of(self.corpus)

    @cached_property
    def kinds(self) -> Ints:
        """For each row of the corpus, a position in `KINDS`."""
        kind = (
            pl.when(type=SYMPATHY_LABEL)
            .then(pl.lit("sympathy"))
            .when(informativeness=INFORMATIVE_LABEL)
            .then(pl.col("type").replace_strict(_TYPES, default="news"))
            .when(pl.col("informativeness").str.starts_with("Related"))
            .then(pl.lit("chatter"))
            .otherwise(pl.lit("unrelated"))
        )
        labels = self.labels[self.corpus.posts["index"]]
        return labels.select(kind.cast(pl.Enum(KINDS)).to_physical()).to_series().to_numpy()


def read_events(folder: Path) -> list[LabelledEvent]:
    paths = sorted(folder.rglob("*-tweets_labeled.csv"))
    if not paths:
        raise InputError(f"{folder} has no CrisisLexT26 file, named *-tweets_labeled.csv.")
    columns = ["id", "text", "source", "type", "informativeness"]
    return [
        LabelledEvent(
            path.name.removesuffix("-tweets_labeled.csv"),
            path,
            Corpus.from_posts(read_posts(path, ReadOptions()).frame),
            pl.read_csv(path, infer_schema=False, new_columns=columns),
        )
        for path in paths
    ]


def _shared_terms(events: Sequence[LabelledEvent]) -> list[str]:
    counts = Counter(term for event in events for term in event.corpus.stems.vocabulary)
    return sorted(t for t, count in counts.items() if count >= _FEWEST_EVENTS and t.isalpha())


def fit_classifier(events: Sequence[LabelledEvent]) -> Classifier:
    terms, linear = _shared_terms(events), require("sklearn.linear_model", "ensembles")
    regression = linear.LogisticRegression(C=_INVERSE_PENALTY, max_iter=500, tol=5e-4)
    features = vstack([_features(event, terms) for event in events])
    regression.fit(features, np.concatenate([event.kinds for event in events]))
    cues, weights = events[0].cues.columns, regression.coef_.T.round(2).tolist()
    by_term = zip(terms, weights[len(cues) :], strict=True)
    return Classifier(
        bias=regression.intercept_.round(2).tolist(),
        cues=dict(zip(cues, weights, strict=False)),
        terms={term: row for term, row in by_term if max(map(abs, row)) >= _SMALLEST_WEIGHT},
    )


def _features(event: LabelledEvent, terms: Sequence[str]) -> csr_array:
    vocabulary = event.corpus.stems.vocabulary
    own = vocabulary.is_in(terms).arg_true().to_numpy()
    columns = np.searchsorted(terms, vocabulary.gather(own).to_list())
    rename = csr_array((np.ones(len(own)), (own, columns)), shape=(len(vocabulary), len(terms)))
    cues = csr_array(event.cues.cast(pl.Float64).to_numpy())
    return hstack([cues, event.corpus.terms.presence @ rename], format="csr")
