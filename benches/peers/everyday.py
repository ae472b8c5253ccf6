"""Times clocksolve's whole process beside HiGHS's solve alone, on wirings of the kinds that people make.

It checks that they agree, and prints a table. HiGHS comes from `pip install highspy`.
"""

import argparse
import json
import resource
import statistics
import subprocess
import time
from pathlib import Path
from random import Random

from everyday_kinds import KINDS, counter_machine
from everyday_puzzle import Puzzle, Result, highs, read

# Starting a process takes a good part of this, so anything quicker counts as no loss.
NEGLIGIBLE = 0.015
MACHINES = "counter-machines"

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("binary")
parser.add_argument("--only", nargs="+", choices=[*KINDS, MACHINES], metavar="KIND", help="these kinds alone")
parser.add_argument("--files", type=Path, nargs="+", default=[], help="these files' first cases instead")
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--limit", type=float, default=27, help="seconds for each solver")
parser.add_argument("--cpu", action="store_true", help="time clocksolve's one thread by CPU, for a busy machine")
parser.add_argument("--save", type=Path, help="a folder to write the drawn puzzles to")
options = parser.parse_args()


def now() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return children.ru_utime + children.ru_stime if options.cpu else time.perf_counter()


def run(arguments: list[str], given: str) -> tuple[float, str]:
    """The median time of up to five runs within about a second, and the output."""
    command = [options.binary, *arguments, "--engine", "linear", "--time-limit", f"{round(1000 * options.limit)}ms"]
    command += ["--threads", "1"] if options.cpu else []
    times: list[float] = []
    while len(times) < 5 and sum(times) < 1:
        began = now()
        ended = subprocess.run(command, input=given, capture_output=True, text=True, check=False)
        times.append(now() - began)
        assert ended.returncode in (0, 1, 3), ended.stderr
    return statistics.median(times), ended.stdout


def solve(toml: str) -> Result:
    seconds, output = run(["solve", "-", "--format", "json"], toml)
    answer = json.loads(output)
    return Result(seconds, answer["status"] != "stopped", answer["cost"])


def duration(result: Result) -> str:
    shown = f"{result.seconds:.3g} s" if result.seconds >= 0.9995 else f"{1000 * result.seconds:.3g} ms"
    return shown if result.is_proved else f"over {shown}"


def print_row(name: str, ours: Result, theirs: Result, note: str = "") -> float:
    ratio = theirs.seconds / ours.seconds
    if theirs.is_proved and (not ours.is_proved or ours.seconds > max(theirs.seconds, NEGLIGIBLE)):
        note += " lost"
    shown = f"{ratio:,.0f}" if ratio >= 10 else f"{ratio:.2g}"
    print(f"| {name} | {ours.cost} | {duration(ours)} | {duration(theirs)} | {shown}×{note} |", flush=True)
    return ratio


def compare(name: str, puzzle: Puzzle, toml: str) -> float:
    ours, theirs = solve(toml), highs(puzzle, options.limit)
    # HiGHS's tolerances give out at large moduli, and its net counts may have no legal order.
    differs = ours.is_proved and theirs.is_proved and ours.cost != theirs.cost
    return print_row(name, ours, theirs, f" (HiGHS says {theirs.cost})" if differs else "")


def compare_machines() -> None:
    random = Random(options.seed)
    machines = [counter_machine(random) for _ in range(200)]
    seconds, output = run(["batch", "--puzzles"], "".join(json.dumps(machine.keys()) + "\n" for machine in machines))
    results = [highs(machine, options.limit) for machine in machines]
    costs = [int(line) for line in output.split()]
    assert costs == [result.cost for result in results], "the costs differ"
    theirs = Result(sum(result.seconds for result in results), True, None)
    print_row("200 counter machines", Result(seconds, True, sum(costs)), theirs)


def main() -> None:
    print("| Wiring | Least cost | clocksolve | HiGHS | Ratio |\n|---|--:|--:|--:|--:|")
    ratios = [compare(path.stem, read(path), path.read_text()) for path in options.files]
    for name in options.only or ([] if options.files else [*KINDS, MACHINES]):
        if name == MACHINES:
            compare_machines()
            continue
        puzzle = KINDS[name](Random(f"{name} {options.seed}"))
        if options.save:
            options.save.mkdir(parents=True, exist_ok=True)
            (options.save / f"{name}.toml").write_text(puzzle.toml())
        ratios.append(compare(name, puzzle, puzzle.toml()))
    if ratios:
        print(f"\nGeometric mean of the ratios: {statistics.geometric_mean(ratios):.1f}")


main()
