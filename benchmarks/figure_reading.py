"""The two networks that read figures: python -m benchmarks.figure_reading

It scores the reading of posts, by networks fitted without their event. `benchmarks.figures fit`
writes them.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from unittest.mock import patch

import numpy as np
import polars as pl

from benchmarks.events import Event, events, folds, invented_events, posts_in
from benchmarks.figure_labels import LABELS
from benchmarks.harness import print_table
from microsumm.figures import condense, credence, find_claims, judged, links
from microsumm.figures.claims import wordings
from microsumm.figures.order import in_order
from microsumm.figures.scope import attributed
from microsumm.figures.subject import subject_of
from microsumm.figures.tokens import normalized, tokenize
from microsumm.network import Network, is_number

CREDIT = "Learned from posts of CrisisLex (Olteanu et al.), IDRISI and Dutta et al."
FOLDS = 4
# A word of fewer events is some event's own. Each file of written posts counts as an event.
_EVENTS_PER_VALUE, _USES_PER_VALUE = 2, 4
# The context of a claim is learned from the start of each event, and from samples of it.
_ENDS_AND_SHARES = ((1, 1), (0.3, 1), (0.6, 0.3), (1, 0.1), (0.4, 0.1))
_MOST_CLAIMS = 200  # Of each of those.
_SCHEMA = {"post": pl.Int64, "value": pl.Float64, "label": pl.String, "stance": pl.String}
_FIGURE = ["value", "label"]
_STATED = pl.col("truth").eq_missing("stated")


@cache
def _labels(event: Event) -> pl.DataFrame:
    """A post that was read and gives no figure has one row, without a `value`."""
    labels = pl.read_csv(LABELS / "numbers" / f"{event.name}.csv", schema_overrides=_SCHEMA)
    labels = labels.join(posts_in(event.path).select("text", post="index"), on="post")
    return labels.with_columns(wording=wordings(labels["text"]))


def _with_truth(figures: pl.DataFrame, labels: pl.DataFrame, post: str) -> pl.DataFrame:
    truth = labels.select(post, *_FIGURE, truth="stance").unique([post, *_FIGURE], keep="first")
    return figures.join(truth, [post, *_FIGURE], "left", maintain_order="left")


def _link_examples(name: str, labels: pl.DataFrame) -> pl.DataFrame:
    texts = labels["text"].unique(maintain_order=True)
    tokens = tokenize(normalized(texts))
    figures = links.possible_figures(tokens)
    figures = _with_truth(figures.with_columns(text=texts.gather(figures["row"])), labels, "text")
    table = links.features_of(figures, tokens).with_columns(figures["truth"], event=pl.lit(name))
    # Only numbers that are written out were labelled.
    return table.filter(tokens.have("number", "year")[figures["position"].to_numpy()])


@cache
def _event_links(event: Event) -> pl.DataFrame:
    # That a count is another event's seldom shows in its post.
    examples = _link_examples(event.family, _labels(event))
    return examples.filter(pl.col("truth").ne_missing("foreign"))


@cache
def _written_links() -> list[pl.DataFrame]:
    files = sorted((LABELS / "numbers" / "written").glob("*.csv"))
    return [_link_examples(p.stem, pl.read_csv(p, schema_overrides=_SCHEMA)) for p in files]


def _fit(examples: Sequence[pl.DataFrame], penalty: float, epochs: int) -> Network:
    table = pl.concat(examples, how="vertical_relaxed")

    def common(name: str) -> pl.Series:
        uses = table.group_by(pl.col(name).cast(pl.String)).agg(pl.len(), pl.n_unique("event"))
        uses = uses.filter(pl.col("event") >= _EVENTS_PER_VALUE, pl.col("len") >= _USES_PER_VALUE)
        return uses[name].drop_nulls().sort()

    features = table.drop("truth", "event")
    return Network.fit(
        features,
        table.select(_STATED).to_series(),
        {column.name: common(column.name) for column in features if not is_number(column)},
        seeds=3,
        hidden_layer_sizes=(16,),
        alpha=penalty,
        batch_size=256,
        learning_rate_init=0.003,
        max_iter=epochs,
    )


@cache
def link_network(training: tuple[Event, ...]) -> Network:
    return _fit([*map(_event_links, training), *_written_links()], penalty=0.03, epochs=6)


def _labelled(claims: pl.DataFrame, event: Event) -> pl.Series:
    """Whether each was read, and has a number that is written out."""
    read = claims["wording"].is_in(_labels(event)["wording"].implode())
    return read & (claims["linked"] | (claims["value"] > 1))


@cache
def _credence_examples(event: Event, others: tuple[Event, ...]) -> list[pl.DataFrame]:
    """As the event is read by a network of links that is fitted to `others`."""
    posts, rng, examples = posts_in(event.path).sort("time", "index"), np.random.default_rng(0), []
    with patch.object(links, "shipped_network", lambda: link_network(others)):
        claims, subject = find_claims(posts), subject_of(posts["text"])
    for end, share in _ENDS_AND_SHARES:
        drawn = posts["index"].gather(np.flatnonzero(rng.random(int(len(posts) * end)) < share))
        sample = claims.filter(pl.col("index").is_in(drawn.implode()))
        if len(sample):
            own = in_order(attributed(condense(sample), subject))
            own = _with_truth(own, _labels(event), "wording")
            table = credence.features_of(own, subject).with_columns(own["truth"])
            table = table.filter(_labelled(own, event), as_read="stated")
            table = table.with_columns(event=pl.lit(event.family))
            examples.append(table.sample(min(len(table), _MOST_CLAIMS), seed=0))
    return examples


@cache
def credence_network(training: tuple[Event, ...], among: tuple[Event, ...]) -> Network:
    """Each event is read by the links of the other folds of `among`."""
    others = folds(among, FOLDS)
    examples = [table for event in training for table in _credence_examples(event, others(event))]
    return _fit(examples, penalty=0.1, epochs=12)


@contextmanager
def read_by(training: tuple[Event, ...], among: tuple[Event, ...]) -> Iterator[None]:
    """Use networks that are fitted to some of the events."""
    linking, weighing = link_network(training), credence_network(training, among)
    with (
        patch.object(links, "shipped_network", lambda: linking),
        patch.object(credence, "shipped_network", lambda: weighing),
    ):
        yield


def write(training: tuple[Event, ...]) -> None:
    networks = {links: link_network(training), credence: credence_network(training, training)}
    for module, network in networks.items():
        metadata = {"credit": CREDIT}
        network.weights.write_parquet(module.MODEL_FILE, compression_level=19, metadata=metadata)


def main() -> None:
    groups = {"public": events(set_aside=None), "invented": invented_events()}
    every = tuple(event for found in groups.values() for event in found)

    def stated(event: Event) -> pl.DataFrame:
        posts = posts_in(event.path)
        with read_by(folds(every, FOLDS)(event), every):
            claims = judged(find_claims(posts), posts["text"])
        claims = claims.filter(_labelled(claims, event), stance="stated")
        return _with_truth(claims, _labels(event), "wording").select("linked", right=_STATED)

    def rows(name: str, found: Sequence[Event]) -> Iterator[list[str]]:
        claims = pl.concat(map(stated, found))
        wanted = sum(len(_labels(e).filter(pl.col("value") > 1, stance="stated")) for e in found)
        for reader, own in {"grammar": claims.filter(linked=False), "and links": claims}.items():
            right = own["right"].sum()
            yield [name, reader, f"{wanted:,}", f"{right / wanted:.1%}", f"{right / len(own):.1%}"]

    header = ["events", "read by", "stated counts", "recall", "precision"]
    print_table(header, (row for group in groups.items() for row in rows(*group)))


if __name__ == "__main__":
    main()
