"""The kinds of argument that several methods take, checked and put into the form that `_native` wants."""

from __future__ import annotations

import json
import operator
import re
import sys
from collections.abc import Iterable, Mapping, Reversible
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


def is_list(value: object) -> bool:
    """Whether it gives its items in an order. Text, a dict and a table give something else than their items."""
    if isinstance(value, AbstractSet):
        return isinstance(value, Reversible)
    is_other = isinstance(value, str | bytes | bytearray | Mapping) or hasattr(value, "columns")
    return isinstance(value, Iterable) and not is_other and getattr(value, "ndim", 1) > 0


def _items(value: object, name: str) -> list[Any]:
    """As lists, text and numbers."""
    items = json.loads(_native.to_json(value, name))
    if not isinstance(items, list):
        raise bad_input(f"{name} must be a list, not {type(value).__name__}")
    return items


def pair(value: Any, name: str, example: str) -> tuple[Any, Any]:
    items = tuple(value) if is_list(value) else ()
    if len(items) != 2:
        raise bad_input(f"{name} must be a pair such as {example}, not {value!r}")
    return items


def refuse_unknown(keywords: Mapping[str, object], known: frozenset[str]) -> None:
    if unknown := keywords.keys() - known:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")


def limits(given: Limits) -> _native.Limits:
    refuse_unknown(given, Limits.__optional_keys__)
    time: Any = given.get("time_limit")
    is_number = isinstance(time, SupportsFloat) and not isinstance(time, str) and not is_list(time)
    if time is not None and not (is_number and time >= 0):
        raise bad_input(f"time_limit must be a number of seconds, from 0 up, not {time!r}")
    return _native.Limits(
        None if time is None else float(min(time, MAX_U64)),
        optional_whole(given.get("memory_limit"), "memory_limit"),
        optional_whole(given.get("threads"), "threads", 1, MAX_THREADS),
    )


def target(value: State | None) -> str | None:
    return None if value is None else _native.to_json(value, "target")


def moves(value: Moves) -> list[tuple[str, int | None]]:
    if not (isinstance(value, str) or is_list(value)):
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
    name = switch if isinstance(switch, str) else str(whole(switch, "a switch that is no text"))
    return name, whole(times, "a move's presses", -MAX_I64, MAX_I64)


def counts(value: Iterable[Any]) -> list[int]:
    """Flat, or in the rows of a board."""
    rows = (item if isinstance(item, list) else [item] for item in _items(value, "counts"))
    return [whole(count, "a count", -MAX_I64, MAX_I64) for row in rows for count in row]


def faces(value: str | Iterable[str | int]) -> str:
    """As the command takes them."""
    if isinstance(value, str):
        return value
    names = [
        face if isinstance(face, str) else str(whole(face, "a face that is no text", -MAX_I64))
        for face in _items(value, "faces")
    ]
    for name in names:
        # Joined to the others, it would be no face or several.
        if not re.fullmatch(r"[^\s,;/|\[\](){}]+", name):
            raise bad_input(f"the face {name!r} is empty or holds a separator", "bad-face")
    return " ".join(names)


def solutions(value: object) -> int | None:
    is_all = isinstance(value, str) and value.lower() == "all"
    return sys.maxsize if is_all else optional_whole(value, "solutions", 1, sys.maxsize)


def costs(value: Cost) -> tuple[int, int]:
    """The least and the most."""
    least: Any
    most: Any
    if isinstance(value, range):
        if value.step != 1:
            raise bad_input("a range of costs must have the step 1")
        least, most = value.start, value.stop - 1
    else:
        least, most = pair(value, "cost", "(3, 9)") if is_list(value) else (value, value)
    least = 0 if least is None else whole(least, "cost")
    return least, MAX_U64 if most is None else whole(most, "the highest cost", least)
