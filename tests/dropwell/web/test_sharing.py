import html
import io
import re
from xml.etree import ElementTree

import pytest
import segno
from ifaddr import IP, Adapter

from dropwell.app import create_app
from dropwell.web.server.networks import likeliest_first
from tests.support import DOMINOES, T_SAMPLE, editor_text, long_game, words_in

SVG = "{http://www.w3.org/2000/svg}"


def drawing_of(address):
    return re.search(r'class="qrline"[^>]*', segno.make(address, micro=False).svg_inline())[0]


def test_on_loopback_the_qr_code_gives_way_to_advice(client, link_to):
    response = client.get(f"{link_to(T_SAMPLE)}/qr", base_url="http://127.0.0.1:8000")
    assert "<svg" not in response.text
    assert "dropwell serve --host 0.0.0.0" in words_in(response)


def test_the_qr_code_leads_to_this_step(client, link_to):
    link = link_to(T_SAMPLE)
    response = client.get(
        f"{link}/qr?step=2&frame=3&view=present", base_url="https://cs.example/dw"
    )
    assert drawing_of(f"https://cs.example/dw{link}?step=2&frame=3") in response.text


def test_a_lecturer_on_localhost_shows_the_address_that_the_class_can_reach(link_to):
    app, link = create_app(), link_to(T_SAMPLE)
    app.config["CLASS_URLS"] = {"http://laptop.example:8000": "wlan0"}
    response = app.test_client().get(f"{link}/qr?step=1")
    assert drawing_of(f"http://laptop.example:8000{link}?step=1") in response.text


def test_the_lecturer_can_pick_another_network_and_the_pick_stays(link_to):
    app, link = create_app(), link_to(T_SAMPLE)
    app.config["CLASS_URLS"] = {"http://a.example:8000": "wlan0", "http://b.example:8000": "eth0"}
    lecturer = app.test_client()
    offer = re.search(r'href="([^"]+)">b.example:8000 \(eth0', lecturer.get(f"{link}/share").text)
    for address in (html.unescape(offer[1]), f"{link}/qr"):
        assert drawing_of(f"http://b.example:8000{link}?step=0") in lecturer.get(address).text
    assert "other.example" not in lecturer.get(f"{link}/qr?via=http://other.example").text
    assert "eth0" not in lecturer.get(f"{link}/qr", base_url="http://a.example:8000").text


@pytest.mark.parametrize(
    "adapters",
    [
        [("docker0", "172.17.0.1", 16), ("tun0", "10.8.0.2", 24), ("eth0", "192.168.1.9", 24)],
        [("utun3", "10.8.0.2", 32), ("en5", "10.0.0.4", 24), ("en0", "192.168.1.9", 22)],
        [("corp", "10.8.0.2", 32), ("lo", "127.0.0.1", 8), ("enp3s0", "192.168.1.9", 16)],
        [
            ("Hyper-V Virtual Ethernet Adapter", "172.20.0.1", 20),
            ("Microsoft Wi-Fi Direct Virtual Adapter", "169.254.3.3", 16),
            ("Intel(R) Wi-Fi 6 AX201 160MHz", "192.168.1.9", 24),
        ],
    ],
)
def test_the_rooms_network_comes_first(adapters):
    found = [Adapter(name, name, [IP(ip, prefix, name)]) for name, ip, prefix in adapters]
    assert next(iter(likeliest_first(found))) == "192.168.1.9"


def test_only_the_embed_view_may_be_framed(client, link_to):
    link = link_to(T_SAMPLE)
    for suffix in ("", "?view=present", "?view=predict", "/share?view=embed", "?view=embed"):
        policy = client.get(link + suffix).headers["Content-Security-Policy"]
        assert policy.endswith("frame-ancestors *" if suffix == "?view=embed" else "'none'")


def test_the_board_as_svg_and_text(client, link_to):
    link = link_to("D r1 c6")
    svg = ElementTree.fromstring(client.get(f"{link}/board.svg?step=1").data)
    assert [group.get("transform") for group in svg.iter(f"{SVG}g")] == [
        "translate(240 400)",
        *(f"translate({x} 440)" for x in (240, 280, 320, 360)),
    ]
    text = client.get(f"{link}/board.txt?step=1").text
    assert text.endswith("|      #   |\n|      ####|\n+----------+\n")
    assert client.get(f"{link}/board.txt?frame=2").text.startswith("|      ####|\n|          |")


def test_a_file_name_cannot_break_out_of_the_embed_snippet(client, link_to):
    response = client.get(link_to(T_SAMPLE, name='"><script>') + "/share")
    assert 'title="&#34;&gt;&lt;script&gt;"' in words_in(response)


@pytest.mark.parametrize("wrap", [str, lambda link: f" <{link[:50]}\r\n{link[50:]}>\n"])
def test_a_link_from_another_install_opens_here(client, link_to, wrap):
    link = link_to(T_SAMPLE)
    assert link_to(wrap(f"https://cs.example/dw{link}?step=2&x=1")) == f"{link}?step=2"


@pytest.mark.parametrize("pasted", ["https://cs.example/other", "https://cs.example/runs/1abcd"])
def test_a_bad_pasted_link_stays_in_the_editor(client, pasted):
    response = client.post("/runs", data={"moves": pasted})
    assert (response.status_code, editor_text(response)) == (422, pasted)


def test_only_a_worksheet_of_dozens_of_pages_comes_in_parts(client, link_to):
    assert client.get(link_to(long_game(200)) + "/worksheet?answers=too").text.count("<figc") == 406
    response = client.get(link_to(long_game(5_000)) + "/worksheet?start=4960&answers=1")
    assert "Drops 4961 to 5000 of 5000" in words_in(response)
    assert response.text.count("<figure") == 1 + 40


def test_an_uploaded_game_file_downloads_unchanged(client):
    response = client.post("/games", data={"file": (io.BytesIO(DOMINOES.encode()), "d.toml")})
    assert client.get(response.location.replace("/edit", "/game.toml")).text == DOMINOES


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("view=predict&tally=oops", "The tally in this link is damaged."),
        ("view=predict&guess=-1", "The guess must be a whole number, 0 or more, not -1."),
        ("view=predict&step=99", "There is no step 99: this run has 6 drops"),
        ("view=build&piece=Q", "there is no piece Q; it can be T."),
        ("view=build&rotation=9", "there is no such rotation; it can be 1 to 4."),
        ("view=build&step=99", "There is no step 99: this run has 6 drops"),
    ],
)
def test_a_tampered_view_is_refused_with_its_cause(client, link_to, query, cause):
    response = client.get(f"{link_to(T_SAMPLE)}?{query}")
    assert response.status_code == 400
    assert cause in words_in(response)
    assert 'id="board"' not in response.text


def test_every_address_keeps_a_path_prefix(client, link_to):
    public = "https://example.edu/tools/dropwell"
    run = link_to(T_SAMPLE)
    for path in ("/", "/games/t-blocks", run, *(f"{run}/{page}" for page in ("share", "check"))):
        page = client.get(path, base_url=public).text
        addresses = re.findall(r'\s(?:href|src|action|hx-get)="([^"]*)"', page)
        assert {address[:16] for address in addresses} == {"/tools/dropwell/"}
    assert f"{public}{run}?step=0&" in words_in(client.get(f"{run}/share", base_url=public))
