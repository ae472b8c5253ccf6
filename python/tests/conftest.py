import pytest

import clocksolve


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def square():
    """Four lamps in two rows, each with a switch of its own. So a start's presses are that start."""
    return clocksolve.Puzzle(clocks=["a", "b", "c", "d"], columns=2, modulus=2, switches=[[0], [1], [2], [3]])


@pytest.fixture
def hard():
    """All lit, it has 2^80 solutions, and no proof ends."""
    return clocksolve.load("lights-out", size=(123, 123))
