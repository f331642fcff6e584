"""A synthetic event of any size, made from the CrisisLex posts.

No real million-post event can be shared. Six posts in ten are new: the start of one real post
joined to the end of another from the same event, often with a made-up word, so that the
vocabulary keeps growing. The rest are copies, some cut off, of which a few go viral.
"""

import tempfile
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.harness import DATA
from microsumm.read.options import ReadOptions
from microsumm.read.sources import read_posts

PLANTED_POSTS = (
    "Families looking for relatives can call the emergency hotline 555-301-7788, open all night",
    "Shelter now open at Larkfield Middle School, 40 Alder Road, with cots, food and water",
    "Mandatory evacuation ordered for all residents of Pinder Heights, leave now by Route 9",
)
"""Each is posted once, however large the event."""
PLANTED_FIGURE = ("missing", 73)
_FIGURE_REPORTS = [
    f"{who} {says} 73 people {state} after the disaster"
    for who in ("Police", "Officials", "Authorities", "Rescue teams")
    for says in ("say", "confirm", "report")
    for state in ("are missing", "still missing")
]
_MISSING = "(?i)missing|accounted for|desaparec|disparu|dispers"
_RIVALS = r"shelter|evacu|(hot|help) ?line|\d{3}\)?[ .-]?\d{3}"
_NEW_SHARE = 0.6
_START = datetime(2026, 5, 1, tzinfo=UTC)
_SECONDS = 5 * 86_400
_SYLLABLES = pl.Series([c + v for c in "bdfgklmnprstvz" for v in "aeiou"])


def _made_up_words(count: int, rng: np.random.Generator) -> pl.Series:
    rank, size = rng.zipf(1.15, count), len(_SYLLABLES)
    syllables = [_SYLLABLES.gather(rank // size**place % size) for place in range(4)]
    return pl.select(pl.concat_str(syllables)).to_series()


def _new_posts(count: int, rng: np.random.Generator, rivals: bool) -> pl.Series:
    files = sorted((DATA / "crisislex").glob("*/*.csv"))
    real = pl.concat(read_posts(file, ReadOptions()).frame["text"] for file in files)
    real = real.filter(~real.str.contains(_MISSING if rivals else f"{_MISSING}|{_RIVALS}"))
    real = real.str.replace(r"^RT @\w+: ", "")
    words = pl.lit(real).str.split(" ")
    halves = words.list.len() // 2
    starts, ends = pl.select(
        start=words.list.head(halves).list.join(" "), end=words.list.slice(halves).list.join(" ")
    )
    first = rng.integers(len(real), size=count)
    second = (first + rng.integers(1, 500, count)) % len(real)
    made_up = pl.when(pl.Series(rng.random(count) < 0.5)).then(_made_up_words(count, rng))
    parts = [starts.gather(first), made_up, ends.gather(second)]
    return pl.select(pl.concat_str(parts, separator=" ", ignore_nulls=True)).to_series()


def synthetic_event(size: int, seed: int = 0, *, rivals: bool = True) -> pl.DataFrame:
    """Without `rivals`, no post but the planted ones has a phone number, shelter or evacuation."""
    rng = np.random.default_rng(seed)
    planted = [*PLANTED_POSTS, *_FIGURE_REPORTS]
    new = _new_posts(int(size * _NEW_SHARE), rng, rivals)
    # Log-uniform ranks: the n-th most copied post has 1/n of the copies of the first.
    copied = (len(new) ** rng.random(max(size - len(new) - len(planted), 0))).astype(int) - 1
    reposts = "RT @user" + pl.Series(copied).cast(pl.String) + ": " + new.gather(copied)
    reposts = reposts.str.replace(r"(?s)^(.{139}).{2,}$", "$1…")
    texts = pl.concat([new, reposts, pl.Series(planted)]).rename("text")
    texts = texts.gather(rng.permutation(len(texts)))
    offsets = pl.Series(np.sort(rng.integers(_SECONDS, size=len(texts))))
    return pl.select(
        id="s" + pl.int_range(len(texts)).cast(pl.String),
        time=_START + pl.duration(seconds=offsets),
        author="user" + pl.Series(rng.integers(size, size=len(texts))).cast(pl.String),
        text=texts,
    )


def synthetic_files(size: int, parts: int = 1, *, rivals: bool = True) -> list[Path]:
    """The event as CSV files, kept in the temporary folder between runs."""
    folder = Path(tempfile.gettempdir()) / f"microsumm-synthetic-{size}-{parts}-{rivals}"
    paths = [folder / f"part-{part:04}.csv" for part in range(parts)]
    if not all(path.exists() for path in paths):
        folder.mkdir(exist_ok=True)
        frames = synthetic_event(size, rivals=rivals).iter_slices(-(-size // parts))
        for path, frame in zip(paths, frames, strict=True):
            frame.write_csv(path, datetime_format="%Y-%m-%dT%H:%M:%SZ")
    return paths
