"""Word lists that are kept as data: a table for each kind of word, and in it a line a language."""

import tomllib
from functools import cache
from importlib.resources import files


@cache
def word_patterns(file: str) -> dict[str, str]:
    """For each table of a file in `data`, a pattern that matches any one of its words."""
    tables = tomllib.loads(files("microsumm").joinpath("data", file).read_text("utf-8"))
    return {
        name: "^(?:{})$".format("|".join(" ".join(lists.values()).replace("*", ".*").split()))
        for name, lists in tables.items()
    }
