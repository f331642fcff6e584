"""Split posts into words."""

import polars as pl

from microsumm.text.clean import LINK, MENTION, UNSPACED

# A cut-off repost often ends in the first letters of a link.
_NOT_WORDS = rf"{LINK}|{MENTION}|\bhtt?p?s?:?/?\s?\.\.\."
# 6.2, 1,127, 10:30 and 254-202-1100 are one word each; marks and joiners stay in their word.
_WORD = r"[0-9]+(?:[.,:/-][0-9]+)+|[\p{L}\p{N}][\p{L}\p{N}\p{M}\u200c]*(?:'\p{L}+)*"


def split_words(folded: pl.Series) -> pl.Series:
    """A list of words for each folded post. Links, mentions and emoji are no words."""
    texts = folded.str.replace_all(_NOT_WORDS, " ")
    if texts.str.contains(f"[{UNSPACED}]").any():
        # Overlapping character pairs stand in for words: ABC becomes A AB BC C.
        texts = texts.str.replace_all(f"([{UNSPACED}]+)", " $1 ")
        texts = texts.str.replace_all(rf"([{UNSPACED}]\p{{M}}*)", "$1 $1")
    return texts.str.extract_all(_WORD)
