"""Each method against the command line, from files."""

import csv
import filecmp
import json
import re
from datetime import timedelta
from pathlib import Path

import numpy as np
import pytest
import switchback

from support import HAS_CESIUM, SAMPLE, features, near, read_features, read_raster, run

DATA = SAMPLE.parent
START, GOAL = (-84.39, 36.70), (-84.335, 36.585)
ENDS = ["--from", "-84.39,36.70", "--to", "-84.335,36.585"]
LAYERS = [
    "--trails",
    DATA / "trails.geojson",
    "--avoid",
    DATA / "closures.geojson",
    "--speed",
    "1.25m/s",
]


@pytest.fixture(scope="module")
def study():
    return switchback.Study(
        SAMPLE, trails=DATA / "trails.geojson", avoid=DATA / "closures.geojson", speed=1.25
    )


def same_files(save, command, words, *names, flag="-o"):
    """Each file that `save` writes is the one that the command does."""
    for folder in ("ours", "theirs"):
        Path(folder).mkdir(exist_ok=True)
    run(command, SAMPLE, *words, *(word for name in names for word in (flag, f"theirs/{name}")))
    for name in names:
        save(Path("ours", name))
        if name.endswith(".gpkg"):  # It holds the time that it was written.
            ours, theirs = (
                [(own, shape.ExportToWkt()) for own, shape in read_features(f"{side}/{name}")]
                for side in ("ours", "theirs")
            )
            assert ours == theirs
        elif name.endswith((".pdf", ".xml")):
            assert Path("ours", name).stat().st_size == near(
                Path("theirs", name).stat().st_size, 0.01
            )
        else:
            assert filecmp.cmp(f"ours/{name}", f"theirs/{name}", False), name


def as_flags(features):
    """With options named in messages as the command line names them."""
    text = re.sub(r"`(\w+)`", lambda name: "--" + name[1].replace("_", "-"), json.dumps(features))
    return json.loads(text)


def test_a_route(study):
    route = study.route(START, GOAL, via=[(-84.37, 36.64)])
    words = [*LAYERS, *ENDS, "--via", "-84.37,36.64"]
    (feature,) = features("route", SAMPLE, *words)
    assert route.__geo_interface__ == feature
    assert {name: getattr(route, name) for name in feature["properties"]} == feature["properties"]
    assert route.coordinates.tolist() == feature["geometry"]["coordinates"]
    assert str(route) in run("route", SAMPLE, *words).stderr
    formats = "geojson gpx kml gpkg shp csv czml svg png".split()
    same_files(route.save, "route", words, *(f"r.{one}" for one in formats))
    assert route._repr_png_() == Path("theirs/r.png").read_bytes()


def test_pairs_alternatives_and_runs(study):
    Path("p.csv").write_text("x1,y1,x2,y2\n-84.39,36.7,-84.335,36.585\n-84.39,36.7,-84.32,36.62\n")
    routes = study.route(pairs="p.csv")
    assert as_flags(routes.features) == features(
        "route", SAMPLE, *LAYERS, "--pairs", "p.csv", status=1
    )
    assert routes.costs.tolist() == [routes[0].cost, np.inf]
    with pytest.raises(switchback.NoRoute, match="barrier"):
        routes[1]
    others = study.route(START, GOAL, alternatives=2)
    assert others.features == features("route", SAMPLE, *LAYERS, *ENDS, "--alternatives", 2)
    runs = study.route(START, GOAL, dem_error=5, runs=4, seed=3)
    words = [*LAYERS, *ENDS, "--dem-error", "5m", "--runs", 4, "--seed", 3]
    same_files(runs.save, "route", words, "r.geojson", "r.tif", "r.png")
    assert runs.run_costs.mean() == near(runs.cost_mean)
    np.testing.assert_array_equal(runs.run_counts, read_raster("theirs/r.tif"))


def test_measure(study):
    lines = study.measure(
        DATA / "huts.csv", against=DATA / "trails.geojson", where="name = 'North path'"
    )
    words = [
        *LAYERS,
        "--track",
        DATA / "huts.csv",
        "--against",
        DATA / "trails.geojson",
        "--where",
        "name = 'North path'",
    ]
    assert as_flags(lines.features) == features("measure", SAMPLE, *words)
    assert lines.cost == lines[0].cost == lines.features[0]["properties"]["cost"]
    same_files(lines.save, "measure", words, "m.png")


def test_a_surface(study):
    surface = study.surface(
        DATA / "clinics.csv",
        reverse=True,
        max_cost=timedelta(hours=5),
        isochrones=[3600, "2h"],
        population=DATA / "population.tif",
        zones=DATA / "districts.geojson",
    )
    words = [
        *LAYERS,
        "--from",
        DATA / "clinics.csv",
        "--reverse",
        "--max-cost",
        "5h",
        "--isochrones",
        "1h,2h",
    ]
    words += ["--population", DATA / "population.tif", "--zones", DATA / "districts.geojson"]
    same_files(surface.save, "surface", words, "s.tif", "s.geojson", "s.csv", "s.png")
    same_files(
        surface.save_nearest,
        "surface",
        [*words, "-o", "x.gpkg"],
        "n.tif",
        "n.geojson",
        flag="--nearest",
    )
    np.testing.assert_array_equal(surface, read_raster("theirs/s.tif"))
    np.testing.assert_array_equal(surface.nearest(), read_raster("theirs/n.tif"))
    np.testing.assert_array_equal(
        surface.read(slice(40, 90), slice(-30, None)), np.asarray(surface)[40:90, -30:]
    )
    assert surface[switchback.Cell(row=50, col=40)] == np.asarray(surface)[50, 40]
    for found, name in ((surface.isochrones(), "s"), (surface.catchments(), "n")):
        assert found.features == json.loads(Path(f"theirs/{name}.geojson").read_text())["features"]
    assert [(row.zone, row.name, row.band, row.people) for row in surface.coverage()] == [
        (row["zone"], row["name"], row["band"], near(float(row["people"])))
        for row in csv.DictReader(open("theirs/s.csv"))
    ]


def test_a_corridor(study):
    corridor = study.corridor(START, GOAL, within_pct=5)
    same_files(
        corridor.save,
        "corridor",
        [*LAYERS, *ENDS, "--within-pct", 5],
        "c.tif",
        "c.geojson",
        "c.png",
    )
    np.testing.assert_array_equal(corridor, read_raster("theirs/c.tif"))
    assert corridor.best.cost == near(corridor.best_cost) and len(corridor.outline().features) == 1


def test_a_matrix_and_a_network(study):
    matrix = study.matrix(DATA / "huts.csv", to_points=DATA / "clinics.csv", routes=True)
    words = [*LAYERS, "--points", DATA / "huts.csv", "--to-points", DATA / "clinics.csv"]
    same_files(matrix.save, "matrix", words, "m.csv")
    same_files(matrix.routes.save, "matrix", words, "m.geojson", flag="--routes")
    assert [(a, b, near(cost)) for (a, b), cost in matrix.to_pandas().stack().items()] == [
        (row["from"], row["to"], float(row["cost"])) for row in csv.DictReader(open("theirs/m.csv"))
    ]
    network = study.network(DATA / "villages.csv", links=2)
    words = [*LAYERS, "--points", DATA / "villages.csv", "--links", 2]
    same_files(network.save, "network", words, "n.csv", "n.geojson", "n.tif", "n.png")
    np.testing.assert_array_equal(network.density, read_raster("theirs/n.tif"))
    assert [(network.sites[link["from"]], near(link["cost"])) for link in network.links] == [
        (row["from"], float(row["cost"])) for row in csv.DictReader(open("theirs/n.csv"))
    ]
    dense = study.network(grid="10km")
    same_files(dense.save, "network", [*LAYERS, "--grid", "10km"], "d.tif", "d.png")
    with pytest.raises(switchback.InputError, match="without its routes"):
        dense.save("d.gpkg")


def test_a_design_and_info():
    study = switchback.Study(SAMPLE, units="imperial")
    design = study.design(
        START, (-84.383, 36.695), standard="forest-road", width=5, curves="curves.csv"
    )
    words = [
        "--units",
        "imperial",
        "--from",
        "-84.39,36.70",
        "--to",
        "-84.383,36.695",
        "--standard",
        "forest-road",
        "--width",
        "5m",
    ]
    same_files(
        design.save,
        "design",
        [*words, "--curves", "c.csv"],
        "d.geojson",
        "d.csv",
        "d.xml",
        "d.pdf",
        "d.png",
    )
    assert filecmp.cmp("curves.csv", "c.csv", False)
    assert design.features == json.loads(Path("theirs/d.geojson").read_text())["features"]
    assert design.cut_m3 > 0 and design.coordinates.shape[1] == 3
    info = study.info()
    assert (info.shape, info.lowest_m, info.highest_m) == ((344, 403), 236, 1076)
    assert "Size        403 x 344 cells" in str(info) and study.route(*info.stops).cost > 0


def test_a_page_or_why_this_build_has_none(study):
    route = study.route(START, GOAL)
    if HAS_CESIUM:
        return same_files(route.save, "route", [*LAYERS, *ENDS], "r.html")
    with pytest.raises(switchback.InputError, match="no CesiumJS"):
        route.save("r.html")
    assert "no CesiumJS" in run("route", SAMPLE, *ENDS, "-o", "r.html", status=2).stderr
