"""The handout says enough, and the kit works with only a compiler."""

import html
import io
import re
import shutil
import subprocess
import zipfile
from functools import cache

import pytest

from dropwell.cli.json_reports import grade_json
from dropwell.programs.sources import read_source
from dropwell.rendering.kit import kit
from dropwell.rendering.text import grade_text
from game.assessment.known.budget import Budget
from game.assessment.known.matcher import coverage
from game.builtin import game_named
from game.replay.playback import play_moves
from game.teaching.samples import has_overhang, sample_moves
from tests.programs import changed_code
from tests.programs.grading import graded
from tests.support import CASES, T_SAMPLE, dropwell

pytestmark = pytest.mark.slow

PIECES = {
    "piece-turns-column": 'L = "#.\\n#.\\n##"\nS = ".##\\n##."\nI = "##"',
    "position-rotation": 'L = ["#.\\n#.\\n##", "..#\\n###", "###\\n#.."]',
}


def from_the_handout(page, moves):
    """Return what a program prints that knows nothing but the handout's words and pictures."""
    words = " ".join(
        html.unescape(re.sub("<style>.*</style>|<[^>]+>", "", page, flags=re.S)).split()
    )
    width, height = map(int, re.search(r"(\d+) columns wide and (\d+) rows high", words).groups())
    pictures = {
        (name, int(number)): [
            (y, x)
            for y, row in enumerate(rows.split("</tr>"))
            for x, cell in enumerate(re.findall("<td[^>]*>", row))
            if "filled" in cell
        ]
        for name, number, rows in re.findall(
            r'label="(\w) r(?:otation )?(\d)">(.*?)</table>', page, re.S
        )
    }
    marks = re.search(
        r"A filled square is (one space|.), and an empty one is (one space|.)\.", words
    )
    filled, empty = (mark.replace("one space", " ") for mark in marks.groups())
    header, wall = re.search("The header is (.*?:),", words), "|" * ("Each has |, then" in words)
    well, output = [[empty] * width for _ in range(height)], ""

    def drawn():
        return "".join(f"{wall}{''.join(row)}{wall}\n" for row in well)

    for line in moves.splitlines():
        if "piece turns column" in words:
            assert "can be a capital or a small one. Any spaces and tabs" in words
            name, turns, column = line.upper().split()
            turns, column = int(turns[1:]), int(column[1:])
            assert "clockwise" in words
            squares = pictures[name, turns % 4]
            assert not header or "as it was read" in words
        else:
            (column, turns), name = map(int, line.split()), next(iter(pictures))[0]
            squares = pictures[name, turns]
        top = -9
        while all(
            top + y < -1 or (top + y + 1 < height and well[top + y + 1][column + x] == empty)
            for y, x in squares
        ):
            top += 1
        for y, x in squares:
            well[top + y][column + x] = filled
        if "every full row vanishes" in words:
            kept = [row for row in well if empty in row]
            well[:] = [[empty] * width for _ in range(height - len(kept))] + kept
        if header:
            said = header[1].replace(" P,", f" {column},").replace(" R:", f" {turns}:")
            output += f"{said.replace('NAME', name)}\n{drawn()}"
            output += "\n" * ("blank line follows every well, the last one too" in words)
    floor = re.search(r"floor: (.), then (.) (\d+) times", words)
    return output if header else f"{drawn()}{floor[1]}{floor[2] * int(floor[3])}{floor[1]}\n"


@pytest.mark.parametrize("notation", PIECES)
@pytest.mark.parametrize("output", ["last-well", "every-drop"])
def test_a_program_written_from_the_handout_alone_passes_every_case(notation, output):
    game = game_named(
        f'name = "Mine"\nwidth = 6\nheight = 7\nclears_rows = true\nnotation = "{notation}"\n'
        f'output = "{output}"\nfilled = "<"\n[pieces]\n{PIECES[notation]}'
    )
    with zipfile.ZipFile(io.BytesIO(kit(game))) as files:
        page = files.read("handout.html").decode()
        names = [name for name in files.namelist() if name.endswith(".in")]
        assert len(names) > 10
        for name in names:
            answer = files.read(name.replace(".in", ".ans")).decode()
            assert from_the_handout(page, files.read(name).decode()) == answer, name


@pytest.mark.parametrize("name", ["pentominoes", "tetrominoes"])
def test_the_sample_is_short_and_shows_everything(name):
    game = game_named(name)
    moves = sample_moves(game)
    text = "\n".join(move.text for move in moves)
    assert len(moves) <= 12
    assert {move.piece for move in moves} == {*game.pieces}
    assert has_overhang(game, moves)
    assert any(drop.cleared for drop in play_moves(game, moves))
    assert all(re.search(sign, text, re.M) for sign in (r"^[a-z]", r"R\d", r"r\d\d", "\t", "  "))


def test_the_sample_catches_the_common_mistakes_and_t_blocks_keep_their_own():
    game = game_named("pentominoes")
    missed = {
        each[0].id for each in coverage(game, sample_moves(game), Budget(10**6)) if not each[1]
    }
    assert missed <= {"tunnels", "fills-lowest-gap"}
    assert [move.text for move in sample_moves(game_named("t-blocks"))] == T_SAMPLE.splitlines()


@pytest.fixture(scope="module")
def kits(tmp_path_factory):
    """Return a function that gives a game's kit, unpacked and with its checker built."""

    @cache
    def kit_of(game):
        folder = tmp_path_factory.mktemp(game)
        (folder / "notes.txt").write_bytes("Due <Friday>, 5 o\u2019clock".encode("cp1252"))
        dropwell("kit", "--game", game, "--notes", "notes.txt", "--out", "kit.zip", cwd=folder)
        with zipfile.ZipFile(folder / "kit.zip") as files:
            files.extractall(folder)
        strict = ["gcc", "-ansi", "-pedantic", "-Wall", "-Wextra", "-Werror"]
        subprocess.run([*strict, "selfcheck.c", "-o", "selfcheck"], cwd=folder, check=True)
        return folder

    return kit_of


@pytest.fixture
def unpacked(kits, tmp_path):
    return lambda game: shutil.copytree(kits(game), tmp_path / "kit")


def counts_in(said):
    return re.findall(r"^([A-Z][a-z ]+?) +(\d+) of (\d+) *(\w*)$", said.replace("\r", "\n"), re.M)


def selfcheck(folder, *change):
    if change:
        name, code = changed_code(*change)
        (folder / name).write_text(code)
    result = subprocess.run([folder / "selfcheck"], cwd=folder, capture_output=True, timeout=60)
    return result.returncode, (result.stdout + result.stderr).decode()


@pytest.mark.parametrize(("game", "style"), [("pentominoes", "boxes"), ("t-blocks", "table")])
def test_the_starter_builds_and_solves_nothing_and_a_right_program_passes(unpacked, game, style):
    folder = unpacked(game)
    assert "Due &lt;Friday&gt;, 5 o\u2019clock" in (folder / "handout.html").read_text()
    (folder / "tetris1.txt").write_text("my own")
    status, said = selfcheck(folder)
    assert (status, "Work on step 1: Print" in said, "warning" in said) == (1, True, False)
    assert not re.search(r"[1-9]\d* of", said)
    assert selfcheck(folder, style)[0] == 0
    assert (folder / "tetris1.txt").read_text() == "my own"


def test_the_handout_and_selfcheck_give_the_same_steps(unpacked):
    folder = unpacked("pentominoes")
    titles = re.findall(r"<li><strong>(.*?)\.</strong>", (folder / "handout.html").read_text())
    assert titles == [name for name, *_ in counts_in(selfcheck(folder)[1])]
    assert not min((folder / "cases").glob("*.in")).read_text()
    for number, version in ((2, "4-one-piece"), (5, "7-turns")):
        shutil.copy(CASES / f"growing/{version}.c", folder / "pentominoes.c")
        assert f"Work on step {number}: {titles[number - 1]}." in selfcheck(folder)[1]
    debugging = "boxes", "    print_well();", '    puts("done");\n    print_well();'
    assert "Work on step 6: Finish." in selfcheck(folder, *debugging)[1]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("int n;", "int n, spare;", "unused variable"),
        ("count == 10", "count == 11", "|##########|"),
        (
            "    while (fscanf",
            "    while (fgetc(in) == EOF) {}\n rewind(in); while (fscanf",
            "does not end",
        ),
        ("print_well();\n", "print_well(); fflush(stdout); *(volatile char *) 0 = 1;\n", "crashes"),
        ('-+\\n"', '-+"', "no newline at its end"),
    ],
)
def test_selfcheck_says_what_is_wrong(unpacked, old, new, words):
    status, said = selfcheck(unpacked("pentominoes"), "boxes", old, new)
    assert (status, words in said) == (1, True), said


@pytest.mark.parametrize(
    "name",
    [
        "growing/3-echoes-moves",
        "week/04-comma-in-an-index",
        "growing/7-turns",
        "programs/t-two-slips",
    ],
)
def test_selfcheck_and_the_report_count_the_same(unpacked, name):
    game, source = ("t-blocks", "tetris.c") if "/t-" in name else ("pentominoes", "pentominoes.c")
    folder = unpacked(game)
    shutil.copy(CASES / f"{name}.c", folder / source)
    grade = graded(read_source(folder / source), flags=None)
    counts, report = counts_in(selfcheck(folder)[1]), grade_json(grade)
    assert counts == counts_in(grade_text(grade))
    assert [(int(right), int(cases)) for _, right, cases, _ in counts] == [
        (step["right"], step["cases"]) for step in report["steps"]
    ]
    assert (
        report["steps"][[word for *_, word in counts].index("next")]["name"] == report["next_step"]
    )
