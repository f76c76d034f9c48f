"""Planning by clicks, the camera, and the options of the view."""

import json
from pathlib import Path

import numpy as np
from osgeo import gdal
from PIL import Image

from support import SAMPLE, STOPS, geometry_of, line_of, needs_viewer, read_features
from support import raster, route, run, shapes, text_file
from window import Window, eventually, screen, xdotool

pytestmark = needs_viewer
BOARD = "type octile\nheight 5\nwidth 9\nmap\n" + "....@....\n" * 4 + ".........\n"


def stops_of(feature):
    start, goal = line_of(feature)[[0, -1], :2]
    return ["--from", "{},{}".format(*start), "--to", "{},{}".format(*goal)]


def test_click_plan_wall_and_save(display):
    with Window(SAMPLE, "--camera", "top") as window:
        xdotool("mousemove", 650, 400, "click", 1, "mousemove", 950, 420, "click", 1)
        title = window.settled(" km")
        open_ground = window.save()
        assert open_ground == route(SAMPLE, *stops_of(open_ground))

        xdotool("key", "w")
        window.drag((800, 250), (800, 560))
        window.settled("*", other_than="*" + title.lstrip("*"))
        walled = window.save()
        ((_, wall),) = read_features("route-walls.geojson")
        assert geometry_of(open_ground).Intersects(wall) and not geometry_of(walled).Intersects(
            wall
        )
        assert walled == route(SAMPLE, *stops_of(open_ground), "--avoid", "route-walls.geojson")

        xdotool("key", "e")
        window.drag((800, 250), (800, 560))
        window.settled(title.lstrip("*"))
        xdotool("key", "p")
        window.drag((950, 405), (900, 605))
        window.settled("*", other_than=title)
        moved = line_of(window.save())
        assert (
            moved[-1, 1] < line_of(open_ground)[-1, 1] - 0.05
            and (moved[0] == line_of(open_ground)[0]).all()
        )
        xdotool("key", "q")
        assert window.process.wait(30) == 0


def test_closing_and_replacing_ask_first(display):
    text_file("route.geojson", "precious")
    with Window(SAMPLE, *STOPS) as window:
        xdotool("mousemove", 900, 300, "click", 1)
        window.settled("*")
        for key, state in [
            ("q", "save?"),
            ("Escape", " km"),
            ("ctrl+s", "save?"),
            ("Escape", " km"),
            ("q", "save?"),
        ]:
            xdotool("key", key)
            window.settled(state)
        xdotool("key", "Return")
        assert Path("route.geojson").read_text() == "precious"
        xdotool("key", "r")
        assert window.process.wait(30) == 0
    assert (
        len(json.loads(Path("route.geojson").read_text())["features"][0]["properties"]["legs"]) == 2
    )


def test_the_camera_the_profile_and_the_replay_answer(display):
    def marker_pixels():
        return np.all(screen()[:, 340:, :3] == (170, 20, 200), axis=2).sum()

    with Window(SAMPLE, *STOPS) as window:
        window.settled(" km")
        assert marker_pixels() == 0
        xdotool("mousemove", 160, 400)
        eventually(lambda: marker_pixels() > 50)
        xdotool("mousemove", 800, 400)
        for act in (
            lambda: window.drag((500, 600), (600, 500)),
            lambda: window.drag((500, 600), (700, 600), 3),
            lambda: xdotool("click", 4),
            lambda: xdotool("key", "t"),
            lambda: xdotool("key", "2"),
            lambda: xdotool("key", "f", "a"),
        ):
            before = screen()
            act()
            eventually(lambda: np.any(screen() != before, axis=2).mean() > 0.2)
        assert not window.settled().startswith("*")
        xdotool("key", "a", "g")
        eventually(lambda: marker_pixels() > 50)


def picture(*words, status=0):
    run(
        *words,
        "--screenshot",
        "s.png",
        "--size",
        "640x480",
        "--no-panel",
        program="switchback-view",
        status=status,
    )
    return np.array(Image.open("s.png")).astype(int)


def test_every_view_option_changes_the_picture(display):
    run("route", SAMPLE, *STOPS, "--model", "distance", "-o", "other.gpx")
    run("surface", SAMPLE, *STOPS[:2], "-o", "cost.tif")
    gdal.DEMProcessing(
        "shade.tif",
        gdal.Warp("", str(SAMPLE), format="MEM", dstSRS="EPSG:32616"),
        "hillshade",
        azimuth=90,
    )
    shapes("lake.geojson", "POLYGON((-84.2 36.6,-84.15 36.6,-84.15 36.55,-84.2 36.6))")
    plain = picture(SAMPLE, *STOPS)
    assert plain.shape == (480, 640, 3) and (plain == picture(SAMPLE, *STOPS)).all()
    for option in [
        "--surface slope",
        "--surface blocked",
        "--surface contours",
        "--imagery shade.tif",
        "--costs cost.tif",
        "--isochrones 1h,2h",
        "--exaggeration 3",
        "--camera top",
        "--camera 90,20,9km",
        "--look-at -84.3,36.5",
        "--route other.gpx",
        "--avoid lake.geojson",
        "--replay 5000",
    ]:
        assert (
            np.any(picture(SAMPLE, *STOPS, *option.split()) != plain, axis=2)[:330].mean() > 0.002
        ), option


def test_a_replay_on_a_board_and_a_failed_plan(display):
    words = [text_file("b.map", BOARD), "--from", "0,0", "--to", "8,0"]
    pictures = [
        picture(*words, "--replay", *rest.split())
        for rest in ("3", "end", "end --heuristic none", "end --ties lower-g")
    ]
    assert len({image.tobytes() for image in pictures}) == 4
    text_file("b.map", BOARD.replace(".........", "....@...."))
    reached = picture(*words, "--camera", "top", status=1)
    assert (
        reached[240, 100, 0] - reached[240, 100, 2]
        > 60
        > reached[240, 330, 0] - reached[240, 330, 2]
    )


def test_a_cost_raster_alone_has_no_legend_of_grades(display):
    def has_grade_ramp(*words):
        corner = picture(*words, "--from", "350,-20", "--to", "20,-20", "--camera", "top")
        red, green, blue = np.moveaxis(corner[200:, 440:], 2, 0)
        return np.any((red > 180) & (green < 90) & (blue < 90))

    costs = ["--cost", raster("c.tif", np.ones((40, 40))), "--cost-unit", "s/m"]
    assert has_grade_ramp(raster("d.tif", np.ones((40, 40))), *costs)
    assert not has_grade_ramp(*costs)


def test_no_display(display, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    assert (
        "xvfb-run"
        in run(SAMPLE, "--screenshot", "s.png", program="switchback-view", status=3).stderr
    )
    assert not Path("s.png").exists()
