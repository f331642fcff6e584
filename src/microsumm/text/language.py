"""Which language each post is in, and that language's stop words and stems."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from typing import Any

import polars as pl
import Stemmer

from microsumm.text.chunks import in_chunks
from microsumm.text.clean import HASHTAG, LINK, MENTION

UNKNOWN = "un"
_SAMPLE = 200
_ONE_LANGUAGE_SHARE = 0.95
# With this bound py3langid agrees best with CLD2: on 99% of 3,900 crisis posts.
_LEAST_PROBABILITY = 0.3
_OLD_CODES = {"iw": "he", "in": "id", "jw": "jv", "nb": "no", "fil": "tl"}

# Published English lists drop "fire", "help", "open", "need" and "two", so this one holds
# grammar words alone.
_ENGLISH = """
a an the this that these those some any each every all both either neither such other another
i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
she her hers herself it its itself they them their theirs themselves
who whom whose what which when where why how whatever whoever
am is are was were be been being do does did doing have has had having
will would shall should can could may might must cannot
i'm i've i'll i'd we're we've we'll we'd you're you've you'll you'd he's he'll he'd she's she'll
she'd it's it'll they're they've they'll they'd that's there's here's what's who's let's
isn't aren't wasn't weren't don't doesn't didn't haven't hasn't hadn't won't wouldn't can't
couldn't shouldn't not no nor
and or but if so as than then because while although though whether unless until since
of in on at to for from by with about into onto over under up down out off through during before
after above below between against among across along around upon within without
very too also just only even still yet again ever here there now more most much many few own same
u ur im ive dont cant didnt doesnt isnt thats s t d n r w
"""
_PLATFORM_WORDS = frozenset({"rt", "mt", "via", "http", "https", "amp"})


def language_code(declared: pl.Series) -> pl.Series:
    """Two-letter codes for tags such as `pt-BR`; null for a platform's ways to say "unknown"."""
    codes = declared.str.to_lowercase().str.extract(r"^([a-z]+)").replace(_OLD_CODES)
    return codes.str.extract(r"^([a-z]{2})$").replace(UNKNOWN, None)


def _by_cld2(text: str) -> str:
    import pycld2

    return pycld2.detect(text, isPlainText=True)[2][0][1]


def _by_langid(text: str) -> str:
    language, probability = _langid().classify(text)
    return language if probability >= _LEAST_PROBABILITY else UNKNOWN


@cache
def _langid() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


# The faster one is installed wherever it has a wheel.
_language_of: Callable[[str], str] = _by_cld2 if find_spec("pycld2") else _by_langid


def _detect(texts: pl.Series) -> pl.Series:
    # The detector refuses control characters and unassigned code points.
    plain = texts.str.replace_all(rf"{LINK}|{MENTION}|{HASHTAG}|\p{{C}}", " ")
    codes = list(map(_language_of, plain))
    return language_code(pl.Series(codes, dtype=pl.String))


def post_languages(posts: pl.DataFrame, *, each: bool = False) -> pl.Series:
    """The declared or else detected language of each post; the commonest where it cannot be told.

    Where a sample is all but one language, that is taken for every post, unless `each` is set.
    """
    languages = language_code(posts["language"])
    undeclared = languages.is_null().arg_true()
    if undeclared.is_empty():
        return languages
    texts = posts["text"].gather(undeclared)
    sample = Counter(_detect(texts.gather_every(max(1, len(texts) // _SAMPLE))).drop_nulls())
    sample = sample or Counter(languages.drop_nulls()) or Counter(["en"])
    commonest, count = sample.most_common(1)[0]
    if each or count < _ONE_LANGUAGE_SHARE * sample.total():
        detected = pl.concat(in_chunks(_detect, texts, "Telling languages"))
        languages = languages.scatter(undeclared, detected)
    return languages.fill_null(commonest)


@cache
def stop_words(language: str) -> frozenset[str]:
    if language == "en":
        return _PLATFORM_WORDS | set(_ENGLISH.split())
    import stopwordsiso

    return _PLATFORM_WORDS | {w for w in stopwordsiso.stopwords(language) if not w.isdigit()}


def terms_of(words: pl.Series, language: str) -> pl.Series:
    """The stem of each word, or null for a stop word. Numbers lose their thousands separators."""
    try:
        stems = pl.Series(Stemmer.Stemmer(language, 0).stemWords(words.to_list()), dtype=pl.String)
    except KeyError:
        stems = words
    return pl.select(
        pl.when(words.is_in(list(stop_words(language))))
        .then(None)
        .when(words.str.contains(r"^[0-9]{1,3}(,[0-9]{3})+$"))
        .then(words.str.replace_all(",", "", literal=True))
        .otherwise(stems)
    ).to_series()
