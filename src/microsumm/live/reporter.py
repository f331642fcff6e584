"""Turn the changes in a store into updates, and remember in it what has been said."""

import gc
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np

from microsumm.corpus import Corpus
from microsumm.corpus.repeats import blocks, compare
from microsumm.live.jetstream_events import FEED
from microsumm.live.update import Update
from microsumm.live.window import LATEST_SHOWN, Window
from microsumm.live.writer import Writer
from microsumm.methods.budget import Picks
from microsumm.pipeline.present import present
from microsumm.pipeline.request import Request
from microsumm.pipeline.select import Selector
from microsumm.pipeline.view import View
from microsumm.result import InputCounts
from microsumm.summary import Summary
from microsumm.types import Ints, Post

_WITHDRAWN = "SELECT number - 1 FROM shown WHERE number NOT IN (SELECT number FROM posts)"
_LATE_MICROSECONDS = 24 * 3_600_000_000  # A phone that was offline sends its posts within a day.
# Bluesky sends an account's old posts again when it is moved or repaired.
_OLD = "SELECT number - 1 FROM posts WHERE number > ? AND id LIKE 'at://%' AND time < ?"


class Reporter:
    def __init__(self, store: Writer, request: Request) -> None:
        self.store, self._request = store, request
        self.window = Window(store, request)
        self.skipped = 0
        """Records of this run that gave no post."""
        self._first_revision = store.get("reported revision", 0)
        self._undelivered: dict[str, object] = {}

    def update(self, *, closing: bool) -> Update | None:
        """None if the store is as it was at the last update, or, if `closing`, at the start."""
        store, gaps = self.store, tuple(self.store.get("gaps", []))
        since = self._first_revision if closing else store.get("reported revision", 0)
        if store.get("revision") == since and not gaps:
            return None
        # A corpus and what is derived from it hold each other, so only this frees the last one.
        gc.collect()
        prepared = self.window.prepared(self.skipped, whole=closing)
        counts = InputCounts(self.skipped, 0, self.skipped)
        digest = Summary(self._request.method_name, [], input=counts)
        figures, posts, waiting = digest.figures, digest.posts, list[int]()
        if prepared.has_posts_for(self._request):
            digest, view = prepared.answer(self._request), prepared.view(self._request)
            figures = view.findings.figures
            posts, waiting = self._news(view, digest)
        told = store.get("reported figures", {})
        self._undelivered = {
            "reported": store.next_index,
            "reported revision": store.get("revision"),
            "reported time": self._stream_time()
            or prepared.table.frame["time"].to_physical().max()
            or 0,
            "reported figures": {figure.label: figure.current.value for figure in figures},
            "waiting": waiting,
            "gaps": [],
        }
        return Update(
            time=datetime.now(UTC).replace(microsecond=0),
            posts=posts,
            figures=tuple(f for f in figures if told.get(f.label) != f.current.value),
            digest=digest,
            withdrawn=tuple(store.column(_WITHDRAWN)),
            withdrawn_figures=tuple(sorted(told.keys() - {f.label for f in figures})),
            gaps=gaps,
        )

    def delivered(self, update: Update) -> None:
        with self.store.connection:
            shown = [(post.index + 1,) for post in update.posts]
            self.store.connection.executemany("INSERT OR IGNORE INTO shown VALUES (?)", shown)
            self.store.delete("number", (index + 1 for index in update.withdrawn), table="shown")
            self.store.put(self._undelivered)

    def _stream_time(self) -> int:
        return self.store.get(f"cursor {FEED}", {}).get("time_us", 0)

    def _news(self, view: View, digest: Summary) -> tuple[list[Post], list[int]]:
        """This update's posts, and the indexes of the other new ones, which compete once more."""
        reported = self.store.get("reported", 0)
        then = self.store.get("reported time", self._stream_time())
        old = set(self.store.column(_OLD, reported, then - _LATE_MICROSECONDS))
        if not reported:
            return [post for post in digest.posts if post.index not in old], []
        indexes, selector = view.posts["index"], Selector(view.findings, self._request)
        added = set(view.rows_of(sorted(set(indexes.filter(indexes >= reported)) - old)))
        # A post that was passed over gets another chance if its copies carry it into the digest.
        passed_over = set(view.rows_of(indexes.filter(indexes < reported)))
        passed_over -= set(view.rows_of([post.index for post in digest.posts]))
        new, waiting = added - passed_over, set(view.rows_of(self.store.get("waiting", [])))
        shown = view.rows_of(self.store.column(f"SELECT number - 1 FROM ({LATEST_SHOWN})"))
        rows = np.array(sorted((new | waiting) - set(shown)), dtype=np.int64)
        worthy = selector.worth_reading(rows)
        chosen = selector.news(worthy, shown)
        # A reversal of what was shown may look slight, as in a language that is rare in the event.
        reversals = _reversals(view.corpus, np.setdiff1d(rows, worthy), shown)
        picks = Picks(view.corpus, self._request.budget)
        chosen = replace(chosen, rows=picks.extend([*chosen.rows, *reversals]))
        superseded = selector.superseded(chosen.rows)
        posts = present(view.findings, chosen, explain=False, superseded=superseded)
        return posts, view.corpus.posts["index"].gather(sorted(new - set(chosen.rows))).to_list()


def _reversals(corpus: Corpus, rows: Ints, shown: list[int]) -> list[int]:
    if not (len(rows) and shown):
        return []
    part = corpus.take(np.r_[shown, rows], whole=corpus)
    found = np.zeros(len(part), dtype=bool)
    for block in blocks(part, range(len(shown))):
        pairs = compare(part, block)
        found |= (pairs.edits & pairs.reverses).any(axis=1)
    return rows[found[len(shown) :]].tolist()
