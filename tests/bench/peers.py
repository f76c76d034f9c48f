"""Times one Python peer's solve on arrays that are already in memory, and prints JSON.

Runs in the peers' own environment: peers.py NAME ARRAY.npy CELL_METRES COLUMN,ROW...
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

Array = Any
Cells = list[tuple[int, int]]
Solve = Callable[[], Array]


def scipy_tobler(heights: Array, cell: float, sources: Cells) -> Solve:
    from scipy import sparse

    rows, cols = heights.shape
    index = np.arange(rows * cols, dtype=np.int32).reshape(rows, cols)
    starts, ends, costs = [], [], []
    for down, right in [(d, r) for d in (-1, 0, 1) for r in (-1, 0, 1) if d or r]:
        here = np.s_[max(-down, 0) : rows - max(down, 0), max(-right, 0) : cols - max(right, 0)]
        there = np.s_[max(down, 0) : rows - max(-down, 0), max(right, 0) : cols - max(-right, 0)]
        run = cell * np.hypot(down, right)
        grade = (heights[there].astype(float) - heights[here]) / run
        starts.append(index[here].ravel())
        ends.append(index[there].ravel())
        costs.append((run * 0.6 * np.exp(3.5 * np.abs(grade + 0.05))).ravel())
    edges = (np.concatenate(starts), np.concatenate(ends))
    graph = sparse.csr_matrix((np.concatenate(costs), edges), shape=(rows * cols,) * 2)
    nodes = [index[row, col] for col, row in sources]
    return lambda: sparse.csgraph.dijkstra(graph, indices=nodes)[0].reshape(rows, cols)


def scikit_image(friction: Array, cell: float, sources: Cells) -> Solve:
    from skimage.graph import MCP_Geometric

    search = MCP_Geometric(friction.astype(float), sampling=(cell, cell))
    return lambda: search.find_costs([(row, col) for col, row in sources])[0]


def xarray_spatial(friction: Array, cell: float, sources: Cells) -> Solve:
    import xarray
    from xrspatial import cost_distance

    def labelled(values: Array) -> Any:
        axes = {"y": np.arange(values.shape[0]) * cell, "x": np.arange(values.shape[1]) * cell}
        return xarray.DataArray(values, dims=["y", "x"], coords=axes)

    seeds = np.zeros_like(friction)
    for col, row in sources:
        seeds[row, col] = 1
    cost_distance(labelled(friction[:9, :9].copy()), labelled(friction[:9, :9].copy()))  # Compiles.
    return lambda: cost_distance(labelled(seeds), labelled(friction)).values


def main(name: str, array: str, cell: str, *points: str) -> None:
    prepare = {"scipy": scipy_tobler, "scikit-image": scikit_image, "xarray": xarray_spatial}[name]
    sources = [(int(col), int(row)) for col, row in (point.split(",") for point in points)]
    solve = prepare(np.load(array), float(cell), sources)
    start = time.perf_counter()
    field = solve()
    seconds = time.perf_counter() - start
    np.save("field.npy", field)
    centre = field[field.shape[0] // 2, field.shape[1] // 2]
    last = field[sources[-1][1], sources[-1][0]]
    print(json.dumps({"seconds": seconds, "centre": float(centre), "last": float(last)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
