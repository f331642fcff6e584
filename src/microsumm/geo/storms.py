"""A storm goes by its name as a place does: "damage from Lenora", "#Lenora shelters"."""

import polars as pl

from microsumm.geo.gazetteer import NONE, TOWN, gazetteer
from microsumm.geo.keys import name_keys
from microsumm.geo.roles import keys_with
from microsumm.text.sample import even_sample

_SAMPLE, _CHARACTERS = 2_000, 600
# A storm's name follows "hurricane" or the like in this share of its posts, and a town's in fewer.
_LEAST_SHARE, _LEAST_POSTS = 0.04, 3


def without_storms(mentions: pl.DataFrame, texts: pl.Series) -> pl.DataFrame:
    """The located mentions of `texts`, less the names of storms. A region is no storm."""
    sample = even_sample(texts, _SAMPLE, _CHARACTERS)
    names = sample.str.extract(rf"(?i:{'|'.join(keys_with('storm'))}) ?(\p{{Lu}}\p{{Ll}}+)")
    uses = names.drop_nulls().rename("name").value_counts().filter(pl.col("count") >= _LEAST_POSTS)
    storms = [
        name
        for name, count in uses.iter_rows()
        if count >= _LEAST_SHARE * sample.str.contains(name, literal=True).sum()
    ]
    entries = mentions["entry"].to_numpy()
    small = pl.Series((entries == NONE) | (gazetteer().kinds[entries] == TOWN))
    is_storm = mentions["key"].is_in(name_keys(pl.Series(storms, dtype=pl.String)).implode())
    return mentions.filter(~(small & is_storm))
