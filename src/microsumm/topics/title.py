"""What to call some posts: "Calder Metro strike", or else "Posts on battery life"."""

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.text.sample import even_sample
from microsumm.topics.occasion import named_occasion

_SAMPLE, _CHARACTERS = 400, 400
# A word in this share of the posts, and in this many, is what they are about.
_TOPIC_SHARE, _TOPIC_POSTS = 0.25, 5


def topic_title(posts: Corpus) -> str | None:
    """By their occasion and its name, or by the one or two words that most of them have."""
    corpus = posts.take(np.arange(0, len(posts), len(posts) // (_SAMPLE + 1) + 1))
    sample = title_sample(corpus.texts)
    if occasion := named_occasion(sample):
        return occasion
    holders = corpus.terms.presence.sum(axis=0)
    least = max(_TOPIC_SHARE * len(corpus), _TOPIC_POSTS)
    written = sample.str.extract_all(r"\w+").explode()
    words = []
    for term in np.argsort(-holders, kind="stable")[:2]:
        forms = corpus.words.vocabulary.gather(corpus.words.ids[corpus.stems.ids == term]).unique()
        if holders[term] >= least:
            uses = written.filter(written.str.to_lowercase().is_in(forms.implode()))
            words += uses.mode().sort().tail(1).to_list()
    for phrase in dict.fromkeys((" ".join(words), " ".join(reversed(words)))):
        if words and sample.str.contains(phrase, literal=True).sum() >= least:
            return f"Posts on {phrase}"
    whole = sorted({whole_name(word, sample) for word in words}, key=lambda w: (w.islower(), w))
    whole = [w for w in whole if not any(w.lower() in o.lower() for o in whole if len(o) > len(w))]
    return f"Posts on {' and '.join(whole)}" if words else None


def whole_name(word: str, sample: pl.Series) -> str:
    """With the capitalized word that mostly follows or precedes it: "Costa Rica"."""
    written = (sample + " .").str.extract_all(r"\w+|[^\w\s#]").explode()
    for step in (1, -1) if word.istitle() else ():
        beside = written.shift(-step).filter(written == word).drop_nulls()
        other = beside.mode().sort().first()
        if isinstance(other, str) and other.istitle() and 2 * (beside == other).sum() > len(beside):
            return " ".join([word, other][::step])
    return word


def title_sample(texts: pl.Series) -> pl.Series:
    return even_sample(texts, _SAMPLE, _CHARACTERS)
