"""The bundled model, on the features that the code gives it today."""

import numpy as np
import pytest

import microsumm
from microsumm.brief_report import BRIEF_SECTIONS
from microsumm.briefing import threads
from microsumm.briefing.aspects import ASPECTS
from microsumm.briefing.gather import candidates_of
from microsumm.briefing.judgement import ALONE, IN_CONTEXT, Judgement
from microsumm.briefing.model import bundled_model
from microsumm.briefing.stories import TRAITS
from microsumm.briefing.threads import MATTERS, PHASES, bundled_thread_model
from microsumm.pipeline.request import Request


def judged(source):
    view = microsumm.prepare(source).view(Request())
    none = np.zeros(len(view.corpus), dtype=bool)
    found = candidates_of(view.findings, Request().summarizer, none, none, ~none)
    return Judgement(found, bundled_model())


@pytest.fixture(scope="module")
def judgement(sample):
    return judged(sample)


def test_the_model_was_fitted_to_these_features(judgement):
    model = judgement.model
    measures, _ = judgement.pairing(judgement.rows)
    assert model.stories.names.to_list() == ["bias", *measures, *TRAITS]
    assert model.in_context.names.to_list() == ["bias", *judgement.context.names]
    names = judgement.features.names
    measured = names.filter(~names.str.contains("^(?:term|word|first|last|tags) "))
    assert set(measured) <= set(model.alone.names)
    widths = [linear.weights.shape[1] for linear in model]
    assert widths == [len(ASPECTS), len(ALONE), 1, len(IN_CONTEXT), len(BRIEF_SECTIONS)]
    assert model.sections.names.to_list() == ["bias", *judgement.placing.names]


def test_the_thread_model_was_fitted_to_these_features(judgement):
    model, statements = bundled_thread_model(), judgement.candidates.statements
    pairs = threads.pair_features(
        statements, model.kinds(judgement.features), judgement.rows, judgement.rows
    )
    assert model.pairs.names.to_list() == ["bias", *pairs]
    assert [linear.weights.shape[1] for linear in model] == [len(MATTERS), len(PHASES), 2]


def test_same_story_is_the_regression_of_each_pair(judgement):
    measures, traits = judgement.pairing(judgement.rows)
    bias, *weights = judgement.model.stories.weights[:, 0].tolist()
    for one, other in np.random.default_rng(0).integers(len(judgement.rows), size=(50, 2)):
        pair = [*(m[one, other] for m in measures.values()), *(traits[one] * traits[other])]
        expected = 1 / (1 + np.exp(-bias - np.dot(weights, pair)))
        assert judgement.same_story[one, other] == pytest.approx(expected, abs=1e-4)
        assert judgement.same_story[other, one] == pytest.approx(expected, abs=1e-4)


def test_two_wordings_of_a_fact_are_one_story_and_two_facts_are_not():
    texts = [
        "Governor declares a state of emergency after the Alby flood",
        "State of emergency declared for Alby as flood waters rise",
        "Alby flood leaves 3,000 homes without power",
        "A shelter is open at Alby High School for flood victims",
    ]
    found = judged(texts)
    rows = [found.candidates.statements.texts.index_of(text) for text in texts]
    same = found.same_story[np.ix_(rows, rows)]
    assert same[0, 1] > 4 * same[:2, 2:].max()
    shown = microsumm.brief(texts).texts
    assert len(shown) == 3 and set(texts[2:]) < set(shown)
