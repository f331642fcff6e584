from typing import TYPE_CHECKING, Any

from microsumm.cli import options
from microsumm.cli.console import emit, notify, showing_progress
from microsumm.read.options import ReadOptions
from microsumm.render.inert import one_line

if TYPE_CHECKING:
    from microsumm.read.records import Part
    from microsumm.types import PostTable

_FILES_SHOWN = 20
_POSTS_SHOWN = 3
_TEXT_SHOWN = 300


@options.with_read_options
def command(files: options.Files, *, reading: dict[str, Any]) -> None:
    """Show how files are understood: columns, counts, what is left out and why, a few posts."""
    from microsumm.read.parts import settled, without_earlier_output
    from microsumm.read.sources import read_parts

    with showing_progress():
        parts = read_parts(files, ReadOptions(**reading))
        table = settled(parts)
    for notice in table.notices:
        notify(notice)
    parts = without_earlier_output(parts)
    used = [part for part in parts if not part.refusal]
    blocks = [_file(part) for part in used[:_FILES_SHOWN]]
    if len(used) > _FILES_SHOWN:
        blocks.append([f"and {len(used) - _FILES_SHOWN:,} more files"])
    if left_out := [why for part in parts for why in (part.refusal, *part.left_out) if why]:
        blocks.append(["Left out:", *(f"  {why}" for why in left_out)])
    blocks += [_totals(table), *_examples(table)]
    emit("\n\n".join("\n".join(map(one_line, block)) for block in blocks) + "\n")


def _rows(values: dict[str, Any]) -> list[str]:
    return [f"{label + ':':<11}{value}" for label, value in values.items() if value]


def _file(part: "Part") -> list[str]:
    from microsumm.read.records import by_reason

    columns = ", ".join(f"{role} = {name}" for role, name in part.columns.items())
    about = {"File": part.name, "Format": ", ".join(part.formats), "Columns": columns}
    return _rows(about | {"Skipped": by_reason(part.skipped)})


def _totals(table: "PostTable") -> list[str]:
    from microsumm.types import POST_SCHEMA

    posts, used = table.frame, len(table.frame)
    times = posts["time"].drop_nulls().sort()
    fields = ("id", "time", "author", "url", "language")
    languages = posts["language"].drop_nulls().value_counts()
    languages = languages.sort("count", "language", descending=[True, False]).head(5)
    return _rows(
        {
            "Records": f"{used + table.skipped:,} read, {used:,} used, {table.skipped:,} skipped",
            "Known": ", ".join(f"{name} {posts[name].count():,}" for name in fields),
            "Other": ", ".join(name for name in posts.columns if name not in POST_SCHEMA),
            "Time span": len(times)
            and f"{times[0]:%Y-%m-%d %H:%M} to {times[-1]:%Y-%m-%d %H:%M} UTC",
            "Languages": ", ".join(f"{code} {count:,}" for code, count in languages.iter_rows()),
        }
    )


def _examples(table: "PostTable") -> list[list[str]]:
    from microsumm.types import posts_from

    blocks = []
    for post in posts_from(table.frame.head(_POSTS_SHOWN)):
        time = f"{post.time:%Y-%m-%d %H:%M}" if post.time else None
        about = " | ".join(filter(None, (post.id, time, post.author, post.url)))
        text = post.text[:_TEXT_SHOWN] + " […]" * (len(post.text) > _TEXT_SHOWN)
        blocks.append([f"[{post.index}] {about}".rstrip(), text])
    return blocks
