"""Find the posts that give away a private person's name, address or number, as pleas for help do.

A brief is forwarded, and masking misses things, so such a post is not quoted at all. Where unsure,
a post counts as private. `python -m benchmarks.privacy fit` rebuilds the regression that judges.
"""

from collections.abc import Collection

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from microsumm.briefing.details import Details, details_of
from microsumm.briefing.model import Features, bundled
from microsumm.corpus import Corpus
from microsumm.network import probability
from microsumm.text.tagger import ordinary_words
from microsumm.types import Location, Mask

# From these probabilities on: with details that give somebody away, with others, with none, and
# with only the number of a service that it names.
_LEAST_CHANCES = (0.01, 0.3, 0.5, 0.95)
# A word in more posts than this is a place, and no family's name.
_SURNAME_POSTS = 4
# What each of these gives away depends on the other signs.
_DETAILS = ("contact", "name", "address", "whereabouts", "two capitals", "number and capital")
_OF_A_PLEA = ("distress", "asking", "kin", "household")
_OF_A_PERSON = ("distress", "kin", "household", "name", "identifies", "point")
_NO_HOTLINE = ("kin", "ours", "asking", "address", "whereabouts", "age", "honorific")
_PARAGRAPHS = r"(?s)\n\s*\n.+\n"
_PAIR_SCALE = 0.4
# The start of a word stands for its forms, in any language.
_STEM_LETTERS = 4
# A post's words have the same say in all, whatever its length.
_USUAL_WORDS, _FEWEST_WORDS = 12, 4


def private_posts(corpus: Corpus, places: Collection[Location] = ()) -> tuple[Mask, Mask]:
    """The private posts, and the pleas among them. A located place's name is no person's."""
    details = details_of(corpus, places)
    signs, features = details.signs, features_of(corpus, details)
    chances = probability(bundled("private", "private").logits(features)[:, 0])
    detailed = np.any([signs[name] for name in (*_DETAILS, "point", "distress", "kin")], axis=0)
    # A notice in paragraphs gives the number or the address of a service, and tells of nobody.
    personal = np.any([signs[name] for name in _OF_A_PERSON], axis=0)
    notice = corpus.texts.str.contains(_PARAGRAPHS).to_numpy() & ~personal
    hotline = signs["service"] & signs["service first"] & signs["contact"]
    hotline &= ~np.any([signs[name] for name in _NO_HOTLINE], axis=0)
    kinds = np.select([signs["gives away"] & ~notice, hotline, detailed], [0, 3, 1], 2)
    least = np.take(_LEAST_CHANCES, kinds)
    private = (chances >= least) | (signs["ours"] & signs["kin"] & signs["distress"])
    pleas = private & np.any([signs[name] for name in _OF_A_PLEA], axis=0)
    given, official = pl.concat([details.names, details.numbers]), signs["service first"] & ~private
    return private | _repeating(corpus.texts, given, pleas, official), pleas


def features_of(corpus: Corpus, details: Details) -> Features:
    words, signs = corpus.words, details.signs
    own = csr_array(np.column_stack(list(signs.values()))).astype(np.float32)
    parts = [Features(own, pl.Series([f"sign {name}" for name in signs]))]
    for detail in _DETAILS:
        pairs = csr_array(own.multiply(_PAIR_SCALE * signs[detail][:, None]))
        parts.append(Features(pairs, parts[0].names + f" with {detail}"))
    say = np.sqrt(_USUAL_WORDS / words.lengths.clip(min=_FEWEST_WORDS))[:, None]
    forms, every = words.vocabulary.str.replace_all(r"\d", "0"), np.ones(len(words.ids), dtype=bool)
    for prefix, names in {"word ": forms, "start ": forms.str.head(_STEM_LETTERS)}.items():
        distinct = names.unique().sort()
        columns = distinct.search_sorted(names).to_numpy()[words.ids]
        found = words.presence(every, columns, len(distinct))
        parts.append(Features(csr_array(found.multiply(say)), prefix + distinct))
    return Features.joined(*parts)


def _repeating(texts: pl.Series, details: pl.Series, pleas: Mask, official: Mask) -> Mask:
    """The posts that pass on a name or a number from a plea, unless it is an official number."""
    own = details.filter(np.tile(pleas, 2)).explode().drop_nulls().unique()
    own = own.filter(own.str.contains(r"[ \d]"))
    if own.is_empty():
        return np.zeros(len(texts), dtype=bool)
    last_words = own.str.extract(r" (\p{L}{4,})$").drop_nulls().to_list()
    # In "22 Quay Road Alby", the last word is a town.
    as_towns = pl.Series([f" in {word}" for word in last_words], dtype=pl.String).implode()
    towns = texts.str.extract_many(as_towns).explode().str.strip_prefix(" in ")
    surnames = sorted(set(last_words) - ordinary_words(last_words) - set(towns))
    found = texts.str.extract_many([*own, *surnames], overlapping=True).to_frame("detail")
    uses = found.with_columns(official=official).with_row_index().explode("detail").drop_nulls()
    detail = pl.col("detail")
    public = (detail.str.contains(r"\d") & pl.col("official")).any().over("detail")
    public |= detail.is_in(surnames) & (pl.len().over("detail") > _SURNAME_POSTS)
    return np.isin(np.arange(len(texts)), uses.filter(~public)["index"])
