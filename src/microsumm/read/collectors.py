"""The exports of collecting tools, as `collectors.toml` describes them."""

import re
import tomllib
from dataclasses import dataclass, field
from importlib.resources import files


@dataclass(frozen=True)
class Collector:
    name: str = ""
    has: tuple[str, ...] = ()
    fields: dict[str, list[str]] = field(default_factory=dict)
    link: str = ""
    zone: str = ""
    markup: str = ""
    marks: dict[str, list[str]] = field(default_factory=dict)

    @property
    def link_parts(self) -> list[str]:
        """Text and names, in turn."""
        return re.split("[{}]", self.link)

    @property
    def columns(self) -> list[str]:
        named = (name for names in self.fields.values() for name in names)
        return [*named, *self.link_parts[1::2], *(name for name, _ in self.marks.values())]


def _collector(name: str, entry: dict) -> Collector:
    settings = {key: entry.pop(key) for key in ("has", "link", "zone", "markup") if key in entry}
    marks = {key: entry.pop(key) for key in ("private", "context") if key in entry}
    return Collector(name, fields=entry, marks=marks, **settings)


_ENTRIES = tomllib.loads((files(__package__) / "collectors.toml").read_text("utf-8"))
COLLECTORS = [_collector(name, entry) for name, entry in _ENTRIES.items()]
