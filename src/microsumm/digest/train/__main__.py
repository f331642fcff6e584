"""Rebuild the bundled model: `python -m microsumm.digest.train CRISISLEX_T26 DUTTA_DATASET`."""

import sys
from pathlib import Path

import msgspec

from microsumm.digest.model import MODEL_FILE
from microsumm.digest.train.crisislex import fit_kinds, read_events
from microsumm.digest.train.references import Summarized, fit_weights
from microsumm.errors import InputError
from microsumm.read.dataset import read_dataset

CREDIT = [
    "Kinds of post: learned from CrisisLexT26 (Olteanu, Vieweg and Castillo, CSCW 2015; MIT).",
    "Weights: fitted to the reference summaries of Dutta et al., IEEE Intelligent Systems 2018.",
]


def rebuild(crisislex: Path, dataset: Path) -> None:
    labelled = read_events(crisislex)
    events = [Summarized.of(event) for event in read_dataset(dataset)]
    for event in events:
        # Leaving an event's summaries out would mean little if its posts were labelled too.
        if twin := next((other for other in labelled if other.overlaps(event.corpus)), None):
            raise InputError(f"{event.name} and {twin.name} are the same event.")
    model = fit_kinds(labelled)
    model = msgspec.structs.replace(
        model,
        credit=CREDIT,
        weights=fit_weights(events, model),
        weights_without={
            event.name: fit_weights([other for other in events if other is not event], model)
            for event in events
        },
    )
    Path(str(MODEL_FILE)).write_bytes(msgspec.json.encode(model, order="sorted") + b"\n")
    print(MODEL_FILE)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        rebuild(*map(Path, sys.argv[1:]))
    except InputError as error:
        sys.exit(str(error))
