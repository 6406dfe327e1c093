import os
import shutil
import subprocess
import sys

from tests.support import ROOT

VISIT_EVERYTHING = """
import re, sys
import dropwell.app, dropwell.cli, game, terminal, webapp
for module in (dropwell.app, dropwell.cli, game, terminal, webapp):
    assert module.__file__.startswith(sys.argv[1]), module
client = dropwell.app.app.test_client()
addresses = set(re.findall('(?:href|src)="(/[^"]*)"', client.get("/").text))
assert len(addresses) > 20
assert {client.get(address, follow_redirects=True).status_code for address in addresses} == {200}
"""


def test_an_installed_copy_serves_its_pages_and_examples(tmp_path):
    source, target = tmp_path / "source", tmp_path / "installed"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info"))
    install = ["install", "-q", "--no-deps", "--no-index", "--no-build-isolation", "--target"]
    subprocess.run([sys.executable, "-m", "pip", *install, target, source], check=True)
    shutil.rmtree(source)

    environment = {**os.environ, "PYTHONPATH": str(target)}
    visit = [sys.executable, "-c", VISIT_EVERYTHING, target]
    assert subprocess.run(visit, cwd=tmp_path, env=environment).returncode == 0
    assert (target / "dropwell/static/vendor/htmx-LICENSE.txt").exists()
    for module in (ROOT / "game").rglob("*.py"):
        assert (target / module.relative_to(ROOT)).exists()
