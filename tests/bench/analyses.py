"""Networks, orders, uncertainty and coverage, each beside the simpler work that it builds on."""

from pathlib import Path

import numpy as np

from harness import Grid, Run, at_most, row, switchback, targets


def beside(work: str, ours: Run, other: str, theirs: Run) -> None:
    ratio = ours.seconds / theirs.seconds
    row(work, f"{ours.seconds:.3f} s", f"{other}, {theirs.seconds:.3f} s", f"{ratio:.2f}", "")


def report(grid: Grid) -> None:
    targets("Analyses on Big Tujunga")
    generator = np.random.default_rng(1)
    cells = generator.integers((0, 0), (grid.cols, grid.rows), (1000, 2))
    Path("sites.csv").write_text("\n".join(["x,y", *(grid.point((c, r)) for c, r in cells)]))
    ground = [grid.path, "--snap", "200m"]
    sites = [*ground, "--points", "sites.csv"]
    matrix = switchback("matrix", *sites, "-o", "matrix.csv", runs=1)
    density = switchback("network", *sites, "--links", "all", "-o", "density.tif", runs=1)
    at_most("The density of 999,000 routes", density.seconds, "their matrix", matrix.seconds, 1.5)
    at_most("Its memory", density.peak_mb, "the limit", 500, 1, "MB")
    tree = switchback("network", *sites, "-o", "tree.gpkg", runs=3)
    beside("The tree of those 1,000 sites", tree, "their matrix", matrix)
    order = switchback("route", *sites, "--best-order", "-o", "order.gpkg", runs=1)
    beside("A route through them in the best order", order, "their matrix", matrix)

    route = [*grid.route(), "--snap", "200m"]
    one = switchback(*route, runs=9)
    runs = switchback(*route, "--dem-error", "5m", "--runs", 200, "-o", "runs.tif", runs=3)
    at_most("200 runs with DEM error", runs.seconds, "one route", one.seconds, 100)

    people = grid.like("people.tif", generator.uniform(0, 9, (grid.rows, grid.cols)))
    surface = ["surface", *ground, "--from", "sites.csv"]
    table = switchback(*surface, "--population", people.path, "--isochrones", "10min,20min")
    beside("Their coverage table", table, "their surface", switchback(*surface, "-o", "cost.tif"))
