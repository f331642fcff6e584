"""The command, followed by its peak memory in MiB on standard error (Linux)."""

import atexit
import re
import sys
from pathlib import Path

from microsumm.cli import main


def _print_peak() -> None:
    # Unlike getrusage, this does not count what the parent held before it forked.
    peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    print(int(peak) / 1024, file=sys.stderr)


if __name__ == "__main__":
    atexit.register(_print_peak)
    main()
