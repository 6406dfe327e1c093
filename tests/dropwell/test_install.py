"""Dropwell as pip installs it, away from this checkout."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.support import ROOT

pytestmark = pytest.mark.slow

VISIT_EVERYTHING = """
import re, sys
import dropwell.app, dropwell.cli, game
for module in (dropwell.app, dropwell.cli, game):
    assert module.__file__.startswith(sys.argv[1]), module
assert (dropwell.expected_output, dropwell.InputError) == (game.expected_output, game.InputError)
client = dropwell.app.app.test_client()
addresses = set(re.findall('(?:href|src)="(/[^"]*)"', client.get("/").text))
assert len(addresses) > 20
assert {client.get(address, follow_redirects=True).status_code for address in addresses} == {200}
"""


def test_a_wheel_holds_two_packages_and_serves_its_pages(tmp_path):
    source, target = tmp_path / "source", tmp_path / "installed"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info"))
    build = ["wheel", "-q", "--no-deps", "--no-index", "--no-build-isolation", "-w", tmp_path]
    subprocess.run([sys.executable, "-m", "pip", *build, source], check=True)
    shutil.rmtree(source)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(target)

    assert {path.name.partition("-")[0] for path in target.iterdir()} == {"dropwell", "game"}
    environment = {**os.environ, "PYTHONPATH": str(target)}
    visit = [sys.executable, "-c", VISIT_EVERYTHING, target]
    assert subprocess.run(visit, cwd=tmp_path, env=environment).returncode == 0
    assert (target / "dropwell/static/vendor/htmx-LICENSE.txt").exists()
    for module in [*(ROOT / "game").rglob("*.py"), *(ROOT / "dropwell").rglob("*.py")]:
        assert (target / module.relative_to(ROOT)).exists()
