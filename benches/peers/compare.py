"""Times clocksolve's whole process beside each peer, checks that they agree, and prints a table."""

import argparse
import json
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import instances
import peers
from instances import Instance

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("binary")
parser.add_argument("work", type=Path, help="the folder of the compiled peers, also used for inputs")
parser.add_argument("--only", choices=["judge", "elimination", "minimisation"])
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--limit", type=float, default=30, help="seconds for CP-SAT")
parser.add_argument("--files", type=Path, nargs="+", default=[], help="minimise these files' cases instead")
options = parser.parse_args()


@dataclass
class Run:
    seconds: float
    mebibytes: float
    output: str


def measure(command: list, stdin: str = "") -> Run:
    """The median of up to 15 runs, within about two seconds. GNU time reads the peak memory."""
    given, printed, peak = (options.work / name for name in ("stdin", "stdout", "peak"))
    given.write_text(stdin)

    def once(prefix: list) -> float:
        with given.open() as source, printed.open("w") as sink:
            began = time.perf_counter()
            status = subprocess.run([*prefix, *command], stdin=source, stdout=sink).returncode
            assert status in (0, 1), f"{command} ended with {status}"
            return time.perf_counter() - began

    first = once(["/usr/bin/time", "--format=%M", f"--output={peak}"])
    times = [once([]) for _ in range(max(1, min(15, int(2 / first))))]
    return Run(statistics.median(times), int(peak.read_text().split()[-1]) / 1024, printed.read_text())


def solve(toml: str) -> tuple[Run, int | None]:
    run = measure([options.binary, "solve", "-", "--format", "json"], toml)
    return run, json.loads(run.output)["cost"]


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def print_row(work: str, ours: Run, peer: str, seconds: float, is_finished: bool = True) -> float:
    ratio, over = seconds / ours.seconds, "" if is_finished else "over "
    shown = f"{ratio:,.0f}" if ratio >= 10 else f"{ratio:.2g}"
    cells = [work, duration(ours.seconds), f"{ours.mebibytes:.0f} MiB", peer, over + duration(seconds), f"{over}{shown}×"]
    print("| " + " | ".join(cells) + " |", flush=True)
    return ratio


def compare_judge() -> None:
    for count, name, program, engines in [
        (30, "plain search", "plain_search", ["auto"]),
        (1_000_000, "back-substitution", "back_substitution", ["linear", "auto"]),
    ]:
        states = instances.judge_input(count, options.seed)
        peer = measure([options.work / program], states)
        for engine in engines:
            ours = measure([options.binary, "batch", "--engine", engine], states)
            assert ours.output == peer.output
            print_row(f"{count:,} CLOCKSYNC states, `{engine}`", ours, name, peer.seconds)
        if count == 30:
            ours, _ = solve(instances.lit_board_toml(1000, 2))
            print_row("All-lit 1000×1000 board, modulus 2", ours, "plain search, 30 states, for scale", peer.seconds)


def compare_elimination() -> None:
    for instance, name, peer in [
        (instances.dense(1000, 7, options.seed), "FLINT", peers.flint_rref),
        (instances.dense(300, 12, options.seed), "PARI/GP", peers.pari_matsolvemod),
        (instances.lit_board(50, 3), "FLINT", peers.flint_rref),
    ]:
        seconds, is_solvable = sorted(peer(instance) for _ in range(3))[1]
        ours, cost = solve(instance.toml())
        assert is_solvable == (cost is not None)
        print_row(instance.name, ours, name, seconds)
    ours, cost = solve(instances.lit_board_toml(200, 2))
    assert cost is not None, "every all-lit board is solvable at modulus 2"
    seconds = float(measure([options.work / "m4ri_rank", "200"]).output.split()[1])
    print_row("All-lit 200×200 board, modulus 2", ours, "M4RI, rank alone", seconds)


def hard_instances() -> list[Instance]:
    if options.files:
        return [case for path in options.files for case in instances.cases_of(path)]
    return [
        *(instances.random_wiring(*size, options.seed) for size in instances.HARD_SIZES),
        *(instances.rubiks_clock(options.seed + offset) for offset in range(3)),
        *(instances.lit_board(side, 2) for side in (19, 39)),
    ]


def compare_minimisation() -> None:
    ratios = []
    for instance in hard_instances():
        seconds, proved = peers.cp_sat(instance, options.limit)
        ours, cost = solve(instance.toml())
        assert proved in (None, cost)
        ratio = print_row(f"{instance.name}: cost {cost}", ours, "CP-SAT", seconds, proved is not None)
        if seconds > 0.25:
            ratios.append(ratio)
    if ratios:
        mean = statistics.geometric_mean(ratios)
        print(f"\nWhere CP-SAT takes over 0.25 s: {mean:,.0f}× in the geometric mean, and {min(ratios):,.0f}× at least.")


print("| Work | clocksolve | Its memory | Peer | Peer's time | Speed-up |\n|---|--:|--:|---|--:|--:|")
groups = {"judge": compare_judge, "elimination": compare_elimination, "minimisation": compare_minimisation}
for group, compare in groups.items():
    if options.only in (None, group):
        compare()
