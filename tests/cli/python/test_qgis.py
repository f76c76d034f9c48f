"""Each algorithm of the plugin under real QGIS, against the command line."""

import importlib.util
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from support import BIN, ROOT, SAMPLE, box, near, project, read_features, read_raster, run, shapes

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("qgis"), reason="needs QGIS")
DATA = SAMPLE.parent
ENDS = ["--from", "-84.39,36.70", "--to", "-84.335,36.585"]
PICKED = {
    "from": "-84.39,36.70 [EPSG:4326]",
    "to": "{},{} [EPSG:3857]".format(*project(-84.335, 36.585, "EPSG:4326", "EPSG:3857")),
}
LINE, AREA, RASTER = "#d01c38", "#8c50b4", "singlebandpseudocolor"


def in_qgis(*jobs, path=BIN):
    subprocess.run([sys.executable, ROOT / "apps/qgis/make_zip.py", "plugin.zip"], check=True)
    whole = [(name, {"dem": SAMPLE, **given}, *more) for name, given, *more in jobs]
    done = subprocess.run(
        [
            sys.executable,
            Path(__file__).with_name("qgis_session.py"),
            "plugin.zip",
            json.dumps(whole, default=str),
        ],
        env={
            **os.environ,
            "QT_QPA_PLATFORM": "offscreen",
            "PATH": f"{path}:/usr/bin",
            "HOME": os.getcwd(),
        },
        capture_output=True,
        text=True,
        timeout=100,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def costs_in(path):
    return [near(own["cost"], 1e-6) for own, _ in read_features(path)]


def test_each_algorithm_equals_its_command():
    here = Path.cwd()
    trails = DATA / "trails.geojson"
    places = shapes("p.geojson", "POINT(-84.39 36.7)", "POINT(-84.335 36.585)", "POINT(-84.2 36.6)")
    corners = [
        project(x, y, "EPSG:3857", "EPSG:4326")
        for x, y in ((-9398000, 4390000), (-9390000, 4390900))
    ]
    fence = shapes("f.geojson", box(*corners[0], *corners[1]))
    cases = [
        (
            "route",
            {
                **PICKED,
                "avoid": ["fenced off"],
                "trails": [trails],
                "trails_factor": "0.9",
                "neighbors": 3,
                "round_trip": True,
            },
            [
                *ENDS,
                "--avoid",
                fence,
                "--trails",
                trails,
                "--factor",
                0.9,
                "--neighbors",
                16,
                "--round-trip",
            ],
            "gpkg",
            [LINE],
        ),
        (
            "measure",
            {"track": trails, "max_grade": "12%"},
            ["--track", trails, "--max-grade", "12%"],
            "gpkg",
            [LINE],
        ),
        (
            "surface",
            {
                "from_layer": here / places,
                "isochrones": "1h",
                "ISOCHRONES": here / "i.gpkg",
                "COVERAGE": here / "c.csv",
            },
            ["--from", places],
            "tif",
            [AREA, RASTER, "table"],
        ),
        ("corridor", {**PICKED, "within_pct": "5"}, [*ENDS, "--within-pct", 5], "tif", [RASTER]),
        (
            "matrix",
            {"points": here / places, "ROUTES": here / "m.gpkg"},
            ["--points", places],
            "csv",
            [LINE, "table"],
        ),
        (
            "network",
            {"points": here / places, "links": "all", "DENSITY": here / "d.tif"},
            ["--points", places, "--links", "all"],
            "gpkg",
            [LINE, RASTER],
        ),
        (
            "design",
            {"from": PICKED["from"], "to": "-84.386,36.698 [EPSG:4326]", "standard": "forest-road"},
            [*ENDS[:3], "-84.386,36.698", "--standard", "forest-road"],
            "gpkg",
            [LINE],
        ),
    ]
    jobs = [
        (name, {**given, "OUTPUT": here / f"{name}.{kind}"}) for name, given, _, kind, _ in cases
    ]
    for (name, _, words, kind, styles), result in zip(cases, in_qgis(*jobs), strict=True):
        assert result.get("styles") == sorted(styles), (name, result)
        ours, theirs = f"{name}.{kind}", f"theirs.{name}.{kind}"
        summary = run(name, SAMPLE, *words, "-o", theirs).stderr
        assert summary.splitlines()[0] in result["said"]
        if kind == "gpkg":
            assert [own["cost"] for own, _ in read_features(ours)] == costs_in(theirs)
        elif kind == "tif":
            np.testing.assert_array_equal(read_raster(ours), read_raster(theirs))
        else:
            assert Path(ours).read_text() == Path(theirs).read_text()


def test_progress_cancelling_and_failures():
    out = Path.cwd() / "n.tif"
    cancelled, refused, unjoined = in_qgis(
        (
            "network",
            {"grid": "320m", "DENSITY": out},
            True,
        ),  # It would outlast the test's patience.
        ("route", {**PICKED, "max_grade": "12", "OUTPUT": "TEMPORARY_OUTPUT"}),
        ("route", {**PICKED, "max_climb": "0%", "OUTPUT": "TEMPORARY_OUTPUT"}),
    )
    assert cancelled["shares"] and not cancelled["styles"] and not out.exists()
    assert "“Max grade”" in refused["error"] and "no route" in unjoined["error"]


def test_it_says_how_to_get_a_missing_program():
    (result,) = in_qgis(("route", {**PICKED, "OUTPUT": "TEMPORARY_OUTPUT"}), path="/nowhere")
    assert "scripts/build" in result["error"]


def test_an_output_never_replaces_an_input_layer():
    sites = Path.cwd() / shapes("p.geojson", "POINT(-84.39 36.7)", "POINT(-84.335 36.585)")
    before = sites.read_text()
    into_package = f"ogr:dbname='{sites.with_suffix('.gpkg')}' table=\"net\" (geom)"
    replacing, packaged = in_qgis(
        *(("network", {"points": sites, "OUTPUT": to}) for to in (sites, into_package))
    )
    assert "is an input" in replacing["error"] and sites.read_text() == before
    assert "Save to File" in packaged["error"]


def test_trails_open_takes_a_vector_layer():
    wall = Path.cwd() / shapes("w.geojson", box(-84.5, 36.64, -84.0, 36.65))
    trail = Path.cwd() / shapes("t.geojson", "LINESTRING(-84.37 36.66,-84.37 36.63)")
    layers = {"avoid": [wall], "trails": [trail], "trails_open": [wall]}
    in_qgis(("route", {**PICKED, **layers, "OUTPUT": Path.cwd() / "q.gpkg"}))
    run(
        "route",
        SAMPLE,
        *ENDS,
        "--avoid",
        wall,
        "--trails",
        trail,
        "--trails-open",
        wall,
        "-o",
        "c.gpkg",
    )
    assert [own["cost"] for own, _ in read_features("q.gpkg")] == costs_in("c.gpkg")
