"""What a user asks of a summary. The command, Python and the page all use these names."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from numbers import Integral
from typing import Any

import polars as pl
from propcache import cached_property

from microsumm.embed.sentences import EncoderLike
from microsumm.errors import InputError, OptionError, unknown_name
from microsumm.methods import Budget, Method
from microsumm.pipeline.filters import Filters, ThemePosts
from microsumm.read.times import TimeReader
from microsumm.registry import DEFAULT_METHOD, name_of, user_method_class

DEFAULT_POSTS = 20
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_DURATION = r"(\d{1,5}(?:\.\d+)?) ?([smhdw]|(?:sec|second|min|minute|hr|hour|day|week)s?)"


@dataclass(frozen=True)
class Request:
    k: int | None = None
    words: int | None = None
    method: str | Method = DEFAULT_METHOD
    options: Mapping[str, Any] = field(default_factory=dict)
    seed: int = 0
    query: str | None = None
    since: str | date | None = None
    until: str | date | None = None
    language: str | None = None
    place: str | None = None
    theme: ThemePosts | None = None
    every: str | timedelta | None = None
    explain: bool = False
    mapped: bool = True
    """Whether an explained summary has the places too, which take time to find."""
    pin: Sequence[int] = ()
    drop: Sequence[int] = ()
    encoder: EncoderLike | None = None
    title: str | None = None

    def __post_init__(self) -> None:
        if self.k is not None and self.words is not None:
            raise OptionError("Give the length in posts (k) or in words, not both.")
        for name, least in (("k", 1), ("words", 1), ("seed", 0)):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, Integral) and int(value) >= least):
                raise OptionError(f"{name} must be a whole number from {least} up, not {value!r}.")
        for name in ("query", "language", "place", "title"):
            if not isinstance(value := getattr(self, name), str | None):
                raise OptionError(f"{name} must be one string, not {value!r}.")
            if value and value.encode(errors="replace").decode() != value:
                raise OptionError(f"{name} has bytes that are no text in this system's encoding.")
        for name in ("pin", "drop"):
            value = getattr(self, name)
            if not (isinstance(value, Collection) and all(isinstance(i, Integral) for i in value)):
                raise OptionError(f"{name} must be a list of posts' indexes, not {value!r}.")
            object.__setattr__(self, name, tuple(map(int, value)))
        if both := set(self.pin) & set(self.drop):
            raise OptionError(f"Post {min(both)} cannot be both pinned and dropped.")
        # A mistake shows now, not after a long read.
        _ = self.summarizer, self.filters, self.period

    @classmethod
    def of(cls, arguments: Mapping[str, Any]) -> "Request":
        """From a public function's `locals()`, in which `options` has the other keywords."""
        own = {name: arguments[name] for name in cls.__dataclass_fields__.keys() & arguments}
        options = dict(own.get("options", {}))
        own["options"] = options = options.pop("options", {}) | options
        method = own.get("method", DEFAULT_METHOD)
        known = user_method_class(method).options() if isinstance(method, str) else {}
        if "encoder" in known and own.get("encoder") is not None:
            options["encoder"] = own.pop("encoder")
        for name in options:
            if name.replace("-", "_") not in known:
                raise unknown_name("option", name, known, also=arguments)
        return cls(**own)

    @cached_property
    def summarizer(self) -> Method:
        if isinstance(self.method, str):
            return user_method_class(self.method).configure(self.options)
        if not isinstance(self.method, Method):
            raise OptionError(f"method is a name or a Method object, not {self.method!r}.")
        if self.options:
            raise OptionError("Give options to the method object itself, or name the method.")
        return self.method

    @property
    def method_name(self) -> str:
        return name_of(self.method)

    @property
    def budget(self) -> Budget:
        if self.words is not None:
            return Budget(int(self.words), in_words=True)
        return Budget(int(self.k or DEFAULT_POSTS), exact=self.k is not None)

    @cached_property
    def filters(self) -> Filters:
        """A bare date includes its whole day."""
        since, until = _moment("since", self.since), _moment("until", self.until, end=True)
        place = (self.place or "").strip() or None
        drop = tuple(sorted(set(self.drop)))
        return Filters(since, until, self.language, drop, place, self.theme)

    @cached_property
    def period(self) -> timedelta | None:
        return None if self.every is None else duration(self.every)


def duration(value: str | timedelta) -> timedelta:
    period = value
    # A capital M alone could be a month.
    if isinstance(value, str) and not value.endswith("M"):
        found = re.fullmatch(_DURATION, value.strip().lower())
        period = timedelta(**{_UNITS[found[2][0]]: float(found[1])}) if found else value
    if not isinstance(period, timedelta) or period <= timedelta(0):
        raise OptionError(f"Cannot read {value!r} as a period. Write it like 30m, 6h or 1d.")
    return period


def _time_of(text: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    # Spelled as in a file, but a year or a month alone would be taken for its first day.
    if len(re.findall(r"\d+|[^\W\d]+", text)) >= 3:
        with suppress(InputError):
            return TimeReader("", None).read(pl.Series([text])).item()
    return None


def _moment(name: str, value: str | date | None, *, end: bool = False) -> datetime | None:
    if value is None:
        return None
    text = value.isoformat() if isinstance(value, date) else str(value).strip()
    if (moment := _time_of(text)) is None:
        raise OptionError(
            f"Cannot tell which time {name}={value!r} is. "
            "Write it like 2013-04-18 or 2013-04-18T06:30 (UTC)."
        )
    whole_day = moment.time() == time() and not re.search(r":|\dT\d|\d ?[ap]m", text, re.IGNORECASE)
    return moment + timedelta(days=1) if end and whole_day and moment.date() < date.max else moment
