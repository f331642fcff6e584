"""The base algorithms, one to a file, and what a method of your own builds on."""

from microsumm.methods.base import Method, Ranker, option
from microsumm.methods.budget import Budget, Picks
from microsumm.methods.run import run

__all__ = ["Budget", "Method", "Picks", "Ranker", "option", "run"]
