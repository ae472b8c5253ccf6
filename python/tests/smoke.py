"""Solves CLOCKSYNC through the installed module and the installed command. It needs nothing but the wheel."""

import subprocess

import clocksolve

# The samples of Algospot's CLOCKSYNC.
STARTS = ["12 6 6 6 6 6 12 12 12 12 12 12 12 12 12 12", "12 9 3 12 6 6 9 3 12 9 12 9 12 12 6 6"]

assert [answer.cost for answer in clocksolve.load("clocksync").solve_many(STARTS)] == [2, 9]
assert subprocess.check_output(["clocksolve", "batch"], input="\n".join(["2", *STARTS]), text=True) == "2\n9\n"
print(f"clocksolve {clocksolve.__version__} solves CLOCKSYNC as a module and as a command")
