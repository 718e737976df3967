"""Trad and Spiliopoulou's framework: texts as vectors of topics."""

from samehand.scoring.topics.btm import Btm
from samehand.scoring.topics.hdp import Hdp

__all__ = ["Btm", "Hdp"]
