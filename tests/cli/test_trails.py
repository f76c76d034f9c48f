"""Trails as lines: their junctions, bridges and tunnels, and how barriers meet them."""

import csv
import io
import json

import numpy as np
import pytest
from osgeo import gdal, ogr

from support import box, cost, geometry_of, line_of, near, raster, read_raster, refusal, route
from support import features, project, run, shapes, text_file

ACROSS = ["d.tif", "--from", "20,-200", "--to", "370,-200", "--model", "distance"]
LEVEL_PACE = 0.6 * np.exp(0.175)
SEARCHES = ["tiles", "cells"]


@pytest.fixture(autouse=True)
def level_ground(in_own_folder):
    raster("d.tif", np.ones((40, 40)))


def figures(*words):
    return route(*words)["properties"]


def test_a_trail_is_preferred_and_passes_cliffs():
    trail = shapes("t.geojson", "LINESTRING(20 -200,20 -150,370 -150,370 -200)")
    assert cost(*ACROSS, "--trails", trail, "--neighbors", "4") == near(450)
    assert cost(*ACROSS, "--trails", trail, "--neighbors", "4", "--off-trail", "1.1") == near(385)
    heights = np.ones((40, 40))
    heights[:, 20:] = 40
    raster("d.tif", heights)
    run("route", *ACROSS, status=1)
    for search in ("tiles", "cells"):
        assert route(*ACROSS, "--trails", trail, "--search", search)["properties"]["ascent_m"] == 39


@pytest.mark.parametrize(
    "river",
    ["LINESTRING(203 50,203 -450)", "LINESTRING(0 3,400 -397)", "LINESTRING(120 50,260 -450)"],
)
def test_a_trail_opens_a_river_only_where_it_crosses(river):
    words = [*ACROSS, "--avoid", shapes("r.geojson", river), "--trails"]
    line = ogr.CreateGeometryFromWkt(river)
    beside = "LINESTRING(" + ",".join(f"{x + 1} {y}" for x, y in line.GetPoints()) + ")"
    run("route", *words, shapes("beside.geojson", beside), status=1)
    for bridge in ("LINESTRING(20 -101,370 -101)", "LINESTRING(20 -290,370 -33)"):
        crossing = line.Intersection(ogr.CreateGeometryFromWkt(bridge))
        planned = geometry_of(route(*words, shapes("t.geojson", bridge, beside)))
        assert planned.Intersection(line).Distance(crossing) < 0.01


def test_a_trail_opens_no_area_unless_it_is_named():
    trail = ["--trails", shapes("t.geojson", "LINESTRING(20 -200,370 -200)")]
    for option, layer in [
        ("--avoid", shapes("a.geojson", box(180, 50, 220, -450))),
        ("--within", shapes("w.geojson", box(-9, 50, 180, -450), box(220, 50, 450, -450))),
    ]:
        run("route", *ACROSS, *trail, option, layer, status=1)
        assert cost(*ACROSS, *trail, option, layer, "--trails-open", layer) == near(350)


def test_a_trail_along_the_edge_of_an_area_is_open_and_a_sliver_closes_it():
    trail = ["--trails", shapes("t.geojson", "LINESTRING(20 -200,190 -163,370 -200)")]
    length = np.hypot(170, 37) + np.hypot(180, 37)
    for option, row in (("--avoid", -390), ("--within", 0)):
        ring = f"POLYGON((20 -200,190 -163,370 -200,370 {row},20 {row},20 -200))"
        assert cost(*ACROSS, *trail, option, shapes("a.geojson", ring)) == near(length)
    run("route", *ACROSS, *trail, "--avoid", shapes("a.geojson", box(99, 9, 99.01, -450)), status=1)


def test_a_route_on_a_trail_is_its_own_line_in_named_stretches():
    hairpins = "LINESTRING(20 -200,101 -187,63 -181,140 -163,200 -171)"
    names = [{"name": "Zigzag"}, {"name": "Ridge"}]
    trails = shapes("t.geojson", hairpins, "LINESTRING(200 -171,370 -171)", properties=names)
    done = run("route", *ACROSS, "--trails", trails, "--stay-on-trails")
    (feature,) = json.loads(done.stdout)["features"]
    length = ogr.CreateGeometryFromWkt(hairpins).Length()
    stretches = feature["properties"]["stretches"]
    assert [(s["name"], s["off_trail"], s["length_m"]) for s in stretches] == [
        ("Zigzag", False, near(length)),
        ("Ridge", False, near(170)),
        (None, True, near(29)),
    ]
    assert feature["properties"]["off_trail_m"] == near(29)
    assert feature["properties"]["cost"] == near(length + 170 + 29 * 5 / 3)
    assert "Zigzag" in done.stderr and "(off trail)" in done.stderr
    assert cost(*ACROSS, "--trails", trails) < feature["properties"]["cost"] - 40


def test_a_route_leaves_a_trail_at_the_angle_of_refraction():
    raster("d.tif", np.ones((60, 200)))
    trail = shapes("t.geojson", "LINESTRING(0 -13,1990 -13)")
    words = ["d.tif", "--from", "0,-13", "--to", "1500,-413", "--model", "distance"]
    planned = figures(*words, "--trails", trail)
    assert planned["cost"] == near(1200 + 500 * 5 / 3, 2e-3)
    assert planned["off_trail_m"] == near(500, 0.1)


@pytest.mark.parametrize(
    "second, tags, joined",
    [
        ("LINESTRING(203 -100,203 -300)", {}, True),
        ("LINESTRING(203 -200,203 -300)", {}, True),
        ("LINESTRING(203 -201,203 -300)", {}, True),
        ("LINESTRING(203 -204,203 -300)", {}, False),
        ("LINESTRING(203 -100,203 -300)", {"bridge": "no"}, True),
        ("LINESTRING(203 -100,203 -300)", {"bridge": "viaduct"}, False),
        ("LINESTRING(203 -100,203 -300)", {"TUNNEL": 1}, False),
        ("LINESTRING(203 -100,203 -300)", {"other_tags": '"lit"=>"no","tunnel"=>"yes"'}, False),
        ("LINESTRING(203 -100,203 -300)", {"layer": 1}, False),
        ("LINESTRING(203 -200,203 -300)", {"bridge": True}, True),
    ],
)
def test_lines_join_where_they_meet_on_one_level(second, tags, joined):
    trails = shapes("t.geojson", "LINESTRING(20 -200,370 -200)", second, properties=[{}, tags])
    words = ["d.tif", "--from", "20,-200", "--to", "203,-300", "--model", "distance"]
    words += ["--trails", trails, "--stay-on-trails"]
    if joined:
        assert cost(*words) == near(283)
    else:
        assert "do not connect" in refusal("route", *words, status=1)


@pytest.mark.parametrize("search", SEARCHES)
def test_a_steep_step_is_open_on_a_trail_whatever_the_moves(search):
    heights = np.zeros((2, 34))
    heights[:, 33] = 20
    raster("d.tif", heights)
    words = ["d.tif", "--from", "0,0", "--to", "330,-10", "--neighbors", "16", "--search", search]
    words += ["--trails", shapes("t.geojson", "LINESTRING(280 -10,330 -10)")]
    assert cost(*words) == near(cost(*words[:7], *words[9:]))
    assert figures(*words)["ascent_m"] == near(20)


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("tag, middle", [("tunnel", 200), ("bridge", -90), ("bridge", np.nan)])
def test_a_bridge_or_tunnel_is_level_and_entered_at_its_ends(tag, middle, search):
    bump = np.maximum(0, 1 - np.abs(np.arange(90) - 45) / 12)
    raster("d.tif", np.tile(100 + np.where(bump > 0, middle * bump, 0), (30, 1)), cell=30)
    ends = [(100, 900), (900, 1800), (1800, 2501)]
    lines = [f"LINESTRING({a} -440,{b} -440)" for a, b in ends]
    trails = ["--trails", shapes("t.geojson", *lines, properties=[{}, {tag: "yes"}, {}])]
    onward = ["--to", "2501,-440", *trails, "--search", search]
    run("route", "d.tif", "--from", "100,-440", *onward, "-o", "r.geojson")
    (measured,) = features("measure", "d.tif", "--track", "r.geojson", *trails)
    for feature in (route("d.tif", "--from", "100,-440", *onward), measured):
        assert feature["properties"]["cost"] == near(2401 * LEVEL_PACE)
        assert feature["properties"]["ascent_m"] == pytest.approx(0, abs=0.01)
        assert line_of(feature)[:, 2] == near(100)
    assert not measured["properties"]["violations"]
    for start in ("1350,-440", "1350,-455") if np.isfinite(middle) else ():
        from_middle = figures("d.tif", "--from", start, *onward)
        assert from_middle["ascent_m"] + from_middle["descent_m"] > 0.99 * abs(middle)
        assert from_middle["off_trail_m"] > 350


def test_land_cover_and_noise_do_not_slow_a_trail():
    noise = np.random.default_rng(1).normal(0, 2, (9, 340))
    raster("d.tif", 500 - 0.6 * np.arange(340) + noise, cell=30)
    raster("f.tif", np.full((9, 340), 4.5), cell=30)
    trail = shapes("t.geojson", "LINESTRING(30 -120,10030 -120)")
    planned = figures(
        "d.tif", "--from", "30,-120", "--to", "10030,-120", "--trails", trail, "--friction", "f.tif"
    )
    assert planned["cost"] == near(10000 * 0.6 * np.exp(3.5 * 0.03), 0.015)
    assert planned["max_grade_pct"] < 9 and planned["ascent_m"] < 10


@pytest.fixture
def valley():
    """Roads run 30 m from each side of a river that is thinner than a cell."""
    raster("v.tif", np.ones((60, 20)), cell=100)
    roads = [f"LINESTRING({x} 0,{x} -5900)" for x in (960, 1040)]
    roads.append("LINESTRING(960 -5000,1040 -5000)")
    shapes("t.geojson", *roads, properties=[{}, {}, {"bridge": "yes"}])
    shapes("r.geojson", box(990, 500, 1010, -6500))
    fine = np.zeros((600, 200))
    fine[:, 104:106] = 1
    raster("r.tif", fine, transform=(-50, 10, 0, 50, 0, -10))
    text_file("c.csv", "value,factor\n0,1\n1,blocked\n")
    return ["v.tif", "--trails", "t.geojson", "--model", "distance"]


@pytest.mark.parametrize(
    "river",
    [
        "--avoid r.geojson",
        "--avoid r.geojson --clearance 20m",
        "--avoid r.tif",
        "--friction r.tif --classes c.csv",
        "--friction r.geojson --factor blocked",
    ],
)
def test_a_road_beside_a_river_is_open_and_only_its_bridge_crosses(valley, river):
    words = [*valley, *river.split()]
    assert cost(*words, "--from", "960,-500", "--to", "1040,-500") == near(9080)
    for search in SEARCHES:
        planned = route(*words, "--from", "300,-500", "--to", "1700,-500", "--search", search)
        over = geometry_of(planned).Intersection(ogr.CreateGeometryFromWkt(box(990, 9, 1010, -7e3)))
        assert over.GetEnvelope() == near((990, 1010, -5000, -5000))
    run("route", *words, "--from", "300,-500", "--to", "1700,-500", "-o", "r.gpkg")
    (measured,) = features("measure", *words, "--track", "r.gpkg")
    assert measured["properties"]["cost"] == near(planned["properties"]["cost"], 1e-3)
    assert not measured["properties"]["violations"]


def test_every_command_uses_the_same_graph(valley):
    words = [*valley, "--avoid", "r.geojson"]
    points = text_file("p.csv", "x,y\n960,-500\n1040,-500\n960,-530\n")
    for more in ([], ["--stay-on-trails"], ["--neighbors", "any"], ["--max-grade", "8%"]):
        table = run("matrix", *words, *more, "--points", points, "--routes", "m.geojson").stdout
        costs = [float(row["cost"]) for row in csv.DictReader(io.StringIO(table))]
        assert costs[:3] == pytest.approx([0, 9080, 30], abs=0.1)
        run("surface", *words, *more, "--from", "960,-500", "-o", "s.tif", "-o", "s.png")
        assert read_raster("s.tif")[45, 10] == pytest.approx(4000, abs=51)
        ends = ["--from", "960,-500", "--to", "1040,-500", "--within-pct", "0.1"]
        run("corridor", *words, *more, *ends, "-o", "c.tif", "-o", "c.png")
        assert read_raster("c.tif")[6:50, 10] == near(9080)


@pytest.mark.parametrize("end", [202.9, 203, 203.05])
def test_a_trail_that_ends_on_a_river_is_no_crossing(end):
    river = shapes("r.geojson", "LINESTRING(203 50,203 -450)")
    trail = shapes("t.geojson", f"LINESTRING(20 -200,{end} -200)", "LINESTRING(203.9 0,203.9 -390)")
    run("route", *ACROSS, "--avoid", river, "--trails", trail, status=1)


def test_a_point_closes_a_bridge_and_a_clearance_closes_a_road(valley):
    ends = ["--from", "300,-500", "--to", "1700,-500", "--avoid", "r.geojson"]
    run("route", *valley, *ends, "--avoid", shapes("p.geojson", "POINT(1003 -5004)"), status=1)
    river = shapes("l.geojson", "LINESTRING(1000 500,1000 -6500)")
    words = [*valley, *ends[:4], "--avoid", river]
    assert figures(*words)["off_trail_m"] < 2500
    assert "no open trail" in refusal(
        "route", *words, "--clearance", "60m", "--stay-on-trails", status=1
    )


def osm(*ways):
    nodes, lines = [], []
    for number, (points, tags) in enumerate(ways, 1):
        refs = ""
        for lon, lat in points:
            nodes.append(f'<node id="{len(nodes) + 1}" lon="{lon}" lat="{lat}"/>')
            refs += f'<nd ref="{len(nodes)}"/>'
        pairs = "".join(f'<tag k="{key}" v="{value}"/>' for key, value in tags.items())
        lines.append(f'<way id="{number}">{refs}{pairs}</way>')
    return f'<?xml version="1.0"?><osm version="0.6">{"".join(nodes + lines)}</osm>'


@pytest.mark.parametrize(
    "tags, is_trail",
    [
        ({"highway": "steps", "name": "Stairs"}, True),
        ({"highway": "service", "access": "private", "foot": "yes", "name": "Stairs"}, True),
        ({"aerialway": "cable_car"}, False),
        ({"waterway": "stream"}, False),
        ({"highway": "motorway"}, False),
        ({"highway": "path", "foot": "no"}, False),
        ({"highway": "construction"}, False),
    ],
)
def test_only_the_ways_of_an_extract_that_can_be_walked_are_trails(tags, is_trail):
    heights = np.full((40, 40), 100)
    heights[:, 20:] = 300
    raster("e.tif", heights, transform=(7, 0.001, 0, 46.04, 0, -0.001), crs="EPSG:4326")
    path = ([(7.002, 46.02), (7.015, 46.02)], {"highway": "path"})
    text_file("a.osm", osm(path, ([(7.015, 46.02), (7.03, 46.02)], tags)))
    words = ["e.tif", "--from", "7.002,46.02", "--to", "7.03,46.02", "--trails", "a.osm"]
    done = run("route", *words, status=0 if is_trail else 1)
    assert ("Stairs" if is_trail else "cliff") in done.stderr


@pytest.mark.parametrize("suffix", ["geojson", "gpkg", "shp", "csv"])
def test_where_filters_the_file_before_it(suffix):
    wkts = ["LINESTRING(100 50,100 -450)", "LINESTRING(300 50,300 -100)"]
    kinds = [{"kind": "river", "width": 30}, {"kind": "ditch", "width": 4}]
    shapes("all.geojson", *wkts, properties=kinds)
    options = "-lco GEOMETRY=AS_WKT" if suffix == "csv" else ""
    gdal.VectorTranslate(f"w.{suffix}", "all.geojson", options=options)
    water = ["--avoid", f"w.{suffix}", "--where"]
    assert cost(*ACROSS, *water, "kind = 'ditch'") == near(350)
    run("route", *ACROSS, *water, "width > 10", status=1)
    assert cost(*ACROSS, *water, "width < 50", "--where", "width < 10") == near(350)
    assert "no feature meets --where" in refusal("route", *ACROSS, *water, "width > 99")
    assert "kind, width" in refusal("route", *ACROSS, *water, "depth > 1")
    nearest = [*ACROSS[:3], "--to-nearest", f"w.{suffix}", "--where", "kind = 'ditch'"]
    assert line_of(route(*nearest))[-1, :2] == near((300, -100))
    assert "--where" in refusal("route", *ACROSS, "--where", "width > 1")
    assert "raster" in refusal("route", *ACROSS, "--avoid", "d.tif", "--where", "width > 1")


@pytest.mark.parametrize(
    "wkt, end",
    [
        ("POINT(303 -146)", (303, -146)),
        ("LINESTRING(303 50,303 -450)", (303, -200)),
        ("LINESTRING(297 50,297 -450)", (297, -200)),
        (box(303, -100, 380, -300), (303, -200)),
        (box(0, -100, 380, -300), (20, -200)),
    ],
)
def test_to_nearest_ends_on_the_feature_and_says_where(wkt, end):
    goal = shapes("g.geojson", wkt, "POINT(390 -390)", properties=[{"name": "Goal"}, {}])
    for more in ([], ["--trails", shapes("t.geojson", "LINESTRING(20 -200,370 -200)")]):
        done = run("route", *ACROSS[:3], "--to-nearest", goal, *more)
        assert line_of(json.loads(done.stdout)["features"][0])[-1, :2] == near(end)
        assert f"'Goal' is at {end[0]},{end[1]}" in done.stderr


def test_alternatives_differ_on_trails_too():
    loops = [f"LINESTRING(20 -200,190 {y},370 -200)" for y in (-120, -300)]
    words = [*ACROSS, "--trails", shapes("t.geojson", *loops), "--stay-on-trails"]
    found = features("route", *words, "--alternatives", "2")
    lengths = [ogr.CreateGeometryFromWkt(loop).Length() for loop in loops]
    assert [feature["properties"]["cost"] for feature in found] == near(lengths)


def test_trails_alone_leave_the_rest_of_a_map_as_it_is():
    words = ["route", raster("d.tif", np.ones((60, 60))), "--from", "0,-300", "--to", "590,-300"]
    run(*words, "-o", "plain.png")
    run(*words, "--trails", shapes("t.geojson", "LINESTRING(0 -300,590 -300)"), "-o", "trails.png")
    plain, trails = (gdal.Open(name).ReadAsArray()[:, :200] for name in ("plain.png", "trails.png"))
    np.testing.assert_array_equal(trails, plain)


@pytest.mark.parametrize(
    "dem_crs, cell, file_crs, middle",
    [
        ("EPSG:32611", 300, "EPSG:4326", (-120.0, 38.0)),
        ("EPSG:32760", 300, "EPSG:4326", (179.5, -17.0)),
        ("EPSG:32611", 300, "EPSG:5070", (-117.0, 38.0)),
        # Here no cubic follows the meridians.
        ("EPSG:4326", 0.002, "EPSG:3413", (10.0, 89.8)),
    ],
)
def test_lines_in_another_system_lie_where_proj_puts_them(dem_crs, cell, file_crs, middle):
    x, y = project(*middle, "EPSG:4326", dem_crs)
    grid = (x - 50 * cell, cell, 0, y + 50 * cell, 0, -cell)
    raster("d.tif", np.ones((100, 100)), transform=grid, crs=dem_crs)
    zigzag = [(x + (-1) ** i * 40.3 * cell, y + (i - 4) * 11.1 * cell) for i in range(9)]
    drawn = [project(*point, dem_crs, file_crs) for point in zigzag]
    layer = {
        "type": "LineString",
        "crs": {"type": "name", "properties": {"name": file_crs}},
        "coordinates": drawn,
    }
    wanted = np.array([project(*point, file_crs, "EPSG:4326") for point in drawn])
    start, goal = (f"{lon:.12f},{lat:.12f}" for lon, lat in wanted[[0, -1]])
    words = ["--trails", text_file("t.geojson", json.dumps(layer)), "--stay-on-trails"]
    planned = np.array(line_of(route("d.tif", "--from", start, "--to", goal, *words)))[:, :2]
    for vertex in wanted:
        assert np.abs(planned - vertex).max(axis=1).min() < 1e-9
