"""Each platform's module has a `NAME`, the `MARKS` (keys) of which its records have at least
one, and `record(item)`, which gives None for an item that is not the platform's."""

from math import isnan

from microsumm.read.platforms import bluesky, mastodon, reddit, slack, telegram, x
from microsumm.read.platforms.record import Item, Record
from microsumm.read.records import Skip

_PLATFORMS = (bluesky, mastodon, telegram, reddit, slack, x)
MARKS = frozenset().union(*(platform.MARKS for platform in _PLATFORMS))


def recognize(item: Item, formats: dict[str, None]) -> Record | None:
    """Notes the platform's name in `formats`."""
    for platform in _PLATFORMS:
        if platform.MARKS.isdisjoint(item):
            continue
        if float in map(type, item.values()):
            # Records that went through pandas have NaN for what is absent.
            item = {k: v for k, v in item.items() if not (isinstance(v, float) and isnan(v))}
        try:
            found = platform.record(item)
        except (AttributeError, LookupError, TypeError, ValueError, OverflowError):
            return Record(skip=Skip.BROKEN)
        if found:
            formats[platform.NAME] = None
            return found
    return None
