"""Look words up in lists that are kept as data: a table for each class, a line for each language.

A star stands for any letters, and an underscore joins the two words of a phrase.
"""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np
import polars as pl

from microsumm.corpus.corpus import Corpus
from microsumm.text.clean import UNSPACED, where_found
from microsumm.types import Ints, Mask


class Lexicon:
    """The classes of each token of `corpus.words`. Get one by `corpus.derived(Lexicon, file)`."""

    def __init__(self, corpus: Corpus, file: str, language: str | None = None) -> None:
        """With a `language`, only its lines count."""
        self.names, entries = _read(file, language)
        words, is_phrase = corpus.words, pl.col("entry").str.contains("_")
        self.of_word = np.zeros(len(words.vocabulary), np.min_scalar_type(self.bits(*self.names)))
        """A bit for each class, for each word of the vocabulary on its own."""
        self.of_word[words.used] = _bits(words.vocabulary[words.used], entries.filter(~is_phrase))
        self._ids, self._of_token = words.ids, self.of_word[words.ids]
        if len(phrases := entries.filter(is_phrase)):
            openers = phrases["entry"].str.extract("^ ([^_]+)").implode()
            opens = words.vocabulary.is_in(openers).to_numpy()[words.ids]
            opens[words.offsets[1:][words.lengths > 0] - 1] = False
            starts = np.flatnonzero(opens)
            first, second = (words.vocabulary[words.ids[starts + step]] for step in (0, 1))
            bits = _bits(first + "_" + second, phrases)
            # A phrase overrules its words: "stay safe" says of nothing that it is safe.
            found = starts[bits > 0]
            self._of_token[found + 1], self._of_token[found] = 0, bits[bits > 0]

    @staticmethod
    def languages(file: str) -> set[str]:
        return {language for lines in _tables(file).values() for language in lines}

    def bits(self, *names: str) -> int:
        return sum(1 << self.names.index(name) for name in names)

    def tokens(self, *names: str, by_word: bool = False) -> Mask:
        """Those of any of these classes. A phrase is marked at its first word, unless `by_word`."""
        return (self.of_word[self._ids] if by_word else self._of_token) & self.bits(*names) > 0


def spaced_words(keys: pl.Series) -> pl.Series:
    """Copy keys with a space on both sides of each word, to be searched without being split."""
    signs = r"[\p{So}\p{Sc}?<>%+\ufe0f]+"
    return " " + where_found(keys, signs, lambda found: found.str.replace_all(signs, " ")) + " "


def spaced_entries(entries: pl.Expr) -> pl.Expr:
    """What to look for in `spaced_words`: some scripts have no spaces where words end."""
    unspaced = entries.str.contains(f"[{UNSPACED}]")
    return pl.when(unspaced).then(entries.str.strip_chars()).otherwise(entries)


def classes_in(spaced: pl.Series, file: str, names: Sequence[str]) -> pl.DataFrame:
    """A text's `row` and a class's `name` for each listed word. It is ten times as quick as a
    `Lexicon`, but no phrase overrules its words."""
    entries = _of_classes(file, tuple(names))
    found = spaced.str.extract_many(entries["entry"].unique().to_list(), overlapping=True)
    hits = found.to_frame("entry").with_row_index("row").explode("entry").drop_nulls()
    return hits.join(entries, "entry").select("row", "name")


@cache
def _of_classes(file: str, names: tuple[str, ...]) -> pl.DataFrame:
    classes, entries = _read(file, None)
    entry = spaced_entries(pl.col("entry").str.replace("_", " "))
    return pl.concat(
        entries.filter(pl.col("bit") & (1 << classes.index(name)) > 0).select(
            entry, name=pl.lit(name)
        )
        for name in names
    )


@cache
def _tables(file: str) -> dict[str, dict[str, str]]:
    return tomllib.loads(files("microsumm").joinpath("data", file).read_text("utf-8"))


@cache
def _read(file: str, language: str | None) -> tuple[list[str], pl.DataFrame]:
    """The classes, and each entry with a space where a word has to end."""
    tables = _tables(file)
    entries = [
        (f" {word} ".replace(" *", "").replace("* ", ""), 1 << bit)
        for bit, lines in enumerate(tables.values())
        for word in (lines.get(language, "") if language else " ".join(lines.values())).split()
    ]
    frame = pl.DataFrame(entries, {"entry": pl.String, "bit": pl.UInt64}, orient="row")
    return list(tables), frame.group_by("entry").agg(pl.col("bit").bitwise_or())


def _bits(words: pl.Series, entries: pl.DataFrame) -> Ints:
    found = (" " + words + " ").str.extract_many(entries["entry"].to_list(), overlapping=True)
    hits = found.to_frame("entry").with_row_index("word").explode("entry").join(entries, "entry")
    bits = np.zeros(len(words), dtype=np.uint64)
    np.bitwise_or.at(bits, hits["word"].to_numpy(), hits["bit"].to_numpy())
    return bits
