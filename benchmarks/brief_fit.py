"""Fit the brief's models: python -m benchmarks.brief_fit [disasters] [topics]

It needs the `ensembles` extra. The labels are model-labelled: see labels/README.md.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
import polars as pl
from numpy.random import Generator
from scipy.sparse import csr_array, hstack
from sklearn.linear_model import LogisticRegression

import microsumm
from benchmarks.digest_quality import unseen_digest
from benchmarks.events import Event, events, folds, invented_events
from benchmarks.feeds import Feed, excerpts, feeds, plain_reports
from benchmarks.figure_labels import LABELS
from benchmarks.harness import run_named
from benchmarks.key_facts import key_facts
from benchmarks.regression import coefficients, common_names, linear, stacked, used_names
from benchmarks.statement_labels import EARLY_SHARE, ESSENTIAL, WORTH, labels_of, readings_of
from microsumm.brief_report import BRIEF_SECTIONS
from microsumm.briefing.aspects import ASPECTS
from microsumm.briefing.candidates import Candidates
from microsumm.briefing.features import features_of, wording_features
from microsumm.briefing.gather import candidates_of
from microsumm.briefing.judgement import IN_CONTEXT, Judgement
from microsumm.briefing.model import TOPIC_STAGES, Features, Linear, Model, bundled, save
from microsumm.briefing.private import private_posts
from microsumm.briefing.stories import TRAITS
from microsumm.corpus import Corpus
from microsumm.digest.method import Digest
from microsumm.pipeline.request import Request

Labelled = Event | Feed
_View = tuple[Labelled, bool, Judgement]
CREDIT = """CrisisLex (Olteanu et al., ICWSM 2014 and CSCW 2015; MIT)
IDRISI (Suwaileh, Elsayed and Imran, 2023; CC BY 4.0)
Dutta et al., IEEE Intelligent Systems 33(3), 2018"""
# A feature of fewer events is some event's own name. Written statements have few such.
_LEAST_EVENTS, _LEAST_WRITTEN = 3, 2
# Inverse regularization, by cross-validation between events.
_C = {"aspect": 1.0, "worth": 0.3, "key fact": 0.05, "passing": 0.15, "opening": 0.3}
_C |= {"story": 1, "context": 0.2, "section": 0.5}
# Words tell an aspect, and the other features hardly do. These are their scales, by prefix.
_ASPECT_SCALES = {"term ": 2.5, "first ": 1.5, "word ": 1.0, "on ": 1.0}
# Some events were graded more strictly, so each has an intercept of its own, on this scale.
_EVENT_SCALE = 3.0
# Every event weighs the same, in its statements with a key fact and in the others.
_WEIGHT_WITH, _WEIGHT_WITHOUT = 300, 700
# A fact or a story that few statements give counts nearly as much as one that many give.
_RARITY_POWER = 0.65
_PAIRS_AN_EVENT, _PAIRS_A_STATEMENT = 6_000, 25
# Lines that were read in a brief are fewer than statements that were graded, and more to the point.
_READING_WEIGHT, _FEED_WEIGHT = 4.0, 2.0
# Later stages learn from what the first ones make of events that they were not fitted to.
_INNER_FOLDS = 3


@cache
def candidates(event: Labelled, *, early: bool = False) -> Candidates:
    """Of all its posts, or of those up to its early cut-off, while it is still going on."""
    prepared = microsumm.prepare(event.posts if isinstance(event, Feed) else event.path)
    view = prepared.view(Request())
    if early:
        view = prepared.view(Request(until=view.posts["time"].quantile(EARLY_SHARE)))
    view = view.side(~private_posts(view.corpus, view.findings.geography.places)[0])
    none = np.zeros(len(view.corpus), dtype=bool)
    digest = Digest(topic=event.topic) if isinstance(event, Feed) else unseen_digest(event)
    return candidates_of(view.findings, digest, none, none, ~none)


def training_feeds() -> list[Feed]:
    return [feed for feed in feeds() if len(candidates(feed).statements)]


@dataclass(frozen=True)
class _Examples:
    """Of one event. The labels have a row for each row of the features."""

    family: str
    features: Features
    labels: pl.DataFrame
    own_intercept: bool = True


@cache
def _examples(event: Labelled) -> _Examples:
    statements = candidates(event).statements
    if isinstance(event, Feed):
        labels = event.labels_of(statements)
        key_fact = _GRADE >= ESSENTIAL if event.topic == "general" else None
        labels = labels.with_columns(key_fact=key_fact, weight=1.0)
        return _Examples(event.family, features_of(candidates(event)), labels, own_intercept=False)
    texts = statements.texts.to_list()
    facts = np.array([[fact.is_in(text) for fact in key_facts(event.name)] for text in texts])
    has = facts.any(axis=1)
    rarity = (facts / facts.sum(axis=0).clip(min=1) ** _RARITY_POWER).max(axis=1)
    weights = np.where(has, _WEIGHT_WITH * rarity / rarity.sum(), _WEIGHT_WITHOUT / (~has).sum())
    labels = labels_of(event.name, statements.posts["index"].to_list(), texts)
    labels = labels.with_columns(key_fact=has, weight=weights)
    return _Examples(event.family, features_of(candidates(event)), labels)


@cache
def _written() -> list[_Examples]:
    """Invented statements, which have no posts. They teach the aspects of other kinds of event."""
    found = []
    for path in sorted((LABELS / "written").glob("*.csv")):
        table = pl.read_csv(path)
        statements = Corpus.from_texts(table["text"].to_list(), keep_copies=True)
        found.append(_Examples(path.stem, wording_features(statements), table))
    return found


def _regression(
    examples: Sequence[_Examples],
    names: pl.Series,
    target: pl.Expr,
    c: float,
    scales: np.ndarray | float = 1.0,
    weight: str | None = None,
    per_event: float = 0.0,
) -> np.ndarray:
    """The bias and then the weight of each name, in a column for each class or for the true one.
    Statements whose `target` is null are left out."""
    parts, targets, weights, scaled = [], [], [], []
    for own in examples:
        labels = own.labels.with_row_index("row").with_columns(target=target).drop_nulls("target")
        if len(labels):
            matrix, own_names = own.features
            parts.append(Features(matrix[labels["row"].to_numpy()], own_names))
            targets.append(labels["target"])
            scaled.append(own.own_intercept)
            weights.append(labels[weight] if weight else np.ones(len(labels)))
    owners = np.repeat(np.arange(len(targets)), list(map(len, targets)))
    intercepts = csr_array((per_event * np.array(scaled)[owners], (np.arange(len(owners)), owners)))
    fitted = LogisticRegression(C=c, max_iter=300, tol=3e-4).fit(
        hstack([stacked(parts, names).multiply(scales), intercepts], format="csr"),
        pl.concat(targets).to_numpy(),
        np.concatenate(weights),
    )
    own, of_events = np.split(fitted.coef_.T, [len(names)])
    bias = fitted.intercept_ + per_event * of_events[scaled].sum(axis=0) / max(sum(scaled), 1)
    return np.vstack([bias, own * np.reshape(scales, (-1, 1))])


_GRADE = pl.col("grade")
_FOLLOWED = pl.col("story").is_not_null()
_OUTDATED = pl.when(_GRADE > 0).then("outdated")


def _shared_names(examples: Sequence[_Examples]) -> pl.Series:
    families: dict[str, list[str]] = defaultdict(list)
    for own in examples:
        families[own.family] += used_names(own.features).to_list()
    return common_names(families.values(), _LEAST_EVENTS)


@cache
def _aspects(training: tuple[Labelled, ...]) -> Linear:
    examples = list(map(_examples, training))
    names = _shared_names(examples)
    written = (used_names(own.features, _LEAST_WRITTEN) for own in _written())
    words = pl.concat([names, *written]).unique().sort()
    words = words.filter(words.str.contains(f"^(?:{'|'.join(_ASPECT_SCALES)})"))
    scales = np.array([_ASPECT_SCALES[name.split()[0] + " "] for name in words])
    aspect = pl.col("aspect").cast(pl.Enum(ASPECTS)).to_physical()
    return linear(words, _regression([*examples, *_written()], words, aspect, _C["aspect"], scales))


@cache
def _alone(training: tuple[Labelled, ...]) -> Linear:
    examples = list(map(_examples, training))
    names = _shared_names(examples)
    alone = partial(_regression, examples, names, per_event=_EVENT_SCALE)
    return linear(
        names,
        alone(_GRADE >= WORTH, _C["worth"]),
        alone(pl.col("key_fact"), _C["key fact"], weight="weight"),
        alone(_OUTDATED, _C["passing"]),
        sum(alone(pl.col("opening") >= grade, _C["opening"]) for grade in (1, 2)) / 2,
    )


def _pairs(judgement: Judgement, labels: pl.DataFrame, rng: Generator) -> pl.DataFrame:
    """Some pairs of labelled statements: their features, and whether they tell the `same` story."""
    rows, story = labels["row"].to_numpy(), labels["story"].to_numpy()
    measures, traits = judgement.pairing(rows)
    count = min(_PAIRS_AN_EVENT, _PAIRS_A_STATEMENT * len(rows))
    one, other = rng.choice(len(rows), (2, count), p=_chances(labels))
    one, other = one[one != other], other[one != other]
    columns = {name: measure[one, other] for name, measure in measures.items()}
    columns |= dict(zip(TRAITS, (traits[one] * traits[other]).T, strict=True))
    return pl.DataFrame(columns).cast(pl.Float32).with_columns(same=story[one] == story[other])


def _chances(labels: pl.DataFrame) -> np.ndarray:
    """The statements that matter are those that a brief might show."""
    chances = _GRADE.clip(upper_bound=WORTH) / pl.len().over("story") ** _RARITY_POWER
    return labels.select(chances / chances.sum()).to_series().to_numpy()


def _stories(judged: dict[Labelled, Judgement]) -> Linear:
    rng, pairs = np.random.default_rng(0), []
    for event, judgement in judged.items():
        labels = _examples(event).labels.with_row_index("row").filter(_GRADE > 0, _FOLLOWED)
        if len(labels) > 1:
            pairs.append(_pairs(judgement, labels, rng))
    table = pl.concat(pairs)
    fitted = LogisticRegression(C=_C["story"], solver="newton-cholesky")
    fitted.fit(table.drop("same").to_numpy(), table["same"].to_numpy())
    return linear(table.drop("same").columns, coefficients(fitted))


def _views(judged: dict[Labelled, Judgement]) -> Iterator[_View]:
    """Each event at its end, and `early` if it has times."""
    for event, late in judged.items():
        yield event, False, late
        if late.candidates.dated and isinstance(event, Event):
            yield event, True, replace(late, candidates=candidates(event, early=True))


def _compared(judgement: Judgement) -> tuple[list[int], list[str]]:
    posts = judgement.candidates.statements.posts[judgement.rows]
    return posts["index"].to_list(), posts["text"].to_list()


_KEPT, _STALE = pl.col("verdict").is_in(["essential", "keep"]), pl.col("verdict") == "stale"
_AS_GRADED = {"outdated": _OUTDATED, "essential": _GRADE >= ESSENTIAL, "useful": _GRADE >= WORTH}
_AS_READ = {
    "outdated": pl.when(_KEPT | _STALE).then(_STALE),
    "essential": pl.col("verdict") == "essential",
    "useful": _KEPT | _STALE,
}


def _in_context(views: Sequence[_View]) -> Linear:
    """From the statements that were graded alone, and from those that were read as lines."""
    examples = []
    for event, early, judgement in views:
        if isinstance(event, Feed):
            found = [
                _examples(event).labels[judgement.rows].select(**_AS_GRADED, weight=_FEED_WEIGHT)
            ]
        else:
            labels = labels_of(event.name, *_compared(judgement))
            labels = labels.with_columns(outdated="outdated_early" if early else "outdated")
            readings = readings_of(event.name, *_compared(judgement), early=early)
            found = [
                labels.select(**_AS_GRADED, weight=1.0),
                readings.select(**_AS_READ, weight=_READING_WEIGHT),
            ]
        examples += [_Examples(event.family, judgement.context, targets) for targets in found]
    names = examples[0].features.names
    regression = partial(_regression, examples, names, c=_C["context"], weight="weight")
    return linear(names, *(regression(pl.col(target)) for target in IN_CONTEXT))


def _sections(views: Sequence[_View]) -> Linear:
    examples = []
    for event, early, judgement in views:
        if isinstance(event, Feed):
            labels = _examples(event).labels[judgement.rows]
            labels = labels.with_columns(verdict=pl.when("outdated").then(pl.lit("stale")))
        else:
            labels = readings_of(event.name, *_compared(judgement), early=early)
        examples.append(_Examples(event.family, judgement.placing, labels))
    heading = pl.when(~_STALE.fill_null(False)).then("section")
    heading, names = heading.cast(pl.Enum(BRIEF_SECTIONS)).to_physical(), examples[0].features.names
    return linear(names, _regression(examples, names, heading, _C["section"]))


def _stages(
    training: tuple[Labelled, ...], aspects: Callable[[tuple[Labelled, ...]], Linear]
) -> tuple[Model, list[_View]]:
    """The model but for its sections, and what it makes of events that it was not fitted to."""
    others, unfitted = folds(training, _INNER_FOLDS), linear([], np.zeros((1, 1)))

    def model(events: tuple[Labelled, ...], stories: Linear) -> Model:
        return Model(aspects(events), _alone(events), stories, unfitted, unfitted)

    def judged(stories: Linear) -> dict[Labelled, Judgement]:
        return {own: Judgement(candidates(own), model(others(own), stories)) for own in training}

    stories = _stories(judged(unfitted))
    views = list(_views(judged(stories)))
    return model(training, stories)._replace(in_context=_in_context(views)), views


@cache
def fit(training: tuple[Labelled, ...]) -> Model:
    model, views = _stages(training, _aspects)
    return model._replace(sections=_sections(views))


def fit_to_topics(whole: tuple[Feed, ...]) -> Model:
    """It reads the aspects of the bundled model, so that one is fitted first."""
    found = *whole, *excerpts(whole), *plain_reports(whole)
    training = tuple(feed for feed in found if len(candidates(feed).statements))
    return _stages(training, lambda _: bundled("model", "aspects"))[0]


def disasters() -> None:
    labelled = (*events(set_aside=None), *invented_events(), *training_feeds())
    save("model", fit(labelled)._asdict(), CREDIT)
    bundled.cache_clear()


def topics() -> None:
    model = fit_to_topics(tuple(feeds("topics")))
    save("topics", {stage: getattr(model, stage) for stage in TOPIC_STAGES}, "Invented feeds")


if __name__ == "__main__":
    run_named(disasters, topics, default="disasters")
