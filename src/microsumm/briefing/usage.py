"""How the posts write their words, which tells how to read a hashtag or a word in capitals."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

import polars as pl
import regex

from microsumm.text.clean import LINK
from microsumm.text.tagger import lexicon as english_lexicon

PUNCTUATION = ".,:;!?()[]\"“”'’،؛؟"
# Among so many posts, far more than this share have three dots.
_MANY_POSTS, _LEAST_DOTTED = 200, 0.01
# A word or a tag that is used this much is the event's own.
_EVENT_SHARE, _EVENT_USES = 0.01, 3
# A tag that is seldom written without its sign is no word: somebody left the sign out.
_PLAIN_SHARE = 0.05
# A name ends a sentence well, so it leads on only to a word that follows this share of its uses.
_FOLLOWING_SHARE = 0.05
# A word is a name if the posts have it in lower case less often than this.
_LOWER_SHARE = 0.25
_PHRASE_WORDS = 3
_SIGNED = re.compile(r" - ((?:[A-Z][\w']+ ){0,3}[A-Z][a-z][\w']*) https?://")
# Headlines that start with other letters than these many are different ones.
_OUTLET_HEADLINES, _HEADLINE_START = 2, 30
# The short forms of places, as in #abflood and #PabloPH, beside a word of at least four letters.
_CODE_LETTERS, _WORD_LETTERS = (2, 3), 4
_NO_CODES = frozenset("no not non un pre ex ing ed er ers es".split())
_CAMEL = regex.compile(r"(?<=\p{Ll}{2})(?=\p{Lu}\p{L})|(?<=\p{Lu}{2})(?=\p{Lu}\p{Ll}{2})|_+")

_BETWEEN_CAPITALIZED = regex.compile(r"(?<=\p{Ll}{2})(?=\p{Lu}\p{Ll})|_+")

_SHOUTS = r"\p{Lu}{2}[^\p{L} ]* [^\p{Ll}]*\p{Lu}{2}"
_SHOUTED_RUN = regex.compile(
    rf"({LINK})|(?<![\w'’])\p{{Lu}}{{2}}[^\p{{Ll}}]*\p{{Lu}}{{2}}(?:['’]\p{{Lu}})?(?!\w)"
)
_SHOUTED_WORD = regex.compile(r"(?<![\w.])\p{Lu}+(?:['’]\p{Lu}+)?(?![\w]|\.\p{Lu})")
# Elsewhere a single letter may name a zone, and US is a country.
_NO_NAME = re.compile(
    r"\b(?:as|is|of|to|in|on|at|by|for|with|from|into|after|has) A (?=[\w$])"
    r"|(?<=elp )US\b|\b(?:join|let|give|call|contact|tell|send) US\b"
)
_SENTENCE_START = re.compile(r"(?:^|[.!:] )\W*$")
_ACRONYM_RUN = 3
# An unknown word in capitals is an acronym if it is this short, or has this few vowels.
_ACRONYM_LETTERS, _ACRONYM_VOWELS = 3, 0.25


class Usage:
    """The posts' words and pairs of words, their tags, and their dots."""

    def __init__(self, texts: Sequence[str]) -> None:
        dotted = sum("..." in text for text in texts)
        self.many = len(texts) >= _MANY_POSTS
        self.lost_ellipses = self.many and dotted < _LEAST_DOTTED * len(texts)
        """Whether a collector may have stripped the dots that mark a cut."""
        self.lost_links = self.many and not any("://" in text for text in texts)
        self._often = max(_EVENT_SHARE * len(texts), _EVENT_USES)
        tokens = _tokens(pl.Series(texts, dtype=pl.String))
        lower = tokens["word"].str.to_lowercase()
        self._uses = Counter(lower.to_list())
        # A word keeps the mark after it, so no pair reaches across one.
        pairs = tokens["token"].str.to_lowercase() + " " + lower.shift(-1)
        self._pairs = Counter(pairs.to_list())
        self._written = Counter(tokens["word"].to_list())
        signed = [found for text in texts if " - " in text and (found := _SIGNED.search(text))]
        self._signed = Counter(found[1] for found in signed)
        self._closing = Counter(
            name for _, name in {(s.string[:_HEADLINE_START], s[1]) for s in signed}
        )
        self._phrases = _phrases_of_tags(tokens)
        self._readings: dict[str, tuple[str, bool]] = {}

    def joins(self, before: str, after: str) -> bool:
        """Whether the posts have these two words in a row."""
        last = before.lower()
        uses = self._pairs.get(f"{last} {after.lower().rstrip(PUNCTUATION)}", 0)
        if self.is_name(before):
            return uses > _FOLLOWING_SHARE * self._uses[last]
        # The event's own names follow many a word once, by chance.
        return uses > (
            self.many and self._uses[after.lower()] >= self._often and self.is_name(after)
        )

    def unsigned(self, text: str, is_speaker: Callable[[str], bool]) -> str:
        """Without the name of an outlet, which closes several headlines and stands nowhere else."""
        found = _SIGNED.search(text) if " - " in text else None
        if found and self._is_outlet(found[1]) and not is_speaker(found[1]):
            return text[: found.start()] + text[found.end(1) :]
        return text

    def _is_outlet(self, name: str) -> bool:
        closes = self._closing[name]
        words = name.lower().split()
        uses = self._pairs[" ".join(words[-2:])] if words[1:] else self._uses[name.lower()]
        return closes >= _OUTLET_HEADLINES and uses <= self._signed[name]

    def is_name(self, word: str) -> bool:
        lower = word.lower()
        return word[:1].isupper() and self._written[lower] <= _LOWER_SHARE * self._uses[lower]

    def is_shouted_name(self, word: str) -> bool:
        """As CALGARY is, and an acronym is not."""
        return self._written[word.title()] >= self._written[word]

    def is_event_tag(self, tag: str) -> bool:
        """Much used, and no word of its own: #yycflood, but not #Calgary."""
        uses = self._uses[tag.lower()]
        return uses >= self._often and self._uses[tag[1:].lower()] < _PLAIN_SHARE * uses

    def read(self, tag: str) -> tuple[str, bool]:
        """A hashtag or a handle as words, and whether they are such as the posts use."""
        if tag not in self._readings:
            self._readings[tag] = self._read(tag)
        return self._readings[tag]

    def _read(self, tag: str) -> tuple[str, bool]:
        name, parts = tag[1:], camel_words(tag[1:])
        phrase = self._phrases.get(name.lower(), "")
        if " " in phrase:
            code, _, rest = phrase.partition(" ")
            if code.isupper() and rest.istitle() and " " not in rest and not self.is_name(rest):
                return f"{code} {rest.lower()}", True
            return " ".join(parts) if phrase.isupper() and parts[1:] else phrase, True
        if phrase and not self.is_event_tag(tag):
            return phrase if name.islower() and self.is_name(phrase) else name, True
        if tag[0] == "#" and (coded := self._without_code(tag)):
            return coded, True
        if len(parts) > 1 and all(self._uses[part.lower()] or part.isupper() for part in parts):
            return " ".join(parts), True
        if tag[0] == "@":
            return name.replace("@", " at "), name.isupper()
        is_code = len(name) in _CODE_LETTERS and self.is_event_tag(tag)
        return name.upper() if is_code else _BETWEEN_CAPITALIZED.sub(" ", name).strip(), False

    def _without_code(self, tag: str) -> str | None:
        """#abflood as AB flood, and #PabloPH as Pablo."""
        name, own = tag[1:], self.is_event_tag(tag)
        for size in _CODE_LETTERS:
            for code, word in ((name[:size], name[size:]), (name[-size:], name[:-size])):
                common = len(word) >= _WORD_LETTERS and self._uses[word.lower()] >= self._often
                marked = own or (code.isupper() and not word.isupper())
                if common and marked and code.isalpha() and code.lower() not in _NO_CODES:
                    word = word.title() if self.is_name(word.title()) else word.lower()
                    return f"{code.upper()} {word}" if name.startswith(code) else word
        return None


def camel_words(name: str) -> list[str]:
    """Those of PuertoRico, NYGovCuomo or red_cross."""
    return [name] if name.isalpha() and name[1:].islower() else _CAMEL.sub(" ", name).split()


def _tokens(texts: pl.Series) -> pl.DataFrame:
    spaced = (texts.str.replace_all(LINK, ".") + " .").str.replace_many(["\n", "\xa0"], [" "])
    token = spaced.str.split(" ").explode()
    token = token.filter(token != "")
    return pl.DataFrame({"token": token, "word": token.str.strip_chars(PUNCTUATION)})


def _phrases_of_tags(tokens: pl.DataFrame) -> dict[str, str]:
    """For the letters of each tag, the commonest words in a row that have them."""
    token, word = tokens["token"], tokens["word"]
    tags = word.filter(word.str.starts_with("#") | word.str.starts_with("@"))
    names = tags.str.slice(1).str.to_lowercase().unique().implode()
    glued, found = word.str.to_lowercase(), []
    lower, phrase = token.str.to_lowercase(), word
    for size in range(1, _PHRASE_WORDS + 1):
        found += phrase.filter(glued.is_in(names)).to_list()
        if size < _PHRASE_WORDS:
            glued, phrase = lower + glued.shift(-1), token + " " + phrase.shift(-1)
    counts = Counter(phrase for phrase in found if phrase == phrase.strip())
    return {"".join(p.split()).lower(): p for p, _ in reversed(counts.most_common())}


def unshouted(texts: pl.Series, posts: pl.Series) -> pl.Series:
    """With each run of words in capitals spelled as the posts spell them in mid-sentence."""
    rows = texts.str.replace_all(LINK, "").str.contains(_SHOUTS).arg_true()
    if rows.is_empty():
        return texts
    shouted = texts.gather(rows).to_list()
    spellings = _spellings({w.lower() for s in shouted for w in _SHOUTED_WORD.findall(s)}, posts)

    def calm(run: regex.Match[str]) -> str:
        words = _SHOUTED_WORD.findall(run[0])
        # "NSW RFS" and "RED FM" are no shouting, and nor is one word that is stressed.
        changed = sum(spellings.get(word.lower(), word) != word for word in words)
        if run[1] or " " not in run[0] or changed < (1 if len(words) > _ACRONYM_RUN else 2):
            return run[0]

        def spelled(found: regex.Match[str]) -> str:
            word = spellings.get(found[0].lower()) or _guessed(found[0])
            opens = _SENTENCE_START.search(run.string, 0, run.start() + found.start())
            # An item of a list, as in "UP, UST, DLSU", is an acronym.
            item = run[0][: found.start()][-2:] in ("", ", ") and run[0][found.end() :][:1] == ","
            if item and len(found[0]) <= _ACRONYM_LETTERS and not opens:
                return found[0]
            if found[0] == "US" or (opens and found[0] == "WHO"):
                return found[0]
            return word[0].upper() + word[1:] if opens else word

        return _NO_NAME.sub(lambda plain: plain[0].lower(), _SHOUTED_WORD.sub(spelled, run[0]))

    return texts.clone().scatter(rows, [_SHOUTED_RUN.sub(calm, text) for text in shouted])


def _spellings(words: set[str], posts: pl.Series) -> dict[str, str]:
    """Of those that the posts' prose or the dictionary has."""
    wanted = pl.Series(
        [word for word in words if word[1:] or word == "y"], dtype=pl.String
    ).implode()
    english = english_lexicon()["word"]
    spellings = {word: word for word in english.filter(english.is_in(wanted))}
    tokens = _tokens(posts.filter(posts.str.contains(" [a-z]{4,} [a-z]")))
    word, before = tokens["word"].str.strip_prefix("#"), tokens["token"].shift(1)
    calm = before.str.contains("[a-z],?$") & word.str.to_lowercase().is_in(wanted)
    used = Counter(word.filter(calm).to_list())
    for written, uses in reversed(used.most_common()):
        lower = written.lower()
        # The posts may shout a word too, or have it in a headline.
        shouted = written.isupper() and len(written) > _ACRONYM_LETTERS and lower in spellings
        if used[lower] > _LOWER_SHARE * uses:
            spellings[lower] = lower
        elif not shouted:
            spellings[lower] = written
    return spellings


def _guessed(word: str) -> str:
    vowels = sum(letter in "AEIOU" or not letter.isascii() for letter in word)
    is_acronym = len(word) <= _ACRONYM_LETTERS or vowels <= _ACRONYM_VOWELS * len(word)
    return word if is_acronym else word.capitalize()
