"""Bytes to text."""

from pathlib import Path

from charset_normalizer import from_bytes

from microsumm.errors import InputError


def read_text(path: Path) -> str:
    found = from_bytes(
        Path(path).read_bytes(), threshold=100, cp_isolation=["utf_8", "utf_16", "cp1252"]
    ).best()
    if found is None:
        raise InputError(f"{path} is not a text file.")
    return str(found)
