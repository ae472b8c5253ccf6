"""Limits, threads, signals and pipes, for the module and for the command. A timeout here only ends a hang."""

import json
import multiprocessing
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import clocksolve

LONG_OUTPUT = ["export", "lights-out", "--size=60x60", "--start=1", "--to=lp"]
BOARD = 'clocksolve.load("lights-out", size=(123, 123))'
# The histogram of their six billion orders takes minutes.
PANCAKES = """
clocks = 13
modulus = 13
target = "0 1 2 3 4 5 6 7 8 9 10 11 12"
switch = [{ for = "n in range(2, 14)", cycle = "= [[i, n - 1 - i] for i in range(n // 2)]" }]
"""


@pytest.fixture
def spawn():
    children = []

    def spawn(*arguments, sigint="--default-signal=INT"):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        children.append(subprocess.Popen(["env", sigint, *arguments], **pipes))
        return children[-1]

    yield spawn
    for child in children:
        child.kill()
        child.communicate()


def test_a_limit_is_no_error(hard):
    answer = hard.solve(1, time_limit=0.2)
    assert answer.status == "stopped" and answer.lower_bound >= 0
    assert [answer.status for answer in hard.solve_many([[1] * 123**2] * 2, time_limit=0.2)] == ["stopped"] * 2
    assert clocksolve.load("lights-out").solve(1, engine="bfs", memory_limit=1000).status == "stopped"
    assert "time limit" in clocksolve.loads(PANCAKES).analyze(full=True, time_limit=0.2).stopped
    assert clocksolve.load("clocksync").check(time_limit=0).diagnostics[0]["code"] == "undecided"
    with pytest.warns(clocksolve.PuzzleWarning, match="time limit"):
        assert hard.generate(cost=7000, time_limit=0.2) == []
    assert clocksolve.load("merlin").solve(0, time_limit=float("inf"), memory_limit=1e9).status == "solved"


def test_other_threads_run_and_solve_meanwhile(hard, square):
    solving = threading.Thread(target=hard.solve, args=[1], kwargs={"time_limit": 3})
    solving.start()
    time.sleep(0.2)
    assert square.solve(1).cost == 4 and solving.is_alive()
    solving.join()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_has_threads_too():
    puzzle, starts = clocksolve.load("lights-out"), [[1] * 25] * 100
    answers = puzzle.solve_many(starts)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(puzzle.solve_many, [starts]).get(timeout=60) == answers


@pytest.mark.parametrize(
    ("puzzle", "call"),
    [
        (BOARD, "solve(1)"),
        (BOARD, "solve_many([[1] * 123**2] * 9)"),
        (f"clocksolve.loads({PANCAKES!r})", "analyze(full=True)"),
        (BOARD, "generate(cost=7000)"),
    ],
    ids=["solve", "solve_many", "analyze", "generate"],
)
def test_ctrl_c_raises_and_ends_the_work(spawn, puzzle, call):
    script = f"""
import clocksolve, os, time
puzzle = {puzzle}
try:
    print(flush=True)
    puzzle.{call}
except KeyboardInterrupt:
    while len(os.listdir("/proc/self/task")) > 1:
        time.sleep(0.01)
    print(clocksolve.load("clocksync").solve().cost)
"""
    child = spawn(sys.executable, "-c", script)
    child.stdout.readline()
    time.sleep(0.3)
    child.send_signal(signal.SIGINT)
    assert child.communicate(timeout=30) == ("9\n", "")


@pytest.mark.parametrize("program", [["clocksolve"], [sys.executable, "-m", "clocksolve"]], ids=["script", "module"])
@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("solve", 0, "Total: 9 presses"),
        ("solve --help", 0, "Usage: clocksolve solve"),
        ("solve lights-out --start=1" + "0" * 24, 1, "Unsolvable"),
        ("solve --nonsense", 2, "--nonsense"),
        ("solve \udcff.toml", 2, "there is no file"),
        ("solve lights-out --size=123x123 --start=1 --time-limit=100ms", 3, "Stopped"),
    ],
    ids=range(6),
)
def test_exit_codes(spawn, program, line, code, words):
    child = spawn(*program, *line.split())
    assert words in "".join(child.communicate(timeout=60)) and child.returncode == code


def test_the_command_prints_its_answer_on_ctrl_c(spawn):
    # The first case's answer shows that the second is under way.
    Path("hard.toml").write_text("modulus = 2\ngrid = { rows = 123, columns = 123 }\ncase = [{start = 0}, {start = 1}]")
    child = spawn("clocksolve", "solve", "hard.toml", "--format=json")
    child.stdout.readline()
    time.sleep(0.2)
    child.send_signal(signal.SIGINT)
    output, errors = child.communicate(timeout=30)
    assert (json.loads(output)["status"], errors, child.returncode) == ("stopped", "", 130)


def test_the_command_ignores_ctrl_c_if_its_parent_does(spawn):
    child = spawn("clocksolve", *LONG_OUTPUT, sigint="--ignore-signal=INT")
    child.stdout.readline()
    child.send_signal(signal.SIGINT)
    assert child.stdout.read().endswith("End\n") and child.wait() == 0


def test_a_closed_pipe_ends_the_command_quietly(spawn):
    child = spawn("clocksolve", "generate", "lights-out", "--count=1000000")
    child.stdout.readline()
    child.stdout.close()
    assert (child.stderr.read(), child.wait()) == ("", 0)
