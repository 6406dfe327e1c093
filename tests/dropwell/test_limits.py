"""Every way in, with too much sent through it, under a cap on memory."""

import base64
import resource
import subprocess
import zlib
from http.client import HTTPConnection
from string import ascii_uppercase

import pytest
from werkzeug.test import encode_multipart

from dropwell.web import loading
from tests import naive
from tests.e2e.pages import serving
from tests.support import CASES, DROPWELL, T_SAMPLE, dropwell, long_game

pytestmark = pytest.mark.slow

MEGABYTE = 1024 * 1024
BLOCK = "\\n".join(["########"] * 8)
LARGEST_GAME = 'name="Largest"\nwidth=40\nheight=100\nclears_rows=true\n[pieces]\n' + "".join(
    f'{letter}="{BLOCK}"\n' for letter in ascii_uppercase
)


def cap(megabytes):
    return lambda: resource.setrlimit(resource.RLIMIT_DATA, (megabytes * MEGABYTE,) * 2)


@pytest.fixture(scope="module")
def send():
    with serving(preexec_fn=cap(224)) as (address, _):

        def request(path, **fields):
            connection = HTTPConnection(address.removeprefix("http://"), timeout=60)
            boundary, body = encode_multipart(fields)
            headers = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
            connection.request(*("POST", path, body, headers) if fields else ("GET", path))
            response = connection.getresponse()
            text = response.read().decode()
            connection.close()
            return response.status, response.getheader("Location") or text

        yield request


@pytest.fixture(scope="module")
def huge_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("huge") / "huge.toml"
    path.write_bytes(b"5 1\n" + b"7" * 200 * MEGABYTE)
    yield path
    path.unlink()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "{huge}"], ":2: `777"),
        (["run", "{moves}", "--game", "{huge}"], "limit of 1 MB"),
        (["check", "{huge}", "{moves}"], "limit of 1 MB"),
        (["check", "{moves}", "{huge}"], "limit of 1 MB"),
    ],
)
def test_a_line_of_200_megabytes_in_the_terminal(huge_file, arguments, cause):
    names = {"huge": huge_file, "moves": CASES / "exact/t-sample.in"}
    result = dropwell(*(word.format(**names) for word in arguments), preexec_fn=cap(64))
    assert result.returncode == 2
    assert cause in result.stderr.decode()
    assert len(result.stderr) < 400


def test_run_keeps_no_moves_in_memory():
    moves = "".join(f"{line} # {n}\n" for n, line in enumerate(long_game(240_003).splitlines()))
    result = subprocess.run(
        [DROPWELL, "run", "-"], input=moves.encode(), capture_output=True, preexec_fn=cap(32)
    )
    assert result.returncode == 0
    assert result.stdout.decode() == naive.output(long_game(3).splitlines())


@pytest.mark.parametrize(
    ("path", "field", "text", "cause"),
    [
        ("/runs", "moves", "0 1\n" * MEGABYTE, "limit of 1 MB"),
        ("/runs", "moves", "0 1\n" * 3 * MEGABYTE, "limit of 1 MB"),
        ("/runs", "moves", long_game(5_001), "dropwell run"),
        ("/runs", "moves", "0" * 4_097, "limit of 4,096"),
        ("/games", "text", "#" * 2 * MEGABYTE, "limit of 1 MB"),
        ("/games", "text", "#" * 4_097, "limit of 4,096"),
        ("/games", "text", LARGEST_GAME.replace("=40", "=41"), "from 1 to 40"),
        ("/games", "text", LARGEST_GAME + 'a="#"', "1 to 26 pieces"),
        ("{run}/check", "output", "." * 2 * MEGABYTE, "limit of 1 MB"),
        ("{run}/check", "output", "." * 4_097, "limit of 4,096"),
        ("{run}/check", "output", "\n" * (MEGABYTE - 1) + ".", "100,000 lines too many"),
    ],
    ids=range(11),
)
def test_too_much_text_is_refused_with_its_limit(send, path, field, text, cause):
    status, page = send(path.format(run=send("/runs", moves=T_SAMPLE)[1]), **{field: text})
    assert status in (413, 422)
    assert cause in page


def link_that_inflates_to(megabytes):
    deflater = zlib.compressobj(9)
    parts = [b"Tt-blocks\0\0", *[b"\n" * MEGABYTE] * megabytes]
    deflated = b"".join(map(deflater.compress, parts)) + deflater.flush()
    return "/runs/1" + base64.urlsafe_b64encode(deflated).decode().rstrip("=")


def test_a_link_that_would_inflate_to_150_megabytes(send):
    link, longest_address = link_that_inflates_to(150), link_that_inflates_to(45)
    assert len(longest_address) > 60_000
    assert send(link)[0] == 400
    answers = send(longest_address), send("/runs", moves=link), send("/runs", game=link[6:])
    for status, page in answers:
        assert status in (400, 422)
        assert "more than the limit of 1 MB" in page


def test_every_page_of_the_largest_game_with_the_most_moves(send):
    key = send("/games", text=LARGEST_GAME)[1].split("/")[2]
    columns = [0, 8, 16, 24] * 11 + [32, 0, 8, 16, 24] * 1_000
    moves = "".join(f"A r0 c{column}\n" for column in columns[:5_000])
    run = send("/runs", moves=moves, game=key)[1]
    views = [f"?step=4999&view={view}" for view in ("", "present", "predict")]
    for page in [*views, "/worksheet?answers=1&start=4000", "/board.svg?step=5000", "/coverage"]:
        status, text = send(run + page)
        assert (status, len(text) < 4 * MEGABYTE) == (200, True)
    assert (
        "The last well is wrong" in send(run + "/check", output=f"|#{' ' * 39}|\n" * 100 + "+-+")[1]
    )


def test_the_server_forgets_old_links(client, link_to):
    cache = loading._opened.cache
    first = link_to(long_game(5_000), name="0")
    for name in range(1, 60):
        link_to(long_game(5_000), name=name)
    assert first.removeprefix("/runs/") not in cache
    assert client.get(first).status_code == 200
