"""What can be asked about posts. The names and meanings are those of the command and Python."""

import json
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from microsumm.brief_report import Brief
from microsumm.errors import OptionError
from microsumm.pipeline.brief_request import DEFAULT_WORDS, BriefRequest, shown_zone
from microsumm.pipeline.filters import ThemePosts
from microsumm.pipeline.places import places_of
from microsumm.pipeline.prepared import Prepared
from microsumm.pipeline.request import Request
from microsumm.pipeline.themes import ThemeRequest, themes_of
from microsumm.place_report import Places
from microsumm.registry import DEFAULT_METHOD
from microsumm.result import Result
from microsumm.summary import Summary
from microsumm.theme_report import Themes
from microsumm.topics.find import MOST_THEMES
from microsumm.web import limits
from microsumm.web.methods import check_options
from microsumm.web.snapshot import Snapshot

Text = Annotated[str, Field(max_length=limits.TEXT_LENGTH)]
Index = Annotated[int, Field(ge=0, lt=2**63)]
Indexes = Annotated[tuple[Index, ...], Field(max_length=limits.PINS_OR_DROPS)]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Question(Strict):
    seed: Index = Field(0, description="The same input and seed give the same result.")
    query: Text | None = Field(None, description="Words to focus on.")
    since: Text | None = Field(None, description="From this date or time, in UTC.")
    until: Text | None = Field(None, description="Up to this time, or this whole date.")
    language: Text | None = Field(None, description="Only these, as in en or en,es.")
    place: Text | None = Field(None, description="Only posts about this place or places in it.")
    drop: Indexes = Field((), description="Leave out the posts with these indexes.")
    title: Text | None = Field(None, description="Instead of one that is found in the posts.")
    format: str = "json"

    def answer(self, snapshot: Snapshot) -> Result:
        raise NotImplementedError

    def _request(self, **changes: Any) -> Request:
        return Request(**self.model_dump(include=set(Request.__dataclass_fields__)) | changes)


class ThemesQuestion(Question):
    n: int | None = Field(None, ge=1, le=MOST_THEMES, description="How many themes, if not all.")
    by: Text | None = Field(None, description="Compare the groups in this column.")
    format: Literal["json", "html", "markdown", "csv", "text"] = "json"

    def answer(self, snapshot: Snapshot) -> Themes:
        return snapshot.result(_themes, self._request(), ThemeRequest(self.n, self.by))


class ThemeChoice(Strict):
    """A theme's number and label change with the posts and the filters, so a post names it."""

    post: Index = Field(description="The index of one of its posts.")
    among: ThemesQuestion = Field({}, validate_default=True, description="As it was found.")

    def posts(self, snapshot: Snapshot) -> ThemePosts:
        for theme in self.among.answer(snapshot).themes:
            if self.post in theme.members:
                return ThemePosts(theme.label, tuple(theme.members))
        raise OptionError("That theme is not among the themes of these posts. Choose another.")


class Narrowable(Question):
    theme: ThemeChoice | None = Field(None, description="Only the posts of this theme.")

    def _narrowed(self, snapshot: Snapshot, **changes: Any) -> Request:
        return self._request(theme=self.theme and self.theme.posts(snapshot), **changes)


class PlacesQuestion(Narrowable):
    k: int | None = Field(None, ge=1, le=limits.POSTS, description="Posts for each; 3 if unset.")
    format: Literal["json", "html", "markdown", "csv", "text", "geojson"] = "json"

    def answer(self, snapshot: Snapshot) -> Places:
        return snapshot.result(_places, self._narrowed(snapshot))


class BriefQuestion(Narrowable):
    words: int = Field(DEFAULT_WORDS, ge=1, le=limits.WORDS, description="Most words.")
    timezone: Text | None = Field(None, description="To show times in, as in Asia/Tokyo.")
    pin: Indexes = Field((), description="Keep the posts with these indexes.")
    format: Literal["json", "html", "markdown", "text", "docx"] = "json"

    def answer(self, snapshot: Snapshot) -> Brief:
        asked = BriefRequest(shown_zone(self.timezone))
        return snapshot.result(Prepared.briefed, self._narrowed(snapshot), asked)


class SummaryQuestion(Narrowable):
    k: int | None = Field(None, ge=1, le=limits.POSTS, description="How many posts; 20 if unset.")
    words: int | None = Field(None, ge=1, le=limits.WORDS, description="Most words, instead of k.")
    method: Text = Field(DEFAULT_METHOD, description="A name from /api/methods.")
    options: dict[str, Any] = Field({}, description="The method's options, from /api/methods.")
    every: Text | None = Field(None, description="A timeline of what is new in each period: 6h.")
    pin: Indexes = Field((), description="Keep the posts with these indexes.")
    explain: bool = Field(False, description="Say why each post is there and what it stands for.")
    pick: Index | None = Field(None, description="This summary of the Pareto front, from 0.")
    format: Literal["json", "html", "markdown", "csv", "text"] = "json"

    @field_validator("options")
    @classmethod
    def _short_and_whole(cls, options: dict[str, Any]) -> dict[str, Any]:
        written = json.dumps(options, ensure_ascii=False)
        if len(written) > limits.OPTIONS_LENGTH or not written.isprintable():
            most = limits.OPTIONS_LENGTH
            raise ValueError(f"They should be at most {most:,} printable characters")
        return options

    def answer(self, snapshot: Snapshot, *, mapped: bool = True) -> Summary:
        # First, since making the request would load a method that is named by its module.
        check_options(self.method, self.options)
        explain = self.explain or self.format == "html"
        request = self._narrowed(snapshot, explain=explain, mapped=mapped)
        summary = snapshot.result(Prepared.answer, request)
        return summary if self.pick is None else summary.pick(self.pick)


def _themes(prepared: Prepared, request: Request, asked: ThemeRequest) -> Themes:
    return themes_of(prepared.view(request), request, asked)


def _places(prepared: Prepared, request: Request) -> Places:
    return places_of(prepared.view(request), request)
