"""The real window, under a display of the test's own, with real mouse and key events."""

import json
import os
import subprocess
import time
from pathlib import Path

import numpy as np
from PIL import Image, ImageGrab

from support import BIN


def xdotool(*words):
    return subprocess.run(
        ["xdotool", *map(str, words)], capture_output=True, text=True
    ).stdout.strip()


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, Image.fromarray(screen()).save("last.png")
        time.sleep(0.05)
    return result


class Window:
    def __init__(self, *words):
        self.process = subprocess.Popen([BIN / "switchback-view", *words])
        self.id = eventually(lambda: xdotool("search", "--name", " - Switchback"))
        self.settled()
        xdotool("mousemove", 700, 700)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def settled(self, wanted="", other_than=None):
        """The title, once the work is done."""

        def title():
            text = xdotool("getwindowname", self.id)
            return wanted in text and "working" not in text and text != other_than and text

        return eventually(title)

    def drag(self, start, end, button=1):
        middle = [(a + b) // 2 for a, b in zip(start, end)]
        xdotool(
            "mousemove",
            *start,
            "mousedown",
            button,
            "mousemove",
            *middle,
            "mousemove",
            *end,
            "mouseup",
            button,
        )

    def click(self, place):
        xdotool("mousemove", *place, "click", 1)

    def enter(self, place, text):
        self.click(place)
        xdotool("type", "--delay", 1, "--", text)
        xdotool("key", "Return")

    def pick(self, place, row):
        """From a list that drops down."""
        self.click(place)
        self.click((place[0], place[1] + 26 + 19 * row))

    def after(self, *keys):
        """The title, once the keys have changed it."""
        before = self.settled()
        xdotool("key", *keys)
        return self.settled(other_than=before)

    def save(self):
        xdotool("key", "ctrl+s")
        eventually(lambda: not self.settled().startswith("*"))
        return json.loads(Path("route.geojson").read_text())["features"][0]


def screen():
    return np.array(ImageGrab.grab(xdisplay=os.environ["DISPLAY"]))
