import gzip
import random

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model
from safetensors.numpy import save_file

from microsumm import InputError, word_movers_distance
from microsumm.corpus import Corpus
from microsumm.embed import hub
from microsumm.embed.distances import sentence_measure, word_mover_measure
from microsumm.embed.files import read_vectors

WORDS = ["River", "river", "Paris", "straße", "road"]
VECTORS = np.random.default_rng(0).normal(size=(5, 4)).astype(np.float32)
ASKED = ["river", "paris", "straße", "absent"]
EXPECTED = np.vstack([VECTORS[1:4], np.zeros(4)])


def saved(path, **options):
    keyed = KeyedVectors(4)
    keyed.add_vectors(WORDS, VECTORS)
    keyed.save_word2vec_format(str(path), **options)
    return path


@pytest.mark.parametrize("ending", [".txt", ".gz"])
@pytest.mark.parametrize("options", [{}, {"binary": True}, {"write_header": False}], ids=str)
def test_reads_what_gensim_writes(tmp_path, options, ending):
    path = saved(tmp_path / f"vectors{ending}", **options)
    assert read_vectors(path, ASKED) == pytest.approx(EXPECTED)


def test_reads_a_file_saved_on_windows_with_spaces_in_an_entry(tmp_path):
    path = tmp_path / "glove.txt"
    path.write_bytes(b"\xef\xbb\xbfroad 1 2 \r\n\r\nat name@example.org 9 9\r\nat\t3\t4\r\n")
    assert read_vectors(path, ["road", "at"]).tolist() == [[1, 2], [3, 4]]


def test_a_fasttext_model_gives_vectors_to_unseen_words(tmp_path):
    model = FastText([WORDS], vector_size=4, min_count=1, bucket=50, workers=1)
    save_facebook_model(model, str(tmp_path / "model.bin"))
    vectors = read_vectors(tmp_path / "model.bin", ["river", "rivers"])
    assert vectors == pytest.approx(model.wv["river", "rivers"], abs=1e-6)


@pytest.mark.parametrize(
    "content",
    [b"", b"just some words\n", b"river 1 nan\n", b"road 1 2\nriver 1\n", b"3 2\nriver \0\0",
     gzip.compress(b"river 1 2\n" * 99)[:-12]],
)  # fmt: skip
def test_refuses_a_broken_file_by_name(tmp_path, content):
    (tmp_path / "broken").write_bytes(content)
    with pytest.raises(InputError, match="broken"):
        read_vectors(tmp_path / "broken", ASKED)


def test_refuses_vectors_for_another_language(tmp_path):
    with pytest.raises(InputError, match="none of the posts' words"):
        word_mover_measure(Corpus.from_texts(["puente cerrado"]), str(saved(tmp_path / "v")))


@pytest.mark.parametrize("vectors", ["input", "word2vec"])
def test_trained_vectors_bring_words_of_one_topic_together(vectors):
    rng = random.Random(0)
    topics = [[f"{letter}{i}" for i in range(12)] for letter in "abc"]
    posts = [" ".join(rng.sample(rng.choice(topics), 6)) for _ in range(300)]
    apart = word_movers_distance("a0", [*topics[0][1:], *topics[1], *posts], vectors)
    assert apart[:11].max() < apart[11:23].min()


def test_a_model_folder_says_what_it_lacks(tmp_path):
    with pytest.raises(InputError, match=r"has no model\.safetensors"):
        word_movers_distance("a", "b", tmp_path)
    save_file({"other": VECTORS}, tmp_path / "model.safetensors")
    with pytest.raises(InputError, match="no table of word embeddings"):
        word_movers_distance("a", "b", tmp_path)


@pytest.fixture(scope="module")
def reachable_hub():
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    try:
        for model in (hub.WORD_MODEL, hub.SENTENCE_MODEL):
            get_hf_file_metadata(hf_hub_url(model, "tokenizer.json"), timeout=3)
    except Exception as error:
        pytest.skip(f"needs the Hugging Face hub: {type(error).__name__}")


def test_pretrained_models_know_a_paraphrase(reachable_hub):
    texts = ["Doctors treat injured children", "Physicians help wounded kids", "Stock prices rose"]
    near, far = word_movers_distance(texts[0], texts[1:], "hub")
    assert near < 0.8 * far
    measure = sentence_measure(Corpus.from_texts(texts), hub.SENTENCE_MODEL)
    near, far = measure(np.array([0, 0]), np.array([1, 2]))
    assert near < 0.5 * far


def test_a_batch_gives_each_text_the_vector_that_it_has_alone(reachable_hub):
    texts = ["Rain", "The bridge on Route 9 is closed", "Snow", "Schools are shut", "Hail"]
    encoder = hub.sentence_encoder(hub.SENTENCE_MODEL)
    alone = [encoder.encode([text])[0] for text in texts]
    assert np.allclose(encoder.encode(texts), alone, atol=1e-5)
