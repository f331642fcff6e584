"""Which statements put a size on what a key figure counts, and whether they agree with it.

"Dozens hurt" and "no deaths reported" are as far out of date as an old toll is, so this reads more
loosely than the key figures do.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl

from microsumm.briefing.marks import Marks
from microsumm.briefing.numerals import tokens_of
from microsumm.corpus import Corpus
from microsumm.digest.cues import PHONE
from microsumm.figures.hazards import is_widespread
from microsumm.figures.tokens import Tokens
from microsumm.figures.vocabulary import KINDS
from microsumm.text.clean import LINK
from microsumm.types import Figure, Floats, Ints, Mask

_COUNTED = ("state", "participle", "verb", "bodies", "lives", "category", "wind", "contained")
_TOLLS = ("toll", "bare_toll")
# A number counts a word that is no further from it than this: "44 are now known to have died".
_REACH = 8
# As in "76 garment workers" and "forces some 7,000".
_BESIDE = 3
_MAGNITUDES = (3, 9.9)
# These name the event, as in "the 7.1 quake", and so may stand in any number of lines.
_NAMING = ("magnitude", "category")
CASUALTIES = np.isin(KINDS, ("dead", "injured"))


class Counts:
    """Each mask has a row for each statement and, unless it says otherwise, a column for each of
    `KINDS`."""

    def __init__(self, statements: Corpus, figures: Sequence[Figure], hazard: str | None) -> None:
        tokens, marks = statements.derived(tokens_of), statements.derived(Marks)
        self._size = len(statements)

        def has(*roles: str) -> Mask:
            return np.bincount(tokens.rows, tokens.have(*roles), self._size) > 0

        words = _counted_words(tokens, has("homes", "unit"))
        numbers = _numbers_of(words, tokens)
        negated = words.join(tokens.of("negation"), "clause").filter(
            (pl.col("position") - pl.col("position_right")).is_between(0, _REACH)
        )
        named = self._mask(words)
        vague = named & (marks.has("vague") | has("count"))[:, None]
        vague[:, KINDS.index("dead")] |= has(*_TOLLS) | marks.has("fatalities")
        vague[:, KINDS.index("dead")] |= marks.has("victims") & has("number") & ~named.any(axis=1)
        vague[:, KINDS.index("injured")] |= marks.has("injuries")
        self.exact: Mask = self._mask(numbers)
        self.values: Floats = np.zeros(self.exact.shape)
        """Not a mask: the largest number that it gives for each."""
        np.maximum.at(self.values, _cells(numbers), numbers["value"].to_numpy())
        self.sized: Mask = self.exact | vague | self._mask(negated)
        """By a number, a word such as "dozens", or a denial that there are any."""
        groups = tokens.rows[_before(tokens, "number", "group")]
        self.part: Mask = np.isin(np.arange(self._size), groups) | has("lesser")
        self.part |= has("site") & is_widespread(hazard)
        self.part &= self.exact.any(axis=1) & ~has(*_TOLLS) & ~marks.has("vague")
        """For each statement: whether it may count just one group or site."""

        self._rises, self._revises = has("rise") | marks.has("now"), has("revise", "fall", "denial")

        self.gives: Mask = np.zeros((self._size, len(figures)), dtype=bool)
        """A column for each figure: whether it has its current value."""
        self.told_once: Mask = np.array([figure.kind not in _NAMING for figure in figures], bool)
        """For each figure."""
        agrees, settled = np.zeros_like(self.sized), np.zeros(len(KINDS), dtype=bool)
        for column, figure in enumerate(figures):
            rows = numbers.filter(meaning=figure.kind, value=figure.current.value)["row"]
            self.gives[rows.to_numpy(), column] = True
            agrees[:, KINDS.index(figure.kind)] |= self.gives[:, column]
            settled[KINDS.index(figure.kind)] |= figure.place is None
        self.differs: Mask = self.sized & ~agrees & settled
        """It gives another size than a key figure does."""
        self.unsettled: Mask = self.sized & ~agrees & ~settled
        self.tolls: Mask = self.sized & ~np.isin(KINDS, _NAMING)
        """What a brief tells once. So too with one missing person, of whom many posts tell."""
        means = statements.texts.str.contains(f"{LINK}|{PHONE}").to_numpy()
        self.tolls[:, KINDS.index("missing")] |= named[:, KINDS.index("missing")] & ~means

    def trend(self, turns: Ints) -> int:
        """How many more lower counts of casualties come before a toll's rise than after it."""
        values = (self.values * ~(self.part | self._revises)[:, None])[:, CASUALTIES]
        lower = ((values > 0) & (values < values[:, None])).any(axis=2)
        return int((np.sign(turns[:, None] - turns.astype(np.int64)) * lower)[self._rises].sum())

    def _mask(self, found: pl.DataFrame) -> Mask:
        mask = np.zeros((self._size, len(KINDS)), dtype=bool)
        mask[_cells(found)] = True
        return mask


def _cells(found: pl.DataFrame) -> tuple[Ints, Ints]:
    columns = found["meaning"].replace_strict(KINDS, range(len(KINDS)), return_dtype=pl.Int64)
    return found["row"].to_numpy(), columns.to_numpy()


def _before(tokens: Tokens, role: str, following: str) -> Mask:
    """The tokens of one role that have one of the other soon after them."""
    later, clauses = tokens.have(following), tokens.clauses
    steps = (np.roll(later, -n) & (np.roll(clauses, -n) == clauses) for n in range(1, _BESIDE))
    return tokens.have(role) & np.any(list(steps), axis=0)


def _counted_words(tokens: Tokens, with_homes: Mask) -> pl.DataFrame:
    kind = pl.col("meaning").cast(pl.String)
    areas = tokens.of("area").with_columns(meaning=pl.lit("burned"))
    counted = tokens.have(*_COUNTED, *_TOLLS) | _before(tokens, "force", "number")
    # As in "3,000 dead fish", but not "12 dead days after the flood".
    thing = tokens.have("unit") & ~np.roll(tokens.have("after"), -1)
    counted &= ~(tokens.have("state") & np.roll(thing, -1))
    words = pl.concat([tokens.at(np.flatnonzero(counted)).with_columns(kind), areas])
    return words.filter(
        kind.is_in(KINDS), (kind != "homes destroyed") | pl.lit(pl.Series(with_homes)).gather("row")
    ).select("row", "clause", "position", "meaning")


def _numbers_of(words: pl.DataFrame, tokens: Tokens) -> pl.DataFrame:
    """The `row`, `meaning` and `value` of each number near such a word, and of each magnitude."""
    value, columns = pl.col("value"), ("row", "meaning", "value")
    other = np.roll(tokens.have("unit"), -1) | np.roll(tokens.have("label"), 1)
    numbers = tokens.at(np.flatnonzero(tokens.have("number") & ~other)).drop("meaning")
    of_people = pl.lit(pl.Series(np.roll(tokens.have("people"), -1))).gather("position_right")
    near = words.join(numbers, "row").filter(
        (pl.col("position") - pl.col("position_right")).abs() <= _REACH,
        (pl.col("clause") == pl.col("clause_right")) | of_people,
        value == value.round(),
    )
    # In "kill 100, force 20,000 from their homes" each number has its own word. Of two that are as
    # near, it is the one that follows, as in "4 dead 100 injured".
    gap = (pl.col("position") - pl.col("position_right") - 0.25).abs()
    near = near.filter(gap == gap.min().over("position_right"))
    quakes = tokens.of("hazard", "magnitude").filter(
        pl.col("meaning").is_in(["earthquake", "magnitude"])
    )
    magnitudes = numbers.join(quakes, "row", how="semi").filter(
        value.is_between(*_MAGNITUDES), value != value.round()
    )
    return pl.concat(
        [near.select(columns), magnitudes.with_columns(meaning=pl.lit("magnitude")).select(columns)]
    )
