"""What the words of each sentence mark it as: hedged, chatty, or in need of another sentence."""

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.corpus.lexicon import Lexicon
from microsumm.corpus.wording import Wording
from microsumm.digest.cues import CUE_FILE, PHONE
from microsumm.text.tagger import lexicon as english_lexicon
from microsumm.types import Ints, Mask

_FILE = "brief-wording.toml"
# A pronoun among the first few words has no noun before it: "Police say they are safe".
_OPENING_WORDS = 4


class Marks:
    """Get them by `corpus.derived(Marks)`. Masks are of the tokens of `corpus.words`."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, words = corpus, corpus.words
        self._lexicons = [
            (
                corpus.derived(Lexicon, _FILE, language),
                np.repeat((corpus.languages == language).to_numpy(), words.lengths)
                | (language == "en"),
            )
            for language in {"en", *corpus.languages.unique()} & Lexicon.languages(_FILE)
        ]
        self.places: Ints = np.arange(len(words.ids)) - words.offsets[words.rows]
        """Of each token in its sentence, from 0."""

    def tokens(self, *names: str) -> Mask:
        return np.any([lexicon.tokens(*names) & own for lexicon, own in self._lexicons], axis=0)

    def has(self, *names: str) -> Mask:
        return self.having(self.tokens(*names))

    def having(self, tokens: Mask) -> Mask:
        return self._corpus.words.count(tokens) > 0

    def starts_with(self, *names: str) -> Mask:
        return self.having(self.tokens(*names) & (self.places == 0))

    def follows(self, tokens: Mask) -> Mask:
        """The tokens that have one of these before them, in their own sentence."""
        words, before = self._corpus.words, np.r_[0, tokens.cumsum()]
        return before[:-1] > before[words.offsets[words.rows]]


def sentence_marks(sentences: Corpus) -> pl.DataFrame:
    marks, wording = sentences.derived(Marks), sentences.derived(Wording)
    cues, listed = sentences.derived(Lexicon, CUE_FILE), wording.lexicon.tokens
    # The "I" of "I-95" is nobody.
    myself = cues.tokens("personal") & ~np.roll(wording.numbers, -1)
    opening = marks.places < _OPENING_WORDS
    he = marks.tokens("he") & (opening | ~marks.follows(marks.tokens("person")))
    bidding = (marks.places == 0) | marks.follows(marks.tokens("please", "this"))
    bidding |= marks.has("this")[sentences.words.rows] | (
        (marks.places == 1) & np.roll(sentences.words.matching("^to$"), 1)
    )
    told = marks.tokens("act") & bidding
    return pl.DataFrame(
        {
            "words": sentences.words.lengths,
            "doubt": marks.having(marks.tokens("doubt", "hearsay") | listed("denial")),
            "unreal": marks.has("unreal"),
            "saying": marks.has("saying"),
            "negation": marks.having(listed("negation", "negation_after")),
            "contrast": marks.starts_with("contrast"),
            "sequel": marks.starts_with("sequel"),
            "pronoun": marks.having(he | (marks.tokens("it") & opening)),
            "points": marks.has("this"),
            "we": marks.has("we"),
            "asks": sentences.texts.str.contains("[?¿؟？]"),
            "personal": marks.having(myself),
            "unserious": marks.having(cues.tokens("sympathy") | marks.tokens("joke")),
            "opinion": marks.has("opinion"),
            "teases": marks.has("teaser"),
            "acting": marks.having(marks.tokens("resource") | told),
            "phone": sentences.texts.str.contains(PHONE),
            "broken": _ends_in_no_word(sentences),
            "commands": marks.starts_with("command"),
            "hazard": marks.having(cues.tokens("hazard")),
            "named": marks.having(wording.names),
            "local": marks.having(wording.names & wording.rare),
        }
    )


def _ends_in_no_word(sentences: Corpus) -> pl.Series:
    """In English, as in "a woman and two childre": a cut whose dots were lost."""
    last = sentences.texts.str.extract(r" ([a-z]+|[A-Z][a-z]?)$").str.to_lowercase()
    words, known = sentences.words, english_lexicon()["word"]
    inside = np.ones(len(words.ids), dtype=bool)
    inside[words.offsets[1:][words.lengths > 0] - 1] = False
    used = words.vocabulary.gather(np.unique(words.ids[inside]))
    unknown = ~last.is_in(known.implode()) & ~last.is_in(used.implode())
    return (unknown & (sentences.languages == "en")).fill_null(False)
