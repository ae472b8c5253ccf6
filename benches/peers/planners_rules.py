"""Reads the common forms of a puzzle file, apart from clocksolve, for translation to other tools."""

import tomllib
from dataclasses import dataclass, field, replace
from typing import Any

Table = dict[str, Any]
Pattern = dict[int, set[int]]
State = dict[int, int]

TOP_KEYS = {
    "name", "description", "clocks", "modulus", "faces", "first_id", "start", "target", "targets", "avoid",
    "overflow", "turn", "switch", "switches", "matrix", "grid", "case", "layout",
}  # fmt: skip
PART_KEYS = {"if", "cycle", "set", "clocks", "step"}


class UnsupportedError(Exception):
    """The file uses a form that has no translation here."""


@dataclass
class Part:
    condition: list[Pattern] = field(default_factory=lambda: [{}])
    cycles: list[list[int]] = field(default_factory=list)
    sets: State = field(default_factory=dict)
    steps: dict[int, int] = field(default_factory=dict)

    def changed(self) -> set[int]:
        return {clock for cycle in self.cycles for clock in cycle} | set(self.sets) | set(self.steps)


@dataclass
class Switch:
    """Its first part is its own."""

    parts: list[Part]
    directions: list[int]
    cost: int


def holds(condition: list[Pattern], state: State) -> bool:
    return any(all(state[clock] in allowed for clock, allowed in pattern.items()) for pattern in condition)


def listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def require_keys(table: Table, known: set[str]) -> None:
    if unknown := set(table) - known:
        raise UnsupportedError(f"the key {min(unknown)}")


class Puzzle:
    def __init__(self, text: str) -> None:
        file = tomllib.loads(text)
        require_keys(file, TOP_KEYS)
        self.first_id: int = file.get("first_id", 0)
        self.faces = [str(face) for face in file.get("faces", [])]
        marks = self.read_grid(file["grid"]) if "grid" in file else {}
        clocks = [f"r{row}c{column}" for row, column in marks] or file.get("clocks") or len(file["matrix"][0])
        self.names: list[str] = clocks if isinstance(clocks, list) else [""] * clocks
        self.moduli: list[int] = self.for_each_clock(file.get("modulus", len(self.faces)))
        self.overflows: list[str] = self.for_each_clock(file.get("overflow", "wrap"))
        self.avoid = self.condition(file.get("avoid", []))
        target = file.get("target", 0)
        self.targets = self.condition(file["targets"]) if "targets" in file else self.target(target)

        tables = list(file.get("switch", [])) + [{"clocks": clocks} for clocks in file.get("switches", [])]
        for row in file.get("matrix", []):
            tables.append({"clocks": [self.first_id + clock for clock in range(len(row))], "step": row})
        self.switches = self.grid_switches(file, marks) + [self.switch(table, file) for table in tables]

        self.starts: dict[str, list[int]] = {}
        for case in file.get("case", []):
            require_keys(case, {"name", "description", "start", "expect", "unique"})
            self.starts[case["name"]] = [min(allowed) for allowed in self.pattern(case["start"]).values()]

    def for_each_clock(self, value: object) -> list[Any]:
        return value if isinstance(value, list) else [value] * len(self.names)

    @staticmethod
    def read_grid(grid: Table) -> dict[tuple[int, int], str]:
        require_keys(grid, {"rows", "columns", "shape", "if", "also", "cost"})
        rows = grid["shape"].replace("/", " ").split() if "shape" in grid else ["#" * grid["columns"]] * grid["rows"]
        return {(row, column): mark for row, line in enumerate(rows) for column, mark in enumerate(line) if mark != "."}

    def grid_switches(self, file: Table, marks: dict[tuple[int, int], str]) -> list[Switch]:
        switches = []
        for own, (row, column) in enumerate(marks):
            if marks[row, column] == "#":
                plus = [f"r{r}c{c}" for r, c in marks if abs(r - row) + abs(c - column) <= 1]
                rules = {key: value for key, value in file["grid"].items() if key in ("if", "also", "cost")}
                self.own = own
                switches.append(self.switch({"clocks": plus, **rules}, file))
        return switches

    def clock(self, key: str | int) -> int:
        if key == "self":
            return self.own
        return self.names.index(key) if isinstance(key, str) and key in self.names else int(key) - self.first_id

    def position(self, face: str | int) -> int:
        return self.faces.index(str(face)) if self.faces else int(face)

    def pattern(self, value: Table | list[int] | str | int) -> Pattern:
        if isinstance(value, dict):
            return {self.clock(key): self.allowed(self.clock(key), faces) for key, faces in value.items()}
        faces: list[Any] = value.replace("/", " ").split() if isinstance(value, str) else self.for_each_clock(value)
        if len(faces) != len(self.names):
            faces = list("".join(faces))
        return {clock: {self.position(face)} for clock, face in enumerate(faces) if face != "?"}

    def allowed(self, clock: int, faces: object) -> set[int]:
        if not isinstance(faces, dict):
            return {self.position(face) for face in listed(faces)}
        least = self.position(faces["min"]) if "min" in faces else 0
        most = self.position(faces["max"]) if "max" in faces else self.moduli[clock] - 1
        return set(range(least, most + 1))

    def condition(self, value: object) -> list[Pattern]:
        return [self.pattern(pattern) for pattern in listed(value)]

    def target(self, value: Table | list[int] | str | int) -> list[Pattern]:
        if value == "same":
            return [{clock: {face} for clock in range(len(self.names))} for face in range(self.moduli[0])]
        return [self.pattern(value)]

    def part(self, table: Table) -> Part:
        clocks = [self.clock(key) for key in table.get("clocks", [])]
        steps = table.get("step", 1)
        cycles = table.get("cycle", [])
        if cycles and not isinstance(cycles[0], list):
            cycles = [cycles]
        part = Part(
            cycles=[[self.clock(key) for key in cycle] for cycle in cycles],
            sets={self.clock(key): self.position(face) for key, face in table.get("set", {}).items()},
            steps={
                clock: step
                for clock, step in zip(clocks, steps if isinstance(steps, list) else [steps] * len(clocks), strict=True)
                if step
            },
        )
        return replace(part, condition=self.condition(table["if"])) if "if" in table else part

    def switch(self, table: Table, file: Table) -> Switch:
        require_keys(table, PART_KEYS | {"name", "also", "turn", "cost"})
        turn = table.get("turn", file.get("turn", "forward"))
        if turn == "any":
            raise UnsupportedError('turn = "any"')
        parts = [self.part(part) for part in [table, *table.get("also", [])]]
        return Switch(parts, [1, -1] if turn == "both" else [1], table.get("cost", 1))

    def press(self, switch: Switch, direction: int, before: State) -> State | None:
        """Plays a press on the clocks that it involves, whatever its own `if` and `avoid` say."""
        parts = [switch.parts[0], *(part for part in switch.parts[1:] if holds(part.condition, before))]
        state = dict(before)
        if direction > 0:
            for part in parts:
                for cycle in part.cycles:
                    state.update(zip(cycle[1:] + cycle[:1], [state[clock] for clock in cycle], strict=True))
                state.update(part.sets)
        for clock in {clock for part in parts for clock in part.steps}:
            arrival = state[clock] + direction * sum(part.steps.get(clock, 0) for part in parts)
            highest = self.moduli[clock] - 1
            if self.overflows[clock] == "block" and not 0 <= arrival <= highest:
                return None
            wraps = self.overflows[clock] == "wrap"
            state[clock] = arrival % (highest + 1) if wraps else min(max(arrival, 0), highest)
        if direction < 0:
            for cycle in reversed(parts[0].cycles):
                state.update(zip(cycle, [state[clock] for clock in cycle[1:] + cycle[:1]], strict=True))
        return state
