"""Key figures: the counts of dead, injured and the like that posts report."""

from microsumm.figures.claims import find_claims
from microsumm.figures.settle import key_figures

__all__ = ["find_claims", "key_figures"]
