"""A cluster of worker processes against one process."""

import os
import signal
from pathlib import Path

import numpy as np
import pytest
import switchback
import switchback.dask as spread
from distributed import Client, LocalCluster
from osgeo import gdal
from switchback import Cell, Study

from support import SAMPLE, hills, read_raster

DATA = SAMPLE.parent
START, GOAL = (-84.39, 36.70), (-84.335, 36.585)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    how = {
        "dashboard_address": None,
        "host": "127.0.0.1",
        "local_directory": str(tmp_path_factory.mktemp("dask")),
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **how) as cluster, Client(
        cluster
    ) as client:
        yield client


def killing(client, after):
    """A progress callback that kills a worker at its nth call."""
    processes = list(client.run(os.getpid).values())

    def progress(_):
        progress.calls += 1
        if progress.calls == after:
            os.kill(processes[0], signal.SIGKILL)

    client.wait_for_workers(2)
    progress.calls = 0
    return progress


def maze():
    """The way winds through every block, and back."""
    heights = hills(150, 200)
    for index, row in enumerate(range(10, 150, 20)):
        heights[row, slice(6, None) if index % 2 else slice(None, -6)] = np.nan
    return heights


def test_batches_equal_those_of_one_process(client):
    study = Study(
        SAMPLE, trails=DATA / "trails.geojson", penalty=DATA / "closures.geojson", factor=3
    )
    villages = DATA / "villages.csv"
    pairs = [(START, (-84.38 + 0.01 * step, 36.66)) for step in range(5)]
    assert spread.route(client, study, pairs=pairs).features == study.route(pairs=pairs).features
    for ends in ({"points": villages}, {"points": villages, "to_points": DATA / "clinics.csv"}):
        ours, whole = spread.matrix(client, study, parts=5, **ends), study.matrix(**ends)
        assert (ours.origins, ours.destinations) == (whole.origins, whole.destinations)
        np.testing.assert_array_equal([ours.costs, ours.times], [whole.costs, whole.times])
    ours, whole = spread.matrix(client, study, DATA / "huts.csv", routes=True), study.matrix(
        DATA / "huts.csv", routes=True
    )
    assert ours.routes.features == whole.routes.features
    for links in ({"links": "tree"}, {"links": 1}):
        ours, whole = spread.network(client, study, villages, **links), study.network(
            villages, **links
        )
        assert (ours.routes.features, ours.notes) == (whole.routes.features, whole.notes)
    with pytest.raises(switchback.StopError, match="`goal`"):
        spread.route(client, study, START, (0, 0), dem_error=1)


def test_density_and_runs_survive_a_killed_worker(client):
    study = Study(SAMPLE)
    ours = spread.network(
        client, study, grid="5km", parts=12, progress=killing(client, 2), output="d.png"
    )
    whole = study.network(grid="5km")
    np.testing.assert_array_equal(ours.density, whole.density)
    assert (
        ours.links.tolist() == whole.links.tolist()
        and Path("d.png").read_bytes() == whole._repr_png_()
    )
    ours, whole = spread.route(client, study, START, GOAL, dem_error=5, runs=11), study.route(
        START, GOAL, dem_error=5, runs=11
    )
    assert (
        ours.__geo_interface__ == whole.__geo_interface__
        and ours.run_costs.tolist() == whole.run_costs.tolist()
    )
    np.testing.assert_array_equal(ours.run_counts, whole.run_counts)


@pytest.mark.parametrize(
    "study, sources, options",
    [
        (lambda: Study(maze(), cell_size=10), Cell(row=0, col=0), {"block": 64}),
        (
            lambda: Study(SAMPLE, trails=DATA / "trails.geojson", off_trail=4),
            DATA / "huts.csv",
            {"block": 128, "reverse": True},
        ),
        (
            lambda: Study(SAMPLE, max_grade=0.1, neighbors=80),
            START,
            {"block": 96, "max_cost": "4h"},
        ),
    ],
    ids=["maze", "trails", "limits"],
)
def test_a_surface_in_blocks_equals_the_whole(client, study, sources, options):
    study, options = study(), dict(options)
    progress = killing(client, 3) if "reverse" in options else None
    tiled = spread.surface(client, study, sources, "cost & more.vrt", progress=progress, **options)
    del options["block"]
    whole = study.surface(sources, **options)
    np.testing.assert_allclose(read_raster(tiled.path), whole, 1e-5, 1e-3)
    assert gdal.Open(tiled.path).GetGeoTransform() == whole.transform
    assert tiled.visits >= tiled.blocks == len(list(Path("cost & more_tiles").iterdir())) > 2
    assert progress is None or progress.calls > 3


def test_in_free_directions_under_a_limit_blocks_are_an_estimate_that_must_be_asked_for(client):
    study = Study(SAMPLE, max_grade=0.05)
    with pytest.raises(switchback.InputError, match="neighbors.*must be a number.*exact"):
        spread.surface(client, study, START, "s.vrt", block=96)
    assert not list(Path().glob("s[._]*"))
    tiled = spread.surface(client, study, START, "s.vrt", block=96, exact=False)
    np.testing.assert_allclose(read_raster(tiled.path), study.surface(START), 0.03)
    assert tiled.visits < 6 * tiled.blocks


def test_an_earlier_surface_stays_whole_until_a_later_one_replaces_it(client):
    study = Study(hills(64, 128), cell_size=10)
    corners = Cell(row=0, col=0), Cell(row=63, col=127)
    spread.surface(client, study, corners[0], "s.vrt", block=64)
    blocks = switchback._core.SurfaceInBlocks(
        study._core, [("from", "row=63,col=127")], "s.vrt", 64, True
    )
    (late,) = blocks.next_round()
    study._core.solve_block(late)
    np.testing.assert_allclose(read_raster("s.vrt"), study.surface(corners[0]), 1e-5)
    spread.surface(client, study, corners[1], "s.vrt", block=64)
    assert len(list(Path("s_tiles").iterdir())) == 2
    study._core.solve_block(late)
    np.testing.assert_allclose(read_raster("s.vrt"), study.surface(corners[1]), 1e-5)
