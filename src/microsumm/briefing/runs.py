"""Which runs of a post's sentences mean the same on their own.

What cannot be cut out safely is no statement. Most facts are posted in many wordings, so little is
lost by being strict.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile, pairwise
from typing import NamedTuple

from propcache import cached_property

from microsumm.briefing.labels import is_flag, listed
from microsumm.briefing.marks import Marked
from microsumm.briefing.sentences import INNER_LINK, Sentence

_MIN_WORDS, _MAX_WORDS, _MOST_SENTENCES = 3, 55, 6
# Each is weighed against all others. A post that has more in 2,000 characters is no report.
_MOST_IN_POST = 150
# A sentence of so few words can be a verdict on the one before: "Not true", "Police say".
_VERDICT_WORDS = 4
# One of so few words that tells nothing is a scrap: "More soon", "Epoch Times".
_SCRAP_WORDS = 2
_CLAUSE_WORDS = 5
_TOLL = r"(?:at least |more than |over )?\d[\d,]* (?:\w+ )?(?:dead|killed|injured|hurt|missing)\b"
_NEXT_CLAUSE = re.compile(rf"and (?:the|an?|all|more|at least|\d+) |{_TOLL}", re.IGNORECASE)
_COUNTED = re.compile(r"(?i)\b(?:dead|die[sd]?|kill(?:s|ed)|toll|injure[sd]|hurt|missing)\b")
_SO_MANY_MISSING = re.compile(
    r"(?i)(?:at least |another )?\w+ (?:more |others? |people )*"
    r"(?:is |are |remains? )?(?:still )?(?:missing|unaccounted for)"
)
_ONLINE = re.compile(r" (?:or (?:visit|see|check|go to)|at)$")
_PAIRS = (("“", "”"), ("(", ")"), ("[", "]"), ("«", "»"))
_ENCLOSING = re.compile(r"""["“”()\[\]«»'‘]""")
_OPENS_QUOTE = re.compile(r"(?<!\S)['‘](?=\w)")
_CLOSES_QUOTE = re.compile(r"(?<=\S)['’](?!\w)")


class Worded(NamedTuple):
    text: str
    """With its speaker or in quotes if it says "we", and the link that a reader needs to act."""
    words: str
    """Without those."""


@dataclass(frozen=True)
class SplitPost:
    sentences: list[Sentence]
    marks: list[Marked]
    tags: Marked
    """The marks of the hashtags that are part of no sentence."""
    author: str | None
    reports_only: bool
    """Opinion and the writer's own affairs are then no statements."""
    among_many: bool
    """Others are then likely to tell what an unknown "we" does."""

    def runs(self, *, cuttable: bool) -> list[range]:
        """Each sentence with those that it needs, or with a next one that needs it. Without word
        lists for its language, a post is taken whole or not at all."""
        count, everything = len(self.sentences), [*self.marks, self.tags]
        if (
            not 0 < count <= _MOST_IN_POST
            or self.tags.doubt
            or self.tags.joke
            or self.tags.staged
            or any(mark.unreal for mark in everything)
        ):
            return []
        # As in "Evacuation order for Alby #lifted".
        if self.tags.ends and not any(mark.ends for mark in self.marks):
            return []
        if not cuttable or count == 1:
            whole = range(sum(sentence.aside for sentence in self.sentences), count)
            return [whole] if self._stands_alone(whole) else []
        return [run for start in range(count) for run in self._runs_from(start)]

    def _runs_from(self, start: int) -> Iterator[range]:
        ends = range(start + 1, min(start + _MOST_SENTENCES, len(self.sentences)) + 1)
        shortest = next((end for end in ends if self._stands_alone(range(start, end))), None)
        if shortest is None or (shortest > start + 1 and self._is_call(start)):
            return
        yield range(start, shortest)
        if shortest == start + 1 < len(self.sentences) and not self._is_call(start):
            leans = self.marks[shortest].we or not self._stands_alone(range(shortest, shortest + 1))
            pair = range(start, shortest + 1)
            if leans and not self._is_scrap(shortest) and self._stands_alone(pair):
                yield pair

    def first_clause(self, run: range) -> str | None:
        """Of a sentence that goes on to a toll or another fact, which may not last as long."""
        sentence, mark = self.sentences[run.start], self.marks[run.start]
        clause, _, rest = sentence.text.partition(", ")
        if len(run) > 1 or not rest or not self.reports_only:
            return None
        if not (rest.split()[0].lower() in listed("consequences") or _NEXT_CLAUSE.match(rest)):
            return None
        bound = mark.doubt or mark.saying or mark.negation or mark.qualified or mark.remains
        # Part of a list of tolls would pass for the whole.
        bound |= bool(_COUNTED.search(clause))
        bound |= mark.we or mark.acting or mark.phone or mark.commands or mark.ends
        words = clause.split()
        opening, closing = words[0].lower(), words[-1].lower()
        # "After the dam failed, 20 are dead" starts with no clause of its own.
        leads = opening in listed("open") and opening not in listed("articles", "closing")
        leads |= opening.endswith("ing") or closing in listed("open")
        named = any(word[0].isupper() for word in words[1:])
        credited = any(joint in rest for joint in (": ", " - ", " – ", " — ", "(", "["))
        if bound or leads or credited or len(words) < _CLAUSE_WORDS or not named:
            return None
        whole = _is_closed([Sentence(clause)]) and not sentence.inner_links
        return _capitalized(clause) if whole else None

    @property
    def own_words(self) -> str:
        """Without a remark on the post that it quotes, or a call for attention."""
        places = dropwhile(self._is_call, range(len(self.sentences)))
        return "".join(self.sentences[p].text for p in places if not self.sentences[p].aside)

    def wording(self, run: range, places: list[str]) -> Worded:
        """`places` are those of the post's tags, which are added if it names none."""
        text = joined = self._joined(run)
        where = self._where(run, joined, places)
        if self.marks[run.start].we:
            speaker = self.sentences[run.start].speaker or self.author
            text = f"{speaker.lstrip('@')}: {joined}" if speaker else f"“{joined}”"
        return Worded(" ".join(filter(None, [text, where, self._link(run)])), f"{joined} {where}")

    def _joined(self, run: range) -> str:
        own = self.sentences[run.start : run.stop]
        text = _capitalized(own[0].text)
        for before, sentence in pairwise(own):
            after = _capitalized(sentence.text) if before.end == "." else sentence.text
            text += (
                before.end * (text.rstrip('"”')[-1:] not in ".?!")
                + " " * (before.end != "。")
                + after
            )
        text += "…" * own[-1].cut
        for link in (link for sentence in own for link in sentence.inner_links):
            text = text.replace(INNER_LINK, link, 1)
        return text

    def _where(self, run: range, text: str, places: list[str]) -> str:
        if not places or any(mark.local for mark in self.marks[run.start : run.stop]):
            return ""
        named = any(place.lower() in text.lower() for place in places)
        return "" if named else f"({', '.join(dict.fromkeys(places))})"

    def _link(self, run: range) -> str | None:
        last = self.sentences[run[-1]]
        acts = any(self.marks[place].acting for place in run) or _ONLINE.search(last.text[-12:])
        return last.link if acts else None

    def _stands_alone(self, run: range) -> bool:
        marks = self.marks[run.start : run.stop]
        # "Helpline numbers: …" says enough.
        least = _MIN_WORDS - (marks[0].phone and marks[0].hotline)
        return (
            least <= sum(mark.words for mark in marks) <= _MAX_WORDS
            and all(self._is_fit(place, run) for place in run)
            and _is_closed(self.sentences[run.start : run.stop])
            and self._starting[run.start]
            and not any(self._is_needed(place, run) for place in range(len(self.marks)))
        )

    def _is_fit(self, place: int, run: range) -> bool:
        """Whole, and no question, joke or remark."""
        sentence, mark = self.sentences[place], self.marks[place]
        if sentence.cut or sentence.aside or mark.joke or mark.sympathy:
            return False
        if mark.asks:
            return place + 1 in run and self._is_answered(place)
        linked = self._link(run) is not None
        sure_end = sentence.stopped and not sentence.false_stop
        if not sure_end and (mark.broken or (sentence.unfinished and not linked)):
            return False
        # What follows a headline is mostly its story, as far as there was room for it.
        story = place > run.start and self.sentences[place - 1].end == ":"
        story &= bool(sentence.link or sentence.maybe_cut or sentence.false_stop)
        if (story and not (sure_end or mark.phone)) or (place > run.start and sentence.opens):
            return False
        # "Water quality is good. Yet!" is a joke or a doubt, and no report.
        if sentence.starred or (place > run.start and mark.contrast and mark.words == 1):
            return False
        # "Find your zone:" is nothing without its link.
        if sentence.announces and mark.words <= _VERDICT_WORDS and not (linked or mark.phone):
            return False
        lists = sentence.set_off and ": " in sentence.text
        # "This is false" points to the sentence before it, where there is no link to point to.
        follows = place > run.start and not (self.among_many or any(s.link for s in self.sentences))
        seen = linked or mark.phone or sentence.inner_links or lists
        seen = seen or (follows and not self._is_idle(place))
        unseen = mark.points and not seen
        return not (self.reports_only and (mark.remark or unseen))

    def _is_answered(self, place: int) -> bool:
        """It is a question that the next sentence needs: "Need a tarp? Call 555-0142"."""
        question, answer = self.marks[place : place + 2]
        leans = question.addressing or answer.answering
        return question.asks and leans and not (question.doubt or answer.asks)

    @cached_property
    def _starting(self) -> list[bool]:
        return list(map(self._can_start, range(len(self.sentences))))

    @cached_property
    def _completing(self) -> list[bool]:
        return [False, *map(self._completes, range(1, len(self.sentences)))]

    def _can_start(self, place: int) -> bool:
        sentence, mark, before = self.sentences[place], self.marks[place], self.marks[:place]
        unknown = self.among_many and not (sentence.speaker or self.author)
        if mark.dangles or (self.reports_only and mark.we and unknown):
            return False
        if sentence.opens or (place == 1 and self._is_call(0) and not mark.sequel):
            return not (self.reports_only and mark.replies)
        earlier = self.sentences[:place]
        if mark.sequel or mark.contrast or mark.pronoun or earlier[-1].end not in ".;؛":
            return False
        labelled = any(": " in s.text or s.end == ":" for s in earlier) and not sentence.set_off
        spoken = labelled or any(m.saying for m in before)
        if not _is_closed(earlier) or (spoken and not (mark.saying or mark.phone)):
            return False
        if not self.reports_only:
            return True
        if sentence.set_off and (mark.begins or mark.ends or mark.needs or mark.hotline):
            return ": " in sentence.text or mark.named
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
            own = self.marks[run.start : run.stop]
            # A number to call stays with the need that it is for.
            if (
                mark.needs
                and any(m.phone for m in own)
                and not any(m.hotline or m.needs for m in own)
            ):
                return True
            return place == run.start - 1 and self._frames(place)
        verdict = mark.words <= _VERDICT_WORDS and not sentence.cut
        goes_on = all(s.end not in ".;؛" for s in self.sentences[run.stop - 1 : place])
        return (
            (verdict and (mark.negation or mark.saying or mark.asks))
            or (verdict and mark.joke and place == run.stop)
            or (goes_on and (mark.negation or self.marks[run.start].contrast))
            or (mark.saying and self.sentences[place - 1].end == ";" and place == run.stop)
            or mark.amends
            or (place == run.stop and (mark.contrast or self._limits(place)))
            or (self._completing[place] and not any(self._starting[run.stop : place]))
        )

    def _completes(self, place: int) -> bool:
        """No list has all the ways to limit a report or take it back. So whatever goes on from one
        stays with it, unless that plainly has no bearing on it."""
        sentence, mark = self.sentences[place], self.marks[place]
        joint = self.sentences[place - 1].end
        # A headline's semicolon mostly parts two facts, and the second is often a toll.
        if sentence.opens or joint not in ".;؛" or (joint != "." and mark.numbered):
            return False
        # A new paragraph is a new matter, unless it has a word that reaches back.
        leans = mark.sequel or mark.dangles or mark.narrows or mark.qualified or mark.negation
        if sentence.set_off and not (leans or mark.saying):
            return False
        # The missing are found, and what was told before them stays true.
        if _SO_MANY_MISSING.fullmatch(sentence.text):
            return False
        broken_off = sentence.maybe_cut or (sentence.unfinished and not sentence.stopped)
        if sentence.cut or broken_off or self._is_idle(place):
            return False
        return not (self._starting[place] and self._is_fit(place, range(place, place + 1)))

    def _frames(self, place: int) -> bool:
        """Whether it may say how the next is meant: "For staff only", "Here is the plan"."""
        sentence, mark = self.sentences[place], self.marks[place]
        if (mark.narrows and mark.words <= _VERDICT_WORDS) or self._is_answered(place):
            return True
        own = not (sentence.aside or sentence.cut or self._is_idle(place))
        return own and (mark.points or mark.remark) and self.reports_only

    def _is_idle(self, place: int) -> bool:
        """It only exclaims, condoles, asks, credits, or points to a link."""
        sentence, mark = self.sentences[place], self.marks[place]
        if mark.sympathy or mark.asks or is_flag(sentence.text):
            return True
        if mark.negation or mark.narrows or mark.qualified or mark.unsure or mark.phone:
            return False
        points = mark.points and (bool(sentence.link) or mark.words <= _SCRAP_WORDS + 1)
        loose = sentence.link or sentence.false_stop or not sentence.stopped
        credits = self._is_scrap(place) and bool(mark.named or loose)
        return mark.feels or mark.joke or points or credits

    def _is_call(self, place: int) -> bool:
        """It only calls for attention: "Update", "Wow", "Thank you, Alby"."""
        sentence, mark = self.sentences[place], self.marks[place]
        bears = mark.doubt or mark.negation or mark.narrows or mark.joke or mark.asks
        if mark.words > _SCRAP_WORDS + 2 * mark.feels or sentence.end != "." or bears:
            return False
        return mark.remark or is_flag(sentence.text)

    def _is_scrap(self, place: int) -> bool:
        mark = self.marks[place]
        tells = (
            mark.ends or mark.begins or mark.hazard or mark.phone or mark.acting or mark.commands
        )
        tells |= mark.numbered and mark.words > 1
        locates = mark.local and not self.marks[place - 1].local
        return mark.words <= _SCRAP_WORDS and not (tells or locates)

    def _limits(self, place: int) -> bool:
        """Whether the sentence before it would mislead without it."""
        mark, before = self.marks[place], self.marks[place - 1]
        short = mark.words <= _VERDICT_WORDS and not self.sentences[place].cut
        return (
            (mark.remains and before.ends)  # Order lifted for Alby. Quay Road remains closed
            or (short and mark.narrows)  # Bridge closed. Northbound only
            or (mark.negation and mark.dangles and mark.remark)  # No it hasn't, I was wrong
            or (mark.phone and not mark.words)  # Call the coast guard. 555-0142
            or mark.amends
            or (short and before.numbered and mark.numbered and mark.remark)  # 40 dead. Sorry, 14
            or self.sentences[place].starred
        )


def _is_closed(sentences: list[Sentence]) -> bool:
    """Whether each quotation and bracket that opens in them ends in them."""
    text = " ".join(sentence.text for sentence in sentences)
    if not _ENCLOSING.search(text):
        return True
    paired = all(text.count(opening) == text.count(closing) for opening, closing in _PAIRS)
    if "'" in text or "‘" in text:
        paired &= len(_OPENS_QUOTE.findall(text)) <= len(_CLOSES_QUOTE.findall(text))
    return paired and text.count('"') % 2 == 0


def _capitalized(text: str) -> str:
    """Not so "iPhone"."""
    return text[0].upper() + text[1:] if text.split()[0].islower() else text
