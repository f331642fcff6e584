"""Turn the changes in a store into updates, and remember in it what has been said."""

from datetime import UTC, datetime

import numpy as np

from microsumm.live import checkpoint
from microsumm.live.batch import Batch
from microsumm.live.commit import commit
from microsumm.live.match import Keywords
from microsumm.live.news import news
from microsumm.live.running import STEP, Running
from microsumm.live.update import Update
from microsumm.live.writer import Writer
from microsumm.pipeline.prepared import Prepared
from microsumm.pipeline.present import present
from microsumm.pipeline.request import Request
from microsumm.pipeline.select import Selector
from microsumm.result import InputCounts
from microsumm.summary import Summary
from microsumm.types import Post, PostTable, Selection

_CHECKPOINT_POSTS = 50_000
_REREAD = 100_000
"""Up to so many posts, a closing digest is chosen from them all, not from the shortlist."""


class Reporter:
    def __init__(self, store: Writer, request: Request, keywords: Keywords | None) -> None:
        self._store, self._request, self._keywords = store, request, keywords
        self._running = Running(store, request)
        checkpoint.restore(self._running, request.method_name)
        self._saved = self._running.upto, self._running.tally.total
        self._first_revision = store.get("reported revision", 0)
        self._skipped = 0
        self._unscrubbed = True

    def store(self, batch: Batch) -> None:
        wanted = self._keywords.found_in(batch.posts["text"]) if self._keywords else None
        removed = commit(self._store, batch, wanted)
        self._running.forget(removed)
        self._skipped += batch.skipped
        self._unscrubbed |= not removed.is_empty()

    def keep_up(self) -> None:
        """Work between updates, so that none of them has much to do."""
        if self._running.backlog >= STEP:
            self._running.catch_up()

    def note_gap(self, text: str) -> None:
        with self._store.connection:
            self._store.put("gaps", list(dict.fromkeys([*self._store.get("gaps", []), text])))

    def update(self, *, closing: bool = False) -> Update | None:
        """None if the store is as it was at the last update, or, if `closing`, at the start."""
        store, running = self._store, self._running
        self._scrub()
        gaps = tuple(store.get("gaps", []))
        since = self._first_revision if closing else store.get("reported revision", 0)
        if store.get("revision") == since and not gaps:
            return None
        running.catch_up()
        if running.upto >= self._saved[0] + _CHECKPOINT_POSTS:
            self._save()
        figures = running.figures()
        told = store.get("reported figures", {})
        whole, new = self._choose() if len(running.corpus) else ([], [])
        total = running.tally.total
        counts = InputCounts(total + self._skipped, total, self._skipped)
        own_figures = figures if self._request.summarizer.with_figures else ()
        digest = Summary(self._request.method_name, whole, own_figures, input=counts)
        if closing and 0 < total <= _REREAD:
            table = PostTable(store.posts_from(0, total), self._skipped)
            digest = Prepared(table).answer(self._request)
        return Update(
            time=datetime.now(UTC).replace(microsecond=0),
            posts=new,
            figures=tuple(f for f in figures if told.get(f.label) != f.current.value),
            digest=digest,
            withdrawn=tuple(store.withdrawn()),
            withdrawn_figures=tuple(sorted(told.keys() - {f.label for f in figures})),
            gaps=gaps,
        )

    def _choose(self) -> tuple[list[Post], list[Post]]:
        running, request = self._running, self._request
        corpus, findings = running.corpus, running.findings()
        whole = Selector(findings, request).best(np.ones(len(corpus), dtype=bool))
        new: Selection = whole
        if running.reported:
            new = news(findings, request, whole.rows, running.shown_rows(corpus))
        return present(corpus, whole, explain=False), present(corpus, new, explain=False)

    def delivered(self, update: Update) -> None:
        store, figures = self._store, self._running.figures()
        with store.connection:
            store.mark_shown((post.index for post in update.posts), update.withdrawn)
            store.put("reported figures", {f.label: f.current.value for f in figures})
            store.put("reported revision", store.get("revision"))
            store.put("gaps", [])
            self._running.mark_reported()

    def close(self) -> None:
        self._running.take_out_removed()
        if self._saved != (self._running.upto, self._running.tally.total):
            self._save()
        self._scrub()

    def _save(self) -> None:
        checkpoint.save(self._running, self._request.method_name)
        self._saved = self._running.upto, self._running.tally.total

    def _scrub(self) -> None:
        if self._unscrubbed:
            self._unscrubbed = not self._store.scrub()
