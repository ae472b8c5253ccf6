"""Times the two ways for a script to hand clocksolve many small questions, and prints a table.

`batch --puzzles` runs beside HiGHS's solves alone, and `check --levels` beside the same cases in TOML.
HiGHS comes from `pip install highspy`.
"""

import json
import tempfile
from pathlib import Path
from random import Random

from everyday_kinds import counter_machine
from everyday_puzzle import highs
from harness import duration, measure, options_parser, print_row, speed_up

MACHINES = 200
LEVELS = 10_000
HIGHS_LIMIT = 10.0
BOARD = "modulus = 2\n[grid]\nrows = 5\ncolumns = 5\n"

parser = options_parser(__doc__)
parser.add_argument("--cpu", action="store_true", help="time clocksolve's one thread by CPU, for a busy machine")
options = parser.parse_args()


def run(arguments: list[str], given: str = "") -> tuple[float, str]:
    return measure([options.binary, *arguments, *(["--threads", "1"] if options.cpu else [])], given, options.cpu)


def report(job: str, ours: float, peer: str, theirs: float) -> None:
    print_row(job, duration(ours), peer, duration(theirs), speed_up(theirs / ours))


def compare_machines() -> None:
    random = Random(options.seed)
    machines = [counter_machine(random) for _ in range(MACHINES)]
    lines = "".join(json.dumps(machine.keys()) + "\n" for machine in machines)
    results = [highs(machine, HIGHS_LIMIT) for machine in machines]
    ours, costs = run(["batch", "--puzzles"], lines)
    assert [int(cost) for cost in costs.split()] == [result.cost for result in results], "the costs differ"
    report(f"`batch --puzzles`, {MACHINES} counter machines", ours, "HiGHS", sum(one.seconds for one in results))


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
        ours, our_report = run(["check", str(board), "--levels", str(data)])
        theirs, their_report = run(["check", str(cases)])
        assert all(f"{LEVELS} of {LEVELS} cases passed" in printed for printed in (our_report, their_report))
        report(f"`check --levels`, {LEVELS:,} levels in {kind.upper()}", ours, "the same cases in TOML", theirs)


def main() -> None:
    print("| Job | Time | Beside | Its time | Ratio |\n|---|--:|---|--:|--:|")
    compare_machines()
    with tempfile.TemporaryDirectory() as folder:
        compare_levels(Path(folder))


main()
