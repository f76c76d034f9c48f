"""Networks, against SciPy over the matrix and against counts over the written routes."""

import csv
import io
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from scipy.sparse.csgraph import minimum_spanning_tree

from support import SAMPLE, box, hills, near, raster, read_features, read_raster, refusal, run
from support import shapes, text_file

SIDE = 90


def rough_ground(seed, gap=False):
    heights = hills(SIDE, SIDE) + np.random.default_rng(seed).uniform(0, 1.5, (SIDE, SIDE))
    heights[20:70, 44:46] = np.nan
    if gap:
        heights[:, 44:46] = np.nan
    return raster("d.tif", heights)


def scattered(seed, count, clustered=False):
    random = np.random.default_rng(seed)
    places = random.uniform(0, (400, 890), (count, 2))
    if clustered:
        places = random.uniform(0, (330, 820), (4, 2))[np.arange(count) % 4] + places % 70
    places[::2, 0] += 480
    return text_file("p.csv", "x,y\n" + "".join(f"{x:.2f},{-y:.2f}\n" for x, y in places))


def table(*words, **options):
    rows = csv.DictReader(io.StringIO(run(*words, **options).stdout))
    return {(int(r["from"]) - 1, int(r["to"]) - 1): float(r["cost"] or "inf") for r in rows}


def matrix(*words):
    pairs = table("matrix", *words)
    count = round(len(pairs) ** 0.5)
    return np.array(list(pairs.values())).reshape(count, count)


def trails():
    lines = ["LINESTRING(13 -27,402 -71,871 -33)", "LINESTRING(402 -71,333 -502,611 -843,702 -301)"]
    return ["--trails", shapes("t.geojson", *lines)]


def counted(path, shape):
    """How many of the lines have some length in each cell, from where they cross its borders."""
    counts = np.zeros(shape)
    for _, line in read_features(path):
        points = np.array(line.GetPoints())[:, :2] * (0.1, -0.1)
        cells = {tuple(np.rint(points[0]).astype(int))}
        for a, b in zip(points, points[1:]):
            cuts = [0, 1]
            for axis in np.flatnonzero(a != b):
                borders = np.arange(np.floor(min(a[axis], b[axis])) - 0.5, max(a[axis], b[axis]))
                cuts += list(np.clip((borders - a[axis]) / (b[axis] - a[axis]), 0, 1))
            cuts = np.unique(cuts)
            for low, high in zip(cuts, cuts[1:]):
                if high - low > 1e-5:
                    cells.add(tuple(np.rint(a + (b - a) * (low + high) / 2).astype(int)))
        for col, row in cells:
            counts[row, col] += 1
    return counts


@pytest.mark.parametrize("seed", range(8))
def test_the_tree_is_scipys_over_the_matrix(seed):
    words = [rough_ground(seed, gap=seed == 5), "--points", scattered(seed, 60, seed % 2)]
    words += {2: ["--max-grade", "15%"], 3: trails(), 4: ["--neighbors", "8"]}.get(seed, [])
    words += ["--max-cost", "2min"] if seed >= 6 else []
    costs = matrix(*words)
    expected = minimum_spanning_tree(np.where(np.isinf(costs), 0, costs + 1))
    links = table("network", *words)
    assert len(links) == expected.nnz
    assert sum(links.values()) + len(links) == near(expected.sum(), 1e-6)
    assert links == {(a, b): near(min(costs[a, b], costs[b, a]), 1e-5) for a, b in links}
    if len(np.unique(costs[np.isfinite(costs)])) > np.isfinite(costs).sum() - 62:  # No ties.
        assert {frozenset(pair) for pair in links} == set(map(frozenset, zip(*expected.nonzero())))
    groups = 60 - expected.nnz
    assert (f"form {groups} groups" in run("network", *words).stderr) == (groups > 1)


@pytest.mark.parametrize("links", [1, 4, "all"])
@pytest.mark.parametrize("more", [[], ["--neighbors", "any"]])
def test_each_site_is_linked_to_its_nearest(links, more):
    words = [rough_ground(1), "--points", scattered(1, 30), *more]
    costs = matrix(*words)
    np.fill_diagonal(costs, np.inf)
    nearest = np.argsort(costs, kind="stable")[:, : 29 if links == "all" else links]
    expected = {(a, b): near(costs[a, b], 1e-6) for a in range(30) for b in nearest[a]}
    assert table("network", *words, "--links", links) == expected


@pytest.mark.parametrize(
    "more",
    [
        [],
        ["--neighbors", "8"],
        ["--neighbors", "80", "--max-grade", "9%"],
        ["--links", "tree"],
        ["--neighbors", "any", "--links", "3"],
        ["trails"],
    ],
    ids=" ".join,
)
def test_density_is_a_count_over_the_written_routes(more):
    more = trails() if more == ["trails"] else more
    words = ["network", rough_ground(2), "--points", scattered(2, 14), *more]
    words += [] if "--links" in more else ["--links", "all"]
    run(*words, "-o", "n.tif", "-o", "n.gpkg", "-o", "n.csv")
    counts = read_raster("n.tif")
    np.testing.assert_array_equal(counts, counted("n.gpkg", counts.shape))
    rows = list(csv.DictReader(open("n.csv")))
    assert [(own["from"], own["to"], own["cost"]) for own, _ in read_features("n.gpkg")] == [
        (row["from"], row["to"], near(float(row["cost"]))) for row in rows
    ]
    if "any" not in more:
        run(*words, "-o", "alone.tif", "--threads", 1)
        np.testing.assert_array_equal(read_raster("alone.tif"), counts)


def test_a_grid_of_sites_keeps_to_open_ground_and_links_all():
    heights = hills(60, 300)
    heights[:, 20:] = np.nan
    done = run("network", raster("d.tif", heights), "--grid", "100m", "-o", "n.tif", "-o", "n.png")
    assert "132 routes between 12 sites" in done.stderr
    assert gdal.Open("n.tif").ReadAsArray()[:, 20:].tolist() == np.zeros((60, 280)).tolist()
    assert read_raster("n.tif")[5, 5] >= 22


def test_regions_are_joined_edge_to_edge():
    areas = [box(x, -100, x + 98, -2) for x in (1, 301, 701)]
    towns = shapes("a.geojson", *areas, properties=[{"name": name} for name in "ABC"])
    flat = raster("d.tif", np.ones((20, 90)))
    run("network", flat, "--points", towns, "--model", "distance", "-o", "n.geojson")
    links = {own["from"] + own["to"]: own["cost"] for own, _ in read_features("n.geojson")}
    assert {"".join(sorted(k)): v for k, v in links.items()} == {"AB": near(200), "BC": near(300)}


def test_sites_in_one_place_are_linked_at_no_cost():
    points = text_file("p.csv", "x,y\n50,-50\n50,-50\n300,-200\n")
    run("network", rough_ground(0), "--points", points, "-o", "n.gpkg", "-o", "n.tif")
    assert sorted(own["cost"] > 0 for own, _ in read_features("n.gpkg")) == [False, True]
    assert read_raster("n.tif")[5, 5] == 2


def test_many_routes_come_in_order():
    words = ["network", rough_ground(0), "--points", scattered(0, 30), "--links", "all"]
    run(*words, "-o", "n.geojson", "-o", "n.shp")
    pairs = [(str(a), str(b)) for a in range(1, 31) for b in range(1, 31) if a != b]
    for path in ("n.geojson", "n.shp"):
        assert [(own["from"], own["to"]) for own, _ in read_features(path)] == pairs


def test_no_link_is_no_route():
    points = text_file("p.csv", "x,y\n0,0\n800,0\n")
    words = ["network", rough_ground(0, gap=True), "--points", points, "-o", "n.gpkg"]
    assert "no route joins" in refusal(*words, status=1)
    assert not Path("n.gpkg").exists()


@pytest.mark.parametrize(
    "words, cause",
    [
        ([], "either --points FILE or --grid"),
        (["--grid", "5km", "--points", "p.csv"], "either"),
        (["--grid", "100m"], "limit of 10000 sites"),
        (["--grid", "0"], "finer than"),
        (["--grid", "500km"], "closer spacing"),
        (["--grid", "5km", "--links", "some"], "tree, all or a number"),
        (["--grid", "5km", "--links", "0"], "--links"),
        (["--grid", "5km", "-o", "n.dxf"], "extension"),
    ],
)
def test_refusals(words, cause):
    assert cause in refusal("network", SAMPLE, *words)


def test_a_site_at_sea_opens_the_sea_only_for_its_own_links():
    heights = np.full((60, 90), 5.0)
    heights[:55, 30:60] = 0
    dem = raster("d.tif", heights, transform=(5e5, 100, 0, 4e6, 0, -100), crs="EPSG:32617")
    cells = [(28, 2), (61, 2), (25, 9), (66, 11), (44, 20), (47, 24), (5, 57), (88, 50)]
    rows = [f"{500050 + 100 * col},{3999950 - 100 * row}" for col, row in cells]
    words = [dem, "--crs", "dem", "--points", text_file("p.csv", "\n".join(["x,y", *rows]))]
    costs = matrix(*words)
    assert costs[0, 1] > 2 * (costs[0, 4] + costs[4, 1]) / 1.5
    assert sum(table("network", *words).values()) == near(minimum_spanning_tree(costs).sum(), 1e-6)


@pytest.mark.parametrize("command, output", [("matrix", "--routes"), ("network", "-o")])
def test_max_cost_goes_by_the_routes_that_are_written(command, output):
    words = [command, rough_ground(3), "--points", scattered(3, 4), "--max-grade", "8%"]
    words += [output, "r.gpkg"] + (["--links", "all"] if command == "network" else [])

    def costs(*more):
        run(*words, *more)
        return sorted(own["cost"] for own, _ in read_features("r.gpkg"))

    whole = costs()
    for count in (2, 5, 9):
        assert costs("--max-cost", whole[count] + 0.01) == whole[: count + 1]
        assert costs("--max-cost", whole[count] - 0.01) == whole[:count]


def test_sites_keep_their_numbers_and_lost_ones_are_named():
    areas = shapes("a.geojson", *(box(x, -100, x + 50, -50) for x in (10, -900, 310, 610)))
    lake = shapes("l.geojson", box(580, -130, 690, -20))
    done = run("network", raster("d.tif", np.ones((20, 90))), "--points", areas, "--avoid", lake)
    assert sorted(done.stdout.splitlines()[1].split(",")[:2]) == ["1", "3"]
    assert "region '4' lies wholly on blocked ground" in done.stderr
    assert "none at all: '4'" in done.stderr
    twins = text_file("p.csv", "name,x,y\n2,0,0\n,100,0\n")
    assert "several places are called '2'" in run("network", "d.tif", "--points", twins).stderr


def test_the_parts_of_a_job_make_up_the_whole():
    words = [rough_ground(0), "--points", scattered(0, 7)]
    for command, more in (("matrix", []), ("network", ["--links", 2])):
        parts = [table(command, *words, *more, "--part", f"{index}/3") for index in (1, 2, 3)]
        assert [pair for part in parts for pair in part.items()] == list(
            table(command, *words, *more).items()
        )
    assert "from 1 to 3" in refusal("matrix", *words, "--part", "4/3")
    assert "shares out --pairs" in refusal("route", *words, "--part", "1/3")
