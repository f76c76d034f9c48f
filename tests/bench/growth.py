"""Each feature through each interface, on a job and on one ten times its size."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from osgeo import gdal, ogr

from harness import BUILD, TILED, Grid, heading, row, switchback, timed, write_trails

OF_STUDY = {
    *"max_grade cell_size trails stay_on_trails cost cost_unit".split(),
    *"friction classes penalty within imagery snap crs".split(),
}


@dataclass
class Job:
    work: str
    command: str
    options: dict[str, Any]
    output: str = "out.gpkg"
    is_viewed: bool = False

    def words(self) -> list[str]:
        flags = {"--" + name.replace("_", "-"): value for name, value in self.options.items()}
        return [flag if value is True else f"{flag}={value}" for flag, value in flags.items()]


def write_shapes(grid: Grid, path: str, wkts: list[str]) -> str:
    package = ogr.GetDriverByName("GPKG").CreateDataSource(path)
    layer = package.CreateLayer("shapes", grid.dataset.GetSpatialRef())
    layer.CreateField(ogr.FieldDefn("name"))
    package.StartTransaction()
    for number, wkt in enumerate(wkts):
        feature = ogr.Feature(layer.GetLayerDefn())
        feature.SetField("name", f"n{number}")
        feature.SetGeometry(ogr.CreateGeometryFromWkt(wkt))
        layer.CreateFeature(feature)
    package.CommitTransaction()
    return path


def write_points(grid: Grid, path: str, count: int) -> str:
    cells = np.random.default_rng(count).integers(0, (grid.cols, grid.rows), (count, 2))
    return write_shapes(grid, path, [f"POINT({grid.point(at).replace(',', ' ')})" for at in cells])


def write_parcels(grid: Grid, path: str, side: int) -> str:
    corners = [(0, 0), (side, 0), (side, side), (0, side), (0, 0)]
    rings = (
        ",".join(grid.point((col + x, top + y)).replace(",", " ") for x, y in corners)
        for col in range(-1, grid.cols, side)
        for top in range(-1, grid.rows, side)
    )
    return write_shapes(grid, path, [f"POLYGON(({ring}))" for ring in rings])


def write_recording(grid: Grid, path: str, fixes: int) -> str:
    """A fix each second, at a walk along the diagonal, with wander."""
    wander = np.random.default_rng(1).normal(0, 2, (fixes, 2))
    x, y = map(float, grid.point(grid.start).split(","))
    rows = (f"{x + i * 0.8 + dx},{y - i * 0.8 + dy},{i}\n" for i, (dx, dy) in enumerate(wander))
    Path(path).write_text("x,y,time\n" + "".join(rows))
    return path


def jobs_on(grid: Grid, times: int) -> Iterator[Job]:
    """The grid has `times` the usual cells. Lines, points and lengths grow with it."""
    heights = grid.dataset.ReadAsArray()
    write_trails(grid, f"trails{times}.gpkg", 5000 * times)
    trails = {"trails": f"trails{times}.gpkg"}
    paces = grid.like(f"paces{times}.tif", 1 + heights % 7).path
    cover = grid.like(f"cover{times}.tif", heights // 100 % 3).path
    Path("modes.csv").write_text("class,speed,mode\n0,4,walking\n1,12,bicycling\n2,40,motorized\n")
    picture = f"picture{times}.tif"
    gdal.DEMProcessing(picture, grid.path, "hillshade", creationOptions=TILED[:2])
    sites = write_points(grid, f"sites{times}.gpkg", 100 * times)
    few = write_points(grid, f"few{times}.gpkg", 8)
    zones = write_parcels(grid, f"zones{times}.gpkg", 40)
    track = write_recording(grid, f"walk{times}.csv", 10_000 * times)
    start = {"from": grid.point(grid.start), "snap": "2km"}
    ends = {**start, "to": grid.point(grid.goal)}
    road = {**start, "to": grid.route(60 * times)[-1]}
    many = {"from": sites, "snap": "2km"}
    limit = {"max_grade": "8%"}

    yield Job("A route", "route", ends, is_viewed=True)
    yield Job("A route at 8%", "route", {**ends, **limit}, is_viewed=True)
    yield Job("A surface at 8%", "surface", {**start, **limit}, "out.tif")
    yield Job("A corridor", "corridor", {**ends, "within_pct": 5})
    yield Job("A route on coarser cells", "route", {**ends, "cell_size": "250m"})
    yield Job("A route with trails", "route", {**ends, **trails}, is_viewed=True)
    yield Job("A surface with trails", "surface", {**start, **trails}, "out.tif")
    yield Job("A route within parcels", "route", {**ends, "within": zones})
    yield Job("A recording", "measure", {"track": track, "crs": "dem"})
    yield Job("A route with added costs", "route", {**ends, "cost": paces, "cost_unit": "s/m"})
    yield Job(
        "A route by three modes", "route", {**ends, "friction": cover, "classes": "modes.csv"}
    )
    yield Job("A surface with a penalty", "surface", {**start, "penalty": paces}, "out.tif")
    yield Job("Catchments", "surface", {**many, "nearest": "near.gpkg"}, "out.tif")
    yield Job(
        "Isochrones of each source", "surface", {**many, "isochrones": "1h", "per_source": True}
    )
    people = {"isochrones": "1h,2h", "population": paces, "zones": zones}
    yield Job("People reached, by zone", "surface", {**many, **people}, "out.csv")
    yield Job("A spanning tree", "network", {"points": sites, "snap": "2km"})
    yield Job("A matrix of 8", "matrix", {"points": few, "snap": "2km"}, "out.csv")
    yield Job("The best order of 8", "route", {"points": few, "snap": "2km", "best_order": True})
    yield Job("Three alternatives", "route", {**ends, "alternatives": 3})
    yield Job("Ten runs with DEM error", "route", {**ends, "dem_error": "5m", "runs": 10})
    yield Job("A forest road", "design", {**road, "standard": "forest-road"})
    yield Job("Its sheets", "design", {**road, "standard": "forest-road"}, "out.pdf")
    yield Job(
        "A map with trails and imagery", "route", {**ends, **trails, "imagery": picture}, "out.pdf"
    )
    yield Job("A page of catchments", "surface", {**many, "isochrones": "1h,2h"}, "out.html")


def in_python(grid: Grid, job: Job) -> float:
    import switchback

    first = {"surface": {"from": "sources"}}.get(job.command, {"from": "start", "to": "goal"})
    of_study = {name: value for name, value in job.options.items() if name in OF_STUDY}
    own = {first.get(name, name): job.options[name] for name in job.options.keys() - OF_STUDY}
    start = time.perf_counter()
    study = switchback.Study(grid.path, **of_study)
    result = getattr(study, job.command)(**own)
    result.save(job.output)
    return time.perf_counter() - start


def in_viewer(grid: Grid, job: Job) -> float:
    view = ["xvfb-run", "-a", "-s", "-screen 0 1280x800x24", "time", "-o", "view.txt", "-f", "%e"]
    program = BUILD / "bin" / "switchback-view"
    timed(*view, program, grid.path, *job.words(), "--screenshot", "view.png")
    return float(Path("view.txt").read_text())


def run(large: Grid) -> None:
    """The command line is a C++ caller of Study and little else, so it stands for both."""
    side = round(min(large.cols, large.rows) / 10**0.5)
    gdal.Translate("usual.tif", large.path, srcWin=(0, 0, side, side), creationOptions=TILED)
    usual = Grid("usual.tif")
    heading(
        "Ten times the size: seconds for the usual job, then the large one",
        *("Work", "Command line", "Growth", "Peak memory", "Python", "Viewer"),
    )
    for pair in zip(jobs_on(usual, 1), jobs_on(large, 10)):
        sized = list(zip((usual, large), pair))
        small, big = (
            switchback(job.command, grid.path, *job.words(), "-o", job.output, runs=1)
            for grid, job in sized
        )
        row(
            pair[0].work,
            f"{small.seconds:.2f}, {big.seconds:.2f}",
            f"{big.seconds / small.seconds:.1f}",
            f"{small.peak_mb:.0f}, {big.peak_mb:.0f} MB",
            ", ".join(f"{in_python(*one):.2f}" for one in sized),
            ", ".join(f"{in_viewer(*one):.2f}" for one in sized if pair[0].is_viewed),
        )
