"""Number words against an independent reference: Unicode CLDR's rules for spelling numbers."""

import random

import pytest
from unicode_rbnf import RbnfEngine

from microsumm.figures import find_claims
from microsumm.figures.vocabulary import LANGUAGES

SENTENCES = {
    "en": "{} people were killed",
    "es": "{} personas murieron",
    "pt": "{} pessoas morreram",
    "it": "{} persone sono morte",
    "fr": "{} personnes sont mortes",
    "de": "{} Menschen starben",
    "ar": "مقتل {} شخصا",
    "tr": "{} kişi hayatını kaybetti",
    "id": "{} orang tewas",
    "ru": "погибли {} человек",
    "hi": "{} लोगों की मौत",
    "zh": "{}人遇难",
    "ja": "{}人が死亡",
}
# These write most numbers as one long word, which is not read.
ONE_WORD = {"de", "it"}
IN_DIGITS = {"tl"}


@pytest.mark.parametrize("language", sorted(LANGUAGES.keys() - IN_DIGITS))
def test_a_spelled_number_is_read_whole_or_not_at_all(table, language):
    rng, engine = random.Random(0), RbnfEngine.for_language(language)
    numbers = [*range(2, 130), *(int(10 ** rng.uniform(2, 7)) for _ in range(300))]
    texts = [SENTENCES[language].format(engine.format_number(n).text) for n in numbers]
    read = dict(find_claims(table(texts)).select("index", "value").iter_rows())
    assert [(texts[row], value) for row, value in read.items() if value != numbers[row]] == []
    assert len(read) >= (20 if language in ONE_WORD else 0.8 * len(numbers))
