"""What a reader gets, on invented posts."""

import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files

import pytest

import microsumm
from microsumm.corpus import Corpus
from microsumm.digest.method import Digest
from microsumm.pipeline.prepared import Prepared
from microsumm.read.options import ReadOptions
from microsumm.read.sources import read_posts

SAMPLE = files("microsumm") / "data" / "invented-flood.csv"
REVIEWS = [
    "The new Pebblewick phone lasts two full days on one charge, best battery I have had",
    "Pebblewick phone battery lasts two full days on one charge",
    "Battery of the Pebblewick phone lasts two full days, on just one charge!",
    "My Pebblewick camera app crashes whenever I switch to night mode",
    "I love how the Pebblewick screen stays readable in bright sunlight",
    "Pebblewick wants 90 euros for a charger, which feels greedy to me",
    "lol pebblewick",
    "#Pebblewick #win #free #giveaway #deal #sale #follow #now #cash #prize",
]
QUAKES = {
    "es": (
        "Terremoto en Valdemora: {} en el barrio {}, según los bomberos",
        ["varias casas destruidas", "heridos y daños graves", "edificios dañados y muertos"],
        "Rezo por Valdemora, que Dios los bendiga, mucha fuerza {}",
        "Teléfono de emergencias para buscar familiares en Valdemora: 555-201-3344",
    ),
    "de": (
        "Erdbeben in Lindenau: {} im Ortsteil {}, meldet die Feuerwehr",
        ["mehrere Häuser zerstört", "Verletzte und schwere Schäden", "Tote und Vermisste"],
        "Mein Beileid, ich bin in Gedanken bei euch in Lindenau {}",
        "Das Bürgertelefon für Angehörige in Lindenau hat die Rufnummer 0555 2013344",
    ),
}


@pytest.fixture(scope="module")
def flood():
    return Prepared(read_posts(SAMPLE, ReadOptions()))


def lines_with(summary, words):
    return [post for post in summary.posts if words in post.text]


@pytest.mark.parametrize(
    ("words", "section"),
    [
        ("555-0142", "help and needs"),
        ("Shelters are open", "help and needs"),
        ("Volunteers needed", "help and needs"),
        ("must evacuate", "warnings and advice"),
        ("Boil tap water", "warnings and advice"),
        ("Castle Bridge", "damage"),
        ("5 dead", "people affected"),
    ],
)
def test_has_one_line_on_each_thing_to_act_on(flood, words, section):
    assert [post.section for post in lines_with(flood.summarize(14), words)] == [section]


@pytest.mark.parametrize(
    "words", ["Pray", "RIP", "thoughts", "lol", "WIN", "sunglasses", "20 dead"]
)
def test_leaves_out_sympathy_jokes_spam_and_rumour(flood, words):
    assert flood.table.frame["text"].str.contains(words).any()
    assert not lines_with(flood.summarize(16), words)


def test_a_budget_in_words_goes_to_what_matters(flood):
    summary = flood.summarize(words=150)
    assert lines_with(summary, "555-0142")
    assert not lines_with(summary, "Pray")


def test_says_why_each_post_was_chosen(flood):
    summary = flood.summarize(30, explain=True)
    assert "Kept for a number to call." in lines_with(summary, "555-0142")[0].reason
    assert "figure is 5 dead" in lines_with(summary, "2 dead")[0].reason
    assert sum("The main story." in post.reason for post in summary.posts) == 1


def test_a_pinned_post_keeps_its_section_and_is_not_retold(flood):
    (bridge,) = lines_with(flood.summarize(14), "Castle Bridge")
    assert lines_with(flood.summarize(14, pin=[bridge.index]), "Castle Bridge") == [bridge]


def test_the_posts_of_a_query_are_still_about_a_disaster(flood):
    assert {post.section for post in flood.summarize(1, query="pets").posts} == {"help and needs"}


def test_worth_reading_tells_reports_from_junk(flood):
    corpus = Corpus.from_posts(flood.table.frame)
    worthy = set(corpus.texts.filter(Digest().worth_reading(corpus)))
    assert any("Shelters are open" in text for text in worthy)
    assert not any("Pray" in text or "lol" in text for text in worthy)


def test_threads_sharing_a_corpus_get_what_one_thread_does(flood):
    fresh, sizes = Prepared(flood.table), range(3, 15)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(fresh.summarize, sizes)) == [flood.summarize(k) for k in sizes]


def test_another_topic_has_no_sections_and_keeps_opinions():
    summary = microsumm.summarize(REVIEWS, k=4)
    assert {post.section for post in summary.posts} == {None}
    assert all(len(lines_with(summary, w)) == 1 for w in ("two full", "camera", "screen", "greedy"))


def test_the_topic_can_be_set(flood):
    assert all(post.section for post in microsumm.summarize(REVIEWS, k=3, topic="disaster").posts)
    general = flood.summarize(5, topic="general")
    assert {post.section for post in general.posts} <= set(general.section_order)


@pytest.mark.parametrize("language", QUAKES)
def test_keeps_the_hotline_and_drops_sympathy_in_other_languages(language):
    report, effects, sympathy, hotline = QUAKES[language]
    rng = random.Random(0)
    names = ["".join(rng.choices("bdlmrs", k=2)) + f"ora{letter}" for letter in "abcdefghijkl"]
    reports = [report.format(effect, name) for effect in effects for name in names]
    posts = [*reports, *map(sympathy.format, names), hotline]
    chosen = microsumm.summarize(posts, k=4).texts
    assert hotline in chosen
    assert set(chosen) - {hotline} <= set(reports)


def test_a_denial_is_no_paraphrase():
    claim, denial = "Tap water in Eastfield is safe to drink", "Tap water in Eastfield is not safe"
    posts = [claim, f"Council: {claim} today", f"{denial} to drink", "Ferry late"]
    summary = microsumm.summarize(posts, k=2, explain=True)
    assert len(lines_with(summary, "is safe")) == len(lines_with(summary, "not safe")) == 1


def test_prefers_the_whole_post_to_one_that_is_cut_off():
    whole = "Council votes to rebuild the old library on Fen Street next spring"
    cut = "RT @town: Tonight the council votes to rebuild the old library on Fen Street next spr…"
    assert Corpus.from_texts([whole, cut]).posts["cut_off"].to_list() == [False, True]
    assert microsumm.summarize([cut, whole], k=1).texts == [whole]


def test_imports_nothing_heavy():
    code = (
        f"import sys, microsumm; microsumm.summarize({str(SAMPLE)!r}); "
        "print({'sklearn', 'numba', 'textblob', 'scipy.optimize'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
