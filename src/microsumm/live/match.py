"""The keyword filter."""

import re
from collections.abc import Sequence

import polars as pl

from microsumm.errors import OptionError
from microsumm.text.clean import LINK, MENTION, UNSPACED, fold

# "flood" finds floods and #yycflood, but "rain" does not find train.
_START = rf"(?:^|[^\p{{L}}\p{{N}}]|[{UNSPACED}]|#\w+)"


class Keywords:
    def __init__(self, phrases: Sequence[str]) -> None:
        # Commas part phrases, but not the digits of 1,000.
        phrases = [part for phrase in phrases for part in re.split(r"(?<!\d),|,(?!\d)", phrase)]
        patterns = []
        for phrase in fold(pl.Series(phrases, dtype=pl.String)):
            if not phrase.strip():
                raise OptionError("A word to match cannot be empty.")
            spaced = pl.Series([phrase.strip()]).str.contains(rf"^[\w&&[^{UNSPACED}]]").item()
            words = r"[\s_#-]*".join(map(pl.escape_regex, phrase.split()))
            patterns.append(_START + words if spaced else words)
        self._pattern = "|".join(patterns)
        # A word within a link or a handle is not what a post says, unless one was asked for.
        self._ignored = [
            kind for kind, sign in ((LINK, "."), (MENTION, "@")) if sign not in "".join(phrases)
        ]

    def found_in(self, texts: pl.Series) -> pl.Series:
        texts = fold(texts)
        for kind in self._ignored:
            texts = texts.str.replace_all(kind, " ")
        return texts.str.contains(self._pattern)
