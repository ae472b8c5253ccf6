"""Seeded inputs. A puzzle is a matrix with one row per switch, and its target is all zeros."""

import random
from dataclasses import dataclass
from pathlib import Path

from harness import export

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
    steps = [dict(zip(switch["clocks"], switch["steps"])) for switch in file["switches"]]
    return [[own.get(clock, 0) for clock in range(len(file["clocks"]))] for own in steps]


def levels_of(binary: str, path: Path) -> list[Instance]:
    file = export(binary, path)
    modulus, turn = file["clocks"][0]["modulus"], file["switches"][0]["turn"]
    starts = {f"{path.stem}, {level['name']}": level["start"] for level in file["levels"]}
    return [Instance(name, modulus, matrix_of(file), start, turn) for name, start in starts.items()]


def random_wiring(clocks: int, switches: int, modulus: int, seed: int) -> Instance:
    """Each switch turns three to six clocks."""
    rng = random.Random(f"{clocks} {switches} {modulus} {seed}")
    turned = [rng.sample(range(clocks), rng.randint(3, 6)) for _ in range(switches)]
    matrix = [[int(clock in own) for clock in range(clocks)] for own in turned]
    name = f"{clocks} clocks, {switches} switches, modulus {modulus}"
    return Instance(name, modulus, matrix, solvable_start(matrix, modulus, rng))


def rubiks_clock(binary: str, seed: int) -> Instance:
    matrix = matrix_of(export(binary, "rubiks-clock"))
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


def judge_input(binary: str, count: int, seed: int) -> str:
    """CLOCKSYNC states. Every second one is random, and so nearly always unsolvable."""
    rng = random.Random(seed)
    matrix = matrix_of(export(binary, "clocksync"))
    pools = [
        [solvable_start(matrix, 4, rng) for _ in range(min(count, 50_000))],
        [[rng.randrange(4) for _ in range(16)] for _ in range(min(count, 50_000))],
    ]
    pools = [[" ".join(str(3 * at or 12) for at in state) for state in pool] for pool in pools]
    return f"{count}\n" + "".join(rng.choice(pools[index % 2]) + "\n" for index in range(count))
