"""The model's rebuilding, and the digest of real events that a model has not seen."""

from statistics import fmean

import msgspec
import pytest

import microsumm
from microsumm.bench.dataset import read_dataset
from microsumm.bench.train_digest.classifier import fit_classifier
from microsumm.bench.train_digest.labelled import read_events
from microsumm.bench.train_digest.references import fit_weights
from microsumm.corpus import Corpus
from microsumm.digest.method import Digest
from microsumm.digest.model import bundled_model
from microsumm.metrics.rouge import Scorer


@pytest.fixture(scope="module")
def labelled(shared):
    return read_events(shared / "data" / "crisislex" / "T26")


@pytest.fixture(scope="module")
def summarized(dutta):
    return read_dataset(dutta)


def test_west_texas_with_a_model_of_other_events(labelled, shared):
    *others, texas = labelled
    (path,) = shared.glob(f"data/crisislex/T26/{texas.name}*.csv")
    model = msgspec.structs.replace(bundled_model(), classifier=fit_classifier(others))
    summary = microsumm.summarize(path, k=20, method=Digest().with_model(model))
    for words in ("254-202-1100", "under evacuation", "to 14"):
        assert sum(words in text for text in summary.texts) == 1
    labels = texas.labels["informative"][[post.index for post in summary.posts]]
    assert fmean(labels) >= 0.85


def test_the_bundled_weights_without_an_event_are_those_of_the_other_three(summarized):
    others = [event for event in summarized if event.name != "hblast"]
    fitted = fit_weights(others, bundled_model().classifier)
    assert Digest().unseen("hblast").model().weights == pytest.approx(fitted, abs=0.05)


def test_rouge_on_unseen_events_is_above_the_best_peers(summarized):
    def f1(event, method):
        texts = microsumm.summarize(event.texts, event.length, method).texts
        return Scorer(event.references).score(texts, ["rouge-2"])["rouge-2"]["f1"]

    digest = fmean(f1(event, Digest().unseen(event.name)) for event in summarized)
    assert digest > max(0.21, fmean(f1(event, "lsa") for event in summarized))


def test_the_model_knows_its_events_and_none_is_among_the_labelled_ones(labelled, summarized):
    for marked, event in zip(bundled_model().events, summarized, strict=True):
        assert marked.is_in(Corpus.from_posts(event.posts.frame))
        assert not any(marked.is_in(other.corpus) for other in labelled)
