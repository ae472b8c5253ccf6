"""A puzzle as the everyday benchmark sees it: as clocksolve's input, and as HiGHS's integer program."""

import json
import math
import time
from dataclasses import dataclass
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


def read(file: Any) -> Puzzle:
    """The first level of an export. Its presses must only add steps, under one `turn` and one `overflow`."""
    clocks, switches, level = file["clocks"], file["switches"], file["levels"][0]
    return Puzzle(
        moduli=[clock["modulus"] for clock in clocks],
        switches=[Switch(dict(zip(one["clocks"], one["steps"])), one["cost"], one["max_presses"]) for one in switches],
        start=level["start"],
        target=None if level["target"] == "same" else level["target"],
        turn=switches[0]["turn"],
        blocks=clocks[0]["overflow"] == "block",
    )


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
