"""Maps, read back from the text and the pixels of their PDF and PNG."""

import re
import subprocess

import numpy as np
import pytest
from PIL import Image

from support import SAMPLE, STOPS, box, near, raster, run, shapes, text_file


def words_on(path):
    """Each word with the middle of its box, in points."""
    page = subprocess.check_output(["pdftotext", "-bbox", path, "-"], text=True)
    found = re.findall(r'xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)</word>', page)
    return [(word, np.reshape(np.array(box, float), (2, 2)).mean(axis=0)) for *box, word in found]


def text_on(path):
    return " ".join(subprocess.check_output(["pdftotext", "-raw", path, "-"], text=True).split())


def cone():
    """Its height is 1000 m less a fifth of the distance from x = 2000, y = -2000."""
    row, col = np.mgrid[:401, :401]
    return raster("cone.tif", 1000 - 2 * np.hypot(col - 200, row - 200))


class Sheet:
    """Turns points on a page into the DEM's coordinates, by the numbers of the grid alone."""

    def __init__(self, path):
        self.words = words_on(path)
        numbers = [(int(word), at) for word, at in self.words if re.fullmatch(r"-?\d*000", word)]
        top = min(at[1] for _, at in numbers)
        left = min(at[0] for _, at in numbers)
        self.x = np.polyfit(*zip(*[(at[0], x) for x, at in numbers if at[1] < top + 2]), 1)
        self.y = np.polyfit(*zip(*[(at[1], y) for y, at in numbers if at[0] < left + 2]), 1)

    def places_of(self, wanted):
        found = [at for word, at in self.words if word == wanted]
        return np.array([(np.polyval(self.x, x), np.polyval(self.y, y)) for x, y in found])


def test_labels_lie_on_their_lines_at_the_stated_scale():
    text_file("p.csv", "name,x,y\nLast known point,2000,-2000\n")
    rings = ["--model", "distance", "--isochrones", "777,1888", "--max-cost", "1999"]
    run("surface", cone(), "--from", "p.csv", *rings, "-o", "m.pdf")
    text, sheet = text_on("m.pdf"), Sheet("m.pdf")
    assert "Last known point" in text and "Contours every 20 m" in text
    scale = int(re.search(r"Scale 1:([\d,]+) at A4", text)[1].replace(",", ""))
    assert sheet.x[0] == near(scale * 0.0254 / 72, 0.002) and -sheet.y[0] == near(sheet.x[0], 0.002)
    for word, radius in [("777", 777), ("1.89", 1888), ("800", 1000), ("700", 1500), ("known", 0)]:
        distances = np.hypot(*(sheet.places_of(word) - (2000, -2000)).T)
        assert np.sort(abs(distances - radius))[0] < (150 if radius == 0 else 80), word


def test_distance_marks_stand_along_the_route():
    ends = ["--from", "200,-2000", "--to", "3800,-2000", "--model", "distance"]
    run("route", cone(), *ends, "-o", "m.pdf")
    sheet = Sheet("m.pdf")
    for word, x in [("Start", 200), ("1.5", 1700), ("2.5", 2700), ("Goal", 3800)]:
        assert np.hypot(*(sheet.places_of(word)[0] - (x, -2000))) < 150, word


def test_the_legend_has_only_what_is_on_the_map():
    keys = "barrier", "out of bounds", "trail", "no height"
    ends = ["--from", "200,-2000", "--to", "900,-2000"]

    def legend(dem, *words):
        run("route", dem, *ends, *words, "-o", "m.pdf")
        return [key for key in keys if key in text_on("m.pdf").split("switchback route")[0]]

    assert legend(cone(), "--avoid", shapes("far.geojson", box(3000, -3900, 3100, -3800))) == []
    assert legend("cone.tif", "--avoid", shapes("a.geojson", box(500, -2100, 600, -2050))) == [
        "barrier"
    ]
    holed = np.ones((401, 401))
    holed[190:195, 50:55] = np.nan
    trail = shapes("t.geojson", "LINESTRING(200 -2100,900 -2100)")
    assert legend(raster("holed.tif", holed), "--trails", trail) == ["trail", "no height"]


@pytest.mark.parametrize("limit", ["4%", "8%"])
def test_grade_colours_end_at_the_limit(limit):
    run("route", SAMPLE, *STOPS, "--max-grade", limit, "-o", "m.pdf", "-o", "m.png")
    assert f"grade 0% {limit} " in text_on("m.pdf") and "36.60°N" in text_on("m.pdf")
    pixels = np.asarray(Image.open("m.png").convert("RGB"), dtype=int)[:-110]
    for color in (20, 100, 235), (255, 214, 10), (214, 12, 60):
        assert (abs(pixels - color).max(axis=2) < 40).sum() > 20


def test_imagery_takes_the_place_of_the_height_colours():
    blue = np.zeros((3, 401, 401)) + np.reshape([0, 0, 255], (3, 1, 1))
    picture = raster("blue.tif", blue, kind=1)
    ends = ["--from", "200,-2000", "--to", "900,-2000"]
    run("route", cone(), *ends, "--imagery", picture, "-o", "m.png")
    red, _, blue = np.median(np.asarray(Image.open("m.png").convert("RGB")), axis=(0, 1))
    assert blue > 180 and red < 80
