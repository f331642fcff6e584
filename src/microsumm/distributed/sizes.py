"""Tell Dask how large our values are. It needs that to place tasks and to spill to disk."""

import polars as pl
from dask.sizeof import sizeof

from microsumm.corpus import Bag, Corpus, Tokens
from microsumm.corpus.tally import Tally
from microsumm.read.records import Part


def register_sizes() -> None:
    sizeof.register((pl.DataFrame, pl.Series), lambda table: int(table.estimated_size()))
    sizeof.register(
        (Part, Corpus, Tokens, Bag, Tally), lambda value: sum(map(sizeof, vars(value).values()))
    )
