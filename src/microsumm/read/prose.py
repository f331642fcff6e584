"""Find the paragraphs of plain text, Markdown or HTML, and tell headings from them."""

import re
from itertools import pairwise

_WEB_PAGE = re.compile(r"\s*(?:<!--.*?-->\s*)?<(?:!doctype html|html|\?xml|body|p>)", re.I | re.S)
_NOT_SHOWN = ["head", "script", "style", "noscript", "template", "nav", "footer", "svg"]
_BLOCKS = "p,div,li,dt,dd,td,th,h1,h2,h3,h4,h5,h6,blockquote,pre,figcaption,section,article,br"
_MARKER = re.compile(r"\s*(?:(#{1,6})|([-*+•])|\d{1,2}(?:\.\d{1,2})*[.)])\s+")
# Markdown's front matter and fenced code.
_NOT_PROSE = re.compile(r"\A---\n\w+:.*?\n---$|^```(?:(?!^```).)*^```$", re.M | re.S)
_UNDERLINED = re.compile(r"(?:\A\n|\n\n)(?:[\d.]+ )?(.+)\n(?:===+|---+)$", re.M)
_RULE = re.compile(r"^[-=*_~ ]+$", re.M)
_WRAP_WIDTHS = range(30, 133)
_MOST_HEADING_WORDS = 5
_FEWEST_PROSE_WORDS = 12


def paragraphs(text: str) -> tuple[list[str], int]:
    """Each on one line and without its list marker, and how many headings were left out."""
    blocks = _shown_blocks(text) if _WEB_PAGE.match(text) else _unwrapped(text)
    blocks = [" ".join(block.split()) for block in blocks if any(map(str.isalnum, block))]
    kept = [block for block, after in pairwise([*blocks, ""]) if not _is_heading(block, after)]
    return [_unmarked(block) for block in kept], len(blocks) - len(kept)


def _unmarked(block: str) -> str:
    marker = _MARKER.match(block)
    return block[marker.end() :] if marker else block


def _is_heading(block: str, following: str) -> bool:
    """A mere label over other text. A longer headline, or one with a figure, says something."""
    marker, words = _MARKER.match(block), _unmarked(block).split()
    if not following or len(words) > _MOST_HEADING_WORDS or re.search(r"[\d!]", "".join(words)):
        return False
    if marker and marker.lastindex:
        return bool(marker[1])
    capitals = words[0][0].isupper() and all(word[0].isupper() for word in words if len(word) > 3)
    is_sentence = block.endswith(".") and not marker
    return capitals and not is_sentence and len(following.split()) >= _FEWEST_PROSE_WORDS


def _unwrapped(text: str) -> list[str]:
    text = _NOT_PROSE.sub("\n", "\n".join(line.rstrip() for line in text.splitlines()))
    lines = _RULE.sub("", _UNDERLINED.sub(r"\n\n# \1", "\n" + text)).split("\n")
    lengths = sorted(len(line) for line in lines if line) or [0]
    # Not the longest line, which may be a link or a table's row.
    width = lengths[len(lengths) * 9 // 10]
    ends = (" " if _wraps(line, after, width) else "\n" for line, after in pairwise([*lines, ""]))
    return "".join(line + end for line, end in zip(lines, ends, strict=True)).split("\n")


def _wraps(line: str, following: str, width: int) -> bool:
    """Whether a line ends only because it was full, unlike a heading or the item of a list."""
    if not line or not following or _MARKER.match(following) or re.match(r"#+ ", line):
        return False
    word = following.split(maxsplit=1)[0]
    return word[0].islower() or (width in _WRAP_WIDTHS and len(line) + len(word) >= 0.85 * width)


def _shown_blocks(page: str) -> list[str]:
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(" ".join(page.split()))
    tree.strip_tags(_NOT_SHOWN, recursive=True)
    for block in tree.css(_BLOCKS):
        tag = block.tag or ""
        block.insert_before("\n# " if tag[0] == "h" else "\n- " if tag == "li" else "\n")
        block.insert_after("\n")
    return tree.text().split("\n")
