"""What requests hold. The names and meanings are those of the command and Python."""

import dataclasses
import json
from typing import TYPE_CHECKING, Annotated, Any, Literal

from fastapi import UploadFile
from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema, create_model, field_validator

from microsumm.pipeline.request import Request
from microsumm.read.options import ReadOptions
from microsumm.registry import DEFAULT_METHOD
from microsumm.summary import Summary
from microsumm.web import limits
from microsumm.web.methods import check_options

Text = Annotated[str, Field(max_length=limits.TEXT_LENGTH)]
Index = Annotated[int, Field(ge=0, lt=2**63)]
Indexes = Annotated[tuple[Index, ...], Field(max_length=limits.PINS_OR_DROPS)]
Format = Literal["json", "html", "markdown", "csv", "text"]
Posts = Annotated[
    list[Any], WithJsonSchema({"type": "array", "items": {"type": ["string", "object"]}})
]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Settings(_Strict):
    k: int | None = Field(None, ge=1, le=limits.POSTS, description="How many posts; 20 if unset.")
    words: int | None = Field(None, ge=1, le=limits.WORDS, description="Most words, instead of k.")
    method: Text = Field(DEFAULT_METHOD, description="A name from /api/methods.")
    options: dict[str, Any] = Field({}, description="The method's options, from /api/methods.")
    seed: Index = Field(0, description="The same input and seed give the same summary.")
    query: Text | None = Field(None, description="Words to focus on.")
    since: Text | None = Field(None, description="From this date or time, in UTC.")
    until: Text | None = Field(None, description="Up to this time, or this whole date.")
    language: Text | None = Field(None, description="Only these, as in en or en,es.")
    place: Text | None = Field(None, description="Only posts about this place or places in it.")
    every: Text | None = Field(None, description="A timeline of what is new in each period: 6h.")
    pin: Indexes = Field((), description="Keep the posts with these indexes.")
    drop: Indexes = Field((), description="Never choose these indexes.")
    explain: bool = Field(False, description="Say why each post is there and what it stands for.")

    @field_validator("options")
    @classmethod
    def _short_and_whole(cls, options: dict[str, Any]) -> dict[str, Any]:
        written = json.dumps(options, ensure_ascii=False)
        if len(written) > limits.OPTIONS_LENGTH or not written.isprintable():
            most = limits.OPTIONS_LENGTH
            raise ValueError(f"They should be at most {most:,} printable characters")
        return options

    def request(self, **changes: Any) -> Request:
        values = self.model_dump(include=set(Settings.model_fields)) | changes
        check_options(values["method"], values["options"])
        return Request(**values)


class Output(Settings):
    format: Format = "json"
    pick: Index | None = Field(None, description="This summary of the Pareto front, from 0.")

    @property
    def explained(self) -> bool:
        return self.explain or self.format == "html"

    def picked(self, summary: Summary) -> Summary:
        return summary if self.pick is None else summary.pick(self.pick)


class OfSource(Output):
    revision: Text | None = Field(
        None, description="Stay with this revision of a store, if it is the one last read."
    )


class View(OfSource):
    compare: list[Text] = Field(
        [], max_length=limits.COMPARED_METHODS, description="Methods to show beside the first."
    )


if TYPE_CHECKING:
    _ReadOptions = _Strict
else:
    _ReadOptions = create_model(
        "ReadOptions",
        __base__=_Strict,
        **{
            field.name: (field.type, Field(field.default, description=field.metadata["help"]))
            for field in dataclasses.fields(ReadOptions)
        },
    )


class Reading(_ReadOptions):
    documents: bool = Field(False, description="The files are documents: choose sentences.")
    keep_copies: bool = Field(False, description="Do not merge reposts and copies.")

    def reading(self) -> dict[str, Any]:
        return self.model_dump(include=set(Reading.model_fields))


class Upload(Reading):
    files: list[UploadFile] = Field(description="Files in any format that microsumm reads.")


class Summarize(Reading, Output):
    posts: Posts = Field(description="Texts, or objects as a platform or a table gives them.")
