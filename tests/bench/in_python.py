"""Times the Python package beside two peers in one interpreter, and prints JSON.

Runs in the peers' own environment: in_python.py HEIGHTS.npy CELL_METRES COLUMN ROW
"""

import json
import statistics
import sys
import timeit
from collections.abc import Callable

import numpy as np
import peers
from switchback import Cell, Study


def median(work: Callable[[], object], runs: int) -> float:
    return statistics.median(timeit.repeat(work, number=1, repeat=runs))


def main(array: str, cell: float, col: int, row: int) -> None:
    heights = np.load(array)
    start, goal = Cell(row=row, col=col), Cell(row=row + 30, col=col + 40)

    def opened(neighbors: int | str) -> Study:
        return Study(heights, cell_size=cell, neighbors=neighbors, max_slope="90deg")

    study, free = opened(8), opened("any")
    seconds = {
        "surface": median(lambda: np.asarray(study.surface(start)), 9),
        "fresh": median(lambda: np.asarray(opened(8).surface(start)), 9),
        "route": median(lambda: study.route(start, goal).cost, 501),
        "free route": median(lambda: free.route(start, goal).cost, 501),
    }
    friction = 1 + 4 * np.hypot(*np.gradient(heights, cell))
    for name, prepare in (
        ("scikit-image", peers.scikit_image),
        ("xarray-spatial", peers.xarray_spatial),
    ):
        seconds[name] = median(prepare(friction, cell, [(col, row)]), 1)
    print(json.dumps(seconds))


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4]))
