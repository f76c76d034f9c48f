"""Surfaces, isochrones, corridors, matrices, nearest features and alternatives."""

import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal, ogr

from support import SAMPLE, STOPS, box, cost, features, hills, line_of, near, raster
from support import read_features, read_raster, refusal, route, run, shapes, text_file, unsanitized


def test_a_surface_is_a_georeferenced_tiled_raster_with_its_unit():
    run("surface", SAMPLE, "--from", "-84.25,36.59", "--max-cost", "2h", "-o", "s.tif")
    dem, surface = gdal.Open(str(SAMPLE)), gdal.Open("s.tif")
    band = surface.GetRasterBand(1)
    assert surface.GetGeoTransform() == dem.GetGeoTransform() and surface.GetSpatialRef().IsSame(
        dem.GetSpatialRef()
    )
    assert (band.DataType, band.GetUnitType(), band.GetBlockSize()) == (
        gdal.GDT_Float32,
        "s",
        [256, 256],
    )
    assert surface.GetMetadataItem("COMPRESSION", "IMAGE_STRUCTURE") == "DEFLATE"
    run("surface", SAMPLE, "--from", "-84.25,36.59", "-o", "all.tif")
    whole = read_raster("all.tif")
    np.testing.assert_allclose(
        read_raster("s.tif"), np.where(whole <= 7200, whole, np.nan), rtol=1e-5
    )


def test_reverse_is_the_cost_toward_the_source():
    dem = raster("d.tif", hills(50, 50))
    run("surface", dem, "--from", "50,-50", "--reverse", "-o", "s.tif")
    toward = cost(dem, "--from", "400,-300", "--to", "50,-50", "--neighbors", "32")
    assert read_raster("s.tif")[30, 40] == near(toward)
    assert cost(dem, "--from", "50,-50", "--to", "400,-300", "--neighbors", "32") != near(
        toward, 0.01
    )


def test_isochrones_on_level_ground_are_circles():
    run(
        "surface",
        raster("d.tif", np.ones((401, 401)), cell=30),
        "--from",
        "6000,-6000",
        "--isochrones",
        "15min,1h",
        "-o",
        "i.geojson",
    )
    rings = read_features("i.geojson")
    assert [fields["cost"] for fields, _ in rings] == [3600, 900]
    for fields, area in rings:
        (polygon,) = area
        (ring,) = polygon
        radii = np.hypot(*(np.array(ring.GetPoints()) - (6000, -6000)).T)
        assert radii == pytest.approx(1.399095 * fields["cost"], rel=0.015)


@pytest.mark.parametrize("extension", ["geojson", "gpkg", "shp", "kml"])
def test_isochrones_are_valid_and_hold_the_cells_they_should(extension):
    words = [
        "--from",
        "-84.25,36.59",
        "--max-slope",
        "28deg",
        "--snap",
        "1km",
        "--isochrones",
        "1h,3h,100h",
    ]
    run("surface", SAMPLE, *words, "-o", f"i.{extension}", "-o", "s.tif")
    costs = read_raster("s.tif")
    for fields, area in read_features(f"i.{extension}"):
        assert area.IsValid()
        assert area.Area() * 1200**2 == near(np.sum(costs <= fields["cost"]), 0.06)


def test_sources_can_be_points_lines_and_polygons():
    dem = raster("d.tif", np.ones((30, 60)))
    layer = shapes("s.geojson", "LINESTRING(0 0,0 -290)", box(500, -200, 590, -100))
    run(
        "surface",
        dem,
        "--from",
        layer,
        "--from",
        "300,0",
        "--model",
        "distance",
        "-o",
        "s.tif",
        "--nearest",
        "n.tif",
    )
    costs, nearest = read_raster("s.tif"), read_raster("n.tif")
    assert [costs[25, 7], costs[15, 55], costs[15, 45], costs[4, 30]] == pytest.approx(
        [70, 0, 50, 40]
    )
    assert [nearest[25, 7], nearest[15, 45], nearest[4, 30]] == [1, 2, 3]


def test_a_corridor_on_level_ground_is_an_ellipse():
    words = [
        raster("d.tif", np.ones((201, 301))),
        "--from",
        "500,-1000",
        "--to",
        "2500,-1000",
        "--model",
        "distance",
    ]
    run(
        "corridor",
        *words,
        "--within-pct",
        "10",
        "--neighbors",
        "80",
        "-o",
        "c.tif",
        "-o",
        "c.geojson",
        "-o",
        "c.png",
    )
    assert (np.nanmin(read_raster("c.tif")), np.nanmax(read_raster("c.tif"))) == (
        near(2000),
        near(2200, 1e-3),
    )
    ((_, area),) = read_features("c.geojson")
    assert area.IsValid() and area.Area() == near(
        np.pi * 1100 * np.sqrt(1100**2 - 1000**2), 0.02
    )
    run(
        "corridor",
        *words,
        "--avoid",
        shapes("f.geojson", "LINESTRING(1000 50,1000 -2050)"),
        "-o",
        "none.tif",
        status=1,
    )
    assert not Path("none.tif").exists()


def test_a_matrix_has_a_row_for_each_ordered_pair():
    heights = hills(30, 30)
    heights[:, 25] = np.nan
    dem = raster("d.tif", heights)
    points = text_file("p.csv", "name,x,y\n=a,0,0\nb,200,-200\n,280,0\n")
    rows = list(
        csv.reader(
            io.StringIO(run("matrix", dem, "--points", points, "--routes", "r.geojson").stdout)
        )
    )
    assert rows[0] == ["from", "to", "cost"]
    assert [row[:2] for row in rows[1:]] == [
        [a, b] for a in ("'=a", "b", "3") for b in ("'=a", "b", "3")
    ]
    assert (rows[1][2], rows[3][2]) == ("0", "")
    assert float(rows[4][2]) == near(
        cost(dem, "--from", "200,-200", "--to", "0,0", "--neighbors", "32")
    )
    routes = json.loads(Path("r.geojson").read_text())["features"]
    assert [f["properties"]["cost"] for f in routes] == [
        near(float(rows[2][2])),
        near(float(rows[4][2])),
    ]
    assert (
        len(
            run(
                "matrix", dem, "--points", points, "--to-points", text_file("q.csv", "x,y\n0,0\n")
            ).stdout.splitlines()
        )
        == 4
    )


def test_to_nearest_goes_to_the_cheapest_feature_not_the_closest():
    ramp = np.tile(4.0 * np.clip(np.arange(60) - 30, 0, None), (9, 1))
    roads = shapes(
        "r.geojson",
        "LINESTRING(400 10,400 -90)",
        "LINESTRING(50 10,50 -90)",
        properties=[{"name": "high"}, {"name": "low"}],
    )
    feature = route(raster("d.tif", ramp), "--from", "300,-40", "--to-nearest", roads)
    assert line_of(feature)[-1, :2].tolist() == [50, -40]
    assert feature["properties"]["name"] == "To low"


def test_alternatives_really_differ():
    found = features("route", SAMPLE, *STOPS, "--alternatives", "3")
    best = found[0]["properties"]
    assert len(found) == 3 and best["cost"] == cost(SAMPLE, *STOPS)
    lines = [ogr.CreateGeometryFromJson(json.dumps(f["geometry"])) for f in found]
    for index in (1, 2):
        own = found[index]["properties"]
        assert (
            own["extra_cost_pct"] == near(100 * (own["cost"] / best["cost"] - 1))
            and own["shared_pct"] <= 60
        )
        for other in lines[:index]:
            assert (
                lines[index].Intersection(other.Buffer(0.003)).Length()
                < 0.6 * lines[index].Length()
            )


def test_analyses_refuse_what_they_cannot_do():
    surface = ["surface", SAMPLE, "--from", "-84.25,36.59"]
    assert "--isochrones" in refusal(*surface, "-o", "s.geojson")
    assert "vector output" in refusal(*surface, "--isochrones", "1h", "-o", "s.tif")
    assert "--within-pct" in refusal("corridor", SAMPLE, *STOPS, "-o", "c.gpkg")


@pytest.mark.parametrize("extension", ["geojson", "kml"])
def test_isochrones_are_split_at_the_180th_meridian(extension):
    dem = raster(
        "d.tif", np.ones((100, 100)), transform=(179.95, 0.001, 0, 0.05, 0, -0.001), crs="EPSG:4326"
    )
    run("surface", dem, "--from", "179.999,0", "--isochrones", "30min", "-o", f"i.{extension}")
    ((_, area),) = read_features(f"i.{extension}")
    assert area.IsValid() and area.Area() == near(np.pi * (1800 * 1.399 / 111_000) ** 2, 0.03)


def test_to_nearest_names_or_snaps_a_point_on_blocked_ground():
    heights = np.ones((9, 60))
    heights[4, 10] = np.nan
    huts = shapes(
        "h.geojson",
        "POINT(100 -40)",
        "POINT(500 -40)",
        properties=[{"name": "near"}, {"name": "far"}],
    )
    words = [raster("d.tif", heights), "--from", "0,-40", "--to-nearest", huts]
    assert "point 'near' (100,-40) is on a cell with no height" in run("route", *words).stderr
    assert route(*words, "--snap", "20m")["properties"]["name"] == "To near"


@pytest.mark.parametrize("more", [[], ["--neighbors", "any"]])
def test_max_cost_empties_the_dearer_pairs_and_routes_name_their_ends(more):
    words = ["matrix", SAMPLE, "--points", SAMPLE.parent / "huts.csv", *more]

    def table(*limit):
        text = run(*words, *limit, "--routes", "r.gpkg").stdout
        return {(row["from"], row["to"]): row["cost"] for row in csv.DictReader(io.StringIO(text))}

    whole = table()
    limit = np.median([float(value) for value in whole.values()]) + 1
    bounded = table("--max-cost", limit)
    assert bounded == {
        pair: value if float(value) <= limit else "" for pair, value in whole.items()
    }
    routes = {(own["from"], own["to"]): own["cost"] for own, _ in read_features("r.gpkg")}
    assert routes == {p: near(float(v)) for p, v in bounded.items() if v and p[0] != p[1]}


@unsanitized
def test_areas_round_distant_sources_take_only_their_own_memory():
    sources = shapes("s.geojson", "POINT(-84.39 36.70)", "POINT(-84.15 36.49)")
    fine = ["surface", SAMPLE, "--cell-size", "2m", "--memory", "400MB"]
    run(*fine, "--from", sources, "--isochrones", "2min", "-o", "both.gpkg")
    areas = []
    for point in ("-84.39,36.70", "-84.15,36.49"):
        run(*fine, "--from", point, "--isochrones", "2min", "-o", f"{len(areas)}.gpkg")
        areas.append(read_features(f"{len(areas)}.gpkg")[0][1].GetArea())
    assert read_features("both.gpkg")[0][1].GetArea() == near(sum(areas))
