"""The main entry points."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from os import PathLike
from typing import Any

from microsumm.brief_report import Brief
from microsumm.embed.sentences import EncoderLike
from microsumm.errors import OptionError, checks_keywords
from microsumm.methods import Method
from microsumm.pipeline.brief_request import DEFAULT_WORDS, BriefRequest
from microsumm.pipeline.places import places_of
from microsumm.pipeline.prepared import Prepared
from microsumm.pipeline.request import Request
from microsumm.pipeline.sifting import Sieve, sifted
from microsumm.pipeline.themes import ThemeRequest, themes_of
from microsumm.place_report import Places
from microsumm.read.options import ReadOptions
from microsumm.read.sources import read_posts
from microsumm.registry import DEFAULT_METHOD
from microsumm.summary import Summary
from microsumm.theme_report import Themes


@checks_keywords
def prepare(
    posts: Any,
    *,
    keep_copies: bool = False,
    documents: bool = False,
    text_column: str | None = None,
    id_column: str | None = None,
    time_column: str | None = None,
    author_column: str | None = None,
    date_order: str | None = None,
    input_timezone: str | None = None,
    encoding: str | None = None,
    keep_columns: str | None = None,
    include_private: bool = False,
) -> Prepared:
    """Read posts once, to ask about them many times.

    Args:
        posts: strings, dicts, a pandas or polars frame, a path, or a list of `Path`s.
        keep_copies: do not merge reposts and other copies.
        documents: split the input into sentences, and take those for posts.
        text_column: the column that holds the text; a.b reaches a nested field.
        id_column: the column that holds the post's id.
        time_column: the column that holds the time.
        author_column: the column that holds the author.
        date_order: how to read 01/02/2024: "dmy" or "mdy".
        input_timezone: of times that state none, as in "Asia/Tokyo" or "+09:00".
        encoding: the text's encoding, where it is not told rightly.
        keep_columns: other columns that reach a method at any size, as in "likes,label".
        include_private: also read private posts and chats. Every result then says so.
    """
    return prepared_for(Request(), None, locals())


def prepared_for(request: Request, sieve: Sieve | None, arguments: Mapping[str, Any]) -> Prepared:
    """Read as a public function's `locals()` say. Without a `sieve`, every post is kept."""
    posts, keep_copies = arguments["posts"], arguments["keep_copies"]
    reading, scheduler = ReadOptions.popped_from(dict(arguments)), arguments.get("scheduler")
    if arguments["documents"]:
        if scheduler is not None:
            raise OptionError("Documents cannot be summarized on a cluster.")
        from microsumm.read.documents import read_documents

        return Prepared(read_documents(posts, reading), keep_copies=keep_copies)
    if sieve is None:
        return Prepared(read_posts(posts, reading), keep_copies=keep_copies)
    return sifted(posts, request, sieve, reading, scheduler=scheduler, keep_copies=keep_copies)


@checks_keywords
def brief(
    posts: Any,
    words: int = DEFAULT_WORDS,
    *,
    title: str | None = None,
    timezone: str | None = None,
    since_brief: Brief | str | PathLike[str] | None = None,
    writer: str | None = None,
    writer_model: str | None = None,
    seed: int = 0,
    query: str | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    language: str | None = None,
    place: str | None = None,
    pin: Sequence[int] = (),
    drop: Sequence[int] = (),
    encoder: EncoderLike | None = None,
    scheduler: Any = None,
    keep_copies: bool = False,
    documents: bool = False,
    text_column: str | None = None,
    id_column: str | None = None,
    time_column: str | None = None,
    author_column: str | None = None,
    date_order: str | None = None,
    input_timezone: str | None = None,
    encoding: str | None = None,
    keep_columns: str | None = None,
    include_private: bool = False,
) -> Brief:
    """Write a one-page situation report, with a source for every line.

    `posts`, `title` and the keywords from `seed` on are those of `summarize`.

    Args:
        words: the most words that the lines may have.
        timezone: in which times are shown, as in "Asia/Manila" or "+08:00".
        since_brief: an earlier brief or its JSON file, to mark what is new or has changed.
        writer: the address of an OpenAI-compatible API, which is sent the lines to make prose of.
        writer_model: the model that it is to use.
    """
    request, asked = Request.of(locals()), BriefRequest.of(locals())
    return prepared_for(request, Sieve.of(request), locals()).briefed(request, asked)


def summarize(
    posts: Any,
    k: int | None = None,
    method: str | Method = DEFAULT_METHOD,
    *,
    words: int | None = None,
    title: str | None = None,
    seed: int = 0,
    query: str | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    language: str | None = None,
    place: str | None = None,
    every: str | timedelta | None = None,
    pin: Sequence[int] = (),
    drop: Sequence[int] = (),
    explain: bool = False,
    encoder: EncoderLike | None = None,
    scheduler: Any = None,
    keep_copies: bool = False,
    documents: bool = False,
    text_column: str | None = None,
    id_column: str | None = None,
    time_column: str | None = None,
    author_column: str | None = None,
    date_order: str | None = None,
    input_timezone: str | None = None,
    encoding: str | None = None,
    keep_columns: str | None = None,
    include_private: bool = False,
    **options: Any,
) -> Summary:
    """Choose the posts that a person should read.

    `posts` and the keywords from `keep_copies` on are those of `prepare`.

    Args:
        k: how many posts; up to 20 unless `words` is given.
        method: a name from `microsumm methods`, "package.module:Class", or a `Method` object.
        words: the most words that the summary may have, instead of `k`.
        title: instead of the one that the posts suggest.
        seed: the same input and seed give the same summary.
        query: words to focus on.
        since: keep posts from this date or time on; UTC unless it says otherwise.
        until: keep posts before this time, or up to the end of this date.
        language: keep posts in these languages, as in "en" or "en,es".
        place: keep posts about this place or places within it, as in "Paradise, California".
        every: a period such as "6h", for a timeline of what is new in each.
        pin: posts to keep, by their `index`.
        drop: posts to leave out, with their copies and retellings.
        explain: say why each post was chosen and what it stands for.
        encoder: a sentence model, as for `themes`, with which a query matches by meaning too.
        scheduler: a Dask client, a scheduler's address or "local", to share out the files.
        options: the method's options.
    """
    request = Request.of(locals())
    return prepared_for(request, Sieve.of(request), locals()).answer(request)


@checks_keywords
def themes(
    posts: Any,
    n: int | None = None,
    *,
    by: str | None = None,
    encoder: EncoderLike | None = None,
    title: str | None = None,
    seed: int = 0,
    query: str | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    language: str | None = None,
    place: str | None = None,
    drop: Sequence[int] = (),
    scheduler: Any = None,
    keep_copies: bool = False,
    documents: bool = False,
    text_column: str | None = None,
    id_column: str | None = None,
    time_column: str | None = None,
    author_column: str | None = None,
    date_order: str | None = None,
    input_timezone: str | None = None,
    encoding: str | None = None,
    keep_columns: str | None = None,
    include_private: bool = False,
) -> Themes:
    """Tell what the posts are about, how many say it, and whether it is growing.

    `posts` and the keywords from `title` on are those of `summarize`.

    Args:
        n: how many themes; unless given, as many as are distinct and a person can read.
        by: "author", "language" or another column, whose values are groups to compare.
        encoder: group by meaning too: an ONNX sentence model's name on the Hugging Face hub or
            its folder, or any object with `encode(texts)`.
    """
    request, asked = Request.of(locals()), ThemeRequest(n, by)
    keep_columns = ",".join(filter(None, [keep_columns, by]))
    return themes_of(prepared_for(request, Sieve(), locals()).view(request), request, asked)


@checks_keywords
def places(
    posts: Any,
    k: int | None = None,
    *,
    title: str | None = None,
    seed: int = 0,
    query: str | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    language: str | None = None,
    place: str | None = None,
    drop: Sequence[int] = (),
    scheduler: Any = None,
    keep_copies: bool = False,
    documents: bool = False,
    text_column: str | None = None,
    id_column: str | None = None,
    time_column: str | None = None,
    author_column: str | None = None,
    date_order: str | None = None,
    input_timezone: str | None = None,
    encoding: str | None = None,
    keep_columns: str | None = None,
    include_private: bool = False,
) -> Places:
    """Tell where it is happening, and what is reported from each place.

    `k` is the number of posts for each place, 3 unless given. The rest is as for `summarize`.
    """
    request = Request.of(locals())
    sieve = Sieve(screen=request.summarizer.screen, with_figures=True)
    return places_of(prepared_for(request, sieve, locals()).view(request), request)
