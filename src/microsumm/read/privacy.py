"""The columns that mark a row as private, deleted or mere context."""

import polars as pl

from microsumm.read.columns import plain
from microsumm.read.records import Skip

_PRIVATE = ("private", "direct", "followers", "specified", "limited")
_TRUE = ("true", "1", "1.0", "yes")
_SIGNS = {
    "visibility": (_PRIVATE, Skip.PRIVATE),
    "authorprotected": (_TRUE, Skip.PRIVATE),
    "userprotected": (_TRUE, Skip.PRIVATE),
    "deleted": (_TRUE, Skip.DELETED),
    "isdeleted": (_TRUE, Skip.DELETED),
    "matchquery": (("false", "0", "0.0"), Skip.CONTEXT),
}


def reasons(names: list[str]) -> list[pl.Expr]:
    """For each such column, why a row is left out; null where it is not."""
    have = {plain(name): pl.col(name).cast(pl.String).str.strip_chars() for name in names}
    return [
        pl.when(have[name].str.to_lowercase().is_in(values)).then(pl.lit(reason.value))
        for name, (values, reason) in _SIGNS.items()
        if name in have
    ]
