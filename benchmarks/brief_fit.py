"""Fit the brief's model to the development events: python -m benchmarks.brief_fit

It needs the `ensembles` extra. The labels are model-labelled: see labels/README.md.
"""

import tomllib
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec
import numpy as np
from scipy.sparse import csr_array, vstack
from sklearn.linear_model import LogisticRegression

import microsumm
from benchmarks.digest_quality import unseen_digest
from benchmarks.events import Event, events
from benchmarks.key_facts import key_facts
from microsumm.briefing.candidates import Candidates
from microsumm.briefing.features import features_of
from microsumm.briefing.gather import candidates_of
from microsumm.briefing.model import MODEL_FILE, Model
from microsumm.briefing.private import private_posts
from microsumm.pipeline.request import Request

LABELS = Path(__file__).parent / "labels" / "brief-worth.toml"
CREDIT = [
    "CrisisLex (Olteanu et al., ICWSM 2014 and CSCW 2015; MIT)",
    "IDRISI (Suwaileh, Elsayed and Imran, 2023; CC BY 4.0)",
    "Dutta et al., IEEE Intelligent Systems 33(3), 2018",
]
# A feature of fewer events is some event's own name.
_LEAST_EVENTS = 5
# Inverse regularization, by cross-validation between events.
_WORTH_C, _KEY_FACT_C = 0.4, 0.05
# Every event weighs the same, in its statements with a key fact and in the others.
_WEIGHT_WITH, _WEIGHT_WITHOUT = 300, 700
# A fact that few statements give counts nearly as much as one that many give.
_RARITY_POWER = 0.7


def key(text: str) -> int:
    """What a label knows its statement by, since it may not hold the text."""
    return zlib.crc32("".join(filter(str.isalnum, text.split(" http")[0].lower())).encode())


def family(event: Event) -> str:
    """The same for one event in two collections."""
    return event.name.removeprefix("T6_").lower()


@cache
def candidates(event: Event) -> Candidates:
    view = microsumm.prepare(event.path).view(Request())
    view = view.side(~private_posts(view.corpus, view.findings.geography.places)[0])
    none = np.zeros(len(view.corpus), dtype=bool)
    return candidates_of(view.findings, unseen_digest(event), none, none)


@dataclass(frozen=True)
class _Examples:
    features: csr_array
    names: list[str]
    worth: np.ndarray
    """1 or 0, or -1 without a label."""
    key_fact: np.ndarray
    weights: np.ndarray

    def columns(self, names: dict[str, int]) -> csr_array:
        own = [column for column, name in enumerate(self.names) if name in names]
        places = own, [names[self.names[column]] for column in own]
        return self.features @ csr_array((np.ones(len(own)), places), (len(self.names), len(names)))


@cache
def _examples(event: Event) -> _Examples:
    features, names = features_of(found := candidates(event))
    texts, labels = found.statements.texts, tomllib.loads(LABELS.read_text("utf-8"))[event.name]
    # Of statements that are alike, only the first takes the label.
    known = dict.fromkeys(labels["worth"], 1) | dict.fromkeys(labels["not_worth"], 0)
    worth = np.array([known.pop(key(text), -1) for text in texts])
    facts = np.array([[fact.is_in(text) for fact in key_facts(event.name)] for text in texts])
    has = facts.any(axis=1)
    rarity = (facts / facts.sum(axis=0).clip(min=1) ** _RARITY_POWER).max(axis=1)
    weights = np.where(has, _WEIGHT_WITH * rarity / rarity.sum(), _WEIGHT_WITHOUT / (~has).sum())
    return _Examples(features, names.to_list(), worth, has, weights)


def fit(training: Sequence[Event]) -> Model:
    examples = [_examples(event) for event in training]
    used = {
        (family(event), own.names[column])
        for event, own in zip(training, examples, strict=True)
        for column in np.unique(own.features.indices)
    }
    uses = Counter(name for _, name in used)
    names = sorted(name for name, count in uses.items() if count >= _LEAST_EVENTS)
    columns = {name: column for column, name in enumerate(names)}
    features = csr_array(vstack([own.columns(columns) for own in examples]))
    worth, key_fact, weights = (
        np.concatenate([getattr(own, part) for own in examples])
        for part in ("worth", "key_fact", "weights")
    )
    fitted = (
        LogisticRegression(C=_WORTH_C, max_iter=500).fit(features[worth >= 0], worth[worth >= 0]),
        LogisticRegression(C=_KEY_FACT_C, max_iter=500).fit(features, key_fact, weights),
    )
    rows = np.column_stack([np.r_[each.intercept_, each.coef_[0]] for each in fitted])
    bias, *pairs = map(tuple, rows.round(2).tolist())
    return Model(bias, dict(zip(names, pairs, strict=True)), CREDIT)


if __name__ == "__main__":
    Path(str(MODEL_FILE)).write_bytes(msgspec.json.encode(fit(events())))
