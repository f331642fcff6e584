"""Run any method so that it keeps the promises that all methods make."""

from dataclasses import replace

import numpy as np

from microsumm.corpus import Corpus
from microsumm.methods.base import Method
from microsumm.methods.budget import Budget, Picks
from microsumm.types import Ints, Selection


def run(method: Method, corpus: Corpus, budget: Budget, rng: np.random.Generator) -> Selection:
    """Distinct rows that use the budget and never exceed it, whatever the method returns."""
    picks, limit = Picks(corpus, budget), method.limit()
    if not picks.open or corpus.terms.matrix.nnz == 0:
        selection = Selection([])
    elif limit is not None and len(corpus) > max(limit, budget.size):
        selection = _on_shortlist(method, corpus, budget, rng, max(limit, budget.size))
    else:
        selection = method.select(corpus, budget, rng)
    picks.extend(selection.rows)
    if not selection.complete:
        picks.fill(corpus.content.lengths)
    return replace(selection, rows=picks.rows)


def _shortlisted(corpus: Corpus, method: Method, size: int) -> tuple[Ints, Corpus]:
    rows = np.unique(method.shortlist(corpus, size))
    return rows, corpus.take(rows, whole=corpus)


def _on_shortlist(
    method: Method, corpus: Corpus, budget: Budget, rng: np.random.Generator, size: int
) -> Selection:
    rows, part = corpus.derived(_shortlisted, method, size)
    if not np.isin(budget.known, rows).all():
        rows = np.union1d(rows, budget.known).astype(np.int64)
        part = corpus.take(rows, whole=corpus)
    known = tuple(np.searchsorted(rows, budget.known).tolist())
    selection = method.select(part, replace(budget, known=known), rng)
    return replace(renumber(selection, rows), shortlist=len(rows))


def renumber(selection: Selection, rows: Ints) -> Selection:
    """A selection from `corpus.take(rows)` in terms of `corpus`."""
    return replace(
        selection,
        rows=rows[selection.rows].tolist(),
        sections={int(rows[row]): name for row, name in selection.sections.items()},
        reasons={int(rows[row]): reason for row, reason in selection.reasons.items()},
        front=tuple(replace(a, rows=tuple(rows[list(a.rows)].tolist())) for a in selection.front),
    )
