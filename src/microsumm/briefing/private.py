"""Find the posts that give away a private person's name, address or number, as pleas for help do.

A brief is forwarded, and masking misses things, so such a post is not quoted at all. Where unsure,
a post counts as private. `python -m benchmarks.privacy fit` rebuilds the regression that judges.
"""

from collections.abc import Collection

import numpy as np
import polars as pl
import regex
from scipy.sparse import csr_array

from microsumm.briefing.details import ADDRESS, CONTACT, Details, details_of, ordinary_words
from microsumm.briefing.model import Features, bundled
from microsumm.corpus import Corpus
from microsumm.network import probability
from microsumm.text.clean import LINK, MENTION
from microsumm.types import Location, Mask

WITHHELD = "[withheld]"
# From these probabilities on: with details that give somebody away, with others, and with none.
_LEAST_CHANCES = (0.01, 0.3, 0.5)
# A word in more posts than this is a place, and no family's name.
_SURNAME_POSTS = 4
# What each of these gives away depends on the other signs.
_DETAILS = ("contact", "name", "address", "whereabouts", "two capitals", "number and capital")
_PAIR_SCALE = 0.4
# The start of a word stands for its forms, in any language.
_STEM_LETTERS = 4
# A post's words have the same say in all, whatever its length.
_USUAL_WORDS, _FEWEST_WORDS = 12, 4
_WORD = regex.compile(r"(?<![\w\['’])\p{L}++(?!['’]t)")
_OPENING = regex.compile(r"(?r)(?:^|[.!?] )\W*$")


def private_posts(corpus: Corpus, places: Collection[Location] = ()) -> tuple[Mask, Mask]:
    """The private posts, and the pleas among them. A located place's name is no person's."""
    details = details_of(corpus, places)
    signs, logits = (
        details.signs,
        bundled("private", "private").logits(features_of(corpus, details)),
    )
    detailed = np.any([signs[name] for name in (*_DETAILS, "point", "distress", "kin")], axis=0)
    least = np.take(_LEAST_CHANCES, np.select([signs["gives away"], detailed], [0, 1], 2))
    private = probability(logits[:, 0]) >= least
    private |= signs["ours"] & signs["kin"] & signs["distress"]
    pleas = private & (signs["distress"] | signs["asking"])
    given = pl.concat([details.names, details.numbers])
    return private | _repeating(
        corpus.texts, given, pleas, signs["service first"] & ~private
    ), pleas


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
    surnames = own.str.extract(r" (\p{L}{4,})$").drop_nulls().unique().to_list()
    rare = (n for n in surnames if texts.str.contains(n, literal=True).sum() <= _SURNAME_POSTS)
    own = pl.concat([own, pl.Series(sorted({*rare} - ordinary_words(surnames)), dtype=pl.String)])
    if own.is_empty():
        return np.zeros(len(texts), dtype=bool)
    found = texts.str.extract_many(own.to_list(), overlapping=True).to_frame("detail")
    uses = found.with_columns(official=official).with_row_index().explode("detail").drop_nulls()
    public = (pl.col("detail").str.contains(r"\d") & pl.col("official")).any().over("detail")
    return np.isin(np.arange(len(texts)), uses.filter(~public)["index"])


def masked(text: str) -> str:
    """A private post that is pinned, without whatever could be a name, an address or a number."""
    text = ADDRESS.sub(WITHHELD, regex.sub(f"{LINK}|{CONTACT}|{MENTION}", WITHHELD, text))
    words = _WORD.findall(text)
    ordinary = ordinary_words(words)
    english = 2 * sum(word in ordinary for word in words) >= len(words)

    def shown(found: regex.Match[str]) -> str:
        word, opens = found[0], _OPENING.search(text, endpos=found.start())
        # Rose and Hall are ordinary words, and a name can be typed in lower case.
        is_name = word.istitle() and len(word) > 1 and not opens
        is_name |= len(word) > 2 and word not in ordinary and (english or word[0].isupper())
        return WITHHELD if is_name else word

    gap = regex.escape(WITHHELD)
    return regex.sub(rf"{gap}(?:[ ,.#]+(?:{gap}|\d[\w/-]*))+", WITHHELD, _WORD.sub(shown, text))
