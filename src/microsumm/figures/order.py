"""Put claims in the order in which they were made, as far as that can be known."""

import polars as pl

# How many standard errors from chance a rank correlation must be to show which way a file runs.
_BEYOND_CHANCE, _LIKELY = 2.5, 1.2
_FORWARDS, _BACKWARDS = pl.col("index"), -pl.col("last_index")


def in_order(claims: pl.DataFrame) -> pl.DataFrame:
    """Oldest first. Claims without a time come before those with one."""
    time, timed = pl.col("time"), claims["time"].n_unique() > 1
    if timed:
        # Where only days are given, the way that the file runs orders each day.
        keys = [time, _BACKWARDS if _trend(claims, time.to_physical()) < 0 else _FORWARDS]
    else:
        keys = _by_wording(claims)
    return claims.sort(*keys, "label", "value").with_columns(timed=timed)


def numbered(ordered: pl.DataFrame) -> pl.DataFrame:
    """Each claim's `turn`, and how many claims and hours follow it."""
    time = pl.col("time")
    return ordered.with_row_index("turn").with_columns(
        claims_since=pl.len() - 1 - pl.col("turn"),
        hours_since=((time.max() - time).dt.total_minutes() / 60).fill_null(0),
    )


def _trend(claims: pl.DataFrame, quantity: pl.Expr) -> float:
    """How far a quantity grows down the file, in standard errors."""
    correlation = pl.corr("index", quantity, method="spearman").fill_nan(0).fill_null(0)
    return float(claims.select(correlation * pl.len().sqrt()).item())


def _by_wording(claims: pl.DataFrame) -> list[pl.Expr]:
    """A file without times may run either way, or neither. A rising death toll tells which."""
    stated, value = (pl.col("stance") == "stated") & ~pl.col("linked"), pl.col("value")
    revised = (stated & pl.col("revised")).mean().over("label", "value") >= 0.1
    tolls = claims.with_columns(corrected=revised).filter(stated, "official", label="dead")
    trend = 0 if tolls["corrected"].any() else _trend(tolls, value)
    if abs(trend) > _BEYOND_CHANCE:
        return [_FORWARDS if trend > 0 else _BACKWARDS]
    # Otherwise a value that a toll often "rises to" follows lower ones; a correction comes last.
    rises = (stated & pl.col("rising")).sum().over("label", "value")
    often = 4 * rises > rises.max().over("label")
    return [revised, often * value, _BACKWARDS if trend < -_LIKELY else _FORWARDS]
