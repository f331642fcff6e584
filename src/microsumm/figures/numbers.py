"""Numbers as people write them: 1,127, 1.127, 10k, 2 lakh 30 thousand, one and a half million.

A number is read whole or not at all.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from math import floor, log10

LARGEST = 500_000_000
"""No disaster has touched more people."""
_GROUPED = re.compile(
    r"[1-9][0-9]{0,2}(?:([.,' ])[0-9]{3})(?:\1[0-9]{3})*|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"
)
_PLAIN = re.compile(r"(?:0|[1-9][0-9]{0,8})(?:[.,][0-9]{1,2})?")


def read_digits(text: str) -> float | None:
    """Three digits after a mark are thousands, fewer are decimals. Codes have no value."""
    if _PLAIN.fullmatch(text):
        return float(text.replace(",", "."))
    return float(re.sub(r"\D", "", text)) if _GROUPED.fullmatch(text) else None


def compose(parts: Sequence[tuple[str, float | None]]) -> float | None:
    """The value of a run of tokens, each given by its role and its value, if any."""
    terms: list[float] = []
    previous, scale = "", 1.0
    for (role, value), (following, _) in pairwise([*parts, ("", None)]):
        if role == "a" and terms and "fraction" not in (following, parts[0][0], parts[1][0]):
            role, value = "numeral", 1  # "Cent un".
        if value is None:
            if role == "number":
                return None
        elif role in ("scale", "multiplier"):
            counted = terms or previous == "a" or parts[-1][0] == "fraction"
            if role == "multiplier" and not counted:
                return None  # "Several thousand", unlike "millón y medio".
            # A scale multiplies the number before it, and all smaller terms before that.
            factor = terms.pop() if terms and previous not in ("scale", "multiplier") else 0
            while terms and terms[-1] < value:
                factor += terms.pop()
            scale = value
            if not _append(terms, (factor or 1) * value):
                return None
        elif role == "fraction":
            # "One and a half", "a million and a half".
            terms.append((terms.pop() if terms else 0) + value * scale)
        elif previous == "fraction":
            terms[-1] += value  # Hindi puts the half first.
        elif previous == "numeral" and terms and terms[-1] < 10 and value in range(20, 100, 10):
            terms[-1] += value  # Arabic puts units before tens.
        elif value and not _append(terms, value):
            return None
        previous = role
    total = round(sum(terms), 2)
    return total if 0 < total <= LARGEST else None


def _append(terms: list[float], term: float) -> bool:
    """Only "twenty five" and "hundred twelve" add up; "two three" is no number."""
    if term <= 0 or (terms and terms[-1] % 10 ** (floor(log10(term)) + 1)):
        return False
    terms.append(term)
    return True
