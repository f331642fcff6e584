"""What feeds and retweeters put around a report: flags, the names of outlets, pleas to pass it on.

A speaker is none of these, and stays.
"""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files

import regex

from microsumm.briefing.usage import camel_words

_LABEL_WORDS, _OUTLET_WORDS = 4, 6
_LABEL = re.compile(
    r"(?:[\[(【〔]|\+\++)?((?:[^:|\])】〕：／｜!.+–—-]{1,40}+|(?<=\d)[:.](?=\d)){1,3}+)"
    r"(?:[:|\])】〕：／｜!]+|\.{2,}|\+\++|(?<=\s)[-–—]+|[-–—]+\s)\s*"
)
_SHOUTED = re.compile(
    r"#?(?:BREAKING(?: ?NEWS)?|(?i:breaking ?news)|(?i:(?:pl[sz]|please) )?RT"
    r"|UPDATE(?: \d\d?(?=-[A-Z]))?|URGENTE?|JUST IN|LISTEN(?! TO)|ICYMI"
    r"|EN DESARROLLO|[ÚU]LTIMA HORA|[ÚU]LTIMO MINUTO|NEWS(?= [A-Z][a-z]| \d)|عاجل)"
    r"\b\W*+(?![a-z])|(?:The )?[Ll]atest on (?=(?:\S+ ){0,4}\S+: )"
)
# As in "'Like a war zone': Flood leaves 300 homeless in Alby".
_TEASING_QUOTE = re.compile(r"""['"“‘](?:\S+ ){0,4}\S+['"”’]: (?=(?:\S+ ){4})""")
_FEED_NAME = re.compile(r"^[^:]{1,30} :: ")
_STAMP = re.compile(r"[\d/.-]{6,10} \d\d?:\d\d:\d\d(?: [AP]M)? ")
_INNER_FLAG = re.compile(
    r"(?<=[:-] )(?:(?i:breaking(?: news)?|just in|update|developing)(?::| -) |BREAKING NEWS "
    r"|BREAKING (?![A-Z]{2}))"
)
# As in "Roads UPDATE: Highway 1 is closed".
_AFTER_TOPIC = re.compile(r"^((?:\S+ ){0,3}?\S*[a-z])(?<!\b[Nn]o)(?<!\ban) \*?UPDATE ?[-:] ?")
_CLOCK = re.compile(r"\d\d?(?:[:.]\d\d)?[ap]m|\d\d?:\d\d|[ap]m")
_OWN_WORDS = re.compile(r"(?i:we|our|i|my)\b")
_WORD = regex.compile(r"[\w'’]+(?:[:.]\d+\w*)?")
_CREDIT_CHARACTERS = 60
_MAY_CREDIT = re.compile(r" [-–—|]|[(\[]| via ")
_TAIL = re.compile(
    r"(?:\s[-–—|]+|\s?[(\[]| via (?:the )?)\s*((?:[^-–—|()\[\]]|(?<=\w)-(?=\w))+?)[)\]]?\.?$"
)
_NOTE = re.compile(r"\s*\((?:blog|press release|(?i:via|credit:|photo:|photo by) [^()]+)\)\.?$")
# News feeds give an outlet's name twice.
_TWICE = re.compile(r" - ([A-Z][^-]{2,30}) - \1(?: -)?$")
_FOR_MORE = re.compile(
    r"(?:[;,] (?:for )?more| (?:Learn|Read) more|(?<=[a-z])(?<!many|much|. no) MORE):?$"
)
_SITE = re.compile(
    r"(?:[\w-]+\.)+(?:com|net|org|[a-z]{2})|[KW][A-Z]{2,3}-TV|(?:ABC|CBS|NBC|FOX|TV) ?\d+"
)
_PLEASE = r"(?:please|pl[sz]|kindly)"
_PASS_ON = r"(?:rt|retweet|share)(?: (?:&|and) (?:rt|retweet|share))?"
PLEA = re.compile(
    rf"\b(?i:{_PLEASE} {_PASS_ON}|(?:rt|retweet) (?:{_PLEASE}|now|por favor))\b"
    r"(?:[:,.!]+|\s*$|(?= [#@]| http))|(?: RT)+\.?$"
)


@cache
def word_lists() -> dict[str, dict[str, frozenset[str]]]:
    text = files("microsumm").joinpath("data", "brief-cutting.toml").read_text("utf-8")
    return {
        name: {language: frozenset(words.split()) for language, words in table.items()}
        for name, table in tomllib.loads(text).items()
    }


@cache
def listed(*names: str) -> frozenset[str]:
    """The words of these lists, in any language."""
    return frozenset().union(*(words for name in names for words in word_lists()[name].values()))


def unlabelled(text: str, dropped: list[str] | None = None) -> str:
    """Without the labels that open it. The rest of a feed's name, which may be that of a place, is
    added to `dropped`."""
    if text[:1].isdigit() and (found := _STAMP.match(text)):
        text = text[found.end() :]
    if " :: " in text:
        text = _FEED_NAME.sub("", text)
    if ": " in text or "- " in text:
        text = _INNER_FLAG.sub("", text)
    if " UPDATE" in text or "*UPDATE" in text:
        text = _AFTER_TOPIC.sub(r"\1: ", text)
    while (found := _LABEL.match(text)) and found[1].count(" ") <= _OUTLET_WORDS:
        rest = text[found.end() :]
        if not is_flag(found[1]):
            if not _is_feed(found[1]) or _OWN_WORDS.match(rest):
                break
            if dropped is not None:
                dropped.append(found[1].strip().rpartition(" ")[0])
        text = rest
    if ": " in text and (found := _TEASING_QUOTE.match(text)):
        # Some papers put a speaker's name in quotation marks.
        plain = any(map(str.islower, found[0].split()))
        plain &= listed("hedges").isdisjoint(_words(found[0]))
        text = text[found.end() :] if plain and not is_speaker(text[found.end() :]) else text
    found = _SHOUTED.match(text)
    return text[found.end() :] if found else text


def uncredited(text: str, *, linked: bool) -> str:
    """Without the outlets that close it. Many of their names are plain words, which name an outlet
    only before a link, in brackets or after "via"."""
    end = text[-2 * _CREDIT_CHARACTERS :]
    if found := ("more" in end[-5:].lower() and _FOR_MORE.search(end)) or _TWICE.search(end):
        text = text.removesuffix(found[0])
    while _MAY_CREDIT.search(text, max(len(text) - _CREDIT_CHARACTERS, 0)):
        found = _NOTE.search(text) or _TAIL.search(text, max(len(text) - _CREDIT_CHARACTERS, 0))
        if not found:
            break
        credited = linked or found[0].lstrip()[0] in "([v"
        if found.re is _TAIL and not _is_outlet(found[1].strip(), credited=credited):
            break
        text = text[: found.start()].rstrip()
    return text


def is_speaker(name: str) -> bool:
    """As "Pacific Tsunami Warning Center" is."""
    titled = name[:1].isupper() and not any(word.islower() and word[3:] for word in name.split())
    words = _words(name) if titled else ()
    return len(words) <= _OUTLET_WORDS and not listed("authorities").isdisjoint(words)


def is_relay(handle: str, post: str) -> bool:
    """Whether "@handle:" before a post passes it on, and does not say whose claim it is."""
    words = _words(handle)
    if not listed("authorities").isdisjoint(words):
        return False
    outlet = not listed("feeds", "outlets", "papers").isdisjoint(words)
    return outlet or "news" in handle.lower() or "://" in post or unlabelled(post) != post


@lru_cache(4_096)
def _words(name: str) -> tuple[str, ...]:
    tokens = _WORD.findall(name.replace("İ", "I"))  # In lower case it would be two characters.
    return tuple(word.lower() for token in tokens for word in camel_words(token) or [token])


def is_flag(label: str) -> bool:
    """As "Breaking news" and "City 8pm update" are."""
    words = [word for word in _words(label) if not _CLOCK.fullmatch(word)]
    flags = listed("flags")
    return not flags.isdisjoint(words) and listed("flags", "beside_flags").issuperset(words)


def _is_feed(label: str) -> bool:
    """As "Sky News" and "AP PHOTOS" are, but not "Fake news" or "Police news"."""
    words = _words(label)
    if not 0 < len(words) <= _LABEL_WORDS or not listed("authorities", "hedges").isdisjoint(words):
        return False
    flagged = words[0] in listed("outlets") and words[-1] in listed("flags")
    return flagged or words[-1] in listed("feeds")


def _is_outlet(name: str, *, credited: bool) -> bool:
    if _SITE.fullmatch(name):
        return credited and ".gov" not in name
    words, tokens = _words(name), name.split()
    titled = all(not token[0].islower() or token in ("of", "de", "the") for token in tokens)
    if not (titled and 0 < len(words) <= _OUTLET_WORDS):
        return False
    if not listed("authorities", "hedges").isdisjoint([*words, "_".join(words)]):
        return False
    paper = words[-1] in listed("papers") or (words[0] == "the" and "times" in words)
    paper |= words[:2] == ("times", "of")
    return not listed("feeds", "outlets").isdisjoint(words) or (credited and paper)
