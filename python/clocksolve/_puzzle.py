"""A puzzle, the ways to get one, and what can be asked of it."""

from __future__ import annotations

import json
import os
import sys
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, SupportsIndex, TypedDict

from . import _arguments, _native
from ._arguments import Cost, Engine, Limits, Moves, State, optional_whole, whole
from ._errors import PuzzleError, PuzzleWarning, bad_input
from ._results import Analysis, Answer, Check, Diff, Level, Printed, Verification

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Changes(TypedDict, total=False):
    """As the command's options of the same names. The size is rows and columns, and the limit is in bytes."""

    size: tuple[SupportsIndex, SupportsIndex] | None
    modulus: SupportsIndex | None
    faces: str | Iterable[str | int] | None
    memory_limit: SupportsIndex | None


class Recipe(NamedTuple):
    """What a puzzle is read from, and so all that its pickle holds."""

    text: bytes
    origin: str
    is_json: bool = False
    stem: str | None = None
    size: tuple[int, int] | None = None
    modulus: int | None = None
    faces: str | None = None
    memory_limit: int | None = None


class Puzzle:
    """Clocks, switches and levels. It never changes, so threads may share it.

    It takes the keys of a puzzle file, with dicts for tables:

    >>> Puzzle(clocks=3, modulus=4, switches=[[0, 1], [1, 2]]).solve([2, 1, 3]).presses
    [2, 1]

    A method's keywords are the command's options. `time_limit` is in seconds, `memory_limit` is in bytes, and
    `threads` is one per core by default.
    """

    def __init__(self, /, **keys: Any) -> None:
        # With a key to a line, an error can show just that key.
        lines = (f"\n{json.dumps(key)}: {_native.key_to_json(key, value)}" for key, value in keys.items())
        self.__setstate__(Recipe(f"{{{','.join(lines)}\n}}".encode(), "<keys>", is_json=True))
        _warn(self._file.warnings())

    def __getstate__(self) -> Recipe:
        return self._recipe

    def __setstate__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._file = _native.File(recipe)

    def __eq__(self, other: object) -> bool:
        return self._recipe == other._recipe if isinstance(other, Puzzle) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._recipe)

    def __repr__(self) -> str:
        return f"<Puzzle {self._file.heading()}>"

    @property
    def name(self) -> str:
        """The `name` key, or else the file's stem."""
        return self._file.title()

    @property
    def description(self) -> str | None:
        """The `description` key."""
        return self._file.description()

    @property
    def clocks(self) -> list[str]:
        """Their names, in the order of a state."""
        return self._file.clocks()

    @property
    def switches(self) -> list[str]:
        """Their names, in the order of an answer's `presses`."""
        return self._file.switches()

    @property
    def cases(self) -> list[str]:
        """Their names."""
        return self._file.cases()

    @property
    def start(self) -> str | None:
        """The `start` key."""
        return self._file.start()

    def solve(
        self,
        start: State | None = None,
        *,
        target: State | None = None,
        case: str | None = None,
        scramble: Moves | None = None,
        engine: Engine = "auto",
        solutions: SupportsIndex | Literal["all"] | None = None,
        explain: bool = False,
        steps: bool = False,
        stats: bool = False,
        **limits: Unpack[Limits],
    ) -> Answer:
        """Finds the cheapest solution, or proves that there is none. A limit gives the status `stopped`."""
        most = _arguments.solutions(solutions)
        wishes = {"solutions": most, "explain": bool(explain), "steps": bool(steps), "stats": bool(stats)}
        target_json = _arguments.target(target)
        level = self._level(start, target_json, case, scramble)
        found = _native.solve(self._file, level, engine, wishes, _arguments.limits(limits))
        return Answer(found, self, target_json, case)

    def solve_many(
        self,
        starts: Iterable[State],
        *,
        target: State | None = None,
        engine: Engine = "auto",
        **limits: Unpack[Limits],
    ) -> list[Answer]:
        """An answer for each start, in order. It is far faster than a loop, since they share their work."""
        if not _arguments.is_list(starts):
            raise bad_input(f"starts must be a list or an array of states, not {type(starts).__name__}")
        target_json = _arguments.target(target)
        found = _native.solve_many(self._file, starts, target_json, engine, _arguments.limits(limits))
        return [Answer(answer, self, target_json, None) for answer in found]

    def analyze(
        self,
        *,
        full: bool = False,
        random_presses: SupportsIndex | None = None,
        start: State | None = None,
        target: State | None = None,
        case: str | None = None,
        scramble: Moves | None = None,
        **limits: Unpack[Limits],
    ) -> Analysis:
        """Describes all starts at once, within a fixed budget of work unless `full`."""
        target_json = _arguments.target(target)
        is_chosen = start is not None or case is not None or scramble is not None
        level = self._level(start, target_json, case, scramble) if is_chosen else None
        presses = optional_whole(random_presses, "random_presses")
        printed, stopped = _native.analyze(
            self._file, level, target_json, bool(full), presses, _arguments.limits(limits)
        )
        return Analysis(Printed(*printed), stopped)

    def check(self, *, deny_warnings: bool = False, engine: Engine = "auto", **limits: Unpack[Limits]) -> Check:
        """Lints the wiring, and proves the cases and requirements."""
        return Check(Printed(*_native.check(self._file, engine, bool(deny_warnings), _arguments.limits(limits))))

    def diff(self, new: Puzzle, *, full: bool = False, **limits: Unpack[Limits]) -> Diff:
        """Says what changes for a player if `new` replaces this puzzle."""
        if not isinstance(new, Puzzle):
            raise bad_input(f"diff takes a Puzzle, not {type(new).__name__}; `load` reads one")
        return Diff(Printed(*_native.diff(self._file, new._file, bool(full), _arguments.limits(limits))))

    def generate(
        self,
        count: SupportsIndex | None = None,
        *,
        cost: Cost | None = None,
        seed: SupportsIndex = 0,
        ramp: bool = False,
        unique: bool = False,
        no_mirrors: bool = False,
        not_greedy: bool = False,
        unsolvable: SupportsIndex = 0,
        target: State | None = None,
        **limits: Unpack[Limits],
    ) -> list[Level]:
        """Makes distinct starts. `cost` is a number, a pair that includes its bounds, or a range.

        If there are fewer than `count`, a `PuzzleWarning` says why.
        """
        unsolvable = whole(unsolvable, "unsolvable", 0, sys.maxsize)
        options = {
            "count": max(unsolvable, 1) if count is None else whole(count, "count", 0, sys.maxsize),
            "cost": None if cost is None else _arguments.costs(cost),
            "seed": whole(seed, "seed"),
            "ramp": bool(ramp),
            "unique": bool(unique),
            "no_mirrors": bool(no_mirrors),
            "not_greedy": bool(not_greedy),
            "unsolvable": unsolvable,
        }
        levels, notes = _native.generate(self._file, options, _arguments.target(target), _arguments.limits(limits))
        _warn(notes)
        return [Level(Printed(*level)) for level in levels]

    def verify(
        self,
        moves: Moves | None = None,
        *,
        counts: Iterable[Any] | None = None,
        start: State | None = None,
        target: State | None = None,
        case: str | None = None,
        scramble: Moves | None = None,
        engine: Engine = "auto",
        **limits: Unpack[Limits],
    ) -> Verification:
        """Replays `moves`, or else `counts`, which has one for each switch."""
        steps = None if moves is None else _arguments.moves(moves)
        presses = None if counts is None else _arguments.counts(counts)
        level = self._level(start, _arguments.target(target), case, scramble)
        printed = _native.verify(self._file, level, steps, presses, engine, _arguments.limits(limits))
        return Verification(Printed(*printed))

    def svg(self) -> str:
        """A picture of the start, or else of the first case."""
        return self._file.svg()

    def _repr_svg_(self) -> str | None:
        try:
            return self.svg()
        except PuzzleError:
            # It is too big to draw, so the notebook shows its text.
            return None

    def _level(
        self, start: State | None, target_json: str | None, case: str | None, scramble: Moves | None
    ) -> _native.Challenge:
        return self._file.challenge(start, target_json, case, None if scramble is None else _arguments.moves(scramble))


def bundled() -> list[str]:
    """The names of the bundled puzzles."""
    return [name for name, _ in _native.bundled()]


def load(path: str | os.PathLike[str], **changes: Unpack[Changes]) -> Puzzle:
    """Reads the puzzle file at `path`, or else the bundled puzzle of that name."""
    path = os.fsdecode(path)
    # A name that is not Unicode can still be opened, but not shown.
    origin = path.encode(errors="replace").decode()
    example = dict(_native.bundled()).get(path)
    try:
        if example is not None and not os.path.isfile(path):
            text = example.encode()
        else:
            with open(path, "rb") as file:
                text = file.read(_native.File.MAX_BYTES + 1)
    except FileNotFoundError as error:
        raise bad_input(f"there is no file {path!r}; {_native.advice(origin)}", "unreadable") from error
    except OSError as error:
        raise bad_input(f"can't read {path!r}: {error.strerror}", "unreadable") from error
    puzzle = _read(Recipe(text, origin, stem=os.path.splitext(os.path.basename(origin))[0]), changes)
    _warn(puzzle._file.warnings())
    return puzzle


def loads(text: str | bytes, **changes: Unpack[Changes]) -> Puzzle:
    """Reads the text of a puzzle file."""
    if not isinstance(text, str | bytes):
        raise bad_input(f"loads takes the text of a file, not {type(text).__name__}; `load` takes a path")
    puzzle = _read(Recipe(text.encode(errors="surrogatepass") if isinstance(text, str) else text, "<text>"), changes)
    _warn(puzzle._file.warnings())
    return puzzle


def _read(recipe: Recipe, changes: Changes) -> Puzzle:
    _arguments.refuse_unknown(changes, Changes.__optional_keys__)
    if (size := changes.get("size")) is not None:
        rows, columns = (whole(side, "a side", 1, sys.maxsize) for side in _arguments.pair(size, "size", "(6, 8)"))
        recipe = recipe._replace(size=(rows, columns))
    if (faces := changes.get("faces")) is not None:
        recipe = recipe._replace(faces=_arguments.faces(faces))
    modulus = optional_whole(changes.get("modulus"), "modulus", 2, 2**31 - 1)
    memory_limit = optional_whole(changes.get("memory_limit"), "memory_limit")
    puzzle = Puzzle.__new__(Puzzle)
    puzzle.__setstate__(recipe._replace(modulus=modulus, memory_limit=memory_limit))
    return puzzle


def _warn(messages: list[str]) -> None:
    """Points at the line that called the caller."""
    for message in messages:
        warnings.warn(message, PuzzleWarning, stacklevel=3)
