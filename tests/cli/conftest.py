import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support", "inspector")

# The Python package is tested where the build leaves it. The sanitized builds have none.
PACKAGES = Path(os.environ.get("SWITCHBACK_BUILD", Path(__file__).parents[2] / "build")) / "python"
sys.path.insert(0, str(PACKAGES))
os.environ.update(PYTHONPATH=str(PACKAGES), PYTHONDONTWRITEBYTECODE="1")
collect_ignore = [] if PACKAGES.is_dir() else ["python"]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    """Each test works in an empty folder, and must leave no temporary file there."""
    monkeypatch.chdir(tmp_path)
    yield
    assert not list(tmp_path.rglob(".switchback-*"))


@pytest.fixture
def display(monkeypatch):
    if not shutil.which("Xvfb"):
        pytest.skip("needs Xvfb")
    # Mesa's driver is unloaded with memory still held, under no name that could be suppressed.
    monkeypatch.setenv("LSAN_OPTIONS", "detect_leaks=0")
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset"],
        stdout=subprocess.PIPE,
    )
    monkeypatch.setenv("DISPLAY", ":" + server.stdout.readline().decode().strip())
    yield
    server.terminate()
    server.wait()
