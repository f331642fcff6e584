"""Keep the running counts in the store, so that a restart need not read every post again.

This is a cache of numbers, with no text in it. It is used only by the code that wrote it, and
only while the posts that it counted are all still there.
"""

import io
from collections import Counter
from importlib.metadata import version

import msgspec
import polars as pl

from microsumm.corpus import Corpus
from microsumm.corpus.tally import Tally
from microsumm.figures import find_claims
from microsumm.live.counts import Claims
from microsumm.live.running import Running

_TABLE = "CREATE TABLE IF NOT EXISTS cache_counts (made_by TEXT, checkpoint BLOB)"


class _Checkpoint(msgspec.Struct):
    upto: int
    total: int
    total_distinct: int
    terms: bytes
    pairs: bytes
    groups: list[int]
    claiming: list[int]
    thinned: dict[str, int]


def _maker(method: str) -> str:
    return f"microsumm {version('microsumm')}, polars {pl.__version__}, {method}"


def save(running: Running, method: str) -> None:
    tally, claims = running.tally, running.claims
    checkpoint = _Checkpoint(
        running.upto,
        tally.total,
        tally.total_distinct,
        tally.terms.write_ipc(None, compression="lz4").getvalue(),
        tally.pairs.write_ipc(None, compression="lz4").getvalue(),
        running.corpus.posts["group"].to_list(),
        claims.rows["index"].to_list(),
        dict(claims.thinned),
    )
    with running.store.connection as connection:
        connection.execute("DELETE FROM cache_counts")
        row = _maker(method), msgspec.msgpack.encode(checkpoint)
        connection.execute("INSERT INTO cache_counts VALUES (?, ?)", row)


def restore(running: Running, method: str) -> None:
    store = running.store
    store.connection.execute(_TABLE)
    query = "SELECT checkpoint FROM cache_counts WHERE made_by = ?"
    found = store.connection.execute(query, (_maker(method),)).fetchone()
    saved = msgspec.msgpack.decode(found[0], type=_Checkpoint) if found else None
    tables = (store, running.groups)
    if not saved or any(table.count_before(saved.upto) != saved.total for table in tables):
        with store.connection:
            store.connection.execute("DELETE FROM cache_counts")
        return
    with store.connection:
        running.groups.cut_back(saved.upto)
    counts = (pl.read_ipc(io.BytesIO(part)) for part in (saved.terms, saved.pairs))
    running.upto, running.tally = saved.upto, Tally(saved.total, saved.total_distinct, *counts)
    running.claims = Claims(find_claims(store.posts_at(saved.claiming)), Counter(saved.thinned))
    running.corpus = Corpus(running.recall(saved.groups), running.tally)
