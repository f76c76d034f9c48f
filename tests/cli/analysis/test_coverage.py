"""Catchments, isochrones by source and coverage tables, against tallies in NumPy."""

import csv
import io
from collections import Counter

import numpy as np
import pytest
from osgeo import gdal, ogr

from support import SAMPLE, SHARED, box, crs_of, hills, near, needs_shared, project, raster
from support import read_features, read_raster, refusal, run, shapes, text_file

HUTS = SAMPLE.parent / "huts.csv"


def rows_of(*words):
    return list(csv.DictReader(io.StringIO(run("surface", *words).stdout)))


def summed(rows, column, *keys):
    sums = Counter()
    for row in rows:
        sums[tuple(row[key] for key in keys)] += float(row[column])
    return sums


def check_tally(rows, people, zones, levels):
    """`zones` has each cell's name. The costs and the sources are in c.tif and n.tif."""
    costs, sources = read_raster("c.tif"), read_raster("n.tif")
    expected = Counter()
    for zone, cost, source, count in zip(zones.flat, costs.flat, sources.flat, people.flat):
        top = next((f"{level}" for level in levels if cost <= level), "")
        expected[zone, "" if np.isnan(cost) else f"{source:.0f}", top] += count
    found = summed(rows, "people", "zone", "source", "cost_to")
    assert {k: v for k, v in found.items() if v > 1e-6} == {
        k: near(v, 1e-6) for k, v in expected.items() if v > 1e-6
    }
    assert sum(found.values()) == near(people.sum(), 1e-8)


def scene():
    heights = hills(60, 300)
    heights[:, 280:282] = np.nan
    sites = text_file("s.csv", 'name,x,y\n=West,300,-300\n"Mid, upper",1500,-100\n')
    wall = shapes("w.geojson", box(801, -399, 849, -101))
    return [raster("d.tif", heights), "--from", sites, "--avoid", wall]


@pytest.mark.parametrize("cell, west, north", [(10, -5, 5), (4, -45, 33), (70, 501, 59)])
@pytest.mark.parametrize("zones_as", ["polygons", "raster"])
def test_people_on_any_grid_are_shared_by_area_and_counted_once(cell, west, north, zones_as):
    own = np.random.default_rng(cell).integers(0, 50, (700 // cell, 3100 // cell))
    census = raster("p.tif", own, transform=(west, cell, 0, north, 0, -cell))
    fine = np.zeros((1000, 4000))  # Square metres, from x = -105 and y = 105.
    top, left = 105 - north, west + 105
    fine[top : top + own.shape[0] * cell, left : left + own.shape[1] * cell] = np.kron(
        own, np.full((cell, cell), cell**-2.0)
    )
    people = fine.reshape(100, 10, 400, 10).sum(axis=(1, 3))[10:70, 10:310].copy()
    zones = np.full((60, 300), "", dtype=object)
    zones[:, :100], zones[:, 100:200] = "7", "12"
    people[0, -1] += own.sum() - people.sum()  # Those outside have no zone and no source either.
    if zones_as == "raster":
        path = raster("z.tif", [[7, 12]], transform=(-5, 1000, 0, 5, 0, -600))
    else:
        districts = [box(-50, -700, 1500, 50), box(993, -700, 1997, 50)]
        path = shapes("z.geojson", *districts, properties=[{"district": n} for n in ("7", "12")])
    words = [*scene(), "--population", census, "--zones", path, "--isochrones", "5min,10min"]
    rows = rows_of(*words, "-o", "c.tif", "--nearest", "n.tif")
    check_tally(rows, people, zones, [300, 600])
    areas = summed(rows, "area_m2", "band")
    assert areas["blocked",] == 6 * 31 * 100 and areas["not reached",] == 18 * 60 * 100
    assert sum(areas.values()) == 60 * 298 * 100
    assert {row["name"] for row in rows} == {"'=West", "Mid, upper", ""}
    assert rows_of(*words, "--threads", 1) == rows


@pytest.mark.parametrize("cell", [20, 900])
def test_people_in_another_projection_are_all_found_in_their_places(cell):
    x, y = project(-84.35, 36.68, "EPSG:4326", "EPSG:5070")
    side = 9000 // cell
    own = np.random.default_rng(1).uniform(0, 9, (side, side)).astype(np.float32)
    census = raster("p.tif", own, transform=(x, cell, 0, y, 0, -cell), crs="EPSG:5070")
    rows = rows_of(SAMPLE, "--from", HUTS, "--population", census, "--nearest", "n.tif")
    assert sum(float(row["people"]) for row in rows) == near(own.sum(dtype=float), 1e-8)
    assert "outside the DEM" not in {row["band"] for row in rows}
    fine = dict(outputBounds=(x, y - 9000, x + 9000, y), xRes=10, yRes=10, dstSRS="EPSG:5070")
    gdal.Warp("fine.tif", "n.tif", errorThreshold=0, **fine)
    density = np.kron(own, np.full((cell // 10, cell // 10), (10 / cell) ** 2))
    for row in rows:
        if row["source"]:
            expected = density[read_raster("fine.tif") == int(row["source"])].sum()
            assert float(row["people"]) == pytest.approx(expected, rel=2e-3, abs=1)


def ground_area(geometry):
    geometry.Segmentize(0.001)
    geometry.AssignSpatialReference(crs_of("EPSG:4326"))
    geometry.TransformTo(crs_of("+proj=laea +lat_0=36.6 +lon_0=-84.2 +datum=WGS84"))
    return geometry.GetArea()


def test_catchments_are_named_and_hold_their_own_cells():
    words = [SAMPLE, "--from", HUTS, "--max-cost", "3h", "-o", "t.csv"]
    run("surface", *words, "--nearest", "n.tif", "--nearest", "n.geojson", "--nearest", "n.png")
    found = read_features("n.geojson")
    assert [own["name"] for own, _ in found] == [row["name"] for row in csv.DictReader(open(HUTS))]
    table = summed(csv.DictReader(open("t.csv")), "area_m2", "source")
    for own, shape in found:
        assert shape.IsValid() and own["area_m2"] == near(table[str(own["source"]),], 1e-6)
        assert own["area_m2"] == near(ground_area(shape), 1e-5)
    numbers = read_raster("n.tif")
    burnt = gdal.Translate("", "n.tif", format="MEM")
    burnt.GetRasterBand(1).Fill(0)
    gdal.Rasterize(burnt, "n.geojson", attribute="source")
    np.testing.assert_array_equal(burnt.ReadAsArray(), np.nan_to_num(numbers))


@pytest.mark.parametrize("penalty", [False, True])
def test_each_source_has_the_isochrones_that_it_would_have_alone(penalty):
    words = ["surface", SAMPLE, "--reverse", "--isochrones", "1h,2h"]
    words += ["--penalty", SAMPLE.parent / "closures.geojson", "--factor", 3] if penalty else []
    run(*words, "--from", HUTS, "--per-source", "-o", "each.geojson", "-o", "each.gpx")
    each = read_features("each.geojson")
    run(*words, "--from", "-84.335,36.585", "-o", "one.geojson")
    assert [(own["source"], own["cost"]) for own, _ in each] == [
        (source, cost) for source in (1, 2, 3, 4) for cost in (7200, 3600)
    ]
    for (own, shape), (alone, its_shape) in zip(each[2:4], read_features("one.geojson")):
        assert own["name"] == "Ridge hut: " + alone["name"] and shape.Equals(its_shape)
        assert own["area_m2"] == near(ground_area(its_shape), 1e-5)
    tracks = read_features("each.gpx", "tracks")
    assert [(own["name"], line.Length()) for own, line in tracks] == [
        (own["name"], near(shape.Boundary().Length(), 1e-6)) for own, shape in each
    ]


def test_zones_take_the_name_that_is_asked_for():
    names = [{"code": "N1", "label": "North"}, {"code": "S1", "label": "South"}]
    zones = shapes("z.geojson", box(-9, -300, 4e3, 9), box(-9, -700, 4e3, -300), properties=names)
    words = [*scene(), "--zones", zones]
    assert "--zone-name names them by one of code, label" in run("surface", *words).stderr
    assert {row["zone"] for row in rows_of(*words)} == {"1", "2"}
    assert {row["zone"] for row in rows_of(*words, "--zone-name", "label")} == {"North", "South"}
    assert {row["zone"] for row in rows_of(*words, "--where", "code='S1'")} == {"1", ""}


def test_refusals():
    words = ["surface", *scene(), "-o", "t.csv"]
    below = raster("p.tif", [[3, -200]], 100)
    assert "-200 people" in refusal(*words, "--population", below)
    assert "give a raster" in refusal(*words, "--population", "w.geojson")
    assert "no polygons" in refusal(*words, "--zones", shapes("z.geojson", "POINT(5 -5)"))
    assert "no effect" in refusal(*words, "--zone-name", "x")
    assert "no effect" in refusal(*words, "--per-source")


@needs_shared
def test_malawi_sums_to_its_population_and_equals_a_tally():
    folder = SHARED / "malawi"
    words = [folder / "dem.tif", "--from", folder / "facilities.gpkg", "--reverse"]
    for option, name in (("--friction", "cover.tif"), ("--trails", "roads.gpkg")):
        words += [option, folder / name, "--classes", folder / "scenario.csv"]
    words += ["--avoid", folder / "rivers.gpkg", "--avoid", folder / "wetlands.gpkg"]
    words += ["--population", folder / "population.tif", "--zones", folder / "zones.gpkg"]
    rows = rows_of(*words, "--isochrones", "30min,1h,2h", "-o", "c.tif", "--nearest", "n.tif")
    people = np.nan_to_num(read_raster(folder / "population.tif"))
    grid = gdal.Open(str(folder / "dem.tif")).GetGeoTransform()
    zones = np.full(people.shape, "", dtype=object)
    districts = read_features(folder / "zones.gpkg")
    centre = ogr.Geometry(ogr.wkbPoint)
    for row, col in zip(*people.nonzero()):
        centre.SetPoint_2D(0, *gdal.ApplyGeoTransform(grid, col + 0.5, row + 0.5))
        for own, shape in districts:
            if shape.Contains(centre):
                zones[row, col] = own["admin_name"]
    check_tally(rows, people, zones, [1800, 3600, 7200])


def test_zones_are_never_merged_by_accident():
    halves = [box(-9, -300, 4e3, 9), box(-9, -700, 4e3, -300)]
    zones = shapes("z.geojson", *halves, properties=[{"name": "2"}, {}])
    assert {row["zone"] for row in rows_of(*scene(), "--zones", zones)} == {"2", "unnamed 2"}
    codes = raster("z.tif", [[47013001, 47013002]], 1000, kind=gdal.GDT_Int32)
    for option in ("--zones", "--from"):
        assert "past the limit" in refusal("surface", *scene(), option, codes, "-o", "t.csv")


def test_max_cost_ends_the_last_band():
    words = [*scene(), "--isochrones", "5min", "--max-cost", "500s", "-o", "t.csv"]
    run("surface", *words)
    bands = {row["band"] for row in csv.DictReader(open("t.csv"))}
    assert bands == {"up to 5 min", "5 min to 8 min 20 s", "not reached", "blocked"}


def test_a_source_at_sea_opens_it_for_no_other_source():
    heights = np.full((60, 90), 5.0)
    heights[:, 30:] = 0
    dem = raster("d.tif", heights, transform=(5e5, 100, 0, 4e6, 0, -100), crs="EPSG:32617")
    words = ["surface", dem, "--crs", "dem", "--isochrones", "20min", "--from", "502850,3997050"]
    run(*words, "-o", "alone.gpkg")
    run(*words, "--from", "507000,3997000", "--per-source", "-o", "each.gpkg")
    ashore, afloat = (own["area_m2"] for own, _ in read_features("each.gpkg"))
    assert ashore == read_features("alone.gpkg")[0][0]["area_m2"] < 0.6 * afloat
