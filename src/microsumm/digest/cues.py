"""What a post's words and form give away in any language, as a table of marks."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.text.clean import HASHTAG, LINK, MENTION, REPOST_PREFIX
from microsumm.types import Ints, Mask

# Seven or more digits in groups, as no date, count or coordinate is written.
_PHONE = (
    r"(?:^|[^0-9A-Za-z.,/$€£#])"
    r"(?:\+?[0-9]{7,13}|\(?[0-9]{2,5}\)?[ -]{1,2}[0-9]{3,4}[ .-]?[0-9]{3,4}"
    r"|[0-9]{3}-[0-9]{4}|[0-9]{3}\.[0-9]{3}\.[0-9]{4}"
    r"|0[0-9](?:[ .][0-9]{2}){4}|1-8[0-9]{2}-[A-Z0-9-]{7,})"
    r"(?:$|[^0-9A-Za-z%])"
)


@cache
def _word_patterns() -> dict[str, str]:
    cues = tomllib.loads(files("microsumm").joinpath("data/digest-cues.toml").read_text("utf-8"))
    return {
        name: "^(?:{})$".format("|".join(" ".join(lists.values()).replace("*", ".*").split()))
        for name, lists in cues.items()
    } | {"number": "^[0-9]"}


def _token_marks(corpus: Corpus) -> Ints:
    """For each token of `corpus.words`, a bit for each cue that it is a word of."""
    words = corpus.words
    # A part of a corpus keeps the vocabulary of the whole.
    used = np.flatnonzero(np.bincount(words.ids, minlength=1))
    spellings = words.vocabulary.gather(used)
    marks = np.zeros(len(words.vocabulary), dtype=np.uint32)
    for bit, pattern in enumerate(_word_patterns().values()):
        marks[used[spellings.str.contains(pattern).to_numpy()]] |= 1 << bit
    return marks[words.ids]


def cue_tokens(corpus: Corpus, names: Sequence[str]) -> Mask:
    """Which tokens of `corpus.words` are words of any of the named cues."""
    bits = sum(1 << bit for bit, name in enumerate(_word_patterns()) if name in names)
    return corpus.derived(_token_marks) & bits > 0


def _counts(corpus: Corpus, name: str) -> Ints:
    """How many words of a cue each post has, up to three."""
    places = np.flatnonzero(cue_tokens(corpus, [name]))
    return np.minimum(np.diff(np.searchsorted(places, corpus.words.offsets)), 3)


def word_cues(corpus: Corpus) -> pl.DataFrame:
    """For each cue, whether each post has one of its words; and how many words it has."""
    words, content = corpus.words, corpus.content.lengths
    marks, worded = np.zeros(len(corpus), dtype=np.uint32), words.lengths > 0
    marks[worded] = np.bitwise_or.reduceat(corpus.derived(_token_marks), words.offsets[:-1][worded])
    cues = {name: marks & (1 << bit) > 0 for bit, name in enumerate(_word_patterns())}
    sizes = {
        **{f"{name} words": _counts(corpus, name) for name in ("direction", "hotline")},
        "words": np.log1p(np.minimum(content, 25)) / 2,
        "density": content / np.maximum(words.lengths, 1),
    }
    return pl.DataFrame(cues | sizes)


def form_cues(corpus: Corpus) -> pl.DataFrame:
    """How each post is written, whatever it says."""
    text, body = pl.col("text"), pl.col("body")
    letters = body.str.len_chars() + 1
    bare = text.str.replace(REPOST_PREFIX, "").str.replace_all(LINK, " ")
    return (
        corpus.posts.lazy()
        .with_columns(body=bare)
        .select(
            "repost",
            "cut_off",
            link=text.str.contains(LINK),
            reply=text.str.starts_with("@"),
            phone=body.str.contains(_PHONE),
            # Only machines give the time to the second.
            stamped=body.str.contains("[0-9]:[0-9]{2}:[0-9]{2}"),
            question=body.str.contains("[?¿？]"),
            exclamation=body.str.contains("[!¡！]"),
            colon=body.str.contains(": "),
            emoji=body.str.contains(r"[\p{Emoji_Presentation}♥❤☹]|[:;]-?[()D]|&lt;/?3"),
            hashtags=body.str.count_matches(HASHTAG).log1p(),
            mentions=body.str.count_matches(MENTION).log1p(),
            capitals=body.str.count_matches(r"\p{Lu}") / letters,
        )
        .collect()
    )


def cues_of(corpus: Corpus) -> pl.DataFrame:
    return word_cues(corpus).hstack(form_cues(corpus))
