import csv
import io
import json
import random
import shutil
from datetime import UTC, datetime, timedelta

import pandas as pd
import polars as pl
import pytest

from microsumm.errors import InputError, OptionError
from microsumm.read.encoding import read_text
from microsumm.read.options import ReadOptions
from microsumm.read.sources import read_posts

HEADER = ["id", "time", "author", "text"]
ROWS = [
    ["1", "2026-03-17T18:00:00Z", "ana", "Brücke closed; take the ferry, it’s free"],
    ["2", "2026-03-17T18:30:00Z", "ben", 'Sign says "keep out"\nat the weir'],
    ["3", "2026-03-18T06:05:00Z", "cy", "Shelter open at the school"],
]
EXPECTED = [(id, text, datetime.fromisoformat(time), author) for id, time, author, text in ROWS]
DICTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def written(rows=(HEADER, *ROWS), **dialect):
    output = io.StringIO()
    csv.writer(output, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return output.getvalue()


def fields(table):
    return table.frame.select("id", "text", "time", "author").rows()


SAVED = {
    "plain": written(),
    "tabs": written(delimiter="\t"),
    "semicolons": written(delimiter=";"),
    "quoted": written(quoting=csv.QUOTE_ALL),
    "crlf": written().replace("\n", "\r\n"),
    "cr": written().replace("\n", "\r"),
    "bom": written().encode("utf-8-sig"),
    "utf-16": written(delimiter="\t").encode("utf-16"),
    "utf-16-be": ("\ufeff" + written()).encode("utf-16-be"),
    "cp1252": written().encode("cp1252"),
    "title": "Flood posts, March\nExported,2026-03-19\n\n" + written(),
    "sep-line": "sep=;\n" + written(delimiter=";"),
    "empty-rows": written([HEADER, [], ROWS[0], [""] * 4, *ROWS[1:], [" "]]),
    "names": written([[" Post ID", "Created At (UTC)", "USER_NAME", "Full Text "], *ROWS]),
    "reversed": written(row[::-1] for row in (HEADER, *ROWS)),
    "joined": written([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "unknown-text": written([["id", "time", "author", "Wortlaut"], *ROWS]),
    "json": json.dumps(DICTS, indent=2),
    "json-lines": "\n".join(map(json.dumps, DICTS)),
    "json-one-after-another": "\n".join(json.dumps(row, indent=2) for row in DICTS),
    "json-reply": json.dumps({"message": "OK", "count": 3, "hits": DICTS}),
    "json-by-key": json.dumps({f"k{row['id']}": row for row in DICTS}),
    "pandas-columns": pd.DataFrame(DICTS).to_json(),
    "pandas-split": pd.DataFrame(DICTS).to_json(orient="split"),
    "json-rows": json.dumps([HEADER, *ROWS]),
    "content-as-kind": written(
        [[*HEADER[:3], "Message", "Content"], *([*r, "text"] for r in ROWS)]
    ),
    "mongodb": "\n".join(json.dumps(row | {"time": {"$date": row["time"]}}) for row in DICTS),
    "fenced": "```csv\n" + written() + "```\n",
}


@pytest.mark.parametrize("kind", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(read, kind):
    table = read(SAVED[kind])
    assert (fields(table), table.skipped) == (EXPECTED, 0)


def test_the_rule_of_a_markdown_table_is_no_post(texts):
    assert texts("| id | text |\n|--:|:---|\n| 1 | Ferry stopped |\n") == ["Ferry stopped"]


def test_parquet_and_workbooks(read):
    import xlsxwriter

    frame, parquet, book = pl.DataFrame(DICTS), io.BytesIO(), io.BytesIO()
    frame = frame.with_columns(
        pl.col("id").cast(int), pl.col("time").str.to_datetime(time_zone="UTC")
    )
    frame.write_parquet(parquet)
    with xlsxwriter.Workbook(book) as workbook:
        workbook.add_worksheet("About").write(0, 0, "Collected by the town")
        sheet = workbook.add_worksheet()
        sheet.write(0, 0, "Flood posts")
        naive = frame.with_columns(pl.col("time").dt.replace_time_zone(None))
        naive.write_excel(workbook, sheet, position="B3")
    assert fields(read(parquet.getvalue())) == fields(read(book.getvalue())) == EXPECTED


@pytest.mark.parametrize(
    "source",
    [
        DICTS,
        pl.DataFrame(DICTS),
        pl.LazyFrame(DICTS),
        pl.DataFrame(DICTS).to_dict(as_series=False),
        pl.DataFrame(DICTS).with_columns(author=pl.struct(username="author")),
        pd.DataFrame(DICTS).set_index("id"),
        pd.DataFrame(DICTS).astype({"id": float, "time": "datetime64[ns, Asia/Tokyo]"}),
        list(pd.DataFrame(DICTS).itertuples()),
        io.StringIO(written()),
    ],
)
def test_python_objects(source):
    assert fields(read_posts(source, ReadOptions())) == EXPECTED


def test_strings_are_kept_as_written():
    table = read_posts([" a &amp; b ", "", None, "half \ud83d"], ReadOptions())
    assert table.frame.select("index", "text").rows() == [(0, " a &amp; b "), (3, "half \ufffd")]
    assert table.skipped == 2


@pytest.mark.parametrize("name", ["posts.txt", "posts.csv", "pasted"])
@pytest.mark.parametrize(
    "lines",
    [
        ["Bridge closed, take the ferry", "Power out, crews on site", "School open, 40 beds"],
        ["1,200 people evacuated", "3,000 homes without power", "4,500 meals served"],
        ["[Just in] Bridge closed", '"Stay home" says the mayor', "{sic} roads flooded"],
        ["Help, message, call or write", "Roads shut", "Ferry stopped", "Rain\x85more\u2028rain"],
        ['"Never seen it so high', "Ferry stopped", '5" of rain; 3" more to come'],
    ],
)
def test_posts_with_commas_are_no_table(texts, lines, name):
    assert texts("\n".join(lines), name) == lines


def test_a_table_without_a_header(read):
    table = read("".join(f"2026-03-17 18:0{n}\tRoad {n} is shut today\n" for n in range(3)))
    assert table.frame["text"][0] == "Road 0 is shut today"
    assert table.frame["time"].count() == 3


def test_a_long_id_in_a_number_cell_is_ruined(read):
    import xlsxwriter

    book = io.BytesIO()
    with xlsxwriter.Workbook(book) as workbook:
        sheet = workbook.add_worksheet()
        for at, id in enumerate(["id", 324681234567890123, "324681234567890123", 7]):
            sheet.write_row(at, 0, [id, "text"])
    assert read(book.getvalue()).frame["id"].to_list() == [None, "324681234567890123", "7"]


def test_a_damaged_byte_spoils_only_its_own_post(texts):
    content = "Brücke zu\n".encode() + b"bad \xff\n" + "Fähre\n".encode()
    assert texts(content) == ["Brücke zu", "bad \ufffd", "Fähre"]


def test_a_column_of_links_is_not_the_text(texts):
    assert texts("Tweet,Content\nhttps://x.com/i/status/1,Ferry stopped\n") == ["Ferry stopped"]


def test_options_name_columns_and_nested_fields(read, texts):
    rows = [{"doc": {"words": "Ferry stopped", "by": {"nick": "ana"}}, "text": "no"}]
    table = read(rows, text_column="doc.words", author_column="doc.by.nick")
    assert table.frame.select("text", "author").rows() == [("Ferry stopped", "ana")]
    two = "a,b\nthe bridge is shut,die Brücke ist zu\nthe ferry runs today,die Fähre fährt heute\n"
    assert texts(two, "two.csv", text_column="B") == ["die Brücke ist zu", "die Fähre fährt heute"]
    with pytest.raises(InputError, match="--text-column"):
        read(two, "two.csv")
    with pytest.raises(InputError, match=r"no column 'when'.*id, time, author, text"):
        read(written(), time_column="when")


@pytest.mark.parametrize("saved_as", ["cp1251", "utf-8", "utf-16"])
def test_a_whole_text_takes_a_named_encoding_only_if_it_is_no_unicode(tmp_path, saved_as):
    (tmp_path / "text").write_text("Мост закрыт\n", encoding=saved_as, newline="")
    assert read_text(tmp_path / "text", "cp1251") == "Мост закрыт\n"


@pytest.mark.parametrize(
    ("encoding", "post"),
    [
        ("cp1251", "Мост закрыт, людей эвакуируют"),
        ("shift_jis", "避難所が開設されました"),
        ("gb18030", "东桥路段积水严重，车辆请绕行北环"),
        ("cp1250", "Droga zamknięta, powódź w mieście"),
        ("cp1252", "Não há água na região"),
        ("mac_roman", "Straße gesperrt, Fähre fährt nicht"),
    ],
)
def test_encodings_need_no_option(read, encoding, post):
    table = read(f'id,text\n1,Ferry stopped\n2,"{post}"\n'.encode(encoding))
    assert table.frame["text"][1] == post
    assert "--encoding" in table.notices[0]


def test_an_encoding_can_be_named(texts):
    assert texts("Мост закрыт\n".encode("cp1251"), encoding="latin-1") == ["Ìîñò çàêðûò"]
    with pytest.raises(OptionError):
        ReadOptions(encoding="zlib")


@pytest.mark.parametrize(
    "spelling",
    [
        "2026-03-17T18:05:00.000Z",
        "2026-03-17 23:35:00+05:30",
        "2026-03-17T13:05-0500",
        "2026-03-17 18:05:00 UTC",
        "2026/3/17 18:05",
        "2026年3月17日 18:05",
        "17.03.2026 18:05",
        "17/03/26 18:05:00",
        "3/17/2026 6:05\u202fPM",
        "Tue Mar 17 18:05:00 +0000 2026",
        "Tue, 17 Mar 2026 18:05:00 GMT",
        "Tue Mar 17 2026 19:05:00 GMT+0100 (Central European Time)",
        "March 17, 2026 at 2:05 PM EDT",
        "17-Mar-26 18:05",
        "6:05 PM · Mar 17, 2026",
        "18:05 17/03/2026",
        "1773770700",
        "1773770700000",
        "20260317180500",
        "46098.7534722222",
        "2026-03-17 18.05.00",
        "17.3.2026 18.05",
        "17.03.2026 um 18:05 Uhr",
    ],
)
def test_time_spellings(read, spelling):
    table = read(written([["text", "date"], ["Ferry stopped", spelling]]))
    assert table.frame["time"][0] == datetime(2026, 3, 17, 18, 5, tzinfo=UTC)


def test_a_date_and_a_clock_time_in_two_columns(read):
    table = read("Date,Time,Text\n17.03.2026,18:05,Ferry stopped\n")
    assert table.frame["time"][0] == datetime(2026, 3, 17, 18, 5, tzinfo=UTC)


def test_an_ambiguous_date_names_the_option(read, small_blocks):
    content = "date,text\n" + "01/02/2026,Ferry stopped\n" * 300
    with pytest.raises(InputError, match=r"01/02/2026.*--date-order"):
        read(content)
    assert read(content, date_order="mdy").frame["time"][0].month == 1
    assert read(content + "13/02/2026,Ferry runs\n").frame["time"][0].month == 2


def test_an_unreadable_time_keeps_its_post(read):
    table = read("time,text\nyesterday,Ferry stopped\n2026-03-17,Ferry runs\n18:05,Rain\n")
    assert table.frame["time"].is_null().to_list() == [True, False, True]
    assert "'yesterday'" in table.notices[0]


def test_ids_of_x_give_times_and_links_unless_ruined(read):
    [sound] = read("tweet id,text\n'1440716895355764743',Ferry\n").frame.rows(named=True)
    assert abs(sound["time"] - datetime(2021, 9, 22, 16, 37, 29, tzinfo=UTC)) < timedelta(seconds=1)
    assert sound["url"] == "https://x.com/i/status/1440716895355764743"
    for ruined in ("1.44072E+18", "1440716895355760000"):
        frame = read(f"tweet id,text\n{ruined},Ferry\n{ruined},Ferry\n").frame
        assert frame.select("id", "url").rows() == [(None, None)] * 2
    assert read("id,text\n109876543210987654,Ferry\n").frame["time"][0] is None


@pytest.mark.parametrize("seed", range(6))
def test_agrees_with_the_csv_module_across_blocks(texts, small_blocks, seed):
    rng = random.Random(seed)
    pieces = ["a", "é", "水", " ", ",", ";", "\t", '"', "\n", "\n\n", "word"]
    posts = ["x" + "".join(rng.choices(pieces, k=rng.randrange(30))) + "y" for _ in range(400)]
    rows = [["id", "text", "label"], *([n, post, "on"] for n, post in enumerate(posts))]
    assert texts(written(rows, delimiter=",;\t"[seed % 3])) == posts


def test_printed_python_dicts_read_like_json_lines(tmp_path):
    (path := tmp_path / "posts.txt").write_text("".join(f"{row}\n" for row in DICTS), "utf-8")
    assert fields(read_posts(path, ReadOptions())) == EXPECTED


@pytest.mark.parametrize(
    ("name", "read"), [("Tweet Text", "Salt & grit"), ("Text", "Salt &amp; grit")]
)
def test_only_a_table_of_tweets_loses_the_entities_that_x_adds(tmp_path, name, read):
    (path := tmp_path / "posts.csv").write_text(f"id,{name}\n1,Salt &amp; grit\n")
    assert read_posts(path, ReadOptions()).frame["text"].to_list() == [read]


@pytest.mark.parametrize("indent", [None, 2])
def test_an_array_reads_the_same_wherever_its_runs_of_objects_end(tmp_path, monkeypatch, indent):
    tricky = '}, {"id": "9", "text": "no post"}'
    posts = [
        {"id": str(n), "text": f"{n} {tricky}", "by": [{"id": 1}, {"id": 2}]} for n in range(9)
    ]
    (path := tmp_path / "posts.json").write_text(json.dumps(posts, indent=indent))
    for characters in range(1, 600, 23):
        monkeypatch.setattr("microsumm.read.json._RUN_CHARACTERS", characters)
        assert read_posts(path, ReadOptions()).frame["text"].to_list() == [p["text"] for p in posts]


@pytest.mark.parametrize(
    "spelling",
    ["10/03/2026T18:05", "10 03 2026 18:05", "Tue, 10-03-26 at 6:05 p.m.", "18:05 on 10.3.2026"],
)
def test_the_date_order_always_holds(read, spelling):
    content = written([["text", "date"], ["Ferry stopped", spelling]])
    times = [read(content, date_order=order).frame["time"][0] for order in ("dmy", "mdy")]
    assert [(time.month, time.day, time.hour) for time in times] == [(3, 10, 18), (10, 3, 18)]


def test_a_date_against_the_order_is_never_swapped(read):
    table = read("date,text\n17/03/2026 18:05,Ferry stopped\n", date_order="mdy")
    assert table.frame["time"][0] is None
    assert "17/03/2026" in table.notices[0]


@pytest.mark.parametrize(
    ("header", "value", "options"),
    [
        ("Time (PST)", "2026-07-17 10:05", {}),
        ("Date [UTC+2]", "17.07.2026 20:05", {}),
        ("time_jst", "2026-07-18 03:05", {}),
        ("Time (ET)", "2026-07-17 14:05", {}),
        ("Time (PST)", "2026-07-17T20:05:00+02:00", {}),
        ("time,timezone", "2026-07-17 23:35,+0530", {}),
        ("time,tz", "2026-07-17 20:05,Europe/Berlin", {}),
        ("time,tz", "1784311500,Europe/Berlin", {}),
        ("time,timezone", "2026-07-17 23:35:00 India Standard Time,+0530", {}),
        ("time", "Fri Jul 17 14:05:00 EDT 2026", {}),
        ("time", "2026-07-17 23:35 IST", {"input_timezone": "Asia/Kolkata"}),
        ("time", "2026-07-17 15:05", {"input_timezone": "-03:00"}),
        ("time", "2026-07-17 18:05 UTC", {"input_timezone": "-03:00"}),
    ],
)
def test_a_stated_zone_counts(read, header, value, options):
    table = read(f"{header},text\n{value},Ferry stopped\n", **options)
    assert table.frame["time"][0] == datetime(2026, 7, 17, 18, 5, tzinfo=UTC)


@pytest.mark.parametrize("content", ["time,text\n{} IST,Ferry\n", "Time (IST),text\n{},Ferry\n"])
def test_an_ambiguous_zone_is_named(read, content):
    table = read(content.format("2026-03-17 18:05"))
    assert table.frame["time"][0] is None
    assert "'IST'" in table.notices[0]


def test_rows_above_a_header_are_posts_or_are_said_to_be_a_title(read):
    assert fields(read(written([ROWS[0], HEADER, *ROWS[1:]]))) == EXPECTED
    assert "lines above the header (2)" in read(SAVED["title"]).notices[0]


def test_joined_files_each_have_their_own_columns(read):
    parts = [[HEADER, ROWS[0]], [HEADER[::-1], ROWS[1][::-1]]]
    parts.append([["Likes", "Post ID", "Date", "User", "Message"], [9, *ROWS[2]]])
    assert fields(read("".join(map(written, parts)))) == EXPECTED


@pytest.mark.parametrize(
    "marks", ["1. 2. 3.", "1) 2) 3)", "(9) (10) (11)", "1 2 3", "a. b. c.", "i. ii. iii.", "• • •"]
)
@pytest.mark.parametrize("gap", ["\t", " "])
def test_a_list_keeps_a_short_first_post(texts, marks, gap):
    posts = ["Road closed", "Shelter open at the school tonight", "Water is not safe to drink"]
    listed = "\n".join(gap.join(item) for item in zip(marks.split(), posts, strict=True))
    found = texts(listed, "Pasted posts")
    assert len(found) == 3 and all(map(str.endswith, found, posts))


def test_a_named_column_is_for_the_files_that_have_it(tmp_path):
    files = {
        "a.csv": "text,id\nBridge closed,1\n",
        "b.csv": "said,heard\nShelter open at the school,Water is not safe\n",
        "c.jsonl": '{"message": "Ferry stopped"}\n',
    }
    (folder := tmp_path / "tables").mkdir()
    for name, content in files.items():
        (folder / name).write_text(content)
    for source in (folder, shutil.make_archive(tmp_path / "zipped", "zip", folder)):
        table = read_posts(source, ReadOptions(text_column="heard"))
        assert list(table.frame["text"]) == ["Bridge closed", "Water is not safe", "Ferry stopped"]
        assert "a.csv: has no column 'heard'" in table.notices[0]
        with pytest.raises(InputError, match="has no column 'herd'"):
            read_posts(source, ReadOptions(text_column="herd"))
