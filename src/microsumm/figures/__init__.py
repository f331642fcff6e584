"""Key figures: the counts of dead, injured and the like that posts report."""

from microsumm.figures.claims import condense, find_claims
from microsumm.figures.settle import key_figures

__all__ = ["condense", "find_claims", "key_figures"]
