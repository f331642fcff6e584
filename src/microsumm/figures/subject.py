"""Set aside claims about other events than the one that most claims are about."""

import polars as pl

from microsumm.figures.vocabulary import ENTRIES

# A name or a kind of hazard is the event's own if this share of the claiming posts has it.
_OWN_SHARE = 0.25
# Names are compared by their first letters: Italy, Italia and #ItalyQuake are one.
_STEM = 4
_NAME = "(?:[A-Z]|#[A-Za-z])[A-Za-zÀ-ÿ]{2,}"
_PLACE = "(?:^| )(?:[Ii]n|en|em|near|[Hh]urricane|[Tt]yphoon|[Cc]yclone) #?([A-Z][A-Za-zÀ-ÿ]{2,})"
_COMMON = ENTRIES["word"]


def about_the_event(claims: pl.DataFrame) -> pl.DataFrame:
    """Drop the claims that name another kind of hazard, or only a place foreign to the rest."""
    posts = claims.unique("wording", keep="first", maintain_order=True).select(
        "wording", "text", "hazard"
    )
    hazard = pl.col("hazard")
    hazards = posts.drop_nulls("hazard").filter(pl.len().over("hazard") >= _OWN_SHARE * pl.len())
    own_hazard = hazard.is_null() | hazard.is_in(hazards["hazard"].unique().to_list())
    return claims.filter(own_hazard).join(
        _elsewhere(posts), on="wording", how="anti", maintain_order="left"
    )


def _elsewhere(posts: pl.DataFrame) -> pl.DataFrame:
    def stems(found: pl.Expr) -> pl.DataFrame:
        name = pl.col("name")
        return (
            posts.select("wording", name=found)
            .explode("name")
            .with_columns(name.str.strip_prefix("#").str.to_lowercase())
            .filter(~name.is_in(_COMMON.implode()))
            .with_columns(name.str.head(_STEM))
            .unique()
        )

    names = stems(pl.col("text").str.extract_all(_NAME))
    own = names.filter(pl.len().over("name") >= max(_OWN_SHARE * len(posts), 3))
    if own.is_empty():
        return own
    # A village is part of the event if any claim names it together with the event.
    related = names.join(own, on="wording", how="semi")
    places = stems(pl.concat_list(pl.col("text").str.extract(_PLACE)))
    return places.join(own, on="wording", how="anti").join(related, on="name", how="anti")
