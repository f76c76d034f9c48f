"""The check that keeps the folders in order."""

import shutil
import subprocess

import pytest

from support import ROOT, text_file


def check(folder):
    return subprocess.run([ROOT / "scripts/check-layout", folder], capture_output=True, text=True)


def test_the_folders_are_in_order():
    assert check(ROOT).returncode == 0, check(ROOT).stdout


@pytest.mark.parametrize(
    "files, complaint",
    [
        ({"src/cost/new.h": '#include "switchback/route/route.h"'}, "cost/ may not use"),
        ({"include/switchback/text/new.h": '#include "gis/table.h"'}, "text/ may not use"),
        ({f"src/cost/{i}.h": "" for i in range(20)}, "src/cost: "),
    ],
)
def test_disorder_is_found(files, complaint, tmp_path):
    for folder in ("src", "include", "apps", "docs"):
        shutil.copytree(ROOT / folder, folder)
    (tmp_path / "tests").mkdir()
    for path, text in files.items():
        text_file(path, text + "\n")
    done = check(tmp_path)
    assert done.returncode != 0 and complaint in done.stdout
