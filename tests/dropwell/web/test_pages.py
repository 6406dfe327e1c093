import gzip
import io
import mimetypes
import random
import re

import pytest

from dropwell.app import create_app
from tests import naive
from tests.support import (
    DOMINOES,
    T_SAMPLE,
    T_SAMPLE_OUTPUT,
    TWO_ROWS,
    editor_text,
    long_game,
    well_in,
    words_in,
)

MARKUP = "<img src=x onerror=alert(1)>"


def upload(client, data, name="moves.txt", **fields):
    return client.post("/runs", data={"file": (io.BytesIO(data), name), **fields})


def test_every_step_of_a_link_shows_its_well(client, link_to):
    link = link_to(TWO_ROWS)
    for step, well in enumerate(naive.wells(naive.PENTOMINOES, TWO_ROWS.splitlines())):
        assert well_in(client.get(f"{link}?step={step}")) == well


def test_htmx_gets_a_fragment_and_caches_are_told(client, link_to):
    response = client.get(
        f"{link_to(T_SAMPLE)}?view=predict&step=2", headers={"HX-Request": "true"}
    )
    assert "<html" not in response.text
    assert well_in(response)[-1] == "###..###"
    assert "HX-Request" in response.vary


def test_bad_lines_are_listed_and_the_text_is_kept(client):
    response = client.post("/runs", data={"moves": "\r\n0 1\r\n9 1\r\n3 7"})
    assert response.status_code == 422
    assert "Line 3: 9 1: in rotation 1, T is 3 wide" in words_in(response)
    assert "Line 4: 3 7: there is no such rotation" in words_in(response)
    assert editor_text(response) == "\n0 1\n9 1\n3 7"
    assert well_in(response)[-2:] == [".#......", "###....."]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\x7fELF\0\0", "compiled program"),
        (b"#include <stdio.h>\n", "C program"),
        (b"\n" * (2**20 + 1), "1 MB"),
        (long_game(5_001).encode(), "dropwell run"),
    ],
    ids=range(5),
)
def test_a_file_that_cannot_be_played_gets_its_cause(client, data, cause):
    response = upload(client, data)
    assert response.status_code == 422
    assert cause in words_in(response)


def test_typed_moves_outlive_a_failed_upload(client):
    assert editor_text(upload(client, b"\0\0\0", moves="5 1")) == "5 1"


def test_a_pasted_megabyte_is_accepted(client):
    text = "5 1" + ("\r\n" + "#" * 1_023) * 1_023
    response = client.post("/runs", data={"moves": text}, content_type="multipart/form-data")
    assert response.status_code == 303


def test_a_huge_request_is_refused_unread(client):
    response = client.post("/runs", data={"moves": "x" * 9_000_000})
    assert response.status_code == 413
    assert "1 MB" in words_in(response)


@pytest.mark.parametrize(
    ("suffix", "cause"),
    [
        ("?step=-1", "whole number"),
        ("?step=abc", "whole number"),
        ("?step=" + "9" * 5_000, "whole number"),
        ("?step=7", "0 to 6"),
        ("?step=6&frame=1", "no frame 1"),
        ("?view=sideways", "no view"),
        ("AAAA", "damaged"),
    ],
    ids=range(7),
)
def test_a_bad_address_is_explained(client, link_to, suffix, cause):
    response = client.get(link_to(T_SAMPLE) + suffix)
    assert response.status_code == 400
    assert cause in words_in(response)


def test_a_users_text_stays_text(client):
    response = upload(client, f"# {MARKUP}\n5 1\n</textarea>{MARKUP}".encode(), name=MARKUP)
    assert "<img src=x" not in response.text
    assert words_in(response).count(MARKUP) >= 4


def test_downloads_are_exact_and_tidy(client, link_to):
    link = link_to("Title\n" + T_SAMPLE.replace(" ", ";"))
    assert client.get(f"{link}/output.txt").text == T_SAMPLE_OUTPUT
    moves = client.get(f"{link}/moves.txt")
    assert moves.text == T_SAMPLE
    assert moves.headers["Content-Disposition"] == "attachment; filename=tetris1.txt"


@pytest.mark.parametrize("path", ["/", "/games/t-blocks", "/nowhere"])
def test_the_security_policy_is_strict(client, path):
    policy = client.get(path).headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy


def test_static_files_are_compressed_and_cached(client):
    for address in set(re.findall(r'"(/static/[^"]+\.(?:css|js))"', client.get("/").text)):
        with client.get(address) as plain:
            packed = client.get(address, headers={"Accept-Encoding": "gzip"})
            assert gzip.decompress(packed.data) == plain.data
        assert packed.cache_control.max_age >= 86_400


def test_scripts_keep_their_type_whatever_the_system_says():
    mimetypes.add_type("text/plain", ".js")
    client = create_app().test_client()
    with client.get(re.search(r'"(/static/[^"]+\.js)"', client.get("/").text)[1]) as script:
        assert script.mimetype == "text/javascript"


def test_the_error_page_offers_a_run_only_if_it_opens(client, link_to):
    assert "Open this run" in client.get(link_to(T_SAMPLE) + "?step=99").text
    assert "Open this run" not in client.get(link_to(T_SAMPLE)[:-3] + "?step=1").text


def test_a_well_can_be_checked_against_a_run_with_no_moves(client, link_to):
    well = "|          |\n" * 11 + "|#         |\n+----------+\n"
    response = client.post(link_to("", game="pentominoes") + "/check", data={"output": well})
    assert (response.status_code, "well is wrong" in response.text) == (200, True)


@pytest.mark.parametrize(
    "page", ["?view=present", "?view=embed", "?view=predict", "/worksheet", "/share"]
)
def test_a_bad_line_shows_in_every_view(client, page):
    run = re.search(r'action="(/runs/[^"]+)"', upload(client, b"0 1\n9 1").text)[1]
    assert "Play stops at line 2: 9 1" in words_in(client.get(run + page))


@pytest.mark.parametrize("page", ["", "/check", "/share", "/output", "/coverage", "/worksheet"])
@pytest.mark.parametrize("view", ["", "present", "embed", "predict", "build"])
def test_every_link_between_views_carries_the_position(client, link_to, page, view):
    run = link_to(T_SAMPLE)
    text = client.get(f"{run}{page}?step=2&frame=3&view={view}").text
    links = set(re.findall(f'<a [^>]*href="{run}([^"]*)"', text)) - {"/moves.txt", "/output.txt"}
    assert links
    assert [link for link in links if "?step=2&amp;frame=3" not in link] == []


def test_without_a_script_a_long_tally_still_fits_an_address(client, link_to):
    noise = random.Random(1)
    tally = "".join(f"{step}{noise.choice('yn')}" for step in range(4_000))
    page = f"{link_to(long_game(5_000))}?view=predict&tally="
    short = re.search(r'name="tally" value="([^"]*)"', client.get(page + tally).text)[1]
    assert len(short) < 1_200
    assert f"{tally.count('y')} of 4000 right" in words_in(client.get(page + short))


def test_downloads_are_named_after_the_game(client):
    for name, header in [
        ("My Dominoes!", "filename=my-dominoes"),
        ("落 下", "%E8%90%BD-%E4%B8%8B"),
    ]:
        page = client.post("/games", data={"text": DOMINOES.replace("Dominoes", name)}).location
        for file, ending in (("game.toml", ".toml"), ("cases.zip", "-cases.zip")):
            sent = client.get(page.replace("edit", file)).headers["Content-Disposition"]
            assert header + ending in sent
