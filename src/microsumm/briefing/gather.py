"""Cut the posts that deserve it into the candidates for a brief."""

import numpy as np
import polars as pl

from microsumm.briefing.candidates import Candidates
from microsumm.briefing.masking import masked
from microsumm.briefing.retellings import originals
from microsumm.briefing.statements import statements_of
from microsumm.corpus import Corpus
from microsumm.corpus.corpus import FEW_POSTS
from microsumm.digest.evidence import Evidence
from microsumm.digest.method import Digest
from microsumm.findings import Findings
from microsumm.types import Ints, Mask

MOST_POSTS = 2_500
"""Cutting them takes about a third of a second."""
# Among few posts, no other tells what one that is passed over would.
_MIN_INFORMATIVE, _MIN_AMONG_FEW = 0.3, 0.1
_POSTS_PER_NEED = 20
# A place in a larger share of the posts is the event's own, and goes without saying.
_LOCAL_SHARE = 0.2


def candidates_of(
    findings: Findings, digest: Digest, pinned: Mask, private: Mask, asked: Mask
) -> Candidates:
    """The masks are of `findings.corpus`, whose only private posts are pinned ones."""
    corpus, digest = findings.corpus, digest.given(findings)
    if len(corpus) > digest.limit():
        rows = np.union1d(digest.shortlist(corpus, digest.limit()), np.flatnonzero(pinned | ~asked))
        corpus = corpus.take(rows, whole=corpus)
        pinned, private, asked = pinned[rows], private[rows], asked[rows]
    evidence, quoted = digest.evidence(corpus), _quotable(corpus.posts, private)
    rows = np.union1d(_worth_cutting(evidence), np.flatnonzero(pinned | ~asked))
    with_languages = quoted.with_columns(language=corpus.languages)
    statements = statements_of(
        corpus.lately(rows.tobytes(), lambda: Corpus(with_languages[rows])),
        _local_places(findings),
        reports_only=evidence.disaster,
        pinned=np.flatnonzero(pinned[rows]).tolist(),
    ).posts
    cut = statements.with_columns(post=rows[statements["post"].to_numpy()])
    keys, outside = (pl.Series(of).gather(cut["post"]) for of in (corpus.posts["key"], ~asked))
    own = originals(cut, keys, outside)
    posts = own["post"].to_numpy()
    retellings = np.setdiff1d(cut["post"], posts)
    return Candidates(Corpus(own), evidence, quoted, pinned[posts], asked[posts], retellings)


def _quotable(posts: pl.DataFrame, private: Mask) -> pl.DataFrame:
    rows, texts = np.flatnonzero(private), posts["text"].clone()
    if len(rows):
        texts.scatter(rows, [masked(text) for text in texts.gather(rows)])
    known = pl.when(pl.Series(~private)).then(pl.col("id", "author", "url")).name.keep()
    return posts.with_columns(known, texts)


def _worth_cutting(evidence: Evidence) -> Ints:
    """The likeliest to inform, and the best on each need, however they are worded."""
    if not evidence.disaster:
        return np.argsort(-evidence.scores, kind="stable")[:MOST_POSTS]
    scores = evidence.informative.copy()
    for need in evidence.needs:
        best = np.argsort(-need.scores, kind="stable")[:_POSTS_PER_NEED]
        scores[best[need.scores[best] > 0]] += 1
    best = np.argsort(-scores, kind="stable")[:MOST_POSTS]
    few = len(evidence.corpus) < FEW_POSTS
    return best[scores[best] >= (_MIN_AMONG_FEW if few else _MIN_INFORMATIVE)]


def _local_places(findings: Findings) -> dict[str, str]:
    geography = findings.geography
    sizes = np.bincount(geography.mentions["place"].to_numpy(), minlength=len(geography.places))
    most = max(_LOCAL_SHARE * len(geography.texts), 2)
    return {
        spelling.lower(): place.name
        for place, size, far in zip(geography.places, sizes, geography.far, strict=True)
        if size <= most and place.kind in ("town", "district") and not far
        for spelling in place.spellings
    }
