"""The 3D page, opened from disk in Chromium with no network."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support import HAS_CESIUM, SAMPLE, STOPS, raster, run, text_file

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not HAS_CESIUM, reason="no CesiumJS")
needs_browser = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
MARKUP = "</script><b>"


def browse(page, width, height):
    words = ["node", Path(__file__).with_name("browse.mjs"), CHROMIUM, page, width, height]
    seen = json.loads(subprocess.check_output([str(word) for word in words]))
    assert seen["errors"] == [] and seen["requests"] == [Path(page).resolve().as_uri()]
    assert not seen["isTooWide"]
    return seen


def view_in(name, seen):
    x, y, width, height = (int(seen["view"][side]) for side in ("x", "y", "width", "height"))
    return np.asarray(Image.open(name).convert("RGB"), dtype=int)[y : y + height, x : x + width]


def count_of(color, pixels):
    return (abs(pixels - color).max(axis=2) < 25).sum()


def is_saved_whole(name):
    return Path("saved", name).read_bytes() == Path(name).read_bytes()


@needs_browser
def test_a_route_shows_answers_and_saves():
    text_file("p.csv", f"name,lon,lat\n{MARKUP},-84.39,36.70\nHut,-84.33,36.62\n")
    words = ["route", SAMPLE, "--points", "p.csv", "--alternatives", 2]
    run(*words, "-o", "r.html")
    run(*words, "-o", "r.gpx", "-o", "r.geojson")
    seen = browse("r.html", 900, 560)
    assert is_saved_whole("r.gpx") and is_saved_whole("r.geojson")
    assert set(seen["pins"]) == {MARKUP, "Hut"}

    first = view_in("first.png", seen)
    is_green = (first[..., 1] > first[..., 2] + 15) & (first[..., 1] < 230)
    assert is_green.mean() > 0.4 and first[is_green].std(axis=0).min() > 12
    assert count_of((32, 36, 44), first[60:]) > 300 and count_of((28, 92, 208), first) > 200
    assert count_of((28, 92, 208), view_in("second.png", seen)) < count_of((28, 92, 208), first) / 2

    start, middle, end, on_ground = np.array(seen["markers"])
    assert np.hypot(*(start - seen["pins"][MARKUP])) < 4 > np.hypot(*(end - seen["pins"]["Hut"]))
    assert min(np.hypot(*(middle - start)), np.hypot(*(middle - end))) > 60
    assert np.hypot(*(on_ground - middle)) < 3
    lengths = [
        f["properties"]["length_m"] for f in json.loads(Path("r.geojson").read_text())["features"]
    ]
    assert float(seen["readings"][1].split()[0]) == pytest.approx(lengths[0] / 2000, abs=0.03)
    assert f"{lengths[0] / 1000:.2f} km" in seen["text"]
    assert f"{lengths[1] / 1000:.2f} km" in seen["secondText"]
    centre = [seen["view"][a] + seen["view"][b] / 2 for a, b in [("x", "width"), ("y", "height")]]
    assert np.hypot(*np.subtract(seen["flying"]["marker"], centre)) < 100


@needs_browser
def test_a_design_answers_to_touch_on_a_phone():
    words = ["design", SAMPLE, *STOPS[:3], "-84.386,36.697", "--standard", "forest-road"]
    run(*words, "-o", "d.html", "-o", "d.gpx")
    seen = browse("d.html", 360, 640)
    assert is_saved_whole("d.gpx") and "formation" in seen["text"]
    assert count_of((250, 250, 250), view_in("first.png", seen)[60:]) > 100
    assert len({tuple(at) for at in seen["markers"][:3]}) == 3


@needs_browser
def test_isochrones_are_labelled_on_ground_with_no_coordinate_system():
    dem = raster("d.tif", np.zeros((200, 200)))
    run(
        "surface",
        dem,
        "--from",
        "1000,-1000",
        "--isochrones",
        "5min,10min",
        "-o",
        "s.html",
        "-o",
        "s.geojson",
    )
    seen = browse("s.html", 360, 640)
    assert set(seen["pins"]) == {"Source", "5 min", "10 min"}
    assert is_saved_whole("s.geojson") and "GPX" not in seen["text"]


def test_noisy_ground_and_many_routes_stay_under_12_mb():
    random = np.random.default_rng(1)
    dem = raster("d.tif", random.uniform(0, 6, (2000, 2000)))
    ends = random.integers(10, 1990, (300, 4)) * (10, -10, 10, -10)
    text_file("p.csv", "from_x,from_y,to_x,to_y\n" + "\n".join(",".join(map(str, r)) for r in ends))
    run("route", dem, "--pairs", "p.csv", "--model", "distance", "--neighbors", 8, "-o", "r.html")
    assert Path("r.html").stat().st_size < 12e6
    assert "Apache License" in Path("r.html").read_text()
