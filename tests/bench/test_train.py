import json
import shutil
from statistics import fmean

import pytest

import microsumm
from microsumm.bench.dataset import read_dataset
from microsumm.bench.dutta2018.tables import supervised_forms
from microsumm.ensembles.model import VERSION
from microsumm.errors import InputError, OptionError

POSTS = ["Ferry stopped", "The mill road is under two feet of water tonight", "Clinic reopens"]
VERSION_1 = {
    "format": "microsumm ensemble",
    "version": 1,
    "method": "learn2summ",
    "base": ["lsa", "lexrank"],
    "weights": [0.2, 0.1],
    "events": [{"name": "flood", "marks": [1, 2, 3]}],
    "ranker": "mart",
    "features": "base",
    "trees": [[1, 0.5, 0.0, [0, 0.5, 1.0, 2.0]]],
}


def written(folder, model):
    (folder / "model.json").write_text(model if isinstance(model, str) else json.dumps(model))
    return folder / "model.json"


def test_a_weight_is_the_mean_recall_of_its_method(dataset):
    model = microsumm.train(dataset, "weighted-voting", base="lsa,sumbasic").model
    for name, weight in zip(model.base, model.weights, strict=True):
        scores = [
            microsumm.evaluate(microsumm.summarize(e.texts, 5, name), e.references)
            for e in read_dataset(dataset)
        ]
        assert weight == pytest.approx(fmean(s["rouge-2"]["recall"] for s in scores), abs=1e-5)


def test_a_heavy_vote_beats_two_light_ones(dataset, tmp_path):
    posts = dataset / "fire" / "posts.txt"
    model = VERSION_1 | {"method": "weighted-voting", "base": ["lsa", "lexrank", "sumbasic"]}
    path = written(tmp_path, model | {"weights": [0.1, 0.1, 0.3]})
    voted = microsumm.summarize(posts, 5, "weighted-voting", model=path)
    assert voted.texts == microsumm.summarize(posts, 5, "sumbasic").texts


@pytest.mark.parametrize("ranker", ["rankboost", "forest", "mart"])
@pytest.mark.parametrize("features", ["text", "base"])
def test_a_saved_model_follows_the_method_that_did_well(dataset, tmp_path, ranker, features):
    for event in dataset.iterdir():
        for reference in event.glob("references/*"):
            reference.write_text(microsumm.summarize(event / "posts.txt", 5, "lsa").render())
    path, posts = tmp_path / "model.json", shutil.move(dataset / "fire", tmp_path) + "/posts.txt"
    settings = {"ranker": ranker, "features": features, "base": "sumbasic,lsa"}
    trained = microsumm.train(dataset, output=path, **settings)
    saved = microsumm.summarize(posts, 5, "learn2summ", model=path)
    assert saved.posts == microsumm.summarize(posts, 5, trained).posts
    assert len({*saved.texts} & {*microsumm.summarize(posts, 5, "lsa").texts}) >= 4


def test_the_command_trains_the_same_model_as_python(cli, dataset):
    path = dataset / "model.json"
    microsumm.train(dataset, "weighted-voting", path, base="lsa,random", seed=2)
    first = path.read_bytes()
    arguments = "--method", "weighted-voting", "--set", "base=lsa,random", "--seed", 2
    result = cli("train", dataset, *arguments, "--output", path)
    assert "Learned from 3 events" in result.stderr
    assert path.read_bytes() == first


def test_a_model_of_version_1_still_opens(dataset, tmp_path):
    posts = dataset / "fire" / "posts.txt"
    summary = microsumm.summarize(posts, 5, "learn2summ", model=written(tmp_path, VERSION_1))
    assert summary.texts == microsumm.summarize(posts, 5, "lexrank").texts


@pytest.mark.parametrize("label", supervised_forms())
def test_every_form_has_a_bundled_model(label):
    model = supervised_forms()[label].load()
    assert " ".join(filter(None, (model.method, model.ranker, model.features))) == label


def test_a_base_method_that_the_model_lacks_gets_a_notice():
    summary = microsumm.summarize(POSTS, 1, "weighted-voting", base="lsa,longest")
    assert "trained without longest" in summary.notices[0]


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("", "no model"),
        (json.dumps(VERSION_1)[:-9], "no model"),
        ({"posts": []}, "no model"),
        (VERSION_1 | {"version": VERSION + 1}, "Upgrade microsumm"),
        (VERSION_1 | {"weights": [1]}, "weight for each"),
        (VERSION_1 | {"trees": [[2, 0.5, 0.0, 1.0]]}, "does not exist"),
        (VERSION_1 | {"method": "weighted-voting"}, "not for learn2summ"),
    ],
)
def test_a_damaged_or_foreign_model_is_refused(tmp_path, model, message):
    with pytest.raises(microsumm.MicrosummError, match=message):
        microsumm.summarize(POSTS, 1, "learn2summ", model=written(tmp_path, model))


def test_refusals_to_train(dataset):
    with pytest.raises(OptionError, match="learns nothing"):
        microsumm.train(dataset, "lsa")
    with pytest.raises(OptionError, match="part of the input"):
        microsumm.train(dataset, output=dataset / "fire" / "posts.txt")
    for path in dataset.glob("*/references/*"):
        path.write_text("unrelated words entirely")
    with pytest.raises(InputError, match="nothing to learn"):
        microsumm.train(dataset, base="lsa")
