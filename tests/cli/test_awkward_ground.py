"""Inputs that have a fast path of their own, each against a slow and plain one."""

import csv
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal, ogr

from support import cost, hills, near, raster, read_features, read_raster, refusal, run, shapes
from support import text_file


@pytest.mark.parametrize("seed", range(3))
def test_isochrones_are_valid_and_hold_just_the_cells_within_them(seed):
    random = np.random.default_rng(seed)
    costs = random.integers(1, 9, (40, 40)).astype(float)
    costs[random.random(costs.shape) < 0.25] = np.nan
    costs[18:23, 18:23] = 1
    levels = [10, 100, 300, 500, 700, 1000, 9000]
    words = ["--cost", raster("c.tif", costs), "--cost-unit", "s/m", "--from", "200,-200"]
    words += ["--neighbors", 4 + 4 * (seed % 2), "--isochrones", ",".join(map(str, levels))]
    run("surface", *words, "-o", "s.tif", "-o", "i.geojson")
    times, areas = read_raster("s.tif"), read_features("i.geojson")
    assert [own["cost"] for own, _ in areas] == levels[::-1]
    for own, shape in areas:
        assert shape.IsValid()
        for (row, col), time in np.ndenumerate(times):
            point = ogr.CreateGeometryFromWkt(f"POINT({10 * col} {-10 * row})")
            assert shape.Contains(point) == (time <= own["cost"])


@pytest.mark.parametrize("transform", [(0, 10, 0, 0, 0, -10), (0, 9, 4, 0, 3, -14)])
def test_a_clearance_blocks_the_cells_that_come_within_it(transform):
    turn = np.linspace(0, 6.28, 3000)
    radius = 70 + 15 * np.sin(9 * turn) + 2 * np.sin(400 * turn)
    ring = [f"{260 + r * np.cos(a)} {-260 + r * np.sin(a)}" for r, a in zip(radius, turn)]
    drawn = (
        f"POLYGON(({','.join(ring + ring[:1])}))",
        "LINESTRING(420 -80,470 -390)",
        "POINT(150 -470)",
    )
    words = [raster("d.tif", np.ones((50, 50)), transform=transform), "--from", "row=0,col=0"]
    run(
        "surface",
        *words,
        "--avoid",
        shapes("a.geojson", *drawn),
        "--clearance",
        "33m",
        "-o",
        "s.tif",
    )
    barriers = [ogr.CreateGeometryFromWkt(wkt) for wkt in drawn]
    for (row, col), time in np.ndenumerate(read_raster("s.tif")):
        corners = [(col, row), (col + 1, row), (col + 1, row + 1), (col, row + 1), (col, row)]
        outline = ",".join("{} {}".format(*gdal.ApplyGeoTransform(transform, *c)) for c in corners)
        gap = min(map(ogr.CreateGeometryFromWkt(f"POLYGON(({outline}))").Distance, barriers))
        assert 33 <= gap <= 33.3 or np.isnan(time) == (gap < 33), (row, col)


def test_many_tiles_keep_their_sidecars():
    heights = hills(60, 60)
    Path("tiles").mkdir()
    for top in range(0, 60, 10):
        for left in range(0, 60, 10):
            part = heights[top : top + 10, left : left + 10]
            name = raster(
                f"tiles/{top}_{left}.tif",
                2 * part,
                transform=(10 * left - 5, 10, 0, 5 - 10 * top, 0, -10),
            )
            scale = '<PAMRasterBand band="1"><Scale>0.5</Scale></PAMRasterBand>'
            text_file(f"{name}.aux.xml", f"<PAMDataset>{scale}</PAMDataset>")
    ends = ["--from", "10,-10", "--to", "580,-570"]
    assert cost("tiles", *ends) == near(cost(raster("d.tif", heights), *ends))


def test_a_fenced_in_point_is_found_from_its_own_side():
    heights = np.ones((1200, 1200))
    heights[100:1100, 300:303] = 90  # A cliff that a route can go round.
    heights[995:1006, 995:1006] = 90
    dem = raster("d.tif", heights)
    message = refusal("route", dem, "--from", "100,-6000", "--to", "10000,-10000", status=1)
    assert "the goal is shut in: no way to it starts more than 57 m off" in message
    x, y = map(float, message.split("as at ")[1].split(","))
    assert "cliff" in message and np.hypot(x - 10000, y + 10000) < 100

    text_file("p.csv", "x,y\n100,-100\n10000,-10000\n10020,-10000\n9000,-500\n")
    rows = csv.DictReader(run("matrix", dem, "--points", "p.csv").stdout.splitlines())
    found = {
        (row["from"], row["to"]): float(row["cost"])
        for row in rows
        if row["cost"] and row["from"] != row["to"]
    }
    assert set(found) == {("1", "4"), ("4", "1"), ("2", "3"), ("3", "2")}
    assert found["1", "4"] == near(
        cost(dem, "--from", "100,-100", "--to", "9000,-500", "--neighbors", 32)
    )
