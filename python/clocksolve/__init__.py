"""Proved cheapest solutions for puzzles in which switches turn clocks.

>>> import clocksolve
>>> clocksolve.load("lights-out").solve(1).cost
15
"""

from ._errors import PuzzleError, PuzzleWarning
from ._native import VERSION
from ._puzzle import Puzzle, bundled, load, loads
from ._results import Analysis, Answer, Check, Diff, Level, Verification

__version__ = VERSION
__all__ = [
    "Analysis",
    "Answer",
    "Check",
    "Diff",
    "Level",
    "Puzzle",
    "PuzzleError",
    "PuzzleWarning",
    "Verification",
    "bundled",
    "load",
    "loads",
]

# Tracebacks, help and pickles then give the names that users know.
for _name in __all__:
    globals()[_name].__module__ = __name__
