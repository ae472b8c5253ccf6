"""Puzzles, states and moves as Python users have them."""

from collections import deque
from decimal import Decimal
from enum import Enum
from pathlib import Path

import numpy as np
import pytest

import clocksolve
from clocksolve import Puzzle, PuzzleError

LOCK = 'clocks = 2\nfaces = ["é", "b"]\ntarget = "é"\nstart = "b é"\nswitches = [[0], [0, 1]]\n'
STATES = [
    "1 0 1 1",
    "1011",
    "10/11",
    "1 0\n1 1\n",
    [1, 0, 1, 1],
    (1, 0, 1, 1),
    ["1", "0", "1", "1"],
    ["10", "11"],
    [[1, 0], (1, 1)],
    [True, False, True, True],
    [1.0, 0.0, 1.0, 1.0],
    deque([1, 0, 1, 1]),
    {"d": 1, "c": 1, "b": 0, "a": 1},
    {"a": True, "b": False, "c": np.True_, "d": True},
    np.array([1, 0, 1, 1], dtype=np.uint8),
    np.array([[1, 1], [0, 1]]).T,
    np.array([[1, 0], [1, 1]], dtype=bool),
    np.array([1.0, 0, 1, 1]),
    np.array(["10", "11"]),
    list(np.array([1, 0, 1, 1])),
    list(np.array([[1, 0], [1, 1]])),
]
ENDLESS = []
ENDLESS.append(ENDLESS)
BAD_STATES = [
    ([1, 0, 1], "expected 4 faces"),
    ([1, 0, 1, 1, 1], "expected 4 faces"),
    ([], "expected 4 faces"),
    ([1], "expected 4 faces"),
    ([10, 1, 1], "`10` is not a face"),
    ([1, 0, 1, 2], "`2` is not a face of clock d"),
    ([1, 0, 1, -1], "`-1` is not a face"),
    ([1, 0, 1, 0.5], "`0.5` is not a face"),
    (["01", "00", "01", "01"], "found 8"),
    ([[1, 0, 1], [1]], "row 1 has 3 faces"),
    (["101", "1"], "row 1 has 3 faces"),
    ([1, 0, 1, None], "targets alone"),
    ([1, 0, 1, float("nan")], "the number nan"),
    ([1, 0, 1, 2**70], "64 bits"),
    ([1, 0, 1, Decimal(1)], "type Decimal"),
    ({0, 1}, "no order"),
    (b"1011", "bytes"),
    ({"a": 1}, "each clock one face"),
    ({"e": 1}, "`e`"),
    ({(0, 0): 1}, "the key"),
    (ENDLESS, "nested"),
]


@pytest.mark.parametrize("state", STATES, ids=repr)
def test_every_form_of_a_state_is_the_same_state(square, state):
    assert square.solve(state).presses == [1, 0, 1, 1]
    assert square.solve_many([state])[0].presses == [1, 0, 1, 1]
    assert square.solve(0, target=state).presses == [1, 0, 1, 1]


@pytest.mark.parametrize(("state", "words"), BAD_STATES, ids=repr)
def test_a_bad_state_names_its_fault(square, state, words):
    with pytest.raises(PuzzleError, match=words):
        square.solve(state)
    with pytest.raises(PuzzleError, match=words) as caught:
        square.solve_many(["0000", state])
    assert "starts[1]" in str(caught.value)


@pytest.mark.parametrize("face", [1, "1", " 1\n", "1,", 1.0, True, np.int64(1), np.True_, np.array(1)], ids=repr)
def test_one_face_stands_for_all_clocks_but_not_among_many_starts(square, face):
    assert square.solve(face).cost == square.solve(0, target=face).cost == 4
    with pytest.raises(PuzzleError, match="single face"):
        square.solve_many([face] * 4)


def test_whole_states_are_not_taken_for_single_faces(square):
    assert [answer.cost for answer in square.solve_many(["1111\n", "11/11", "1 1\n1 1", "[[1, 1], [1, 1]]"])] == [4] * 4
    dial = Puzzle(clocks=1, modulus=5, switches=[[0]])
    assert [answer.cost for answer in dial.solve_many([1, "2\n", [3]])] == [4, 3, 2]


def test_many_starts_come_from_any_iterable_but_text(square):
    boards = np.array([[[0, 0], [0, 1]], [[1, 1], [0, 1]]])
    for starts in boards, boards.reshape(2, 4), (board for board in boards), ("0001\n", "1101\n"):
        assert [answer.cost for answer in square.solve_many(starts)] == [1, 3]
    assert square.solve_many([]) == []
    with pytest.raises(PuzzleError, match="not str"):
        square.solve_many("0001")


@pytest.mark.parametrize(
    ("target", "cost"),
    [
        ([1, None, "?", 1], 2),
        ("1?/?1", 2),
        ({"b": 1}, 1),
        ({2: 1}, 1),
        ("{ b = 1 }", 1),
        ([{"a": 1, "b": 1, "c": 1}, {"c": True, "d": 1}], 2),
        ("same", 0),
        ("= sum(x) == 3", 3),
    ],
)
def test_targets(square, target, cost):
    assert square.solve(0, target=target).cost == square.solve_many(["0000"], target=target)[0].cost == cost


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_read_as_people_save_it(encoding):
    Path("my lock.toml").write_text(LOCK, encoding, newline="\r\n")
    for puzzle in clocksolve.load("my lock.toml"), clocksolve.load(Path("my lock.toml")):
        assert (puzzle.name, puzzle.start, puzzle.solve().cost) == ("my lock", "b é", 1)
    assert clocksolve.loads(LOCK.encode(encoding)).start == clocksolve.loads("\ufeff" + LOCK).start == "b é"


def test_a_file_comes_before_a_bundled_name_but_a_folder_does_not():
    Path("merlin").write_text(LOCK, "utf-8")
    Path("clocksync").mkdir()
    assert [len(clocksolve.load(name).clocks) for name in ("merlin", "clocksync")] == [2, 16]


def test_a_file_that_cannot_be_read():
    Path("old.toml").write_text(LOCK, "cp1252")
    for name, words in ("lights-ot", "`lights-out`"), (".", "can't read"), ("old.toml", "line 2 of old.toml"):
        with pytest.raises(PuzzleError, match=words) as caught:
            clocksolve.load(name)
        assert caught.value.diagnostics[0]["code"] == "unreadable"


def test_an_error_has_the_commands_diagnostic():
    with pytest.raises(ValueError, match="did you mean `modulus`") as caught:
        clocksolve.loads("clocks = 1\nmodulos = 2\nswitches = [[0]]")
    first = caught.value.diagnostics[0]
    assert (first["code"], first["line"], first["column"]) == ("unknown-key", 2, 1)
    assert "\x1b" not in str(caught.value)
    with pytest.raises(PuzzleError, match='"modulos": 2'):
        Puzzle(clocks=1, modulos=2, switches=[[0]])


def test_keys_take_pythons_values():
    puzzle = Puzzle(modulus=np.int32(5), matrix=np.eye(3, dtype=bool), start=range(3), name=None)
    assert puzzle.solve().presses == [0, 4, 3]
    torus = Puzzle(modulus=2, grid={"rows": 3, "columns": 3, "wrap": np.True_, "self": True})
    assert torus.solve("111/100/100").moves == [("r0c0", 1)]


def test_booleans_are_faces_in_every_key_that_holds_faces():
    light = {"if": {0: False}, "set": {1: True}}
    puzzle = Puzzle(clocks=2, modulus=2, start=False, target={1: True}, avoid={0: True}, switch=[light])
    assert puzzle.solve().cost == 1


@pytest.mark.parametrize(
    "keys",
    [
        {"switches": [[True, False]]},
        {"switches": {"set": np.array([True, False])}},
        {"switch": [{"clocks": [True, False]}]},
        {"switch": [{"cycle": [True, False]}]},
        {"switch": [{"clocks": [0], "if": True}]},
        {"graph": {"edges": [[True, False]]}},
    ],
    ids=repr,
)
def test_a_mask_is_not_read_as_clocks_0_and_1(keys):
    with pytest.raises(PuzzleError, match="true"):
        Puzzle(clocks=2, modulus=2, **keys)


def test_members_of_an_enum_go_by_their_values():
    red = Enum("Button", {"RED": "red"}, type=str).RED
    puzzle = Puzzle(clocks=[red], modulus=2, switches={red: [red]})
    assert puzzle.switches == ["red"] and puzzle.verify([(red, 1)], start={red: 1})


def test_counts_and_faces_take_booleans_and_arrays(square):
    assert square.verify(counts=np.array([[True, False], [True, True]]), start="1011")
    for faces in [False, True], np.array([0.0, 1.0]):
        assert clocksolve.load("lights-out", faces=faces).solve(True).cost == 15


def test_changes_for_one_run():
    puzzle = clocksolve.load("lights-out", size=np.array([1, 3]), modulus=3, faces=["-", "x", "o"])
    assert (puzzle.clocks, puzzle.solve("xxx").cost) == (["r0c0", "r0c1", "r0c2"], 2)


def test_a_slip_in_a_wiring_warns_at_the_callers_line():
    with pytest.warns(clocksolve.PuzzleWarning, match="duplicate-switch") as caught:
        Puzzle(clocks=1, modulus=2, switches=[[0], [0]])
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    "moves",
    [
        "a,b*2",
        "a b2",
        ["a", "b", "b"],
        ["a", "b*2"],
        [("a", 1), ["B", np.int8(2)]],
        [{"switch": "a", "times": 1}, "b2"],
    ],
    ids=repr,
)
def test_every_form_of_moves(moves):
    puzzle = Puzzle(clocks=2, modulus=5, switches={"a": [0], "b": [1]})
    assert puzzle.verify(moves, start=0).state == puzzle.solve(scramble=moves).start == "1 2"


def test_a_switch_may_have_any_name():
    puzzle = Puzzle(clocks=2, modulus=3, start=1, switches={"up, left": [0], "x*2": [1]})
    assert puzzle.verify(puzzle.solve().moves)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda puzzle: puzzle.solve(), "no `start`"),
        (lambda puzzle: puzzle.solve(0, scramble="0"), "not both"),
        (lambda puzzle: puzzle.solve(case="x"), "no case is called"),
        (lambda puzzle: puzzle.solve(0, engine="fast"), "choose auto"),
        (lambda puzzle: puzzle.solve(0, time_limit="10s"), "number of seconds"),
        (lambda puzzle: puzzle.solve(0, time_limit=float("nan")), "number of seconds"),
        (lambda puzzle: puzzle.solve(0, memory_limit="1GiB"), "whole number"),
        (lambda puzzle: puzzle.solve(0, threads=0), "at least 1"),
        (lambda puzzle: puzzle.solve(0, solutions=-1), "at least 1"),
        (lambda puzzle: puzzle.analyze(random_presses=5), "no `start`"),
        (lambda puzzle: puzzle.diff("new.toml"), "takes a Puzzle"),
        (lambda puzzle: puzzle.generate(cost=(9, 3)), "at least 9"),
        (lambda puzzle: puzzle.generate(cost=range(1, 9, 2)), "step"),
        (lambda puzzle: puzzle.generate(1, unsolvable=2), "more than the count"),
        (lambda puzzle: puzzle.verify([1, 0, 1, 1], start=0), "switch or a count"),
        (lambda puzzle: puzzle.verify(counts=[1], start=0), "expected 4 counts"),
        (lambda puzzle: puzzle.verify(counts=[], start=0), "expected 4 counts"),
        (lambda puzzle: puzzle.verify("9", start=0), "no switch is called"),
        (lambda puzzle: puzzle.verify(start=0), "either moves or counts"),
        (lambda _: clocksolve.load("hanoi").verify(counts=[]), "order of presses"),
        (lambda _: clocksolve.load("lights-out", size=5), "pair"),
        (lambda _: clocksolve.load("lights-out", size={4, 3}), "pair"),
        (lambda _: clocksolve.load("lights-out", faces={"off", "on"}), "no order"),
        (lambda _: clocksolve.load("lights-out", faces=b"-x"), "bytes"),
        (lambda _: clocksolve.load("lights-out", faces=["", "dark red"]), "separator"),
        (lambda puzzle: puzzle.solve_many({"0001", "1111"}), "not set"),
        (lambda puzzle: puzzle.solve(0, solutions=np.array([1, 2])), "whole number"),
        (lambda puzzle: puzzle.solve(0, time_limit=np.array([1, 2])), "number of seconds"),
        (lambda puzzle: puzzle.verify(counts=b"1011", start=0), "bytes"),
        (lambda puzzle: puzzle.verify(counts=[{1, 0}, {1, 0}], start=0), "no order"),
        (lambda puzzle: puzzle.verify(counts=[{0: 1, 1: 1}] * 2, start=0), "whole number"),
        (lambda puzzle: puzzle.verify([{1: 3, 2: 1}], start=0), "pair"),
    ],
)
def test_bad_arguments(square, call, words):
    with pytest.raises(PuzzleError, match=words):
        call(square)


def test_a_misspelt_keyword_is_not_passed_over(square):
    with pytest.raises(TypeError, match="timelimit"):
        square.solve(0, timelimit=1)
    with pytest.raises(TypeError, match="sise"):
        clocksolve.load("lights-out", sise=(2, 2))
