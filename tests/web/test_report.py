import re
from datetime import UTC, datetime, timedelta
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser as Html

import microsumm
from microsumm.render import charts, outline
from microsumm.render.direction import left_to_right_pieces
from microsumm.render.html import fragment
from microsumm.result import InputCounts
from microsumm.summary import Summary
from microsumm.types import Figure, Post, Reading

START = datetime(2026, 3, 10, tzinfo=UTC)
HOUR = timedelta(hours=1)
MARKUP = '"></title></style><script>alert(1)</script><img src=x onerror=alert(1)>{{ 7*7 }}'


def summary_of(*posts, **more):
    return Summary("lsa", list(posts), input=InputCounts(9, 9, 0), **more)


def everywhere(text):
    """A summary with this text wherever a user's text can be."""
    quoted = Post(1, text, text, START, text, text, text, text)
    post = Post(0, text, text, START, text, text, text, text, 2, None, None, text, 3, (quoted,))
    reading = Reading(4, START, 2, "current", (quoted,))
    return summary_of(
        post,
        figures=(Figure("dead", reading, (reading, reading)),),
        notices=(text,),
        volume=((START, 3), (START + HOUR, 1)),
    )


def structure(page):
    return [(node.tag, sorted(node.attributes)) for node in Html(page).css("*")]


def test_every_line_has_its_time_support_and_the_posts_it_stands_for(sample):
    summary = microsumm.summarize(sample, 6, explain=True)
    page = Html(summary.render("html"))
    assert len(page.css(".line")) == len(page.css(".volume circle")) == 6
    assert any(post.similar for post in summary.posts)
    for post in summary.posts:
        line = page.css_first(f"#post-{post.index}")
        assert [p.text() for p in line.css(".text")] == [p.text for p in (post, *post.similar)]
        assert line.css_first("time").attributes["datetime"] == post.time.isoformat()
        assert f"{post.stands_for} post" in line.css_first("summary").text()
        assert page.css_first(f'.volume a[href="#post-{post.index}"]')
    shown = [node.text() for node in page.css(".figure strong")]
    assert shown and shown == [outline.amount(figure) for figure in summary.figures]


def test_a_figure_shows_its_history_and_its_conflicts():
    values = [(60, "earlier"), (1200, "disputed"), (600, "current"), (700, "unconfirmed")]
    history = tuple(Reading(v, START, 2, s, (Post(0, f"{v} dead"),)) for v, s in values)
    page = Html(summary_of(figures=(Figure("dead", history[2], history),)).render("html"))
    heights = [float(bar.attributes["height"]) for bar in page.css(".figure rect")]
    assert heights[0] < heights[2] == pytest.approx(heights[1] / 2, abs=0.1)
    assert [label.text() for label in page.css(".figure svg text")] == ["60", "1,200", "600", "700"]
    assert [p.text() for p in page.css(".conflict")] == ["Disputed: 1,200", "Unconfirmed: 700"]
    assert [p.text() for p in page.css(".figure .text")] == [
        f"{v} dead" for v in (600, 700, 1200, 60)
    ]


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(st.integers(0, 40), min_size=2, max_size=14, unique=True), st.integers(0, 9))
def test_no_two_values_of_a_figure_read_alike(offsets, power):
    *earlier, last = (10**power + offset for offset in offsets)
    current = Reading(last, START, 2, "current", ())
    history = (*(Reading(value, START, 2, "earlier", ()) for value in earlier), current)
    labels = dict(label.of for label in charts.history(Figure("dead", current, history)).labels)
    assert current in labels
    assert len(set(labels.values())) == len(labels)


@pytest.mark.parametrize(
    ("written", "whole"),
    [
        *((number, True) for number in ("+33 6 12 34 56 78", "9200 12345", "0800-123-456")),
        *((number, True) for number in ("(011) 234 5678", "+966 (0) 11 2345678", "1 500 000")),
        *((number, True) for number in ("٩٢٠٠ ١٢٣٤٥", "+٣٣ ٦ ١٢ ٣٤ ٥٦ ٧٨", "۰۲۱-۸۸۷۷")),
        *((numbers, False) for numbers in ("2018 150", "12 15", "14:30 1500", "7.8", "1,200 300")),
    ],
)
def test_a_number_in_groups_is_kept_in_one_piece(written, whole):
    assert left_to_right_pieces(f"الرقم:{written} الآن")[1::2] == [written] * whole


def test_the_file_loads_nothing(sample):
    text = microsumm.summarize(sample, explain=True).render("html")
    assert not Html(text).css("script, link, [src], iframe, object")
    assert not re.search(r"url\(|@import", text)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.sampled_from([*"<>\"'&= \x00\x1b\u202e", MARKUP, "</p>", "<!--"])).map("".join))
def test_text_never_changes_the_structure(text):
    page = everywhere(f"x{text}").render("html")
    assert structure(page) == structure(everywhere("x").render("html"))
    assert not re.search("[\x00\x1b\u202e]", page)


@pytest.mark.parametrize(
    ("url", "linked"),
    [
        ("https://example.org/a?b=1&c='2'", True),
        ("javascript:alert(1)", False),
        ("data:text/html,hello", False),
        ("//example.org", False),
    ],
)
def test_only_web_links_are_links(url, linked):
    page = Html(summary_of(Post(0, f"See {url}", url=url)).render("html"))
    assert [a.attributes["href"] for a in page.css("a")] == [url] * linked


def test_direction_follows_the_words_not_the_first_letter():
    texts = [
        "RT @city_news: \u202bالمياه غير صالحة\u202c https://example.org/long",
        "שלום means peace",
    ]
    page = Html(summary_of(*(Post(n, text) for n, text in enumerate(texts))).render("html"))
    assert [p.attributes["dir"] for p in page.css(".text")] == ["rtl", "ltr"]
    assert [p.text() for p in page.css(".text")] == texts


def test_a_fragment_keeps_its_styles_and_ids_to_itself():
    first, second = (Html(fragment(summary_of(Post(0, text)))) for text in ("a", "b"))
    styles = re.sub(r"/\*.*?\*/|\([^()]*\)", "", first.css_first("style").text())
    selectors = [s.strip() for rule in re.findall(r"([^{};]+)\{", styles) for s in rule.split(",")]
    assert len(selectors) > 20
    assert all(selector.startswith((".microsumm", "@")) for selector in selectors)
    assert first.css_first(".line").id != second.css_first(".line").id


def test_stragglers_do_not_squeeze_the_volume_chart():
    sizes = [2, *[0] * 500, *[10] * 48, *[0] * 900, 3]
    counts = [(START + n * HOUR, size) for n, size in enumerate(sizes)]
    posts = [Post(n, "x", time=counts[place][0]) for n, place in enumerate([0, 524, -1])]
    chart = charts.volume(counts, posts)
    assert chart.period == "hour" and len(chart.bars) == 48
    assert [bar.of for bar in chart.beyond] == ["2 earlier", "3 later"]
    assert [dot.x for dot in chart.dots] == pytest.approx([3.5, 50, 96.5], abs=2)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 1999), st.integers(1, 900)), min_size=1), st.booleans())
def test_the_volume_chart_counts_every_post_once(busy, daily):
    sizes = {0: 1, 1: 1} | dict(busy)
    step = 24 * HOUR if daily else HOUR / 12
    chart = charts.volume([(START + n * step, sizes.get(n, 0)) for n in range(max(sizes) + 1)], [])
    bars = chart.bars + chart.beyond
    assert sum(int(bar.of.split()[0].replace(",", "")) for bar in bars) == sum(sizes.values())
    assert len(chart.bars) <= 101
    assert all(0 <= bar.x < 100 and 0 < bar.y <= 1 for bar in chart.bars)


@pytest.mark.parametrize("minutes", [1, 15, 720, 30 * 1440, 365 * 1440])
def test_the_volume_chart_fits_its_frame_at_any_scale(minutes):
    step = timedelta(minutes=minutes)
    counts = [(START + n * step, n % 7) for n in range(80)]
    posts = [Post(n, "x", time=START + place * step) for n, place in enumerate([40, 0, 40, 40, 79])]
    chart = charts.volume(counts, [*posts, Post(9, "no time")])
    assert [dot.x for dot in chart.dots] == pytest.approx([0, 50, 50, 50, 98.75])
    assert all((a.x, a.y) != (b.x, b.y) for a, b in combinations(chart.dots, 2))
    assert 2 <= len(chart.ticks) <= 6
    assert all(0 <= mark.x < 100 for mark in chart.ticks + chart.bars)


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_a_section_of_a_methods_own_keeps_its_posts(format):
    sections = {"Gale due": "weather in NSW", "Ferry stopped": None, "Roof gone": "damage"}
    posts = (Post(n, text, section=name) for n, (text, name) in enumerate(sections.items()))
    in_order = "Damage.*Roof gone.*Weather in NSW.*Gale due.*Other.*Ferry stopped"
    assert re.search(in_order, summary_of(*posts).render(format), re.DOTALL)
