"""Runs Switchback beside its peers and prints Markdown tables. Start it with scripts/benchmark."""

import argparse
import math
import os
import random
import re
import sys
import tempfile
from functools import cached_property
from pathlib import Path

import numpy as np
import numpy.typing as npt
from osgeo import gdal, ogr

import analyses
import front_ends
import growth
import hard_cases
import pictures
from harness import BUILD, Grass, Grid, Run, agree, at_most, failures, faster, heading, row
from harness import LIBRARY_BENCH, in_memory, one_run, switchback, targets, timed, write_trails
from turns import Measure, in_turns

ROOT = BUILD.parent
NAISMITH = ["--model", "naismith"]
AS_GRASS = [*NAISMITH, "--neighbors", "8", "--max-slope", "90deg"]
MODELS = "tobler naismith irmischer-clarke campbell minetti herzog llobera-sluckin".split()
MODELS += ["wheeled", "distance", "speeds.csv"]
SECTIONS = [
    "field",
    "costs",
    "routes",
    "hard",
    "growth",
    "scale",
    "layers",
    "trails",
    "batches",
    "analyses",
    "python",
    "cluster",
    "boards",
    "quality",
    "limits",
    "designs",
    "viewer",
    "survey",
]
# Their stops, and what a slower search with no vertical curves reached.
REFERENCE_ROADS = [
    ("13590,-12720", "17460,-13470", 1_220_000),
    ("19410,-14370", "21930,-11070", 863_000),
    ("6000,-15000", "9900,-12600", 609_000),
]


def length_km(run: Run) -> float:
    return float(run.json()["features"][0]["properties"]["length_m"]) / 1000


class Benchmark:
    def __init__(self, dem: Path, data: Path | None, peers: Path) -> None:
        self.grid = Grid(dem)
        self.data = data
        self.peers = peers / "bin"

    @cached_property
    def heights(self) -> npt.NDArray[np.float32]:
        return np.array(self.grid.dataset.ReadAsArray(), dtype=np.float32)

    def peer(
        self, name: str, values: npt.NDArray[np.float32], cell: float, *sources: tuple[int, int]
    ) -> Run:
        np.save("peer.npy", values)
        points = [f"{col},{row}" for col, row in sources]
        return timed(
            self.peers / "python",
            Path(__file__).with_name("peers.py"),
            name,
            "peer.npy",
            cell,
            *points,
        )

    def peer_seconds(self, name: str, values: npt.NDArray[np.float32]) -> Measure:
        cell, start = self.grid.transform[1], self.grid.start
        return lambda: float(self.peer(name, values, cell, start).json()["seconds"])

    def whitebox(self, friction: Grid) -> tuple[float, float]:
        seeds = np.zeros_like(self.heights)
        seeds[self.grid.start[::-1]] = 1
        self.grid.like("seeds.tif", seeds, [])
        files = [
            "--source=seeds.tif",
            f"--cost={friction.path}",
            "--out_accum=sum.tif",
            "--out_backlink=back.tif",
        ]
        printed = timed(
            self.peers / "whitebox_tools", "-r=CostDistance", "-v", f"--wd={Path.cwd()}", *files
        ).output
        minutes, seconds = re.findall(r"excluding I/O\): (?:(\d+)min )?([\d.]+)s", printed)[0]
        return 60 * int(minutes or 0) + float(seconds), self.centre_of("sum.tif")

    def centre_of(self, path: str) -> float:
        return float(
            gdal.Open(path).ReadAsArray(self.grid.cols // 2, self.grid.rows // 2, 1, 1)[0, 0]
        )

    def field(self) -> None:
        targets("The whole field, terrain in memory, 8 neighbours")
        grid, cell = self.grid, self.grid.transform[1]
        # Peers that know no slopes get the ground's steepness as their friction.
        friction = grid.like("friction.tif", 1 + 4 * np.hypot(*np.gradient(self.heights, cell)), [])
        level = grid.like("level.tif", np.ones_like(self.heights))
        switchback(
            "surface",
            level.path,
            "--from",
            grid.point(grid.start),
            "--model",
            "distance",
            "--neighbors",
            8,
            "--friction",
            friction.path,
            "-o",
            "s.tif",
            runs=1,
        )
        steepness = friction.dataset.ReadAsArray()
        solves = {"WhiteboxTools": self.whitebox(friction)}
        measures = {"WhiteboxTools": lambda: self.whitebox(friction)[0]}
        for title, name, values in [
            ("scikit-image", "scikit-image", steepness),
            ("xarray-spatial", "xarray", steepness),
            ("SciPy", "scipy", self.heights),
        ]:
            result = self.peer(name, values, cell, grid.start).json()
            solves[title] = (result["seconds"], result["centre"])
            measures[title] = self.peer_seconds(name, values)
        words = [grid.path, "tobler", 8, *grid.start]
        ours = timed(LIBRARY_BENCH, *words).json()
        fastest, *slower = sorted(solves, key=lambda title: solves[title])
        theirs, whole, narrow, alone = in_turns(
            measures[fastest],
            in_memory(*words),
            in_memory(*words, "avx2"),
            in_memory(*words, "one-thread"),
            runs=3,
        )
        faster("Tobler", whole, fastest, theirs, 65)
        for title in slower:
            faster("Tobler", ours["seconds"], title, solves[title][0], None)
        faster("AVX2 only", narrow, fastest, theirs, 45)
        faster("One thread", alone, fastest, theirs, None)
        for title, (_, centre) in solves.items():
            same_work = ours["cost_at_centre"] if title == "SciPy" else self.centre_of("s.tif")
            agree(f"Cost at the centre, against {title}", same_work, centre, 1e-3)

    def costs(self) -> None:
        targets("A cost raster with zeros and no DEM, and speeds by class")
        cell = self.grid.transform[1]
        values = (4 * np.hypot(*np.gradient(self.heights, cell))).astype(np.float32)
        values[values < 0.02] = 0
        # With no CRS, all measure distance alike.
        grid = self.grid.like("cost.tif", values, [], placed=False)
        # In whole metres, no grade is within our margin of the step in `naismith`.
        dem = self.grid.like("plain.tif", np.round(self.heights), placed=False)
        start = ["--from", grid.point(grid.start), "--neighbors", 8]
        surface = ["surface", "--cost", grid.path, "--cost-unit", "s/m", *start, "-o", "s.tif"]
        whole = switchback(*surface).seconds
        ours = gdal.Open("s.tif").ReadAsArray()
        self.peer("scikit-image", values, cell, grid.start)
        agree("Every cell, against scikit-image", ours + 1, np.load("field.npy") + 1, 1e-4)
        grass = Grass(dem)
        grass.run("r.in.gdal", "-o", f"input={grid.path}", "output=price")
        r_cost = grass.solve("r.cost", "input=price").seconds
        agree("Every cell, against `r.cost`", ours + 1, cell * grass.costs() + 1, 1e-4)
        switchback(*surface, dem.path, *NAISMITH, "--max-slope", "90deg", runs=1)
        grass.solve("r.walk", "elevation=dem", "friction=price")
        added = gdal.Open("s.tif").ReadAsArray()
        agree("Added to `naismith`, against `r.walk`", added + 1, grass.costs() + 1, 1e-4)

        # These peers take zero for a barrier.
        placed = self.grid.like("placed.tif", values + 0.01, [])
        peers: dict[str, Measure] = {
            "scikit-image": self.peer_seconds("scikit-image", values),
            "xarray-spatial": self.peer_seconds("xarray", values + 0.01),
            "WhiteboxTools": lambda: self.whitebox(placed)[0],
        }
        search, *theirs = in_turns(
            in_memory(grid.path, "cost", 8, *grid.start), *peers.values(), runs=3
        )
        seconds, fastest = min(zip(theirs, peers))
        faster("The whole field, in memory", search, fastest, seconds, 50)
        faster("`surface`, read and written", whole, "`r.cost`", r_cost, None)

        self.grid.like("cover.tif", 1 + (self.heights // 150) % 3)
        surfaces: list[list[object]] = []
        for modes in (["walking"] * 3, ["walking", "bicycling", "motorized"]):
            rows = [f"{i + 1},{4 + 2 * i},{mode}" for i, mode in enumerate(modes)]
            table = Path(f"{modes[-1]}.csv")
            table.write_text("\n".join(["class,speed,mode", *rows]))
            layer = ["--friction", "cover.tif", "--classes", table]
            surfaces.append(["surface", self.grid.path, *layer, *start[:2], "-o", "s.tif"])
        for count in (8, 32):
            one, three = in_turns(*(one_run(*words, "--neighbors", count) for words in surfaces))
            at_most(f"`surface`, three modes, {count} neighbours", three, "one mode", one, 1.5)

    def routes(self) -> None:
        targets("The long route, whole process")
        grid = self.grid
        grass = Grass(grid)
        stop = f"stop_coordinates={grid.point(grid.goal)}"
        walk, plain = grass.walk(stop), switchback(*grid.route(), *AS_GRASS)
        faster("`naismith`, 8 neighbours", plain.seconds, "`r.walk`", walk.seconds, 25)
        agree("Its cost, against `r.walk`", plain.cost(), grass.costs()[grid.goal[::-1]], 1e-3)
        knight = grass.walk(stop, "-k").seconds
        faster(
            "`naismith`, otherwise defaults",
            switchback(*grid.route(), *NAISMITH).seconds,
            "`r.walk -k`",
            knight,
            15,
        )
        faster(
            "`--max-grade 25%`",
            switchback(*grid.route(), "--max-grade", "25%").seconds,
            "`r.walk -k`",
            knight,
            3,
        )
        free, sixteen = (
            switchback(*grid.route(), "--neighbors", n, runs=9).seconds for n in ("any", 16)
        )
        at_most("Defaults", free, "`--neighbors 16`", sixteen, 1.3)
        surface = switchback(
            "surface", grid.path, "--from", grid.point(grid.start), *AS_GRASS, "-o", "s.tif"
        )
        whole = grass.walk()
        faster("`surface`, read and written", surface.seconds, "`r.walk`", whole.seconds, 10)
        at_most(
            "Its peak memory",
            surface.peak_mb,
            "150 MB + 10 bytes a cell",
            150 + grid.cols * grid.rows / 2**20 * 10,
            1,
            "MB",
        )
        if self.data:
            planar = Grid(self.data / "dem" / "bigtujunga_planar.tif")
            reference = Grass(planar)
            reference.walk()
            switchback(
                "surface",
                planar.path,
                "--from",
                planar.point(planar.start),
                *AS_GRASS,
                "-o",
                "s.tif",
                runs=1,
            )
            agree(
                "Every cell of a surface, against `r.walk`",
                gdal.Open("s.tif").ReadAsArray(),
                reference.costs(),
                1e-4,
            )

    def scale(self) -> None:
        targets("Size")
        grid = self.grid
        more = [(0, int(side * (10**0.5 - 1))) for side in self.heights.shape]
        large = grid.like("large.tif", np.pad(self.heights, more, mode="reflect"))
        usual, tenfold = switchback(*grid.route()), switchback(*large.route(), runs=3)
        at_most(
            "The long route on ten times the cells",
            tenfold.seconds,
            "the long route",
            usual.seconds,
            13,
        )
        flood = switchback(
            "surface",
            large.path,
            "--from",
            large.point(large.start),
            *AS_GRASS,
            "-o",
            "s.tif",
            runs=1,
        )
        at_most(
            "Peak memory of its whole surface",
            flood.peak_mb,
            "150 MB + 10 bytes a cell",
            150 + large.cols * large.rows / 2**20 * 10,
            1,
            "MB",
        )
        side = 2 * min(grid.start) + 256
        small = grid.like("small.tif", self.heights[:side, :side])
        gdal.Translate("huge.vrt", grid.path, srcWin=(-25_000, -25_000, 50_000, 50_000))
        short = grid.route(100)[2:]
        in_huge, in_small = (
            switchback("route", path, *short, runs=15) for path in ("huge.vrt", small.path)
        )
        at_most(
            "100 cells in a 50000 x 50000 VRT",
            in_huge.seconds,
            "a small file",
            in_small.seconds,
            1.5,
        )
        at_most("Its peak memory", in_huge.peak_mb, "the limit", 150, 1, "MB")

    def layers(self) -> None:
        targets("Land cover in another CRS, and 10,000 barrier polygons")
        grid, generator = self.grid, random.Random(1)
        classes = np.array([71, 52, 42, 41, 31])[(self.heights // 150).astype(int) % 5]
        grid.like("classes.tif", classes)
        gdal.Warp(
            "cover.tif",
            "classes.tif",
            options="-t_srs EPSG:3857 -ot Byte -dstnodata 0 -co TILED=YES -co COMPRESS=DEFLATE",
        )
        package = ogr.GetDriverByName("GPKG").CreateDataSource("projected.gpkg")
        layer = package.CreateLayer("barriers", grid.dataset.GetSpatialRef(), ogr.wkbPolygon)
        package.StartTransaction()
        for _ in range(10_000):
            centre = grid.point((generator.randrange(grid.cols), generator.randrange(grid.rows)))
            feature = ogr.Feature(layer.GetLayerDefn())
            radius = generator.uniform(1, 8) * grid.transform[1]
            feature.SetGeometry(
                ogr.CreateGeometryFromWkt(f"POINT({centre.replace(',', ' ')})").Buffer(radius, 4)
            )
            layer.CreateFeature(feature)
        package.CommitTransaction()
        del layer, package
        gdal.VectorTranslate("barriers.gpkg", "projected.gpkg", dstSRS="EPSG:4326")
        layers = [
            "--friction",
            "cover.tif",
            "--classes",
            "nlcd",
            "--avoid",
            "barriers.gpkg",
            "--snap",
            "5km",
        ]
        for work, route, target in (
            ("The long route", grid.route(), 1.8),
            ("A 100-cell route", grid.route(100), 3),
        ):
            ours, bare = in_turns(one_run(*route, *layers), one_run(*route))
            at_most(work, ours, "no layers", bare, target)

    def trails(self) -> None:
        targets("100,000 trail lines of 20 vertices")
        write_trails(self.grid, "trails.gpkg", 100_000)
        gdal.VectorTranslate("trails-degrees.gpkg", "trails.gpkg", dstSRS="EPSG:4326")
        for work, path in (("", "trails.gpkg"), (", lines in degrees", "trails-degrees.gpkg")):
            bare, ours = in_turns(
                one_run(*self.grid.route()), one_run(*self.grid.route(), "--trails", path)
            )
            at_most(f"The long route{work}", ours, "no trails", bare, 3)

    def batches(self) -> None:
        if not self.data:
            return
        targets("Many routes")
        generator = random.Random(1)
        rainier = Grid(self.data / "dem" / "mt_rainier_90m.tif")

        def anywhere(grid: Grid) -> tuple[int, int]:
            return generator.randrange(grid.cols), generator.randrange(grid.rows)

        pairs = [
            f"{rainier.point(anywhere(rainier))},{rainier.point(anywhere(rainier))}"
            for _ in range(1000)
        ]
        Path("pairs.csv").write_text("\n".join(["x1,y1,x2,y2", *pairs]))
        words = [
            "route",
            rainier.path,
            "--pairs",
            "pairs.csv",
            "--neighbors",
            8,
            "--snap",
            "2km",
            "-o",
        ]
        tiles = switchback(*words, "tiles.geojson", runs=3)
        cells = switchback(*words, "cells.geojson", "--search", "cells", "--threads", 1, runs=1)
        faster(
            "1000 `--pairs` on Rainier, 8 neighbours",
            tiles.seconds,
            "A* over cells, one thread",
            cells.seconds,
            30,
        )
        found = [
            np.array(
                re.findall(r'"cost":([\d.]+)', Path(f"{name}.geojson").read_text()), dtype=float
            )
            for name in ("tiles", "cells")
        ]
        agree("Their costs", found[0], found[1], 1e-4)

        tujunga = Grid(self.data / "dem" / "bigtujunga.tif")
        points = [anywhere(tujunga) for _ in range(100)]
        Path("points.csv").write_text("\n".join(["x,y", *map(tujunga.point, points)]))
        matrix = switchback(
            "matrix",
            tujunga.path,
            "--points",
            "points.csv",
            "--neighbors",
            8,
            "--max-slope",
            "90deg",
        )
        scipy = self.peer(
            "scipy", tujunga.dataset.ReadAsArray(), tujunga.transform[1], *points
        ).json()
        faster(
            "100 x 100 `matrix` on Big Tujunga",
            matrix.seconds,
            "SciPy, graph built",
            scipy["seconds"],
            25,
        )
        agree(
            "One of its costs",
            float(matrix.output.splitlines()[100].split(",")[2]),
            scipy["last"],
            1e-3,
        )

    def analyses(self) -> None:
        if self.data:
            analyses.report(Grid(self.data / "dem" / "bigtujunga.tif"))

    def python(self) -> None:
        front_ends.python(self.grid, self.peers)

    def cluster(self) -> None:
        front_ends.cluster(self.grid)

    def boards(self) -> None:
        if not self.data:
            return
        targets("Moving AI maps, 400 scenarios each")
        for board in sorted(self.data.glob("movingai/*.map")):
            lines = Path(f"{board}.scen").read_text().splitlines()[1:]
            Path("some.scen").write_text("\n".join(random.Random(1).sample(lines, 400)))
            words = ["route", board, "--pairs", "some.scen", "-o", "r.geojson"]
            cells = switchback(*words, "--search", "cells", runs=1)
            at_most(
                board.stem, switchback(*words, runs=3).seconds, "A* over cells", cells.seconds, 1.2
            )

    def quality(self) -> None:
        if not self.data:
            return
        heading(
            "Route quality",
            "Limit",
            "Routes found: 80 neighbours, `any`",
            "Cost of `any` against 80: mean, worst",
            "Switchbacks in 10 km: 80 neighbours, `any`",
        )
        grid, generator = Grid(self.data / "dem" / "bigtujunga_planar.tif"), random.Random(1)
        pairs = ["x1,y1,x2,y2"]
        while len(pairs) <= 50:
            start, goal = (
                (generator.randrange(grid.cols), generator.randrange(grid.rows)) for _ in "ab"
            )
            if math.dist(start, goal) >= 100:
                pairs.append(f"{grid.point(start)},{grid.point(goal)}")
        Path("pairs.csv").write_text("\n".join(pairs))
        for limit in ("", "25%", "15%", "10%"):
            words = ["route", grid.path, "--pairs", "pairs.csv", "--max-slope", "90deg"]
            words += ["--max-grade", limit] if limit else []
            runs = [
                switchback(*words, "--neighbors", n, runs=1).json()["features"] for n in (80, "any")
            ]
            routes = [
                [feature["properties"] for feature in run if feature["geometry"]] for run in runs
            ]
            excess = [
                b["properties"]["cost"] / a["properties"]["cost"] - 1
                for a, b in zip(*runs)
                if a["geometry"]
            ]
            turns = [
                1e4 * sum(r["switchbacks"] for r in found) / sum(r["length_m"] for r in found)
                for found in routes
            ]
            row(
                limit or "none",
                f"{len(routes[0])}, {len(routes[1])}",
                f"{np.mean(excess):+.2%}, {max(excess):+.2%}",
                f"{turns[0]:.1f}, {turns[1]:.1f}",
            )

    def limits(self) -> None:
        if not self.data:
            return
        heading(
            "Grade limits",
            "DEM",
            "Routes",
            "Over 2% dearer than under a tighter limit; the worst",
            "Lost",
            "Worst against 80 neighbours",
            "Not simple; not legal",
            "Analyses against `route`: median; worst; share over 10%",
            "Denied",
        )
        names = ("bigtujunga.tif", "N42E001.hgt", "zion_srtm.tif")
        dems = [*(self.data / "dem" / name for name in names), ROOT / "data" / "jacksboro.tif"]
        print(timed(BUILD / "tests" / "grade_bench", 100, *dems).output, end="")

    def viewer(self) -> None:
        dem = self.data / "dem" / "california_nevada.tif" if self.data else Path(self.grid.path)
        pictures.pages(self.grid)
        if (BUILD / "tests" / "viewer_bench").exists():
            pictures.huge_mosaic(self.grid)
            pictures.viewer(dem)

    def growth(self) -> None:
        growth.run(self.grid)

    def hard(self) -> None:
        hard_cases.report(self.grid, self.heights, self.data)

    def designs(self) -> None:
        targets("Designs, whole process")
        read = timed("gdal_translate", "-q", "-of", "MEM", self.grid.path, "", runs=5).seconds
        if self.data:
            dem = self.data / "dem" / "bigtujunga_planar.tif"
            standard = self.data / "standards" / "reference_road.toml"
            for start, goal, trial in REFERENCE_ROADS:
                words = ["--from", start, "--to", goal, "--standard", standard]
                run = switchback("design", dem, *words, runs=3)
                work = f"{length_km(run):.1f} km, at {run.cost() / trial:.3f} of its reference cost"
                at_most(work, run.seconds, "one GDAL read", read, 10)
        for name in ("forest-road", "hiking-trail"):
            short, long = (
                switchback(
                    "design",
                    *self.grid.route(cells)[1:],
                    "--standard",
                    name,
                    "--memory",
                    "1GB",
                    runs=1,
                )
                for cells in (100, 1000)
            )
            scale = length_km(long) / length_km(short) / 10
            work = f"`{name}`, {length_km(long):.0f} km in {long.peak_mb:.0f} MB"
            at_most(work, long.seconds, "a tenth of that length", short.seconds * scale, 15)

    def survey(self) -> None:
        """Everything else, against the time that GDAL takes to read the same file once."""
        heading("Other work, whole process", "Work", "Time", "Times one GDAL read", "Peak memory")
        grid = self.grid
        reads: dict[str, float] = {}

        def report(work: str, *words: object, read: str = grid.path) -> None:
            if read not in reads:
                reads[read] = timed("gdal_translate", "-q", "-of", "MEM", read, "", runs=3).seconds
            run = switchback(*words, runs=3)
            row(
                work,
                f"{run.seconds:.2f} s",
                f"{run.seconds / reads[read]:.1f}",
                f"{run.peak_mb:.0f} MB",
            )

        Path("speeds.csv").write_text(
            "grade_pct,speed_kmh\n-100,0.5\n-30,2.5\n-5,5.5\n0,5\n30,1.7\n100,0.2\n"
        )
        for model in MODELS:
            report(f"Long route, `{model}`", *grid.route(), "--model", model)
        for neighbors in (4, 8, 16, 32, 48, 80):
            report(f"Long route, {neighbors} neighbours", *grid.route(), "--neighbors", neighbors)
        report("Long route, `--max-grade 10%`", *grid.route(), "--max-grade", "10%")
        report("Long route, `--alternatives 3`", *grid.route(), "--alternatives", 3)
        switchback(*grid.route(), "-o", "r.geojson", runs=1)
        report("`measure` of the long route", "measure", grid.path, "--track", "r.geojson")
        source = ["surface", grid.path, "--from", grid.point(grid.start)]
        report("`surface`, 32 neighbours", *source, "-o", "s.tif")
        report(
            "`surface --isochrones 5h,10h,20h`",
            *source,
            "--isochrones",
            "5h,10h,20h",
            "-o",
            "i.gpkg",
        )
        report(
            "`corridor --within-pct 5`",
            "corridor",
            *grid.route()[1:],
            "--within-pct",
            5,
            "-o",
            "c.tif",
        )
        report("`info`", "info", grid.path)

        striped = grid.like("striped.tif", self.heights, ["COMPRESS=DEFLATE", "PREDICTOR=3"])
        report("Long route, striped file", *striped.route(), read=striped.path)
        Path("tiles").mkdir()
        width, height = grid.cols // 4 + 1, grid.rows // 4 + 1
        for index in range(16):
            window = (index % 4 * width, index // 4 * height, width, height)
            gdal.Translate(
                f"tiles/{index}.tif",
                grid.path,
                srcWin=window,
                creationOptions=["TILED=YES", "COMPRESS=DEFLATE", "PREDICTOR=3"],
            )
        gdal.BuildVRT("tiles.vrt", [f"tiles/{index}.tif" for index in range(16)])
        report(
            "Long route, folder of 16 tiles", "route", "tiles", *grid.route()[2:], read="tiles.vrt"
        )
        report(
            "Long route, VRT of 16 tiles", "route", "tiles.vrt", *grid.route()[2:], read="tiles.vrt"
        )
        others = [ROOT / "data" / "jacksboro.tif"]
        if self.data:
            others += [
                self.data / "dem" / name for name in ("N42E001.hgt", "california_nevada.tif")
            ]
        for other in map(Grid, others):
            report(
                f"{Path(other.path).name}, {other.cols * other.rows / 1e6:.1f} million cells",
                *other.route(),
                "--snap",
                "500km",
                read=other.path,
            )


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("dem", type=Path, help="a projected DEM with square cells and no holes")
    parser.add_argument(
        "--data", type=Path, help="a folder with dem/ and movingai/, for the rows that name a file"
    )
    parser.add_argument(
        "--peers", type=Path, default=BUILD / "peers", help="the peers' environment"
    )
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    arguments = parser.parse_args()
    benchmark = Benchmark(
        arguments.dem.resolve(),
        arguments.data and arguments.data.resolve(),
        arguments.peers.resolve(),
    )
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for section in arguments.only:
            getattr(benchmark, section)()
    sys.exit("Answers differ: " + "; ".join(failures) if failures else 0)


if __name__ == "__main__":
    main()
