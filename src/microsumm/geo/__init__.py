"""Place names in posts, where they are, and where the event is. Nothing here uses the network."""

from microsumm.geo.geography import Geography, find_places
from microsumm.geo.screen import may_be_about

__all__ = ["Geography", "find_places", "may_be_about"]
