"""Recorded tracks are cleaned, planned lines are not, and ascent leaves out the DEM's noise."""

import json
import re

import numpy as np
import pytest
from osgeo import gdal

from support import SAMPLE, STOPS, features, near, raster, route, run, text_file

METRE = 1 / 111319.5  # In degrees, at the equator.
EQUATOR = {"transform": (10, 30 * METRE, 0, 300 * METRE, 0, -30 * METRE), "crs": "EPSG:4326"}


def walk(memory):
    """1500 m at 1.4 m/s, a fix each second, with 3 m of wander and a rest of 20 minutes."""
    east = np.r_[np.arange(0, 750, 1.4), np.full(1200, 750), np.arange(750, 1500, 1.4)] + 100
    wander = np.random.default_rng(1).normal(0, 3, (len(east), 2))
    for i in range(1, len(east)):
        wander[i] = memory * wander[i - 1] + np.sqrt(1 - memory**2) * wander[i]
    return [
        (10 + (x + dx) * METRE, dy * METRE, f"2020-01-01T06:{i // 60:02}:{i % 60:02}Z")
        for i, (x, (dx, dy)) in enumerate(zip(east, wander))
    ]


FORMATS = {
    "gpx": (
        '<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1"><trk><trkseg>{}'
        "</trkseg></trk></gpx>",
        '<trkpt lon="{:.7f}" lat="{:.7f}"><time>{}</time></trkpt>',
    ),
    "tcx": (
        "<TrainingCenterDatabase><Activity><Lap><Track>{}</Track></Lap></Activity>"
        "</TrainingCenterDatabase>",
        "<Trackpoint><Position><LongitudeDegrees>{:.7f}</LongitudeDegrees><LatitudeDegrees>{:.7f}"
        "</LatitudeDegrees></Position><Time>{}</Time></Trackpoint>",
    ),
    "kml": (
        '<kml xmlns="http://www.opengis.net/kml/2.2" xmlns:gx="http://www.google.com/kml/ext/2.2">'
        "<Placemark><gx:Track>{}</gx:Track></Placemark></kml>",
        "<when>{2}</when><gx:coord>{0:.7f} {1:.7f} 0</gx:coord>",
    ),
    "own.kml": (
        '<kml xmlns="http://www.opengis.net/kml/2.2" version="2.3">'
        "<Placemark><Track>{}</Track></Placemark></kml>",
        "<when>{2}</when><coord>{0:.7f} {1:.7f} 0</coord>",
    ),
    "csv": ("lon,lat,time\n{}", "{:.7f},{:.7f},{}\n"),
    "untimed.csv": ("lon,lat\n{}", "{:.7f},{:.7f}\n"),
}


def measured(kind, fixes, *more):
    whole, each = FORMATS[kind]
    track = text_file(f"walk.{kind}", whole.format("".join(each.format(*fix) for fix in fixes)))
    dem = raster("d.tif", np.tile(100 + 0.003 * np.arange(60), (20, 1)), **EQUATOR)
    done = run("measure", dem, "--track", track, *more)
    return json.loads(done.stdout)["features"][0]["properties"], done.stderr


@pytest.mark.parametrize("memory", [0, 0.9, 0.98])
@pytest.mark.parametrize("kind", FORMATS)
def test_wander_and_rests_are_not_walking(kind, memory):
    figures, summary = measured(kind, walk(memory))
    assert figures["length_m"] == near(1500, 0.05) and figures["switchbacks"] == 0
    assert figures["cleaned"] and "a recording, cleaned" in summary
    if kind.startswith("untimed"):
        assert "moving" not in summary and "moving_time_s" not in figures
        return
    assert figures["elapsed_time_s"] == 2271 and figures["moving_time_s"] == near(1071, 0.08)
    speed = re.search(r"--speed (\S+)", summary)[1]
    again, _ = measured(kind, walk(memory), "--speed", speed)
    assert again["time_s"] == near(figures["moving_time_s"], 2e-3)


def test_cleaning_can_be_refused_or_forced():
    figures, summary = measured("gpx", walk(0.9), "--clean", "never")
    assert figures["length_m"] > 4000 and not figures["cleaned"] and "as it is" in summary
    drawn = walk(0)[::100]
    assert not measured("untimed.csv", drawn)[0]["cleaned"]
    assert measured("untimed.csv", drawn, "--clean", "always")[0]["cleaned"]


def test_a_recording_near_a_trail_is_on_it():
    trail = text_file("t.csv", f'WKT\n"LINESTRING(10 {8 * METRE},{10 + 900 * METRE} {8 * METRE})"')
    figures, _ = measured("gpx", walk(0.9), "--trails", trail)
    assert figures["off_trail_m"] == pytest.approx(690, abs=40)


def test_a_recording_takes_the_bridge_and_the_grade_of_its_trail():
    heights = 100 + np.random.default_rng(1).normal(0, 2, (20, 60))
    heights[:, 25:30] = 0
    raster("gorge.tif", heights, **EQUATOR)
    parts = [(100, 700, "no"), (700, 950, "yes"), (950, 1600, "no")]
    rows = [f'"LINESTRING({10 + a * METRE} 0,{10 + b * METRE} 0)",{tag}' for a, b, tag in parts]
    trail = text_file("t.csv", "\n".join(["WKT,bridge", *rows]))
    measured("gpx", walk(0.9))
    exact, recorded = (
        features("measure", "gorge.tif", "--trails", trail, "--track", track)
        for track in (trail, "walk.gpx")
    )
    figures = recorded[0]["properties"]
    assert figures["cost"] == near(sum(part["properties"]["cost"] for part in exact), 0.03)
    assert figures["off_trail_m"] == 0 and not figures["violations"]


@pytest.mark.parametrize(
    "first, count, north", [(300, 1, 100), (300, 3, 250), (0, 1, 250), (9, 1, 9e4)]
)
def test_stray_fixes_are_left_out(first, count, north):
    fixes = walk(0.98)
    for i in range(first, first + count):
        fixes[i] = (fixes[i][0], north * METRE, "1970-01-01T00:00:01Z" if i == 0 else fixes[i][2])
    figures, summary = measured("gpx", fixes)
    assert figures["length_m"] == near(1500, 0.02) and "left out" in summary
    assert figures["elapsed_time_s"] == pytest.approx(2271, abs=1)


@pytest.mark.parametrize("name", ["r.geojson", "r.gpx", "r.kml", "r.csv", "r.gpkg", "flat.geojson"])
def test_a_planned_line_on_fine_cells_is_not_taken_for_a_recording(name):
    heights = 0.2 * np.arange(150) + np.random.default_rng(2).normal(0, 0.03, (150, 150))
    dem = raster("d.tif", heights + 100, transform=(5e5, 1, 0, 4e6, 0, -1), crs="EPSG:32611")
    limit = ["--max-grade", "6%"]
    words = [dem, "--from", "500010,3999900", "--to", "500100,3999920", *limit]
    run("route", *words, "-o", "line.geojson", "-o", name)
    if name.startswith("flat"):
        gdal.VectorTranslate("2d.geojson", name, options="-dim XY")
        name = "2d.geojson"
    (again,) = features("measure", dem, "--track", name, *limit)
    assert not again["properties"]["cleaned"]
    assert again["properties"]["cost"] == near(route(*words)["properties"]["cost"], 1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_a_steady_descent_has_no_ascent_from_noise(seed):
    noise = np.random.default_rng(seed).normal(0, 2, (9, 340))
    dem = raster("d.tif", 500 - 0.6 * np.arange(340) + noise, cell=30)
    line = text_file("l.csv", "x,y\n30,-120\n10030,-120\n")
    planned = route(dem, "--from", "30,-120", "--to", "10030,-120")
    for feature in (planned, *features("measure", dem, "--track", line)):
        figures, points = feature["properties"], feature["geometry"]["coordinates"]
        assert figures["ascent_m"] < 40
        net_rise = points[-1][2] - points[0][2]
        assert figures["ascent_m"] - figures["descent_m"] == pytest.approx(net_rise, abs=0.01)


def test_small_hills_count_where_the_dem_is_smooth():
    dem = raster("d.tif", np.tile(50 + 2 * np.cos(np.arange(101) * np.pi / 10), (9, 1)), cell=30)
    (feature,) = features("measure", dem, "--track", text_file("l.csv", "x,y\n0,-120\n3000,-120"))
    assert feature["properties"]["ascent_m"] == near(20)


def test_a_route_and_its_measure_have_one_ascent():
    run("route", SAMPLE, *STOPS, "-o", "r.geojson")
    (again,) = features("measure", SAMPLE, "--track", "r.geojson")
    assert again["properties"]["ascent_m"] == near(route(SAMPLE, *STOPS)["properties"]["ascent_m"])


@pytest.mark.parametrize("kind", ["gpx", "kml"])
def test_a_filtered_track_keeps_its_own_times(kind):
    whole, each = FORMATS[kind]
    element = {"gpx": "trk", "kml": "Placemark"}[kind]
    start, end = whole.index(f"<{element}>"), whole.rindex("</")
    tracks = ""
    for name, minutes in (("a", 1), ("b", 3)):
        fixes = [
            (10 + 100 * i * METRE, 0, f"2020-01-01T06:{i * minutes:02}:00Z") for i in range(1, 12)
        ]
        track = whole[start:end].format("".join(each.format(*fix) for fix in fixes))
        tracks += track.replace(f"<{element}>", f"<{element}><name>{name}</name>")
    if kind == "kml":
        tracks = f"<Document>{tracks}</Document>"
    path = text_file(f"two.{kind}", whole[:start] + tracks + whole[end:])
    dem = raster("d.tif", np.ones((20, 60)), **EQUATOR)
    for name, seconds in (("a", 600), ("b", 1800)):
        (only,) = features("measure", dem, "--track", path, "--where", f"name = '{name}'")
        assert only["properties"]["elapsed_time_s"] == seconds
