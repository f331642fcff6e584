"""Turn posts into a stream of roles, a letter for each word, and cut out each number's context.

The grammar then needs only small patterns over letters, whatever the language, and they run on
a fixed number of letters however long a post is.
"""

import re
import string
from functools import cache

import numpy as np
import polars as pl

from microsumm.figures.numbers import NUMBER, NUMERIC, read_number
from microsumm.figures.vocabulary import ENTRIES, unaccented
from microsumm.text.clean import LINK, MENTION, fold
from microsumm.types import Ints

REACH = 24
"""How many tokens on each side of a number bear on it."""

_WORDING_LENGTH = 40
_WORDS = ENTRIES.filter(~pl.col("role").is_in(["number", "scale"])).unique("word", keep="first")
_ROLES = [*sorted(set(_WORDS["role"])), "number", "year", "word", "end"]
_LETTERS = dict(zip(_ROLES, (string.ascii_letters + string.digits)[: len(_ROLES)], strict=True))
_CODES = {role: ord(letter) for role, letter in _LETTERS.items()}
_END = "\x00"
_LOOKUP = pl.concat(
    [_WORDS.select("word", "role", "meaning"), pl.DataFrame({"word": [_END], "role": ["end"]})],
    how="diagonal",
).select("word", "meaning", code=pl.col("role").replace_strict(_CODES, return_dtype=pl.UInt8))
_PHRASES = sorted((word for word in _WORDS["word"] if " " in word), key=lambda w: (-len(w), w))
_ALL_FOUND = (
    r"(?-u:\b)(?:no[ -]one|none) (?:is |are )?(?:still |now )?(?:missing|unaccounted)"
    r"|(?-u:\b)(?:all|everyone|everybody)"
    r"(?: (?:the|[0-9]+|missing|people|is|are|was|were|ha[sv]e?|now|been))*"
    r" (?:accounted for|found (?:safe|alive))"
)
_TOKEN = "|".join(
    [
        rf"(?:{'|'.join(_PHRASES)})\b",
        # Times, dates, phone numbers and ages: digits that are no counts.
        r"[0-9]+(?:[:/][0-9]+)+|[0-9]+(?:-[0-9]+){2,}|[0-9]+-[a-z]+",
        r"[0-9]{1,2} [ap]m\b|update [0-9]+-",
        r"(?:day|jan|feb|march|apr|june?|july?|aug|sep|oct|nov|dec|january|february|april|august"
        r"|september|october|november|december) [0-9]{1,2}\b",
        # A post that is cut off may have lost the end of its number.
        r"[0-9][0-9,.]* ?\.\.\.",
        rf"(?:{NUMBER})\b",
        r"[a-z0-9]+(?:'[a-z]+|-[0-9]+\b|[.,][0-9][a-z0-9]*)*",
        r"[\x00,:=?.!;|()\[\]+~>&%$€£₹#/—–•-]",
        r"[Ͱ-῿぀-퟿]+",
    ]
).replace(r"\b", r"(?-u:\b)")


@cache
def letters(pattern: str) -> str:
    """Compile a pattern over roles: `<a b>` is a token of either role, `<^a b>` of neither."""

    def either(match: re.Match[str]) -> str:
        named = {_LETTERS[role] for role in match[2].split()}
        return f"[{''.join(sorted(set(_LETTERS.values()) - named if match[1] else named))}]"

    return re.sub(r"<(\^?)([^>]+)>", either, pattern).replace(" ", "").replace(".", "[0-z]")


def plain(texts: pl.Series) -> pl.Series:
    """Lower-case words without accents, links and handles. A hashtag becomes its word."""
    return (
        unaccented(fold(texts))
        .str.replace_all(f"{LINK}|{MENTION}|[\n\x00]", " | ")
        .str.replace_all("#([a-z])", "$1")
        .str.replace_all("[ \t\r]{2,}", " ")
        .str.replace_all(_ALL_FOUND, "nobody missing")
    )


def wordings(texts: pl.Series) -> pl.Series:
    """What plain texts have in common with their reposts, whole or cut off."""
    return texts.str.replace_all("(?-u:\\b)rt |[^a-z0-9]+", "").str.head(_WORDING_LENGTH)


def tokenize(texts: pl.Series) -> pl.DataFrame:
    """A row for each token of plain texts: its text's `row`, role `code`, `meaning` and `value`."""
    word = pl.col("word")
    tokens = (
        (texts + f" {_END}")
        .str.extract_all(_TOKEN)
        .to_frame("word")
        .with_row_index("row")
        .explode("word")
        .join(_LOOKUP, on="word", how="left", maintain_order="left")
    )
    unknown = tokens.filter(pl.col("code").is_null())["word"].unique()
    numeric = unknown.filter(unknown.str.contains(NUMERIC))
    values = pl.Series([read_number(phrase) for phrase in numeric], dtype=pl.Int64)
    value = word.replace_strict(numeric, values, default=None, return_dtype=pl.Int64)
    role = (
        pl.when(pl.col("value").is_null())
        .then(_CODES["word"])
        # 2,000 is a count; 2013 is most often a year.
        .when(
            pl.col("value").is_between(1900, 2099)
            & (pl.col("value") != 2000)
            & (word.str.len_bytes() == 4)
        )
        .then(_CODES["year"])
        .otherwise(_CODES["number"])
    )
    return tokens.with_columns(value=value).with_columns(
        pl.col("code").fill_null(role).cast(pl.UInt8)
    )


def contexts(tokens: pl.DataFrame) -> pl.DataFrame:
    """A row for each number: its `position` and the letters of its post `before` and `after` it."""
    numbers = tokens.with_row_index("position").drop_nulls("value").cast({"position": pl.Int64})
    codes = np.pad(tokens["code"].to_numpy(), REACH, constant_values=_CODES["end"])
    windows = np.lib.stride_tricks.sliding_window_view(codes, REACH)
    at = numbers["position"].to_numpy()

    def cut(starts: Ints) -> pl.Series:
        return pl.Series(windows[starts].view(f"S{REACH}").ravel()).cast(pl.String)

    end = _LETTERS["end"]
    return numbers.select(
        "row",
        "position",
        "value",
        year=pl.col("code") == _CODES["year"],
        before=end + cut(at).str.split(end).list.last(),
        after=cut(at + REACH + 1).str.split(end).list.first() + end,
    )
