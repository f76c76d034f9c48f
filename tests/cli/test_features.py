"""Vector files and tables as programs and devices save them. Nothing is dropped without a word."""

import json
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal, ogr

from support import BIN, SAMPLE, STOPS, box, cost, features, near, raster, read_features, refusal
from support import crs_of, project, route, run, shapes, text_file, unsanitized

ACROSS = ["d.tif", "--from", "20,-200", "--to", "370,-200", "--model", "distance"]
WALL = box(-84.31, 36.3, -84.30, 36.9)
WALK = [(-84.30, 36.60), (-84.29, 36.61), (-84.28, 36.60), (-84.27, 36.61)]
KML = '<kml xmlns="http://www.opengis.net/kml/{}"><Document>{}</Document></kml>'
GPX = (
    '<gpx version="1.1" creator="a test" xmlns="http://www.topografix.com/GPX/1/1" '
    'xmlns:gpxx="http://www.garmin.com/xmlschemas/GpxExtensions/v3">{}</gpx>'
)


@pytest.fixture(autouse=True)
def level_ground(in_own_folder):
    raster("d.tif", np.ones((40, 40)))


def line_through(points):
    return "LINESTRING(" + ",".join(f"{x} {y}" for x, y in points) + ")"


def lengths(path):
    return [f["properties"]["length_m"] for f in features("measure", SAMPLE, "--track", path)]


def walk_length():
    return near(lengths(shapes("walk.geojson", line_through(WALK)))[0], 1e-6)


def collection(path, *geometries):
    listed = [{"type": "Feature", "properties": {}, "geometry": one} for one in geometries]
    return text_file(path, json.dumps({"type": "FeatureCollection", "features": listed}))


def test_a_package_of_tiles_and_vectors_asks_which():
    gdal.Translate(
        "both.gpkg",
        str(SAMPLE),
        outputType=gdal.GDT_Byte,
        scaleParams=[[0, 1, 0, 0]],
        creationOptions=["RASTER_TABLE=picture"],
    )
    gdal.VectorTranslate(
        "both.gpkg", shapes("w.geojson", WALL), accessMode="update", layerName="closure"
    )
    message = refusal("route", SAMPLE, *STOPS, "--avoid", "both.gpkg")
    assert "picture" in message and "closure" in message
    run("route", SAMPLE, *STOPS, "--avoid", "both.gpkg:closure", status=1)
    assert cost(SAMPLE, *STOPS, "--avoid", "both.gpkg:picture") == near(cost(SAMPLE, *STOPS))


@pytest.mark.parametrize("kind", ["kml", "kmz"])
def test_a_picture_in_a_kml_file_is_no_barrier(kind):
    gdal.Translate("p.png", str(SAMPLE), outputType=gdal.GDT_Byte)
    sides = "<north>37</north><south>36</south><east>-84</east><west>-85</west>"
    overlay = "<GroundOverlay><Icon><href>p.png</href></Icon>"
    overlay += f"<LatLonBox>{sides}</LatLonBox></GroundOverlay>"
    closed = box(-84.33, 36.55, -84.28, 36.65)
    placemark = f"<Placemark>{ogr.CreateGeometryFromWkt(closed).ExportToKML()}</Placemark>"
    text_file("c.kml", KML.format("2.2", overlay + placemark))
    with zipfile.ZipFile("c.kmz", "w") as archive:
        archive.write("c.kml", "doc.kml")
        archive.write("p.png")
    expected = cost(SAMPLE, *STOPS, "--avoid", shapes("c.geojson", closed))
    assert cost(SAMPLE, *STOPS, "--avoid", f"c.{kind}") == near(expected) != cost(SAMPLE, *STOPS)


def test_a_null_height_drops_nothing():
    good = {"type": "Point", "coordinates": [390, -390]}
    ring = [[200, 50, None], [210, 50, 1], [210, -500, 1], [200, -500, 1], [200, 50, None]]
    speck = [[0, 0], [1, 0], [1, -1], [0, 0]]
    for wall in (
        {"type": "LineString", "coordinates": ring},
        {"type": "Polygon", "coordinates": [ring]},
        {"type": "MultiPolygon", "coordinates": [[speck], [ring]]},
        {
            "type": "GeometryCollection",
            "geometries": [good, {"type": "Polygon", "coordinates": [ring]}],
        },
    ):
        run("route", *ACROSS, "--avoid", collection("w.geojson", good, wall), status=1)
    stops = [{"type": "Point", "coordinates": at} for at in ([0, 0], [300, 0, None], [300, -300])]
    assert cost(
        "d.tif", "--points", collection("p.geojson", *stops), "--model", "distance"
    ) == near(600)


def test_a_feature_that_cannot_be_used_is_named():
    good = {"type": "Point", "coordinates": [390, -390]}
    broken = {"type": "LineString", "coordinates": [[200, 50], [None, -500]]}
    assert "feature 2" in refusal(
        "route", *ACROSS, "--avoid", collection("w.geojson", good, broken)
    )
    empty = collection("e.geojson", good, None, good)
    assert "feature 2 has no geometry" in run("route", *ACROSS, "--avoid", empty).stderr
    assert "feature 2" in refusal("route", "d.tif", "--points", empty)
    far = shapes("far.geojson", "POINT(10 -10)", "POINT(9000 -9000)")
    assert (
        "1 of its 2 features is outside"
        in run("surface", "d.tif", "--from", far, "-o", "s.tif").stderr
    )
    mixed = shapes("m.geojson", box(-50, 50, 450, -450), "LINESTRING(0 0,50 -50)")
    assert "only its polygons" in run("route", *ACROSS, "--within", mixed).stderr
    assert "only its lines" in run("route", *ACROSS, "--trails", mixed).stderr
    assert (
        "1 polygon is left out"
        in run(
            "measure",
            "d.tif",
            "--track",
            shapes("n.geojson", box(0, 0, 9, -9), "LINESTRING(0 0,50 -50)"),
        ).stderr
    )


def test_parts_that_overlap_far_beyond_the_dem_still_block():
    parts = ",".join(box(x, 9000, x + 60, -9000)[len("POLYGON") :] for x in (150, 152))
    run("route", *ACROSS, "--avoid", shapes("w.geojson", f"MULTIPOLYGON({parts})"), status=1)
    words = ["--from", "180,-200", "--to", "180,-100", "--avoid", "w.geojson"]
    assert "barrier" in refusal("route", "d.tif", *words)


def test_thin_friction_costs_its_share():
    dem = raster("c.tif", np.ones((5, 21)), cell=30)
    words = [dem, "--from", "0,-60", "--to", "600,-60", "--model", "distance", "--neighbors", "4"]
    strip = shapes("s.geojson", box(305, 500, 325, -500))
    assert cost(*words, "--friction", strip, "--factor", "1000") == near(580 + 20 * 1000)
    classes = np.ones((30, 126))
    classes[:, 64:68] = 2
    fine = raster("f.tif", classes, transform=(-15, 5, 0, 15, 0, -5))
    table = text_file("c.csv", "value,factor\n1,1\n2,1000\n")
    assert cost(*words, "--friction", fine, "--classes", table) == near(580 + 20 * 1000)


def test_friction_polygons_cover_what_geos_says():
    shape = ogr.CreateGeometryFromWkt(
        "POLYGON((-40 13,333 -77,215 -140,420 -431,31 -305,-40 13),"
        "(90 -100,170 -130,101 -220,90 -100))"
    )
    layer = [
        "--friction",
        shapes("s.geojson", shape.ExportToWkt()),
        "--factor",
        "3",
        "--model",
        "distance",
    ]
    for row in (0, 7, 13, 30, 39):
        track = shapes("t.geojson", f"LINESTRING(-4.999 {-10 * row},394.999 {-10 * row})")
        covered = shape.Intersection(
            ogr.CreateGeometryFromWkt(box(-5, 5 - 10 * row, 395, -5 - 10 * row))
        ).Area()
        (measured,) = features("measure", "d.tif", "--track", track, *layer)
        assert measured["properties"]["cost"] == near(400 + 2 * covered / 10)


@pytest.mark.parametrize("off", [-1e-4, 0, 1e-4])
def test_a_line_along_a_border_costs_the_same_on_either_side(off):
    friction = raster("f.tif", np.tile(1 + (np.arange(40) > 9), (40, 1)))
    track = shapes("t.geojson", f"LINESTRING({95 + off} 0,{95 + off} -300)")
    (found,) = features(
        "measure", "d.tif", "--track", track, "--friction", friction, "--model", "distance"
    )
    assert found["properties"]["cost"] == near(450)


@pytest.mark.parametrize("kind", ["csv", "czml", "gpx", "kml", "gpkg", "shp", "geojson"])
def test_what_is_written_reads_back_as_the_same_lines(kind):
    parts = ",".join(line_through(part)[len("LINESTRING") :] for part in (WALK[:2], WALK[2:]))
    drawn = [f"MULTILINESTRING({parts})", line_through(WALK), line_through(WALK[::-1])]
    shapes("t.geojson", *drawn, properties=[{"name": "Same"}] * 3)
    run("measure", SAMPLE, "--track", "t.geojson", "-o", f"r.{kind}")
    assert lengths(f"r.{kind}") == pytest.approx(lengths("t.geojson"), rel=1e-6)


def test_a_gpx_route_is_its_stops_and_its_whole_shape():
    def tag(name, point, inside=""):
        return f'<{name} lon="{point[0]}" lat="{point[1]}">{inside}</{name}>'

    bends = "".join(tag("gpxx:rpt", point) for point in WALK[1:3])
    shape = f"<gpxx:RoutePointExtension>{bends}</gpxx:RoutePointExtension>"
    shape = f"<name>A</name><extensions>{shape}</extensions>"
    waypoints = tag("wpt", (-84.2, 36.5)) + tag("wpt", (-84.4, 36.7))
    way = f"<rte>{tag('rtept', WALK[0], shape)}{tag('rtept', WALK[3], '<name>B</name>')}</rte>"
    gpx = text_file("r.gpx", GPX.format(waypoints + way))
    done = run("route", SAMPLE, "--points", gpx)
    (found,) = json.loads(done.stdout)["features"]
    assert (
        found["geometry"]
        == route(SAMPLE, "--from", "-84.3,36.6", "--to", "-84.27,36.61")["geometry"]
    )
    assert found["properties"]["name"] == "A to B" and "waypoints" in done.stderr
    assert lengths(gpx) == [walk_length()]
    assert "2 routes" in refusal(
        "route", SAMPLE, "--points", text_file("s.gpx", GPX.format(way * 2))
    )


def device_files():
    fixes = [*WALK[:2], None, *WALK[2:]]
    position = "<Position><LatitudeDegrees>{1}</LatitudeDegrees>"
    position += "<LongitudeDegrees>{0}</LongitudeDegrees></Position>"
    points = [f"<Trackpoint>{position.format(*fix) if fix else ''}</Trackpoint>" for fix in fixes]
    laps = "".join(
        f"<Lap><Track>{''.join(part)}</Track></Lap>" for part in (points[:2], points[2:])
    )
    zeroed = [fix or (0, 0) for fix in fixes]
    coords = "".join(
        f"<when>2020-01-01T0{i}:00:00Z</when><coord>{x} {y} 0</coord>"
        for i, (x, y) in enumerate(zeroed)
    )
    track = "".join(f'<trkpt lon="{x}" lat="{y}"/>' for x, y in zeroed)
    return {
        "t.tcx": '<?xml version="1.0"?><TrainingCenterDatabase '
        'xmlns="http://www.garmin.com/xmlschemas/TrainingCenterDatabase/v2">'
        f"<Activities><Activity>{laps}</Activity></Activities></TrainingCenterDatabase>",
        "t.kml": KML.format("2.3", f"<Placemark><Track>{coords}</Track></Placemark>"),
        "t.gpx": GPX.format(f"<trk><trkseg>{track}</trkseg></trk>"),
        "blank.csv": "time,lon,lat\n"
        + "".join("9,{},{}\n".format(*fix or ("", "")) for fix in fixes),
        "zero.csv": "lon,lat\n" + "".join(f"{x},{y}\n" for x, y in zeroed),
    }


@pytest.mark.parametrize("name", device_files())
def test_tracks_as_devices_save_them(name):
    text_file(name, device_files()[name])
    assert lengths(name) == [walk_length()]
    assert "1 point with no position" in run("measure", SAMPLE, "--track", name).stderr


def test_a_format_that_is_not_read_says_what_to_do():
    Path("t.fit").write_bytes(b"\x0e\x10\x00\x00\x00\x00\x00\x00.FIT\x00\x00")
    assert "export it as GPX" in refusal("measure", SAMPLE, "--track", "t.fit")


@pytest.mark.parametrize(
    "text",
    ['WKT\n"{}"\n', "WKT\n{}\n", 'Closures\n\nname,wkt\nA,"{}"\n', "sep=;\nname;WKT\nA;{}\n"],
)
def test_a_table_of_shapes(text):
    run("route", SAMPLE, *STOPS, "--avoid", text_file("w.csv", text.format(WALL)), status=1)
    assert lengths(text_file("t.csv", text.format(line_through(WALK)))) == [walk_length()]


@pytest.mark.parametrize("kind", ["xlsx", "ods"])
def test_points_in_a_spreadsheet(kind):
    table = text_file("p.csv", "a,b,c\nHuts,,\nName,Lat,Lon\nA,36.7,-84.39\nB,36.49,-84.23\n")
    gdal.VectorTranslate(f"p.{kind}", table, format=kind.upper(), layerName="huts")
    found = route(SAMPLE, "--points", f"p.{kind}")
    assert (found["geometry"], found["properties"]["name"]) == (
        route(SAMPLE, *STOPS)["geometry"],
        "A to B",
    )
    assert "barrier" in refusal("route", SAMPLE, *STOPS, "--avoid", f"p.{kind}")
    gdal.VectorTranslate(f"p.{kind}", table, accessMode="update", layerName="more")
    assert "huts, more" in refusal("route", SAMPLE, "--points", f"p.{kind}")
    assert route(SAMPLE, "--points", f"p.{kind}:more") == found


def test_shapefiles_in_folders_in_a_zip():
    Path("z/inner").mkdir(parents=True)
    gdal.VectorTranslate("z/inner/wall.shp", shapes("w.geojson", WALL))
    run("route", SAMPLE, *STOPS, "--avoid", shutil.make_archive("one", "zip", "z"), status=1)
    gdal.VectorTranslate("z/speck.shp", shapes("s.geojson", "POINT(-84.1 36.7)"))
    two = shutil.make_archive("two", "zip", "z")
    assert "inner/wall.shp, speck.shp" in refusal("route", SAMPLE, *STOPS, "--avoid", two)
    run("route", SAMPLE, *STOPS, "--avoid", f"{two}:wall", status=1)


def test_a_ring_that_is_not_closed():
    ring = [[200, -100], [220, -100], [220, -300], [200, -300]]
    costs = [
        cost(
            *ACROSS,
            "--avoid",
            collection("r.geojson", {"type": "Polygon", "coordinates": [one]}),
            "--clearance",
            "30m",
        )
        for one in (ring, ring + ring[:1])
    ]
    assert costs[0] == costs[1] > 400


def test_gpx_suits_a_device():
    fine = {"transform": (5e5, 1, 0, 4e6, 0, -1), "crs": "EPSG:32611"}
    dem = raster("f.tif", np.tile(100.5 + np.sin(np.arange(12_010) / 300), (3, 1)), **fine)
    words = ["route", dem, "--from", "500001.5,3999998.5", "--to", "512001.5,3999998.5"]
    run(*words, "-o", "r.gpx")
    ((fields, line),) = read_features("r.gpx", "tracks")
    assert fields["name"] and 1000 < line.GetGeometryRef(0).GetPointCount() < 10_000
    (measured,) = features("measure", dem, "--track", "r.gpx")
    assert measured["properties"]["cost"] == near(cost(*words[1:]), 1e-6)
    dem = raster(
        "e.tif", np.ones((9, 200)), transform=(179.9, 0.001, 0, 0.005, 0, -0.001), crs="EPSG:4326"
    )
    words = ["route", dem, "--from", "179.95,0.001", "--via", "180,0", "--to", "-179.95,0"]
    run(*words, "-o", "r.gpx")
    assert all(
        -180 <= float(lon) < 180 for lon in re.findall(r'lon="(.*?)"', Path("r.gpx").read_text())
    )
    (measured,) = features("measure", dem, "--track", "r.gpx")
    assert measured["properties"]["cost"] == near(cost(*words[1:]), 1e-6)


def many_pairs(count):
    starts = np.random.default_rng(1).uniform((-84.4, 36.46), (-84.25, 36.6), (count, 2))
    rows = "".join(f"{x:.5f},{y:.5f},{x + 0.12:.5f},{y + 0.001:.5f}\n" for x, y in starts)
    return ["--pairs", text_file("p.csv", "lon1,lat1,lon2,lat2\n" + rows), "--neighbors", "4"]


@unsanitized
@pytest.mark.parametrize(
    "kinds, status", [(["geojson", "csv", "gpkg", "shp"], 0), (["kml"], 3), (["czml"], 3)]
)
def test_a_batch_stays_within_the_memory_limit(kinds, status):
    outputs = [word for kind in kinds for word in ("-o", f"r.{kind}")]
    command = ["time", "-f", "%M", BIN / "switchback", "route", SAMPLE, *many_pairs(8000), *outputs]
    done = subprocess.run([*command, "--memory", "160MB"], capture_output=True, text=True)
    assert done.returncode == status and int(done.stderr.split()[-1]) < 160 * 1024, done.stderr
    if status == 0:
        costs = [fields["cost"] for fields, _ in read_features("r.gpkg")]
        assert costs == [
            f["properties"]["cost"] for f in json.loads(Path("r.geojson").read_text())["features"]
        ]
        assert len(costs) == len(read_features("r.shp")) == 8000
        assert Path("r.csv").read_text().splitlines()[-1].startswith("8000,")


def test_kml_keeps_a_feature_with_an_icon_and_refuses_links():
    data = '<ExtendedData><Data name="icon"><value>fence</value></Data></ExtendedData>'
    wall = f"<Placemark>{data}{ogr.CreateGeometryFromWkt(WALL).ExportToKML()}</Placemark>"
    run("route", SAMPLE, *STOPS, "--avoid", text_file("w.kml", KML.format("2.2", wall)), status=1)
    link = "<NetworkLink><Link><href>w.kml</href></Link></NetworkLink>"
    linked = text_file("l.kml", KML.format("2.2", link + wall))
    assert "links to other files" in refusal("route", SAMPLE, *STOPS, "--avoid", linked)


def test_a_null_height_that_cannot_be_mended_is_refused():
    ring = [[200, 50, None], [210, 50, 1], [210, -500, 1], [200, 50, None]]
    wall = {"type": "MultiPolygon", "coordinates": [[[[0, 0], [1, 0], [1, -1], [0, 0]]], [ring]]}
    line = json.dumps({"type": "Feature", "properties": {}, "geometry": wall}) + "\n"
    for path in (text_file("w.geojson", json.dumps(wall)), text_file("w.geojsonl", line * 2)):
        assert "null" in refusal("route", *ACROSS, "--avoid", path)


def test_bands_that_are_not_read_are_named():
    colour = raster("c.tif", np.ones((3, 40, 40)), kind=gdal.GDT_Byte)
    assert "colour image" in refusal("route", *ACROSS, "--avoid", colour)
    two = raster("t.tif", np.zeros((2, 40, 40)))
    assert "first of its 2 bands" in run("route", *ACROSS, "--avoid", two).stderr


def test_a_raster_barrier_beyond_the_dem_keeps_its_clearance():
    cells = np.zeros((50, 40))
    cells[:8] = 1
    barrier = ["--avoid", raster("b.tif", cells, transform=(-5, 10, 0, 105, 0, -10))]
    ends = ["--from", "20,-10", "--to", "370,-10"]
    assert "barrier" in refusal("route", "d.tif", *ends, *barrier, "--clearance", "100m")


def test_a_table_follows_its_prj_and_its_shapes():
    places = [project(x, y, "EPSG:4326", "EPSG:26716") for x, y in WALK]
    text_file("t.csv", "x,y\n" + "".join(f"{x},{y}\n" for x, y in places))
    text_file("t.prj", crs_of("EPSG:26716").ExportToWkt())
    assert lengths("t.csv") == [walk_length()]
    both = text_file("b.csv", f'lon,lat,WKT\n-84.3,36.6,"{line_through(WALK)}"\n')
    assert lengths(both) == [walk_length()]
    thousand = text_file("k.csv", f'WKT,f\n"{box(100, 0, 200, -400)}","1,000"\n')
    assert "1,000" in refusal("route", *ACROSS, "--friction", thousand, "--factor", "f")


def test_the_points_of_two_tracks_stay_two_tracks():
    points = [f'<trkpt lon="{x}" lat="{y}"/>' for x, y in WALK]
    tracks = "".join(
        f"<trk><trkseg>{''.join(part)}</trkseg></trk>" for part in (points[:2], points[2:])
    )
    gpx = text_file("t.gpx", GPX.format(tracks))
    assert lengths(f"{gpx}:track_points") == lengths(gpx) and len(lengths(gpx)) == 2


@pytest.mark.parametrize("name, driver", [("many.gpkg", "GPKG"), ("many.shp", "ESRI Shapefile")])
@pytest.mark.parametrize("missing", [None, 2100])
def test_a_large_indexed_layer_names_a_feature_with_no_shape(name, driver, missing):
    dataset = ogr.GetDriverByName(driver).CreateDataSource(name)
    layer = dataset.CreateLayer("many", geom_type=ogr.wkbPoint, options=["SPATIAL_INDEX=YES"])
    layer.StartTransaction()
    for number in range(1, 2501):
        feature = ogr.Feature(layer.GetLayerDefn())
        if number != missing:
            feature.SetGeometry(ogr.CreateGeometryFromWkt(f"POINT({number / 7} -{number % 50})"))
        layer.CreateFeature(feature)
    layer.CommitTransaction()
    del layer, dataset
    said = run("route", *ACROSS, "--avoid", name).stderr
    assert ("feature 2100 has no geometry" in said) if missing else ("geometry" not in said)


def test_a_table_of_routes_is_a_layer_of_lines():
    rows = ["fence,200,50", "fence,200,-450", "post,100,-100"]
    fence = text_file("f.csv", "\n".join(["route,x,y", *rows]))
    assert "joined into lines" in run("route", *ACROSS, "--avoid", fence, status=1).stderr
    posts = text_file("p.csv", "\n".join(["name,x,y", *rows]))
    assert cost(*ACROSS, "--avoid", posts) == near(350)
    run("route", "d.tif", "--from", "200,0", "--to", "200,-390", "-o", "ours.csv")
    run("route", *ACROSS, "--avoid", "ours.csv", status=1)


def test_a_comma_in_a_table_s_text_stays():
    raster("d.tif", np.ones((40, 40)))
    wall = box(180, 50, 220, -450)
    table = text_file(
        "w.csv", f'district,WKT\n"Campbell, North","{wall}"\nSouth,"{box(0, 0, 9, -9)}"\n'
    )
    run("route", *ACROSS, "--avoid", table, "--where", "district = 'Campbell, North'", status=1)
    assert cost(*ACROSS, "--avoid", table, "--where", "district = 'South'") == near(350)


def test_a_filter_never_passes_over_a_file():
    raster("d.tif", np.ones((40, 40)))
    trails = shapes("t.geojson", "LINESTRING(20 -200,370 -200)", properties=[{"kind": "path"}])
    area = shapes("a.geojson", box(0, 0, 9, -9), properties=[{"kind": "x"}])
    layers = ["--avoid", area, "--trails", trails, "--trails-open", area]
    assert "next after" in refusal("route", *ACROSS, *layers, "--where", "kind = 'x'")


def test_only_a_null_among_the_coordinates_of_a_sequence_is_refused():
    raster("d.tif", np.ones((40, 40)))
    record = (
        '{"type":"Feature","properties":{"counts":[1,null],"coordinates":[2,null]},'
        '"geometry":{"type":"LineString","coordinates":[[200,50%s],[200,-450]]}}\n'
    )
    run("route", *ACROSS, "--avoid", text_file("a.geojsonl", 2 * (record % "")), status=1)
    broken = text_file("b.geojsonl", record % "" + record % ",null")
    assert "null in its coordinates" in refusal("route", *ACROSS, "--avoid", broken)


def test_parcels_that_share_borders_are_one_area():
    raster("d.tif", np.ones((40, 40)))
    parcels = [
        box(x, y, x + 13, y - 13) for x in range(-13, 400, 13) for y in range(-150, -250, -13)
    ]
    assert cost(*ACROSS, "--within", shapes("p.geojson", *parcels)) == near(350)
    del parcels[128:136]
    run("route", *ACROSS, "--within", shapes("p.geojson", *parcels), status=1)
