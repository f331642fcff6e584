"""Kinds of disaster, and which of them a set of posts is about."""

from collections.abc import Mapping

_WEATHER = {"hurricane", "typhoon", "cyclone", "storm", "tornado", "flood", "landslide"}
# What else the posts about one hazard call it, or what it brings with it.
_RELATED = {
    **dict.fromkeys(_WEATHER, _WEATHER | {"collapse"}),
    "tornado": _WEATHER | {"collapse", "outbreak"},
    "earthquake": {"tsunami", "landslide", "avalanche", "collapse"},
    "tsunami": {"earthquake", "flood", "eruption"},
    "eruption": {"tsunami", "explosion"},
    "wildfire": {"fire"},
    "fire": {"wildfire", "explosion", "collapse", "stampede"},
    "explosion": {"fire", "bombing", "attack", "collapse"},
    "bombing": {"explosion", "attack"},
    "shooting": {"attack"},
    "stabbing": {"attack"},
    "attack": {"bombing", "explosion", "shooting", "stabbing"},
    "fighting": {"attack", "bombing", "explosion"},
    "collapse": {"flood", "landslide"},
    "crash": {"fire", "explosion"},
    "shipwreck": {"crash", "fire", "storm"},
}
# Posts use the general word more than the exact one.
_MORE_EXACT = {
    "storm": ("hurricane", "typhoon", "cyclone", "tornado"),
    "flood": ("hurricane", "typhoon", "cyclone"),
    "fire": ("wildfire",),
    "explosion": ("bombing",),
    "attack": ("bombing", "shooting", "stabbing"),
}
_EXACT_SHARE = 0.25
_WIDESPREAD = {*_WEATHER, "earthquake", "tsunami", "eruption", "wildfire", "heatwave", "outbreak"}
# The hazard of which each measure is taken.
_MEASURED = {
    "magnitude": {"earthquake", "tsunami"},
    "category": {"hurricane", "typhoon", "cyclone", "storm", "tornado"},
    "wind": {"hurricane", "typhoon", "cyclone", "storm", "tornado"},
    "burned": {"wildfire", "fire"},
    "contained": {"wildfire", "fire"},
}


def main_hazard(mentions: Mapping[str, float]) -> str:
    """Of two that are named alike, the first."""
    commonest = max(mentions, key=mentions.__getitem__)
    exact = max(_MORE_EXACT.get(commonest, [commonest]), key=lambda name: mentions.get(name, 0))
    return exact if mentions.get(exact, 0) >= _EXACT_SHARE * mentions[commonest] else commonest


def related_hazards(hazard: str) -> set[str]:
    return {hazard, *_RELATED.get(hazard, ())}


def is_widespread(hazard: str | None) -> bool:
    """Whether it strikes many sites, so that the count of one school or house is only a part."""
    return hazard in _WIDESPREAD


def foreign_kinds(hazard: str | None) -> list[str]:
    """The kinds of figure that such an event does not have."""
    measures = [measure for measure, hazards in _MEASURED.items() if hazard not in hazards]
    # Arabic has one word for an injury and an infection.
    return [*measures, "injured"] if hazard == "outbreak" else measures
