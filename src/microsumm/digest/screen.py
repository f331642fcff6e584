"""A first look at a very large input, for the rare posts that one can act on."""

import polars as pl

from microsumm.corpus.lexicon import classes_in
from microsumm.corpus.strata import Quota, Strata
from microsumm.digest.cues import CUE_FILE, PHONE
from microsumm.digest.needs import DIRECTION_WORDS

# A place has its own orders, shelters and warnings about water or air.
_LOCAL = ("evacuation", "shelter", "health")
_CUES = (*_LOCAL, "closure", "warning", "needs")
_NAME = r"(?:^|[\s#(])\p{Lu}\p{L}{2,}"
# Each need gets a line or three, so a hundred posts leave a good choice.
_BY_CUE = Quota("cues", total=2_000, drawn=100, latest=20)
# A million posts of a disaster have a few thousand such names, and far fewer numbers to call.
_BY_NAME = Quota("notices", total=10_000, latest=1)
_BY_NUMBER = Quota("numbers to call", total=2_000, latest=1)


def screen(posts: pl.DataFrame) -> Strata:
    words = posts["spaced"]
    phones = posts["text"].str.contains(PHONE).arg_true().to_frame("row")
    cues = pl.concat(
        [classes_in(words, CUE_FILE, _CUES), phones.with_columns(name=pl.lit("phone"))]
    )

    def counted(rows: pl.Series, file: str, *names: str) -> pl.Series:
        """For each of `cues`, its post's words of these classes, if it is among the `rows`."""
        rows = rows.unique()
        found = rows.gather(classes_in(words.gather(rows), file, names)["row"]).value_counts()
        return cues["row"].replace_strict(*found, default=0, return_dtype=pl.UInt32)

    name, directions = pl.col("name"), pl.col("directions")
    cues = cues.with_columns(
        directions=counted(cues["row"], CUE_FILE, "direction").clip(0, DIRECTION_WORDS + 1),
        ends=counted(cues.filter(name.is_in(_LOCAL))["row"], "wording.toml", "lifted", "safe") > 0,
        invites=counted(phones["row"], CUE_FILE, "hotline", "contact") > 0,
    ).unique()
    notices = cues.filter(name.is_in(_LOCAL), (directions >= DIRECTION_WORDS) | pl.col("ends"))
    calls = cues.filter("invites", name="phone")["row"]
    numbers = posts["text"].gather(calls).str.extract(PHONE, 0).str.replace_all("[^0-9]", "")
    return {
        _BY_CUE: cues.select("row", name, directions),
        _BY_NAME: notices.select("row", name, "ends", _names(posts[notices["row"]])).explode(
            "text"
        ),
        _BY_NUMBER: pl.DataFrame([calls, numbers]),
    }


def _names(posts: pl.DataFrame) -> pl.Series:
    """The words with a capital; in a post without capitals, any word may be a name."""
    names = pl.col("text").str.extract_all(_NAME)
    names = names.list.eval(pl.element().str.replace(r"^\W", "").str.to_lowercase())
    words = pl.col("key").str.split(" ")
    return posts.select(pl.when(names.list.len() > 0).then(names).otherwise(words)).to_series()
