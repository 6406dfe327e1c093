"""Each NAME.in in `boards/` is uploaded, stepped through, and compared with its NAME.ans.

NAME.ans is the exercise's output. It has the board after every drop, or only after the last.
"""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from game.formats.decoding import to_text
from tests.e2e.pages import press, squares, upload
from tests.support import ROOT

BOARDS = Path(__file__).with_name("boards")
NAMES = sorted({path.stem for path in BOARDS.iterdir() if path.suffix in (".in", ".ans")})
ROW = re.compile(r"\|([# ]+)\||([X#.]+)")


def boards_in(answer, height):
    """Return each board of an output as its rows from the top, in `#` and `.`."""
    rows = [ROW.fullmatch(line.strip()) for line in answer.splitlines()]
    rows = [(row[1] or row[2]).replace("X", "#").replace(" ", ".") for row in rows if row]
    return [rows[start : start + height] for start in range(0, len(rows), height)]


def side_by_side(expected, shown):
    lines = [f"{'Expected':14}On the page"]
    for wanted, found in zip(expected, shown, strict=True):
        lines.append(f"{wanted:14}{found}{'' if wanted == found else '  <'}")
    return "\n".join(lines)


def compare_boards(page, moves, screenshots):
    answer = moves.with_suffix(".ans")
    for path in (moves, answer):
        if not path.exists():
            pytest.fail(f"{path.name} is missing. A test is a pair of files.", pytrace=False)
    upload(page, moves)
    height, drops = len(squares(page)), int(page.get_attribute("input[type=range]", "max"))
    boards = boards_in(to_text(answer.read_bytes()).text, height)
    if len(boards) not in (1, drops) or len(boards[-1]) != height:
        rows = sum(map(len, boards))
        needed = f"{height} for the last drop, or for each of the {drops}"
        pytest.fail(f"{answer.name} has {rows} rows of squares. It needs {needed}.", pytrace=False)
    expected = dict(enumerate(boards, drops - len(boards) + 1))

    press(page, "Home")
    for drop in range(1, drops + 1):
        press(page, "ArrowRight")
        expect(page.locator("#frame")).to_have_attribute("data-step", str(drop))
        if drop in expected and (shown := squares(page)) != expected[drop]:
            page.screenshot(path=(picture := screenshots / f"{moves.stem}-drop-{drop}.png"))
            pytest.fail(
                f"{moves.name}: the board after drop {drop} differs.\n"
                f"{side_by_side(expected[drop], shown)}\nScreenshot: {picture}",
                pytrace=False,
            )


@pytest.mark.parametrize("name", NAMES)
def test_boards(page, name):
    compare_boards(page, BOARDS / f"{name}.in", ROOT / "test-results")


def test_a_failure_names_the_drop_shows_both_boards_and_saves_a_screenshot(page, tmp_path):
    answer = (BOARDS / "t-sample.ans").read_text().replace("XXX..XXX", "XXX.XXXX", 1)
    (tmp_path / "a.in").write_bytes((BOARDS / "t-sample.in").read_bytes())
    (tmp_path / "a.ans").write_text(answer, "utf-8-sig", newline="\r\n")
    with pytest.raises(pytest.fail.Exception, match=r"(?s)drop 2 .*###\.#### +###\.\.###  <"):
        compare_boards(page, tmp_path / "a.in", tmp_path)
    assert (tmp_path / "a-drop-2.png").read_bytes().startswith(b"\x89PNG")
