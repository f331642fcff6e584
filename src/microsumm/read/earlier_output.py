"""Know microsumm's own results, so that one saved beside its input is not read back as posts."""

import re

_SIGNS = (
    r"===? .+ ===?\r?\n",
    r"# .+\n\s*+.*\d posts?\b.*(?: · |, by )",
    r"index[,;]id[,;]text[,;]time[,;]author[,;]url[,;]support\b|.*[,;]report[,;]notices\r?\n",
    r'\{\s*"method": ".+",\s*"figures":|\{(?s:.*?)\n  "input": \{\s*"read": \d+,\s*"used":',
    r'\{"time": "[^"]+", "stored": \d+, "posts":',
    r'\{\s*"title": ".*",\s*"as_of":',
    r"PK\x03\x04(?s:.{0,2000}?)<dc:creator>microsumm<",
    r'<!doctype html>(?s:.*?)<body class="microsumm',
    r"# Themes\s+\d+ themes? in |index,id,text,.*,theme,theme_number\r?\n",
    # Release 0.1 could begin text with a post, and Markdown with the count.
    r".+\n {4}(?:[\d-]{10} \d\d:\d\d UTC|.*\d copies\b)|# [\d,]+ of [\d,]+ posts?, by ",
)
_HEAD = re.compile("\ufeff?(?:" + "|".join(_SIGNS) + ")")


def is_earlier_output(head: str) -> bool:
    return bool(_HEAD.match(head))
