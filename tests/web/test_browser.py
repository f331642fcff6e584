"""The page in Chromium, used as a person would."""

import json
import re

import pytest
from playwright.sync_api import expect

import microsumm
from microsumm.live.writer import open_store
from microsumm.web import limits
from microsumm.web.sources import Store

TEXTS = ".line > .text"


@pytest.fixture
def opened(page, client):
    page.goto(str(client.base_url))
    return page


@pytest.fixture
def loaded(opened, sample):
    with opened.expect_file_chooser() as chooser:
        press(opened, "Choose files")
    chooser.value.set_files(sample)
    expect(opened.locator(".line")).to_have_count(20)
    return opened


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def shows(page, summary, within="#view"):
    lines = page.locator(f"{within} .line")
    expect(lines).to_have_count(len(summary.posts))
    for post in summary.posts:
        expect(lines.and_(page.locator(f'[data-key="{post.index}"]'))).to_have_count(1)


def download(page, name):
    with page.expect_download() as started:
        press(page, name)
    return started.value


def set_length(page, length):
    page.get_by_role("spinbutton", name="Length").fill(str(length))


def test_from_upload_to_download(loaded, sample, tmp_path):
    page, posts = loaded, microsumm.prepare(sample)
    shows(page, posts.summarize())
    set_length(page, 4)
    shows(page, posts.summarize(4))
    page.get_by_role("combobox", name="Method").select_option("lexrank")
    shows(page, posts.summarize(4, method="lexrank"))
    page.get_by_label("Query").fill("river water")
    page.keyboard.press("Enter")
    page.get_by_label("Since date").fill("2026-03-10")
    page.get_by_label("Since time").fill("12:00")
    summary = posts.summarize(4, method="lexrank", query="river water", since="2026-03-10T12:00")
    expect(page.locator(".report header")).to_contain_text(f"4 of {summary.input.used} posts")
    shows(page, summary)

    for name in ("Markdown", "CSV", "JSON"):
        assert download(page, name).path().read_text("utf-8") == summary.render(name.lower())
    report = download(page, "HTML")
    assert report.suggested_filename == "invented-flood summary.html"
    report.save_as(tmp_path / "report.html")
    page.context.set_offline(True)
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto((tmp_path / "report.html").as_uri())
    assert sorted(page.locator(TEXTS).all_text_contents()) == sorted(summary.texts)
    expect(page.locator("h1")).to_have_text("invented-flood.csv, on “river water”")
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    expect(page.locator(".behind").first).to_be_hidden()
    page.locator(".line summary").first.click()
    expect(page.locator(".behind").first).to_be_visible()


def test_a_download_waits_for_the_edit_that_came_just_before(loaded, sample):
    loaded.get_by_label("Query").fill("shelter")
    saved = download(loaded, "JSON").path().read_text("utf-8")
    assert saved == microsumm.summarize(sample, query="shelter").render("json")


def test_pin_and_drop_by_keyboard_keep_the_readers_place(loaded, sample):
    page, posts = loaded, microsumm.prepare(sample)
    pinned = int(page.locator(".line").nth(3).get_attribute("data-key"))
    section = page.locator("section", has=page.locator(f"#post-{pinned}")).get_by_role("heading")
    heading = section.inner_text()
    page.locator(f"#pin-{pinned}").press("Enter")
    expect(page.locator(f"#pin-{pinned}")).to_have_attribute("aria-pressed", "true")
    expect(page.locator(f"#pin-{pinned}")).to_be_focused()
    assert section.inner_text() == heading
    keys = [int(line.get_attribute("data-key")) for line in page.locator(".line").all()]
    dropped = next(key for key in keys[5:] if key != pinned)
    page.locator(f"#drop-{dropped}").press("Enter")
    shows(page, posts.summarize(pin=[pinned], drop=[dropped]))
    heir = page.locator(".line").nth(keys.index(dropped))
    expect(heir.get_by_role("button", name="Drop")).to_be_focused()
    page.get_by_role("group", name="Dropped").get_by_role("checkbox").press("Space")
    shows(page, posts.summarize(pin=[pinned]))
    set_length(page, 1)
    shows(page, posts.summarize(1, pin=[pinned]))
    expect(page.get_by_role("status")).to_contain_text("1 of")


def test_every_control_and_chart_has_a_name(loaded):
    loaded.evaluate("document.querySelectorAll('details').forEach((d) => (d.open = true))")
    roles = "button|textbox|searchbox|combobox|spinbutton|checkbox|link|img"
    found = re.findall(rf"- '?({roles})\b( \")?", loaded.locator("body").aria_snapshot())
    assert len(found) > 60
    assert [role for role, name in found if not name] == []


def test_methods_side_by_side(loaded, sample):
    loaded.get_by_text("Compare methods").click()
    for method in ("lsa", "luhn"):
        loaded.get_by_role("checkbox", name=method).check()
    summaries = [microsumm.summarize(sample, method=m) for m in ("digest", "lsa", "luhn")]
    for place, summary in enumerate(summaries, 1):
        shows(loaded, summary, f".column:nth-child({place})")
    common = len(set(summaries[0].texts) & set(summaries[1].texts))
    expect(loaded.locator(".column").first.get_by_text("also lsa")).to_have_count(common)
    assert len({column.bounding_box()["y"] for column in loaded.locator(".column").all()}) == 1


def test_clicking_through_the_pareto_front(loaded, sample):
    summary = microsumm.summarize(sample, method="mootweetsumm")
    count = len(summary.front)
    loaded.get_by_role("combobox", name="Method").select_option("mootweetsumm")
    expect(loaded.locator(".choice")).to_have_count(count)
    left_to_right = [int(dot.get_attribute("data-pick")) for dot in loaded.locator(".choice").all()]
    across = [next(iter(summary.front[n].objectives.values())) for n in left_to_right]
    assert across == sorted(across)
    loaded.locator(".choice").last.click()
    expect(loaded.locator("#picked")).to_have_text(f"Summary {count} of {count}")
    press(loaded, "Previous")
    shows(loaded, summary.pick(left_to_right[-2]))
    saved = json.loads(download(loaded, "JSON").path().read_text("utf-8"))
    assert [post["text"] for post in saved["posts"]] == summary.pick(left_to_right[-2]).texts


def test_pasted_text_is_inert_and_reads_in_its_own_direction(opened):
    markup = "Road closed <img src=x onerror=alert(1)> {{ 7*7 }} <b>now</b>"
    press(opened, "Paste posts")
    opened.get_by_role("dialog").get_by_role("textbox").fill(
        f"{markup}\n@city اتصلوا على 0800-123-456"
    )
    press(opened, "Summarize")
    expect(opened.locator(TEXTS).first).to_have_text(markup)
    expect(opened.locator(TEXTS).last).to_have_css("direction", "rtl")
    digits = opened.locator(TEXTS).last.get_by_text("0800-123-456", exact=True)
    expect(digits).to_have_css("direction", "ltr")
    opened.locator("#drop-0").click()
    expect(opened.get_by_role("group", name="Dropped").locator("label")).to_have_text(markup)


def test_a_dropped_file_can_be_read_again_with_a_reading_option(opened):
    table = "text,note\nfirst column here,Bridge closed\nfirst column again,Shelter open\n"
    files = opened.evaluate_handle(
        "t => { const d = new DataTransfer(); d.items.add(new File([t], 'a.csv')); return d }",
        table,
    )
    opened.dispatch_event(".welcome", "drop", {"dataTransfer": files})
    expect(opened.locator(TEXTS).first).to_have_text("first column here")
    opened.get_by_text("How the file is read").click()
    opened.get_by_label("Text column").fill("nothing")
    press(opened, "Read it again")
    expect(opened.get_by_role("alert")).to_contain_text("nothing")
    opened.get_by_label("Text column").fill("note")
    press(opened, "Read it again")
    expect(opened.locator(TEXTS)).to_have_text(["Bridge closed", "Shelter open"])
    expect(opened.locator("#error")).to_be_empty()


def test_a_refusal_names_the_field_that_resolves_it(opened, tmp_path):
    file = tmp_path / "dates.csv"
    file.write_text("text,date\nBridge closed,01/02/2024\nShelter open,02/01/2024\n")
    opened.locator("#files").set_input_files(file)
    expect(opened.get_by_role("alert")).to_contain_text("“Date order” dmy")
    expect(opened.get_by_label("Date order")).to_be_focused()
    opened.get_by_label("Date order").fill("dmy")
    press(opened, "Read it again")
    expect(opened.locator("#post-0 > time")).to_have_text("1 Feb 00:00")


def test_an_upload_that_the_server_forgot_is_sent_again(loaded, client, monkeypatch):
    monkeypatch.setattr(limits, "KEPT_UPLOADS", 1)
    client.post("/api/sources", files={"files": b"Someone else's post"})
    set_length(loaded, 3)
    expect(loaded.locator(".line")).to_have_count(3)


def test_long_work_shows_progress_and_can_be_cancelled(plugin, opened):
    press(opened, "Try the sample")
    expect(opened.locator(".report header")).to_contain_text("invented")
    opened.get_by_role("combobox", name="Method").select_option("patient")
    expect(opened.get_by_role("progressbar", name="Being patient")).to_have_attribute(
        "value", "0.25"
    )
    assert not plugin.ended.is_set()
    press(opened, "Cancel")
    assert plugin.ended.wait(60)
    expect(opened.get_by_role("progressbar")).to_be_hidden()
    opened.get_by_role("combobox", name="Method").select_option("lsa")
    expect(opened.locator(".report header")).to_contain_text("by lsa")


def test_a_store_updates_by_itself_and_marks_what_is_new(page, serve, cli, tmp_path):
    feed, store = tmp_path / "feed.jsonl", tmp_path / "event.db"

    def arrive(*records):
        with feed.open("a") as file:
            file.writelines(json.dumps(record) + "\n" for record in records)
        assert cli("watch", feed, "--store", store, "--once").returncode == 0

    with open_store(store):
        page.goto(str(serve(Store(store)).base_url))
        expect(page.get_by_role("alert")).to_contain_text("no posts yet")
    arrive({"id": "1", "text": "Bridge closed on Mill Road"}, {"id": "2", "text": "Water is safe"})
    expect(page.locator(".line")).to_have_count(2)
    page.locator("#post-0 summary").click()
    arrive(
        {"delete": {"status": {"id_str": "2"}}}, {"id": "3", "text": "Shelter open at the school"}
    )
    expect(page.locator(".line.new > .text")).to_have_text("NewShelter open at the school")
    expect(page.locator(".line")).to_have_count(2)
    expect(page.locator("#post-0 .behind")).to_be_visible()
    expect(page.locator("#post-0 summary")).to_be_focused()
    expect(page.get_by_role("status")).to_contain_text("1 new")
    press(page, "Mark as read")
    expect(page.locator(".new")).to_have_count(0)
