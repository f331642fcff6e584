"""The place names in any number of texts.

The tagger reads a large input in part, and the names that it finds are looked for in the rest.
"""

import numpy as np
import polars as pl

from microsumm.geo.gazetteer import gazetteer
from microsumm.geo.keys import name_keys
from microsumm.geo.tagger import Tagger
from microsumm.text.chunks import in_chunks
from microsumm.text.language import post_languages

MAX_TAGGED = 20_000
"""Distinct texts, which take about 2.5 CPU seconds."""
_DRAWN_SHARE, _PICKED_SHARE = 0.2, 0.5
"""Of that, how many are drawn at random from more, and how many picked for further names."""
# A capital inside a sentence, or a word after the Arabic "in".
_MAYBE_NAME = r"[a-z,] #?\p{Lu}\p{Ll}\p{Ll}+|في #?[ء-ي]+"
_USUALLY = 0.5
_FENCE = "\x1f"
# Scripts without spaces have no edges to their words.
_LETTER = r"\p{Latin}\p{Arabic}\p{Cyrillic}\p{Greek}\p{Hebrew}\p{N}"
COLUMNS = ("row", "start", "end", "written", "key", "listed")


def _tag(tagger: Tagger, texts: pl.Series) -> pl.DataFrame:
    undeclared = texts.to_frame("text").with_columns(language=pl.lit(None, pl.String))
    spans = tagger.tag(texts, post_languages(undeclared))
    written = pl.lit(texts.gather(spans["row"])).str.slice("start", pl.col("end") - pl.col("start"))
    return spans.with_columns(written=written)


def _sample(texts: pl.Series, size: int) -> pl.Series:
    """The rows to tag."""
    drawn = np.random.default_rng(0).choice(len(texts), int(_DRAWN_SHARE * size), replace=False)
    found = in_chunks(lambda part: part.str.extract_all(_MAYBE_NAME), texts, "Looking for names")
    words = pl.concat(found).to_frame("word").with_row_index("row").explode("word").drop_nulls()
    unseen = (
        words.group_by(pl.col("word").str.slice(2))
        .agg(pl.min("row"), pl.len(), seen=pl.col("row").is_in(drawn).any())
        .filter(~pl.col("seen"))
    )
    keys = name_keys(unseen["word"])
    listed = keys.is_in(gazetteer().look_up(keys)["key"].implode())
    unseen = unseen.sort(listed, "len", "word", descending=True)
    return (
        pl.concat(
            [pl.Series("row", drawn, pl.UInt32), unseen["row"].head(int(_PICKED_SHARE * size))]
        )
        .unique()
        .sort()
    )


def _look_for(spellings: list[str], texts: pl.Series) -> pl.DataFrame:
    """`row`, `start`, `end` and `written` wherever a spelling stands as whole words."""
    longest_first = sorted(spellings, key=lambda spelling: (-len(spelling), spelling))
    fenced = {spelling: f"{_FENCE}{spelling}{_FENCE}" for spelling in longest_first}

    def split_at_names(part: pl.Series) -> pl.Series:
        clean = part.str.replace_all(_FENCE, " ", literal=True)
        return clean.str.replace_many(fenced, leftmost=True).str.split(_FENCE)

    lists = pl.concat(in_chunks(split_at_names, texts, "Looking for names"))
    pieces, counts = lists.explode(), lists.list.len().to_numpy().astype(np.int64)
    rows = np.repeat(np.arange(len(texts), dtype=np.uint32), counts)
    firsts = (counts.cumsum() - counts)[rows]
    # Every second piece of a text is a name.
    names = np.flatnonzero((np.arange(len(pieces)) - firsts) % 2)
    passed = np.r_[0, pieces.str.len_chars().to_numpy().cumsum(dtype=np.int64)]
    start, end = (passed[at] - passed[firsts[names]] for at in (names, names + 1))
    found = pl.DataFrame({"row": rows[names], "written": pieces[names], "start": start, "end": end})
    return found.filter(
        ~pieces[names - 1].str.contains(rf"(?:[{_LETTER}@]|@\w+|://\S+)$"),
        ~pieces[names + 1].str.contains(rf"^[{_LETTER}]"),
    )


def find_mentions(texts: pl.Series, tagger: Tagger, max_tagged: int = MAX_TAGGED) -> pl.DataFrame:
    """`COLUMNS` for each name, in order. `row` is a position in `texts`, which are distinct."""
    if len(texts) <= max_tagged:
        return _tag(tagger, texts).filter("chosen").select(COLUMNS).sort("row", "start")
    rows = _sample(texts, max_tagged)
    spans = _tag(tagger, texts.gather(rows))
    found = spans.with_columns(row=rows.gather(spans["row"])).filter("chosen").select(COLUMNS)
    usual = (
        spans.filter(~pl.col("overlapped"))
        .group_by("written")
        .agg(pl.first("key", "listed"), pl.mean("chosen"))
        .filter(pl.col("chosen") >= _USUALLY)
    )
    if len(usual):
        matched = _look_for(usual["written"].to_list(), texts).join(usual, "written")
        found = pl.concat(
            [found, matched.filter(~pl.col("row").is_in(rows.implode())).select(COLUMNS)]
        )
    return found.sort("row", "start")
