"""Real terrain and published answers. These need the acceptance data beside the checkout."""

import csv
import json
import math
import os
import random
import shlex
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal

from support import SHARED, cost, features, geometry_of, line_of, near, needs_shared
from support import read_features, route, run, steepest, text_file
from support import skip_unless_readable
from test_routes import MODELS, SPEEDS

pytestmark = needs_shared
DEM = SHARED / "dem"
PLANAR = [DEM / "bigtujunga_planar.tif", "--max-slope", "90deg"]
SIDECARS = (".prj", ".hdr", ".sgrd")
RASTERS = sorted(
    p
    for folder in ("dem", "formats")
    for p in SHARED.glob(f"{folder}/*")
    if p.suffix.lower() not in SIDECARS
)


def suggested_stops(*dem):
    return shlex.split(run("info", *dem).stdout.splitlines()[-1])[-6:-2]


@pytest.mark.parametrize("path", RASTERS, ids=lambda path: path.name)
def test_every_command_runs_on_every_file(path):
    skip_unless_readable(path)
    dem = [path]
    if path.name == "two_vars_scale_offset.nc":
        dem = shlex.split(run("info", path, status=2).stderr.splitlines()[1])
    if path.name == "ter6test.ter":
        assert "--z-unit" in run("info", path, status=2).stderr
        dem += ["--z-unit", "ft"]
    if path.name == "geomatrix.tif":  # Its values are a picture's, and all cliffs.
        dem += ["--max-slope", "90deg"]
    stops = suggested_stops(*dem)
    run("route", *dem, *stops, "-o", "r.geojson", "-o", "r.png")
    ((fields, _),) = read_features("r.geojson")
    assert features("measure", *dem, "--track", "r.geojson")[0]["properties"]["cost"] == near(
        fields["cost"], 1e-3
    )
    run("surface", *dem, *stops[:2], "--max-cost", str(fields["cost"] + 1), "-o", "s.tif")
    run("corridor", *dem, *stops, "--within-pct", "5", "-o", "c.gpkg")
    points = text_file("p.csv", f"x,y\n{stops[1]}\n{stops[3]}\n")
    assert float(run("matrix", *dem, "--points", points).stdout.splitlines()[2].split(",")[2]) > 0


@pytest.mark.parametrize("search", ["tiles", "cells"])
def test_reference_costs(search):
    groups = {}
    for row in csv.DictReader((SHARED / "expected_costs.csv").open()):
        groups.setdefault((row["model"], row["neighbors"], row["max_grade"]), []).append(row)
    for (model, neighbors, grade), rows in groups.items():
        if search == "cells" and int(neighbors) > 16:
            continue
        pairs = "".join("{from_x},{from_y},{to_x},{to_y}\n".format(**row) for row in rows)
        words = [
            "--model",
            model,
            "--neighbors",
            neighbors,
            "--search",
            search,
            *(["--max-grade", grade] if grade else []),
        ]
        found = features(
            "route",
            *PLANAR,
            "--pairs",
            text_file("p.csv", "x1,y1,x2,y2\n" + pairs),
            *words,
            status=(0, 1),
        )
        assert [f["properties"]["cost"] for f in found] == [
            None if row["cost"] == "none" else near(float(row["cost"])) for row in rows
        ]


@pytest.mark.parametrize("search", ["tiles", "cells"])
@pytest.mark.parametrize(
    "board, start, goal, lengths",
    [
        ("three_walls", "0,0", "19,19", [42, 38.485281, 37.313708, 37.313708]),
        ("hook", "8,8", "16,6", [14, 10.485281, 10.485281, 10.485281]),
        ("diagonal", "1,1", "4,4", [10, 8.828427, 8.242641, 4.242641]),
    ],
)
def test_boards(board, start, goal, lengths, search):
    words = [SHARED / "boards" / f"{board}.map", "--from", start, "--to", goal, "--search", search]
    rules = [["--neighbors", "4"], [], ["--cut-corners", "one"], ["--cut-corners", "always"]]
    assert [cost(*words, *rule) for rule in rules] == pytest.approx(lengths, abs=1e-6)


@pytest.mark.parametrize("board", sorted(SHARED.glob("movingai/*.map")), ids=lambda path: path.name)
@pytest.mark.parametrize("search", ["tiles", "cells"])
def test_moving_ai_scenarios(board, search):
    lines = [line for line in Path(f"{board}.scen").read_text().splitlines()[1:] if line.strip()]
    lines = lines[:: 1 if "SWITCHBACK_ALL_SCENARIOS" in os.environ else len(lines) // 40]
    for first in range(0, len(lines), 500):
        batch = lines[first : first + 500]
        found = features(
            "route", board, "--pairs", text_file("s.scen", "\n".join(batch)), "--search", search
        )
        assert [f["properties"]["cost"] for f in found] == [
            pytest.approx(float(line.split()[-1]), abs=0.0051) for line in batch
        ]


@pytest.mark.parametrize("grade", [None, 10, 15, 25])
def test_free_routes_against_the_80_neighbour_optimum(grade):
    generator = random.Random(1)
    rows = []
    while len(rows) < 50:
        a, b, c, d = (generator.randrange(side) for side in (1197, 643) * 2)
        if math.hypot(a - c, b - d) >= 100:
            rows.append(f"{30 * a},{-30 * b},{30 * c},{-30 * d}\n")
    words = ["route", *PLANAR, "--pairs", text_file("p.csv", "x1,y1,x2,y2\n" + "".join(rows))]
    words += ["--max-grade", f"{grade}%"] if grade else []
    free, grid = features(*words, status=(0, 1)), features(
        *words, "--neighbors", "80", status=(0, 1)
    )
    excess = [
        a["properties"]["cost"] / b["properties"]["cost"] - 1
        for a, b in zip(free, grid)
        if b["geometry"]
    ]
    assert (
        len(excess) >= 5 and np.mean(excess) <= 0.002 and max(excess) <= (0.01 if grade else 0.0075)
    )
    if grade:
        assert (
            max(steepest(feature) for feature in free if feature["geometry"]) <= grade / 100 + 0.001
        )


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("dem", ["minnesota_lidar_1m.tif", "mt_rainier_90m.tif"])
def test_measure_agrees_on_lidar_and_in_degrees(dem, model):
    text_file("speeds.csv", SPEEDS)
    for limit in ([], ["--max-grade", "12%"]):
        words = [DEM / dem, "--model", model, *limit]
        run("route", *words, *suggested_stops(DEM / dem), "-o", "r.geojson")
        (planned,) = json.loads(Path("r.geojson").read_text())["features"]
        (measured,) = features("measure", *words, "--track", "r.geojson")
        assert measured["properties"]["cost"] == near(planned["properties"]["cost"], 1e-3)
        assert measured["properties"]["violations"] == []


def test_a_coastal_route_stays_on_land():
    words = [DEM / "S29W072.hgt.zip", "--from", "-71.156,-28.083", "--to", "-71.2,-28.417"]
    dataset = gdal.Open(str(words[0]))
    is_zero = np.lib.stride_tricks.sliding_window_view(dataset.ReadAsArray() == 0, (5, 5)).all(
        axis=(2, 3)
    )
    sea = np.lib.stride_tricks.sliding_window_view(np.pad(is_zero, 4), (5, 5)).any(axis=(2, 3))

    def points_at_sea(*extra):
        line = line_of(route(*words, *extra))
        return sea[
            np.rint((-28 - line[:, 1]) * 1200).astype(int),
            np.rint((line[:, 0] + 72) * 1200).astype(int),
        ].sum()

    assert points_at_sea() == 0 < points_at_sea("--allow-sea")


def test_zion_stays_inside_the_park():
    boundary = SHARED / "vector" / "zion_boundary.gpkg"
    cover = ["--friction", SHARED / "landcover" / "zion_nlcd2011.tif", "--classes"]
    line = geometry_of(
        route(
            DEM / "zion_srtm.tif",
            "--from",
            "-113.18,37.46",
            "--to",
            "-112.93,37.22",
            *cover,
            "nlcd",
            "--within",
            boundary,
        )
    )
    ((_, park),) = read_features(boundary)
    line.TransformTo(park.GetSpatialReference())
    assert line.Within(park)
