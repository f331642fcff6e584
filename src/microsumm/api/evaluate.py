"""Score a summary against summaries that people made."""

from collections.abc import Iterable
from itertools import chain
from os import PathLike
from typing import Any

from microsumm.api.written import Written, names_a_file, summary_lines
from microsumm.errors import InputError
from microsumm.io.files import expand
from microsumm.metrics.rouge import Scorer
from microsumm.summary import Summary


def evaluate(
    summary: Written, references: Written | Iterable[Written], *, yardstick: str = "standard"
) -> dict[str, Any]:
    """ROUGE-1, -2, -L and -SU4, as `{"rouge-2": {"recall", "precision", "f1"}, ..., "signature"}`.

    Args:
        summary: a `Summary`, a file, a list of posts, or a text with a post on each line.
        references: a list with one such item for each reference, or one file, folder or text.
        yardstick: "standard" for ROUGE-1.5.5 with stemming and without stop words, "wordnet" to
            add its irregular forms, or "saini" for the measure of Saini et al. 2019.
    """
    return Scorer(reference_lines(references), yardstick).score(summary_lines(summary))


def reference_lines(references: Written | Iterable[Written]) -> list[list[str]]:
    several = [references] if isinstance(references, str | PathLike | Summary) else references
    found = []
    for number, reference in enumerate(chain.from_iterable(map(_files_or_itself, several)), 1):
        found.append(summary_lines(reference))
        if not found[-1]:
            name = reference if isinstance(reference, PathLike) else number
            raise InputError(f"Reference {name} is empty.")
    return found


def _files_or_itself(reference: Written) -> Iterable[Written]:
    return expand([reference]) if names_a_file(reference) else [reference]
