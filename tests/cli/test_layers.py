"""Barriers, areas and friction."""

from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal, ogr

from support import SAMPLE, STOPS, box, cost, geometry_of, near, project, raster, read_raster
from support import refusal, route, run, shapes, text_file

UTM = {"transform": (5e5, 10, 0, 4e6, 0, -10), "crs": "EPSG:32611"}
ACROSS = ["d.tif", "--from", "20,-200", "--to", "370,-200", "--model", "distance"]
ACROSS_UTM = ["u.tif", "--from", "500025,3999795", "--to", "500375,3999795", "--model", "distance"]


@pytest.fixture(autouse=True)
def level_ground(in_own_folder):
    raster("d.tif", np.ones((40, 40)))
    raster("u.tif", np.ones((40, 40)), **UTM)


@pytest.mark.parametrize("neighbors", ["8", "80", "any"])
@pytest.mark.parametrize(
    "fence",
    [
        "LINESTRING(203 50,203 -450)",
        "LINESTRING(205 50,205 -450)",
        "LINESTRING(-5 5,395 -395)",
        "LINESTRING(90 50,333 -450)",
        box(201, 50, 202, -450),
        box(204.9999, 50, 205.0001, -450),
        "POLYGON((-5 5,395 -395,395 -394.9,-5 5))",
    ],
)
def test_a_fence_thinner_than_a_cell_holds(fence, neighbors):
    message = refusal(
        "route", *ACROSS, "--avoid", shapes("f.geojson", fence), "--neighbors", neighbors, status=1
    )
    assert "--avoid" in message


def test_slanting_fences_hold_across_blocks():
    random = np.random.default_rng(1)
    raster("wide.tif", np.ones((600, 600)), cell=1)
    for _ in range(12):
        xs = np.round(random.uniform(30, 570, 5) * 2) / 2
        fence = (
            "LINESTRING("
            + ",".join(f"{x} {y}" for x, y in zip(xs, (9, -127.5, -255.5, -400, -609)))
            + ")"
        )
        run(
            "route",
            "wide.tif",
            "--from",
            "2,-300",
            "--to",
            "597,-300",
            "--avoid",
            shapes("f.geojson", fence),
            "--neighbors",
            "8",
            "--cut-corners",
            "one",
            status=1,
        )


def test_a_thin_raster_barrier_holds_at_any_resolution():
    fine = np.zeros((800, 800))
    fine[:, 411] = -3
    run(
        "route",
        *ACROSS_UTM,
        "--avoid",
        raster("b.tif", fine, transform=(5e5, 0.5, 0, 4e6, 0, -0.5), crs="EPSG:32611"),
        status=1,
    )


def test_a_stop_in_a_barrier_is_named():
    assert "the start (20,-200) is on a barrier" in refusal(
        "route", *ACROSS, "--avoid", shapes("b.geojson", "POINT(21 -201)")
    )


@pytest.mark.parametrize("kind", ["point", "polygon", "raster"])
def test_clearance_is_kept(kind):
    wkt = "POINT(203 -196)" if kind == "point" else box(185, -215, 215, -185)
    cells = np.zeros((40, 40))
    cells[19:22, 19:22] = 1
    layer = raster("b.tif", cells) if kind == "raster" else shapes("b.geojson", wkt)
    line = geometry_of(route(*ACROSS, "--avoid", layer, "--clearance", "55m"))
    assert 55 <= line.Distance(ogr.CreateGeometryFromWkt(wkt)) < 70


def test_within_confines_the_route_to_the_union_of_its_polygons():
    parts = [box(0, -220, 60, -20), box(60, -73, 395, -20), box(335, -220, 395, -73)]
    line = geometry_of(route(*ACROSS, "--within", shapes("w.geojson", *parts)))
    area = ogr.CreateGeometryFromWkt(
        "MULTIPOLYGON(" + ",".join(p[7:] for p in parts) + ")"
    ).UnionCascaded()
    assert line.Within(area)


def test_friction_is_aligned_to_the_dem():
    band = np.ones((40, 40))
    band[:, 10:20] = 3
    words = [*ACROSS_UTM, "--neighbors", "4", "--friction"]
    expected = near(cost(*words[:-1]) * (35 + 2 * 10) / 35)
    layers = [
        raster("same.tif", band, **UTM),
        raster("off.tif", band, transform=(5e5 + 4e-9, 10, 0, 4e6, 0, -10), crs="EPSG:32611"),
        raster(
            "shifted.tif",
            np.roll(band, 1, axis=1),
            transform=(5e5 - 10, 10, 0, 4e6, 0, -10),
            crs="EPSG:32611",
        ),
        raster(
            "fine.tif",
            np.kron(band, np.ones((4, 4))),
            transform=(5e5, 2.5, 0, 4e6, 0, -2.5),
            crs="EPSG:32611",
        ),
        raster("coarse.tif", band[::5, ::5], transform=(5e5, 50, 0, 4e6, 0, -50), crs="EPSG:32611"),
        raster("bare.tif", band, transform=UTM["transform"]),
    ]
    for layer in layers:
        assert cost(*words, layer) == expected, layer
    gdal.Warp("other.tif", "fine.tif", dstSRS="EPSG:4326", dstNodata=255)
    classes = text_file(
        "c.csv", "value,factor\n1,1\n3,3\n"
    )  # An average would be an unlisted class.
    # Its cells straddle the band's edges, and each of the DEM's pays its share.
    assert cost(*words, "other.tif", "--classes", classes) == near(expected.expected, 2e-3)
    assert cost(*words, "same.tif", "--friction", "other.tif", "--classes", classes) == near(
        cost(*words[:-1]) * 115 / 35, 0.01
    )


@pytest.mark.parametrize("value", [0, -2])
def test_friction_must_be_above_zero(value):
    friction = np.ones((40, 40))
    friction[20, 15] = value
    assert f"the friction is {value} at 150,-200" in refusal(
        "route", *ACROSS, "--friction", raster("f.tif", friction)
    )


def test_classes_can_block_and_must_all_be_listed():
    cover = np.full((40, 40), 71)
    cover[:, 20] = 11
    layer = raster("f.tif", cover, kind=gdal.GDT_Byte)
    assert "blocked land cover" in refusal(
        "route", *ACROSS, "--friction", layer, "--classes", "nlcd", status=1
    )
    assert "does not list: 11, 71" in refusal(
        "route", *ACROSS, "--friction", layer, "--classes", "worldcover"
    )


def test_ground_that_friction_does_not_cover_is_blocked():
    words = ["route", *ACROSS, "--friction"]
    assert "does not cover all of the DEM" in run(*words, raster("f.tif", np.ones((30, 40)))).stderr
    assert "does not cover" in refusal(*words, raster("f.tif", np.ones((40, 30))))


def test_vector_friction_takes_a_factor_or_an_attribute():
    layer = shapes(
        "f.geojson",
        box(95, 50, 195, -450),
        box(195, 50, 245, -450),
        properties=[{"k": 0.5, "kind": "Road"}, {"k": 4, "kind": "bog"}],
    )
    words = [*ACROSS, "--neighbors", "4", "--friction", layer]
    assert cost(*words, "--factor", "2") == near(500)
    assert cost(*words, "--factor", "k") == near(200 + 50 + 200)
    assert cost(
        *words,
        "--factor",
        "kind",
        "--classes",
        text_file("c.csv", "value;factor\nroad;1\nbog;1,5\n"),
    ) == near(375)
    assert "--factor" in refusal("route", *words)
    assert "it has: k, kind" in refusal("route", *words, "--factor", "x")


def test_layers_are_reprojected_and_can_be_named_inside_a_file():
    corners = [
        project(x, y, "EPSG:32611", "EPSG:4326") for x, y in [(500203, 4000100), (500203, 3999700)]
    ]
    fence = shapes("f.geojson", "LINESTRING(" + ",".join(f"{x} {y}" for x, y in corners) + ")")
    gdal.VectorTranslate("two.gpkg", fence, layerName="fence", dstSRS="EPSG:3857")
    gdal.VectorTranslate("two.gpkg", fence, layerName="other", accessMode="update")
    assert (
        cost(*ACROSS_UTM, "--avoid", "two.gpkg:fence") == cost(*ACROSS_UTM, "--avoid", fence) > 400
    )
    assert "has the layers fence, other" in refusal("route", *ACROSS_UTM, "--avoid", "two.gpkg")
    before = Path("two.gpkg").read_bytes()
    assert "other layers" in refusal("route", *ACROSS_UTM, "-o", "two.gpkg")
    assert Path("two.gpkg").read_bytes() == before


@pytest.mark.parametrize("option", ["--avoid", "--within", "--trails", "--friction"])
def test_a_layer_that_misses_the_dem_is_an_error(option):
    layers = [
        shapes("far.geojson", box(10, 10, 11, 11)),
        shapes("empty.geojson"),
        raster("far.tif", np.ones((4, 4)), **UTM),
        shapes("around.geojson", box(-90, 30, -89, 31), box(-80, 40, -79, 41)),
        raster("bare.tif", np.ones((4, 4)), transform=UTM["transform"]),
    ]
    for layer in layers:
        assert layer in refusal("route", SAMPLE, *STOPS, option, layer)


def test_lakes_are_noted_or_avoided():
    heights = np.random.default_rng(1).uniform(100, 101, (40, 40))
    heights[5:35, 5:35] = 100
    words = [
        raster("l.tif", heights, transform=(5e5, 90, 0, 4e6, 0, -90), crs="EPSG:32611"),
        "--from",
        "500100,3998200",
        "--to",
        "503500,3998200",
    ]
    assert "km of the route is on perfectly level ground" in run("route", *words).stderr
    assert route(*words, "--avoid-level")["properties"]["length_m"] > 5000


def test_layers_work_in_every_command():
    wall = ["--avoid", shapes("f.geojson", "LINESTRING(203 50,203 -300)"), "--neighbors", "16"]
    best = near(cost(*ACROSS, *wall))
    run("surface", *ACROSS[:3], *ACROSS[5:], *wall, "-o", "s.tif")
    run("corridor", *ACROSS, *wall, "-o", "c.tif")
    assert read_raster("s.tif")[20, 37] == best and np.nanmin(read_raster("c.tif")) == best
    table = run(
        "matrix",
        "d.tif",
        "--points",
        text_file("p.csv", "x,y\n20,-200\n370,-200\n"),
        *ACROSS[5:],
        *wall,
    ).stdout
    assert float(table.splitlines()[2].split(",")[2]) == best
    assert "a barrier" in run("measure", "d.tif", "--track", "p.csv", *wall).stderr


@pytest.mark.parametrize("option", ["--trails", "--within"])
def test_points_are_no_trails_and_no_area(option):
    assert option in refusal("route", *ACROSS, option, shapes("p.geojson", "POINT(100 -100)"))


def test_a_table_of_points_is_a_barrier():
    assert cost(*ACROSS, "--avoid", text_file("p.csv", "Name;X;Y\nnest;200,5;-200\n")) > 350.1
    assert "line 3" in refusal(
        "route", *ACROSS, "--avoid", text_file("p.csv", "x,y\n200,-200\nabc,-200\n")
    )


@pytest.mark.parametrize(
    "text, options",
    [
        ("lon,lat\n-84.3,36.6\n", []),
        ("\ufeffHazards;;\r\n;;\r\nLATITUDE;Name;Longitude\r\n36,6;A;-84,3\r\n\r\n", []),
        ("sep=;\nlon;lat\n-84.3;36.6\n", []),
        ("y\tx\n36.6\t-84.3", []),
        ("x|y\n-84.3|36.6", []),
        ("Name, Lng (deg), Lat (deg)\nB, 84°18'W, 36.6N\n,,\n", []),
        ("easting,northing\n{},{}\n", ["--crs", "EPSG:32617"]),
    ],
)
def test_a_table_reads_alike_as_a_layer_and_as_points(text, options):
    table = text_file("t.csv", text.format(*project(-84.3, 36.6, "EPSG:4326", "EPSG:32617")))
    ends = [SAMPLE, "--from", "84.31W,36.61N", "--to", "84.29W,36.59N"]
    drawn = shapes("t.geojson", "POINT(-84.3 36.6)")
    expected = cost(*ends, "--avoid", drawn, "--clearance", "500m")
    assert expected > cost(*ends)
    assert cost(*ends, "--avoid", table, "--clearance", "500m", *options) == near(expected)
    assert run("matrix", SAMPLE, "--points", table, *options).stdout.endswith(",0\n")


@pytest.mark.parametrize(
    "strips, dear_metres",
    [
        ([(201, 203.5), (201, 203.5)], 2.5),
        ([(197.5, 202.5), (200, 205)], 7.5),
        ([(195, 200), (200, 203)], 8),
        ([(196, 198), (201, 203)], 4),
    ],
)
def test_polygons_that_overlap_in_part_of_a_cell_count_once(strips, dear_metres):
    bogs = shapes("b.geojson", *(box(left, 50, right, -450) for left, right in strips))
    paid = cost(*ACROSS, "--friction", bogs, "--factor", "11", "--neighbors", "4")
    assert paid == near(350 + 10 * dear_metres)
