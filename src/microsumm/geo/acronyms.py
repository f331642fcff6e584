"""An agency's initials can spell a town: PAGASA is the Philippine weather service."""

import polars as pl

from microsumm.geo.gazetteer import NONE, TOWN, gazetteer

_SHORTEST, _LEAST_MENTIONS = 5, 3  # A shorter name may be a town's code, as NYC is.
_IN_CAPITALS = 0.5  # Of its mentions.


def without_acronyms(mentions: pl.DataFrame, texts: pl.Series) -> pl.DataFrame:
    """The located mentions of `texts`, less the towns that are mostly in capitals, and that nothing
    is said to be in or dated from."""
    entries, written = mentions["entry"].to_numpy(), pl.col("written")
    town = pl.Series((entries != NONE) & (gazetteer().kinds[entries] == TOWN))
    capitals = written.str.contains(f"^[A-Z]{{{_SHORTEST},}}$")
    suspect = mentions.select(
        town & ((capitals.mean() >= _IN_CAPITALS) & (pl.len() >= _LEAST_MENTIONS)).over("entry")
    ).to_series()
    own = mentions.filter(suspect)
    text = texts.gather(own["row"])
    within = text.str.head(own["start"]).str.contains(r"(?i)\b(?:in|near|en|em|à|sa) #?$")
    within |= text.str.slice(own["end"]).str.contains(r"^(?:, [A-Z]| \(| ?—| --)")
    # Some accounts shout all that they post.
    places = own["entry"].filter(within | (text == text.str.to_uppercase()))
    return mentions.filter(~suspect | mentions["entry"].is_in(places.implode()))
