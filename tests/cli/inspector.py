"""Checks a design from its written line, the DEM and its standard alone."""

import tomllib
from pathlib import Path

import numpy as np
from osgeo import gdal, ogr, osr

from support import ROOT, crs_of, line_of, read_raster

SHIPPED = ["forest-road", "hiking-trail", "accessible-path"]


def standard_of(name, **changes):
    path = ROOT / "data" / "standards" / f"{name}.toml" if name in SHIPPED else Path(name)
    return tomllib.loads(path.read_text()) | changes


class Dem:
    """A north-up raster in metres."""

    def __init__(self, path):
        dataset = gdal.Open(str(path))
        self.heights = read_raster(path)
        self.west, self.cell, _, self.north, _, _ = dataset.GetGeoTransform()
        self.crs = dataset.GetProjection()

    def at(self, points):
        col = (points[..., 0] - self.west) / self.cell - 0.5
        row = (self.north - points[..., 1]) / self.cell - 0.5
        rows, cols = self.heights.shape
        col, row = np.clip(col, 0, cols - 1.000001), np.clip(row, 0, rows - 1.000001)
        c, r = col.astype(int), row.astype(int)
        u, v, h = col - c, row - r, self.heights
        upper = h[r, c] * (1 - u) + h[r, c + 1] * u
        return upper * (1 - v) + (h[r + 1, c] * (1 - u) + h[r + 1, c + 1] * u) * v

    def on_map(self, line):
        if not self.crs:
            return line[:, :2]
        way = osr.CoordinateTransformation(crs_of("EPSG:4326"), crs_of(self.crs))
        return np.array(way.TransformPoints(line[:, :2]))[:, :2]


def runs_of(mask):
    """The first index of each run of True, and the one after its last."""
    return np.flatnonzero(np.diff(np.r_[0, mask, 0])).reshape(-1, 2)


class Inspection:
    def __init__(self, feature, dem, standard):
        self.dem, self.standard, self.claimed = dem, standard, feature["properties"]
        self.xy, self.z = dem.on_map(line_of(feature)), line_of(feature)[:, 2]
        steps = np.diff(self.xy, axis=0)
        self.runs = np.hypot(*steps.T)
        self.stations = np.r_[0, np.cumsum(self.runs)]
        self.grades = np.diff(self.z) / self.runs
        ways = steps / self.runs[:, None]
        sines = ways[:-1, 0] * ways[1:, 1] - ways[:-1, 1] * ways[1:, 0]
        self.curvature = 2 * sines / np.hypot(*(steps[:-1] + steps[1:]).T)
        ahead = np.gradient(self.xy, axis=0, edge_order=2)
        self.left = ahead[:, ::-1] * [-1, 1] / np.hypot(*ahead.T)[:, None]
        sides = [self.half_section(side) for side in (1, -1)]
        self.cut, self.fill, self.wall = (
            self.summed(sides[0][key] + sides[1][key]) for key in ("cut", "fill", "wall")
        )
        self.catches = [side["catch"] for side in sides]

    def summed(self, values):
        return float(np.sum((values[1:] + values[:-1]) / 2 * self.runs))

    def half_section(self, side):
        half, reach = self.standard["width_m"] / 2, self.standard["reach_m"]

        def depths(offsets, rows=slice(None)):
            across = side * self.left[rows, None] * offsets[None, :, None]
            return self.dem.at(self.xy[rows, None] + across) - self.z[rows, None]

        formation = depths((np.arange(20) + 0.5) * half / 20)
        cut = np.maximum(formation, 0).mean(axis=1) * half
        fill = np.maximum(-formation, 0).mean(axis=1) * half
        is_cut = depths(np.array([half]))[:, 0] > 0
        rise = np.where(is_cut, 1 / self.standard["cut_slope"], -1 / self.standard["fill_slope"])
        catch, wall = np.full(len(cut), half), np.zeros(len(cut))
        rows, step = np.arange(len(cut)), (reach - half) / 400
        for first in range(0, 400, 20):  # Only the sections that have not met the ground go on.
            out = (np.arange(first, first + 20) + 0.5) * step
            gaps = (depths(half + out, rows) - rise[rows, None] * out) * np.sign(rise[rows, None])
            is_open = np.logical_and.accumulate(gaps > 0, axis=1)
            area = (gaps * is_open).sum(axis=1) * step
            cut[rows] += area * is_cut[rows]
            fill[rows] += area * ~is_cut[rows]
            catch[rows] += is_open.sum(axis=1) * step
            rows, last_gaps = rows[is_open[:, -1]], gaps[is_open[:, -1], -1]
        wall[rows] = last_gaps
        return {"cut": cut, "fill": fill, "wall": wall, "catch": catch}

    def check(self):
        self.check_line()
        self.check_grades()
        self.check_legs_apart()
        for key, volume in ("cut_m3", self.cut), ("fill_m3", self.fill):
            assert abs(self.claimed[key] - volume) <= 0.02 * volume + 0.05, key
        assert abs(self.claimed["wall_m2"] - self.wall) <= 0.1 * self.wall + 1
        return self

    def check_line(self):
        standard, claimed = self.standard, self.claimed
        assert self.runs.max() <= 2
        assert abs(self.stations[-1] / claimed["length_m"] - 1) < 0.002
        tightest = np.abs(self.curvature).max()
        assert tightest * standard["min_radius_m"] <= 1.002
        assert tightest <= 1.005 / (claimed["min_radius_m"] or np.inf) + 1e-3
        fine = np.linspace(0, self.stations[-1], 5 * len(self.z))
        x, y, z = (np.interp(fine, self.stations, values) for values in (*self.xy.T, self.z))
        depths = self.dem.at(np.c_[x, y]) - z
        assert -standard["max_fill_m"] <= depths.min() and depths.max() <= standard["max_cut_m"]
        assert np.abs(depths[[0, -1]]).max() < 0.005

    def check_grades(self):
        standard, steepness = self.standard, 100 * np.abs(self.grades)
        rounding = 0.02
        assert steepness.max() <= standard["max_grade_pct"] + rounding
        assert steepness.max() <= self.claimed["max_grade_pct"] * 1.003 + rounding
        if "hairpin_radius_m" in standard:
            tight = np.abs(self.curvature) * standard["hairpin_radius_m"] >= 1
            on_arc = steepness[1:-1][tight[1:] & tight[:-1]]
            assert np.all(on_arc <= standard["hairpin_grade_pct"] + rounding)
        if "vertical_curve_k" in standard:
            change = np.abs(np.diff(100 * self.grades)) - 2 * rounding
            assert np.all(change * standard["vertical_curve_k"] <= self.runs.max() * 1.01)
        if "side_slope_share" in standard:
            base = max(standard["width_m"], 5, self.dem.cell / 2)
            rises = [
                self.dem.at(self.xy + way) - self.dem.at(self.xy - way) for way in np.eye(2) * base
            ]
            side = 100 * np.hypot(*rises) / (2 * base)
            allowed = standard["side_slope_share"] * np.maximum(side[1:], side[:-1]) + 0.1
            assert np.all(
                steepness <= np.maximum(allowed, standard["side_slope_free_grade_pct"] + rounding)
            )
        if "reversal_spacing_m" in standard:
            for one_way in self.grades >= 0, self.grades <= 0:
                lengths = np.diff(self.stations[runs_of(one_way)], axis=1)
                assert np.all(lengths <= standard["reversal_spacing_m"])
        rows = standard.get("grade_lengths", [])
        for row in rows:
            gentle = runs_of(steepness <= min(one["above_pct"] for one in rows) + rounding)
            lengths = np.diff(self.stations[gentle], axis=1)[:, 0]
            rests = gentle[lengths >= standard["landing_length_m"] - self.runs.max(), 0]
            steep = np.r_[0, np.cumsum(self.runs * (steepness > row["above_pct"] + rounding))]
            assert np.diff(steep[np.r_[0, rests, -1]]).max() <= row["max_length_m"]

    def check_legs_apart(self):
        """No section meets one of a part that has doubled back, and the line is simple."""
        wkt = ",".join(f"{x} {y}" for x, y in self.xy)
        assert ogr.CreateGeometryFromWkt(f"LINESTRING({wkt})").IsSimple()
        some = np.arange(0, len(self.z), 3)
        size = 2 * self.standard["reach_m"]
        squares = {}
        for i, square in zip(some, np.floor(self.xy[some] / size).astype(int).tolist()):
            squares.setdefault(tuple(square), []).append(i)
        for (col, row), own in squares.items():
            around = [(col + c, row + r) for c in (-1, 0, 1) for r in (-1, 0, 1)]
            a, b = np.meshgrid(own, [i for key in around for i in squares.get(key, [])])
            across = self.xy[b] - self.xy[a]
            apart = np.hypot(across[..., 0], across[..., 1])
            spreads = [
                np.where(
                    sign * np.sum(across * self.left[i], axis=-1) > 0,
                    self.catches[0][i],
                    self.catches[1][i],
                )
                for i, sign in ((a, 1), (b, -1))
            ]
            doubled = np.abs(self.stations[a] - self.stations[b]) > 1.6 * apart
            assert np.all((sum(spreads) <= apart + 0.1)[doubled])
