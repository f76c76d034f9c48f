"""Maps, pages and the viewer."""

import os
from pathlib import Path

from osgeo import gdal

from harness import BUILD, Grid, at_most, heading, row, switchback, targets, timed

ROOT = BUILD.parent
SAMPLE = [ROOT / "data" / "jacksboro.tif", "--from", "-84.39,36.70", "--to", "-84.23,36.49"]


def pages(grid: Grid) -> None:
    targets("A page, whole process")
    rings = ["--from", grid.point(grid.start), "--isochrones", "1h,2h,4h"]
    jobs: dict[str, list[object]] = {
        "The sample's route": ["route", *SAMPLE],
        "The long route": [*grid.route()],
        "Three isochrones": ["surface", grid.path, *rings],
    }
    for work, words in jobs.items():
        page, picture = (switchback(*words, "-o", name).seconds for name in ("p.html", "p.png"))
        at_most(work, page, "its `.png`", picture, 2)


def huge_mosaic(grid: Grid) -> None:
    """Copies of the DEM, each a file of its own."""
    side = 50_000
    mosaic = gdal.GetDriverByName("VRT").Create("mosaic.vrt", side, side, 1, gdal.GDT_Float32)
    mosaic.SetGeoTransform(grid.transform)
    for top in range(0, side, grid.rows):
        for left in range(0, side, grid.cols):
            os.symlink(grid.path, name := f"copy-{top}-{left}.tif")
            size = f'xSize="{grid.cols}" ySize="{grid.rows}"'
            source = f"""<SimpleSource><SourceFilename relativeToVRT="1">{name}</SourceFilename>
                <SrcRect xOff="0" yOff="0" {size}/><DstRect xOff="{left}" yOff="{top}" {size}/>
                </SimpleSource>"""
            mosaic.GetRasterBand(1).SetMetadataItem("source", source, "new_vrt_sources")
    del mosaic
    stops = ["--from", grid.point((26_000, 26_000)), "--to", grid.point((26_190, 26_250))]
    view = ["xvfb-run", "-a", "-s", "-screen 0 1280x800x24", "time", "-o", "view.txt", "-f", "%e"]

    def first_frame(*words: object) -> float:
        seconds = []
        for _ in range(5):
            timed(*view, BUILD / "bin" / "switchback-view", *words, "--screenshot", "view.png")
            seconds.append(float(Path("view.txt").read_text()))
        return sorted(seconds)[2]

    huge = first_frame("mosaic.vrt", *stops, "--snap", "1km")
    at_most(
        "A route's first full frame, 50000 x 50000", huge, "the sample", first_frame(*SAMPLE), 2
    )


def viewer(dem: Path) -> None:
    bench = BUILD / "tests" / "viewer_bench"
    runs = {
        path.name: timed(
            "xvfb-run",
            "-a",
            "-s",
            "-screen 0 1280x800x24",
            "time",
            "-o",
            f"{path.name}.txt",
            "-f",
            "%M",
            bench,
            path,
        )
        for path in (dem, ROOT / "data" / "jacksboro.tif")
    }
    large, sample = (run.json() for run in runs.values())
    targets(f"The viewer on {dem.name}, software rendering at 1280 x 800")
    read = timed("gdal_translate", "-q", "-of", "MEM", dem, "", runs=3).seconds
    at_most("The first fully loaded frame", large["first_frame_s"], "GDAL reading it", read, 3)
    at_most(
        "Peak memory",
        int(Path(f"{dem.name}.txt").read_text()) / 1024,
        "the limit",
        1024,
        1,
        "MB",
    )
    at_most(
        "A frame while orbiting",
        1 / large["orbit_fps"],
        "the sample",
        1 / sample["orbit_fps"],
        2,
    )
    heading(
        "Viewer rates",
        "DEM",
        "Orbiting all of it",
        "Orbiting a 300-cell route",
        "From drag to new route",
    )
    for name, figures in zip(runs, (large, sample)):
        row(
            name,
            f"{figures['orbit_fps']:.0f} frames/s",
            f"{figures['near_orbit_fps']:.0f} frames/s",
            f"{figures['drag_s']:.3f} s",
        )
