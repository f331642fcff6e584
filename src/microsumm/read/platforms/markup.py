"""From what a platform stores to what a reader of the post sees. Struck-out text is withdrawn."""

import html
import re

ENTITIES = {"&lt;": "<", "&gt;": ">", "&amp;": "&"}

# Servers sanitize HTML down to a few tags, and escape every other angle bracket.
_NOT_SHOWN = re.compile(
    r'<(del|s|strike)>.{0,5000}?</\1> ?|<(p|span) class="quote-inline">.{0,2000}?</a></\2>',
    re.IGNORECASE | re.DOTALL,
)
_BLOCK_END = re.compile(r"</(?:p|blockquote|pre|h\d|ul|ol)>\s*", re.IGNORECASE)
_LINE_END = re.compile(r"(?:<br\b[^<>]*>|</li>)\n?", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
HIDDEN_ON_REDDIT = re.compile(r"~~[^~\s][^~\n]*~~ ?|&#x200B;")
# "~200 or ~300" strikes nothing out.
_STRUCK_IN_CHAT = re.compile(r"(?<![\w~/])~[^~\s][^~\n]*(?<!\s)~(?![\w~]) ?")


def unescape(text: str) -> str:
    """Only these are escaped; any other entity is what the author typed."""
    for entity, character in ENTITIES.items() if "&" in text else ():
        text = text.replace(entity, character)
    return text


def from_html(content: str) -> str:
    lines = _LINE_END.sub("\n", _BLOCK_END.sub("\n\n", _NOT_SHOWN.sub("", content)))
    return html.unescape(_TAG.sub("", lines)).strip()


def from_reddit(text: str) -> str:
    return HIDDEN_ON_REDDIT.sub("", unescape(text)).strip()


def from_chat(text: str) -> str:
    """Slack's and WhatsApp's."""
    return _STRUCK_IN_CHAT.sub("", text).strip()
