import gzip
import html
import re

import pytest

from dropwell.app import create_app
from dropwell.web.player import batches
from tests.support import long_game


@pytest.fixture(scope="module")
def link(link_to):
    return link_to(long_game(40))


def batch_address(client, page):
    return html.unescape(re.search(r'data-frames="([^"]+)"', client.get(page).text)[1])


@pytest.mark.parametrize(
    ("view", "query", "position", "alone"),
    [
        ("", "steps=16", "20,0", "step=20"),
        ("present", "step=7&ticks=0", "7,3", "step=7&frame=3"),
        ("algorithm", "step=7&ticks=16", "7,17", "step=7&at=17"),
    ],
)
def test_a_batch_has_the_frames_that_their_own_addresses_give(
    client, link, view, query, position, alone
):
    batch = client.get(f"{batch_address(client, f'{link}?view={view}')}&{query}")
    frames = dict(re.findall(r'<template data-position="(.*?)">(.*?)</template>', batch.text, re.S))
    page = client.get(f"{link}?view={view}&{alone}").text
    for part in ('<table id="board".*?</table>', 'id="narration".*?</p>'):
        assert re.search(part, frames[position], re.S)[0] in page
    assert batch.cache_control.public
    assert batch.cache_control.immutable
    assert "Set-Cookie" not in batch.headers


def test_a_page_from_another_release_is_told_to_reload(client, link, monkeypatch):
    old = batch_address(client, link)
    monkeypatch.setattr(batches, "release", lambda: "later")
    response = client.get(f"{old}&steps=0")
    assert (response.status_code, response.headers["HX-Refresh"]) == (409, "true")
    assert response.cache_control.no_store
    assert batch_address(client, link) != old


def test_a_switch_that_changes_frames_changes_their_address(client, link):
    assert batch_address(create_app(algorithm=False).test_client(), link) != batch_address(
        client, link
    )


@pytest.mark.parametrize("query", ["steps=41", "step=-1", "step=3&ticks=x", "steps=0&view=predict"])
def test_a_refusal_is_not_cached(client, link, query):
    response = client.get(f"{batch_address(client, link)}&{query}")
    assert (response.status_code, response.cache_control.max_age) == (400, None)


def test_compression_changes_nothing(client, link, link_to):
    for address in (f"{batch_address(client, link)}&steps=0", f"{link}/output.txt"):
        for _ in range(2):
            packed = client.get(address, headers={"Accept-Encoding": "gzip"})
            assert gzip.decompress(packed.data) == client.get(address).data
