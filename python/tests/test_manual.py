"""Runs the Python of the manual and of the docstrings."""

import doctest
import re
import subprocess
import sys
from pathlib import Path

import clocksolve

MANUAL = (Path(__file__).parents[2] / "docs/python.md").read_text("utf-8")


def blocks(language):
    return re.findall(f"```{language}\n(.*?)```", MANUAL, re.DOTALL)


def test_every_session_prints_what_it_shows():
    for text in "\n".join(blocks("pycon")), clocksolve.__doc__, clocksolve.Puzzle.__doc__:
        session = doctest.DocTestParser().get_doctest(text, {"Puzzle": clocksolve.Puzzle}, "manual", None, 0)
        failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session)
        assert attempted and not failed


def test_the_sweep_runs_on_a_local_cluster():
    (script,) = blocks("python")
    Path("sweep.py").write_text(script)
    lines = subprocess.check_output([sys.executable, "sweep.py"], text=True, timeout=180).splitlines()
    # No such wiring of three dials in five has a quiet pattern, so the hardest start takes each switch three times.
    assert [line.split()[-1] for line in lines] == ["15"] * 6
