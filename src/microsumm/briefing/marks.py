"""What the words of each sentence mark it as: hedged, chatty, or in need of another sentence."""

from typing import NamedTuple

import numpy as np
import polars as pl

from microsumm.briefing.labels import listed as cutting_words
from microsumm.corpus import Corpus
from microsumm.corpus.lexicon import Lexicon
from microsumm.corpus.tokens import STOP
from microsumm.corpus.wording import STATES, Wording
from microsumm.digest.cues import CUE_FILE, PHONE
from microsumm.text.tagger import lexicon as english_lexicon
from microsumm.types import Ints, Mask

_FILE = "brief-wording.toml"
_OTHER = "other"  # The line for all languages that have none of their own.
# A pronoun among the first few words has no noun before it: "Police say they are safe".
_OPENING_WORDS = 4
# No dictionary has "lol" or "lmfao".
_SLANG_LETTERS = 5
_OPENERS = ("contrast", "replies", "commands", "addressing")
_ANYWHERE = ("unreal", "staged", "unsure", "saying", "joke", "remains")
_CUES = ("hazard", "hotline", "needs")
# "It" stands for nothing in "it is not safe to go home".
_EMPTY_IT = (
    r"(?i:it)(?: is|'s|’s| was)(?: [a-zA-Z]+){0,2} "
    r"(?:(?:un)?safe|dangerous|true|illegal|important|(?:im)?possible|late|early) (?:to|that|for) "
)
# "No word yet" answers no question.
_NO_THING = r"^(?i:no|não|non) \p{L}"
# "6 were in other parts of the county" leaves out what it counts.
_SOME = r"^[0-9][0-9,]* (?:are|were|was|of (?:them|these|those)) (?:in|from|at|on|are|were) "
_BAD_NEWS = "(?i)(?:saddened|sad|regret) to (?:confirm|share|announce|report) "
_LABEL = r"^((?:[^ :]+ ){0,3}[^ :]+): "
_COUNTRY = r"(?:^|[^A-Z] )US(?:[$-]| [A-Z]?[a-z0-9$]|$)"
_SHORT_CODE = r"(?:[Tt]e?xt|TEXT|SMS) [^ ]+ to [0-9]{4,6}"


class Marks:
    """Get them by `corpus.derived(Marks)`. Masks are of the tokens of `corpus.words`.

    Unlike a `Lexicon`, it reads each post with the lines of its own language.
    """

    def __init__(self, corpus: Corpus, file: str = _FILE) -> None:
        self._corpus, words = corpus, corpus.words

        def written_in(languages: pl.Series) -> Mask:
            return np.repeat(languages.to_numpy(), words.lengths)

        # English is mixed into all languages, but "damnificados" is no form of "damn", and the
        # German "im" is nobody.
        vocabulary = words.vocabulary
        short = vocabulary.str.len_chars() <= _SLANG_LETTERS
        english = (short | vocabulary.is_in(english_lexicon()["word"].implode())).to_numpy()
        borrowed = english[words.ids] & (corpus.stems.ids != STOP)
        listed = Lexicon.languages(file)
        lines = corpus.languages.replace_strict(list(listed), list(listed), default=_OTHER)
        self._lexicons = [
            (
                corpus.derived(Lexicon, file, language),
                written_in(lines == language) | (borrowed & (language == "en")),
            )
            for language in {"en", *lines.unique()} & listed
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
    staged: bool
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
    addressing: bool
    answering: bool
    pronoun: bool
    dangles: bool
    """A pronoun in it has nothing before it to stand for."""
    points: bool
    """To a picture, a story or "this"."""
    teases: bool
    """It points if there is a link to point to."""
    we: bool
    """And does not begin by saying who that is."""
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


def in_doubt(corpus: Corpus) -> Mask:
    """Whether each has a word of doubt, hearsay or denial."""
    marks, denial = corpus.derived(Marks), corpus.derived(Wording).lexicon.tokens("denial")
    return marks.having(marks.tokens("doubt", "hearsay") | denial)


def sentence_marks(sentences: Corpus) -> list[Marked]:
    marks, wording = sentences.derived(Marks), sentences.derived(Wording)
    cues, listed, words = (
        sentences.derived(Lexicon, CUE_FILE),
        wording.lexicon.tokens,
        sentences.words,
    )
    own_cues = sentences.derived(Marks, CUE_FILE)
    # The "I" of "I-95" is nobody.
    myself = own_cues.tokens("personal") & ~np.roll(wording.numbers, -1)
    opening = marks.places < _OPENING_WORDS
    dangling = marks.tokens("he") & ~marks.follows(marks.tokens("person"))
    empty_it = sentences.texts.str.contains(_EMPTY_IT).to_numpy()
    dangling |= marks.tokens("it") & opening & ~empty_it[words.rows]
    question = sentences.texts.str.contains("[?¿؟？]").to_numpy()
    dangling |= marks.tokens("predicate") & (marks.places == 0) & ~question[words.rows]
    dangling |= marks.tokens("its") & (marks.places < _OPENING_WORDS // 2)
    # As in "The bridge there has collapsed" and "Water is handed out there".
    unplaced = opening | ~marks.follows(wording.names | cues.tokens("shelter"))
    dangling |= marks.tokens("there") & unplaced & (marks.places > 1)
    # "Donate", "To donate", "Please donate" and "donate here" bid, and "Firm to donate" reports.
    bidding = marks.follows(marks.tokens("please")) | marks.has("this")[words.rows]
    bidding |= marks.places == np.roll(words.matching("^to$") & (marks.places == 0), 1)
    bidding &= ~sentences.texts.str.starts_with("Report:").to_numpy()[words.rows]
    phones = sentences.texts.str.contains(f"{PHONE}|{_SHORT_CODE}").to_numpy()
    country = sentences.texts.str.contains(_COUNTRY).to_numpy()[words.rows] & words.matching("^us$")
    doubt = in_doubt(sentences)
    # "This earthquake" is the event, and a denial names the story or picture that it denies.
    this = marks.tokens("this") & ~np.roll(cues.tokens("hazard"), -1)
    points = np.where(doubt, marks.having(this & opening), marks.having(this) | marks.has("teaser"))
    lookup = marks.tokens("resource") & ~marks.having(wording.numbers)[words.rows]
    label = sentences.texts.str.extract(_LABEL).str.to_lowercase().str.extract_all(r"\w+")
    speaks = label.list.eval(pl.element().is_in(list(cutting_words("authorities")))).list.any()
    introduced = speaks.fill_null(False).to_numpy()
    columns = {
        "words": words.lengths - words.count(words.matching(r"^\d")) * phones,
        "doubt": doubt,
        **{name: marks.has(name) for name in _ANYWHERE},
        "we": marks.having(marks.tokens("we") & ~country) & ~introduced,
        "ends": marks.having(listed(*STATES.values())),
        "begins": marks.having(listed(*STATES)),
        "negation": marks.having(listed("negation", "negation_after")),
        **{name: marks.starts_with(name) for name in _OPENERS},
        "sequel": marks.starts_with("sequel") | sentences.texts.str.contains(_SOME).to_numpy(),
        "answering": marks.starts_with("answering")
        & ~sentences.texts.str.contains(_NO_THING).to_numpy(),
        "pronoun": marks.has("he", "it", "its", "there"),
        "dangles": marks.having(dangling),
        "points": points | marks.having(lookup & opening),
        "teases": (marks.has("teasing") | marks.having(lookup)) & ~doubt,
        "asks": question | marks.starts_with("asking"),
        **{name: marks.having(cues.tokens(name)) for name in _CUES},
        "sympathy": own_cues.has("sympathy") & ~sentences.texts.str.contains(_BAD_NEWS).to_numpy(),
        "remark": marks.having(myself | marks.tokens("opinion", "unsure")),
        "feels": marks.has("opinion"),
        "acting": marks.having(marks.tokens("resource") | (marks.tokens("act") & bidding)),
        "phone": phones,
        "numbered": marks.having(wording.numbers),
        "amends": marks.has("amends"),
        "narrows": marks.has("narrows")
        | (marks.starts_with("narrowing") & ~marks.has("teaser", "teasing", "resource", "this")),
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
    unknown &= ~last.str.extract("^(.{5,})s$").is_in(known.implode()).fill_null(False)
    # Any name is unknown, so it takes a longer word to show that one is cut: "Northern Califo".
    following = used.sort().extend_constant("", 1)
    next_word = following.gather(following.head(-1).search_sorted(last))
    begins = pl.select(pl.lit(next_word).str.starts_with(pl.lit(last))).to_series()
    return (unknown & (~is_name | begins) & (sentences.languages == "en")).fill_null(False)
