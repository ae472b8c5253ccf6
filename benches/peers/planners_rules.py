"""The rules of an exported puzzle, played apart from clocksolve, for translation to other tools."""

from dataclasses import dataclass, field
from typing import Any

Pattern = dict[int, set[int]]
State = dict[int, int]


class UnsupportedError(Exception):
    """The puzzle has a rule that has no translation here."""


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


def read_condition(patterns: Any) -> list[Pattern]:
    def positions(term: Any) -> set[int]:
        return {position for first, last in term["ranges"] for position in range(first, last + 1)}

    return [{term["clock"]: positions(term) for term in pattern} for pattern in patterns]


def read_part(part: Any) -> Part:
    condition = [{}] if part["if"] is None else read_condition(part["if"])
    sets = {setting["clock"]: setting["position"] for setting in part["set"]}
    return Part(condition, part["cycle"], sets, dict(zip(part["clocks"], part["steps"], strict=True)))


def read_switch(switch: Any) -> Switch:
    if switch["turn"] == "any" or switch["max_presses"] is not None:
        raise UnsupportedError('turn = "any" or max_presses')
    parts = [read_part(part) for part in [switch, *switch["also"]]]
    return Switch(parts, [1, -1] if switch["turn"] == "both" else [1], switch["cost"])


class Puzzle:
    def __init__(self, file: Any, level: Any) -> None:
        self.moduli: list[int] = [clock["modulus"] for clock in file["clocks"]]
        self.overflows: list[str] = [clock["overflow"] for clock in file["clocks"]]
        self.switches = [read_switch(switch) for switch in file["switches"]]
        self.avoid = read_condition(file["avoid"])
        self.start: list[int] = level["start"]
        if "targets" in level:
            self.targets = read_condition(level["targets"])
        elif level["target"] == "same":
            self.targets = [{clock: {face} for clock in range(len(self.moduli))} for face in range(self.moduli[0])]
        else:
            self.targets = [{clock: {at} for clock, at in enumerate(level["target"]) if at is not None}]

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
