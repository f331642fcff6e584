"""Find reposts, cut-off reposts and the same text with another link, without comparing pairs.

Posts are copies when their keys are equal, or when one is cut off and its key begins the
other's. A key keeps every word and number, so a changed figure or a negation is never a copy.
"""

import numpy as np
import polars as pl

from microsumm.text.chunks import in_chunks
from microsumm.text.clean import LINK, REPOST_PREFIX, fold, where_found
from microsumm.types import Ints

_LINK_STUB = r"\s(?:h|ht|htt|https?|https?:/?)"
_ELLIPSIS = r"\s?\.\.\.+"
# Feeds cut a headline and append a link and tags; a platform cuts a repost at its very end.
_CUT = rf"(?:{_LINK_STUB})?{_ELLIPSIS}(?:\s*{LINK})*[\s.\x22”]*$"
_CREDIT = r"\bvia @[a-z0-9_]+[\s.]*$"
_NEGATIVE_BLOOD = r"((?-u:\b)(?:a|b|ab|o) ?)-([^a-z]|ve|$)"
# Signs that change a statement stay: ? < > % +, currencies, emoji, and those that are marked below.
_IGNORED = r"[^\p{L}\p{N}\p{M}\p{So}\p{Sc}?<>%+≠·−⁄]"
# A run of those, other than one space: to replace each space by itself would double the time.
_GAPS = rf"{_IGNORED}{{2,}}|[{_IGNORED}--[ ]]"
# A trailing "..." after fewer characters than this is a manner of speaking, not a cut.
_SHORTEST_CUT = 50
_SHORTEST_CUT_REPOST = 20
# Cleaned data sets squeeze the " ..." of a repost that was cut at 140 characters to " .".
_SHORTEST_SQUEEZED = 135


def copy_keys(texts: pl.Series) -> pl.DataFrame:
    """Each post's copy `key`, and whether it is a `repost` and `cut_off`."""
    return pl.concat(in_chunks(_keys, texts, "Merging copies"))


def _keys(texts: pl.Series) -> pl.DataFrame:
    texts = fold(texts)
    repost = texts.str.contains(REPOST_PREFIX)
    squeezed = repost & texts.str.ends_with(" .") & (texts.str.len_chars() >= _SHORTEST_SQUEEZED)
    if squeezed.any():
        texts = (texts + "..").zip_with(squeezed, texts)
    body = (
        texts.str.replace(REPOST_PREFIX, "")
        .str.replace(_CUT, "")
        .str.replace_all(LINK, " ")
        .str.replace(_CREDIT, "")
    )
    body = where_found(body, "[0-9][.,:/][0-9]|-[0-9]", _with_number_signs)
    body = where_found(body, "[abo] ?-", lambda t: t.str.replace_all(_NEGATIVE_BLOOD, "$1−$2"))
    key = body.str.replace_all(_GAPS, " ").str.strip_chars(" ")
    length = key.str.len_chars()
    long_enough = (length >= _SHORTEST_CUT) | (repost & (length >= _SHORTEST_CUT_REPOST))
    return pl.DataFrame(
        {
            # Bare links say nothing that could show them to be the same.
            "key": key.zip_with(length > 0, texts),
            "repost": repost,
            "cut_off": texts.str.contains(_CUT) & long_enough,
        }
    )


def _with_number_signs(texts: pl.Series) -> pl.Series:
    return (
        texts.str.replace_all(r"([0-9])[.,:]([0-9])", "$1·$2")
        .str.replace_all(r"([0-9])/([0-9])", "$1⁄$2")
        .str.replace_all(r"(^|[ 0-9])-([0-9])", "$1−$2")
    )


def with_copy_keys(frame: pl.DataFrame) -> pl.DataFrame:
    """Posts with the columns that `merge_copies` needs, unless they have them already."""
    if "key" in frame.columns:
        return frame
    one = pl.lit(1, pl.Int64)
    return frame.with_columns(*copy_keys(frame["text"]), support=one, first_time="time")


def _completions(keys: pl.DataFrame) -> Ints:
    """For each of the sorted keys, the key that completes it: itself, unless it is cut off."""
    target = np.arange(len(keys))
    cut = np.flatnonzero(keys["cut_off"].to_numpy())
    ends = keys["key"].search_sorted(keys["key"].gather(cut) + "\U0010ffff").to_numpy()
    # Of several endings, the whole one that was posted most often is the likeliest source.
    likelihood = keys["support"].to_numpy() + np.where(keys["cut_off"].to_numpy(), 0, 2**40)
    continued = ends > cut + 1
    for row, end in zip(cut[continued][::-1], ends[continued][::-1], strict=True):
        target[row] = target[row + 1 + np.argmax(likelihood[row + 1 : end])]
    return target


def copy_groups(posts: pl.DataFrame) -> pl.Series:
    """A number for each keyed post, shared by its copies."""
    keys = (
        posts.group_by("key")
        .agg(pl.col("cut_off").all(), pl.col("support").sum().cast(pl.Int64))
        .sort("key")
    )
    groups = keys.select("key", group=pl.Series(_completions(keys)))
    return posts.select("key").join(groups, on="key", how="left", maintain_order="left")["group"]


def merge_copies(posts: pl.DataFrame, *, keep_copies: bool = False) -> tuple[pl.DataFrame, Ints]:
    """Each group of keyed posts in its fullest form, and the row there of every post.

    Rows keep the order in which their groups first appear.
    """
    if keep_copies:
        return posts, np.arange(len(posts))
    grouped = posts.select(
        "cut_off",
        "repost",
        "time",
        "support",
        "first_time",
        group=copy_groups(posts),
        brevity=-pl.col("key").str.len_bytes().cast(pl.Int32),
        position=pl.int_range(pl.len(), dtype=pl.UInt32),
    )
    groups = (
        grouped.sort("cut_off", "brevity", "repost", "time", "position", nulls_last=True)
        .group_by("group")
        .agg(
            pl.col("support").sum(),
            pl.col("first_time").min(),
            fullest=pl.col("position").first(),
            earliest=pl.col("position").min(),
        )
        .sort("earliest")
    )
    row_of_group = np.zeros(len(posts), dtype=np.int32)
    row_of_group[groups["group"].to_numpy()] = np.arange(len(groups))
    merged = posts[groups["fullest"]].with_columns(groups["support"], groups["first_time"])
    return merged, row_of_group[grouped["group"].to_numpy()]
