import random
import unicodedata

import numpy as np
import polars as pl
import pytest

from microsumm.corpus import Corpus, tokens
from microsumm.corpus.copies import merge_copies
from microsumm.text import chunks, language
from microsumm.text.clean import ALREADY_NORMAL, fold
from microsumm.text.tagger import tag_words

LONG = "Engineers say the north embankment will hold through the night if the rain"


def words(text):
    return Corpus.from_texts([text]).words.to_lists()[0]


def supports(*texts):
    return Corpus.from_texts(texts).posts["support"].to_list()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Call 254-202-1100 by 10:30", ["call", "254-202-1100", "by", "10:30"]),
        ("@a_b see https://t.co/x1, #FloodAid🙏", ["see", "floodaid"]),
        ("@ann-b.bsky.social @bo@example.social hi", ["hi"]),
        ("Food &amp; water isn’t here", ["food", "water", "isn't", "here"]),
        ("ＲＩＶＥＲ at 6.2m", ["river", "at", "6.2", "m"]),
        ("पुल बंद है", ["पुल", "बंद", "है"]),
        ("G7大桥关闭", ["g7", "大", "大桥", "桥关", "关闭", "闭"]),
        ("read more htt…", ["read", "more"]),
    ],
)
def test_words(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize("detector", [language._language_of, language._by_langid])
def test_stop_words_and_stems_follow_each_posts_language(detector, monkeypatch):
    monkeypatch.setattr(language, "_language_of", detector)
    corpus = Corpus.from_texts(
        [
            "More than 1,200 people could die in the fires that are burning",
            "Die Brücken über den Fluss sind seit gestern gesperrt",
        ]
    )
    assert corpus.content.to_lists() == [
        ["1200", "peopl", "die", "fire", "burn"],
        ["bruck", "fluss", "gest", "gesperrt"],
    ]


@pytest.mark.parametrize(
    "pair",
    [
        ("Level is 6.2 m", "Level is 62 m"),
        ("A+ blood needed", "A- blood needed"),
        ("Need type O-", "Need type O"),
        ("Depth 1/2 m", "Depth 1-2 m"),
        ("Depth 1.5 m", "Depth 1-5 m"),
        ("100+ hurt", "100 hurt"),
        ("It is -5 outside", "It is 5 outside"),
        ("Bridge closed?", "Bridge closed"),
        ("Water ✅", "Water ❌"),
        ("The water is safe...", "The water is safe to wash in but not to drink"),
        ("https://example.org/a", "https://example.org/b"),
        (LONG, f"{LONG} does not return"),
    ],
)
def test_different_statements_are_no_copies(pair):
    assert supports(*pair) == [1, 1]


@pytest.mark.parametrize(
    "copy",
    [
        f"RT @a: RT @b: {LONG} stops",
        f"RT @a: {LONG[:30]}…",
        f"RT @a: {LONG} stops htt…",
        f"{LONG}... https://example.org/2",
        f"{LONG.upper()}  STOPS! via @news",
    ],
)
def test_copies_merge_into_the_fullest_form(copy):
    corpus = Corpus.from_texts([f"{LONG} stops", copy])
    assert corpus.posts.select("text", "support").rows() == [(f"{LONG} stops", 2)]


def test_a_repost_whose_ellipsis_was_squeezed_to_a_dot_is_cut_off_only_at_full_length():
    whole = f"{LONG} stops, {LONG} returns"
    assert supports(whole, f"RT @a: {whole}"[:136] + " .") == [2]
    assert supports("The death toll rises to 140", "RT @a: The death toll rises to 14 .") == [1, 1]


def test_a_cut_off_post_does_not_join_two_different_endings():
    assert supports(f"{LONG} stops", f"{LONG} does not stop", f"{LONG} stops", f"{LONG}…") == [3, 1]


@pytest.mark.parametrize("seed", range(5))
def test_merging_loses_no_post_and_keeps_the_counts(seed):
    rng = random.Random(seed)
    originals = [" ".join(rng.choices(LONG.split(), k=12)) + f" {i}" for i in range(30)]
    texts = [rng.choice(["", "RT @x: "]) + rng.choice(originals) for _ in range(200)]
    merged, kept = Corpus.from_texts(texts), Corpus.from_texts(texts, keep_copies=True)
    rows = merge_copies(kept.posts)[1]
    assert np.bincount(rows).tolist() == merged.support.tolist()
    columns = ["key", "posts", "occurrences"]
    for feature in ("terms", "pairs"):
        ours, theirs = (c.counts(feature).select(columns).sort("key") for c in (merged, kept))
        assert ours.equals(theirs)


def test_chunks_do_not_change_the_tokens(monkeypatch):
    texts = pl.Series([f"post {i} of {i % 7}" if i % 5 else "!" for i in range(40)])
    whole = tokens.tokenize(texts).to_lists()
    monkeypatch.setattr(chunks, "CHUNK", 3)
    assert tokens.tokenize(texts).to_lists() == whole


def test_a_part_sees_the_counts_of_the_whole():
    texts = [f"river level {i % 4} at gauge {i}" for i in range(20)]
    whole = Corpus.from_texts(texts)
    part = Corpus(whole.posts[:3], whole=whole)
    assert np.allclose(np.sort(part.tfidf[[1]].data), np.sort(whole.tfidf[[1]].data))


def test_tags_agree_with_textblob():
    from textblob.en import parser

    sample = [*LONG.lower().split(), "14", "zorbing", "quibly", "flooded", "kedarnath"]
    expected = [tag[:2] for _, tag in parser.find_tags(sample)]
    assert [tag[:2] for tag in tag_words(pl.Series(sample))] == expected


def test_folding_agrees_with_unicodedata():
    every = pl.Series([chr(code) for code in range(0x20000) if not 0xD800 <= code < 0xE000])
    skipped = "".join(every.filter(every.str.contains(f"[{ALREADY_NORMAL}]")))
    parts = (unicodedata.decomposition(character).split() for character in every)
    joining = {chr(int(p[1], 16)) for p in parts if len(p) == 2 and not p[0].startswith("<")}
    assert unicodedata.normalize("NFKC", skipped) == skipped
    assert joining.isdisjoint(skipped)
    assert not any(map(unicodedata.combining, skipped))
    texts = ["Ｆﬁ…", "e\u0301\xa0It’s 🙏", "plain", "&lt;ｶﾞ&gt;"]
    assert fold(pl.Series(texts)).to_list() == ["ffi...", "é it's 🙏", "plain", "<ガ>"]
