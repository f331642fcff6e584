"""What a brief's page says, in the order in which every format for people shows it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta, timezone
from itertools import filterfalse, groupby
from math import ceil
from unicodedata import east_asian_width

from microsumm.brief_report import DISPUTED, Brief, Change, Line, Prose
from microsumm.figures.tally import NEAR, STEP
from microsumm.render import outline
from microsumm.types import Figure, Place, Post, Reading, amount_of

CAVEAT = "As reported in posts, and not verified."
CREDIT = "Places from GeoNames (CC BY 4.0)."
WRITTEN = "A language model has reworded the lines. Its sentences were checked against them."
_PLACES_NAMED, _MANY_MENTIONS = 10, 100
# Agencies differ by less. Another magnitude is an aftershock's or a prophecy's.
_OTHER_QUAKE = 1
_RIVAL_LAPSES = timedelta(hours=24)
_SITE = re.compile(r"[^a-z\s]\S*(?: [^a-z\s]\S*)+")
# Advice for whoever runs the command, which those who are sent the page have no use for.
_OPTION_TO_GIVE = re.compile(r"[.;] (?:[^.;]* )?--[a-z][^.;]*\.$")
_ON_THE_RUN = re.compile(r"to pin(?: or drop)?\.$|`microsumm ")
# The page has two columns, as narrow as on A4 and as short as on US Letter, and a wide font.
_COLUMN_POINTS, _PAGE_POINTS, _MAP_POINTS = 250, 700, 215
_CHARACTER_EMS, _ROW_EMS = 0.52, 1.3
_HEAD_ROWS, _HEADING_ROWS, _FIGURE_ROWS, _GAP_ROWS = 12, 2, 2.2, 0.5
_TITLE_ROWS, _TITLE_CHARACTERS = 4, 50
_PRINT_SIZES = (11, 10.5, 10, 9.5, 9, 8.5, 8, 7.5, 7)


@dataclass(frozen=True)
class Entry:
    text: str
    facts: str
    """When it was posted, and how many say it."""
    sources: tuple[int, ...]
    change: Change | None = None
    lone: bool = False
    line: Line | None = None

    @property
    def mark(self) -> str:
        return self.change.kind.upper() if self.change else ""

    @property
    def was(self) -> str:
        return f"was: {self.change.was}" if self.change and self.change.was else ""

    @property
    def cited(self) -> str:
        return "".join(f"[{number}]" for number in self.sources)

    @property
    def details(self) -> str:
        return "; ".join(filter(None, [self.facts, self.was]))


@dataclass(frozen=True)
class Part:
    heading: str
    entries: list[Entry]
    prose: bool = False


@dataclass(frozen=True)
class Source:
    number: int
    support: int
    posts: Sequence[Post]

    @property
    def backing(self) -> str:
        if self.support == 1:
            return "One source"
        shown = f", of which {len(self.posts)}" * (0 < len(self.posts) < self.support)
        return outline.count_of(self.support, "independent post") + shown

    @property
    def remark(self) -> str:
        return "" if self.posts else "not quoted, for private details"


@dataclass
class Sheet:
    brief: Brief
    figures: list[Entry] = field(init=False)
    parts: list[Part] = field(init=False)
    dispute: Part = field(init=False)
    sources: list[Source] = field(init=False, default_factory=list)

    def __post_init__(self) -> None:
        brief = self.brief
        self.figures = [self._figure(figure) for figure in brief.figures]
        lines = [self._line(line) for line in brief.lines]
        self.parts = []
        for section, own in groupby(zip(brief.lines, lines, strict=True), lambda x: x[0].section):
            prose = [self._prose(said, lines) for said in brief.prose if said.section == section]
            entries = prose or [entry for _, entry in own]
            self.parts.append(Part(outline.capitalized(section), entries, prose=bool(prose)))
        has_disputed = bool(brief.lines) and brief.lines[-1].section == DISPUTED
        disputed = self.parts.pop().entries if has_disputed else []
        disputed += [
            self._rival(figure, reading) for figure in brief.figures for reading in _rivals(figure)
        ]
        self.dispute = Part("Disputed", disputed)

    @property
    def print_size(self) -> float:
        """The largest type, in points, in which all before the notes fits one page."""
        entries = [entry for part in (*self.parts, self.dispute) for entry in part.entries]
        texts = [f"{entry.mark} {entry.text} {entry.details}" for entry in entries]
        widths = [sum(1 + (east_asian_width(c) == "W") for c in text) for text in texts]
        for size in _PRINT_SIZES:
            per_row = _COLUMN_POINTS / (_CHARACTER_EMS * size)
            rows = sum(ceil(width / per_row) + _GAP_ROWS for width in widths)
            rows += _HEADING_ROWS * (len(self.parts) + 2) + _FIGURE_ROWS * len(self.figures)
            rows += _TITLE_ROWS * (len(self.brief.title) // _TITLE_CHARACTERS)
            rows += _HEAD_ROWS + bool(self.places) * _MAP_POINTS / (_ROW_EMS * size)
            if rows * _ROW_EMS * size <= 2 * _PAGE_POINTS:
                break
        return size

    @property
    def headline(self) -> list[str]:
        brief = self.brief
        changes = "marked against the brief before"
        if brief.previous_as_of:
            changes = f"marked against the brief of {self.when(brief.previous_as_of)}"
        scope = brief.scope
        posts = outline.count_of(scope.matched or brief.input.used)
        if scope.is_narrowed and not scope.matched:
            posts = f"drawn from {posts}"
        elif scope.first:
            posts += f" since {self.when(scope.first)}"
        phrases = [
            brief.as_of and f"As of {self.when(brief.as_of)}",
            posts,
            *outline.coverage(brief, self.when, span=False),
            "key figures for the whole event" * (scope.is_narrowed and bool(brief.figures)),
            changes * brief.compared,
            CAVEAT,
        ]
        return [phrase for phrase in phrases if phrase]

    @property
    def places(self) -> list[Place]:
        near = [place for place in self.brief.places if not place.far]
        # A town and the district around it would read as one name twice.
        largest = {place.name: place for place in reversed(near)}
        near = [place for place in near if largest[place.name] is place]
        sure = [place for place in near if place.kind or _SITE.fullmatch(place.name)]
        # Among many, what one post names is as often a slip as a place.
        sure = [p for p in sure if p.size > 1 or near[0].size < _MANY_MENTIONS]
        # One word that no gazetteer has is seldom a place, unless the event is off the map.
        return (sure if near and near[0].kind else near)[:_PLACES_NAMED]

    @property
    def place_names(self) -> str:
        return ", ".join(f"{place.name} ({place.size:,})" for place in self.places)

    @property
    def notes(self) -> list[str]:
        written = any(said.written for said in self.brief.prose)
        located = any(place.kind for place in self.places)
        notices = filterfalse(_ON_THE_RUN.search, self.brief.notices)
        return [
            *(_OPTION_TO_GIVE.sub(".", notice) for notice in notices),
            *[WRITTEN] * written,
            *[CREDIT] * located,
        ]

    def conflicts(self, figure: Figure) -> list[tuple[str, list[str]]]:
        return outline.conflicts(replace(figure, history=_rivals(figure)))

    def when(self, time: datetime | None) -> str:
        if time is None:
            return ""
        local = time.astimezone(self.brief.timezone)
        # Abbreviations are ambiguous: PST is Manila's as well as California's.
        zone = timezone(local.utcoffset() or timedelta()).tzname(None)
        return f"{local.day} {local:%b %Y %H:%M} {zone}"

    def byline(self, post: Post) -> str:
        copies = f"{post.support:,} copies" * (post.support > 1)
        parts = self.when(post.time), post.author, post.source, copies, f"post {post.index}"
        return " · ".join(filter(None, parts))

    def _facts(self, time: datetime | None, support: int) -> str:
        count = "one source" if support == 1 else outline.count_of(support)
        if time is None or self.brief.as_of is None:
            return count
        local, now = (moment.astimezone(self.brief.timezone) for moment in (time, self.brief.as_of))
        year = f" {local.year}" * (local.year != now.year)
        return f"{local.day} {local:%b}{year} {local:%H:%M}, {count}"

    def _cite(self, support: int, posts: Sequence[Post]) -> tuple[int]:
        self.sources.append(Source(len(self.sources) + 1, support, posts))
        return (len(self.sources),)

    def _line(self, line: Line) -> Entry:
        facts, cited = self._facts(line.time, line.support), self._cite(line.support, line.sources)
        return Entry(line.text, facts, cited, line.change, line.support == 1, line)

    def _prose(self, said: Prose, lines: list[Entry]) -> Entry:
        own = [lines[place] for place in said.lines]
        return Entry(
            said.text if said.text[-1] in ".!。" or "://" in said.text else f"{said.text}.",
            "; ".join(dict.fromkeys(entry.facts for entry in own)),
            tuple(number for entry in own for number in entry.sources),
            next((entry.change for entry in own if entry.change), None),
            lone=any(entry.lone for entry in own),
        )

    def _reading(self, text: str, reading: Reading, change: Change | None = None) -> Entry:
        facts = self._facts(reading.last_confirmed or reading.time, reading.support)
        cited = self._cite(reading.support, reading.posts)
        return Entry(text, facts, cited, change, lone=reading.support == 1)

    def _figure(self, figure: Figure) -> Entry:
        change = self.brief.figure_changes.get(figure.label)
        text = f"{outline.capitalized(figure.label)}: {outline.qualified(figure)}"
        return self._reading(text, figure.current, change)

    def _rival(self, figure: Figure, reading: Reading) -> Entry:
        rival = amount_of(reading.value, figure.unit)
        told, confirmed = reading.time, figure.current.last_confirmed
        newer = reading.status == "unconfirmed" and not (told and confirmed and told < confirmed)
        how = "newer but unconfirmed" if newer else "also reported"
        label = outline.capitalized(figure.label)
        text = f"{label}: {rival} is {how}, against {outline.qualified(figure)}"
        return self._reading(text, reading)


def _rivals(figure: Figure) -> tuple[Reading, ...]:
    """A storm has had many categories, and a rumour that nobody has told for a day is over. Nor is
    it a dispute that some say 70 and others 75, or that 1,253 is "1,200 or more"."""
    current = figure.current
    highest = current.value * (STEP if current.qualifier == "or more" else NEAR)

    def is_live(reading: Reading) -> bool:
        told, confirmed = reading.last_confirmed or reading.time, current.last_confirmed
        if reading.status == "disputed" and current.value / NEAR < reading.value < highest:
            return False
        if figure.kind == "magnitude" and abs(reading.value - current.value) > _OTHER_QUAKE:
            return False
        over = told is not None and confirmed is not None and confirmed - told > _RIVAL_LAPSES
        return reading.status in ("disputed", "unconfirmed") and not over

    return tuple(filter(is_live, figure.history)) if figure.kind != "category" else ()
