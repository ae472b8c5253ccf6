"""Times the installed Python module: `python benches/python.py`. Each figure is the median of five runs."""

import random
import statistics
import timeit
from collections.abc import Callable

import clocksolve


def report(what: str, work: Callable[[], object]) -> None:
    # timeit turns the garbage collector off, which a user's program does not.
    seconds = statistics.median(timeit.repeat(work, setup="gc.enable()", number=1, repeat=5))
    print(f"{seconds:7.3f} s  {what}")


def costs(starts: list[list[int]] | list[str]) -> list[int | None]:
    return [answer.cost for answer in clocksolve.load("clocksync").solve_many(starts)]


def all_lit_table() -> list[tuple[int | None, int | None]]:
    boards = (clocksolve.load("lights-out", size=(n, n)) for n in range(1, 31))
    return [(board.analyze().nullity, board.solve(1).cost) for board in boards]


def main() -> None:
    puzzle, rng = clocksolve.load("clocksync"), random.Random(1)
    drawn = [rng.choices([12, 3, 6, 9], k=16) for _ in range(100_000)]
    texts = [level.start for level in puzzle.generate(100_000)]
    solvable = [[int(face) for face in text.split()] for text in texts]
    report("100,000 solvable CLOCKSYNC states, as lists", lambda: costs(solvable))
    report("the same, as text", lambda: costs(texts))
    report("100,000 random CLOCKSYNC states, nearly all unsolvable", lambda: costs(drawn))
    report("1,000 solvable ones, with a call of solve for each", lambda: [puzzle.solve(text) for text in texts[:1000]])
    report("nullity and least presses of the all-lit boards up to 30x30", all_lit_table)


if __name__ == "__main__":
    main()
