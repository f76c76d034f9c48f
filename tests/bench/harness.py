"""Timing, reporting and test terrain for the benchmark."""

import json
import statistics
import struct
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from osgeo import gdal, ogr

from turns import Measure

gdal.UseExceptions()

BUILD = Path(__file__).resolve().parents[2] / "build"
LIBRARY_BENCH = BUILD / "tests" / "library_bench"
TILED = ["TILED=YES", "COMPRESS=DEFLATE", "PREDICTOR=3", "NUM_THREADS=ALL_CPUS"]
failures: list[str] = []


@dataclass
class Run:
    seconds: float
    peak_mb: float
    output: str

    def json(self) -> Any:
        return json.loads(self.output)

    def cost(self) -> float:
        return float(self.json()["features"][0]["properties"]["cost"])


def timed(*words: object, runs: int = 1) -> Run:
    """The median time of a whole process. Status 1, "no route", is an answer too."""
    seconds = []
    for _ in range(runs):
        command = ["time", "-f", "%M", *map(str, words)]
        start = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True)
        seconds.append(time.perf_counter() - start)
        if done.returncode != 0 and not (done.returncode == 1 and "route" in done.stderr):
            raise RuntimeError(f"{' '.join(command)}\n{done.stderr}")
    return Run(statistics.median(seconds), int(done.stderr.split()[-1]) / 1024, done.stdout)


def switchback(*words: object, runs: int = 5) -> Run:
    return timed(BUILD / "bin" / "switchback", *words, runs=runs)


def one_run(*words: object) -> Measure:
    return lambda: switchback(*words, runs=1).seconds


def in_memory(*words: object) -> Measure:
    """What library_bench reports."""
    return lambda: float(timed(LIBRARY_BENCH, *words).json()["seconds"])


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def targets(title: str) -> None:
    heading(title, "Work", "Switchback", "Against", "Ratio", "Target")


def faster(work: str, ours: float, peer: str, theirs: float, target: float | None) -> None:
    ratio = theirs / ours
    verdict = f"at least {target:g}" + ("" if ratio >= target else ", **missed**") if target else ""
    row(work, f"{ours:.3f} s", f"{peer}, {theirs:.2f} s", f"{ratio:.1f}", verdict)


def at_most(
    work: str, ours: float, other: str, theirs: float, target: float, unit: str = "s"
) -> None:
    ratio = ours / theirs
    digits = 3 if unit == "s" else 0
    verdict = f"at most {target:g}" + ("" if ratio <= target else ", **missed**")
    row(
        work,
        f"{ours:.{digits}f} {unit}",
        f"{other}, {theirs:.{digits}f} {unit}",
        f"{ratio:.2f}",
        verdict,
    )


def agree(what: str, ours: Any, theirs: Any, share: float) -> None:
    """Notes a failure unless two costs, or two arrays of them, match."""
    error = float(np.max(np.abs(ours - theirs) / np.maximum(theirs, 1e-9)))
    row(what, "", "", f"differs by {error:.5%}", f"at most {share:.2%}")
    if not error <= share:
        failures.append(what)


class Grid:
    """A projected DEM with square cells."""

    def __init__(self, path: Path | str) -> None:
        self.path = str(path)
        self.dataset = gdal.Open(self.path)
        self.cols, self.rows = self.dataset.RasterXSize, self.dataset.RasterYSize
        self.transform = self.dataset.GetGeoTransform()
        self.start = (self.cols // 10, self.rows // 10)
        self.goal = (self.cols * 9 // 10, self.rows * 9 // 10)

    def point(self, cell: tuple[int, int]) -> str:
        x, y = gdal.ApplyGeoTransform(self.transform, cell[0] + 0.5, cell[1] + 0.5)
        return f"{x},{y}"

    def route(self, length: int | None = None) -> list[str]:
        """From a tenth of the way along the diagonal to nine tenths, or for `length` cells."""
        goal = (
            self.goal
            if length is None
            else (self.start[0] + length * 4 // 5, self.start[1] + length * 3 // 5)
        )
        return ["route", self.path, "--from", self.point(self.start), "--to", self.point(goal)]

    def like(
        self, path: str, values: Any, options: list[str] = TILED, placed: bool = True
    ) -> "Grid":
        """Writes other values with the same origin and cells, and if `placed` the same CRS."""
        rows, cols = values.shape
        made = gdal.GetDriverByName("GTiff").Create(path, cols, rows, 1, gdal.GDT_Float32, options)
        made.SetGeoTransform(self.transform)
        made.SetProjection(self.dataset.GetProjection() if placed else "")
        made.GetRasterBand(1).WriteArray(values)
        del made
        return Grid(path)


class Grass:
    """A GRASS location that holds one DEM, imported before any timing."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.mapset = f"grass-{Path(grid.path).stem}/PERMANENT"
        timed(
            "grass",
            "-e",
            "-c",
            grid.path if grid.dataset.GetProjection() else "XY",
            Path(self.mapset).parent,
        )
        self.run("r.in.gdal", "-o", f"input={grid.path}", "output=dem")
        self.run("g.region", "raster=dem")
        self.run("r.mapcalc", "zero = 0.0")

    def run(self, *words: str) -> Run:
        return timed("grass", self.mapset, "--exec", *words)

    def walk(self, *options: str) -> Run:
        return self.solve("r.walk", "elevation=dem", "friction=zero", *options)

    def solve(self, module: str, *options: str) -> Run:
        """That module alone, with enough memory to keep everything there."""
        words = [module, "--overwrite", "--quiet", "output=cost"]
        words += ["memory=8000", f"start_coordinates={self.grid.point(self.grid.start)}", *options]
        self.run("time", "-o", "walk.txt", "-f", "%e %M", *words)
        seconds, kilobytes = Path("walk.txt").read_text().split()
        return Run(float(seconds), int(kilobytes) / 1024, "")

    def costs(self) -> Any:
        self.run("r.out.gdal", "--overwrite", "-c", "input=cost", "output=walk.tif")
        return gdal.Open("walk.tif").ReadAsArray()


def write_trails(grid: Grid, path: str, count: int) -> None:
    """Winding lines of about 750 m. Four in five go on from an earlier line's end or middle."""
    generator = np.random.default_rng(1)
    package = ogr.GetDriverByName("GPKG").CreateDataSource(path)
    layer = package.CreateLayer("trails", grid.dataset.GetSpatialRef(), ogr.wkbLineString)
    package.StartTransaction()
    points, heading = np.zeros((20, 2)), 0.0
    for number in range(count):
        start = points[-1 if generator.random() < 0.7 else 10]
        if number == 0 or generator.random() < 0.2:
            cell = generator.uniform((0, 0), (grid.cols, grid.rows))
            start = np.array(gdal.ApplyGeoTransform(grid.transform, *cell))
            heading = generator.uniform(0, 2 * np.pi)
        headings = heading + np.cumsum(generator.normal(0, 0.3, 19))
        steps = np.c_[np.cos(headings), np.sin(headings)] * generator.uniform(20, 60, (19, 1))
        points, heading = np.r_[[start], start + np.cumsum(steps, axis=0)], headings[-1]
        feature = ogr.Feature(layer.GetLayerDefn())
        header = struct.pack("<BII", 1, ogr.wkbLineString, len(points))
        feature.SetGeometry(ogr.CreateGeometryFromWkb(header + points.astype("<f8").tobytes()))
        layer.CreateFeature(feature)
    package.CommitTransaction()
