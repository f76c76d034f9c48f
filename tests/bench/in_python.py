"""Times the Python package beside two peers in one interpreter, and prints JSON.

Runs in the peers' own environment: in_python.py HEIGHTS.npy CELL_METRES COLUMN ROW BENCH...
BENCH is the start of a library_bench command for the same heights.
"""

import json
import statistics
import subprocess
import sys
import timeit
from collections.abc import Callable

import numpy as np
import peers
from switchback import Cell, Study
from turns import Measure, in_turns


def median(work: Callable[[], object], runs: int) -> Measure:
    return lambda: statistics.median(timeit.repeat(work, number=1, repeat=runs))


def main(array: str, cell: float, col: int, row: int, bench: list[str]) -> None:
    heights = np.load(array)
    start, goal = Cell(row=row, col=col), Cell(row=row + 30, col=col + 40)

    def opened(neighbors: int | str) -> Study:
        return Study(heights, cell_size=cell, neighbors=neighbors, max_slope="90deg")

    def native(*words: str) -> Measure:
        return lambda: float(json.loads(subprocess.check_output([*bench, *words]))["seconds"])

    study, free = opened(8), opened("any")
    surface = median(lambda: np.asarray(study.surface(start)), 5)
    fresh = median(lambda: np.asarray(opened(8).surface(start)), 5)
    seconds = {
        "surface": in_turns(surface, native("surface", "neighbors=8")),
        "route": in_turns(
            median(lambda: study.route(start, goal).cost, 201), native("route", "neighbors=8")
        ),
        "free route": in_turns(median(lambda: free.route(start, goal).cost, 201), native("route")),
    }
    friction = 1 + 4 * np.hypot(*np.gradient(heights, cell))
    for name, prepare in (
        ("scikit-image", peers.scikit_image),
        ("xarray-spatial", peers.xarray_spatial),
    ):
        solve = median(prepare(friction, cell, [(col, row)]), 1)
        seconds[name] = in_turns(solve, surface, fresh, runs=3)
    print(json.dumps(seconds))


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4]), sys.argv[5:])
