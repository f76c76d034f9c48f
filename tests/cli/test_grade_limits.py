"""Routes under a grade limit are steady and simple, and the analyses agree with them."""

import json
import math

import numpy as np
import pytest
from osgeo import gdal

from support import SAMPLE, SHARED, cost, features, geometry_of, hills, line_of, near, needs_shared
from support import raster, read_raster, refusal, route, run, shapes, text_file


def between(start, goal):
    return ["--from", start, "--to", goal]


@pytest.mark.parametrize(
    "dem, start, goal",
    [
        (SAMPLE, "-84.2863,36.6445", "-84.2964,36.5937"),
        pytest.param(
            SHARED / "dem/N42E001.hgt", "1.8670,42.2136", "1.8662,42.2062", marks=needs_shared
        ),
    ],
)
def test_a_looser_limit_is_no_dearer(dem, start, goal):
    costs = [
        cost(dem, *between(start, goal), "--max-grade", f"{limit}%") for limit in (3, 4, 5, 6, 8)
    ]
    assert all(later <= 1.02 * min(costs[: i + 1]) for i, later in enumerate(costs[1:]))


def test_a_barrier_taken_away_is_no_dearer():
    words = [SAMPLE, *between("-84.2863,36.6445", "-84.2964,36.5937"), "--max-grade", "5%"]
    free = cost(*words)
    for west in (-84.31, -84.30, -84.29):
        fence = shapes("f.geojson", f"LINESTRING({west} 36.62,{west + 0.015} 36.62)")
        assert free <= 1.02 * cost(*words, "--avoid", fence)


def test_a_line_does_not_cross_itself():
    found = route(SAMPLE, *between("-84.3269,36.7240", "-84.3393,36.7255"), "--max-grade", "8%")
    assert geometry_of(found).IsSimple()


@pytest.mark.parametrize("limit", ["5%", "8%"])
def test_the_analyses_agree_with_the_route(limit):
    start, goal = "-84.19,36.53", "-84.23,36.4858333"
    planned = near(cost(SAMPLE, *between(start, goal), "--max-grade", limit), 0.03)
    words = [SAMPLE, "--max-grade", limit]
    points = text_file("p.csv", f"lon,lat\n{start}\n{goal}\n")
    for more in ([], ["--neighbors", "any"], ["--routes", "r.geojson"]):
        rows = run("matrix", *words, "--points", points, *more).stdout.splitlines()
        assert [float(row.split(",")[2]) for row in rows[1:3]] == [0, planned]
    assert all(
        f["properties"]["violations"] == []
        for f in features("measure", *words, "--track", "r.geojson")
    )
    run("surface", *words, "--from", start, "-o", "s.tif", "--nearest", "n.tif")
    assert read_raster("s.tif")[296, 220] == planned
    assert np.array_equal(read_raster("n.tif") == 1, np.isfinite(read_raster("s.tif")))
    run(
        "corridor", *words, *between(start, goal), "--within-pct", "2", "-o", "c.tif", "-o", "c.png"
    )
    assert np.nanmin(read_raster("c.tif")) == planned


@pytest.mark.parametrize(
    "start, goal", [("row=243,col=152", "row=256,col=153"), ("row=225,col=226", "row=233,col=233")]
)
def test_the_analyses_hold_a_tight_grade_along_a_steep_slope(start, goal):
    words = [SAMPLE, "--max-grade", "3%"]
    planned = near(cost(*words, *between(start, goal)), 0.05)
    row, col = (int(part.split("=")[1]) for part in goal.split(","))
    run("surface", *words, "--from", start, "-o", "s.tif")
    assert read_raster("s.tif")[row, col] == planned
    run("corridor", *words, *between(start, goal), "--within-pct", "0", "-o", "c.tif")
    assert read_raster("c.tif")[row, col] == planned


def test_the_time_under_a_limit_leaves_out_a_penalty_and_nothing_else():
    dem = raster("d.tif", 40 * hills(70, 90) / np.std(hills(70, 90)))
    words = [dem, "--max-grade", "3%"]
    penalty = ["--penalty", raster("p.tif", np.full((70, 90), 3.0))]
    run("surface", *words, *penalty, "--from", "450,-350", "-o", "s.tif")
    costs, times = gdal.Open("s.tif").ReadAsArray()
    np.testing.assert_allclose(times[costs > 0], costs[costs > 0] / 3, 1e-3)


@needs_shared
def test_a_way_that_holds_its_grade_for_long_is_found():
    """The line that moves between centres lead to takes 10,375 s."""
    words = [SHARED / "dem/bigtujunga.tif", "--max-grade", "3%"]
    assert cost(*words, *between("row=192,col=287", "row=251,col=305")) < 9200


@needs_shared
@pytest.mark.parametrize(
    "start, goal, limit",
    [("row=916,col=728", "row=938,col=650", "3%"), ("row=476,col=24", "row=483,col=32", "4%")],
)
def test_a_line_with_little_room_to_turn_does_not_cross_itself(start, goal, limit):
    words = [*between(start, goal), "--max-grade", limit]
    assert geometry_of(route(SHARED / "dem/N42E001.hgt", *words)).IsSimple()


@pytest.mark.parametrize("limit", [0.03, 0.1])
def test_steep_ground_costs_what_its_switchbacks_would(limit):
    dem = raster("d.tif", np.tile(3.0 * np.arange(41), (201, 1)))
    words = [dem, "--from", "0,-1000", "--max-grade", f"{limit * 100}%"]
    climb = 120 / limit * 0.6 * math.exp(3.5 * (limit + 0.05))
    run("surface", *words, "-o", "s.tif")
    assert read_raster("s.tif")[100, 40] == near(climb, 1e-3)
    assert cost(*words, "--to", "400,-1000") == near(climb, 0.01)
    run("surface", *words, "--neighbors", "8", "-o", "s.tif")
    assert np.isnan(read_raster("s.tif")[100, 40])


@needs_shared
def test_a_surface_leaves_a_steep_start():
    words = ["--from", "-118.15514,34.28793", "--max-grade", "7%", "-o", "s.tif"]
    run("surface", SHARED / "dem/bigtujunga.tif", *words)
    assert np.isfinite(read_raster("s.tif")).mean() > 0.9


@pytest.mark.parametrize("is_goal", [True, False])
def test_a_stop_on_a_peak_moves_within_its_cell(is_goal):
    row, col = np.mgrid[:41, :41]
    dem = raster("d.tif", 500 - 9 * np.hypot(row - 20, col - 20), cell=30)
    ends = ["300,-600", "600,-600"][:: 1 if is_goal else -1]
    done = run("route", dem, *between(*ends), "--max-grade", "8%")
    (found,) = json.loads(done.stdout)["features"]
    assert 0 < math.dist(line_of(found)[-1 if is_goal else 0, :2], (600, -600)) < 8
    assert "so it moved" in done.stderr and found["properties"]["max_grade_pct"] <= 8.002
    assert geometry_of(found).IsSimple()
    run("route", dem, *between("300,-600", "900,-600"), "--via", "600,-600", "--max-grade", "8%")


@needs_shared
def test_a_summit_is_reached():
    words = [*between("13590,-12720", "17460,-13470"), "--max-grade", "8%"]
    done = run("route", SHARED / "dem/bigtujunga_planar.tif", *words)
    assert math.dist(line_of(json.loads(done.stdout)["features"][0])[-1, :2], (17460, -13470)) <= 5
    assert "so it moved" in done.stderr


def test_no_route_says_how_near_the_best_search_came():
    heights = np.tile(3.0 * np.arange(41), (41, 1))
    heights[:, 35] = np.nan
    words = [raster("d.tif", heights), *between("0,-200", "400,-200"), "--max-grade", "3%"]
    assert "within 60 m" in refusal("route", *words, status=1)


@pytest.mark.parametrize("spacing", [0.0001, 0.00003])
def test_vertices_along_a_straight_leg_change_nothing(spacing):
    limit = ["--max-grade", "8%"]
    run("route", SAMPLE, *between("-84.19,36.53", "-84.23,36.486"), *limit, "-o", "r.geojson")
    gdal.VectorTranslate("dense.geojson", "r.geojson", options=["-segmentize", str(spacing)])
    planned, dense = (
        features("measure", SAMPLE, "--track", name, *limit)[0]["properties"]
        for name in ("r.geojson", "dense.geojson")
    )
    assert dense["violations"] == [] and dense["switchbacks"] == planned["switchbacks"]
    assert dense["cost"] == near(planned["cost"], 1e-6)


@pytest.mark.parametrize("size, cells", [("30m", 20), ("4m", 150), ("7m", 86)])
def test_another_cell_size_keeps_a_plane_and_its_holes(size, cells):
    heights = np.tile(100.5 + 0.5 * np.arange(60), (60, 1))
    utm = {"transform": (5e5, 10, 0, 4e6, 0, -10), "crs": "EPSG:32611"}
    ends = between("500100,3999700", "500500,3999700")
    dem = raster("d.tif", heights, **utm)
    assert cost(dem, *ends, "--cell-size", size) == near(cost(dem, *ends), 1e-3)
    run("surface", dem, *ends[:2], "--cell-size", size, "-o", "s.tif")
    assert read_raster("s.tif").shape == (cells, cells)
    assert f"{cells} x {cells} cells" in run("info", dem, "--cell-size", size).stdout
    heights[:, 31] = np.nan
    run("route", raster("h.tif", heights, **utm), *ends, "--cell-size", size, status=1)


@pytest.mark.parametrize("size", ["0", "1e-9", "100km"])
def test_a_cell_size_that_makes_no_grid(size):
    assert "--cell-size" in refusal("info", raster("d.tif", hills(9, 9)), "--cell-size", size)


def test_rough_lidar_is_named_and_a_coarser_grid_calms_it():
    stones = np.random.default_rng(1).normal(0, 0.05, (200, 200))
    dem = raster("d.tif", 100 + 0.03 * np.arange(200) + stones, cell=1)
    words = ["route", dem, *between("10,-100", "190,-100"), "--max-grade", "5%"]
    assert "--cell-size" in run(*words).stderr
    assert "bends" not in run(*words, "--cell-size", "5m").stderr
