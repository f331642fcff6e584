"""Speed beside peers, and quality. Run one module as `python -m benchmarks.NAME`."""
