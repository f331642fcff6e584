"""The names, addresses and numbers in posts, and the signs of whose they are."""

from collections import Counter
from collections.abc import Collection
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl
import regex

from microsumm.corpus import Corpus
from microsumm.corpus.lexicon import Lexicon
from microsumm.digest.cues import CUE_FILE
from microsumm.text.clean import LINK, MENTION
from microsumm.text.tagger import ordinary_words
from microsumm.types import Location, Mask

# A name or number that this many posts give without any appeal is a public one.
_PUBLIC_POSTS = 5
# A word in over a fiftieth of the posts, and in over ten, is the event's own and no person's name.
_EVENT_SHARE, _EVENT_POSTS = 0.02, 10

_DIGITS = r"\+?\d(?:[ ().・－-]{0,2}\d){6,14}"
# Dates, years, round counts, fractions and codes.
_NO_PHONE = (
    r"\d{4}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./](?:19|20)\d\d|20[0-3]\d(?: ?- ?20[0-3]\d|:)"
    r"|\d{1,3}(?:[. ]000)+ | \d\d?\.\d+ |#[A-Za-z0-9]*[A-Za-z][A-Za-z0-9]*"
)
# Numbers that only a service can have.
_TOLL_FREE = (
    r"(?:^|[^0-9+)] |\()(?:1[ .-]?|0 ?)?(?:8(?:00|08|33|44|55|66|77|88)|900|1300)\)?[ .-]?\d{3}"
)
_EMAIL = (
    r"[A-Za-z0-9._-]*[A-Za-z0-9](?:@[A-Za-z0-9-]+\.| (?:at|arroba) [a-z0-9-]+ (?:dot|p[uo]nto) )"
    r"[A-Za-z.]{2,}"
)
_POINT = r"[0-9]{1,2}\.[0-9]{4,}, ?-?[0-9]{1,3}\.[0-9]{4,}"
_STREETS = (
    "st|street|rd|road|ave|avenue|ln|lane|dr|drive|blvd|boulevard|ct|court|cres|crescent|terrace"
    "|close|way|place|pl|circle|cir|trail|row|gardens|grove|ext|subd|pkwy|parkway|hill|square|mews"
)
_STREETS_FIRST = (
    "calle|avenida|av|carrera|pasaje|rua|travessa|rue|viale|piazza|jalan|jl|ул|улица|شارع"
)
_DWELLINGS = (
    "apt|apartment|flat|blk?|block|lo?t|house no|depto|mz|manzana|daire|кв|شقة|منزل رقم|عمارة"
)
_NO_STREET = "in|on|at|of|to|from|the|and|near|by|for|a|as|are|is|people|dead|killed|injured|am|pm"
_EASTERN_ADDRESS = (
    r"\d+(?:[号號栋棟]|丁目[\d-]*|番地)|\p{Han}\d{1,4}-\d{1,3}(?:-\d{1,3})?(?:$|[^\d日時-])"
    r"|(?:मकान|फ्लैट|क्वार्टर) (?:नं\S* )?\d+"
)
ADDRESS = regex.compile(
    rf"(?<![\w,.:/-])\d{{1,5}}-?[a-z]?,? (?:(?!(?:{_NO_STREET}) )[\w.']+ ){{1,3}}(?:{_STREETS})\b"
    rf"|\b(?:{_STREETS_FIRST})\.? (?:[\w.']+ ){{0,4}}[\w.']*,? ?(?:#|n[oº°]\.? ?)?\d{{1,4}}\b"
    rf"|\b\d{{1,4}},? (?:{_STREETS_FIRST})\b|\b(?:{_DWELLINGS})\.? ?#?\d+"
    r"|(?:straße|strasse|weg|gasse|straat|sokak|sok\.|cad\.) (?:no:? ?)?\d[\d/]*"
    rf"|{_EASTERN_ADDRESS}",
    regex.IGNORECASE,
)
_MAYBE_ADDRESS = (
    rf"(?i)(?-u:\b)(?:{_STREETS})(?-u:\b)|(?:^|[ ,(])(?:{_STREETS_FIRST}|{_DWELLINGS})[ .#0-9]"
    rf"|stra(?:ße|sse|at)|weg |gasse|sok[a.]|cad\.|{_EASTERN_ADDRESS}"
)
# In an appeal, far less than a whole address tells where a household is.
_WHEREABOUTS = (
    r"(?i: (?:st|street|rd|road|ave|lane|ext|subd|apt|brgy)(?-u:\b))"
    r"|(?: at | sa |#)[0-9]{1,4} \p{Lu}"
)
_OFFER = r"(?i)(?:call|ring|dial|text|phone) [0-9 ()+-]+ (?:for|to) |(?:^|[.:] )(?:for|to) .* call "
_INVITES = r"(?:^|[.!] )(?:Do you n|N)eed [a-z ,]{3,40}\? (?i:call|ring|text|phone|dial) [0-9(+]"
# Only a service gives a choice of a web page and a number.
_OR_CALL = rf"{LINK} (?i:or|o|ou|oder) (?i:call|ring|phone|llam|lig|appel)"
_DISTRESS_TAG = r"(?i)#[a-z]*(?:rescue|missing|sos(?-u:\b))"
_WORD = r"\p{Lu}\p{Ll}[\p{L}-]*(?:['’]\p{Lu}\p{L}+)?"
_FULL = rf"(?<![#@\w]){_WORD} (?:(?:de la|del?|dela|da|van|von|al|bin|\p{{Lu}}\.) )?{_WORD}"
_UNNAMED = "(?:Boy|Girl|Man|Woman|Child|Teen(?:ager)?|Toddler|Baby|Pensioner|Driver|Mother|Father)"
_IN_DISTRESS = "missing|trapped|stuck|stranded|desaparecid[oa]|atrapad[oa]"
# A name and a description after this are those of a missing person, in whatever language.
_PASS_ON = r"(?i:(?:pl[sz]|please) (?:rt|share|help))[.!:]+ "
# These are names by where they stand, whatever the words.
_SOUGHT = regex.compile(
    rf"(?i:\b(?:missing(?: person)?:|(?:looking|searching) for|seen|find|locate|(?:word|news) o[nf]"
    rf"|heard from|check on|busc\w+ a|se busca a?)) ?(?<name>{_FULL})"
    rf"|(?<name>{_FULL}),? (?:is|was|has been|went|está|sigue)(?: still)? (?:{_IN_DISTRESS})"
    rf"|(?i:\b(?:missing|find|seen|locate)) #(?<name>{_WORD}\p{{Lu}}\p{{Ll}}+)"
    rf"|(?<name>\p{{Lu}}\p{{L}}+ (?i:family))(?i: (?:is |are )?(?:still )?(?:{_IN_DISTRESS}))"
    rf"|(?<name>(?:{_FULL}|(?!{_UNNAMED},){_WORD}))(?:, | \()(?:aged? )?\d\d?(?:[,)]| ?y)"
    rf"|(?<name>{_FULL}),? (?:of|from) \d{{1,5}} \p{{Lu}}"
    rf"|{_PASS_ON}(?<name>{_FULL}(?: {_WORD})?), \p{{Ll}}"
    rf"|\b(?:Mr|Mrs|Ms|Miss|Sra?|Doña)\.? (?<name>{_FULL}|{_WORD})"
)
# These are names unless they are ordinary words, or stand as a place or an official does.
_MENTIONED = regex.compile(
    rf"(?<!(?i:\b(?:in|at|near|across|to|from|the|en|em|says?|said|via|gov|governor|mayor|chief"
    rf"|president|minister|sheriff|senator|spokes\w+))\.? (?:{_WORD} )?)"
    rf"(?<name>{_FULL})\b(?! sa[yi])"
    rf"|(?i:\b(?:call|contact|ring|text)) (?<name>{_WORD})(?= (?:on |at )?[+(]?\d\d)"
)
_SITE = regex.compile(
    rf"(?i).* (?:{_STREETS}|county|city|river|creek|valley|bridge|school|hospital|park|beach|island"
    r"|village|town|church|hall|fire|police|guard|cross|cent(?:er|re))"
)


_SHAPES = {
    "two capitals": r"(?:^|[a-z,.:] )[A-ZÀ-Þ][a-zß-ž]+ [A-ZÀ-Þ][a-zß-ž]+(?:$|[,.'’]| [a-z(0-9])",
    "number and capital": r"(?:^| )[0-9]{1,5}[A-Ba-b]? [A-Z][a-z]+(?:$|[,.]| [A-Z])",
    "capital and number": r"[a-z,] [A-ZÀ-Þ][a-zß-ž]+[.,]? [0-9]{1,4}[A-Ba-b]?(?:$|[,.] | [a-z])",
    "honorific": r"(?:^| )(?:Mrs?|Ms|Miss|Mme|M|Frau|Herr|Sra?|Sig|Do[nñ]a?|Seu|Ibu|Pak)\.? [A-Z]",
    "age": r", [0-9]{1,2}(?:,| ?(?:y/?o|years? old|años|anos|ans|anni|Jahre))",
}
CONTACT = f"{_EMAIL}|{_POINT}|{_DIGITS}"


class Details(NamedTuple):
    signs: dict[str, Mask]
    names: pl.Series
    """For each post, a list of those that may be of private people."""
    numbers: pl.Series
    """For each post, a list of those that may be of a telephone."""


def details_of(corpus: Corpus, places: Collection[Location]) -> Details:
    """A located place's name is no person's."""
    words, cues = corpus.words, corpus.derived(Lexicon, "brief-private.toml")
    has = {name: words.count(cues.tokens(name)) > 0 for name in cues.names}
    texts = corpus.texts.str.replace_all(LINK, " ")
    has["distress"] |= texts.str.contains(_DISTRESS_TAG).to_numpy()
    # "Need help? Call…" asks for none.
    invites = texts.str.contains(_INVITES).to_numpy() & ~(
        has["distress"] | has["kin"] | has["ours"]
    )
    has["asking"] &= ~invites
    distress, asking, kin = has["distress"], has["asking"], has["kin"]
    plea = distress | asking
    numbers = texts.str.replace_all(f"{_NO_PHONE}|{MENTION}", "x").str.extract_all(_DIGITS)
    contact = (numbers.list.len() > 0).to_numpy() | texts.str.contains(_EMAIL).to_numpy()
    service = _service_before_number(corpus, cues.tokens("service"))
    service |= has["venue"] & ~distress & ~kin
    service |= _matches(texts, _TOLL_FREE, (numbers.list.len() == 1).to_numpy())
    appeals = (distress & (asking | kin | has["appeal"])) | (contact & (asking | ~service))
    on_map = {name for place in places if place.kind for name in place.spellings}
    passed_on = texts.str.contains(_PASS_ON).to_numpy()
    address = _has_address(texts)
    searched = plea | passed_on | address | kin | has["household"]
    names = _names(corpus, texts, searched, appeals | address, on_map)
    signs = has | {
        **{name: texts.str.contains(shape).to_numpy() for name, shape in _SHAPES.items()},
        "contact": contact,
        "name": (names.list.len() > 0).to_numpy(),
        "address": address,
        "point": texts.str.contains(_POINT).to_numpy(),
        "whereabouts": _matches(texts, _WHEREABOUTS, searched | appeals),
        "service first": service,
        "appeals": appeals,
        "offer": invites
        | _matches(texts, _OFFER, contact)
        | _matches(corpus.texts, _OR_CALL, contact),
        "reports": words.count(corpus.derived(Lexicon, CUE_FILE).tokens("hazard", "closure")) > 0,
    }
    signs["gives away"] = _gives_away(signs)
    return Details(signs, names, numbers)


def _gives_away(signs: dict[str, Mask]) -> Mask:
    """A plea can be in any words, so it is the public number or address that needs a sign."""
    distress, asking, kin, ours = (signs[name] for name in ("distress", "asking", "kin", "ours"))
    plea, service, household = distress | asking, signs["service first"], signs["household"]
    offer = signs["offer"] & ~(plea | ours | kin | household)
    public_site = ~distress & ~kin & (signs["venue"] | (signs["reports"] & ~asking & ~ours))
    return (
        signs["identifies"]
        | signs["name"]
        | (kin & ours & plea)
        | ((signs["contact"] | (signs["point"] & plea)) & ~service & ~offer)
        | (signs["address"] & ~public_site)
        | (signs["whereabouts"] & (signs["appeals"] | (distress & household)) & ~service)
    )


def _matches(texts: pl.Series, pattern: str, among: Mask) -> Mask:
    found = np.zeros(len(texts), dtype=bool)
    found[among] = texts.filter(among).str.contains(pattern).to_numpy()
    return found


def _has_address(texts: pl.Series) -> Mask:
    found = _matches(texts, _MAYBE_ADDRESS, texts.str.contains(r"\d").to_numpy())
    found[found] = [bool(ADDRESS.search(text)) for text in texts.filter(found)]
    return found


def _service_before_number(corpus: Corpus, service: Mask) -> Mask:
    """ "Call the police on…" gives their number, and "call…, the police don't answer" does not."""
    words = corpus.words
    numeric = words.matching(r"\d{3}")
    first, last = np.full(len(corpus), len(service)), np.full(len(corpus), -1)
    np.minimum.at(first, words.rows[service], np.flatnonzero(service))
    np.maximum.at(last, words.rows[numeric], np.flatnonzero(numeric))
    return np.where(last >= 0, first < last, first < len(service))


def _names(
    corpus: Corpus, texts: pl.Series, pleas: Mask, appeals: Mask, places: Collection[str]
) -> pl.Series:
    """For each post, the names of private people in it."""
    searched = _matches(texts, r".\p{Lu}\p{L}", pleas | appeals)
    pairs = zip(texts.filter(searched), appeals[searched], strict=True)
    found = [
        (_found(_SOUGHT, text), _found(_MENTIONED, text) if appeal else [])
        for text, appeal in pairs
    ]
    written = list({name for sought, mentioned in found for name in (*sought, *mentioned)})
    public = set(places)
    if written:
        uses = texts.filter(~appeals).str.extract_many(written).explode().drop_nulls()
        public |= {name for name, count in Counter(uses).items() if count >= _PUBLIC_POSTS}
    parts = [word for name in written for word in name.split()]
    counts = np.bincount(corpus.words.ids, minlength=len(corpus.words.vocabulary))
    everywhere = corpus.words.vocabulary.filter(
        counts > max(_EVENT_SHARE * len(corpus), _EVENT_POSTS)
    )
    ordinary = ordinary_words(parts) | set(everywhere.str.to_titlecase())

    could_be_name = partial(_could_be_name, ordinary=ordinary)
    kept = [
        [name for name in (*sought, *filter(could_be_name, mentioned)) if name not in public]
        for sought, mentioned in found
    ]
    return pl.Series([[], *kept], dtype=pl.List(pl.String)).gather(searched.cumsum() * searched)


def _could_be_name(words: str, ordinary: set[str]) -> bool:
    return not ordinary.issuperset(words.split()) and not _SITE.fullmatch(words)


def names_someone(texts: pl.Series, places: Collection[str]) -> list[bool]:
    """For each text: other than an official, by a full name."""
    found = [[name for name in _found(_MENTIONED, text) if name not in places] for text in texts]
    ordinary = ordinary_words([word for names in found for word in " ".join(names).split()])
    return [any(_could_be_name(name, ordinary) for name in names) for names in found]


def _found(pattern: regex.Pattern[str], text: str) -> list[str]:
    return [found["name"] for found in pattern.finditer(text, overlapped=True)]
