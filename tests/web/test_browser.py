"""The page in Chromium and in Firefox, used as a person would."""

import csv
import io
import json
import re
import threading
import time
import zipfile
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import microsumm
from microsumm.live.writer import open_store
from microsumm.result import InputCounts
from microsumm.store import read_store
from microsumm.summary import Summary
from microsumm.types import Figure, Post, Reading
from microsumm.web import limits
from microsumm.web.sources import Store, fixed

TEXTS = ".line > .text"
PHONE = {"width": 320, "height": 600}
PLACED = [
    "Flooding in Houston and Baytown has closed the {} bridge, Texas police say",
    "Shelter open in Galveston, Texas, for families from the {} estate",
    "Power is out in Beaumont after the storm hit the {} substation",
]
NAMES = "old new main north south east west upper lower first second third last".split()


@pytest.fixture
def opened(page, client):
    page.goto(str(client.base_url))
    return page


@pytest.fixture
def download(page, downloads):
    """Playwright does not report Firefox's downloads, so this looks in the folder."""

    def saved(name):
        before = set(downloads.iterdir())
        with page.expect_response("**/download") as answer:
            press(page, name)
        size = int(answer.value.headers["content-length"])

        def content():
            for file in set(downloads.iterdir()) - before:
                if file.suffix not in (".part", ".crdownload") and file.stat().st_size == size:
                    return file.read_bytes()
            return None

        return until(page, content)

    return saved


def until(page, condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        page.wait_for_timeout(20)
    return value


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, name):
    button(page, name).click()


def choose(page, name, file):
    """The picker itself is kept shut, since in Firefox it takes the focus for good."""
    picker = page.locator("#files")
    picker.evaluate("input => { window.asked = 0; input.onclick = () => !++asked; }")
    press(page, name)
    assert page.evaluate("asked") == 1
    picker.set_input_files(file)


def write(page, label, value):
    """With keys, since after `fill` Firefox sees no change to commit."""
    field = page.get_by_label(label, exact=True)
    field.select_text()
    field.press_sequentially(str(value)) if value != "" else field.press("Delete")


def enter(page, label, value):
    write(page, label, value)
    page.keyboard.press("Enter")


def keys(page, within="#view"):
    lines = page.locator(f"{within} [data-key]")
    return lines.evaluate_all("lines => lines.map(line => Number(line.dataset.key))")


def shows(page, result, within="#view"):
    posts = getattr(result, "posts", None) or [line.sources[0] for line in result.lines]
    until(page, lambda: sorted(keys(page, within)) == sorted(post.index for post in posts))
    settled(page)


def settled(page):
    expect(page.locator("#view[aria-busy=true]")).to_have_count(0)


def is_accessible(page):
    settled(page)
    found = Axe().run(page)
    assert not found.violations_count, found.generate_report()


@contextmanager
def delayed(page, pattern):
    """Requests wait until the block ends."""
    held = []
    page.route(pattern, lambda route: held.append(route), times=1)
    yield lambda: until(page, lambda: held)
    held[0].continue_()


def test_work_survives_reload_back_and_reading_again(opened, client, sample, monkeypatch):
    page, posts = opened, microsumm.prepare(sample)
    choose(page, "Choose files", sample)
    shows(page, posts.brief())
    press(page, "Posts")
    enter(page, "Length", 5)
    enter(page, "Query", "Harbury")
    page.keyboard.press("Escape")
    expect(page.get_by_label("Query")).to_have_value("Harbury")
    page.get_by_label("Since time").fill("19:00")
    expect(page.locator("#error")).to_contain_text("“Since” needs a date")
    page.get_by_label("Since date").fill("2026-03-10")
    asked = {"k": 5, "query": "Harbury", "since": "2026-03-10T19:00"}
    shows(page, posts.summarize(**asked))

    pinned = keys(page)[0]
    pin = page.locator(f"#post-{pinned} [data-do=pin]")
    pin.press("Enter")
    expect(pin).to_have_attribute("aria-pressed", "true")
    shows(page, undropped := posts.summarize(**asked, pin=[pinned]))
    expect(pin).to_be_focused()
    dropped = next(key for key in keys(page) if key != pinned)
    final = posts.summarize(**asked, pin=[pinned], drop=[dropped])
    with delayed(page, "**/view") as sent:
        page.locator(f"#post-{dropped} [data-do=drop]").dblclick()
        sent()
        expect(page.locator(f"#post-{dropped} > .text")).to_have_css(
            "text-decoration-line", "line-through"
        )
    shows(page, final)
    press(page, "Undo")
    shows(page, undropped)
    page.evaluate("history.back()")
    shows(page, final)
    # The second half of a double click, once another line is under the pointer.
    page.locator("[data-do=drop]").first.dispatch_event("click", {"detail": 2})

    def is_as_left():
        shows(page, final)
        expect(page.get_by_label("Query")).to_have_value("Harbury")
        expect(page.get_by_label("Since time")).to_have_value("19:00")
        expect(page.locator(".marked li")).to_have_count(2)

    press(page, "How the file is read")
    with page.expect_response("**/view"):
        press(page, "Read it again")
    is_as_left()
    monkeypatch.setattr(limits, "KEPT_UPLOADS", 1)
    client.post("/api/sources", files={"files": b"Someone else's post"})
    enter(page, "Length", 3)
    expect(page.locator(".line")).to_have_count(3)
    enter(page, "Length", 5)
    page.reload()
    is_as_left()
    page.goto(f"{client.base_url}static/icon.svg")
    page.evaluate("setTimeout(() => history.back())")
    page.locator(".line").first.wait_for()
    is_as_left()
    client.post("/api/sources", files={"files": b"Someone else's post"})
    page.reload()
    choose(page, "Choose the file again", sample)
    is_as_left()

    page.goto(str(client.base_url))
    choose(page, "Choose files", sample)
    is_as_left()
    assert "Harbury flood" not in page.evaluate("JSON.stringify(localStorage)")
    with page.expect_response(lambda response: response.request.method == "DELETE"):
        press(page, "Close and forget")
    choose(page, "Choose files", sample)
    shows(page, posts.brief())


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_long_work_is_cancelled_only_when_asked(plugin, opened, sample, caplog):
    page, posts = opened, microsumm.prepare(sample)
    press(page, "Try the sample")
    shows(page, posts.brief())
    with delayed(page, "**/upload") as sent:
        choose(page, "Open files", sample)
        sent()
        enter(page, "Length, in words", 40)
    expect(page.locator("#source")).to_contain_text(sample.name)
    shows(page, posts.brief(40))

    press(page, "Posts")
    shows(page, posts.summarize())
    page.get_by_text("Methods", exact=True).click()
    page.get_by_role("combobox", name="Method").select_option("patient")
    for way_on in ("Try again", "Undo the change"):
        progress = page.get_by_role("progressbar", name="Being patient")
        expect(progress).to_have_attribute("value", "0.25")
        assert not plugin.ended.is_set()
        press(page, "Cancel")
        assert plugin.ended.wait(60)
        plugin.ended.clear()
        expect(page.get_by_role("progressbar")).to_be_hidden()
        press(page, way_on)
    expect(page.get_by_role("combobox", name="Method")).to_have_value("")
    expect(page.locator("#view")).not_to_have_class("stale")
    assert not [record for record in caplog.records if record.exc_info]


def test_getting_posts_in_on_a_phone(opened, tmp_path):
    page, dialog = opened, opened.locator("#reading")
    page.set_viewport_size(PHONE)
    is_accessible(page)
    press(page, "Try the sample")
    press(page, "Posts")
    page.locator(".line").last.scroll_into_view_if_needed()
    assert page.evaluate("scrollY") > 0
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

    markup = "Shelter open <img src=x onerror=alert(1)> {{ 7*7 }} <b>now</b>"
    button(page, "Paste posts").dispatch_event("click")
    page.locator("textarea").fill(f"1.\tRoad closed\n2.\t{markup}\n3.\tاتصلوا على 9200 12345 الآن")
    press(page, "Summarize")
    expect(page.locator("#source")).to_contain_text("Pasted posts 3 posts")
    expect(page.locator("#view")).to_contain_text("3 posts")
    assert page.evaluate("scrollY") == 0
    press(page, "Posts")
    press(page, "Settings")
    enter(page, "Length", 0)
    expect(page.locator("#error")).to_contain_text("“Length” should be")
    expect(page.locator("#error")).to_be_in_viewport(ratio=1)
    enter(page, "Length", 3)
    settled(page)
    assert page.locator("#post-2 > .text").evaluate(GROUPS_FROM_THE_LEFT) == "9200 12345"
    page.locator("#post-1 [data-do=drop]").click()
    expect(page.locator("#dropped bdi")).to_have_text(markup)

    file = tmp_path / "dates.csv"
    file.write_text("text,date\nBridge closed,01/02/2024\nShelter open,02/01/2024\n")
    choose(page, "Open files", file)
    expect(dialog.get_by_role("alert")).to_contain_text("“Date order”")
    expect(dialog.get_by_role("alert")).to_be_in_viewport(ratio=0.99)
    expect(dialog.get_by_label("Date order")).to_be_focused()
    expect(dialog.get_by_role("heading")).to_contain_text("dates.csv")
    is_accessible(page)
    press(page, "Close")
    press(page, "How the file is read")
    expect(dialog.get_by_role("heading")).to_contain_text("Pasted posts")
    press(page, "Close")

    choose(page, "Open files", file)
    dialog.get_by_label("Date order").select_option("day first")
    file.write_text(file.read_text() + "Ferry stopped,03/01/2024\n")
    press(page, "Read it again")
    expect(dialog.get_by_role("alert")).to_contain_text("dates.csv has changed")
    choose(page, "Choose the file again", file)
    expect(page.locator("#source")).to_contain_text("dates.csv 3 posts")
    expect(page.locator("#view")).to_contain_text("1 Feb 2024")

    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("a.csv", "text,id\nBridge closed,1\n")
        archive.writestr("b.csv", "said,heard\nShelter open at the school,Water is not safe\n")
    page.evaluate(
        """bytes => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([new Uint8Array(bytes)], "tables.zip"));
          document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }""",
        list(packed.getvalue()),
    )
    expect(page.locator("#source")).to_contain_text("tables.zip 1 post")
    press(page, "How the file is read")
    dialog.get_by_label("Text column").fill("heard")
    press(page, "Read it again")
    expect(page.locator("#source")).to_contain_text("tables.zip 2 posts")


def test_the_brief_leads_to_sources_themes_places_and_downloads(page, serve, sample, download):
    rows = list(csv.DictReader(sample.read_text("utf-8").splitlines()))
    rows += [{"text": text.format(name)} for text in PLACED for name in NAMES]
    posts = microsumm.prepare(rows)
    with page.expect_response(re.compile("ahead=places")) as ahead:
        page.goto(str(serve(fixed("flood.csv", posts)).base_url))
    assert ahead.value.ok
    shows(page, brief := posts.brief())
    figure = max(brief.figures, key=lambda figure: len(figure.history))
    card = page.locator(f'[data-figure="{figure.label}"]')
    card.locator("summary").click()
    expect(card.locator(".reading")).to_have_count(len(figure.history))
    expect(card.locator(".readings > li").first).to_contain_text(figure.current.posts[0].text)
    is_accessible(page)
    page.locator(".parts [data-key] a").first.click()
    expect(page.get_by_role("dialog")).to_contain_text(brief.lines[0].sources[0].text)
    page.keyboard.press("Escape")
    assert "word/document.xml" in zipfile.ZipFile(io.BytesIO(download("Word"))).namelist()
    # Leaving the field asks for another brief, which the download has to wait for.
    write(page, "Query", "shelter")
    assert download("Markdown").decode() == posts.brief(query="shelter").render("markdown")
    enter(page, "Query", "")

    press(page, "Themes")
    theme = posts.themes().themes[1]
    expect(button(page, theme.label)).to_be_visible()
    is_accessible(page)
    press(page, theme.label)
    expect(page.locator("#chips")).to_contain_text(theme.label)
    first, *others = keys(page)
    page.locator(f"#post-{first} [data-do=drop]").click()
    expect(page.locator(f"#post-{first}")).to_have_count(0)
    assert {first, *others, *keys(page)} <= set(theme.members)
    is_accessible(page)
    assert f"only the theme “{theme.label}”" in download("CSV").decode("utf-8-sig")
    press(page, "Start afresh")

    press(page, "Places")
    expect(page.locator(".place").first).to_be_visible()
    page.emulate_media(color_scheme="dark")
    is_accessible(page)
    page.locator('circle[data-value="Beaumont"]:visible').click()
    shows(page, posts.summarize(place="Beaumont"))
    page.locator("#chips button").click()
    shows(page, posts.summarize())


def test_methods_side_by_side_and_the_pareto_front(opened, sample, download):
    page, posts = opened, microsumm.prepare(sample)
    press(page, "Try the sample")
    press(page, "Posts")
    page.get_by_text("Methods", exact=True).click()
    for method in ("lsa", "luhn"):
        page.get_by_role("checkbox", name=method).check()
    summaries = [posts.summarize(method=method) for method in ("digest", "lsa", "luhn")]
    for place, summary in enumerate(summaries, 1):
        shows(page, summary, f".column:nth-child({place})")
    common = len(set(summaries[0].texts) & set(summaries[1].texts))
    expect(page.locator(".column").first.get_by_text("also lsa")).to_have_count(common)

    summary = posts.summarize(method="mootweetsumm")
    page.get_by_role("combobox", name="Method").select_option("mootweetsumm")
    dots = page.locator(".choice")
    expect(dots).to_have_count(count := len(summary.front))
    left_to_right = [int(dot.get_attribute("data-value")) for dot in dots.all()]
    across = [next(iter(summary.front[n].objectives.values())) for n in left_to_right]
    assert across == sorted(across)
    dots.last.click()
    expect(page.locator("#picked")).to_have_text(f"Summary {count} of {count}")
    press(page, "Previous")
    shows(page, picked := summary.pick(left_to_right[-2]), ".column:first-child")
    assert [post["text"] for post in json.loads(download("JSON"))["posts"]] == picked.texts
    is_accessible(page)


GROUPS_FROM_THE_LEFT = """text => {
  const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT), groups = [];
  while (walker.nextNode()) {
    for (const found of walker.currentNode.data.matchAll(/[+\\p{Nd}]+/gu)) {
      const range = new Range();
      range.setStart(walker.currentNode, found.index);
      range.setEnd(walker.currentNode, found.index + found[0].length);
      groups.push([range.getBoundingClientRect().left, found[0]]);
    }
  }
  return groups.sort((a, b) => a[0] - b[0]).map(([, group]) => group).join(" ");
}"""
LABELS_BY_CHART = """charts => charts.map(chart =>
  [...chart.querySelectorAll("text")].map(text => text.getBoundingClientRect())
    .filter(box => box.width).map(box => [box.left, box.right]).sort((a, b) => a[0] - b[0]))"""


def test_a_report_stands_on_its_own(page, tmp_path):
    start = datetime(2026, 3, 10, tzinfo=UTC)
    numbers = ["+33 6 12 34 56 78", "9200 12345", "٩٢٠٠ ١٢٣٤٥", "+٣٣ ٦ ١٢ ٣٤ ٥٦ ٧٨"]
    posts = [Post(n, f"اتصلوا على {number} الآن", time=start) for n, number in enumerate(numbers)]

    def figure(label, *values):
        history = tuple(
            Reading(
                v, start, 2, "current" if v == values[-1] else "earlier", (Post(9, f"{v} now"),)
            )
            for v in values
        )
        return Figure(label, history[-1], history)

    figures = (
        figure("dead", *range(100, 1001, 100), 1034),
        figure("evacuated", 1_200_000, 1_204_000),
    )
    volume = tuple((start + timedelta(days=7 * week), 5) for week in range(70))
    summary = Summary("lsa", posts, figures, volume=volume, input=InputCounts(9, 9, 0))
    (file := tmp_path / "report.html").write_text(summary.render("html"), "utf-8")
    page.goto(file.as_uri())
    for size in ({"width": 1200, "height": 800}, PHONE):
        page.set_viewport_size(size)
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
        assert [
            text.evaluate(GROUPS_FROM_THE_LEFT) for text in page.locator(TEXTS).all()
        ] == numbers
        for labels in page.locator("svg").evaluate_all(LABELS_BY_CHART):
            edges = [edge for label in labels for edge in label]
            assert len(labels) >= 2 and edges == sorted(edges)
    sources = page.get_by_text("1034 now").filter(visible=True)
    expect(sources).to_have_count(0)
    # Playwright cannot ask Firefox for the print styles, so they are made to apply here.
    file.write_text(summary.render("html").replace("@media print", "@media all"), "utf-8")
    page.reload()
    expect(sources).to_have_count(1)


class Feed:
    """A file that a watcher follows into a store."""

    def __init__(self, folder):
        self.file, self.store, self.stop = (
            folder / "feed.jsonl",
            folder / "event.db",
            threading.Event(),
        )
        self.file.touch()
        self.ids = []
        with open_store(self.store):
            pass
        options = {"interval": "1h", "closing_digest": False, "stop": self.stop}
        updates = microsumm.watch(self.file, self.store, **options)
        self.watcher = threading.Thread(target=list, args=[updates], daemon=True)
        self.watcher.start()

    def post(self, page, *texts, delete=()):
        ids = [f"{len(self.ids) + n}" for n in range(len(texts))]
        self.ids += ids
        records = [
            {"id": id, "text": text, "author": f"user{id}", "time": datetime.now(UTC).isoformat()}
            for id, text in zip(ids, texts, strict=True)
        ]
        records += [{"delete": {"status": {"id_str": id}}} for id in delete]
        with self.file.open("a") as file:
            file.write("".join(json.dumps(record) + "\n" for record in records))

        def is_stored():
            stored = set(read_store(self.store).frame["id"])
            return stored.issuperset(ids) and stored.isdisjoint(delete)

        until(page, is_stored)
        check(page)
        return ids


def check(page):
    """As on coming back to the tab, which spares waiting for the next check."""
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


@pytest.fixture
def feed(tmp_path):
    yield (feed := Feed(tmp_path))
    feed.stop.set()
    feed.watcher.join()


def tolls(number):
    sources = ("Police say", "Officials confirm that", "The mayor reports", "Rescuers tell us")
    return [f"{source} {number} people are dead in the flood" for source in sources]


def test_a_live_page_says_what_is_new_and_holds_still(page, serve, feed):
    client = serve(Store(feed.store))
    page.set_viewport_size({"width": 1000, "height": 500})
    page.goto(f"{client.base_url}#posts=served&view=posts&length=99")
    expect(page.locator("#error")).to_contain_text("no posts yet")
    feed.post(page, *tolls(12), *(text.format(NAMES[0]) for text in PLACED), "Bridge is closed")
    dead, unread = page.locator("[data-figure=dead]"), page.locator(".line[data-new] > .text")
    expect(dead.locator("strong")).to_have_text("12")
    expect(page.locator("#pulse")).to_have_text(re.compile(r"Live. Last post: \d.*Last check: \d"))

    reading = page.locator(".line").last
    reading = page.locator(f"#{reading.get_attribute('id')} summary")
    reading.click()
    place = reading.bounding_box()["y"]
    wrong = feed.post(page, *tolls(15))
    expect(dead.locator(".badge")).to_have_text("Updated, was 12")
    expect(reading).to_be_focused()
    assert reading.bounding_box()["y"] == pytest.approx(place, abs=1)
    expect(page.locator(".behind:visible")).to_have_count(1)
    press(page, "Mark as read")
    feed.post(page, "Volunteers are needed at the food bank", delete=wrong)
    expect(dead.locator(".badge")).to_have_text("Updated, was 15")
    expect(unread).to_have_text(["Volunteers are needed at the food bank"])
    enter(page, "Query", "bridge")
    expect(unread).to_have_count(0)
    page.reload()
    enter(page, "Query", "")
    expect(unread).to_have_count(1)
    expect(dead.locator(".badge")).to_be_visible()
    is_accessible(page)

    before = sorted(keys(page))
    with delayed(page, "**/view") as asked:
        feed.post(page, "The ferry has stopped")
        asked()
        with page.expect_response("**/view"):
            press(page, "Pause")
    for number in range(limits.RECENT + 1):
        feed.post(page, f"The {NAMES[number]} road is under water")
        assert client.post("/page/served/view", json={"view": "posts"}).is_success  # Another tab.
    page.reload()
    expect(page.locator("#pulse")).to_contain_text("Paused, with newer posts waiting")
    until(page, lambda: sorted(keys(page)) == before)
    press(page, "Pause")
    expect(unread.filter(has_text="ferry")).to_be_visible()

    feed.stop.set()
    feed.watcher.join()
    check(page)
    expect(page.locator("#warnings")).to_contain_text("The watcher has stopped")
    expect(page.locator("#warnings")).to_be_in_viewport()
    page.evaluate("const after = AbortSignal.timeout; AbortSignal.timeout = () => after(50); 0")
    page.route("**/status", lambda route: None)
    check(page)
    expect(page.locator("#warnings")).to_contain_text("The server does not answer")
    expect(page.locator("#pulse")).not_to_contain_text("Live")


def test_a_live_page_opens_on_the_brief_and_marks_its_changes(page, serve, feed):
    feed.post(page, *tolls(12), *(text.format(NAMES[0]) for text in PLACED))
    page.goto(str(serve(Store(feed.store)).base_url))
    dead = page.locator(".brief [data-figure=dead]")
    dead.locator("summary").click()
    expect(page.locator("[data-new]")).to_have_count(0)
    feed.post(page, *tolls(15), "Residents of Mill Road are ordered to evacuate now, police say")
    expect(dead.locator(".badge")).to_have_text("Updated, was 12")
    expect(dead.locator(".reading:visible")).to_have_text(["15", "12"])
    expect(page.locator("[data-new]").filter(has_text="Mill Road")).to_be_visible()
    press(page, "Mark as read")
    expect(page.locator("[data-new]")).to_have_count(0)
