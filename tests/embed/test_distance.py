import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import ot
import polars as pl
import pytest
from scipy.spatial.distance import cdist

import microsumm
from microsumm import word_movers_distance
from microsumm.corpus import Corpus, Tokens
from microsumm.embed import distances
from microsumm.embed.wmd import WordMover

PLANE = {"river": [1, 0], "stream": [0.8, 0.6], "bridge": [0, 1], "road": [-3, 4]}


def tokens_of(bags, words):
    offsets = np.cumsum([0, *map(len, bags)])
    return Tokens(pl.Series(range(words)).cast(pl.String), np.concatenate(bags), offsets)


def by_pot(first, second, vectors):
    weights = (np.full(len(bag), 1 / len(bag)) for bag in (first, second))
    return ot.emd2(*weights, cdist(vectors[first], vectors[second]))


@pytest.mark.parametrize("normalize", [True, False])
@pytest.mark.parametrize(
    ("words", "longest", "dimensions", "ties"),
    [(200, 20, 48, False), (8, 12, 3, False), (30, 9, 2, True), (500, 120, 7, False)],
)
def test_agrees_with_pot(words, longest, dimensions, ties, normalize):
    rng = np.random.default_rng(words)
    shape = words, dimensions
    vectors = rng.integers(1, 4, shape).astype(float) if ties else rng.normal(size=shape)
    bags = [rng.integers(words, size=rng.integers(1, longest)) for _ in range(40)]
    first, second = rng.integers(len(bags), size=(2, 150))
    ours = WordMover(tokens_of(bags, words), vectors, normalize=normalize)(first, second)
    if normalize:
        vectors = vectors / np.linalg.norm(vectors, axis=1)[:, None]
    theirs = [by_pot(bags[i], bags[j], vectors) for i, j in zip(first, second, strict=True)]
    assert ours == pytest.approx(theirs, abs=1e-6)


def test_threads_give_what_one_does():
    rng = np.random.default_rng(0)
    tokens = tokens_of(list(rng.integers(90, size=(80, 8))), 90)
    vectors, pairs = rng.normal(size=(90, 5)), rng.integers(80, size=(2, 4_500))
    one, several = (WordMover(tokens, vectors, threads=n)(*pairs) for n in (1, 3))
    assert (one == several).all()


def test_agrees_with_gensim_on_texts():
    from gensim.models import KeyedVectors

    keyed = KeyedVectors(2)
    keyed.add_vectors(list(PLANE), list(PLANE.values()))
    ours = word_movers_distance("The RIVER, the river and a road", "@x stream bridge", keyed)
    theirs = keyed.wmdistance(["river", "river", "road"], ["stream", "bridge"])
    assert ours == pytest.approx(theirs, abs=1e-6)


def test_the_result_has_the_shape_of_the_arguments():
    texts = ["river", "stream", "bridge"]
    matrix = word_movers_distance(texts, vectors=PLANE)
    assert matrix == pytest.approx(cdist(*[[PLANE[text] for text in texts]] * 2))
    assert word_movers_distance("river", texts, PLANE) == pytest.approx(matrix[0])
    assert word_movers_distance(texts[:2], texts, PLANE) == pytest.approx(matrix[:2])
    assert word_movers_distance("river", "road", PLANE, normalize=False) == pytest.approx(32**0.5)
    assert word_movers_distance([], texts).shape == (0, 3)


@pytest.mark.parametrize("vectors", [PLANE, {}, "input", "word2vec"])
def test_is_finite_and_no_zero_where_words_have_no_vector(vectors):
    matrix = word_movers_distance(["zork", "blip", "river", "😢"], vectors=vectors)
    assert np.isfinite(matrix).all()
    assert ((matrix > 0) == ~np.eye(4, dtype=bool)).all()
    assert word_movers_distance("zork", "Zork!", vectors) == 0


@pytest.mark.parametrize("vectors", ["input", "word2vec"])
def test_takes_texts_with_no_words_at_all(vectors):
    assert word_movers_distance("", "of the", vectors) == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["a", 3],), "between texts"),
        (("river", "road", {"river": [1], "road": [1, 2]}), "one length"),
        (("river", "road", {"river": [np.nan]}), "finite"),
        (("river", "road", "no-such.vec"), "no file"),
        ((["a"] * 8_000,), "pairs"),
        ((" ".join(f"w{i}" for i in range(2_001)), "a"), "different words"),
    ],
)
def test_refuses_bad_input(arguments, message):
    with pytest.raises(microsumm.MicrosummError, match=message):
        word_movers_distance(*arguments)


def test_each_pair_is_measured_once_whatever_the_threads():
    cached = distances.Distances(lambda first, second: first * second + 0.5)
    batches = np.random.default_rng(0).integers(30, size=(20, 2, 200))
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda batch: cached(*batch), batches))
    assert (np.array(results) == batches.prod(axis=1) + 0.5).all()
    assert cached.computed == len({frozenset(pair) for batch in batches for pair in batch.T})


def test_a_full_cache_starts_again(monkeypatch):
    monkeypatch.setattr(distances, "_MOST_KEPT", 5)
    cached, rows = distances.Distances(np.add), np.arange(9)
    assert cached(rows, rows).tolist() == cached(rows, rows).tolist() == (2 * rows).tolist()
    assert cached.computed == 18


def test_bm25_runs_from_the_same_words_to_none_shared():
    corpus = Corpus.from_texts(["river bridge", "bridge river", "river road", "school"])
    same, half, none = distances.bm25_measure(corpus)(np.zeros(3, int), np.arange(1, 4))
    assert same == pytest.approx(0) and 0.5 < half < none == 1


def test_imports_where_no_folder_can_hold_the_compiled_kernel():
    # This locator serves notebooks alone, so numba finds no place for a module's cache.
    environment = os.environ | {"NUMBA_CACHE_LOCATOR_CLASSES": "IPythonCacheLocator"}
    code = "from microsumm.embed.transport import *; print(transport_costs.stats.cache_path)"
    result = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True)
    assert result.stdout.strip() == b"None", result.stderr
