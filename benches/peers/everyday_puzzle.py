"""A puzzle as the everyday benchmark sees it: as clocksolve's input, and as HiGHS's integer program."""

import json
import math
import time
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import highspy


@dataclass
class Switch:
    steps: dict[int, int]
    cost: int = 1
    cap: int | None = None


@dataclass
class Puzzle:
    moduli: list[int]
    switches: list[Switch]
    start: list[int]
    # One position for each clock, or None where it is free. No list at all means "same".
    target: list[int | None] | None
    turn: str = "forward"
    blocks: bool = False

    def keys(self) -> dict[str, Any]:
        """The keys of its file."""
        switches = []
        for switch in self.switches:
            cap = {} if switch.cap is None else {"max_presses": switch.cap}
            switches.append(
                {"clocks": list(switch.steps), "step": list(switch.steps.values()), "cost": switch.cost} | cap
            )
        target = "same" if self.target is None else " ".join("?" if at is None else str(at) for at in self.target)
        return {
            "clocks": len(self.moduli),
            "modulus": self.moduli,
            "turn": self.turn,
            "overflow": "block" if self.blocks else "wrap",
            "start": self.start,
            "target": target,
            "switch": switches,
        }

    def toml(self) -> str:
        # These values are written alike in JSON and TOML, but for the sign between a key and its value.
        return "".join(f"{key} = {json.dumps(value, separators=(', ', ' = '))}\n" for key, value in self.keys().items())


def read(path: Path) -> Puzzle:
    """The first case of a file that has no faces or names, and whose wiring is a list, a matrix or a plain grid."""
    keys = tomllib.loads(path.read_text())
    keys |= keys.get("case", [{}])[0]
    switches = [Switch(dict.fromkeys(clocks, 1)) for clocks in keys.get("switches", [])]
    switches += [Switch({at: step for at, step in enumerate(row) if step}) for row in keys.get("matrix", [])]
    for table in keys.get("switch", []):
        step = table.get("step", 1)
        steps = step if isinstance(step, list) else [step] * len(table["clocks"])
        switches.append(
            Switch(dict(zip(table["clocks"], steps, strict=True)), table.get("cost", 1), table.get("max_presses"))
        )
    if "grid" in keys:
        switches += stamps(keys["grid"]["rows"], keys["grid"]["columns"], CROSS, cut=True)
    count = keys.get("clocks", 1 + max(clock for switch in switches for clock in switch.steps))

    def each(value: int | str | list[int]) -> list[Any]:
        if isinstance(value, str):
            return [None if word == "?" else int(word) for word in (value.split() if " " in value else value)]
        return value if isinstance(value, list) else [value] * count

    target = None if keys.get("target") == "same" else each(keys.get("target", 0))
    blocks = keys.get("overflow") == "block"
    return Puzzle(each(keys["modulus"]), switches, each(keys["start"]), target, keys.get("turn", "forward"), blocks)


CROSS = [(0, 0), (0, 1), (1, 0), (0, -1), (-1, 0)]


def stamps(rows: int, columns: int, shape: list[tuple[int, int]], cut: bool = False) -> list[Switch]:
    """A switch for each place of a shape on a board. With `cut`, it may hang over the edge."""
    switches = []
    for row in range(rows):
        for column in range(columns):
            cells = [(row + down, column + right) for down, right in shape]
            inside = [r * columns + c for r, c in cells if 0 <= r < rows and 0 <= c < columns]
            if cut or len(inside) == len(shape):
                switches.append(Switch(dict.fromkeys(inside, 1)))
    return switches


@dataclass
class Result:
    seconds: float
    is_proved: bool
    cost: int | None


def highs(puzzle: Puzzle, limit: float) -> Result:
    """Solves A·x − m·k = b on one thread, and times the solve alone. Where clocks block there is no k,
    and the least cost of the net counts is only a lower bound."""
    model = highspy.Highs()
    for option, value in [("output_flag", False), ("threads", 1), ("mip_rel_gap", 0.0), ("time_limit", limit)]:
        model.setOptionValue(option, value)
    rows: list[dict[int, int]] = [{} for _ in puzzle.moduli]
    highs_of_columns: list[int] = []

    def variable(low: int, high: int, cost: int, steps: dict[int, int]) -> int:
        index = len(highs_of_columns)
        model.addCol(cost, low, high, 0, [], [])
        model.changeColIntegrality(index, highspy.HighsVarType.kInteger)
        highs_of_columns.append(high)
        for clock, step in steps.items():
            rows[clock][index] = step
        return index

    for switch in puzzle.switches:
        moduli = [puzzle.moduli[clock] // math.gcd(puzzle.moduli[clock], step) for clock, step in switch.steps.items()]
        period = 10 * max(puzzle.moduli) if puzzle.blocks else math.lcm(*moduli)
        most = period // 2 if puzzle.turn == "both" else period - 1
        most = most if switch.cap is None else min(most, switch.cap)
        count = variable(0, most, 0 if puzzle.turn == "any" else switch.cost, switch.steps)
        if puzzle.turn == "both":
            variable(0, most, switch.cost, {clock: -step for clock, step in switch.steps.items()})
        if puzzle.turn == "any":
            model.addRow(-highspy.kHighsInf, 0, 2, [count, variable(0, 1, switch.cost, {})], [1, -most])
    if puzzle.target is None:
        variable(0, puzzle.moduli[0] - 1, 0, dict.fromkeys(range(len(rows)), -1))
    for clock, (row, modulus) in enumerate(zip(rows, puzzle.moduli, strict=True)):
        wanted = 0 if puzzle.target is None else puzzle.target[clock]
        if wanted is None:
            continue
        distance = wanted - puzzle.start[clock]
        if not puzzle.blocks:
            distance %= modulus
            ends = [step * highs_of_columns[index] for index, step in row.items()]
            least, most = sum(end for end in ends if end < 0), sum(end for end in ends if end > 0)
            variable((least - distance) // modulus, (most - distance) // modulus, 0, {clock: -modulus})
        model.addRow(distance, distance, len(row), list(row), list(row.values()))

    began = time.perf_counter()
    model.run()
    seconds = time.perf_counter() - began
    status = model.getModelStatus()
    if status == highspy.HighsModelStatus.kOptimal:
        return Result(seconds, True, round(model.getInfo().objective_function_value))
    return Result(seconds, status == highspy.HighsModelStatus.kInfeasible, None)
