"""Name each theme by a few phrases that many of its posts have, and few others."""

from typing import NamedTuple

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.topics.phrases import phrases
from microsumm.types import Ints

POSTS_READ = 500
"""Of each theme. That tells a phrase's share to within a few points."""
MOST_PHRASES = 3
MOST_CHARACTERS = 60
MOST_SUBJECTS = 3
"""A phrase counts once for each word that names something, up to this many."""
NO_NOUN_FACTOR = 0.4
"""A noun such as "battery" says more than "lasts"."""
USUAL_SHARE = 0.6
"""A word that is part of one phrase this often is always shown in it."""
PREFERRED_EXAMPLES_SHARE = 0.2
"""Examples that cover this much of a theme say more than three loose words."""
SPELLED_OUT_SHARE = 0.35
"""From this share of a word's uses on, a phrase may take its place."""
# A further phrase has to be true of a fair part of the theme, and more so than of other posts.
MIN_SHARE, MIN_SHARE_NO_NOUN, MIN_SHARE_AS_EXAMPLE, MIN_LIFT = 0.1, 0.25, 0.05, 2.5
# A phrase has to be in three posts, or in a quarter of them where that is fewer. One post's
# own words name no theme of several.
_NEEDED = pl.min_horizontal((pl.col("read") / 4).ceil().clip(2, 3), "read")
_CANDIDATES = 60


class Phrase(NamedTuple):
    written: str
    terms: str
    share: float
    """Of the theme's posts, which have it."""
    lift: float
    """That share, over its share of the other posts."""
    noun: bool

    @property
    def several_words(self) -> bool:
        return " " in self.terms

    def holds(self, other: "Phrase") -> bool:
        return self.terms != other.terms and f" {other.terms} " in f" {self.terms} "


def label_themes(corpus: Corpus, themes: Ints) -> list[str]:
    """A label of its own for each theme from 0 on. Posts of negative themes count as others."""
    if themes.max(initial=-1) < 0:
        return []
    posts = _sample(corpus, themes)
    uses = phrases(posts, posts.filter(_NEEDED == 1)["post"]).join(
        posts.select("post", "theme", "size", "read"), on="post"
    )
    ranked = _ranked(uses, len(themes))
    labels: list[str] = []
    for theme in range(themes.max() + 1):
        rows = ranked.filter(theme=theme).select(Phrase._fields).rows()
        # Only an encoder makes a theme of posts that share no phrase.
        label = _label([Phrase(*row) for row in rows]) if rows else "no shared words"
        labels.append(f"{label} ({theme + 1})" if label in labels else label)
    return labels


def _sample(corpus: Corpus, themes: Ints) -> pl.DataFrame:
    """Posts of each theme, with its `size` and how many of it were `read`."""
    order = np.random.default_rng(0).permutation(len(themes))
    size = pl.len().over("theme")
    drawn = (
        pl.DataFrame({"post": order, "theme": themes[order]})
        .with_columns(read=size.clip(upper_bound=POSTS_READ), size=size)
        .filter(pl.int_range(pl.len()).over("theme") < POSTS_READ)
    )
    return drawn.with_columns(
        text=corpus.texts.gather(drawn["post"]),
        language=corpus.languages.gather(drawn["post"]),
    )


def _ranked(uses: pl.DataFrame, total: int) -> pl.DataFrame:
    """Each theme's best phrases first, in their commonest spelling."""
    counted = uses.group_by("theme", "terms").agg(
        pl.col("size", "read", "subjects").first(),
        share=pl.col("post").n_unique() / pl.col("read").first(),
        noun=pl.col("noun").mean() >= 0.5,
    )
    share, size = pl.col("share"), pl.col("size")
    inside = share * size
    everywhere = inside.sum().over("terms")
    # Rounded, so that the order in which threads add up cannot break a tie.
    lift = (share * (total - size + 1) / (everywhere - inside + 1e-9)).round(6)
    worth = pl.col("subjects").clip(upper_bound=MOST_SUBJECTS)
    worth *= pl.when("noun").then(1).otherwise(NO_NOUN_FACTOR)
    best = (
        counted.with_columns(lift=lift, score=(share * inside / everywhere * worth).round(9))
        .filter((share * pl.col("read")).round() >= _NEEDED)
        .sort("score", "terms", descending=True)
        .filter(pl.int_range(pl.len()).over("theme") < _CANDIDATES)
    )
    spellings = (
        uses.join(best, on=["theme", "terms"], how="semi")
        .group_by("theme", "terms")
        .agg(pl.col("written").mode().max())
    )
    return best.join(spellings, on=["theme", "terms"], maintain_order="left")


def _label(candidates: list[Phrase]) -> str:
    """A phrase that is true of the theme, and others that add to it or else examples of it."""
    ranked = list(dict.fromkeys(_completed(phrase, candidates) for phrase in candidates))
    first = ranked[0]
    # "Violence at rallies" does not name a theme that is mostly about other rallies.
    wider = (p for p in ranked if first.holds(p) and first.share < SPELLED_OUT_SHARE * p.share)
    first = next(wider, first)
    telling = [phrase for phrase in ranked if phrase.lift >= MIN_LIFT and phrase != first]
    chosen = [first]
    for phrase in telling:
        if phrase.share >= (
            MIN_SHARE if phrase.noun or phrase.several_words else MIN_SHARE_NO_NOUN
        ):
            chosen = _with(chosen, phrase)
    if not any(phrase.several_words for phrase in chosen):
        examples = _examples(first, telling)
        # Rare examples would be read as what the whole theme says.
        needed = MIN_SHARE if len(chosen) < MOST_PHRASES else PREFERRED_EXAMPLES_SHARE
        if sum(example.share for example in examples) >= needed:
            spells_out = len(examples) == 1 and examples[0].holds(first)
            return _joined(examples) if spells_out else f"{first.written}: {_joined(examples)}"
    return _joined(chosen)


def _examples(word: Phrase, candidates: list[Phrase]) -> list[Phrase]:
    examples: list[Phrase] = []
    for phrase in candidates:
        if phrase.several_words and phrase.share >= MIN_SHARE_AS_EXAMPLE:
            fits = len(_joined([word, *examples, phrase])) <= MOST_CHARACTERS
            if fits and not any(phrase.holds(other) or other.holds(phrase) for other in examples):
                examples.append(phrase)
    return examples[: MOST_PHRASES - 1]


def _with(chosen: list[Phrase], phrase: Phrase) -> list[Phrase]:
    """`phrase` in place of one that it spells out, or at the end, if it repeats none and fits."""
    parts = [other for other in chosen if phrase.holds(other)]
    if any(phrase.share < SPELLED_OUT_SHARE * part.share for part in parts):
        return chosen
    others = [other for other in chosen if other not in parts]
    place = chosen.index(parts[0]) if parts else len(others)
    grown = [*others[:place], phrase, *others[place:]]
    fits = len(grown) <= MOST_PHRASES and len(_joined(grown)) <= MOST_CHARACTERS
    said = {term for other in others for term in other.terms.split()}
    return grown if fits and said.isdisjoint(phrase.terms.split()) else chosen


def _completed(phrase: Phrase, candidates: list[Phrase]) -> Phrase:
    """The longest phrase that most uses of this one are part of: "life" is "battery life"."""
    fuller = [c for c in candidates if c.holds(phrase) and c.share >= USUAL_SHARE * phrase.share]
    return max(fuller, key=lambda c: len(c.terms), default=phrase)


def _joined(phrases: list[Phrase]) -> str:
    return ", ".join(phrase.written for phrase in phrases)
