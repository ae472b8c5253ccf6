"""Times clocksolve's whole process beside HiGHS's solve alone, on wirings of the kinds that people make.

It checks that they agree, and prints a table. HiGHS comes from `pip install highspy`.
"""

import json
import statistics
from pathlib import Path
from random import Random

from everyday_kinds import KINDS
from everyday_puzzle import Puzzle, Result, highs, read
from harness import duration, export, measure, options_parser, print_row, speed_up

# Starting a process takes a good part of this, so anything quicker counts as no loss.
NEGLIGIBLE = 0.015

parser = options_parser(__doc__)
parser.add_argument("--only", nargs="+", choices=KINDS, metavar="KIND", help="these kinds alone")
parser.add_argument("--files", type=Path, nargs="+", default=[], help="these files' first cases instead")
parser.add_argument("--limit", type=float, default=27, help="seconds for each solver")
parser.add_argument("--cpu", action="store_true", help="time clocksolve's one thread by CPU, for a busy machine")
parser.add_argument("--save", type=Path, help="a folder to write the drawn puzzles to")
options = parser.parse_args()


def solve(toml: str) -> Result:
    command = [options.binary, "solve", "-", "--format", "json", "--engine", "linear"]
    command += ["--time-limit", f"{round(1000 * options.limit)}ms", *(["--threads", "1"] if options.cpu else [])]
    seconds, output = measure(command, toml, options.cpu)
    answer = json.loads(output)
    return Result(seconds, answer["status"] != "stopped", answer["cost"])


def compare(name: str, puzzle: Puzzle, toml: str) -> float:
    ours, theirs = solve(toml), highs(puzzle, options.limit)
    ratio = theirs.seconds / ours.seconds
    verdict = speed_up(ratio, theirs.is_proved or not ours.is_proved)
    # HiGHS's tolerances give out at large moduli, and its net counts may have no legal order.
    if ours.is_proved and theirs.is_proved and ours.cost != theirs.cost:
        verdict += f" (HiGHS says {theirs.cost})"
    if theirs.is_proved and (not ours.is_proved or ours.seconds > max(theirs.seconds, NEGLIGIBLE)):
        verdict += " lost"
    print_row(name, ours.cost, *(duration(one.seconds, one.is_proved) for one in (ours, theirs)), verdict)
    return ratio


def main() -> None:
    print("| Wiring | Least cost | clocksolve | HiGHS | Ratio |\n|---|--:|--:|--:|--:|")
    ratios = [compare(path.stem, read(export(options.binary, path)), path.read_text()) for path in options.files]
    for name in options.only or ([] if options.files else KINDS):
        puzzle = KINDS[name](Random(f"{name} {options.seed}"))
        if options.save:
            options.save.mkdir(parents=True, exist_ok=True)
            (options.save / f"{name}.toml").write_text(puzzle.toml())
        ratios.append(compare(name, puzzle, puzzle.toml()))
    print(f"\nGeometric mean of the ratios: {statistics.geometric_mean(ratios):.1f}")


main()
