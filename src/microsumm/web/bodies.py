"""What the API's requests hold: a question, and the posts or how to read them."""

import dataclasses
from typing import TYPE_CHECKING, Annotated, Any

from fastapi import UploadFile
from pydantic import Field, WithJsonSchema, create_model

from microsumm.read.options import ReadOptions
from microsumm.web.questions import (
    BriefQuestion,
    PlacesQuestion,
    Question,
    Strict,
    SummaryQuestion,
    Text,
    ThemesQuestion,
)

Posts = Annotated[
    list[Any], WithJsonSchema({"type": "array", "items": {"type": ["string", "object"]}})
]

if TYPE_CHECKING:
    _ReadOptions = Strict
else:
    _ReadOptions = create_model(
        "ReadOptions",
        __base__=Strict,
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


class OfPosts(Reading, Question):
    posts: Posts = Field(description="Texts, or objects as a platform or a table gives them.")


class OfSource(Question):
    revision: Text | None = Field(
        None, description="Stay with this revision of a store, if it is among the last few read."
    )


class BriefOfPosts(BriefQuestion, OfPosts): ...


class BriefOfSource(BriefQuestion, OfSource): ...


class Summarize(SummaryQuestion, OfPosts): ...


class SummaryOfSource(SummaryQuestion, OfSource): ...


class ThemesOfPosts(ThemesQuestion, OfPosts): ...


class ThemesOfSource(ThemesQuestion, OfSource): ...


class PlacesOfPosts(PlacesQuestion, OfPosts): ...


class PlacesOfSource(PlacesQuestion, OfSource): ...
