"""Synthetic events of any size, made from the posts of the development events.

No real million-post event can be shared. Six posts in ten are new: the start of one real post
joined to the end of another from the same event, often with a made-up word, so that the
vocabulary keeps growing. The rest are copies, some cut off, of which a few go viral.

The usual event is made of CrisisLex posts, of 2012 and 2013. The `newer` one is made of IDRISI's,
a fifth of them Arabic. Its posts run to 280 characters, with links, emoji and made-up names, and
some of its copies are the same text with another link.
"""

import tempfile
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.events import events
from microsumm.read.options import ReadOptions
from microsumm.read.sources import read_posts

PLANTED_POSTS = (
    "Families looking for relatives can call the emergency hotline 555-301-7788, open all night",
    "Shelter now open at Larkfield Middle School, 40 Alder Road, with cots, food and water",
    "Mandatory evacuation ordered for all residents of Pinder Heights, leave now by Route 9",
)
"""Each is posted once, however large the event, among thousands of real ones of its kind."""
PLANTED_PLACE = "Pinder Heights"
PLANTED_FIGURE = ("missing", 73)
_FIGURE_REPORTS = [
    f"{who} {says} 73 people {state} after the disaster"
    for who in ("Police", "Officials", "Authorities", "Rescue teams")
    for says in ("say", "confirm", "report")
    for state in ("are missing", "still missing")
]
# Two dozen reports should not outweigh thousands, so no real post is to count the missing.
_MISSING = "(?i)missing|accounted|desaparec|disparu|dispers|hilang|nawawala|مفقود"
_NEW_SHARE = 0.6
_START = datetime(2026, 5, 1, tzinfo=UTC)
_SECONDS = 5 * 86_400
_SYLLABLES = pl.Series([c + v for c in "bdfgklmnprstvz" for v in "aeiou"])
_EMOJI = pl.Series(["🙏", "🔥🔥", "💔", "⚠️", "😢", "❤️", "🚨", "—", "“wow”", "it’s"])


def _sometimes(share: float, values: pl.Series, rng: np.random.Generator) -> pl.Series:
    return values.set(pl.Series(rng.random(len(values)) >= share), None)


def _joined(*parts: pl.Series) -> pl.Series:
    return pl.select(pl.concat_str(parts, separator=" ", ignore_nulls=True)).to_series()


def _made_up_words(count: int, rng: np.random.Generator) -> pl.Series:
    rank, size = rng.zipf(1.15, count), len(_SYLLABLES)
    syllables = [_SYLLABLES.gather(rank // size**place % size) for place in range(4)]
    return pl.select(pl.concat_str(syllables)).to_series()


def _links(count: int, rng: np.random.Generator) -> pl.Series:
    numbers = pl.Series(rng.integers(2**62, size=count)).cast(pl.String)
    return "https://t.co/" + numbers.str.reverse().str.encode("base64").str.head(10)


def _new_posts(count: int, rng: np.random.Generator, newer: bool) -> pl.Series:
    collections = ("idrisi",) if newer else ("T26", "T6")
    files = [event.path for event in events() if event.collection in collections]
    real = pl.concat(read_posts(file, ReadOptions()).frame["text"] for file in files)
    real = real.filter(~real.str.contains(_MISSING)).str.replace(r"^RT @\w+: ", "")
    words = pl.lit(real).str.split(" ")
    halves = words.list.len() // 2
    starts, ends = pl.select(
        start=words.list.head(halves).list.join(" "), end=words.list.slice(halves).list.join(" ")
    )
    first = rng.integers(len(real), size=count)
    second, third = (first + rng.integers(1, 500, (2, count))) % len(real)
    made_up = _sometimes(0.5, _made_up_words(count, rng), rng)
    posts = _joined(starts.gather(first), made_up, ends.gather(second))
    if not newer:
        return posts
    name = _sometimes(0.2, _made_up_words(count, rng).str.to_titlecase(), rng)
    emoji = _sometimes(0.3, _EMOJI.gather(rng.integers(len(_EMOJI), size=count)), rng)
    posts = _joined(posts, name, emoji, _sometimes(0.6, real.gather(third), rng))
    posts = posts.str.replace(r"(?s)^(.{0,280}) .*", "$1").zip_with(
        posts.str.len_chars() > 280, posts
    )
    return _joined(posts, _sometimes(0.5, _links(count, rng), rng))


def _copies(new: pl.Series, count: int, rng: np.random.Generator, newer: bool) -> pl.Series:
    # Log-uniform ranks: the n-th most copied post has 1/n of the copies of the first.
    copied = (len(new) ** rng.random(count)).astype(int) - 1
    reposts = "RT @user" + pl.Series(copied).cast(pl.String) + ": " + new.gather(copied)
    cut = reposts.str.replace(r"(?s)^(.{139}).{2,}$", "$1…")
    if not newer:
        return cut
    shared, kind = _joined(new.gather(copied), _links(count, rng)), pl.Series(rng.random(count))
    return shared.zip_with(kind < 0.2, cut.zip_with(kind < 0.5, reposts))


def synthetic_event(size: int, seed: int = 0, *, newer: bool = False) -> pl.DataFrame:
    rng = np.random.default_rng(seed)
    planted = [*PLANTED_POSTS, *_FIGURE_REPORTS]
    new = _new_posts(int(size * _NEW_SHARE), rng, newer)
    copies = _copies(new, max(size - len(new) - len(planted), 0), rng, newer)
    texts = pl.concat([new, copies, pl.Series(planted)]).rename("text")
    texts = texts.gather(rng.permutation(len(texts)))
    offsets = pl.Series(np.sort(rng.integers(_SECONDS, size=len(texts))))
    return pl.select(
        id="s" + pl.int_range(len(texts)).cast(pl.String),
        time=_START + pl.duration(seconds=offsets),
        author="user" + pl.Series(rng.integers(size, size=len(texts))).cast(pl.String),
        text=texts,
    )


def synthetic_files(size: int, parts: int = 1, *, newer: bool = False) -> list[Path]:
    """The event as CSV files, kept in the temporary folder between runs."""
    name = f"microsumm-synthetic-{size}-{parts}-{'newer' if newer else 'usual'}"
    folder = Path(tempfile.gettempdir()) / name
    paths = [folder / f"part-{part:04}.csv" for part in range(parts)]
    if not all(path.exists() for path in paths):
        folder.mkdir(exist_ok=True)
        frames = synthetic_event(size, newer=newer).iter_slices(-(-size // parts))
        for path, frame in zip(paths, frames, strict=True):
            frame.write_csv(path, datetime_format="%Y-%m-%dT%H:%M:%SZ")
    return paths
