"""The words by which two similar posts can differ in what they state."""

import numpy as np
import polars as pl

from microsumm.corpus.corpus import Corpus
from microsumm.corpus.lexicon import Lexicon
from microsumm.corpus.tokens import STOP
from microsumm.text.clean import HASHTAG, LINK, MENTION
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
# As if there were this many more posts, or in a small file all that two share would weigh nothing.
_PRIOR_POSTS = 20


class Wording:
    """Get one by `corpus.derived(Wording)`. Masks are of the tokens of `corpus.words`."""

    def __init__(self, corpus: Corpus) -> None:
        words = corpus.words
        self.lexicon = lexicon = corpus.derived(Lexicon, "wording.toml")
        tags = corpus.texts.str.extract(_CLOSING_TAGS, 0).str.count_matches("#").fill_null(0)
        body = np.arange(len(words.ids)) < (words.offsets[1:] - tags.to_numpy())[words.rows]
        self.stating: Mask = body & ~lexicon.tokens("filler", by_word=True)
        self.names, self.numbers = name_tokens(corpus), words.matching(r"^\d[^:/]*$")

        self.synonyms: Ints = lexicon.of_word[words.ids] % lexicon.bits(_FIRST_GRAMMAR_CLASS)
        """The classes that each token shares with its synonyms, or 0."""
        self.terms = merged_ids(corpus.stems.ids, self.synonyms)
        """The term of each token, with one for all synonyms, or `STOP`."""
        content = corpus.stems.ids != STOP
        holders = np.zeros(len(corpus.stems.vocabulary) + 1)
        merged_as = np.arange(len(corpus.stems.vocabulary))
        merged_as[corpus.stems.ids[content]] = self.terms[content]
        np.add.at(holders, merged_as, corpus.terms.distinct)
        self.idf = np.log1p((corpus.total_distinct + _PRIOR_POSTS) / holders.clip(min=1))
        self.rare = holders[self.terms] <= max(_EVENT_SHARE * corpus.total_distinct, _EVENT_POSTS)


def merged_ids(ids: Ints, classes: Ints) -> Ints:
    """The tokens of each class get the id of the first of them."""
    listed, merged = (classes > 0) & (ids != STOP), ids.copy()
    _, first, groups = np.unique(classes[listed], return_index=True, return_inverse=True)
    merged[listed] = ids[listed][first][groups]
    return merged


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
