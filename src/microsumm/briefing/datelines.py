"""An agency's dateline, as in "WACO, Texas (AP) -", opens its story or parts it from a headline."""

import re

from microsumm.briefing.labels import listed
from microsumm.briefing.usage import Usage

_PLACE = r"[A-Z]{3}[A-Z .-]{0,25}(?:, [\w. ]+)?"
_IN_CAPITALS = re.compile(
    rf"(?::|(?<=[a-z0-9])) {_PLACE}\(\w+\)(?: ?[-–—]+|$)|: {_PLACE}(?:\(\w+\)|--|—)"
)
_WITH_AGENCY = re.compile(r"(?:^ ?|: )(?:[A-Z][\w.]*,? ){0,4}\((\w+)\) *(?:[-–—_:]+|(?=[A-Z]))")
# A label at the start is no headline.
_BARE = re.compile(r"(?<=.{25}): ([A-Z]{4,})(?: [A-Z]+)?(?:, [A-Z][\w.]+)? [-–] ")


def without_datelines(text: str, usage: Usage) -> str:
    """With a line break for each. A speaker, as in "12 dead: PAGASA - The storm…", stays: it has
    its capitals in all posts."""
    if "(" in text or "--" in text or "—" in text:
        text = _IN_CAPITALS.sub("\n", text)
        text = _WITH_AGENCY.sub(
            lambda at: "\n" if at[1].lower() in listed("outlets") else at[0], text
        )
    if ": " in text:
        text = _BARE.sub(lambda at: "\n" if usage.is_shouted_name(at[1]) else at[0], text)
    return text
