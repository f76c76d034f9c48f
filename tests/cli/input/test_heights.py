"""What a DEM's numbers mean: units, depths, companions, terraces, the sea and cliffs."""

import json
import math
import os
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal

from support import SAMPLE, SHARED, STOPS, cost, hills, line_of, near, needs_shared, project, raster
from support import read_raster, refusal, route, run, shapes, text_file

UTM = {"transform": (5e5, 30, 0, 4e6, 0, -30), "crs": "EPSG:32611"}
MOVE_SETS = ["4", "8", "16", "32", "48", "80", "any"]


def at(col, row):
    return f"{5e5 + 15 + 30 * col},{4e6 - 15 - 30 * row}"


def between(start, goal):
    return ["--from", at(*start), "--to", at(*goal)]


@pytest.mark.parametrize(
    "crs, place",
    [("EPSG:26916", (-86.5, 36.5)), ("EPSG:27700", (-3.2, 54.5)), ("EPSG:26710", (-122.2, 46.2))],
)
@pytest.mark.parametrize("more", [[], ["--allow-network"]])
def test_the_network_setting_of_proj_changes_nothing(crs, place, more):
    x, y = project(*place, "EPSG:4326", crs)
    raster("d.tif", hills(40, 40), transform=(x - 600, 30, 0, y + 600, 0, -30), crs=crs)
    fence = shapes(
        "f.geojson",
        "LINESTRING({0} {1},{0} {2})".format(place[0], place[1] - 0.002, place[1] + 0.002),
    )
    words = [
        "route",
        "d.tif",
        "--from",
        f"{x - 400},{y}",
        "--to",
        f"{x + 400},{y}",
        "--avoid",
        fence,
    ]
    # The endpoint is a closed port of this machine.
    closed = {**os.environ, "PROJ_NETWORK_ENDPOINT": "http://127.0.0.1:9"}
    off, on = (
        run(*words, *more, env={**closed, "PROJ_NETWORK": way}).stdout for way in ("OFF", "ON")
    )
    assert on == off and np.isfinite(line_of(json.loads(on)["features"][0])).all()


@pytest.mark.parametrize(
    "crs, is_rough",
    [
        ("EPSG:32611", False),
        ("EPSG:26911", False),
        ("+proj=utm +zone=11 +ellps=intl", True),
        ("EPSG:26711", True),
    ],
)
def test_a_rough_datum_shift_is_noted(crs, is_rough):
    dem = raster("d.tif", hills(9, 9), transform=UTM["transform"], crs=crs)
    assert ("only approximate" in run("route", dem, *between((0, 0), (8, 8))).stderr) == is_rough


def test_a_place_with_no_longitude_is_never_written():
    crs = "+proj=ortho +lat_0=0 +lon_0=0 +datum=WGS84"
    dem = raster("d.tif", np.ones((3, 60)), transform=(6.33e6, 1000, 0, 1500, 0, -1000), crs=crs)
    for kind in ("geojson", "csv", "gpx", "kml", "czml"):
        words = ["route", dem, "--from", "6331000,0", "--to", "6389000,0", "-o", f"r.{kind}"]
        assert "has no longitude" in refusal(*words)
        assert not Path(f"r.{kind}").exists()


def test_signed_bytes():
    heights = np.tile(np.arange(-10, 11), (5, 1))
    heights[1:4, 5] = -128
    kind, options = getattr(gdal, "GDT_Int8", None), []
    stored = heights if kind else heights % 256
    if not kind:
        kind, options = gdal.GDT_Byte, ["PIXELTYPE=SIGNEDBYTE"]
    ends = ["--from", "0,-20", "--to", "200,-20"]
    signed = route(raster("s.tif", stored, nodata=-128, kind=kind, options=options), *ends)
    assert signed == route(raster("f.tif", heights, nodata=-128), *ends)


@pytest.mark.parametrize("packing", ["folder", "zip", "list"])
def test_companions_are_left_out_and_rivals_refused(packing):
    def given(folder):
        if packing == "zip":
            return [shutil.make_archive(folder, "zip", folder)]
        return sorted(Path(folder).iterdir()) if packing == "list" else [folder]

    for folder, names in (("aster", ("x_dem", "x_num")), ("derived", ("dem", "slope"))):
        Path(folder).mkdir()
        raster(f"{folder}/{names[0]}.tif", hills(30, 30), **UTM)
        raster(f"{folder}/{names[1]}.tif", np.full((30, 30), 9), **UTM)
    ends = between((0, 0), (29, 29))
    done = run("route", *given("aster"), *ends)
    assert done.stdout == run("route", "aster/x_dem.tif", *ends).stdout
    assert "x_num.tif is left out" in done.stderr
    message = refusal("route", *given("derived"), *ends)
    assert "dem.tif" in message and "slope.tif" in message


def test_overlapping_tiles_may_differ_by_a_datum():
    tiles = [raster(f"{lift}.tif", hills(30, 30) + lift, **UTM) for lift in (0, 45)]
    assert line_of(route(*tiles, *between((0, 0), (9, 9))))[0, 2] == near(545)


def bay(floor):
    """Land 2 m high, with a bay from the north edge down to row 29."""
    heights = np.full((40, 60), 2.0)
    heights[:30, 20:40] = floor
    return raster("d.tif", heights, **UTM)


def test_the_sea_floor_is_no_ground():
    depths = -43 * np.sin(np.linspace(0.05, math.pi - 0.05, 20))
    words = ["route", bay(depths), *between((5, 5), (55, 5))]
    done = run(*words)
    assert line_of(json.loads(done.stdout)["features"][0])[:, 2].min() >= 0
    assert "below 0 m" in done.stderr and "--allow-sea" in done.stderr
    assert line_of(route(*words[1:], "--allow-sea"))[:, 2].min() < -40
    assert "below 0 m" not in run("route", "d.tif", *between((2, 2), (9, 9))).stderr
    assert "below 0 m" in run("surface", "d.tif", "--from", at(5, 5), "-o", "s.tif").stderr
    assert np.isnan(read_raster("s.tif")[:30, 20:40]).all()


def test_a_stop_just_offshore_snaps_to_land():
    ends = [bay(0), *between((21, 5), (55, 5))]
    done = run("route", *ends, "--snap", "500m")
    assert "moved 60.0 m" in done.stderr and "sea is open" not in done.stderr
    assert json.loads(done.stdout)["features"][0]["properties"]["length_m"] > 1800
    assert "sea is open" in run("route", *ends, "--snap", "20m").stderr


def test_to_nearest_from_the_sea_says_what_it_does():
    table = text_file("p.csv", f"name,x,y\nbuoy,{at(30, 9)}\nhut,{at(55, 5)}\n")
    afloat = run("route", bay(0), "--from", at(30, 5), "--to-nearest", table)
    assert "To buoy" in afloat.stdout and "left out" not in afloat.stderr
    ashore = run("route", "d.tif", "--from", at(18, 9), "--to-nearest", table)
    assert "To hut" in ashore.stdout and "left out" in ashore.stderr


def test_a_unit_outlives_a_corrected_crs_and_depths_go_down():
    ramp = np.tile(100 + 3.0 * np.arange(11), (3, 1))
    ends = between((0, 1), (10, 1))
    raster("plain.tif", ramp, **UTM)
    for name, crs in (("feet.vrt", "EPSG:26916+6360"), ("depth.vrt", "EPSG:32616+5715")):
        gdal.Translate(name, "plain.tif", outputSRS=crs)
    for more in ([], ["--dem-crs", "EPSG:26916"]):
        assert line_of(route("feet.vrt", *ends, *more))[-1, 2] == near(130 * 1200 / 3937)
        assert line_of(route("depth.vrt", *ends, *more))[-1, 2] == near(-130)
    assert line_of(route("depth.vrt", *ends, "--z-unit", "ft"))[-1, 2] == near(-130 * 0.3048)


def test_heights_that_earth_lacks_need_a_unit():
    dem = raster("d.tif", np.full((9, 9), 15_000), **UTM)
    ends = between((0, 0), (8, 8))
    assert "--z-unit" in refusal("route", dem, *ends)
    assert line_of(route(dem, *ends, "--z-unit", "dm"))[0, 2] == near(1500)
    run("route", raster("mars.tif", np.full((9, 9), 15_000)), "--from", "0,0", "--to", "80,0")


def test_degrees_on_another_body():
    moon = "+proj=stere +lat_0=25 +lon_0=-46.75 +R=1737400"
    dem = raster("d.tif", np.ones((200, 200)), transform=(-500, 5, 0, 500, 0, -5), crs=moon)
    degrees = ["--from", "-46.75,24.995", "--to", "-46.75,25.005", "--model", "distance"]
    assert cost(dem, *degrees) == near(1737400 * math.radians(0.01))
    assert cost(dem, *degrees, "--crs", "dem") == near(0.01, 1e-3)
    assert cost(dem, "--from", "0,0", "--to", "30,40", "--model", "distance") == near(50)
    globe = "+proj=eqc +R=1737400"
    wide = raster("w.tif", np.ones((200, 200)), transform=(-1e6, 1e4, 0, 1e6, 0, -1e4), crs=globe)
    assert "--crs" in refusal("route", wide, "--from", "5,5", "--to", "6,6")
    lettered = ["--from", "0N,5E", "--to", "0N,6E", "--model", "distance"]
    assert cost(wide, *lettered) == near(1737400 * math.radians(1))


@needs_shared
def test_degrees_on_the_moon():
    ends = ["--from", "-46.7514,25.0396", "--to", "-46.7517,25.0505", "--max-slope", "90deg"]
    found = route(SHARED / "dem/moon_aristarchus_imp_5m.tif", *ends)
    assert found["properties"]["length_m"] == near(330, 0.02)


@pytest.mark.parametrize("kind", [gdal.GDT_Int16, gdal.GDT_Float32])
@pytest.mark.parametrize("degrees", [0, 30, 90])
def test_terraces_are_smoothed(kind, degrees):
    row, col = np.mgrid[:401, :401]
    east, south = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    dem = raster("d.tif", np.round(100 + 0.05 * (col * east + row * south)), cell=1, kind=kind)
    x, y = (0, 200) if degrees == 0 else (200, 0) if degrees == 90 else (20, 100)
    ends = [
        "--from",
        f"{x},{-y}",
        "--to",
        f"{x + 400 * east},{-y - 400 * south}",
        "--max-grade",
        "8%",
    ]
    done = run("route", dem, *ends)
    found = json.loads(done.stdout)["features"][0]["properties"]
    assert (found["length_m"], found["switchbacks"]) == (near(400, 0.002), 0)
    assert found["cost"] == near(340.6, 0.005) and "--raw-heights" in done.stderr
    raw = run("route", dem, *ends, "--raw-heights", status=(0, 1))
    assert (
        raw.returncode == 1 or json.loads(raw.stdout)["features"][0]["properties"]["length_m"] > 500
    )


def test_smoothing_keeps_walls_lakes_and_the_sea():
    heights = np.full((60, 60), 5)
    heights[:, 30:] = 7
    ends = ["--from", "5,-30", "--to", "55,-30"]
    run("route", raster("wall.tif", heights, cell=1, kind=gdal.GDT_Int16), *ends, status=1)
    heights[:] = 1
    heights[:, 27:33] = 0
    fine = {"transform": (5e5, 1, 0, 4e6, 0, -1), "crs": "EPSG:32611", "kind": gdal.GDT_Int16}
    ends = ["--from", "500005,3999970", "--to", "500055,3999970"]
    assert "the sea" in refusal("route", raster("strait.tif", heights, **fine), *ends, status=1)


@pytest.mark.parametrize("neighbors", MOVE_SETS)
@pytest.mark.parametrize("cell, wall", [(30, 55), (1, 1.8)])
@pytest.mark.parametrize("is_diagonal", [False, True])
def test_a_wall_is_not_crossed_at_a_slant(neighbors, cell, wall, is_diagonal):
    row, col = np.mgrid[:40, :40]
    dem = raster("d.tif", 100 + wall * (col + row * is_diagonal > 20 + 19 * is_diagonal), cell=cell)
    ends = ["--from", f"{2 * cell},{-2 * cell}", "--to", f"{37 * cell},{-37 * cell}"]
    assert "cliff" in refusal("route", dem, *ends, "--neighbors", neighbors, status=1)


@pytest.mark.parametrize("wrapping", ["plain", "vrt", "zip", "layer"])
def test_an_ascii_grid_that_is_cut_short_is_refused_at_once(wrapping):
    gdal.Translate("j.asc", str(SAMPLE))
    gdal.BuildVRT("j.vrt", ["j.asc"])
    os.truncate("j.asc", os.path.getsize("j.asc") * 6 // 10)
    with zipfile.ZipFile("j.zip", "w") as archive:
        archive.write("j.asc")
        archive.write("j.prj")
    words = {
        "plain": ["j.asc"],
        "vrt": ["j.vrt"],
        "zip": ["j.zip"],
        "layer": [SAMPLE, "--within", "j.asc"],
    }
    assert "cut short" in refusal("route", *words[wrapping], *STOPS, timeout=60)


def test_llobera_sluckin_is_in_joules_a_kilogram():
    ends = ["--from", "0,0", "--to", "100,0", "--model", "llobera-sluckin"]
    found = route(raster("d.tif", np.ones((2, 11))), *ends)["properties"]
    assert (found["cost"], found["cost_unit"]) == (near(263.5), "J/kg")


def test_a_hillshade_beside_the_dem_is_refused():
    dem = raster("dem.tif", np.tile(160 + 3.0 * np.arange(33), (33, 1)), **UTM)
    gdal.DEMProcessing("shade.tif", dem, "hillshade")
    assert "shade.tif" in refusal("info", dem, "shade.tif")


def test_a_unit_in_metadata_or_an_arcinfo_prj():
    gdal.Translate("d.asc", raster("d.tif", np.full((3, 3), 100), **UTM))
    lines = ["Projection UTM", "Zone 11", "Datum WGS84", "Zunits FEET", "Units METERS"]
    text_file("d.prj", "\n".join(lines) + "\n")
    tagged = gdal.Open("d.tif", gdal.GA_Update)
    tagged.GetRasterBand(1).SetMetadataItem("units", "feet")
    del tagged
    for dem in ("d.tif", "d.asc"):
        assert line_of(route(dem, *between((0, 0), (2, 2))))[0, 2] == near(30.48)


def test_the_sea_and_layers_hold_on_a_coarser_grid():
    heights = np.full((41, 41), 2)
    heights[:, 17:25] = 0
    words = [raster("d.tif", heights, **UTM), "--cell-size", "120m"]
    assert "the sea" in refusal("route", *words, *between((2, 2), (38, 2)), status=1)
    everywhere = raster("w.tif", np.ones((41, 41)), **UTM)
    run("route", *words, *between((2, 2), (2, 40)), "--within", everywhere)
