"""JSON, for other programs."""

import json
from typing import Any

import msgspec

from microsumm.result import Result
from microsumm.summary import Summary
from microsumm.types import Figure, Post, Reading

_ALWAYS = ("index", "id", "text", "time", "author", "url", "support", "section")
_WHEN_KNOWN = ("language", "source", "period", "reason", "stands_for", "superseded_by")


def post_data(post: Post) -> dict[str, Any]:
    data = {name: getattr(post, name) for name in _ALWAYS}
    data |= {name: value for name in _WHEN_KNOWN if (value := getattr(post, name)) is not None}
    if post.similar:
        data["similar"] = [post_data(similar) for similar in post.similar]
    return data


def _reading_data(reading: Reading) -> dict[str, Any]:
    return vars(reading) | {"posts": [post_data(post) for post in reading.posts]}


def figure_data(figure: Figure) -> dict[str, Any]:
    return {
        "label": figure.label,
        "place": figure.place,
        "unit": figure.unit,
        "current": _reading_data(figure.current),
        "history": [_reading_data(reading) for reading in figure.history],
    }


def dumps(data: Any, *, indent: int | None = None) -> str:
    """With times in ISO 8601, and with no character that a terminal would act on."""
    text = json.dumps(msgspec.to_builtins(data), ensure_ascii=False, indent=indent)
    return text.translate({code: f"\\u{code:04x}" for code in range(0x7F, 0xA0)}) + "\n"


def about(result: Result) -> dict[str, Any]:
    return {"input": result.input, "scope": result.scope, "notices": result.notices}


def render(summary: Summary) -> str:
    data = {
        "method": summary.method,
        "figures": [figure_data(figure) for figure in summary.figures],
        "posts": [post_data(post) for post in summary.posts],
        **about(summary),
    }
    if summary.section_order:
        data["section_order"] = summary.section_order
    if summary.front:
        data["front"] = [
            {"objectives": other.objectives, "posts": [post_data(post) for post in other.posts]}
            for other in summary.front
        ]
    return dumps(data, indent=2)
