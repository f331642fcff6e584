"""Which of the gazetteer's entries each name means, judged by the names that come with it.

A mention is taken to pick a place by population: from the whole world, or more often from the
surroundings of another place that the posts name. It may also mean a place that no gazetteer has.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from microsumm.geo.gazetteer import CONTINENT, COUNTRY, NONE, REGION, WIDE_KM, gazetteer
from microsumm.types import Floats, Ints

# These numbers are round guesses, kept where they located IDRISI's development events best.
_WORLD = 8e9
_FROM_ANYWHERE = 0.1
_FROM_SAME = {COUNTRY: 0.1, REGION: 0.3}
"""The chance that a mention is from the country, or the state, of a place that the posts name."""
_ACROSS_BORDER = 0.1
"""How much a state or country vouches for a place just outside it."""
_USE_BY_RANK = np.array([1, 0.1, 0.003, 1])
"""How often a place goes by a name of each rank, from `MAIN` to `CODE`."""
_FAME, _CITY, _MOST_FAME = 0.5, 1e5, 2.5
"""From afar, people speak of cities more than their size explains: by this power of their size
over that of a city, up to a limit."""
_LEAST_COUNTRY = 1e6
"""Countries are known everywhere, however small."""
_SURROUNDINGS_KM, _SURROUNDINGS_PEOPLE = 40, 2e6
"""How far a town vouches for others, and how many people are taken to live that near."""
_NEIGHBOURS_KM = 10
UNLISTED = 1.5e-6
"""The chance of one name that the gazetteer lacks: that of a town of 110,000 with no context."""
CONFIDENT = 0.7
_ANCHORS = 200
"""The most mentioned places, which vouch for the rest. It bounds the work."""
_ROUNDS = 4


@dataclass(frozen=True)
class Senses:
    """A row for each pair of a name and an entry that it may mean."""

    names: Ints
    entries: Ints
    likelihoods: Floats
    beliefs: Floats
    """The likelihoods of one name, with `UNLISTED`, scaled to sum to one."""


def _fame(entries: Ints) -> Floats:
    return np.minimum((gazetteer().populations[entries] / _CITY) ** _FAME, _MOST_FAME)


def _pull(entries: Ints, anchors: Ints, certain: np.ndarray) -> Floats:
    """A matrix: the chance, per inhabitant, that a mention near an anchor is of an entry."""
    world = gazetteer()
    radii, kinds = world.radii[anchors], world.kinds[anchors]
    gaps = np.maximum(world.distances(entries, anchors) - world.radii[entries, None], 0)
    # Doubtful anchors count only close by: two villages may vouch for each other as neighbours,
    # but not as compatriots.
    reach = np.where(certain, _SURROUNDINGS_KM + radii / 2, _NEIGHBOURS_KM)
    share = np.select([kinds == CONTINENT, radii > _SURROUNDINGS_KM], [0, _ACROSS_BORDER], 1)
    # Within a vast country, as from afar, a village is less spoken of than its size suggests.
    known = np.minimum(_fame(entries), 1)[:, None]
    inside = (world.within(entries, anchors) & certain) * np.where(radii > WIDE_KM, known, 1)
    pull = np.maximum(share * np.exp(-gaps / reach), inside)
    pull /= np.maximum(world.populations[anchors], _SURROUNDINGS_PEOPLE)
    for kind, chance in _FROM_SAME.items():
        areas = world.enclosing(anchors, kind)
        shared = (world.enclosing(entries, kind)[:, None] == areas) & certain & (areas != NONE)
        chances = chance / np.maximum(world.populations[areas], _SURROUNDINGS_PEOPLE)
        pull += shared * chances * (known if kind == COUNTRY else 1)
    return pull


def weigh_senses(keys: pl.Series, counts: Floats, rounds: int = _ROUNDS) -> Senses:
    """`counts` says how often each of the distinct `keys` is used as a place."""
    world = gazetteer()
    found = keys.to_frame("key").with_row_index("name").join(world.look_up(keys), "key")
    found = found.sort("name", "entry")
    names, entries = found["name"].to_numpy().astype(int), found["entry"].to_numpy().astype(int)
    sizes = world.populations[entries] * _USE_BY_RANK[found["rank"].to_numpy()]
    shares = counts[names] / max(counts.sum(), 1)

    def believe(likelihoods: Floats) -> Floats:
        return likelihoods / (np.bincount(names, likelihoods)[names] + UNLISTED)

    is_country = world.kinds[entries] <= COUNTRY
    known = np.where(is_country, np.maximum(sizes, _LEAST_COUNTRY), sizes * _fame(entries))
    likelihoods = alone = known * _FROM_ANYWHERE / _WORLD
    for _ in range(rounds if len(names) else 0):
        beliefs = believe(likelihoods)
        weights = shares * beliefs
        top = np.argsort(-weights, kind="stable")[:_ANCHORS]
        certain = np.bincount(names, beliefs)[names[top]] >= CONFIDENT
        pull = _pull(entries, entries[top], certain & (beliefs[top] > 1 - CONFIDENT))
        pull[names[:, None] == names[top]] = 0
        # A name is judged by the other names alone, however much of the input it makes up.
        likelihoods = alone + sizes * (pull @ weights[top]) / np.maximum(1 - shares, 1e-9)
    return Senses(names, entries, likelihoods, believe(likelihoods))
