"""Times the two ways for a script to hand clocksolve many small questions, and prints a table.

`batch --puzzles` runs beside HiGHS's solves alone, and `check --levels` beside the same cases in TOML.
HiGHS comes from `pip install highspy`.
"""

import argparse
import json
import resource
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from random import Random

from everyday_kinds import counter_machine
from everyday_puzzle import highs

MACHINES = 200
LEVELS = 10_000
RUNS = 7
HIGHS_LIMIT = 10.0
BOARD = "modulus = 2\n[grid]\nrows = 5\ncolumns = 5\n"

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("binary")
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--cpu", action="store_true", help="time clocksolve's one thread by CPU, for a busy machine")
options = parser.parse_args()


def now() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return children.ru_utime + children.ru_stime if options.cpu else time.perf_counter()


def run(arguments: list[str], given: str = "") -> tuple[float, str]:
    """The time of the whole process, which must succeed, and its output."""
    command = [options.binary, *arguments, *(["--threads", "1"] if options.cpu else [])]
    began = now()
    ended = subprocess.run(command, input=given, capture_output=True, text=True, check=True)
    return now() - began, ended.stdout


def print_row(job: str, ours: float, peer: str, theirs: float) -> None:
    print(f"| {job} | {1000 * ours:.0f} ms | {peer} | {1000 * theirs:.0f} ms | {theirs / ours:.3g}× |", flush=True)


def compare_machines() -> None:
    random = Random(options.seed)
    machines = [counter_machine(random) for _ in range(MACHINES)]
    lines = "".join(json.dumps(machine.keys()) + "\n" for machine in machines)
    results = [highs(machine, HIGHS_LIMIT) for machine in machines]
    runs = [run(["batch", "--puzzles"], lines) for _ in range(RUNS)]
    assert [int(cost) for cost in runs[0][1].split()] == [result.cost for result in results], "the costs differ"
    ours = statistics.median(seconds for seconds, _ in runs)
    print_row(f"`batch --puzzles`, {MACHINES} counter machines", ours, "HiGHS", sum(one.seconds for one in results))


def compare_levels(folder: Path) -> None:
    board = folder / "board.toml"
    board.write_text(BOARD)
    _, made = run(["generate", str(board), "--cost", "1..", "--count", str(LEVELS), "--format", "json"])
    levels = [
        {"name": f"level {number}", "start": level["start"], "expect": level["cost"]}
        for number, level in enumerate(map(json.loads, made.splitlines()))
    ]
    tables = ("[[case]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in one.items()) for one in levels)
    cases = folder / "cases.toml"
    cases.write_text(BOARD + "".join(tables))
    rows = (",".join(map(str, level.values())) + "\n" for level in levels)
    for kind, text in [("csv", "name,start,expect\n" + "".join(rows)), ("json", json.dumps(levels, indent=1))]:
        data = folder / f"levels.{kind}"
        data.write_text(text)
        commands = [["check", str(board), "--levels", str(data)], ["check", str(cases)]]
        times = [[run(command)[0] for command in commands] for _ in range(RUNS)]
        ours, theirs = (statistics.median(column) for column in zip(*times, strict=True))
        print_row(f"`check --levels`, {LEVELS:,} levels in {kind.upper()}", ours, "the same cases in TOML", theirs)


def main() -> None:
    print("| Job | Time | Beside | Its time | Ratio |\n|---|--:|---|--:|--:|")
    compare_machines()
    with tempfile.TemporaryDirectory() as folder:
        compare_levels(Path(folder))


main()
