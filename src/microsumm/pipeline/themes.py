"""Find the themes of a view, and count them by time, author and group."""

from dataclasses import dataclass, replace
from numbers import Integral

import numpy as np
import polars as pl

from microsumm.corpus.corpus import weights_of
from microsumm.errors import OptionError, unknown_name
from microsumm.pipeline.request import Request
from microsumm.pipeline.theme_counts import ThemeCounts
from microsumm.pipeline.view import View
from microsumm.render.frames import as_text
from microsumm.text.language import post_languages
from microsumm.theme_report import CHATTER_LABEL, Chatter, Theme, Themes
from microsumm.topics.examples import examples
from microsumm.topics.find import MOST_THEMES, find_themes
from microsumm.types import POST_SCHEMA, posts_from

_ADDED = ("theme", "theme_number")
_COPY_COLUMNS = ("key", "repost", "cut_off", "support", "first_time", "chance")


@dataclass(frozen=True)
class ThemeRequest:
    """What is asked of themes, besides the filters, seed and encoder of a `Request`."""

    n: int | None = None
    by: str | None = None

    def __post_init__(self) -> None:
        if self.n is not None and not (isinstance(self.n, Integral) and 0 < self.n <= MOST_THEMES):
            raise OptionError(f"n must be a whole number from 1 to {MOST_THEMES}, not {self.n!r}.")
        if not isinstance(self.by, str | None):
            raise OptionError(f"by must be the name of one column, not {self.by!r}.")


def themes_of(view: View, request: Request, asked: ThemeRequest) -> Themes:
    view, matching = view.searched(request.query, request.encoder)
    if not matching.all():
        view = view.only(matching)
    posts, weights = view.posts.drop(_COPY_COLUMNS, strict=False), weights_of(view.posts)
    notices = ["Only the posts that were read closely are listed."] if view.findings.survey else []
    # Before the long work, so that a wrong name shows at once.
    values = None if asked.by is None else group_values(posts, asked.by)
    grouping = find_themes(view.corpus, asked.n, request.encoder, request.seed)
    # Numbered from 1, with 0 for chatter, and by the sizes that are shown.
    found = grouping.themes[view.rows] + 1
    order = np.argsort(-np.bincount(found, weights)[1:], kind="stable")
    numbers = np.r_[0, np.argsort(order) + 1][found]
    counts = ThemeCounts(numbers, weights)
    timing, authors = counts.timing(posts["time"]), counts.authors(posts["author"])
    sizes, members = counts.sizes.tolist(), posts["index"].to_numpy()
    themes = [
        Theme(
            label=grouping.labels[theme],
            size=sizes[number],
            share=sizes[number] / sum(sizes),
            posts=posts_from(view.corpus.posts[examples(grouping, theme)]),
            members=members[numbers == number].tolist(),
            authors=authors.get(number, ()),
            volume=timing.volumes[number] if timing else (),
            trend=timing.trends[number] if timing else None,
        )
        for number, theme in enumerate(order.tolist(), 1)
    ]
    groups, left_out = ((), 0) if values is None else counts.groups(values)
    if left_out:
        notices.append(f"Compared the {len(groups)} largest groups, and not {left_out:,} others.")
    return Themes(
        themes=themes,
        chatter=Chatter(sizes[0], sizes[0] / sum(sizes), members[numbers == 0].tolist()),
        frame=_labelled(posts, pl.Series(numbers), themes),
        period=timing.period if timing else None,
        recent=timing.recent if timing else None,
        by=asked.by,
        groups=groups,
        input=view.input,
        scope=replace(view.scope, title=view.title or "Themes"),
        notices=(*view.notices, *notices, *_shortfall(len(themes), asked.n)),
    )


def group_values(posts: pl.DataFrame, by: str) -> pl.Series:
    """Each post's value in the column `by`, as text."""
    filled = [c.name for c in posts if c.name == "language" or c.null_count() < len(c)]
    # A file's column is renamed where microsumm has one of that name.
    names = {name.lower().removeprefix("file_").strip(): name for name in filled}
    name = by if by in filled else names.get(by.lower().strip())
    if name is None and by.lower() in POST_SCHEMA:
        raise OptionError(f"The posts have no {by}, so they cannot be compared by it.")
    if name is None:
        raise unknown_name("column", by, (name for name in filled if name not in ("index", "text")))
    return post_languages(posts, each=True) if name == "language" else as_text(posts[name])


def _labelled(posts: pl.DataFrame, numbers: pl.Series, themes: list[Theme]) -> pl.DataFrame:
    labels = pl.Series([CHATTER_LABEL, *(theme.label for theme in themes)])
    kept = posts.with_columns(pl.col(name).name.prefix("file_") for name in _ADDED if name in posts)
    return kept.with_columns(theme=labels.gather(numbers), theme_number=numbers)


def _shortfall(found: int, n: int | None) -> list[str]:
    if not found:
        return ["Found no theme: too few posts have words in common."]
    short = f"Asked for {n} themes, but the posts have words in common for only {found}."
    return [short] if n and found < n else []
