"""The commands and the code that the manual shows."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from support import BIN, BUILD, ROOT, SAMPLE, near, read_features, route, run, STOPS

pytestmark = pytest.mark.usefixtures("display")
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def run_shown(words):
    if words[0] == "switchback":
        run(*words[1:])
    elif (BIN / words[0]).exists():
        picture = [] if "--screenshot" in words else ["--screenshot", "window.png"]
        run(*words[1:], *picture, program=words[0])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_run_and_links_lead_somewhere(page):
    shutil.copytree(ROOT / "data", "data")
    for line in "".join(blocks(page, "sh")).splitlines():
        words = shlex.split(line, comments=True)
        if words[0].startswith("switchback"):
            run_shown(words)
        elif words[0].startswith("gdal") and page.parent.name == "jobs":
            subprocess.run(words, check=True)
        elif words[0].startswith("scripts/"):  # Continuous integration runs these.
            assert (ROOT / words[0]).exists()
    for target in re.findall(r"\]\(([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target


@pytest.mark.parametrize(
    "command",
    ["route", "measure", "surface", "corridor", "matrix", "network", "design", "info", "view"],
)
def test_help_has_an_example_that_works_and_only_documented_options(command):
    program, words = ("switchback-view", []) if command == "view" else ("switchback", [command])
    if not (BIN / program).exists():
        pytest.skip("no viewer")
    shutil.copytree(ROOT / "data", ".", dirs_exist_ok=True)
    text = run(*words, "--help", program=program).stdout
    run_shown(shlex.split(text.strip().splitlines()[-1]))
    manual = "".join(page.read_text() for page in PAGES)
    assert {option for option in re.findall(r"--[a-z-]+", text) if option not in manual} <= {
        "--output",
        "--version",
    }
    assert re.fullmatch(rf"{program} \d+\.\d+\.\d+\n", run("--version", program=program).stdout)


def test_help_leads_with_the_usual_options_and_hides_those_that_are_refused():
    first, rest = run("route", "--help").stdout.split("More for this command")
    assert "--max-grade" in first and "--output" in first and "--max-climb" in rest
    assert "--neighbors" in rest and "--neighbors" not in run("design", "--help").stdout


@pytest.mark.parametrize(
    "page, source, program",
    [("README.md", "example", "readme_example"), ("docs/library.md", "parts", "parts_example")],
)
def test_the_example_shown_is_the_one_that_is_compiled(page, source, program):
    assert blocks(ROOT / page, "cpp") == [(ROOT / f"tests/consumer/{source}.cpp").read_text()]
    shutil.copy(SAMPLE, Path.cwd())
    subprocess.run([BUILD / "tests" / program], check=True)
    ((fields, _),) = read_features("route.geojson")
    assert fields["cost"] == near(route(SAMPLE, *STOPS, "--max-climb", "15%")["properties"]["cost"])
