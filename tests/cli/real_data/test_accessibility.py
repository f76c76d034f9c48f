"""Travel times that other tools have published."""

import csv
import io

import numpy as np

from support import SHARED, near, needs_shared, read_features, route, run

pytestmark = needs_shared


def test_madagascar_from_its_cost_raster_alone():
    words = ["--cost", SHARED / "cost" / "madagascar_min_per_m.tif", "--cost-unit", "min/m"]
    words += ["--from", "47.52,-18.91"]
    assert route(*words, "--to", "49.40,-18.15")["properties"]["time_s"] == near(340 * 60, 0.02)
    run("surface", *words, "--isochrones", "60min", "-o", "hour.geojson")
    ((_, area),) = read_features("hour.geojson")
    assert area.IsValid() and 0.1 < area.GetArea() < 0.5


def test_malawi_agrees_with_accessmod():
    folder = SHARED / "malawi"
    words = [folder / "dem.tif", "--points", folder / "facilities.gpkg"]
    for option, name in (
        ("--friction", "cover.tif"),
        ("--friction", "roads.gpkg"),
        ("--trails", "roads.gpkg"),
    ):
        words += [option, folder / name, "--classes", folder / "scenario.csv"]
    words += ["--avoid", folder / "rivers.gpkg", "--avoid", folder / "wetlands.gpkg"]
    rows = csv.DictReader(io.StringIO(run("matrix", *words).stdout))
    minutes = {(row["from"], row["to"]): float(row["cost"]) / 60 for row in rows}
    with open(folder / "referral_minutes.csv") as file:
        errors = [
            abs(minutes[row["from"], row["to"]] / float(row["minutes"]) - 1)
            for row in csv.DictReader(file)
        ]
    assert len(errors) == 90 and np.median(errors) < 0.05 and max(errors) < 0.15
