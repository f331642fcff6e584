"""Every timing in docs/performance.md: python -m benchmarks [NAME...]"""

import subprocess
import sys

NAMES = (
    "brief",
    "digest",
    "themes",
    "places",
    "base_methods",
    "ensembles",
    "evolve",
    "reading",
    "scale",
    "watch",
    "page",
    "interfaces",
)

for name in sys.argv[1:] or NAMES:
    print(f"## {name}\n", flush=True)
    # A process each, so that none gains from another's imports and caches.
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
