"""`--units`, and the side slope of routes."""

import re
from pathlib import Path

import numpy as np
import pytest

from support import SAMPLE, STOPS, features, near, raster, refusal, route, run, shapes

IMPERIAL = ["--units", "imperial"]


def test_a_summary_and_a_profile_are_in_feet_and_miles_but_the_data_is_not():
    figures = route(SAMPLE, *STOPS)["properties"]
    assert route(SAMPLE, *STOPS, *IMPERIAL)["properties"] == figures
    summary = run("route", SAMPLE, *STOPS, *IMPERIAL, "-o", "p.svg").stderr
    assert f"{figures['length_m'] / 1609.344:.2f} mi" in summary
    assert f"{figures['ascent_m'] / 0.3048:.0f} ft" in summary
    for text in summary, Path("p.svg").read_text():
        assert " ft" in text and not re.search(r"\d k?m\b", text)


def test_other_commands_follow():
    assert "774.3 to 3530.2 ft" in run("info", SAMPLE, *IMPERIAL).stdout
    corridor = run("corridor", SAMPLE, *STOPS, "--model", "distance", *IMPERIAL, "-o", "c.tif")
    assert re.search(r"Best route 1\d\.\d\d mi", corridor.stderr)
    assert "use one of metric, imperial" in refusal("info", SAMPLE, "--units", "us")


@pytest.mark.parametrize("cell", [(10, 10), (10, 25)])
def test_side_slope_on_a_plane_follows_the_heading(cell):
    row, _ = np.mgrid[:60, :60]
    dem = raster("d.tif", 900 - 0.4 * cell[1] * row, transform=(0, cell[0], 0, 0, 0, -cell[1]))
    lines = shapes(
        "t.geojson", "LINESTRING(100 -100,500 -100,500 -400)", "LINESTRING(100 -100,400 -500)"
    )
    corner, slant = (one["properties"] for one in features("measure", dem, "--track", lines))
    assert corner["max_side_slope_pct"] == near(40, 1e-3)
    assert corner["mean_side_slope_pct"] == near(40 * 4 / 7, 1e-3)
    assert slant["mean_side_slope_pct"] == near(40 * 3 / 5, 1e-3)
    assert (
        "Side slope      40% on average"
        in run("route", dem, "--from", "100,-100", "--to", "500,-100").stderr
    )
