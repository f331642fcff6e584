"""What Learn2Summ knows of a post."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from scipy.special import entr

from microsumm.corpus import Corpus
from microsumm.corpus.bag import with_values
from microsumm.corpus.tokens import STOP
from microsumm.text.clean import HASHTAG, LINK, MENTION, unescape
from microsumm.types import Floats, Ints

TEXT_FEATURES = (
    "words", "content words", "tf", "idf", "tf-idf", "hashtags", "repost", "mentions",
    "numerals", "nouns", "verbs", "entropy",
)  # fmt: skip


def _log_tf(corpus: Corpus, rows: Ints) -> csr_array:
    counts = corpus.terms.matrix[rows]
    return with_values(counts, 1 + np.log(counts.data))


def log_tfidf_sums(corpus: Corpus, rows: Ints) -> Floats:
    return _log_tf(corpus, rows) @ corpus.idf


def text_features(corpus: Corpus, rows: Ints) -> Floats:
    """The paper's twelve, in the order of `TEXT_FEATURES`."""
    words, is_content = corpus.words.take(rows), corpus.stems.take(rows).ids != STOP
    tags = corpus.tags.gather(words.ids)
    texts = unescape(corpus.texts.gather(pl.Series(rows))).str.replace_all(LINK, " ")
    presence, occurrences = corpus.terms.presence[rows], corpus.terms.occurrences

    def tagged(prefix: str) -> np.ndarray:
        return np.bincount(
            words.rows, tags.str.starts_with(prefix).to_numpy() & is_content, len(rows)
        )

    columns = [
        words.lengths,
        corpus.content.lengths[rows],
        _log_tf(corpus, rows).sum(axis=1),
        presence @ corpus.idf,
        log_tfidf_sums(corpus, rows),
        texts.str.count_matches(HASHTAG).to_numpy(),
        corpus.posts["repost"].to_numpy()[rows],
        texts.str.count_matches(MENTION).to_numpy(),
        *map(tagged, ("CD", "NN", "VB")),
        presence @ entr(occurrences / max(occurrences.sum(), 1)),
    ]
    return np.column_stack(columns).astype(float)


def standardized(features: Floats) -> Floats:
    """Idf and entropy shift with the input's size. Z-scores carry over from event to event."""
    return (features - features.mean(axis=0)) / np.maximum(features.std(axis=0), 1e-9)
