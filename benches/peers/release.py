"""Times clocksolve's whole process beside another release's, in alternating runs, and prints a table."""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import instances

MILLION = 1_000_000
# Each binary is run up to this often, and for about this many seconds.
MOST_RUNS = 15
SECONDS_PER_ROW = 2.0
STOPPED = 3


@dataclass(frozen=True)
class Row:
    name: str
    arguments: list[str]
    stdin: str
    # What both binaries must agree on, given their output.
    answer: Callable[[str], object] = str
    # The other release takes minutes, so it is only run with --slow.
    is_slow: bool = False


@dataclass(frozen=True)
class Options:
    seed: int
    work: Path


def cost_of(output: str) -> object:
    answer = json.loads(output)
    return answer["status"], answer["cost"]


def solve_row(name: str, toml: str, *, is_slow: bool = False) -> Row:
    return Row(name, ["solve", "-", "--format", "json"], toml, cost_of, is_slow)


def states_text(states: list[list[int]]) -> str:
    return "".join(" ".join(map(str, state)) + "\n" for state in states)


def judge(options: Options) -> Iterator[Row]:
    yield Row("30 CLOCKSYNC states, `auto`", ["batch"], instances.judge_input(30, options.seed))
    states = instances.judge_input(MILLION, options.seed)
    for engine in ("linear", "auto"):
        yield Row(f"{MILLION:,} CLOCKSYNC states, `{engine}`", ["batch", "--engine", engine], states)


def batches(options: Options) -> Iterator[Row]:
    """A million states of other small wirings. Every second one is random, and so may be unsolvable."""
    rng = random.Random(options.seed)
    wirings = [
        instances.random_wiring(9, 9, 4, options.seed),
        instances.random_wiring(12, 8, 6, options.seed),
        instances.random_wiring(20, 16, 3, options.seed),
        instances.lit_board(5, 2),
    ]
    for wiring in wirings:
        path = options.work / "wiring.toml"
        path.write_text(wiring.toml())
        pool = [instances.solvable_start(wiring.matrix, wiring.modulus, rng) for _ in range(5000)]
        pool += [[rng.randrange(wiring.modulus) for _ in wiring.start] for _ in range(5000)]
        rng.shuffle(pool)
        name = f"{MILLION:,} states of {wiring.name.removeprefix('All-lit ')}, `linear`"
        yield Row(name, ["batch", str(path), "--engine", "linear"], states_text(pool) * (MILLION // len(pool)))


def elimination(options: Options) -> Iterator[Row]:
    for dense in (instances.dense(1000, 7, options.seed), instances.dense(300, 12, options.seed)):
        yield solve_row(dense.name, dense.toml())
    for side, modulus in ((50, 3), (200, 2), (1000, 2)):
        yield solve_row(f"All-lit {side}×{side} board, modulus {modulus}", instances.lit_board_toml(side, modulus))


def minimisation(options: Options) -> Iterator[Row]:
    for size in instances.HARD_SIZES:
        wiring = instances.random_wiring(*size, options.seed)
        yield solve_row(wiring.name, wiring.toml())


def rubiks_clock(options: Options) -> Iterator[Row]:
    clocks = [instances.rubiks_clock(options.seed + offset) for offset in range(200)]
    for clock in clocks[:3]:
        yield solve_row(clock.name, clock.toml())
    states = states_text([clock.start for clock in clocks])
    yield Row("200 random Rubik's Clock states, one thread", ["batch", "rubiks-clock", "--threads", "1"], states)


def scrambled_board_toml(side: int, seed: int) -> str:
    rng = random.Random(seed)
    pressed = {(row, column) for row in range(side) for column in range(side) if rng.random() < 0.5}
    plus = [(0, 0), (0, 1), (1, 0), (0, -1), (-1, 0)]
    cells = [divmod(cell, side) for cell in range(side * side)]
    start = [sum((row + down, column + right) in pressed for down, right in plus) % 2 for row, column in cells]
    return f"modulus = 2\nstart = {start}\n[grid]\nrows = {side}\ncolumns = {side}\n"


def boards(options: Options) -> Iterator[Row]:
    for side in (19, 39, 47, 61, 65, 67):
        name = f"All-lit {side}×{side} board, modulus 2"
        yield solve_row(name, instances.lit_board_toml(side, 2), is_slow=side in (61, 65))
    for side in (39, 61, 65):
        yield solve_row(f"Scrambled {side}×{side} board", scrambled_board_toml(side, options.seed), is_slow=side > 39)
    yield solve_row("All-lit 34×34 torus", instances.lit_board_toml(34, 2) + "wrap = true\n")
    yield solve_row("All-lit 17×17 board, `king`", instances.lit_board_toml(17, 2) + 'pattern = "king"\n')


GROUPS = [judge, batches, elimination, minimisation, rubiks_clock, boards]


@dataclass
class Contender:
    """One binary's runs of one row."""

    command: list[str]
    work: Path

    def __post_init__(self) -> None:
        self.times: list[float] = []
        peak = self.work / "peak"
        # The first run warms the caches, and GNU time reads its peak memory.
        self.first_time = self.run(["/usr/bin/time", "--format=%M", f"--output={peak}"])
        self.mebibytes = int(peak.read_text().split()[-1]) / 1024
        self.output = (self.work / "stdout").read_text()

    def run(self, prefix: list[str]) -> float:
        with (self.work / "stdin").open() as source, (self.work / "stdout").open("w") as sink:
            began = time.perf_counter()
            status = subprocess.run([*prefix, *self.command], stdin=source, stdout=sink, check=False).returncode
            seconds = time.perf_counter() - began
        if status not in (0, 1):
            raise SystemExit(f"{self.command} ended with {status}")
        return seconds

    def seconds(self) -> float:
        return statistics.median(self.times or [self.first_time])

    def cells(self) -> list[str]:
        seconds = self.seconds()
        duration = f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"
        return [duration, f"{self.mebibytes:.0f} MiB"]


def compare(row: Row, binaries: list[str], work: Path) -> list[str]:
    """The row's cells. The second binary may be left out."""
    (work / "stdin").write_text(row.stdin)
    contenders = [Contender([binary, *row.arguments], work) for binary in binaries]
    ours, other = contenders[0], contenders[-1]
    if row.answer(ours.output) != row.answer(other.output):
        raise SystemExit(f"the answers differ on: {row.name}")
    slowest = max(ours.first_time, other.first_time)
    runs = 0 if slowest > 5 * SECONDS_PER_ROW else min(MOST_RUNS, max(3, int(SECONDS_PER_ROW / slowest)))
    for _ in range(runs):
        for contender in contenders:
            contender.times.append(contender.run([]))
    if other is ours:
        return [row.name, *ours.cells(), "not run", "", ""]
    ratio = other.seconds() / ours.seconds()
    return [row.name, *ours.cells(), *other.cells(), f"{ratio:,.0f}×" if ratio >= 10 else f"{ratio:.2f}×"]


def print_stopped_bounds(binaries: list[str]) -> None:
    print()
    for binary in binaries:
        command = [binary, "solve", "-", "--format", "json", "--time-limit", "1s"]
        ended = subprocess.run(
            command, input=instances.lit_board_toml(123, 2), text=True, capture_output=True, check=False
        )
        if ended.returncode != STOPPED:
            raise SystemExit(f"{command} ended with {ended.returncode}")
        bound = json.loads(ended.stdout)["lower_bound"]
        print(f"All-lit 123×123 board, stopped after 1 s: {binary} has the bound {bound}.")


def main() -> None:
    names = {group.__name__.replace("_", "-"): group for group in GROUPS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", help="the other release's binary")
    parser.add_argument("--binary", default=str(Path(__file__).parents[2] / "target/release/clocksolve"))
    parser.add_argument("--only", choices=names, nargs="+", default=list(names))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--slow", action="store_true", help="also run the other release where it takes minutes")
    arguments = parser.parse_args()

    binaries = [arguments.binary, arguments.other]
    print("| Work | Time | Memory | Other release | Its memory | Speed-up |\n|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        options = Options(arguments.seed, Path(folder))
        for name in arguments.only:
            for row in names[name](options):
                chosen = binaries[:1] if row.is_slow and not arguments.slow else binaries
                print("| " + " | ".join(compare(row, chosen, options.work)) + " |", flush=True)
    if "boards" in arguments.only:
        print_stopped_bounds(binaries)


if __name__ == "__main__":
    main()
