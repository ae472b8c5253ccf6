"""Puzzles whose switches depend on the state, as the text of their files."""

import itertools
from collections.abc import Iterable
from random import Random


def file(head: str, switches: Iterable[str], start: object) -> str:
    tables = "".join(f"[[switch]]\n{switch}\n" for switch in switches)
    return f"{head}\n{tables}[[case]]\nname = 'drawn'\nstart = {start}\n"


def table(entries: dict[int, object]) -> str:
    return "{ " + ", ".join(f"{clock} = {faces}" for clock, faces in entries.items()) + " }"


def lit_only(side: int) -> str:
    return file(f"modulus = 2\n[grid]\nrows = {side}\ncolumns = {side}\nif = {{ self = 1 }}", [], 1)


def alternating(side: int) -> str:
    """Presses alternate between lit and dark cells. One more clock holds whose turn it is."""
    turn = f"r0c{side + 1}"
    shape = "/".join(["#" * side + ".o"] + ["#" * side + ".."] * (side - 1))
    target = "/".join(["0" * side + "?"] + ["0" * side] * (side - 1))
    rules = f"if = [{{ self = 1, {turn} = 1 }}, {{ self = 0, {turn} = 0 }}]\nalso = [{{ clocks = ['{turn}'] }}]"
    return file(f"modulus = 2\ntarget = '{target}'\n[grid]\nshape = '{shape}'\n{rules}", [], 1)


def knobs(count: int, random: Random) -> str:
    """A knob also turns another, which its face chooses. The start lies some presses before the target."""
    others = [[random.choice([at for at in range(count) if at != knob]) for _ in range(4)] for knob in range(count)]
    start = [0] * count
    for knob in random.choices(range(count), k=10 * count):
        start[knob] = (start[knob] - 1) % 4
        other = others[knob][start[knob]]
        start[other] = (start[other] - 1) % 4

    def switch(knob: int) -> str:
        parts = (f"{{ if = {table({knob: face})}, clocks = [{other}] }}" for face, other in enumerate(others[knob]))
        return f"clocks = [{knob}]\nalso = [{', '.join(parts)}]"

    return file(f"clocks = {count}\nmodulus = 4", map(switch, range(count)), start)


def arrangement(count: int, switches: Iterable[str], start: list[int], turn: str = "forward") -> str:
    return file(f"clocks = {count}\nmodulus = {count}\nturn = '{turn}'\ntarget = {list(range(count))}", switches, start)


def sliding(rows: int, columns: int, random: Random, slides: int = 1000) -> str:
    cells = range(rows * columns)
    pairs = [
        (a, b) for a in cells for b in cells if abs(a // columns - b // columns) + abs(a % columns - b % columns) == 1
    ]
    start = list(cells)
    for _ in range(slides):
        gap, tile = random.choice([pair for pair in pairs if start[pair[0]] == 0])
        start[gap], start[tile] = start[tile], 0
    return arrangement(len(cells), (f"if = {table({a: 0})}\ncycle = [{a}, {b}]" for a, b in pairs), start)


def reversal(count: int) -> str:
    return f"cycle = {[[at, count - 1 - at] for at in range(count // 2)]}"


def pancakes(count: int, random: Random) -> str:
    return arrangement(count, map(reversal, range(2, count + 1)), random.sample(range(count), count))


def top_spin(count: int, random: Random) -> str:
    """With an even count, every order can be solved."""
    return arrangement(
        count, [f"cycle = {list(range(count))}", reversal(4)], random.sample(range(count), count), "both"
    )


def rotation(random: Random) -> str:
    """Four crossing lines roll until the eight cells in the middle are alike."""
    lines = [[0, 2, 6, 11, 15, 20, 22], [1, 3, 8, 12, 17, 21, 23], list(range(4, 11)), list(range(13, 20))]
    targets = ["??????xxx??xx??xxx??????".replace("x", face) for face in "012"]
    head = f"clocks = 24\nmodulus = 3\nturn = 'both'\ntargets = {targets}"
    return file(head, (f"cycle = {line}" for line in lines), random.sample([0, 1, 2] * 8, 24))


def hanoi(discs: int, pegs: int) -> str:
    def switch(disc: int, source: int, goal: int) -> str:
        elsewhere = [peg for peg in range(pegs) if peg not in (source, goal)]
        return f"if = {table({**dict.fromkeys(range(disc), elsewhere), disc: source})}\nset = {table({disc: goal})}"

    switches = (switch(disc, *pair) for disc in range(discs) for pair in itertools.permutations(range(pegs), 2))
    return file(f"clocks = {discs}\nmodulus = {pegs}\ntarget = {pegs - 1}", switches, 0)


def rings(count: int) -> str:
    def switch(ring: int) -> str:
        return f"clocks = [{ring}]\nif = {table({at: int(at == ring - 1) for at in range(ring)})}"

    return file(f"clocks = {count}\nmodulus = 2", ["clocks = [0]", *map(switch, range(1, count))], 1)


def lock(codes: int, random: Random) -> str:
    """Four wheels, and codes that must never show."""
    avoid = [f"{code:04}" for code in random.sample(range(1, 10_000), codes) if code != 5555]
    head = f"clocks = 4\nmodulus = 10\nturn = 'both'\ntarget = 5\navoid = {avoid}"
    return file(head, (f"clocks = [{wheel}]" for wheel in range(4)), 0)


def small(random: Random) -> dict[str, str]:
    """Quick for every tool, to see that all agree."""
    return {
        "lit-only 4×4": lit_only(4),
        "alternating 3×3": alternating(3),
        "6 knobs": knobs(6, random),
        "sliding 2×3": sliding(2, 3, random),
        "7 pancakes": pancakes(7, random),
        "Top Spin of 6": top_spin(6, random),
        "Hanoi, 5 discs on 4 pegs": hanoi(5, 4),
        "8 rings": rings(8),
    }


def large(random: Random) -> dict[str, str]:
    return {
        "lit-only 5×5": lit_only(5),
        "alternating 5×5": alternating(5),
        "12 knobs": knobs(12, random),
        "sliding 3×3": sliding(3, 3, random),
        "sliding 3×4": sliding(3, 4, random),
        "sliding 4×4": sliding(4, 4, random, 300),
        "12 pancakes": pancakes(12, random),
        "Top Spin of 12": top_spin(12, random),
        "rotation game": rotation(random),
        "Hanoi, 13 discs on 3 pegs": hanoi(13, 3),
        "Hanoi, 12 discs on 4 pegs": hanoi(12, 4),
        "20 rings": rings(20),
        "lock with 3000 forbidden codes": lock(3000, random),
    }
