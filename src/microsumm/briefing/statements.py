"""The statements of posts: sentences, or short runs of them, that mean the same on their own.

What cannot be cut out safely is no statement. Most facts are posted in many wordings, so little is
lost by being strict.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import polars as pl

from microsumm.briefing.marks import sentence_marks
from microsumm.briefing.sentences import Sentence, is_cuttable, split_post
from microsumm.briefing.tags import Usage
from microsumm.corpus import Corpus
from microsumm.corpus.copies import copy_keys
from microsumm.text.clean import unescape

MIN_WORDS, MAX_WORDS = 3, 45
# A longer post is an article, whose first paragraphs have its news.
_MAX_CHARACTERS = 2_000
_MAX_SENTENCES = 2
# A sentence of so few words can be a verdict on the one before: "Not true", "Police say".
_VERDICT_WORDS = 4
# Feeds copy a headline and add their own ending. Posts that share this many letters are one voice.
_VOICE_LETTERS = 45
_PAIRS = (("“", "”"), ("(", ")"), ("[", "]"), ("«", "»"))
_OPENS_QUOTE = re.compile(r"(?<!\S)['‘](?=\w)")
_CLOSES_QUOTE = re.compile(r"(?<=\S)['’](?!\w)")

Marked = dict[str, Any]
"""A row of `sentence_marks`."""
_SCHEMA = {
    "post": pl.Int64,
    "text": pl.String,
    "voice": pl.String,
    "start": pl.Int64,
    "sentences": pl.Int64,
    "stopped": pl.Boolean,
    "closes": pl.Boolean,
    "maybe_cut": pl.Boolean,
    "odd_tags": pl.Int64,
}


def statements_of(
    posts: Corpus, places: Mapping[str, str], *, reports_only: bool, pinned: Sequence[int] = ()
) -> Corpus:
    """A row for each statement, with the row of its `post` and that post's other columns.

    `places` are names by their lower-case spellings. A statement keeps one that is only in a tag.
    Where only reports are wanted, opinion, sympathy and the writer's own affairs are no statements.
    A pinned post is one statement, whatever it says.
    """
    texts = [_head(text) for text in unescape(posts.texts)]
    usage, languages = Usage(texts), posts.languages.to_list()
    split = [split_post(*post, usage) for post in zip(texts, languages, strict=True)]
    lengths = [len(sentences) for sentences, _ in split]
    flat = [sentence.text for sentences, _ in split for sentence in sentences]
    owners = np.repeat(np.arange(len(posts)), lengths)
    marks = sentence_marks(_as_corpus(posts, owners, flat)).to_dicts() if flat else []
    rows = []
    for row, (start, end) in enumerate(pairwise(accumulate(lengths, initial=0))):
        (sentences, tags), marked = split[row], marks[start:end]
        voice = "".join(filter(str.isalnum, "".join(s.text for s in sentences if not s.aside)))
        post = _Post(sentences, marked, posts.posts["author"][row], reports_only)
        if row in pinned:
            runs = [range(len(sentences))]
        else:
            runs = list(post.runs(cuttable=is_cuttable(languages[row])))
        where = [places[tag.lower()] for tag in tags if tag.lower() in places]
        for run in runs:
            own = [sentences[place] for place in run]
            rows.append(
                (
                    row,
                    post.text(run, where) or texts[row],
                    voice.lower()[:_VOICE_LETTERS],
                    run.start,
                    len(run),
                    bool(own) and own[-1].stopped,
                    run.stop == len(sentences),
                    any(sentence.maybe_cut for sentence in own),
                    sum(sentence.odd_tags for sentence in own),
                )
            )
    found = pl.DataFrame(rows, _SCHEMA, orient="row")
    statements = _as_corpus(posts, found["post"].to_numpy(), found["text"].to_list()).posts
    return Corpus(statements.with_columns(*found.drop("text"), *copy_keys(found["text"])))


def _head(text: str) -> str:
    return text if len(text) <= _MAX_CHARACTERS else text[:_MAX_CHARACTERS] + "…"


def _as_corpus(posts: Corpus, rows: np.ndarray, texts: list[str]) -> Corpus:
    own = posts.posts.select("index", "time", "first_time", "author", "support")[rows]
    return Corpus(
        own.with_columns(
            text=pl.Series(texts, dtype=pl.String), language=posts.languages.gather(rows)
        )
    )


class _Post:
    def __init__(
        self, sentences: list[Sentence], marks: list[Marked], author: str | None, reports_only: bool
    ) -> None:
        self._sentences, self._marks = sentences, marks
        self._author, self._reports_only = author, reports_only

    def runs(self, *, cuttable: bool) -> Iterator[range]:
        """Without word lists for its language, a post is taken whole or not at all."""
        count = len(self._sentences)
        if self._reports_only and any(mark["unreal"] for mark in self._marks):
            count = 0
        if not cuttable:
            runs = [range(count)] if count else []
        else:
            runs = [
                range(start, start + length)
                for start in range(count)
                for length in range(1, min(_MAX_SENTENCES, count - start) + 1)
                # A sentence that can stand alone is a statement of its own.
                if length == 1 or not self._stands_alone(range(start + 1, start + length))
            ]
        return filter(self._stands_alone, runs)

    def text(self, run: range, places: list[str]) -> str:
        if not run:
            return ""
        own, marks = self._sentences[run.start : run.stop], self._marks[run.start : run.stop]
        text = _capitalized(own[0].text)
        for before, sentence in pairwise(own):
            after = _capitalized(sentence.text) if before.end == "." else sentence.text
            text += f"{'' if text[-1] in '.?' else before.end} {after}"
        text += "…" * own[-1].cut
        if self._reports_only and marks[0]["we"] and (speaker := self._speaker(own[0])):
            text = f"{speaker}: {text}"
        named = any(mark["local"] for mark in marks) or any(
            p.lower() in text.lower() for p in places
        )
        if places and not named:
            text += f" ({', '.join(dict.fromkeys(places))})"
        link = self._link(run)
        return f"{text} {link}" if link else text

    def _speaker(self, sentence: Sentence) -> str | None:
        return sentence.speaker or self._author

    def _link(self, run: range) -> str | None:
        """The link that a reader needs in order to act."""
        acts = any(self._marks[place]["acting"] for place in run)
        return self._sentences[run[-1]].link if acts else None

    def _stands_alone(self, run: range) -> bool:
        return self._is_whole(run) and self._can_start(run) and self._loses_nothing(run)

    def _is_whole(self, run: range) -> bool:
        own, marks = self._sentences[run.start : run.stop], self._marks[run.start : run.stop]
        linked = self._link(run) is not None
        for sentence, mark in zip(own, marks, strict=True):
            if sentence.cut or sentence.aside or mark["asks"]:
                return False
            if mark["broken"] and not sentence.stopped:
                return False
            if sentence.unfinished and not (linked and sentence is own[-1]):
                return False
            if sentence is not own[0] and sentence.opens:
                return False
            # What follows a headline is mostly its story, as far as there was room.
            if (
                sentence is not own[0]
                and own[0].end == ":"
                and not (sentence.stopped or mark["phone"])
            ):
                return False
            unseen = mark["points"] or mark["teases"]
            if mark["unserious"] or (
                self._reports_only
                and (
                    mark["personal"]
                    or mark["opinion"]
                    or (unseen and not (linked or mark["phone"]))
                )
            ):
                return False
        words = sum(mark["words"] for mark in marks)
        return MIN_WORDS <= words <= MAX_WORDS and _is_closed(" ".join(s.text for s in own))

    def _can_start(self, run: range) -> bool:
        sentence, mark = self._sentences[run.start], self._marks[run.start]
        if (mark["contrast"] and not sentence.opens) or mark["pronoun"]:
            return False
        if self._reports_only and mark["we"] and not self._speaker(sentence):
            return False
        if sentence.opens:
            return True
        before = self._marks[: run.start]
        earlier = " ".join(s.text for s in self._sentences[: run.start])
        if mark["sequel"] or self._sentences[run.start - 1].end not in ".;؛":
            return False
        if not _is_closed(earlier) or (not mark["saying"] and any(m["saying"] for m in before)):
            return False
        if ": " in earlier and not mark["saying"] and not mark["phone"]:
            return False
        if mark["phone"] or not self._reports_only:
            return True
        # It has to say for itself what and where it is about. Advice goes with what it follows.
        general = mark["named"] and mark["hazard"] and not any(m["local"] for m in before)
        return general or (mark["local"] and not mark["commands"])

    def _loses_nothing(self, run: range) -> bool:
        """No other part of the post doubts it, qualifies it or says whose word it is."""
        for place, (sentence, mark) in enumerate(zip(self._sentences, self._marks, strict=True)):
            if place in run:
                continue
            brief = mark["words"] <= _VERDICT_WORDS and not sentence.cut
            if mark["doubt"] or (sentence.aside and (mark["negation"] or mark["asks"])):
                return False
            if place >= run.stop and brief and (mark["negation"] or mark["saying"] or mark["asks"]):
                return False
            if place == run.stop and mark["contrast"]:
                return False
        return True


def _is_closed(text: str) -> bool:
    """Whether each quotation and bracket that opens in the text ends in it."""
    paired = all(text.count(opening) == text.count(closing) for opening, closing in _PAIRS)
    if "'" in text or "‘" in text:
        paired &= len(_OPENS_QUOTE.findall(text)) <= len(_CLOSES_QUOTE.findall(text))
    return paired and text.count('"') % 2 == 0


def _capitalized(text: str) -> str:
    """Not so "iPhone"."""
    return text[0].upper() + text[1:] if text.split()[0].islower() else text
