"""`microsumm watch` as a real process."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any


def until(condition: Callable[[], object], seconds: float = 60) -> None:
    end = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > end:
            raise TimeoutError
        time.sleep(0.01)


class Process(subprocess.Popen):
    """Leaving its `with` block is `kill -9`. What it prints can be read while it runs."""

    def __init__(self, source: object, *arguments: object, **keywords: Any) -> None:
        line = [sys.executable, "-m", "microsumm", "watch", str(source), *map(str, arguments)]
        if (
            source in ("bluesky", "mastodon")
            and "//127.0.0.1:" not in line[line.index("--url") + 1]
        ):
            raise ValueError("Only a server on this machine may be watched.")
        self._folder = tempfile.TemporaryDirectory()
        self._out, self._err = (Path(self._folder.name, name) for name in ("out", "err"))
        with self._out.open("wb") as out, self._err.open("wb") as err:
            super().__init__(line, **{"stdout": out, "stderr": err, **keywords})

    def __exit__(self, *error: Any) -> None:
        self.kill()
        super().__exit__(*error)
        self._folder.cleanup()

    @property
    def output(self) -> str:
        return self._out.read_text("utf-8")

    @property
    def messages(self) -> str:
        return self._err.read_text("utf-8")

    def until(self, condition: Callable[[], object], seconds: float = 60) -> None:
        until(lambda: condition() or self.poll() is not None, seconds)
        if self.returncode:
            raise RuntimeError(self.messages)

    def cpu_seconds(self) -> float:
        """On Linux."""
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def mebibytes(self) -> float:
        """On Linux."""
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1024
