"""What bad input raises, and what doubtful input warns of."""

import json
from typing import Any


class PuzzleError(ValueError):
    """Bad input. Its text is the command's, and `diagnostics` are as in the JSON of `check`."""

    def __init__(self, message: str, diagnostics_json: str = "[]") -> None:
        super().__init__(message)
        self.diagnostics: list[dict[str, Any]] = json.loads(diagnostics_json)


class PuzzleWarning(UserWarning):
    """A likely slip in a wiring, or fewer levels than were asked for."""


def bad_input(message: str, code: str = "usage") -> PuzzleError:
    """For what the library never saw."""
    diagnostic = {"severity": "error", "code": code, "message": message, "line": None, "column": None, "help": None}
    return PuzzleError(f"error[{code}]: {message}", json.dumps([diagnostic]))
