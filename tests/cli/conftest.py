import shutil
import subprocess

import pytest

pytest.register_assert_rewrite("support", "inspector")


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
