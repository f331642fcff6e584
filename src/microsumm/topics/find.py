"""Find the themes of a corpus in a sample of it, and give each of its posts to one or to none."""

from dataclasses import dataclass

import numpy as np
from propcache import cached_property

from microsumm.corpus import Corpus
from microsumm.embed.sentences import EncoderLike, sentence_vectors
from microsumm.progress import report, track
from microsumm.topics.cluster import Goal, cluster, renumber, without
from microsumm.topics.labels import label_themes
from microsumm.topics.model import NO_GROUP, Features, Mixture, keyword_weights
from microsumm.topics.terms import collection_tags, subject_terms
from microsumm.types import Floats, Ints

CHATTER = NO_GROUP
MOST_THEMES = 500
"""The seeds of `cluster` have room for about twice as many."""
READABLE_THEMES = (12, 20)
"""The most that are shown unasked, for up to 600 posts and for 1,600 or more."""
SAMPLE_POSTS = 20_000
"""A theme with one post in a thousand has twenty in the sample."""
VIRAL_SHARE = 0.02
"""A post with this share of all copies is a theme of itself, if no other post is like it."""
MIN_POSTS = 3
MIN_SHARE = 0.005
"""Unless a number of themes is asked for, a smaller one is not worth its lines."""
# Someone who asks for n themes expects the posts to have them, so a little evidence will do.
# Otherwise a post has to have a keyword of its theme, so that the label is true of it.
_ASKED_FIT, _OPEN_FIT, _OPEN_COSINE = 1, 3, 0.1
_CHUNK_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class Grouping:
    """Themes are numbered from 0, the largest first."""

    corpus: Corpus
    themes: Ints
    """The theme of each row of the corpus, or `CHATTER`."""
    typicality: Floats
    """The cosine of each row to the centre of its theme."""

    @cached_property
    def sizes(self) -> Ints:
        """Copies included."""
        return _sizes(self.themes, self.corpus.weights).round().astype(np.int64)

    @cached_property
    def labels(self) -> list[str]:
        return label_themes(self.corpus, self.themes)

    def rows(self, theme: int) -> Ints:
        return np.flatnonzero(self.themes == theme)


def find_themes(
    corpus: Corpus, n: int | None = None, encoder: EncoderLike | None = None, seed: int = 0
) -> Grouping:
    """`n` themes if the posts allow, or else as many as are distinct and a person can read."""
    rng = np.random.default_rng(seed)
    goal = _goal(n, len(corpus))
    drawn, repeats = _sample(corpus, rng)
    rows = np.repeat(drawn, repeats)
    meaning = None if encoder is None else _meaning(corpus, drawn, encoder).repeat(repeats, axis=0)
    report("Finding themes")
    terms = subject_terms(corpus, rows)
    # A term of one post links it to no other.
    shared = np.setdiff1d(np.flatnonzero(terms.sum(axis=0) > 1), collection_tags(corpus, drawn))
    terms = terms[:, shared]
    groups = cluster(terms, meaning, goal, rng)
    if not n:
        groups = _without_small(groups, corpus.weights[rows] / repeats.repeat(repeats))
    report("Finding themes", 1, 1)
    themes, typicality = np.full(len(corpus), CHATTER), np.zeros(len(corpus))
    if (groups == NO_GROUP).all():
        return Grouping(corpus, themes, typicality)
    weights = keyword_weights(terms, groups)
    sample = Features.of(terms, weights, meaning)
    mixture = Mixture(sample, groups)
    themes[rows], typicality[rows] = groups, mixture.place(sample, groups).cosines
    rest = np.setdiff1d(np.arange(len(corpus)), drawn, assume_unique=True)
    step = _CHUNK_CELLS // (groups.max() + 1)
    for start in track(range(0, len(rest), step), "Giving posts their themes"):
        chunk = rest[start : start + step]
        posts = Features.of(subject_terms(corpus, chunk)[:, shared], weights)
        placed = mixture.place(posts, np.full(len(chunk), NO_GROUP))
        themes[chunk], typicality[chunk] = goal.accepted(placed), placed.cosines
    return Grouping(corpus, _largest_first(corpus, renumber(themes)), typicality)


def _goal(n: int | None, posts: int) -> Goal:
    if n:
        return Goal(n, n, _ASKED_FIT, 0)
    return Goal(0, int(np.clip(np.sqrt(posts) / 2, *READABLE_THEMES)), _OPEN_FIT, _OPEN_COSINE)


def _sample(corpus: Corpus, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Rows, the much copied more likely, and how many times each is to count."""
    priority = rng.exponential(size=len(corpus)) / corpus.weights
    rows = np.sort(np.argsort(priority)[:SAMPLE_POSTS])
    support = corpus.weights[rows]
    shares = support / corpus.weights.sum()
    repeats = np.minimum(support, np.maximum(shares * len(rows), MIN_POSTS)).astype(np.int64)
    return rows, np.where(shares >= VIRAL_SHARE, repeats, 1)


def _meaning(corpus: Corpus, rows: Ints, encoder: EncoderLike) -> Floats:
    """Less what all the posts share, which in some models is most of each vector."""
    vectors = sentence_vectors(corpus.texts.gather(rows), encoder)
    vectors -= vectors.mean(axis=0)
    # A link, a mention or an emoji alone is about nothing, though a model gives it a vector.
    vectors[corpus.words.lengths[rows] == 0] = 0
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)


def _without_small(groups: Ints, support: Floats) -> Ints:
    least = max(MIN_POSTS, MIN_SHARE * support.sum())
    return without(groups, np.flatnonzero(_sizes(groups, support).round() < least))


def _sizes(themes: Ints, support: Floats) -> Floats:
    return np.bincount(themes + 1, support, minlength=1)[1:].astype(float)


def _largest_first(corpus: Corpus, themes: Ints) -> Ints:
    ranks = np.argsort(np.argsort(-_sizes(themes, corpus.weights), kind="stable"))
    return np.where(themes == CHATTER, CHATTER, ranks[themes])
