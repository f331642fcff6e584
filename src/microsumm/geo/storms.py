"""A storm goes by its name as a place does: "damage from Lenora", "#Lenora shelters"."""

import polars as pl

from microsumm.geo.gazetteer import NONE, TOWN, gazetteer
from microsumm.geo.keys import name_keys
from microsumm.geo.roles import keys_with
from microsumm.text.sample import even_sample

_SAMPLE, _CHARACTERS = 2_000, 600
# A storm's name follows "hurricane" or the like in this share of its posts, and a town's in fewer.
_LEAST_SHARE, _LEAST_POSTS = 0.04, 3
_MISTAKEN = 0.25  # Of the posts that have the name.


def without_storms(mentions: pl.DataFrame, texts: pl.Series) -> pl.DataFrame:
    """The located mentions of `texts`, less the storms' names that were mostly taken for places.
    A name that mostly was not may be a town's too, and a region is no storm."""
    sample = even_sample(texts, _SAMPLE, _CHARACTERS)
    names = sample.str.extract(rf"(?i:{'|'.join(keys_with('storm'))}) ?(\p{{Lu}}\p{{Ll}}+)")
    uses = names.drop_nulls().rename("name").value_counts().filter(pl.col("count") >= _LEAST_POSTS)
    entries = mentions["entry"].to_numpy()
    small = pl.Series((entries == NONE) | (gazetteer().kinds[entries] == TOWN))
    mistaken = pl.repeat(False, len(mentions), eager=True)
    for (name, count), key in zip(uses.iter_rows(), name_keys(uses["name"]), strict=True):
        posts, own = int(sample.str.contains(name, literal=True).sum()), mentions["key"] == key
        taken = mentions["row"].filter(own).n_unique() / len(texts) * len(sample)
        if count >= _LEAST_SHARE * posts and taken > _MISTAKEN * posts:
            mistaken |= own & small
    return mentions.filter(~mistaken)
