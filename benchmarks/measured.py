"""The command, followed by its peak memory in MiB on standard error (Linux)."""

import atexit
import re
import sys
from pathlib import Path

from microsumm.cli import main


def peak_mebibytes() -> float:
    # Unlike getrusage, this does not count what the parent held before it forked.
    peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    return int(peak) / 1024


if __name__ == "__main__":
    atexit.register(lambda: print(peak_mebibytes(), file=sys.stderr))
    main()
