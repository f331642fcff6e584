"""Read a block of CSV with polars, if it is so well formed that no reader could take it amiss."""

import numpy as np
import polars as pl

from microsumm.types import Ints

_QUOTE, _LINE_END = b'"\n'


def sound_end(data: bytes, separator: str) -> int | None:
    """Where the last whole record ends. None if a quote stands anywhere but around a cell."""
    if not data.endswith(b"\n"):
        return None
    octets = np.frombuffer(data, np.uint8)
    quotes = np.flatnonzero(octets == _QUOTE)
    # The place before the first byte is the last one, a line end.
    outside = np.concatenate([octets[quotes[::2] - 1], octets[quotes[1::2] + 1]])
    if not ((outside == ord(separator)) | (outside == _LINE_END) | (outside == _QUOTE)).all():
        return None
    end, count = len(data), len(quotes)
    while count % 2:
        end = data.rfind(b"\n", 0, quotes[count - 1]) + 1
        count = int(quotes.searchsorted(end))
    return end


def read(data: bytes, separator: str, names: list[str], wanted: list[str]) -> pl.DataFrame | None:
    """From whole records with sound quotes. None if one has too few or too many cells."""
    # A header also keeps polars from taking the first bytes for a sign of compression.
    header = separator.join(f"c{at}" for at in range(len(names)))
    frame = pl.scan_csv(f"{header}\n".encode() + data, separator=separator, infer_schema=False)
    chosen = (pl.col(f"c{at}").alias(name) for at, name in enumerate(names) if name in wanted)
    try:
        rows = frame.select(chosen).collect()
    except pl.exceptions.PolarsError:
        return None
    # polars pads a short row with nulls, and sees a long one only when it reads every column.
    if rows.width == len(names) and not rows[names[-1]].has_nulls():
        return rows
    widths = _widths(data, separator)
    return rows if len(widths) == len(rows) and np.isin(widths, (0, len(names))).all() else None


def count_lines(data: bytes) -> int:
    """Several times quicker than `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == _LINE_END))


def _widths(data: bytes, separator: str) -> Ints:
    """The cells in each record; 0 for an empty line."""
    octets = np.frombuffer(data, np.uint8)
    places = np.flatnonzero((octets == _QUOTE) | (octets == _LINE_END) | (octets == ord(separator)))
    is_quote = octets[places] == _QUOTE
    places = places[~(np.logical_xor.accumulate(is_quote) | is_quote)]
    ends = np.flatnonzero(octets[places] == _LINE_END)
    return np.diff(ends, prepend=-1) * (np.diff(places[ends], prepend=-1) > 1)
