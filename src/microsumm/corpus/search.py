"""Which posts match a query: words, "phrases" and -exclusions."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from microsumm.corpus.corpus import Corpus
from microsumm.corpus.tokens import STOP
from microsumm.text.clean import UNSPACED, fold
from microsumm.text.language import terms_of
from microsumm.text.words import split_words
from microsumm.types import Mask

# A minus before a digit is a sign, as in -5.
_CLAUSE = re.compile(r'(?P<minus>-(?!\d))?(?:"(?P<phrase>[^"]*)"|(?P<word>[^\s"]+))')
_QUOTES = str.maketrans(dict.fromkeys("“”„«»", '"'))


@dataclass(frozen=True)
class Matches:
    rows: Mask
    missing: tuple[str, ...] = ()
    """Words that were let go, since no post has them together with the others."""


@dataclass(frozen=True)
class _Clause:
    written: str
    rows: Mask
    excluded: bool
    quoted: bool
    stop_word: bool


def search(corpus: Corpus, query: str, about: Callable[[str], Mask] | None = None) -> Matches:
    """The posts with all words and phrases and no exclusion.

    If there are none, words are let go, the commonest first. Phrases and exclusions never are.
    `about` gives the posts that mean what the words do, which match without having them.
    """
    clauses = _clauses(corpus, query)
    rows = np.ones(len(corpus), dtype=bool)
    for clause in clauses:
        if clause.excluded or clause.quoted:
            rows &= clause.rows != clause.excluded
    words = [clause for clause in clauses if not (clause.excluded or clause.quoted)]
    meant = about(" ".join(word.written for word in words)) if about and words else None
    words = [word for word in words if not word.stop_word] or words
    if meant is not None and (rows & meant).any():
        return Matches(rows & (meant | np.all([word.rows for word in words], axis=0)))
    missing = []
    for word in sorted(words, key=lambda word: word.rows.sum()):
        if (rows & word.rows).any():
            rows &= word.rows
        else:
            missing.append(word.written)
    if missing and len(missing) == len(words) and not any(c.quoted > c.excluded for c in clauses):
        rows[:] = False
    return Matches(rows, tuple(missing))


def clause_rows(corpus: Corpus, query: str) -> list[Mask]:
    """For each word, phrase and exclusion that counts, the posts that meet it."""
    clauses = _clauses(corpus, query)
    counting = [c for c in clauses if c.excluded or c.quoted or not c.stop_word] or clauses
    return [clause.rows != clause.excluded for clause in counting]


def _clauses(corpus: Corpus, query: str) -> list[_Clause]:
    return [
        _clause(corpus, text, excluded=bool(found["minus"]), quoted=not found["word"])
        for found in _CLAUSE.finditer(query.translate(_QUOTES))
        if (text := (found["word"] or found["phrase"]).strip(" ,;-"))
    ]


def _clause(corpus: Corpus, text: str, *, excluded: bool, quoted: bool) -> _Clause:
    folded = fold(pl.Series([text]))
    words = split_words(folded)[0].to_list()
    if not words or folded.str.contains(f"[{UNSPACED}]|@")[0]:
        return _Clause(text, _as_written(corpus, folded[0]), excluded, quoted, stop_word=False)
    # Where each token starts a run of the words, within one post.
    posts, starts = corpus.words.rows, np.flatnonzero(_tokens_like(corpus, words[0]))
    stop_word = len(words) == 1 and len(starts) > 0 and all(corpus.stems.ids[starts] == STOP)
    for step, word in enumerate(words[1:], 1):
        starts = starts[starts + step < len(posts)]
        following = starts + step
        starts = starts[_tokens_like(corpus, word)[following] & (posts[following] == posts[starts])]
    rows = np.bincount(posts[starts], minlength=len(corpus)) > 0
    return _Clause(text, rows, excluded, quoted, stop_word)


def _as_written(corpus: Corpus, wanted: str) -> Mask:
    """For mentions, links, emoji and scripts without spaces. A mention also finds its author."""
    end = r"(?:\W|$)" if wanted.startswith("@") else ""
    found = fold(corpus.texts).str.contains(pl.escape_regex(wanted) + end)
    authors = corpus.posts["author"].str.to_lowercase().str.strip_prefix("@")
    return (found | authors.eq_missing(wanted.removeprefix("@"))).to_numpy()


def _tokens_like(corpus: Corpus, word: str) -> Mask:
    """Whatever their case, accents and endings."""
    asked = pl.Series([word])
    spelled = corpus.derived(_plain_words) == _plain(asked)[0]
    tokens = spelled.to_numpy()[corpus.words.ids]
    stems = pl.concat(terms_of(asked, language) for language in corpus.languages.unique())
    # One more place, which stays false, for the id of stop words.
    terms = np.r_[corpus.derived(_plain_terms).is_in(_plain(stems).implode()).to_numpy(), False]
    terms[corpus.stems.ids[tokens]] = True
    terms[STOP] = False
    return tokens | terms[corpus.stems.ids]


def _plain_words(corpus: Corpus) -> pl.Series:
    return _plain(corpus.words.vocabulary)


def _plain_terms(corpus: Corpus) -> pl.Series:
    return _plain(corpus.stems.vocabulary)


def _plain(words: pl.Series) -> pl.Series:
    """Without the marks that people leave out in typing. Turkish has I for the capital of ı."""
    bare = words.str.normalize("NFD").str.replace_all(
        r"([\p{Latin}\p{Greek}\p{Arabic}])\p{Mn}+", "$1"
    )
    return bare.str.replace_many({"ı": "i", "ß": "ss", "ς": "σ"})
