"""WhatsApp's "Export chat", from Android or iOS. Its times are the phone's, in its locale."""

import re

import polars as pl

from microsumm.read.platforms.markup import from_chat
from microsumm.read.records import Records, Skip

_TIME = (
    r"\d{1,4}[-/.] ?\d\d?[-/.] ?\d{1,4}\.?,? [^\d\n]{0,6}\d\d?[:.]\d\d(?:[:.]\d\d)?[^\d\n\]-]{0,8}"
)
_START = re.compile(rf"^[\u200e\u200f]?(?:\[({_TIME})\]|({_TIME}) [-–]) ", re.MULTILINE)
_SENT = re.compile(r"([^:\n\"“]{1,80}):(?: |$)(.*)", re.DOTALL)
# iOS puts a direction mark before its own words; Android puts brackets around most of its own.
_NOT_TYPED = re.compile(
    r"^\u200e.*|\u200e\w+ omitted$|\u200e?<[^<>\n]+>$|^\S+\.\w{3,4} \([^()\n]+\)$|^null$",
    re.MULTILINE,
)
_DELETED = re.compile(
    r"(?i)\u200e?(?:this message was deleted|you deleted this message|se eliminó este mensaje"
    r"|eliminaste este mensaje|mensagem apagada|ce message a été supprimé"
    r"|diese nachricht wurde gelöscht|questo messaggio è stato eliminato|pesan ini dihapus)\.?"
)
_LINES_SAMPLED = 3


def is_chat(head: str) -> bool:
    """It may have lost its first lines, but its messages have senders."""
    head = head.replace("\xa0", " ")
    start = _START.search("\n".join(head.strip().split("\n", _LINES_SAMPLED)[:_LINES_SAMPLED]))
    messages = _START.split(head)[3::3]
    return bool(start) and sum(bool(_SENT.match(text)) for text in messages) * 3 >= len(messages)


class Chat:
    def __init__(self, records: Records) -> None:
        self._records = records
        records.formats["WhatsApp"] = None

    def parse(self, data: bytes, first_line: int, *, final: bool) -> int:
        """Returns the lines of the last message, which may go on."""
        before, *parts = _START.split(data.decode(errors="replace").replace("\xa0", " "))
        if before.strip():
            self._records.add_broken(first_line)
        messages = list(zip(parts[::3], parts[1::3], parts[2::3], strict=True))
        left = "" if final or not messages else messages.pop()[2]
        rows = [
            _row(on_ios or on_android, text.strip("\n")) for on_ios, on_android, text in messages
        ]
        schema = {"written": str, "author": str, "text": str, "skip": str, "deleted": bool}
        frame = pl.DataFrame(rows, schema, orient="row")
        self._records.add(frame.with_columns(private=pl.col("skip").is_null()))
        if self._records.options.include_private and not self._records.options.input_timezone:
            self._records.say("took its times as UTC; --input-timezone names that of the phone.")
        return left.count("\n")


def _row(time: str, message: str) -> tuple[str, str | None, str | None, str | None, bool]:
    if not (sent := _SENT.match(message)):
        return time, None, None, Skip.NOT_A_POST.value, False
    author = sent[1].strip("~\u200e\u202a\u202c\u202f ")
    return (
        time,
        author,
        from_chat(_NOT_TYPED.sub("", sent[2])),
        None,
        bool(_DELETED.fullmatch(sent[2])),
    )
