"""The words of posts with their positions, and what the tagger may know of each."""

from functools import cache

import polars as pl

from microsumm.geo.gazetteer import DATA
from microsumm.geo.keys import word_keys
from microsumm.geo.roles import ROLE, keys_with, listed_roles
from microsumm.text.clean import LINK, MENTION
from microsumm.text.language import stop_words
from microsumm.text.tagger import lexicon

SHAPE = pl.Enum(["lower", "title", "upper", "short upper", "uncased", "other"])
GAP = pl.Enum(["space", "joined", "dash", "dot", "hash", "comma", "apostrophe", "stop", "other"])
"""What comes before a word. `joined` is within a hashtag, and `dot` follows an abbreviation."""
SPEECH = pl.Enum(["foreign", "unknown", "noun", "name", "verb", "adjective", "grammar"])

COMMON_FILE = DATA / "common.parquet"
"""`commonness` is 1 for the rarer half of a language's listed words, 2 for the next quarter..."""
COMMON_WORDS = 16_000

_IDEOGRAPH = r"\p{Han}\p{Hiragana}"
_WORD = "|".join(
    [
        LINK,
        MENTION,
        r"&\w{2,6};",
        r"(?:\p{Lu}\.){2,}",
        r"\p{N}+(?:st|nd|rd|th)?",
        # A capital begins a new word, which splits "#PrayForHouston".
        r"\p{Lu}+[\p{Ll}\p{M}]*|\p{Ll}[\p{Ll}\p{M}]*",
        rf"[{_IDEOGRAPH}]|[\p{{L}}--[\p{{Lu}}\p{{Ll}}{_IDEOGRAPH}]][\p{{L}}\p{{M}}--[\p{{Lu}}\p{{Ll}}{_IDEOGRAPH}]]*",
    ]
)
_GAP = r"[^\p{L}\p{N}]*?"
# A word this short means something else in another language: "a", "via", "no".
_AMBIGUOUS_LETTERS = 4
_SPEECH_BY_TAG = {"NNP": "name", "NN": "noun", "VB": "verb", "JJ": "adjective"}


@cache
def _common_words() -> pl.DataFrame:
    return pl.read_parquet(COMMON_FILE)


def _first_of(cases: dict[str, pl.Expr], otherwise: str, kinds: pl.Enum) -> pl.Expr:
    chosen = [pl.when(holds).then(pl.lit(name)) for name, holds in cases.items()]
    return pl.coalesce(*chosen, pl.lit(otherwise)).cast(kinds)


def _speech(written: pl.Series) -> pl.Series:
    """The commonest part of speech of each word when it is written so."""
    known = lexicon().filter(pl.col("word").is_in(written.implode())).unique("word", keep="last")
    tags = known["tag"].str.extract(f"^({'|'.join(_SPEECH_BY_TAG)})")
    speech = tags.replace_strict(_SPEECH_BY_TAG, default="grammar")
    return written.replace_strict(known["word"], speech, default="unknown", return_dtype=pl.String)


def _describe(pieces: pl.DataFrame) -> pl.DataFrame:
    """For each distinct piece, which is a word and what comes before it, in each language."""
    word, gap, key = pl.col("word"), pl.col("gap"), pl.col("key")
    pieces = pieces.with_columns(word=pl.col("piece").str.extract(f"(?s)^{_GAP}({_WORD})$"))
    pieces = pieces.with_columns(
        gap=pl.col("piece").str.strip_suffix(word),
        key=word_keys(word),
        lower=word.str.to_lowercase(),
    )
    listed = listed_roles()
    general = listed.filter(
        (pl.col("language") == "en")
        | (key.str.len_chars() > _AMBIGUOUS_LETTERS)
        | ~key.str.contains("[a-z]")
    )
    pieces = pieces.join(
        listed.unique(["language", "key"], keep="first"), ["language", "key"], "left"
    )
    common = _common_words().filter(pl.col("language").is_in(pieces["language"].unique().implode()))
    pieces = pieces.join(common, ["language", "key"], "left")
    events = "|".join(event for event in keys_with("event") if len(event) >= _AMBIGUOUS_LETTERS)
    stops = [
        (pl.col("language") == language) & pl.col("lower").is_in(list(stop_words(language)))
        for language in pieces["language"].unique()
    ]
    general = general.unique("key", keep="first")
    role = pl.coalesce(
        "role",
        key.replace_strict(general["key"], general["role"], default=None),
        _first_of(
            {
                "url": word.str.contains(f"^{LINK}"),
                "handle": word.str.starts_with("@"),
                "number": word.str.contains(r"^\p{N}"),
                "event": key.str.contains(f"(?:{events})$") & pl.col("commonness").is_null(),
                "stop": pl.any_horizontal(word.str.starts_with("&"), *stops),
            },
            "plain",
            ROLE,
        ),
    )
    shapes = {
        "other": word.str.contains(rf"^(?:{LINK}|\P{{L}})"),
        "short upper": word.str.contains(r"^(?:\p{Lu}\.?){1,3}$"),
        "upper": word.str.contains(r"^[\p{Lu}\p{M}.]+$"),
        "title": word.str.contains(r"^\p{Lu}"),
        "lower": word.str.contains(r"^\p{Ll}"),
    }
    gaps = {
        "space": gap.str.contains(r"^[ \u00a0]{1,2}$")
        | ((gap == "") & word.str.contains(rf"^[{_IDEOGRAPH}\p{{Katakana}}]")),
        "joined": gap.is_in(["", "_"]),
        "dash": gap == "-",
        "dot": gap.is_in([".", ". "]),
        "comma": gap.str.contains(r"^ ?[,،] ?#?$"),
        "hash": gap.str.ends_with("#"),
        "apostrophe": gap.is_in(["'", "’"]),
        "stop": gap.str.contains(r"[.!?:|\n؟。]| [-–—] "),
    }
    english = pl.col("language") == "en"
    return pieces.select(
        "piece",
        "language",
        "key",
        role=role,
        commonness=pl.col("commonness").fill_null(0),
        letters=word.str.len_chars().cast(pl.Int32),
        shape=_first_of(shapes, "uncased", SHAPE),
        gap=_first_of(gaps, "other", GAP),
        hashed=gap.str.ends_with("#"),
        cut=gap.str.contains(r"^ ?(?:…|\.\.\.)"),
        **{
            name: pl.when(english).then(_speech(written)).otherwise(pl.lit("foreign")).cast(SPEECH)
            for name, written in {
                "speech": pieces["lower"],
                "title_speech": pieces["word"].str.to_titlecase(),
            }.items()
        },
    )


def split(texts: pl.Series, languages: pl.Series) -> pl.DataFrame:
    """A row for each word, in order. `start` and `end` count characters of the post in `row`."""
    pieces = (
        pl.DataFrame({"piece": texts.str.extract_all(f"{_GAP}(?:{_WORD})"), "language": languages})
        .with_row_index("row")
        .explode("piece")
        .drop_nulls("piece")
    )
    described = _describe(pieces.select("piece", "language").unique())
    words = pieces.join(described, ["piece", "language"], maintain_order="left")
    first = pl.col("row").is_first_distinct()
    length = pl.col("piece").str.len_chars().cast(pl.Int64)
    passed = length.cum_sum()
    gap = pl.col("gap")
    abbreviation = (pl.col("letters") <= 3) & pl.col("shape").is_in(["title", "short upper"])
    abbreviation &= (pl.col("letters") < 3) | ~pl.col("speech").is_in(["grammar", "adjective"])
    ends_sentence = first | ((gap == "dot") & ~abbreviation.shift())
    return words.with_columns(
        end=passed - pl.when(first).then(passed - length).forward_fill(),
        gap=pl.when(ends_sentence).then(pl.lit("stop", GAP)).otherwise(gap),
        hashed=pl.when(first | (gap != "joined")).then("hashed").forward_fill(),
    ).select(pl.exclude("piece", "language"), start=pl.col("end") - pl.col("letters"))
