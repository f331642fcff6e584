"""The share of an event's key facts that some lines state. The facts are model-labelled."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import regex

LABELS = Path(__file__).parent / "labels" / "facts"


@dataclass(frozen=True)
class Fact:
    says: str
    patterns: list[str]

    def is_in(self, line: str) -> bool:
        return any(regex.search(pattern, line) for pattern in self.patterns)


@cache
def key_facts(event: str) -> list[Fact]:
    labels = tomllib.loads((LABELS / f"{event}.toml").read_text("utf-8"))
    return [Fact(**fact) for fact in labels["fact"]]


def missed_facts(event: str, lines: Iterable[str]) -> list[Fact]:
    lines = list(lines)
    return [fact for fact in key_facts(event) if not any(map(fact.is_in, lines))]


def fact_recall(event: str, lines: Iterable[str]) -> float:
    return 1 - len(missed_facts(event, lines)) / len(key_facts(event))
