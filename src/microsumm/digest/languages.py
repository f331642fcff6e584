"""How common each post's language is. In a rare one, an old report would seem all new words."""

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.text.language import post_languages, stop_words
from microsumm.types import Floats, Ints

_COMMON_ENOUGH = 0.005


def language_shares(corpus: Corpus) -> Floats:
    """Against the commonest language, which has 1."""
    languages, words = corpus.languages, corpus.words.lengths
    # A post in another language than it is taken for has few of that one's stop words.
    doubtful = np.flatnonzero(words - corpus.content.lengths <= 1 + words // 12)
    if languages.n_unique() == 1:
        detected = post_languages(corpus.posts[doubtful], each=True)
        languages = languages.clone().scatter(doubtful, detected)
    groups = languages.to_frame("language").with_row_index("rows").group_by("language").agg("rows")
    *others, (commonest, most) = groups.sort(pl.col("rows").list.len(), "language").iter_rows()
    doubtful = np.intersect1d(doubtful, most)
    shares = np.ones(len(corpus))
    for language, members in others:
        rows, share = np.array(members), len(members) / len(most)
        grammar = list(stop_words(language) - stop_words(commonest))
        texts = corpus.texts.gather(rows)
        other_script = (texts.str.len_bytes() > 1.2 * texts.str.len_chars()).to_numpy()
        # The detector takes lists of names for any language, and gives up on some short posts.
        shares[rows[other_script | (_count(corpus, rows, grammar) >= 2)]] = share
        if share >= _COMMON_ENOUGH:
            shares[doubtful[_count(corpus, doubtful, grammar) >= 3]] = share
    return shares


def _count(corpus: Corpus, rows: Ints, wanted: list[str]) -> Ints:
    words = corpus.words.take(rows)
    found = words.vocabulary.gather(words.ids).is_in(wanted).to_numpy()
    return np.bincount(words.rows[found], minlength=len(rows))
