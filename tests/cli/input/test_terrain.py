"""Ground distance, units, holes and the default rules, each on a small DEM with a known answer."""

import json
import shlex
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal

from support import SAMPLE, cost, features, hills, line_of, near, project, raster
from support import refusal, route, run, steepest, text_file
from support import skip_unless_readable

FLAT = np.full((9, 9), 100)
DISTANCE = ["--model", "distance"]
MOVE_SETS = ["4", "8", "16", "32", "48", "80", "any"]


@pytest.mark.parametrize("lat, east, north", [(46, 77.46, 111.15), (60, 55.80, 111.41)])
def test_degrees_are_not_metres(lat, east, north):
    dem = raster(
        "d.tif", FLAT, transform=(7.9955, 0.001, 0, lat + 0.0045, 0, -0.001), crs="EPSG:4326"
    )
    start = ["--from", f"8,{lat}", *DISTANCE]
    assert cost(dem, *start, "--to", f"8.001,{lat}") == pytest.approx(east, abs=0.005)
    assert cost(dem, *start, "--to", f"8,{lat + 0.001}") == pytest.approx(north, abs=0.005)


def test_web_mercator_units_are_not_metres():
    x, y = project(10, 60, "EPSG:4326", "EPSG:3857")
    dem = raster("d.tif", FLAT, transform=(x - 450, 100, 0, y + 450, 0, -100), crs="EPSG:3857")
    for goal in (f"{x + 100},{y}", f"{x},{y + 100}"):
        assert cost(dem, "--from", "10,60", "--to", goal, *DISTANCE) == near(50, 0.003)


@pytest.mark.parametrize("neighbors", ["8", "any"])
def test_the_same_ground_costs_the_same_however_it_is_stored(neighbors):
    heights = hills(20, 40)

    def cost_on(values, transform, start, goal):
        points = [
            ",".join(map(str, gdal.ApplyGeoTransform(transform, c + 0.5, r + 0.5)))
            for c, r in (start, goal)
        ]
        dem = raster("d.tif", values, transform=transform)
        return cost(dem, "--from", points[0], "--to", points[1], "--neighbors", neighbors)

    upright = (0, 10, 0, 0, 0, -30)
    assert cost_on(heights * 0, upright, (0, 0), (3, 0)) * 3 == near(
        cost_on(heights * 0, upright, (0, 0), (0, 3))
    )
    plain = near(cost_on(heights, upright, (2, 3), (37, 16)), 1e-4 if neighbors == "8" else 2e-3)
    assert cost_on(heights, (0, 8, 18, 0, 6, -24), (2, 3), (37, 16)) == plain
    assert cost_on(heights[::-1], (0, 10, 0, 0, 0, 30), (2, 16), (37, 3)) == plain
    assert cost_on(heights.T, (0, 0, 10, 0, -30, 0), (3, 2), (16, 37)) == plain


def test_height_units_scale_and_offset():
    ramp = np.tile(100 + 2.0 * np.arange(11), (3, 1))
    up = ["--from", "0,-10", "--to", "100,-10", "--neighbors", "8"]
    for values, unit, scale, offset in [
        (ramp, "", 1, 0),
        (ramp / 0.3048, "ft", 1, 0),
        ((ramp - 90) * 100, "m", 0.01, 90),
    ]:
        dataset = gdal.Open(raster("d.tif", values), gdal.GA_Update)
        dataset.GetRasterBand(1).SetUnitType(unit)
        dataset.GetRasterBand(1).SetScale(scale)
        dataset.GetRasterBand(1).SetOffset(offset)
        del dataset
        done = run("route", "d.tif", *up)
        (feature,) = json.loads(done.stdout)["features"]
        assert feature["properties"]["cost"] == pytest.approx(143.93, abs=0.005)
        assert line_of(feature)[0, 2] == near(100)
        assert ("feet" in done.stderr) == (unit == "ft")
    assert cost(raster("d.tif", ramp), "--from", "100,-10", "--to", "0,-10") == near(101.43)


def test_a_map_in_feet_must_say_what_its_heights_are_in():
    place = {"transform": (6e6, 30, 0, 2.1e6, 0, -30)}
    stops = ["--from", "6000015,2099985", "--to", "6000255,2099985", *DISTANCE]
    assert "--z-unit" in refusal("route", raster("d.tif", FLAT, crs="EPSG:2227", **place), *stops)
    declared = route(raster("e.tif", FLAT, crs="EPSG:2227+6360", **place), *stops)
    assert declared == route("d.tif", *stops, "--z-unit", "us-ft")
    assert declared["properties"]["cost"] == near(240 * 0.3048, 2e-4)
    assert line_of(declared)[0, 2] == near(30.48)


def test_tiny_cells_with_no_crs_look_like_degrees():
    dem = raster("d.tif", FLAT, transform=(8, 0.00083, 0, 46, 0, -0.00083))
    stops = ["--from", "8.001,45.999", "--to", "8.005,45.999", *DISTANCE]
    assert "--dem-crs" in refusal("route", dem, *stops)
    assert cost(dem, *stops, "--dem-crs", "EPSG:4326") == near(4 * 77.464)
    assert cost(dem, *stops, "--dem-crs", "local") == near(0.004)


@pytest.mark.parametrize(
    "crs, x, y, lon, lat",
    [
        ("EPSG:32647", 380985, 2132685, 97.867335, 19.284403),
        ("EPSG:3879", 25500000, 6654072.8194, 25, 60),
    ],
)
def test_axes_never_swap(crs, x, y, lon, lat):
    dem = raster("d.tif", FLAT, transform=(x - 15, 30, 0, y + 15, 0, -30), crs=crs)
    for extra in ([], ["--crs", crs], ["--crs", "dem"]):
        line = line_of(route(dem, "--from", f"{x},{y}", "--to", f"{x + 90},{y}", *extra))
        assert line[0, :2] == pytest.approx([lon, lat], abs=1e-6)


def test_a_point_belongs_to_the_cell_that_holds_it():
    dem = raster("d.tif", FLAT)
    for outside in ("-9,-40", "89,-40", "40,9", "40,-89"):
        assert "outside the DEM, which covers x -5 to 85" in refusal(
            "route", dem, f"--from={outside}", "--to", "40,-40"
        )
    line = line_of(route(dem, "--from", "-4.9,4.9", "--to", "35.1,-44.9", "--neighbors", "8"))
    assert line[[0, -1], :2].tolist() == [[0, 0], [40, -40]]
    assert "swap longitude and latitude" in refusal(
        "route", SAMPLE, "--from", "36.7,-84.39", "--to", "-84.23,36.49"
    )


def test_area_and_point_tags_give_the_same_route():
    routes = []
    for tag in ("Area", "Point"):
        dataset = gdal.Open(
            raster("d.tif", hills(30, 30), transform=(5e5, 10, 0, 4e6, 0, -10), crs="EPSG:32611"),
            gdal.GA_Update,
        )
        dataset.SetMetadataItem("AREA_OR_POINT", tag)
        del dataset
        routes.append(route("d.tif", "--from", "500011,3999990", "--to", "500280,3999720"))
    assert routes[0] == routes[1]


@pytest.mark.parametrize("neighbors", ["8", "any"])
def test_routes_cross_the_180th_meridian(neighbors):
    dem = raster(
        "d.tif", hills(40, 200), transform=(179.9, 0.001, 0, -17, 0, -0.001), crs="EPSG:4326"
    )
    run(
        "route",
        dem,
        "--from",
        "179.95,-17.01",
        "--to",
        "-179.95,-17.03",
        "--neighbors",
        neighbors,
        "-o",
        "r.geojson",
    )
    (feature,) = json.loads(Path("r.geojson").read_text())["features"]
    west, east = feature["geometry"]["coordinates"]
    assert (west[-1][0], east[0][0]) == (180, -180) and west[-1][1:] == east[0][1:]
    assert feature["properties"]["length_m"] < 12_000
    (measured,) = features("measure", dem, "--track", "r.geojson")
    assert measured["properties"]["cost"] == near(feature["properties"]["cost"], 1e-5)


def test_a_mosaic_spans_the_180th_meridian():
    west, east = (
        raster(
            f"at{x}.tif", hills(40, 100), transform=(x, 0.001, 0, -17, 0, -0.001), crs="EPSG:4326"
        )
        for x in (179.9, -180)
    )
    assert "200 x 40 cells" in run("info", west, east).stdout


def test_a_dem_numbered_0_to_360():
    dem = raster("d.tif", np.ones((20, 720)), transform=(0, 0.5, 0, 5, 0, -0.5), crs="EPSG:4326")
    feature = route(dem, "--from", "-100,0", "--to", "261,0", *DISTANCE)
    assert feature["properties"]["cost"] == near(111_319.5)
    assert line_of(feature)[[0, -1], 0].tolist() == [-100, -99]


def test_every_kind_of_nodata_is_the_same_hole():
    routes = []
    for value, nodata in [
        (np.nan, np.nan),
        (np.nan, None),
        (-9999, -9999),
        (-9999, None),
        (-32768, None),
        (-3.4e38, -3.4e38),
        (-3.4e38, None),
        (7, 7),
        (100, "mask"),
    ]:
        heights = FLAT.astype(float)
        heights[3:6, 4] = value
        raster("d.tif", heights, nodata=None if nodata == "mask" else nodata)
        if nodata == "mask":
            dataset = gdal.Open("d.tif", gdal.GA_Update)
            dataset.CreateMaskBand(gdal.GMF_PER_DATASET)
            mask = np.full((9, 9), 255)
            mask[3:6, 4] = 0
            dataset.GetRasterBand(1).GetMaskBand().WriteArray(mask)
            del dataset
        routes.append(route("d.tif", "--from", "0,-40", "--to", "80,-40"))
    assert routes[0]["properties"]["length_m"] > 85
    assert all(other == routes[0] for other in routes)


@pytest.mark.parametrize("neighbors", MOVE_SETS)
@pytest.mark.parametrize("diagonal", [False, True])
def test_a_thin_wall_of_holes_holds(neighbors, diagonal):
    heights = np.zeros((40, 40))
    heights[np.arange(40), np.arange(40) if diagonal else 20] = np.nan
    words = [
        "route",
        raster("d.tif", heights),
        "--from",
        "20,-350",
        "--to",
        "350,-20",
        "--neighbors",
        neighbors,
    ]
    assert "no route" in refusal(*words, "-o", "r.geojson", status=1)
    assert not Path("r.geojson").exists()
    if neighbors == "8":
        run(*words, "--cut-corners", "one", status=1)
        run(*words, "--cut-corners", "always", status=0 if diagonal else 1)
    if neighbors == "any":
        run(*words, "--max-grade", "10%", status=1)


@pytest.mark.parametrize("neighbors", MOVE_SETS)
def test_long_moves_pay_for_a_thin_ridge(neighbors):
    heights = np.zeros((21, 21))
    heights[:, 10] = 50
    dem = raster("d.tif", heights, cell=30)
    feature = route(
        dem,
        "--from",
        "0,-300",
        "--to",
        "600,-300",
        "--max-slope",
        "90deg",
        "--neighbors",
        neighbors,
    )
    assert feature["properties"]["ascent_m"] == near(50)


def test_a_step_that_the_slope_map_misses_is_not_climbed():
    heights = np.zeros((21, 21))
    heights[:, 10:] = 59
    words = [raster("d.tif", heights, cell=30), "--from", "0,-300", "--to", "600,-300", *DISTANCE]
    for neighbors in ("8", "any"):
        assert "--max-slope" in refusal("route", *words, "--neighbors", neighbors, status=1)
    assert steepest(route(*words, "--max-slope", "90deg")) > 1.5


@pytest.mark.parametrize("search", ["tiles", "cells"])
def test_a_gap_a_maze_and_no_journey(search):
    heights = np.zeros((41, 41))
    for row in range(1, 41, 2):
        heights[row, :] = np.nan
        heights[row, 40 if row % 4 == 1 else 0] = 0
    words = [raster("d.tif", heights, cell=1), "--from", "0,0", "--search", search, *DISTANCE]
    assert [40, -1, 0] in line_of(route(*words, "--to", "0,-2", "--neighbors", "8")).tolist()
    assert cost(*words, "--to", "40,-40", "--neighbors", "8") == near(21 * 40 + 40)
    for neighbors in ("8", "any"):
        feature = route(*words, "--to", "0,0", "--neighbors", neighbors)
        assert feature["properties"]["cost"] == 0
        assert feature["geometry"] == {"type": "LineString", "coordinates": [[0, 0, 0]] * 2}


def test_a_raster_of_over_two_billion_cells():
    raster("part.tif", hills(200, 200))
    text_file(
        "huge.vrt",
        """<VRTDataset rasterXSize="50000" rasterYSize="50000">
      <GeoTransform>-498005, 10, 0, 498005, 0, -10</GeoTransform>
      <VRTRasterBand dataType="Float32" band="1"><NoDataValue>-1</NoDataValue><SimpleSource>
        <SourceFilename relativeToVRT="1">part.tif</SourceFilename>
        <SrcRect xOff="0" yOff="0" xSize="200" ySize="200"/>
        <DstRect xOff="49800" yOff="49800" xSize="200" ySize="200"/>
      </SimpleSource></VRTRasterBand></VRTDataset>""",
    )
    stops = ["--from", "500,-500", "--to", "1500,-900", "--neighbors", "16", "--memory", "150MB"]
    assert cost("huge.vrt", *stops) == near(cost("part.tif", *stops))
    assert "(sampled)" in run("info", "huge.vrt").stdout
    run("surface", "huge.vrt", "--from", "500,-500", "--max-cost", "5min", "-o", "cost.tif")
    assert gdal.Open("cost.tif").ReadAsArray(49850, 49850, 1, 1) == 0


def test_pictures_and_bundles_of_variables_are_refused():
    for bands in (3, 4):
        assert "not elevation" in refusal(
            "info", raster("rgb.tif", [FLAT] * bands, kind=gdal.GDT_Byte)
        )
    skip_unless_readable("two.nc")
    gdal.Translate("two.nc", raster("two.tif", [FLAT, FLAT * 2], crs="EPSG:32611"), format="netCDF")
    choice = refusal("info", "two.nc").splitlines()[-1]
    assert "200.0 to 200.0 m" in run("info", *shlex.split(choice)).stdout


def test_the_sea_is_blocked_unless_a_stop_is_on_it():
    heights = np.ones((30, 30))
    heights[:22, 10:20] = 0
    dem = raster("d.tif", heights, transform=(5e5, 30, 0, 4e6, 0, -30), crs="EPSG:32611")
    words = [dem, "--from", "500045,3999955", *DISTANCE]
    assert cost(*words, "--to", "500855,3999955") > 1500
    assert cost(*words, "--to", "500855,3999955", "--allow-sea") == near(810, 1e-3)
    assert "the sea is open" in run("route", *words, "--to", "500455,3999955").stderr


@pytest.mark.parametrize("neighbors", ["8", "any"])
def test_a_stop_on_blocked_ground_is_named_or_snapped(neighbors):
    heights = np.zeros((20, 20))
    heights[:2, :2] = np.nan
    heights[15:, :] = 200
    words = [
        "route",
        raster("d.tif", heights, cell=30),
        "--to",
        "300,-150",
        "--neighbors",
        neighbors,
    ]
    for start, reason in [("0,0", "no height"), ("300,-420", "cliff")]:
        message = refusal(*words, "--from", start)
        assert f"the start ({start})" in message and reason in message
    assert "moved 60.0 m" in run(*words, "--from", "0,0", "--snap", "100m").stderr


def test_info_suggests_a_command_that_works():
    lines = run("info", SAMPLE, "--max-grade", "10%").stdout.splitlines()
    assert lines[0].endswith("403 x 344 cells") and "74.57 x 92.47 m" in lines[3]
    run(*shlex.split(lines[-1])[1:])
    assert Path("route.geojson").exists()


def test_a_point_at_sea_opens_the_sea_only_for_its_own_pairs():
    heights = np.ones((30, 30))
    heights[:22, 10:20] = 0
    dem = raster("d.tif", heights, transform=(5e5, 30, 0, 4e6, 0, -30), crs="EPSG:32611")
    points = ["500045,3999955", "500855,3999955", "500455,3999955"]
    table = run("matrix", dem, "--points", text_file("p.csv", "\n".join(["x,y", *points]))).stdout
    expected = [
        cost(dem, "--from", a, "--to", b, "--neighbors", "32") for a in points for b in points
    ]
    assert [float(row.split(",")[2]) for row in table.splitlines()[1:]] == pytest.approx(
        expected, rel=1e-4
    )


def test_undeclared_nodata_is_not_blended_into_a_resampled_tile():
    coarse = np.full((10, 10), 100)
    coarse[4, 4] = -9999
    tiles = [raster("a.tif", FLAT), raster("b.tif", coarse, transform=(85, 23, 0, 5, 0, -23))]
    assert "100.0 to 100.0 m" in run("info", *tiles).stdout


def test_heights_in_centimetres_are_not_taken_for_nodata():
    dataset = gdal.Open(raster("d.tif", [[32767, -9999]], cell=1000), gdal.GA_Update)
    dataset.GetRasterBand(1).SetUnitType("cm")
    del dataset
    assert "-100.0 to 327.7 m" in run("info", "d.tif").stdout


@pytest.mark.parametrize("odd", ["system", "unit", "side file"])
def test_one_of_many_tiles_may_declare_otherwise(odd):
    """Tiles share what their keys mean, and the last here lies in line only by its own."""
    Path("tiles").mkdir()
    for i in range(20):
        x, crs = 5e5 + 90 * i, "EPSG:32611"
        if i == 19 and odd != "unit":
            x, crs = x - 4e5, "+proj=tmerc +lon_0=-117 +k=0.9996 +x_0=100000 +datum=WGS84"
        in_feet = i == 19 and odd == "unit"
        own = "EPSG:32611" if odd == "side file" else crs
        path = raster(
            f"tiles/{i:02}.tif",
            FLAT / (0.3048 if in_feet else 1),
            transform=(x, 10, 0, 4e6, 0, -10),
            crs=own,
        )
        if in_feet:
            dataset = gdal.Open(path, gdal.GA_Update)
            dataset.GetRasterBand(1).SetUnitType("ft")
            del dataset
        if own != crs:
            text_file(path + ".aux.xml", f"<PAMDataset><SRS>{crs}</SRS></PAMDataset>")
    ends = ["--crs", "EPSG:32611", "--from", "500005,3999955", "--to", "501775,3999955"]
    heights = line_of(route("tiles", *ends))[:, 2]
    assert heights == near(np.full(len(heights), 100))
