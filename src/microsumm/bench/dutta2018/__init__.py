"""Tables 1 to 4 of Dutta et al. 2018, with the paper's figures beside ours."""

from microsumm.bench.dutta2018.tables import reproduce

__all__ = ["reproduce"]
