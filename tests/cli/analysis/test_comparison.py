"""A line against a known one, in closed form."""

import numpy as np
import pytest

from support import SAMPLE, STOPS, features, near, raster, refusal, run, shapes

ROAD = "LINESTRING(100 -500,900 -500)"


def compared(track, *known, more=()):
    words = ["--track", shapes("t.geojson", track), "--against", shapes("k.geojson", *known)]
    (found,) = features("measure", raster("d.tif", np.ones((100, 100))), *words, *more)
    return found["properties"]


@pytest.mark.parametrize(
    "known",
    [
        [ROAD],
        ["LINESTRING(900 -500,100 -500)"],
        [
            "LINESTRING(300 -500,600 -500)",
            "MULTILINESTRING((900 -500,610 -500),(300 -500,100 -500))",
        ],
    ],
)
def test_lobes_on_both_sides_add_up(known):
    zigzag = "LINESTRING(100 -500,300 -300,500 -500,700 -700,900 -500)"
    own = compared(zigzag, *known, more=["--buffer", "50m"])
    assert (own["pdi_m"], own["pdi_pct"]) == (near(2 * 400 * 200 / 2 / 800), near(12.5))
    assert (own["within_pct"], own["buffer_m"]) == (near(25, 0.005), 50)


def test_a_parallel_line_is_as_far_as_it_lies():
    beside = "LINESTRING(100 -430,900 -430)"
    assert compared(beside, ROAD)["pdi_m"] == near(70)
    assert compared(beside, ROAD)["within_pct"] == 100
    assert compared(beside, ROAD, more=["--buffer", "69m"])["within_pct"] == 0


def test_a_route_does_not_deviate_from_itself():
    run("route", SAMPLE, *STOPS, "-o", "r.geojson", "-o", "r.gpx")
    words = ["measure", SAMPLE, "--track", "r.geojson", "--against", "r.gpx", "--buffer", "1m"]
    own = features(*words)[0]["properties"]
    assert own["pdi_m"] < 0.01 and own["within_pct"] == 100
    assert "100.0% of the length" in run(*words, "-o", "m.png").stderr


def test_metres_are_those_on_the_ground():
    track = shapes("t.geojson", "LINESTRING(-84.3 36.5,-84.3 36.7)")
    known = shapes("k.geojson", "LINESTRING(-84.29 36.5,-84.29 36.7)")
    words = ["measure", SAMPLE, "--track", track, "--against", known, "--buffer", "894.8m"]
    own = features(*words)[0]["properties"]
    assert own["pdi_m"] == near(894.76, 2e-4)  # A hundredth of a degree at 36.6 north.
    assert 40 < own["within_pct"] < 60


@pytest.mark.parametrize(
    "known",
    [
        ["LINESTRING(100 -500,900 -500,500 -900,100 -500)"],
        [ROAD, "LINESTRING(500 -500,500 -50)"],
        [ROAD, "LINESTRING(850 -500,850 -50)"],
    ],
)
def test_a_loop_or_a_network_has_only_a_share(known):
    own = compared("LINESTRING(100 -480,900 -480)", *known)
    assert (own["pdi_m"], own["within_pct"]) == (None, 100)
    words = ["measure", "d.tif", "--track", "t.geojson"]
    assert "not one line" in run(*words, "--against", "k.geojson").stderr
    assert "no effect" in refusal(*words, "--buffer", "5m")


def test_the_index_is_for_a_track_between_the_same_places():
    assert (
        compared("LINESTRING(100 -500,500 -100,900 -500,500 -100,100 -500)", ROAD)["pdi_m"] is None
    )
    words = ["measure", "d.tif", "--against", "k.geojson", "--track"]
    assert "same places" in run(*words, shapes("t.geojson", "LINESTRING(100 -500,300 -500)")).stderr
    assert "same places" not in run(*words, "k.geojson").stderr
