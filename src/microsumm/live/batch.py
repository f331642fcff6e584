"""What a source hands to the store."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any

from microsumm.read.incremental import Changes


@dataclass(frozen=True)
class Batch:
    """Changes that are committed together with the cursor that follows them, or not at all."""

    changes: Changes = field(default_factory=Changes)
    """Its posts may have a `fingerprint`, by which those without an id are known again."""
    feed: str = ""
    """Names the place that the cursor and the aliases are valid for. It holds no secret."""
    cursor: Any = None
    """Plain data from which the source can resume; None leaves the stored cursor as it is."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """For ids of posts, the names by which this feed will announce their deletion."""
    deleted_aliases: Sequence[str] = ()
    erased: Sequence[str] = ()
    """Bluesky accounts that were deleted, as `at://DID/`. Their posts are not kept for a return."""
    replaces: Collection[bytes] = ()
    """Fingerprints of the tentative posts that an earlier reading of the same bytes gave."""
    ordered: bool = False
    """The feed tells a post's history in order, so a deletion need not be remembered."""
    gap: bool = False
    """The notices say that posts may be missing for good."""


def fingerprint(*parts: object) -> bytes:
    """Part of the store's format."""
    return blake2b("\0".join(map(str, parts)).encode(errors="replace"), digest_size=12).digest()
