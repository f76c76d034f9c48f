"""Errors, threads, signals, and what the package leaves alone."""

import gc
import re
import shutil
import subprocess
import sys
import threading

import numpy as np
import pytest
import switchback
from switchback import Cell, InputError, NoRoute, StopError, Study

from support import ROOT, SAMPLE, hills, near, read_features

START, GOAL = (-84.39, 36.70), (-84.335, 36.585)
FLAT = np.ones((20, 20))


def python(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=100)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize(
    "call, kind, option, words",
    [
        (lambda: Study(SAMPLE, max_grade=12), InputError, "max_grade", "0.12, '12%'"),
        (lambda: Study(SAMPLE, max_grade="12"), InputError, "max_grade", "`max_grade`"),
        (lambda: Study(SAMPLE, max_grad="12%"), TypeError, None, "is it `max_grade`?"),
        (lambda: Study(SAMPLE, allow_sea="no"), TypeError, None, "True or False"),
        (lambda: Study(SAMPLE, avoid=3), TypeError, None, "`avoid` cannot be int"),
        (lambda: Study(SAMPLE, avoid=FLAT), InputError, "avoid", "`avoid`: has no georef"),
        (lambda: Study(SAMPLE, friction=[FLAT, FLAT], factor=2), InputError, "factor", "Layer("),
        (lambda: Study(FLAT, transform=(9, 0, 5e5, 0, -9, 4e6)), InputError, "transform", "order"),
        (lambda: Study(SAMPLE, model=lambda grade: None), TypeError, None, "`model` gave None"),
        (lambda: Study("none.tif"), InputError, None, "no such file"),
        (lambda: Study(FLAT), InputError, "cell_size", "`cell_size`"),
        (lambda: Study(np.ones((3, 9, 9)), cell_size=1), InputError, "dem", "one band"),
        (lambda: Study(FLAT[:0], cell_size=1), InputError, None, "rows and columns"),
        (lambda: Study(FLAT.astype(complex), cell_size=1), InputError, "dem", "real numbers"),
        (lambda: Study(SAMPLE).route(START[::-1], GOAL), StopError, "start", "swap"),
        (lambda: Study(SAMPLE).route(START), InputError, "start", "`start` and `goal`"),
        (lambda: Study(SAMPLE).route(START, GOAL, max_grade=0.1), TypeError, None, "of the Study"),
        (lambda: Study(SAMPLE).route(START, GOAL, output="r.doc"), InputError, None, "extension"),
        (lambda: Study(SAMPLE).surface(Cell(row=344, col=0)), StopError, "sources", "344 rows"),
        (lambda: Study(SAMPLE).surface([]), InputError, "sources", "`sources`"),
        (lambda: Study(SAMPLE).matrix([START, (1, "x")]), InputError, "points", "list of points"),
        (
            lambda: Study(SAMPLE, max_elevation=500, snap="9km").route(START, (-84.38, 36.48)),
            NoRoute,
            None,
            "no route",
        ),
    ],
)
def test_errors_speak_of_keywords(call, kind, option, words):
    with pytest.raises(kind, match=re.escape(words)) as raised:
        call()
    assert getattr(raised.value, "option", None) == option
    assert "--" not in str(raised.value) and "vsimem" not in str(raised.value)


def test_a_result_never_replaces_an_input():
    shutil.copy(SAMPLE, "d.tif")
    shutil.copy(SAMPLE.parent / "huts.csv", ".")
    study = Study("d.tif")
    for result, path in ((study.surface(START), "d.tif"), (study.matrix("huts.csv"), "huts.csv")):
        with pytest.raises(InputError, match="replace the input"):
            result.save(path)


def test_a_result_outlives_its_study_and_its_arrays():
    surface = Study(hills(600, 600), cell_size=10, friction=np.full((600, 600), 2)).surface(
        Cell(row=5, col=5), max_cost=100
    )
    gc.collect()
    assert surface.coverage()[-1].area_m2 == near(36e6, 0.001)
    assert surface._repr_png_().startswith(b"\x89PNG")


def test_other_threads_run_meanwhile_and_hear_progress():
    study = Study(SAMPLE)
    shares, ticks = [], 0
    worker = threading.Thread(
        target=study.network, kwargs={"grid": "3km", "progress": shares.append}
    )
    worker.start()
    while worker.is_alive():
        worker.join(0.001)
        ticks += 1
    assert ticks > 10 * len(shares) > 20
    assert shares == sorted(shares) and shares[-1] == 1 and any(0 < share < 1 for share in shares)


def test_ctrl_c_stops_the_search_itself():
    code = f"""if True:
        import os, signal, threading, switchback
        from switchback.watching import helpers
        study = switchback.Study({str(SAMPLE)!r})
        signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            study.network(grid="320m")  # This would outlast the test's patience.
        except KeyboardInterrupt:
            print(study.route({START}, {GOAL}).cost > 0)
        helpers(os.getpid()).shutdown()
    """
    assert python(code) == "True\n"


@pytest.mark.parametrize("first", ["rasterio", "switchback"])
def test_it_leaves_the_process_as_it_was(first):
    code = f"""if True:
        import {first}, os, re, signal, sys
        from osgeo import gdal, osr
        def state():
            limits = re.findall("(?:Seccomp|NoNewPrivs|SigIgn).*", open("/proc/self/status").read())
            options = gdal.GetConfigOptions() if hasattr(gdal, "GetConfigOptions") else None
            return (limits, options, gdal.GetCacheMax(), osr.GetPROJEnableNetwork(),
                    gdal.GetDriverCount(), dict(os.environ), signal.getsignal(signal.SIGINT))
        import rasterio
        rasterio.open({str(SAMPLE)!r}).read()
        before = state()
        import switchback
        switchback.Study({str(SAMPLE)!r}, memory="1GB").route({START}, {GOAL}).save("r.gpkg")
        assert state() == before, (before, state())
    """
    python(code)


def test_it_needs_only_numpy_and_survives_a_fork():
    code = f"""if True:
        import os, sys, switchback
        study = switchback.Study({str(SAMPLE)!r})
        cost = study.route({START}, {GOAL}).cost
        assert not {{"xarray", "rasterio", "pandas", "shapely", "distributed"}} & set(sys.modules)
        if os.fork() == 0:
            os._exit(study.route({START}, {GOAL}).cost != cost)
        assert os.wait()[1] == 0
    """
    python(code)


def test_docstrings_list_the_options():
    assert "`max_grade`: Steepest" in Study.__doc__ and "`start`: The start" in Study.route.__doc__
    assert (
        f"version: {switchback.__version__}" in (ROOT / "apps/python/conda/recipe.yaml").read_text()
    )


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_run(page):
    shutil.copytree(ROOT / "data", "data")
    blocks = re.findall("```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert page != "README.md" or blocks == [(ROOT / "tests/consumer/example.py").read_text()]
    python("".join(blocks))
    assert len(read_features("route.gpx", "tracks")) == 1
