"""The phrases that posts share, as they write them."""

import polars as pl

from microsumm.text.clean import LINK, MENTION, REPOST_PREFIX, UNSPACED, fold, unescape
from microsumm.text.language import stop_words, terms_of
from microsumm.text.tagger import tag_words
from microsumm.topics.terms import FILLERS

MOST_PIECES = 7
"""Words, or characters in a script without spaces, where a name needs that many."""
MOST_WORDS = 5

_LETTER = rf"[\p{{L}}\p{{N}}\p{{M}}\u200c--{UNSPACED}]"
# A word, a character of a script without spaces, or a sign, which ends a phrase. Pieces keep the
# space after them, so that joined they give the post's own text.
_PIECE = (
    r"(?:[0-9]+(?:[.,:/][0-9]+)+|(?:\p{Lu}\.){2,}|[\p{Katakana}ー]+"
    rf"|[#$]?{_LETTER}+(?:['’_-]{_LETTER}+)*|\S\p{{M}}*)[ \t]*"
)
# Grammar words that sayings end in: "thank you", "great again", "stand down".
_CLOSING = ["you", "again", "up", "down", "out", "off"]
_PARTICLE = r"^[的了是在和のはがをにとでも]$"


def phrases(posts: pl.DataFrame, whole: pl.Series) -> pl.DataFrame:
    """A row for each use of a phrase in posts that have a `post` number, `text` and `language`.

    Its `terms` are the same however it is `written`. `subjects` counts its words that name
    something, and `noun` is whether one is a noun or a name. Long phrases that no other post
    has are given only for the posts whose numbers are in `whole`.
    """
    pieces = _pieces(posts)
    # What only one post says cannot grow into something that several say.
    growing = (pl.len().over("terms") > 1) | pl.col("post").is_in(whole.implode())
    grown = pieces.filter("opens").select(
        "post", "written", "closes", "noun", terms="term", subjects="subjects", next="next"
    )
    found = []
    for _ in range(MOST_PIECES):
        found.append(grown.filter("closes", pl.col("subjects") > 0))
        grown = grown.filter(growing, pl.col("next") < len(pieces))
        after = pieces[grown["next"]]
        grown = grown.with_columns(
            after["closes"],
            after["next"],
            noun=pl.col("noun") | after["noun"],
            written=pl.col("written") + after["written"],
            terms=pl.col("terms") + " " + after["term"],
            subjects=pl.col("subjects") + after["subjects"],
        ).filter(after["continues"] & (after["post"] == pl.col("post")))
        grown = grown.filter(pl.col("written").str.count_matches(r"\s\S") < MOST_WORDS)
    uses = pl.concat(found).with_columns(pl.col("written").str.strip_chars())
    return uses.filter(pl.col("written").str.len_chars() > 1).drop("closes", "next")


def _pieces(posts: pl.DataFrame) -> pl.DataFrame:
    not_words = f"{REPOST_PREFIX}|{LINK}|{MENTION}|\n"
    texts = unescape(posts["text"]).str.replace_all(not_words, " | ")
    pieces = (
        posts.select("post", "language", written=texts.str.extract_all(_PIECE))
        .explode("written")
        .drop_nulls()
    )
    forms = pieces.select("language", "written").unique(maintain_order=True)
    described = pl.concat(_described(part) for part in forms.partition_by("language"))
    pieces = pieces.join(described, on=["language", "written"], maintain_order="left")
    # A capital marks a name, except where a sentence starts.
    follows_word = (pl.col("word") & (pl.col("post") == pl.col("post").shift(-1))).shift(1)
    noun = pl.col("noun") | (pl.col("capital") & follows_word.fill_null(False))
    return pieces.with_columns(noun=noun).with_row_index("next", offset=1)


def _described(forms: pl.DataFrame) -> pl.DataFrame:
    """Of pieces in one language."""
    language, written = forms["language"][0], forms["written"]
    folded = fold(written).str.strip_chars().str.strip_chars("#$")
    stems = terms_of(folded, language)
    word = folded.str.contains(r"^[\p{L}\p{N}]")
    unspaced = folded.str.contains(f"^[{UNSPACED}]")
    # Short posts are often taken for the wrong language, and English is mixed into all.
    stop = stems.is_null() | folded.is_in(list(stop_words("en")))
    # Most characters that are stop words alone are also parts of other words.
    stop = folded.str.contains(_PARTICLE).zip_with(unspaced, stop)
    tags = tag_words(folded) if language == "en" else pl.repeat("NN", len(forms), eager=True)
    subject = word & ~stop & ~folded.is_in(list(FILLERS)) & ~folded.str.contains(r"^[\d.,:/]+$")
    return forms.with_columns(
        term=stems.fill_null(folded),
        opens=word & ~stop,
        # A run of hashtags is no phrase.
        continues=word & ~written.str.starts_with("#"),
        closes=word & (~stop | folded.is_in(_CLOSING)),
        # In a script without spaces, a word has about two characters.
        subjects=subject * pl.when(unspaced & (folded.str.len_chars() == 1)).then(0.5).otherwise(1),
        noun=subject & (tags.str.starts_with("NN") | written.str.starts_with("#")),
        capital=subject & written.str.contains(r"^\p{Lu}"),
        word=word,
    )
