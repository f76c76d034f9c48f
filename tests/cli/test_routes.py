"""Stops, options, tables of points, and the formats that routes are written in."""

import csv
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from osgeo import gdal, ogr

from support import SAMPLE, STOPS, box, cost, features, hills, line_of, near, raster
from support import read_features, refusal, route, run, shapes, text_file

MODELS = "tobler naismith irmischer-clarke campbell minetti herzog llobera-sluckin".split()
MODELS += ["wheeled", "distance", "speeds.csv"]
SPEEDS = "grade_pct,speed_kmh\n-30,2\n-5,5.5\n0,5\n30,1.5\n"
NAMES = ['=1+1 <b>&"Zürich"', "@côte, 'là'"]


@pytest.mark.parametrize("model", MODELS)
def test_measure_returns_the_cost_of_a_written_route(model):
    text_file("speeds.csv", SPEEDS)
    run("route", SAMPLE, *STOPS, "--model", model, "-o", "r.geojson", "-o", "r.gpx")
    (planned,) = json.loads(Path("r.geojson").read_text())["features"]
    assert (planned["properties"]["time_s"] is None) == (planned["properties"]["cost_unit"] != "s")
    for track in ("r.geojson", "r.gpx"):
        (measured,) = features("measure", SAMPLE, "--track", track, "--model", model)
        assert measured["properties"]["cost"] == near(planned["properties"]["cost"], 1e-5)
        assert measured["properties"]["violations"] == []


def test_measure_reports_limits_and_leaves_out_gaps():
    dem = raster("d.tif", np.tile(2.0 * np.arange(31), (3, 1)))
    track = shapes("t.geojson", "MULTILINESTRING((0 -10,100 -10),(200 -10,300 -10))")
    (measured,) = features("measure", dem, "--track", track, "--max-grade", "15%")
    assert measured["properties"]["cost"] == near(2 * 143.93)
    assert measured["properties"]["violations"][0]["what"].startswith("a climb of 20.0%")
    assert measured["geometry"]["type"] == "MultiLineString"


def test_a_round_trip_with_a_via_has_figures_for_each_leg():
    via = "-84.3,36.55"
    properties = route(SAMPLE, *STOPS, "--via", via, "--round-trip")["properties"]
    ends = [STOPS[1], via, STOPS[3], STOPS[1]]
    legs = [cost(SAMPLE, "--from", a, "--to", b) for a, b in zip(ends, ends[1:])]
    assert [leg["cost"] for leg in properties["legs"]] == pytest.approx(legs)
    assert properties["cost"] == near(sum(legs))
    assert properties["ascent_m"] == near(properties["descent_m"])


def test_pairs_keep_their_order_and_say_why_one_fails():
    heights = np.zeros((9, 9))
    heights[:, 6] = np.nan
    pairs = text_file(
        "p.csv", "name,from_x,from_y,to_x,to_y\na,0,0,30,0\nb,0,0,80,0\nc,60,0,0,0\nd,0,0,0,-50\n"
    )
    found = features(
        "route", raster("d.tif", heights), "--pairs", pairs, "--model", "distance", status=1
    )
    assert [(f["properties"]["name"], f["properties"]["cost"]) for f in found] == [
        ("a", 30),
        ("b", None),
        ("c", None),
        ("d", 50),
    ]
    assert found[1]["geometry"] is None and "no route" in found[1]["properties"]["reason"]
    assert "no height" in found[2]["properties"]["reason"]
    outputs = [
        word for kind in "gpx kml gpkg shp csv czml svg png".split() for word in ("-o", f"r.{kind}")
    ]
    fence = shapes("f.geojson", "LINESTRING(-84.3 36,-84.3 37)")
    two = text_file(
        "q.csv", "lon1,lat1,lon2,lat2\n-84.39,36.7,-84.23,36.49\n-84.39,36.7,-84.38,36.7\n"
    )
    run("route", SAMPLE, "--pairs", two, "--avoid", fence, *outputs, status=1)
    assert [geometry is None for _, geometry in read_features("r.gpkg")] == [True, False]


def test_results_do_not_depend_on_threads_or_search():
    for limit in ([], ["--max-grade", "8%"]):
        assert (
            len({run("route", SAMPLE, *STOPS, *limit, "--threads", n).stdout for n in (1, 2, 5)})
            == 1
        )
    grid = [SAMPLE, *STOPS, "--neighbors", "16"]
    assert cost(*grid, "--search", "cells") == near(cost(*grid))


def test_no_option_is_accepted_and_ignored():
    heights = hills(60, 60) - 490
    heights[20:40, 25:35] = 0
    heights[5:20, 38:50] = 21
    heights[8, 8] = np.nan
    raster("d.tif", heights, transform=(5e5, 30, 0, 4e6, 0, -30), crs="EPSG:32611")
    raster(
        "f.tif", 1 + (hills(60, 60) > 505), transform=(5e5, 30, 0, 4e6, 0, -30), crs="EPSG:32611"
    )
    text_file("c.csv", "value,factor\n1,4\n2,1\n")
    shapes("a.geojson", box(500900, 3998300, 501000, 3999900))
    shapes("w.geojson", box(500000, 3998950, 501800, 4000000))
    shapes("t.geojson", "LINESTRING(500100 3999100,501700 3999100)")
    trails = "--trails t.geojson --avoid a.geojson --allow-sea"
    changes = {
        "": [
            "--model naismith",
            "--speed 3km/h",
            "--max-grade 3%",
            "--max-climb 3%",
            "--max-descent 2%",
            "--neighbors 8",
            "--max-slope 5deg --snap 1km",
            "--min-elevation 9 --snap 1km",
            "--max-elevation 20 --snap 1km",
            "--avoid a.geojson",
            "--within w.geojson",
            "--friction f.tif",
            "--trails t.geojson",
            "--z-unit ft",
            "--dem-crs EPSG:32612",
            "--via 500900,3998300",
            "--round-trip",
            "--alternatives 2",
        ],
        "--model distance": ["--allow-sea"],
        "--model wheeled": ["--critical-grade 3%"],
        "--via 501300,3999700": ["--avoid-level --snap 1km"],
        "--neighbors 8 --avoid a.geojson": ["--cut-corners one"],
        "--avoid a.geojson": ["--clearance 40m"],
        "--friction f.tif": ["--classes c.csv"],
        "--friction a.geojson --factor 2": ["--friction w.geojson --factor 3"],
        trails: ["--off-trail 4", "--trails-open a.geojson"],
        "--trails t.geojson --via 500900,3999400": ["--stay-on-trails"],
    }
    command = "route d.tif --from 500100,3999100 --to 501700,3999100"
    for base, options in changes.items():
        before = run(*command.split(), *base.split()).stdout
        assert before
        for option in options:
            after = run(*command.split(), *base.split(), *option.split())
            assert after.stdout != before, option
    # These two decide whether a stop is usable at all.
    on_hole = [*command.split(), "--via", "500255,3999745"]
    assert "no height" in refusal(*on_hole)
    assert "moved" in run(*on_hole, "--snap", "100m").stderr
    assert "system of --crs" in refusal(*command.split(), "--crs", "EPSG:4326")
    for lone in (
        "--clearance 5m",
        "--off-trail 2",
        "--stay-on-trails",
        "--classes c.csv",
        "--factor 2",
        "--critical-grade 5%",
        "--cut-corners one",
        "--trails-open a.geojson",
    ):
        assert lone.split()[0] in refusal(*command.split(), *lone.split())


@pytest.mark.parametrize(
    "text",
    [
        "name,lon,lat\nA,-84.39,36.7\nB,-84.23,36.49\n",
        "\ufeffHuts;;\r\n;;\r\nLATITUDE;Name;Longitude\r\n36,7;A;-84,39\r\n\r\n36,49;B;-84,23\r\n",
        "y\tx\tname\n36.7\t-84.39\tA\n36.49\t-84.23\tB",
        'Name, Lng (deg), Lat (deg)\n"A","-84,39","36,7"\nB, 84.23W, 36.49N\n,,\n',
    ],
)
def test_points_read_as_spreadsheets_save_them(text):
    feature = route(SAMPLE, "--points", text_file("p.csv", text))
    assert feature["properties"]["name"] == "A to B"
    assert feature["geometry"] == route(SAMPLE, *STOPS)["geometry"]


@pytest.mark.parametrize("row", ["B,abc,36.49", "B,-84,23,36,49", "B,-80,36.49", "B,,"])
def test_a_bad_row_is_named_by_its_line(row):
    points = text_file("p.csv", f"Title\n\nname,lon,lat\nA,-84.39,36.7\n{row}\n")
    assert "p.csv, line 5" in refusal("route", SAMPLE, "--points", points)


@pytest.mark.parametrize("extension", ["geojson", "gpx", "kml", "gpkg", "shp"])
def test_points_and_pairs_read_through_gdal(extension):
    shapes(
        "source.json",
        "POINT(-84.39 36.7)",
        "POINT(-84.23 36.49)",
        properties=[{"name": "A"}, {"name": "B"}],
    )
    projected = "EPSG:32616" if extension in ("gpkg", "shp") else None
    gdal.VectorTranslate(f"p.{extension}", "source.json", dstSRS=projected)
    for option in ("--points", "--pairs"):
        feature = route(SAMPLE, option, f"p.{extension}", "--neighbors", "16")
        assert feature["properties"]["name"] == "A to B"
        assert feature["properties"]["cost"] == near(cost(SAMPLE, *STOPS, "--neighbors", "16"))


def test_every_format_holds_the_same_line_and_keeps_names_as_text():
    gdal.Warp("utm.tif", str(SAMPLE), dstSRS="EPSG:32616", dstNodata=-9999)
    with open("p.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(
            [["name", "lon", "lat"], [NAMES[0], -84.39, 36.7], [NAMES[1], -84.23, 36.49]]
        )
    kinds = "geojson gpx kml gpkg shp csv czml svg png".split()
    run(
        "route",
        "utm.tif",
        "--points",
        "p.csv",
        *[word for kind in kinds for word in ("-o", f"r.{kind}")],
    )
    name = " to ".join(NAMES)
    (planned,) = json.loads(Path("r.geojson").read_text())["features"]
    line = line_of(planned)
    assert planned["properties"]["name"] == name

    for path, layer in [("r.gpx", "tracks"), ("r.kml", "routes"), ("r.gpkg", 0), ("r.shp", 0)]:
        ((fields, geometry),) = read_features(path, layer)
        assert fields.get("name", fields.get("Name")) == name
        if path in ("r.gpkg", "r.shp"):
            assert geometry.GetSpatialReference().GetAuthorityCode(None) == "32616"
            geometry.TransformTo(read_features("r.geojson")[0][1].GetSpatialReference())
        points = np.array(ogr.ForceToLineString(geometry).GetPoints())
        assert points[:, :2] == pytest.approx(line[:, :2], abs=1e-8), path
    heights = [fields["ele"] for fields, _ in read_features("r.gpx", "track_points")]
    assert heights == pytest.approx(line[:, 2], abs=1e-3)

    rows = [fields for fields, _ in read_features("r.csv")]
    assert np.array([[float(row[key]) for key in ("lon", "lat")] for row in rows]) == pytest.approx(
        line[:, :2], abs=1e-8
    )
    assert (rows[0]["route"], rows[0]["stop"], rows[-1]["stop"]) == (
        "'" + name,
        "'" + NAMES[0],
        "'" + NAMES[1],
    )
    assert float(rows[-1]["cost"]) == near(planned["properties"]["cost"])
    assert {name, *NAMES} <= {element.text for element in ElementTree.parse("r.svg").iter()}
    packets = json.loads(Path("r.czml").read_text())
    assert packets[0]["id"] == "document" and packets[1]["name"] == name
    assert np.reshape(
        packets[1]["polyline"]["positions"]["cartographicDegrees"], (-1, 3)
    ) == pytest.approx(line)
    assert packets[2]["position"]["cartographicDegrees"][-4] == near(
        planned["properties"]["time_s"]
    )
    assert len(np.unique(gdal.Open("r.png").ReadAsArray())) > 200


def test_lines_for_globes_are_clamped_to_the_ground():
    run("route", SAMPLE, *STOPS, "-o", "r.kml", "-o", "r.czml")
    kml = Path("r.kml").read_text()
    assert "<tessellate>1" in kml and set(re.findall("<altitudeMode>(.*)<", kml)) <= {
        "clampToGround"
    }
    packets = json.loads(Path("r.czml").read_text())
    assert packets[1]["polyline"]["clampToGround"] is True
    assert packets[2]["point"]["heightReference"] == "CLAMP_TO_GROUND"


@pytest.mark.parametrize("crs", [None, "+proj=eqc +R=1737400"])
def test_off_earth_a_dem_keeps_its_own_coordinates(crs):
    words = [raster("d.tif", hills(20, 20), crs=crs), "--from", "10,-10", "--to", "150,-80"]
    assert "x and y are its own" in run("route", *words, "-o", "r.geojson", "-o", "r.gpkg").stderr
    for track in ("r.geojson", "r.gpkg"):
        assert features("measure", "d.tif", "--track", track)[0]["properties"]["cost"] == near(
            cost(*words)
        )
    for extension in ("gpx", "kml", "czml"):
        assert "longitude and latitude" in refusal("route", *words, "-o", f"r.{extension}")


def test_measure_tells_the_routes_of_a_csv_apart():
    pairs = text_file("p.csv", "x1,y1,x2,y2\n-84.39,36.7,-84.36,36.7\n-84.3,36.6,-84.31,36.62\n")
    run("route", SAMPLE, "--pairs", pairs, "-o", "r.csv")
    planned, measured = features("route", SAMPLE, "--pairs", pairs), features(
        "measure", SAMPLE, "--track", "r.csv"
    )
    assert [f["properties"]["cost"] for f in measured] == [
        near(f["properties"]["cost"]) for f in planned
    ]
