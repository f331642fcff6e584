"""Porter's stemmer as ROUGE-1.5.5 has it, which no stemming library matches.

It takes "bli" and "logi" from Porter's later revisions, and tries three sets of endings in turn
in step 4, where the published algorithm removes one ending at most.
"""

import re

_DOUBLE_SUFFIXES = {
    "ational": "ate", "tional": "tion", "enci": "ence", "anci": "ance", "izer": "ize",
    "bli": "ble", "alli": "al", "entli": "ent", "eli": "e", "ousli": "ous", "ization": "ize",
    "ation": "ate", "ator": "ate", "alism": "al", "iveness": "ive", "fulness": "ful",
    "ousness": "ous", "aliti": "al", "iviti": "ive", "biliti": "ble", "logi": "log",
}  # fmt: skip
_ADJECTIVE_SUFFIXES = {
    "icate": "ic", "ative": "", "alize": "al", "iciti": "ic", "ical": "ic", "ful": "", "ness": "",
}  # fmt: skip
_LAST_SUFFIXES = (
    "al", "ance", "ence", "er", "ic", "able", "ible", "ant", "ement", "ou", "ism", "ate", "iti",
    "ous", "ive", "ize",
)  # fmt: skip
_SHORT_SYLLABLE = re.compile(r"[^aeiou][^aeiouy]*[aeiouy][^aeiouwxy]")


def _by_last_letters(changes: dict[str, str]) -> dict[str, list[tuple[str, str]]]:
    """Longest first, under their last two letters: most words then have nothing to try."""
    index: dict[str, list[tuple[str, str]]] = {}
    for ending in sorted(changes, key=len, reverse=True):
        index.setdefault(ending[-2:], []).append((ending, changes[ending]))
    return index


_STEPS = [
    (_by_last_letters(_DOUBLE_SUFFIXES), 1),
    (_by_last_letters(_ADJECTIVE_SUFFIXES), 1),
    (_by_last_letters(dict.fromkeys(_LAST_SUFFIXES, "")), 2),
    (_by_last_letters({"ment": ""}), 2),
]


def _shape(stem: str) -> str:
    """A "v" for each vowel and a "c" for each consonant; y is a vowel after a consonant."""
    shape = ""
    for letter in stem:
        shape += "v" if letter in "aeiou" or (letter == "y" and shape[-1:] == "c") else "c"
    return shape


def _measure(stem: str) -> int:
    return _shape(stem).count("vc")


def _without_inflection(word: str) -> str:
    if word.endswith(("sses", "ies")):
        word = word[:-2]
    elif word.endswith("s") and not word.endswith("ss"):
        word = word[:-1]
    if word.endswith("eed"):
        return word[:-1] if _measure(word[:-3]) else word
    stem = word[:-2] if word.endswith("ed") else word.removesuffix("ing")
    if stem == word or "v" not in _shape(stem):
        return word
    if stem[-2:] == stem[-1] * 2 and stem[-1] not in "aeiouylsz":
        return stem[:-1]
    restores_e = stem.endswith(("at", "bl", "iz")) or _SHORT_SYLLABLE.fullmatch(stem)
    return stem + "e" if restores_e else stem


def stem(word: str) -> str:
    word = _without_inflection(word)
    if word.endswith("y") and "v" in _shape(word[:-1]):
        word = word[:-1] + "i"
    for changes, least_measure in _STEPS:
        for ending, replacement in changes.get(word[-2:], ()):
            if word.endswith(ending):
                if _measure(word[: -len(ending)]) >= least_measure:
                    word = word[: -len(ending)] + replacement
                break
    if word.endswith(("ent", "sion", "tion")) and _measure(word[:-3]) > 1:
        word = word[:-3]
    if word.endswith("e"):
        measure = _measure(word[:-1])
        if measure > 1 or (measure == 1 and not _SHORT_SYLLABLE.fullmatch(word[:-1])):
            word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word) > 1 else word
