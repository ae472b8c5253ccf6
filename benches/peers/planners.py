"""Times `clocksolve solve` beside the planners Fast Downward and SymK, checks that they agree, and prints a table.

Needs `pip install --no-deps up-fast-downward up-symk`. Each time is that of whole processes. The
translation to SAS+ is not charged to the planners.
"""

import importlib.util
import json
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from random import Random

import planners_puzzles
from harness import duration, export, measure, options_parser, print_row, speed_up
from planners_rules import Puzzle, UnsupportedError
from planners_sas import Task, translate

UNSOLVABLE = "unsolvable"
# The exit codes with which a planner says that it has run out of states.
NO_PLAN = (11, 12)


@dataclass
class Run:
    seconds: float
    # The least cost or UNSOLVABLE, unless the tool gave up.
    answer: str | None

    def __str__(self) -> str:
        return duration(self.seconds) if self.answer else "–"


@dataclass
class Planner:
    name: str
    package: str
    search: str
    takes_conditional_effects: bool = True

    def program(self, name: str) -> Path | None:
        spec = importlib.util.find_spec(self.package)
        if spec is None or spec.origin is None:
            raise SystemExit(f"{self.package} is not installed")
        return next(Path(spec.origin).parent.glob(f"*/builds/release/bin/{name}"), None)

    def run(self, task: Task, folder: Path, limit: float) -> Run:
        if task.has_conditional_effects and not self.takes_conditional_effects:
            return Run(0, None)
        task_file = folder / "output.sas"
        task_file.write_text(task.text)
        # SymK's preprocessor rewrites the task in place.
        commands = [[str(program)] for program in [self.program("preprocess")] if program]
        commands.append([str(self.program("downward")), "--search", self.search])
        began = time.perf_counter()
        try:
            for command in commands:
                given = task_file.read_text()
                done = subprocess.run(
                    command, input=given, check=False, capture_output=True, text=True, cwd=folder, timeout=limit
                )
        except subprocess.TimeoutExpired:
            return Run(limit, None)
        seconds = time.perf_counter() - began
        if cost := re.search(r"Plan cost: (\d+)", done.stdout):
            return Run(seconds, str(int(cost[1]) - task.surcharge))
        return Run(seconds, UNSOLVABLE if done.returncode in NO_PLAN else None)


PLANNERS = [
    Planner("Fast Downward, blind", "up_fast_downward", "astar(blind())"),
    Planner("Fast Downward, iPDB", "up_fast_downward", "astar(ipdb())", takes_conditional_effects=False),
    Planner("SymK", "up_symk", "sym_bd()"),
]


def solve(binary: str, file: Path, level: str, limit: float) -> Run:
    command = [binary, "solve", str(file), "--format", "json", "--time-limit", f"{round(limit)}s"]
    # An export calls the top-level start "start".
    seconds, printed = measure(command if level == "start" else [*command, "--case", level])
    result = json.loads(printed)
    return Run(seconds, {"solved": str(result.get("cost")), UNSOLVABLE: UNSOLVABLE}.get(result["status"]))


def compare(name: str, text: str, binary: str, folder: Path, limit: float) -> None:
    file = folder / "puzzle.toml"
    file.write_text(text)
    exported = export(binary, file)
    for level in exported["levels"]:
        case = level["name"]
        task = translate(Puzzle(exported, level))
        ours = solve(binary, file, case, limit)
        theirs = [planner.run(task, folder, limit) for planner in PLANNERS]
        answers = {run.answer for run in [ours, *theirs] if run.answer}
        if len(answers) > 1:
            raise SystemExit(f"the answers to {name}, {case} differ: {[ours, *theirs]}")
        finished = [run.seconds for run in theirs if run.answer]
        ratio = speed_up(min(finished, default=limit) / ours.seconds, bool(finished))
        title = name if len(exported["levels"]) == 1 else f"{name}, {case}"
        print_row(title, min(answers, default="?"), ours, *theirs, ratio if ours.answer else "–")


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--files", type=Path, nargs="+", default=[], help="solve these files' cases instead")
    parser.add_argument("--small", action="store_true", help="only check that all agree on small puzzles")
    parser.add_argument("--limit", type=float, default=60, help="seconds for each run")
    options = parser.parse_args()

    draw = planners_puzzles.small if options.small else planners_puzzles.large
    puzzles = {path.stem: path.read_text() for path in options.files} or draw(Random(options.seed))
    print_row("Puzzle", "Answer", "clocksolve", *(planner.name for planner in PLANNERS), "Lead")
    print("|---|" + "--:|" * (len(PLANNERS) + 3))
    with tempfile.TemporaryDirectory() as folder:
        for name, text in puzzles.items():
            try:
                compare(name, text, options.binary, Path(folder), options.limit)
            except UnsupportedError as error:
                print(f"| {name} | no translation for {error} |")


if __name__ == "__main__":
    main()
