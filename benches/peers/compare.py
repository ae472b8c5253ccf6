"""Times clocksolve's whole process beside each peer, checks that they agree, and prints a table."""

import json
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path

import instances
import peers
from harness import Command, duration, measure, options_parser, print_row, speed_up
from instances import Instance

parser = options_parser(__doc__)
parser.add_argument("work", type=Path, help="the folder of the compiled peers, also used for inputs")
parser.add_argument("--only", choices=["judge", "elimination", "minimisation"])
parser.add_argument("--limit", type=float, default=30, help="seconds for CP-SAT")
parser.add_argument("--files", type=Path, nargs="+", default=[], help="minimise these files' cases instead")
options = parser.parse_args()


@dataclass
class Run:
    seconds: float
    mebibytes: float
    output: str


def run(arguments: Command, given: str) -> Run:
    """One more run, under GNU time, tells the peak memory."""
    command = [options.binary, *arguments]
    timed = subprocess.run(["/usr/bin/time", "--format=%M", *command], input=given, capture_output=True, text=True)
    seconds, output = measure(command, given)
    return Run(seconds, int(timed.stderr.split()[-1]) / 1024, output)


def solve(toml: str) -> tuple[Run, int | None]:
    ours = run(["solve", "-", "--format", "json"], toml)
    return ours, json.loads(ours.output)["cost"]


def report(work: str, ours: Run, peer: str, seconds: float, is_finished: bool = True) -> None:
    theirs = [peer, duration(seconds, is_finished), speed_up(seconds / ours.seconds, is_finished)]
    print_row(work, duration(ours.seconds), f"{ours.mebibytes:.0f} MiB", *theirs)


def compare_judge() -> None:
    for count, name, program, engines in [
        (30, "plain search", "plain_search", ["auto"]),
        (1_000_000, "back-substitution", "back_substitution", ["linear", "auto"]),
    ]:
        states = instances.judge_input(options.binary, count, options.seed)
        seconds, output = measure([options.work / program], states)
        for engine in engines:
            ours = run(["batch", "--engine", engine], states)
            assert ours.output == output
            report(f"{count:,} CLOCKSYNC states, `{engine}`", ours, name, seconds)
        if count == 30:
            ours, _ = solve(instances.lit_board_toml(1000, 2))
            report("All-lit 1000×1000 board, modulus 2", ours, "plain search, 30 states, for scale", seconds)


def compare_elimination() -> None:
    for instance, name, peer in [
        (instances.dense(1000, 7, options.seed), "FLINT", peers.flint_rref),
        (instances.dense(300, 12, options.seed), "PARI/GP", peers.pari_matsolvemod),
        (instances.lit_board(50, 3), "FLINT", peers.flint_rref),
    ]:
        seconds, is_solvable = sorted(peer(instance) for _ in range(3))[1]
        ours, cost = solve(instance.toml())
        assert is_solvable == (cost is not None)
        report(instance.name, ours, name, seconds)
    ours, cost = solve(instances.lit_board_toml(200, 2))
    assert cost is not None, "every all-lit board is solvable at modulus 2"
    seconds = float(measure([options.work / "m4ri_rank", "200"])[1].split()[1])
    report("All-lit 200×200 board, modulus 2", ours, "M4RI, rank alone", seconds)


def hard_instances() -> list[Instance]:
    if options.files:
        return [case for path in options.files for case in instances.levels_of(options.binary, path)]
    return [
        *(instances.random_wiring(*size, options.seed) for size in instances.HARD_SIZES),
        *(instances.rubiks_clock(options.binary, options.seed + offset) for offset in range(3)),
        *(instances.lit_board(side, 2) for side in (19, 39, 61)),
    ]


def compare_minimisation() -> None:
    ratios = []
    for instance in hard_instances():
        seconds, proved = peers.cp_sat(instance, options.limit)
        ours, cost = solve(instance.toml())
        assert proved in (None, cost)
        report(f"{instance.name}: cost {cost}", ours, "CP-SAT", seconds, proved is not None)
        if seconds > 0.25:
            ratios.append(seconds / ours.seconds)
    if ratios:
        mean = statistics.geometric_mean(ratios)
        print(f"\nWhere CP-SAT takes over 0.25 s: {mean:,.0f}× in the geometric mean, and {min(ratios):,.0f}× at least.")


print("| Work | clocksolve | Its memory | Peer | Peer's time | Speed-up |\n|---|--:|--:|---|--:|--:|")
groups = {"judge": compare_judge, "elimination": compare_elimination, "minimisation": compare_minimisation}
for group, compare in groups.items():
    if options.only in (None, group):
        compare()
