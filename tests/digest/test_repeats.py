"""The one definition of a repeat."""

from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

import microsumm
from microsumm.corpus import Corpus
from microsumm.corpus.repeats import repeats, repeats_within
from microsumm.read.options import ReadOptions
from microsumm.read.sources import read_posts

SAID = "Officials say 14 homes flooded along the northern quay wall in Eastfield tonight"
FILLER = [f"unrelated chatter {word}" for word in "abcdefgh"]
REVERSALS = [
    ("Tap water in the Eastfield district of Harbury is {} to drink", "safe", "unsafe"),
    ("Power in the Eastfield district of Harbury is {}, says the grid", "on", "off"),
    ("The old levee in the Eastfield district of Harbury is {}", "holding", "crumbling"),
    ("El agua del grifo en el barrio norte de Valdemora {} potable", "es", "no es"),
    ("Kırdalı ilçesinde musluk suyu içmek için {}", "güvenli", "güvenli değil"),
    ("Kırdalı ilçesinde bugün musluk suyu kaynatılmadan {}", "içilebilir", "içilemez"),
    ("Maji ya bomba katika mtaa wa Kilima {} salama kwa kunywa", "ni", "si"),
    ("Itäkylän vanha silta on nyt {} kaikelta liikenteeltä", "suljettu", "avattu"),
    ("مياه الشرب في الحي الشرقي من المدينة {} للاستخدام", "صالحة", "غير صالحة"),
    ("東区の水道水は市役所によると安全{}", "です", "ではありません"),
    ("市政府表示东区的自来水{}直接饮用", "可以", "不可以"),
]


def timed(texts):
    start = datetime(2026, 3, 10, tzinfo=UTC)
    return [{"text": text, "time": start + timedelta(hours=7 * n)} for n, text in enumerate(texts)]


def corpus_of(posts):
    return Corpus.from_posts(read_posts(posts, ReadOptions()).frame)


@pytest.mark.parametrize(
    ("text", "repeated"),
    [
        (f"Wow, {SAID}", True),
        (f"{SAID} #flood #news", True),
        ("Along the northern quay wall in Eastfield, 14 homes flooded, officials report", True),
        (SAID.replace("14", "40"), False),
        (SAID.replace("flooded", "not flooded"), False),
        ("Homes along the northern quay wall have flooded in Westfield, sadly, as well", False),
    ],
)
def test_a_new_number_name_or_negation_is_no_repeat(text, repeated):
    corpus = Corpus.from_texts([SAID, text, *FILLER])
    assert repeats(corpus, [0]).tolist() == [True, repeated] + [False] * len(FILLER)
    assert repeats_within(corpus, np.arange(3)).tolist() == [False, repeated, False]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("case", REVERSALS)
def test_a_reversal_is_no_repeat_and_nor_is_the_way_back(case, order):
    template, *states = case
    first, second = map(template.format, states[::order])
    corpus = corpus_of(timed([first, second, f"Update: {first}", *FILLER]))
    assert repeats(corpus, [0])[:3].tolist() == [True, False, True]
    assert not repeats(corpus, [0, 1])[2]
    assert repeats(corpus, [0, 1, 2])[2]


def test_a_later_post_with_words_that_are_new_to_the_event_is_kept():
    holds = "Engineers inspect the old Eastfield levee by the canal, which is holding"
    fails = "Bad luck: old Eastfield levee by the canal gave way, engineers admit"
    assert not repeats(corpus_of(timed([holds, fails, *FILLER])), [0])[1]


def test_a_timeline_tells_of_a_reversal():
    template, *states = REVERSALS[0]
    texts = [*map(template.format, states)]
    assert microsumm.summarize(timed(texts), every="6h").texts == texts
