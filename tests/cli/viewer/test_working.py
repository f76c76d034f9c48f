"""What a planner does in the panel. Each result is held against the command line's."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from support import ROOT, SAMPLE, STOPS, box, features, hills, line_of, near, needs_viewer
from support import raster, route, run, shapes, text_file
from window import Window, eventually, screen, xdotool

pytestmark = needs_viewer
UNDO, REDO, KEEP, OPEN = (45, 18), (125, 18), (203, 18), (283, 18)
STANDARD, MODEL = (100, 118), (100, 143)
GRADE, SPEED, NEW_STOP, START, REMOVE_START = (
    (125, 193),
    (270, 193),
    (160, 268),
    (160, 293),
    (310, 293),
)
PROFILE, FIRST_KEPT, REMOVE_KEPT = (160, 400), (60, 570), (30, 596)
ROLES = "route compare avoid within trails friction imagery standard dem".split()
NEAR_STOPS = [*STOPS[:3], "-84.36,36.67"]


def shows(window, *words):
    """Waits for the title that the command line's route would give."""
    figures = route(SAMPLE, *words)["properties"]
    return window.settled(f"{figures['length_m'] / 1000:.2f} km, up {figures['ascent_m']:.0f} m")


def open_as(window, role, path):
    window.click(OPEN)
    window.settled("open?")
    row, col = divmod(ROLES.index(role), 3)
    window.click((440 + 142 * col, 78 + 25 * row))
    window.enter((640, 153), path)


def count_of(color, area=np.s_[:, 340:]):
    return np.all(screen()[area][..., :3] == color, axis=2).sum()


def saved(name="route.geojson"):
    return json.loads(Path(name).read_text())["features"]


def test_typed_stops_and_values_with_undo_and_redo(display):
    limited = [*NEAR_STOPS, "--max-grade", "8.33%"]
    with Window(SAMPLE) as window:
        window.enter(NEW_STOP, "36.70N,84.39W")
        window.enter(NEW_STOP, NEAR_STOPS[3])
        shows(window, *NEAR_STOPS)
        window.enter(GRADE, "8.33%")
        slow = shows(window, *limited)
        window.enter(SPEED, "7km/h")
        fast = window.settled(other_than=slow)
        window.enter(GRADE, "8")  # Refused, as on the command line.
        assert window.save() == route(SAMPLE, *limited, "--speed", "7km/h")

        xdotool("mousemove", 700, 700)
        assert window.after("ctrl+z") == slow
        window.click(UNDO)
        shows(window, *NEAR_STOPS)
        assert window.after("ctrl+y") == slow
        window.click(REDO)
        assert window.settled(other_than=slow) == fast.lstrip("*")

        window.enter(START, "-84.38,36.69")
        shows(window, "--from", "-84.38,36.69", *limited[2:])
        window.click(REMOVE_START)
        window.settled("ready")


def test_a_drag_is_one_step_of_the_history(display):
    with Window(SAMPLE, *STOPS, "--camera", "top") as window:
        first = window.settled(" km")
        xdotool("key", "w")
        window.drag((500, 300), (900, 300))
        window.settled("*", other_than="*" + first)
        assert np.median(screen()[200:400, 500:900, 1]) > 160  # Walls darken no other ground.
        xdotool("key", "ctrl+z")
        assert window.settled(first[:-20], other_than="*" + first) == first


def test_kept_routes_are_told_apart_saved_and_restored(display):
    via = ["--via", "-84.37,36.695"]
    with Window(SAMPLE, *NEAR_STOPS, *via) as window:
        window.settled(" km")
        window.click(KEEP)
        window.settled("*")
        assert "save?" in window.after("q") and " km" in window.after("Escape")
        window.pick(MODEL, 1)
        window.enter(GRADE, "6%")
        window.settled("steepest 6%")
        eventually(lambda: min(count_of((208, 28, 56)), count_of((28, 92, 208))) > 400)
        xdotool("mousemove", 700, 700, "key", "w")
        window.drag((420, 700), (480, 700))
        window.save()
        title = window.settled()
    planned, kept = saved()
    assert kept["geometry"] == route(SAMPLE, *NEAR_STOPS, *via)["geometry"]
    again = features(
        *planned["properties"]["command"].replace("jacksboro.tif", str(SAMPLE)).split()[1:]
    )
    assert (
        again[0]["geometry"] == planned["geometry"] and planned["properties"]["model"] != "tobler"
    )

    walls = Path("route-walls.geojson").read_text()
    with Window(SAMPLE) as window:
        open_as(window, "route", "route.geojson")
        assert window.settled(" km") == title
        assert "save?" in window.after("ctrl+s") and " km" in window.after("r")
        assert Path("route-walls.geojson").read_text() == walls
        assert saved()[0] == planned and len(planned["properties"]["stops"]) == 3
        assert saved()[1]["properties"]["cost"] == near(kept["properties"]["cost"], 1e-3)

        window.click(FIRST_KEPT)
        window.settled(f"{kept['properties']['length_m'] / 1000:.2f} km")
        window.click(REMOVE_KEPT)
        window.settled("*" + title)
        window.save()
        assert len(saved()) == 1


@pytest.mark.parametrize("option, name", [("--points", "r.gpx"), ("--route", "r.gpkg")])
def test_a_saved_route_opens_with_its_stops_and_options(display, option, name):
    words = [*NEAR_STOPS, "--via", "-84.37,36.695", "--max-grade", "9%"]
    words += ["--avoid", shapes("lake.geojson", box(-84.372, 36.68, -84.36, 36.685))]
    run("route", SAMPLE, *words, "-o", name)
    with Window(SAMPLE, option, name, "--speed", "3km/h", "-o", "route.geojson") as window:
        window.settled(" km")
        xdotool("key", "ctrl+s")
        eventually(Path("route.geojson").exists)
    assert saved() == [route(SAMPLE, *words, "--speed", "3km/h")]


def test_a_saved_route_keeps_the_rules_and_the_goal_that_files_gave_it(display):
    Path("far").mkdir()
    shapes("far/lake.geojson", box(-84.372, 36.68, -84.36, 36.685))
    shapes("hut.geojson", "POINT(-84.36 36.67)")
    words = [
        *STOPS[:2],
        "--via",
        "-84.37,36.695",
        "--to-nearest",
        "hut.geojson",
        "--crs",
        "EPSG:4326",
    ]
    words += ["--avoid", "far/lake.geojson", "--clearance", "300m"]
    run("route", SAMPLE, *words, "-o", "r.gpx")
    with Window(SAMPLE, "--route", "r.gpx", "--avoid", "far/lake.geojson", "-o", "r.gpx") as window:
        title = shows(window, *words)
        window.click(KEEP)
        window.settled("*")
        xdotool("key", "ctrl+s", "q")
        assert window.process.wait(30) == 0
    with Window(SAMPLE, "--route", "r.gpx", "--avoid", "far/lake.geojson") as window:
        assert window.settled(" km") == title


def test_save_leaves_another_program_s_file_beside_the_route(display):
    run("route", SAMPLE, *NEAR_STOPS, "-o", "route.geojson")
    theirs = shapes("route-kept.geojson", "LINESTRING(-84.39 36.67,-84.36 36.70)")
    with Window(SAMPLE, "--route", "route.geojson", "-o", "route.geojson") as window:
        window.enter(GRADE, "10%")
        window.settled("steepest 10%")
        window.save()
    assert Path(theirs).exists()


def test_a_picture_is_not_saved_work(display):
    with Window(SAMPLE, *NEAR_STOPS, "-o", "map.png") as window:
        window.enter(GRADE, "10%")
        window.settled("steepest 10%")
        xdotool("key", "ctrl+s")
        eventually(Path("map.png").exists)
        assert "save?" in window.after("q")


def test_a_released_route_opens_with_its_three_stops(display):
    shutil.copy(ROOT / "tests/released/0.1.0/route.geojson", "old.geojson")
    with Window(SAMPLE, "--route", "old.geojson", "-o", "route.geojson") as window:
        window.settled(" km")
        xdotool("key", "ctrl+s")
        eventually(Path("route.geojson").exists)
    assert saved()[0]["properties"]["stops"] == saved("old.geojson")[0]["properties"]["stops"]


def test_layers_lines_and_another_dem_open_from_the_panel(display):
    shapes("lake.geojson", box(-84.39, 36.68, -84.36, 36.685))
    shapes("line.geojson", "LINESTRING(-84.39 36.67,-84.36 36.70)")
    text_file("junk.tif", "no raster")
    raster("other.tif", hills(60, 60))
    with Window(SAMPLE, *NEAR_STOPS) as window:
        open_as(window, "avoid", "lake.geojson")
        walled = shows(window, *NEAR_STOPS, "--avoid", "lake.geojson")
        open_as(window, "compare", "line.geojson")
        eventually(lambda: count_of((28, 92, 208)) > 400)
        open_as(window, "dem", "junk.tif")
        eventually(lambda: (np.diff(screen()[370:410, 430:850, :2].astype(int)) < -80).sum() > 200)
        window.enter((640, 153), "other.tif")
        window.settled("save?")
        assert window.after("Escape") == walled
        open_as(window, "dem", "other.tif")
        window.settled("save?")
        xdotool("key", "Return")
        window.settled("other.tif - ready")
        assert len(saved()) == 2
        window.click((600, 400))
        window.click((900, 400))
        window.settled(" m, up")


def test_a_design_with_its_roadbed_profile_and_section(display):
    row, col = np.mgrid[:120, :120]
    dem = raster("d.tif", 0.35 * row + 2 * np.sin(col / 12), cell=1)
    ends = ["--from", "10,-60", "--to", "110,-60"]
    cut, soil, card = (240, 150, 100), (226, 218, 202), np.s_[:, 338:618]
    with Window(dem, *ends, "--camera", "top") as window:
        window.settled(" m, up")
        assert count_of(cut) == 0
        window.enter(GRADE, "30%")
        window.click(KEEP)
        window.pick(STANDARD, 1)
        window.settled("cut")
        window.click(KEEP)
        eventually(lambda: count_of(cut) > 500 and count_of((250, 250, 250)) > 5000)
        assert count_of(soil, np.s_[:, :330]) > 2000 and count_of(soil, card) == 0
        road = np.all(screen()[:, 700, :3] == 250, axis=1).nonzero()[0]
        for place in PROFILE, (700, int(road.mean())):
            xdotool("mousemove", *place)
            eventually(lambda: count_of(soil, card) > 5000)
            xdotool("mousemove", 1000, 150)
            eventually(lambda: count_of(soil, card) == 0)
        designed = window.save()
        title = window.settled()
    assert designed == features("design", dem, *ends, "--standard", "forest-road")[0]
    with Window(dem, "--route", "route.geojson") as window:
        assert window.settled("cut") == title
        before = [Path(f"route-{name}.geojson").read_text() for name in ("design-1", "kept")]
        assert "save?" in window.after("ctrl+s") and "cut" in window.after("r")
    assert Path("route-design-1.geojson").read_text() == before[0]
    assert saved("route-kept.geojson")[0]["properties"]["length_m"] == near(
        json.loads(before[1])["features"][0]["properties"]["length_m"]
    )


def test_the_scale_bar_measures_the_ground(display):
    dem = raster("d.tif", np.zeros((100, 100)))
    with Window(dem, "--camera", "top", "-o", "route.geojson") as window:
        bar = eventually(lambda: np.all(screen()[756, 340:520, :3] == (32, 36, 44), axis=1).sum())
        window.click((600, 400))
        window.click((600 + 4 * bar, 400))
        window.settled(" m, up")
        assert np.ptp(line_of(window.save())[:, 0]) == near(4 * 100, 0.02)
