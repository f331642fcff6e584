"""What the page asks for, and the report that it is given."""

from dataclasses import dataclass, field
from typing import Any, Literal

import jinja2
from fastapi.exceptions import RequestValidationError
from pydantic import Field, ValidationError

from microsumm.brief_report import Brief
from microsumm.errors import MicrosummError
from microsumm.place_report import Places
from microsumm.render import brief, html, places, themes
from microsumm.result import Result
from microsumm.summary import FrontSummary, Summary
from microsumm.theme_report import Themes
from microsumm.web import limits
from microsumm.web.marks import Mark, Marks, Token
from microsumm.web.questions import (
    BriefQuestion,
    PlacesQuestion,
    Question,
    Strict,
    SummaryQuestion,
    Text,
    ThemesQuestion,
)
from microsumm.web.snapshot import Snapshot
from microsumm.web.wording import reworded, with_page_words

# The page's controls.html takes the place of the report's, which has no buttons.
templates = html.templates.overlay(
    loader=jinja2.ChoiceLoader(
        [jinja2.PackageLoader("microsumm.web"), jinja2.PackageLoader("microsumm.render")]
    )
)

_QUESTIONS: dict[str, type[Question]] = {
    "brief": BriefQuestion,
    "posts": SummaryQuestion,
    "themes": ThemesQuestion,
    "places": PlacesQuestion,
}


class View(Strict):
    view: Literal["brief", "posts", "themes", "places"] = "brief"
    settings: dict[str, Any] = Field({})
    """The fields of that view's question."""
    pin: list[Token] = Field([], max_length=limits.PINS_OR_DROPS)
    drop: list[Token] = Field([], max_length=limits.PINS_OR_DROPS)
    compare: list[Text] = Field([], max_length=limits.COMPARED_METHODS)
    revision: Text | None = None
    hold: bool = False

    def marks(self, snapshot: Snapshot) -> Marks:
        return Marks(snapshot.prepared.table.frame, self.pin, self.drop)

    def question(self, snapshot: Snapshot, marks: Marks, format: str) -> Question:
        kind, own = _QUESTIONS[self.view], {"drop": marks.drop, "format": format}
        if self.view != "brief" and not self.settings.get("title"):
            own["title"] = f"{snapshot.title()}: {self.view}"
        pins = {"pin": marks.pin} if "pin" in kind.model_fields else {}
        try:
            return kind.model_validate(self.settings | own | pins)
        except ValidationError as error:
            mistakes = [e | {"loc": ("body", *e["loc"])} for e in error.errors()]
            raise RequestValidationError(mistakes) from None


@dataclass(frozen=True)
class Shown:
    """With a `refusal` there is no report, but the marks that may be its cause can be undone."""

    revision: str
    newest: int
    """The highest index, above which a store's posts are yet to come."""
    pinned: list[Mark]
    dropped: list[Mark]
    report: str = ""
    theme: str | None = None
    refusal: str = ""


@dataclass(frozen=True)
class _Column:
    method: str
    summary: Summary | None = None
    error: str = ""
    indexes: set[int] = field(default_factory=set)


def shown(view: View, snapshot: Snapshot) -> Shown:
    marks, indexes = view.marks(snapshot), snapshot.prepared.table.frame["index"]
    about = snapshot.revision, indexes[-1] if len(indexes) else -1, marks.pinned, marks.dropped
    try:
        result, report = _report(view, view.question(snapshot, marks, "html"), snapshot, marks)
    except MicrosummError as error:
        return Shown(*about, refusal=reworded(str(error)))
    return Shown(*about, report, result.scope.theme)


def _report(view: View, question: Question, snapshot: Snapshot, marks: Marks) -> tuple[Result, str]:
    if isinstance(question, SummaryQuestion):
        name, context = "posts.html", _posts(question, view.compare, snapshot)
        result = context["summary"]
    elif isinstance(result := with_page_words(question.answer(snapshot)), Brief):
        name, context = "sheet.html", brief.html_context(result)
    elif isinstance(result, Themes):
        name, context = "themes.html", {"result": result, "words": themes}
    else:
        assert isinstance(result, Places)
        name, context = "places.html", {"summary": result, "words": places}
    context |= {"frame": "frame.html", "scope": "", "marks": marks, "limits": limits}
    return result, templates.get_template(name).render(context)


def _posts(question: SummaryQuestion, compare: list[str], snapshot: Snapshot) -> dict[str, Any]:
    def column(asked: SummaryQuestion) -> _Column:
        # The map has a view of its own.
        summary = with_page_words(asked.answer(snapshot, mapped=False))
        return _Column(summary.method, summary, indexes=_indexes(summary))

    columns = [first := column(question)]
    for method in (method for method in dict.fromkeys(compare) if method != first.method):
        try:
            plain: dict[str, Any] = {"method": method, "options": {}, "pick": None}
            columns.append(column(question.model_copy(update=plain)))
        except MicrosummError as error:
            columns.append(_Column(method, error=reworded(str(error))))
    assert first.summary
    same = (n for n, other in enumerate(first.summary.front) if _indexes(other) == first.indexes)
    picked = next(same, None) if question.pick is None else question.pick
    return {"summary": first.summary, "columns": columns, "picked": picked}


def _indexes(summary: Summary | FrontSummary) -> set[int]:
    return {post.index for post in summary.posts}
