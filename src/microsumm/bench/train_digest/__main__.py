"""Rebuild the model: `python -m microsumm.digest.train CRISISLEX_T26 DUTTA_DATASET [IDRISI]`."""

import sys
from pathlib import Path

import msgspec

from microsumm.bench.dataset import read_dataset
from microsumm.bench.train_digest.classifier import fit_classifier
from microsumm.bench.train_digest.labelled import read_events
from microsumm.bench.train_digest.references import fit_weights
from microsumm.corpus import Corpus
from microsumm.digest.model import MODEL_FILE, Model
from microsumm.errors import InputError
from microsumm.methods.training import TrainingEvent

CREDIT = [
    "Kinds of post: learned from CrisisLexT26 (Olteanu, Vieweg and Castillo, CSCW 2015; MIT).",
    "Weights: fitted to the reference summaries of Dutta et al., IEEE Intelligent Systems 2018.",
]
IDRISI_CREDIT = "Kinds of post: also from IDRISI (Suwaileh, Elsayed and Imran, 2023; CC BY 4.0)."


def rebuild(crisislex: Path, dataset: Path, idrisi: Path | None = None) -> None:
    labelled, events = read_events(crisislex), read_dataset(dataset)
    labelled += read_events(idrisi) if idrisi else []
    marked = [TrainingEvent.of(e.name, Corpus.from_posts(e.posts.frame)) for e in events]
    for event in marked:
        # Leaving an event's summaries out would mean little if its posts were labelled too.
        if twin := next((other for other in labelled if event.is_in(other.corpus)), None):
            raise InputError(f"{event.name} and {twin.name} are the same event.")
    classifier = fit_classifier(labelled)
    without = {
        event.name: fit_weights([other for other in events if other is not event], classifier)
        for event in events
    }
    model = Model(
        classifier,
        fit_weights(events, classifier),
        marked,
        without,
        CREDIT + [IDRISI_CREDIT] * bool(idrisi),
    )
    Path(str(MODEL_FILE)).write_bytes(msgspec.json.encode(model, order="sorted") + b"\n")
    print(MODEL_FILE)


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    try:
        rebuild(*map(Path, sys.argv[1:]))
    except InputError as error:
        sys.exit(str(error))
