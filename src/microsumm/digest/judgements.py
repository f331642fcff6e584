"""What the digest can tell of any corpus about a disaster, be it of posts or of their clauses."""

from collections.abc import Iterable

from microsumm.corpus import Corpus
from microsumm.digest.method import Digest
from microsumm.types import Floats

_DISASTER = Digest(topic="disaster")


def informativeness(corpus: Corpus, digest: Digest = _DISASTER) -> Floats:
    """Each row's probability of telling a reader something about this event."""
    return digest.evidence(corpus).informative


def section_probabilities(corpus: Corpus, digest: Digest = _DISASTER) -> Floats:
    """A column for each of `SECTIONS`."""
    return digest.evidence(corpus).sections


def superseding_rows(
    corpus: Corpus, rows: Iterable[int], digest: Digest = _DISASTER
) -> dict[int, list[int]]:
    """For those of `rows` that are out of date or denied, the rows that say so, oldest first.

    Each row is compared with all others, in about a millisecond for every 2,000 of them.
    """
    evidence = digest.evidence(corpus)
    return {row: later for row in rows if (later := evidence.superseding(row).tolist())}
