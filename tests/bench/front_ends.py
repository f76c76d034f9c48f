"""The Python package beside the C++ calls and its peers, and a cluster beside one process."""

import importlib
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from osgeo import gdal

from harness import LIBRARY_BENCH, Grid, agree, at_most, faster, row, targets, timed


def python(grid: Grid, peers: Path) -> None:
    targets("From Python, with arrays in and out, 8 neighbours")
    heights = grid.dataset.ReadAsArray().astype(np.float32)
    np.save("heights.npy", heights)
    script = Path(__file__).with_name("in_python.py")
    plain = grid.like("plain.tif", heights, placed=False)
    bench = [LIBRARY_BENCH, plain.path, "tobler", 8, *grid.start]
    words = [script, "heights.npy", grid.transform[1], *grid.start, *bench]
    seconds = timed(peers / "python", *words).json()
    for peer in ("scikit-image", "xarray-spatial"):
        theirs, opened, fresh = seconds[peer]
        faster("A surface on an open study", opened, peer, theirs, 40)
        faster("The same on a new study", fresh, peer, theirs, None)
    ours, native = seconds["surface"]
    at_most("A surface on an open study", ours, "from C++", native, 1.1)
    for work in ("route", "free route"):
        ours, native = seconds[work]
        at_most(f"A {work} of 50 cells", 1e6 * ours, "from C++", 1e6 * native, 2, "µs")


def side_by_side(grid: Grid, path: str, times: int) -> None:
    """A VRT of so many copies of the DEM each way."""
    left, across, _, top, _, down = grid.transform
    width, height = across * grid.cols, down * grid.rows
    copies = [f"{Path.cwd()}/copy{index}.vrt" for index in range(times * times)]
    for index, copy in enumerate(copies):
        x, y = left + index % times * width, top + index // times * height
        gdal.Translate(copy, grid.path, outputBounds=(x, y, x + width, y + height))
    gdal.BuildVRT(path, copies)


def cluster(grid: Grid) -> None:
    import switchback
    import switchback.dask as spread

    distributed = importlib.import_module("distributed")  # It has no types for these.

    def beside(work: str, ours: Callable[[], Any], whole: Callable[[], Any]) -> Any:
        seconds, results = [], []
        for call in (ours, whole):
            start = time.perf_counter()
            results.append(call())
            seconds.append(time.perf_counter() - start)
        row(
            work,
            f"{seconds[0]:.1f} s",
            f"one process, {seconds[1]:.1f} s",
            f"{seconds[0] / seconds[1]:.2f}",
            "",
        )
        return results[0]

    limit_mb = 360
    targets(f"Two Dask workers of one thread and {limit_mb} MB each")
    side_by_side(grid, "large.vrt", 5)
    rules: dict[str, Any] = {
        "neighbors": 8,
        "max_slope": "90deg",
        "allow_sea": True,
        "dem_crs": "local",
    }
    large, study = switchback.Study("large.vrt", **rules), switchback.Study(grid.path, **rules)
    start = switchback.Cell(row=grid.start[1], col=grid.start[0])
    goal = switchback.Cell(row=start.row + 600, col=start.col + 800)
    how: dict[str, Any] = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "memory_limit": limit_mb << 20,
        "dashboard_address": None,
    }
    with tempfile.TemporaryDirectory() as folder, distributed.LocalCluster(
        host="127.0.0.1", local_directory=folder, **how
    ) as workers, distributed.Client(workers) as client:
        tiled = beside(
            f"A surface of {np.prod(large.shape) * 4 / (limit_mb << 20):.1f} times that limit",
            lambda: spread.surface(client, large, start, "tiled.vrt"),
            lambda: large.surface(start, output="whole.tif"),
        )
        row(
            "Its rounds",
            tiled.rounds,
            f"{tiled.blocks} blocks, solved {tiled.visits} times",
            "",
            "",
        )
        every_7th = [gdal.Open(path).ReadAsArray()[::7, ::7] for path in ("tiled.vrt", "whole.tif")]
        agree("Its costs", np.abs(every_7th[0]), np.abs(every_7th[1]), 1e-4)
        pairs = [
            (start, switchback.Cell(row=goal.row, col=start.col + step)) for step in range(600)
        ]
        beside(
            "600 pairs",
            lambda: spread.route(client, study, pairs=pairs),
            lambda: study.route(pairs=pairs),
        )
        runs: dict[str, Any] = {"dem_error": 5, "runs": 400}
        beside(
            "400 runs",
            lambda: spread.route(client, study, start, goal, **runs),
            lambda: study.route(start, goal, **runs),
        )
        sites: dict[str, Any] = {"grid": "20km", "max_cost": "12h"}
        beside(
            "A density map",
            lambda: spread.network(client, study, **sites),
            lambda: study.network(**sites),
        )
