"""Runs the `clocksolve` that is on the PATH."""

import json
import subprocess
import tomllib
from pathlib import Path

AWKWARD = (Path(__file__).parents[1] / "cli" / "awkward-names.toml").read_text()
AWKWARD_FILE = tomllib.loads(AWKWARD)


def clocksolve(command: str, puzzle: str, *options: str) -> str:
    """`puzzle` is a bundled name, or the text of a file."""
    arguments = ["clocksolve", command, "-" if "=" in puzzle else puzzle, *options]
    run = subprocess.run(arguments, input=puzzle, capture_output=True, encoding="utf-8")
    assert run.returncode in (0, 1), run.stderr
    return run.stdout


def export(puzzle: str, kind: str, *options: str) -> str:
    return clocksolve("export", puzzle, "--to", kind, *options)


def solve(puzzle: str) -> dict:
    return json.loads(clocksolve("solve", puzzle, "--format", "json"))
