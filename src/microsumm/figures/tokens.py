"""Split posts into tokens, and give each its role. Phrases and whole numbers are one token."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl
from propcache import cached_property

from microsumm.figures.numbers import compose, read_digits
from microsumm.figures.patterns import CODES, compiled
from microsumm.figures.vocabulary import KINDS, entries, languages_for
from microsumm.text.clean import LINK, MENTION, unescape
from microsumm.types import Floats, Ints, Mask

_END = "\x00"
_CLAUSE_ENDS = (".", "?", "end", "then", "after", "part")
# Code points that stand for tokens while phrases are sought.
_NO_LETTER, _SWALLOWED, _FIRST_LETTER, _FIRST_PHRASE = 1, 2, 3, 0x10000
_ROLE_OF = {code: role for role, code in CODES.items()}
# Arabic, Persian and Devanagari digits, and signs with an ASCII twin.
_ASCII = {chr(zero + n): str(n) for zero in (0x660, 0x6F0, 0x966) for n in range(10)}
_ASCII |= {"٫": ".", "٬": ",", "’": "'", "⁄": "/"}
_DECORATION = r"[\u0300-\u036f\u064b-\u065f\u0640\u093c]"
_LETTERS = {"ı": "i", "ة": "ه", "ى": "ي"}
_UPPER, _LOWER = "A-ZÀ-ÖØ-ÞĞİŞА-ЯЁ", "a-zß-öø-ÿā-ğı-ŝş-žа-яё"
_REWRITES = (
    (f"{LINK}|{MENTION}|[\n\x00]", " | "),
    # The hashtags that close a post are not what its last number counts.
    (r"( [0-9]+(?:,[0-9]{3})*) (#[A-Z][!-~]*(?: +#[!-~]*)* *(?:\||$))", "$1 , $2"),
    # Hashtags are words, as are quoted ones; possessives and Arabic brackets say nothing.
    (r"#([^0-9 ]|[0-9]+[a-z]{3})|(?:^| )'|'s(?-u:\b)|[(«] ?([0-9][0-9,.]*) ?[)»]", " $1$2"),
    (r"(?-u:\b)(?:M[wWlL]?:? ?|(?i:magnitude|mag)-?)([0-9][.,][0-9])", " magnitude $1"),
    (r"([0-9]\.[0-9])[ -]?[Mm]w? +((?i-u:earthquake|quake))", "$1 magnitude $2"),
    (r"(?-u:\b)(?i-u:cat|category|EF)[.-]? ?([1-5])(?-u:\b)", " category $1"),
    (r"([0-9])[-–]([0-9])", "$1‒$2"),
    # Turkish puts the sign first.
    (r"(?:^| )(?:%|[Yy]üzde )([0-9]+)", " $1%"),
    # Chinese and Japanese have no spaces between words, so one parts two clauses.
    (r"([\u3041-\u30ff\u4e00-\u9fff]) ([\u3041-\u30ff\u4e00-\u9fff])", "$1,$2"),
)
_TOKEN = "|".join(
    [
        # Digits that are no numbers: times, dates, phones, ordinals, and what a repost cut off.
        r"[0-9]+(?:[:/][0-9]+)+|[0-9]+(?:‒[0-9]+){2,}|[0-9]+(?:st|nd|rd|th|s)(?-u:\b)",
        r"[0-9][0-9,.]* ?\.\.\.|[A-Za-z]+-?[0-9]+(?:[.,][0-9]+)?",
        r"[0-9]{1,3}(?: [0-9]{3})+(?-u:\b)|[0-9]+(?:[.,'][0-9]+)*",
        r"(?:[A-Za-z]\.){2,}|(?:St|Mt|Ft|Gov|Dr|Co|Calif|Fla|Colo|Conn|тыс)\.|[dlsDLS]'|jusqu'",
        # Capitals split #NepalQuake.
        f"[{_UPPER}]+[{_LOWER}]*|'?[{_LOWER}]+",
        r"[\u0621-\u065f\u0671-\u06d3]+|[\u0900-\u0963]+",
        # Chinese and Japanese words are phrases of characters.
        r"[\u3001-\u30ff\u4e00-\u9fff]",
        r"(?: [-–]|[-–] )|[\x00,:=?.!;|()\[\]+~>&%$€£₹#/—•‒،؛؟।]",
    ]
)
_NUMBER = """(?: <a>? <fraction> | <a> (?= <scale multiplier>) | <number numeral scale multiplier>)
(?: (?<= <^and of>) <scale multiplier>
  | (?<= <scale multiplier>) <and>? <number numeral>
  | (?<= <numeral>) <and>? <numeral>
  | (?<= <fraction>) (?: <numeral number> | <of>? <a>? <scale multiplier>)
  | (?<= <numeral scale multiplier>) <and>? <a> (?= <scale multiplier people>)
  | <and>? <a>? <fraction>){0,16}"""
# Digits alone need no composing. The first test lets the search skip ahead.
_COMPOUND = f"""(?= <a fraction number numeral scale multiplier>)
(?! <number> (?! <scale multiplier fraction> | <and> <a>? <fraction>)) {_NUMBER}"""
_REPLACED = """(?: (<number>) <people>? <instead> | <of> (<number>) <people>? <to>)
(?= <,>? <least about only>* (<number>))"""
# A count can look like a year, but 1800 and 2000 seldom are.
_YEAR = "^(?:19[0-9]{2}|(?:18|20)(?:0[1-9]|[1-9][0-9]))$"
_ORDINAL = "^([1-9][0-9]{0,2})(?:st|nd|rd|th)$"
# Languages share their small words, so one for what is counted says more of which a post is in.
_LABEL_VOTES = 2.5


@dataclass(frozen=True)
class Tokens:
    """The tokens of some texts, each of which closes with an `end`."""

    languages: tuple[str, ...]
    rows: Ints
    codes: Ints
    values: Floats
    _form: Ints
    _sense: Ints
    _forms: pl.DataFrame
    _meanings: pl.Series

    @cached_property
    def letters(self) -> str:
        """A letter for each token's role."""
        return self.codes.tobytes().decode()

    @cached_property
    def clauses(self) -> Ints:
        return self.have(*_CLAUSE_ENDS).cumsum()

    @cached_property
    def phrases(self) -> Ints:
        # "117 dead: Malawi 79" starts a list, and "Malawi: 79 dead" is one phrase.
        listing = self.have(":") & np.roll(self.have("number", "state", "participle"), 1)
        return (self.have(*_CLAUSE_ENDS, ",", "-") | listing).cumsum()

    def have(self, *roles: str) -> Mask:
        wanted = np.zeros(max(CODES.values()) + 1, dtype=bool)
        wanted[[CODES[role] for role in roles]] = True
        return wanted[self.codes]

    def at(self, positions: Ints) -> pl.DataFrame:
        """All that is known of some tokens. A `word` is a folded `spelling`."""
        positions = np.minimum(positions, len(self.codes) - 1).astype(np.int64)
        return self._forms[self._form[positions]].with_columns(
            position=positions,
            row=self.rows[positions],
            clause=self.clauses[positions],
            phrase=self.phrases[positions],
            code=self.codes[positions],
            value=pl.Series(self.values[positions], nan_to_null=True),
            meaning=self.meanings(positions),
        )

    def meanings(self, positions: Ints) -> pl.Series:
        return self._meanings.gather(self._sense.take(positions, mode="clip"))

    def spellings(self, positions: Ints) -> pl.Series:
        return self._forms["spelling"].gather(self._form.take(positions, mode="clip"))

    def words(self, positions: Ints) -> pl.Series:
        return self._forms["word"].gather(self._form[positions])

    def worded(self, words: pl.Series) -> pl.DataFrame:
        wanted = self._forms["word"].is_in(words.implode()).to_numpy()
        return self.at(np.flatnonzero(wanted[self._form]))

    def meaning(self, meanings: pl.Series) -> pl.DataFrame:
        wanted = self._meanings.is_in(meanings.implode()).fill_null(False).to_numpy()
        return self.at(np.flatnonzero(wanted[self._sense]))

    def of(self, *roles: str) -> pl.DataFrame:
        return self.at(np.flatnonzero(self.have(*roles)))


def folded(words: pl.Expr) -> pl.Expr:
    """Without case, accents or vowel signs."""
    plain = words.str.to_lowercase().str.normalize("NFKD").str.replace_all(_DECORATION, "")
    return plain.str.replace_many(_LETTERS).str.strip_chars()


def normalized(texts: pl.Series) -> pl.Series:
    texts = unescape(texts).clone()
    beyond_ascii = (texts.str.len_bytes() > texts.str.len_chars()).arg_true()
    normal = texts.gather(beyond_ascii).str.normalize("NFKC").str.replace_many(_ASCII)
    texts = texts.scatter(beyond_ascii, normal)
    for pattern, replacement in _REWRITES:
        texts = texts.str.replace_all(pattern, replacement)
    return texts


@cache
def lexicon(languages: tuple[str, ...]) -> pl.DataFrame:
    """The entries of some languages, split as posts are: each `word` is `length` tokens."""
    parts = (pl.col("entry") + " ").str.extract_all(_TOKEN)
    return pl.concat(map(entries, languages)).with_columns(
        word=folded(parts.list.join(" ")),
        length=parts.list.len(),
        code=pl.col("role").replace_strict(CODES, return_dtype=pl.UInt8),
    )


def tokenize(texts: pl.Series) -> Tokens:
    """`texts` are normalized. Each is read in the language that knows most of its words."""
    languages = languages_for(texts)
    spellings = (texts + _END).str.extract_all(_TOKEN)
    row = np.repeat(np.arange(len(texts)), spellings.list.len().to_numpy())
    # Work is done once for each distinct spelling, its `form`.
    spellings = spellings.explode().drop_nulls()
    distinct = spellings.unique(maintain_order=True)
    form: Ints = spellings.cast(pl.Enum(distinct)).to_physical().to_numpy().astype(np.int64)
    forms = pl.DataFrame({"spelling": distinct}).with_columns(word=folded(pl.col("spelling")))
    forms, form, kept = _with_phrases(forms, form, languages)
    form, row = form[kept], row[kept]
    senses, sense = _senses(forms, form, row, lexicon(languages))
    codes, values, kept = _with_numbers(
        *(senses[name].to_numpy()[sense] for name in ("code", "value"))
    )
    meanings = senses["meaning"]
    return Tokens(languages, row[kept], codes, values, form[kept], sense[kept], forms, meanings)


def _with_phrases(
    forms: pl.DataFrame, form: Ints, languages: tuple[str, ...]
) -> tuple[pl.DataFrame, Ints, Mask]:
    """The longest phrase at each place, from left to right, becomes one token, of a new form."""
    phrases, alphabet, replacements = _phrases(languages)
    numbers = forms["word"].cast(alphabet, strict=False).to_physical().cast(pl.Int32)
    letters = (numbers + _FIRST_LETTER).fill_null(_NO_LETTER).to_numpy().astype("<u4")[form]
    text = pl.Series([letters.tobytes().decode("utf-32-le")])
    marked = text.str.replace_many(replacements, leftmost=True).item().encode("utf-32-le")
    marks = np.frombuffer(marked, "<u4").astype(np.int64)
    form = np.where(marks >= _FIRST_PHRASE, len(forms) + marks - _FIRST_PHRASE, form)
    return pl.concat([forms, phrases]), form, marks != _SWALLOWED


@cache
def _phrases(languages: tuple[str, ...]) -> tuple[pl.DataFrame, pl.Enum, dict[str, str]]:
    """Each word of a phrase is given a letter, so that one search of a string finds them all."""
    phrases = lexicon(languages).filter(pl.col("length") > 1)
    phrases = phrases.unique("word", keep="first", maintain_order=True)
    phrases = phrases.sort("length", descending=True, maintain_order=True)
    parts = phrases["word"].str.split(" ")
    alphabet = parts.explode().unique(maintain_order=True)
    letter = {word: chr(_FIRST_LETTER + number) for number, word in enumerate(alphabet)}
    replacements = {
        "".join(map(letter.__getitem__, words)): chr(mark).ljust(len(words), chr(_SWALLOWED))
        for mark, words in enumerate(parts.to_list(), _FIRST_PHRASE)
    }
    return phrases.select(spelling="entry", word="word"), pl.Enum(alphabet), replacements


def _senses(
    forms: pl.DataFrame, form: Ints, row: Ints, known: pl.DataFrame
) -> tuple[pl.DataFrame, Ints]:
    """A table of `code`, `meaning` and `value`, and the row of it for each token."""
    # Accents decide where they tell two entries apart, as in the Turkish "öldü" and "oldu".
    listed = (
        forms.with_row_index("form")
        .join(known.with_row_index("rank"), on="word")
        .sort(pl.col("spelling").str.to_lowercase() != pl.col("entry"), "rank")
        .unique(["form", "language"], keep="first", maintain_order=True)
    )
    languages = pl.Enum(known["language"].unique(maintain_order=True))
    language = listed["language"].cast(languages).to_physical().to_numpy()
    # Each form's sense in each language, else in the base language, which is first, else its own.
    sense_in = np.full((len(languages.categories), len(forms)), -1)
    sense_in[language, listed["form"].to_numpy()] = len(forms) + np.arange(len(listed))
    knows = np.zeros(sense_in.shape)
    is_label = listed["meaning"].is_in(KINDS).fill_null(False).to_numpy()
    knows[language, listed["form"].to_numpy()] = np.where(is_label, _LABEL_VOTES, 1)
    knows *= forms["word"].str.contains(r"^[^ -@]").to_numpy()
    voting = np.flatnonzero((knows.sum(axis=0) > 0)[form])
    voters, rows, texts = form[voting], row[voting], row.max(initial=0) + 1
    votes = [np.bincount(rows, words[voters], texts) for words in knows]
    fallback = np.where(sense_in[0] >= 0, sense_in[0], np.arange(len(forms)))
    sense = np.where(sense_in >= 0, sense_in, fallback)[np.argmax(votes, axis=0)[row], form]
    unlisted = _unknown(forms["spelling"])
    return pl.concat([unlisted, listed.select("code", "value", "meaning")], how="diagonal"), sense


def _unknown(spellings: pl.Series) -> pl.DataFrame:
    """The `code` and `value` that tokens have by their look alone."""
    digits = spellings.filter(spellings.str.contains("^[0-9][0-9.,' ]*$"))
    values = pl.Series([read_digits(text) for text in digits], dtype=pl.Float64)
    spelling = pl.col("spelling")
    ordinal = spelling.str.extract(_ORDINAL).cast(pl.Float64)
    role = (
        pl.when(spelling == _END)
        .then(CODES["end"])
        .when(spelling.str.contains(_YEAR))
        .then(CODES["year"])
        .when(spelling.is_in(digits.implode()))
        .then(CODES["number"])
        .when(ordinal.is_not_null())
        .then(CODES["ordinal"])
        .when(spelling.str.contains(f"^[{_UPPER}\u0621-\u06d3\u0900-\u0963][^0-9]+$"))
        .then(CODES["name"])
        .otherwise(CODES["word"])
    )
    value = spelling.replace_strict(digits, values, default=None, return_dtype=pl.Float64)
    return spellings.to_frame().select(code=role.cast(pl.UInt8), value=value.fill_null(ordinal))


def _with_numbers(codes: Ints, values: Floats) -> tuple[Ints, Floats, Mask]:
    """The same with each compound number as one token, and which tokens that keeps."""
    kept = np.ones(len(codes), dtype=bool)
    for run in compiled(_COMPOUND).finditer(codes.tobytes().decode()):
        start, end = run.span()
        parts = zip(run[0].encode(), values[start:end].tolist(), strict=True)
        value = compose([(_ROLE_OF[code], v if v == v else None) for code, v in parts])
        codes[start], values[start] = CODES["number" if value else "unit"], value
        kept[start + 1 : end] = False
    codes, values = codes[kept], values[kept]
    codes[(codes == CODES["number"]) & np.isnan(values)] = CODES["word"]
    # What names something or counts time is no count: "Terminal 3", "March 12", "6 pm".
    other = (np.roll(codes, 1) == CODES["label"]) | (np.roll(codes, -1) == CODES["unit"])
    codes[other & (codes == CODES["number"])] = CODES["unit"]
    _with_corrections(codes, values)
    return codes, values, kept


def _with_corrections(codes: Ints, values: Floats) -> None:
    """The Turkish "48 değil 41" and the Spanish "de 48 a 41" get the roles of "revised to 41"."""
    for found in compiled(_REPLACED).finditer(codes.tobytes().decode()):
        falls = values[found.start(3)] < values[max(found.start(1), found.start(2))]
        if falls or found[1]:  # "De 5 a 15" may be a range.
            codes[found.start() : found.end()] = CODES["revise" if falls else "rise"]
            codes[found.end() - 1] = CODES["to"]
