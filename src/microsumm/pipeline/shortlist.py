"""The posts that a watcher's window passes on."""

import numpy as np

from microsumm.corpus import Corpus
from microsumm.findings import Findings
from microsumm.pipeline.request import Request
from microsumm.pipeline.select import matching, periods
from microsumm.types import Ints

# The method needs some choice for each line, however small the part's share of the room is.
_CHOICES_PER_POST = 5


def shortlist(request: Request, corpus: Corpus, size: int) -> Ints:
    """The best posts, and the best of those on the query and the place, and in each period."""
    least = _CHOICES_PER_POST * request.budget.expected_posts(corpus)
    chosen = [request.summarizer.shortlist(corpus, max(size, least))]
    allowed = matching(corpus, request)
    if place := request.filters.place:
        allowed = allowed & corpus.derived(Findings.of).geography.about(place)
    topics = [np.flatnonzero(allowed)] if request.query or place else []
    if request.period:
        topics = [np.array(rows) for rows in periods(corpus, allowed, request.period)["rows"]]
    for rows in topics:
        if len(rows) > (share := max(size // len(topics), least)):
            rows = rows[request.summarizer.shortlist(corpus.take(rows), share)]
        chosen.append(rows)
    return np.unique(np.concatenate(chosen))
