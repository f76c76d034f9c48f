"""Cost rasters, speeds by class, penalties, and stops from any file."""

import csv
import heapq
import io
import json

import numpy as np
import pytest
from osgeo import gdal

from support import (
    SAMPLE,
    box,
    cost,
    features,
    hills,
    line_of,
    near,
    project,
    raster,
    read_features,
)
from support import read_raster, refusal, route, run, shapes, text_file

ENDS = ["--from", "20,-200", "--to", "370,-200"]
SCENARIO = "class,label,speed,mode\n1,Forest,2,WALKING\n2,Town,12,BICYCLING\n3,Road,60,MOTORIZED\n"
SCENARIO += "4,Lake,0,WALKING\n"


def tobler(grade):
    return 0.6 * np.exp(3.5 * abs(grade + 0.05))


def bicycle(grade, kmh):
    level = kmh / 3.6
    power = level * (0.249 * level**2 + 95 * 9.81 * 0.012)
    roots = np.roots([0.249, 0, 95 * 9.81 * (grade + 0.012), -power])
    return 1 / min(2 * level, max(root.real for root in roots if abs(root.imag) < 1e-9))


def mean_of_two_cells(costs, start):
    """The rule of r.cost and MCP_Geometric, on cells of 10 m."""
    best = np.full(costs.shape, np.nan)
    waiting = [(0.0, start)]
    while waiting:
        total, (row, col) = heapq.heappop(waiting)
        if not np.isnan(best[row, col]):
            continue
        best[row, col] = total
        for r, c in np.ndindex(3, 3):
            to = (row + r - 1, col + c - 1)
            if 0 <= to[0] < len(costs) and 0 <= to[1] < len(costs[0]) and 0 <= costs[to] < np.inf:
                step = 10 * np.hypot(r - 1, c - 1) * (costs[to] + costs[row, col]) / 2
                heapq.heappush(waiting, (total + step, to))
    return best


def test_a_cost_raster_needs_no_dem_and_zero_is_a_cost():
    generator = np.random.default_rng(1)
    costs = generator.choice([0, 0.5, 1, 7, 300, -1, np.inf, np.nan], (70, 80))
    costs[20, 2] = 1
    words = ["--cost", raster("c.tif", costs), "--cost-unit", "EUR/m", "--from", "20,-200"]
    words += ["--neighbors", "8", "--cut-corners", "always"]
    done = run("surface", *words, "-o", "s.tif", "--nearest", "n.tif", "-o", "s.png")
    expected = mean_of_two_cells(costs, (20, 2))
    assert read_raster("s.tif") == pytest.approx(expected, rel=1e-4, abs=1e-3, nan_ok=True)
    assert (np.isnan(read_raster("n.tif")) == np.isnan(expected)).all() and "in EUR" in done.stderr
    row, col = np.unravel_index(np.nanargmax(expected), expected.shape)
    for search in ("tiles", "cells"):
        figures = route(*words, "--to", f"{10 * col},{-10 * row}", "--search", search)["properties"]
        assert figures["cost"] == near(expected[row, col])
        assert (figures["cost_unit"], figures["time_s"]) == ("EUR", None)


@pytest.mark.parametrize(
    "unit, expected, name",
    [("min/m", 42000, "s"), ("H/KM", 2520, "s"), ("s/cell", 70, "s"), ("kJ/km", 0.7, "kJ")],
)
def test_times_become_seconds_and_other_units_keep_their_name(unit, expected, name):
    words = ["--cost", raster("c.tif", np.full((40, 40), 2)), "--cost-unit", unit]
    figures = route(*words, *ENDS)["properties"]
    assert (figures["cost"], figures["cost_unit"]) == (near(expected), name)
    for size in ("5m", "20m"):
        assert cost(*words, *ENDS, "--cell-size", size) == near(expected)


def test_with_no_heights_nothing_speaks_of_seas_or_slopes():
    place = {"transform": (10, 0.01, 0, 50, 0, -0.01), "crs": "EPSG:4326"}
    words = ["--cost", raster("c.tif", np.zeros((40, 40)), **place), "--cost-unit", "min/m"]
    done = run("route", *words, "--from", "10.02,49.9", "--to", "10.3,49.7", "-o", "r.png")
    assert "Note" not in done.stderr and "Ascent" not in done.stderr and " 0 s" in done.stderr
    assert "without a DEM" in refusal("info", *words, "--max-grade", "5%")
    assert "--cost-unit" in refusal("info", *words[:2])
    assert "min/m" in refusal("info", *words[:3], "km/h")
    assert "give a DEM" in refusal("info")


def test_a_cost_adds_to_the_model_and_friction_multiplies_only_the_model():
    dem = raster("d.tif", np.tile(np.arange(40.0), (40, 1)))
    words = [dem, *ENDS, "--cost", raster("c.tif", np.full((40, 40), 2)), "--cost-unit"]
    double = raster("f.tif", np.full((40, 40), 2))
    assert cost(*words, "s/m") == near(350 * (tobler(0.1) + 2))
    assert cost(*words, "s/m", "--friction", double) == near(350 * (2 * tobler(0.1) + 2))
    assert cost(*words, "s/m", "--penalty", double) == near(700 * (tobler(0.1) + 2))
    assert cost(*words, "s/m", "--max-grade", "5%") == near(700 * (tobler(0.05) + 2), 0.01)
    trail = shapes("t.geojson", "LINESTRING(20 -200,200 -200)")
    with_trail = 180 * tobler(0.1) + 170 * tobler(0.1) * 5 / 3 + 700
    assert cost(*words, "s/m", "--trails", trail) == near(with_trail)
    assert "--model cost" in refusal("route", *words, "EUR/m")
    assert cost(*words, "EUR/m", "--model", "cost", "--max-grade", "5%") == near(1400, 0.01)
    points = text_file("p.csv", "x,y\n20,-200\n370,-200\n")
    table = run("matrix", dem, *words[5:], "s/m", "--max-grade", "5%", "--points", points).stdout
    assert float(table.split()[2].split(",")[2]) == near(700 * (tobler(0.05) + 2), 0.03)


def test_any_raster_can_name_its_band():
    raster("b.tif", [np.full((40, 40), 3), np.tile(np.arange(40.0), (40, 1)), np.full((40, 40), 5)])
    dataset = gdal.Open("b.tif", gdal.GA_Update)
    dataset.GetRasterBand(3).SetDescription("Wet")
    del dataset
    assert cost("b.tif:2", *ENDS, "--friction", "b.tif:wet") == near(1750 * tobler(0.1))
    assert cost(*ENDS, "--cost", "b.tif:3", "--cost-unit", "s/m") == near(1750)
    assert "1, 2, 3 (Wet)" in refusal("route", "b.tif:4", *ENDS)


@pytest.mark.parametrize("grade", [0, 0.08, -0.02, -0.1])
@pytest.mark.parametrize("stored", ["aligned", "finer", "shapes"])
def test_each_mode_answers_to_slope_in_its_own_way(grade, stored):
    dem = raster("d.tif", np.tile(100 + 10 * grade * np.arange(40), (3, 1)))
    classes = np.tile(np.repeat([1, 2, 3, 3], 10), (3, 1))
    if stored == "shapes":
        areas = [box(a, 50, b, -90) for a, b in ((-5, 95), (95, 195), (195, 395))]
        cover = shapes("c.geojson", *areas, properties=[{"class": n} for n in (1, 2, 3)])
    elif stored == "finer":
        cover = raster("c.tif", np.kron(classes, np.ones((2, 2))), transform=(-5, 5, 0, 5, 0, -5))
    else:
        cover = raster("c.tif", classes)
    words = [
        dem,
        "--friction",
        cover,
        "--classes",
        text_file("s.csv", SCENARIO),
        "--neighbors",
        "4",
    ]
    parts = {
        "Forest": (75, 75 * 1.8 * tobler(grade) / tobler(0)),
        "Town": (100, 100 * bicycle(grade, 12)),
        "Road": (175, 175 * 0.06),
    }
    done = run("route", *words, "--from", "20,-10", "--to", "370,-10")
    figures = json.loads(done.stdout)["features"][0]["properties"]
    total = sum(seconds for _, seconds in parts.values())
    assert figures["time_s"] == near(total) and "Forest" in done.stderr
    for share in figures["classes"]:
        length, seconds = parts.pop(share["class"])
        assert share["length_m"] == near(length) and share["cost"] == near(seconds)
    assert not parts and sum(share["cost"] for share in figures["classes"]) == near(total)
    run("surface", *words, "--from", "20,-10", "-o", "s.tif")
    assert read_raster("s.tif")[1, 37] == near(total)


def test_a_road_replaces_the_cover_under_it():
    dem = raster("d.tif", hills(40, 40))
    table = text_file("s.csv", SCENARIO)
    words = [dem, *ENDS, "--friction", raster("c.tif", np.ones((40, 40))), "--classes", table]
    road = shapes("r.geojson", "LINESTRING(20 -200,370 -200)", properties=[{"class": 3, "k": 3}])
    for more in (["--trails", road], ["--friction", road], ["--trails", road, "--factor", "k"]):
        figures = route(*words, *more, "--classes", table)["properties"]
        assert figures["time_s"] == near(21)
        assert [(c["class"], c["length_m"]) for c in figures["classes"]] == [("Road", near(350))]
    assert "Road" not in run("route", *words).stderr
    assert "leave out --speed" in refusal("route", *words, "--speed", "3km/h")
    assert "give a time" in refusal("route", *words, "--model", "minetti")
    lake = raster("l.tif", np.tile(np.where(np.arange(40) == 20, 4, 1), (40, 1)))
    cut = [dem, *ENDS, "--friction", lake, "--classes", table]
    run("route", *cut, status=1)
    for option in ("--friction", "--trails"):
        assert cost(*cut, option, road, "--classes", table) == near(21)
    disliked = [*words, "--trails", road, "--classes", table, "--penalty", road, "--factor", "2"]
    assert route(*disliked)["properties"]["classes"][0]["time_s"] == near(21)
    typo = text_file("t.csv", SCENARIO.replace("MOTORIZED", "flying"))
    assert "line 4" in refusal("route", dem, *ENDS, "--friction", lake, "--classes", typo)


@pytest.mark.parametrize("trails", [False, True])
def test_a_penalty_steers_and_is_no_part_of_any_time(trails):
    dem = raster("d.tif", np.ones((40, 40)))
    words = [dem, "--penalty", shapes("p.geojson", box(95, 50, 195, -450)), "--factor", "9"]
    if trails:
        words += ["--trails", shapes("t.geojson", "LINESTRING(20 -200,370 -200)")]
    time, total = 350 * tobler(0), 1150 * tobler(0)
    figures = route(*words, *ENDS)["properties"]
    assert (figures["cost"], figures["time_s"]) == (near(total), near(time))
    assert "4 min 10 s" in run("route", *words, *ENDS).stderr
    points = text_file("p.csv", "x,y\n20,-200\n370,-200\n")
    for more in ([], ["--neighbors", "any"]):
        table = run("matrix", *words, *more, "--points", points).stdout
        row = list(csv.DictReader(io.StringIO(table)))[1]
        assert (float(row["cost"]), float(row["time_s"])) == (near(total), near(time))
    run("surface", *words, *ENDS[:2], "-o", "s.tif", "-o", "i.geojson", "--isochrones", "3min")
    assert gdal.Open("s.tif").ReadAsArray()[:, 20, 37] == near([total, time])
    ((_, area),) = read_features("i.geojson")
    assert area.GetEnvelope()[1] == near(20 + 180 / tobler(0), 0.01)
    bounded = ["-o", "i.geojson", "--isochrones", "3min", "--max-cost", "3min"]
    assert "--max-cost" in refusal("surface", *words, *ENDS[:2], *bounded)
    assert "4 min 10 s" in run("corridor", *words, *ENDS, "-o", "c.tif").stderr
    assert gdal.Open("c.tif").ReadAsArray()[:, 20, 15] == near([total, time])


def test_the_time_of_a_surface_is_that_of_the_route_that_a_penalty_steers():
    dem = raster("d.tif", hills(70, 70))
    dislike = raster("p.tif", np.random.default_rng(1).uniform(1, 6, (70, 70)))
    words = [dem, "--penalty", dislike, "--neighbors", "16", "--from", "20,-200"]
    run("surface", *words, "-o", "s.tif")
    for col, row in ((60, 5), (33, 66), (3, 21)):
        figures = route(*words, "--to", f"{10 * col},{-10 * row}")["properties"]
        both = gdal.Open("s.tif").ReadAsArray()[:, row, col]
        assert both == near([figures["cost"], figures["time_s"]])


def test_a_table_of_costs_and_a_load():
    words = [raster("d.tif", np.tile(np.arange(40.0), (40, 1))), *ENDS, "--neighbors", "4"]
    table = ["--model", text_file("m.csv", "grade_pct,cost\n-20,100\n0,200\n20,600\n")]
    figures = route(*words, *table, "--cost-unit", "EUR/km")["properties"]
    assert (figures["cost"], figures["cost_unit"]) == (near(140), "EUR")
    assert "--cost-unit" in refusal("route", *words, *table)
    loaded = ["--model", "pandolf", "--body-mass", "80kg", "--load", "20"]
    assert cost(*words, *loaded) == near(350 * (120 + 12.5 + 100 * (2.16 + 4.2)) / 1.2)
    level = route(raster("l.tif", np.ones((40, 40))), *ENDS[:3], "370,-133", *loaded)
    assert level["properties"]["length_m"] == near(np.hypot(350, 67))


@pytest.fixture
def level():
    return [raster("d.tif", np.ones((40, 40))), "--model", "distance"]


def test_polygons_are_regions_wherever_a_point_is_taken(level):
    west, east = box(0, -100, 53, -300), box(303, -100, 390, -300)
    ends = ["--from", shapes("w.geojson", west), "--to", shapes("e.geojson", east)]
    assert cost(*level, *ends) == near(250)
    both = shapes("b.geojson", west, east, properties=[{"name": "W"}, {"name": "E"}])
    assert cost(*level, "--points", both) == near(250)
    assert "W,E,250" in run("matrix", *level, "--points", both, "--routes", "r.geojson").stdout
    run("corridor", *level, *ends, "-o", "c.tif")
    assert read_raster("c.tif")[10:31, 20] == near(250)
    wells = shapes("v.geojson", "POINT(30 -120)", "POINT(200 -250)", "POINT(380 -20)")
    assert cost(*level, *ENDS, "--via", wells) == near(np.hypot(180, 50) + np.hypot(170, 50))
    shore = shapes("s.geojson", "LINESTRING(0 -320,390 -320)")
    assert cost(*level, *ENDS, "--via", shore) == near(np.hypot(350, 240), 2e-3)
    assert "input" in refusal("route", *level, *ends, "-o", "e.geojson")


def test_sources_from_a_raster_and_with_costs_of_their_own(level):
    marks = np.full((40, 40), np.nan)
    marks[:, 0], marks[:, 39] = 0, 100
    words = ["surface", *level, "-o", "s.tif", "--from", raster("m.tif", marks)]
    run(*words)
    assert read_raster("s.tif")[7] == near(10 * np.arange(40)[::-1])
    run(*words, "--start-cost", "value", "--nearest", "n.tif")
    assert read_raster("s.tif")[7] == near(np.minimum(10 * np.arange(40), 490 - 10 * np.arange(40)))
    assert list(read_raster("n.tif")[7, 24:26]) == [1, 2]
    bases = text_file("b.csv", "name,x,y,delay\nNear,300,-200,0.4km\nFar,20,-200,0\n")
    words = [*level, "--from", bases, "--to", "370,-200"]
    assert line_of(route(*words))[0, 0] == 300
    assert line_of(route(*words, "--start-cost", "delay"))[0, 0] == 20
    assert (
        "Near,Far,680" in run("matrix", *level, "--points", bases, "--start-cost", "delay").stdout
    )
    assert "--start-cost" in refusal("route", *level, *ENDS, "--start-cost", "delay")


@pytest.mark.parametrize(
    "typed, zone, x, y",
    [
        ("16S 745000 4053000", 32616, 745000, 4053000),
        ("16N 745000mE 4053000mN", 32616, 745000, 4053000),
        ("17 s,208000,4055000", 32617, 208000, 4055000),
        ("16SGF4500053000", 32616, 745000.5, 4053000.5),
        ("17S KA 080 550", 32617, 208050, 4055050),
    ],
)
def test_points_in_utm_and_mgrs(typed, zone, x, y):
    (feature,) = features("route", SAMPLE, "--from", typed, "--to", "-84.25,36.59")
    expected = project(x, y, f"EPSG:{zone}", "EPSG:4326")
    assert line_of(feature)[0, :2] == pytest.approx(expected, abs=2e-6)
    assert "zone" in refusal(
        "route",
        SAMPLE,
        "--from",
        "15" + typed[2:].replace("G", "X").replace("K", "T"),
        "--to",
        "-84.25,36.59",
    )


def test_mgrs_in_the_south():
    # The Sydney Opera House.
    place = {"transform": (151.2, 0.001, 0, -33.84, 0, -0.001), "crs": "EPSG:4326"}
    dem = raster("d.tif", np.ones((40, 40)), **place)
    line = line_of(route(dem, "--from", "56HLH3490052289", "--to", "56S 334900 6252000"))
    assert line[0, :2] == pytest.approx((151.2153, -33.8568), abs=1e-4)
    assert line[-1, 1] == pytest.approx(-33.8594, abs=1e-4)
