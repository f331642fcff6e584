"""Events whose posts are labelled by kind: CrisisLexT26 and IDRISI."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from microsumm.corpus import Corpus
from microsumm.errors import InputError
from microsumm.read.options import ReadOptions
from microsumm.read.sources import read_posts

_CRISISLEX_SUFFIX = "-tweets_labeled.csv"
_KINDS = {
    "Affected individuals": "affected",
    "Infrastructure and utilities": "damage",
    "Caution and advice": "advice",
    "Donations and volunteering": "help",
    "injured_or_dead_people": "affected",
    "missing_or_found_people": "affected",
    "displaced_people_and_evacuations": "affected",
    "affected_individuals_and_help": "affected",
    "infrastructure_and_utility_damage": "damage",
    "infrastructure_and_utilities_damage": "damage",
    "caution_and_advice": "advice",
    "caution_advice_and_crisis_updates": "advice",
    "requests_or_urgent_needs": "help",
    "rescue_volunteering_or_donation_effort": "help",
}


@dataclass(frozen=True, eq=False)
class LabelledEvent:
    name: str
    corpus: Corpus
    labels: pl.DataFrame
    """For each record of the file: its `label` as given, whether it is `informative`, and its
    `kind`, which is one of `KINDS` or null."""
    curated: bool
    """Whether all but informative posts were left out."""


def read_event(path: Path) -> LabelledEvent:
    label, curated = pl.col("label"), path.suffix == ".jsonl"
    if curated:
        labels = pl.read_ndjson(path, schema={"label": pl.String}).with_columns(
            informative=True, kind=label.replace_strict(_KINDS, default=None)
        )
    else:
        columns = ["id", "text", "source", "label", "relation"]
        informative = pl.col("relation") == "Related and informative"
        labels = pl.read_csv(path, infer_schema=False, new_columns=columns).select(
            label,
            informative=informative,
            kind=pl.when(label == "Sympathy and support")
            .then(pl.lit("sympathy"))
            .when(informative)
            .then(label.replace_strict(_KINDS, default="news"))
            .when(pl.col("relation").str.starts_with("Related"))
            .then(pl.lit("chatter"))
            .otherwise(pl.lit("unrelated")),
        )
    name = path.stem if curated else path.name.removesuffix(_CRISISLEX_SUFFIX)
    corpus = Corpus.from_posts(read_posts(path, ReadOptions()).frame)
    return LabelledEvent(name, corpus, labels, curated)


def read_events(folder: Path) -> list[LabelledEvent]:
    paths = sorted([*folder.rglob(f"*{_CRISISLEX_SUFFIX}"), *folder.glob("*.jsonl")])
    if not paths:
        raise InputError(
            f"{folder} has no file of CrisisLexT26 (*{_CRISISLEX_SUFFIX}) or of IDRISI (*.jsonl)."
        )
    return [read_event(path) for path in paths]
