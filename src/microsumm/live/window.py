"""A store of any size as one `Prepared`: its latest posts, and a shortlist of the earlier ones.

Only numbers are kept of the earlier posts, and in the store. Their texts are read afresh for each
update, so a deleted post cannot linger, and a restart has nothing to work out again.
"""

import json
from importlib.metadata import version

import numpy as np
import polars as pl

from microsumm.corpus.copies import with_copy_keys
from microsumm.figures import find_claims
from microsumm.findings import Survey
from microsumm.live.writer import LISTED, Writer
from microsumm.pipeline.prepared import Prepared
from microsumm.pipeline.request import Request
from microsumm.pipeline.shortlist import shortlist
from microsumm.types import PostTable

WINDOW = 2_000  # From this many latest posts to twice as many: minutes of a very busy event.
SHORTLIST = 2_000  # With the window and the sample, about a second's work.
SAMPLE = 2_000  # Ordinary posts, so that the shortlist does not decide which words are common.
_SHOWN = 1_000  # Fifty full updates. A reader may be told again what was said before them.
_READ_WHOLE = 100_000  # Posts that are summarized in about 3 s.
_STEP = 10_000  # Posts that leave the window at once, in about 100 MB.
_CLAIMING = 100_000  # The latest posts with figures: all that a disaster of two million posts has.

LATEST_SHOWN = f"SELECT number FROM shown ORDER BY 1 DESC LIMIT {_SHOWN}"
_TABLE = """
DROP TABLE IF EXISTS cache_past;
CREATE TABLE cache_past (
    number INTEGER PRIMARY KEY REFERENCES posts ON DELETE CASCADE, wording INTEGER, claims INTEGER
);
CREATE INDEX cache_past_by_wording ON cache_past (wording);
CREATE INDEX cache_past_with_claims ON cache_past (number) WHERE claims;
"""
_COPIES = f"""
SELECT coalesce(min(number) FILTER (WHERE number IN shown), min(number)), count(*)
FROM cache_past WHERE wording IN (
    SELECT * FROM {LISTED}
    UNION SELECT * FROM (SELECT DISTINCT wording FROM cache_past ORDER BY 1 LIMIT ?)
    UNION SELECT wording FROM cache_past WHERE number IN ({LATEST_SHOWN})
) GROUP BY wording ORDER BY 1
"""
# Posts of one wording differ in nothing that `merge_copies` goes by, so one can stand for all.
_WORDING = pl.struct("key", "cut_off", "repost").hash().reinterpret(signed=True)


class Window:
    def __init__(self, store: Writer, request: Request) -> None:
        self._store, self._request = store, request
        # Hashes, claims and the shortlist all depend on these.
        maker = [version("microsumm"), pl.__version__, request.method_name, request.filters.place]
        if store.get("cache maker") != maker or not store.column("PRAGMA table_info(cache_past)"):
            with store.connection:
                store.connection.executescript(f"BEGIN; {_TABLE}")
                store.put({"cache maker": maker, "cache start": 0, "cache shortlist": []})

    def advance(self) -> None:
        """Move on to the latest posts, and shortlist those that are left behind."""
        store = self._store
        while (size := store.next_index - (start := store.get("cache start"))) > 2 * WINDOW:
            end = start + min(size - WINDOW, _STEP)
            leaving = with_copy_keys(store.posts("number > ? AND number <= ?", start, end))
            claims = pl.col("index").is_in(find_claims(leaving)["index"].implode())
            rows = leaving.select(pl.col("index") + 1, _WORDING, claims=claims).rows()
            best = self._best_wordings(self._after_the_past(leaving))
            with store.connection:
                store.connection.executemany("INSERT INTO cache_past VALUES (?, ?, ?)", rows)
                store.put({"cache start": end, "cache shortlist": best})

    def prepared(self, skipped: int, *, whole: bool) -> Prepared:
        """With `whole`, every post is in it, unless there are too many."""
        store, start = self._store, self._store.get("cache start")
        private = store.get("private", False)
        if not start or (whole and store.count <= _READ_WHOLE):
            return Prepared(PostTable(store.posts(), skipped, private=private))
        claiming = f"SELECT number FROM cache_past WHERE claims ORDER BY 1 DESC LIMIT {_CLAIMING}"
        claims = find_claims(store.posts(f"number IN ({claiming}) OR number > ?", start))
        spread = range(1, store.next_index, store.next_index // SAMPLE + 1)
        sample = store.posts(f"number IN {LISTED}", json.dumps(list(spread)))["text"]
        latest = with_copy_keys(store.posts("number > ?", start))
        survey = Survey(store.count, claims, sample)
        table = PostTable(self._after_the_past(latest), skipped, private=private)
        return Prepared(table, survey=survey)

    def _best_wordings(self, posts: pl.DataFrame) -> list[int]:
        if posts.is_empty():
            return []
        view = Prepared(PostTable(posts)).view(Request())
        chosen = np.isin(view.rows, shortlist(self._request, view.corpus, SHORTLIST))
        return posts.filter(chosen).select(_WORDING.unique()).to_series().to_list()

    def _after_the_past(self, posts: pl.DataFrame) -> pl.DataFrame:
        """Before `posts`, the earlier ones that are copies of them, shortlisted, shown or sampled.

        Each wording comes once, with its number of posts as `support`.
        """
        wanted = [*self._store.get("cache shortlist"), *posts.select(_WORDING).to_series()]
        copies = dict(self._store.connection.execute(_COPIES, (json.dumps(wanted), SAMPLE)))
        past = with_copy_keys(self._store.posts(f"number IN {LISTED}", json.dumps(list(copies))))
        support = pl.Series(list(copies.values()), dtype=pl.Int64)
        return pl.concat([past.with_columns(support=support), posts])
