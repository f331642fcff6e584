"""What the watcher says at an interval."""

from dataclasses import dataclass, replace
from datetime import datetime

from microsumm.errors import unknown_name
from microsumm.render.json import dumps, figure_data, post_data
from microsumm.render.outline import count_of, when
from microsumm.render.text import body
from microsumm.summary import Summary
from microsumm.types import Figure, Post


@dataclass(frozen=True)
class Update:
    """True if it has anything to tell; the digest alone may have changed otherwise."""

    time: datetime
    posts: list[Post]
    """What is new since the last update."""
    figures: tuple[Figure, ...]
    """The key figures whose current value has changed."""
    digest: Summary
    """The summary of everything so far."""
    withdrawn: tuple[int, ...] = ()
    """The `index` of each post of an earlier update that was since deleted or edited."""
    withdrawn_figures: tuple[str, ...] = ()
    """The labels of key figures that the posts no longer support."""
    gaps: tuple[str, ...] = ()
    """Stretches that the source could not fill."""

    def __bool__(self) -> bool:
        return any((self.posts, self.figures, self.withdrawn, self.withdrawn_figures, self.gaps))

    def render(self, format: str = "text") -> str:
        renderers = {"text": self._text, "json": self._json}
        if format.lower() not in renderers:
            raise unknown_name("format", format, renderers)
        return renderers[format.lower()]()

    def __str__(self) -> str:
        return self.render()

    def _json(self) -> str:
        line = dumps(
            {
                "time": self.time,
                "stored": self.digest.input.used,
                "posts": [post_data(post) for post in self.posts],
                "figures": [figure_data(figure) for figure in self.figures],
                "withdrawn": self.withdrawn,
                "withdrawn_figures": self.withdrawn_figures,
                "gaps": self.gaps,
                **({"private": True} if self.digest.scope.private else {}),
            }
        )
        # Some line readers break at these too.
        return line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")

    def _text(self) -> str:
        stored = count_of(self.digest.input.used)
        stored += ", private posts among them" * self.digest.scope.private
        lines = [f"=== {when(self.time)}, {stored} stored ===", *self.gaps]
        if self.withdrawn:
            lines.append(f"Deleted or edited since shown: {count_of(len(self.withdrawn))}.")
        if self.withdrawn_figures:
            lines.append(f"No longer supported by posts: {', '.join(self.withdrawn_figures)}.")
        news = replace(self.digest, posts=self.posts, figures=self.figures)
        return f"{body(news, lines)}\n"
