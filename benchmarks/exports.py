"""The same posts in each format that is read, with the fields that the readers use."""

import gzip
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import polars as pl

Row = dict[str, Any]


def _lines(path: Path, records: Iterable[Row]) -> None:
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records), "utf-8")


def _each(record: Callable[[int, Row], Row]) -> Callable[[pl.DataFrame, Path], None]:
    return lambda posts, path: _lines(
        path, (record(*row) for row in enumerate(posts.to_dicts(), 1))
    )


def _x_pages(posts: pl.DataFrame, path: Path) -> None:
    def page(rows: list[Row]) -> Row:
        data = [
            {
                "id": r["id"][1:],
                "text": r["text"],
                "created_at": r["time"],
                "author_id": r["author"],
            }
            for r in rows
        ]
        users = [{"id": row["author"], "username": row["author"]} for row in rows]
        return {"data": data, "includes": {"users": users}, "meta": {"result_count": len(rows)}}

    _lines(path, (page(part.to_dicts()) for part in posts.iter_slices(100)))


def _jetstream(number: int, row: Row) -> Row:
    commit = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": row["id"]}
    commit["record"] = {"text": row["text"], "createdAt": row["time"]}
    return {
        "did": f"did:plc:{row['author']}",
        "time_us": number,
        "kind": "commit",
        "commit": commit,
    }


def _mastodon(number: int, row: Row) -> Row:
    return {
        "id": str(number),
        "uri": f"https://example.org/statuses/{number}",
        "created_at": row["time"],
        "content": f"<p>{row['text']}</p>",
        "visibility": "public",
        "account": {"acct": row["author"]},
    }


def _reddit(number: int, row: Row) -> Row:
    fixed = {"subreddit": "news", "link_id": "t3_a", "created_utc": 1_777_600_000 + number}
    return fixed | {"id": row["id"], "author": row["author"], "body": row["text"]}


def _zeeschuimer(number: int, row: Row) -> Row:
    author = {"user_results": {"result": {"core": {"screen_name": row["author"]}}}}
    post = {"full_text": row["text"], "created_at": row["time"]}
    return {"id": number, "data": {"rest_id": str(number), "core": author, "legacy": post}}


def _telegram(posts: pl.DataFrame, path: Path) -> None:
    messages = [
        {"id": number, "type": "message", "from": row["author"], "text": row["text"]}
        | {"date": row["time"][:-1], "date_unixtime": str(1_777_600_000 + number)}
        for number, row in enumerate(posts.to_dicts(), 1)
    ]
    channel = {"name": "News", "type": "public_channel", "id": 1, "messages": messages}
    path.write_text(json.dumps(channel, indent=1), "utf-8")


WRITERS: dict[str, Callable[[pl.DataFrame, Path], Any]] = {
    "lines.txt": lambda posts, path: path.write_text("\n".join(posts["text"]), "utf-8"),
    "table.csv": pl.DataFrame.write_csv,
    "table.csv.gz": lambda posts, path: path.write_bytes(gzip.compress(posts.write_csv().encode())),
    "table.xlsx": pl.DataFrame.write_excel,
    "table.parquet": pl.DataFrame.write_parquet,
    "table.json": pl.DataFrame.write_json,
    "table.jsonl": pl.DataFrame.write_ndjson,
    "x-v2.jsonl": _x_pages,
    "jetstream.jsonl": _each(_jetstream),
    "mastodon.jsonl": _each(_mastodon),
    "reddit.jsonl": _each(_reddit),
    "zeeschuimer.ndjson": _each(_zeeschuimer),
    "telegram.json": _telegram,
}
