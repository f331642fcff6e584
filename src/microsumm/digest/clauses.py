"""The tokens of posts by clause, and which stand near which."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.corpus.tokens import Tokens
from microsumm.text.clean import fold
from microsumm.text.words import split_words
from microsumm.types import Mask

_CLAUSE = r"(?s).*?(?:[.!?;|,،؟][\x22”)]*\s+|[。，！？；\n]|$)"
_ABBREVIATION = r"( (?:St|Rd|Dr|Mt|Ave|Hwy|Gov|Mr|Mrs))\. "


class Clauses:
    """Masks are of the tokens of `corpus.words`."""

    def __init__(self, corpus: Corpus, predicates: Mask) -> None:
        """A comma may stand in a list, so it parts two clauses only if both have a predicate."""
        words = corpus.words
        texts = corpus.texts.str.replace_all(_ABBREVIATION, "$1 ")
        pieces = texts.str.extract_all(_CLAUSE).to_frame("text").with_row_index("post")
        pieces = pieces.explode("text").drop_nulls()
        pieces = pieces.with_columns(length=split_words(fold(pieces["text"])).list.len())
        post = pieces["post"].to_numpy()
        within = pieces.select(pl.col("length").cum_sum().over("post") - pl.col("length"))
        starts = words.offsets[post] + within.to_series().to_numpy()
        offsets = np.r_[np.minimum(starts, words.offsets[post + 1]), len(words.ids)]

        def ends_in(marks: str) -> Mask:
            return pieces["text"].str.contains(rf"[{marks}][\x22”)]*\s*$").to_numpy()

        whole = Tokens(words.vocabulary, words.ids, offsets).count(predicates) > 0
        joined = ends_in(",،，")[:-1] & (post[:-1] == post[1:]) & ~(whole[:-1] & whole[1:])
        self.tokens = Tokens(words.vocabulary, words.ids, offsets[np.r_[True, ~joined, True]])
        self.of_token = self.tokens.rows
        self.post = post[np.r_[True, ~joined]]
        self.asks = ends_in("?؟？")[np.r_[~joined, True]]

    def having(self, tokens: Mask) -> Mask:
        """For each clause, whether it has any of them."""
        return self.tokens.count(tokens) > 0

    def beside(self, tokens: Mask) -> Mask:
        """All tokens of the clauses that have any of them."""
        return self.having(tokens)[self.of_token]

    def shifted(self, tokens: Mask, steps: Iterable[int]) -> Mask:
        """The tokens that are any of these steps on from one of them, within its clause."""
        found, starts = np.zeros_like(tokens), np.flatnonzero(tokens)
        for step in steps:
            places = (starts + step).clip(0, len(tokens) - 1)
            inside = (self.of_token[places] == self.of_token[starts]) & (places != starts)
            found[places[inside]] = True
        return found

    def nearest(self, wanted: Mask, tokens: Mask, *, after: bool) -> Mask:
        """For each of `tokens`, the nearest wanted one after or before it, within its clause."""
        found, places, starts = (
            np.zeros_like(wanted),
            np.flatnonzero(wanted),
            np.flatnonzero(tokens),
        )
        ranks = np.searchsorted(places, starts + after) - (not after)
        exists = (ranks >= 0) & (ranks < len(places))
        nearest, starts = places[ranks[exists]], starts[exists]
        found[nearest[self.of_token[nearest] == self.of_token[starts]]] = True
        return found
