"""Themes in each output format."""

from collections.abc import Iterator
from math import ceil
from typing import Any

from microsumm.render import charts, markdown, outline
from microsumm.render.csv import covered_table
from microsumm.render.inert import one_line
from microsumm.render.json import about, dumps, post_data
from microsumm.render.text import head, heading, post_lines
from microsumm.theme_report import CHATTER_LABEL, Group, Theme, Themes

_BARS = "·▁▂▃▄▅▆▇█"
_DIFFERENCES_SHOWN = 5
# With more members, a line for each would make most of the file spaces.
_MOST_INDENTED = 10_000


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def headline(result: Themes) -> str:
    return f"{outline.count_of(len(result.themes), 'theme')} in {outline.count_of(result.total)}"


def timing(result: Themes) -> str:
    """How to read the bars and the trends."""
    if not (result.period and result.themes):
        return ""
    return (
        f"Bars are posts per {charts.period_name(result.period)} from "
        f"{outline.when(result.themes[0].volume[0][0])}. Trends compare the time since "
        f"{outline.when(result.recent)} with the time before."
    )


def amount(size: int, share: float) -> str:
    return f"{outline.count_of(size)} ({percent(share)})"


def movement(theme: Theme) -> str:
    if (trend := theme.trend) is None:
        return ""
    gain = f"share up from {percent(trend.earlier_share)} to {percent(trend.recent_share)}"
    return f"{trend.direction}, {gain}" if trend.gaining else trend.direction


def main_authors(theme: Theme) -> str:
    """One post makes nobody a main author."""
    return ", ".join(f"{name} ({count:,})" for name, count in theme.authors if count > 1)


def differences(result: Themes, group: Group) -> Iterator[str]:
    for place in group.more[:_DIFFERENCES_SHOWN]:
        theme, own = result.themes[place], group.counts[place]
        others = (theme.size - own) / (result.total - group.size)
        yield f"{theme.label}: {percent(own / group.size)} against {percent(others)} of the rest"
    if not group.more:
        yield "No theme stands out."


def comparison_title(result: Themes) -> str:
    return f"What each group talks about more, by {result.by}"


def _facts(theme: Theme) -> str:
    highest = max((count for _, count in theme.volume), default=0) or 1
    bars = "".join(_BARS[ceil(count / highest * (len(_BARS) - 1))] for _, count in theme.volume)
    authors = main_authors(theme)
    facts = amount(theme.size, theme.share), bars, movement(theme), authors and f"most by {authors}"
    return " · ".join(filter(None, facts))


def _chatter(result: Themes) -> str:
    return f"In no theme: {amount(result.chatter.size, result.chatter.share)}"


def as_text(result: Themes) -> str:
    blocks = [head(result, headline(result)), [timing(result)]]
    for number, theme in enumerate(result.themes, 1):
        quoted = (f"  {line}" for post in theme.posts for line in post_lines(post))
        blocks.append([heading(f"{number}. {theme.label}"), _facts(theme), *quoted])
    blocks.append([heading("Chatter"), _chatter(result)])
    if result.by:
        blocks.append([heading(comparison_title(result))])
        for group in result.groups:
            blocks[-1].append(f"{group.name} · {outline.count_of(group.size)}")
            blocks[-1] += (f"    {line}" for line in differences(result, group))
    return "\n".join(
        "".join(f"{one_line(line)}\n" for line in block) for block in blocks if any(block)
    )


def as_markdown(result: Themes) -> str:
    escape = markdown.escape
    blocks = ["\n".join(markdown.head(result, headline(result))).strip(), timing(result)]
    for number, theme in enumerate(result.themes, 1):
        quoted = "\n".join(line for post in theme.posts for line in markdown.post_lines(post))
        blocks += [f"## {number}. {escape(theme.label)}", escape(_facts(theme)), quoted]
    blocks += ["## Chatter", escape(_chatter(result))]
    if result.by:
        lines = []
        for group in result.groups:
            lines.append(f"- **{escape(group.name)}** · {outline.count_of(group.size)}")
            lines += (f"  - {escape(line)}" for line in differences(result, group))
        blocks += [f"## {escape(comparison_title(result))}", "\n".join(lines)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def as_html(result: Themes, frame: str = "document.html") -> str:
    from microsumm.render import themes as words
    from microsumm.render.html import templates

    return templates.get_template("themes.html").render(frame=frame, result=result, words=words)


def fragment(result: Themes) -> str:
    return as_html(result, "fragment.html")


def _theme_data(theme: Theme) -> dict[str, Any]:
    return vars(theme) | {
        "posts": [post_data(post) for post in theme.posts],
        "authors": [{"author": name, "posts": count} for name, count in theme.authors],
        "volume": [{"start": start, "posts": count} for start, count in theme.volume],
    }


def as_json(result: Themes) -> str:
    data = {
        "themes": [_theme_data(theme) for theme in result.themes],
        "chatter": result.chatter,
        "recent": result.recent,
        **({"by": result.by, "groups": result.groups} if result.by else {}),
        **about(result),
    }
    return dumps(data, indent=2 if result.total <= _MOST_INDENTED else None)


def as_csv(result: Themes) -> str:
    """A row for each theme and one for chatter, with a column of counts for each group."""
    groups = {f"{result.by}: {group.name}": group for group in result.groups}
    rows = [
        {"number": number, "label": theme.label, "size": theme.size, "share": round(theme.share, 4)}
        | {"trend": theme.trend and theme.trend.direction, "authors": main_authors(theme)}
        | {f"post_{place}": post.text for place, post in enumerate(theme.posts, 1)}
        | {name: group.counts[number - 1] for name, group in groups.items()}
        for number, theme in enumerate(result.themes, 1)
    ]
    size, share = result.chatter.size, round(result.chatter.share, 4)
    rows.append(
        {"number": 0, "label": CHATTER_LABEL, "size": size, "share": share}
        | {name: group.size - sum(group.counts) for name, group in groups.items()}
    )
    columns = "number label size share trend authors post_1 post_2 post_3".split()
    return covered_table(result, headline(result), rows, [*columns, *groups])
