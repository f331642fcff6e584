"""What the words of each sentence mark it as: hedged, chatty, or in need of another sentence."""

from typing import NamedTuple

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.corpus.lexicon import Lexicon
from microsumm.corpus.wording import STATES, Wording
from microsumm.digest.cues import CUE_FILE, PHONE
from microsumm.text.tagger import lexicon as english_lexicon
from microsumm.types import Ints, Mask

_FILE = "brief-wording.toml"
# A pronoun among the first few words has no noun before it: "Police say they are safe".
_OPENING_WORDS = 4
# No dictionary has "lol" or "lmfao".
_SLANG_LETTERS = 5
_CUES = ("sympathy", "hazard", "hotline", "needs")
_COUNTRY = r"(?:^|[^A-Z] )US(?:[$-]| [A-Z]?[a-z0-9$]|$)"
_SHORT_CODE = r"(?:[Tt]e?xt|TEXT|SMS) [^ ]+ to [0-9]{4,6}"


class Marks:
    """Get them by `corpus.derived(Marks)`. Masks are of the tokens of `corpus.words`."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, words = corpus, corpus.words
        # English is mixed into all languages, but "damnificados" is no form of "damn".
        vocabulary = words.vocabulary
        short = vocabulary.str.len_chars() <= _SLANG_LETTERS
        english = (short | vocabulary.is_in(english_lexicon()["word"].implode())).to_numpy()
        self._lexicons = [
            (
                corpus.derived(Lexicon, _FILE, language),
                np.repeat((corpus.languages == language).to_numpy(), words.lengths)
                | (english[words.ids] & (language == "en")),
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


class Marked(NamedTuple):
    """What one sentence has. Most are named after their list of words."""

    words: int
    """A phone number is none: "Please call…" does not say whom."""
    doubt: bool
    unreal: bool
    saying: bool
    negation: bool
    contrast: bool
    qualified: bool
    """It has a word of contrast or condition anywhere."""
    amends: bool
    narrows: bool
    remains: bool
    ends: bool
    """It tells that a state is over."""
    begins: bool
    """It tells of a state that a crisis brings."""
    sequel: bool
    replies: bool
    commands: bool
    pronoun: bool
    dangles: bool
    """A pronoun in it has nothing before it to stand for."""
    points: bool
    """To a picture, a story or "this"."""
    we: bool
    asks: bool
    joke: bool
    sympathy: bool
    feels: bool
    unsure: bool
    remark: bool
    """An opinion, or the writer's own affair."""
    acting: bool
    """It tells the reader to do something, or of something to look up."""
    phone: bool
    numbered: bool
    hotline: bool
    needs: bool
    broken: bool
    hazard: bool
    named: bool
    local: bool
    """It has a name other than the event's own."""


def sentence_marks(sentences: Corpus) -> list[Marked]:
    marks, wording = sentences.derived(Marks), sentences.derived(Wording)
    cues, listed, words = (
        sentences.derived(Lexicon, CUE_FILE),
        wording.lexicon.tokens,
        sentences.words,
    )
    # The "I" of "I-95" is nobody.
    myself = cues.tokens("personal") & ~np.roll(wording.numbers, -1)
    dangling = marks.tokens("he") & ~marks.follows(marks.tokens("person"))
    dangling |= marks.tokens("it") & (marks.places < _OPENING_WORDS)
    dangling |= marks.tokens("predicate") & (marks.places == 0)
    dangling |= marks.tokens("its") & (marks.places < _OPENING_WORDS // 2)
    # "Donate", "To donate", "Please donate" and "donate here" bid, and "Firm to donate" reports.
    bidding = marks.follows(marks.tokens("please")) | marks.has("this")[words.rows]
    bidding |= marks.places == np.roll(words.matching("^to$") & (marks.places == 0), 1)
    bidding &= ~sentences.texts.str.starts_with("Report:").to_numpy()[words.rows]
    phones = sentences.texts.str.contains(f"{PHONE}|{_SHORT_CODE}").to_numpy()
    country = sentences.texts.str.contains(_COUNTRY).to_numpy()[words.rows] & words.matching("^us$")
    columns = {
        "words": words.lengths - words.count(words.matching(r"^\d")) * phones,
        "doubt": marks.having(marks.tokens("doubt", "hearsay") | listed("denial")),
        **{name: marks.has(name) for name in ("unreal", "unsure", "saying", "joke", "remains")},
        "we": marks.having(marks.tokens("we") & ~country),
        "ends": marks.having(listed(*STATES.values())),
        "begins": marks.having(listed(*STATES)),
        "negation": marks.having(listed("negation", "negation_after")),
        **{name: marks.starts_with(name) for name in ("contrast", "sequel", "replies", "commands")},
        "pronoun": marks.has("he", "it", "its", "there"),
        "dangles": marks.having(dangling),
        "points": marks.has("this", "teaser")
        | (marks.has("resource") & ~marks.having(wording.numbers)),
        "asks": sentences.texts.str.contains("[?¿؟？]").to_numpy() | marks.starts_with("asking"),
        **{name: marks.having(cues.tokens(name)) for name in _CUES},
        "remark": marks.having(myself | marks.tokens("opinion", "unsure")),
        "feels": marks.has("opinion"),
        "acting": marks.having(marks.tokens("resource") | (marks.tokens("act") & bidding)),
        "phone": phones,
        "numbered": marks.having(wording.numbers),
        "amends": marks.has("amends"),
        "narrows": marks.has("narrows")
        | (marks.starts_with("narrowing") & ~marks.has("teaser", "resource", "this")),
        "qualified": marks.has("contrast"),
        "broken": _ends_in_no_word(sentences),
        "named": marks.having(wording.names),
        # German gives every noun a capital.
        "local": marks.having(wording.names & wording.rare)
        & (sentences.languages != "de").to_numpy(),
    }
    return list(map(Marked._make, pl.DataFrame(columns).select(Marked._fields).iter_rows()))


def _ends_in_no_word(sentences: Corpus) -> pl.Series:
    """In English, as in "a woman and two childre": a cut whose dots were lost."""
    written = sentences.texts.str.extract(r" ([A-Za-z][a-z]*)$")
    is_name, last = written.str.contains("^[A-Z].."), written.str.to_lowercase()
    words, known = sentences.words, english_lexicon()["word"]
    inside = np.ones(len(words.ids), dtype=bool)
    inside[words.offsets[1:][words.lengths > 0] - 1] = False
    used = words.vocabulary.gather(np.unique(words.ids[inside]))
    unknown = ~last.is_in(known.implode()) & ~last.is_in(used.implode())
    # Any name is unknown, so it takes a longer word to show that one is cut: "Northern Califo".
    following = used.sort().extend_constant("", 1)
    next_word = following.gather(following.head(-1).search_sorted(last))
    begins = pl.select(pl.lit(next_word).str.starts_with(pl.lit(last))).to_series()
    unknown = (unknown & (~is_name | begins)) | written.str.contains("^[b-z]$")
    return (unknown & (sentences.languages == "en")).fill_null(False)
