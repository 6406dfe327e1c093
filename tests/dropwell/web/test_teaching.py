import html
import io
import re
from xml.etree import ElementTree

import pytest

from dropwell.app import create_app
from dropwell.web.permission import give_key
from game import expected_output
from game.builtin import built_in_game
from game.replay.links import link_to_moves
from game.teaching.lectures import slides_of, written_scenes
from tests import naive
from tests.support import DOMINOES, L_BLOCKS, TWO_ROWS, well_in, words_in


def links_in(response):
    return [html.unescape(each) for each in re.findall('href="(/[^"]*)"', response.text)]


@pytest.mark.parametrize("rows", ["top", "bottom"])
def test_the_algorithm_shows_the_usual_board(client, link_to, rows):
    for step, well in enumerate(naive.wells(naive.PENTOMINOES, TWO_ROWS.splitlines())):
        assert (
            well_in(client.get(f"{link_to(TWO_ROWS)}?view=algorithm&step={step}&rows={rows}"))
            == well
        )


def test_a_frame_is_kept_through_the_algorithm_tab(client, link_to):
    run = link_to(TWO_ROWS)
    for frame in range(1, 15):
        assert f"{run}?step=4&frame={frame}&rows=top" in links_in(
            client.get(f"{run}?step=4&frame={frame}&view=algorithm")
        )


@pytest.mark.parametrize("query", ["at=999", "rows=left", "as=x", "step=9"])
def test_a_bad_address_is_explained(client, link_to, query):
    assert client.get(f"{link_to(TWO_ROWS)}?view=algorithm&{query}").status_code == 400


def test_only_the_embedded_algorithm_may_be_framed(client, link_to):
    for manner, allowed in (("embed", "*"), ("present", "'none'")):
        response = client.get(f"{link_to(TWO_ROWS)}?view=algorithm&as={manner}")
        assert response.headers["Content-Security-Policy"].endswith(allowed)


def test_the_algorithm_can_be_switched_off(link_to):
    client, run = create_app(algorithm=False).test_client(), link_to(TWO_ROWS)
    frames = html.unescape(re.search('data-frames="([^"]*)"', client.get(run).text)[1])
    for address in (f"{run}?view=algorithm", f"{frames}&view=algorithm&steps=0"):
        assert client.get(address).status_code == 404
    for address in (run, f"{run}/share", f"{frames}&steps=0", "/lectures/pentominoes?step=14"):
        assert not re.search("view=algorithm|pseudocode", client.get(address).text)


@pytest.mark.parametrize("game", ["t-blocks", "pentominoes", DOMINOES, L_BLOCKS], ids=range(4))
def test_a_handout_has_a_true_sample_and_its_figures(game):
    client = create_app(game=game).test_client()
    page = client.get(next(link for link in links_in(client.get("/")) if link.endswith("/handout")))
    moves, output = map(
        html.unescape,
        re.findall(r'<pre id="sample[^>]*>(.*?)</pre>', re.sub("</?span>", "", page.text), re.S),
    )
    assert moves
    assert output == expected_output(moves, game)
    figures = [link for link in links_in(page) if ".svg" in link and "/static/" not in link]
    assert len(figures) == page.text.count("<table")
    assert all(
        ElementTree.fromstring(client.get(link).data).tag.endswith("svg") for link in figures
    )


def test_a_classs_game_leads_and_is_recognised():
    client = create_app(game=DOMINOES).test_client()
    start = client.get("/")
    assert "Dominoes: see where" in words_in(start)
    assert "Two rows at once" in words_in(start)
    for moves, name in (("I r1 c3", "Dominoes"), ("0 1", "T blocks")):
        page = client.post("/runs", data={"moves": moves}, follow_redirects=True)
        assert f"<title>{name}" in page.text
    mistyped = client.post("/runs", data={"moves": "D r0 c0"})
    assert (mistyped.status_code, "there is no piece D" in mistyped.text) == (422, True)
    assert "Pentominoes" not in words_in(start)
    for address in (
        "/games/dominoes/handout",
        "/lectures/dominoes",
        "/lectures/t-blocks",
        "/games/t-blocks",
    ):
        assert client.get(address).status_code == 200
    assert "/lectures/dominoes" in links_in(client.get("/teach"))


def test_the_choice_of_rows_is_kept_by_every_view_and_link(client, link_to):
    run = link_to(TWO_ROWS)
    for page in (
        "?step=5",
        "?view=predict",
        "?view=build",
        "?view=present",
        "/share?step=1",
        "/check?step=1",
    ):
        links = [each for each in links_in(client.get(f"{run}{page}&rows=top")) if "?step" in each]
        others = [each for each in links if "rows=top" not in each and "algorithm" not in each]
        assert links
        assert others == [f"{run}?step=5"] * (page == "?step=5")  # the switch itself
    assert "Rows 10 and 11 vanish" in client.get(f"{run}?step=5&rows=top").text
    assert "Rows 0 and 1 vanish" in client.get(f"{run}?step=5").text
    assert f"{run}?step=5&view=algorithm&rows=bottom" in links_in(client.get(f"{run}?step=5"))


def test_open_in_watch_shows_what_the_slide_does(client):
    game = built_in_game("pentominoes")
    slides = enumerate(slides_of(game, written_scenes(game)))
    for step in (number for number, each in slides if each.scene.view == "predict"):
        slide = client.get(f"/lectures/pentominoes?step={step}")
        watch = client.get(next(each for each in links_in(slide) if "/runs/" in each))
        tables = [re.search("<table.*</table>", each.text, re.S)[0] for each in (slide, watch)]
        assert tables[0] == tables[1]


@pytest.mark.slow
def test_a_classs_programs_are_tried_on_its_game():
    app = create_app(game=DOMINOES)
    client = app.test_client()
    client.get(f"/?key={give_key(app)}")
    source = io.BytesIO(b"int main(int argc, char **argv) { return argc + !argv; }"), "mine.c"
    page = client.post("/programs", data={"file": source})
    assert ('aria-current="page">Dominoes' in page.text, 'id="verdict"' in page.text) == (
        True,
        True,
    )


def test_a_corrected_game_that_keeps_its_name_takes_over_the_names_addresses():
    built_in = built_in_game("pentominoes")
    corrected = built_in.text.replace("width = 10", "width = 11")
    client = create_app(game=corrected).test_client()
    assert client.get("/games/pentominoes/game.toml").text == corrected
    assert "11 columns wide" in words_in(client.get("/games/pentominoes/handout"))

    older_run = client.get(f"/runs/{link_to_moves(built_in, [])}")
    rules = re.findall(r'href="(/games/[^"/]+)"', older_run.text)
    assert [client.get(f"{each}/game.toml").text for each in rules] == [built_in.text]
