"""What a source hands to the store."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any

import polars as pl

from microsumm.types import POST_SCHEMA


@dataclass(frozen=True)
class Batch:
    """Changes that are committed together with the cursor that follows them, or not at all."""

    posts: pl.DataFrame = field(default_factory=POST_SCHEMA.to_frame)
    """`POST_SCHEMA` and, optionally, `version` and a `fingerprint` for posts without an id."""
    deleted: Sequence[str] = ()
    """Ids of posts, or `at://DID/` for all the posts of a Bluesky account."""
    feed: str = ""
    """Names the place that the cursor and the aliases are valid for. It holds no secret."""
    cursor: Any = None
    """Plain data from which the source can resume; None leaves the stored cursor as it is."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """For ids of posts, the names by which this feed will announce their deletion."""
    deleted_aliases: Sequence[str] = ()
    outgrown: Collection[bytes] = ()
    """Fingerprints of posts that turned out to be the first part of a line."""
    skipped: int = 0
    ordered: bool = False
    """The feed tells a post's history in order, so its last word always stands."""


def fingerprint(*parts: object) -> bytes:
    """Part of the store's format."""
    return blake2b("\0".join(map(str, parts)).encode(errors="replace"), digest_size=12).digest()
