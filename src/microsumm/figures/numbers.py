"""Counts as people write them: 1,127, 1.127, 10k, 1.2 million, a dozen, twenty-five."""

import re

from microsumm.figures.vocabulary import meanings

_UNITS = {word: int(value) for word, value in meanings("number").items()}
_SCALES = {word: int(value) for word, value in meanings("scale").items()}
_LARGEST = 500_000_000

_UNIT = "|".join(_UNITS)
_SCALE = "|".join(_SCALES)
_WORD_SCALE = "|".join(word for word in _SCALES if len(word) > 2)
_DIGITS = r"[0-9]{1,3}(?: [0-9]{3})+\b|[0-9]+(?:[.,'][0-9]+)*"
_TENS = "|".join(word for word, value in _UNITS.items() if value >= 20)
# "and" joins "two hundred and five" and "treinta y cinco", but not "five and fifteen".
NUMBER = (
    rf"(?:{_DIGITS})(?: ?(?:{_SCALE})\b)?"
    rf"|(?:half a |half |a |un |um |ein )?"
    rf"(?:(?:(?:hundred|thousand) and|(?:{_TENS}) (?:y|e|et)) (?:{_UNIT})\b[ -]?"
    rf"|(?:{_UNIT}|{_WORD_SCALE})\b[ -]?)+"
)
"""Matches a whole number phrase in lower-case, unaccented text. `\\b` is meant as ASCII."""
NUMERIC = rf"^[0-9][0-9.,' ]*(?:{_SCALE})?$|^(?:{_UNIT}|{_WORD_SCALE})(?:$|[ -])|^[a-z]+ "
"""Matches the tokens that are worth reading as numbers."""

_PARTS = re.compile(r"[0-9](?:[0-9.,' ]*[0-9])?|[a-z]+")
_GROUPED = re.compile(
    r"[1-9][0-9]{0,2}(?:([.,' ])[0-9]{3})(?:\1[0-9]{3})*|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"
)
_DECIMAL = re.compile(r"[0-9]{1,3}[.,][0-9]{1,2}")
# A bare "thousand" is mostly a slip for "thousands".
_STAND_ALONE = {"cien", "cem", "cento", "mil", "mille", "hundert", "tausend"}
_JOINERS = {"a", "un", "um", "ein", "and", "y", "e", "et"}


def _digits(text: str, *, scaled: bool) -> float | None:
    if text.isdigit():
        return None if text.startswith("0") else int(text)
    if _GROUPED.fullmatch(text):
        return int(re.sub(r"\D", "", text))
    return float(text.replace(",", ".")) if scaled and _DECIMAL.fullmatch(text) else None


def read_number(phrase: str) -> int | None:
    """The count that a phrase stands for. Decimals, codes and bare scales have none."""
    if (phrase := phrase.strip(" -")) in _UNITS:
        return _UNITS[phrase]
    if phrase.endswith("..."):
        return None
    parts = _PARTS.findall(phrase)
    if len(phrase) > 80 or (
        len(parts) == 1 and parts[0] in _SCALES and parts[0] not in _STAND_ALONE
    ):
        return None
    total, group = 0.0, 0.0
    for part in parts:
        if part in _SCALES:
            group = (group or 1) * _SCALES[part]
            if _SCALES[part] >= 1000:
                total, group = total + group, 0
        elif part not in _JOINERS:
            value = (
                0.5 if part == "half" else _UNITS.get(part) or _digits(part, scaled=len(parts) > 1)
            )
            # Only "twenty five" and "hundred twelve" add up; "two three" is no number.
            if value is None or group % (10 if value < 10 else 100):
                return None
            group += value
    count = round(total + group)
    return count if 0 < count <= _LARGEST else None
