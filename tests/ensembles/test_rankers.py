import math

import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn.ensemble import GradientBoostingRegressor

from microsumm.corpus import Corpus
from microsumm.ensembles import rankers
from microsumm.ensembles.features import TEXT_FEATURES, text_features
from microsumm.ensembles.trees import from_scikit, predict


def goodness(features):
    return 2 * features[:, 0] - features[:, 1]


@pytest.mark.parametrize("name", rankers.RANKERS)
def test_a_ranker_orders_posts_that_it_has_not_seen(name):
    *training, unseen = np.random.default_rng(0).normal(size=(4, 100, 4))
    trees = rankers.RANKERS[name](training, [goodness(event) for event in training], 0)
    assert spearmanr(predict(trees, unseen), goodness(unseen)).statistic > 0.9


def test_rankboost_equals_the_form_that_lists_every_pair(monkeypatch):
    monkeypatch.setattr(rankers, "_ROUNDS", 25)
    rng = np.random.default_rng(1)
    features, levels = rng.integers(2, size=(40, 5)).astype(float), rng.integers(4, size=40)
    same_event = np.equal.outer(*[np.arange(40) // 20] * 2)
    better, worse = np.nonzero(np.greater.outer(levels, levels) & same_event)
    margins, pairs, weights = features[better] - features[worse], np.ones(len(better)), np.zeros(5)
    for _ in range(25):
        agreement = pairs @ margins / pairs.sum()
        best = np.argmax(abs(agreement))
        step = 0.5 * math.log((1 + agreement[best]) / (1 - agreement[best]))
        weights[best] += step
        pairs *= np.exp(-step * margins[:, best])
    trees = rankers.rankboost(np.split(features, 2), np.split(levels.astype(float), 2), 0)
    assert predict(trees, features) == pytest.approx(features @ weights, abs=1e-4)


def test_stored_trees_predict_as_scikit_learn_does():
    features, unseen = np.random.default_rng(2).normal(size=(2, 80, 3))
    model = GradientBoostingRegressor(n_estimators=20, init="zero", random_state=0)
    model.fit(features, goodness(features))
    trees = [from_scikit(tree, model.learning_rate) for (tree,) in model.estimators_]
    assert predict(trees, unseen) == pytest.approx(model.predict(unseen), abs=1e-3)


def test_the_twelve_features_of_a_post():
    posts = ["RT @desk: The river swept 3 cars into the river #storm http://a.example/#x", "Storm"]
    found = text_features(Corpus.from_texts(posts), np.array([0]))[0]
    rare, common = math.log(3 / 1.5), math.log(3 / 2.5)
    assert dict(zip(TEXT_FEATURES, found, strict=True)) == pytest.approx(
        {
            "words": 10,
            "content words": 6,
            "tf": 5 + math.log(2),
            "idf": 4 * rare + common,
            "tf-idf": (4 + math.log(2)) * rare + common,
            "hashtags": 1,
            "repost": 1,
            "mentions": 1,
            "numerals": 1,
            "nouns": 4,
            "verbs": 1,
            "entropy": 2 * 2 / 7 * math.log(7 / 2) + 3 / 7 * math.log(7),
        }
    )
