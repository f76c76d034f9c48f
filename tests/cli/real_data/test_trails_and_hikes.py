"""Andorra's trails and three recorded hikes."""

import json

import numpy as np
import pytest
from osgeo import ogr, osr

from support import SHARED, crs_of, features, geometry_of, near, needs_shared, read_features, run
from support import text_file

pytestmark = needs_shared
DEM = SHARED / "dem" / "N42E001.hgt"
FILES = {name: SHARED / "vector" / f"andorra_{name}.gpkg" for name in ("trails", "roads", "rivers")}
WAYS = ["--trails", FILES["trails"], "--trails", FILES["roads"]]
LAYERS = [*WAYS, "--avoid", FILES["rivers"], "--avoid", SHARED / "vector" / "andorra_lakes.gpkg"]


def in_metres(geometry):
    geometry = geometry.Clone()
    geometry.Transform(osr.CoordinateTransformation(crs_of("EPSG:4326"), crs_of("EPSG:32631")))
    return geometry


def lines_in(*names):
    lines = ogr.Geometry(ogr.wkbMultiLineString)
    for name in names:
        for _, geometry in read_features(FILES[name]):
            lines.AddGeometry(geometry)
    return lines


def largest_network(lines):
    """The vertices of the largest set of lines that share vertices."""
    parent = {}

    def root(vertex):
        while parent.setdefault(vertex, vertex) != vertex:
            parent[vertex] = parent[parent[vertex]]
            vertex = parent[vertex]
        return vertex

    for line in lines:
        for vertex in line.GetPoints():
            parent[root(vertex)] = root(line.GetPoint_2D(0))
    sets = {}
    for vertex in list(parent):
        sets.setdefault(root(vertex), []).append(vertex)
    return sorted(max(sets.values(), key=len))


@pytest.mark.parametrize("stays", [True, False])
def test_routes_keep_to_the_lines_and_cross_rivers_only_where_a_way_does(stays):
    ways = lines_in("trails", "roads")
    vertices = largest_network(ways)
    points = [vertices[i] for i in np.random.default_rng(1).choice(len(vertices), 50)]
    rows = [",".join(map(str, a + b)) for a, b in zip(points, points[1:] + points[:1])]
    pairs = text_file("p.csv", "\n".join(["from_lon,from_lat,to_lon,to_lat", *rows]))
    words = [DEM, *LAYERS, *["--stay-on-trails"] * stays]
    run("route", *words, "--pairs", pairs, "-o", "r.geojson")
    ways, rivers = in_metres(ways), in_metres(lines_in("rivers"))
    near_ways = ways.Buffer(1, 2).CreatePreparedGeometry() if stays else None
    crossings = rivers.Intersection(ways)
    with open("r.geojson") as file:
        routes = json.load(file)["features"]
    for planned, measured in zip(routes, features("measure", *words, "--track", "r.geojson")):
        line = in_metres(geometry_of(planned))
        assert not stays or near_ways.Contains(line)
        for point in ogr.ForceToMultiPoint(line.Intersection(rivers)):
            assert point.Distance(crossings) < 1
        assert measured["properties"]["cost"] == near(planned["properties"]["cost"], 1e-3)
        assert not measured["properties"]["violations"]


def test_routes_keep_to_a_grade_limit_on_and_off_the_trails():
    generator = np.random.default_rng(2)
    starts = generator.uniform((1.47, 42.47), (1.65, 42.6), (60, 2))
    rows = np.c_[starts, starts + generator.uniform(-0.04, 0.04, (60, 2))]
    pairs = text_file("p.csv", "\n".join(["x1,y1,x2,y2", *(",".join(map(str, r)) for r in rows)]))
    words = [DEM, *WAYS, "--max-grade", "12%"]
    run("route", *words, "--snap", "300m", "--pairs", pairs, "-o", "r.geojson", status=(0, 1))
    routes = [planned for planned, line in read_features("r.geojson") if line]
    measured = features("measure", *words, "--track", "r.geojson")
    assert len(routes) == len(measured) > 50
    for planned, again in zip(routes, measured):
        assert planned["max_grade_pct"] < 12.05 and not again["properties"]["violations"]
        assert again["properties"]["cost"] == near(planned["cost"], 1e-3)


def test_few_real_trails_are_blocked():
    measured = features("measure", DEM, *LAYERS, "--track", FILES["trails"])
    assert len(measured) == 422
    assert all(feature["properties"]["off_trail_m"] == 0 for feature in measured)
    assert sum(bool(feature["properties"]["violations"]) for feature in measured) <= 10


def test_the_envalira_tunnel_does_not_climb_the_pass():
    tunnel = ["--track", FILES["roads"], "--where", "osm_id = '6176755'"]
    (feature,) = features("measure", DEM, *WAYS, *tunnel)
    assert feature["properties"]["length_m"] > 2800
    assert max(feature["properties"][key] for key in ("ascent_m", "descent_m")) < 50


def test_the_extract_works_as_it_is():
    extract = SHARED / "vector" / "andorra.osm.pbf"
    ends = ["--from", "1.521,42.507", "--to", "1.541,42.513"]
    rivers = ["--avoid", f"{extract}:lines", "--where", "waterway IN ('river', 'stream')"]
    (feature,) = features("route", DEM, *ends, "--trails", extract, *rivers, "--snap", "100m")
    assert feature["properties"]["off_trail_m"] < 0.1 * feature["properties"]["length_m"]
    assert "Avinguda Meritxell" in [part["name"] for part in feature["properties"]["stretches"]]


@pytest.mark.parametrize(
    "hike, ascent, hours",
    [("elbert", 1358, 5.8), ("sawtooth", 1204, 9.3), ("pikes_marathon", 2347, 0)],
)
def test_recorded_hikes(hike, ascent, hours):
    path = SHARED / "hikes" / hike
    (feature,) = features("measure", f"{path}.tif", "--track", f"{path}.gpx")
    figures = feature["properties"]
    assert figures["ascent_m"] == near(ascent, 0.08)
    assert figures["switchbacks"] < 6 * figures["length_m"] / 1000
    if hours:
        assert figures["moving_time_s"] == near(hours * 3600, 0.05)
    else:
        assert figures["length_m"] == near(42200, 0.06)
