"""Show a post without what is private in it: a pinned plea's details, or a sender's number."""

from dataclasses import replace

import regex

from microsumm.briefing.details import ADDRESS, CONTACT
from microsumm.text.clean import LINK, MENTION
from microsumm.text.tagger import ordinary_words
from microsumm.types import Post

WITHHELD = "[withheld]"
_POSTCODE = r"\b(?:[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d|\d{4,6}(?:-\d{3,4})?)\b"
# A handle on Mastodon has the form of an address, but no mail provider's name.
_SENDER = regex.compile(
    r"(?i)^(?=(?:\D*+\d){7})\P{L}*+$|\+\d{7}|@(?:g|hot|proton)?mail\."
    r"|@(?:yahoo|outlook|icloud|live|aol|gmx|s\.whatsapp)\."
)
_WORD = regex.compile(r"(?<![\w\['’])\p{L}++(?!['’]t)")
_OPENING = regex.compile(r"(?r)(?:^|[.!?] )\W*$")


def quotable_author(author: str | None) -> str | None:
    """An export of messages gives a telephone number or an e-mail address as the author."""
    return None if author is None or _SENDER.search(author) else author


def without_sender(post: Post) -> Post:
    return replace(post, author=quotable_author(post.author))


def masked(text: str) -> str:
    text = ADDRESS.sub(
        WITHHELD, regex.sub(f"{LINK}|{CONTACT}|{MENTION}|{_POSTCODE}", WITHHELD, text)
    )
    words = _WORD.findall(text)
    ordinary = ordinary_words(words)
    english = 2 * sum(word in ordinary for word in words) >= len(words)

    def shown(found: regex.Match[str]) -> str:
        word, opens = found[0], _OPENING.search(text, endpos=found.start())
        # Rose and Hall are ordinary words, and a name can be typed in lower case.
        is_name = word.istitle() and len(word) > 1 and not opens
        is_name |= len(word) > 2 and word not in ordinary and (english or word[0].isupper())
        return WITHHELD if is_name else word

    gap = regex.escape(WITHHELD)
    return regex.sub(
        rf"{gap}(?:[ ,.#]+(?:{gap}|\d[\w/-]*+(?! (?:of|people|adults|kids)\b)))+",
        WITHHELD,
        _WORD.sub(shown, text),
    )
