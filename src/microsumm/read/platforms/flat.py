"""What the platforms' own columns mean in a flat table, such as twarc-csv's or twitwi's."""

import polars as pl

from microsumm.read.columns import plain
from microsumm.read.platforms import mastodon, reddit, x
from microsumm.read.records import Records, Skip


def adjust(names: list[str], fields: dict[str, pl.Expr], records: Records) -> dict[str, pl.Expr]:
    """Fields to add to those that were found by name, or to put in their place."""
    have = {plain(name): pl.col(name).cast(pl.String) for name in names}
    text, changed = fields["text"], {}
    if "twarcversion" in have or {"conversationid", "authorusername"} <= have.keys():
        records.formats["twarc-csv"], records.from_x = None, True
        text = text.str.replace_many({r"\n": "\n", **x.ENTITIES})
        if "edithistorytweetids" in have and "id" in fields:
            changed["replaces"] = have["edithistorytweetids"].str.extract_all(r"\d+")
    elif {"matchquery", "timestamputc"} <= have.keys():
        records.formats["twitwi"] = None
    elif "subreddit" in have and not records.options.text_column:
        records.formats[reddit.NAME] = None
        changed["skip"] = pl.when(text.is_in(reddit.GONE)).then(pl.lit(Skip.DELETED.value))
        if "title" in have and plain(records.columns["text"]) != "title":
            text = pl.concat_str(have["title"], text, separator="\n\n", ignore_nulls=True)
        if "url" in fields:
            changed["url"] = fields["url"].str.replace("^/", f"{reddit.SITE}/")
    elif {"visibility", "content", "uri"} <= have.keys():
        records.formats[mastodon.NAME] = None
        text = text.map_elements(mastodon.shown_text, pl.String)
    elif any(plain(name).startswith("tweet") for name in records.columns.values()):
        text = text.str.replace_many(x.ENTITIES)
    return changed | {"text": text}
