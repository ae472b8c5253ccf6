"""Results. Their fields come from the command's JSON, and are listed here only for type checkers and editors."""

from __future__ import annotations

import json
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, cast

from . import _native
from ._errors import PuzzleError

if TYPE_CHECKING:
    from ._puzzle import Puzzle

Status = Literal["solved", "unsolvable", "stopped"]


class Printed(NamedTuple):
    json: str
    text: str


class Result:
    """The fields of a command's JSON as attributes, and its text as `str`."""

    # Those that `repr` shows.
    _SUMMARY: tuple[str, ...] = ()

    def __init__(self, printed: Printed | Kept | _native.Answer) -> None:
        self._printed = printed

    def to_dict(self) -> dict[str, Any]:
        """The fields that the command's JSON has."""
        fields: dict[str, Any] = json.loads(self._printed.json)
        del fields["schema"]
        return fields

    @cached_property
    def _fields(self) -> dict[str, Any]:
        return self.to_dict()

    # Hidden, so that a type checker still finds a misspelt field.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if not name.startswith("_") and (name in self._fields or name in type(self).__annotations__):
                return self._fields.get(name)
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}", name=name, obj=self)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *type(self).__annotations__, *self._fields})

    def __eq__(self, other: object) -> bool:
        return self._identity() == other._identity() if type(other) is type(self) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> object:
        return self._printed.json

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {', '.join(f'{name}={getattr(self, name)!r}' for name in self._SUMMARY)}>"

    def __str__(self) -> str:
        return self._printed.text

    def _repr_pretty_(self, printer: Any, _is_cycle: bool) -> None:
        # IPython's list of results would be pages of text.
        printer.text(str(self) if len(printer.stack) == 1 else repr(self))


class Kept(NamedTuple):
    """All that a `_native.Answer` can tell, in a form that can be pickled."""

    status: str
    cost: int | None
    presses: list[int] | None
    moves: list[tuple[str, int]] | None
    start: str
    json: str
    text: str
    verdict: str


class Answer(Result):
    """What `Puzzle.solve` found for one start."""

    case: str | None
    lower_bound: int | None
    sequence: list[dict[str, Any]] | None
    solutions: list[list[int]] | None
    sequences: list[list[dict[str, Any]]] | None
    engines: dict[str, str]
    reasons: dict[str, str] | None
    certificate: dict[str, Any] | None
    obstacles: list[dict[str, str]] | None
    explanation: dict[str, Any] | None
    stats: list[dict[str, Any]] | None

    _SUMMARY = ("status", "cost")
    _printed: Kept | _native.Answer

    def __init__(
        self, printed: Kept | _native.Answer, puzzle: Puzzle, target_json: str | None, case: str | None
    ) -> None:
        self._printed = printed
        self._target_json = target_json
        # It may have given only the target, and is then not the answer's `case`.
        self._case = case
        self.puzzle = puzzle

    # These three go round the JSON, since a sweep reads them from each of its answers.
    @property
    def status(self) -> Status:
        """Only `solved` is proved cheapest."""
        return cast("Status", self._printed.status)

    @property
    def cost(self) -> int | None:
        """That of the best solution found."""
        return self._printed.cost

    @property
    def presses(self) -> list[int] | None:
        """Each switch's net count."""
        return self._printed.presses

    @property
    def moves(self) -> list[tuple[str, int]] | None:
        """The switches to press and how often, in an order that works."""
        return self._printed.moves

    @property
    def start(self) -> str:
        """The state that was solved."""
        return self._printed.start

    def svg(self) -> str:
        """A picture of the start, beside the presses to make."""
        file = self.puzzle._file
        level = file.challenge(self.start if self.case is None else None, self._target_json, self._case, None)
        return file.svg_of_moves(level, self.moves or [], self._printed.verdict)

    def _repr_svg_(self) -> str | None:
        try:
            return self.svg()
        except PuzzleError:
            # It is too big to draw, so the notebook shows its text.
            return None

    def _identity(self) -> object:
        return self._printed.json, self.start

    def __reduce__(self) -> tuple[Any, ...]:
        kept = Kept._make(getattr(self._printed, name) for name in Kept._fields)
        return Answer, (kept, self.puzzle, self._target_json, self._case)


def _integer(digits: str | None) -> int | None:
    """As `int`, which may refuse more than 640 digits, and takes minutes for a million."""

    def by_halves(digits: str) -> int:
        half = len(digits) // 2
        return int(digits) if half < 320 else by_halves(digits[:-half]) * pow(10, half) + by_halves(digits[-half:])

    return None if digits is None else by_halves(digits)


class Analysis(Result):
    """What holds for all starts. A field is None where it was not determined."""

    states: int
    solvable_states: int | None
    always_solvable: bool | None
    quiet_patterns: int | None
    quiet_basis: list[list[int]] | None
    rank: int | None
    nullity: int | None
    invariants: list[dict[str, Any]] | None
    parts: int
    worst_case: int | None
    hardest_start: str | None
    histogram: list[int] | None
    reversible: bool
    dead_ends: list[dict[str, Any]]
    random_play: list[dict[str, Any]] | None

    _SUMMARY = ("always_solvable", "worst_case")

    def __init__(self, printed: Printed, stopped: str | None) -> None:
        super().__init__(printed)
        self.stopped = stopped
        """The limit that cut the work short, in words."""

    def to_dict(self) -> dict[str, Any]:
        """The fields that the command's JSON has, but with integers for the counts that are text there."""
        fields = super().to_dict()
        for table in fields, *fields["dead_ends"]:
            for name in table.keys() & {"states", "solvable_states", "quiet_patterns", "reachable_states", "count"}:
                table[name] = _integer(table[name])
        fields["histogram"] = fields["histogram"] and [_integer(count) for count in fields["histogram"]]
        return fields


class Check(Result):
    """Whether a puzzle's cases and requirements hold. It is true only if they do."""

    file: str
    ok: bool
    diagnostics: list[dict[str, Any]]
    cases: list[dict[str, Any]]
    skipped: int

    _SUMMARY = ("file", "ok")

    def __bool__(self) -> bool:
        return self.ok


class Diff(Result):
    """What changed between two versions of a puzzle. A figure is None where it was not determined."""

    same: bool
    clocks: dict[str, list[str]]
    switches: dict[str, list[str]]
    cases: list[dict[str, Any]]
    edited_cases: dict[str, list[str]]
    states: dict[str, int | None]
    solvable_states: dict[str, int | None]
    worst_case: dict[str, int | None]
    rules: list[str]
    presentation: list[str]

    _SUMMARY = ("same",)

    def to_dict(self) -> dict[str, Any]:
        """The fields that the command's JSON has, but with integers for the counts that are text there."""
        fields = super().to_dict()
        for name in "states", "solvable_states":
            fields[name] = {version: _integer(count) for version, count in fields[name].items()}
        return fields


class Level(Result):
    """A start that `Puzzle.generate` made."""

    start: str
    cost: int | None
    solvable: bool

    _SUMMARY = ("start", "cost")

    def to_dict(self) -> dict[str, Any]:
        """The fields that the command's JSON has, and always `solvable`."""
        fields = super().to_dict()
        fields.setdefault("solvable", True)
        return fields


class Verification(Result):
    """Where somebody's presses lead. It is true only if they reach the target."""

    state: str
    legal: bool
    reaches_target: bool
    cost: int
    least_cost: int | None
    reason: str | None

    _SUMMARY = ("reaches_target", "cost")

    def __bool__(self) -> bool:
        return self.reaches_target
