"""Sets of posts whose topics are known: Opinosis, and mixtures of the crisis events."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from benchmarks.events import events
from benchmarks.harness import DATA
from microsumm.corpus import Corpus
from microsumm.read.options import ReadOptions
from microsumm.read.sources import read_posts
from microsumm.text.clean import HASHTAG, LINK, MENTION, REPOST_PREFIX

# The first three of the ten products by the SHA-256 of their names.
PRODUCTS_SET_ASIDE = ("netbook", "toyota", "ipod")
PRODUCTS = ("honda", "kindle", "bestwestern", "swissotel", "holiday_inn", "garmin", "windows7")
NO_TOPIC = ""
_TITLE_WORDS = 9

Topics = dict[str, list[str]]


@dataclass(frozen=True)
class KnownTopics:
    name: str
    texts: list[str]
    topics: list[str]
    """Of each text; `NO_TOPIC` for chatter."""

    @property
    def count(self) -> int:
        return len(set(self.topics) - {NO_TOPIC})


def _distinct(texts: pl.Series) -> list[str]:
    """Copies would be grouped by any method, and so flatter all."""
    return Corpus.from_texts(texts.to_list()).texts.to_list()


def _reviews(products: Sequence[str]) -> Topics:
    paths = sorted((DATA / "opinosis" / "topics").iterdir())
    return {
        path.name: [line.strip() for line in path.read_text("cp1252").split("\n") if line.strip()]
        for path in paths
        if any(product in path.name for product in products)
    }


def _crises(set_aside: bool) -> tuple[Topics, list[str]]:
    """Each event's posts, and everyday posts that are about none."""
    topics, everyday = {}, []
    for event in events(set_aside=set_aside):
        if event.collection == "T6":
            table = pl.read_csv(event.path, infer_schema=False, new_columns=["id", "text", "label"])
            everyday += _distinct(table.filter(label="off-topic")["text"])
        elif event.collection == "T26":
            table = pl.read_csv(event.path, infer_schema=False)
            related = table.filter(pl.nth(4).str.starts_with("Related"))
            topics[event.name] = _distinct(related.to_series(1))
        else:
            topics[event.name] = _distinct(read_posts(event.path, ReadOptions()).frame["text"])
    return topics, everyday


def _as_titles(topics: Topics) -> Topics:
    """A few words and no hashtags, like a headline or a question."""
    not_words = f"{REPOST_PREFIX}|{LINK}|{MENTION}|{HASHTAG}"
    titles = {}
    for name, texts in topics.items():
        words = pl.Series(texts).str.replace_all(not_words, " ").str.extract_all(r"\S+")
        long_enough = words.filter(words.list.len() >= _TITLE_WORDS)
        titles[name] = _distinct(long_enough.list.head(_TITLE_WORDS).list.join(" "))
    return titles


def mixture(
    name: str, topics: Topics, largest: int, skew: float = 0, seed: int = 0, count: int = 0
) -> KnownTopics:
    """Of `count` topics (or all) in random order, the r-th gives `largest / r ** skew` posts."""
    rng = np.random.default_rng(seed)
    drawn = [
        (topics[topic][row], str(topic))
        for rank, topic in enumerate(rng.permutation(list(topics))[: count or None], 1)
        for row in rng.permutation(len(topics[topic]))[: max(1, round(largest / rank**skew))]
    ]
    texts, labels = zip(*(drawn[row] for row in rng.permutation(len(drawn))), strict=True)
    return KnownTopics(name, list(texts), list(labels))


def known_topics(*, set_aside: bool = False) -> Iterator[KnownTopics]:
    products = PRODUCTS_SET_ASIDE if set_aside else PRODUCTS
    reviews, (crises, everyday) = _reviews(products), _crises(set_aside)
    # Of topics such as two hotels' rooms, which no sentence could tell apart, one is kept.
    aspects = {name[:4]: texts for name, texts in reviews.items()}
    for product in products:
        if len(of_product := _reviews([product])) > 2:
            yield mixture(f"reviews of {product}", of_product, 1_000)
    yield mixture("all reviews", reviews, 1_000)
    yield mixture("8 crises, few posts", crises, 40, count=8, seed=1)
    yield mixture("8 crises", crises, 600, count=8, seed=2)
    yield mixture("all crises", crises, 1_000, seed=3)
    yield mixture("all crises, unequal", crises, 700, skew=1.2, seed=4)
    yield mixture("crises and reviews, unequal", crises | aspects, 500, skew=1, seed=5)
    yield mixture("crises as titles", _as_titles(crises), 500, seed=6)
    some = mixture("", crises, 400, skew=0.7, count=10, seed=7)
    chatter = mixture("", {NO_TOPIC: everyday}, len(some.texts) // 2)
    yield KnownTopics(
        "10 crises and chatter", some.texts + chatter.texts, some.topics + chatter.topics
    )
