"""Keep other people's text from acting on a terminal, a spreadsheet or a page."""

import re

# Control characters, and the overrides that would turn the rest of a line around.
CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# Tried only where a run of spaces starts, or a long run would take quadratic time.
_BREAKS = re.compile(r"(?<!\s)\s*[\n\r\x85\u2028\u2029]\s*")
_WEB_LINK = re.compile(r"https?://[^\s<>\"`\x00-\x1f\x7f-\x9f]+", re.IGNORECASE)
FORMULA_STARTS = ("=", "+", "-", "@")


def visible(text: str) -> str:
    """Control characters spelled out, as in `\\x1b`."""
    plain_breaks = text.replace("\r\n", "\n")
    return CONTROLS.sub(lambda found: ascii(found[0])[1:-1], plain_breaks)


def one_line(text: str) -> str:
    return visible(_BREAKS.sub(" ", text))


def cell(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from running the text as a formula."""
    text = visible(text)
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) else text


def web_link(url: str | None) -> str | None:
    return url if url and _WEB_LINK.fullmatch(url) else None
