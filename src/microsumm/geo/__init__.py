"""Place names in posts, where they are, and where the event is. Nothing here uses the network."""

from microsumm.geo.geography import Geography, find_places

__all__ = ["Geography", "find_places"]
