"""The one rule for what is private or deleted. Every record passes it, in `Records.add`.

A sign is a field with a certain name and value. It counts on the post itself and on what the post
belongs to: its author, its chat, the envelope around it and the post that it reposts. It does not
count on a post that is only quoted or replied to. A platform's reader adds what no field's name
shows, such as the audience of an ActivityPub note.
"""

import re
from functools import lru_cache

import polars as pl

from microsumm.read.columns import plain

NOTICE = "Includes private posts, as --include-private asked. Mind whom you pass this on to."
HINT = "If they are yours to read, add --include-private."

_TRUE = r"true|t|1(\.0)?|yes|y"
_SET = ""
"""Any time, id or reason: all but the many ways of writing that there is none."""
_NOT_SET = r"|-|0(\.0)?|false|no|none|null|nil|n/?a|#n/a|nan|nat|<na>|\\N|\{\}|\[\]|000[01]-0.*"
_AUDIENCE = (
    r".*(private|direct|follower|friends|mutual|specified|limited|protected|only.?me|circle).*|dm"
)
_SIGNS = {
    "private": {
        "visibility privacy privacystatus": _AUDIENCE,
        "protected private privateaccount privateitem secret forfriend dm directmessage": _TRUE,
        "dmconversationid recipientid": _SET,
        "eventtype": "messagecreate",
        "wascomment": r"false|0(\.0)?",
        # Only Reddit's modmail has this, true or false.
        "isinternal": "true|false",
        "subreddittype": "private|employees_only|gold_only",
        "chattype channeltype": "private.*|personal.*|direct.*|group|im|mpim|dm",
        "labels": ".*!no-unauthenticated.*",
    },
    "deleted": {
        "deleted removed wasdeletedlater": _TRUE,
        "deletedat deletedon removedat removedbycategory": _SET,
        "status": "deleted|removed",
    },
}
_OWNERS = (
    "user author account owner privacy chat channel envelope post tweet status data meta "
    "messagecreate target reblog retweetedstatus retweetedtweet retweet"
).split()
_SIGN_OF = {
    name: (kind, values)
    for kind, signs in _SIGNS.items()
    for names, values in signs.items()
    for name in names.split()
}
_NAME = re.compile(f"(?:{'|'.join(_OWNERS)})*?(?:is)??({'|'.join(_SIGN_OF)})")
# A table may hold an author or a boosted post as text in one cell.
_IN_A_CELL = r"""["'](?:protected["']: ?[Tt]rue|visibility["']: ?["'](?:private|direct))"""


@lru_cache(maxsize=4096)
def is_owner(name: str) -> bool:
    return plain(name) in _OWNERS


@lru_cache(maxsize=4096)
def is_sign(name: str) -> bool:
    return bool(_NAME.fullmatch(plain(name)))


def signs(names: list[str], text: str = "") -> list[tuple[str, pl.Expr]]:
    """Tests for "private" and "deleted" on these columns, where `text` is the text's own."""
    found, holder = [], text[: text.rfind(".") + 1]
    for name in names:
        value = pl.col(name).cast(pl.String)
        if sign := _NAME.fullmatch(plain(name.removeprefix(holder))):
            kind, values = _SIGN_OF[sign[1]]
            found.append(
                (kind, has_value(value, values) if values else ~has_value(value, _NOT_SET))
            )
        elif is_owner(name) and name != text:
            found.append(("private", value.str.contains(_IN_A_CELL)))
    return found


def has_value(column: pl.Expr, values: str) -> pl.Expr:
    return column.str.contains(rf"(?is)^\s*(?:{values})\s*$")


def joined(tests: list[tuple[str, pl.Expr]]) -> dict[str, pl.Expr]:
    """For each kind, whether any of its tests holds."""
    kinds = dict(tests)
    return {kind: pl.any_horizontal(test for k, test in tests if k == kind) for kind in kinds}


def withhold(rows: pl.DataFrame, *, private: pl.Series, deleted: pl.Series) -> pl.DataFrame:
    """Such rows stay only as marks. A private one stops its reposts, but no post of the same id."""
    id, original = (pl.col(n) if n in rows else pl.lit(None, pl.String) for n in ("id", "original"))
    return rows.with_columns(
        index=pl.when(~private).then("index"),
        id=pl.when(~private).then(id),
        original=pl.when(private).then(id).when(~deleted).then(original),
        deleted=private | deleted,
    )
