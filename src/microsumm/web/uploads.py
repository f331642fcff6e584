"""Read uploaded files from a private folder that is gone before the answer is sent."""

import os
import re
import shutil
from collections.abc import Callable
from contextvars import copy_context
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

import polars as pl
from fastapi import UploadFile

from microsumm.errors import InputError, MicrosummError
from microsumm.pipeline.api import prepare
from microsumm.pipeline.prepared import Prepared
from microsumm.progress import listening, report, track
from microsumm.web.bodies import Upload
from microsumm.web.sources import Source, fixed

# A file system allows 255 bytes, and a character takes up to four.
_NAME_LENGTH = 60


def title(names: list[str]) -> str:
    return names[0] + (f" and {len(names) - 1:,} more" if len(names) > 1 else "")


def read_upload(upload: Upload, worded: Callable[[str], str] = str) -> Source:
    with TemporaryDirectory(prefix="microsumm-") as temporary:
        folder = Path(temporary).resolve()
        # Messages name the user's files, not the place where the server had them.
        place = re.compile(rf"{re.escape(f'{folder}{os.sep}')}\d+{re.escape(os.sep)}")
        paths = [
            _save(file, folder / str(number))
            for number, file in enumerate(track(upload.files, "Receiving files"))
        ]
        outer = copy_context()
        try:
            with listening(lambda label, *steps: outer.run(report, place.sub("", label), *steps)):
                table = prepare(paths, **upload.reading()).table
        except MicrosummError as error:
            raise InputError(place.sub("", str(error))) from None
    table = replace(
        table,
        frame=table.frame.with_columns(pl.col("id", "source").str.replace(place.pattern, "")),
        notices=tuple(worded(place.sub("", notice)) for notice in table.notices),
    )
    prepared = Prepared(table, keep_copies=upload.keep_copies)
    return fixed(title([path.name for path in paths]), prepared)


def _save(file: UploadFile, folder: Path) -> Path:
    """Under its own name, for messages and endings, less all that could lead somewhere else."""
    given = PureWindowsPath(file.filename or "").name
    name = re.sub(r'[\x00-\x1f<>:"/\\|?*\[\]]', "_", given)[-_NAME_LENGTH:].strip(". ")
    folder.mkdir()
    path = folder / (name or "posts")
    with path.open("wb") as copy:
        shutil.copyfileobj(file.file, copy)
    return path
