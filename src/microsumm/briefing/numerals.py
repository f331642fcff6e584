"""The numbers in statements, read as the key figures read them."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from microsumm.corpus import Corpus
from microsumm.figures.tokens import Tokens, normalized, tokenize
from microsumm.types import Mask

# Such as a telephone's or a road's. A time or a date is none.
_CODE = "^[^:/]*[0-9][^:/]*$"


def tokens_of(statements: Corpus) -> Tokens:
    return tokenize(normalized(statements.texts))


def worded_stems(statements: Corpus) -> Mask:
    """Those that have no digit."""
    return ~statements.stems.vocabulary.str.contains(r"\d").to_numpy()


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
