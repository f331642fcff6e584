"""The base algorithms, one to a file, and what a method of your own builds on."""

from microsumm.methods.base import Method, Ranker, option
from microsumm.methods.budget import Budget, Picks
from microsumm.methods.run import run
from microsumm.types import Selection

__all__ = ["Budget", "Method", "Picks", "Ranker", "Selection", "option", "run"]
