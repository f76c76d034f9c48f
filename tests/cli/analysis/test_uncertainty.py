"""Routes over many draws of the DEM's error."""

from pathlib import Path

import numpy as np
import pytest

from support import SAMPLE, STOPS, near, raster, read_features, read_raster, refusal, route, run

SHORT = ["--from", "-84.39,36.70", "--to", "-84.335,36.585"]


@pytest.mark.parametrize(
    "more",
    [
        [],
        ["--neighbors", "16"],
        ["--max-grade", "12%"],
        ["--trails", SAMPLE.parent / "trails.geojson"],
    ],
)
def test_with_no_error_every_run_is_the_route(more):
    plain = route(SAMPLE, *SHORT, *more)["properties"]["cost"]
    run(
        "route", SAMPLE, *SHORT, *more, "--dem-error", 0, "--runs", 5, "-o", "r.gpkg", "-o", "n.tif"
    )
    ((own, _),) = read_features("r.gpkg")
    assert [own[f"cost{part}"] for part in ("", "_mean", "_p05", "_p50", "_p95")] == [plain] * 5
    assert (own["runs"], own["no_route"], own["cost_sd"]) == (5, 0, 0)
    assert set(np.unique(read_raster("n.tif"))) == {0, 5}


def test_the_seed_alone_decides_the_result():
    def outputs(*more):
        words = [SAMPLE, *STOPS, "--dem-error", "5m", "--runs", 12, *more]
        run("route", *words, "-o", "r.geojson", "-o", "n.tif", "-o", "n.png")
        return Path("r.geojson").read_text(), read_raster("n.tif").tolist()

    first = outputs("--threads", 1)
    assert outputs("--threads", 2) == first == outputs("--threads", 5, "--seed", 1)
    assert np.max(first[1]) == 12 and len(np.unique(first[1])) > 8
    assert outputs("--seed", 2)[1] != first[1]


def test_two_equal_passes_are_used_about_equally():
    heights = np.full((41, 61), 100.0)
    heights[6:35, 30] = np.nan
    words = [
        raster("d.tif", heights),
        "--from",
        "0,-200",
        "--to",
        "600,-200",
        "--dem-error",
        "0.3m",
    ]
    run("route", *words, "--runs", 200, "-o", "n.tif")
    beside = read_raster("n.tif")[:, 30]
    assert 70 <= beside[:6].max() <= 130 and 70 <= beside[35:].max() <= 130
    assert not beside[6:35].any()


def test_the_error_neither_dries_the_sea_nor_floods_the_land():
    heights = np.full((60, 90), 0.5)
    heights[:50, 40:50] = 0
    dem = raster("d.tif", heights, transform=(5e5, 100, 0, 4e6, 0, -100), crs="EPSG:32617")
    words = [dem, "--crs", "dem", "--from", "501000,3999000", "--to", "508000,3999000"]
    run("route", *words, "--dem-error", "3m", "--runs", 20, "-o", "n.tif", "-o", "r.geojson")
    assert not read_raster("n.tif")[:50, 40:50].any()
    ((own, _),) = read_features("r.geojson")
    assert own["no_route"] == 0 and own["cost_mean"] == near(own["cost"], 0.03)


def test_runs_with_no_route_are_counted():
    words = [raster("d.tif", np.ones((3, 40))), "--from", "0,-10", "--to", "390,-10"]
    own = route(*words, "--dem-error", "50m", "--error-range", 0, "--runs", 4)["properties"]
    assert (own["runs"], own["no_route"], own["cost_mean"]) == (4, 4, None)


@pytest.mark.parametrize(
    "words, cause",
    [
        (["--runs", 5], "no effect without --dem-error"),
        (["--dem-error", "-1m"], "--dem-error"),
        (["--dem-error", "5m", "--runs", 0], "--runs"),
        (["--dem-error", "5m", "--alternatives", 2], "one route"),
        (["-o", "n.tif"], "extension"),
    ],
)
def test_refusals(words, cause):
    assert cause in refusal("route", SAMPLE, *STOPS, *words)
