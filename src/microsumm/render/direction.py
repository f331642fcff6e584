"""Which way a post runs, and which of its pieces run left to right all the same."""

import re
import unicodedata
from collections import Counter

from microsumm.text.clean import LINK, MENTION

_ADDRESS = re.compile(f"{LINK}|{MENTION}")
# Among Arabic letters, a browser shows groups of digits from the right: 9200 12345 as 12345 9200.
_GAP = "[- \u00a0\u202f\u2010-\u2013]"
_GROUP = r"(?:\(\+?\d{1,4}\)|\d{1,15}(?![\d%]|[:/,]\d))"
_GROUPS = rf"(?<!\d)(?<!\d[.,:/])(?:\+ ?)?{_GROUP}(?:(?:{_GAP}|\.|(?<=\))|(?=\()){_GROUP}){{0,8}}"
_PIECE = re.compile(f"{_ADDRESS.pattern}|(?P<digits>{_GROUPS})")
# Fewer digits with spaces between them are more likely numbers that happen to stand side by side.
_SHORTEST_PHONE_NUMBER = 7


def direction(text: str) -> str:
    """That of most letters. Browsers go by the first, which is wrong after "RT @name:"."""
    kinds = Counter(map(unicodedata.bidirectional, _ADDRESS.sub("", text)))
    return "rtl" if kinds["R"] + kinds["AL"] > kinds["L"] else "ltr"


def left_to_right_pieces(text: str) -> list[str]:
    """As from `re.split`: every second piece is a link, a handle or a number written in groups."""
    pieces, end = [], 0
    for found in _PIECE.finditer(text):
        if not found["digits"] or _is_one_number(found[0]):
            pieces += [text[end : found.start()], found[0]]
            end = found.end()
    return [*pieces, text[end:]]


def is_address(piece: str) -> bool:
    return bool(_ADDRESS.match(piece))


def _is_one_number(written: str) -> bool:
    first, *others = re.findall(r"\d+", written)
    if "+" in written or not others:
        return "+" in written
    in_thousands = len(first) <= 3 and all(len(group) == 3 for group in others)
    if in_thousands or int(first[0]) == 0 or "-" in written:
        return True
    after_year = len(others) == 1 and len(others[0]) < 4 and 1900 <= int(first) < 2100
    return len(first) + sum(map(len, others)) >= _SHORTEST_PHONE_NUMBER and not after_year
