"""The peers that run in Python or PARI. Each time is that of the solve alone, without set-up."""

import os
import subprocess
import time

import flint
from instances import Instance
from ortools.sat.python import cp_model


def cp_sat(instance: Instance, limit: float) -> tuple[float, int | None]:
    """Seconds, and the least cost if it was proved, on the model A·x − m·k = b."""
    model, modulus = cp_model.CpModel(), instance.modulus
    counts = [model.new_int_var(0, modulus - 1, "") for _ in instance.matrix]
    for column, position in zip(zip(*instance.matrix), instance.start):
        most_laps = sum(map(abs, column))
        laps = model.new_int_var(-most_laps if min(column) < 0 else 0, most_laps, "")
        turned = sum(step * count for step, count in zip(column, counts) if step)
        model.add(turned - modulus * laps == -position % modulus)
    moves = counts
    if instance.turn == "any":
        moves = [model.new_bool_var("") for _ in counts]
        for count, is_used in zip(counts, moves):
            model.add(count <= (modulus - 1) * is_used)
    model.minimize(sum(moves))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = os.cpu_count()
    solver.parameters.max_time_in_seconds = limit
    is_proved = solver.solve(model) == cp_model.OPTIMAL
    return solver.wall_time, round(solver.objective_value) if is_proved else None


def flint_rref(instance: Instance) -> tuple[float, bool]:
    """Seconds, and whether there is a solution. The modulus must be prime."""
    rows = [[*column, -position % instance.modulus] for column, position in zip(zip(*instance.matrix), instance.start)]
    matrix = flint.nmod_mat(rows, instance.modulus)
    began = time.perf_counter()
    reduced, rank = matrix.rref()
    seconds = time.perf_counter() - began
    return seconds, any(int(reduced[rank - 1, switch]) for switch in range(len(instance.matrix)))


def pari_matsolvemod(instance: Instance) -> tuple[float, bool]:
    """Seconds, and whether there is a solution."""
    rows = ";".join(",".join(map(str, column)) for column in zip(*instance.matrix))
    script = (
        f"A=[{rows}];b=-{instance.start}~;t=getwalltime();x=matsolvemod(A,{instance.modulus},b);"
        'print(getwalltime()-t," ",type(x))'
    )
    printed = subprocess.run(["gp", "-q", "-s", "2G"], input=script, text=True, capture_output=True, check=True)
    milliseconds, kind = printed.stdout.split()
    return int(milliseconds) / 1000, kind == "t_COL"
