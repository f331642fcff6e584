"""Where an event is happening, and which places are far from there."""

import numpy as np

from microsumm.geo.gazetteer import CONTINENT, COUNTRY, NONE, REGION, WIDE_KM, gazetteer
from microsumm.types import Ints, Mask

FAR_KM = 500
"""Between the edges of two places. Evacuees and help seldom come from further."""
_MAIN_SHARE = 0.25
"""An area with this share of the leading area's mentions belongs to the event, wherever it is."""
_ADJOINING_SHARE = 0.01
"""An area with this share belongs to it if it is near one that does, as along a storm's track."""
_LEAST_MENTIONS = 2
_LEAST_SHARE_OF_ALL = 0.4
"""Of all mentions, those that a region must hold. Below that, the posts are about no one region,
or about a town that is not in the gazetteer."""


def _is_wide(entries: Ints) -> Mask:
    world = gazetteer()
    kinds = world.kinds[entries]
    return (kinds == CONTINENT) | (kinds == COUNTRY) & (world.radii[entries] > WIDE_KM)


def is_near(entries: Ints, areas: Ints) -> Mask:
    """Whether each entry lies in, holds or is within `FAR_KM` of any of the areas."""
    world = gazetteer()
    gaps = world.distances(entries, areas) - world.radii[entries, None] - world.radii[areas]
    close = (gaps < FAR_KM) & ~_is_wide(entries)[:, None]
    return (close | world.within(entries, areas) | world.within(areas, entries).T).any(1)


def event_region(entries: Ints, counts: Ints) -> tuple[Ints, Mask]:
    """The main countries or states of the event, in order, and which entries are far from it."""
    world = gazetteer()
    total, located = counts.sum(), entries != NONE
    far = np.zeros(len(entries), dtype=bool)
    entries, counts = entries[located], counts[located]
    countries, states = world.enclosing(entries, COUNTRY), world.enclosing(entries, REGION)
    units = np.where(_is_wide(countries) & (states != NONE), states, countries)
    areas, unit_of = np.unique(np.where(units == NONE, entries, units), return_inverse=True)
    mentions = np.bincount(unit_of, counts, len(areas))
    order = np.argsort(-mentions, kind="stable")
    areas, mentions = areas[order], mentions[order]
    # A large country or a continent gives way to its parts, if those are mentioned enough.
    in_parts = (mentions * ~_is_wide(areas)) @ world.within(areas, areas)
    usable = ~(_is_wide(areas) & (in_parts >= _MAIN_SHARE * mentions)) & (
        mentions >= _LEAST_MENTIONS
    )
    areas, mentions = areas[usable], mentions[usable]
    if not len(areas):
        return areas, far
    main = mentions >= _MAIN_SHARE * mentions[0]
    chosen = main.copy()
    adjoining = (mentions >= _ADJOINING_SHARE * mentions[0]) & ~_is_wide(areas)
    while (added := adjoining & ~chosen & is_near(areas, areas[chosen])).any():
        chosen |= added
    near = is_near(entries, areas[chosen])
    if counts[near].sum() < _LEAST_SHARE_OF_ALL * total:
        return areas[:0], far
    far[located] = ~near
    return areas[main], far
