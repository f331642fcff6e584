"""What is asked of a brief, besides the length, filters and pins of a `Request`."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, timezone, tzinfo
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

from microsumm.errors import OptionError
from microsumm.read.zones import zone_named

if TYPE_CHECKING:
    from microsumm.briefing.changes import Earlier
    from microsumm.briefing.model import Model
    from microsumm.briefing.writer import Writer

DEFAULT_WORDS = 250


@dataclass(frozen=True)
class BriefRequest:
    timezone: tzinfo = UTC
    earlier: "Earlier | None" = None
    writer: "Writer | None" = None
    model: "Model | None" = None
    """Instead of the bundled one, to score an event that it was not fitted to."""

    @classmethod
    def of(cls, arguments: Mapping[str, Any]) -> "BriefRequest":
        """From a public function's `locals()`. A mistake shows now, not after a long read."""
        earlier = writer = None
        if (source := arguments["since_brief"]) is not None:
            from microsumm.briefing.changes import read_earlier

            earlier = read_earlier(source)
        if bool(arguments["writer"]) != bool(arguments["writer_model"]):
            raise OptionError("A writer needs both --writer URL and --writer-model NAME.")
        if arguments["writer"]:
            from microsumm.briefing.writer import Writer

            writer = Writer(arguments["writer"], arguments["writer_model"])
        return cls(shown_zone(arguments["timezone"]), earlier, writer)


def shown_zone(name: str | None) -> tzinfo:
    zone = zone_named(name or "UTC")
    return ZoneInfo(zone) if isinstance(zone, str) else timezone(zone)
