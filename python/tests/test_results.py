"""Results: their fields, their text, their pictures and their pickles."""

import importlib.metadata
import json
import pickle
import random
import subprocess
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest
from IPython.core.formatters import DisplayFormatter

import clocksolve
from clocksolve import load

# OEIS A159257 and A075464.
NULLITIES = "0 0 0 4 2 0 0 0 8 0 6 0 0 4 0 8 2 0 16 0 0 0 14 4 0 0 0 0 10 20"
ALL_LIT = "1 4 5 4 15 28 33 40 25 44 55 72 105 56 117 104 147 188 141 224 245 276 231 270 353 356 405 416 345 376"
CALLS = {
    "solve clocksync": lambda puzzle: puzzle.solve(),
    "solve lights-out --case=centre --explain --steps": lambda p: p.solve(case="centre", explain=True, steps=True),
    "solve lights-out --start=1 --solutions=all": lambda puzzle: puzzle.solve(1, solutions="all"),
    "solve lights-out --start=0 --target=same --engine=linear": lambda p: p.solve(0, target="same", engine="linear"),
    "solve lights-out --start=1" + "0" * 24: lambda puzzle: puzzle.solve([1] + [0] * 24),
    "solve jugs --solutions=2": lambda puzzle: puzzle.solve(solutions=2),
    "solve merlin --scramble=1,2": lambda puzzle: puzzle.solve(scramble=["1", "2"]),
    "analyze merlin": lambda puzzle: puzzle.analyze(),
    "analyze trapped-lock --full": lambda puzzle: puzzle.analyze(full=True),
    "analyze merlin --start=0 --random-presses=20": lambda puzzle: puzzle.analyze(start=0, random_presses=20),
    "diff merlin ioi-clocks": lambda puzzle: puzzle.diff(load("ioi-clocks")),
    "diff merlin merlin": lambda puzzle: puzzle.diff(puzzle),
    "check clocksync": lambda puzzle: puzzle.check(),
    "verify ioi-clocks --sequence=4,5,8,9": lambda puzzle: puzzle.verify("4 5 8 9"),
    "verify clocksync --counts=1,0,0,0,0,0,0,0,0,2": lambda puzzle: puzzle.verify(counts=[1] + [0] * 8 + [2]),
    "generate lights-out --cost=3..9 --seed=7": lambda puzzle: puzzle.generate(cost=(3, 9), seed=7)[0],
}


def command(*arguments):
    run = subprocess.run(["clocksolve", *arguments], capture_output=True, encoding="utf-8", check=False)
    assert run.returncode in (0, 1), run.stderr
    return run.stdout


def copied(value):
    return pickle.loads(pickle.dumps(value))


def unquoted(fields):
    """The JSON has large counts as text. No name in these puzzles needs to stay text for a comparison."""
    return json.dumps(fields, sort_keys=True).replace('"', "")


@pytest.mark.parametrize("line", CALLS)
def test_a_result_and_its_pickle_say_what_the_command_says(line):
    arguments = line.split()
    result = CALLS[line](load(arguments[1]))
    fields = json.loads(command(*arguments, "--format=json"))
    del fields["schema"]
    for each in result, copied(result), copied(copied(result)):
        assert str(each) == command(*arguments).rstrip()
        assert unquoted({name: getattr(each, name) for name in fields}) == unquoted(fields)
        assert each == result
    declared = {*type(result).__annotations__, *vars(type(result))}
    assert fields.keys() <= declared, "type checkers must know each field"


def test_a_field_that_the_json_leaves_out_is_none_but_a_slip_is_an_error():
    answer = load("clocksync").solve()
    assert (answer.sequence, answer.lower_bound) == (None, None)
    assert "sequence" in dir(answer) and not hasattr(answer, "sequense")


def test_the_table_of_all_lit_boards():
    boards = [load("lights-out", size=(n, n)) for n in range(1, 31)]
    assert " ".join(str(board.analyze().nullity) for board in boards) == NULLITIES
    assert " ".join(str(board.solve(1).cost) for board in boards) == ALL_LIT


def test_counts_are_integers_however_large():
    analysis = load("lights-out").analyze()
    assert (analysis.solvable_states, analysis.quiet_patterns, analysis.histogram[:3]) == (2**23, 4, [1, 25, 300])
    dials = clocksolve.Puzzle(clocks=900, modulus=999_983, switches=[range(900)])
    assert dials.analyze().states == 999_983**900
    jug = clocksolve.Puzzle(modulus=8, overflow="block", start=0, target=7, matrix=[[2], [3]])
    assert jug.analyze().dead_ends[0]["count"] == 1
    assert load("merlin").diff(load("lights-out")).solvable_states == {"old": 2**9, "new": 2**23}


def test_many_starts_get_their_own_answers_in_order():
    """Enough of them to outlast the cross-checks, and be solved in groups."""
    rng, starts, presses = random.Random(1), [], []
    wiring = [[0, 1, 2], [1, 2], [2, 3], [3]]
    for _ in range(40_000):
        counts = [rng.randrange(4) for _ in wiring]
        turned = [sum(count for count, clocks in zip(counts, wiring) if clock in clocks) for clock in range(4)]
        stuck = rng.random() < 0.1
        starts.append([-amount % 4 for amount in turned] + [int(stuck)])
        presses.append(None if stuck else counts)
    with pytest.warns(clocksolve.PuzzleWarning):
        puzzle = clocksolve.Puzzle(clocks=5, modulus=4, switches=wiring)
    answers = puzzle.solve_many(starts)
    assert [answer.presses for answer in answers] == presses
    assert [answer.cost for answer in answers] == [counts and sum(counts) for counts in presses]
    assert answers[-1].start == " ".join(map(str, starts[-1]))


def test_a_sequence_replays():
    puzzle = load("jugs")
    answer = puzzle.solve()
    assert puzzle.verify(answer.sequence).cost == puzzle.verify(answer.moves).least_cost == answer.cost
    assert not puzzle.verify(answer.moves[:-1])


def test_a_check_fails_on_a_wrong_cost():
    check = clocksolve.Puzzle(modulus=4, matrix=[[1]], case=[{"start": 1, "expect": 2}]).check()
    assert not check and check.diagnostics[0]["code"] == "wrong-cost" and "wrong-cost" in str(check)


def test_levels_have_the_costs_that_were_asked_for(square):
    for cost in (2, 3), range(2, 4):
        levels = square.generate(count=10, cost=cost)
        assert sorted(level.start.count("1") for level in levels) == [2] * 6 + [3] * 4
    assert [level.solvable for level in load("lights-out").generate(unsolvable=2)] == [False, False]
    with pytest.warns(clocksolve.PuzzleWarning, match="only 1 such level"):
        assert [level.start for level in square.generate(5, cost=(4, None))] == ["1 1 1 1"]


def test_a_puzzle_is_pickled_whole():
    Path("gone.toml").write_text("modulus = 2\n[grid]\nrows = 5\ncolumns = 5")
    puzzle = load("gone.toml", size=(3, 3), faces="-,x")
    Path("gone.toml").unlink()
    assert (copied(puzzle), copied(puzzle).name, copied(puzzle).solve("x").cost) == (puzzle, "gone", 5)


def test_an_error_is_pickled_whole(square):
    with pytest.raises(clocksolve.PuzzleError) as caught:
        square.solve("2")
    error = copied(caught.value)
    assert (str(error), error.diagnostics) == (str(caught.value), caught.value.diagnostics)


@pytest.mark.parametrize(
    ("name", "keywords"),
    [
        ("clocksync", {}),
        ("jugs", {}),
        ("lights-out", {"case": "lone corner"}),
        ("lights-out", {"case": "centre", "start": 1}),
        ("lights-out", {"start": 0, "target": 1}),
        ("eight-puzzle", {"start": "2 1 3 4 5 6 7 8 _"}),
    ],
)
def test_an_answer_draws_what_export_does(name, keywords):
    answer = load(name).solve(**keywords)
    exported = command("export", name, "--to=svg", *(f"--{key}={value}" for key, value in keywords.items()))
    assert answer.svg() == copied(answer).svg() == exported


def test_in_a_notebook_users_text_stays_text():
    puzzle = load(Path(__file__).parents[2] / "tests/cli/awkward-names.toml")
    for drawn in puzzle, puzzle.solve():
        shown, _ = DisplayFormatter().format(drawn)
        assert shown.keys() == {"text/plain", "image/svg+xml"}
        picture = ET.fromstring(shown["image/svg+xml"])
        assert '</script><b>시계</b> & "co"' in picture.itertext()
        assert not [node for node in picture.iter() if node.tag.endswith(("}script", "}b", "}i"))]


def test_a_notebook_shows_text_where_there_is_no_picture():
    huge = load("lights-out", size=(1, 20_001))
    for shown in huge, huge.solve(0):
        assert DisplayFormatter().format(shown)[0].keys() == {"text/plain"}
    analysis = load("merlin").analyze()
    assert DisplayFormatter().format(analysis)[0] == {"text/plain": str(analysis)}
    assert DisplayFormatter().format([analysis])[0] == {"text/plain": "[<Analysis always_solvable=True, worst_case=9>]"}


def test_there_is_one_version():
    assert command("--version").split()[1] == clocksolve.__version__ == importlib.metadata.version("clocksolve")
