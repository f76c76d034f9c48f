"""What a client gets from `design`, each read back by an independent reader."""

import csv
import json
import re
import shutil
import subprocess
from xml.etree import ElementTree

import ezdxf
import numpy as np
import pytest
from osgeo import gdal, ogr

from inspector import Dem, Inspection, standard_of
from support import SAMPLE, SHARED, geometry_of, near, needs_shared, project, read_features
from support import ROOT, refusal, run, text_file

ENDS = ["--from", "-84.39,36.70", "--to", "-84.378,36.69"]
FILES = ["geojson", "xml", "dxf", "csv", "gpkg", "gpx", "kml", "pdf", "png"]
NAME = 'Road <1> & "=2"'
SPACE = {"": "http://www.landxml.org/schema/LandXML-1.2"}


class Delivery:
    def __init__(self, folder, standard):
        self.folder = folder
        dem = folder / "dem.tif"
        options = dict(xRes=30, yRes=30, resampleAlg="cubic", outputType=gdal.GDT_Float32)
        gdal.Warp(str(dem), str(SAMPLE), dstSRS="EPSG:32616", **options)
        shipped = (ROOT / "data" / "standards" / f"{standard}.toml").read_text()
        named = text_file(folder / "s.toml", f"name = '{NAME}'\n{shipped}")
        outputs = [word for kind in FILES for word in ("-o", self[kind])]
        run("design", dem, *ENDS, "--standard", named, *outputs, "--curves", folder / "c.csv")
        self.features = json.loads(self["geojson"].read_text())["features"]
        self.line = Inspection(self.features[0], Dem(dem), standard_of(standard)).check()
        self.figures = self.line.claimed
        self.stations = np.linspace(0, self.figures["length_m"], len(self.line.z))

    def __getitem__(self, kind):
        return self.folder / f"r.{kind}"

    def at(self, stations):
        values = (*self.line.xy.T, self.line.z)
        return np.transpose([np.interp(stations, self.stations, one) for one in values])


@pytest.fixture(scope="module", params=["forest-road", "hiking-trail"])
def delivery(request, tmp_path_factory):
    return Delivery(tmp_path_factory.mktemp("design"), request.param)


def columns_of(path):
    rows = list(csv.DictReader(path.read_text().splitlines()))
    words = ("design", "turns")
    return {
        key: np.array([row[key] for row in rows], str if key in words else float) for key in rows[0]
    }


def numbers(node):
    return np.array(node.text.split(), float)


def rebuilt(alignment, stations):
    """Easting, northing and height, from the points of the elements and the profile alone."""
    places, done = np.zeros(len(stations), complex), 0
    for element in alignment.find("CoordGeom", SPACE):
        start, *centre, end = (complex(*numbers(point)[::-1]) for point in element)
        along, length = stations - done, abs(end - start)
        line = start + (end - start) / length * along
        if centre:
            sense, radius = 1 if element.get("rot") == "ccw" else -1, abs(start - centre[0])
            length = radius * (
                sense * np.angle((end - centre[0]) / (start - centre[0])) % (2 * np.pi)
            )
            line = centre[0] + (start - centre[0]) * np.exp(1j * sense * along / radius)
        places, done = np.where(along >= 0, line, places), done + length
    assert done == pytest.approx(float(alignment.get("length")), abs=0.005)
    nodes = list(alignment.find("Profile/ProfAlign", SPACE))
    at, level = np.transpose([numbers(node) for node in nodes])
    halves = np.array([float(node.get("length", 0)) / 2 for node in nodes])
    assert np.all(np.diff(at) > halves[1:] + halves[:-1] - 1e-5)
    heights = np.interp(stations, at, level)
    for middle, half, change in zip(at[1:], halves[1:], np.diff(np.diff(level) / np.diff(at))):
        heights += change * np.maximum(half - np.abs(stations - middle), 0) ** 2 / (4 * half)
    return np.c_[places.real, places.imag, heights]


def test_landxml_rebuilds_the_line_within_a_centimetre(delivery):
    root = ElementTree.parse(delivery["xml"]).getroot()
    assert root.find("CoordinateSystem", SPACE).get("epsgCode") == "32616"
    line = rebuilt(root.find("Alignments/Alignment", SPACE), delivery.stations)
    assert np.abs(line - delivery.at(delivery.stations)).max() < 0.005
    assert len(root.findall(".//Curve", SPACE)) == delivery.figures["curves"] > 3


@needs_shared
@pytest.mark.skipif(not shutil.which("xmllint"), reason="needs xmllint")
def test_landxml_passes_its_schema(delivery):
    schema = SHARED / "schemas" / "LandXML-1.2.xsd"
    subprocess.run(
        ["xmllint", "--nonet", "--noout", "--schema", schema, delivery["xml"]], check=True
    )


def test_the_drawing_is_in_metres_and_has_the_line_and_its_stakes(delivery):
    drawing = ezdxf.readfile(delivery["dxf"])
    assert drawing.units == ezdxf.units.M and not drawing.audit().has_errors
    space = drawing.modelspace()
    (line,) = space.query('POLYLINE[layer=="CENTRE_LINE"]')
    assert np.abs(np.array(list(line.points())) - delivery.at(delivery.stations)).max() < 0.005
    assert {"FORMATION", "CUT", "FILL", "STAKES"} <= {entity.dxf.layer for entity in space}
    assert "0+020" in [label.plain_text().strip() for label in space.query("MTEXT")]


def test_stakes_lie_on_the_line_and_their_volumes_add_up(delivery):
    stakes, line = columns_of(delivery["csv"]), delivery.line
    stations = stakes["station_m"]
    assert np.all(np.diff(stations)[:-1] == 20) and stations[-1] == delivery.figures["length_m"]
    places = np.c_[stakes["easting"], stakes["northing"], stakes["design_m"]]
    assert np.abs(places - delivery.at(stations)).max() < 0.04
    assert project(stakes["lon"][3], stakes["lat"][3], "EPSG:4326", "EPSG:32616") == pytest.approx(
        places[3, :2], abs=0.005
    )
    assert stakes["ground_m"] == pytest.approx(line.dem.at(places), abs=0.002)
    bearing = np.radians(stakes["bearing_deg"])
    ahead = np.c_[np.sin(bearing), np.cos(bearing)]
    chords = (delivery.at(stations + 0.05) - delivery.at(stations - 0.05))[1:-1] * 10
    assert np.abs(chords[:, :2] - ahead[1:-1]).max() < 0.1
    assert np.median(np.abs(100 * chords[:, 2] - stakes["grade_pct"][1:-1])) < 0.02
    left = ahead[:, ::-1] * [-1, 1]
    across = line.dem.at(places[:, :2] + left) - line.dem.at(places[:, :2] - left)
    assert np.median(np.abs(50 * across - stakes["side_slope_pct"])) < 0.2
    for kind in "cut", "fill":
        assert stakes[f"{kind}_m3"][-1] == delivery.figures[f"{kind}_m3"]
        assert np.all(np.diff(stakes[f"{kind}_m3"]) >= 0)
        assert 20 * stakes[f"{kind}_m2"].sum() == near(delivery.figures[f"{kind}_m3"], 0.25)


def test_the_list_of_curves_agrees_with_the_line(delivery):
    curves = columns_of(delivery.folder / "c.csv")
    assert len(curves["curve"]) == delivery.figures["curves"]
    assert curves["radius_m"].min() == delivery.figures["min_radius_m"]
    middles = (curves["start_m"] + curves["end_m"]) / 2
    bends = np.interp(middles, delivery.stations[1:-1], delivery.line.curvature)
    signed = np.where(curves["turns"] == "left", 1, -1) / curves["radius_m"]
    is_long = curves["length_m"] > 4 * delivery.stations[1]
    assert bends[is_long] == pytest.approx(signed[is_long], abs=2e-3)
    centres = np.c_[curves["centre_easting"], curves["centre_northing"]]
    radii = np.hypot(*(delivery.at(middles)[:, :2] - centres).T)
    assert radii == pytest.approx(curves["radius_m"], abs=0.05)


def test_the_footprint_is_valid_and_as_wide_as_the_sections(delivery):
    assert all(geometry_of(feature).IsValid() for feature in delivery.features)
    areas = {
        fields["kind"]: shape.Area()
        for fields, shape in read_features(delivery["gpkg"], "footprint")
    }
    line, width = delivery.line, delivery.line.standard["width_m"]
    assert areas["formation"] == near(width * line.stations[-1], 0.002)
    assert areas["cut"] + areas["fill"] == near(line.summed(sum(line.catches) - width), 0.06)
    ((fields, shape),) = read_features(delivery["gpkg"], "centre_line")
    assert fields == delivery.figures and shape.Length() == near(line.stations[-1])
    assert ogr.Open(str(delivery["kml"])).GetLayer("footprint").GetFeatureCount() >= 3


def test_gpx_has_a_waypoint_for_each_stake(delivery):
    stakes, points = columns_of(delivery["csv"]), read_features(delivery["gpx"], "waypoints")
    assert len(points) == len(stakes["lon"]) + delivery.figures["reversals"]
    fields, point = points[5]
    assert fields["name"] == "0+100" and fields["ele"] == pytest.approx(
        stakes["design_m"][5], abs=0.001
    )
    assert point.GetPoint_2D() == pytest.approx((stakes["lon"][5], stakes["lat"][5]), abs=1e-7)
    assert len(read_features(delivery["gpx"], "tracks")) == 1


def text_of(path):
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext")
    return subprocess.run(
        ["pdftotext", "-layout", path, "-"], capture_output=True, text=True
    ).stdout


def test_the_sheets_hold_the_quantities_and_every_curve(delivery):
    text = text_of(delivery["pdf"])
    assert f"{delivery.figures['cost']:,.0f} ({NAME})" in text
    assert "0+000" in text and "-+" not in text
    assert len(re.findall(r"R\d+ +\d+\+\d+\.\d ", text)) >= delivery.figures["reversals"]
    for title in "Plan and quantities", "Mass haul", "largest sections", "EPSG:32616":
        assert title in text
    assert len(re.findall(r"C\d+ +\d+\+\d+\.\d +(left|right)", text)) == delivery.figures["curves"]


def test_a_dem_in_degrees_is_set_out_in_utm_and_imperial_sheets_are_in_feet(tmp_path):
    outputs = ["-o", "r.geojson", "-o", "r.csv", "-o", "r.xml", "-o", "r.pdf"]
    done = run(
        "design", SAMPLE, *ENDS, "--standard", "forest-road", "--units", "imperial", *outputs
    )
    feature = json.loads((tmp_path / "r.geojson").read_text())["features"][0]
    figures, stakes = feature["properties"], columns_of(tmp_path / "r.csv")
    assert stakes["station_ft"][1] == 50
    assert stakes["cut_yd3"][-1] == near(figures["cut_m3"] / 0.9144**3)
    assert f"{figures['length_m'] / 1609.344:.2f} mi" in done.stderr and "EPSG:32616" in done.stderr
    alignment = ElementTree.parse("r.xml").getroot().find("Alignments/Alignment", SPACE)
    written = np.array(feature["geometry"]["coordinates"])
    line = rebuilt(alignment, np.linspace(0, figures["length_m"], len(written)))
    for place, (lon, lat, height) in zip(line[::100], written[::100]):
        assert place == pytest.approx(
            [*project(lon, lat, "EPSG:4326", "EPSG:32616"), height], abs=0.005
        )
    for text in done.stderr, text_of("r.pdf"):
        assert "yd³" in text and not re.search(r"\d k?m\b", text)


def test_a_system_in_feet_is_set_out_in_feet():
    gdal.Warp("dem.tif", str(SAMPLE), dstSRS="EPSG:2274", outputType=gdal.GDT_Float32)
    words = ["--standard", "forest-road", "--z-unit", "m", "-o", "r.xml", "-o", "r.dxf"]
    run("design", "dem.tif", *ENDS, *words)
    root = ElementTree.parse("r.xml").getroot()
    assert root.find("Units/Imperial", SPACE).get("linearUnit") == "USSurveyFoot"
    start = project(-84.39, 36.70, "EPSG:4326", "EPSG:2274")
    assert numbers(root.find(".//Start", SPACE))[::-1] == pytest.approx(start, abs=0.01)
    assert ezdxf.readfile("r.dxf").units == ezdxf.units.FT


def test_a_design_replaces_its_own_package_but_not_a_project(delivery):
    words = ["design", SAMPLE, "--from", "-84.39,36.70", "--to", "-84.389,36.70"]
    words += ["--standard", "forest-road", "-o", shutil.copy(delivery["gpkg"], "r.gpkg")]
    run(*words)
    ogr.Open("r.gpkg", update=1).CreateLayer("parcels")
    assert "holds other layers" in refusal(*words)
