"""One DEM, saved in each way that GDAL users save it."""

import gzip
import zipfile
from pathlib import Path

import pytest
from osgeo import gdal

from support import SAMPLE, STOPS, cost, near, refusal, route, run
from support import skip_unless_readable

WAYS = [
    ("d.tif", f"-ot {kind}")
    for kind in ("UInt16", "Int32", "UInt32", "Int64", "Float32", "Float64")
]
WAYS += [
    ("d.tif", f"-co TILED=YES -co COMPRESS={kind}")
    for kind in ("NONE", "LZW", "DEFLATE", "ZSTD", "LZMA", "PACKBITS", "LERC")
]
WAYS += [
    ("d.tif", "-of COG"),
    ("d.tif", "-co BLOCKYSIZE=1"),
    ("d.tif", "-co BLOCKYSIZE=344 -co COMPRESS=DEFLATE"),
    ("d.tif", "-co BIGTIFF=YES -co ENDIANNESS=BIG"),
    ("d.tif", "-ot Float32 -co TILED=YES -co COMPRESS=DEFLATE -co PREDICTOR=3"),
    ("d.tif", "-ot Float32 -co TILED=YES -co BLOCKXSIZE=48 -co BLOCKYSIZE=80"),
    ("d.tif", "-ot Float32 -b 1 -b 1 -co TILED=YES -co INTERLEAVE=PIXEL"),
    ("d.nc", "-of netCDF"),
    ("d.asc", "-of AAIGrid"),
    ("d.img", "-of HFA"),
    ("d.bil", "-of EHdr"),
    ("d.envi", "-of ENVI"),
    ("d.gpkg", "-of GPKG"),
    ("d.vrt", "-of VRT"),
    ("Höhen modell (été).TIF", "-of GTiff"),
]


def is_the_same_route(*paths):
    found, expected = (route(*dem, *STOPS, "--neighbors", "16") for dem in (paths, [SAMPLE]))
    return found["properties"] == pytest.approx(expected["properties"], rel=1e-6)


def cut_into_tiles(folder):
    Path(folder).mkdir()
    windows = [(0, 0, 200, 170), (199, 0, 204, 170), (0, 170, 200, 174), (200, 170, 203, 174)]
    paths = [f"{folder}/part {index}.tif" for index in range(4)]
    for path, window in zip(paths, windows):
        gdal.Translate(path, str(SAMPLE), srcWin=window)
    return paths


@pytest.mark.parametrize("name, options", WAYS)
def test_the_same_ground_gives_the_same_route(name, options):
    skip_unless_readable(name)
    gdal.Translate(name, str(SAMPLE), options=options)
    assert is_the_same_route(name)


def test_zipped_files():
    with zipfile.ZipFile("d.zip", "w") as archive:
        archive.write(SAMPLE, "dem/d.tif")
        archive.writestr("readme.txt", "Heights.")
    Path("d.tif.gz").write_bytes(gzip.compress(SAMPLE.read_bytes()))
    assert is_the_same_route("d.zip") and is_the_same_route("d.tif.gz")


def test_tiles_as_files_a_folder_a_zip_or_a_vrt():
    paths = cut_into_tiles("my tiles")
    gdal.BuildVRT("m.vrt", paths)
    with zipfile.ZipFile("m.zip", "w") as archive:
        for path in paths:
            archive.write(path)
    for dem in (paths, paths[::-1], ["my tiles"], ["m.zip"], ["m.vrt"]):
        assert is_the_same_route(*dem), dem


def test_a_folder_of_more_tiles_than_can_be_open_at_once():
    Path("tiles").mkdir()
    for col in range(0, 403, 31):
        for row in range(0, 344, 43):
            gdal.Translate(f"tiles/{col}_{row}.tif", str(SAMPLE), srcWin=(col, row, 31, 43))
    assert is_the_same_route("tiles")


@pytest.mark.parametrize(
    "change", ["-t_srs EPSG:32616 -tr 90 90", "-tr 0.0012 0.0012", "-tr 0.0004 0.0004"]
)
def test_a_tile_on_another_grid_is_aligned_not_skipped(change):
    paths = cut_into_tiles("tiles")
    gdal.Translate("wider.tif", str(SAMPLE), srcWin=(190, 160, 213, 184))
    gdal.Warp("odd.tif", "wider.tif", options=f"{change} -r bilinear -ot Float32 -dstnodata -9999")
    words = ["odd.tif", *paths[:3], *STOPS]
    assert "resampled" in run("route", *words).stderr
    assert cost(*words) == near(cost(SAMPLE, *STOPS), 0.03)


def test_a_tile_with_no_crs_is_refused_by_name():
    paths = cut_into_tiles("tiles")
    gdal.Translate("bare.xyz", paths[3], options="-a_ullr 0 174 203 0")
    assert "bare.xyz" in refusal("route", *paths[:3], "bare.xyz", *STOPS)
