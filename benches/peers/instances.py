"""Seeded inputs. A puzzle is a matrix with one row per switch, and its target is all zeros."""

import random
import tomllib
from dataclasses import dataclass
from pathlib import Path

PUZZLES = Path(__file__).parents[2] / "puzzles"

# Clocks, switches and modulus.
HARD_SIZES = [
    (20, 40, 2), (16, 30, 4), (12, 24, 6), (20, 40, 3), (40, 80, 2), (24, 40, 4),
    (30, 60, 2), (10, 20, 12), (50, 100, 2), (30, 60, 4), (64, 128, 2), (16, 32, 12),
]  # fmt: skip


@dataclass
class Instance:
    name: str
    modulus: int
    matrix: list[list[int]]
    start: list[int]
    turn: str = "forward"
    short_form: str = ""

    def toml(self) -> str:
        listed = f'modulus = {self.modulus}\nturn = "{self.turn}"\nstart = {self.start}\nmatrix = {self.matrix}\n'
        return self.short_form or listed


def solvable_start(matrix: list[list[int]], modulus: int, rng: random.Random) -> list[int]:
    counts = [rng.randrange(modulus) for _ in matrix]
    return [-sum(step * count for step, count in zip(column, counts)) % modulus for column in zip(*matrix)]


def matrix_of(file: dict) -> list[list[int]]:
    """The wiring of a puzzle file that lists its switches by clock number."""
    clocks = file["clocks"] if isinstance(file["clocks"], int) else len(file["clocks"])
    matrix = []
    for switch in file.get("switch") or [{"clocks": listed} for listed in file["switches"]]:
        steps = dict(zip(switch["clocks"], switch.get("step", [1] * clocks)))
        matrix.append([steps.get(clock, 0) for clock in range(clocks)])
    return matrix


def cases_of(path: Path) -> list[Instance]:
    file = tomllib.loads(path.read_text())
    turn = file.get("turn", "forward")
    return [
        Instance(f"{path.stem}, {case['name']}", file["modulus"], matrix_of(file), case["start"], turn)
        for case in file["case"]
    ]


def random_wiring(clocks: int, switches: int, modulus: int, seed: int) -> Instance:
    """Each switch turns three to six clocks."""
    rng = random.Random(f"{clocks} {switches} {modulus} {seed}")
    turned = [rng.sample(range(clocks), rng.randint(3, 6)) for _ in range(switches)]
    matrix = [[int(clock in own) for clock in range(clocks)] for own in turned]
    name = f"{clocks} clocks, {switches} switches, modulus {modulus}"
    return Instance(name, modulus, matrix, solvable_start(matrix, modulus, rng))


def rubiks_clock(seed: int) -> Instance:
    matrix = matrix_of(tomllib.loads((PUZZLES / "rubiks-clock.toml").read_text()))
    start = solvable_start(matrix, 12, random.Random(seed))
    return Instance(f"Rubik's Clock, random state {seed}", 12, matrix, start, "any")


def dense(size: int, modulus: int, seed: int) -> Instance:
    rng = random.Random(seed)
    matrix = [[rng.randrange(modulus) for _ in range(size)] for _ in range(size)]
    return Instance(f"Dense {size}×{size}, modulus {modulus}", modulus, matrix, solvable_start(matrix, modulus, rng))


def lit_board(side: int, modulus: int) -> Instance:
    cells = [divmod(cell, side) for cell in range(side * side)]
    matrix = [[int(abs(row - r) + abs(column - c) <= 1) for r, c in cells] for row, column in cells]
    name = f"All-lit {side}×{side} board, modulus {modulus}"
    return Instance(name, modulus, matrix, [1] * len(cells), short_form=lit_board_toml(side, modulus))


def lit_board_toml(side: int, modulus: int) -> str:
    return f"modulus = {modulus}\nstart = 1\n[grid]\nrows = {side}\ncolumns = {side}\n"


def judge_input(count: int, seed: int) -> str:
    """CLOCKSYNC states. Every second one is random, and so nearly always unsolvable."""
    rng = random.Random(seed)
    matrix = matrix_of(tomllib.loads((PUZZLES / "clocksync.toml").read_text()))
    pools = [
        [solvable_start(matrix, 4, rng) for _ in range(min(count, 50_000))],
        [[rng.randrange(4) for _ in range(16)] for _ in range(min(count, 50_000))],
    ]
    pools = [[" ".join(str(3 * at or 12) for at in state) for state in pool] for pool in pools]
    return f"{count}\n" + "".join(rng.choice(pools[index % 2]) + "\n" for index in range(count))
