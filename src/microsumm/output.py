"""Write results so that a file is never half written and an input never overwritten."""

import os
import shutil
import uuid
from collections.abc import Iterable
from pathlib import Path

from microsumm.errors import OptionError
from microsumm.read.earlier_output import is_earlier_output
from microsumm.read.files import STANDARD_INPUT, expand

_HEAD_BYTES = 2**16


def check_output(output: Path, inputs: Iterable[Path]) -> None:
    """Refuse a place that cannot or must not be written, before the work starts."""
    if output.is_dir():
        raise OptionError(f"{output} is a folder; --output needs a file name.")
    if not output.parent.is_dir():
        raise OptionError(f"Cannot write {output}: the folder {output.parent} does not exist.")
    if not output.is_file():
        return
    _check_writable(output)
    named = list(inputs)
    with output.open("rb") as file:
        is_result = is_earlier_output(file.read(_HEAD_BYTES).decode(errors="replace"))
    for path in expand(named):
        # An earlier result in an input folder is not read, so it may be written again.
        is_read = path in named or not is_result
        stat = os.fstat(0) if path == STANDARD_INPUT else path.stat()
        if is_read and os.path.samestat(output.stat(), stat):
            raise OptionError(f"{output} is part of the input; give --output another name.")


def _check_writable(output: Path) -> None:
    """Replacing a file needs no right to write it, so the system would not refuse."""
    if output.exists() and not (output.stat().st_mode & 0o222 and os.access(output, os.W_OK)):
        raise OptionError(f"{output} is read-only; give --output another name.")


def write_whole(output: Path, content: bytes) -> None:
    if output.exists() and not output.is_file():
        # A pipe or a device cannot be replaced.
        output.write_bytes(content)
        return
    _check_writable(output)
    output = output.resolve()
    draft = output.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            if output.exists():
                shutil.copymode(output, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(output)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(output)) from None
    finally:
        draft.unlink(missing_ok=True)
