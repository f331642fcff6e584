"""The commonest words of several languages, from pyspellchecker's counts."""

import polars as pl

from microsumm.geo.keys import word_keys
from microsumm.geo.words import COMMON_FILE, COMMON_WORDS

CREDIT = "Word counts from pyspellchecker (MIT), made from OpenSubtitles (Lison, Tiedemann 2016)."
_LANGUAGES = "en es pt it fr de ar".split()


def rebuild_common_words() -> None:
    from spellchecker import SpellChecker

    lists = []
    for language in _LANGUAGES:
        counts = SpellChecker(language=language).word_frequency.dictionary
        words = pl.DataFrame({"word": counts.keys(), "count": counts.values()})
        top = (
            words.group_by(key=word_keys(pl.col("word")))
            .agg(pl.sum("count"))
            .sort("count", "key", descending=True)
            .head(COMMON_WORDS)
        )
        halvings = (COMMON_WORDS / (pl.int_range(pl.len()) + 1)).log(2).cast(pl.Int8) + 1
        lists.append(top.select("key", language=pl.lit(language), commonness=halvings).sort("key"))
    pl.concat(lists).write_parquet(COMMON_FILE, compression_level=19, metadata={"credit": CREDIT})
