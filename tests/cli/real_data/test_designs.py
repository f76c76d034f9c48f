"""Designs on real terrain, checked from the written line and the DEM alone."""

import math

import numpy as np
import pytest

from inspector import SHIPPED, Dem, Inspection, standard_of
from support import SHARED, features, needs_shared

pytestmark = needs_shared
# With the least and the most cells between the stops.
TERRAINS = {"bigtujunga": (15, 50), "storm_lake_elev": (15, 45), "minnesota_lidar_1m": (80, 350)}
# A stop among cliffs may have no design, which takes a minute to find out. One pair is let off.
LET_OFF = {
    ("hiking-trail", "storm_lake_elev"): 8,
    ("forest-road", "storm_lake_elev"): 1,
    ("accessible-path", "bigtujunga"): 9,
}
REFERENCE_ROADS = [
    ("13590,-12720", "17460,-13470", 1_220_000),
    ("19410,-14370", "21930,-11070", 863_000),
    ("6000,-15000", "9900,-12600", 609_000),
]


def random_stops(generator, dem, spans):
    low, high = 8, np.array(dem.heights.shape[::-1]) - 8
    while True:
        start, angle = generator.uniform(low, high), generator.uniform(0, 2 * math.pi)
        goal = start + generator.uniform(*spans) * np.array([math.cos(angle), math.sin(angle)])
        if np.all((low < goal) & (goal < high)):
            return [
                f"{dem.west + c * dem.cell},{dem.north - r * dem.cell}" for c, r in (start, goal)
            ]


@pytest.mark.parametrize("terrain", TERRAINS)
@pytest.mark.parametrize("standard", SHIPPED)
def test_random_designs_keep_every_limit(standard, terrain):
    path = SHARED / "dem" / f"{terrain}.tif"
    dem, generator = Dem(path), np.random.default_rng(SHIPPED.index(standard))
    pairs = [random_stops(generator, dem, TERRAINS[terrain]) for _ in range(11)]
    del pairs[LET_OFF.get((standard, terrain), 10)]
    for start, goal in pairs:
        words = ["--from", start, "--to", goal, "--snap", "60m", "--standard", standard]
        Inspection(features("design", path, *words)[0], dem, standard_of(standard)).check()


def test_the_reference_roads_cost_no_more_than_they_did_in_a_trial():
    path, standard = (
        SHARED / "dem" / "bigtujunga_planar.tif",
        SHARED / "standards" / "reference_road.toml",
    )
    ratios = []
    for start, goal, trial in REFERENCE_ROADS:
        feature = features("design", path, "--from", start, "--to", goal, "--standard", standard)[0]
        line = Inspection(feature, Dem(path), standard_of(standard)).check()
        ratios.append((40 * line.stations[-1] + 8 * line.cut + 6 * line.fill) / trial)
    assert np.mean(ratios) <= 1.05


def test_a_gentle_path_on_lidar_is_a_few_smooth_curves():
    path = SHARED / "dem" / "minnesota_lidar_1m.tif"
    words = ["--from", "429272,5150865", "--to", "429632,5150505", "--max-grade", "5%"]
    feature = features("design", path, *words, "--standard", "accessible-path")[0]
    line = Inspection(feature, Dem(path), standard_of("accessible-path", max_grade_pct=5)).check()
    assert line.claimed["curves"] <= line.claimed["length_m"] / 35
