"""Seeded generators for the kinds of wiring that people make."""

from collections.abc import Callable, Iterable
from itertools import combinations
from random import Random

from everyday_puzzle import Puzzle, Switch

Kind = Callable[[Random], Puzzle]


def turning(clocks: Iterable[int], cost: int = 1, cap: int | None = None) -> Switch:
    return Switch(dict.fromkeys(clocks, 1), cost, cap)


def scrambled(
    random: Random, modulus: int | list[int], switches: list[Switch], turn: str = "forward", presses: int | None = None
) -> Puzzle:
    """A solvable start: every switch was turned by any amount, or there were just a few presses."""
    count = 1 + max(clock for switch in switches for clock in switch.steps)
    moduli = modulus if isinstance(modulus, list) else [modulus] * count
    start = [0] * count
    for switch in switches if presses is None else random.sample(switches, presses):
        amount = 1 if presses else random.randrange(max(moduli) ** 2 if switch.cap is None else switch.cap + 1)
        for clock, step in switch.steps.items():
            start[clock] = (start[clock] - amount * step) % moduli[clock]
    return Puzzle(moduli, switches, start, [0] * count, turn)


def priced(random: Random, switches: list[Switch], dearest: int = 9) -> list[Switch]:
    return [Switch(switch.steps, random.randint(1, dearest), switch.cap) for switch in switches]


def partly_free(random: Random, puzzle: Puzzle, share: float) -> Puzzle:
    puzzle.target = [None if random.random() < share else 0 for _ in puzzle.moduli]
    return puzzle


def all_alike(puzzle: Puzzle) -> Puzzle:
    puzzle.target = None
    return puzzle


def runs(count: int, lengths: Iterable[int], ring: bool = False) -> list[Switch]:
    places = [(first, length) for length in lengths for first in range(count) if ring or first + length <= count]
    return [turning(clock % count for clock in range(first, first + length)) for first, length in sorted(places)]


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


def bars(rows: int, columns: int, length: int) -> list[Switch]:
    across, down = [(0, at) for at in range(length)], [(at, 0) for at in range(length)]
    return stamps(rows, columns, across) + stamps(rows, columns, down)


def crosses(size: int) -> list[Switch]:
    return stamps(size, size, [(0, 0), (0, 1), (1, 0), (0, -1), (-1, 0)], cut=True)


def singles(count: int, cost: int) -> list[Switch]:
    return [turning([clock], cost) for clock in range(count)]


def subsets(count: int) -> list[Switch]:
    return [turning(clocks) for size in range(1, count + 1) for clocks in combinations(range(count), size)]


def drawn_sets(random: Random, clocks: int, count: int, sizes: tuple[int, int], cap: int | None = None) -> list[Switch]:
    return [turning(sorted(random.sample(range(clocks), random.randint(*sizes))), cap=cap) for _ in range(count)]


def lines(size: int) -> list[Switch]:
    rows = [turning(range(row * size, (row + 1) * size)) for row in range(size)]
    return rows + [turning(range(column, size * size, size)) for column in range(size)]


def rectangles(size: int) -> list[Switch]:
    shapes = [(rows, columns) for rows in range(1, size + 1) for columns in range(1, size + 1)]
    cells = [[(row, column) for row in range(rows) for column in range(columns)] for rows, columns in shapes]
    return [switch for shape in cells for switch in stamps(size, size, shape)]


def edges(random: Random, count: int, extra: int) -> list[tuple[int, int]]:
    """A tree, and so many more edges."""
    tree = {(random.randrange(node), node) for node in range(1, count)}
    return sorted(tree | set(random.sample(list(combinations(range(count), 2)), extra)))


def neighbourhoods(random: Random, count: int, extra: int) -> list[Switch]:
    switches = singles(count, 1)
    for a, b in edges(random, count, extra):
        switches[a].steps[b] = switches[b].steps[a] = 1
    return switches


def pipes(random: Random, count: int, extra: int) -> list[Switch]:
    return [Switch({a: 1, b: -1}) for a, b in edges(random, count, extra)]


def gears(random: Random, count: int, switch_count: int) -> Puzzle:
    moduli = [random.choice([8, 10, 12, 15, 20, 24, 30]) for _ in range(count)]
    switches = singles(count, 1) + drawn_sets(random, count, switch_count - count, (2, 3))
    for switch in switches[count:]:
        switch.steps = {clock: random.choice([1, -1, 2, -2, 3]) for clock in switch.steps}
    return scrambled(random, moduli, switches, "both")


def coins(random: Random, clocks: int, count: int, modulus: int, largest: int) -> Puzzle:
    switches = [Switch({clock: random.randint(1, largest) for clock in range(clocks)}) for _ in range(count)]
    return scrambled(random, modulus, switches)


def placed_stamps(random: Random, size: int, count: int) -> Puzzle:
    """Each stamp has a clock of its own, which says that it is used."""
    switches, start = [], [0] * size * size + [1] * count
    for stamp in range(count):
        shape = random.sample([(row, column) for row in range(2) for column in range(3)], random.randint(2, 4))
        places = stamps(size, size, shape)
        for clock in random.choice(places).steps:
            start[clock] ^= 1
        switches += [turning([*place.steps, size * size + stamp]) for place in places]
    return Puzzle([2] * len(start), switches, start, [0] * len(start))


def counters(random: Random, clocks: int, count: int, most: int) -> Puzzle:
    """Counters that only rise must land on totals of up to `most`."""
    switches = drawn_sets(random, clocks, count, (2, clocks - 1))
    counts = [random.randint(0, most // count) for _ in switches]
    totals = [0] * clocks
    for switch, presses in zip(switches, counts, strict=True):
        for clock in switch.steps:
            totals[clock] += presses
    return Puzzle([max(totals) + 2] * clocks, switches, [0] * clocks, list(totals), blocks=True)


def counter_machine(random: Random) -> Puzzle:
    clocks = random.randint(4, 10)
    return counters(random, clocks, random.randint(clocks - 2, clocks + 3), 300)


def lock(random: Random, plates: int) -> Puzzle:
    """Plates of seven positions that stop at their ends, each dragging a few others. Legal presses scramble it."""
    switches = []
    for plate in range(plates):
        dragged = random.sample(range(plates), random.randint(0, 2))
        switches.append(Switch({other: random.choice([1, -1]) for other in dragged} | {plate: 1}))
    start = [3] * plates
    for _ in range(100 * plates):
        switch, sign = random.choice(switches), random.choice([1, -1])
        moved = [position + sign * switch.steps.get(plate, 0) for plate, position in enumerate(start)]
        start = moved if all(0 <= position < 7 for position in moved) else start
    return Puzzle([7] * plates, switches, start, [3] * plates, "both", blocks=True)


KINDS: dict[str, Kind] = {
    "row-of-lamps": lambda r: scrambled(r, 2, runs(1000, [1, 2])),
    "row-of-dials": lambda r: scrambled(r, 10, runs(20, [1, 2])),
    "bike-lock": lambda r: scrambled(r, 10, runs(200, [1, 2, 3]), "both"),
    "dominoes-10": lambda r: scrambled(r, 2, bars(10, 10, 2)),
    "dominoes-14": lambda r: scrambled(r, 2, bars(14, 14, 2)),
    "tree": lambda r: scrambled(r, 2, neighbourhoods(r, 500, 0) + singles(500, 2)),
    "half-free": lambda r: partly_free(r, scrambled(r, 2, crosses(12)), 0.5),
    "single-flips": lambda r: scrambled(r, 2, singles(49, 3) + crosses(7)),
    "luggage-lock": lambda r: scrambled(r, 26, runs(6, range(1, 7)), "both"),
    "subsets-100": lambda r: scrambled(r, 100, subsets(4)),
    "subsets-360": lambda r: scrambled(r, 360, subsets(5)),
    "priced-dials": lambda r: scrambled(r, 60, priced(r, drawn_sets(r, 4, 100, (1, 4)), 99)),
    "priced-lamps": lambda r: scrambled(r, 4, priced(r, drawn_sets(r, 8, 1000, (1, 4)), 99)),
    "once-each": lambda r: scrambled(r, 1000, drawn_sets(r, 3, 40, (1, 3), cap=1)),
    "counters-10": lambda r: counters(r, 10, 13, 500),
    "counters-16": lambda r: counters(r, 16, 24, 5000),
    "lock-7": lambda r: lock(r, 7),
    "lock-12": lambda r: lock(r, 12),
    "ring-of-lamps": lambda r: scrambled(r, 2, priced(r, runs(500, [1, 2, 3], ring=True))),
    "ring-of-dials": lambda r: scrambled(r, 12, runs(40, [1, 2], ring=True), "both"),
    "ring-of-degrees": lambda r: scrambled(r, 360, runs(16, [1, 2], ring=True)),
    "row-of-degrees": lambda r: scrambled(r, 360, runs(60, [1, 2]), "both"),
    "row-of-millions": lambda r: scrambled(r, 1_000_000, runs(20, [1, 2])),
    "row-all-alike": lambda r: all_alike(scrambled(r, 60, runs(12, [1, 2]), "both")),
    "row-any-turn": lambda r: scrambled(r, 100, priced(r, runs(30, [1, 2])), "any"),
    "ladder": lambda r: scrambled(r, 6, bars(2, 60, 2)),
    "dominoes-20": lambda r: scrambled(r, 2, bars(20, 20, 2)),
    "dominoes-30-light": lambda r: scrambled(r, 2, bars(30, 30, 2), presses=60),
    "dominoes-priced": lambda r: scrambled(r, 2, priced(r, bars(22, 22, 2))),
    "dominoes-mod-3": lambda r: scrambled(r, 3, bars(10, 10, 2)),
    "dominoes-mod-4": lambda r: scrambled(r, 4, bars(12, 12, 2)),
    "dominoes-mod-10": lambda r: scrambled(r, 10, bars(7, 7, 2)),
    "bars-mod-2": lambda r: scrambled(r, 2, bars(11, 11, 3)),
    "bars-mod-3": lambda r: scrambled(r, 3, bars(8, 8, 3)),
    "bars-light": lambda r: scrambled(r, 4, bars(16, 16, 3), presses=40),
    "mostly-free": lambda r: partly_free(r, scrambled(r, 2, crosses(40)), 0.7),
    "half-free-20": lambda r: partly_free(r, scrambled(r, 2, crosses(20)), 0.5),
    "half-free-mod-3": lambda r: partly_free(r, scrambled(r, 3, crosses(14)), 0.6),
    "single-flips-light": lambda r: scrambled(r, 2, singles(225, 3) + crosses(15), presses=20),
    "rows-and-columns": lambda r: scrambled(r, 1000, lines(12), "both"),
    "lines-and-cells": lambda r: scrambled(r, 3, lines(6) + singles(36, 1)),
    "rectangles": lambda r: scrambled(r, 2, rectangles(5)),
    "intervals-12": lambda r: scrambled(r, 10, runs(12, range(1, 13)), "both"),
    "intervals-forward": lambda r: scrambled(r, 10, runs(25, range(1, 26))),
    "intervals-of-lamps": lambda r: scrambled(r, 2, priced(r, runs(20, range(1, 21)), 99)),
    "graph-edges": lambda r: scrambled(r, 2, priced(r, [turning(edge) for edge in edges(r, 200, 200)])),
    "graph-pipes": lambda r: scrambled(r, 12, priced(r, pipes(r, 24, 16)), "both"),
    "graph-lamps": lambda r: scrambled(r, 2, neighbourhoods(r, 100, 25) + singles(100, 2)),
    "tree-of-dials": lambda r: scrambled(r, 60, [turning(edge) for edge in edges(r, 60, 0)] + singles(60, 2)),
    "gears": lambda r: gears(r, 6, 14),
    "set-cover": lambda r: scrambled(r, 2, priced(r, drawn_sets(r, 40, 200, (2, 5)), 20)),
    "set-cover-mod-5": lambda r: scrambled(r, 5, priced(r, drawn_sets(r, 16, 80, (1, 4)), 20)),
    "capped-dials": lambda r: scrambled(r, 24, drawn_sets(r, 8, 30, (1, 4), cap=3)),
    "subsets-8": lambda r: scrambled(r, 60, subsets(8)),
    "subsets-all-alike": lambda r: all_alike(scrambled(r, 100_000, drawn_sets(r, 6, 14, (1, 4)), "both")),
    "any-turn-degrees": lambda r: scrambled(r, 360, priced(r, drawn_sets(r, 6, 24, (1, 4))), "any"),
    "coins": lambda r: coins(r, 1, 8, 1_000_003, 5000),
    "coins-two-dials": lambda r: coins(r, 2, 8, 3600, 100),
    "stamps": lambda r: placed_stamps(r, 4, 14),
}
