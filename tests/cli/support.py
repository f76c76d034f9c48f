"""Helpers for tests that run the programs as a user does."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal, ogr, osr

gdal.UseExceptions()
ogr.UseExceptions()
osr.SetPROJEnableNetwork(False)  # conda turns it on. The programs under test still see that.

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SWITCHBACK_BUILD", ROOT / "build"))
BIN = BUILD / "bin"
SAMPLE = ROOT / "data" / "jacksboro.tif"
SHARED = ROOT.parent / "shared" / "data"
STOPS = ["--from", "-84.39,36.70", "--to", "-84.23,36.49"]
HAS_CESIUM = "-DSWITCHBACK_CESIUM " in (BUILD / "build.ninja").read_text()
SANITIZED = "SWITCHBACK_SANITIZED" in os.environ

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="needs the acceptance data")
needs_viewer = pytest.mark.skipif(not (BIN / "switchback-view").exists(), reason="no viewer")
unsanitized = pytest.mark.skipif(SANITIZED, reason="a sanitizer changes memory use")


def skip_unless_readable(name):
    """conda-forge's netCDF plugin cannot be installed beside its OpenSceneGraph."""
    if str(name).endswith(".nc") and not gdal.GetDriverByName("netCDF"):
        pytest.skip("this GDAL has no netCDF driver")


def run(*words, status=0, program="switchback", **options):
    options.setdefault("stdout", subprocess.PIPE)
    options.setdefault("timeout", 600 if SANITIZED else 120)
    command = [str(word) for word in (BIN / program, *words)]
    done = subprocess.run(command, stderr=subprocess.PIPE, text=True, errors="replace", **options)
    assert done.returncode in (status if isinstance(status, tuple) else (status,)), done.stderr
    return done


def refusal(*words, status=2, **options):
    """The one message of a command that must fail and print no result."""
    done = run(*words, status=status, **options)
    assert not done.stdout
    assert done.stderr.count("switchback: ") == 1 and "ERROR 1" not in done.stderr, done.stderr
    return done.stderr


def features(*words, **options):
    return json.loads(run(*words, **options).stdout)["features"]


def route(*words):
    (feature,) = features("route", *words)
    return feature


def cost(*words):
    return route(*words)["properties"]["cost"]


def line_of(feature):
    return np.array(feature["geometry"]["coordinates"])


def steepest(feature):
    """The steepest grade in a line whose coordinates are metres."""
    steps = np.diff(line_of(feature), axis=0)
    return np.max(np.abs(steps[:, 2]) / np.hypot(steps[:, 0], steps[:, 1]))


def crs_of(text):
    crs = osr.SpatialReference()
    crs.SetFromUserInput(text)
    crs.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    return crs


def project(x, y, source, target):
    return osr.CoordinateTransformation(crs_of(source), crs_of(target)).TransformPoint(x, y)[:2]


def raster(
    path, values, cell=10, transform=None, crs=None, nodata=None, kind=gdal.GDT_Float32, options=()
):
    """Writes a GeoTIFF. By default cell (c, r) is at x = c * cell, y = -r * cell."""
    bands = np.asarray(values, dtype=float).reshape(-1, *np.shape(values)[-2:])
    count, rows, cols = bands.shape
    dataset = gdal.GetDriverByName("GTiff").Create(str(path), cols, rows, count, kind, options)
    dataset.SetGeoTransform(transform or (-cell / 2, cell, 0, cell / 2, 0, -cell))
    if crs:
        dataset.SetSpatialRef(crs_of(crs))
    for index, band in enumerate(bands):
        dataset.GetRasterBand(index + 1).WriteArray(band)
        if nodata is not None:
            dataset.GetRasterBand(index + 1).SetNoDataValue(nodata)
    dataset.FlushCache()
    return path


def read_raster(path):
    dataset = gdal.Open(str(path))
    band = dataset.GetRasterBand(1)
    values = band.ReadAsArray().astype(float)
    return np.where(values == band.GetNoDataValue(), np.nan, values)


def shapes(path, *wkts, properties=None):
    """Writes a GeoJSON file of geometries given as WKT."""
    listed = [
        {
            "type": "Feature",
            "properties": own,
            "geometry": json.loads(ogr.CreateGeometryFromWkt(wkt).ExportToJson()),
        }
        for wkt, own in zip(wkts, properties or [{}] * len(wkts))
    ]
    Path(path).write_text(json.dumps({"type": "FeatureCollection", "features": listed}))
    return path


def read_features(path, layer=0):
    dataset = ogr.Open(str(path))
    return [(f.items(), f.geometry() and f.geometry().Clone()) for f in dataset.GetLayer(layer)]


def geometry_of(feature):
    geometry = ogr.CreateGeometryFromJson(json.dumps(feature["geometry"]))
    geometry.FlattenTo2D()
    return geometry


def text_file(path, text):
    Path(path).write_text(text, encoding="utf-8", newline="")
    return path


def hills(rows, cols):
    row, col = np.mgrid[:rows, :cols]
    return 500 + 12 * np.sin(col / 6) * np.cos(row / 8) + 0.2 * col


def box(x0, y0, x1, y1):
    return f"POLYGON(({x0} {y0},{x1} {y0},{x1} {y1},{x0} {y1},{x0} {y0}))"


def near(value, share=1e-4):
    assert np.isfinite(value).all()
    return pytest.approx(value, rel=share)
