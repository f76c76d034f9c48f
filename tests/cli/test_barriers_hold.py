"""One barrier, stored in every way that is accepted. No route may cross it."""

import json
import random

import numpy as np
import pytest
from osgeo import gdal, ogr

from support import crs_of, project, raster, run, shapes, text_file

CRS, OTHER = "EPSG:32611", "EPSG:5070"
WEST, NORTH, CELL, SIDE = 500_000, 4_000_000, 30, 48
ENDS = [(WEST + 100, NORTH - 700), (WEST + 1340, NORTH - 740)]
# Cell size, shift from the DEM's grid, and system.
GRIDS = {
    "aligned": (30, 0, CRS),
    "finer": (7, 0, CRS),
    "coarser": (70, 0, CRS),
    "shifted": (30, 3, CRS),
    "reprojected": (11, 0, OTHER),
}
MISSING = ["nodata", "nan", "filler", "huge", "mask", "alpha", "mask and nodata"]
WAYS = (
    [("avoid", grid, "value") for grid in GRIDS]
    + [("class", grid, "value") for grid in GRIDS]
    + [("within", grid, mark) for grid in GRIDS for mark in ["value", *MISSING]]
    + [(use, grid, mark) for use in ("friction", "tile") for grid in GRIDS for mark in MISSING]
    + [("dem", "aligned", mark) for mark in MISSING]
)


def draw(seed):
    """A thin wandering wall from beyond the north edge, with or without a way round its end."""
    draws = random.Random(seed)
    is_whole = draws.random() < 0.4
    rows = np.linspace(-300, 1800 if is_whole else draws.uniform(800, 1150), 6)
    points = ",".join(f"{WEST + draws.uniform(450, 1000)} {NORTH - row}" for row in rows)
    return (
        ogr.CreateGeometryFromWkt(f"LINESTRING({points})").Buffer(draws.uniform(1, 9), 2),
        is_whole,
    )


def moved(geometry, source, target):
    geometry = geometry.Clone()
    geometry.Segmentize(5)
    geometry.AssignSpatialReference(crs_of(source))
    geometry.TransformTo(crs_of(target))
    return geometry


def burn(wall, grid):
    """The cells of a grid that the wall meets, their transform, and their outline."""
    cell, shift, crs = GRIDS[grid]
    x, y = project(WEST + 720, NORTH - 720, CRS, crs)
    count = 2 * (1260 // cell)
    transform = (x - count / 2 * cell + shift, cell, 0, y + count / 2 * cell - shift, 0, -cell)
    canvas = gdal.GetDriverByName("MEM").Create("", count, count, 1, gdal.GDT_Byte)
    canvas.SetGeoTransform(transform)
    canvas.SetSpatialRef(crs_of(crs))
    store = ogr.GetDriverByName("GPKG").CreateDataSource("scratch.gpkg")
    drawn, traced = (store.CreateLayer(name, crs_of(crs)) for name in ("drawn", "traced"))
    feature = ogr.Feature(drawn.GetLayerDefn())
    feature.SetGeometry(moved(wall, CRS, crs))
    drawn.CreateFeature(feature)
    gdal.RasterizeLayer(canvas, [1], drawn, burn_values=[1], options=["ALL_TOUCHED=TRUE"])
    band = canvas.GetRasterBand(1)
    gdal.Polygonize(band, band, traced, -1)
    outline = ogr.Geometry(ogr.wkbPolygon)
    for part in traced:
        outline = outline.Union(part.geometry())
    return band.ReadAsArray() == 1, transform, moved(outline, crs, CRS)


def store(path, cells, transform, crs, mark, ground=1.0, blocked=0.0):
    fill = {"value": blocked, "nan": np.nan, "filler": -32768, "huge": -3.4e38, "nodata": 77}
    values = np.where(cells, fill.get(mark, ground), ground)
    shown = np.where(cells, 0, 255)
    nodata = 77 if "nodata" in mark else None
    raster(path, [values, shown] if mark == "alpha" else values, 0, transform, crs, nodata)
    dataset = gdal.Open(path, gdal.GA_Update)
    if mark == "alpha":
        dataset.GetRasterBand(2).SetColorInterpretation(gdal.GCI_AlphaBand)
    if "mask" in mark:
        dataset.CreateMaskBand(gdal.GMF_PER_DATASET)
        dataset.GetRasterBand(1).GetMaskBand().WriteArray(shown)
    return path


def level_dem():
    return raster("d.tif", np.full((SIDE, SIDE), 50), 0, (WEST, CELL, 0, NORTH, 0, -CELL), CRS)


def check(words, barrier, is_whole, seed):
    neighbors = random.Random(seed).choice(["4", "8", "16", "80", "any", "any"])
    stops = [word for flag, (x, y) in zip(("--from", "--to"), ENDS) for word in (flag, f"{x},{y}")]
    done = run("route", *words, *stops, "--neighbors", neighbors, status=1 if is_whole else 0)
    if not is_whole:
        (feature,) = json.loads(done.stdout)["features"]
        line = moved(ogr.CreateGeometryFromJson(json.dumps(feature["geometry"])), "EPSG:4326", CRS)
        assert not line.Intersects(barrier.Buffer(-0.5))


@pytest.mark.parametrize("use, grid, mark", WAYS)
def test_a_barrier_in_a_raster(use, grid, mark):
    seed = WAYS.index((use, grid, mark))
    wall, is_whole = draw(seed)
    cells, transform, barrier = burn(wall, grid)
    where = (cells, transform, GRIDS[grid][2], mark)
    if use == "avoid":
        words = [level_dem(), "--avoid", store("b.tif", *where, ground=0, blocked=1)]
    elif use == "class":
        table = text_file("c.csv", "value,factor\n1,1\n5,blocked\n")
        words = [level_dem(), "--friction", store("b.tif", *where, blocked=5), "--classes", table]
    elif use in ("within", "friction"):
        words = [level_dem(), f"--{use}", store("b.tif", *where)]
    else:
        words = [store("b.tif", *where, ground=50)]
        # The tile runs on past the wall's ends, so an area keeps the route from going round them.
        corners = [(0, 0), (1440, 0), (1440, 1440), (0, 1440), (0, 0)]
        ring = ",".join(f"{WEST + x} {NORTH - y}" for x, y in corners)
        words += ["--within", shapes("area.geojson", f"POLYGON(({ring}))")]
    if use == "tile":
        corner = (WEST, 6, 0, NORTH, 0, -6)  # The finest tile gives the mosaic its grid.
        words.insert(0, raster("fine.tif", np.full((9, 9), 50), 0, corner, CRS))
    check(words, barrier, is_whole, seed)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("crs", [CRS, OTHER, "EPSG:4326"])
@pytest.mark.parametrize("use", ["avoid", "within", "class"])
def test_a_barrier_in_a_vector_file(use, crs, seed):
    seed = f"{use} {crs} {seed}"
    wall, is_whole = draw(seed)
    around = ogr.CreateGeometryFromWkt(f"POINT({WEST + 720} {NORTH - 720})").Buffer(3000)
    shape = around.Difference(wall) if use == "within" else wall
    drawn = shapes("b.geojson", moved(shape, CRS, crs).ExportToWkt(), properties=[{"kind": "bog"}])
    gdal.VectorTranslate("b.gpkg", drawn, options=["-a_srs", crs])
    table = text_file("c.csv", "value,factor\nbog,blocked\n")
    classes = ["--friction", "b.gpkg", "--factor", "kind", "--classes", table]
    check(
        [level_dem(), *(classes if use == "class" else [f"--{use}", "b.gpkg"])],
        wall,
        is_whole,
        seed,
    )
