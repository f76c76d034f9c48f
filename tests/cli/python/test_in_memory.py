"""Data in memory gives what the same data does in a file."""

import json
import pickle
import tracemalloc

import geopandas
import numpy as np
import pandas
import pytest
import rasterio
import rioxarray
import switchback
import xarray
from shapely.geometry import LineString, Point, box
from switchback import Cell, Layer, Study

from support import SAMPLE, cost, features, hills, near, raster, read_raster, route, run, shapes

DATA = SAMPLE.parent
START, GOAL = (-84.39, 36.70), (-84.335, 36.585)
ENDS = ["--from", "-84.39,36.70", "--to", "-84.335,36.585"]
CORNERS = Cell(row=2, col=3), Cell(row=55, col=70)


def frame(name):
    return geopandas.GeoDataFrame.from_features(json.loads((DATA / name).read_text()), crs=4326)


def in_memory_file():
    with rasterio.open(SAMPLE) as source:
        dataset = rasterio.open("", "w+", **{**source.meta, "driver": "MEM"})
        dataset.write(source.read())
    return dataset


@pytest.mark.parametrize(
    "opened",
    [
        lambda: Study(rasterio.open(SAMPLE)),
        lambda: Study(in_memory_file()),
        lambda: Study(rioxarray.open_rasterio(SAMPLE)),
        lambda: Study(rioxarray.open_rasterio(SAMPLE, masked=True)[0].transpose()),
        lambda: Study(rioxarray.open_rasterio(SAMPLE)[0, ::-1]),
        lambda: Study(read_raster(SAMPLE), transform=rasterio.open(SAMPLE).transform, dem_crs=4326),
        lambda: Study(
            [rioxarray.open_rasterio(SAMPLE)[0, :100], rioxarray.open_rasterio(SAMPLE)[0, 100:]]
        ),
    ],
    ids="rasterio memory rioxarray transposed south-up array mosaic".split(),
)
def test_a_dem_of_any_kind(opened):
    expected = cost(SAMPLE, *ENDS, "--neighbors", 16)
    for study in (opened(), pickle.loads(pickle.dumps(opened()))):
        assert study.matrix([START], to_points=[GOAL]).costs[0, 0] == near(
            cost(SAMPLE, *ENDS, "--neighbors", 32), 1e-6
        )
        assert study.route(START, GOAL).cost < expected


@pytest.mark.parametrize("kind", ["float32", "float64", ">f4", "int16", "int64", "float16"])
@pytest.mark.parametrize(
    "layout", [np.array, np.asfortranarray, lambda a: np.repeat(a[::-1], 2, 1)[::-1, ::2]]
)
def test_a_masked_array_of_any_type_and_layout(kind, layout):
    heights = np.ma.array(
        layout((10 * hills(60, 80) - 4000).astype(kind)), mask=np.zeros((60, 80), bool)
    )
    heights[10:, 40] = np.ma.masked
    dem = raster("d.tif", heights.astype(float).filled(np.nan), 100)
    run("surface", dem, "--from", "row=2,col=3", "-o", "s.tif")
    np.testing.assert_array_equal(
        Study(heights, cell_size=100).surface([CORNERS[0]]), read_raster("s.tif")
    )


def test_float32_is_not_copied():
    heights = np.ma.masked_less(np.tile(hills(100, 100).astype(np.float32), (30, 30)), 0)
    tracemalloc.start()
    study = Study(heights, cell_size="30m")
    assert tracemalloc.get_traced_memory()[1] < heights.nbytes / 20
    tracemalloc.stop()
    heights[2900:, 2900:] = 77  # Nothing has been read there yet.
    assert study.route(Cell(row=2950, col=2950), Cell(row=2960, col=2960)).coordinates[0, 2] == 77


def test_layers_as_frames_shapes_and_arrays():
    trails, closures = frame("trails.geojson"), frame("closures.geojson")
    files = ["--trails", DATA / "trails.geojson", "--avoid", DATA / "closures.geojson"]
    expected = route(SAMPLE, *ENDS, *files)
    study = Study(SAMPLE, trails=trails, avoid=list(closures.geometry))
    assert study.route(Point(START), GOAL).__geo_interface__ == expected
    projected = Study(SAMPLE, trails=trails.to_crs(32616), avoid=closures.to_crs(3857).geometry)
    assert projected.route(START, GOAL).cost == near(expected["properties"]["cost"])
    start = geopandas.GeoSeries([Point(START)], crs=4326).to_crs(32616)
    assert study.route(start, GOAL).cost == near(expected["properties"]["cost"])

    kinds = (hills(60, 80) > 510).astype(int) + 1
    wall, wood = np.zeros((60, 80), bool), box(100, 100, 300, 400)
    wall[:50, 60] = True
    place = dict(transform=(0, 10, 0, 600, 0, -10))
    open("c.csv", "w").write("value,factor\n1,1.5\n2,3\n")
    words = [
        raster("d.tif", hills(60, 80), **place),
        "--from",
        "row=2,col=3",
        "--to",
        "row=55,col=70",
    ]
    words += ["--friction", raster("k.tif", kinds, **place), "--classes", "c.csv"]
    words += [
        "--friction",
        shapes("w.geojson", wood.wkt),
        "--factor",
        2,
        "--avoid",
        raster("a.tif", wall, **place),
    ]
    for classes in ({1: 1.5, 2: 3}, pandas.DataFrame({"value": [1, 2], "factor": [1.5, 3]})):
        layers = dict(friction=[Layer(kinds, classes=classes), Layer(wood, factor=2)], avoid=wall)
        study = pickle.loads(pickle.dumps(Study(hills(60, 80), cell_size=10, **layers)))
        assert study.route(*CORNERS).__geo_interface__ == route(*words)


def test_points_as_lists_arrays_mappings_and_frames():
    huts = pandas.read_csv(DATA / "huts.csv")
    places = huts[["lon", "lat"]].to_numpy()
    study = Study(SAMPLE)
    expected = study.matrix(DATA / "huts.csv")
    located = geopandas.GeoDataFrame(huts, geometry=[Point(*at) for at in places], crs=4326)
    for points in (
        places,
        places.tolist(),
        dict(zip(huts["name"], places)),
        huts,
        located,
        list(located.geometry),
    ):
        np.testing.assert_allclose(study.matrix(points), expected, 1e-9)
    assert (
        study.matrix(located).origins
        == study.matrix(dict(zip(huts["name"], places))).origins
        == list(huts["name"])
    )
    for sources in (places, places.tolist(), located):
        np.testing.assert_array_equal(study.surface(sources), study.surface(DATA / "huts.csv"))
    one = study.route(START, GOAL)
    assert study.route(pairs=[(START, GOAL)]).costs == near([one.cost])
    for track in (one, one.to_shapely(), one.coordinates, LineString(one.coordinates[:, :2])):
        assert study.measure(track).cost == near(one.cost)
    designed = features(
        "design",
        SAMPLE,
        "--from",
        "-84.39,36.7",
        "--to",
        "-84.386,36.698",
        "--standard",
        "forest-road",
    )
    assert Study(in_memory_file()).design(
        points=[START, (-84.386, 36.698)], standard="forest-road"
    ).cost == near(designed[0]["properties"]["cost"])


def test_a_cost_array_alone_and_a_model_that_is_a_function():
    flat = Study(cost=np.full((60, 80), 2.0), cost_unit="EUR/m", cell_size=10).route(*CORNERS)
    assert (flat.cost, flat.cost_unit) == (near(20 * np.hypot(53, 67)), "EUR")
    calls = []

    def tobler(grade):
        calls.append(grade)
        return np.exp(-3.5 * abs(grade + 0.05)) / 0.6

    study = pickle.loads(pickle.dumps(Study(SAMPLE, model=tobler, neighbors=16)))
    assert study.route(START, GOAL).time_s == near(cost(SAMPLE, *ENDS, "--neighbors", 16))
    assert len(calls) == len(set(calls)) < 1000
    gentle = Study(
        SAMPLE, model=lambda grade: 3 if abs(grade) <= 0.2 else np.inf, cost_unit="J/m"
    ).route(START, GOAL)
    assert gentle.cost == near(3 * gentle.length_m) and gentle.max_grade_pct <= 20.01
    with pytest.raises(switchback.InputError, match="unbroken"):
        Study(SAMPLE, model=abs)


def test_results_convert():
    study = Study(SAMPLE)
    surface = study.surface([START], max_cost=3600, isochrones="30min")
    surface.save("s.tif")
    array, expected = surface.to_xarray(), rioxarray.open_rasterio("s.tif", masked=True)[0]
    assert isinstance(array, xarray.DataArray) and array.rio.crs == expected.rio.crs
    np.testing.assert_array_equal(array, expected)
    np.testing.assert_allclose(np.r_[array.x, array.y], np.r_[expected.x, expected.y], 1e-12)
    dataset = surface.to_rasterio()
    assert (dataset.crs, dataset.transform) == (expected.rio.crs, rasterio.open("s.tif").transform)
    np.testing.assert_array_equal(dataset.read(1), array)
    assert np.isfinite(surface.read(*surface.extent)).sum() == np.isfinite(array).sum() > 0
    areas = surface.isochrones().to_geopandas()
    assert areas.to_crs(6933).area[0] == near(areas.area_m2[0], 1e-3)
    lines = study.route(START, GOAL).to_geopandas()
    assert lines.to_crs(32616).length[0] == near(lines.length_m[0], 1e-3)
    fenced = Study(SAMPLE, within=surface.isochrones())
    assert np.nanmax(fenced.surface(START)) < 1900


def test_broadcast_arrays():
    ramp = np.broadcast_to(np.arange(800, dtype=np.float32), (600, 800))
    friction = np.broadcast_to(np.float32(2), ramp.shape)
    ours, plain = Study(ramp, cell_size=10, friction=friction), Study(ramp.copy(), cell_size=10)
    assert ours.route(*CORNERS).cost == near(2 * plain.route(*CORNERS).cost)


def test_results_align_with_the_dem_in_xarray():
    heights = rioxarray.open_rasterio(SAMPLE).squeeze()
    for dem, study in ((heights, Study(SAMPLE)), (heights[7:, 3:], Study(heights[7:, 3:]))):
        assert study.surface(GOAL, max_cost=600).to_xarray().where(dem > 500).shape == dem.shape


def test_an_overview_is_read_as_it_was_opened():
    with rasterio.open(raster("d.tif", hills(60, 80)), "r+") as dataset:
        dataset.build_overviews([2])
    assert Study(rasterio.open("d.tif", overview_level=0)).shape == (30, 40)


def test_values_as_pandas_and_numpy_have_them():
    study, hour = Study(SAMPLE), np.timedelta64(3600 * 10**9, "ns")
    np.testing.assert_array_equal(
        study.surface(START, max_cost=hour), study.surface(START, max_cost="1h")
    )
    bases = geopandas.GeoDataFrame(
        {"delay": [hour, 2 * hour]}, geometry=[Point(START), Point(GOAL)], crs=4326
    )
    table = pandas.DataFrame(
        {"lon": bases.geometry.x, "lat": bases.geometry.y, "delay": bases.delay}
    )
    for points in (bases, table):
        assert study.matrix(points, start_cost="delay").costs.diagonal().tolist() == [3600, 7200]
    assert study.route(bases.iloc[0], bases.iloc[1]).cost == study.route(START, GOAL).cost
    closures = frame("closures.geojson")
    expected = Study(SAMPLE, avoid=closures).route(START, GOAL).cost
    for shapes_alone in (
        closures.to_crs(3857).geometry.values,
        np.array(closures.geometry, object),
    ):
        assert Study(SAMPLE, avoid=shapes_alone).route(START, GOAL).cost == near(expected)
    level, marked = np.ones((60, 80)), np.ones((60, 80), bool)
    for classes in (pandas.Series({1: 3}), {True: 3}):
        slowed = Study(level, cell_size=1, model="distance", friction=marked, classes=classes)
        assert slowed.route(*CORNERS).cost == near(3 * np.hypot(53, 67))
    priced = Study(level, cell_size=1, model=lambda grade: 2, cost=level, cost_unit="EUR/m")
    assert priced.route(*CORNERS).cost == near(3 * np.hypot(53, 67))


def test_trails_open_takes_a_layer_in_memory():
    wall = box(180, -450, 220, 50)
    layers = {"trails": LineString([(20, -200), (370, -200)]), "avoid": wall, "trails_open": wall}
    study = Study(raster("d.tif", np.ones((40, 40))), model="distance", **layers)
    for one in (study, pickle.loads(pickle.dumps(study))):
        assert one.route((20, -200), (370, -200)).cost == near(350)


def test_a_large_array_is_the_users_own():
    study = Study(np.zeros((2100, 2100), np.float32), cell_size=1, model="distance", neighbors=4)
    first = np.asarray(study.surface(Cell(row=0, col=0)))
    first += 1
    second = np.asarray(study.surface(Cell(row=2099, col=2099)))
    del study
    assert np.array_equal(first + second, np.full((2100, 2100), 2 * 2099 + 1))
