"""What a summarization method is."""

import inspect
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any, ClassVar, Self

import msgspec
import msgspec.inspect as schema
import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.corpus.strata import Quota, Strata
from microsumm.errors import OptionError, unknown_name
from microsumm.findings import Findings
from microsumm.methods.budget import Budget, Picks
from microsumm.methods.shortlist import varied_shortlist
from microsumm.types import Floats, Ints, Mask, Selection

# A hundredth of each partition, which this quota holds up to a hundred million posts.
_SHORTLISTED, _SHORTLISTED_SHARE = Quota("shortlisted", total=100_000, drawn=100_000), 0.01


def option(help: str, *, local: bool | tuple[str, ...] = False, **limits: Any) -> msgspec.Meta:
    """Describe an option: `damping: Annotated[float, option("...", gt=0, lt=1)] = 0.85`.

    Mark it `local` if its value can name a file or start a download, or list the choices that
    do. The page refuses those.
    """
    return msgspec.Meta(description=help, extra={"local": local}, **limits)


@dataclass(frozen=True)
class OptionInfo:
    name: str
    default: Any
    help: str
    choices: tuple[Any, ...]
    local: bool | tuple[str, ...]
    type: schema.Type


class Method(msgspec.Struct, frozen=True):
    """Subclasses declare their options as fields, and their docstring's first line is shown."""

    source: ClassVar[str] = ""
    """The paper that defines the method."""
    with_figures: ClassVar[bool] = False
    """Whether its summaries come with the key figures that the posts report."""
    whole_up_to: ClassVar[int] = 2_000_000
    """Posts, in about 3 GiB. Of more, it gets a sample and what `screen` picks."""

    def select(self, corpus: Corpus, budget: Budget, rng: np.random.Generator) -> Selection:
        raise NotImplementedError

    def given(self, findings: Findings) -> "Method":
        """This method, for `findings.corpus` or its parts. Most have no use for the findings."""
        return self

    def limit(self) -> int | None:
        """The most distinct posts that `select` handles well. Past it, it gets a shortlist."""
        return None

    def shortlist(self, corpus: Corpus, size: int) -> Ints:
        """At most `size` rows that deserve a closer look, found in near-linear time."""
        return varied_shortlist(corpus, size)

    def screen(self, posts: pl.DataFrame) -> Strata:
        """Of one partition's distinct posts, those that a random sample must not miss.

        They have the columns of `Corpus.posts`, and their `spaced_words` as `spaced`.
        """
        rows = self.shortlist(Corpus(posts), ceil(_SHORTLISTED_SHARE * len(posts)))
        return {_SHORTLISTED: pl.DataFrame({"row": rows})}

    def worth_reading(self, corpus: Corpus) -> Mask:
        """The posts that are better than an empty line, where a summary need not be filled."""
        return np.ones(len(corpus), dtype=bool)

    def superseded(self, corpus: Corpus, rows: Sequence[int]) -> dict[int, int]:
        """For those of the rows shown that are out of date, the row that has made each so."""
        return {}

    @classmethod
    def description(cls) -> str:
        return inspect.cleandoc(cls.__doc__ or "").partition("\n")[0]

    @classmethod
    def options(cls) -> dict[str, OptionInfo]:
        struct = schema.type_info(cls)
        assert isinstance(struct, schema.StructType)
        return {field.name: _describe(field) for field in struct.fields}

    @classmethod
    def configure(cls, options: Mapping[str, Any]) -> Self:
        """Check options and convert those that were typed as strings."""
        values = {}
        for name, value in options.items():
            info = cls.options().get(name.replace("-", "_"))
            if info is None:
                raise unknown_name("option", name, cls.options())
            if isinstance(value, os.PathLike):
                value = os.fspath(value)
            elif isinstance(value, np.generic):
                value = value.item()
            elif isinstance(value, str) and isinstance(info.type, schema.VarTupleType):
                items = filter(None, map(str.strip, value.split(",")))
                value = [_as_listed(item, info.choices) for item in items]
            elif isinstance(value, str) and isinstance(info.type, schema.BoolType):
                value = {"yes": True, "on": True, "no": False, "off": False}.get(
                    value.lower(), value
                )
            elif isinstance(value, str):
                value = _as_listed(value, info.choices)
            values[info.name] = value
        try:
            method = msgspec.convert(values, cls, strict=False)
        except msgspec.ValidationError as error:
            problem, _, path = str(error).partition(" - at `$.")
            info = cls.options().get(path.rstrip("`").partition("[")[0])
            if info is None:
                raise OptionError(problem) from None
            hint = f"Choose from: {', '.join(map(str, info.choices))}" if info.choices else problem
            raise OptionError(
                f"Option {info.name} cannot be {values[info.name]!r}. {hint}."
            ) from None
        for name, value in msgspec.structs.asdict(method).items():
            if isinstance(value, float) and not np.isfinite(value):
                raise OptionError(f"Option {name} must be a finite number, not {value}.")
        return method


class Ranker(Method, frozen=True):
    """A method that scores each post once and takes the best."""

    def scores(self, corpus: Corpus) -> Floats:
        raise NotImplementedError

    def select(self, corpus: Corpus, budget: Budget, rng: np.random.Generator) -> Selection:
        scores = np.asarray(self.scores(corpus), dtype=float)
        if scores.shape != (len(corpus),):
            raise ValueError(f"scores() must give {len(corpus):,} numbers, not {scores.shape}.")
        return Selection(Picks(corpus, budget).fill(scores))


def _as_listed(written: str, listed: Iterable[Any]) -> str:
    """Letter case, hyphens and underscores make no difference to a choice."""

    def plain(name: str) -> str:
        return name.lower().replace("-", "").replace("_", "")

    return next((n for n in listed if isinstance(n, str) and plain(n) == plain(written)), written)


def _describe(field: schema.Field) -> OptionInfo:
    kind, help, local = field.type, "", False
    if isinstance(kind, schema.Metadata):
        help = (kind.extra_json_schema or {}).get("description", "")
        local = (kind.extra or {}).get("local", False)
        kind = kind.type
    item = kind.item_type if isinstance(kind, schema.VarTupleType) else kind
    choices = item.values if isinstance(item, schema.LiteralType) else ()
    return OptionInfo(field.name, field.default, help, choices, local, kind)
