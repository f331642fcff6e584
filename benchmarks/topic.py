"""Whether a few posts are on a disaster: python -m benchmarks.topic [fit] [score]

fit     fit the weights of `microsumm.digest.topic`, and write them
score   the feeds and the other topics that are set aside
"""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression

from benchmarks.events import events, invented_events, posts_in
from benchmarks.feeds import feeds
from benchmarks.figure_labels import LABELS
from benchmarks.harness import DATA, print_table, run_named
from benchmarks.regression import common_names, stacked, used_names
from benchmarks.statement_labels import WORTH
from benchmarks.storylines import tables
from microsumm.bench import dataset
from microsumm.briefing.model import Features
from microsumm.corpus import Corpus
from microsumm.digest.topic import BIAS, WEIGHTS_FILE, features_of, has_cues, is_disaster

# So many of a public set's posts, and of a storyline's, weigh about as much as a feed.
_SAMPLE = 25
_EVERYDAY_POSTS = 3_000
# A word of fewer sets is some set's own name.
_LEAST_SETS, _C = 6, 1
# The invented topics are few, and the only ones that are worded as notices are.
_TIMES_OTHER_TOPICS = 3
_ONE_IN = 4  # Of the other topics, is set aside.


def other_topics(*, set_aside: bool) -> list[pl.Series]:
    topics = pl.read_csv(LABELS / "other-topics.csv").partition_by("topic")
    return [own["text"] for n, own in enumerate(topics) if (n % _ONE_IN == 0) == set_aside]


def _corpus(texts: pl.Series) -> Corpus:
    return Corpus.from_texts(texts.to_list())


def _sampled(texts: pl.Series) -> pl.Series:
    return texts.sample(min(_SAMPLE, len(texts)), seed=0)


def public_others() -> list[pl.Series]:
    """Reviews, politics and everyday posts."""
    found = [
        _sampled(event.posts.frame["text"])
        for name in ("fairsumm", "opinosis")
        for event in dataset.read_dataset(DATA / name)
    ]
    everyday = pl.concat(
        pl.read_csv(event.path, infer_schema=False, new_columns=["id", "text", "label"])
        for event in events()
        if event.collection == "T6"
    ).filter(label="off-topic")
    drawn = everyday.sample(_EVERYDAY_POSTS, seed=0)
    return found + [part["text"] for part in drawn.iter_slices(_SAMPLE)]


def other_disasters() -> list[pl.Series]:
    found = [event for event in (*events(), *invented_events()) if event.collection != "T6"]
    texts = [posts_in(event.path)["text"] for event in found]
    return list(map(_sampled, [*texts, *(table["text"] for table in tables(set_aside=False))]))


def fitted(disasters: Sequence[pl.Series], others: Sequence[pl.Series]) -> pl.DataFrame:
    parts = [Features(*features_of(_corpus(texts))) for texts in (*disasters, *others)]
    names = common_names(map(used_names, parts), _LEAST_SETS)
    truth = np.repeat(np.arange(len(parts)) < len(disasters), [p.matrix.shape[0] for p in parts])
    regression = LogisticRegression(C=_C, class_weight="balanced", max_iter=300)
    regression.fit(stacked(parts, names), truth)
    weights = regression.coef_[0] + regression.intercept_ * (names == BIAS).to_numpy()
    return pl.DataFrame({"name": names, "weight": weights.round(2).astype(np.float32)})


def _reports(folder: str) -> Iterator[pl.Series]:
    """Chatter is alike on any topic."""
    return filter(
        len, (own.labels.filter(pl.col("grade") >= WORTH)["text"] for own in feeds(folder))
    )


def fit() -> None:
    disasters = [*_reports("feeds"), *other_disasters()]
    invented = [*_reports("topics"), *other_topics(set_aside=False) * _TIMES_OTHER_TOPICS]
    others = [*invented, *public_others()]
    fitted(disasters, others).write_parquet(WEIGHTS_FILE)


def score() -> None:
    groups = {
        "disasters": [feed.labels["text"] for feed in feeds(set_aside=True)],
        "other topics": other_topics(set_aside=True),
        "running stories": [feed.labels["text"] for feed in feeds("topics", set_aside=True)],
    }
    rows = (
        [name, *(str(sum(map(test, map(_corpus, sets)))) for test in (bool, has_cues, is_disaster))]
        for name, sets in groups.items()
    )
    print_table(["sets", "all", "with enough cue words", "taken for a disaster"], rows)


if __name__ == "__main__":
    run_named(fit, score, default="score")
