"""Writes a puzzle as a planning task in SAS+, with a variable for each clock."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from planners_rules import Part, Pattern, Puzzle, State, Switch, UnsupportedError, holds

# A press with more cases than this is written with conditional effects, which fewer heuristics take.
MOST_CASES = 20_000


@dataclass
class Operator:
    before: State
    after: State
    cost: int
    # Each is a clock and its position before the press, and then a clock and its position after it.
    conditional: list[tuple[int, int, int, int]] = field(default_factory=list)

    def lines(self, name: str) -> list[object]:
        changed = {clock: position for clock, position in self.after.items() if self.before.get(clock) != position}
        written = set(changed) | {effect[2] for effect in self.conditional}
        kept = [f"{clock} {position}" for clock, position in self.before.items() if clock not in written]
        effects = [f"0 {clock} {self.before.get(clock, -1)} {position}" for clock, position in changed.items()]
        for source, old, clock, new in self.conditional:
            effects.append(f"1 {source} {old} {clock} {self.before.get(clock, -1)} {new}")
        if not effects:
            return []
        return ["begin_operator", name, len(kept), *kept, len(effects), *effects, self.cost, "end_operator"]


def states(pattern: Pattern) -> Iterator[State]:
    for positions in itertools.product(*map(sorted, pattern.values())):
        yield dict(zip(pattern, positions, strict=True))


def operators(puzzle: Puzzle, switch: Switch, direction: int) -> Iterator[Operator]:
    """One operator for each way to fill the clocks that the outcome of a press depends on."""
    conditions = [pattern for part in switch.parts[1:] for pattern in part.condition] + puzzle.avoid
    for guard in switch.parts[0].condition:
        for chosen in states(whole(puzzle, {clock for pattern in conditions for clock in pattern}) | guard):
            parts = [switch.parts[0], *(part for part in switch.parts[1:] if holds(part.condition, chosen))]
            read = {clock for part in parts for cycle in [*part.cycles, part.steps] for clock in cycle}
            cases = whole(puzzle, read) | {clock: {position} for clock, position in chosen.items()}
            if math.prod(map(len, cases.values())) > MOST_CASES:
                yield permutation(puzzle, switch, direction, parts, chosen)
                continue
            for before in states(cases):
                after = puzzle.press(switch, direction, before)
                if after is not None and not holds(puzzle.avoid, after):
                    yield Operator(before, after, switch.cost)


def whole(puzzle: Puzzle, clocks: set[int]) -> Pattern:
    return {clock: set(range(puzzle.moduli[clock])) for clock in sorted(clocks)}


def permutation(puzzle: Puzzle, switch: Switch, direction: int, parts: list[Part], before: State) -> Operator:
    if puzzle.avoid or any(part.sets or part.steps for part in parts):
        raise UnsupportedError("a press with too many cases")
    # Played on clocks that show their own numbers, the press tells where each position comes from.
    unconditional = Switch([Part(cycles=part.cycles) for part in parts], switch.directions, switch.cost)
    sources = puzzle.press(unconditional, direction, {clock: clock for part in parts for clock in part.changed()}) or {}
    effects = [(source, at, clock, at) for clock, source in sources.items() for at in range(puzzle.moduli[clock])]
    return Operator(before, {}, switch.cost, effects)


@dataclass
class Task:
    text: str
    # What a plan costs beyond the puzzle's solution.
    surcharge: int
    has_conditional_effects: bool


def translate(puzzle: Puzzle) -> Task:
    all_operators = [
        operator
        for switch in puzzle.switches
        for direction in switch.directions
        for operator in operators(puzzle, switch, direction)
    ]
    sizes, start = puzzle.moduli, puzzle.start
    goals = [goal for pattern in puzzle.targets for goal in states(pattern)]
    goal = goals[0]
    if len(goals) > 1:
        # A goal is one set of positions, so a choice takes a further variable, and a last step to set it.
        goal = {len(sizes): 1}
        all_operators += [Operator(choice, goal, 1) for choice in goals]
        sizes, start = [*sizes, 2], [*start, 0]

    lines: list[object] = ["begin_version", 3, "end_version", "begin_metric", 1, "end_metric", len(sizes)]
    for clock, size in enumerate(sizes):
        atoms = [f"Atom shows(c{clock}, p{position})" for position in range(size)]
        lines += ["begin_variable", f"var{clock}", -1, size, *atoms, "end_variable"]
    lines += [0, "begin_state", *start, "end_state"]
    lines += ["begin_goal", len(goal), *(f"{clock} {position}" for clock, position in goal.items()), "end_goal"]
    written = [text for index, operator in enumerate(all_operators) if (text := operator.lines(f"press o{index}"))]
    lines += [len(written), *itertools.chain.from_iterable(written), 0]
    is_conditional = any(operator.conditional for operator in all_operators)
    return Task("".join(f"{line}\n" for line in lines), int(len(goals) > 1), is_conditional)
