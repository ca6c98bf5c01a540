"""The wheel, far from the checkout. Its dependencies are those of the environment that runs the tests."""

import json
import os
import subprocess
import sys
import zipfile

import pytest

from tests.cli.command import ONE_WIDTH, page, write
from tests.manual import ROOT

pytestmark = [pytest.mark.build, pytest.mark.browser]

MOVED = {"evaluator/api/pytest_plugin.py", "pytest_evaluator.py"}
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]


def test_the_wheel_holds_every_file_and_runs_the_main_job(tmp_path):
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    sources = (path for path in (ROOT / "evaluator").rglob("*") if path.is_file() and path.suffix != ".pyc")
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert packed ^ {path.relative_to(ROOT).as_posix() for path in sources} == MOVED
    assert "evaluator/py.typed" in packed

    site, project = tmp_path / "site packages", tmp_path / "mon projet é"
    subprocess.run([*PIP, "install", "--no-deps", "--target", site, wheel], check=True)
    write(project, {"index.html": page('<p style="color: #bbb">Prices include tax</p>'), "evaluator.yaml": ONE_WIDTH})
    there = {"cwd": project, "env": os.environ | {"PYTHONPATH": str(site)}, "capture_output": True, "text": True}
    home = subprocess.run([sys.executable, "-c", "import evaluator; print(evaluator.__file__)"], **there)
    assert home.stdout.startswith(str(site))
    assert subprocess.run([site / "bin/evaluator", "init"], **there).returncode == 0
    done = subprocess.run(
        [site / "bin/evaluator", "run", ".", "--journeys=journeys", "--no-explore", "--json"], **there
    )
    assert done.returncode == 1, done.stderr
    card = json.loads(done.stdout)
    assert [finding["rule"] for finding in card["findings"]] == ["low-contrast"]
    assert [journey["status"] for journey in card["journeys"]] == ["passed"]
    assert "Prices include tax" in next(project.glob("artifacts/*/report.html")).read_text(encoding="utf-8")
