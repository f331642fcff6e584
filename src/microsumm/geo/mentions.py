"""The place names in any number of texts.

The tagger reads a large input in part, and the names that it finds are looked for in the rest.
"""

import numpy as np
import polars as pl

from microsumm.geo.tagger import Tagger
from microsumm.text.chunks import in_chunks
from microsumm.text.language import post_languages

MAX_TAGGED = 16_000
"""Distinct texts. Half are drawn at random, and half are picked for names that those lack."""
_CAPITALIZED_IN_SENTENCE = r"[a-z,] #?\p{Lu}\p{Ll}\p{Ll}+"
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
    drawn = texts.gather(np.random.default_rng(0).choice(len(texts), size // 2, replace=False))

    def capitalized(part: pl.Series) -> pl.DataFrame:
        found = part.to_frame("text").with_columns(
            word=pl.col("text").str.extract_all(_CAPITALIZED_IN_SENTENCE)
        )
        word = pl.col("word").str.slice(2)
        return found.explode("word").drop_nulls().group_by(word).agg(pl.first("text"), pl.len())

    words = pl.concat(in_chunks(capitalized, texts, "Looking for names"))
    unseen = (
        words.join(capitalized(drawn), "word", "anti", maintain_order="left")
        .group_by("word")
        .agg(pl.first("text"), pl.sum("len"))
        .sort("len", "word", descending=True)
    )
    return pl.concat([drawn, unseen["text"]]).unique(maintain_order=True).head(size)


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
    """`COLUMNS` for each name, in order, and whether it is in the first `original` of its text."""
    rows = texts.fill_null("").to_frame("text").with_row_index("row")
    distinct = rows.unique("text", keep="first", maintain_order=True)
    whole = len(distinct) <= max_tagged
    read = distinct["text"] if whole else _sample(distinct["text"], max_tagged)
    spans = _tag(tagger, read)
    chosen = spans.filter("chosen")
    chosen = chosen.select(COLUMNS[1:]).with_columns(text=read.gather(chosen["row"]))
    found = rows.join(chosen, "text").select(COLUMNS)
    if not whole:
        usual = (
            spans.filter(pl.col("chosen") | ~pl.col("overlapped"))
            .group_by("written")
            .agg(pl.first("key", "listed"), pl.mean("chosen"))
            .filter(pl.col("chosen") >= _USUALLY)
        )
        if len(usual):
            rest = rows["text"].set(rows["text"].is_in(read.implode()), "")
            matched = _look_for(usual["written"].to_list(), rest).join(usual, "written")
            found = pl.concat([found, matched.select(COLUMNS)])
    original = pl.col("row").is_in(distinct["row"].implode())
    return found.sort("row", "start").with_columns(original=original)
