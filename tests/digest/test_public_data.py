"""The model's rebuilding, and the digest of real events that a model has not seen."""

from statistics import fmean

import msgspec
import pytest

import microsumm
from microsumm.digest.method import Digest
from microsumm.digest.model import bundled_model
from microsumm.digest.train.crisislex import INFORMATIVE_LABEL, fit_kinds, read_events
from microsumm.digest.train.references import Summarized, fit_weights
from microsumm.read.dataset import read_dataset


@pytest.fixture(scope="module")
def labelled(shared):
    return read_events(shared / "data" / "crisislex" / "T26")


@pytest.fixture(scope="module")
def summarized(dutta):
    return {event.name: Summarized.of(event) for event in read_dataset(dutta)}


def test_west_texas_with_a_model_of_other_events(labelled):
    *others, texas = labelled
    assert "West_Texas" in texas.name
    model = msgspec.structs.replace(fit_kinds(others), weights=bundled_model().weights)
    summary = microsumm.summarize(texas.path, k=20, method=Digest().with_model(model))
    for words in ("254-202-1100", "under evacuation", "to 14"):
        assert sum(words in text for text in summary.texts) == 1
    labels = texas.labels["informativeness"][[post.index for post in summary.posts]]
    assert fmean(labels == INFORMATIVE_LABEL) >= 0.85


def test_the_bundled_weights_without_an_event_are_those_of_the_other_three(summarized):
    others = [event for name, event in summarized.items() if name != "hblast"]
    fitted, bundled = (
        fit_weights(others, bundled_model()),
        Digest().unseen("hblast").model().weights,
    )
    assert bundled.traits == pytest.approx(fitted.traits, abs=0.05)
    assert (bundled.rarity, bundled.term) == pytest.approx((fitted.rarity, fitted.term), abs=0.05)


def test_rouge_on_unseen_events_is_above_the_best_peers(summarized):
    model = bundled_model()
    scores = [e.rouge_2_f1(model, model.without(name).weights) for name, e in summarized.items()]
    assert fmean(scores) > 0.215


def test_no_event_with_references_is_among_the_labelled_ones(labelled, summarized):
    assert labelled[0].overlaps(labelled[0].corpus)
    assert not any(a.overlaps(b.corpus) for a in labelled for b in summarized.values())
