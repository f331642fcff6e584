"""What tells a statement that is worth passing on from a caption, a scrap or a remark."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from microsumm.briefing.candidates import Candidates
from microsumm.briefing.marks import Marks
from microsumm.briefing.model import Features
from microsumm.briefing.numerals import tokens_of
from microsumm.briefing.subjects import NAMES, subjects_of
from microsumm.corpus import Corpus
from microsumm.corpus.wording import Wording
from microsumm.digest.cues import cues_of
from microsumm.digest.model import KINDS
from microsumm.figures.mentions import hazards_in
from microsumm.text.clean import LINK
from microsumm.text.tagger import lower_case_words
from microsumm.types import Ints

# Words are many and labels few, so words count for less.
_WORD_SCALE = 0.4
_SHAPES = {
    "dash": r" [-–—]+ ",
    "colon": r":(?:\D|$)",
    "colons": r":\D.*:\D",
    "tail": r"(?:: | [-–—]+ |\. )(?:\S+ ){0,3}\S+$",
    "label": r"^(?:\S+ ){0,2}\S+: ",
    "bracket": r"[(\[]",
    "quote": r"[\x22“«]",
    "signs": r"[@#*|_<>=~\\/\[]",
    "glued": r"\p{Ll}\p{Lu}|\p{L}[.,;:]\p{L}{2}|\p{L}{2}[0-9]|[0-9]\p{L}{4}| [,!]",
    "shouts": r"\p{Lu}{5}",
    "clock": r"[0-9]:[0-9]{2}|[0-9] ?(?i:[ap]m)",
    "year": r"(?:19|20)[0-9]{2}",
    "money": r"[$€£₹]",
    "large number": r"[0-9]{3}|[0-9],[0-9]|illion|lakh|crore",
}
_POST_SHAPES = {"link": LINK, "repost": "RT @", "exclaims": "!", "mentions": "@[^@]*@"}
_NEWSROOM = "news|notici|break|times|post|herald|daily|bbc|cnn|abc|cbs|nbc|reuters|afp|tv|radio"
_AGENCY = "gov|police|city|county|fire|redcross|red_cross|emerg|nws|usgs|fema|sheriff|mayor|oem"
_POST_CUES = ("reply", "personal", "sympathy", "cut_off", "hashtags")
_VERBS = {
    "present": "^VB[ZP]$",
    "past": "^VBD$",
    "modal": "^MD$",
    "participle": "^VBN$",
    "gerund": "^VBG$",
}
_MARKS = ("we", "you", "saying", "passing", "he", "it", "vague")
_CUES = "hazard direction contact hotline infrastructure number capitals".split()


def features_of(candidates: Candidates) -> Features:
    standing = also_among_few(candidates.fewness, _standing(candidates))
    return Features.joined(wording_features(candidates.statements), standing)


def wording_features(statements: Corpus) -> Features:
    """Those that a statement has whatever post it is from, and whatever the others say."""
    return Features.joined(as_features(_form(statements)), _word_features(statements))


def as_features(columns: Mapping[str, Any]) -> Features:
    matrix = np.column_stack([np.asarray(column, np.float32) for column in columns.values()])
    return Features(csr_array(matrix), pl.Series(list(columns)))


def also_among_few(fewness: float, columns: Mapping[str, Any]) -> Features:
    """Among a few statements most are told once, so the same signs weigh otherwise."""
    matrix, names = as_features(columns)
    few = as_features({"few": np.full(matrix.shape[0], fewness)})
    return Features.joined(
        Features(matrix, names), few, Features(fewness * matrix, names + ", among few")
    )


def _form(statements: Corpus) -> dict[str, Any]:
    """What means the same in any language, and which verbs an English statement has."""
    words, wording, marks = statements.words, statements.derived(Wording), statements.derived(Marks)
    texts, length = statements.texts.str.replace(LINK, ""), np.maximum(words.lengths, 1)
    english, cues = (statements.languages == "en").to_numpy(), statements.derived(cues_of)
    content = np.maximum(statements.content.lengths, 1)
    verbs = {
        name: statements.tags.str.contains(tag).to_numpy()[words.ids]
        for name, tag in _VERBS.items()
    }
    subjects = statements.derived(subjects_of)
    return {
        **{name: texts.str.contains(shape) for name, shape in _SHAPES.items()},
        **{name: cues[name] for name in _CUES},
        **{f"on {name}": has for name, has in zip(NAMES, subjects.T, strict=True)},
        **{name: marks.has(name) for name in _MARKS},
        **{f"starts {name}": marks.starts_with(name) for name in ("commands", "sequel", "act")},
        **{name: english & marks.having(found) for name, found in verbs.items()},
        **{f"under {most} words": length < most for most in (5, 7, 10, 16, 25)},
        "english": english,
        "link": statements.texts.str.contains(LINK),
        "no subject": ~subjects.any(axis=1),
        "title case": texts.str.count_matches(r" \p{Lu}").to_numpy() / length,
        "numbers": np.log1p(words.count(wording.numbers)),
        "repeated words": 1 - np.diff(statements.terms.presence.indptr) / content,
        "density": content / length,
    }


def _standing(candidates: Candidates) -> dict[str, Any]:
    """How it was cut, what its post is like, and how it stands among the others."""
    statements, evidence, posts = candidates.statements, candidates.evidence, candidates.posts
    wording, marks, cut = statements.derived(Wording), candidates.marks, statements.posts
    texts, cues = candidates.quoted["text"].gather(posts), evidence.cues[posts]
    kinds = np.sqrt(evidence.kinds[posts])
    return {
        **{f"kind {kind}": odds for kind, odds in zip(KINDS, kinds.T, strict=True)},
        **{name: cut[name] for name in ("closes", "stopped", "maybe_cut", "shouted")},
        **{f"post {name}": cues[name] for name in _POST_CUES},
        **{f"post {name}": texts.str.contains(shape) for name, shape in _POST_SHAPES.items()},
        **_oddities(statements),
        **{name: of[posts] for name, of in _sources(candidates.quoted).items()},
        **_on_the_event(candidates),
        "opens": cut["start"] == 0,
        "two sentences": cut["sentences"] > 1,
        "share of post": (cut["text"].str.len_chars() / texts.str.len_chars()).clip(0, 1),
        "odd tags": cut["odd_tags"].clip(upper_bound=2),
        "sized": candidates.counts.exact.any(axis=1),
        "no verb": ~candidates.has_verb,
        "counts": marks.having(wording.numbers & wording.rare),
        "local": marks.having(wording.names & wording.rare),
        "named": marks.having(wording.names & ~wording.rare),
        "placed": candidates.placed,
        "voices": np.log(candidates.voices).clip(max=3) / 2,
        "echoes": np.log1p(candidates.echoes).clip(max=4) / 2,
        "recurring": candidates.recurring,
        "copies": np.log(statements.support).clip(max=3) / 2,
        "post informs": evidence.informative[posts],
        "centrality": np.log(evidence.centrality[posts]).clip(-3, 1),
        "detached": evidence.relevance.detached[posts],
    }


def _sources(posts: pl.DataFrame) -> dict[str, np.ndarray]:
    """An account that others often pass on is mostly an agency's or a newsroom's."""
    text = pl.col("text").str.to_lowercase()
    relayed = text.str.extract(r"rt @([a-z0-9_]+)")
    source = pl.coalesce(relayed, pl.col("author").str.to_lowercase().str.strip_prefix("@"))
    cited = posts.select(relayed.alias("name")).drop_nulls()["name"].value_counts()
    uses = source.replace_strict(cited["name"], cited["count"], default=0, return_dtype=pl.Int64)
    found = (
        posts.select(
            (uses.log1p() / 2).alias("source passed on"),
            source.str.contains(_NEWSROOM).alias("source a newsroom"),
            source.str.contains(_AGENCY).alias("source an agency"),
        )
        .fill_null(0)
        .fill_null(False)
    )
    return {name: column.to_numpy() for name, column in found.to_dict().items()}


def _on_the_event(candidates: Candidates) -> dict[str, Any]:
    """Whether it tells of the event itself, in the words that most statements have."""
    statements, terms = candidates.statements, candidates.statements.terms.presence
    hazards = hazards_in(statements.derived(tokens_of))
    is_own = hazards["hazard"].cast(pl.String).eq_missing(candidates.hazard)
    own, other = (
        np.isin(np.arange(len(statements)), hazards["row"].filter(among))
        for among in (is_own, ~is_own)
    )
    shares = terms.sum(axis=0) / len(statements)
    common, commonest = terms @ np.sqrt(shares), np.argsort(-shares, kind="stable")
    return {
        "own hazard": own,
        "other hazard": other & ~own,
        "common terms": common,
        "common on the whole": 4 * common / terms.sum(axis=1).clip(min=1),
        **{f"commonest {n}": terms[:, commonest[:n]].sum(axis=1) / np.sqrt(n) for n in (3, 8)},
        "lateness": candidates.lateness,
        "language share": candidates.language_share,
        "gives a figure": candidates.counts.gives.any(axis=1),
    }


def _oddities(statements: Corpus) -> dict[str, Any]:
    """Stray words, which no dictionary has or no other voice uses, are mostly at an end."""
    words, places = statements.words, statements.derived(Marks).places
    voices = statements.posts["voice"].to_numpy()[words.rows]

    def voices_using(ids: Ints) -> Ints:
        uses = pl.DataFrame({"id": ids, "voice": voices})
        return uses.select(pl.n_unique("voice").over("id")).to_series().to_numpy()

    first, last = places == 0, places == words.lengths[words.rows] - 1
    lone = voices_using(words.ids) == 1
    pairs = words.ids.astype(np.int64) * len(words.vocabulary) + np.roll(words.ids, -1)
    usual_pair = (voices_using(pairs) > 1) & ~last
    known = words.vocabulary.is_in(lower_case_words().implode()).to_numpy()
    english = (statements.languages == "en").to_numpy()[words.rows]
    unknown, length = english & ~known[words.ids] & ~words.matching(r"\d|'"), words.lengths.clip(1)
    return {
        "lone words": words.count(lone) / length,
        "usual pairs": words.count(usual_pair) / length,
        "unknown words": words.count(unknown).clip(max=4) / 2,
        "lone unknown words": words.count(unknown & lone).clip(max=2),
        "starts lone": words.count(first & lone),
        "ends lone": words.count(last & lone),
        "starts unknown": words.count(first & unknown),
        "ends unknown": words.count(last & unknown),
        "starts usually": words.count(first & usual_pair),
        "ends usually": words.count(np.roll(last, -1) & usual_pair),
    }


def _word_features(statements: Corpus) -> Features:
    """Terms and grammar words, the first and last word, and pairs of parts of speech."""
    words, stems = statements.words, statements.stems
    places = statements.derived(Marks).places
    first, last = places == 0, places == words.lengths[words.rows] - 1
    english = np.repeat((statements.languages == "en").to_numpy(), words.lengths)
    tags, tag_ids = np.unique(statements.tags.to_numpy().astype(str), return_inverse=True)
    own, count = tag_ids[words.ids], len(tags)
    parts = {
        "term ": (stems.ids >= 0, stems.ids, stems.vocabulary),
        "word ": (stems.ids < 0, words.ids, words.vocabulary),
        "first ": (first, words.ids, words.vocabulary),
        "last ": (last, words.ids, words.vocabulary),
        "first tag ": (first & english, own, pl.Series(tags)),
        "last tag ": (last & english, own, pl.Series(tags)),
        "tags ": (
            ~last & english,
            own * count + np.roll(own, -1),
            pl.Series([f"{a} {b}" for a in tags for b in tags]),
        ),
    }
    matrix = hstack(
        [words.presence(tokens, ids, len(names)) for tokens, ids, names in parts.values()]
    )
    names = pl.concat(prefix + names for prefix, (_, _, names) in parts.items())
    return Features(_WORD_SCALE * csr_array(matrix), names)
