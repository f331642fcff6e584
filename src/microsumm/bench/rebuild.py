"""Rebuild the bundled ensemble models: `python -m microsumm.bench.rebuild DATASET`."""

import sys

from microsumm.bench.dataset import read_dataset
from microsumm.bench.dutta2018.tables import supervised_forms
from microsumm.bench.train import examples
from microsumm.ensembles.supervised import Supervised
from microsumm.pipeline.request import Request


def rebuild(dataset: str) -> None:
    # With copies merged, as they are when `summarize` uses the models.
    prepared = examples(read_dataset(dataset), Request(method="voting"), keep_copies=False)
    for method in supervised_forms().values():
        assert isinstance(method, Supervised)
        method.fit(prepared, seed=0).save(method.bundled_path())
        print(method.bundled_path())


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    rebuild(sys.argv[1])
