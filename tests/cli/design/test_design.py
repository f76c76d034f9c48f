"""`design`: its limits, its quantities, and what steers it."""

import json
import re

import numpy as np
import pytest
from osgeo import gdal, ogr

from inspector import SHIPPED, Dem, Inspection, standard_of
from support import ROOT, SAMPLE, box, features, geometry_of, line_of, near, raster, refusal, run
from support import project, shapes, text_file

BASIC = {
    "width_m": 5,
    "max_grade_pct": 8,
    "min_radius_m": 15,
    "max_cut_m": 8,
    "max_fill_m": 8,
    "cut_slope": 0.5,
    "fill_slope": 1.5,
    "reach_m": 20,
    "cost_per_m": 40,
    "cost_per_m3_cut": 8,
    "cost_per_m3_fill": 6,
}
ACROSS = ["--from", "100,-500", "--to", "900,-500"]
ROAD = ["--standard", "forest-road"]


def toml(**changes):
    keys = {key: value for key, value in (BASIC | changes).items() if value is not None}
    return text_file("s.toml", "".join(f"{key} = {value}\n" for key, value in keys.items()))


def slope(north=0.0, east=0.0):
    row, col = np.mgrid[:101, :101]
    return raster("dem.tif", 1000 - north * 10 * row + east * 10 * col)


def knolls(seed, relief):
    generator = np.random.default_rng(seed)
    row, col = np.mgrid[:101, :101]
    heights = 500 + 0.04 * relief * col
    for _ in range(12):
        across, down = generator.normal(0, 0.09, 2)
        heights += relief / 6 * np.sin(across * col + down * row + generator.uniform(0, 7))
    return raster("dem.tif", heights)


def designed(*words):
    return features("design", *words)[0]


def inspected(dem, standard, *words, **changes):
    feature = designed(dem, "--standard", standard, *words)
    return Inspection(feature, Dem(dem), standard_of(standard, **changes)).check()


def test_level_ground_gets_one_tangent_that_costs_its_length():
    figures = designed(slope(), *ACROSS, *ROAD)["properties"]
    assert (figures["curves"], figures["min_radius_m"]) == (0, None)
    assert figures["cost"] == near(800 * 40, 0.002)
    assert figures["length_m"] == near(800)


@pytest.mark.parametrize("side", [0.2, 0.5, 0.8])
def test_volumes_on_a_plane_match_their_closed_form(side):
    """With no price on earth and no leave to dig, the centre line stays on its contour."""
    standard = toml(cost_per_m3_cut=None, cost_per_m3_fill=None, max_cut_m=0.05, max_fill_m=0.05)
    listed = features("design", slope(north=side), *ACROSS, "--standard", standard)
    figures, edge, room = listed[0]["properties"], 2.5 * side, 17.5
    assert figures["length_m"] == near(800)
    assert figures["cut_m3"] == near(800 * (edge * 2.5 + edge**2 / (2 - side)) / 2, 1e-3)
    closing = 1 / 1.5 - side
    wall = max(0, edge - closing * room)
    beyond = (edge + wall) * room / 2 if wall else edge**2 / closing / 2
    assert figures["fill_m3"] == near(800 * (edge * 2.5 / 2 + beyond), 1e-3)
    assert figures["wall_m2"] == near(800 * wall, 1e-3)
    assert figures["mean_side_slope_pct"] == near(100 * side, 1e-3)
    areas = {one["properties"]["kind"]: geometry_of(one).Area() for one in listed[1:]}
    assert areas["formation"] == near(800 * 5, 1e-3)
    assert areas["cut"] == near(800 * edge / (2 - side), 0.01)
    assert areas["fill"] == near(800 * (room if wall else edge / closing), 0.01)
    assert ("wall" in areas) == (wall > 0)


def test_ground_too_steep_for_fill_gets_a_full_bench_and_walls_are_listed():
    done = run("design", slope(north=0.8), *ACROSS, *ROAD)
    line, *parts = json.loads(done.stdout)["features"]
    assert line["properties"]["full_bench_m"] > 740
    walls = [part["properties"] for part in parts if part["properties"]["kind"] == "wall"]
    assert [(wall["side"], wall["holds"]) for wall in walls] == [("right", "fill")] * 2  # The ends.
    assert done.stderr.count("right, holds fill") == 2


def test_a_climb_up_a_plane_is_no_longer_than_its_grade_needs_and_has_few_hairpins():
    line = inspected(slope(north=0.25), "forest-road", "--from", "500,-900", "--to", "500,-100")
    assert 2000 < line.claimed["length_m"] < 2100
    assert 2 <= line.claimed["hairpins"] <= 4
    assert line.claimed["curves"] <= 5 * line.claimed["hairpins"]


@pytest.mark.parametrize("standard", SHIPPED)
@pytest.mark.parametrize("seed", [1, 2])
def test_random_ground_keeps_every_limit_and_the_cost_adds_up(standard, seed):
    line = inspected(knolls(seed, 30), standard, "--from", "200,-300", "--to", "750,-700")
    prices = line.standard
    turns = np.abs(line.curvature) * line.runs[1:]
    cost = (
        prices["cost_per_m"] * line.stations[-1]
        + prices["cost_per_m3_cut"] * line.cut
        + prices["cost_per_m3_fill"] * line.fill
        + prices["cost_per_m2_wall"] * line.wall
        + prices["cost_per_curve"] * line.claimed["curves"]
        + prices["cost_per_turn_deg"] * np.degrees(turns.sum())
        + prices["cost_per_grade_change_pct"] * 100 * np.abs(np.diff(line.grades)).sum()
    )
    assert line.claimed["cost"] == near(cost, 0.02)


def test_an_even_climb_gets_the_landings_and_reversals_that_it_needs():
    dem = slope(north=0.4, east=0.07)
    assert inspected(dem, "accessible-path", *ACROSS).claimed["landings"] == 13
    assert inspected(dem, "hiking-trail", *ACROSS).claimed["reversals"] == 16


def test_the_half_rule_keeps_a_trail_off_the_fall_line():
    line = inspected(slope(east=0.11), "hiking-trail", "--from", "300,-500", "--to", "600,-500")
    assert line.claimed["length_m"] > 33 / 0.055


def test_options_override_the_standard():
    words = ["--max-grade", "6%", "--min-radius", "25m", "--width", "6m", "--max-cut", "3m"]
    changes = dict(max_grade_pct=6, min_radius_m=25, width_m=6, max_cut_m=3, max_fill_m=2)
    inspected(knolls(3, 20), "forest-road", *ACROSS, *words, "--max-fill", "2m", **changes)
    one_way = inspected(slope(east=0.07), "forest-road", *ACROSS, "--max-climb", "5%")
    assert one_way.grades.max() <= 0.0501
    assert (
        inspected(slope(east=-0.07), "forest-road", *ACROSS, "--max-climb", "5%").claimed["curves"]
        == 0
    )


def test_it_passes_through_its_vias_in_order():
    vias = [(300, -200), (320, -800), (700, -450)]
    words = [word for x, y in vias for word in ("--via", f"{x},{y}")]
    feature = designed(knolls(4, 15), *ACROSS, *words, *ROAD)
    line = Inspection(feature, Dem("dem.tif"), standard_of("forest-road")).check()
    for x, y in vias:
        assert geometry_of(feature).Distance(ogr.CreateGeometryFromWkt(f"POINT({x} {y})")) < 0.1
    nearest = [np.hypot(*(line.xy - via).T).argmin() for via in vias]
    assert nearest == sorted(nearest)


@pytest.mark.parametrize("standard", SHIPPED)
def test_the_formation_keeps_clear_of_barriers_and_finds_a_gap(standard):
    fence = [box(495, -1100, 505, -715), box(495, -705, 505, 100), box(195, -605, 305, -395)]
    words = [
        "--standard",
        standard,
        "--avoid",
        shapes("a.geojson", *(box_inside(one) for one in fence)),
    ]
    listed = features("design", knolls(5, 5), *ACROSS, *words)
    assert listed[1]["properties"]["kind"] == "formation"
    for wkt in fence:
        assert geometry_of(listed[1]).Disjoint(ogr.CreateGeometryFromWkt(wkt))


def box_inside(wkt):
    """So that it blocks only the cells that it covers."""
    return ogr.CreateGeometryFromWkt(wkt).Buffer(-0.5).ExportToWkt()


def test_it_stays_within_an_area():
    area = ogr.CreateGeometryFromWkt("LINESTRING(100 -500,400 -200,900 -500)").Buffer(30)
    within = shapes("w.geojson", area.ExportToWkt())
    assert area.Contains(
        geometry_of(features("design", slope(), *ACROSS, *ROAD, "--within", within)[1])
    )


@pytest.mark.parametrize("option", ["--friction", "--penalty"])
def test_friction_steers_it_and_multiplies_its_cost(option):
    swamp = shapes("f.geojson", box(405, -605, 595, -395))
    round_it = designed(slope(), *ACROSS, *ROAD, option, swamp, "--factor", 5)
    assert geometry_of(round_it).Disjoint(ogr.CreateGeometryFromWkt(box(405, -605, 595, -395)))
    strip = shapes("g.geojson", box(405, -2000, 605, 1000))
    through = designed(slope(), *ACROSS, *ROAD, option, strip, "--factor", 3)
    assert through["properties"]["cost"] == near(40 * (600 + 3 * 200), 0.01)


def test_it_joins_a_road_where_that_is_cheapest():
    roads = shapes(
        "r.geojson",
        "LINESTRING(803 0,803 -1000)",
        "LINESTRING(0 -990,1000 -990)",
        properties=[{"name": "Mill"}, {"name": "Far"}],
    )
    done = run("design", slope(), "--from", "500,-400", "--to-nearest", roads, *ROAD)
    feature = json.loads(done.stdout)["features"][0]
    assert line_of(feature)[-1, 0] == near(803, 1e-6)
    assert feature["properties"]["length_m"] == near(303, 0.005)
    assert "the goal 'Mill' is at 803," in done.stderr
    assert line_of(designed(slope(), "--from", roads, "--to", "500,-400", *ROAD))[0, 0] == near(
        803, 1e-6
    )


def test_it_follows_a_drawn_line_round_its_hairpins():
    wkt = "LINESTRING(100 -800,800 -700,200 -600,800 -500,800 -200)"
    feature = designed(slope(north=0.08), "--track", shapes("t.geojson", wkt), *ROAD)
    Inspection(feature, Dem("dem.tif"), standard_of("forest-road")).check()
    drawn = ogr.CreateGeometryFromWkt(wkt)
    assert drawn.Buffer(30.1).Contains(geometry_of(feature))
    assert geometry_of(feature).Buffer(60).Contains(drawn)
    close = designed("dem.tif", "--track", "t.geojson", "--track-offset", "20m", *ROAD)
    assert drawn.Buffer(20.1).Contains(geometry_of(close))


def test_alternatives_differ_and_each_keeps_the_standard():
    listed = features("design", knolls(6, 12), *ACROSS, *ROAD, "--alternatives", 3)
    lines = [one for one in listed if one["geometry"]["type"] == "LineString"]
    assert [one["properties"]["name"] for one in lines] == [
        "best",
        "alternative 1",
        "alternative 2",
    ]
    costs = [one["properties"]["cost"] for one in lines]
    assert lines == listed[:3] and costs == sorted(costs)
    for line in lines[1:]:
        Inspection(line, Dem("dem.tif"), standard_of("forest-road")).check()
        beside = geometry_of(line).Intersection(geometry_of(lines[0]).Buffer(20))
        assert beside.Length() < 0.62 * line["properties"]["length_m"]


def test_the_result_does_not_depend_on_the_threads():
    words = ["design", knolls(7, 25), *ACROSS, *ROAD]
    assert run(*words, "--threads", 1).stdout == run(*words, "--threads", 2).stdout


@pytest.mark.parametrize("crs", ["EPSG:4326", "EPSG:3857", "EPSG:2274"])
def test_limits_hold_on_the_ground_in_any_system(crs):
    gdal.Warp(
        "dem.tif", str(SAMPLE), dstSRS=crs, resampleAlg="bilinear", outputType=gdal.GDT_Float32
    )
    words = ["--from", "-84.39,36.70", "--to", "-84.375,36.69", "--z-unit", "m", *ROAD]
    feature = designed("dem.tif", *words)
    line = line_of(feature)
    local = "+proj=tmerc +lon_0=-84.38 +lat_0=36.7 +ellps=WGS84"
    xy = np.array([project(x, y, "EPSG:4326", local) for x, y, _ in line[::20]])
    runs = np.hypot(*np.diff(xy, axis=0).T)
    assert runs.max() / 20 == near(feature["properties"]["length_m"] / (len(line) - 1), 0.002)
    assert line[[0, -1], :2].ravel() == pytest.approx([-84.39, 36.70, -84.375, 36.69], abs=1e-7)
    is_straight = runs > runs.max() * 0.9999
    assert 0.09 < np.abs(np.diff(line[::20, 2]) / runs)[is_straight].max() <= 0.1


def test_with_no_design_it_names_the_limit_and_the_place():
    row, col = np.mgrid[:9, :101]
    step = raster("step.tif", 100 + 3 * np.clip(col - 50, 0, 20) + 0 * row)
    words = ["--from", "100,-40", "--to", "900,-40", "--standard", toml(min_radius_m=45)]
    message = refusal("design", step, *words, "-o", "r.geojson", status=1)
    assert "(--max-grade)" in message and "--width" not in message
    assert 500 < float(re.search(r"as far as (\d+)", message)[1]) < 700

    fence = shapes("a.geojson", "LINESTRING(500 100,500 -1100)")
    assert "barrier" in refusal("design", slope(), *ACROSS, *ROAD, "--avoid", fence, status=1)
    gate = shapes("a.geojson", "MULTILINESTRING((500 100,500 -490),(500 -510,500 -1100))")
    words = [*ACROSS, *ROAD, "--avoid", gate, "--width", "12m"]
    message = refusal("design", slope(), *words, status=1)
    assert "the width of 12 m (--width)" in message
    assert 440 < float(re.search(r"(\d+)[.\d]*,-\d", message)[1]) < 560

    steep = shapes("t.geojson", "LINESTRING(100 -500,900 -500)")
    message = refusal(
        "design", slope(east=0.2), "--track", steep, *ROAD, "--track-offset", "5m", status=1
    )
    assert "(--max-grade)" in message


def test_a_stop_beside_a_barrier_moves_so_that_the_formation_fits():
    lake = shapes("a.geojson", box(6, -604, 94, -396))
    done = run("design", slope(), "--from", "95.5,-500", "--to", "900,-500", *ROAD, "--avoid", lake)
    assert "the start moved 2." in done.stderr
    assert line_of(json.loads(done.stdout)["features"][0])[0, 0] > 95 + 2.25


@pytest.mark.parametrize("metres", [6, 25, 70])
def test_a_short_design_is_straight(metres):
    words = ["--from", "500,-500", "--to", f"{500 + 0.6 * metres},{-500 + 0.8 * metres}"]
    assert designed(slope(east=0.05), *words, *ROAD)["properties"]["length_m"] == near(metres, 1e-3)


@pytest.mark.parametrize(
    "words, cause",
    [
        (ACROSS, "give a --standard: forest-road"),
        ([*ACROSS, "--standard", "highway"], "use one of forest-road"),
        ([*ACROSS, "--standard", "none.toml"], "no such file"),
        ([*ROAD, "--from", "100,-500"], "give --from with --to"),
        ([*ROAD, "--from", "100,-500", "--to", "101,-500"], "never meets itself"),
        ([*ROAD, *ACROSS, "--track", "dem.tif"], "only --track"),
        ([*ROAD, *ACROSS, "--track-offset", "5m"], "no effect without --track"),
        ([*ROAD, *ACROSS, "--model", "naismith"], "--model has no effect"),
        ([*ROAD, *ACROSS, "--width", "0"], "--width must be from"),
        ([*ROAD, *ACROSS, "--width", "50m"], "reach_m"),
        ([*ROAD, *ACROSS, "--max-grade", "0%"], "0.1% or more"),
        ([*ROAD, *ACROSS, "-o", "r.tif"], ".pdf .html .xml .dxf"),
        ([*ROAD, *ACROSS, "--curves", "c.pdf"], "use one of .csv"),
        ([*ROAD, *ACROSS, "-o", "r.gpx"], "longitude and latitude"),
    ],
)
def test_wrong_usage(words, cause):
    assert cause in refusal("design", slope(), *words)


@pytest.mark.parametrize(
    "text, cause",
    [
        ("width_m = 4\nmax_grade = 8", "line 2: there is no key 'max_grade'"),
        ("width_m = 4,5", "line 1: not TOML"),
        ('width_m = "4 m"', "no quotes or unit"),
        ("width_m = nan", "must be a number"),
        ("width_m = 4\ncut_slope = -1", "cut_slope must be a number from 0"),
        ("width_m = 4\nWIDTH_M = 5", "given twice"),
        ("[road]\nwidth_m = 4", "no sections"),
        ("max_grade_pct = 8", "no width_m"),
        ("width_m = 4\nhairpin_grade_pct = 5", "needs hairpin_radius_m"),
        ("width_m = 4\nlanding_length_m = 2\ngrade_lengths = [{above_pct = 5}]", "must be a list"),
    ],
)
def test_a_wrong_standard_is_refused_by_its_line(text, cause):
    assert cause in refusal("design", slope(), *ACROSS, "--standard", text_file("s.toml", text))


def test_a_standard_as_people_save_it_gives_the_same_design():
    clean = (ROOT / "data" / "standards" / "forest-road.toml").read_text()
    saved = text_file("forest-road.TOML", "\ufeff\n" + clean.upper().replace("\n", "\r\n"))
    words = ["design", knolls(8, 10), *ACROSS, "--standard"]
    assert run(*words, saved).stdout == run(*words, "Forest-Road").stdout


def test_a_bench_is_cut_where_the_standard_distrusts_fill():
    line = inspected(slope(north=0.6), "forest-road", *ACROSS)
    assert line.claimed["full_bench_m"] > 740 and line.fill < 0.02 * line.cut


def test_a_track_that_ends_at_its_start_is_refused():
    track = shapes("t.geojson", "LINESTRING(100 -500,100.003 -500)")
    assert "never meets itself" in refusal("design", slope(), "--track", track, *ROAD)


def test_a_missing_key_is_no_limit():
    feature = designed(slope(east=0.5), *ACROSS, "--standard", text_file("s.toml", "width_m = 3"))
    assert feature["properties"]["cost"] == feature["properties"]["curves"] == 0
    assert feature["properties"]["length_m"] == near(800, 1e-3)
