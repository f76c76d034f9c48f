"""The best order of stops, against every order."""

import itertools

import numpy as np
import pytest

from support import box, features, hills, near, raster, refusal, route, run, shapes, text_file


def scene(seed, count):
    places = np.random.default_rng(seed).integers(0, 59, (count, 2)) * (10, -10)
    return raster("d.tif", hills(60, 60)), [f"{x},{y}" for x, y in places]


def listed(places):
    return text_file("p.csv", "\n".join(["x,y", *places]))


@pytest.mark.parametrize("finish", ["anywhere", "start", "goal"])
@pytest.mark.parametrize(
    "count, more", [(3, []), (9, []), (9, ["--neighbors", "16"]), (6, ["--max-grade", "8%"])]
)
def test_it_is_the_cheapest_of_all_orders(finish, count, more):
    dem, places = scene(count + len(finish), count)
    rows = [f"{a},{b}" for a in places for b in places]
    pairs = text_file("pairs.csv", "\n".join(["from_x,from_y,to_x,to_y", *rows]))
    found = features("route", dem, *more, "--pairs", pairs)
    legs = np.reshape([one["properties"]["cost"] for one in found], (count, count))
    last = {"anywhere": [], "start": [0], "goal": [count - 1]}[finish]
    free = range(1, count - (finish == "goal"))
    orders = np.array([[0, *middle, *last] for middle in itertools.permutations(free)])
    totals = legs[orders[:, :-1], orders[:, 1:]].sum(axis=1)
    words = {"anywhere": [], "start": ["--round-trip"], "goal": ["--to", places[-1]]}[finish]
    points = listed(places[: len(free) + 1])
    best = route(dem, *more, "--points", points, "--best-order", *words)["properties"]
    assert best["cost"] == near(totals.min(), 1e-6)
    order = [int(stop["name"] or count) - 1 for stop in best["stops"]]
    assert sorted(order) == sorted(orders[0]) and order[0] == 0
    assert legs[order[:-1], order[1:]].sum() == near(totals.min(), 1e-6)


def test_many_stops_on_a_circle_are_taken_in_turn():
    angles = np.random.default_rng(1).permutation(120) * np.pi / 60
    places = [f"{1000 + 900 * np.cos(a):.3f},{-1000 + 900 * np.sin(a):.3f}" for a in angles]
    words = [raster("d.tif", np.ones((200, 200))), "--points", listed(places), "--round-trip"]
    best = route(*words, "--best-order")["properties"]
    assert best["length_m"] == near(120 * 1800 * np.sin(np.pi / 120))
    assert "not proved" in run("route", *words, "--best-order").stderr


def test_plots_may_be_areas_and_start_from_a_base():
    plots = [box(x, -40, x + 30, -10) for x in (400, 100, 250)]
    path = shapes("a.geojson", *plots, properties=[{"name": name} for name in "CAB"])
    words = [raster("d.tif", np.ones((10, 60))), "--points", path, "--from", "0,-20"]
    best = route(*words, "--best-order")["properties"]
    assert [stop["name"] for stop in best["stops"]] == ["", "A", "B", "C"]
    assert best["length_m"] == near(400, 0.02)


def test_a_stop_with_no_way_back_comes_last():
    heights = np.zeros((20, 60)) + 100
    heights[:, :10] = np.arange(10) * 3 + 70
    words = [raster("d.tif", heights), "--max-climb", "0.1%", "--neighbors", "8", "--points"]
    words += [listed(["150,-100", "50,-100", "550,-100"]), "--best-order"]
    assert [stop["name"] for stop in route(*words)["properties"]["stops"]] == ["1", "3", "2"]
    assert "no route" in refusal("route", *words, "--round-trip", status=1)


def test_too_many_are_refused():
    dem, places = scene(1, 2001)
    assert "up to 2000" in refusal("route", dem, "--points", listed(places), "--best-order")
