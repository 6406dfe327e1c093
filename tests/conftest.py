import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from dropwell.app import create_app
from dropwell.source.fixing import search

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def client():
    app = create_app()
    app.testing = True
    return app.test_client()


@pytest.fixture(scope="session")
def link_to(client):
    def send(moves, **fields):
        response = client.post("/runs", data={"moves": moves, **fields})
        assert response.status_code == 303
        return response.location

    return send


@pytest.fixture
def public_folder():
    """One that other users may enter, unlike `tmp_path`."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@pytest.fixture
def short_search(monkeypatch):
    """Try only the likeliest changes, for a test that is not about how far the search goes."""
    monkeypatch.setattr(search, "MOST_CHANGES", 1_000)
    monkeypatch.setattr(search, "_MOST_OWN_BUILDS", 2)
