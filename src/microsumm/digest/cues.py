"""What a post's words and form give away in any language, as a table of marks."""

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.corpus.lexicon import Lexicon
from microsumm.text.clean import HASHTAG, LINK, MENTION, REPOST_PREFIX
from microsumm.types import Floats

CUE_FILE = "digest-cues.toml"
# Counts stop at what a short post can reach, so that a long one gains nothing by its bulk.
_MAX_CUES, _MAX_TERMS = 3, 25
# These count against what is usual in the input. Where no post has a link, as on some platforms,
# the lack of one says nothing.
_RELATIVE = (
    "hazard words density repost cut_off link reply colon hashtags mentions capitals".split()
)
# Seven or more digits in groups, as no date, count or coordinate is written.
PHONE = (
    r"(?:^|[^0-9A-Za-z.,/$€£#])"
    r"(?:\+?[0-9]{7,13}|\(?[0-9]{2,5}\)?[ -]{1,2}[0-9]{3,4}[ .-]?[0-9]{3,4}"
    r"|[0-9]{3}-[0-9]{4}|[0-9]{3}\.[0-9]{3}\.[0-9]{4}"
    r"|(?:\+[0-9]{1,3} ?\(?[0-9]|0[0-9]{2}|8 \([0-9]{2})(?:[ ()-]{0,2}[0-9]){6,10}"
    r"|0[0-9](?:[ .][0-9]{2}){4}|1-8[0-9]{2}-[A-Z0-9-]{7,})"
    r"(?:$|[^0-9A-Za-z%])"
)


def word_cues(corpus: Corpus) -> pl.DataFrame:
    """For each cue, whether each post has one of its words; and how many words it has."""
    words, content, lexicon = (
        corpus.words,
        corpus.content.lengths,
        corpus.derived(Lexicon, CUE_FILE),
    )
    tokens = {name: lexicon.tokens(name) for name in lexicon.names}
    tokens["number"] = words.matching("^[0-9]")
    # The "I" of "I-95" is nobody, but a road.
    interstates = words.matching("^i$") & np.roll(tokens["number"], -1)
    tokens["personal"] &= ~interstates
    tokens["infrastructure"] |= interstates
    counts = {name: words.count(found) for name, found in tokens.items()}
    sizes = {
        **{f"{name} words": counts[name].clip(max=_MAX_CUES) for name in ("direction", "hotline")},
        "words": np.log1p(content.clip(max=_MAX_TERMS)) / 2,
        "density": content / np.maximum(words.lengths, 1),
    }
    return pl.DataFrame({name: count > 0 for name, count in counts.items()} | sizes)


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
            phone=body.str.contains(PHONE),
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


def cue_features(cues: pl.DataFrame) -> Floats:
    """The table as the classifier takes it."""
    relative = pl.col([name for name in cues.columns if name in _RELATIVE])
    return cues.cast(pl.Float32).with_columns(relative - relative.mean()).to_numpy()
