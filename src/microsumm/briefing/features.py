"""What tells a statement that is worth passing on from a caption, a scrap or a remark."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from microsumm.briefing.candidates import Candidates
from microsumm.briefing.marks import Marks
from microsumm.briefing.subjects import NAMES
from microsumm.corpus import Corpus
from microsumm.corpus.wording import Wording
from microsumm.digest.model import KINDS
from microsumm.text.clean import LINK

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
}
_VERBS = {"finite": "^(?:VB[DZP]|MD)$", "participle": "^VBN$", "gerund": "^VBG$"}
_CUES = "hazard direction contact hotline infrastructure number capitals".split()


def features_of(candidates: Candidates) -> tuple[csr_array, pl.Series]:
    """A row for each statement, and the name of each column."""
    measures, (words, names) = _measures(candidates), _word_features(candidates.statements)
    matrix = hstack([csr_array(measures.to_numpy()), _WORD_SCALE * words], format="csr")
    return matrix, pl.concat([pl.Series(measures.columns), names])


def _measures(candidates: Candidates) -> pl.DataFrame:
    """Those that mean the same in any language, and whether an English statement has a verb."""
    statements, evidence, posts = candidates.statements, candidates.evidence, candidates.posts
    words, wording, marks = statements.words, statements.derived(Wording), statements.derived(Marks)
    texts, length = statements.texts.str.replace(LINK, ""), np.maximum(words.lengths, 1)
    english = (statements.languages == "en").to_numpy()
    uses = np.bincount(words.ids, minlength=len(words.vocabulary))[words.ids]
    content = np.maximum(statements.content.lengths, 1)
    verbs = {
        name: statements.tags.str.contains(tag).to_numpy()[words.ids]
        for name, tag in _VERBS.items()
    }
    return pl.DataFrame(
        {
            **{name: texts.str.contains(shape) for name, shape in _SHAPES.items()},
            **{name: candidates.cues[name] for name in _CUES},
            **{f"on {name}": has for name, has in zip(NAMES, candidates.subjects.T, strict=True)},
            **{
                f"kind {k}": np.sqrt(odds)
                for k, odds in zip(KINDS, candidates.kinds.T, strict=True)
            },
            **{name: marks.has(name) for name in ("we", "you", "saying", "passing", "he", "it")},
            **{f"starts {name}": marks.starts_with(name) for name in ("commands", "sequel", "act")},
            **{name: english & marks.having(found) for name, found in verbs.items()},
            **{f"under {most} words": length < most for most in (5, 7, 10, 16, 25)},
            **statements.posts.select(
                pl.col("start").eq(0).alias("opens"), "closes", "stopped", "maybe_cut", "sentences"
            ).to_dict(),
            "reply": evidence.cues["reply"].gather(posts),
            "vague": marks.has("vague"),
            "sized": candidates.counts.exact.any(axis=1),
            "no verb": ~candidates.has_verb,
            "english": english,
            "link": statements.texts.str.contains(LINK),
            "no subject": ~candidates.subjects.any(axis=1),
            "odd tags": statements.posts["odd_tags"].clip(upper_bound=2),
            "title case": texts.str.count_matches(r" \p{Lu}").to_numpy() / length,
            "numbers": np.log1p(words.count(wording.numbers)),
            "counts": marks.having(wording.numbers & wording.rare),
            "local": marks.having(wording.names & wording.rare),
            "named": marks.having(wording.names & ~wording.rare),
            "placed": candidates.placed,
            "unique words": words.count(uses == 1) / length,
            "repeated words": 1 - np.diff(statements.terms.presence.indptr) / content,
            "density": content / length,
            "voices": np.log(candidates.voices).clip(max=3) / 2,
            "echoes": np.log1p(candidates.echoes).clip(max=4) / 2,
            "recurring": candidates.recurring,
            "copies": np.log(statements.support).clip(max=3) / 2,
            "post informs": evidence.informative[posts],
            "centrality": np.log(evidence.centrality[posts]).clip(-3, 1),
            "detached": evidence.relevance.detached[posts],
        }
    ).cast(pl.Float32)


def _word_features(statements: Corpus) -> tuple[csr_array, pl.Series]:
    """Terms and grammar words, the first and last word, and pairs of parts of speech; and the name
    of each column."""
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
    return csr_array(matrix), pl.concat(prefix + names for prefix, (_, _, names) in parts.items())
