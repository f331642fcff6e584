"""The statements of posts, as a corpus."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import polars as pl

from microsumm.briefing.marks import sentence_marks
from microsumm.briefing.masking import quotable_author
from microsumm.briefing.runs import SplitPost
from microsumm.briefing.sentences import is_cuttable, split_post
from microsumm.briefing.usage import Usage, unshouted
from microsumm.corpus import Corpus
from microsumm.corpus.copies import copy_keys
from microsumm.text.clean import unescape
from microsumm.types import Ints

# A longer post is an article, whose first paragraphs have its news.
_MAX_CHARACTERS = 2_000
# No platform or feed cuts a shorter post.
_FULL_CHARACTERS = 120
# Feeds copy a headline and add their own ending. Posts that share this many letters are one voice.
_VOICE_LETTERS = 45


class _Statement(NamedTuple):
    post: int
    """A row of the posts."""
    text: str
    voice: str
    """The same for posts that only pass on one another's words."""
    words: str = ""
    """Its text without its speaker or link."""
    start: int = 0
    """The place of its first sentence in the post."""
    sentences: int = 1
    """It is 0 for the first clause of one."""
    stopped: bool = False
    closes: bool = True
    maybe_cut: bool = False
    odd_tags: int = 0
    quoted: str | None = None
    """The account whose words it passes on."""


def statements_of(
    posts: Corpus, places: Mapping[str, str], *, reports_only: bool, pinned: Sequence[int] = ()
) -> Corpus:
    """A row for each, with the columns of `_Statement`, the time and author of its post, and
    whether it was `shouted` in capitals. Voices are numbered.

    `places` are names by their lower-case spellings, for those that are only in a tag. A pinned
    post is one statement, whatever it says.
    """
    found = []
    for row, (post, tags, language) in enumerate(posts.derived(_all_split, reports_only)):
        lower = [tag.lower() for tag in tags]
        # A feed tags its own town, wherever the story is.
        where = [places[tag] for tag in lower if tag in places and "news" not in lower]
        voice = "".join(filter(str.isalnum, post.own_words)).lower()[:_VOICE_LETTERS]
        if row in pinned:
            whole = range(len(post.sentences))
            text = post.wording(whole, where).text if whole else posts.texts[row]
            found.append(_Statement(row, text, voice))
            continue
        for run in post.runs(cuttable=is_cuttable(language)):
            last = post.sentences[run[-1]]
            shape = run.start, len(run), last.stopped, last is post.sentences[-1], last.maybe_cut
            odd_tags = sum(post.sentences[place].odd_tags for place in run)
            text, words = post.wording(run, where)
            found.append(_Statement(row, text, voice, words, *shape, odd_tags, last.handle))
            if clause := post.first_clause(run):
                found.append(
                    found[-1]._replace(text=clause, words=clause, sentences=0, closes=False)
                )
    table = pl.DataFrame(found, _Statement.__annotations__ | {"quoted": str}, orient="row")
    calm = unshouted(table["text"], posts.texts)
    voices = pl.col("voice").rank("dense") - 1
    table = table.with_columns(voices, text=calm, shouted=calm != table["text"])
    statements = _as_corpus(posts, table["post"].to_numpy(), table["text"].to_list()).posts
    statements = statements.with_columns(*table.drop("text"), *copy_keys(table["text"]))
    return Corpus(statements)


def _all_split(posts: Corpus, reports_only: bool) -> list[tuple[SplitPost, list[str], str]]:
    return list(_split(posts, reports_only))


def _split(posts: Corpus, reports_only: bool) -> Iterator[tuple[SplitPost, list[str], str]]:
    """Each post with its loose hashtags and its language. All sentences are marked at once."""
    texts = [
        text[:_MAX_CHARACTERS] + "…" * (len(text) > _MAX_CHARACTERS)
        for text in unescape(posts.texts)
    ]
    if not texts:
        return
    usage, languages = Usage(texts), posts.languages.to_list()
    split = [split_post(*post, usage) for post in zip(texts, languages, strict=True)]
    flat = [text for own, tags in split for text in (*(s.text for s in own), " ".join(tags))]
    owners = np.repeat(np.arange(len(posts)), [len(sentences) + 1 for sentences, _ in split])
    marks = iter(sentence_marks(_as_corpus(posts, owners, flat)))
    for (own, tags), text, author, language in zip(
        split, texts, posts.posts["author"], languages, strict=True
    ):
        # Among many posts, a collector may have taken the links and the dots of a cut.
        linked, full = usage.many or "://" in text, usage.many or len(text) >= _FULL_CHARACTERS
        marked = [
            mark._replace(
                points=mark.points or (mark.teases and linked), broken=mark.broken and full
            )
            for mark in islice(marks, len(own))
        ]
        post = SplitPost(
            own, marked, next(marks), quotable_author(author), reports_only, usage.many
        )
        yield post, tags, language


def _as_corpus(posts: Corpus, rows: Ints, texts: list[str]) -> Corpus:
    own = posts.posts.select("index", "time", "first_time", "author", "support")[rows]
    language = posts.languages.gather(rows)
    return Corpus(own.with_columns(text=pl.Series(texts, dtype=pl.String), language=language))
