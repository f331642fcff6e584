"""The words by which two similar posts can differ in what they state."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array, diags_array

from microsumm.corpus.bag import unit_rows, with_values
from microsumm.corpus.corpus import Corpus
from microsumm.corpus.lexicon import Lexicon
from microsumm.corpus.tokens import STOP
from microsumm.text.clean import HASHTAG, LINK, MENTION, UNSPACED
from microsumm.types import Ints, Mask

STATES = {
    "closed": "open",
    "ordered": "lifted",
    "unsafe": "safe",
    "at_large": "in_custody",
    "missing": "found",
    "outage": "restored",
    "burning": "contained",
}
"""Each state that a crisis brings, and the state that ends it."""
_FIRST_GRAMMAR_CLASS = "negation"

_CLOSING_TAGS = rf"(?:\s*(?:{HASHTAG}|{LINK}|{MENTION}))+\s*$"
_FIRST_WORD = r"(?:^|[.!?:|\x22“]\s*)[^\p{L}]*\p{L}+"
# A name or number in over a twentieth of the posts, and in over ten, is the event's own.
_EVENT_SHARE, _EVENT_POSTS = 0.05, 10
# Scripts without spaces are split into overlapping pairs, about this many to a word and its ending.
_PIECES_A_WORD = 4
# As if there were this many more posts, or in a small file all that two share would weigh nothing.
_PRIOR_POSTS = 20


class Wording:
    """Get one by `corpus.derived(Wording)`. Masks are of the tokens of `corpus.words`."""

    def __init__(self, corpus: Corpus) -> None:
        words, root = corpus.words, corpus.root
        self.lexicon = lexicon = corpus.derived(Lexicon, "wording.toml")
        tags = corpus.texts.str.extract(_CLOSING_TAGS, 0).str.count_matches("#").fill_null(0)
        body = np.arange(len(words.ids)) < (words.offsets[1:] - tags.to_numpy())[words.rows]
        self.stating: Mask = body & (lexicon.of_word[words.ids] & lexicon.bits("filler") == 0)
        self.names, self.numbers = name_tokens(corpus), words.matching(r"^\d[^:/]*$")

        self.terms = merged_ids(corpus.stems.ids, _synonyms(lexicon)[words.ids])
        """The term of each token, with one for all synonyms, or `STOP`."""
        content = corpus.stems.ids != STOP
        holders = np.zeros(len(corpus.stems.vocabulary) + 1)
        merged_as = np.arange(len(corpus.stems.vocabulary))
        merged_as[corpus.stems.ids[content]] = self.terms[content]
        np.add.at(holders, merged_as, corpus.terms.distinct)
        self.idf = np.log1p((corpus.total_distinct + _PRIOR_POSTS) / holders.clip(min=1))
        self.rare = holders[self.terms] <= max(_EVENT_SHARE * corpus.total_distinct, _EVENT_POSTS)
        terms = words.presence(content & self.stating, self.terms, len(holders))
        self.tfidf = unit_rows(with_values(terms, self.idf[terms.indices]))

        forms = merged_ids(root.derived(_forms)[words.ids], _synonyms(lexicon)[words.ids])

        def matrix(tokens: Mask) -> csr_array:
            return words.presence(tokens & self.stating, forms, len(words.vocabulary))

        pieces = words.matching(f"^[{UNSPACED}]")
        self.words = matrix(~pieces) + matrix(pieces) / _PIECES_A_WORD
        self.word_shares = diags_array(1 / self.words.sum(axis=1).clip(min=1)) @ self.words
        self.rare_names = matrix(self.rare & self.names)
        self.particulars = self.rare_names + matrix(self.rare & self.numbers)
        """Each post's names and numbers, other than the event's own."""

        def stated(*classes: str) -> Ints:
            bits = [(words.count(lexicon.tokens(name)) > 0) << n for n, name in enumerate(classes)]
            return np.sum(bits, axis=0)

        self.stance = stated("negation", "negation_after", "denial", *STATES.values())
        """A bit for each way in which a post turns a statement round."""
        self.states = stated(*(state for state in STATES if state != "ordered"), *STATES.values())
        """A bit for each state that it gives. To name a warning is not yet to give one."""
        self.english = (corpus.languages == "en").to_numpy()
        self.order = root.derived(_places_in_stream)[corpus.rows_in(root)]
        self.time = _times(corpus)
        self.newest_word = np.zeros(len(corpus), dtype=np.int64)
        """When the last of a post's unlisted words was first used by any post."""
        unlisted = self.stating & (_synonyms(lexicon)[words.ids] == 0)
        first_uses = root.derived(_first_uses)[forms[unlisted]]
        np.maximum.at(self.newest_word, words.rows[unlisted], first_uses)


def _synonyms(lexicon: Lexicon) -> Ints:
    """For each word, the classes that it shares with its synonyms, or 0."""
    return lexicon.of_word % lexicon.bits(_FIRST_GRAMMAR_CLASS)


def merged_ids(ids: Ints, classes: Ints) -> Ints:
    """The tokens of each class get the id of the first of them."""
    listed, merged = (classes > 0) & (ids != STOP), ids.copy()
    _, first, groups = np.unique(classes[listed], return_index=True, return_inverse=True)
    merged[listed] = ids[listed][first][groups]
    return merged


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


def name_tokens(corpus: Corpus) -> Mask:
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
