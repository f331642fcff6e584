"""The words by which two similar posts can differ in what they state."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array, diags_array

from microsumm.corpus.bag import count_matrix, unit_rows, with_values
from microsumm.corpus.corpus import Corpus
from microsumm.corpus.tokens import STOP
from microsumm.text.clean import HASHTAG, LINK, MENTION, UNSPACED
from microsumm.text.lexicon import word_patterns
from microsumm.types import Ints, Mask

_CLOSING_TAGS = rf"(?:\s*(?:{HASHTAG}|{LINK}|{MENTION}))+\s*$"
_FIRST_WORD = r"(?:^|[.!?:|\x22“]\s*)[^\p{L}]*\p{L}+"
# A name or number in over a twentieth of the posts, and in over ten, is the event's own.
_EVENT_SHARE, _EVENT_POSTS = 0.05, 10
# Scripts without spaces are split into overlapping pairs, about this many to a word and its ending.
_PIECES_A_WORD = 4
# As if there were this many more posts, or in a small file all that two share would weigh nothing.
_PRIOR_POSTS = 20


class Wording:
    """Each array has a row for each post."""

    def __init__(self, corpus: Corpus) -> None:
        root, words = corpus.root, corpus.words
        lists, rows = word_patterns("wording.toml"), words.rows
        forms, first_uses = root.derived(_forms), root.derived(_first_uses)
        tags = corpus.texts.str.extract(_CLOSING_TAGS, 0).str.count_matches("#").fill_null(0)
        body = np.arange(len(rows)) < (words.offsets[1:] - tags.to_numpy())[rows]
        stating = body & ~words.matching(lists["filler"])
        holders = np.r_[corpus.terms.distinct, np.inf][corpus.stems.ids]
        rare = holders <= max(_EVENT_SHARE * corpus.total_distinct, _EVENT_POSTS)
        particular = rare & (words.matching(r"^\d[^:/]*$") | _names(corpus))

        def matrix(tokens: Mask) -> csr_array:
            offsets = np.r_[0, tokens.cumsum()][words.offsets]
            return count_matrix(forms[words.ids[tokens]], offsets, len(forms)).sign()

        pieces = words.matching(f"^[{UNSPACED}]")
        self.words = matrix(stating & ~pieces) + matrix(stating & pieces) / _PIECES_A_WORD
        self.word_shares = diags_array(1 / self.words.sum(axis=1).clip(min=1)) @ self.words
        self.particulars = matrix(stating & particular)
        terms = corpus.terms
        idf = np.log((corpus.total_distinct + _PRIOR_POSTS) / terms.distinct.clip(min=1))
        self.tfidf = unit_rows(with_values(terms.matrix, idf[terms.matrix.indices]))
        self.negated = words.count(words.matching(lists["negation"])) > 0
        self.order = np.argsort(root.stream_order)[corpus.rows_in(root)]
        self.time = _times(corpus)
        self.newest_word = np.zeros(len(corpus), dtype=np.int64)
        """When the last of the post's words was first used by any post."""
        np.maximum.at(self.newest_word, rows[stating], first_uses[forms[words.ids[stating]]])


def _times(corpus: Corpus) -> Ints:
    return corpus.posts["first_time"].to_physical().fill_null(0).to_numpy()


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


def _names(corpus: Corpus) -> Mask:
    """The tokens of words that mostly have a capital in mid-sentence, headlines aside."""
    texts = corpus.texts.str.replace_all(f"{LINK}|{MENTION}", " ")
    prose = texts.filter(texts.str.contains(r" \p{Ll}{4}")).str.replace_all(_FIRST_WORD, " ")
    word = pl.col("text")
    names = (
        prose.str.extract_all(r"\p{L}{2,}")
        .explode()
        .to_frame()
        .group_by(word.str.to_lowercase())
        .agg(capital=word.str.contains(r"^\p{Lu}\p{Ll}").mean())
        .filter(pl.col("capital") > 0.5)
    )
    return corpus.words.vocabulary.is_in(names["text"].implode()).to_numpy()[corpus.words.ids]
