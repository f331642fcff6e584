import csv
import io
import json
from collections import Counter

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

import microsumm
from microsumm.render.frames import frame_file
from microsumm.topics import find

SUBJECTS = ["battery life", "screen glare", "customer service", "shipping delay"]
FORMATS = ["text", "markdown", "html", "json", "csv"]


@pytest.fixture(scope="module")
def posts(reviews):
    return reviews()


@pytest.fixture(scope="module")
def result(posts):
    return microsumm.themes(posts, by="shop")


def subjects(posts, members):
    return Counter(posts[index]["subject"] for index in members)


def test_a_tag_that_the_posts_were_collected_by_is_no_theme(posts):
    asides = [f"#Gadgetfest word{i}x other{i}y" for i in range(80)]
    found = microsumm.themes([post["text"] for post in posts] + asides)
    assert len(found.themes) == len(SUBJECTS)
    assert set(range(len(posts), len(posts) + len(asides))) <= set(found.chatter.members)


@pytest.mark.parametrize("n", [None, 4])
def test_subjects_become_themes_and_the_rest_is_chatter(posts, n):
    found = microsumm.themes(posts, n)
    expected = zip(SUBJECTS, (120, 80, 50, 30), strict=True)
    assert [subjects(posts, t.members) for t in found.themes] == [{s: n} for s, n in expected]
    assert subjects(posts, found.chatter.members) == {"none": 20}
    for theme, subject in zip(found.themes, SUBJECTS, strict=True):
        assert theme.label.startswith(subject)
        assert 1 <= len(theme.posts) <= 3
        assert {post.index for post in theme.posts} <= set(theme.members)


@pytest.mark.parametrize("n", [1, 2, 9, 60, 200])
def test_as_many_themes_as_asked_for(posts, n):
    found = microsumm.themes(posts, n)
    assert len({theme.label for theme in found.themes}) == n
    assert sum(theme.share for theme in found.themes) + found.chatter.share == pytest.approx(1)


def test_trend_volume_and_authors(result):
    assert [t.trend.direction for t in result.themes] == ["steady", "falling", "steady", "rising"]
    assert [theme.trend.gaining for theme in result.themes] == [False, False, False, True]
    assert all(sum(count for _, count in t.volume) == t.size for t in result.themes)
    assert result.themes[0].authors == (("fan0", 60), ("fan1", 60))


def test_groups_are_compared(posts, result):
    north, south = result.groups
    assert (north.name, north.size, north.counts, north.more) == (
        "north",
        165,
        (60, 40, 50, 15),
        (2,),
    )
    assert south.more == ()
    assert "30% against 0% of the rest" in result.render()
    with pytest.raises(microsumm.OptionError, match="Did you mean 'shop'"):
        microsumm.themes(posts, by="shops")
    with pytest.raises(microsumm.OptionError, match="have no author"):
        microsumm.themes([post["text"] for post in posts], by="author")


def test_copies_count_and_a_viral_post_is_a_theme(posts):
    texts = [post["text"] for post in posts] + ["RT @cat: My cat ordered a piano"] * 400
    first = microsumm.themes(texts).themes[0]
    assert (first.size, first.members) == (400, list(range(300, 700)))
    assert first.label == "cat ordered a piano"


def test_posts_beyond_the_sample_get_their_themes(posts, monkeypatch):
    monkeypatch.setattr(find, "SAMPLE_POSTS", 100)
    assert [theme.size for theme in microsumm.themes(posts, 4).themes] == [120, 80, 50, 30]


def test_filters_apply(posts):
    prepared = microsumm.prepare(posts)
    late = prepared.themes(since="2026-03-07")
    assert not any("screen" in theme.label for theme in late.themes)
    assert prepared.themes(query="battery").total == 120
    assert 5 not in prepared.themes(drop=[5]).frame["index"]


@pytest.mark.parametrize(
    ("phrases", "endings"),
    [
        (["corte de luz", "precio del pan"], ["hoy en {}", "otra vez en {}", "dicen en {}"]),
        (["地铁停运", "食品价格"], ["，{}", "。{}", "！{}"]),
    ],
)
def test_labels_are_phrases_in_any_script(phrases, endings):
    texts = [
        f"{phrase} {endings[number % 3].format(1000 * place + number)}"
        for place, phrase in enumerate(phrases)
        for number in range(30)
    ]
    labels = sorted(theme.label for theme in microsumm.themes(texts, 2).themes)
    assert all(label.startswith(p) for label, p in zip(labels, sorted(phrases), strict=True))


class Synonyms:
    """Knows that words of one initial mean the same."""

    def encode(self, texts):
        return [[text.startswith(letter) for letter in "abc"] for text in texts]


def test_an_encoder_groups_posts_that_share_no_word():
    texts = [f"{letter}{number}x" for letter in "abc" for number in range(20)]
    assert not microsumm.themes(texts, 3).themes
    found = microsumm.themes(texts, 3, encoder=Synonyms())
    assert sorted(t.members for t in found.themes) == np.arange(60).reshape(3, 20).tolist()


def test_a_wrong_encoder_is_named(posts, tmp_path):
    class Short:
        def encode(self, texts):
            return [[1.0]]

    for encoder, message in [(3, "not int"), (Short(), "each text"), (tmp_path, "has no token")]:
        with pytest.raises(microsumm.MicrosummError, match=message):
            microsumm.themes(posts, encoder=encoder)


WORDS = st.sampled_from("rain bus tax the not 12 🙂 #a @b http://c.d 雨 雨水 . - _ İ".split())


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.lists(WORDS, min_size=1, max_size=5).map(" ".join), min_size=1, max_size=25),
    st.none() | st.integers(1, 30),
    st.sampled_from([None, Synonyms()]),
)
def test_every_post_is_in_one_theme_or_in_chatter(texts, n, encoder):
    found = microsumm.themes(texts, n, encoder=encoder)
    members = [index for part in (*found.themes, found.chatter) for index in part.members]
    assert sorted(members) == found.frame["index"].to_list()
    assert all(theme.size == len(theme.members) > 0 and theme.posts for theme in found.themes)
    assert len(found.themes) == n or not n or (len(found.themes) < n and found.notices)
    assert all(map(found.render, FORMATS))


def test_what_people_wrote_stays_text():
    texts = [f"=SUM <script>alert</script> \x1b[2J pwned {number}" for number in range(9)]
    posts = [{"text": text, "author": "<b>\x1b", "team": "=<i>"} for text in texts]
    found = microsumm.themes(posts, 1, by="team")
    assert not any("\x1b" in found.render(name) for name in FORMATS)
    assert not LexborHTMLParser(found.render("html")).css("script, b, i")
    assert "<script>" not in found.render("markdown")
    assert not any(
        c.startswith("=") for row in csv.reader(io.StringIO(found.render("csv"))) for c in row
    )


def test_the_command_writes_json_and_labels(posts, result, cli, tmp_path):
    source = tmp_path / "posts.csv"
    pl.DataFrame(posts).with_columns(theme=pl.lit("=own")).write_csv(source)
    for ending, read, own in [("csv", pl.read_csv, "'=own"), ("parquet", pl.read_parquet, "=own")]:
        target = tmp_path / f"labels.{ending}"
        data = json.loads(cli("themes", source, "--format", "json", "--labels", target).stdout)
        assert [t["members"] for t in data["themes"]] == [t.members for t in result.themes]
        labels = read(target)
        assert labels["theme"].to_list() == result.frame["theme"].to_list()
        assert set(labels["file_theme"]) == {own}
    assert "part of the input" in cli("themes", source, "--labels", source).stderr


def test_a_digest_has_themes_as_sections_and_leads_with_the_largest_real_one(posts):
    texts = [post["text"] for post in posts] + ["My cat ordered a piano lol"] * 400
    prepared = microsumm.prepare(texts)
    assert "battery life" in prepared.summarize(1).texts[0]
    summary = prepared.summarize(8, explain=True)
    headings = [line for line in summary.render().lower().splitlines() if line.startswith("==")]
    assert all(subject in line for subject, line in zip(SUBJECTS, headings[1:5], strict=True))
    stood_for = Counter()
    for post in summary.posts:
        stood_for[post.section] += post.stands_for
    assert [stood_for[name] for name in summary.section_order[:4]] == [120, 80, 50, 30]


def test_a_store_gives_the_themes_of_its_posts(posts, result, cli, tmp_path):
    pl.DataFrame(posts).write_csv(tmp_path / "posts.csv")
    cli("watch", tmp_path / "posts.csv", "--store", tmp_path / "event.db", "--once")
    stored = microsumm.themes(tmp_path / "event.db")
    assert [theme.size for theme in stored.themes] == [theme.size for theme in result.themes]


def test_results_saved_beside_the_input_are_not_read_back(posts, tmp_path):
    (tmp_path / "posts.txt").write_text("\n".join(post["text"] for post in posts))
    found = microsumm.themes(tmp_path)
    for name in FORMATS:
        (tmp_path / f"themes.{name}").write_text(found.render(name), "utf-8")
    for path in tmp_path / "labels.csv", tmp_path / "labels.parquet":
        path.write_bytes(frame_file(found.frame, path))
        assert microsumm.themes(path).total == len(posts)
    assert microsumm.themes(tmp_path).total == len(posts)
