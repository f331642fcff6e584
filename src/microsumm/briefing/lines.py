"""Put the chosen statements under their headings, each with its sources."""

from datetime import UTC, datetime

import numpy as np

from microsumm.brief_report import (
    BRIEF_SECTIONS,
    DISPUTED,
    HAPPENED,
    HELP,
    STATE,
    WARNINGS,
    Line,
)
from microsumm.briefing.aspects import among
from microsumm.briefing.candidates import Candidates
from microsumm.briefing.judgement import FRESH_HOURS, Judgement
from microsumm.briefing.masking import without_sender
from microsumm.briefing.model import Model, bundled_model, bundled_topic_model
from microsumm.briefing.running_story import RunningStory, is_running_story
from microsumm.briefing.selection import Goal, select
from microsumm.briefing.situation import Situation
from microsumm.briefing.staleness import OLD_HOURS
from microsumm.briefing.topical import Topics
from microsumm.digest.evidence import Evidence
from microsumm.digest.themed import ThemeSections
from microsumm.types import Floats, posts_from

MOST_SOURCES = 3
_SURELY = 0.8
# A smaller theme is labelled by a post or two. In a running story, its posts share little else.
_POSTS_TO_NAME = (5, 9)
_LEAST_POSTS = 6
_NO_THEME = "main points"
_NO_TIME = datetime.min.replace(tzinfo=UTC)


def lines_of(candidates: Candidates, model: Model | None, words: int) -> list[Line]:
    """Section by section, by the bundled model unless another is given."""
    if not len(candidates.statements):
        return []
    if candidates.evidence.disaster:
        return _on_disaster(Judgement(candidates, model or bundled_model()), words)
    return _on_topic(Judgement(candidates, model or bundled_topic_model()), words)


def _on_topic(judgement: Judgement, words: int) -> list[Line]:
    candidates, running = judgement.candidates, is_running_story(judgement)
    goal: Goal = RunningStory(judgement) if running else Topics(judgement, words)
    rows = select(candidates, goal, words)
    if running:  # The outcome, and then how it came about.
        rows[1:] = sorted(rows[1:], key=candidates.lateness.__getitem__)
    posts = candidates.posts[rows].tolist()
    themes, least = _themes(candidates.evidence, running=running)
    named = themes.headings(posts, least) if themes else {}
    rest = "other" if named and (not running or posts[0] in named) else _NO_THEME
    sections = [named.get(post, rest) for post in posts]
    order = [*sections[:running], *(themes.order if themes else ()), rest]
    lines = (_line(candidates, *own, goal.quality) for own in zip(rows, sections, strict=True))
    return sorted(lines, key=lambda line: order.index(line.section))


def _themes(evidence: Evidence, *, running: bool) -> tuple[ThemeSections | None, int]:
    """With the least posts of one that gets a heading. A few posts have themes only if those are
    separate subjects."""
    found = evidence.themes or ThemeSections.of(evidence.corpus, evidence.findings, _LEAST_POSTS)
    if found and found.are_separate(evidence.corpus):
        return found, 2
    return evidence.themes, _POSTS_TO_NAME[running]


def _on_disaster(judgement: Judgement, words: int) -> list[Line]:
    candidates = judgement.candidates
    situation = Situation(judgement, words)
    rows = select(candidates, situation, words)
    lead = next((row for row in rows if not candidates.pinned[row]), None)
    sections = {
        row: _section(judgement, row, leads=row == lead, stands=situation.standing[row])
        for row in rows
    }
    lines = {row: _line(candidates, row, sections[row], judgement.worth) for row in rows}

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
    quoted = tuple(map(without_sender, sources))
    return Line(section, statement["text"], len(agreeing), quoted, statement["first_time"], pinned)


def _section(judgement: Judgement, row: int, *, leads: bool, stands: bool) -> str:
    candidates, place = judgement.candidates, np.searchsorted(judgement.rows, row)
    if judgement.disputed[place] and not candidates.marks.has("correction")[row]:
        return DISPUTED
    if candidates.cues["phone"][row]:
        return HELP
    if (
        stands
        and candidates.dated
        and candidates.age[row] < FRESH_HOURS
        and judgement.aspects[row] @ among("warning") > _SURELY
    ):
        return WARNINGS
    # Only doubt or denial puts a line in dispute.
    logits = judgement.sections[place]
    section = BRIEF_SECTIONS[np.where(np.equal(BRIEF_SECTIONS, DISPUTED), -np.inf, logits).argmax()]
    if leads and candidates.cues["hazard"][row] and section not in (HELP, WARNINGS):
        return HAPPENED
    # What may be out of date does least harm as a part of what happened.
    old = section == WARNINGS and candidates.age[row] > OLD_HOURS
    return HAPPENED if old or (section in (STATE, WARNINGS, HELP) and not stands) else section
