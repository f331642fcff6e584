"""Whether a store is still being fed."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from microsumm.store import WatchStatus

# One check may be missed while the watcher works on a large update.
_MISSED_CHECKS, _SLACK = 2, timedelta(seconds=30)
# In an event that is worth watching, a longer silence more likely means a broken feed.
_LONGEST_SILENCE = timedelta(minutes=15)


@dataclass(frozen=True)
class Status:
    revision: str
    now: datetime
    """By the server's clock, to tell ages from."""
    last_post: datetime | None
    last_check: datetime | None
    warnings: list[str]


def status_of(revision: str, watch: WatchStatus, now: datetime) -> Status:
    beat, warnings = watch.heartbeat, []
    patience = _MISSED_CHECKS * beat.interval + _SLACK if beat else _SLACK
    if beat is None:
        warnings.append("No watcher has reported to this store, so new posts may not arrive.")
    elif beat.closed:
        warnings.append("The watcher has stopped, so no new posts arrive.")
    elif now - beat.checked > patience:
        warnings.append("The watcher is late: it has stopped, or cannot reach its source.")
    if watch.last_post and now - watch.last_post > max(_LONGEST_SILENCE, patience):
        warnings.append("The last post is old, so this may be out of date.")
    return Status(revision, now, watch.last_post, beat.checked if beat else None, warnings)
