"""Tables I to IV and Figures 2 to 6 of Saini et al. 2019, with the paper's figures beside ours."""

from pathlib import Path

from microsumm.bench.report import Report
from microsumm.bench.saini2019.experiment import run_experiment
from microsumm.bench.saini2019.figures import figures
from microsumm.bench.saini2019.tables import tables
from microsumm.errors import OptionError

_MOST_RUNS = 100


def reproduce(folder: Path, *, seed: int = 0, runs: int = 5, keep_copies: int = 0) -> Report:
    """Every figure is a mean of `runs` runs, whose seeds count up from `seed`."""
    if not 2 <= runs <= _MOST_RUNS:
        raise OptionError(f"runs must be from 2, which the t-test needs, to {_MOST_RUNS}.")
    results = run_experiment(folder, range(seed, seed + runs), keep_copies=bool(keep_copies))
    return Report(tables(results), figures(results))
