"""Each failure gets one message and its exit status, and damages nothing."""

import ctypes
import errno
import http.server
import os
import pty
import re
import resource
import signal
import subprocess
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal

from support import BIN, BUILD, SAMPLE, STOPS, cost, hills, raster, refusal, run, shapes
from support import text_file, unsanitized
from support import skip_unless_readable

TILED = "-co TILED=YES -co COMPRESS=DEFLATE"


def limited(kind, amount):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (amount, amount))}


def empty_vrt(path, cols, rows, inside=""):
    return text_file(
        path,
        f"""<VRTDataset rasterXSize="{cols}" rasterYSize="{rows}">
      <GeoTransform>-5, 10, 0, 5, 0, -10</GeoTransform>
      <VRTRasterBand dataType="Float32" band="1">{inside}</VRTRasterBand></VRTDataset>""",
    )


@pytest.mark.parametrize(
    "name", ["f.tif", "f.geojson", "f.csv", "f.gpkg", "f.zip", "f.map", "f.scen"]
)
@pytest.mark.parametrize("content", [None, b"", b"\x00\xffII*\x00 not what it seems\n" * 9])
def test_missing_empty_and_foreign_files(name, content):
    if content is not None:
        Path(name).write_bytes(content)
    uses = [["route", name, *STOPS], ["measure", SAMPLE, "--track", name]]
    uses += [["route", SAMPLE, option, name] for option in ("--points", "--pairs")]
    uses += [["route", SAMPLE, *STOPS, option, name] for option in ("--avoid", "--model")]
    for words in uses:
        assert name in refusal(*words)


@pytest.mark.parametrize(
    "name, options",
    [
        ("d.tif", TILED),
        ("d.tif", ""),
        ("d.asc", "-of AAIGrid"),
        ("d.bil", "-of EHdr"),
        ("d.envi", "-of ENVI"),
        ("d.img", "-of HFA"),
        ("d.nc", "-of netCDF"),
        ("d.nc", "-of netCDF -co FORMAT=NC4"),
        ("d.gpkg", "-of GPKG"),
        ("d.bt", "-of BT"),
    ],
)
def test_a_truncated_dem_is_never_read_as_holes_or_zeros(name, options):
    skip_unless_readable(name)
    gdal.Translate(name, str(SAMPLE), options=options)
    os.truncate(name, os.path.getsize(name) * 6 // 10)
    assert name in refusal("surface", name, "--from", "-84.39,36.70", "-o", "s.tif")
    assert not Path("s.tif").exists()


@pytest.mark.parametrize("use", ["dem", "vrt", "friction", "warped"])
def test_a_block_that_fails_to_decode_is_an_error(use):
    gdal.Warp(
        "d.tif",
        str(SAMPLE),
        options=TILED + (" -t_srs EPSG:32616 -dstnodata 0" if use == "warped" else ""),
    )
    gdal.BuildVRT("d.vrt", ["d.tif"])
    dataset = gdal.Open("d.tif")
    offset = int(dataset.GetRasterBand(1).GetMetadataItem("BLOCK_OFFSET_0_1", "TIFF"))
    with open("d.tif", "r+b") as file:
        file.seek(offset)
        file.write(b"\xff" * 3000)
    words = {"dem": ["d.tif"], "vrt": ["d.vrt"]}.get(use, [SAMPLE, "--friction", "d.tif"])
    assert "cannot be read" in refusal("route", *words, *STOPS)


def test_a_truncated_vector_file_is_an_error():
    lines = [f"LINESTRING(-84.4 {36.5 + i / 1000},-84.39 36.5)" for i in range(200)]
    for name in ("v.shp", "v.gpkg", "v.geojson", "v.kml"):
        gdal.VectorTranslate(name, shapes("source.json", *lines))
        os.truncate(name, os.path.getsize(name) * 6 // 10)
        assert name in refusal("route", SAMPLE, *STOPS, "--avoid", name)


def test_a_mosaic_with_a_missing_or_damaged_tile():
    Path("tiles").mkdir()
    for name, window in [("tiles/a.tif", (0, 0, 403, 170)), ("tiles/b.tif", (0, 170, 403, 174))]:
        gdal.Translate(name, str(SAMPLE), srcWin=window)
    gdal.BuildVRT("m.vrt", ["tiles/a.tif", "tiles/b.tif"])
    Path("tiles/b.tif").write_bytes(b"broken")
    assert "b.tif" in refusal("route", "tiles", *STOPS)
    os.remove("tiles/b.tif")
    for dem in (["m.vrt"], ["tiles/a.tif", "tiles/b.tif"]):
        assert "b.tif" in refusal("route", *dem, *STOPS)


@unsanitized
def test_absurd_sizes_and_counts_are_refused_quickly():
    capped = {"timeout": 20, **limited(resource.RLIMIT_AS, 2 << 30)}
    assert "limit" in refusal("info", empty_vrt("v.vrt", 2_000_000_000, 2_000_000_000), **capped)
    assert "b.map" in refusal(
        "info", text_file("b.map", "type octile\nheight 60000\nwidth 60000\nmap\n..\n"), **capped
    )
    grid = "ncols 90000000\nnrows 9000000\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2 3\n"
    assert "g.asc" in refusal("info", text_file("g.asc", grid), **capped)
    many = text_file("p.csv", "lon,lat\n" + "-84.3,36.6\n" * 10_001)
    assert "10000" in refusal("route", SAMPLE, "--points", many, **capped)
    assert "limit" in refusal("matrix", SAMPLE, "--points", many, **capped)
    assert "1000000 rows" in refusal(
        "route", SAMPLE, "--points", text_file("q.csv", "x,y\n" + "1,1\n" * 1_000_001), **capped
    )
    assert "limit" in refusal(
        "route",
        SAMPLE,
        *STOPS,
        "--avoid",
        shapes("a.geojson", "POINT(-84.3 36.6)"),
        "--clearance",
        "900km",
        **capped,
    )
    wide = empty_vrt("w.vrt", 90_000_000, 90_000_000)
    assert "limit" in refusal(
        "surface", wide, "--from", "0,0", "--max-cost", "1min", "-o", "s.tif", **capped
    )


@unsanitized
def test_the_memory_limit_holds():
    flood = [
        "surface",
        empty_vrt("v.vrt", 40_000, 40_000),
        "--from",
        "0,0",
        "--neighbors",
        "4",
        "-o",
        "s.tif",
    ]
    assert "--memory" in refusal(*flood, status=3, **limited(resource.RLIMIT_AS, 1 << 30))
    command = ["time", "-f", "%M", BIN / "switchback", *flood, "--memory", "300MB"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 3 and "--memory" in done.stderr
    assert int(done.stderr.split()[-1]) < 300 * 1024


NUMERIC = {
    "route": "--speed:km/h --max-grade:% --max-climb:deg --max-descent:% --max-slope:deg "
    "--min-elevation:m --max-elevation: --snap:m --threads: --memory:GB --neighbors: "
    "--alternatives: --via:,1 --crs: --dem-crs: --z-unit:",
    "route --model wheeled": "--critical-grade:%",
    "route --avoid a.geojson": "--clearance:m",
    "route --trails a.geojson": "--off-trail:",
    "route --friction a.geojson": "--factor:",
    "corridor -o c.tif": "--within-pct:",
    "surface -o s.geojson": "--max-cost:h --isochrones:h",
}


@pytest.mark.parametrize("number", ["nan", "inf", "-1e300", "1e300", "1e999", ""])
def test_numbers_that_are_not_usable(number):
    shapes("a.geojson", "LINESTRING(-84.3 36.6,-84.31 36.6)")
    for command, options in NUMERIC.items():
        name, *rest = command.split()
        for option, unit in (pair.split(":") for pair in options.split()):
            message = refusal(
                name, SAMPLE, *STOPS[: 2 if name == "surface" else 4], *rest, option, number + unit
            )
            assert option in message or "a.geojson" in message


def test_wrong_usage():
    assert "12% or 12deg" in refusal("route", SAMPLE, *STOPS, "--max-grade", "12")
    assert "--frm" in refusal("route", SAMPLE, "--frm", "1,2")
    assert "--to" in refusal("route", SAMPLE, *STOPS[:2])
    assert "tobler, naismith" in refusal("route", SAMPLE, *STOPS, "--model", "hiker")
    assert "route" in run(status=2).stderr


def test_an_output_never_replaces_an_input():
    gdal.Translate("d.tif", str(SAMPLE))
    gdal.Translate("e.asc", str(SAMPLE))
    gdal.BuildVRT("d.vrt", ["d.tif"])
    os.symlink("d.tif", "link.tif")
    points = text_file("p.csv", "lon,lat\n-84.39,36.7\n-84.23,36.49\n")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for dem, output in [
        ("d.tif", "./d.tif"),
        ("d.tif", "link.tif"),
        ("d.vrt", "d.tif"),
        (".", "d.tif"),
    ]:
        assert "replace the input" in refusal("surface", dem, *STOPS[:2], "-o", output)
    assert "replace the input" in refusal("route", "d.tif", "--points", points, "-o", points)
    assert "replace the input" in refusal("route", "e.asc", *STOPS, "-o", "e.shp")
    assert before == {path: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize(
    "output",
    [
        "missing/r.geojson",
        "/proc/r.geojson",
        "r.docx",
        "folder.geojson",
        "ok.csv",
        "x" * 300 + ".csv",
    ],
)
def test_output_problems_show_before_the_search(output):
    Path("folder.geojson").mkdir()
    endless = [empty_vrt("v.vrt", 9_000_000, 9_000_000), "--from", "0,0", "--to", "8e7,-7e7"]
    assert output in refusal("route", *endless, "-o", "ok.csv", "-o", output, timeout=20)


@pytest.mark.parametrize(
    "extension", ["geojson", "gpx", "kml", "gpkg", "shp", "csv", "czml", "svg", "png", "tif"]
)
def test_a_full_disk_leaves_an_existing_file_intact(extension):
    words = ["surface", SAMPLE, *STOPS[:2]] if extension == "tif" else ["route", SAMPLE, *STOPS]
    output = text_file(f"r.{extension}", "precious")
    assert output in refusal(*words, "-o", output, status=3, **limited(resource.RLIMIT_FSIZE, 3000))
    assert [path.read_text() for path in Path().iterdir()] == ["precious"]


def test_a_closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    assert "standard output" in refusal("route", SAMPLE, *STOPS, status=3, stdout=writer)


@pytest.mark.parametrize("on_terminal", [True, False])
def test_ctrl_c_stops_long_work_which_shows_progress_only_on_a_terminal(on_terminal):
    reader, writer = pty.openpty() if on_terminal else os.pipe()
    output = text_file("s.tif", "precious")
    command = [
        BIN / "switchback",
        "surface",
        empty_vrt("v.vrt", 30_000, 30_000),
        "--from",
        "0,0",
        "--neighbors",
        "80",
        "-o",
        output,
    ]
    process = subprocess.Popen(command, stderr=writer)
    shown = os.read(reader, 100) if on_terminal else time.sleep(2) or b""
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=30) == 3
    shown += os.read(reader, 10_000)
    assert shown.rstrip().endswith(b"switchback: interrupted") and (b"%" in shown) == on_terminal
    assert Path(output).read_text() == "precious"


@pytest.fixture
def server():
    """Serves d.tif from loopback, and counts every connection."""
    content = Path(raster("d.tif", hills(30, 30))).read_bytes()

    class Handler(http.server.BaseHTTPRequestHandler):
        def setup(self):
            running.connections += 1
            super().setup()

        def do_GET(self):
            if self.path != "/d.tif":
                return self.send_error(404)
            wanted = re.match(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))
            first, last = (
                (int(wanted[1]), min(int(wanted[2]), len(content) - 1))
                if wanted
                else (0, len(content) - 1)
            )
            self.send_response(206 if wanted else 200)
            self.send_header("Content-Length", str(last - first + 1))
            self.send_header("Content-Range", f"bytes {first}-{last}/{len(content)}")
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(content[first : last + 1])

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    running = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    running.connections = 0
    running.url = f"http://127.0.0.1:{running.server_port}/d.tif"
    threading.Thread(target=running.serve_forever, daemon=True).start()
    yield running
    running.shutdown()


def test_only_a_typed_url_reaches_the_network(server, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    stops = ["--from", "0,0", "--to", "200,-200"]

    def naming(source):
        return empty_vrt(
            "local.tif",
            30,
            30,
            f"<SimpleSource><SourceFilename>{source}</SourceFilename></SimpleSource>",
        )

    for source in (
        f"/vsicurl/{server.url}",
        f"/vsicurl_streaming/{server.url}",
        server.url,
        f'NETCDF:"{server.url}":z',
    ):
        run("route", naming(source), *stops, status=2)
        run("route", "d.tif", *stops, "--avoid", naming(source), status=2)
    assert "--allow-network" in refusal("route", naming(server.url), *stops)
    refusal("route", "d.tif", *stops, "--dem-crs", server.url)
    assert server.connections == 0

    remote = naming(f"/vsicurl/{server.url}")
    assert (
        cost(server.url, *stops) == cost(remote, *stops, "--allow-network") == cost("d.tif", *stops)
    )
    assert server.connections > 0
    assert "--allow-network" in refusal("route", server.url, *stops, "--friction", remote)
    assert cost(server.url, *stops, "--friction", raster("f.tif", np.full((30, 30), 2))) > cost(
        "d.tif", *stops
    )


def without_seccomp():
    """Makes the kernel refuse any further filter, as one that lacks them does."""
    seccomp = ctypes.CDLL("libseccomp.so.2")
    seccomp.seccomp_init.restype = ctypes.c_void_p
    allow, refuse = ctypes.c_uint32(0x7FFF0000), 0x50000 | errno.ENOSYS
    rules = ctypes.c_void_p(seccomp.seccomp_init(allow))
    for call in (b"seccomp", b"prctl"):
        seccomp.seccomp_rule_add(rules, refuse, seccomp.seccomp_syscall_resolve_name(call), 0)
    assert seccomp.seccomp_load(rules) == 0


@unsanitized
def test_without_seccomp_local_files_open_and_reach_no_network(server, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    bare = {"preexec_fn": without_seccomp}
    stops = ["--from", "0,0", "--to", "200,-200"]

    def naming(path, source):
        element = f"<SimpleSource><SourceFilename>{source}</SourceFilename></SimpleSource>"
        return empty_vrt(path, 30, 30, element)

    run("route", naming("outer.vrt", naming("inner.vrt", "d.tif")), *stops, **bare)
    service = f"<Service name='TMS'><ServerUrl>{server.url}</ServerUrl></Service>"
    tiles = text_file("tiles.xml", f"<GDAL_WMS>{service}</GDAL_WMS>")
    for source in (f"/vsicurl/{server.url}", server.url, f'NETCDF:"{server.url}":z', tiles):
        inner = naming("inner.vrt", source)
        for dem in (inner, naming("outer.vrt", inner)):
            assert "--allow-network" in refusal("route", dem, *stops, **bare)
    naming(str(raster("masked.tif", np.ones((30, 30)))) + ".msk", f"/vsicurl/{server.url}")
    assert "--allow-network" in refusal("route", "d.tif", *stops, "--within", "masked.tif", **bare)
    assert server.connections == 0


def test_results_stay_apart_from_the_dem():
    Path("tiles").mkdir()
    gdal.Translate("tiles/d.tif", str(SAMPLE))
    gdal.BuildVRT("inner.vrt", ["tiles/d.tif"])
    gdal.BuildVRT("outer.vrt", ["inner.vrt"])
    assert "replace the input" in refusal("surface", "outer.vrt", *STOPS[:2], "-o", "tiles/d.tif")
    run("surface", "tiles", *STOPS[:2], "--model", "distance", "-o", "tiles/s.tif")
    assert "s.tif: is a result" in refusal("info", "tiles")


@unsanitized
@pytest.mark.parametrize("ends", [("0,0", "900000,-700000"), ("9000,-9000", "0,0")])
def test_a_fenced_in_stop_on_a_huge_dem_is_no_route(ends):
    fence = shapes("f.geojson", "LINESTRING(-50 -100,100 -100,100 50)")
    words = ["route", empty_vrt("v.vrt", 100_000, 100_000), "--from", ends[0], "--to", ends[1]]
    message = refusal(*words, "--avoid", fence, "--memory", "200MB", status=1)
    assert ("the goal is shut in" if ends[1] == "0,0" else "came within") in message


@unsanitized
@pytest.mark.parametrize("kibibytes", [16, 64])
def test_large_pages_are_never_shared_between_buffers(kibibytes):
    shim = {
        "LD_PRELOAD": str(BUILD / "tests/liblarge_pages.so"),
        "PAGE_BYTES": f"{kibibytes << 10}",
    }
    done = run("route", SAMPLE, *STOPS, env={**os.environ, **shim})
    assert "advice on whole pages" in done.stderr and "part of a page" not in done.stderr
    assert done.stdout == run("route", SAMPLE, *STOPS).stdout
