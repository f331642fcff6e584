"""Put the chosen statements under their headings, each with its sources."""

from datetime import UTC, datetime

from microsumm.brief_report import (
    BRIEF_SECTIONS,
    DISPUTED,
    HAPPENED,
    HELP,
    STATE,
    WARNINGS,
    Line,
)
from microsumm.briefing.candidates import Candidates
from microsumm.briefing.goals import Situation, Topics
from microsumm.briefing.model import Model
from microsumm.briefing.selection import select
from microsumm.briefing.subjects import SUBJECTS
from microsumm.types import SECTIONS, Floats, posts_from

MOST_SOURCES = 3
# Without a word for its subject, a line goes by the digest's model if that is this sure.
_SURE = 0.6
_NO_THEME = "main points"
_NO_TIME = datetime.min.replace(tzinfo=UTC)


def lines_of(candidates: Candidates, model: Model, words: int) -> list[Line]:
    """Section by section."""
    if not len(candidates.statements):
        return []
    if candidates.evidence.disaster:
        return _on_disaster(candidates, Situation(candidates, model), words)
    goal, themes = Topics(candidates, words), candidates.evidence.themes
    rows = select(candidates, goal, words)
    named = themes.sections(candidates.posts[rows].tolist()) if themes else {}
    lines = [
        _line(candidates, row, named.get(candidates.posts[row], _NO_THEME), goal.quality)
        for row in rows
    ]
    order = [*(themes.order if themes else ()), "other", _NO_THEME]
    return sorted(lines, key=lambda line: order.index(line.section))


def _on_disaster(candidates: Candidates, goal: Situation, words: int) -> list[Line]:
    rows = select(candidates, goal, words)
    lead = next((row for row in rows if not candidates.pinned[row]), None)
    lines = {
        row: _line(candidates, row, _section(candidates, row, leads=row == lead), goal.worth)
        for row in rows
    }

    def place(row: int) -> tuple[int, bool, float]:
        """What happened reads from its start, and the current state from the latest."""
        section, since = lines[row].section, (lines[row].time or _NO_TIME) - _NO_TIME
        direction = {HAPPENED: 1, STATE: -1}.get(section, 0)
        return BRIEF_SECTIONS.index(section), row != lead, direction * since.total_seconds()

    return [lines[row] for row in sorted(rows, key=place)]


def _line(candidates: Candidates, row: int, section: str, quality: Floats) -> Line:
    agreeing = candidates.support.independent(row, quality)
    statement = candidates.statements.posts.row(row, named=True)
    sources = posts_from(candidates.quoted[candidates.posts[agreeing[:MOST_SOURCES]]])
    pinned = bool(candidates.pinned[row])
    return Line(
        section, statement["text"], len(agreeing), tuple(sources), statement["first_time"], pinned
    )


def _section(candidates: Candidates, row: int, *, leads: bool) -> str:
    own = [subject for subject, has in zip(SUBJECTS, candidates.subjects[row], strict=True) if has]
    shares = candidates.sections[row]
    likeliest = SECTIONS[int(shares.argmax())] if shares.max() >= _SURE else "other"
    first = next((subject for subject in own if subject.section), None)
    section = first.section if first else likeliest.replace("other", HAPPENED)
    if first and first.name == "evacuation" and candidates.cues["direction"][row]:
        section = WARNINGS
    if leads and candidates.cues["hazard"][row] and section not in (DISPUTED, HELP, WARNINGS):
        return HAPPENED
    # Nobody should act on an old warning, or take an old closure for the current state.
    over = candidates.old[row] and (section == WARNINGS or (section == HELP and not first))
    return HAPPENED if over or (candidates.lapsed[row] and section in (STATE, HELP)) else section
