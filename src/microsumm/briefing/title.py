"""What to call an event: "Earthquake in Bohol, Philippines", "Hurricane Maria in Puerto Rico"."""

import re
from collections import Counter
from collections.abc import Mapping

import numpy as np
import polars as pl

from microsumm.briefing.marks import in_doubt
from microsumm.corpus import Corpus
from microsumm.corpus.corpus import FEW_POSTS
from microsumm.corpus.lexicon import Lexicon
from microsumm.digest.cues import CUE_FILE
from microsumm.figures import hazard_of
from microsumm.figures.hazards import is_widespread
from microsumm.figures.mentions import hazards_in
from microsumm.figures.subject import subject_of
from microsumm.figures.tokens import Tokens, normalized, tokenize
from microsumm.findings import Findings
from microsumm.geo import Geography
from microsumm.geo.gazetteer import NONE, gazetteer
from microsumm.text.tagger import lexicon as english_lexicon
from microsumm.topics.title import title_sample, whole_name

# One of these is one event, and a season has several.
_PLURALS = {"wildfire": "wildfires", "tornado": "tornadoes", "landslide": "landslides"}
_PLURAL_SHARE = 0.2
_DISEASES = {
    "coronavirus": "corona|covid|كورونا",
    "cholera": "ch?[oó]l[eé]ra|كوليرا",
    **{name: name for name in ("ebola", "dengue", "measles", "mpox", "zika", "influenza")},
}
# For a hazard, the more exact names that an event may have, with their patterns.
_KINDS: dict[str, dict[str, str]] = {
    "shipwreck": {f"{n} disaster": f"(?:^| ){n}(?:$|[ ,.])" for n in ("ferry", "boat", "ship")},
    "flood": {"dam failure": "dam (?:burst|break|breach|collapse|fail)"},
    "crash": {"train derailment": "derail|descarril|déraill|deragli|entgleis"},
    "outbreak": {f"{name} outbreak": pattern for name, pattern in _DISEASES.items()},
}
# Emergencies that have no key figures of their own.
_OTHERS = {
    "power cut": "blackout|power (?:cut|outage)|apag[óã]|stromausfall",
    "gas leak": "gas leak|fuga de gas|fuite de gaz",
    "chemical leak": "(?:chemical|chlorine|ammonia|toxic|monoxide) (?:leak|spill|release)",
    "oil spill": "(?:oil|fuel|diesel) (?:spill|slick|leak)|marée noire",
    "water contamination": "contaminat|boil.(?:tap |your )?water|do.not.drink",
    "sinkhole": "sinkhole",
    "hailstorm": "(?:^| )hail(?:storm|stones)?(?:$|[ ,.])",
    "snowstorm": "blizzard|snow ?storm|heavy snow",
    "drought": "drought",
    "riots": "(?:^| )riot",
}
_NAMED = ("hurricane", "typhoon", "cyclone", "storm")
# A word is part of the hazard's name if it stands beside this share of its mentions.
_BESIDE_SHARE, _LEAST_POSTS = 0.25, 2
# A place within the most named one is where it happened, if it is named this much beside it.
_INNER_SHARE = 1 / 3
# A second place that is named this much beside the first is named with it.
_PEER_SHARE = 0.5
# A place that no gazetteer has is the event's if this share of the posts name it.
_OWN_SHARE, _OWN_POSTS = 0.1, 5
# The title is English. Initials that run into a word, as in "SAblackout", are a tag and no name.
_TITLE_NAME = re.compile("(?![A-Z]{2,}[a-z])[A-Za-zÀ-ž]")
# It is taken to be in the country that has this share of the other names.
_COUNTRY_SHARE, _TOWNS = 0.8, 3
# Posts that name more regions than this alike are about no one place.
_MOST_REGIONS = 3
_PREPOSITIONS = {"in": "in(?: the)?", "near": "(?:near|outside)", "at": "at(?: the)?"}
_TSUNAMI_WARNING = "tsunami (?:warning|alert|advisory|watch|threat)|(?:no|de) tsunami"
_WITH_ARTICLE = ("Philippines", "Netherlands", "Bahamas", "Maldives", "Islands", "Republic")


def title_of(findings: Findings) -> str:
    """For the posts of a disaster."""
    event = findings.event or findings
    few = len(event.sample) < FEW_POSTS
    texts = _without_rumours(event.sample) if few else event.sample
    sample = title_sample(texts)
    hazard = hazard_of(texts) or (_only_hazard(sample) if few else None)
    if hazard == "tsunami" and _is_only_feared(sample):
        hazard = "earthquake"
    where = _where(event.geography, one_spot=bool(hazard) and not is_widespread(hazard))
    places = {place.name.lower() for place in event.geography.places if place.kind}
    places |= {name.lower().split()[-1] for name in where.split(", ") if name}
    what = _commonest(sample, _KINDS.get(hazard or "", {}))
    # Fire crews come to any emergency, but a storm's power cut is still the storm's.
    if not is_widespread(hazard):
        posts = int(_hazards_named(sample).eq_missing(hazard).sum())
        what = what or _commonest(sample, _OTHERS, least=max(posts + 1, _LEAST_POSTS))
    what = what or (_hazard_name(hazard, sample, places) if hazard else _hazard_word(sample))
    if few and not where:
        where = "".join(filter(_TITLE_NAME.match, [subject_of(texts).home_name or ""]))
    if where.partition(",")[0].lower().endswith(f" {hazard}"):  # A fire's own name.
        return where
    joint = _preposition(where, sample) if where and where.lower() not in what else ""
    return what[0].upper() + what[1:] + f" {joint} {where}" * bool(joint)


def _hazards_named(sample: pl.Series) -> pl.Series:
    """Each once for every post that names it."""
    return hazards_in(tokenize(normalized(sample))).unique(["row", "hazard"])["hazard"]


def _only_hazard(sample: pl.Series) -> str | None:
    """Neighbours in a chat seldom say what they all know."""
    named = _hazards_named(sample)
    return named[0] if len(named) >= _LEAST_POSTS and named.n_unique() == 1 else None


def _preposition(where: str, sample: pl.Series) -> str:
    """Posts name a well-known town for a village outside it, and a firm as they do a place."""
    name = pl.escape_regex(where.partition(",")[0])
    uses = {
        word: sample.str.contains(f"(?i)(?:^| ){pattern} #?{name}").sum()
        for word, pattern in _PREPOSITIONS.items()
    }
    usual = max(uses, key=uses.__getitem__)
    return usual if uses[usual] >= _LEAST_POSTS else "in"


def _is_only_feared(sample: pl.Series) -> bool:
    """Of a tsunami after a quake."""
    told, warned = (sample.str.contains(f"(?i){p}").sum() for p in ("tsunami", _TSUNAMI_WARNING))
    return 2 * warned > told and sample.str.contains("(?i)quake|sismo|terremoto").any()


def _without_rumours(texts: pl.Series) -> pl.Series:
    """Among a few posts, a rumour of a bomb and its denial would make an explosion a bombing."""
    corpus = Corpus.from_texts(texts.to_list(), keep_copies=True)
    sure = corpus.texts.filter(~in_doubt(corpus))
    return sure if len(sure) else texts


def _without_article(name: str) -> str:
    """The gazetteer has "The Netherlands". In "The Hague" it is part of the name."""
    return name.removeprefix("The ") if name.endswith(_WITH_ARTICLE) else name


def _with_article(name: str) -> str:
    takes_one = name.startswith("United ") or name.endswith(_WITH_ARTICLE)
    return f"the {_without_article(name)}" if takes_one else name


def _hazard_name(hazard: str, sample: pl.Series, places: set[str]) -> str:
    """With a storm's own name, or with what crashed, burned or collapsed."""
    tokens = tokenize(normalized(sample.unique(maintain_order=True)))
    mentions = hazards_in(tokens).filter(hazard=hazard)["position"].to_numpy().astype(np.int64)
    if hazard in _NAMED:
        name = _usual(tokens, mentions + 1, "name").title()
        # The title is English, so a name in another script is left out.
        return f"{hazard} {name}" if name.istitle() else hazard
    if hazard == "flood":
        return "floods"
    if is_widespread(hazard):
        # Posts on several wildfires mostly call them fires.
        calls = hazards_in(tokens).filter(pl.col("hazard").is_in([hazard, "fire"]))["position"]
        plural = tokens.at(calls.to_numpy().astype(np.int64))["word"].str.ends_with("s").sum()
        return _PLURALS.get(hazard, hazard) if plural > _PLURAL_SHARE * len(calls) else hazard
    # Where the posts are in several languages, the English ones have the say.
    english = english_lexicon()
    mentions = mentions[tokens.at(mentions)["word"].is_in(english["word"].implode()).to_numpy()]
    # "The Derby explosion" says where, and not what.
    mentions = mentions[~tokens.at(mentions - 1)["word"].is_in(list(places)).to_numpy()]
    thing = _usual(tokens, mentions - 1, "word", "name", "site", "common")
    is_noun = not english.filter(word=thing, tag="NN").is_empty() or thing == "building"
    return f"{thing} {hazard}" if is_noun else hazard


def _commonest(sample: pl.Series, patterns: Mapping[str, str], least: int = _LEAST_POSTS) -> str:
    """The name whose pattern most posts have, if enough do."""
    lower = sample.str.to_lowercase()
    uses = {name: lower.str.contains(pattern).sum() for name, pattern in patterns.items()}
    best = max(uses, key=uses.__getitem__, default="")
    return best if best and uses[best] >= max(least, int(_OWN_SHARE * len(sample))) else ""


def _usual(tokens: Tokens, positions: np.ndarray, *roles: str) -> str:
    """The word that is mostly at these positions, if any is."""
    words = tokens.at(positions[tokens.have(*roles)[positions]])["word"].value_counts()
    least = max(_BESIDE_SHARE * len(positions), _LEAST_POSTS)
    usual = words.filter(pl.col("count") >= least).sort("count", "word", descending=True)
    return next(iter(usual["word"]), "")


def _hazard_word(sample: pl.Series) -> str:
    """For a hazard that has no key figures, such as a haze or a meteor."""
    corpus = Corpus.from_texts(sample.to_list())
    ids = corpus.words.ids[corpus.derived(Lexicon, CUE_FILE).tokens("hazard")]
    words = corpus.words.vocabulary.gather(ids)
    words = words.filter(words.is_in(english_lexicon()["word"].implode()))
    if len(words) < _BESIDE_SHARE * len(corpus):
        return "emergency"
    return words.mode().sort()[0]


def _where(geography: Geography, *, one_spot: bool) -> str:
    world, entries = gazetteer(), geography.entries
    places = geography.places
    sizes = np.bincount(geography.mentions["place"].to_numpy(), minlength=len(places))
    located = [
        int(place)
        for place in np.argsort(-sizes, kind="stable")
        if entries[place] != NONE and not geography.far[place] and places[place].kind != "continent"
    ]
    if len(sizes) and entries[sizes.argmax()] == NONE and not geography.region:
        # Most names of small towns have a namesake somewhere, so it takes several to tell.
        if sum(places[place].kind == "town" for place in located) == len(located) < _TOWNS:
            located = []
        known = sizes.max() >= max(_OWN_POSTS, _OWN_SHARE * len(geography.texts))
        mentions = Counter[str]()
        for place in located:
            mentions[places[place].country or ""] += int(sizes[place])
        sure = [
            name
            for name, n in mentions.items()
            if name and n > max(_COUNTRY_SHARE * mentions.total(), _LEAST_POSTS)
        ]
        name = whole_name(places[sizes.argmax()].name, title_sample(geography.texts))
        first, *rest = [*filter(_TITLE_NAME.match, [name]), *sure] or [""]
        return ", ".join([_with_article(first), *map(_without_article, rest)]) * bool(known)
    if not (located and 0 < len(geography.region) <= _MOST_REGIONS):
        return ""

    def holds(outer: int, inner: int) -> bool:
        return outer != inner and bool(world.within(entries[[inner]], entries[[outer]])[0, 0])

    main = located[0]
    much_named = [place for place in located if sizes[place] >= _INNER_SHARE * sizes[main]]
    for place in much_named:
        # What strikes a wide area is not confined to its largest town.
        if holds(main, place) and (one_spot or places[place].kind != "town"):
            main = place
    around = [p for p in much_named if holds(p, main) and places[p].kind != "country"]
    if around and places[main].kind == "town" and not one_spot:
        main, around = around[0], []
    peers = [
        place
        for place in much_named
        if sizes[place] >= max(_PEER_SHARE * sizes[main], _LEAST_POSTS) and not one_spot
        if place != main and not holds(place, main) and not holds(main, place)
    ]
    named = [main, *peers[:1]]
    names = " and ".join(dict.fromkeys(_with_article(world.names[int(entries[p])]) for p in named))
    countries = {places[place].country for place in named}
    outer = world.names[int(entries[around[0]])] if around else places[main].country
    outer = outer and _without_article(outer)
    shared = outer and len(countries) == 1 and outer not in names
    return f"{names}, {outer}" if shared else names
