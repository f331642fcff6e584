"""The key figures as a brief shows them: backed by independent posts, and quoting no plea."""

from dataclasses import replace

import polars as pl

from microsumm.briefing.masking import without_sender
from microsumm.briefing.private import private_posts
from microsumm.corpus import Corpus
from microsumm.findings import Findings
from microsumm.types import Figure, Reading

MOST_FIGURES = 12
"""Three rows of a page. Those of the whole event come first, and the dead of each place."""


def checkable(findings: Findings, private: pl.Series) -> tuple[Figure, ...]:
    """`private` has the indexes of the posts at hand that are not to be quoted."""
    ranked = sorted(findings.figures, key=lambda f: bool(f.place) and f.kind != "dead")
    figures = [figure for figure in findings.figures if figure in ranked[:MOST_FIGURES]]
    if not figures:
        return ()
    claims = findings.all_claims
    # A figure also quotes posts that are outside a shortlist or a place.
    quoted = [post for figure in figures for reading in figure.history for post in reading.posts]
    corpus = Corpus.from_texts([post.text for post in quoted], keep_copies=True)
    unquotable = {
        post.index for post, no in zip(quoted, private_posts(corpus)[0], strict=True) if no
    }
    unquotable.update(private.filter(private.is_in([post.index for post in quoted])))

    def checked(figure: Figure, reading: Reading) -> Reading:
        own = claims.filter(pl.col("stance") != "denied", label=figure.kind, value=reading.value)
        own = own.sort("time", "index").unique("wording", keep="first", maintain_order=True)
        authors = own["author"]
        support = min(authors.null_count() + authors.drop_nulls().n_unique(), reading.support)
        wordings = dict(
            claims.filter(pl.col("index").is_in([p.index for p in reading.posts]))[
                "index", "wording"
            ].iter_rows()
        )
        posts = {
            wordings.get(p.index): p for p in reversed(reading.posts) if p.index not in unquotable
        }
        kept = tuple(without_sender(post) for post in reading.posts if post in posts.values())
        return replace(reading, support=max(support, 1), posts=kept[: max(support, 1)])

    return tuple(
        replace(
            figure,
            current=checked(figure, figure.current),
            history=tuple(checked(figure, reading) for reading in figure.history),
        )
        for figure in figures
    )
