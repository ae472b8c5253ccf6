"""The kinds of argument that several methods take, checked and put into the form that `_native` wants."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from typing import Any, Literal, SupportsFloat, SupportsIndex, TypeAlias, TypedDict

from . import _native
from ._errors import bad_input

MAX_U64 = 2**64 - 1
MAX_I64 = 2**63 - 1
MAX_THREADS = 1024

Engine: TypeAlias = Literal["auto", "exhaustive", "bfs", "linear", "all"]
# Text, one face for all clocks, faces or rows of them in any sequence or array, or a dict by clock.
State: TypeAlias = str | SupportsIndex | Iterable[Any]
# Text, or items that are each text, a switch's name with its presses, or a move of a `sequence`.
Moves: TypeAlias = str | Iterable[str | tuple[str | SupportsIndex, SupportsIndex] | Mapping[str, Any]]
Cost: TypeAlias = SupportsIndex | range | tuple[SupportsIndex | None, SupportsIndex | None]


class Limits(TypedDict, total=False):
    """In seconds for the whole call, in bytes, and a count."""

    time_limit: SupportsFloat | None
    memory_limit: SupportsIndex | None
    threads: SupportsIndex | None


def whole(value: Any, name: str, least: int = 0, most: int = MAX_U64) -> int:
    # Sizes and counts are often written as 1e6.
    number = int(value) if isinstance(value, float) and value.is_integer() else value
    try:
        number = operator.index(number)
    except TypeError:
        raise bad_input(f"{name} must be a whole number, not {value!r}") from None
    if not least <= number <= most:
        raise bad_input(f"{name} must be at least {least}" if number < least else f"{name} must be at most {most}")
    return number


def optional_whole(value: Any, name: str, least: int = 0, most: int = MAX_U64) -> int | None:
    return None if value is None else whole(value, name, least, most)


def pair(value: Any, name: str, example: str) -> tuple[Any, Any]:
    items = () if isinstance(value, str | bytes) or not isinstance(value, Iterable) else tuple(value)
    if len(items) != 2:
        raise bad_input(f"{name} must be a pair such as {example}, not {value!r}")
    return items


def refuse_unknown(keywords: Mapping[str, object], known: frozenset[str]) -> None:
    if unknown := keywords.keys() - known:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")


def limits(given: Limits) -> _native.Limits:
    refuse_unknown(given, Limits.__optional_keys__)
    time = given.get("time_limit")
    if time is not None and not (isinstance(time, SupportsFloat) and float(time) >= 0):
        raise bad_input(f"time_limit must be a number of seconds, from 0 up, not {time!r}")
    return _native.Limits(
        None if time is None else float(time),
        optional_whole(given.get("memory_limit"), "memory_limit"),
        optional_whole(given.get("threads"), "threads", 1, MAX_THREADS),
    )


def target(value: State | None) -> str | None:
    return None if value is None else _native.to_json(value, "target", is_state=True)


def moves(value: Moves) -> list[tuple[str, int | None]]:
    if isinstance(value, AbstractSet | Mapping) or not isinstance(value, Iterable):
        raise bad_input(f"moves must be text or a list, not {type(value).__name__}")
    return [_move(item) for item in ([value] if isinstance(value, str) else value)]


def _move(item: Any) -> tuple[str, int | None]:
    if isinstance(item, str):
        return item, None
    if isinstance(item, SupportsIndex) and not isinstance(item, Iterable):
        raise bad_input(f"the move {item} may be a switch or a count; write the switch as '{item}', or give counts=")
    if isinstance(item, Mapping) and item.keys() == {"switch", "times"}:
        item = item["switch"], item["times"]
    switch, times = pair(item, "a move", "('red', 2)")
    return str(switch), whole(times, "a move's presses", -MAX_I64, MAX_I64)


def counts(value: Iterable[Any]) -> list[int]:
    """Flat, or in the rows of a board."""
    if isinstance(value, str | AbstractSet | Mapping) or not isinstance(value, Iterable):
        raise bad_input(f"counts must be a list of numbers, not {type(value).__name__}")
    rows = (item if isinstance(item, Iterable) else [item] for item in value)
    return [whole(count, "a count", -MAX_I64, MAX_I64) for row in rows for count in row]


def costs(value: Cost) -> tuple[int, int]:
    """The least and the most."""
    least: Any
    most: Any
    if isinstance(value, range):
        if value.step != 1:
            raise bad_input("a range of costs must have the step 1")
        least, most = value.start, value.stop - 1
    else:
        least, most = pair(value, "cost", "(3, 9)") if isinstance(value, Iterable) else (value, value)
    least = 0 if least is None else whole(least, "cost")
    return least, MAX_U64 if most is None else whole(most, "the highest cost", least)
