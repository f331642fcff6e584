"""The numbers in statements, read as the key figures read them."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from microsumm.corpus import Corpus
from microsumm.figures.tokens import Tokens, normalized, tokenize
from microsumm.types import Mask

# Such as a telephone's or a road's. A time or a date is none.
_CODE = "^[^:/]*[0-9][^:/]*$"
_SPANS = "years months weeks days hours minutes mins seconds miles meters metres times".split()


def tokens_of(statements: Corpus) -> Tokens:
    return tokenize(normalized(statements.texts))


def worded_stems(statements: Corpus) -> Mask:
    """Those that have no digit."""
    return ~statements.stems.vocabulary.str.contains(r"\d").to_numpy()


def tallies_of(statements: Corpus) -> csr_array:
    """Each statement's highest count of each thing: structures, gallons, aftershocks."""
    tokens = statements.derived(tokens_of)
    counting = tokens.have("number", "unit") & (tokens.values > 1)
    counting &= ~np.roll(tokens.have("label"), 1)
    at, plain = np.flatnonzero(counting), tokens.have("word", "name", "unit", "group", "homes")
    following = [tokens.at(at + n).with_columns(value=tokens.values[at]) for n in (1, 2)]
    found = pl.concat(following).filter(pl.lit(pl.Series(plain)).gather("position"))
    plural = pl.col("word").str.contains("^[a-z]{3,}s$") & ~pl.col("word").is_in(_SPANS)
    counted = found.filter(plural).group_by("row", "word").agg(pl.max("value"))
    cells = counted["row"].to_numpy(), counted["word"].rank("dense").to_numpy()
    return csr_array((counted["value"].to_numpy(), cells), (len(statements), len(counted) + 1))


def numbers_of(statements: Corpus) -> csr_array:
    """A row for each statement and a column for each number. "Eight" is 8, and "82mph" has 82."""
    tokens = statements.derived(tokens_of)
    spellings = tokens.spellings(np.arange(len(tokens.rows)))
    valued = tokens.have("number") & ~np.isnan(tokens.values)
    places = np.flatnonzero(valued | spellings.str.contains(_CODE).to_numpy())
    values = (
        pl.Series(tokens.values[places], nan_to_null=True).cast(pl.String).str.strip_suffix(".0")
    )
    names = values.fill_null(spellings.gather(places).str.replace_all("[^0-9]", ""))
    cells = np.ones(len(places)), (tokens.rows[places], names.rank("dense").to_numpy())
    return csr_array(cells, shape=(len(statements), len(places) + 1)).sign()
