"""Files that released versions wrote or read. They are never changed."""

import numpy as np
import pytest
from osgeo import gdal
from PIL import Image

from support import ROOT, SAMPLE, cost, features, near, needs_viewer, raster, read_raster
from support import refusal, run

RELEASED = ROOT / "tests" / "released" / "0.1.0"


@pytest.mark.parametrize("kind", ["geojson", "gpx", "kml", "gpkg", "shp", "csv"])
def test_routes(kind):
    (measured,) = features("measure", SAMPLE, "--track", RELEASED / f"route.{kind}")
    assert measured["properties"]["cost"] == near(7621.82, 1e-5)
    assert measured["properties"]["violations"] == []


def test_walls_block_the_cells_that_were_painted():
    # Big Tujunga's grid, where the wall is one column of 65 cells.
    grid = {"transform": (395_813.655, 30, 0, 3_796_907.828, 0, -30)}
    dem = raster("d.tif", np.ones((100, 40)), crs="EPSG:32611", **grid)
    words = ["--from", "395830,3796890", "--avoid", RELEASED / "bigtujunga-walls.geojson"]
    run("surface", dem, *words, "-o", "s.tif")
    rows, cols = np.nonzero(np.isnan(read_raster("s.tif")))
    assert len(set(cols)) == 1 and len(rows) == 65


@pytest.mark.parametrize("code, factor", [(10, 1.6), (50, 1), (100, 1.2), (80, None)])
def test_the_class_table(code, factor):
    words = [raster("d.tif", np.ones((3, 11))), "--from", "0,0", "--to", "100,0"]
    words += ["--model", "distance", "--friction", raster("c.tif", np.full((3, 11), code))]
    words += ["--classes", RELEASED / "classes.csv"]
    if factor:
        assert cost(*words) == near(100 * factor)
    else:
        assert "blocked land cover" in refusal("route", *words)


@pytest.mark.parametrize("grade, kmh", [(-0.3, 2.5), (-0.05, 5.5), (0, 5), (0.25, 2)])
def test_the_speed_table(grade, kmh):
    ramp = raster("d.tif", [10 * grade * np.arange(11)])
    # In free directions, zigzags at 21% would climb faster than the ramp's 25%.
    words = ["--from", "0,0", "--to", "100,0", "--neighbors", "4"]
    assert cost(ramp, *words, "--model", RELEASED / "speeds.csv") == near(360 / kmh)


def test_the_surface_is_known_for_a_result_and_can_be_a_layer():
    surface = RELEASED / "surface.tif"
    assert "is a result" in refusal("info", surface)
    stored = read_raster(surface)
    row, col = np.argwhere(stored == 0)[0]
    x, y = gdal.ApplyGeoTransform(gdal.Open(str(surface)).GetGeoTransform(), col + 3.5, row + 0.5)
    words = ["--from", f"{x},{y}", "--within", surface, "--max-slope", "90deg", "--neighbors", "8"]
    run("surface", SAMPLE, *words, "--cut-corners", "always", "-o", "s.tif")
    assert np.array_equal(np.isfinite(read_raster("s.tif")), stored > 0)


@needs_viewer
@pytest.mark.usefixtures("display")
def test_the_surface_drapes_in_the_viewer():
    for name, words in (("bare.png", []), ("draped.png", ["--costs", RELEASED / "surface.tif"])):
        run(SAMPLE, *words, "--no-panel", "--screenshot", name, program="switchback-view")
    bare, draped = (np.asarray(Image.open(name), dtype=int) for name in ("bare.png", "draped.png"))
    assert np.mean(np.abs(bare - draped).sum(axis=2) > 30) > 0.002
