import random
import re
import shutil

import pytest
from rouge import Rouge

from benchmarks.perl_rouge import perl_scores, perl_stems
from microsumm.bench.dataset import read_dataset
from microsumm.errors import InputError, OptionError
from microsumm.metrics.porter import stem
from microsumm.metrics.rouge import MEASURES, MOST_WORDS, Scorer
from microsumm.text.tagger import lexicon

needs_perl = pytest.mark.skipif(not shutil.which("perl"), reason="needs Perl")

WORDS = (
    "the of Flood floods flooding children child fell fallen dead 12 6.2 km/h don't well-known "
    "$5 #help @red_cross http://t.co/x1 . ... - agreement agreements yearly skies news evacuation"
).split()


def invented(rng, most_lines=6):
    lines = range(rng.randint(1, most_lines))
    return [" ".join(rng.choices(WORDS, k=rng.randint(1, 14))) for _ in lines]


def assert_like_perl(cases, yardstick):
    expected = perl_scores(cases, wordnet=yardstick == "wordnet")
    for (summary, references), theirs in zip(cases, expected, strict=True):
        ours = Scorer(references, yardstick).score(summary)
        for measure in MEASURES:
            assert ours[measure] == pytest.approx(theirs[measure], abs=2e-5), (measure, summary)


@needs_perl
@pytest.mark.parametrize("yardstick", ["standard", "wordnet"])
def test_equals_the_perl_script_on_random_text(yardstick):
    rng = random.Random(1)
    cases = [(invented(rng), [invented(rng) for _ in range(1 + n % 3)]) for n in range(150)]
    assert_like_perl(cases, yardstick)


@needs_perl
def test_equals_the_perl_script_on_real_posts(dutta):
    def in_ascii(lines):
        return [line.encode("ascii", "replace").decode() for line in lines]

    cases = [
        (in_ascii(event.texts[::80]), [in_ascii(lines) for lines in event.references])
        for event in read_dataset(dutta)
    ]
    assert_like_perl(cases, "standard")


@needs_perl
def test_stems_a_dictionary_as_the_perl_script_does():
    words = sorted(
        {w for w in lexicon()["word"].str.to_lowercase() if re.fullmatch("[a-z]{4,}", w)}
    )
    words += ["yyyy", "sayyyed", "heyyyying", "ayyee", "yaying", "byyte", "1990s", "2ment", "eeds"]
    assert [stem(word) for word in words] == perl_stems(words)


def test_saini_yardstick_equals_the_rouge_package():
    rng = random.Random(2)
    for _ in range(200):
        summary, reference = ["so", *invented(rng)], ["so", *invented(rng)]
        ours = Scorer([reference], "saini").score(summary)
        (theirs,) = Rouge().get_scores(" ".join(summary).lower(), " ".join(reference).lower())
        for measure, score in theirs.items():
            expected = {"recall": score["r"], "precision": score["p"], "f1": score["f"]}
            assert ours[measure] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("reference", "half"),
    [
        ("Мост закрыт река поднялась", "мост ЗАКРЫТ"),
        ("पुल बंद नदी उफान", "पुल बंद"),
        ("地震発生", "地震"),
        ("inundación río crecido daños", "inundacio\u0301n río"),
    ],
)
def test_words_of_other_scripts_count(reference, half):
    assert Scorer([[reference]]).score([half])["rouge-1"] == pytest.approx(
        {"recall": 0.5, "precision": 1, "f1": 2 / 3}
    )


def test_an_empty_summary_scores_nothing():
    scores = Scorer([["bridge closed"]]).score([])
    assert all(scores[measure]["f1"] == 0 for measure in MEASURES)


def test_signatures_tell_yardsticks_and_reference_counts_apart():
    scorers = [Scorer([["a"]] * n, name) for n in (1, 3) for name in ("standard", "saini")]
    assert len({scorer.signature for scorer in scorers}) == 4


def test_refusals():
    with pytest.raises(OptionError, match="standard"):
        Scorer([["a"]], "bleu")
    with pytest.raises(InputError, match="at least one reference"):
        Scorer([])
    with pytest.raises(InputError, match="50,000"):
        Scorer([["flood"]]).score(["flood " * (MOST_WORDS + 1)])
