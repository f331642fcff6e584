"""Count a view's posts by place, and tell what is reported from each."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.corpus.corpus import weights_of
from microsumm.corpus.repeats import repeats_within
from microsumm.digest.method import Digest
from microsumm.geo.mentions import MAX_TAGGED
from microsumm.pipeline.request import Request
from microsumm.pipeline.view import View
from microsumm.place_report import Places
from microsumm.progress import report
from microsumm.types import SECTIONS, Figure, Place, Post, posts_from

POSTS_PER_PLACE = 3
_EXAMINED = 10_000
"""Pairs of a place and a distinct post that are judged. It takes about a second."""
_COMPARED = 1_500
"""The best of those, among which repeats are looked for."""
# A post that was copied a hundred times is worth two that were not.
_SUPPORT_POWER = 0.15
# What is left of a post's score if a better one for that place is of the same kind.
_SAME_KIND = 0.7
# What is left of the earliest post's score, whose news has most likely been overtaken.
_OLDEST = 0.7


def counted_places(view: View) -> dict[int, Place]:
    """Each place with its size and mentions, the largest first, by its number in the geography."""
    geography = view.findings.geography
    posts = view.posts.select("index", size=weights_of(view.posts))
    mentions = geography.mentions.hstack(posts[geography.mentions["row"]])
    sizes = mentions.unique(["place", "row"]).group_by("place").agg(pl.sum("size"), pl.min("row"))
    sizes = sizes.sort(-pl.col("size").cast(pl.Float64), "row", "place")
    spans = mentions.select("place", "index", "start", "end").partition_by(
        "place", as_dict=True, include_key=False
    )
    return {
        number: Place(
            **vars(geography.places[number]),
            size=round(size),
            far=bool(geography.far[number]),
            mentions=spans[number,],
        )
        for number, size, _ in sizes.rows()
    }


def places_of(view: View, request: Request) -> Places:
    view = View.side(*view.searched(request.query))
    weights = weights_of(view.posts)
    report("Finding places")
    geography, places = view.findings.geography, counted_places(view)
    notices = list(view.notices)
    if places:
        rows = view.rows[geography.mentions["row"]]
        pairs = geography.mentions.select("place", row=rows).unique()
        corpus, judged = _judged(view, _examined(view.corpus, pairs, request.seed))
        if len(judged) < len(pairs):
            notices.append("For the largest places, kinds and best posts come from a sample.")
        kinds, best = _kinds(judged), _best_posts(corpus, judged, request.k or POSTS_PER_PLACE)
        figures = _own_figures(view)
        places = {
            number: replace(
                place,
                kinds={kind: round(share * place.size) for kind, share in kinds.get(number, ())},
                figures=tuple(figures.get(number, ())),
                posts=tuple(best[number]),
            )
            for number, place in places.items()
        }
    else:
        notices.append("Found no place in the posts.")
    if len((view.findings.event or view.findings).corpus) > MAX_TAGGED:
        notices.append("Names were learned from part of the posts, so rare ones may be missing.")
    if view.findings.survey:
        notices.append("Only the posts that were read closely are listed.")
    report("Finding places", 1, 1)
    return Places(
        list(places.values()),
        geography.region,
        placed=round(weights[geography.mentions["row"].unique()].sum()),
        searched=round(weights.sum()),
        input=view.input,
        scope=replace(view.scope, title=view.title or "Places in the posts"),
        notices=tuple(notices),
    )


def _examined(corpus: Corpus, pairs: pl.DataFrame, seed: int) -> pl.DataFrame:
    """All pairs, or as many of each place as there is room for, and at least one."""
    draw = np.random.default_rng(seed).random(len(corpus)) / corpus.support
    pairs = pairs.with_columns(draw=draw[pairs["row"]]).sort("draw", "place")
    turn = pl.int_range(pl.len()).over("place")
    room = max(_EXAMINED, pairs["place"].n_unique())
    return pairs.sort(turn, maintain_order=True).head(room).select("place", "row")


def _judged(view: View, pairs: pl.DataFrame) -> tuple[Corpus, pl.DataFrame]:
    """The posts, and for each pair its `row` there, its `support`, `score` and perhaps `kind`."""
    rows, inverse = np.unique(pairs["row"].to_numpy(), return_inverse=True)
    event = view.findings.event or view.findings
    if len(event.corpus) <= Digest().limit():
        corpus, digest = view.corpus.take(rows), Digest().given(event)
    else:  # They stand alone, to save splitting a million posts into words.
        corpus, digest = Corpus(view.corpus.posts[rows]), Digest()
    evidence, support = digest.evidence(corpus), corpus.support
    kinds = evidence.sections_of(list(range(len(rows))))
    # A post that lists many places says little of each.
    scores = evidence.scores * support**_SUPPORT_POWER / np.sqrt(np.bincount(inverse))
    age = corpus.posts["time"].rank(descending=True).fill_null(0).to_numpy() / len(rows)
    scores *= _OLDEST**age
    return corpus, pairs.with_columns(
        row=inverse,
        support=corpus.weights[inverse],
        score=scores[inverse],
        kind=pl.Series([kinds.get(row) for row in inverse.tolist()], dtype=pl.Enum(SECTIONS)),
    )


def _kinds(judged: pl.DataFrame) -> dict[int, list[tuple[str, float]]]:
    """For each place, the share of each kind of post, the largest first."""
    shares = judged.drop_nulls("kind").group_by("place", "kind").agg(pl.sum("support"))
    shares = shares.with_columns(pl.col("support") / pl.sum("support").over("place"))
    return shares.sort("support", "kind", descending=[True, False]).rows_by_key("place")


def _best_posts(corpus: Corpus, judged: pl.DataFrame, k: int) -> dict[int, list[Post]]:
    def in_order(table: pl.DataFrame) -> pl.DataFrame:
        return table.sort("score", "row", "place", descending=[True, False, False])

    turn = pl.int_range(pl.len())
    judged = in_order(judged)
    leading = judged.sort(turn.over("place"), maintain_order=True).head(_COMPARED)
    ranked = in_order(leading)["row"].unique(maintain_order=True).to_numpy().astype(np.int64)
    repeated = ranked[repeats_within(corpus, ranked)]
    judged = judged.filter(~pl.col("row").is_in(repeated) | (turn.over("place") == 0))
    varied = judged.with_columns(pl.col("score") * _SAME_KIND ** turn.over("place", "kind"))
    chosen = in_order(varied).filter(turn.over("place") < k)
    best: dict[int, list[Post]] = {}
    posts = posts_from(corpus.posts[chosen["row"]])
    for place, kind, post in zip(chosen["place"], chosen["kind"], posts, strict=True):
        best.setdefault(place, []).append(replace(post, section=kind))
    return best


def _own_figures(view: View) -> dict[int, list[Figure]]:
    """Those given for a place by name, and those of an event that is all in one place."""
    event = view.findings.event or view.findings
    geography, own = event.geography, defaultdict(list)
    divided = {figure.kind for figure in event.figures if figure.place}
    leading = event.posts["index"].gather(geography.mentions.filter(place=0)["row"])
    for figure in event.figures:
        if figure.place and (called := geography.called(figure.place)).any():
            own[int(called.argmax())].append(figure)
        elif figure.kind not in divided and len(geography.region) <= 1:
            quoted = [post.index in leading for post in figure.current.posts]
            if 2 * sum(quoted) > len(quoted):
                own[0].append(figure)
    return own
