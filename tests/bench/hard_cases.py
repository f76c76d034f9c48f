"""Awkward inputs and the slower options, mostly against one read of the DEM."""

import json
from pathlib import Path

import numpy as np
import numpy.typing as npt
from osgeo import gdal
from scipy import ndimage

from harness import Grid, Run, at_most, one_run, switchback, targets, timed
from turns import in_turns

Heights = npt.NDArray[np.float32]


def read_seconds(grid: Grid) -> float:
    """One thread decoding the whole file, without the start of the process."""
    words = ["gdal_translate", "-q", "-of", "MEM", grid.path, ""]
    return timed(*words).seconds - timed(*words, "-srcwin", 0, 0, 1, 1).seconds


def maze(grid: Grid) -> Run:
    """Lanes of 3 cells, between walls of one that leave a gap at alternate ends."""
    heights = np.full((1000, 1000), 100.0)
    heights[3::8, :-3] = heights[7::8, 3:] = np.nan
    lanes = grid.like("maze.tif", heights, placed=False)
    return switchback(
        "route", lanes.path, "--from", lanes.point((1, 1)), "--to", lanes.point((1, 997)), runs=3
    )


def round_a_lake(grid: Grid, vertices: int) -> Run:
    """A shore of 60 cells' radius, with bays at every scale."""
    turn = np.linspace(0, 2 * np.pi, vertices, endpoint=False)
    cell = grid.transform[1]
    wiggles = sum(np.sin(waves * turn) / waves**0.6 for waves in (7, 61, 499, vertices // 7))
    radius = 60 * cell * (1 + 0.3 * wiggles)
    col, row = grid.start
    x, y = gdal.ApplyGeoTransform(grid.transform, col + 100, row + 100)
    ring = np.c_[x + radius * np.cos(turn), y + radius * np.sin(turn)].round(3).tolist()
    crs = {"type": "name", "properties": {"name": grid.dataset.GetProjection()}}
    lake = {"type": "Polygon", "crs": crs, "coordinates": [ring + ring[:1]]}
    Path("lake.geojson").write_text(json.dumps(lake))
    gdal.VectorTranslate("lake.gpkg", "lake.geojson", accessMode="overwrite")
    ends = ["--from", grid.point(grid.start), "--to", grid.point((col + 200, row + 200))]
    return switchback(
        "route", grid.path, *ends, "--avoid", "lake.gpkg", "--clearance", "200m", runs=3
    )


def across_lidar(grid: Grid, heights: Heights, side: int) -> Run:
    """The DEM's middle at 1 m, with 5 cm of noise."""
    cell = grid.transform[1]
    first = (grid.rows // 2, grid.cols // 2)
    coarse = heights[first[0] :, first[1] :][: int(side / cell) + 2, : int(side / cell) + 2]
    fine = ndimage.zoom(coarse, cell, order=3)[:side, :side]
    fine += 0.05 * np.random.default_rng(1).standard_normal(fine.shape, dtype=np.float32)
    lidar = grid.like("lidar.tif", fine, ["TILED=YES"], placed=False)
    lidar.dataset = None
    placed = gdal.Open("lidar.tif", gdal.GA_Update)
    placed.SetGeoTransform((0, 1, 0, 0, 0, -1))
    del placed
    return switchback(*Grid("lidar.tif").route(), "--max-grade", "8%", "--snap", "50m", runs=1)


def in_small_tiles(grid: Grid, heights: Heights) -> tuple[Run, Run]:
    """63 x 63 files of 63 cells a side, and the same in one."""
    side = 63
    one = grid.like("one.tif", heights[: side * side, : side * side])
    Path("tiles").mkdir()
    for top in range(0, side * side, side):
        for left in range(0, side * side, side):
            packed = ["COMPRESS=DEFLATE", "PREDICTOR=3"]
            gdal.Translate(
                f"tiles/{top}-{left}.tif",
                one.dataset,
                srcWin=(left, top, side, side),
                creationOptions=packed,
            )
    return switchback("route", "tiles", *one.route()[2:], runs=3), switchback(*one.route())


def fenced_in(grid: Grid, heights: Heights) -> list[Run]:
    """A route at 3% to the top of a mesa, and a matrix with and without a point on an island."""
    col, row = grid.goal
    raised = heights.copy()
    raised[row - 10 : row + 11, col - 10 : col + 11] = (
        heights[row - 12 : row + 13, col - 12 : col + 13].max() + 500
    )
    mesa = grid.like("mesa.tif", raised)
    limited = ["--max-grade", "3%"]
    near = [grid.point((grid.start[0] + 20 * i, grid.start[1] + 15 * (i % 3))) for i in range(8)]
    raised[row - 11 : row + 12, col - 11 : col + 12] = np.nan
    raised[row - 10 : row + 11, col - 10 : col + 11] = 100
    island = grid.like("island.tif", raised)
    matrices = []
    for points in (near + [grid.point(grid.goal)], near):
        Path("points.csv").write_text("\n".join(["x,y", *points]))
        matrices.append(
            switchback("matrix", island.path, "--points", "points.csv", "--snap", "1km", runs=3)
        )
    return [switchback(*mesa.route(), *limited, runs=3), *matrices]


def report(grid: Grid, heights: Heights, data: Path | None) -> None:
    targets("Hard cases, whole process")
    surface = ["surface", grid.path, "--from", grid.point(grid.start), "-o", "s.tif"]
    wide = {
        "The long route at 10%": (one_run(*grid.route(), "--max-grade", "10%"), 1.6),
        "The long route with `minetti`": (one_run(*grid.route(), "--model", "minetti"), 1.6),
        "The long route with 80 neighbours": (one_run(*grid.route(), "--neighbors", 80), 1.4),
        "The default `surface`, written": (one_run(*surface), 1.8),
    }
    read, *seconds = in_turns(
        lambda: read_seconds(grid), *(run for run, _ in wide.values()), runs=5
    )
    for (work, (_, target)), ours in zip(wide.items(), seconds):
        at_most(work, ours, "one read", read, target)

    def in_reads(work: str, run: Run, target: float) -> None:
        at_most(work, run.seconds, "one read", read, target)

    if data:
        levels = ",".join(f"{10 * i}min" for i in range(1, 101))
        words = ["surface", data / "dem" / "N42E001.hgt", "--from", "1.53,42.545"]
        in_reads(
            "100 isochrones", switchback(*words, "--isochrones", levels, "-o", "i.gpkg", runs=3), 3
        )
    in_reads("A serpentine maze", maze(grid), 4)
    lake = round_a_lake(grid, 20_000)
    in_reads("`--clearance` round a lake of 20,000 vertices", lake, 2)
    at_most(
        "The same with 200,000", round_a_lake(grid, 200_000).seconds, "20,000", lake.seconds, 10
    )
    tiles, one = in_small_tiles(grid, heights)
    at_most("The long route on 3,969 files", tiles.seconds, "one file", one.seconds, 3)
    unreachable, fenced, unfenced = fenced_in(grid, heights)
    in_reads("An unreachable goal at 3%", unreachable, 1)
    at_most("A matrix with a fenced-in point", fenced.seconds, "without it", unfenced.seconds, 2)
    tenth, large = (across_lidar(grid, heights, side) for side in (3162, 10_000))
    at_most("8% across 100 million cells of lidar", large.seconds, "a tenth", tenth.seconds, 13)
