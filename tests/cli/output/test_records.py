"""Outputs record the command that made them."""

import json
import shlex
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from osgeo import gdal

from support import SAMPLE, STOPS, box, run, shapes

RECORD = "switchback route jacksboro.tif --from -84.39,36.7 --to -84.23,36.49 --max-grade 20%"


def text_in_xml(path, tag):
    return ElementTree.parse(path).find(f".//{{*}}{tag}").text


def layer_description(path):
    dataset = gdal.OpenEx(path)
    return dataset.GetLayer(0).GetMetadataItem("DESCRIPTION")


@pytest.mark.parametrize(
    "name, read",
    [
        ("r.geojson", layer_description),
        ("r.gpkg", layer_description),
        ("r.gpx", lambda path: text_in_xml(path, "cmt")),
        ("r.kml", lambda path: text_in_xml(path, "description")),
        ("r.svg", lambda path: text_in_xml(path, "desc")),
        ("r.czml", lambda path: json.loads(Path(path).read_text())[0]["description"]),
    ],
)
def test_a_route_names_its_options_and_no_folder(name, read):
    run("route", SAMPLE, "--threads", 1, "--max-grade", "20%", *STOPS, "-o", name)
    assert read(name) == RECORD
    assert str(SAMPLE.parent).encode() not in Path(name).read_bytes()


def test_the_record_makes_the_same_result_again():
    shutil.copy(SAMPLE, "it's <a> DEM.tif")
    areas = box(-84.35, 36.6, -84.25, 36.62), box(-84.3, 36.5, -84.2, 36.55)
    shapes("$a.geojson", *areas, properties=[{"kind": "bog"}, {"kind": "wood"}])
    layers = ["--friction", "$a.geojson", "--where", "kind='bog'", "--factor", "5/3"]
    layers += ["--avoid", "$a.geojson", "--where", "kind='wood'", "--allow-sea"]
    run("route", "it's <a> DEM.tif", *STOPS, *layers, "-o", "first.geojson")
    first = Path("first.geojson").read_text()
    run(*shlex.split(json.loads(first)["description"])[1:], "-o", "again.geojson")
    assert Path("again.geojson").read_text() == first


def test_rasters_and_areas_have_it_too():
    run("surface", SAMPLE, *STOPS[:2], "--isochrones", "1h", "-o", "s.tif", "-o", "s.geojson")
    record = "switchback surface jacksboro.tif --from -84.39,36.7 --isochrones 1h"
    assert gdal.Open("s.tif").GetMetadataItem("TIFFTAG_IMAGEDESCRIPTION") == record
    assert layer_description("s.geojson") == record
