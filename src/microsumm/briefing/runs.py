"""Which runs of a post's sentences mean the same on their own.

What cannot be cut out safely is no statement. Most facts are posted in many wordings, so little is
lost by being strict.
"""

import re
from dataclasses import dataclass
from itertools import pairwise

from microsumm.briefing.marks import Marked
from microsumm.briefing.sentences import Sentence

_MIN_WORDS, _MAX_WORDS = 3, 45
# A sentence of so few words can be a verdict on the one before: "Not true", "Police say".
_VERDICT_WORDS = 4
_PAIRS = (("“", "”"), ("(", ")"), ("[", "]"), ("«", "»"))
_OPENS_QUOTE = re.compile(r"(?<!\S)['‘](?=\w)")
_CLOSES_QUOTE = re.compile(r"(?<=\S)['’](?!\w)")


@dataclass(frozen=True)
class SplitPost:
    sentences: list[Sentence]
    marks: list[Marked]
    tags: Marked
    """The marks of the hashtags that are part of no sentence."""
    author: str | None
    reports_only: bool
    """Opinion and the writer's own affairs are then no statements."""

    def runs(self, *, cuttable: bool) -> list[range]:
        """Each sentence alone, or with a next one that needs it. Without word lists for its
        language, a post is taken whole or not at all."""
        count, everything = len(self.sentences), [*self.marks, self.tags]
        if self.tags.doubt or self.tags.joke or any(mark.unreal for mark in everything):
            return []
        if not cuttable:
            return [range(count)] if count and self._stands_alone(range(count)) else []
        alone = [self._stands_alone(range(place, place + 1)) for place in range(count)]
        leaning = (
            i for i in range(1, count) if not alone[i] or self.marks[i].we or self._limits(i)
        )
        pairs = (range(place - 1, place + 1) for place in leaning)
        singles = (range(place, place + 1) for place in range(count) if alone[place])
        return [*singles, *filter(self._stands_alone, pairs)]

    def text(self, run: range, places: list[str]) -> str:
        """With its speaker if it says "we", the `places` of its tags if it names none, and the link
        that a reader needs in order to act."""
        own, marks = self.sentences[run.start : run.stop], self.marks[run.start : run.stop]
        text = _capitalized(own[0].text)
        for before, sentence in pairwise(own):
            after = _capitalized(sentence.text) if before.end == "." else sentence.text
            text += before.end * (text[-1] not in ".?") + " " * (before.end != "。") + after
        text += "…" * own[-1].cut
        if self.reports_only and marks[0].we and (speaker := own[0].speaker or self.author):
            text = f"{speaker.lstrip('@')}: {text}"
        named = any(mark.local for mark in marks) or any(p.lower() in text.lower() for p in places)
        if places and not named:
            text += f" ({', '.join(dict.fromkeys(places))})"
        return " ".join(filter(None, [text, self._link(run)]))

    def _link(self, run: range) -> str | None:
        acts = any(self.marks[place].acting for place in run)
        return self.sentences[run[-1]].link if acts else None

    def _stands_alone(self, run: range) -> bool:
        return (
            all(self._is_fit(place, run) for place in run)
            and _MIN_WORDS <= sum(self.marks[place].words for place in run) <= _MAX_WORDS
            and _is_closed(self.sentences[run.start : run.stop])
            and self._can_start(run.start)
            and not any(self._is_needed(place, run) for place in range(len(self.marks)))
        )

    def _is_fit(self, place: int, run: range) -> bool:
        """Whole, and no question, joke or remark."""
        sentence, mark = self.sentences[place], self.marks[place]
        if sentence.cut or sentence.aside or mark.asks or mark.joke or mark.sympathy:
            return False
        linked = self._link(run) is not None
        sure_end = sentence.stopped and not sentence.false_stop
        if (mark.broken and not sure_end) or (sentence.unfinished and not linked):
            return False
        # What follows a headline is mostly its story, as far as there was room for it.
        story = place > run.start and self.sentences[place - 1].end == ":"
        story &= bool(sentence.link or sentence.maybe_cut or sentence.false_stop)
        if (story and not (sentence.stopped or mark.phone)) or (
            place > run.start and sentence.opens
        ):
            return False
        unseen = mark.points and not (linked or mark.phone)
        return not (self.reports_only and (mark.remark or unseen))

    def _can_start(self, place: int) -> bool:
        sentence, mark, before = self.sentences[place], self.marks[place], self.marks[:place]
        if mark.dangles or (
            self.reports_only and mark.we and not (sentence.speaker or self.author)
        ):
            return False
        if sentence.opens:
            return not (self.reports_only and mark.replies)
        earlier = self.sentences[:place]
        if mark.sequel or mark.contrast or mark.pronoun or earlier[-1].end not in ".;؛":
            return False
        spoken = any(m.saying for m in before) or any(
            ": " in s.text or s.end == ":" for s in earlier
        )
        if not _is_closed(earlier) or (spoken and not (mark.saying or mark.phone)):
            return False
        if not self.reports_only:
            return True
        if mark.phone:  # It has to say whose number it is.
            return mark.named or mark.hotline or mark.hazard
        # It has to say for itself what and where it is about. Advice goes with what it follows.
        general = mark.named and mark.hazard and not any(m.local for m in before)
        return general or (mark.local and not mark.commands)

    def _is_needed(self, place: int, run: range) -> bool:
        """Whether a sentence outside the run doubts it, limits it, or says whose word it is."""
        if place in run:
            return False
        sentence, mark = self.sentences[place], self.marks[place]
        if mark.doubt or (sentence.aside and (mark.negation or mark.asks)):
            return True
        if place < run.start:
            return False
        verdict = mark.words <= _VERDICT_WORDS and not sentence.cut
        goes_on = all(s.end not in ".;؛" for s in self.sentences[run.stop - 1 : place])
        return (
            (verdict and (mark.negation or mark.saying or mark.asks))
            or (goes_on and (mark.negation or self.marks[run.start].contrast))
            or (place == run.stop and (mark.contrast or self._limits(place)))
        )

    def _limits(self, place: int) -> bool:
        """As in "Order lifted for Alby. Quay Road remains closed"."""
        return self.marks[place].remains and self.marks[place - 1].ends


def _is_closed(sentences: list[Sentence]) -> bool:
    """Whether each quotation and bracket that opens in them ends in them."""
    text = " ".join(sentence.text for sentence in sentences)
    paired = all(text.count(opening) == text.count(closing) for opening, closing in _PAIRS)
    if "'" in text or "‘" in text:
        paired &= len(_OPENS_QUOTE.findall(text)) <= len(_CLOSES_QUOTE.findall(text))
    return paired and text.count('"') % 2 == 0


def _capitalized(text: str) -> str:
    """Not so "iPhone"."""
    return text[0].upper() + text[1:] if text.split()[0].islower() else text
