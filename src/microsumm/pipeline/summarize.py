"""The main entry points."""

from datetime import date, timedelta
from typing import Any

from microsumm.errors import OptionError, require, unknown_name
from microsumm.methods import Method
from microsumm.pipeline.prepared import Prepared
from microsumm.pipeline.request import Request
from microsumm.read.options import ReadOptions
from microsumm.read.read import read_posts
from microsumm.registry import DEFAULT_METHOD
from microsumm.summary import Summary


def prepare(
    posts: Any, *, keep_copies: bool = False, documents: bool = False, **read_options: Any
) -> Prepared:
    """Read posts once, to call `.summarize()` on them many times."""
    reading = ReadOptions.popped_from(read_options)
    if read_options:
        raise unknown_name("reading option", min(read_options), vars(reading))
    if documents:
        from microsumm.read.documents import read_documents

        return Prepared(read_documents(posts, reading), keep_copies=keep_copies)
    return Prepared(read_posts(posts, reading), keep_copies=keep_copies)


def summarize(
    posts: Any,
    k: int | None = None,
    method: str | Method = DEFAULT_METHOD,
    *,
    words: int | None = None,
    seed: int = 0,
    keep_copies: bool = False,
    query: str | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    language: str | None = None,
    every: str | timedelta | None = None,
    explain: bool = False,
    documents: bool = False,
    scheduler: Any = None,
    **options: Any,
) -> Summary:
    """Choose the posts that a person should read.

    Args:
        posts: strings, dicts, a pandas or polars frame, a path, or a list of `Path`s.
        k: how many posts; 20 unless `words` is given.
        method: a name from `microsumm methods`, or a `Method` object.
        words: the most words that the summary may have, instead of `k`.
        seed: the same input and seed give the same summary.
        keep_copies: do not merge reposts and other copies.
        query: words to focus on.
        since: keep posts from this date or time on; UTC unless it says otherwise.
        until: keep posts before this time, or up to the end of this date.
        language: keep posts in these languages, as in "en" or "en,es".
        every: a period such as "6h", for a timeline of what is new in each.
        explain: say why each post was chosen and what it stands for.
        documents: split the input into sentences, and summarize those.
        scheduler: a Dask client, a scheduler's address or "local", to share out the files.
        options: the method's options; `pin` and `drop`, which list posts by `index`; and
            reading options such as `text_column`.
    """
    reading = ReadOptions.popped_from(options)
    request = Request.from_keywords(
        k=k,
        words=words,
        method=method,
        seed=seed,
        query=query,
        since=since,
        until=until,
        language=language,
        every=every,
        explain=explain,
        **options,
    )
    if scheduler is None:
        prepared = prepare(posts, keep_copies=keep_copies, documents=documents, **vars(reading))
        return prepared.answer(request)
    if documents:
        raise OptionError("Documents cannot be summarized on a cluster.")
    require("distributed", "cluster")
    from microsumm.pipeline.cluster import summarize_on_cluster

    return summarize_on_cluster(posts, scheduler, request, reading, keep_copies=keep_copies)
